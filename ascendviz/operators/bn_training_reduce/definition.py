"""BNTrainingReduce: its ports, its short form and its op_list row."""

from pkgutil import resolve_name
from typing import Any

from ascendviz.core.case import Case, Tensor
from ascendviz.core.dtypes import FLOATS
from ascendviz.core.operator import PRODUCTS, Listing, Operator
from ascendviz.core.ports import Attribute, Port
from ascendviz.core.settings import DTYPE_LABEL, Setting, Settings, ShortForm
from ascendviz.core.text import Text
from ascendviz.operators.bn_training_reduce.ascend950.cases import PRESETS
from ascendviz.operators.bn_training_reduce.ascend950.tiling import TILING
from ascendviz.operators.bn_training_reduce.recovery import recover
from ascendviz.operators.bn_training_reduce.rules import FORMATS, infer, validate

_SETTINGS = (
    Setting("x", Text("Shape of x", "x 的形状"), "shape"),
    Setting("dtype", DTYPE_LABEL, "dtype", "float32", FLOATS),
    Setting("data_format", Text("Format", "数据格式"), "choice", None, FORMATS),
    Setting("deterministic", Text("Deterministic", "确定性计算"), "bool", False),
)
_NO_AXES = Text(
    "Every axis but the channels' is reduced, and data_format says which that is.",
    "除通道轴外的各轴都会归约，通道轴由 data_format 指定。",
)


def _build(settings: Settings) -> tuple[dict[str, Tensor], dict[str, Any]]:
    usual_format = "NCDHW" if len(settings["x"]) == len("NCDHW") else "NCHW"
    x = Tensor(settings["x"], settings["dtype"], settings["data_format"] or usual_format)
    return {"x": x}, {"deterministic": settings["deterministic"]}


def _shorten(case: Case) -> dict[str, Any]:
    x = case.inputs["x"]
    return {"x": x.shape, "dtype": x.dtype, "data_format": x.format or "ND", **case.attrs}


OPERATOR = Operator(
    name="BNTrainingReduce",
    summary=Text(
        "The first half of batch normalisation in training: the sum and the sum of squares of each channel.",
        "训练态批归一化的前半部分：求每个通道的和与平方和。",
    ),
    listing=Listing("norm", True, True, True, True, "AI Core", PRODUCTS[:3]),
    inputs=(
        Port(
            "x",
            Text(
                "NCHW of rank 2 to 4, NHWC of rank 4 or NCDHW of rank 5. aclnn takes only NCHW of rank 4.",
                "2 到 4 维的 NCHW、4 维的 NHWC 或 5 维的 NCDHW。aclnn 只接受 4 维 NCHW。",
            ),
            FLOATS,
            FORMATS,
        ),
    ),
    outputs=(
        Port(
            "sum",
            Text(
                "Shape [C]: the sum of each channel. It carries the format of x (ND in aclnn).",
                "形状 [C]：每个通道的和。格式与 x 相同（aclnn 中为 ND）。",
            ),
            ("float32",),
            FORMATS,
        ),
        Port(
            "square_sum",
            Text(
                "Shape [C]: the sum of each channel's squares, in the same format as sum.",
                "形状 [C]：每个通道的平方和，格式与 sum 相同。",
            ),
            ("float32",),
            FORMATS,
        ),
    ),
    attributes=(
        Attribute(
            "deterministic",
            Text(
                "Merge the cores' partial sums in a fixed order. In CANN this is a runtime switch, not an attribute.",
                "按固定顺序合并各核的部分和。在 CANN 中它是运行时开关，而非属性。",
            ),
            "bool",
            False,
        ),
    ),
    infer=infer,
    validate=validate,
    reference=lambda: resolve_name(f"{__package__}.reference:REFERENCE"),
    recover=recover,
    tilings=(TILING,),
    presets=PRESETS,
    views=lambda: resolve_name(f"{__package__}.scene.animation:VIEWS"),
    short_form=ShortForm(_SETTINGS, _build, _shorten),
    hints=dict.fromkeys(("axis", "axes", "dim", "channels_last"), _NO_AXES),
    apis=("graph", "aclnn"),
    checks_outputs=True,
)
