"""MaxPoolWithArgmax's interface."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ascendviz.core.case import Case, Tensor
from ascendviz.core.dtypes import FLOATS
from ascendviz.core.operator import Operator
from ascendviz.core.ports import Attribute, Port
from ascendviz.core.reference import Reference
from ascendviz.core.settings import Preset, Setting, Settings, ShortForm
from ascendviz.core.text import Text
from ascendviz.operators.max_pool_with_argmax import rules
from ascendviz.operators.pooling import interface
from ascendviz.operators.pooling.checks import INDEX_DTYPES, TYPE_CODES

if TYPE_CHECKING:
    from ascendviz.scenes.kinds import Views

_OWN_SETTINGS = interface.index_setting("int64"), Setting("nan_prop", Text("Propagate NaN", "传播 NaN"), "bool", False)
_FORM = interface.short_form("x", own=_OWN_SETTINGS)


def _build(settings: Settings) -> tuple[Mapping[str, Tensor], dict[str, Any]]:
    inputs, attrs = _FORM.build(settings)
    return inputs, {**attrs, "Targmax": TYPE_CODES[settings["index_dtype"]], "nan_prop": settings["nan_prop"]}


def _shorten(case: Case) -> dict[str, Any]:
    return _FORM.shorten(case) | {"index_dtype": rules.index_dtype(case), "nan_prop": case.attrs["nan_prop"]}


def _reference() -> Reference:
    from ascendviz.operators.max_pool_with_argmax.reference import REFERENCE

    return REFERENCE


def _views() -> "Views":
    from ascendviz.operators.pooling.scene.scatter import scatter_view

    return {"data": scatter_view(Text("Windows and winners", "窗口与最大值位置"), rules.validate)}


OPERATOR = Operator(
    name="MaxPoolWithArgmax",
    summary=Text(
        "2-D max pooling that also saves where each maximum was, for the backward pass.",
        "二维最大池化，同时保存每个最大值的位置，供反向计算使用。",
    ),
    listing=interface.LISTING,
    inputs=(Port("x", Text("The images: rank 4, not empty.", "输入图像：4 维，非空。"), FLOATS),),
    outputs=(
        Port("y", Text("The maximum of each window.", "每个窗口的最大值。"), FLOATS),
        Port(
            "argmax",
            Text(
                "Each winner's flat offset inside its own image, channel included. Ties go to the first; "
                "a window with nothing above the lowest finite value gives -1.",
                "最大值在所属图像内的一维偏移（含通道）。并列时取第一个；窗口内没有大于最小有限值的元素时为 -1。",
            ),
            INDEX_DTYPES,
        ),
    ),
    attributes=(
        *interface.WINDOW_ATTRIBUTES,
        Attribute(
            "Targmax",
            Text(
                "The index type: 3 for int32; 9, or anything else, for int64.",
                "索引类型：3 为 int32；9 或其他值为 int64。",
            ),
            "int",
            TYPE_CODES["int64"],
        ),
        Attribute("include_batch_in_index", Text("Must be false.", "只能为 false。"), "bool", False),
        interface.DATA_FORMAT,
        Attribute(
            "nan_prop",
            Text(
                "If false, NaN is skipped. If true, NaN takes the lead, but loses it to whatever comes next.",
                "为 false 时跳过 NaN；为 true 时 NaN 会取代当前最大值，但又会被其后的任意元素取代。",
            ),
            "bool",
            False,
        ),
    ),
    short_form=ShortForm(_FORM.settings, _build, _shorten),
    hints=interface.HINTS,
    validate=rules.validate,
    reference=_reference,
    views=_views,
    infer=rules.infer,
    presets=(
        Preset(
            "overlap_and_tie",
            Text("Overlapping windows and a tie", "窗口重叠与并列最大值"),
            {"x": (1, 5, 5, 2), "ksize": 3, "strides": 2, "padding": "SAME"},
            "data",
        ),
        Preset("two_by_two", Text("Plain 2 × 2 pooling", "普通的 2 × 2 池化"), {"x": (1, 6, 6, 1)}, "data"),
        Preset("nchw", Text("Indices in NCHW", "NCHW 下的索引"), {"x": (1, 2, 4, 6), "data_format": "NCHW"}, "data"),
        Preset(
            "resnet_stem",
            Text("A corner of the ResNet stem", "ResNet 首个池化层的一角"),
            {"x": (32, 112, 112, 64), "dtype": "float16", "ksize": 3, "strides": 2, "padding": "SAME"},
            "data",
        ),
    ),
)
