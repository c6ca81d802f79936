"""The two tables of the data view: from masks to entries, and from entries to a range on each axis."""

from collections.abc import Mapping, Sequence
from itertools import accumulate

from ascendviz.core.arithmetic import extent
from ascendviz.core.text import Text, joined
from ascendviz.operators.strided_slice.request import LISTS, MASKS, Entry, Request
from ascendviz.operators.strided_slice.rules import Pairing, Selection
from ascendviz.operators.strided_slice.scene.words import bit_words, entry_words, picks_text, shortened, stray_words
from ascendviz.scenes.lettering import text_width
from ascendviz.scenes.model import MAX_PANEL_WIDTH, Area, Point
from ascendviz.scenes.sheet import Sheet, only, since

_ROW, _HEADER = 24, 44
_MASK_WIDTHS = (50, 50, 54, 60, 70)
_BIT_SIDE = 18
_LONGEST_TEXT, _LONGEST_PICKS, _LONGEST_SIZE = 16, 22, 9
_STRIP_WIDTH, _STRIP_HEIGHT, _MOST_STRIP_CELLS = 112, 12, 28
_AXIS_HEADINGS = {
    0: Text("axis of x", "x 的轴"),
    1: Text("entry", "项"),
    3: Text("picks", "所取下标"),
    4: Text("axis of y", "y 的轴"),
}


class _Table:
    def __init__(self, sheet: Sheet, panel: str, widths: Sequence[float]) -> None:
        self.sheet, self.panel, self.widths = sheet, panel, widths
        self.lefts = [0, *accumulate(widths)]
        self.width = self.lefts[-1]

    def row(self, number: int) -> Area:
        return Area(self.panel, 0, _HEADER + number * _ROW, self.width, _ROW)

    def cell(self, number: int, column: int) -> Area:
        return self.row(number)._replace(x=self.lefts[column], width=self.widths[column])

    def head(self, column: int, name: Text | str) -> None:
        self.sheet.label(self.cell(0, column).at(0.5, 0).moved(down=-10), name, size=11, colour="muted")

    def head_mask(self, column: int, mask: str, value: int) -> None:
        middle = self.cell(0, column).at(0.5, 0)
        self.sheet.label(middle.moved(down=-37), mask.removesuffix("_mask"), size=11, colour="muted")
        self.sheet.label(middle.moved(down=-25), "mask", size=11, colour="muted")
        style = {"bold": True} if value else {"colour": "muted"}
        self.sheet.label(middle.moved(down=-10), f"= {shortened(value, 5)}", size=11, role=mask, **style)

    def rule(self, rows: int) -> None:
        for number in range(rows + 1):
            row = self.row(number)
            self.sheet.line(row.at(0, 0), row.at(1, 0), stroke="grid" if number else "muted")

    def focus(self, number: int, step: int) -> None:
        self.sheet.rect(self.row(number), stroke="accent", weight=2, radius=4, steps=only(step), role="row")


def draw_entries(sheet: Sheet, selection: Selection, entry_steps: Sequence[int], stray_step: int | None) -> None:
    entries, request = selection.entries, selection.request
    texts = [_clipped(entry.text) for entry in entries]
    for digits in (20, 11, 8):  # as many as the table has room for
        columns = [[_value(entry, name, digits) for entry in entries] for name in LISTS]
        table = _Table(
            sheet, "entries", [38, *(_column_width(c, 46) for c in columns), *_MASK_WIDTHS, _column_width(texts, 64)]
        )
        if table.width <= MAX_PANEL_WIDTH:
            break
    table.head(0, Text("entry", "项"))
    for column, name in enumerate(LISTS, start=1):
        table.head(column, name)
    for column, mask in enumerate(MASKS, start=4):
        table.head_mask(column, mask, request.masks[mask])
    table.head(9, Text("means", "含义"))
    for entry, text, step in zip(entries, texts, entry_steps, strict=True):
        _draw_entry(table, entry, text, step, digits)
    if stray_step is not None:
        _draw_stray_bits(table, request, stray_step)
    rows = len(entries) + (stray_step is not None)
    table.rule(rows)
    divider = Point("entries", table.lefts[4], 2)
    sheet.line(divider, divider._replace(y=table.row(rows).y), stroke="grid")
    title = Text("Lists and masks → entries", "列表与掩码 → 索引项")
    note = Text("a mask's bit j is in row j; what is struck out is ignored", "掩码的第 j 位在第 j 行；划掉的内容被忽略")
    height = table.row(rows).y + 2
    if warning := _overruled_note(entries):
        top_left = Point("entries", 0, height + 3)
        height += 3 + sheet.paragraph(top_left, warning, table.width, size=11, colour="warm", role="overruled")
    sheet.panel("entries", title, table.width, height, note)


