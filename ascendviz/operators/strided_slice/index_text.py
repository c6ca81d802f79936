"""Between NumPy's index text, such as "[..., 0:, :1]", and StridedSlice's lists and masks."""

import re
from types import EllipsisType
from typing import Any

from ascendviz.core.errors import CaseError, must_be, quoted
from ascendviz.core.parsing import MAX_LIST_LENGTH, integer, integers, typed
from ascendviz.core.text import Text
from ascendviz.operators.strided_slice.request import (
    LISTS,
    MASKS,
    Request,
    check_bounds_pair_up,
    check_masks,
    check_strides_have_bounds,
    expression,
)

Item = int | slice | EllipsisType | None

_MAX_TEXT_LENGTH = 4000
_SUBSCRIPT = re.compile(r"(?:\w+\s*=\s*)?(?:[^\W\d][\w.]*\s*)?\[(.*)\]", re.DOTALL)
_ELLIPSIS = re.compile(r"ellipsis|\.{3}|\.{6}")  # a Chinese ellipsis has six dots
_NEW_AXIS = re.compile(r"none|(?:\w+\.)?newaxis")
_SPACE_AFTER_SIGN = re.compile(r"(?<=[+-])\s+")
_CHINESE_PUNCTUATION = str.maketrans("。、", ".,")


def index_to_masks(text: Any) -> dict[str, Any]:
    """Return the begin, end, strides and five masks of a NumPy index, given as text or as `np.s_[...]`.

    >>> index_to_masks("x[..., 1:, -1]")  # doctest: +NORMALIZE_WHITESPACE
    {'begin': [0, 1, -1], 'end': [0, 0, 0], 'strides': [1, 1, 1],
     'begin_mask': 0, 'end_mask': 2, 'ellipsis_mask': 1, 'new_axis_mask': 0, 'shrink_axis_mask': 4}
    """
    spelled: dict[str, Any] = {name: [] for name in LISTS} | dict.fromkeys(MASKS, 0)
    for number, item in enumerate(_items(text)):
        values, masks = _spelling(item)
        for name, value in zip(LISTS, values, strict=True):
            spelled[name].append(value)
        for mask in masks:
            spelled[mask] |= 1 << number
    return spelled


def masks_to_index(
    begin: Any,
    end: Any,
    strides: Any = None,
    begin_mask: int = 0,
    end_mask: int = 0,
    ellipsis_mask: int = 0,
    new_axis_mask: int = 0,
    shrink_axis_mask: int = 0,
) -> str:
    """Return the NumPy index that these lists and masks spell. `strides` defaults to ones.

    >>> masks_to_index([0, 0, 0], [1, 1, 1], [1, 1, 1], 13, 11, 1, 9, 0)
    '[..., 0:, :1]'
    """
    starts, stops = integers("begin", begin), integers("end", end)
    steps = (1,) * len(starts) if strides is None else integers("strides", strides)
    given = (begin_mask, end_mask, ellipsis_mask, new_axis_mask, shrink_axis_mask)
    masks = {name: integer(name, mask) for name, mask in zip(MASKS, given, strict=True)}
    check_bounds_pair_up(len(starts), len(stops))
    check_masks(masks)
    check_strides_have_bounds(len(starts), len(steps))
    return expression(Request(starts, stops, steps, masks).entries())


def _spelling(item: Item) -> tuple[tuple[int, int, int], list[str]]:
    """Return an entry's three values, and the masks that get its bit."""
    if item is Ellipsis:
        return (0, 0, 1), ["ellipsis_mask"]
    if item is None:
        return (0, 0, 1), ["new_axis_mask"]
    if isinstance(item, slice):
        masks = [mask for mask, bound in (("begin_mask", item.start), ("end_mask", item.stop)) if bound is None]
        return (item.start or 0, item.stop or 0, item.step or 1), masks
    return (item, item + 1, 1), ["shrink_axis_mask"]


def _items(index: Any) -> list[Item]:
    parts = _split(index) if isinstance(index, str) else index if isinstance(index, tuple) else (index,)
    if len(parts) > MAX_LIST_LENGTH:
        raise must_be("index", index, Text(f"at most {MAX_LIST_LENGTH} entries", f"不超过 {MAX_LIST_LENGTH} 项的索引"))
    items = [_item(part, number) for number, part in enumerate(parts)]
    if items.count(Ellipsis) > 1:
        raise must_be("index", index, Text("an index with at most one '...'", "最多含一个 '...' 的索引"))
    # No entries at all would make a graph infer an unknown rank.
    return items or [Ellipsis]


def _split(text: str) -> tuple[str, ...]:
    if len(text) > _MAX_TEXT_LENGTH:
        rule = Text(f"at most {_MAX_TEXT_LENGTH:,} characters", f"不超过 {_MAX_TEXT_LENGTH:,} 个字符的文本")
        raise must_be("index", text, rule)
    inside = typed(text).translate(_CHINESE_PUNCTUATION)
    for opening, closing in ("[]", "()"):
        if inside.count(opening) != inside.count(closing):
            lacking = closing if inside.count(opening) > inside.count(closing) else opening
            message = Text(
                f"index is {quoted(text)}, which lacks the bracket '{lacking}'.",
                f"index 为 {quoted(text)}，缺少括号 '{lacking}'。",
            )
            raise CaseError("index", message)
    if subscript := _SUBSCRIPT.fullmatch(inside):
        inside = subscript[1].strip()
    if inside.startswith("(") and inside.endswith(")"):
        inside = inside[1:-1].strip()
    return tuple(part.strip() for part in inside.removesuffix(",").split(",")) if inside else ()


def _item(part: Any, number: int) -> Item:
    try:
        item = _parsed(part.lower()) if isinstance(part, str) else part
        if isinstance(item, slice):
            item = slice(*(None if n is None else _number(n) for n in (item.start, item.stop, item.step)))
        elif item is not None and item is not Ellipsis:
            item = _number(item)
    except CaseError:
        message = Text(
            f"Entry {number} of index is {quoted(part)}; each entry must be a whole number, start:stop:step, '...' or "
            "None, as in [1, ::2, ..., None]. Lists, booleans and arithmetic are not slices.",
            f"index 的第 {number} 项为 {quoted(part)}；每一项应为整数、start:stop:step、'...' 或 None，"
            "例如 [1, ::2, ..., None]。列表、布尔值和算式都不是切片。",
        )
        raise CaseError("index", message) from None
    if isinstance(item, slice) and item.step == 0:
        message = Text(
            f"Entry {number} of index has step 0; use a positive or a negative step.",
            f"index 的第 {number} 项步长为 0；请使用正的或负的步长。",
        )
        raise CaseError("index", message)
    return item


def _number(value: Any) -> int:
    """Unlike a setting, an index is never a float, as in NumPy."""
    return integer("index", str(value) if isinstance(value, float) else value)


def _parsed(text: str) -> Any:
    """Recognise an entry's form; its numbers stay text."""
    if _ELLIPSIS.fullmatch(text):
        return Ellipsis
    if _NEW_AXIS.fullmatch(text):
        return None
    fields = [field.strip() for field in _SPACE_AFTER_SIGN.sub("", text).split(":", 2)]
    if len(fields) == 1:
        return fields[0]
    return slice(*(None if field in ("", "none") else field for field in fields))
