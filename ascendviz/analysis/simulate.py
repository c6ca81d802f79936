"""An operator's result, computed core by core and tile by tile from its plan."""

import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from types import ModuleType
from typing import Any

import numpy as np

from ascendviz.analysis.progress import with_progress
from ascendviz.analysis.runs import place_in_run
from ascendviz.core.arithmetic import BLOCK_BYTES, round_down
from ascendviz.core.boxes import Box, corner
from ascendviz.core.case import Tensor
from ascendviz.core.dtypes import ELEMENT_BYTES
from ascendviz.core.errors import CaseError, must_be, unknown_name
from ascendviz.core.parsing import integer, mapping
from ascendviz.core.plan import Plan
from ascendviz.core.text import Text
from ascendviz.core.tiles import Tile
from ascendviz.operators.kernels.arrays import Arrays, numpy_dtype, with_standard_nans
from ascendviz.operators.kernels.tile_reads import part, taking_only
from ascendviz.operators.planning import plan_of
from ascendviz.operators.registry import lookup, module_of
from ascendviz.operators.running import MAX_BYTES, case_of_arrays, check_size, inputs_for, kernel_of
from ascendviz.operators.short_form import CaseLike

# Each fault, and what an operator's tile kernel must have for it to apply.
FAULTS = {
    "skipped_tail": "compute",
    "missing_halo": "without_halo",
    "unaligned_store": "compute",
    "missing_range_check": "compute_unchecked",
}
_BYTES_PER_TILE = 1024  # the limit on tiles follows the limit on bytes


def simulate(
    case: CaseLike,
    /,
    inputs: Mapping[str, Any] | None = None,
    *,
    fault: str | None = None,
    core: int | None = None,
    seed: int = 0,
    max_bytes: int = MAX_BYTES,
    **keywords: Any,
) -> dict[str, np.ndarray]:
    """Return what `run` returns, but computed tile by tile; each tile sees only what the plan says it reads.

    `fault` injects a bug on every core, or on `core` alone: "skipped_tail", "missing_halo", "unaligned_store" or
    "missing_range_check". Elements that are never stored have all bits set (NaN, or -1); a reduction's start at 0.

    >>> simulate("Add", {"x1": [1, 2], "x2": [3, 4]}, x=(2,), dtype="int32")["y"].tolist()
    [4, 6]
    """
    complete = case_of_arrays(case, inputs, keywords)
    given = mapping("inputs", {} if inputs is None else inputs)
    if fault is None and core is not None:
        message = Text(
            "core says where to inject a fault; give fault too.", "core 指定故障注入的位置；请同时给出 fault。"
        )
        raise CaseError("core", message)
    if fault is None and lookup(complete.op).tile is None:
        notice = Text(
            f"ascendviz has no tiling for {complete.op}, so it is computed in one piece.",
            f"ascendviz 不含 {complete.op} 的切分，因此整体计算。",
        )
        warnings.warn(str(notice), stacklevel=2)
        return kernel_of(complete).run(complete, inputs_for(complete, given, seed=seed, max_bytes=max_bytes))
    plan = plan_of(complete)
    machine = Machine(plan, _checked_fault(plan, fault), None if core is None else plan.checked_core(core))
    check_size(complete, max_bytes, held=given)
    _check_tiles(plan, integer("max_bytes", max_bytes))
    arrays = inputs_for(complete, given, seed=seed, max_bytes=max_bytes)
    outputs = machine.run(arrays)
    if fault is not None and all(map(_same_bits, outputs.values(), kernel_of(complete).run(complete, arrays).values())):
        notice = Text(
            f"The fault {fault} changes nothing with this plan and these inputs.",
            f"在此切分和输入下，故障 {fault} 不影响结果。",
        )
        warnings.warn(str(notice), stacklevel=2)
    return outputs


def tile_kernel(plan: Plan) -> ModuleType:
    return module_of(lookup(plan.case.op).folder, "kernel_tile")


def is_reduction(plan: Plan) -> bool:
    """Its tiles divide an input, and add to the outputs."""
    return plan.schedule.owned.tensor not in plan.outputs


def as_planned(plan: Plan, inputs: Arrays) -> Arrays:
    kernel = tile_kernel(plan)
    return kernel.prepare(plan, inputs) if hasattr(kernel, "prepare") else inputs


