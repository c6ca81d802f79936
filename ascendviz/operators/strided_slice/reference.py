"""StridedSlice and aclnnSlice on arrays: NumPy's own copy, shared among the cores."""

from dataclasses import replace
from typing import Any

import numpy as np

from ascendviz.compiled.copying import copy_of
from ascendviz.core.case import Case
from ascendviz.core.errors import must_be, one_of
from ascendviz.core.parsing import integer
from ascendviz.core.text import Text
from ascendviz.operators.arrays import Arrays, small_integers
from ascendviz.operators.strided_slice import rules
from ascendviz.operators.strided_slice.inputs import MAX_RANK
from ascendviz.operators.strided_slice.request import LISTS

_SLICE_DTYPES = ("float32", "float16", "bfloat16", "int8", "uint8", "int32", "int64", "bool")

validate = rules.select  # bounds that the case leaves to run time come with the arrays


def sample(case: Case, rng: np.random.Generator) -> dict[str, np.ndarray]:
    """A bound that the case leaves open is 0, which every integer entry admits."""
    lists = {name: case.inputs[name] for name in LISTS}
    arrays = {name: np.array(tensor.value or [0] * tensor.size, tensor.dtype) for name, tensor in lists.items()}
    return {"x": small_integers(case.inputs["x"], rng, -99, 99), **arrays}


def run(case: Case, inputs: Arrays) -> dict[str, np.ndarray]:
    selection = rules.validate(with_lists(case, inputs))
    index: Any = (*map(_as_slice, selection.ranges), ...)  # the ellipsis keeps a scalar an array
    return {"y": copy_of(inputs["x"][index]).reshape(selection.shape)}


def slice_one_axis(x: np.ndarray, dim: Any, start: Any, end: Any, step: Any) -> np.ndarray:
    one_of("x", x.dtype.name, _SLICE_DTYPES, subject="x.dtype")
    if not 1 <= x.ndim <= MAX_RANK:
        raise must_be("x", list(x.shape), Text(f"of rank 1 to {MAX_RANK}", f" 1 到 {MAX_RANK} 维"), subject="x.shape")
    axis, stride = integer("dim", dim), integer("step", step)
    if not -x.ndim <= axis < x.ndim:
        rule = Text(f"an axis of x, from {-x.ndim} to {x.ndim - 1}", f" x 的轴，即 {-x.ndim} 到 {x.ndim - 1}")
        raise must_be("dim", axis, rule)
    if stride < 1:
        raise must_be(
            "step", stride, Text("at least 1; strided_slice can go backwards", "正数；反向请用 strided_slice")
        )
    return copy_of(x[(np.s_[:],) * (axis % x.ndim) + (np.s_[integer("start", start) : integer("end", end) : stride],)])


def with_lists(case: Case, inputs: Arrays) -> Case:
    """Put the lists that came as arrays into the case. They must not contradict it, as its plan depends on them."""
    tensors = dict(case.inputs)
    for name in filter(inputs.__contains__, LISTS):
        values, stated = tuple(inputs[name].tolist()), tensors[name].value
        if stated is not None and values != stated:
            raise must_be(name, list(values), Text(f"{list(stated)}, as in the case", f" {list(stated)}，与用例一致"))
        tensors[name] = replace(tensors[name], value=values)
    return replace(case, inputs=tensors)


def _as_slice(span: range) -> slice:
    """A range's stop of -1 is a slice's None."""
    return slice(span.start, None if span.stop < 0 else span.stop, span.step) if span else slice(0)
