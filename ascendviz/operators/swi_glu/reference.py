"""SwiGlu on arrays."""

import numpy as np

from ascendviz.core.reference import Arrays, Reference


def _gated(x: np.ndarray, axis: int) -> Arrays:
    """The steps are the kernel's, in float32. For float32 inputs it takes the reciprocal first."""
    a, b = (half.astype(np.float32, copy=False) for half in np.split(x, 2, axis))
    divisor = 1 + np.exp(-a)
    return {"y": (1 / divisor * a if x.dtype.name == "float32" else a / divisor) * b}


REFERENCE = Reference(
    run=lambda case, inputs: _gated(inputs["x"], case.attrs["dim"]),
    compute=lambda loaded: _gated(loaded["x"], 1),
)
