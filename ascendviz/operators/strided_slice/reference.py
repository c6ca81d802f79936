"""StridedSlice and aclnnSlice on arrays: NumPy's own copy, shared among the cores."""

from dataclasses import replace
from typing import Any

import numpy as np

from ascendviz.compiled.copying import copy_of
from ascendviz.core.boxes import Box
from ascendviz.core.case import Case
from ascendviz.core.errors import must_be
from ascendviz.core.plan import Plan
from ascendviz.core.reference import Arrays, Loaded, Reference
from ascendviz.core.text import Text
from ascendviz.operators.arrays import described, part, small_integers
from ascendviz.operators.blocks import box_by_box
from ascendviz.operators.strided_slice import rules
from ascendviz.operators.strided_slice.one_axis import slices_of
from ascendviz.operators.strided_slice.request import LISTS


def sample(case: Case, rng: np.random.Generator) -> dict[str, np.ndarray]:
    """A bound that the case leaves open is 0, which every integer entry admits."""
    lists = {name: case.inputs[name] for name in LISTS}
    arrays = {name: np.array(tensor.value or [0] * tensor.size, tensor.dtype) for name, tensor in lists.items()}
    return {"x": small_integers(case.inputs["x"], rng, -99, 99), **arrays}


def run(case: Case, inputs: Arrays) -> dict[str, np.ndarray]:
    selection = rules.validate(_with_lists(case, inputs))
    index: Any = (*map(_as_slice, selection.ranges), ...)  # the ellipsis keeps a scalar an array
    return {"y": copy_of(inputs["x"][index]).reshape(selection.shape)}


def prepare(plan: Plan, inputs: Arrays) -> Arrays:
    """The plan puts an index that arrives at run time at 0, so start that axis of x there."""
    ranges, fetched = rules.validate(_with_lists(plan.case, inputs)).ranges, plan.details(rules.Selection).fetched
    starts = [span.start if axis in fetched else 0 for axis, span in enumerate(ranges)]
    return {"x": part(inputs["x"], tuple(map(range, starts, inputs["x"].shape)))}


def copy_box(loaded: Loaded, box: Box) -> np.ndarray:
    """A tile loads lowest address first, and then reverses the axes that run backwards."""
    selection = loaded.plan.details(rules.Selection)
    backwards = tuple(axis for axis, span in enumerate(selection.ranges) if span.step < 0)
    return np.flip(loaded.take("x", selection.sources(box)), backwards)


def slice_one_axis(x: np.ndarray, dim: Any, start: Any, end: Any, step: Any) -> np.ndarray:
    return copy_of(x[slices_of(described(x), dim, start, end, step)])


def _with_lists(case: Case, inputs: Arrays) -> Case:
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


REFERENCE = Reference(run, box_by_box(copy_box), sample=sample, prepare=prepare)
