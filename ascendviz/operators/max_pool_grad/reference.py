"""MaxPoolGrad on arrays."""

import numpy as np

from ascendviz.core.boxes import Box
from ascendviz.core.case import Case
from ascendviz.core.reference import Arrays, Loaded
from ascendviz.operators.max_pool_grad.rules import validate
from ascendviz.operators.pooling import reference as pooling
from ascendviz.operators.pooling.geometry import Geometry
from ascendviz.operators.pooling.tile_reference import gradient_reference, patch_geometry


def derive(case: Case, inputs: Arrays) -> dict[str, np.ndarray]:
    return {"x2": pooling.forward(validate(case), inputs["x1"])[0]}


def run(case: Case, inputs: Arrays) -> dict[str, np.ndarray]:
    return {"y": pooling.backward_by_search(validate(case), inputs["x1"], inputs["grad"])}


def _scatter(loaded: Loaded, geometry: Geometry, windows: Box) -> np.ndarray:
    """A tile finds the winners of its windows in its own patch of x1."""
    x1, grad = loaded.take("x1", geometry.patch(windows)), loaded.take("grad", windows)
    return pooling.backward_by_search(patch_geometry(geometry, windows), x1, grad)


REFERENCE = gradient_reference(validate, "x1", run, derive, _scatter)
