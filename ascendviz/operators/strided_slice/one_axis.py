"""aclnnSlice, which slices one axis and keeps the rank."""

from collections.abc import Mapping
from typing import Any

from ascendviz.core.case import Tensor
from ascendviz.core.errors import CaseError, must_be, one_of
from ascendviz.core.parsing import integer
from ascendviz.core.text import Text
from ascendviz.operators.strided_slice.inputs import MAX_RANK

_DTYPES = ("float32", "float16", "bfloat16", "int8", "uint8", "int32", "int64", "bool")
_SIBLING = Text(
    "aclnnSlice launches StridedSliceV3. This is the plan of the equivalent StridedSlice, which may differ here "
    "because the last axis has a step above 1.",
    "aclnnSlice 启动的是 StridedSliceV3。这里给出等价的 StridedSlice 的切分；因末轴步长大于 1，两者可能不同。",
)


def slices_of(x: Tensor, dim: Any, start: Any, end: Any, step: Any) -> tuple[slice, ...]:
    """Check the call, and return a slice for each axis of x."""
    one_of("x", x.dtype, _DTYPES, subject="x.dtype")
    rank = len(x.shape)
    if not 1 <= rank <= MAX_RANK:
        raise must_be("x", list(x.shape), Text(f"of rank 1 to {MAX_RANK}", f" 1 到 {MAX_RANK} 维"), subject="x.shape")
    axis, stride = integer("dim", dim), integer("step", step)
    if not -rank <= axis < rank:
        rule = Text(f"an axis of x, from {-rank} to {rank - 1}", f" x 的轴，即 {-rank} 到 {rank - 1}")
        raise must_be("dim", axis, rule)
    if stride < 1:
        rule = Text("at least 1; strided_slice can go backwards", "正数；反向请用 strided_slice")
        raise must_be("step", stride, rule)
    chosen = slice(integer("start", start), integer("end", end), stride)
    return tuple(chosen if number == axis % rank else slice(None) for number in range(rank))


def as_strided_slice(x: Tensor, arguments: Mapping[str, Any]) -> tuple[dict[str, Any], list[Text]]:
    """Put begin, end and strides in the place of dim, start, end and step."""
    others = dict(arguments)
    for name in ("dim", "start", "end"):
        if others.get(name) is None:
            message = Text(f"aclnnSlice needs {name} in attributes.", f"aclnnSlice 的 attributes 缺少 {name}。")
            raise CaseError(name, message)
    slices = slices_of(x, others.pop("dim"), others.pop("start"), others.pop("end"), others.pop("step", 1))
    begin, end, strides = zip(*(s.indices(max(0, size)) for s, size in zip(slices, x.shape, strict=True)), strict=True)
    lists = {"begin": begin, "end": tuple(map(max, begin, end)), "strides": strides}
    return others | lists, [_SIBLING] * (strides[-1] > 1)
