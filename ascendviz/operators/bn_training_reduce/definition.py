"""BNTrainingReduce: its ports, its short form and its op_list row."""

from typing import Any

from ascendviz.core.case import Case, Tensor
from ascendviz.core.dtypes import FLOATS
from ascendviz.core.operator import PRODUCTS, Attribute, Listing, Operator, Port, Setting, Settings
from ascendviz.core.text import Text
from ascendviz.operators.bn_training_reduce.presets import PRESETS
from ascendviz.operators.bn_training_reduce.quirks import QUIRKS
from ascendviz.operators.bn_training_reduce.rules import FORMATS, infer
from ascendviz.operators.bn_training_reduce.templates import TEMPLATES
from ascendviz.operators.bn_training_reduce.tiling import tile


def _build(settings: Settings) -> tuple[dict[str, Tensor], dict[str, Any]]:
    usual_format = "NCDHW" if len(settings["x"]) == len("NCDHW") else "NCHW"
    x = Tensor(settings["x"], settings["dtype"], settings["data_format"] or usual_format)
    return {"x": x}, {"deterministic": settings["deterministic"]}


def _shorten(case: Case) -> dict[str, Any]:
    x = case.inputs["x"]
    return {
        "x": x.shape,
        "dtype": x.dtype,
        "data_format": x.format or "ND",
        "deterministic": case.attrs["deterministic"],
    }


OPERATOR = Operator(
    name="BNTrainingReduce",
    folder="bn_training_reduce",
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
    settings=(
        Setting("x", Text("Shape of x", "x 的形状"), "shape"),
        Setting("dtype", Text("Data type", "数据类型"), "dtype", "float32", FLOATS),
        Setting("data_format", Text("Format", "数据格式"), "choice", None, FORMATS),
        Setting("deterministic", Text("Deterministic", "确定性计算"), "bool", False),
    ),
    build=_build,
    shorten=_shorten,
    infer=infer,
    tile=tile,
    presets=PRESETS,
    templates=TEMPLATES,
    quirks=QUIRKS,
    apis=("graph", "aclnn"),
    aclnn_name="aclnnBatchNormReduce",
    checks_outputs=True,
)
