"""MaxPoolGradWithArgmax's interface."""

from typing import Any

from ascendviz.core.case import Case, Tensor
from ascendviz.core.dtypes import FLOATS
from ascendviz.core.errors import one_of
from ascendviz.core.operator import Attribute, Operator, Port, Settings
from ascendviz.core.text import Text
from ascendviz.operators.max_pool_grad_with_argmax import rules
from ascendviz.operators.max_pool_grad_with_argmax.presets import PRESETS
from ascendviz.operators.max_pool_grad_with_argmax.quirks import QUIRKS
from ascendviz.operators.max_pool_grad_with_argmax.templates import TEMPLATES
from ascendviz.operators.max_pool_grad_with_argmax.tiling import gist, tile
from ascendviz.operators.pooling import interface
from ascendviz.operators.pooling.checks import INDEX_DTYPES


def _build(settings: Settings) -> tuple[dict[str, Tensor], dict[str, Any]]:
    x = Tensor(settings["x"], one_of("dtype", settings["dtype"], FLOATS))
    index_dtype = one_of("index_dtype", settings["index_dtype"], INDEX_DTYPES)
    attrs = interface.window_attributes(settings)
    pooled = interface.pooled_shape("x", x, attrs)
    return {"x": x, "grad": Tensor(pooled, x.dtype), "argmax": Tensor(pooled, index_dtype)}, attrs


def _shorten(case: Case) -> dict[str, Any]:
    return interface.shortened(case, case.inputs["x"]) | {"index_dtype": case.inputs["argmax"].dtype}


OPERATOR = Operator(
    name="MaxPoolGradWithArgmax",
    folder="max_pool_grad_with_argmax",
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
    settings=(*interface.window_settings("grad", "argmax"), interface.index_setting("int32")),
    build=_build,
    shorten=_shorten,
    infer=rules.infer,
    tile=tile,
    gist=gist,
    templates=TEMPLATES,
    quirks=QUIRKS,
    presets=PRESETS,
)
