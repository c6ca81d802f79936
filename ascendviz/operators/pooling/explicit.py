"""The attributes, rules and short form of the V3 pair, which takes its padding as numbers, as PyTorch does."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ascendviz.core.case import Case, Tensor
from ascendviz.core.dtypes import FLOATS
from ascendviz.core.errors import CaseError, must_be, one_of
from ascendviz.core.ports import Attribute
from ascendviz.core.settings import DTYPE_LABEL, Setting, Settings, ShortForm
from ascendviz.core.text import Text
from ascendviz.operators.pooling import checks, interface
from ascendviz.operators.pooling.geometry import LAYOUTS, Geometry, WindowAxis, as_nhwc

PAIRS = ("ksize", "strides", "pads", "dilation")

ATTRIBUTES = (
    Attribute(
        "ksize", Text("The window's taps: [h, w] in both layouts.", "窗口的采样点数：两种排布下都是 [h, w]。"), "ints"
    ),
    Attribute("strides", Text("The step between windows: [h, w].", "窗口的步长：[h, w]。"), "ints"),
    Attribute(
        "pads",
        Text(
            "The padding at both ends of each axis: [h, w], at most half of ksize.",
            "各轴两端的填充：[h, w]，至多为 ksize 的一半。",
        ),
        "ints",
    ),
    Attribute(
        "dtype",
        Text(
            "The type of argmax: 3 for int32, 9 for int64. The short form calls it index_dtype.",
            "argmax 的类型：3 为 int32，9 为 int64。简写形式中称为 index_dtype。",
        ),
        "int",
        checks.TYPE_CODES["int32"],
    ),
    Attribute(
        "dilation",
        Text("The step between a window's taps: [h, w].", "窗口内相邻采样点的间隔：[h, w]。"),
        "ints",
        (1, 1),
    ),
    Attribute(
        "ceil_mode",
        Text(
            "Round the number of windows up, so that the last may overhang.",
            "窗口数向上取整，最后一个窗口可以越出边缘。",
        ),
        "bool",
        False,
    ),
    replace(interface.DATA_FORMAT, default="NCHW"),
)

_NUMBERS = Text(
    "Padding is a number here, or (h, w). VALID and SAME belong to MaxPoolWithArgmax and MaxPoolGradWithArgmax.",
    "这里的填充是一个整数或 (h, w)。VALID 和 SAME 属于 MaxPoolWithArgmax 和 MaxPoolGradWithArgmax。",
)
ALWAYS_INDICES = Text(
    "True, as the indices are always computed; the maxima alone are the result's first item",
    " True，因为索引总会被计算；结果的第一项即最大值",
)
HINTS = {
    "grad_output": Text("Here it is grad, whose shape follows from x.", "此处称为 grad，其形状可由 x 推出。"),
    "indices": Text("Here it is argmax, whose shape follows from x.", "此处称为 argmax，其形状可由 x 推出。"),
    **dict.fromkeys(("pads", "auto_pad", "pad_mode"), _NUMBERS),
    "return_indices": Text("Leave it out: the indices are always computed.", "请省略它：索引总会被计算。"),
    "channels_last": Text(
        'PyTorch copies a channels_last tensor to NCHW before this operator runs. For a graph, use data_format="NHWC".',
        'PyTorch 会先把 channels_last 张量复制成 NCHW，再运行本算子。图模式下请用 data_format="NHWC"。',
    ),
}


def check_for_inference(x: Tensor, attrs: checks.Attrs) -> None:
    checks.check_format_tag("x", x)
    for name in PAIRS:
        if len(attrs[name]) != 2:
            raise must_be(
                name, list(attrs[name]), Text("2 numbers, [h, w], in both layouts", " 2 个整数 [h, w]，与排布无关")
            )


def check_window(attrs: checks.Attrs) -> None:
    checks.check_layout(attrs)
    checks.check_positive(attrs)
    most = [taps // 2 for taps in attrs["ksize"]]
    if not all(0 <= pad <= limit for pad, limit in zip(attrs["pads"], most, strict=True)):
        rule = Text(f"from 0 to half of ksize, which is {most}", f" 0 到 ksize 的一半（{most}）之间的数")
        raise must_be("pads", list(attrs["pads"]), rule)
    checks.check_positive(attrs, ("dilation",))


def geometry_of(shape: Sequence[int], attrs: checks.Attrs) -> Geometry:
    """Read four sizes and checked attributes."""
    layout, ceil_mode = attrs["data_format"], attrs["ceil_mode"]
    images, height, width, channels = as_nhwc(layout, shape)
    (kh, kw), (sh, sw), (ph, pw), (dh, dw) = (attrs[name] for name in PAIRS)
    rows = WindowAxis.padded(height, kh, sh, ph, dh, ceil_mode)
    columns = WindowAxis.padded(width, kw, sw, pw, dw, ceil_mode)
    placing = f"pads {ph} × {pw}" + f", dilation {dh} × {dw}" * (dh * dw > 1) + ", ceil_mode" * ceil_mode
    return Geometry(layout, images, channels, rows, columns, placing, in_plane=True, ceil_mode=ceil_mode)


def checked_geometry(shape: Sequence[int], attrs: checks.Attrs) -> Geometry:
    """As `geometry_of`, but refuse a window that fits nowhere."""
    geometry = geometry_of(shape, attrs)
    if min(geometry.rows.count, geometry.columns.count) < 1:
        raise CaseError("ksize", checks.window_too_large(geometry))
    return geometry


def attributes(settings: Settings, index_dtype: str) -> dict[str, Any]:
    """Turn settings into attributes. One number stands for both axes, and no stride means the window's size."""
    given = {**settings, "strides": settings["strides"] or settings["ksize"]}
    pairs = {name: given[name] * 2 if len(given[name]) == 1 else given[name] for name in PAIRS}
    code = checks.TYPE_CODES[one_of("index_dtype", index_dtype, checks.INDEX_DTYPES)]
    return pairs | {"dtype": code, "ceil_mode": settings["ceil_mode"], "data_format": settings["data_format"]}


