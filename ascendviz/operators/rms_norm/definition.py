"""RmsNorm: its ports, its attribute and its row in the op_list."""

from typing import TYPE_CHECKING

from ascendviz.core.dtypes import FLOATS
from ascendviz.core.operator import PRODUCTS, Listing, Operator
from ascendviz.core.ports import Attribute, Port
from ascendviz.core.reference import Reference
from ascendviz.core.text import Text
from ascendviz.operators.rms_norm.ascend950 import tiling as ascend950
from ascendviz.operators.rms_norm.atlas_a2 import tiling as atlas_a2
from ascendviz.operators.rms_norm.cases import PRESETS
from ascendviz.operators.rms_norm.rules import infer, validate

if TYPE_CHECKING:
    from ascendviz.scenes.kinds import Views

_X = Text("Rank 1 to 8, and not empty.", "1 到 8 维，不能为空。")
_GAMMA = Text(
    "A factor for each column. Its shape is the last axes of x, which are normalised; its dtype is x's or float32.",
    "每列一个系数。形状为 x 的末几维，即被归一化的维度；类型同 x 或为 float32。",
)
_RSTD = Text(
    "1 over each row's root mean square. The shape of x, with 1 on the axes of gamma.",
    "每行均方根的倒数。形状同 x，但 gamma 对应的各维为 1。",
)
_EPSILON = Text("Added to the mean square; not negative.", "加在均方值上的数，不能为负。")


def _reference() -> Reference:
    from ascendviz.operators.rms_norm.reference import REFERENCE

    return REFERENCE


def _views() -> "Views":
    from ascendviz.operators.rms_norm.scene import VIEWS

    return VIEWS


OPERATOR = Operator(
    name="RmsNorm",
    summary=Text(
        "Divides each row by its root mean square, then scales each column.", "每行除以自己的均方根，再逐列缩放。"
    ),
    formula="y = x / √(mean(x²) + epsilon) · gamma",
    listing=Listing("norm", True, True, True, True, "AI Core", (*PRODUCTS[:3], PRODUCTS[4])),
    inputs=(Port("x", _X, FLOATS), Port("gamma", _GAMMA, FLOATS, shape=lambda x: x[-1:], has_own_dtype=True)),
    outputs=(
        Port("y", Text("The shape and dtype of x.", "形状、类型同 x。"), FLOATS),
        Port("rstd", _RSTD, ("float32",)),
    ),
    attributes=(Attribute("epsilon", _EPSILON, "float", 1e-6),),
    infer=infer,
    validate=validate,
    checks_outputs=True,
    reference=_reference,
    tilings=(ascend950.TILING, atlas_a2.TILING),
    presets=PRESETS,
    views=_views,
    hints={
        "eps": Text("CANN calls it epsilon.", "CANN 中它叫作 epsilon。"),
        **dict.fromkeys(
            ("weight", "normalized_shape", "axis", "dim"),
            Text(
                "The shape of gamma says which of the last axes are normalised.",
                "被归一化的末几维由 gamma 的形状决定。",
            ),
        ),
    },
)
