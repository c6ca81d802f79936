"""The short form: an index as NumPy writes it, or the operator's own lists and masks."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from ascendviz.core.case import Case, Tensor
from ascendviz.core.errors import CaseError
from ascendviz.core.settings import DTYPE_LABEL, Setting, Settings
from ascendviz.core.text import Text
from ascendviz.operators.strided_slice.index_text import index_to_masks, masks_to_index
from ascendviz.operators.strided_slice.inputs import DTYPES
from ascendviz.operators.strided_slice.request import LISTS, MASKS


@dataclass(frozen=True)
class _IndexSetting(Setting):
    def read(self, value: Any) -> str:
        """Take Python's own index objects as well as text."""
        return value if isinstance(value, str) else masks_to_index(**index_to_masks(value))


_spelled = lru_cache(maxsize=64)(index_to_masks)  # a sweep gives the same text thousands of times

SETTINGS = (
    Setting("x", Text("Shape of x", "x 的形状"), "shape"),
    Setting("dtype", DTYPE_LABEL, "dtype", "float32", DTYPES),
    _IndexSetting("index", Text("NumPy index", "NumPy 索引"), "string", replaces=(*LISTS, *MASKS)),
    Setting("begin", Text("begin", "起点 begin"), "ints"),
    Setting("end", Text("end", "终点 end"), "ints"),
    Setting("strides", Text("strides", "步长 strides"), "ints"),
    *(Setting(mask, Text(mask, mask), "bits", 0, bits_of="strides") for mask in MASKS),
)

_ONNX = Text(
    "It belongs to ONNX's Slice, whose lists speak only of the given axes. Write starts=[1], ends=[5], axes=[1], "
    'steps=[2] as index="[:, 1:5:2]".',
    "它属于 ONNX 的 Slice，其列表只针对 axes 中的轴。"
    'starts=[1], ends=[5], axes=[1], steps=[2] 应写作 index="[:, 1:5:2]"。',
)
_ONE_AXIS = Text(
    "It belongs to a slice of one axis, as in PyTorch or aclnnSlice. Write dim=1, start=1, end=5, step=2 as "
    'index="[:, 1:5:2]", or call av.ops.slice on an array.',
    '它属于 PyTorch 或 aclnnSlice 的单轴切片。dim=1, start=1, end=5, step=2 应写作 index="[:, 1:5:2]"，'
    "或对数组调用 av.ops.slice。",
)
_SIZES = Text(
    'StridedSlice takes where a range ends, not how long it is. Write 4 elements from 1 on as index="[1:5]".',
    'StridedSlice 使用区间的终点，而不是长度。从 1 开始的 4 个元素应写作 index="[1:5]"。',
)
HINTS = {
    **dict.fromkeys(("starts", "ends", "axes", "steps"), _ONNX),
    **dict.fromkeys(("dim", "dims", "axis", "start", "stop", "step"), _ONE_AXIS),
    **dict.fromkeys(("length", "size", "sizes", "offsets"), _SIZES),
}


def build(settings: Settings) -> tuple[dict[str, Tensor], dict[str, Any]]:
    spelled = _with_defaults(settings) if settings["index"] is None else _spelled(settings["index"])
    inputs = {"x": Tensor(settings["x"], settings["dtype"])}
    for name in LISTS:
        values = tuple(spelled[name])
        if values or not spelled["strides"]:
            inputs[name] = Tensor((len(values),), "int64", value=values)
        else:  # an empty list of bounds stands for values that arrive at run time
            inputs[name] = Tensor((max(len(spelled[other]) for other in LISTS),), "int64")
    return inputs, {mask: spelled[mask] for mask in MASKS}


def shorten(case: Case) -> dict[str, Any]:
    """Give the index beside the lists and masks, unless they spell none."""
    x = case.inputs["x"]
    spelled: dict[str, Any] = {name: case.inputs[name].value or () for name in LISTS} | dict(case.attrs)
    try:
        index = {"index": masks_to_index(**spelled)}
    except CaseError:
        index = {}
    return {"x": x.shape, "dtype": x.dtype, **index, **spelled}


def _with_defaults(settings: Settings) -> Settings:
    """A list of bounds that is left out is masked, as when NumPy's text leaves a bound out."""
    given = [settings[name] for name in LISTS if settings[name] is not None]
    if not given:
        if mask := next((mask for mask in MASKS if settings[mask]), None):
            message = Text(
                f"{mask} is {settings[mask]}, but there are no entries for its bits; give begin and end too.",
                f"{mask} 为 {settings[mask]}，但没有与各位对应的项；请同时给出 begin 和 end。",
            )
            raise CaseError("begin", message)
        return index_to_masks("...")
    length, spelled = len(given[0]), dict(settings)
    if spelled["strides"] is None:
        spelled["strides"] = (1,) * length
    for name in ("begin", "end"):
        if spelled[name] is None:
            spelled[name] = (0,) * length
            spelled[f"{name}_mask"] |= 2**length - 1
    return spelled