def draw_axes(sheet: Sheet, selection: Selection, steps: Sequence[int], words: Sequence[Text]) -> None:
    """Draw a row for each pairing; `steps` says when each is resolved."""
    pairings, made = selection.pairings, iter(enumerate(selection.shape))
    sources = [
        "" if p.axis is None else f"d{p.axis} ({shortened(selection.sizes[p.axis], _LONGEST_SIZE)})" for p in pairings
    ]
    texts = [_clipped(p.entry.text) if p.entry else "" for p in pairings]
    picks = ["" if p.axis is None else _picks(selection.ranges[p.axis]) for p in pairings]
    targets = [
        "d{} ({})".format(*(shortened(n, _LONGEST_SIZE) for n in next(made))) if p.makes_axis else "" for p in pairings
    ]
    widths = [
        _column_width(sources, 60),
        _column_width(texts, 44),
        _STRIP_WIDTH + 12,
        _column_width(picks, 52),
        _column_width(targets, 62),
    ]
    table = _Table(sheet, "axes", widths)
    for column, heading in _AXIS_HEADINGS.items():
        table.head(column, heading)
    gaps = (Text("none", "无"), Text("whole", "整轴"), "", Text("none", "无"), Text("dropped", "去掉"))
    for number, (pairing, step) in enumerate(zip(pairings, steps, strict=True)):
        for column, role, text in (
            (0, "x_axis", sources),
            (1, "axis_entry", texts),
            (3, "picks", picks),
            (4, "y_axis", targets),
        ):
            point, shown = table.cell(number, column).at(), since(step) if column else None
            if text[number]:
                sheet.label(point, text[number], mono=True, steps=shown, role=role)
            else:
                sheet.label(point, gaps[column], size=11, colour="muted", steps=shown, role=role)
        if pairing.axis is not None:
            _draw_strip(
                sheet, table.cell(number, 2), selection.sizes[pairing.axis], selection.ranges[pairing.axis], step
            )
        table.focus(number, step)
        sheet.spot(table.row(number), words[number], [f"entry{pairing.entry.number}"] if pairing.entry else [])
    _link_rows(table, selection.entries, pairings)
    table.rule(len(pairings))
    height = table.row(len(pairings)).y + 2
    if not pairings:
        height += sheet.paragraph(
            Point("axes", 0, height + 3), Text("A scalar has no axes.", "标量没有轴。"), table.width
        )
    note = Text("entries take the axes from left to right", "各项从左到右依次占用 x 的轴")
    sheet.panel("axes", Text("Entries → a range on each axis", "索引项 → 每个轴上的区间"), table.width, height, note)


def _draw_entry(table: _Table, entry: Entry, text: str, step: int, digits: int) -> None:
    sheet, number = table.sheet, entry.number
    sheet.label(table.cell(number, 0).at(), str(number), colour="muted")
    for column, name in enumerate(LISTS, start=1):
        point, value, role = table.cell(number, column).at(), _value(entry, name, digits), f"{name}[{number}]"
        sheet.label(point, value, mono=True, steps=None if entry.uses(name) else range(step), role=role)
        if not entry.uses(name):
            sheet.label(point, value, mono=True, colour="muted", struck=True, steps=since(step), role=role)
            # The line through a single digit is too short to notice.
            sheet.line(point.moved(-10), point.moved(10), stroke="muted", steps=since(step))
    sheet.label(table.cell(number, 9).at(), text, mono=True, bold=True, steps=since(step), role="entry")
    table.focus(number, step)
    sheet.light(f"entry{number}", [table.row(number)])
    sheet.spot(table.row(number), entry_words(entry)[0], [f"axes{number}"])
    for column, mask in enumerate(MASKS, start=4):
        cell = table.cell(number, column)
        _draw_bit(sheet, cell, mask in entry.bits, step if mask in entry.overruled else None, f"{mask}[{number}]")
        sheet.spot(cell, bit_words(entry, mask), [f"axes{number}"])


