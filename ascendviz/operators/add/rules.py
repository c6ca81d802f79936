"""Which tensors Add accepts, and the shape of its output."""

from ascendviz.core.case import UNKNOWN_DIM, UNKNOWN_RANK, Case, Tensor
from ascendviz.core.dtypes import FLOATS
from ascendviz.core.errors import CaseError, must_be, one_of
from ascendviz.core.ports import check_known
from ascendviz.core.text import Text

INPUTS = ("x1", "x2")
DTYPES = (*FLOATS, "int8", "int16", "int32", "int64")
MAX_RANK = 8
_CANNS_OWN = Text(
    ' "Add" is a teaching operator; CANN\'s own, which broadcasts and takes other dtypes, is "math/add".',
    '"Add" 是教学算子；CANN 自带的加法是 "math/add"，它支持广播，可用的类型也不同。',
)


def infer(case: Case) -> dict[str, Tensor]:
    """An unknown size or rank in one input is taken from the other."""
    try:
        return _infer(case)
    except CaseError as error:
        raise CaseError(error.field, error.message + _CANNS_OWN) from None


def _infer(case: Case) -> dict[str, Tensor]:
    x1, x2 = (_checked(name, case.inputs[name]) for name in INPUTS)
    if x2.dtype != x1.dtype:
        raise must_be("x2", x2.dtype, Text(f"{x1.dtype}, like x1", f" {x1.dtype}，与 x1 相同"), subject="x2.dtype")
    shapes = [x.shape for x in (x1, x2) if x.shape != (UNKNOWN_RANK,)] or [x1.shape]
    sizes = list(zip(*shapes, strict=False))
    if len(shapes[0]) != len(shapes[-1]) or any(len({*pair} - {UNKNOWN_DIM}) > 1 for pair in sizes):
        rule = Text(
            f"{list(x1.shape)}, like x1: this operator does not broadcast",
            f" {list(x1.shape)}，与 x1 相同：此算子不做广播",
        )
        raise must_be("x2", list(x2.shape), rule, subject="x2.shape")
    return {"y": Tensor(tuple(map(max, sizes)), x1.dtype, x1.format)}


def validate(case: Case) -> Tensor:
    """Return y, once every size is known."""
    y = infer(case)["y"]
    for name in INPUTS:
        check_known(name, case.inputs[name])
    return y


def _checked(name: str, x: Tensor) -> Tensor:
    one_of(name, x.dtype, DTYPES, subject=f"{name}.dtype")
    if len(x.shape) > MAX_RANK or (x.shape != (UNKNOWN_RANK,) and min(x.shape, default=0) < UNKNOWN_DIM):
        rule = Text(f"at most {MAX_RANK} sizes, none negative", f"至多 {MAX_RANK} 个非负的尺寸")
        raise must_be(name, list(x.shape), rule, subject=f"{name}.shape")
    return x
