"""NumPy arrays by dtype name, and in the form that the kernels need."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

import numpy as np

from ascendviz.core.arithmetic import ceil_div
from ascendviz.core.case import Tensor
from ascendviz.core.errors import CaseError, must_be
from ascendviz.core.text import Text
from ascendviz.operators.kernels.threads import in_parallel, spans, thread_count

Arrays = Mapping[str, np.ndarray]

_RAW_BITS = {"hifloat8": "uint8", "complex32": "uint32"}  # NumPy has no such types; they are only ever copied
_FROM_ML_DTYPES = ("bfloat16", "float8_e5m2", "float8_e4m3fn")  # imported only for these, as it can take a second
_COMPILED_AS = {"float16": np.uint16, "bfloat16": np.int16}
LOWEST = {"float16": -65504.0, "bfloat16": -(2 - 2**-7) * 2.0**127, "float32": -(2 - 2**-23) * 2.0**127}  # finite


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
    tasks = task_count(threads)
    axis = next((n for n, size in enumerate(array.shape) if size >= tasks), int(np.argmax(array.shape)))
    cuts = spans(array.shape[axis], ceil_div(array.shape[axis], tasks))
    parts = [(slice(None),) * axis + (slice(cut.start, cut.stop),) for cut in cuts]
    in_parallel(lambda part: np.copyto(target[part], source[part]), parts, threads)
    return result


def is_plain(array: np.ndarray) -> bool:
    """Say whether compiled code can read the array where it is."""
    return array.flags.c_contiguous and array.flags.aligned and array.dtype.isnative


def task_count(threads: int, *inputs: np.ndarray) -> int:
    """A few for each thread evens out their speeds. Tasks that must copy their inputs are smaller, to save memory."""
    return threads * (4 if all(map(is_plain, inputs)) else 16)


def for_writing(array: np.ndarray) -> np.ndarray:
    """Return the flat view of a plain array that compiled code takes."""
    return array.reshape(-1).view(_COMPILED_AS.get(array.dtype.type.__name__, array.dtype))


def for_reading(array: np.ndarray, span: range) -> np.ndarray:
    """Return some of an array's elements for compiled code: always read-only, so that one variant serves all."""
    part = for_writing(flat_part(array, span))
    part.flags.writeable = False
    return part


def flat_part(array: np.ndarray, span: range) -> np.ndarray:
    """Return `array.ravel()[span]` as a plain array, copying no more than that, and only if it must.

    >>> flat_part(np.arange(6).reshape(3, 2).T, range(1, 5)).tolist()
    [2, 4, 1, 3]
    """
    if is_plain(array):
        return array.reshape(-1)[span.start : span.stop]
    part = np.empty(len(span), native(array.dtype))
    _fill(part, array, span.start)
    return part


def _fill(part: np.ndarray, array: np.ndarray, start: int) -> None:
    """Copy whole items of the first axis at once, and go deeper for the ragged ends."""
    item_size = array.size // len(array)
    while part.size:
        item, offset = divmod(start, item_size)
        if offset == 0 and (items := part.size // item_size):
            count = items * item_size
            part[:count].reshape(items, *array.shape[1:])[...] = array[item : item + items]
        else:
            count = min(part.size, item_size - offset)
            _fill(part[:count], array[item], offset)
        part, start = part[count:], start + count


def with_standard_nans(values: np.ndarray) -> np.ndarray:
    """Give every NaN the same bits, in place: which NaN an addition hands on differs between CPUs and compilers."""
    with np.errstate(invalid="ignore"):
        values[np.isnan(values)] = np.nan
    return values
