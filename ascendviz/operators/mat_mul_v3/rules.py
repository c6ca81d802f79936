"""Which tensors MatMulV3 accepts, and the shape of its output."""

from typing import NamedTuple

from ascendviz.core.arithmetic import INT32_MAX, round_up
from ascendviz.core.case import UNKNOWN_DIM, UNKNOWN_RANK, Case, Tensor
from ascendviz.core.dtypes import ELEMENT_BYTES
from ascendviz.core.errors import CaseError, must_be, one_of
from ascendviz.core.text import Text

DTYPES = ("float16", "bfloat16", "float32")
FRACTAL = 16  # the side of the squares that the Cube works on
HIGH_PRECISION, HF32 = 4, 64  # values of opImplMode

_K_DIFFERS = Text(
    "x1 {x1} has K = {k1}, but x2 {x2} has K = {k2}; they must be equal. x1 is [M, K] and x2 is [K, N], unless "
    "transpose_x1 or transpose_x2 swaps them. A torch.nn.Linear weight is [N, K], so it needs transpose_x2=True.",
    "x1 {x1} 的 K = {k1}，而 x2 {x2} 的 K = {k2}，两者必须相等。x1 为 [M, K]，x2 为 [K, N]，transpose_x1、"
    "transpose_x2 可交换各自的两轴。torch.nn.Linear 的权重为 [N, K]，需要 transpose_x2=True。",
)
_EMPTY_SUM = Text(
    "K is 0, and CANN then refuses a bias. Leave out the bias, or make K at least 1.",
    "K 为 0 时 CANN 不接受 bias。请去掉 bias，或让 K 不小于 1。",
)


class Product(NamedTuple):
    """A is m × k and B is k × n, after transposing."""

    m: int
    k: int
    n: int
    size: int  # bytes of an element
    bias_size: int  # the same for the bias; 0 without one
    transposes_a: bool
    transposes_b: bool
    mode: int

    @property
    def m16(self) -> int:
        return round_up(self.m, FRACTAL)

    @property
    def k16(self) -> int:
        return round_up(self.k, FRACTAL)

    @property
    def n16(self) -> int:
        return round_up(self.n, FRACTAL)

    @property
    def is_k_inner(self) -> bool:
        """K is contiguous in memory for at least one operand."""
        return not self.transposes_a or self.transposes_b

    @property
    def is_full_float32(self) -> bool:
        return self.size == 4 and self.mode != HF32


def sizes(case: Case, *, is_known: bool = True) -> tuple[int, int, int, int]:
    """Return M, x1's K, x2's K and N."""
    m, k1 = _matrix(case, "x1", is_known)
    k2, n = _matrix(case, "x2", is_known)
    return m, k1, k2, n


def _matrix(case: Case, name: str, is_known: bool) -> tuple[int, ...]:
    shape = case.inputs[name].shape
    if shape == (UNKNOWN_RANK,) and not is_known:
        return UNKNOWN_DIM, UNKNOWN_DIM
    if len(shape) != 2:
        rule = Text("a matrix; fold any batch axes into M", "二维矩阵；批次轴可并入 M")
        raise must_be(name, list(shape), rule, subject=f"{name}.shape")
    return shape[::-1] if case.attrs[f"transpose_{name}"] else shape


def _checked(case: Case, unknown: int | None) -> tuple[int, int, int]:
    """Apply CANN's rules in its order. A size that equals `unknown` passes them all."""
    x1, x2, bias = case.inputs["x1"], case.inputs["x2"], case.inputs.get("bias")
    m, k, k2, n = sizes(case, is_known=unknown is None)
    if k != k2 and unknown not in (k, k2):
        raise CaseError("x2", _K_DIFFERS.format(x1=list(x1.shape), x2=list(x2.shape), k1=k, k2=k2))
    k = k2 if k == unknown else k
    for field, name, size, least in (("x1", "M", m, 1), ("x1", "K", k, 0), ("x2", "N", n, 1)):
        if size != unknown and not least <= size <= INT32_MAX:
            rule = Text(f"from {least} to {INT32_MAX:,}", f" {least} 到 {INT32_MAX:,} 之间的数")
            raise must_be(field, size, rule, subject=f"{name} ({field})")
    if bias and k == 0:
        raise CaseError("bias", _EMPTY_SUM)
    if bias and not _fits(bias, n, unknown):
        rule = Text(f"[{n}] or [1, {n}], one number for each column of y", f" [{n}] 或 [1, {n}]，y 的每列一个数")
        raise must_be("bias", list(bias.shape), rule, subject="bias.shape")
    one_of("x1", x1.dtype, DTYPES, subject="x1.dtype")
    if x2.dtype != x1.dtype:
        raise must_be("x2", x2.dtype, Text(f"{x1.dtype}, like x1", f" {x1.dtype}，与 x1 相同"), subject="x2.dtype")
    if bias:
        one_of("bias", bias.dtype, dict.fromkeys((x1.dtype, "float32")), subject="bias.dtype")
    if offset := case.attrs["offset_x"]:
        raise must_be("offset_x", offset, Text("0: quantised products are not modelled", " 0：不支持量化矩阵乘"))
    return m, k, n


def _fits(bias: Tensor, n: int, unknown: int | None) -> bool:
    if unknown is not None and bias.shape == (UNKNOWN_RANK,):
        return True
    if not bias.shape or (unknown is None and not bias.is_known):
        return False
    return bias.shape[-1] == n or unknown in (bias.shape[-1], n)


def infer(case: Case) -> dict[str, Tensor]:
    m, _, n = _checked(case, UNKNOWN_DIM)
    return {"y": Tensor((m, n), case.inputs["x1"].dtype)}


def validate(case: Case) -> Product:
    bias, attrs = case.inputs.get("bias"), case.attrs
    return Product(
        *_checked(case, None),
        ELEMENT_BYTES[case.inputs["x1"].dtype],
        ELEMENT_BYTES[bias.dtype] if bias else 0,
        attrs["transpose_x1"],
        attrs["transpose_x2"],
        attrs["opImplMode"],
    )
