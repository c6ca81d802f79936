"""MaxPoolGradWithArgmaxV3's checks, in CANN's order, and its shape inference."""

from ascendviz.core.case import Case, Tensor
from ascendviz.core.errors import must_be
from ascendviz.core.text import Text
from ascendviz.operators.pooling import checks, explicit
from ascendviz.operators.pooling.geometry import Geometry


def infer(case: Case) -> dict[str, Tensor]:
    explicit.check_for_inference(case.inputs["x"], case.attrs)
    return checks.gradient_output(case, case.inputs["x"])


def validate(case: Case) -> Geometry:
    x, grad, index_dtype = case.inputs["x"], case.inputs["grad"], case.inputs["argmax"].dtype
    explicit.check_for_inference(x, case.attrs)
    checks.check_tensors_with_argmax(case)
    explicit.check_window(case.attrs)
    geometry = explicit.geometry_of(x.shape, case.attrs)
    checks.check_pooled_shape(grad, geometry, 1)
    checks.check_same_dtype("grad", grad, "x", x.dtype)
    if case.attrs["dtype"] != (code := checks.TYPE_CODES[index_dtype]):
        rule = Text(f"{code}, as argmax is {index_dtype}", f" {code}，因为 argmax 是 {index_dtype}")
        raise must_be("dtype", case.attrs["dtype"], rule)
    return geometry