@dataclass(frozen=True)
class Machine:
    """The cores of a plan, perhaps with a fault on one of them or on all."""

    plan: Plan
    fault: str | None = None
    faulty_core: int | None = None

    def run(self, inputs: Arrays) -> dict[str, np.ndarray]:
        plan, inputs = self.plan, as_planned(self.plan, inputs)
        memory = {name: self._blank(tensor) for name, tensor in plan.outputs.items()}
        tiles = (tile for core in range(plan.block_dim) for tile in plan.tiles(core))
        with np.errstate(all="ignore"):
            for tile in with_progress(tiles, sum(plan.tile_counts), Text("Simulating tiles", "正在模拟分块")):
                fault = self.fault if self.faulty_core in (None, tile.core) else None
                if not (fault == "skipped_tail" and tile.is_tail):
                    for name, box, values in self.results(tile, inputs, fault):
                        is_stored = self._whole_blocks(tile, name, box) if fault == "unaligned_store" else True
                        self._store(part(memory[name], box), values, is_stored)
            if not is_reduction(plan):
                return memory
            return {name: with_standard_nans(sums.astype(plan.outputs[name].dtype)) for name, sums in memory.items()}

    def _blank(self, tensor: Tensor) -> np.ndarray:
        if is_reduction(self.plan):
            return np.zeros(tensor.shape)
        blank = np.empty(tensor.shape, numpy_dtype(tensor.dtype))
        blank.reshape(-1).view(np.uint8).fill(1 if tensor.dtype == "bool" else 0xFF)
        return blank

    def results(self, tile: Tile, inputs: Arrays, fault: str | None) -> Iterator[tuple[str, Box, np.ndarray]]:
        plan, kernel = self.plan, tile_kernel(self.plan)
        take = taking_only(inputs, (kernel.without_halo(plan, tile) if fault == "missing_halo" else tile).reads)
        compute = kernel.compute_unchecked if fault == "missing_range_check" else kernel.compute
        for box in tile.boxes(plan.schedule.owned.tensor):
            for name, values in compute(plan, box, take).items():
                yield name, tile.boxes(name)[0] if is_reduction(plan) else box, values

    def _store(self, target: np.ndarray, values: np.ndarray, where: Any) -> None:
        if is_reduction(self.plan):
            np.add(target, values, out=target, where=where)
        else:
            np.copyto(target, values, where=where)

    def _whole_blocks(self, tile: Tile, name: str, box: Box) -> np.ndarray:
        """A plain copy moves whole blocks of 32 bytes; this one rounds its length down."""
        tensor, local = self.plan.outputs[name], np.indices(tuple(map(len, box)), sparse=True)
        index = [positions + start for positions, start in zip(local, corner(box), strict=True)]
        place, length = place_in_run(index, box, tile.boxes(name), tensor.shape)
        return place < round_down(length, BLOCK_BYTES // ELEMENT_BYTES[tensor.dtype])


def _checked_fault(plan: Plan, fault: Any) -> str | None:
    if fault is None:
        return None
    name = str(fault).strip().lower().replace("-", "_").replace(" ", "_")
    if name not in FAULTS:
        raise unknown_name("fault", Text("fault", "故障"), fault, FAULTS)
    possible = [other for other, needed in FAULTS.items() if hasattr(tile_kernel(plan), needed)]
    if name not in possible:
        rule = Text(
            f"{' or '.join(possible)}, as {plan.case.op} has no windows",
            f" {' 或 '.join(possible)}，因为 {plan.case.op} 没有窗口",
        )
        raise must_be("fault", fault, rule)
    return name


def _check_tiles(plan: Plan, max_bytes: int) -> None:
    tiles, most = sum(plan.tile_counts), max(max_bytes, MAX_BYTES) // _BYTES_PER_TILE
    if tiles > most:
        enough = tiles * _BYTES_PER_TILE
        message = Text(
            f"This plan has {tiles:,} tiles, and the limit for a simulation is {most:,}. Use av.run, a larger UB or "
            f"a smaller case, or pass max_bytes={enough}.",
            f"此切分有 {tiles:,} 个分块，模拟的上限为 {most:,}。请改用 av.run、增大 UB 或减小用例，"
            f"或传入 max_bytes={enough}。",
        )
        raise CaseError(next(iter(plan.case.inputs)), message)


def _same_bits(one: np.ndarray, other: np.ndarray) -> bool:
    return np.array_equal(one.reshape(-1).view(np.uint8), other.reshape(-1).view(np.uint8))
