"""What a tile can see of the inputs.

An operator with a tiling has a kernel_tile.py, with `READS` (the inputs whose values matter) and
`compute(plan, box, take)`. That returns, by output name, the values of one box of the tensor that the tiles divide or,
for a reduction, what that box adds to the outputs. The module may also have:

- `prepare(plan, inputs)`, which returns the inputs as the plan's regions index them;
- `without_halo(plan, tile)` and `compute_unchecked`, for the faults of kernels that have windows;
- `slabs(plan)`, which a reduction must have.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from ascendviz.core.boxes import Box
from ascendviz.core.tiles import Region
from ascendviz.operators.kernels.arrays import Arrays

Take = Callable[[str, Box], np.ndarray]


class Slab(NamedTuple):
    """One core's tiles that add to some channels of a reduction's outputs."""

    number: int
    channels: range
    core: int
    tiles: range


def part(array: np.ndarray, box: Box) -> np.ndarray:
    """Return a box of an array as a view, at rank 0 too."""
    index: Any = (*(slice(span.start, span.stop, span.step) for span in box), ...)
    return array[index]


def taking_all(inputs: Arrays) -> Take:
    return lambda tensor, box: part(inputs[tensor], box)


def taking_only(inputs: Arrays, reads: Sequence[Region]) -> Take:
    """Whatever lies outside `reads` is seen as zero."""

    def take(tensor: str, box: Box) -> np.ndarray:
        values, loaded = part(inputs[tensor], box), [region.box for region in reads if region.tensor == tensor]
        if any(all(map(_holds, other, box)) for other in loaded):
            return values
        is_loaded = np.zeros(values.shape, bool)
        outer: Any = np.logical_and.outer
        for other in loaded:
            is_loaded |= reduce(outer, map(_members, other, box), np.True_)
        seen = np.zeros_like(values)
        seen[is_loaded] = values[is_loaded]
        return seen

    return take


def _holds(outer: range, inner: range) -> bool:
    return all(position in outer for position in (*inner[:2], *inner[-1:]))


def _members(outer: range, inner: range) -> np.ndarray:
    positions = np.arange(inner.start, inner.stop, inner.step)
    return (outer.start <= positions) & (positions < outer.stop) & ((positions - outer.start) % outer.step == 0)
