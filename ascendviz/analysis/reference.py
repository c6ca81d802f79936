"""The right answer, a block at a time, so that a large output is never held whole."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from math import prod

import numpy as np

from ascendviz.analysis.machine import as_planned, on_own_axes
from ascendviz.core.arithmetic import ceil_div, extent, piece
from ascendviz.core.boxes import Box, clip, point, whole, within
from ascendviz.core.case import Case, Tensor
from ascendviz.core.errors import CaseError
from ascendviz.core.plan import Plan
from ascendviz.core.reference import Arrays
from ascendviz.core.text import Text
from ascendviz.operators.arrays import numpy_dtype, part
from ascendviz.operators.blocks import BlockInputs, computed
from ascendviz.operators.registry import lookup
from ascendviz.operators.running import MAX_BYTES, check_size, inputs_for, outputs_for

BLOCK_SIZE = 2**19


def blocks(shape: Sequence[int]) -> Iterator[Box]:
    """Cut a tensor into boxes that are runs of at most `BLOCK_SIZE` elements, in order."""
    if prod(shape) <= BLOCK_SIZE:
        yield from [whole(shape)] * (prod(shape) > 0)
        return
    axis = next(axis for axis in range(len(shape)) if prod(shape[axis + 1 :]) <= BLOCK_SIZE)
    length = BLOCK_SIZE // prod(shape[axis + 1 :])
    for outer in product(*whole(shape[:axis])):
        for number in range(ceil_div(shape[axis], length)):
            yield (*point(outer), piece(number, length, shape[axis]), *whole(shape[axis + 1 :]))


@dataclass(frozen=True)
class Reference:
    """Golden outputs where there are any; the others are computed from the inputs."""

    case: Case
    plan: Plan | None
    golden: Arrays
    given_inputs: Callable[[], Mapping[str, object] | None]  # None asks for the sample inputs
    seed: int = 0
    max_bytes: int = MAX_BYTES

    def expected(self, name: str, box: Box) -> np.ndarray:
        if name in self.golden:
            return part(self.golden[name], box)
        plan = self.plan
        if plan is None or plan.outputs[name].size <= BLOCK_SIZE or not _is_local(plan, name):
            return part(self._outputs[name], box)
        tensor = plan.outputs[name]
        expected = np.empty(tuple(map(extent, box)), numpy_dtype(tensor.dtype))
        for block in plan.schedule.views[name].regions(box, tensor.shape):
            values = computed(BlockInputs(plan, block, self._planned_inputs))[name]
            for own, known in on_own_axes(plan, name, block, values):
                if shared := clip(own, box):
                    part(expected, within(shared, box))[...] = part(known, within(shared, own))
        return expected

    @cached_property
    def inputs(self) -> Arrays:
        """A sample must never stand in for an input that the device had and the caller left out."""
        case, given = self.case, self.given_inputs()
        if given is None:
            return inputs_for(case, seed=self.seed, max_bytes=self.max_bytes, runs=False)
        reads = self.plan.schedule.reads if self.plan else case.inputs
        absent = [name for name, tensor in case.inputs.items() if name not in given and tensor.value is None]
        # Zeros take no memory, and let the given arrays be checked as a complete set.
        blanks = {name: _zeros(case.inputs[name]) for name in absent}
        arrays = inputs_for(case, {**given, **blanks}, max_bytes=self.max_bytes, runs=False)
        bounds = [setting.name for setting in lookup(case.op).settings if setting.kind == "ints"]
        missing = [name for name in absent if name in reads or name in bounds]
        if missing and (derive := lookup(case.op).values.derive) and next(iter(arrays)) not in absent:
            derived = {name: array for name, array in derive(case, arrays).items() if name in missing}
            arrays, missing = arrays | derived, [name for name in missing if name not in derived]
        if missing:
            names, them = ", ".join(missing), "it" if len(missing) == 1 else "them"
            message = Text(
                f"The reference needs {names}, as the device had {them}; give {them}, or the golden outputs.",
                f"计算参考结果需要设备实际使用的 {names}；请给出该输入，或给出 golden 输出。",
            )
            raise CaseError(missing[0], message)
        return arrays

    @cached_property
    def _planned_inputs(self) -> Arrays:
        assert self.plan is not None
        return as_planned(self.plan, self.inputs)

    @cached_property
    def _outputs(self) -> Arrays:
        inputs = self.inputs
        check_size(replace(self.case, outputs={}), self.max_bytes, held=inputs)
        return outputs_for(self.case, inputs)


def _is_local(plan: Plan, name: str) -> bool:
    """Say whether any box of an output can be computed alone, with no earlier pass and no parts to combine."""
    schedule = plan.schedule
    return name in schedule.writes and not schedule.passes and not schedule.accesses[name].combine


def _zeros(tensor: Tensor) -> np.ndarray:
    return np.broadcast_to(np.zeros((), numpy_dtype(tensor.dtype)), tensor.shape)
