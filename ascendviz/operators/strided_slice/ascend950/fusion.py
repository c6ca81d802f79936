"""Fusion: the same slice on as few axes as possible. It is only a reshape, so no flat offset changes."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from operator import mul
from typing import NamedTuple

from ascendviz.core.arithmetic import extent
from ascendviz.operators.strided_slice.rules import Selection

CACHE_LINE_BYTES = 256
UINT32_MAX = 2**32 - 1


class Axis(NamedTuple):
    size: int
    begin: int
    end: int
    step: int
    picks: int
    fetched: int | None = None  # the axis of x, if its index arrives at run time

    @property
    def gaps(self) -> int:
        return self.picks - 1


class Fused(NamedTuple):
    """The fused axes, and the measures of them that choose a template. A row is the last axis."""

    axes: tuple[Axis, ...]
    element_bytes: int
    rank: int
    last: Axis
    counts: tuple[int, ...]
    y_steps: tuple[int, ...]  # for each axis, the elements of y in it and all later ones; then a final 1
    x_steps: tuple[int, ...]
    elements: int
    total_bytes: int
    row_step: int  # without its sign
    row_bytes: int
    span_bytes: int  # from a row's first kept element to its last

    @classmethod
    def of(cls, axes: tuple[Axis, ...], width: int) -> "Fused":
        last, counts = axes[-1], tuple([axis.picks for axis in axes])
        y_steps, x_steps = suffix_products(counts), suffix_products([axis.size for axis in axes])
        row = abs(last.step), last.picks * width, (last.gaps * abs(last.step) + 1) * width
        return cls(axes, width, len(axes), last, counts, y_steps, x_steps, y_steps[0], y_steps[0] * width, *row)

    def pitch(self, axis: int) -> int:
        """Return the distance in x, in elements, between two neighbouring picks on an axis."""
        return abs(self.axes[axis].step) * self.x_steps[axis + 1]

    @property
    def useful_bytes(self) -> int:
        """The wanted bytes in the cache line that starts at the lowest wanted element."""
        reach = CACHE_LINE_BYTES // self.element_bytes - 1
        if self.last.size > reach:
            return min(self.last.picks, reach // self.row_step + 1) * self.element_bytes
        wanted = 0
        for axis, picks in enumerate(self.counts):
            passed, reach = divmod(reach, self.pitch(axis))
            if passed >= picks:
                return (wanted + self.y_steps[axis]) * self.element_bytes
            wanted += passed * self.y_steps[axis + 1]
        return (wanted + 1) * self.element_bytes


def suffix_products(sizes: Sequence[int]) -> tuple[int, ...]:
    return tuple(accumulate(reversed(sizes), mul, initial=1))[::-1]


def has_phantom(span: range) -> bool:
    """Say whether CANN's truncating division finds an element in this empty range."""
    return not span and 0 < abs(span.stop - span.start) < abs(span.step)


def axes_of(selection: Selection) -> tuple[Axis, ...]:
    """Return the axes as the tiling first sees them. A scalar counts as one element."""
    fetched = selection.fetched
    axes = tuple(
        Axis(
            size, span.start, span.stop, span.step, extent(span) + has_phantom(span), axis if axis in fetched else None
        )
        for axis, (size, span) in enumerate(zip(selection.sizes, selection.ranges, strict=True))
    )
    return axes or (Axis(1, 0, 1, 1, 1),)


def fuse(axes: tuple[Axis, ...], *, has_run_time_bounds: bool = False) -> list[tuple[str, tuple[Axis, ...]]]:
    """Return the axes after each pass that runs; the last are the fused axes."""
    if has_run_time_bounds:
        return [("forward", _merged_forwards(axes))]
    if any(axis.step < 0 for axis in axes):
        forward = _merged_forwards(axes)
        return [("forward", forward), ("backward", _merged_backwards(forward))]
    unfolded = _unfolded(axes)
    return [("unfold", unfolded), ("forward", _merged_forwards(unfolded))]


def _unfolded(axes: tuple[Axis, ...]) -> tuple[Axis, ...]:
    """Turn "every s-th element" of the last axis into "one column of a matrix with s columns"."""
    size, begin, _, step, picks, _ = axes[-1]
    if step > 1 and begin < step and picks * step == size:
        return (*axes[:-1], Axis(picks, 0, picks, 1, picks), Axis(step, begin, begin + 1, 1, 1))
    return axes


def _merged_forwards(axes: tuple[Axis, ...]) -> tuple[Axis, ...]:
    def absorb(outer: Axis, size: int) -> Axis:
        return Axis(outer.size * size, outer.begin * size, outer.end * size, 1, outer.picks * size)

    trimmed = [
        axis._replace(step=axis.end - axis.begin) if 0 < axis.end - axis.begin < axis.step else axis for axis in axes
    ]
    return _merged(trimmed, 1, absorb)


def _merged_backwards(axes: tuple[Axis, ...]) -> tuple[Axis, ...]:
    def absorb(outer: Axis, size: int) -> Axis:
        return Axis(outer.size * size, (outer.begin + 1) * size - 1, (outer.end + 1) * size - 1, -1, outer.picks * size)

    trimmed = [
        axis._replace(step=axis.end - axis.begin) if axis.step < axis.end - axis.begin <= 0 else axis
        for place, axis in enumerate(axes)
        if place == 0 or not axis.size == axis.picks == 1
    ]
    merged = _merged(trimmed, -1, absorb)
    return tuple(
        axis._replace(step=1, end=axis.begin + 1) if axis.picks == 1 and axis.step < 0 else axis for axis in merged
    )


def _merged(axes: Sequence[Axis], step: int, absorb: Callable[[Axis, int], Axis]) -> tuple[Axis, ...]:
    """Let each axis with this step absorb the following ones that are taken whole in the same direction."""
    kept = [axes[0]]
    for axis in axes[1:]:
        outer = kept[-1]
        if axis.picks == axis.size and axis.step == outer.step == step and axis.fetched is outer.fetched is None:
            kept[-1] = absorb(outer, axis.size)
        else:
            kept.append(axis)
    return tuple(kept)
