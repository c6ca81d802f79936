"""MaxPoolWithArgmaxV3 on arrays."""

import numpy as np

from ascendviz.core.case import Case
from ascendviz.core.reference import Arrays, Reference
from ascendviz.operators.max_pool_with_argmax.reference import sample
from ascendviz.operators.max_pool_with_argmax_v3.rules import validate
from ascendviz.operators.pooling import reference as pooling
from ascendviz.operators.pooling.checks import index_dtype


def run(case: Case, inputs: Arrays) -> dict[str, np.ndarray]:
    results = pooling.forward_in_plane(validate(case), inputs["x"], index_dtype(case.attrs["dtype"]))
    y, argmax = results if inputs["x"].ndim == 4 else (result[0] for result in results)
    return {"y": y, "argmax": argmax}


REFERENCE = Reference(run, sample=sample, visits=lambda case: pooling.visits(validate(case)))
