"""Add: its ports and its short form."""

from typing import TYPE_CHECKING, Any

from ascendviz.core.case import Case, Tensor
from ascendviz.core.operator import PRODUCTS, Listing, Operator
from ascendviz.core.ports import Attribute, Port
from ascendviz.core.settings import DTYPE_LABEL, Setting, Settings, ShortForm
from ascendviz.core.text import Text
from ascendviz.operators.add.guide.cases import PRESETS
from ascendviz.operators.add.guide.tiling import TILING
from ascendviz.operators.add.reference import REFERENCE
from ascendviz.operators.add.rules import DTYPES, INPUTS, infer, validate

if TYPE_CHECKING:
    from ascendviz.scenes.kinds import Views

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


_SETTINGS = (
    Setting("x", Text("Shape of x1 and x2", "x1、x2 的形状"), "shape", fields=INPUTS),
    Setting("dtype", DTYPE_LABEL, "dtype", "float16", DTYPES, fields=INPUTS),
    Setting("tile_length", Text("Tile length (0: fill UB)", "分块长度（0：占满 UB）"), "int", 0),
    Setting("double_buffer", Text("Double buffering", "双缓冲"), "bool", True),
)


def _views() -> "Views":
    from ascendviz.operators.add.scene import VIEWS

    return VIEWS


OPERATOR = Operator(
    name="Add",
    summary=Text(
        "A teaching operator: y = x1 + x2, tiled by the four schemes of the current Ascend C guide, "
        "not as CANN's own math/add is.",
        "教学算子：y = x1 + x2，按现行 Ascend C 指南的四种方案切分，与 CANN 自带的 math/add 不同。",
    ),
    listing=Listing("math", True, True, False, False, "AI Core", PRODUCTS),
    inputs=(
        Port("x1", Text("Any shape of up to 8 axes.", "至多 8 维的任意形状。"), DTYPES),
        Port("x2", Text("The shape and dtype of x1; no broadcasting.", "形状、类型与 x1 相同，不做广播。"), DTYPES),
    ),
    outputs=(Port("y", Text("The sum, element by element. Integers wrap.", "逐元素之和。整数溢出时回绕。"), DTYPES),),
    attributes=_ATTRIBUTES,
    infer=infer,
    validate=validate,
    reference=REFERENCE,
    tilings=(TILING,),
    presets=PRESETS,
    views=_views,
    short_form=ShortForm(_SETTINGS, _build, _shorten),
    formula="y = x1 + x2",
    is_teaching=True,
)
