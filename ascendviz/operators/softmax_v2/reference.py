"""Softmax and its logarithm on arrays. Each function takes lines as [a, r, q]."""

import numpy as np

from ascendviz.core.case import Case
from ascendviz.core.reference import Arrays, Loaded, Reference
from ascendviz.operators.softmax_v2.ascend950.cut import MAXIMUM, SUM, Cut
from ascendviz.operators.softmax_v2.rules import names, validate


def _maxima(x: np.ndarray) -> np.ndarray:
    return x.max(axis=1, keepdims=True)


def _sums(powers: np.ndarray) -> np.ndarray:
    """The device's order of additions depends on the template, so the float32 terms are added in float64."""
    return powers.sum(axis=1, keepdims=True, dtype=np.float64)


def _normalised(shifted: np.ndarray, is_log: bool, sums: np.ndarray | None = None) -> np.ndarray:
    """Turn x − M into y, in place. Without `sums`, the lines are whole."""
    powers = np.exp(shifted, out=None if is_log else shifted)
    total = (_sums(powers) if sums is None else sums).astype(np.float32)
    return np.subtract(shifted, np.log(total), out=shifted) if is_log else np.divide(powers, total, out=powers)


def _run(case: Case, inputs: Arrays) -> Arrays:
    layer, (x_name, y_name) = validate(case), names(case)
    x = inputs[x_name].astype(np.float32, order="C").reshape(layer.a, layer.r, layer.q)
    x -= _maxima(x)
    return {y_name: _normalised(x, layer.is_log).reshape(inputs[x_name].shape)}


def _widened(loaded: Loaded) -> np.ndarray:
    return loaded[names(loaded.plan.case)[0]].astype(np.float32)


def _compute(loaded: Loaded) -> Arrays:
    """A tile of whole lines finds its own maxima and sums; a chunk has them from the two earlier passes."""
    x = _widened(loaded)
    maxima, sums = (loaded[MAXIMUM], loaded[SUM]) if SUM in loaded else (_maxima(x), None)
    return {names(loaded.plan.case)[1]: _normalised(x - maxima, loaded.plan.details(Cut).layer.is_log, sums)}


REFERENCE = Reference(
    _run,
    _compute,
    passes={
        MAXIMUM: lambda loaded: _maxima(_widened(loaded)),
        SUM: lambda loaded: _sums(np.exp(_widened(loaded) - loaded[MAXIMUM])),
    },
)
