"""Checks on the arguments of the checker and of the lessons' pictures."""

from collections.abc import Sequence
from inspect import signature
from math import prod
from typing import Any

from ascendviz.core.arithmetic import INT64_MAX
from ascendviz.core.dtypes import ELEMENT_BYTES, dtype_name
from ascendviz.core.errors import must_be, one_of
from ascendviz.core.parsing import integer, integers
from ascendviz.core.text import Text

MAX_RANK = 8


def integer_within(name: str, value: Any, low: int, high: int) -> int:
    if not low <= (number := integer(name, value)) <= high:
        raise must_be(name, number, Text(f"from {low} to {high:,}", f" {low} 到 {high:,} 之间的数"))
    return number


def known_dtype(dtype: Any) -> str:
    return one_of("dtype", dtype_name(dtype), ELEMENT_BYTES)


def known_shape(name: str, value: Any) -> tuple[int, ...]:
    shape = integers(name, value)
    if len(shape) > MAX_RANK or min(shape, default=0) < 0 or prod(shape) > INT64_MAX:
        rule = Text(
            f"at most {MAX_RANK} sizes, none negative, with under 2^63 elements",
            f"至多 {MAX_RANK} 个非负的尺寸，且元素数小于 2^63",
        )
        raise must_be(name, shape, rule, subject="shape")
    return shape


def check_signature(function: Any, parameters: Sequence[str], name: str = "function") -> None:
    try:
        signature(function).bind(*parameters)
    except (TypeError, ValueError):
        listed = ", ".join(parameters)
        rule = Text(f"a function that takes ({listed})", f"接受参数 ({listed}) 的函数")
        raise must_be(name, getattr(function, "__name__", function), rule) from None
