"""An operator's result, computed core by core and tile by tile from its plan."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ascendviz.analysis.machine import FAULTS, WINDOW_FAULTS, Machine
from ascendviz.core.errors import CaseError, must_be, unknown_name, warn
from ascendviz.core.parsing import integer, mapping
from ascendviz.core.plan import Plan
from ascendviz.core.text import Text
from ascendviz.operators.planning import plan_of
from ascendviz.operators.registry import lookup
from ascendviz.operators.running import MAX_BYTES, case_of_arrays, check_size, inputs_for, outputs_for
from ascendviz.operators.short_form import CaseLike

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
    if fault is None and not lookup(complete.op).tilings:
        notice = Text(
            f"ascendviz has no tiling for {complete.op}, so it is computed in one piece.",
            f"ascendviz 不含 {complete.op} 的切分，因此整体计算。",
        )
        warn(notice)
        return outputs_for(complete, inputs_for(complete, given, seed=seed, max_bytes=max_bytes))
    plan = plan_of(complete)
    if plan.chip_notice:
        warn(plan.chip_notice.message)
    machine = Machine(plan, _checked_fault(plan, fault), None if core is None else plan.checked_core(core))
    check_size(complete, max_bytes, held=given)
    _check_tiles(plan, integer("max_bytes", max_bytes))
    arrays = inputs_for(complete, given, seed=seed, max_bytes=max_bytes)
    outputs = machine.run(arrays)
    if fault is not None and all(map(_same_bits, outputs.values(), outputs_for(complete, arrays).values())):
        notice = Text(
            f"The fault {fault} changes nothing with this plan and these inputs.",
            f"在此切分和输入下，故障 {fault} 不影响结果。",
        )
        warn(notice)
    return outputs


def _checked_fault(plan: Plan, fault: Any) -> str | None:
    if fault is None:
        return None
    name = str(fault).strip().lower().replace("-", "_").replace(" ", "_")
    if name not in FAULTS:
        raise unknown_name("fault", Text("fault", "故障"), fault, FAULTS)
    possible = [other for other in FAULTS if plan.operator.values.window_faults or other not in WINDOW_FAULTS]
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
