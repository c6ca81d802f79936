"""MaxPoolGradWithArgmaxV3 on arrays."""

import numpy as np

from ascendviz.compiled.flat import native
from ascendviz.core.boxes import Box
from ascendviz.core.case import Case
from ascendviz.core.errors import warn
from ascendviz.core.reference import Arrays, Loaded
from ascendviz.core.text import Text
from ascendviz.operators.max_pool_grad_with_argmax_v3.rules import validate
from ascendviz.operators.pooling import reference as pooling
from ascendviz.operators.pooling.geometry import Geometry
from ascendviz.operators.pooling.tile_reference import gradient_reference, scatter_by_argmax

_RULE = Text(
    " An index is h·W + w, as in PyTorch, and must name a tap of its own window. Are the window, stride, padding and "
    "dilation those of the forward pass?",
    "索引是 h·W + w（同 PyTorch），必须指向本窗口的某个采样点。窗口、步长、填充和膨胀是否与正向计算一致？",
)


def derive(case: Case, inputs: Arrays) -> dict[str, np.ndarray]:
    return {"argmax": pooling.forward_in_plane(validate(case), inputs["x"], case.inputs["argmax"].dtype)[1]}


def run(case: Case, inputs: Arrays) -> dict[str, np.ndarray]:
    geometry, grad = validate(case), inputs["grad"]
    if geometry.is_identity:  # the kernel copies bits, and never reads argmax
        return {"y": grad.astype(native(grad.dtype), order="C")}
    y, improper = pooling.backward_by_argmax(geometry, inputs["argmax"], grad)
    if improper.dropped:
        warn(pooling.dropped(improper, inputs["argmax"]) + _RULE)
    return {"y": y}


def _scatter(loaded: Loaded, geometry: Geometry, windows: Box) -> np.ndarray:
    return loaded.take("grad", windows).copy() if geometry.is_identity else scatter_by_argmax(loaded, geometry, windows)


REFERENCE = gradient_reference(validate, "x", run, derive, _scatter)
