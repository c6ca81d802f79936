"""MatMulV3: its ports and attributes."""

from typing import TYPE_CHECKING

from ascendviz.core.operator import KIRIN_PRODUCTS, PRODUCTS, Listing, Operator
from ascendviz.core.ports import Attribute, Port
from ascendviz.core.reference import Reference
from ascendviz.core.text import Text
from ascendviz.operators.mat_mul_v3.ascend950.cases import PRESETS
from ascendviz.operators.mat_mul_v3.ascend950.tiling import TILING
from ascendviz.operators.mat_mul_v3.form import SHORT_FORM
from ascendviz.operators.mat_mul_v3.recovery import recover
from ascendviz.operators.mat_mul_v3.rules import DTYPES, infer, validate

if TYPE_CHECKING:
    from ascendviz.scenes.kinds import Views

_INPUTS = (
    Port("x1", Text("A: [M, K], or [K, M] if transposed.", "A：[M, K]，转置时为 [K, M]。"), DTYPES),
    Port(
        "x2",
        Text("B: [K, N], or [N, K] if transposed. It has x1's dtype.", "B：[K, N]，转置时为 [N, K]。类型与 x1 相同。"),
        DTYPES,
    ),
    Port(
        "bias",
        Text("[N] or [1, N], of x1's dtype or float32.", "[N] 或 [1, N]，类型与 x1 相同或为 float32。"),
        DTYPES,
        is_optional=True,
    ),
)
_OUTPUT = Port(
    "y",
    Text(
        "[M, N]. Sums are float32, and are rounded once to x1's dtype.",
        "[M, N]。以 float32 累加，最后舍入为 x1 的类型。",
    ),
    DTYPES,
)
_ATTRIBUTES = (
    Attribute("transpose_x1", Text("x1 is [K, M].", "x1 为 [K, M]。"), "bool", False),
    Attribute(
        "transpose_x2",
        Text("x2 is [N, K], as a torch.nn.Linear weight is.", "x2 为 [N, K]，torch.nn.Linear 的权重即是如此。"),
        "bool",
        False,
    ),
    Attribute(
        "offset_x", Text("For quantised products; only 0 is modelled.", "用于量化矩阵乘；此处只支持 0。"), "int", 0
    ),
    Attribute(
        "opImplMode",
        Text(
            "For float32: 64 asks for HF32, and 4 for high precision. Any other value acts as 1.",
            "用于 float32：64 表示 HF32，4 表示高精度，其他值等同于 1。",
        ),
        "int",
        1,
    ),
)
_HINTS = {
    "transpose_a": Text("Here it is transpose_x1.", "此处应写 transpose_x1。"),
    "transpose_b": Text("Here it is transpose_x2.", "此处应写 transpose_x2。"),
    "weight": Text(
        "A Linear layer's weight is x2, with transpose_x2=True.", "Linear 的权重即 x2，并设 transpose_x2=True。"
    ),
    "offset_w": Text("Quantised products are not modelled.", "不支持量化矩阵乘。"),
    "cubeMathType": Text(
        "Give opImplMode: 64 for cubeMathType 1 or 3, and 4 for 4.",
        "请改用 opImplMode：cubeMathType 为 1 或 3 时取 64，为 4 时取 4。",
    ),
}


def _reference() -> Reference:
    from ascendviz.operators.mat_mul_v3.reference import REFERENCE

    return REFERENCE


def _views() -> "Views":
    from ascendviz.operators.mat_mul_v3.scene.animation import VIEWS

    return VIEWS


OPERATOR = Operator(
    name="MatMulV3",
    summary=Text(
        "Multiplies two matrices on the Cube, and may add a bias: torch.mm, torch.addmm and Linear layers.",
        "在 Cube 上计算两个矩阵的乘积，可加 bias：对应 torch.mm、torch.addmm 和 Linear 层。",
    ),
    formula="y[i, j] = bias[j] + Σ A[i, l] · B[l, j]",
    listing=Listing("matmul", True, True, True, True, "AI Core", (*PRODUCTS[:3], PRODUCTS[4], *KIRIN_PRODUCTS)),
    inputs=_INPUTS,
    outputs=(_OUTPUT,),
    attributes=_ATTRIBUTES,
    infer=infer,
    validate=validate,
    reference=_reference,
    recover=recover,
    tilings=(TILING,),
    presets=PRESETS,
    views=_views,
    short_form=SHORT_FORM,
    hints=_HINTS,
)
