"""The attributes and the short form that pooling operators share."""

from collections.abc import Mapping, Sequence
from typing import Any

from ascendviz.core.case import UNKNOWN_DIM, UNKNOWN_RANK, Case, Tensor
from ascendviz.core.dtypes import FLOATS
from ascendviz.core.errors import CaseError, must_be, one_of
from ascendviz.core.operator import PRODUCTS, Listing
from ascendviz.core.ports import Attribute, Port
from ascendviz.core.settings import DTYPE_LABEL, Setting, Settings, ShortForm
from ascendviz.core.text import Text
from ascendviz.operators.pooling import checks
from ascendviz.operators.pooling.geometry import LAYOUTS, PADDINGS, Geometry, arranged, as_nhwc

LISTING = Listing("pooling", True, True, False, True, "AI Core", PRODUCTS[:1])

WINDOW_ATTRIBUTES = (
    Attribute(
        "ksize",
        Text(
            "The window: [1, h, w, 1] for NHWC, [1, 1, h, w] for NCHW.",
            "窗口大小：NHWC 为 [1, h, w, 1]，NCHW 为 [1, 1, h, w]。",
        ),
        "ints",
    ),
    Attribute("strides", Text("The step between windows, laid out like ksize.", "窗口的步长，排列同 ksize。"), "ints"),
    Attribute(
        "padding",
        Text(
            "VALID keeps every window inside the image. SAME pads it to give ⌈size / stride⌉ windows; "
            "an odd cell of padding goes at the end.",
            "VALID：窗口全部位于图像内。SAME：填充到恰有 ⌈大小 / 步长⌉ 个窗口，多出的一格填在末尾。",
        ),
        "string",
        choices=PADDINGS,
    ),
)
UNREAD_X = Port(
    "x",
    Text(
        "The forward input, rank 4. Only its shape and dtype are used.",
        "正向的输入，4 维。只用到其形状和数据类型。",
    ),
    FLOATS,
)
WINDOW_SETTINGS = (
    Setting("ksize", Text("Window (h, w)", "窗口 (h, w)"), "ints", (2, 2), aliases=("kernel_size", "pool_size")),
    Setting("strides", Text("Stride (h, w)", "步长 (h, w)"), "ints", aliases=("stride",)),
)
DATA_FORMAT = Attribute(
    "data_format",
    Text("NHWC or NCHW. This alone decides the layout.", "NHWC 或 NCHW。数据排布只由它决定。"),
    "string",
    "NHWC",
    LAYOUTS,
)


def gradient_ports(image: str) -> tuple[Port, Port]:
    """Return the input grad and the output y of a backward pass."""
    grad = Text("One gradient for each window, in the dtype of {x}.", "每个窗口的梯度，数据类型同 {x}。")
    y = Text(
        "The gradient of {x}: summed in float32, and 0 where nothing arrives.",
        "{x} 的梯度：以 float32 累加，没有梯度到达的位置为 0。",
    )
    return Port("grad", grad.format(x=image), FLOATS), Port("y", y.format(x=image), FLOATS)


_PADDING_KEYWORDS = ("padding", "pad", "pads", "paddings", "auto_pad", "pad_mode", "explicit_paddings")
_PADDING_HINT = Text(
    'There is only padding="VALID" (none) or "SAME". SAME puts an odd cell at the end, as SAME_UPPER does in ONNX, '
    "so its windows can differ from those of the same padding on both sides.",
    '只有 padding="VALID"（不填充）或 "SAME"。SAME 把多出的一格填在末尾（同 ONNX 的 SAME_UPPER），'
    "因此其窗口可能与两侧等量填充时不同。",
)
_DILATION_HINT = Text(
    "This operator has no dilation, and strides is only the step between windows.",
    "该算子不支持 dilation；strides 只是窗口之间的步长。",
)
_INDEX_HINT = Text(
    "CANN's indices are the tensor argmax, and count channels too; av.ops.argmax_from_pytorch converts PyTorch's.",
    "CANN 的索引是张量 argmax，其中计入了通道；PyTorch 的索引可用 av.ops.argmax_from_pytorch 转换。",
)
HINTS = {
    **dict.fromkeys(_PADDING_KEYWORDS, _PADDING_HINT + checks.USE_V3),
    **dict.fromkeys(("dilation", "dilations"), _DILATION_HINT + checks.USE_V3),
    **dict.fromkeys(("indices", "return_indices", "storage_order"), _INDEX_HINT + checks.USE_V3),
    "ceil_mode": Text(
        "This operator has no ceil_mode: VALID rounds the number of windows down, and SAME gives ⌈size / stride⌉.",
        "该算子没有 ceil_mode：VALID 的窗口数向下取整，SAME 的窗口数为 ⌈大小 / 步长⌉。",
    )
    + checks.USE_V3,
    "kernel_shape": Text(
        'Use ksize, with data_format="NCHW". Give strides too: it defaults to 1 in ONNX, but to ksize here.',
        '请改用 ksize，并指定 data_format="NCHW"。还要给出 strides：它在 ONNX 中默认为 1，在这里默认等于 ksize。',
    ),
    "output_dtype": Text("The type of argmax is index_dtype, not dtype.", "argmax 的类型是 index_dtype，而非 dtype。"),
}


