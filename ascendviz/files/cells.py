"""A TTK table's cells. They are Python text, which TTK evaluates; here they are only parsed."""

import ast
import re
import warnings
from itertools import accumulate
from math import inf, nan
from typing import Any

from ascendviz.core.errors import CaseError, must_be
from ascendviz.core.parsing import typed
from ascendviz.core.text import Text

MAX_CELL_LENGTH = 65_536
MAX_NESTING = 16

_NAMES = {"inf": inf, "nan": nan, "true": True, "false": False, "none": None, "null": None}
_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")
_LITERALS = Text(
    "made of numbers, quoted text, tuples, lists, dicts, None, inf and nan, with matching brackets; "
    "cells are never evaluated",
    "由数字、带引号的文本、元组、列表、字典、None、inf 和 nan 组成且括号配对的内容；单元格不会被求值",
)


def too_long(column: str) -> CaseError:
    message = Text(
        f"{column} is longer than {MAX_CELL_LENGTH:,} characters, the limit for a cell.",
        f"{column} 超过了单元格的长度上限 {MAX_CELL_LENGTH:,} 个字符。",
    )
    return CaseError(column, message)


def parse_cell(column: str, text: str, *, bare_words: bool = False, signed_zero: bool = False) -> Any:
    """Read a cell. Lists come back as tuples. `bare_words` allows text without quotes.

    >>> parse_cell("ranges", '[(-inf, float("inf")), (-0, None)]', signed_zero=True)
    ((-inf, inf), (-0.0, None))
    """
    if len(text) > MAX_CELL_LENGTH:
        raise too_long(column)
    depths = accumulate(1 if bracket in "([{" else -1 for bracket in re.findall(r"[][(){}]", typed(text)))
    if max(depths, default=0) > MAX_NESTING:
        rule = Text(f"nested at most {MAX_NESTING} brackets deep", f"嵌套不超过 {MAX_NESTING} 层括号的内容")
        raise must_be(column, text, rule)

    def value(node: ast.expr | None) -> Any:
        match node:
            case ast.Constant(value=int() | float() | str() | None as constant):
                return constant
            case ast.Tuple(elts=items) | ast.List(elts=items):
                return tuple(map(value, items))
            case ast.Dict(keys=keys, values=values):
                return dict(zip(map(value, keys), map(value, values), strict=True))
            case ast.Name(id=name) if bare_words or name.lower() in _NAMES:
                return _NAMES.get(name.lower(), name)
            case ast.Call(func=ast.Name(id="float"), args=[ast.Constant(value=str(word))], keywords=[]):
                return float(word)
            case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=ast.Constant() | ast.Name() | ast.Call()):
                number = value(node.operand)
                return +number if isinstance(sign, ast.UAdd) else -0.0 if signed_zero and number == 0 else -number
        raise ValueError

    try:
        with warnings.catch_warnings(action="ignore"):  # such as about a backslash in a Windows path
            return value(ast.parse(typed(text).translate(_STRAIGHT_QUOTES), mode="eval").body)
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        raise must_be(column, text, _LITERALS) from None
