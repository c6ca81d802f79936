"""The first place that some boxes do not cover exactly once, found without visiting elements."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from ascendviz.core.boxes import Box


def first_miscovered(shape: Sequence[int], boxes: Sequence[Box]) -> tuple[Box, list[int]] | None:
    """Return the first region, in row-major order, that lies in no box or in several; and those boxes' numbers.

    The boxes are not empty and lie inside `shape`.

    >>> first_miscovered((100,), [(range(0, 48),), (range(48, 96),)])
    ((range(96, 100),), [])
    """
    return _sweep(shape, boxes, list(range(len(boxes))), 0) if all(shape) else None


def _sweep(shape: Sequence[int], boxes: Sequence[Box], numbers: list[int], axis: int) -> tuple[Box, list[int]] | None:
    if axis == len(shape):
        return None if len(numbers) == 1 else ((), sorted(numbers))
    toggles: dict[int, list[int]] = defaultdict(list, {0: [], shape[axis]: []})
    for number in numbers:
        span = boxes[number][axis]
        toggles[span.start].append(number)
        toggles[span.stop].append(number)
    inside: set[int] = set()
    for start, stop in pairwise(sorted(toggles)):
        inside.symmetric_difference_update(toggles[start])
        if found := _sweep(shape, boxes, list(inside), axis + 1):
            return (range(start, stop), *found[0]), found[1]
    return None
