"""Columns that hold one item for each tensor, in TTK's many spellings."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ascendviz.core.errors import CaseError, must_be
from ascendviz.core.harness import Tolerance
from ascendviz.core.parsing import integers
from ascendviz.core.text import Text, counted
from ascendviz.files.cells import parse_cell

Cells = Mapping[str, str]
Shape = tuple[int, ...]

_DEFAULT_RANGE = (-2, 2)


def required(cells: Cells, column: str) -> str:
    if column not in cells:
        raise CaseError(column, Text(f"{column} is empty.", f"{column} 为空。"))
    return cells[column]


def items(cells: Cells, column: str, **spelling: bool) -> tuple[Any, ...]:
    """A bare value stands for a tuple of one."""
    value = parse_cell(column, cells[column], **spelling) if column in cells else None
    return () if value is None else value if isinstance(value, tuple) else (value,)


def tuples(cells: Cells, column: str, **spelling: bool) -> tuple[Any, ...]:
    """A bare tuple of numbers, such as (2, 3), stands for a tuple of one."""
    found = items(cells, column, **spelling)
    is_bare = any(item is not None for item in found) and not any(isinstance(item, tuple) for item in found)
    return (found,) if is_bare else found


def shapes(cells: Cells, column: str) -> list[Shape | None]:
    """None is an input that is left out."""
    found = tuples(cells, column)
    if not all(shape is None or isinstance(shape, tuple) for shape in found):
        rule = Text("a shape for each tensor, as in ((2, 3), (3,))", "每个张量的形状，例如 ((2, 3), (3,))")
        raise must_be(column, cells[column], rule)
    return [None if shape is None else integers(column, shape) for shape in found]


def words(cells: Cells, column: str, count: int, default: Sequence[str] | None = None) -> list[str]:
    """Read dtypes or formats; a single one applies to every tensor."""
    found = items(cells, column, bare_words=True)
    if not found and default is not None:
        return list(default)
    if len(found) not in (1, count) or not all(word is None or isinstance(word, str) for word in found):
        rule = Text(
            f"one name for all tensors, or {counted(count, 'name')}", f"所有张量共用的一个名称，或 {count} 个名称"
        )
        raise must_be(column, required(cells, column), rule)
    return [str(word).strip().upper() for word in (found if len(found) == count else found * count)]


def ranges(cells: Cells, names: Sequence[str]) -> dict[str, tuple[float, ...]]:
    column = "input_data_ranges"
    found = _spread(tuples(cells, column, signed_zero=True), len(names))
    filled = {}
    for name, given in zip(names, found, strict=True):
        numbers = _numbers(cells, column, given)
        low, high = (*numbers, None, None)[:2]
        bounds = (_DEFAULT_RANGE[0] if low is None else low, _DEFAULT_RANGE[1] if high is None else high)
        filled[name] = (*bounds, *(number for number in numbers[2:] if number is not None))
    return filled


def tolerances(cells: Cells, names: Sequence[str]) -> dict[str, Tolerance]:
    """A pair is (rtol, ptol), although TTK's guide calls it (rtol, atol)."""
    pairs = _spread(tuples(cells, "precision_tolerances"), len(names))
    absolute = _numbers(cells, "absolute_precision", _spread(items(cells, "absolute_precision"), len(names)))
    filled = {}
    for name, pair, atol in zip(names, pairs, absolute, strict=True):
        rtol, ptol = (*_numbers(cells, "precision_tolerances", pair), None, None)[:2]
        filled[name] = Tolerance(rtol, ptol, atol)
    return filled


def files(cells: Cells, column: str, names: Sequence[str], folder: Path) -> dict[str, Path]:
    text = cells.get(column, "")
    found = (text,) if text and text[0] not in "(['\"" and text != "None" else items(cells, column)
    return {name: folder / file for name, file in zip(names, found, strict=False) if file and isinstance(file, str)}


def _spread(found: tuple[Any, ...], count: int) -> tuple[Any, ...]:
    """One item applies to all; otherwise those left out take the default."""
    return found * count if len(found) == 1 else (*found, *[None] * count)[:count]


def _numbers(cells: Cells, column: str, given: Any) -> tuple[float | None, ...]:
    given = () if given is None else given
    if isinstance(given, tuple) and all(map(_is_number, given)):
        return given
    raise must_be(column, cells[column], Text("made of numbers and None", "由数字和 None 组成的内容"))


def _is_number(value: Any) -> bool:
    return value is None or isinstance(value, float) or (isinstance(value, int) and value.bit_length() <= 1000)
