"""MaxPoolGradWithArgmax on arrays."""

import numpy as np

from ascendviz.compiled.windows import Improper
from ascendviz.core.arithmetic import unravel
from ascendviz.core.boxes import Box
from ascendviz.core.case import Case
from ascendviz.core.errors import warn
from ascendviz.core.reference import Arrays, Loaded
from ascendviz.core.text import Text
from ascendviz.operators.max_pool_grad_with_argmax.rules import validate
from ascendviz.operators.pooling import reference as pooling
from ascendviz.operators.pooling.geometry import Geometry
from ascendviz.operators.pooling.tile_reference import gradient_reference, patch_geometry


def derive(case: Case, inputs: Arrays) -> dict[str, np.ndarray]:
    return {"argmax": pooling.forward(validate(case), inputs["x"], case.inputs["argmax"].dtype)[1]}


def run(case: Case, inputs: Arrays) -> dict[str, np.ndarray]:
    y, improper = pooling.backward_by_argmax(validate(case), inputs["argmax"], inputs["grad"])
    if improper.dropped:
        warn(_dropped(improper, inputs["argmax"]))
    return {"y": y}


def _dropped(improper: Improper, argmax: np.ndarray) -> Text:
    position = unravel(improper.first, argmax.shape)
    first = f"argmax{list(position)} = {argmax[position]}"
    count, total = improper.dropped, argmax.size
    return Text(
        f"Dropped {count} improper {'index' if count == 1 else 'indices'} of {total}; the first is {first}. An index "
        "must name a pixel of its own window and its own channel, counted from the start of its image. "
        "av.ops.argmax_from_pytorch and argmax_from_tensorflow convert those libraries' indices.",
        f"{total} 个索引中有 {count} 个不合法，已丢弃；第一个是 {first}。"
        "索引从所属图像的起点算起，必须指向本窗口、本通道内的像素。"
        "PyTorch 或 TensorFlow 的索引可用 av.ops.argmax_from_pytorch、argmax_from_tensorflow 转换。",
    )


def _scatter(loaded: Loaded, geometry: Geometry, windows: Box) -> np.ndarray:
    """A tile turns the indices of its windows into addresses in its own patch."""
    local = _in_patch(loaded.take("argmax", windows), geometry.shape[1:], geometry.patch(windows)[1:])
    return pooling.backward_by_argmax(patch_geometry(geometry, windows), local, loaded.take("grad", windows))[0]


def _in_patch(argmax: np.ndarray, image_shape: tuple[int, ...], patch: Box) -> np.ndarray:
    """Count offsets from the patch instead of the image; -1 for one that lies outside."""
    if tuple(map(len, patch)) == image_shape:
        return argmax
    rest, local, pitch = argmax.astype(np.int64), np.zeros(argmax.shape, np.int64), 1
    is_inside = np.ones(argmax.shape, bool)
    for size, span in zip(reversed(image_shape), reversed(patch), strict=True):
        outer = rest // size
        position, rest = rest - outer * size - span.start, outer
        is_inside &= (position >= 0) & (position < len(span))
        local, pitch = local + position * pitch, pitch * len(span)
    return np.where(is_inside & (rest == 0), local, -1)


REFERENCE = gradient_reference(validate, "x", run, derive, _scatter)
