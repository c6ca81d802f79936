"""Max pooling and its two gradients on checked arrays."""

from importlib import import_module
from types import ModuleType

import numpy as np

from ascendviz.core.arithmetic import INT32_MAX
from ascendviz.core.case import Tensor
from ascendviz.core.errors import must_be
from ascendviz.core.text import Text
from ascendviz.operators.kernels.arrays import native, small_integers
from ascendviz.operators.kernels.threads import is_worth_compiling
from ascendviz.operators.pooling.geometry import Geometry
from ascendviz.operators.pooling.kernel_sweep import PASS_NAN_ON, SKIP_NAN, Improper, Sweep


def sample_images(tensor: Tensor, rng: np.random.Generator) -> np.ndarray:
    return small_integers(tensor, rng, -99, 99)


def sample_gradients(tensor: Tensor, rng: np.random.Generator) -> np.ndarray:
    """Never zero, so that a gradient that goes astray shows."""
    return small_integers(tensor, rng, 1, 9)


def forward(
    geometry: Geometry, x: np.ndarray, index_dtype: str = "int64", *, nan_prop: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    sweep = Sweep.of(geometry)
    if index_dtype == "int32" and x[0].size - 1 > INT32_MAX:
        rule = Text(f"int64, as an image has {x[0].size:,} elements", f" int64，因为一幅图像有 {x[0].size:,} 个元素")
        raise must_be("argmax", index_dtype, rule, subject="argmax.dtype")
    y, argmax = np.empty(geometry.pooled_shape, native(x.dtype)), np.empty(geometry.pooled_shape, index_dtype)
    if y.size:
        loops = _loops(max(sweep.visits, x.size), "forward", y.dtype, index_dtype)
        loops.forward(sweep, x, PASS_NAN_ON if nan_prop else SKIP_NAN, y, argmax)
    return y, argmax


def backward_by_search(geometry: Geometry, x: np.ndarray, grad: np.ndarray) -> np.ndarray:
    if grad.size == 0:
        return np.zeros(geometry.shape, native(grad.dtype))
    sweep, y = Sweep.of(geometry), np.empty(geometry.shape, native(grad.dtype))
    _loops(max(sweep.visits, y.size), "search", y.dtype).backward_by_search(sweep, x, grad, y)
    return y


def backward_by_argmax(geometry: Geometry, argmax: np.ndarray, grad: np.ndarray) -> tuple[np.ndarray, Improper]:
    y = np.empty(geometry.shape, native(grad.dtype))
    loops = _loops(y.size + grad.size, "argmax", y.dtype, native(argmax.dtype))
    return y, loops.backward_by_argmax(Sweep.of(geometry), argmax, grad, y)


def _loops(work: int, *variant: object) -> ModuleType:
    return import_module(f"{__name__}_{'compiled' if is_worth_compiling(variant, work) else 'numpy'}")
