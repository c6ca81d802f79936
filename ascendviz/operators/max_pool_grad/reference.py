"""MaxPoolGrad on arrays."""

import numpy as np

from ascendviz.core.boxes import Box
from ascendviz.core.case import Case
from ascendviz.core.reference import Arrays, Loaded, Reference
from ascendviz.operators.max_pool_grad.rules import validate
from ascendviz.operators.pooling import reference as pooling
from ascendviz.operators.pooling.geometry import Geometry
from ascendviz.operators.pooling.tile_reference import patch_geometry, tile_compute, window_faults


def sample(case: Case, rng: np.random.Generator) -> dict[str, np.ndarray]:
    x1 = pooling.sample_images(case.inputs["x1"], rng)
    return {"x1": x1, **derive(case, {"x1": x1}), "grad": pooling.sample_gradients(case.inputs["grad"], rng)}


def derive(case: Case, inputs: Arrays) -> dict[str, np.ndarray]:
    return {"x2": pooling.forward(validate(case), inputs["x1"])[0]}


def run(case: Case, inputs: Arrays) -> dict[str, np.ndarray]:
    return {"y": pooling.backward_by_search(validate(case), inputs["x1"], inputs["grad"])}


def _scatter(loaded: Loaded, geometry: Geometry, windows: Box) -> np.ndarray:
    """A tile finds the winners of its windows in its own patch of x1."""
    x1, grad = loaded.take("x1", geometry.patch(windows)), loaded.take("grad", windows)
    return pooling.backward_by_search(patch_geometry(geometry, windows), x1, grad)


REFERENCE = Reference(
    run,
    compute=tile_compute(_scatter),
    sample=sample,
    derive=derive,
    visits=lambda case: pooling.visits(validate(case)),
    window_faults=window_faults(_scatter),
)
