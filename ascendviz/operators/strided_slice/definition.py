"""StridedSlice: its interface, short form and presets."""

from pkgutil import resolve_name

from ascendviz.core.operator import PRODUCTS, Listing, Operator
from ascendviz.core.ports import Attribute, Port
from ascendviz.core.settings import ShortForm
from ascendviz.core.text import Text
from ascendviz.operators.strided_slice.ascend950.cases import PRESETS
from ascendviz.operators.strided_slice.ascend950.tiling import TILING
from ascendviz.operators.strided_slice.inputs import DTYPES, LIST_DTYPES
from ascendviz.operators.strided_slice.recovery import recover
from ascendviz.operators.strided_slice.rules import infer, select
from ascendviz.operators.strided_slice.settings import HINTS, SETTINGS, build, shorten

_LISTS = {
    "begin": Text(
        "Each entry's first index; a negative one counts from the end.", "每一项的起始下标；负数从末尾数起。"
    ),
    "end": Text("Each entry's stop, which is not included.", "每一项的终点，不含该位置。"),
    "strides": Text(
        "Each entry's step: never 0, and negative to run backwards. Its length is the number of entries.",
        "每一项的步长：不能为 0，负数表示反向。其长度就是项数。",
    ),
}
_MASKS = {
    "begin_mask": Text("Bit j: ignore begin[j] and start from the edge.", "第 j 位：忽略 begin[j]，从头开始。"),
    "end_mask": Text("Bit j: ignore end[j] and run to the edge.", "第 j 位：忽略 end[j]，直到末尾。"),
    "ellipsis_mask": Text(
        "Bit j: entry j is '...', the axes that no other entry takes. At most one bit; it overrules all other masks.",
        "第 j 位：第 j 项是 '...'，代表其他项未用到的轴。最多置一位；优先于其他所有掩码。",
    ),
    "new_axis_mask": Text(
        "Bit j: entry j is None, a new axis of size 1. It overrules the shrink, begin and end masks.",
        "第 j 位：第 j 项是 None，即大小为 1 的新轴。优先于 shrink、begin 和 end 掩码。",
    ),
    "shrink_axis_mask": Text(
        "Bit j: entry j is the integer begin[j], and its axis is dropped. It overrules the begin and end masks.",
        "第 j 位：第 j 项是整数 begin[j]，对应的轴被去掉。优先于 begin 和 end 掩码。",
    ),
}

OPERATOR = Operator(
    name="StridedSlice",
    summary=Text(
        "Copies a slice of x: NumPy's basic indexing, spelled as three lists and five bit masks.",
        "拷贝 x 的一个切片：用三个列表和五个位掩码表示的 NumPy 基本索引。",
    ),
    listing=Listing("conversion", True, True, True, True, "AI Core/AI CPU", PRODUCTS),
    inputs=(
        Port(
            "x",
            Text(
                "The tensor to slice. float64 runs on the AI CPU and has no tiling.",
                "被切片的张量。float64 在 AI CPU 上运行，没有切分。",
            ),
            DTYPES,
        ),
        *(Port(name, description, tuple(LIST_DTYPES), is_list=True) for name, description in _LISTS.items()),
    ),
    outputs=(Port("y", Text("The picked elements, in the dtype of x.", "取出的元素，数据类型与 x 相同。"), DTYPES),),
    attributes=tuple(Attribute(name, description, "int", 0) for name, description in _MASKS.items()),
    infer=infer,
    validate=select,  # bounds that the case leaves to run time come with the arrays
    reference=lambda: resolve_name("ascendviz.operators.strided_slice.reference:REFERENCE"),
    recover=recover,
    tilings=(TILING,),
    presets=PRESETS,
    views=lambda: resolve_name("ascendviz.operators.strided_slice.scene.animation:VIEWS"),
    short_form=ShortForm(SETTINGS, build, shorten),
    hints=HINTS,
    apis=("graph", "aclnn"),
    only_copies=True,
    checks_outputs=True,
)
