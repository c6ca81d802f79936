"""One copy of a buffer, drawn as a piece of its memory's bar."""

from collections.abc import Sequence

from ascendviz.core.record import Buffer
from ascendviz.core.text import Text
from ascendviz.scenes.lettering import first_that_fits, text_width
from ascendviz.scenes.model import Area
from ascendviz.scenes.sheet import Sheet, since
from ascendviz.scenes.ub_layout import unfilled_bytes

BAR, SIZE = 46, 11
UNFILLED = Text("hatched: unfilled (padding or spare room)", "斜线：未用（填充或富余的空间）")
# Not the cores' colours: all of this is one core.
_FILLS = ("shade2", "warm_soft", "good_soft", "shade1", "shade2", "cell")

Places = dict[int, list[Area]]  # where each buffer is drawn


def bar_width(sheet: Sheet) -> float:
    return sheet.width - 2  # leaves room for the outline


def fills(buffers: Sequence[Buffer]) -> list[str]:
    kinds = [buffer.operand or number for number, buffer in enumerate(buffers)]
    order = list(dict.fromkeys(kinds))
    return [_FILLS[order.index(kind) % len(_FILLS)] for kind in kinds]


def draw_copy(sheet: Sheet, area: Area, number: int, buffer: Buffer, copy: int, colour: str) -> None:
    steps = since(number)
    sheet.rect(area, colour, "ink", weight=0.8, steps=steps, role="buffer")
    tag = f"{number + 1}{chr(ord('a') + copy) if buffer.copies > 1 else ''}"
    text = write_inside(sheet, area, [f"{tag} {buffer.title}", tag], buffer.bytes, steps=steps)
    if lacking := unfilled_bytes(buffer):
        width = area.width * lacking / buffer.bytes
        unfilled = area._replace(x=area.x + area.width - width, width=width)
        sheet.rect(unfilled, "hatch", steps=steps, role="unfilled")
        if text.width and text.x + text.width > unfilled.x:  # keep the hatching from under the label
            sheet.rect(text, colour, radius=3, steps=steps)


def write_inside(sheet: Sheet, area: Area, names: list[str], size: int, **style: object) -> Area:
    """Write a name and a size, as far as they fit, and return the area that they take."""
    name, amount = (first_that_fits(words, area.width - 3, SIZE) for words in (names, [f"{size:,} B"]))
    lines = [line for line in (name, amount) if name and line]
    width, height = max((text_width(line, SIZE) + 2 for line in lines), default=0), 14 * len(lines)
    text = Area(area.panel, area.at().x - width / 2, area.at().y - height / 2, width, height)
    for row, line in enumerate(lines):
        sheet.label(text.at(0.5, (row + 0.5) / len(lines)), line, size=SIZE, **style)
    return text
