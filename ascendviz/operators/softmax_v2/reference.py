"""Softmax and its logarithm on arrays. Each function takes lines as [a, r, q]."""

import numpy as np

from ascendviz.core.case import Case
from ascendviz.core.reference import Arrays, Loaded, Reference
from ascendviz.operators.arrays import numpy_dtype
from ascendviz.operators.softmax_v2.ascend950.cut import MAXIMUM, SUM, Cut
from ascendviz.operators.softmax_v2.rules import Layer, names, validate


def _maxima(x: np.ndarray) -> np.ndarray:
    return x.max(axis=1, keepdims=True)


def _sums(powers: np.ndarray) -> np.ndarray:
    """The device's order of additions depends on the template, so the float32 terms are added in float64."""
    return powers.sum(axis=1, keepdims=True, dtype=np.float64)


def _widened(layer: Layer, x: np.ndarray) -> np.ndarray:
    return x.astype(numpy_dtype(layer.x_dtype), copy=False).astype(np.float32, order="C")


def _normalised(layer: Layer, x: np.ndarray, maxima: np.ndarray, sums: np.ndarray | None = None) -> np.ndarray:
    """Turn a widened x into y, in place. Without `sums`, the lines are whole."""
    x -= maxima
    powers = np.exp(x, out=None if layer.is_log else x)
    total = (_sums(powers) if sums is None else sums).astype(np.float32)
    y = np.subtract(x, np.log(total), out=x) if layer.is_log else np.divide(powers, total, out=x)
    return y.astype(numpy_dtype(layer.y_dtype), copy=False)


def _run(case: Case, inputs: Arrays) -> Arrays:
    layer, (x_name, y_name) = validate(case), names(case)
    x = _widened(layer, inputs[x_name]).reshape(layer.a, layer.r, layer.q)
    return {y_name: _normalised(layer, x, _maxima(x)).reshape(inputs[x_name].shape)}


def _tile(loaded: Loaded) -> np.ndarray:
    return _widened(loaded.plan.details(Cut).layer, loaded[names(loaded.plan.case)[0]])


def _compute(loaded: Loaded) -> Arrays:
    """A tile of whole lines finds its own maxima and sums; a chunk has them from the two earlier passes."""
    x = _tile(loaded)
    maxima, sums = (loaded[MAXIMUM], loaded[SUM]) if SUM in loaded else (_maxima(x), None)
    return {names(loaded.plan.case)[1]: _normalised(loaded.plan.details(Cut).layer, x, maxima, sums)}


REFERENCE = Reference(
    _run,
    _compute,
    passes={
        MAXIMUM: lambda loaded: _maxima(_tile(loaded)),
        SUM: lambda loaded: _sums(np.exp(_tile(loaded) - loaded[MAXIMUM])),
    },
)
