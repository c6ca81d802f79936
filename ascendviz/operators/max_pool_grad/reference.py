"""MaxPoolGrad on arrays."""

import numpy as np

from ascendviz.core.case import Case
from ascendviz.operators.arrays import Arrays
from ascendviz.operators.max_pool_grad.rules import validate
from ascendviz.operators.pooling import reference as pooling


def sample(case: Case, rng: np.random.Generator) -> dict[str, np.ndarray]:
    x1 = pooling.sample_images(case.inputs["x1"], rng)
    return {"x1": x1, **derive(case, {"x1": x1}), "grad": pooling.sample_gradients(case.inputs["grad"], rng)}


def derive(case: Case, inputs: Arrays) -> dict[str, np.ndarray]:
    return {"x2": pooling.forward(validate(case), inputs["x1"])[0]}


def visits(case: Case) -> int:
    return pooling.visits(validate(case))


def run(case: Case, inputs: Arrays) -> dict[str, np.ndarray]:
    return {"y": pooling.backward_by_search(validate(case), inputs["x1"], inputs["grad"])}
