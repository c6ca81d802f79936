"""The mathematics that an operator's function is written in, so that one definition serves arrays and pictures.

A function takes a `Maths`, and then its inputs and attributes by their IR names:

    def leaky_relu(m: Maths, x: Values, negative_slope: float) -> Values:
        return m.where(x > 0, x, negative_slope * x)

`values.py` calls it with NumPy on arrays. Scenes have no NumPy, and call it on single numbers with `value_at`.
Python's own `/`, `//` and `**` raise where IEEE arithmetic does not, so write `m.divide` and the like instead.
"""

import math
import operator
import struct
from collections.abc import Callable, Mapping
from pkgutil import resolve_name
from typing import Any, TypeAlias

from ascendviz.core.arithmetic import float32
from ascendviz.core.dtypes import FLOATS, value_range
from ascendviz.operators.frameworks.table import Member

Values: TypeAlias = Any  # an array, or one number


class Maths:
    """NumPy's functions under NumPy's names, here for single numbers, and a few that NumPy lacks.

    16-bit floats arrive widened, and the result is converted once afterwards.
    """

    def __init__(self, dtype: str, out_dtype: str) -> None:
        self.dtype, self.out_dtype = dtype, out_dtype  # of the first input, and of the output

    @property
    def is_integer(self) -> bool:
        """The output is no float."""
        return self.out_dtype not in FLOATS

    def __getattr__(self, name: str) -> Any:
        return _ON_NUMBERS.get(name) or _quiet(getattr(math, name))

    def to(self, dtype: str, values: Values) -> Values:
        """Convert as a kernel does. Floats round, ties to even; integers lose their fraction and wrap."""
        return converted(values, dtype)

    def narrowed(self, values: Values) -> Values:
        """Round an intermediate result to the input's dtype, for a step that runs in that dtype."""
        return self.to("float32", self.to(self.dtype, values))

    def sigmoid(self, values: Values) -> Values:
        return 1 / (1 + self.to("float32", self.exp(-values)))


def function_of(member: Member) -> Callable[..., Values]:
    return resolve_name(f"ascendviz.operators.{member.framework}.functions:{member.function_name}")


def as_held(attrs: Mapping[str, Any]) -> dict[str, Any]:
    """Round the float attributes to float32, as CANN holds them."""
    return {name: float32(value) if isinstance(value, float) else value for name, value in attrs.items()}


def value_at(member: Member, maths: Maths, inputs: Mapping[str, float], attrs: Mapping[str, Any]) -> float:
    """Return one element of the output, from one element of each input, without NumPy. One left out is None."""
    numbers = {name: inputs.get(name) for name in member.tensor_inputs}
    return converted(function_of(member)(maths, **numbers, **as_held(attrs)), maths.out_dtype)


def converted(number: float, dtype: str) -> float:
    """Convert one number as `Maths.to` says. NaN and infinity have no integer, and give 0.

    >>> converted(0.1, "float16"), converted(257, "bfloat16"), converted(-130.9, "int8")
    (0.0999755859375, 256.0, 126)
    """
    if dtype == "bool":
        return bool(number)
    if dtype not in FLOATS:
        lowest, highest = value_range(dtype)
        return (int(number) - lowest) % (highest - lowest + 1) + lowest if math.isfinite(number) else 0
    single = float32(number)
    if dtype == "float32" or not math.isfinite(single):
        return single
    if dtype == "float16":
        return math.copysign(math.inf, single) if abs(single) >= 65520 else _recast(single, "e", "e")
    bits = _recast(single, "f", "I")
    return _recast((bits + 0x7FFF + (bits >> 16 & 1)) & 0xFFFF0000, "I", "f")


def number_text(number: float, digits: int = 4) -> str:
    """Write a value as a reader would.

    >>> [number_text(number) for number in (-0.123456, -math.inf, math.nan, True, 2000000000)]
    ['−0.1235', '−∞', 'NaN', 'true', '2000000000']
    """
    text = str(number).lower() if isinstance(number, int) else f"{number:.{digits}g}"
    return text.replace("inf", "∞").replace("nan", "NaN").replace("-", "−")


def _recast(number: float, written: str, read: str) -> Any:
    return struct.unpack(f"<{read}", struct.pack(f"<{written}", number))[0]


def _quiet(function: Callable[..., Any]) -> Callable[..., Any]:
    """Give NaN and infinity where Python raises."""

    def call(*numbers: float) -> float:
        try:
            return function(*numbers)
        except ValueError:
            return math.nan
        except OverflowError:
            return math.inf

    return call


def _to_whole(function: Callable[[float], int]) -> Callable[[float], float]:
    return lambda x: math.copysign(function(x), x) if isinstance(x, float) and math.isfinite(x) else x


def _divide(x: float, y: float) -> float:
    return x / y if y else x * math.copysign(math.inf, y)


def _logaddexp(x: float, y: float) -> float:
    return x + math.log(2) if x == y else max(x, y) + math.log1p(math.exp(-abs(x - y)))


# Where the standard library's `math` has no function of NumPy's name, or one that acts otherwise.
_ON_NUMBERS: dict[str, Callable[..., Any]] = {
    "abs": abs,
    "ceil": _to_whole(math.ceil),
    "divide": _divide,
    "floor": _to_whole(math.floor),
    "floor_divide": lambda x, y: x // y if y else 0,
    "fmod": lambda x, y: _quiet(math.fmod)(x, y) if isinstance(x, float) else y and abs(x) % abs(y) * (x > 0 or -1),
    "full_like": lambda x, value: value,
    "invert": operator.invert,
    "log": _quiet(lambda x: math.log(x) if x else -math.inf),
    "log1p": _quiet(lambda x: -math.inf if x == -1 else math.log1p(x)),
    "logaddexp": _logaddexp,
    "logical_not": operator.not_,
    "maximum": lambda x, y: x if x > y or math.isnan(x) else y,
    "minimum": lambda x, y: x if x < y or math.isnan(x) else y,
    "remainder": lambda x, y: x % y if y else math.nan,
    "rint": _to_whole(round),
    "sign": lambda x: x if math.isnan(x) else type(x)((x > 0) - (x < 0)),
    "trunc": _to_whole(math.trunc),
    "where": lambda condition, x, y: x if condition else y,
}
