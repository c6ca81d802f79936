"""Values as people pass or type them: numbers, lists of numbers, yes and no."""

import operator
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import repeat
from math import prod
from typing import Any

from ascendviz.core.arithmetic import unravel
from ascendviz.core.errors import CaseError, must_be, unknown_name
from ascendviz.core.text import Text

MAX_LIST_LENGTH = 64
_MAX_BITS = 128
_LARGEST_EXACT_FLOAT = 2**53
_MAX_TYPED_LENGTH = 2000
_INTEGER = re.compile(r"[+-]?(0b[01]{1,64}|0x[0-9a-f]{1,16}|\d{1,38}|\d{1,3}(,\d{3}){1,11})")
_POWER_OF_TEN = re.compile(r"[+-]?\d{1,16}(\.\d{0,16})?e\+?\d{1,2}")
_THOUSANDS = re.compile(r"\d,0\d\d(?!\d)")  # nobody writes a size as 096, so this comma groups digits
_NAME_BEFORE_LIST = re.compile(r"^[a-z][\w.]*\s*(?=[\[(])")  # y[3, 5], torch.Size([3, 5])
_TENSOR_NAME = re.compile(r"[A-Za-z_]\w*(?=(\.flat)?\s*[\[(])")
_SEPARATOR = re.compile(r"\s*(?:[,;、×*]|(?<=\d)x(?=\s*\d)|\sx\s)\s*|\s+")
_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def typed(text: str) -> str:
    """Fold the full-width forms that Chinese keyboards produce."""
    return unicodedata.normalize("NFKC", text).translate(str.maketrans("−【】", "-[]")).strip()


def plain(value: Any) -> Any:
    """Turn an array, or one of NumPy's numbers, into Python's own lists and numbers."""
    return value.tolist() if hasattr(value, "tolist") else value


def real_number(field: str, value: Any) -> float:
    """Read any number, infinity and NaN included.

    >>> real_number("epsilon", " 1e-5 "), real_number("alpha", 1)
    (1e-05, 1.0)
    """
    given = typed(value) if isinstance(value, str) else plain(value)
    if not isinstance(given, bool):
        with suppress(TypeError, ValueError, OverflowError):
            return float(given)
    raise must_be(field, value, Text("a number, such as 0.5 or 1e-6", "数字，例如 0.5 或 1e-6"))


def integer(field: str, value: Any, *, subject: str | None = None) -> int:
    """Read a whole number.

    >>> integer("mask", "0b1101"), integer("cores", " ６４ "), integer("max_bytes", 4e9)
    (13, 64, 4000000000)
    """
    if type(value) is int and value.bit_length() <= _MAX_BITS:
        return value
    if isinstance(value, str) and _INTEGER.fullmatch(text := typed(value).lower()):
        return int(text.replace(",", ""), 0 if "b" in text or "x" in text else 10)
    real = float(text) if isinstance(value, str) and _POWER_OF_TEN.fullmatch(text) else plain(value)
    if isinstance(real, float) and real.is_integer() and abs(real) <= _LARGEST_EXACT_FLOAT:
        return int(real)
    if not isinstance(value, bool):
        try:
            number = operator.index(value)
        except TypeError:
            pass
        else:
            if number.bit_length() <= _MAX_BITS:
                return number
            value = f"{number.bit_length()} bits"
    raise must_be(field, value, Text("a whole number, such as 64", "整数，例如 64"), subject=subject)


def is_int_tuple(value: Any) -> bool:
    """Tell a list that has been read already. A sweep meets dozens for each case."""
    return type(value) is tuple and len(value) <= MAX_LIST_LENGTH and {int}.issuperset(map(type, value))


