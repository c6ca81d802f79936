"""MaxPoolWithArgmaxV3's checks and its shape inference."""

from ascendviz.core.case import UNKNOWN_DIM, UNKNOWN_RANK, Case, Tensor
from ascendviz.core.dtypes import FLOATS
from ascendviz.core.text import Text
from ascendviz.operators.pooling import checks, explicit
from ascendviz.operators.pooling.geometry import Geometry


def infer(case: Case) -> dict[str, Tensor]:
    """With any unknown size, both outputs get the shape of x as it is."""
    x = case.inputs["x"]
    explicit.check_for_inference(x, case.attrs)
    is_unknown = x.shape == (UNKNOWN_RANK,) or min(x.shape, default=0) == UNKNOWN_DIM
    shape = x.shape if is_unknown else validate(case).pooled_shape[-len(x.shape) :]
    return {"y": Tensor(shape, x.dtype), "argmax": Tensor(shape, checks.index_dtype(case.attrs["dtype"]))}


def validate(case: Case) -> Geometry:
    """An x of rank 3 is one image."""
    x = case.inputs["x"]
    explicit.check_for_inference(x, case.attrs)
    checks.check_not_empty("x", x)
    if len(x.shape) not in (3, 4):
        raise checks.bad_shape("x", x, Text("4 sizes, or 3 without the batch", " 4 维，或不含 batch 的 3 维"))
    checks.check_countable("x", x)
    checks.check_dtype("x", x, FLOATS)
    explicit.check_window(case.attrs)
    return explicit.checked_geometry((1, *x.shape)[-4:], case.attrs)
