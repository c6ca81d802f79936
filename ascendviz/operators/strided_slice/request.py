"""A request: three lists and five masks, and the index entries that they spell."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Literal, NamedTuple

from ascendviz.core.errors import CaseError, must_be
from ascendviz.core.text import Text

LISTS = ("begin", "end", "strides")
MASKS = ("begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask", "shrink_axis_mask")
MASK_BITS = 64

Bounds = tuple[int, ...] | None  # None if the values are known only at run time
Kind = Literal["ellipsis", "new_axis", "integer", "range"]
# In order of priority: the first of these masks that has an entry's bit says what the entry is.
DECIDING_MASKS: dict[Kind, str] = {
    "ellipsis": "ellipsis_mask",
    "new_axis": "new_axis_mask",
    "integer": "shrink_axis_mask",
}


class Entry(NamedTuple):
    """One item of the index expression. A bound that is None is known only at run time."""

    number: int
    kind: Kind
    begin: int | None
    end: int | None
    stride: int
    bits: tuple[str, ...]  # the masks that have this entry's bit set

    @property
    def takes_axis(self) -> bool:
        return self.kind in ("integer", "range")

    @property
    def overruled(self) -> tuple[str, ...]:
        """The masks whose bit is set for nothing."""
        return () if self.kind == "range" else tuple(mask for mask in self.bits if mask != DECIDING_MASKS[self.kind])

    def uses(self, name: str) -> bool:
        """Say whether this entry's value in the list `name` shapes the result."""
        if self.kind == "range":
            return f"{name}_mask" not in self.bits
        return self.kind == "integer" and name == "begin"

    @property
    def text(self) -> str:
        """The entry as NumPy writes it."""
        if not self.takes_axis:
            return "..." if self.kind == "ellipsis" else "None"
        begin, end = (
            "" if not self.uses(name) else "?" if bound is None else str(bound)
            for name, bound in (("begin", self.begin), ("end", self.end))
        )
        if self.kind == "integer":
            return begin
        return f"{begin}:{end}" if self.stride == 1 else f"{begin}:{end}:{self.stride}"


class Request(NamedTuple):
    """The three lists and the five masks."""

    begin: Bounds
    end: Bounds
    strides: tuple[int, ...]
    masks: Mapping[str, int]

    def entries(self) -> tuple[Entry, ...]:
        return _entries(self.begin, self.end, self.strides, tuple([self.masks[mask] for mask in MASKS]))

    def stray_bits(self, mask: str) -> list[int]:
        """Return the set bits of a mask that lie past the last entry, and so mean nothing."""
        return [bit for bit in set_bits(self.masks[mask]) if bit >= len(self.strides)]


@lru_cache(maxsize=64)  # a sweep makes the same request thousands of times
def _entries(begins: Bounds, ends: Bounds, strides: tuple[int, ...], masks: tuple[int, ...]) -> tuple[Entry, ...]:
    entries = []
    for number, stride in enumerate(strides):
        bits = tuple(name for name, mask in zip(MASKS, masks, strict=True) if mask >> number & 1)
        kind: Kind = next((kind for kind, mask in DECIDING_MASKS.items() if mask in bits), "range")
        begin, end = (None if values is None else values[number] for values in (begins, ends))
        entries.append(Entry(number, kind, begin, end, stride, bits))
    return tuple(entries)


def set_bits(mask: int) -> list[int]:
    """Return the positions of a mask's ones, in two's complement.

    >>> set_bits(13), len(set_bits(-1))
    ([0, 2, 3], 64)
    """
    word = mask % 2**MASK_BITS
    return [bit for bit in range(word.bit_length()) if word >> bit & 1]


def expression(entries: tuple[Entry, ...]) -> str:
    return f"[{', '.join(entry.text for entry in entries) or '...'}]"


def check_masks(masks: Mapping[str, int]) -> None:
    for name in MASKS:
        if not -(2 ** (MASK_BITS - 1)) <= masks[name] < 2**MASK_BITS:
            raise must_be(name, masks[name], Text("a number of at most 64 bits", "不超过 64 位的整数"))
    if len(bits := set_bits(masks["ellipsis_mask"])) > 1:
        value, count = masks["ellipsis_mask"], len(bits)
        message = Text(
            f"ellipsis_mask is {value}, which sets {count} bits; an index has at most one '...', and even bits past "
            f"the last entry count. Use 0 or a power of two, such as {1 << bits[0]}.",
            f"ellipsis_mask 为 {value}，置了 {count} 位；索引最多只能有一个 '...'，超出最后一项的位也计算在内。"
            f"请使用 0 或 2 的幂，例如 {1 << bits[0]}。",
        )
        raise CaseError("ellipsis_mask", message)


def check_bounds_pair_up(begins: int, ends: int) -> None:
    if begins != ends:
        message = Text(
            f"begin has length {begins} and end has length {ends}; give both one value for each entry.",
            f"begin 的长度为 {begins}，end 的长度为 {ends}；两者都应为每一项给出一个值。",
        )
        raise CaseError("end", message)


def check_strides_have_bounds(bounds: int, strides: int) -> None:
    if strides > bounds:
        message = Text(
            f"strides has length {strides}, but begin and end have length {bounds}; give all three the same length. "
            "(aclnn rejects this; a graph does not check it, and reads uninitialised values.)",
            f"strides 的长度为 {strides}，而 begin 和 end 的长度为 {bounds}；三者应等长。"
            "（aclnn 会拒绝；图模式不做检查，会读到未初始化的值。）",
        )
        raise CaseError("strides", message)
