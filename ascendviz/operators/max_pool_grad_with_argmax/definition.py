"""MaxPoolGradWithArgmax's interface."""

from typing import TYPE_CHECKING, Any

from ascendviz.core.case import Case, Tensor
from ascendviz.core.dtypes import FLOATS
from ascendviz.core.operator import Operator
from ascendviz.core.ports import Attribute, Port
from ascendviz.core.reference import Reference
from ascendviz.core.settings import Settings, ShortForm
from ascendviz.core.text import Text
from ascendviz.operators.max_pool_grad_with_argmax import rules
from ascendviz.operators.max_pool_grad_with_argmax.ascend950.cases import PRESETS
from ascendviz.operators.max_pool_grad_with_argmax.ascend950.tiling import TILING
from ascendviz.operators.pooling import interface
from ascendviz.operators.pooling.checks import INDEX_DTYPES

if TYPE_CHECKING:
    from ascendviz.scenes.kinds import Views


def _build(settings: Settings) -> tuple[dict[str, Tensor], dict[str, Any]]:
    x, grad, attrs = interface.image_and_window(settings)
    return {"x": x, "grad": grad, "argmax": Tensor(grad.shape, settings["index_dtype"])}, attrs


def _shorten(case: Case) -> dict[str, Any]:
    return interface.shortened(case, case.inputs["x"]) | {"index_dtype": case.inputs["argmax"].dtype}


def _reference() -> Reference:
    from ascendviz.operators.max_pool_grad_with_argmax.reference import REFERENCE

    return REFERENCE


def _views() -> "Views":
    from ascendviz.operators.max_pool_grad_with_argmax.scene import VIEWS

    return VIEWS


OPERATOR = Operator(
    name="MaxPoolGradWithArgmax",
    summary=Text(
        "The backward pass of 2-D max pooling: each gradient goes to the element that its saved index names.",
        "二维最大池化的反向计算：按保存的索引，把每个梯度送回最大值所在的位置。",
    ),
    listing=interface.LISTING,
    inputs=(
        Port(
            "x",
            Text(
                "The forward input, rank 4. Only its shape and dtype are used.",
                "正向的输入，4 维。只用到其形状和数据类型。",
            ),
            FLOATS,
        ),
        Port(
            "grad",
            Text("One gradient for each window, in the dtype of x.", "每个窗口的梯度，数据类型同 x。"),
            FLOATS,
        ),
        Port(
            "argmax",
            Text(
                "Each winner's flat offset inside its own image, channel included; shaped like grad.",
                "最大值在所属图像内的一维偏移（含通道），形状同 grad。",
            ),
            INDEX_DTYPES,
        ),
    ),
    outputs=(
        Port(
            "y",
            Text(
                "The gradient of x: summed in float32, and 0 where nothing arrives.",
                "x 的梯度：以 float32 累加，没有梯度到达的位置为 0。",
            ),
            FLOATS,
        ),
    ),
    attributes=(
        *interface.WINDOW_ATTRIBUTES,
        Attribute("include_batch_in_index", Text("Only false is supported.", "仅支持 false。"), "bool", False),
        interface.DATA_FORMAT,
    ),
    short_form=ShortForm(
        (*interface.window_settings("grad", "argmax"), interface.index_setting("int32")), _build, _shorten
    ),
    hints=interface.HINTS,
    validate=rules.validate,
    reference=_reference,
    views=_views,
    infer=rules.infer,
    tilings=(TILING,),
    presets=PRESETS,
)
