"""MaxPoolWithArgmaxV3's interface."""

from typing import TYPE_CHECKING

from ascendviz.core.dtypes import FLOATS
from ascendviz.core.operator import Operator
from ascendviz.core.ports import Port
from ascendviz.core.reference import Reference
from ascendviz.core.settings import Preset
from ascendviz.core.text import Text
from ascendviz.operators.max_pool_with_argmax_v3 import rules
from ascendviz.operators.pooling import explicit, interface
from ascendviz.operators.pooling.checks import INDEX_DTYPES

if TYPE_CHECKING:
    from ascendviz.scenes.kinds import Views


def _reference() -> Reference:
    from ascendviz.operators.max_pool_with_argmax_v3.reference import REFERENCE

    return REFERENCE


def _views() -> "Views":
    from ascendviz.operators.pooling.scene.scatter import scatter_view
    from ascendviz.operators.pooling.scene.values import WinnerRule

    return {"data": scatter_view(Text("Windows and winners", "窗口与最大值位置"), rules.validate, WinnerRule.LAST_NAN)}


_STEM = {"ksize": 3, "strides": 2, "pads": 1}

OPERATOR = Operator(
    name="MaxPoolWithArgmaxV3",
    summary=Text(
        "PyTorch's max_pool2d: each window's maximum, and its place in its own plane for the backward pass.",
        "PyTorch 的 max_pool2d：求每个窗口的最大值，并保存它在所属平面内的位置，供反向计算使用。",
    ),
    listing=interface.LISTING,
    inputs=(
        Port(
            "x",
            Text("The images: rank 4, or 3 for one image; not empty.", "输入图像：4 维，单张图像可为 3 维；非空。"),
            FLOATS,
        ),
    ),
    outputs=(
        Port("y", Text("The maximum of each window.", "每个窗口的最大值。"), FLOATS),
        Port(
            "argmax",
            Text(
                "Each winner's h·W + w, in both layouts. The first maximum wins, or else the last NaN.",
                "最大值的位置 h·W + w，与排布无关。取第一个最大值；若有 NaN，则取最后一个 NaN。",
            ),
            INDEX_DTYPES,
        ),
    ),
    attributes=explicit.ATTRIBUTES,
    short_form=explicit.short_form(is_backward=False),
    hints=explicit.HINTS,
    validate=rules.validate,
    reference=_reference,
    views=_views,
    infer=rules.infer,
    presets=(
        Preset("padding", Text("Padding on all sides", "四周都有填充"), {"x": (1, 1, 5, 5), **_STEM}, "data"),
        Preset(
            "dilation",
            Text("Dilation: taps with gaps", "膨胀：采样点之间有间隔"),
            {"x": (1, 1, 7, 7), **_STEM, "dilation": 2},
            "data",
        ),
        Preset(
            "ceil_mode",
            Text("ceil_mode: the last windows overhang", "ceil_mode：最后的窗口越出边缘"),
            {"x": (1, 1, 5, 5), "ceil_mode": True},
            "data",
        ),
        Preset(
            "resnet_stem",
            Text("A corner of the ResNet stem", "ResNet 首个池化层的一角"),
            {"x": (32, 64, 112, 112), "dtype": "float16", **_STEM},
            "data",
        ),
    ),
)
