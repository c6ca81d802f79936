"""Which tensors RmsNorm accepts, and the shapes of its outputs."""

from typing import NamedTuple

from ascendviz.core.arithmetic import BLOCK_BYTES, float32, round_up
from ascendviz.core.case import UNKNOWN_RANK, Case, Tensor
from ascendviz.core.dtypes import ELEMENT_BYTES, FLOATS
from ascendviz.core.errors import must_be, one_of
from ascendviz.core.ports import check_known, check_outputs
from ascendviz.core.text import Text

MAX_RANK = 8
_RANK = Text(f"of rank 1 to {MAX_RANK}", f" 1 到 {MAX_RANK} 维的形状")
_LAST_AXES = Text(
    "one or more of the last sizes of x, {shape}, none of them 0", " x 的形状 {shape} 的末尾一维或几维，且不含 0"
)
_NOT_EMPTY = Text("free of 0, as no template takes an empty tensor", "不含 0 的形状，因为没有处理空张量的模板")


class Layer(NamedTuple):
    """A valid case, with x seen as a matrix whose rows are normalised."""

    rows: int
    columns: int
    padded: int  # a row's length in UB, in whole blocks of x
    x_bytes: int  # of one element
    gamma_bytes: int
    epsilon: float  # rounded to float32

    @property
    def is_mixed(self) -> bool:
        return self.x_bytes != self.gamma_bytes

    @property
    def mean_factor(self) -> float:
        return float32(1 / float32(self.columns))


def infer(case: Case) -> dict[str, Tensor]:
    """Unknown sizes pass through, and an unknown rank of either input makes that of rstd unknown."""
    x, gamma = case.inputs["x"], case.inputs["gamma"]
    rstd: tuple[int, ...] = (UNKNOWN_RANK,)
    if rstd not in (x.shape, gamma.shape):
        if (kept := len(x.shape) - len(gamma.shape)) < 0:
            raise must_be("gamma", list(gamma.shape), _LAST_AXES.format(shape=list(x.shape)), subject="gamma.shape")
        rstd = x.shape[:kept] + (1,) * len(gamma.shape)
    return {"y": Tensor(x.shape, x.dtype, x.format), "rstd": Tensor(rstd, "float32", x.format)}


def validate(case: Case) -> Layer:
    x, gamma = case.inputs["x"], case.inputs["gamma"]
    one_of("x", x.dtype, FLOATS, subject="x.dtype")
    one_of("gamma", gamma.dtype, dict.fromkeys((x.dtype, "float32")), subject="gamma.dtype")
    if not 1 <= len(x.shape) <= MAX_RANK:
        raise must_be("x", list(x.shape), _RANK, subject="x.shape")
    check_known("x", x)
    if gamma.shape != x.shape[-len(gamma.shape) :] or not (columns := gamma.size):
        raise must_be("gamma", list(gamma.shape), _LAST_AXES.format(shape=list(x.shape)), subject="gamma.shape")
    if not (rows := x.size // columns):
        raise must_be("x", list(x.shape), _NOT_EMPTY, subject="x.shape")
    if case.outputs:
        check_outputs(case, infer(case))
    if (epsilon := float32(case.attrs["epsilon"])) < 0:
        raise must_be("epsilon", case.attrs["epsilon"], Text("0 or more", "非负数"))
    x_bytes = ELEMENT_BYTES[x.dtype]
    return Layer(rows, columns, round_up(columns, BLOCK_BYTES // x_bytes), x_bytes, ELEMENT_BYTES[gamma.dtype], epsilon)
