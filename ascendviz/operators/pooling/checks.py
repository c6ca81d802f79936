"""The rules that pooling operators share. Each operator applies them in its own order."""

from collections.abc import Mapping
from typing import Any

from ascendviz.core.arithmetic import INT64_MAX
from ascendviz.core.case import UNKNOWN_DIM, Case, Tensor
from ascendviz.core.dtypes import FLOATS
from ascendviz.core.errors import CaseError, must_be, one_of
from ascendviz.core.text import Text
from ascendviz.operators.pooling.geometry import LAYOUTS, PADDINGS, Geometry, arranged

FORMAT_TAGS = ("ND", "NCHW", "NHWC")
INDEX_DTYPES = ("int32", "int64")
WINDOW_ATTRIBUTES = ("ksize", "strides")
TYPE_CODES = {"int32": 3, "int64": 9}
USE_V3 = Text(
    " A PyTorch layer launches MaxPoolWithArgmaxV3 and MaxPoolGradWithArgmaxV3, which take padding as numbers, "
    "dilation and ceil_mode.",
    "PyTorch 的层启动的是 MaxPoolWithArgmaxV3 和 MaxPoolGradWithArgmaxV3，"
    "它们支持数值形式的 padding、dilation 和 ceil_mode。",
)

Attrs = Mapping[str, Any]


def index_dtype(code: int) -> str:
    """Read a forward pass's attribute, in which any code but that of int32 means int64."""
    return "int32" if code == TYPE_CODES["int32"] else "int64"


def check_format_tag(name: str, tensor: Tensor) -> None:
    if tensor.format is not None:
        one_of(name, tensor.format, FORMAT_TAGS, subject=f"{name}.format")


def check_dtype(name: str, tensor: Tensor, dtypes: tuple[str, ...]) -> None:
    one_of(name, tensor.dtype, dtypes, subject=f"{name}.dtype")


def check_same_dtype(name: str, tensor: Tensor, other: str, dtype: str) -> None:
    if tensor.dtype != dtype:
        rule = Text(f"{dtype}, like {other}", f" {dtype}，与 {other} 一致")
        raise must_be(name, tensor.dtype, rule, subject=f"{name}.dtype")


def bad_shape(name: str, tensor: Tensor, rule: Text) -> CaseError:
    return must_be(name, list(tensor.shape), rule, subject=f"{name}.shape")


def check_known(name: str, tensor: Tensor) -> None:
    if not tensor.is_known:
        rule = Text(
            "fully known, with no negative size (only av.infer takes -1 and [-2])",
            "确定的形状，不含负数（只有 av.infer 接受 -1 和 [-2]）",
        )
        raise bad_shape(name, tensor, rule)


def check_rank(name: str, tensor: Tensor) -> None:
    check_known(name, tensor)
    if len(tensor.shape) != 4:
        raise bad_shape(name, tensor, Text("4 sizes: N, H, W, C or N, C, H, W", " 4 维：N, H, W, C 或 N, C, H, W"))


def check_not_empty(name: str, tensor: Tensor, hint: Text | str = "") -> None:
    check_known(name, tensor)
    if not tensor.size:
        raise noting(bad_shape(name, tensor, Text("at least 1 along every axis", "每一维都不小于 1 的形状")), hint)


def check_countable(name: str, tensor: Tensor) -> None:
    if tensor.size > INT64_MAX:
        raise bad_shape(name, tensor, Text("a shape of fewer than 2⁶³ elements", "元素总数小于 2⁶³ 的形状"))


def check_same_shape(name: str, tensor: Tensor, other: str, shape: tuple[int, ...]) -> None:
    if tensor.shape != shape:
        raise bad_shape(name, tensor, Text(f"{list(shape)}, like {other}", f" {list(shape)}，与 {other} 一致"))


def check_tensors_with_argmax(case: Case, empty_grad_hint: Text | str = "") -> None:
    """Apply the rules on x, grad and argmax that need no attribute, in CANN's order."""
    x, grad, argmax = (case.inputs[name] for name in ("x", "grad", "argmax"))
    check_rank("x", x)
    check_not_empty("x", x)
    check_countable("x", x)
    check_dtype("x", x, FLOATS)
    check_not_empty("grad", grad, empty_grad_hint)
    check_not_empty("argmax", argmax)
    check_dtype("argmax", argmax, INDEX_DTYPES)
    check_same_shape("argmax", argmax, "grad", grad.shape)


def check_padding(attrs: Attrs) -> None:
    try:
        one_of("padding", attrs["padding"], PADDINGS)
    except CaseError as error:
        raise CaseError("padding", error.message + USE_V3) from None


