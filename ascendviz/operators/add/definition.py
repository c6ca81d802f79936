"""Add: its ports, its short form and its presets."""

from typing import Any

from ascendviz.core.case import Case, Tensor
from ascendviz.core.operator import PRODUCTS, Attribute, Listing, Operator, Port, Preset, Setting, Settings
from ascendviz.core.text import Text
from ascendviz.operators.add.rules import DTYPES, INPUTS, infer
from ascendviz.operators.add.templates import TEMPLATES
from ascendviz.operators.add.tiling import tile

_ATTRIBUTES = (
    Attribute(
        "tile_length",
        Text(
            "The guide's mainTileLength: elements in a full tile, a multiple of 32 bytes. 0 takes the most that fit.",
            "指南中的 mainTileLength：完整分块的元素数，须为 32 字节的倍数。0 表示取 UB 放得下的最大值。",
        ),
        "int",
        0,
    ),
    Attribute(
        "double_buffer",
        Text("Give each of the three tensors two UB buffers.", "三个张量各用两个 UB 缓冲区。"),
        "bool",
        True,
    ),
)


def _build(settings: Settings) -> tuple[dict[str, Tensor], dict[str, Any]]:
    inputs = dict.fromkeys(INPUTS, Tensor(settings["x"], settings["dtype"]))
    return inputs, {attribute.name: settings[attribute.name] for attribute in _ATTRIBUTES}


def _shorten(case: Case) -> dict[str, Any]:
    return {"x": case.inputs["x1"].shape, "dtype": case.inputs["x1"].dtype, **case.attrs}


def _toy(*shape: int) -> dict[str, Any]:
    return {"x": shape, "dtype": "float32", "cores": 4, "ub_bytes": 384}


def _worked(length: int) -> dict[str, Any]:
    return {"x": (length,), "dtype": "float16", "tile_length": 3200, "cores": 8}


_PRESETS = (
    Preset("small", Text("Two small matrices", "两个小矩阵"), _toy(6, 8), "data"),
    Preset("even", Text("Even: 128 elements", "均分：128 个元素"), _toy(128)),
    Preset("tail_block", Text("Tail block: 160 elements", "尾块：160 个元素"), _toy(160)),
    Preset("tail_core", Text("Tail core: 144 elements", "尾核：144 个元素"), _toy(144)),
    Preset("tail_block_and_core", Text("Both: 112 elements", "尾块加尾核：112 个元素"), _toy(112)),
    Preset("guide_even", Text("The guide's even example", "指南示例：均分"), _worked(256_000)),
    Preset("guide_tail_block", Text("The guide's tail block example", "指南示例：尾块"), _worked(260_096)),
    Preset("guide_tail_core", Text("The guide's tail core example", "指南示例：尾核"), _worked(256_064)),
    Preset("guide_both", Text("The guide's example of both", "指南示例：尾块加尾核"), _worked(258_112)),
    Preset("few_blocks", Text("17 elements: six idle cores", "17 个元素：六个核空闲"), _worked(17)),
    Preset("resnet", Text("A ResNet-50 shortcut", "ResNet-50 的残差相加"), {"x": (32, 256, 56, 56)}),
)

OPERATOR = Operator(
    name="Add",
    folder="add",
    summary=Text(
        "A teaching operator: y = x1 + x2, tiled by the four schemes of the current Ascend C guide, "
        "not as CANN's own Add is.",
        "教学算子：y = x1 + x2，按现行 Ascend C 指南的四种方案切分，与 CANN 自带的 Add 不同。",
    ),
    listing=Listing("math", True, True, False, False, "AI Core", PRODUCTS),
    inputs=(
        Port("x1", Text("Any shape of up to 8 axes.", "至多 8 维的任意形状。"), DTYPES),
        Port("x2", Text("The shape and dtype of x1; no broadcasting.", "形状、类型与 x1 相同，不做广播。"), DTYPES),
    ),
    outputs=(Port("y", Text("The sum, element by element. Integers wrap.", "逐元素之和。整数溢出时回绕。"), DTYPES),),
    attributes=_ATTRIBUTES,
    settings=(
        Setting("x", Text("Shape of x1 and x2", "x1、x2 的形状"), "shape", fields=INPUTS),
        Setting("dtype", Text("Data type", "数据类型"), "dtype", "float16", DTYPES, fields=INPUTS),
        Setting("tile_length", Text("Tile length (0: fill UB)", "分块长度（0：占满 UB）"), "int", 0),
        Setting("double_buffer", Text("Double buffering", "双缓冲"), "bool", True),
    ),
    build=_build,
    shorten=_shorten,
    infer=infer,
    tile=tile,
    presets=_PRESETS,
    templates=TEMPLATES,
    is_teaching=True,
)
