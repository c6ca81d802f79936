"""Which tensors the two operators accept, and how they see them."""

from math import prod
from typing import NamedTuple

from ascendviz.core.case import Case, Tensor
from ascendviz.core.dtypes import ELEMENT_BYTES, FLOATS
from ascendviz.core.errors import must_be, one_of
from ascendviz.core.text import Text

MAX_RANK = 8
BATCH_INVARIANT = 3  # the only deterministic_level that changes the tiling
_SHAPE = Text(f"at most {MAX_RANK} sizes, each 1 or more", f"至多 {MAX_RANK} 维，且每维至少为 1")
_ONLY_HALF = Text("false, unless x is float16 in graph mode", " false，除非 x 为 float16 且使用图模式")
_SAME_SHAPE = Text("{shape}, that of the input", " {shape}，与输入相同")
_ONE_AXIS = Text("one axis from {low} to {high}", " {low} 到 {high} 之间的一个轴")


class Layer(NamedTuple):
    """A valid case, with its input seen as [a, r, q]. A line is the r values that are normalised together."""

    a: int
    r: int
    q: int
    x_bytes: int  # of one element, as the kernel reads it
    y_bytes: int
    x_dtype: str  # the kernel's; through aclnn, a Cast before or after it may change the tensors' own
    y_dtype: str
    is_last_axis: bool
    is_batch_invariant: bool
    is_log: bool

    @property
    def size(self) -> int:
        return self.a * self.r * self.q


def names(case: Case) -> tuple[str, str]:
    """Return what the case's operator calls its input and its output."""
    return ("x", "y") if "x" in case.inputs else ("logits", "logsoftmax")


def infer(case: Case) -> dict[str, Tensor]:
    """The shape is only copied, so unknown sizes pass through."""
    x_name, y_name = names(case)
    x = case.inputs[x_name]
    dtype = "float32" if case.attrs.get("half_to_float") and x.dtype == "float16" else x.dtype
    if case.api == "aclnn" and case.outputs:
        dtype = case.outputs[y_name].dtype
    return {y_name: Tensor(x.shape, dtype, x.format)}


def validate(case: Case) -> Layer:
    x_name, y_name = names(case)
    x, given, is_widened = case.inputs[x_name], case.outputs.get(y_name), case.attrs.get("half_to_float")
    one_of(x_name, x.dtype, FLOATS, subject=f"{x_name}.dtype")
    if is_widened and (x.dtype != "float16" or case.api == "aclnn"):
        raise must_be("half_to_float", True, _ONLY_HALF)
    x_dtype, y_dtype, shape = x.dtype, "float32" if is_widened else x.dtype, x.shape or (1,)
    if given:
        one_of(y_name, given.dtype, FLOATS if case.api == "aclnn" else [y_dtype], subject=f"{y_name}.dtype")
        if x_name == "logits":  # aclnnLogSoftmax casts before its kernel, and aclnnSoftmax after
            x_dtype = y_dtype = given.dtype
    if (rank := len(shape)) > MAX_RANK or min(shape) < 1:
        raise must_be(x_name, list(shape), _SHAPE, subject=f"{x_name}.shape")
    if given and (given.shape or (1,)) != shape:
        raise must_be(y_name, list(given.shape), _SAME_SHAPE.format(shape=list(x.shape)), subject=f"{y_name}.shape")
    axes = case.attrs["axes"] or (-1,)
    if len(axes) > 1 or not -rank <= axes[0] < rank:
        raise must_be("axes", list(axes), _ONE_AXIS.format(low=-rank, high=rank - 1))
    if not 0 <= (level := case.attrs["deterministic_level"]) <= BATCH_INVARIANT:
        raise must_be("deterministic_level", level, Text("from 0 to 3", " 0 到 3 之间的数"))

    axis = axes[0] % rank
    a, r, q = prod(shape[:axis]), shape[axis], prod(shape[axis + 1 :])
    if r == 1:
        a, q = 1, a * q
    sizes = ELEMENT_BYTES[x_dtype], ELEMENT_BYTES[y_dtype]
    return Layer(a, r, q, *sizes, x_dtype, y_dtype, axis == rank - 1, level == BATCH_INVARIANT, x_name == "logits")
