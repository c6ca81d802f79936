"""Elementwise operators on arrays."""

from functools import partial

import numpy as np

from ascendviz.core.arithmetic import extent
from ascendviz.core.case import Case
from ascendviz.core.reference import Arrays, Loaded, Reference
from ascendviz.operators.arrays import numpy_dtype
from ascendviz.operators.elementwise.domains import SPECIALS, derived, domain_of
from ascendviz.operators.elementwise.graphs import out_dtypes
from ascendviz.operators.frameworks.table import Member
from ascendviz.operators.frameworks.values import ArrayMaths, evaluate, sample_between, widened


def reference_of(member: Member) -> Reference:
    return Reference(
        partial(_run, member),
        compute=partial(_compute, member),
        sample=partial(_sample, member),
        derive=partial(_derive, member),
    )


def _run(member: Member, case: Case, inputs: Arrays) -> Arrays:
    return {member.output: evaluate(member, case, inputs, out_dtypes(member)[case.inputs[member.inputs[0]].dtype])}


def _compute(member: Member, loaded: Loaded) -> Arrays:
    """A graph that does not load an input must give the same result from zeros."""
    case, length = loaded.plan.case, extent(loaded.block[0])
    inputs = {
        name: loaded[name] if name in loaded else np.zeros(length, numpy_dtype(tensor.dtype))
        for name, tensor in case.inputs.items()
    }
    return _run(member, case, inputs)


def _sample(member: Member, case: Case, rng: np.random.Generator) -> Arrays:
    arrays = {name: sample_between(tensor, rng, *domain_of(member, case, name)) for name, tensor in case.inputs.items()}
    if member.own.get("tests_specials"):
        flat = arrays[member.inputs[0]].reshape(-1)
        for number, special in enumerate(SPECIALS):
            flat[2 * number + 1 :: 11] = special
    return {**arrays, **_derive(member, case, arrays)}


def _derive(member: Member, case: Case, inputs: Arrays) -> Arrays:
    if "derived" not in member.own:
        return {}
    dtype = case.inputs[member.inputs[0]].dtype
    with np.errstate(all="ignore"):
        return derived(member, ArrayMaths(dtype, dtype), {name: widened(array) for name, array in inputs.items()})
