"""MaxPoolWithArgmax on arrays."""

import numpy as np

from ascendviz.core.case import Case
from ascendviz.core.reference import Arrays, Reference
from ascendviz.operators.max_pool_with_argmax.rules import index_dtype, validate
from ascendviz.operators.pooling import reference as pooling


def sample(case: Case, rng: np.random.Generator) -> dict[str, np.ndarray]:
    return {"x": pooling.sample_images(case.inputs["x"], rng)}


def run(case: Case, inputs: Arrays) -> dict[str, np.ndarray]:
    y, argmax = pooling.forward(validate(case), inputs["x"], index_dtype(case), nan_prop=case.attrs["nan_prop"])
    return {"y": y, "argmax": argmax}


REFERENCE = Reference(run, sample=sample, visits=lambda case: pooling.visits(validate(case)))
