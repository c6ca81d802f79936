"""RmsNorm on arrays."""

import numpy as np

from ascendviz.core.case import Case
from ascendviz.core.reference import Arrays, Loaded, Reference
from ascendviz.operators.rms_norm.rows import SQUARE_SUM, Cut
from ascendviz.operators.rms_norm.rules import Layer, infer, validate


def _square_sums(x: np.ndarray) -> np.ndarray:
    """The order of the device's additions is not public, so the float32 squares are added in float64, in any order."""
    return np.square(x, dtype=np.float32).sum(axis=1, dtype=np.float64)


def _normalised(layer: Layer, x: np.ndarray, gamma: np.ndarray, square_sums: np.ndarray) -> Arrays:
    rstd = 1 / np.sqrt(square_sums.astype(np.float32) * np.float32(layer.mean_factor) + np.float32(layer.epsilon))
    y = np.multiply(x, rstd[:, None], dtype=np.float32)
    y *= gamma.astype(np.float32, copy=False)
    return {"y": y, "rstd": rstd}


def _run(case: Case, inputs: Arrays) -> Arrays:
    layer = validate(case)
    x = inputs["x"].reshape(layer.rows, layer.columns)
    results = _normalised(layer, x, inputs["gamma"].reshape(-1), _square_sums(x))
    return {name: results[name].reshape(tensor.shape) for name, tensor in infer(case).items()}


def _compute(loaded: Loaded) -> Arrays:
    """A tile of whole rows sums its own squares; a chunk of a row has the sum from the first pass."""
    square_sums = loaded[SQUARE_SUM] if SQUARE_SUM in loaded else _square_sums(loaded["x"])
    return _normalised(loaded.plan.details(Cut).layer, loaded["x"], loaded["gamma"], square_sums)


REFERENCE = Reference(_run, _compute, passes={SQUARE_SUM: lambda loaded: _square_sums(loaded["x"])})