def short_form(
    image: str, pooled: Sequence[str] = (), own: Sequence[Setting] = (), fewest_windows: int = 1
) -> ShortForm:
    """Take the forward input `image` and the window. The `pooled` inputs get one element for each window."""

    def build(settings: Settings) -> tuple[dict[str, Tensor], dict[str, Any]]:
        x = Tensor(settings["x"], one_of("dtype", settings["dtype"], FLOATS))
        index_dtype = one_of("index_dtype", settings.get("index_dtype", "int64"), checks.INDEX_DTYPES)
        attrs = _window_attributes(settings)
        shape = pooled_shape("x", x, attrs, fewest_windows)
        return {image: x} | {
            name: Tensor(shape, index_dtype if name == "argmax" else x.dtype) for name in pooled
        }, attrs

    def shorten(case: Case) -> dict[str, Any]:
        x, layout = case.inputs[image], case.attrs["data_format"]
        window = {name: _two_entries(case.attrs[name], layout) for name in checks.WINDOW_ATTRIBUTES}
        index = {"index_dtype": case.inputs["argmax"].dtype} if "argmax" in pooled else {}
        return {
            "x": x.shape,
            "dtype": x.dtype,
            **window,
            "padding": case.attrs["padding"],
            "data_format": layout,
            **index,
        }

    settings = (
        Setting(
            "x", Text("Shape of x", "x 的形状"), "shape", fields=tuple(name for name in (image, *pooled) if name != "x")
        ),
        Setting("dtype", DTYPE_LABEL, "dtype", "float32", FLOATS),
        *WINDOW_SETTINGS,
        Setting("padding", Text("Padding", "填充"), "choice", "VALID", PADDINGS),
        Setting("data_format", Text("Layout", "数据排布"), "choice", "NHWC", LAYOUTS),
    )
    return ShortForm((*settings, *own), build, shorten)


def index_setting(default: str) -> Setting:
    label = Text("Index type", "索引类型")
    return Setting("index_dtype", label, "dtype", default, checks.INDEX_DTYPES, fields=("argmax",))


def _window_attributes(settings: Settings) -> dict[str, Any]:
    layout, window = settings["data_format"], settings["ksize"]
    attrs = {
        "ksize": _four_entries("ksize", window, layout),
        "strides": _four_entries("strides", window if settings["strides"] is None else settings["strides"], layout),
        "padding": settings["padding"],
        "data_format": layout,
    }
    checks.check_window_attributes(attrs)
    return attrs


def pooled_shape(name: str, image: Tensor, attrs: Mapping[str, Any], fewest_windows: int = 1) -> tuple[int, ...]:
    """Return the forward output's shape from checked attributes. Unknown sizes stay unknown."""
    if image.shape == (UNKNOWN_RANK,):
        return image.shape
    if len(image.shape) != 4 or min(image.shape) < UNKNOWN_DIM:
        checks.check_rank(name, image)
    if 0 in image.shape:
        checks.check_not_empty(name, image)
    geometry = Geometry.of(image.shape, attrs)
    if any(axis.size != UNKNOWN_DIM and axis.count < fewest_windows for axis in (geometry.rows, geometry.columns)):
        raise CaseError("ksize", checks.window_too_large(geometry))
    pairs = zip(image.shape, geometry.pooled_shape, strict=True)
    return tuple(UNKNOWN_DIM if size == UNKNOWN_DIM else pooled for size, pooled in pairs)


def _four_entries(name: str, entries: tuple[int, ...], layout: str) -> tuple[int, ...]:
    if len(entries) == 4:
        return entries
    if len(entries) not in (1, 2) or min(entries) < 1:
        rule = Text(
            "one positive number, two as (h, w), or all four entries in the layout's order",
            "一个正整数、两个正整数 (h, w)，或按数据排布给出的全部 4 项",
        )
        raise must_be(name, entries[0] if len(entries) == 1 else list(entries), rule)
    return arranged(layout, 1, entries[0], entries[-1], 1)


def _two_entries(entries: tuple[int, ...], layout: str) -> tuple[int, ...]:
    if len(entries) != 4:
        return entries
    image, row, column, channel = as_nhwc(layout, entries)
    return (row, column) if image == channel == 1 else entries
