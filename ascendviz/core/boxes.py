"""Boxes: one ascending range for each axis of a tensor."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import product
from math import prod

from ascendviz.core.arithmetic import extent, ravel

Box = tuple[range, ...]


def whole(shape: Sequence[int]) -> Box:
    return tuple(map(range, shape))


def point(index: Sequence[int]) -> Box:
    return tuple([range(position, position + 1) for position in index])


def corner(box: Box) -> tuple[int, ...]:
    return tuple([span.start for span in box])


def volume(box: Box) -> int:
    return prod(map(extent, box))


def contains(box: Box, index: Sequence[int]) -> bool:
    return all(position in span for position, span in zip(index, box, strict=True))


def flat_boxes(shape: Sequence[int], flat: range) -> list[Box]:
    """Cut a run of row-major positions into the fewest boxes, in order.

    >>> flat_boxes((4, 5), range(3, 12))
    [(range(0, 1), range(3, 5)), (range(1, 2), range(0, 5)), (range(2, 3), range(0, 2))]
    """
    if not flat:
        return []
    start, stop, inner = flat.start, flat.stop, prod(shape)
    outer: Box = ()
    for axis, size in enumerate(shape):
        inner //= size
        (first, start), (last, stop) = divmod(start, inner), divmod(stop, inner)
        if first == last:
            outer += (range(first, first + 1),)
            continue
        rest, rows = shape[axis + 1 :], range(first + bool(start), last)
        boxes = [(*outer, rows, *map(range, rest))] if rows else []
        if start:
            boxes[:0] = [(*outer, range(first, first + 1), *box) for box in flat_boxes(rest, range(start, inner))]
        if stop:
            boxes += [(*outer, range(last, last + 1), *box) for box in flat_boxes(rest, range(stop))]
        return boxes
    return [outer]


def reshaped(box: Box, shape: tuple[int, ...], new_shape: tuple[int, ...]) -> list[Box]:
    """Return the boxes that hold the same elements once the tensor has another shape.

    >>> reshaped((range(1, 3), range(0, 2), range(1, 2)), (4, 2, 3), (4, 6))
    [(range(1, 3), range(1, 2)), (range(1, 3), range(4, 5))]
    """
    if not all(box):
        return []
    if shape == new_shape:
        return [box]
    return list(_reshaped(box, shape, new_shape))


@lru_cache(maxsize=8)  # a tile often has the same box of several tensors
def _reshaped(box: Box, shape: tuple[int, ...], new_shape: tuple[int, ...]) -> list[Box]:
    boxes: list[Box] = [()]
    for old, new in _matching_axes(shape, new_shape):
        parts = [part for run in _flat_runs(box[old], shape[old]) for part in flat_boxes(new_shape[new], run)]
        boxes = [outer + part for outer in boxes for part in parts]
    return boxes


def _flat_runs(box: Box, shape: Sequence[int]) -> list[range]:
    inner = 1
    for cut in reversed(range(len(shape))):
        if (length := extent(box[cut])) < shape[cut]:
            starts = [ravel((*outer, box[cut].start), shape[: cut + 1]) for outer in product(*box[:cut])]
            return [range(start * inner, (start + length) * inner) for start in starts]
        inner *= shape[cut]
    return [range(inner)]


@lru_cache(maxsize=256)
def _matching_axes(one: tuple[int, ...], other: tuple[int, ...]) -> list[tuple[slice, slice]]:
    """Cut two shapes of one size into the most groups of axes that have equal products."""
    groups, left, right = [], 0, 0
    while left < len(one) or right < len(other):
        here, there = slice(left, left + 1), slice(right, right + 1)
        while (size := prod(one[here])) != (wanted := prod(other[there])):
            if size < wanted:
                here = slice(left, here.stop + 1)
            else:
                there = slice(right, there.stop + 1)
        groups.append((here, there))
        left, right = here.stop, there.stop
    return groups


def within(box: Box, frame: Box) -> Box:
    """Return a box as counted from the corner of another."""
    return tuple(range(a.start - b.start, a.stop - b.start) for a, b in zip(box, frame, strict=True))


def clip(box: Box, window: Box) -> Box | None:
    """Return the part of `box` inside `window`, or None. Only `box` may have steps."""
    spans = []
    for span, limit in zip(box, window, strict=True):
        if span.start < limit.start or span.stop > limit.stop:
            if span.stop <= limit.start or span.start >= limit.stop:
                return None
            start = max(span.start, limit.start + (span.start - limit.start) % span.step)
            span = range(start, min(span.stop, limit.stop), span.step)
        if not span:
            return None
        spans.append(span)
    return tuple(spans)


def subtract(box: Box, hole: Box) -> list[Box]:
    """Return what is left of `box` without `hole`. Neither has steps."""
    if (shared := clip(hole, box)) is None:
        return [box]
    return [
        (*shared[:axis], side, *box[axis + 1 :])
        for axis, (span, cut) in enumerate(zip(box, shared, strict=True))
        for side in (range(span.start, cut.start), range(cut.stop, span.stop))
        if side
    ]


def merged(boxes: Sequence[Box]) -> list[Box]:
    """Join neighbours along each axis in turn, the last first."""
    kept = list(boxes)
    for axis in reversed(range(len(kept[0]) if len(kept) > 1 else 0)):
        lines: dict[Box, list[range]] = {}
        for box in sorted(kept, key=lambda box: box[axis].start):
            spans = lines.setdefault(box[:axis] + box[axis + 1 :], [])
            start = spans.pop().start if spans and spans[-1].stop == box[axis].start else box[axis].start
            spans.append(range(start, box[axis].stop))
        kept = [(*rest[:axis], span, *rest[axis:]) for rest, spans in lines.items() for span in spans]
    return kept


def hull(boxes: Iterable[Box]) -> Box:
    """Return the smallest stepless box around some non-empty boxes."""
    return tuple(
        range(min(span.start for span in spans), max(span[-1] for span in spans) + 1)
        for spans in zip(*boxes, strict=True)
    )


def span_text(span: range) -> str:
    """Write a range as NumPy would index it.

    >>> span_text(range(3, 4)), span_text(range(0, 8)), span_text(range(1, 9, 2))
    ('3', '0:8', '1:8:2')
    """
    if extent(span) == 1:
        return str(span.start)
    return f"{span.start}:{span.stop}" if span.step == 1 or not span else f"{span.start}:{span[-1] + 1}:{span.step}"


def box_text(tensor: str, box: Box) -> str:
    return f"{tensor}[{', '.join(map(span_text, box)) or '()'}]"
