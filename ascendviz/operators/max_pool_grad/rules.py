"""MaxPoolGrad's checks, in CANN's order, and its shape inference."""

from ascendviz.core.case import Case, Tensor
from ascendviz.core.dtypes import FLOATS
from ascendviz.core.text import Text
from ascendviz.operators.pooling import checks
from ascendviz.operators.pooling.geometry import Geometry, as_nhwc

_BLAMES_PADDING = Text(
    "(CANN reports a grad this large as a bad padding.)", "（grad 大到这种程度时，CANN 报的是 padding 错误。）"
)


def infer(case: Case) -> dict[str, Tensor]:
    _check_for_inference(case)
    return checks.gradient_output(case, case.inputs["x1"])


def validate(case: Case) -> Geometry:
    """Apply every rule; computing values and tiling have the same. There may be no windows at all."""
    _check_for_inference(case)
    x1, x2, grad = (case.inputs[name] for name in ("x1", "x2", "grad"))
    checks.check_same_dtype("x2", x2, "x1", x1.dtype)
    checks.check_same_dtype("grad", grad, "x1", x1.dtype)
    checks.check_dtype("x1", x1, FLOATS)
    checks.check_layout(case.attrs)
    for name in ("x1", "x2", "grad"):
        checks.check_rank(name, case.inputs[name])
    checks.check_not_empty("x1", x1)
    checks.check_countable("x1", x1)
    checks.check_same_shape("grad", grad, "x2", x2.shape)
    _check_batch(grad, x1, case.attrs["data_format"])
    checks.check_ones(case.attrs, "NC")
    checks.check_positive(case.attrs)
    geometry = Geometry.of(x1.shape, case.attrs)
    blames_padding = case.attrs["padding"] == "SAME" and _implies_a_window_of_padding(grad, geometry)
    checks.check_pooled_shape(grad, geometry, 0, _BLAMES_PADDING if blames_padding else "")
    return geometry


def _check_for_inference(case: Case) -> None:
    checks.check_format_tag("x1", case.inputs["x1"])
    checks.check_four_entries(case.attrs)
    checks.check_padding(case.attrs)


def _check_batch(grad: Tensor, x1: Tensor, layout: str) -> None:
    """CANN compares the channels this early for NHWC only."""
    for axis in "NC" if layout == "NHWC" else "N":
        if grad.shape[place := layout.index(axis)] != (size := x1.shape[place]):
            rule = Text(f"a shape with {axis} = {size}, like x1", f" {axis} = {size} 的形状，与 x1 一致")
            raise checks.bad_shape("grad", grad, rule)


def _implies_a_window_of_padding(grad: Tensor, geometry: Geometry) -> bool:
    _, rows, columns, _ = as_nhwc(geometry.layout, grad.shape)
    return any(
        ((count - 1) * axis.stride + axis.window - axis.size) // 2 >= axis.window
        for count, axis in ((rows, geometry.rows), (columns, geometry.columns))
    )