def check_layout(attrs: Attrs) -> None:
    one_of("data_format", attrs["data_format"], LAYOUTS)


def check_four_entries(attrs: Attrs) -> None:
    for name in WINDOW_ATTRIBUTES:
        if len(attrs[name]) != 4:
            rule = Text(
                "4 numbers: [1, h, w, 1] for NHWC, or [1, 1, h, w] for NCHW",
                " 4 个整数：NHWC 为 [1, h, w, 1]，NCHW 为 [1, 1, h, w]",
            )
            raise must_be(name, list(attrs[name]), rule)


def check_ones(attrs: Attrs, axes: str, note: Text | str = "") -> None:
    """Check that windows do not span `axes`, "N", "C" or both. Any data_format but NHWC is read as NCHW."""
    layout = "NHWC" if attrs["data_format"] == "NHWC" else "NCHW"
    for name in WINDOW_ATTRIBUTES:
        if any(attrs[name][layout.index(axis)] != 1 for axis in axes):
            form = f"[{', '.join(arranged(layout, '1', 'h', 'w', '1'))}]"
            rule = Text(
                f"{form} for {layout}, as a window stays in one image and one channel",
                f" {form}（{layout}），因为窗口不跨图像、不跨通道",
            )
            raise noting(must_be(name, list(attrs[name]), rule), note)


def check_positive(attrs: Attrs, names: tuple[str, ...] = WINDOW_ATTRIBUTES) -> None:
    for name in names:
        if not 1 <= min(attrs[name], default=1) <= max(attrs[name], default=1) <= INT64_MAX:
            rule = Text("at least 1, and below 2⁶³, in every entry", "每一项都不小于 1 且小于 2⁶³ 的列表")
            raise must_be(name, list(attrs[name]), rule)


def check_window_attributes(attrs: Attrs) -> None:
    """Apply every rule on the attributes, in the order that gives the clearest message."""
    check_layout(attrs)
    check_padding(attrs)
    check_four_entries(attrs)
    check_ones(attrs, "NC")
    check_positive(attrs)


def window_too_large(geometry: Geometry) -> Text:
    window, image = geometry.window_text, f"{geometry.rows.size} × {geometry.columns.size}"
    if geometry.padding != "VALID":
        return Text(
            "The window spans {g.rows.span} × {g.columns.span} cells, and does not fit in the {image} image "
            "({g.layout}, {g.padding}). Use a smaller ksize or dilation, or more padding.",
            "窗口跨 {g.rows.span} × {g.columns.span} 格，放不进 {image} 的图像（{g.layout}，{g.padding}）。"
            "请减小 ksize 或 dilation，或增大填充。",
        ).format(g=geometry, image=image)
    return Text(
        f"The {window} window does not fit in the {image} image ({geometry.layout}), and VALID adds no padding. "
        "Use a smaller ksize, or padding SAME.",
        f"{window} 的窗口放不进 {image} 的图像（{geometry.layout}），而 VALID 不做填充。"
        "请减小 ksize，或把 padding 改为 SAME。",
    )


def check_pooled_shape(grad: Tensor, geometry: Geometry, fewest_windows: int, note: Text | str = "") -> None:
    """Check that grad has one element for each window."""
    if min(geometry.rows.count, geometry.columns.count) < fewest_windows:
        shape = list(grad.shape)
        opening = Text(
            f"grad.shape is {shape}, but no grad can match. ", f"grad.shape 为 {shape}，但任何 grad 都无法匹配。"
        )
        raise CaseError("grad", opening + window_too_large(geometry))
    if grad.shape != geometry.pooled_shape:
        wanted = list(geometry.pooled_shape)
        rule = Text(
            f"{wanted}, one element for each window ({geometry.layout})",
            f" {wanted}，即每个窗口一个元素（{geometry.layout}）",
        )
        raise noting(bad_shape("grad", grad, rule), note)


def noting(error: CaseError, note: Text | str) -> CaseError:
    """Add a sentence to an error, if there is one."""
    return CaseError(error.field, error.message + Text(" ", "") + note) if note else error


def gradient_output(case: Case, image: Tensor) -> dict[str, Tensor]:
    """Infer a gradient's y: one unknown dimension in any input makes all of its dimensions unknown."""
    is_unknown = any(UNKNOWN_DIM in tensor.shape for tensor in case.inputs.values())
    return {"y": Tensor((UNKNOWN_DIM,) * len(image.shape) if is_unknown else image.shape, image.dtype)}
