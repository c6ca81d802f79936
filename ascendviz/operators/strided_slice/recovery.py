"""A slice that gives a profiled launch's output. Its starts and steps are lost, so they are guessed as 0 and 1."""

from collections.abc import Iterator
from itertools import combinations

from ascendviz.core.launch import Launch, Recovered, no_fit
from ascendviz.core.ports import Shape
from ascendviz.operators.strided_slice.inputs import MAX_RANK
from ascendviz.operators.strided_slice.settings import build


def recover(launch: Launch) -> Recovered:
    x, y = launch.inputs["x"], launch.output
    options = list(_entries(x.shape, y.shape)) if max(len(x.shape), len(y.shape)) <= MAX_RANK else []
    if not options:
        raise no_fit(launch)
    index = f"[{', '.join(max(options, key=lambda entries: entries.count(':'))) or '...'}]"
    inputs, masks = build({"x": x.shape, "dtype": x.dtype, "index": index})
    return Recovered(masks, inputs, {"index": index})


def _entries(x: Shape, y: Shape) -> Iterator[list[str]]:
    """Match the shorter shape's axes to the longer one's, in order. The others are dropped from x, or new in y.

    >>> list(_entries((8, 25), (8,)))
    [[':', '0'], ['0', ':8']]
    """
    rank, is_growing = max(len(x), len(y)), len(y) > len(x)
    for matched in combinations(range(rank), min(len(x), len(y))):
        entries = ["None" if is_growing else "0"] * rank
        fits = not is_growing or all(y[axis] == 1 for axis in range(rank) if axis not in matched)
        for place, axis in enumerate(matched):
            size, kept = (x[place], y[axis]) if is_growing else (x[axis], y[place])
            entries[axis] = ":" if kept == size else f":{kept}"
            fits &= kept <= size
        if fits:
            yield entries
