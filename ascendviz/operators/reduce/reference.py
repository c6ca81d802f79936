"""Reductions on arrays: widen 16-bit floats, reduce as NumPy does, and convert once."""

from functools import partial

import numpy as np

from ascendviz.core.arithmetic import ceil_div, extent
from ascendviz.core.case import Case
from ascendviz.core.errors import must_be
from ascendviz.core.reference import Arrays, Loaded, Reference
from ascendviz.core.text import Text
from ascendviz.operators.arrays import COMBINES, numpy_dtype, small_integers
from ascendviz.operators.frameworks.maths import function_of
from ascendviz.operators.frameworks.table import Member
from ascendviz.operators.frameworks.values import ArrayMaths, converted, widened
from ascendviz.operators.reduce.functions import Steps
from ascendviz.operators.reduce.rules import Reduction, infer, validate
from ascendviz.operators.reduce.samples import sampling_of

# NumPy adds down an outer axis one by one, and float32 then drifts far from the device's tree: 2**25 ones make 2**24.
_LONG_SUM = 2**16
_MOST_RARE = 2**20  # sample values, as each takes 16 bytes to place
_AS_IN_THE_CASE = Text("{axes}, as in the case", " {axes}，与用例一致")


def reference_of(member: Member) -> Reference:
    return Reference(
        partial(_run, member),
        compute=partial(_compute, member),
        finish=partial(_finish, member),
        sample=partial(_sample, member),
        prepare=lambda plan, inputs: _checked(plan.case, inputs),
    )


def _steps(case: Case, x: Reduction) -> Steps:
    return function_of(x.member)(ArrayMaths(case.inputs["x"].dtype, x.graph.out_dtype), x.reduced)


def _checked(case: Case, inputs: Arrays) -> Arrays:
    """The case's axes decide the plan and the output's shape, so an array cannot name others."""
    if "axes" in inputs and (given := inputs["axes"].ravel().tolist()) != list(axes := case.inputs["axes"].value or ()):
        raise must_be("axes", given, _AS_IN_THE_CASE.format(axes=list(axes)))
    return inputs


def _reduced(case: Case, x: Reduction, values: np.ndarray, axes: tuple[int, ...]) -> np.ndarray:
    terms = _steps(case, x).before(widened(values))
    is_long_sum = x.combine == "sum" and terms.dtype.kind == "f" and x.reduced > _LONG_SUM
    return COMBINES[x.combine].reduce(terms, axis=axes, dtype=np.float64 if is_long_sum else None)


def _run(member: Member, case: Case, inputs: Arrays) -> Arrays:
    x, values, y = validate(member, case), _checked(case, inputs)["x"], infer(member, case)["y"]
    if not values.size:
        return {"y": np.full(y.shape, x.empty_value, numpy_dtype(y.dtype))}
    return _finish(member, case, {"y": np.reshape(_reduced(case, x, values, x.axes), y.shape)})


def _compute(member: Member, loaded: Loaded) -> Arrays:
    case, schedule = loaded.plan.case, loaded.plan.schedule
    x, kept = validate(member, case), schedule.views["y"]
    if not x.reduced:
        return {"y": np.full(tuple(map(extent, kept.box(loaded.block))), x.empty_value, numpy_dtype(x.graph.out_dtype))}
    axes = tuple(place for place, axis in enumerate(schedule.views["x"].axes) if axis not in kept.axes)
    partials = {"y": _reduced(case, x, loaded["x"], axes)}
    return partials if schedule.accesses["y"].combine else _finish(member, case, partials)


def _finish(member: Member, case: Case, totals: Arrays) -> Arrays:
    x, total = validate(member, case), totals["y"]
    total = total.astype(np.float32, copy=False) if total.dtype.kind == "f" else total
    return {"y": np.asarray(converted(_steps(case, x).after(total), x.graph.out_dtype), order="C")}


def _sample(member: Member, case: Case, rng: np.random.Generator) -> Arrays:
    x, tensor = validate(member, case), case.inputs["x"]
    sampling = sampling_of(x, tensor.dtype)
    values = small_integers(tensor, rng, sampling.low, sampling.high)
    if sampling.rare and values.size:
        count = ceil_div(x.kept, 2) if sampling.is_decisive else 2 * x.kept
        places = rng.integers(values.size, size=min(count, _MOST_RARE))
        values.reshape(-1)[places] = rng.choice(sampling.rare, len(places))
    return {"x": values}
