"""MaxPoolWithArgmax's checks and its shape inference."""

from ascendviz.core.case import Case, Tensor
from ascendviz.core.dtypes import FLOATS
from ascendviz.core.errors import must_be
from ascendviz.core.text import Text
from ascendviz.operators.pooling import checks
from ascendviz.operators.pooling.geometry import Geometry
from ascendviz.operators.pooling.interface import pooled_shape


def index_dtype(case: Case) -> str:
    return checks.index_dtype(case.attrs["Targmax"])


def infer(case: Case) -> dict[str, Tensor]:
    x = case.inputs["x"]
    checks.check_format_tag("x", x)
    checks.check_window_attributes(case.attrs)
    shape = pooled_shape("x", x, case.attrs)
    return {"y": Tensor(shape, x.dtype), "argmax": Tensor(shape, index_dtype(case))}


def validate(case: Case) -> Geometry:
    """Apply every rule that holds for computing values."""
    infer(case)
    x = case.inputs["x"]
    checks.check_rank("x", x)
    checks.check_countable("x", x)
    checks.check_dtype("x", x, FLOATS)
    if case.attrs["include_batch_in_index"]:
        rule = Text("false: indices count from the start of their own image", " false：索引从各自图像的起点算起")
        raise must_be("include_batch_in_index", True, rule)
    return Geometry.of(x.shape, case.attrs)
