"""Neighbouring axes are one axis if every input has both or lacks both. No data moves."""

from collections.abc import Mapping
from math import prod
from typing import NamedTuple

from ascendviz.core.ports import Shape


class Fused(NamedTuple):
    dims: Shape  # of the output
    stretched: tuple[tuple[str, ...], ...]  # along each axis, the inputs that have only one place
    sources: tuple[range, ...]  # of each axis, among the output's own axes

    def dims_of(self, name: str) -> Shape:
        return tuple(1 if name in names else size for size, names in zip(self.dims, self.stretched, strict=True))

    def strides_of(self, name: str) -> Shape:
        dims = self.dims_of(name)
        return tuple(0 if name in names else prod(dims[axis + 1 :]) for axis, names in enumerate(self.stretched))

    def stretches(self, name: str, axes: slice = slice(None)) -> bool:
        """Tell whether an input is stretched along any of some axes."""
        return any(name in names for names in self.stretched[axes])


def lined_up(shape: Shape, rank: int) -> Shape:
    """Give a shape leading axes of 1. The only axis of a passive input beside a scalar output is dropped."""
    return ((1,) * rank + shape)[len(shape) :]


def fuse(shapes: Mapping[str, Shape], output: Shape) -> Fused:
    """Drop the output's axes of length 1, and merge neighbours along which the same inputs are stretched.

    >>> fused = fuse({"x1": (2, 3, 1, 4, 5, 2), "x2": (4, 5, 1)}, (2, 3, 1, 4, 5, 2))
    >>> fused.dims, fused.dims_of("x2"), fused.strides_of("x2")
    ((6, 20, 2), (1, 20, 1), (0, 1, 0))
    """
    lined = [(name, lined_up(shape, len(output))) for name, shape in shapes.items()]
    dims, stretched, sources = list[int](), list[tuple[str, ...]](), list[range]()
    for axis, size in enumerate(output):
        if size == 1:
            continue
        pattern = tuple([name for name, shape in lined if shape[axis] == 1])
        if stretched[-1:] == [pattern]:
            dims[-1] *= size
            sources[-1] = range(sources[-1].start, axis + 1)
        else:
            dims.append(size)
            stretched.append(pattern)
            sources.append(range(axis, axis + 1))
    if not dims:
        return Fused((1,), ((),), (range(len(output)),))
    return Fused(tuple(dims), tuple(stretched), tuple(sources))
