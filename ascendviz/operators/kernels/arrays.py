"""NumPy arrays by dtype name, and in the form that the kernels need."""

from collections.abc import Mapping
from typing import Any

import ml_dtypes
import numpy as np

from ascendviz.core.arithmetic import ceil_div
from ascendviz.core.case import Tensor
from ascendviz.core.errors import CaseError, must_be
from ascendviz.core.text import Text
from ascendviz.operators.kernels.threads import in_parallel, spans, thread_count

Arrays = Mapping[str, np.ndarray]

_RAW_BITS = {"hifloat8": "uint8", "complex32": "uint32"}  # NumPy has no such types; they are only ever copied
_COMPILED_AS = {"float16": "uint16", "bfloat16": "int16"}


def numpy_dtype(name: str) -> np.dtype:
    """Return the dtype that holds a tensor of this type.

    >>> numpy_dtype("bfloat16").name, numpy_dtype("hifloat8").name
    ('bfloat16', 'uint8')
    """
    held_as = _RAW_BITS.get(name, name)
    return np.dtype(getattr(ml_dtypes, held_as, held_as))


def as_array(name: str, value: Any) -> np.ndarray:
    """Take anything that NumPy sees as an array of numbers, without a copy."""
    try:
        array = np.asarray(value)
    except (TypeError, ValueError, RuntimeError) as error:
        message = Text(f"{name} is not a NumPy array and cannot become one: ", f"{name} 不是 NumPy 数组，也无法转换：")
        raise CaseError(name, message + str(error)) from None
    if array.dtype.kind in "OSU":
        raise must_be(name, value, Text("an array of numbers", "数值数组"))
    return array


def described(array: np.ndarray, layout: str | None = None) -> Tensor:
    return Tensor(array.shape, array.dtype.name, layout)


def values_of(name: str, tensor: Tensor) -> np.ndarray:
    """Return the values that a case gives. Floats are rounded to their dtype; integers must fit it."""
    dtype, values = numpy_dtype(tensor.dtype), tensor.value or ()
    if dtype.kind in "biu":
        low, high = (0, 1) if dtype.kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
        for position, value in enumerate(values):
            if not (low <= value <= high and value == int(value)):
                rule = Text(f"a whole number from {low} to {high}", f" {low} 到 {high} 的整数")
                raise must_be(name, value, rule, subject=f"{name}.value[{position}]")
        return np.array(values, dtype).reshape(tensor.shape)
    try:
        with np.errstate(all="ignore"):
            return np.array(values, np.float64).astype(dtype).reshape(tensor.shape)
    except OverflowError:
        raise must_be(name, values, Text("within float64's range", " float64 范围内的数")) from None


def small_integers(tensor: Tensor, rng: np.random.Generator, low: int = -9, high: int = 9) -> np.ndarray:
    """Draw whole numbers, which are easy to read and add up exactly in any order."""
    dtype = numpy_dtype(tensor.dtype)
    low, high = {"b": (0, 1), "u": (max(low, 0), high)}.get(dtype.kind, (low, high))
    choices = np.arange(low, high + 1).astype(dtype)
    return np.asarray(choices[rng.integers(len(choices), size=tensor.shape, dtype=np.uint8)])


def native(dtype: np.dtype) -> np.dtype:
    return dtype if dtype.isnative else dtype.newbyteorder("=")


def copy_of(array: np.ndarray) -> np.ndarray:
    """Copy on all cores, bit for bit, into a contiguous array in this machine's byte order."""
    result, threads = np.empty(array.shape, native(array.dtype)), thread_count(array.nbytes)
    source, target = array, result
    if array.dtype.isnative and array.itemsize <= 8:  # NumPy's fastest loops are those of its own integers
        source, target = (side.view(f"u{array.itemsize}") for side in (array, result))
    if threads == 1:
        np.copyto(target, source)
        return result
    # The outermost axis that can be shared out evenly gives each thread the longest stretches of memory.
    axis = next((n for n, size in enumerate(array.shape) if size >= 4 * threads), int(np.argmax(array.shape)))
    cuts = spans(array.shape[axis], ceil_div(array.shape[axis], threads))
    parts = [(slice(None),) * axis + (slice(cut.start, cut.stop),) for cut in cuts]
    in_parallel(lambda part: np.copyto(target[part], source[part]), parts, threads)
    return result


def is_plain(array: np.ndarray) -> bool:
    return array.flags.c_contiguous and array.flags.aligned and array.dtype.isnative


def plain(array: np.ndarray) -> np.ndarray:
    """Return the array contiguous, aligned and in this machine's byte order; a copy only if it must be."""
    return array if is_plain(array) else copy_of(array)


def for_writing(array: np.ndarray) -> np.ndarray:
    """Return the flat view of a plain array that compiled code takes."""
    return array.reshape(-1).view(_COMPILED_AS.get(array.dtype.name, array.dtype))


def for_reading(array: np.ndarray) -> np.ndarray:
    """Like `for_writing`, but always read-only, so that one compiled variant serves every caller."""
    flat = for_writing(plain(array))
    flat.flags.writeable = False
    return flat


def with_standard_nans(values: np.ndarray) -> np.ndarray:
    """Give every NaN the same bits, in place: which NaN an addition hands on differs between CPUs and compilers."""
    with np.errstate(invalid="ignore"):
        values[np.isnan(values)] = np.nan
    return values
