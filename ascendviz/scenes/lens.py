"""A reshape through which to draw a tensor whose tiles would be splinters on its own axes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod

from ascendviz.core.arithmetic import ceil_div, extent, ravel, unravel
from ascendviz.core.boxes import Box, flat_boxes, merged, volume
from ascendviz.core.text import Text
from ascendviz.core.tiles import Axes


@dataclass(frozen=True)
class Lens:
    """Fuses each of `groups` of neighbouring axes into one; with `row`, then cuts the single axis into rows."""

    source: Axes
    groups: tuple[slice, ...]
    row: int | None = None

    @classmethod
    def plain(cls, axes: Axes) -> "Lens":
        return cls(axes, tuple(slice(axis, axis + 1) for axis in range(len(axes.shape))))

    @classmethod
    def fusing(cls, axes: Axes, boxes: Sequence[Box]) -> "Lens":
        """Fuse as many axes as leaves each of `boxes` a box, keeping apart the last axes if no box cuts them."""
        cut = [axis for axis, size in enumerate(axes.shape) if any(extent(box[axis]) < size for box in boxes)]
        first_uncut = max(cut, default=-1) + 1
        groups: list[slice] = []
        for axis in range(len(axes.shape)):
            wider = slice(groups[-1].start if groups else 0, axis + 1)
            if groups and axis != first_uncut and all(is_one_run(box[wider], axes.shape[wider]) for box in boxes):
                groups[-1] = wider
            else:
                groups.append(slice(axis, axis + 1))
        return cls(axes, tuple(groups))

    @classmethod
    def in_rows(cls, axes: Axes, row: int) -> "Lens":
        return cls(axes, (slice(0, len(axes.shape)),), row)

    @property
    def is_plain(self) -> bool:
        return self.row is None and len(self.groups) == len(self.source.shape)

    @cached_property
    def axes(self) -> Axes:
        tensor, shape, names = self.source.tensor, self.source.shape, self.source.names
        if self.is_plain:
            return self.source
        if self.row is not None:
            labels = str(Text("round", "轮次")), str(Text("element within the round", "一轮之内的元素"))
            return Axes(tensor, (ceil_div(prod(shape), self.row), self.row), labels, (0, 1))
        sizes = tuple(prod(shape[group]) for group in self.groups)
        return Axes(tensor, sizes, tuple("·".join(names[g]) for g in self.groups), Axes.numbered(tensor, sizes).plane)

    def project(self, boxes: Sequence[Box]) -> list[Box]:
        """Map boxes on the tensor's own axes to the drawn axes."""
        shape = self.source.shape
        fused = [tuple([flat_hull(box[group], shape[group]) for group in self.groups]) for box in boxes]
        if self.row is None:
            return merged(fused)
        return [box for (run,) in merged(fused) for box in flat_boxes(self.axes.shape, run)]

    def element(self, drawn: Sequence[int]) -> tuple[int, ...]:
        return unravel(ravel(drawn, self.axes.shape), self.source.shape)


def flat_hull(box: Box, shape: Sequence[int]) -> range:
    """Return the row-major positions from a box's first element to its last."""
    first = last = 0
    for span, size in zip(box, shape, strict=True):
        first, last = first * size + span.start, last * size + span[-1]
    return range(first, last + 1)


def is_one_run(box: Box, shape: Sequence[int]) -> bool:
    return extent(flat_hull(box, shape)) == volume(box)