def _draw_stray_bits(table: _Table, request: Request, step: int) -> None:
    sheet, number = table.sheet, len(request.strides)
    strays: Mapping[str, list[int]] = {mask: request.stray_bits(mask) for mask in MASKS}
    bits = {bit for bits in strays.values() for bit in bits}
    sheet.label(table.cell(number, 0).at(), str(min(bits)) if len(bits) == 1 else f"≥ {number}", colour="muted")
    sheet.label(table.cell(number, 2).at(), Text("no such entry", "没有这一项"), size=11, colour="muted")
    for column, mask in enumerate(MASKS, start=4):
        _draw_bit(sheet, table.cell(number, column), bool(strays[mask]), step, f"{mask}[stray]")
    sheet.label(table.cell(number, 9).at(), Text("stray bits", "多余的位"), size=11, colour="warm", steps=since(step))
    table.focus(number, step)
    sheet.spot(table.row(number), joined(" ", stray_words(request)))


def _draw_bit(sheet: Sheet, cell: Area, is_set: bool, ignored_from: int | None, role: str) -> None:
    middle = cell.at()
    if not is_set:
        sheet.label(middle, "0", mono=True, colour="muted", role=role)
        return
    box = Area(cell.panel, middle.x - _BIT_SIDE / 2, middle.y - _BIT_SIDE / 2, _BIT_SIDE, _BIT_SIDE)
    counts = None if ignored_from is None else range(ignored_from)
    sheet.rect(box, "accent_soft", "accent", radius=4, steps=counts)
    sheet.label(middle, "1", mono=True, bold=True, steps=counts, role=role)
    if ignored_from is not None:
        sheet.rect(box, "warm_soft", "warm", radius=4, dashed=True, steps=since(ignored_from))
        sheet.label(middle, "1", mono=True, struck=True, steps=since(ignored_from), role=role)


def _draw_strip(sheet: Sheet, cell: Area, size: int, span: range, step: int) -> None:
    """Draw the axis as a strip of cells or, if it is long, as a bar; an arrow gives the direction."""
    strip = Area(cell.panel, cell.x + 6, cell.y + 4, min(_STRIP_WIDTH, 14 * size), _STRIP_HEIGHT)

    def stretch(low: int, high: int) -> Area:
        return strip._replace(x=strip.x + strip.width * low / size, width=max(2, strip.width * (high + 1 - low) / size))

    for area in [stretch(index, index) for index in range(size)] if size <= _MOST_STRIP_CELLS else [strip]:
        sheet.rect(area, "cell", "grid")
    if not span:
        return
    if extent(span) <= _MOST_STRIP_CELLS and (size <= _MOST_STRIP_CELLS or abs(span.step) > 1):
        for index in span:
            sheet.rect(
                stretch(index, index), "accent", "paper" if size <= _MOST_STRIP_CELLS else None, steps=since(step)
            )
    else:
        area = stretch(*sorted((span[0], span[-1])))
        sheet.rect(area, "accent" if abs(span.step) == 1 else "accent_soft", steps=since(step))
        if abs(span.step) > 1:
            sheet.rect(area, "hatch", "accent", steps=since(step))
    first, last = (stretch(index, index).at(0.5, 1).moved(down=4) for index in (span[0], span[-1]))
    if abs(first.x - last.x) > 10:
        sheet.line(first, last, stroke="accent", arrow=True, steps=since(step))


def _link_rows(table: _Table, entries: Sequence[Entry], pairings: Sequence[Pairing]) -> None:
    for entry in entries:
        rows = [table.row(number) for number, pairing in enumerate(pairings) if pairing.entry == entry]
        table.sheet.light(f"axes{entry.number}", rows)


def _overruled_note(entries: Sequence[Entry]) -> Text | None:
    numbers = [str(entry.number) for entry in entries if entry.overruled]
    if not numbers:
        return None
    return Text(
        f"Bits of {'entry' if len(numbers) == 1 else 'entries'} {', '.join(numbers)} are overruled: "
        "ellipsis > new_axis > shrink_axis > begin, end.",
        f"第 {'、'.join(numbers)} 项有位被覆盖：优先级为 ellipsis > new_axis > shrink_axis > begin 和 end。",
    )


def _value(entry: Entry, name: str, digits: int) -> str:
    value = {"begin": entry.begin, "end": entry.end, "strides": entry.stride}[name]
    return "?" if value is None else shortened(value, digits)


def _picks(span: range) -> str:
    text = picks_text(span)
    if len(text) <= _LONGEST_PICKS:
        return text
    return (", …, " if extent(span) > 2 else ", ").join(shortened(index, 8) for index in (span[0], span[-1]))


def _clipped(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else text[: _LONGEST_TEXT - 1] + "…"


def _column_width(texts: Sequence[str], least: float) -> float:
    return max([least, *(text_width(text, mono=True) + 10 for text in texts)])
