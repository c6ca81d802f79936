"""What to do with an x in a format that is refused. A format only labels the axes, so a new label moves no channel."""

import re

from ascendviz.core.case import Tensor
from ascendviz.core.errors import CaseError, quoted
from ascendviz.core.text import Text, joined

_UNTAGGED = Text("x {shape} has no format, which counts as ND.", "x {shape} 未给出 format，按 ND 处理。")
_TAGGED = Text("x {shape} has format {layout}.", "x {shape} 的 format 为 {layout}。")
_RULES = {
    "graph": Text(
        "It must be NCHW of rank 2 to 4, NHWC of rank 4 or NCDHW of rank 5.",
        "应为 2 到 4 维的 NCHW、4 维的 NHWC 或 5 维的 NCDHW。",
    ),
    "aclnn": Text("aclnn takes only NCHW of rank 4.", "aclnn 只接受 4 维 NCHW。"),
}
_USE_GRAPH = Text('This x works with api="graph".', '此 x 可在 api="graph" 下使用。')
_PASS = Text(
    "If its channels are on axis {axis}, pass {array} as {to}.", "若通道在第 {axis} 轴，请把 {array} 作为 {to} 传入。"
)
_TRANSPOSE = Text(
    "Its channels are on axis {axis}, so it must be transposed, not just relabelled: pass {array} as {to}.",
    "它的通道在第 {axis} 轴，必须转置，不能只改 format：请把 {array} 作为 {to} 传入。",
)
_CONVERT = Text(
    "Convert the data itself to one of those layouts; relabelling it can give wrong sums.",
    "请把数据本身转换成上述排布；只改 format 可能得到错误的和。",
)


def format_error(x: Tensor, api: str, *, is_graph_legal: bool) -> CaseError:
    found = (_TAGGED if x.format else _UNTAGGED).format(shape=quoted(list(x.shape)), layout=quoted(x.format))
    advice = _advice(x, api) if len(x.shape) > 1 else []
    return CaseError("x", joined(Text(" ", ""), [found, _RULES[api], *advice, *[_USE_GRAPH] * is_graph_legal]))


def _advice(x: Tensor, api: str) -> list[Text]:
    layout, last = (x.format or "ND").upper(), len(x.shape) - 1
    if layout == "ND" or re.fullmatch("NC[DHWL]*", layout):  # NCHW is also the default, so it may not be meant
        return [_recipe(x, axis, api, _PASS) for axis in sorted({1, last})]
    if not re.fullmatch("[NDHWL]*C[NDHWL]*", layout) or (len(layout) != last + 1 and not layout.endswith("C")):
        return [_CONVERT]
    return [_recipe(x, last if layout.endswith("C") else layout.index("C"), api, _TRANSPOSE)]


def _recipe(x: Tensor, axis: int, api: str, if_moved: Text) -> Text:
    """Say how to pass an x whose channels are on this axis."""
    rank = len(x.shape)
    if (rank, axis, api) == (4, 3, "graph"):
        return _PASS.format(axis=axis, array="x", to="NHWC")
    array, to = "x" if axis == 1 else f"np.moveaxis(x, {axis}, 1)", "NCDHW" if (rank, api) == (5, "graph") else "NCHW"
    if rank > 5 or (api == "aclnn" and rank != 4):
        array += f".reshape({x.shape[0 if axis else 1]}, {x.shape[axis]}, 1, -1)"
    return (_PASS if axis == 1 else if_moved).format(axis=axis, array=array, to=to)
