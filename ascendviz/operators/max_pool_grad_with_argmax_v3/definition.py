"""MaxPoolGradWithArgmaxV3's interface."""

from typing import TYPE_CHECKING

from ascendviz.core.operator import Operator
from ascendviz.core.ports import Port
from ascendviz.core.reference import Reference
from ascendviz.core.text import Text
from ascendviz.operators.max_pool_grad_with_argmax_v3 import rules
from ascendviz.operators.max_pool_grad_with_argmax_v3.ascend950.cases import PRESETS
from ascendviz.operators.max_pool_grad_with_argmax_v3.ascend950.tiling import TILING
from ascendviz.operators.pooling import explicit, interface
from ascendviz.operators.pooling.checks import INDEX_DTYPES
from ascendviz.operators.pooling.recovery import recover_explicit

if TYPE_CHECKING:
    from ascendviz.scenes.kinds import Views


def _reference() -> Reference:
    from ascendviz.operators.max_pool_grad_with_argmax_v3.reference import REFERENCE

    return REFERENCE


def _views() -> "Views":
    from ascendviz.operators.pooling.scene.scatter import scatter_view
    from ascendviz.operators.pooling.scene.values import WinnerRule

    return {"data": scatter_view(Text("Argmax scatter", "按索引回传梯度"), rules.validate, WinnerRule.LAST_NAN)}


_GRAD, _Y = interface.gradient_ports("x")

OPERATOR = Operator(
    name="MaxPoolGradWithArgmaxV3",
    summary=Text(
        "The backward pass of PyTorch's max_pool2d: each gradient goes to the pixel that its saved index names.",
        "PyTorch max_pool2d 的反向计算：按保存的索引，把每个梯度送回最大值所在的像素。",
    ),
    listing=interface.LISTING,
    inputs=(
        interface.UNREAD_X,
        _GRAD,
        Port(
            "argmax",
            Text(
                "Each winner's h·W + w, in both layouts; shaped like grad.",
                "最大值的位置 h·W + w，与排布无关；形状同 grad。",
            ),
            INDEX_DTYPES,
        ),
    ),
    outputs=(_Y,),
    attributes=explicit.ATTRIBUTES,
    short_form=explicit.short_form(is_backward=True),
    hints=explicit.HINTS,
    validate=rules.validate,
    reference=_reference,
    views=_views,
    infer=rules.infer,
    recover=recover_explicit,
    tilings=(TILING,),
    presets=PRESETS,
)
