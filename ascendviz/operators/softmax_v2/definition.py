"""SoftmaxV2 and LogSoftmaxV2: their ports, attributes and rows in the op_list."""

from dataclasses import replace
from typing import TYPE_CHECKING

from ascendviz.core.case import APIS
from ascendviz.core.dtypes import FLOATS
from ascendviz.core.launch import Launch, Recovered
from ascendviz.core.operator import PRODUCTS, Listing, Operator
from ascendviz.core.ports import Attribute, Port
from ascendviz.core.reference import Reference
from ascendviz.core.text import Text
from ascendviz.operators.softmax_v2.ascend950.cases import LOG_PRESETS, PRESETS
from ascendviz.operators.softmax_v2.ascend950.tiling import TILING
from ascendviz.operators.softmax_v2.rules import infer, validate

if TYPE_CHECKING:
    from ascendviz.scenes.kinds import Views

_X = Text("Scores. Rank 0 to 8, and not empty.", "分数。0 到 8 维，不能为空。")
_Y = Text(
    "The shape of x, and its dtype unless half_to_float is set.", "形状同 x；未设置 half_to_float 时，类型也同 x。"
)
_AXIS = Text(
    "The one axis to normalise; negative counts from the end, and [] is the last.",
    "要归一化的那一个轴；负数从末尾数起，[] 表示最后一个轴。",
)
_LEVEL = Text(
    "Not in the IR: the runtime's switch ACL_OPT_DETERMINISTIC, 0 to 3. Only 3, batch invariance, changes the tiling.",
    "不属于 IR：即运行时开关 ACL_OPT_DETERMINISTIC，取 0 到 3。只有 3（批不变性）会改变切分。",
)
_AXES = Attribute("axes", _AXIS, "ints", (-1,), aliases=("dim", "axis"))
_HALF_TO_FLOAT = Attribute(
    "half_to_float", Text("float16 in, float32 out.", "输入 float16，输出 float32。"), "bool", False
)
_DETERMINISTIC_LEVEL = Attribute("deterministic_level", _LEVEL, "int", 0)
_HINTS = dict.fromkeys(_AXES.aliases, Text("CANN calls it axes.", "CANN 中它叫作 axes。"))


def _reference() -> Reference:
    from ascendviz.operators.softmax_v2.reference import REFERENCE

    return REFERENCE


def _views() -> "Views":
    from ascendviz.operators.softmax_v2.scene import VIEWS

    return VIEWS


def _recover(launch: Launch) -> Recovered:
    return Recovered({"half_to_float": (launch.inputs["x"].dtype, launch.output.dtype) == ("float16", "float32")})


OPERATOR = Operator(
    name="SoftmaxV2",
    summary=Text("Turns the scores along one axis into probabilities.", "把一个轴上的分数化为概率。"),
    formula="y = exp(x − max x) / Σ exp(x − max x)",
    listing=Listing("activation", True, True, True, True, "AI Core/AI CPU", PRODUCTS),
    inputs=(Port("x", _X, FLOATS),),
    outputs=(Port("y", _Y, FLOATS),),
    attributes=(_AXES, _HALF_TO_FLOAT, _DETERMINISTIC_LEVEL),
    infer=infer,
    validate=validate,
    checks_outputs=True,
    reference=_reference,
    recover=_recover,
    tilings=(TILING,),
    presets=PRESETS,
    views=_views,
    hints=_HINTS,
    apis=APIS,
)
LOG_OPERATOR = replace(
    OPERATOR,
    name="LogSoftmaxV2",
    folder="",
    ir_name="",
    summary=Text("Turns the scores along one axis into log-probabilities.", "把一个轴上的分数化为对数概率。"),
    formula="y = x − max x − ln Σ exp(x − max x)",
    listing=replace(OPERATOR.listing, products=(*PRODUCTS[:3], *PRODUCTS[4:])),
    inputs=(Port("logits", _X, FLOATS),),
    outputs=(Port("logsoftmax", Text("The shape and dtype of logits.", "形状、类型同 logits。"), FLOATS),),
    attributes=(_AXES, _DETERMINISTIC_LEVEL),
    recover=None,
    presets=LOG_PRESETS,
    hints={**_HINTS, "half_to_float": Text("Only SoftmaxV2 has it.", "只有 SoftmaxV2 有该属性。")},
)
