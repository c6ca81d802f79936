"""Cases among which to look for a small one with a given tiling key."""

from collections.abc import Iterator

from ascendviz.core.operator import Settings


def probes() -> Iterator[Settings]:
    for blocks in range(1, 3 * 72):  # two blocks make a tile, so three for each core reach every scheme
        yield {"x": (16 * blocks,), "tile_length": 32}
