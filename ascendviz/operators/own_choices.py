"""The slips in a user's `Choice` that would give a wrong plan in silence, or fail far from their cause."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import get_args

from ascendviz.core.access import Access, Combine, Follows
from ascendviz.core.deferred import Deferred, made
from ascendviz.core.errors import CaseError, must_be, one_of
from ascendviz.core.grid import Grid
from ascendviz.core.plan import Plan
from ascendviz.core.platform import count_of_cores
from ascendviz.core.record import Finding
from ascendviz.core.text import Text
from ascendviz.core.tiling import Choice

_TOO_MANY_CORES = Text(
    "The deal gives tiles to {busy:#core}, but the chip has {cores}.",
    "deal 把分块分给了 {busy} 个核，但芯片只有 {cores}。",
)
_NO_ACCESS = Text("No Access says which tiles write {name}.", "没有 Access 说明哪些分块写出 {name}。")
_NOT_COMBINED = Text(
    'The blocks along {axis} all write the same part of {name}. Say how they are joined, as in combine="sum".',
    '沿 {axis} 的各块都写 {name} 的同一部分。请说明如何合并，例如 combine="sum"。',
)
_OVERFLOW = Text(
    "The buffers take {used} B, but {memory} has {capacity} B.", "缓冲区共占 {used} B，而 {memory} 只有 {capacity} B。"
)


def check_choice(plan: Plan, choice: Choice) -> None:
    grid, busy = choice.deal.grid, plan.busy_cores
    if busy > plan.cores:
        raise CaseError("deal", _TOO_MANY_CORES.format(busy=busy, cores=count_of_cores(plan.cores, plan.core_noun)))
    if plan.block_dim < busy:
        rule = Text(f"at least {busy}, the cores that have a tile", f"不小于 {busy}（有分块的核数）的数")
        raise must_be("block_dim", plan.block_dim, rule)
    tensors = [*plan.case.inputs, *plan.outputs]
    choice.accesses = accesses = list(made(choice.accesses))  # a generator can be read only once
    if choice.owned is not None:
        one_of("owned", choice.owned, tensors)
    for access in accesses:
        one_of("accesses", access.tensor, tensors, subject="Access.tensor")
        _check_access(access, grid, is_written=access.tensor in plan.outputs)
    for name, tensor in plan.outputs.items():
        if tensor.size and all(access.tensor != name for access in accesses):
            raise CaseError("accesses", _NO_ACCESS.format(name=name))
    for buffer in plan.buffers:
        one_of("memory", buffer.memory, plan.case.platform.memories)
    choice.findings = partial(_with_overflows, plan, choice.findings)


def _with_overflows(plan: Plan, own: Deferred[Iterable[Finding]]) -> Iterator[Finding]:
    """An overflow still leaves a plan to look at. A tiling that reports faults itself is left to do so."""
    from ascendviz.scenes.ub_layout import Usage  # a built-in operator's plan loads no scenes

    yield from (findings := list(made(own)))
    if all(finding.kind != "fault" for finding in findings):
        for memory in plan.case.platform.memories:
            if (usage := Usage.of(plan, memory)).overflow:
                yield Finding("fault", _OVERFLOW.format(used=usage.used, memory=memory, capacity=usage.capacity))


def _check_access(access: Access, grid: Grid, *, is_written: bool) -> None:
    if isinstance(access.dimensions, str):
        example = repr((access.dimensions,))
        raise must_be("dimensions", access.dimensions, Text(f"a tuple, such as {example}", f"元组，例如 {example}"))
    if access.combine is not None:
        one_of("combine", access.combine, get_args(Combine))
    elif is_written and not isinstance(access.dimensions, Follows):
        for axis, count in zip(grid.names, grid.counts, strict=True):
            if count > 1 and axis not in (*access.dimensions, access.once_along):
                raise CaseError("combine", _NOT_COMBINED.format(axis=axis, name=access.tensor))