def integers(field: str, value: Any, *, subject: str | None = None) -> tuple[int, ...]:
    """Read a list of whole numbers; a single number is a list of one.

    >>> integers("x", "[32，64, 56]"), integers("x", "3x3"), integers("x", 5), integers("x", "()")
    ((32, 64, 56), (3, 3), (5,), ())
    """
    if is_int_tuple(value) and sum(map(abs, value)).bit_length() <= _MAX_BITS:
        return value
    is_list = isinstance(value, Iterable) and not isinstance(value, Mapping | set) and getattr(value, "ndim", 1) > 0
    items: Any = value if is_list else [value]
    if isinstance(value, str) and len(value) <= _MAX_TYPED_LENGTH:
        text = _NAME_BEFORE_LIST.sub("", typed(value).lower()).strip("[]() ").removesuffix(",")
        if _THOUSANDS.search(text):
            rule = Text(
                "written with no comma inside a number (260096, not 260,096), since a comma starts the next one",
                "数字内部不带逗号的写法（260096，而非 260,096），因为逗号用于分隔各个数",
            )
            raise must_be(field, value, rule, subject=subject)
        items = _SEPARATOR.split(text) if text else []
    try:
        if len(items) <= MAX_LIST_LENGTH:
            return tuple([integer(field, item) for item in items])
    except (TypeError, ValueError):
        pass
    rule = Text(f"up to {MAX_LIST_LENGTH} whole numbers, between commas", f"以逗号分隔的至多 {MAX_LIST_LENGTH} 个整数")
    raise must_be(field, value, rule, subject=subject)


def boolean(field: str, value: Any) -> bool:
    if (answer := _BOOLEANS.get(str(value).strip().lower())) is None:
        raise must_be(field, value, Text("true or false", " true 或 false"))
    return answer


def string(field: str, value: Any, *, subject: str | None = None) -> str:
    if not isinstance(value, str):
        raise must_be(field, value, Text("text", "文本"), subject=subject)
    return value


def mapping(field: str, value: Any, known: Iterable[str] | None = None) -> Mapping[str, Any]:
    """Check that `value` maps names to values, and that each name is among `known`."""
    if not isinstance(value, Mapping) or not all(map(isinstance, value, repeat(str))):
        raise must_be(field, value, Text("an object of names and values", "由名称和值组成的对象"))
    if known is not None:
        names = list(known)
        for key in value:
            if key not in names:
                raise unknown_name(key, Text(f"key in {field}:", f" {field} 键"), key, names)
    return value


def tensor_named(element: Any) -> str | None:
    """Return the name that stands before an index, if one does.

    >>> tensor_named("sum[17]"), tensor_named("y.flat[5]"), tensor_named("3, 5")
    ('sum', 'y', None)
    """
    match = _TENSOR_NAME.match(typed(element)) if isinstance(element, str) else None
    return match and match[0]


def index_in(tensor: str, shape: Sequence[int], element: Any) -> tuple[int, ...]:
    """Turn a flat position or an index into an index; negative numbers count from the end.

    >>> index_in("y", (4, 5), 7), index_in("y", (4, 5), "-1, 0")
    ((1, 2), (3, 0))
    """
    if (tensor_named(element) or tensor).lower() != tensor.lower():
        raise must_be("element", element, Text(f"an element of {tensor} in this view", f"此视图中 {tensor} 的元素"))
    if not (size := prod(shape)):
        raise CaseError("element", Text(f"{tensor} {list(shape)} is empty.", f"{tensor} {list(shape)} 为空。"))
    # A flat position is printed with commas between its thousands, and readers type it back that way.
    text = _NAME_BEFORE_LIST.sub("", typed(element).lower()).strip("[]() ") if isinstance(element, str) else ""
    index = (integer("element", text),) if _THOUSANDS.search(text) else integers("element", element)
    if len(index) == len(shape) and all(-n <= i < n for i, n in zip(index, shape, strict=True)):
        return tuple(i % n for i, n in zip(index, shape, strict=True))
    if len(index) == 1 and -size <= index[0] < size:
        return unravel(index[0] % size, shape)
    rule = Text(
        f"an index into {tensor} {list(shape)}, or a flat position below {size:,}",
        f" {tensor} {list(shape)} 的下标，或小于 {size:,} 的一维位置",
    )
    raise must_be("element", element, rule)
