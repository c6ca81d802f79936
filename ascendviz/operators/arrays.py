"""NumPy arrays by dtype name, from a case's values, and as samples."""

from importlib import import_module
from typing import Any

import numpy as np

from ascendviz.core.access import Combine
from ascendviz.core.boxes import Box
from ascendviz.core.case import Tensor
from ascendviz.core.errors import CaseError, must_be
from ascendviz.core.text import Text

COMBINES: dict[Combine, np.ufunc] = {"sum": np.add, "prod": np.multiply, "max": np.maximum, "min": np.minimum}
_RAW_BITS = {"hifloat8": "uint8", "complex32": "uint32"}  # NumPy has no such types; they are only ever copied
_FROM_ML_DTYPES = ("bfloat16", "float8_e5m2", "float8_e4m3fn")  # imported only for these, as it can take a second


def numpy_dtype(name: str) -> np.dtype:
    """Return the dtype that holds a tensor of this type.

    >>> numpy_dtype("bfloat16").name, numpy_dtype("hifloat8").name
    ('bfloat16', 'uint8')
    """
    return np.dtype(getattr(import_module("ml_dtypes"), name) if name in _FROM_ML_DTYPES else _RAW_BITS.get(name, name))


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


def part(array: np.ndarray, box: Box) -> np.ndarray:
    """Return a box of an array as a view, at rank 0 too."""
    index: Any = (*(slice(span.start, span.stop, span.step) for span in box), ...)
    return array[index]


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


def with_standard_nans(values: np.ndarray) -> np.ndarray:
    """Give every NaN the same bits, in place: which NaN an addition hands on differs between CPUs and compilers."""
    if values.dtype.kind not in "biu":
        with np.errstate(invalid="ignore"):
            values[np.isnan(values)] = np.nan
    return values
