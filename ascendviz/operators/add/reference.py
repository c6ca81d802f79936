"""Add on arrays."""

import numpy as np

from ascendviz.core.case import Case
from ascendviz.operators.add.rules import INPUTS, validate
from ascendviz.operators.kernels.arrays import Arrays, small_integers

__all__ = ["run", "sample", "validate"]


def sample(case: Case, rng: np.random.Generator) -> dict[str, np.ndarray]:
    return {name: small_integers(case.inputs[name], rng) for name in INPUTS}


def run(case: Case, inputs: Arrays) -> dict[str, np.ndarray]:
    with np.errstate(all="ignore"):
        return {"y": np.asarray(inputs["x1"] + inputs["x2"])}
