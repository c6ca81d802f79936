"""A tiling key, bit by bit."""

from collections.abc import Sequence
from typing import NamedTuple

from ascendviz.core.text import Text
from ascendviz.render.view import View
from ascendviz.scenes.model import Area, owner_soft
from ascendviz.scenes.sheet import Sheet

_BIT, _HEIGHT, _GUTTER, _HEAD = 66, 28, 120, 52


class Term(NamedTuple):
    """A term of a key. The terms lie side by side, the first in the lowest bits."""

    name: Text
    setting: str
    bits: int
    adds: int


def key_bits(given: int, terms: Sequence[Term]) -> View:
    """Draw a learner's key above the right one, and mark the bits that differ."""
    sheet, width, right = Sheet(), sum(term.bits for term in terms), sum(term.adds for term in terms)
    rows = [(Text(f"the table: {right}", f"按表格：{right}"), right)]
    if 0 <= given < 2**width:
        rows.insert(0, (Text(f"yours: {given}", f"你的：{given}"), given))

    def cells(low: int, count: int, top: float, height: float = _HEIGHT) -> Area:
        return Area("key", _GUTTER + (width - low - count) * _BIT, top, count * _BIT, height)

    low = 0
    for number, term in enumerate(terms):
        head = cells(low, term.bits, 0, _HEAD)
        sheet.label(head.at(0.5, 0.15), term.name, size=10, bold=True)
        sheet.label(head.at(0.5, 0.45), term.setting, size=10)
        for row, (_, key) in enumerate(rows):
            top = _HEAD + row * (_HEIGHT + 6)
            for bit in range(low, low + term.bits):
                area, is_set = cells(bit, 1, top), key >> bit & 1
                sheet.rect(area, owner_soft(number), "grid")
                sheet.label(area.at(), str(is_set), bold=bool(is_set), colour="ink" if is_set else "muted")
                if (key ^ right) >> bit & 1:
                    sheet.rect(area.grown(-3), stroke="bad", weight=3, role="fault")
            sheet.rect(cells(low, term.bits, top), stroke="ink", weight=1.5)
        low += term.bits
    for bit in range(width):
        sheet.label(cells(bit, 1, 0, _HEAD).at(0.5, 0.85), str(2**bit), size=9, colour="muted")
    for row, (name, _) in enumerate(rows):
        sheet.label(cells(0, width, _HEAD + row * (_HEIGHT + 6)).at(0).moved(-8), name, anchor="end")
    note = Text("above each bit: what it is worth", "每一位上方是它的权值")
    size = _GUTTER + width * _BIT + 8, _HEAD + len(rows) * (_HEIGHT + 6)
    sheet.panel("key", Text("The key in binary", "key 的二进制表示"), *size, note)
    caption = Text("Each term has bits of its own, so the sum loses none.", "每一项各占几位，所以相加不会丢失信息。")
    sheet.step(caption, " + ".join(str(term.adds) for term in terms) + f" = {right}")
    return View(sheet.scene(Text("Your tiling key", "你的 tiling key")))
