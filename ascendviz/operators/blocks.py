"""What one block of a plan can see of the inputs, as its operator's reference computes it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from ascendviz.core.arithmetic import extent
from ascendviz.core.boxes import Box, reshaped, within
from ascendviz.core.plan import Plan
from ascendviz.core.reference import Arrays, Compute, Loaded
from ascendviz.core.tiles import Region
from ascendviz.operators.arrays import numpy_dtype, part


@dataclass(frozen=True)
class BlockInputs:
    plan: Plan
    block: Box
    arrays: Arrays  # the inputs on their own axes, and what earlier passes left, in its dimensions
    reads: Sequence[Region] | None = None  # None lets `take` see everything

    def __contains__(self, name: str) -> bool:
        return name in self.arrays and name in self.plan.schedule.views

    def __getitem__(self, name: str) -> np.ndarray:
        view, array = self.plan.schedule.views[name], self.arrays[name]
        return part(array.reshape(view.shape), view.box(self.block))

    def take(self, name: str, box: Box) -> np.ndarray:
        values = part(self.arrays[name], box)
        loaded = [region.box for region in self.reads or () if region.tensor == name]
        if self.reads is None or any(all(map(_holds, other, box)) for other in loaded):
            return values
        is_loaded = np.zeros(values.shape, bool)
        outer: Any = np.logical_and.outer
        for other in loaded:
            is_loaded |= reduce(outer, map(_members, other, box), np.True_)
        seen = np.zeros_like(values)
        seen[is_loaded] = values[is_loaded]
        return seen


def _holds(outer: range, inner: range) -> bool:
    return all(position in outer for position in (*inner[:2], *inner[-1:]))


def _members(outer: range, inner: range) -> np.ndarray:
    positions = np.arange(inner.start, inner.stop, inner.step)
    return (outer.start <= positions) & (positions < outer.stop) & ((positions - outer.start) % outer.step == 0)


def computed(loaded: Loaded) -> Arrays:
    """Return a block's results by its operator's own rule, or else by running the operator on the block's boxes."""
    reference = loaded.plan.operator.values
    if reference.compute:
        return reference.compute(loaded)
    case = loaded.plan.case
    return reference.run(case, {name: loaded[name] for name in case.inputs if name in loaded})


def box_by_box(compute: Callable[[Loaded, Box], np.ndarray]) -> Compute:
    """Turn a function that gives any box of the owned output, on its own axes, into one that gives a block."""

    def compute_block(loaded: Loaded) -> Arrays:
        schedule, owned = loaded.plan.schedule, loaded.plan.schedule.owned
        view, boxes = schedule.views[owned.tensor], schedule.boxes(owned.tensor, loaded.block)
        if len(boxes) == 1:
            return {owned.tensor: compute(loaded, boxes[0])}
        frame = view.box(loaded.block)
        values = np.empty(tuple(map(extent, frame)), numpy_dtype(schedule.tensors[owned.tensor].dtype))
        for box in boxes:
            (in_view,) = reshaped(box, owned.shape, view.shape)
            target = part(values, within(in_view, frame))
            target[...] = compute(loaded, box).reshape(target.shape)
        return {owned.tensor: values}

    return compute_block
