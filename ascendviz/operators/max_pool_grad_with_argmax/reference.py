"""MaxPoolGradWithArgmax on arrays."""

import numpy as np

from ascendviz.compiled.windows import Improper
from ascendviz.core.case import Case
from ascendviz.core.errors import warn
from ascendviz.core.reference import Arrays
from ascendviz.core.text import Text
from ascendviz.operators.max_pool_grad_with_argmax.rules import validate
from ascendviz.operators.pooling import reference as pooling
from ascendviz.operators.pooling.geometry import Geometry
from ascendviz.operators.pooling.tile_reference import gradient_reference, scatter_by_argmax

_RULE = Text(
    " An index must name a pixel of its own window and its own channel, counted from the start of its image.",
    "索引从所属图像的起点算起，必须指向本窗口、本通道内的像素。",
)
_CONVERT = Text(
    " av.ops.argmax_from_pytorch and argmax_from_tensorflow convert those libraries' indices.",
    "PyTorch 或 TensorFlow 的索引可用 av.ops.argmax_from_pytorch、argmax_from_tensorflow 转换。",
)
_OTHER_WINDOWS = Text(
    " These are in the right form, but seem to come from other windows. PyTorch pads both ends alike, and SAME need "
    "not: for a PyTorch layer, give its own indices to av.ops.max_pool_grad_with_argmax_v3.",
    "这些索引的形式正确，但似乎来自另一组窗口。PyTorch 在两端等量填充，SAME 则未必："
    "对于 PyTorch 的层，请把它自己的索引传给 av.ops.max_pool_grad_with_argmax_v3。",
)


def derive(case: Case, inputs: Arrays) -> dict[str, np.ndarray]:
    return {"argmax": pooling.forward(validate(case), inputs["x"], case.inputs["argmax"].dtype)[1]}


def run(case: Case, inputs: Arrays) -> dict[str, np.ndarray]:
    geometry, argmax = validate(case), inputs["argmax"]
    y, improper = pooling.backward_by_argmax(geometry, argmax, inputs["grad"])
    if improper.dropped:
        warn(pooling.dropped(improper, argmax) + _RULE + _advice(geometry, argmax, improper))
    return {"y": y}


def _advice(geometry: Geometry, argmax: np.ndarray, improper: Improper) -> Text | str:
    """Indices that all name their own channel are already in CANN's form, so converting them would not help."""
    own: np.ndarray = np.indices(argmax.shape, sparse=True)[geometry.layout.index("C")]
    plane = geometry.plane_size
    named = argmax % np.int64(geometry.channels) if geometry.layout == "NHWC" else argmax // np.int64(plane)
    if not ((argmax < 0) | ((named == own) & (argmax < plane * geometry.channels))).all():
        return _CONVERT
    return _OTHER_WINDOWS if argmax.flat[improper.first] >= 0 else ""


REFERENCE = gradient_reference(validate, "x", run, derive, scatter_by_argmax)
