"""Checks on the arguments of the checker and of the lessons' pictures."""

from collections.abc import Sequence
from inspect import signature
from typing import Any

from ascendviz.core.dtypes import ELEMENT_BYTES, dtype_name
from ascendviz.core.errors import must_be, one_of
from ascendviz.core.parsing import integer
from ascendviz.core.text import Text


def integer_within(name: str, value: Any, low: int, high: int) -> int:
    if not low <= (number := integer(name, value)) <= high:
        raise must_be(name, number, Text(f"from {low} to {high:,}", f" {low} 到 {high:,} 之间的数"))
    return number


def known_dtype(dtype: Any) -> str:
    return one_of("dtype", dtype_name(dtype), ELEMENT_BYTES)


def check_signature(function: Any, parameters: Sequence[str]) -> None:
    try:
        signature(function).bind(*parameters)
    except (TypeError, ValueError):
        listed = ", ".join(parameters)
        rule = Text(f"a function that takes ({listed})", f"接受参数 ({listed}) 的函数")
        raise must_be("function", getattr(function, "__name__", function), rule) from None
