"""The right answer, a block at a time, so that a large output is never held whole."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from math import prod

import numpy as np

from ascendviz.analysis.simulate import as_planned, is_reduction, tile_kernel
from ascendviz.core.arithmetic import ceil_div, piece
from ascendviz.core.boxes import Box, point, whole
from ascendviz.core.case import Case, Tensor
from ascendviz.core.errors import CaseError
from ascendviz.core.plan import Plan
from ascendviz.core.text import Text
from ascendviz.operators.kernels.arrays import Arrays, numpy_dtype
from ascendviz.operators.kernels.tile_reads import part, taking_all
from ascendviz.operators.registry import lookup
from ascendviz.operators.running import MAX_BYTES, check_size, inputs_for, kernel_of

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
        if plan is None or is_reduction(plan) or plan.outputs[name].size <= BLOCK_SIZE:
            return part(self._outputs[name], box)
        return tile_kernel(plan).compute(plan, box, taking_all(self._planned_inputs))[name]

    @cached_property
    def inputs(self) -> Arrays:
        """A sample must never stand in for an input that the device had and the caller left out."""
        case, given = self.case, self.given_inputs()
        if given is None:
            return inputs_for(case, seed=self.seed, max_bytes=self.max_bytes, runs=False)
        reads = tile_kernel(self.plan).READS if self.plan else case.inputs
        absent = [name for name, tensor in case.inputs.items() if name not in given and tensor.value is None]
        # Zeros take no memory, and let the given arrays be checked as a complete set.
        blanks = {name: _zeros(case.inputs[name]) for name in absent}
        arrays = inputs_for(case, {**given, **blanks}, max_bytes=self.max_bytes, runs=False)
        bounds = [setting.name for setting in lookup(case.op).settings if setting.kind == "ints"]
        missing = [name for name in absent if name in reads or name in bounds]
        if missing and hasattr(kernel := kernel_of(case), "derive") and next(iter(arrays)) not in absent:
            derived = {name: array for name, array in kernel.derive(case, arrays).items() if name in missing}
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
        return kernel_of(self.case).run(self.case, inputs)


def _zeros(tensor: Tensor) -> np.ndarray:
    return np.broadcast_to(np.zeros((), numpy_dtype(tensor.dtype)), tensor.shape)
