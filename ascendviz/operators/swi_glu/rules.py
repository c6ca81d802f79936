"""Which tensors SwiGlu accepts, and the shape of its output."""

from math import prod

from ascendviz.core.case import UNKNOWN_RANK, Case, Tensor
from ascendviz.core.dtypes import FLOATS
from ascendviz.core.errors import CaseError, must_be, one_of
from ascendviz.core.ports import check_known, check_outputs
from ascendviz.core.text import Text

_SCALAR = Text("x is a scalar, so it has no axis to cut; give it one.", "x 是标量，没有可切开的轴；请至少给出一维。")
_AN_AXIS = Text("an axis of x, from {first} to {last}", " x 的一个轴，即 {first} 到 {last}")
_EVEN = Text("of even length on axis {axis}, which is cut in two", "第 {axis} 轴长度为偶数的形状，因为该轴要一分为二")


def infer(case: Case) -> dict[str, Tensor]:
    """An unknown size or rank stays unknown."""
    x, dim = case.inputs["x"], case.attrs["dim"]
    shape, rank = list(x.shape), len(x.shape)
    if x.shape != (UNKNOWN_RANK,):
        if not rank:
            raise CaseError("dim", _SCALAR)
        if not -rank <= dim < rank:
            raise must_be("dim", dim, _AN_AXIS.format(first=-rank, last=rank - 1))
        if shape[dim] > 0:
            if shape[dim] % 2:
                raise must_be("x", shape, _EVEN.format(axis=dim % rank), subject="x.shape")
            shape[dim] //= 2
    return {"y": Tensor(tuple(shape), x.dtype, x.format)}


def validate(case: Case) -> tuple[int, int]:
    """Return the rows and columns of y as a matrix. x is then [rows, 2, columns]."""
    x, dim = case.inputs["x"], case.attrs["dim"]
    one_of("x", x.dtype, FLOATS, subject="x.dtype")
    check_known("x", x)
    check_outputs(case, infer(case))
    return prod(x.shape[:dim]), prod(x.shape[dim:]) // 2
