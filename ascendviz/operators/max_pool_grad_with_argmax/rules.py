"""MaxPoolGradWithArgmax's checks, in CANN's order, and its shape inference."""

from ascendviz.core.case import Case, Tensor
from ascendviz.core.errors import must_be
from ascendviz.core.text import Text
from ascendviz.operators.pooling import checks
from ascendviz.operators.pooling.geometry import LAYOUTS, Geometry

_GRAD_RANK = Text(
    "(CANN does not check the rank of grad, and would read its first four sizes regardless.)",
    "（CANN 不检查 grad 的维数，会直接读取前四维。）",
)
_NO_WINDOWS = Text(
    "A VALID window larger than the image leaves no windows; use a smaller ksize, or padding SAME.",
    "VALID 下窗口大于图像时没有任何窗口；请减小 ksize，或把 padding 改为 SAME。",
)


def infer(case: Case) -> dict[str, Tensor]:
    _check_for_inference(case)
    return checks.gradient_output(case, case.inputs["x"])


def validate(case: Case) -> Geometry:
    """Apply every rule that holds for computing values."""
    geometry = validate_for_tiling(case)
    if case.attrs["include_batch_in_index"]:
        rule = Text(
            "false: CANN accepts true, but its kernels only read indices that leave out the batch",
            " false：CANN 虽接受 true，但其 kernel 只能处理不含 batch 的索引",
        )
        raise must_be("include_batch_in_index", True, rule)
    return geometry


def validate_for_tiling(case: Case) -> Geometry:
    _check_for_inference(case)
    x, grad = case.inputs["x"], case.inputs["grad"]
    checks.check_tensors_with_argmax(case, _NO_WINDOWS if case.attrs["padding"] == "VALID" else "")
    checks.check_layout(case.attrs)
    checks.check_positive(case.attrs)
    geometry = Geometry.of(x.shape, case.attrs)
    checks.check_pooled_shape(grad, geometry, 1, "" if len(grad.shape) == 4 else _GRAD_RANK)
    checks.check_same_dtype("grad", grad, "x", x.dtype)
    return geometry


def _check_for_inference(case: Case) -> None:
    checks.check_format_tag("x", case.inputs["x"])
    checks.check_four_entries(case.attrs)
    checks.check_ones(case.attrs, "N")
    checks.check_padding(case.attrs)
    checks.check_ones(case.attrs, "C", _misspelt_layout(case.attrs["data_format"]))


def _misspelt_layout(layout: str) -> Text | str:
    if layout in LAYOUTS:
        return ""
    return Text(
        "The real fault may be data_format, which must be NHWC or NCHW: CANN reads any other spelling as NCHW here.",
        "真正的原因可能是 data_format，它应为 NHWC 或 NCHW：CANN 在这一步把其他写法都当作 NCHW。",
    )
