"""The order in which a core visits a run of chunks. It folds the run, so that the leaves are a power of two."""


def leaf_count(chunks: int) -> int:
    """Return the largest power of two below `chunks`; 1 for a single chunk."""
    return 1 << max(0, (chunks - 1).bit_length() - 1)


def chunk_at(place: int, chunks: int) -> int:
    """Return the chunk that is visited at this place of the run.

    >>> [chunk_at(place, 6) for place in range(6)]
    [0, 4, 1, 5, 2, 3]
    """
    leaves = leaf_count(chunks)
    pairs = chunks - leaves
    return place // 2 + leaves * (place % 2) if place < 2 * pairs else place - pairs


def place_of(chunk: int, chunks: int) -> int:
    """The inverse of `chunk_at`."""
    leaves = leaf_count(chunks)
    pairs = chunks - leaves
    if chunk >= leaves:
        return 2 * (chunk - leaves) + 1
    return 2 * chunk if chunk < pairs else chunk + pairs