def short_form(*, is_backward: bool) -> ShortForm:
    """Take x and the window, by CANN's names or PyTorch's. The backward pass derives grad and argmax."""

    def build(settings: Settings) -> tuple[Mapping[str, Tensor], dict[str, Any]]:
        x = Tensor(settings["x"], one_of("dtype", settings["dtype"], FLOATS))
        attrs = attributes(settings, settings["index_dtype"])
        check_for_inference(x, attrs)
        check_window(attrs)
        if not is_backward:
            return {"x": x}, attrs
        shape = x.shape
        if x.is_known:
            checks.check_rank("x", x)
            checks.check_not_empty("x", x)
            shape = checked_geometry(x.shape, attrs).pooled_shape
        return {"x": x, "grad": Tensor(shape, x.dtype), "argmax": Tensor(shape, settings["index_dtype"])}, attrs

    def shorten(case: Case) -> dict[str, Any]:
        x, window = case.inputs["x"], {name: value for name, value in case.attrs.items() if name != "dtype"}
        index = case.inputs["argmax"].dtype if is_backward else checks.index_dtype(case.attrs["dtype"])
        return {"x": x.shape, "dtype": x.dtype, **window, "index_dtype": index}

    settings = (
        Setting(
            "x", Text("Shape of x", "x 的形状"), "shape", fields=("grad", "argmax") * is_backward, aliases=("input",)
        ),
        Setting("dtype", DTYPE_LABEL, "dtype", "float32", FLOATS),
        *interface.WINDOW_SETTINGS,
        Setting("pads", Text("Padding (h, w)", "填充 (h, w)"), "ints", (0, 0), aliases=("padding",), is_prominent=True),
        Setting("dilation", Text("Dilation (h, w)", "膨胀 (h, w)"), "ints", (1, 1), aliases=("dilations",)),
        Setting("ceil_mode", Text("Round up (ceil_mode)", "向上取整 (ceil_mode)"), "bool", False),
        Setting("data_format", Text("Layout", "数据排布"), "choice", "NCHW", LAYOUTS),
        interface.index_setting("int32"),
    )
    return ShortForm(settings, build, shorten)
