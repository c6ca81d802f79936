"""MaxPoolGradWithArgmax's interface."""

from typing import TYPE_CHECKING

from ascendviz.core.operator import Operator
from ascendviz.core.ports import Attribute, Port
from ascendviz.core.reference import Reference
from ascendviz.core.text import Text
from ascendviz.operators.max_pool_grad_with_argmax import rules
from ascendviz.operators.max_pool_grad_with_argmax.ascend950.cases import PRESETS
from ascendviz.operators.max_pool_grad_with_argmax.ascend950.tiling import TILING
from ascendviz.operators.pooling import interface
from ascendviz.operators.pooling.checks import INDEX_DTYPES
from ascendviz.operators.pooling.recovery import recover

if TYPE_CHECKING:
    from ascendviz.scenes.kinds import Views

_GRAD, _Y = interface.gradient_ports("x")


def _reference() -> Reference:
    from ascendviz.operators.max_pool_grad_with_argmax.reference import REFERENCE

    return REFERENCE


def _views() -> "Views":
    from ascendviz.operators.pooling.scene.scatter import scatter_view

    return {"data": scatter_view(Text("Argmax scatter", "按索引回传梯度"), rules.validate)}


OPERATOR = Operator(
    name="MaxPoolGradWithArgmax",
    summary=Text(
        "The backward pass of 2-D max pooling: each gradient goes to the element that its saved index names.",
        "二维最大池化的反向计算：按保存的索引，把每个梯度送回最大值所在的位置。",
    ),
    listing=interface.LISTING,
    inputs=(
        interface.UNREAD_X,
        _GRAD,
        Port(
            "argmax",
            Text(
                "Each winner's flat offset inside its own image, channel included; shaped like grad.",
                "最大值在所属图像内的一维偏移（含通道），形状同 grad。",
            ),
            INDEX_DTYPES,
        ),
    ),
    outputs=(_Y,),
    attributes=(
        *interface.WINDOW_ATTRIBUTES,
        Attribute("include_batch_in_index", Text("Only false is supported.", "仅支持 false。"), "bool", False),
        interface.DATA_FORMAT,
    ),
    short_form=interface.short_form("x", ("grad", "argmax"), [interface.index_setting("int32")]),
    hints=interface.HINTS,
    validate=rules.validate,
    reference=_reference,
    views=_views,
    infer=rules.infer,
    recover=recover,
    tilings=(TILING,),
    presets=PRESETS,
)
