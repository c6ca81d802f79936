"""argmax in CANN's, PyTorch's and TensorFlow's conventions."""

from math import prod
from typing import Any, NamedTuple

import numpy as np

from ascendviz.core.errors import must_be, one_of
from ascendviz.core.parsing import integers
from ascendviz.core.ports import spelled
from ascendviz.core.text import Text
from ascendviz.operators.arrays import as_array, described
from ascendviz.operators.pooling import checks
from ascendviz.operators.pooling.geometry import LAYOUTS, as_nhwc


class Convention(NamedTuple):
    """An index is a flat offset into the `counted` axes of x, and the indices are laid out as `layout`."""

    layout: str
    counted: str


PYTORCH = Convention("NCHW", "HW")


def cann(data_format: str) -> Convention:
    layout = one_of("data_format", spelled(data_format, LAYOUTS), LAYOUTS)
    return Convention(layout, layout[1:])


def tensorflow(include_batch_in_index: bool) -> Convention:
    return Convention("NHWC", "NHWC" if include_batch_in_index else "HWC")


def convert(argmax: Any, x: Any, data_format: str, source: Convention, target: Convention) -> np.ndarray:
    """Spell indices another way, as int64. One that names no pixel of its own image and channel becomes -1."""
    indices, sizes = as_array("argmax", argmax), _sizes(x, cann(data_format).layout)
    checks.check_dtype("argmax", described(indices), checks.INDEX_DTYPES)
    checks.check_rank("argmax", described(indices))
    if any(indices.shape[source.layout.index(axis)] != sizes[axis] for axis in "NC"):
        wanted = f"{source.layout}, N = {sizes['N']}, C = {sizes['C']}"
        raise checks.bad_shape("argmax", described(indices), Text(f"{wanted}, like x", f" {wanted}，与 x 一致"))
    indices = indices.transpose([source.layout.index(axis) for axis in target.layout]).astype(np.int64, order="C")
    own: dict[str, np.ndarray] = dict(zip(target.layout, np.indices(indices.shape, sparse=True), strict=True))
    is_valid = (indices >= 0) & (indices < prod(sizes[axis] for axis in source.counted))
    named = {}
    for axis in reversed(source.counted):
        indices, named[axis] = np.divmod(indices, sizes[axis])
        if axis in "NC":
            is_valid &= named[axis] == own[axis]
    result = np.zeros_like(indices)
    for axis in target.counted:
        result = result * sizes[axis] + (own if axis in "NC" else named)[axis]
    return np.where(is_valid, result, -1)


def _sizes(x: Any, data_format: str) -> dict[str, int]:
    shape = integers("x", getattr(x, "shape", x))
    if len(shape) != 4 or min(shape) < 1 or prod(shape) >= 2**63:
        raise must_be("x", list(shape), Text("the forward input or its four sizes", "正向的输入，或它的 4 个尺寸"))
    return dict(zip("NHWC", as_nhwc(data_format, shape), strict=True))
