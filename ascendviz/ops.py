"""The operators on NumPy arrays, with CANN's rules.

Arrays may be non-contiguous, read-only or byte-swapped, and are never changed. Results are new contiguous arrays, with
the same bits for any number of threads. bfloat16 is `ml_dtypes.bfloat16`. Bad input raises `av.CaseError`.

Every operator has a function, named as its folder is: `rms_norm(x, gamma, epsilon=1e-6)`. It takes the inputs and then
the attributes, and returns the output or, if there are several, a tuple.

In pooling, `ksize` and `strides` are one number, (h, w), or four entries in the order of `data_format`; `strides`
defaults to `ksize`. `padding` is "VALID" or "SAME", and `data_format` is "NHWC" or "NCHW". The two `_v3` functions
are PyTorch's pooling instead: they pad by numbers, and default to NCHW.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from ascendviz.core.case import Case, Tensor
from ascendviz.core.dtypes import dtype_name
from ascendviz.core.errors import missing, must_be, one_of
from ascendviz.core.operator import Operator, snake_case
from ascendviz.core.parsing import boolean, integers, string
from ascendviz.core.ports import spelled
from ascendviz.operators.arrays import as_array, described
from ascendviz.operators.bn_training_reduce import reference as _reduction
from ascendviz.operators.calling import also_named, call, function_of, with_hints
from ascendviz.operators.cann_names import meant_by_cann
from ascendviz.operators.names import suggestion
from ascendviz.operators.pooling import explicit as _explicit
from ascendviz.operators.pooling import indices as _indices
from ascendviz.operators.pooling.checks import TYPE_CODES
from ascendviz.operators.pooling.geometry import LAYOUTS, PADDINGS, arranged
from ascendviz.operators.registry import entries, is_known, lookup
from ascendviz.operators.short_form import as_case, by_setting_names, read_with_hint
from ascendviz.operators.strided_slice import reference as _slicing
from ascendviz.operators.strided_slice.index_text import index_to_masks, masks_to_index
from ascendviz.operators.strided_slice.request import MASKS

__all__ = [
    "argmax_from_pytorch",
    "argmax_from_tensorflow",
    "argmax_to_pytorch",
    "argmax_to_tensorflow",
    "bn_training_reduce",
    "index_to_masks",
    "masks_to_index",
    "max_pool_grad",
    "max_pool_grad_with_argmax",
    "max_pool_grad_with_argmax_v3",
    "max_pool_with_argmax",
    "max_pool_with_argmax_v3",
    "slice",
    "strided_slice",
]

_Integers = int | Sequence[int] | np.ndarray


@with_hints
def max_pool_with_argmax(
    x: ArrayLike,
    ksize: _Integers,
    strides: _Integers | None = None,
    padding: str = "VALID",
    data_format: str = "NHWC",
    *,
    index_dtype: DTypeLike = "int64",
    nan_prop: bool = False,
) -> tuple[np.ndarray, np.ndarray]:
    """Return each window's maximum, and its flat offset inside its own image (channel included, batch left out).

    Ties go to the first cell. NaN is skipped; with `nan_prop` it takes the lead, but loses it to whatever comes next.
    A window with nothing above the dtype's lowest finite value gives that value, and the index -1.

    >>> y, argmax = max_pool_with_argmax(np.float32([1, 3, 3, 2]).reshape(1, 2, 2, 1), ksize=2)
    >>> y.item(), argmax.item()
    (3.0, 1)
    """
    code = TYPE_CODES[one_of("index_dtype", dtype_name(index_dtype), TYPE_CODES)]
    attrs = _window(ksize, strides, padding, data_format) | {"Targmax": code, "nan_prop": nan_prop}
    outputs = call(lookup("MaxPoolWithArgmax"), {"x": x}, attrs)
    return outputs["y"], outputs["argmax"]


@with_hints
def max_pool_grad_with_argmax(
    x: ArrayLike,
    grad: ArrayLike,
    argmax: ArrayLike,
    ksize: _Integers,
    strides: _Integers | None = None,
    padding: str = "VALID",
    data_format: str = "NHWC",
) -> np.ndarray:
    """Send each gradient to the element that its index names. Only the shape and dtype of `x` are used.

    Gradients add up in float32, in the order of the windows, and are rounded once. An index that does not name a pixel
    of its own window and channel is dropped, with one warning that gives the count and the first position.

    >>> x = np.zeros((1, 1, 3, 1), np.float32)
    >>> grad, argmax = np.float32([5, 7]).reshape(1, 1, 2, 1), np.int32([1, 1]).reshape(1, 1, 2, 1)
    >>> max_pool_grad_with_argmax(x, grad, argmax, ksize=(1, 2), strides=1).ravel().tolist()
    [0.0, 12.0, 0.0]
    """
    arrays, attrs = {"x": x, "grad": grad, "argmax": argmax}, _window(ksize, strides, padding, data_format)
    return call(lookup("MaxPoolGradWithArgmax"), arrays, attrs)["y"]


@with_hints
def max_pool_grad(
    x1: ArrayLike,
    x2: ArrayLike,
    grad: ArrayLike,
    ksize: _Integers,
    strides: _Integers | None = None,
    padding: str = "VALID",
    data_format: str = "NHWC",
) -> np.ndarray:
    """Find each window's winner in `x1` again, and send its gradient there. `x2`, the forward output, is never read.

    Ties go to the first cell, but the last NaN beats everything. Gradients add up as in `max_pool_grad_with_argmax`.

    >>> x1, grad = np.float32([1, 3, 3, 2]).reshape(1, 2, 2, 1), np.float32([[[[5]]]])
    >>> max_pool_grad(x1, np.float32([[[[3]]]]), grad, ksize=2).ravel().tolist()
    [0.0, 5.0, 0.0, 0.0]
    """
    arrays, attrs = {"x1": x1, "x2": x2, "grad": grad}, _window(ksize, strides, padding, data_format)
    return call(lookup("MaxPoolGrad"), arrays, attrs)["y"]


@also_named(input="x")
@with_hints
def max_pool_with_argmax_v3(
    x: ArrayLike,
    ksize: _Integers | None = None,
    strides: _Integers | None = None,
    pads: _Integers | None = None,
    dilation: _Integers = 1,
    ceil_mode: bool = False,
    data_format: str = "NCHW",
    *,
    index_dtype: DTypeLike = "int32",
    kernel_size: _Integers | None = None,
    stride: _Integers | None = None,
    padding: _Integers | None = None,
    return_indices: bool = True,
) -> tuple[np.ndarray, np.ndarray]:
    """PyTorch's `max_pool2d`: return each window's maximum, and its place h·W + w in its own plane.

    Ties go to the first tap, but the last NaN beats everything. `x` may lack the batch axis. `kernel_size`, `stride`
    and `padding` are PyTorch's names for `ksize`, `strides` and `pads`.

    >>> x = np.arange(16, dtype=np.float32).reshape(1, 4, 4)
    >>> max_pool_with_argmax_v3(x, kernel_size=3, stride=2, padding=1)[0].tolist()
    [[[5.0, 7.0], [13.0, 15.0]]]
    """
    if not boolean("return_indices", return_indices):
        raise must_be("return_indices", return_indices, _explicit.ALWAYS_INDICES)
    operator = lookup("MaxPoolWithArgmaxV3")
    given = {"ksize": ksize, "kernel_size": kernel_size, "strides": strides, "stride": stride}
    given |= {"pads": pads, "padding": padding, "dilation": dilation}
    attrs = _explicit_window(operator, given, ceil_mode, data_format, dtype_name(index_dtype))
    outputs = call(operator, {"x": x}, attrs)
    return outputs["y"], outputs["argmax"]


@also_named(input="x", grad_output="grad", indices="argmax")
@with_hints
def max_pool_grad_with_argmax_v3(
    x: ArrayLike,
    grad: ArrayLike,
    argmax: ArrayLike,
    ksize: _Integers | None = None,
    strides: _Integers | None = None,
    pads: _Integers | None = None,
    dilation: _Integers = 1,
    ceil_mode: bool = False,
    data_format: str = "NCHW",
    *,
    kernel_size: _Integers | None = None,
    stride: _Integers | None = None,
    padding: _Integers | None = None,
) -> np.ndarray:
    """The backward pass of `max_pool_with_argmax_v3`, which takes PyTorch's indices as they are.

    Gradients add up as in `max_pool_grad_with_argmax`. An index that names no tap of its own window is dropped, with
    one warning. If the window and the stride are both 1 × 1, the result is a copy of `grad`.

    >>> x, grad = np.zeros((1, 1, 3), np.float32), np.float32([[[5, 7]]])
    >>> max_pool_grad_with_argmax_v3(x, grad, np.int32([[[1, 1]]]), kernel_size=(1, 2), stride=1).tolist()
    [[[0.0, 12.0, 0.0]]]
    """
    operator = lookup("MaxPoolGradWithArgmaxV3")
    arrays = {name: as_array(name, value) for name, value in {"x": x, "grad": grad, "argmax": argmax}.items()}
    given = {"ksize": ksize, "kernel_size": kernel_size, "strides": strides, "stride": stride}
    given |= {"pads": pads, "padding": padding, "dilation": dilation}
    index_dtype = "int64" if arrays["argmax"].dtype.name == "int64" else "int32"
    attrs = _explicit_window(operator, given, ceil_mode, data_format, index_dtype)
    if all(array.ndim == 3 for array in arrays.values()):
        return call(operator, {name: array[None] for name, array in arrays.items()}, attrs)["y"][0]
    return call(operator, arrays, attrs)["y"]


def strided_slice(
    x: ArrayLike,
    begin: _Integers,
    end: _Integers,
    strides: _Integers | None = None,
    begin_mask: int = 0,
    end_mask: int = 0,
    ellipsis_mask: int = 0,
    new_axis_mask: int = 0,
    shrink_axis_mask: int = 0,
) -> np.ndarray:
    """Return a copy of the NumPy slice that these lists and masks spell. `strides` defaults to ones.

    Bit j of a mask speaks of entry j of the lists, not of axis j.

    >>> strided_slice(np.arange(6), [0], [0], [-2], begin_mask=1, end_mask=1).tolist()
    [5, 3, 1]
    >>> strided_slice(np.arange(6).reshape(2, 3), **index_to_masks("[-1, 1:]")).tolist()
    [4, 5]
    """
    array, lists = as_array("x", x), {"begin": integers("begin", begin), "end": integers("end", end)}
    lists["strides"] = (1,) * len(lists["begin"]) if strides is None else integers("strides", strides)
    tensors = {name: Tensor((len(values),), "int64", value=values) for name, values in lists.items()}
    masks = dict(zip(MASKS, (begin_mask, end_mask, ellipsis_mask, new_axis_mask, shrink_axis_mask), strict=True))
    return _slicing.run(as_case(Case("StridedSlice", {"x": described(array)} | tensors, masks)), {"x": array})["y"]


def slice(x: ArrayLike, dim: int, start: int, end: int, step: int = 1) -> np.ndarray:
    """aclnnSlice: return a copy of `start:end:step` along axis `dim`. The step must be positive.

    >>> slice(np.arange(8, dtype=np.float32).reshape(4, 2), dim=0, start=1, end=3).tolist()
    [[2.0, 3.0], [4.0, 5.0]]
    """
    return _slicing.slice_one_axis(as_array("x", x), dim, start, end, step)


def bn_training_reduce(x: ArrayLike, data_format: str = "NCHW", *, api: str = "graph") -> tuple[np.ndarray, np.ndarray]:
    """Return the sum and the sum of squares of each channel, as float32.

    `x` is NCHW of rank 2 to 4, NHWC of rank 4 or NCDHW of rank 5; `api="aclnn"` takes only NCHW of rank 4. Each result
    is within 1e-6 of the exact one, relative to the sum of its terms' magnitudes, at any size.

    >>> [sums.tolist() for sums in bn_training_reduce(np.float16([[1, 2], [3, 4]]))]
    [[4.0, 6.0], [10.0, 20.0]]
    """
    array, layout = as_array("x", x), string("data_format", data_format).strip().upper()
    case = as_case(Case("BNTrainingReduce", {"x": described(array, layout)}, api=api))
    outputs = _reduction.run(case, {"x": array})
    return outputs["sum"], outputs["square_sum"]


def argmax_to_pytorch(argmax: ArrayLike, x: Any, data_format: str = "NHWC") -> np.ndarray:
    """Turn CANN's indices into PyTorch's: h·W + w, always laid out as NCHW.

    In all four conversions, `x` is the forward input or its shape, in CANN's `data_format`, and the result is int64.
    An index that names no pixel of its own image and channel becomes -1.

    >>> argmax_to_pytorch([[[[6, 1]]]], x=(1, 2, 2, 2)).tolist()
    [[[[3]], [[0]]]]
    """
    return _indices.convert(argmax, x, data_format, _indices.cann(data_format), _indices.PYTORCH)


def argmax_from_pytorch(argmax: ArrayLike, x: Any, data_format: str = "NHWC") -> np.ndarray:
    """Turn PyTorch's NCHW indices into CANN's, laid out as `data_format`. See `argmax_to_pytorch`."""
    return _indices.convert(argmax, x, data_format, _indices.PYTORCH, _indices.cann(data_format))


def argmax_to_tensorflow(
    argmax: ArrayLike, x: Any, data_format: str = "NHWC", *, include_batch_in_index: bool = False
) -> np.ndarray:
    """Turn CANN's indices into TensorFlow's: (h·W + w)·C + c, always laid out as NHWC. See `argmax_to_pytorch`.

    `include_batch_in_index` adds n·H·W·C, as TensorFlow's attribute of that name does.
    """
    theirs = _indices.tensorflow(boolean("include_batch_in_index", include_batch_in_index))
    return _indices.convert(argmax, x, data_format, _indices.cann(data_format), theirs)


def argmax_from_tensorflow(
    argmax: ArrayLike, x: Any, data_format: str = "NHWC", *, include_batch_in_index: bool = False
) -> np.ndarray:
    """Turn TensorFlow's NHWC indices into CANN's, laid out as `data_format`. See `argmax_to_tensorflow`."""
    theirs = _indices.tensorflow(boolean("include_batch_in_index", include_batch_in_index))
    return _indices.convert(argmax, x, data_format, theirs, _indices.cann(data_format))


def _window(ksize: Any, strides: Any, padding: str, data_format: str) -> dict[str, Any]:
    attrs: dict[str, Any] = {"padding": spelled(padding, PADDINGS), "data_format": spelled(data_format, LAYOUTS)}
    for name, given in (("ksize", ksize), ("strides", ksize if strides is None else strides)):
        sizes = integers(name, given)
        attrs[name] = arranged(attrs["data_format"], 1, sizes[0], sizes[-1], 1) if len(sizes) in (1, 2) else sizes
    return attrs


def _explicit_window(
    operator: Operator, given: dict[str, Any], ceil_mode: bool, data_format: str, index_dtype: str
) -> dict[str, Any]:
    named = {name: value for name, value in by_setting_names(operator, given).items() if value is not None}
    settings = {"strides": None, "pads": (0,), "dilation": (1,), "ceil_mode": ceil_mode, "data_format": data_format}
    if "ksize" not in named:
        raise missing(operator.name, "ksize")
    pairs = {a.name: read_with_hint(operator, a, named[a.name]) for a in operator.attributes if a.name in named}
    return _explicit.attributes(settings | pairs, index_dtype)


def __getattr__(name: str) -> Callable[..., Any]:
    if name.startswith("_") or not is_known(name):
        raise AttributeError(f"module 'ascendviz.ops' has no attribute {name!r}. {suggestion(name)}")
    return function_of(lookup(meant_by_cann(name)))


def __dir__() -> list[str]:
    return sorted({*__all__, *(snake_case(entry.name).replace("/", "_") for entry in entries())})
