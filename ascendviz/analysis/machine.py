"""The cores of a plan, which compute an operator's result pass by pass and tile by tile."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ascendviz.analysis.progress import with_progress
from ascendviz.analysis.runs import place_in_run
from ascendviz.core.access import Access, Combine
from ascendviz.core.arithmetic import BLOCK_BYTES, extent, round_down
from ascendviz.core.boxes import Box, corner, reshaped, within
from ascendviz.core.dtypes import ELEMENT_BYTES
from ascendviz.core.plan import Plan
from ascendviz.core.reference import Arrays
from ascendviz.core.text import Text
from ascendviz.core.tiles import Tile
from ascendviz.operators.arrays import COMBINES, numpy_dtype, part, with_standard_nans
from ascendviz.operators.blocks import BlockInputs, computed

FAULTS = ("skipped_tail", "missing_halo", "unaligned_store", "missing_range_check")
WINDOW_FAULTS = ("missing_halo", "missing_range_check")


def as_planned(plan: Plan, inputs: Arrays) -> Arrays:
    """Return the inputs as the plan's boxes index them. One that a block sees in another shape must be contiguous."""
    prepare, views = plan.operator.values.prepare, plan.schedule.views
    arrays = prepare(plan, inputs) if prepare else inputs
    return {name: np.require(array, requirements="C") if name in views else array for name, array in arrays.items()}


class _Partial:
    """A tensor that is combined from the parts that several tiles give, in the dtype that they come in."""

    def __init__(self, shape: tuple[int, ...], combine: Combine) -> None:
        self.values, self.is_set, self.join = np.zeros(shape), np.zeros(shape, bool), COMBINES[combine]
        self.is_untouched = True

    def store(self, box: Box, values: np.ndarray, where: Any = True) -> None:
        if self.is_untouched:
            self.values, self.is_untouched = self.values.astype(values.dtype), False
        target, is_set = part(self.values, box), part(self.is_set, box)
        self.join(target, values, out=target, where=is_set & where)
        np.copyto(target, values, where=~is_set & where)
        is_set |= where


@dataclass(frozen=True)
class Machine:
    """It may have a fault, on one core or on all."""

    plan: Plan
    fault: str | None = None
    faulty_core: int | None = None

    def run(self, inputs: Arrays) -> dict[str, np.ndarray]:
        arrays = dict(as_planned(self.plan, inputs))
        with np.errstate(all="ignore"):
            for earlier in self.plan.schedule.passes:
                arrays[earlier.leaves.tensor] = self._left_by(earlier.leaves, arrays)
            return self._stored(arrays)

    def _tiles(self) -> Iterator[tuple[Tile, str | None]]:
        """Yield each tile that is done, with its core's fault."""
        plan = self.plan
        tiles = (tile for core in range(plan.launched_cores) for tile in plan.tiles(core))
        for tile in with_progress(tiles, sum(plan.tile_counts), Text("Simulating tiles", "正在模拟分块")):
            fault = self.fault if self.faulty_core in (None, tile.core) else None
            if not (fault == "skipped_tail" and tile.is_tail):
                yield tile, fault

    def _left_by(self, leaves: Access, arrays: Arrays) -> np.ndarray:
        view, compute = self.plan.schedule.views[leaves.tensor], self.plan.operator.values.passes[leaves.tensor]
        assert leaves.combine is not None
        partial = _Partial(view.shape, leaves.combine)
        for tile, _ in self._tiles():
            box = view.box(tile.block)
            partial.store(box, _shaped(compute(BlockInputs(self.plan, tile.block, arrays, tile.reads)), box))
        return partial.values

    def _stored(self, arrays: Arrays) -> dict[str, np.ndarray]:
        plan, accesses = self.plan, self.plan.schedule.accesses
        combines = {name: access.combine for name, access in accesses.items() if access.combine}
        partials = {name: _Partial(plan.outputs[name].shape, combine) for name, combine in combines.items()}
        outputs = {name: _never_written(t.shape, t.dtype) for name, t in plan.outputs.items() if name not in partials}
        for tile, fault in self._tiles():
            for name, box, values in self.results(tile, arrays, fault):
                is_stored = self._whole_blocks(tile, name, box) if fault == "unaligned_store" else True
                if name in partials:
                    partials[name].store(box, values, is_stored)
                else:
                    np.copyto(part(outputs[name], box), values, casting="unsafe", where=is_stored)
        combined: Arrays = {name: partial.values for name, partial in partials.items()}
        finish = plan.operator.values.finish
        for name, values in (finish(plan.case, combined) if finish and combined else combined).items():
            outputs[name] = with_standard_nans(np.array(values, numpy_dtype(plan.outputs[name].dtype)))
        return {name: outputs[name] for name in plan.outputs}

    def results(self, tile: Tile, arrays: Arrays, fault: str | None) -> Iterator[tuple[str, Box, np.ndarray]]:
        """Yield what a tile stores, box by box on the outputs' own axes."""
        plan, faults = self.plan, self.plan.operator.values.window_faults
        reads = (faults.without_halo(plan, tile) if faults and fault == "missing_halo" else tile).reads
        compute = faults.without_range_check if faults and fault == "missing_range_check" else computed
        for name, values in compute(BlockInputs(plan, tile.block, arrays, reads)).items():
            yield from ((name, *piece) for piece in on_own_axes(plan, name, tile.block, values))

    def _whole_blocks(self, tile: Tile, name: str, box: Box) -> np.ndarray:
        """A plain copy moves whole blocks of 32 bytes; this one rounds its length down."""
        tensor, local = self.plan.outputs[name], np.indices(tuple(map(len, box)), sparse=True)
        index = [positions + start for positions, start in zip(local, corner(box), strict=True)]
        place, length = place_in_run(index, box, tile.boxes(name), tensor.shape)
        return place < round_down(length, BLOCK_BYTES // ELEMENT_BYTES[tensor.dtype])


def on_own_axes(plan: Plan, name: str, block: Box, values: np.ndarray) -> Iterator[tuple[Box, np.ndarray]]:
    """Cut a block's values of one output into that output's own boxes."""
    view, shape = plan.schedule.views[name], plan.outputs[name].shape
    frame = view.box(block)
    values = _shaped(values, frame)
    for box in reshaped(frame, view.shape, shape):
        (in_view,) = reshaped(box, shape, view.shape)
        yield box, _shaped(part(values, within(in_view, frame)), box)


def _shaped(values: np.ndarray, box: Box) -> np.ndarray:
    return np.reshape(values, tuple(map(extent, box)))


def _never_written(shape: tuple[int, ...], dtype: str) -> np.ndarray:
    blank = np.empty(shape, numpy_dtype(dtype))
    blank.reshape(-1).view(np.uint8).fill(1 if dtype == "bool" else 0xFF)
    return blank
