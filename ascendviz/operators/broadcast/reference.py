"""Broadcast operators on arrays."""

from functools import partial

import numpy as np

from ascendviz.core.arithmetic import extent
from ascendviz.core.case import Case, Tensor
from ascendviz.core.reference import Arrays, Loaded, Reference
from ascendviz.operators.broadcast.rules import infer
from ascendviz.operators.frameworks.table import Member
from ascendviz.operators.frameworks.values import evaluate, sample


def reference_of(member: Member) -> Reference:
    return Reference(partial(_run, member), compute=partial(_compute, member), sample=partial(sample, member))


def _run(member: Member, case: Case, inputs: Arrays) -> Arrays:
    return _result(member, case, inputs, infer(member, case)[member.output])


def _compute(member: Member, loaded: Loaded) -> Arrays:
    case, dtype = loaded.plan.case, loaded.plan.outputs[member.output].dtype
    boxes = {name: loaded[name] for name in case.inputs if name in loaded}
    return _result(member, case, boxes, Tensor(tuple(map(extent, loaded.block)), dtype))


def _result(member: Member, case: Case, inputs: Arrays, output: Tensor) -> Arrays:
    """An input that is never read can still enlarge the output, and a passive one can have an axis too many."""
    values = evaluate(member, case, inputs, output.dtype)
    if values.size != output.size:
        values = np.broadcast_to(values, output.shape).copy()
    return {member.output: values.reshape(output.shape)}
