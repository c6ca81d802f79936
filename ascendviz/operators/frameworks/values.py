"""A framework's operators on arrays: widen, apply the function, and convert once."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ascendviz.core.case import Case, Tensor
from ascendviz.core.dtypes import FLOATS
from ascendviz.core.reference import Arrays
from ascendviz.operators.arrays import numpy_dtype, small_integers
from ascendviz.operators.frameworks.maths import Maths, Values, as_held, function_of
from ascendviz.operators.frameworks.table import Member

_SAMPLE_STEPS = 256


class ArrayMaths(Maths):
    def __getattr__(self, name: str) -> Any:
        return getattr(np, name)

    def to(self, dtype: str, values: Values) -> np.ndarray:
        return converted(values, dtype)

    def erf(self, values: Values) -> np.ndarray:
        return _each(math.erf, values)

    def erfc(self, values: Values) -> np.ndarray:
        return _each(math.erfc, values)


def _each(function: Callable[[float], float], values: Values) -> np.ndarray:
    """NumPy has no error function, and the standard library's is quick enough to do without SciPy."""
    flat = np.ravel(values)
    return np.fromiter(map(function, flat.data), flat.dtype, flat.size).reshape(np.shape(values))


def widened(array: np.ndarray) -> np.ndarray:
    """Return 16-bit floats as float32, and any array in this machine's byte order."""
    return np.asarray(array, np.float32 if array.dtype.name in FLOATS else array.dtype.newbyteorder("="))


def converted(values: Values, dtype: str) -> np.ndarray:
    """Convert as `Maths.to` says. NaN and infinity have no integer, and give 0.

    >>> converted(np.float32([-130.9, 3e9, np.nan]), "int8")
    array([126,   0,   0], dtype=int8)
    """
    array, target = np.asarray(values), numpy_dtype(dtype)
    if target.kind in "iu" and array.dtype.kind == "f":  # a plain cast out of range differs between CPUs
        rest = np.fmod(np.nan_to_num(array.astype(np.float64), posinf=0, neginf=0), 2.0**64)
        magnitude = np.abs(rest).astype(np.uint64)
        array = np.where(rest < 0, np.negative(magnitude), magnitude)
    return array.astype(target, copy=False)


def evaluate(member: Member, case: Case, inputs: Arrays, out_dtype: str) -> np.ndarray:
    """Apply an operator's function to its inputs, or to any boxes of them, and return a new contiguous array.

    An input that is not among `inputs`, being optional or never loaded, is None.
    """
    maths = ArrayMaths(case.inputs[member.inputs[0]].dtype, out_dtype)
    arrays = {name: widened(inputs[name]) if name in inputs else None for name in member.tensor_inputs}
    result = converted(function_of(member)(maths, **arrays, **as_held(case.attrs)), out_dtype)
    is_an_input = any(np.may_share_memory(result, array) for array in inputs.values())
    return np.array(result, order="C", copy=is_an_input or None)


def sample(member: Member, case: Case, rng: np.random.Generator) -> Arrays:
    """Draw each input from its domain in the table, or else as small whole numbers."""
    return {
        name: sample_between(tensor, rng, *member.domain[name])
        if name in member.domain
        else small_integers(tensor, rng)
        for name, tensor in case.inputs.items()
    }


def sample_between(tensor: Tensor, rng: np.random.Generator, low: float, high: float) -> np.ndarray:
    is_float = tensor.dtype in FLOATS
    steps = np.linspace(low, high, _SAMPLE_STEPS, endpoint=not is_float)
    choices = converted(steps if is_float else np.rint(steps), tensor.dtype)
    return np.asarray(choices[rng.integers(_SAMPLE_STEPS, size=tensor.shape, dtype=np.uint8)])
