"""The 32-byte rule: a copy that writes too much, and rows that are padded in UB."""

from collections.abc import Iterator
from math import gcd
from typing import Any

from ascendviz.core.arithmetic import BLOCK_BYTES, ceil_div, round_up
from ascendviz.core.dtypes import ELEMENT_BYTES, FLOATS, dtype_name
from ascendviz.core.errors import one_of
from ascendviz.core.text import Text, counted
from ascendviz.learn.arguments import integer_within
from ascendviz.render.view import View
from ascendviz.scenes.lettering import first_that_fits
from ascendviz.scenes.model import Area, Point, owner_soft
from ascendviz.scenes.sheet import Sheet, only

STRIP = 32  # elements drawn in a row
_MOST_JOINED_BYTES = 2560
_CELL, _HEIGHT, _TICKS, _GUTTER = 20, 26, 14, 40


def _element_bytes(dtype: Any) -> int:
    return ELEMENT_BYTES[one_of("dtype", dtype_name(dtype), FLOATS)]


def _cell(panel: str, column: int, count: int = 1) -> Area:
    return Area(panel, 2 + column * _CELL, _TICKS, count * _CELL, _HEIGHT)


def _draw_strip(sheet: Sheet, panel: str, title: Text, note: Text, length: int) -> None:
    for column in range(length):
        sheet.rect(_cell(panel, column), "cell", "grid")
        sheet.label(_cell(panel, column).at(0.5, 0).moved(down=-7), str(column), size=9, colour="muted")
    sheet.panel(panel, title, STRIP * _CELL + 4, _TICKS + _HEIGHT + 4, note, new_row=True)


def overrun(count: int = 11, *, start: int = 0, dtype: Any = "float16") -> View:
    """Store `count` results from UB at element `start` of GM, with DataCopy and then with DataCopyPad."""
    size, sheet = _element_bytes(dtype), Sheet()
    count, block = integer_within("count", count, 1, STRIP), BLOCK_BYTES // size
    copied = round_up(count, block)
    start, spoiled = integer_within("start", start, 0, STRIP - copied), copied - count
    note = Text("r: a result · ?: whatever was there before", "r：计算结果 · ?：此前残留的数据")
    _draw_strip(sheet, "ub", Text("UB, in blocks of 32 bytes", "UB，按 32 字节分为数据块"), note, copied)
    note = Text("n: a neighbour, which belongs to another tile", "n：相邻元素，属于别的分块")
    _draw_strip(sheet, "gm", Text("GM", "GM"), note, STRIP)
    sheet.step(
        Text(f"UB holds {counted(count, 'result')}, to be stored in GM.", f"UB 中有 {count} 个结果，要写回 GM。"),
        f"{count} × {size} B = {count * size} B",
    )
    plain = sheet.step(
        Text(
            f"DataCopy moves whole blocks: it writes {copied} elements and spoils {counted(spoiled, 'neighbour')}.",
            f"DataCopy 按整块搬运：写出 {copied} 个元素，破坏了 {spoiled} 个相邻元素。",
        ),
        f"{count * size} B → {copied * size} B = {copied} × {size} B;  {copied} − {count} = {spoiled}",
    )
    exact = sheet.step(
        Text(
            "DataCopyPad takes the exact length, and spoils nothing.", "DataCopyPad 按准确的长度搬运，不破坏任何数据。"
        ),
        f"{count * size} B → {count * size} B",
    )
    for column in range(copied):
        sheet.rect(_cell("ub", column), "accent_soft" if column < count else "faint", "grid")
        sheet.label(_cell("ub", column).at(), "r" if column < count else "?")
    for column in range(0, copied, block):
        sheet.rect(_cell("ub", column, block), stroke="ink", weight=2)
    for step, written in ((0, 0), (plain, copied), (exact, count)):
        _draw_store(sheet, step, start, count, written)
    title = Text(f"Storing {count} {dtype_name(dtype)}", f"写回 {count} 个 {dtype_name(dtype)}")
    return View(sheet.scene(title, poster=plain))


def _draw_store(sheet: Sheet, step: int, start: int, count: int, written: int) -> None:
    for column in range(STRIP):
        area, offset = _cell("gm", column), column - start
        if not 0 <= offset < max(count, written):
            sheet.label(area.at(), "n", colour="muted", steps=only(step))
        elif offset >= count:
            sheet.rect(area, "bad_soft", "bad", weight=1.5, steps=only(step), role="spoiled")
            sheet.label(area.at(), "?", colour="bad", bold=True, steps=only(step))
        elif written:
            sheet.rect(area, "accent_soft", "grid", steps=only(step))
            sheet.label(area.at(), "r", steps=only(step))
    sheet.rect(_cell("gm", start, count), stroke="ink", weight=2, dashed=not written, steps=only(step))
    if written:
        ends = _cell("ub", written - 1).at(1, 1), _cell("gm", start + written - 1).at(1, 0)
        sheet.line(*ends, stroke="accent", weight=1.6, arrow=True, steps=only(step))


def joined_rows(rows: int, columns: int, element_bytes: int) -> View | None:
    """Lay some rows end to end along 32-byte blocks, as one copy moves them."""
    row, sheet = columns * element_bytes, Sheet()
    if not 0 < (size := rows * row) <= _MOST_JOINED_BYTES:
        return None
    copied = round_up(size, BLOCK_BYTES)
    line = min(copied, 10 * BLOCK_BYTES)
    scale = min(8, STRIP * _CELL / line)

    def areas(start: int, stop: int) -> Iterator[Area]:
        for number in range(start // line, ceil_div(stop, line)):
            left, right = max(0, start - number * line), min(line, stop - number * line)
            yield Area(
                "copy", 2 + left * scale, _TICKS + number * (_HEIGHT + _TICKS + 4), (right - left) * scale, _HEIGHT
            )

    for number in range(rows):
        for area in areas(number * row, (number + 1) * row):
            sheet.rect(area, owner_soft(number), "grid", role="row")
            sheet.label(area.at(), first_that_fits([str(number)], area.width - 2, 11), size=11)
    for area in areas(size, copied) if copied > size else ():
        sheet.rect(area, "hatch", "bad", weight=3, role="spoiled")
    for start in range(0, copied, BLOCK_BYTES):
        (area,) = areas(start, start + BLOCK_BYTES)
        block = area._replace(y=area.y - _TICKS + 1, height=_TICKS - 1)
        sheet.rect(block, "faint", "ink", weight=1.2, role="block")
        sheet.label(block.at(0).moved(3), f"{start} B", size=9, colour="muted", anchor="start")
    sums, least = f"{rows} × {row} B = {size:,} B", BLOCK_BYTES // gcd(row, BLOCK_BYTES)
    if copied > size:
        spoiled = copied - size
        caption = Text(
            f"The copy ends inside a block, and spoils {spoiled} B.", f"搬运止于数据块中间，会破坏 {spoiled} B。"
        )
    elif rows > least:
        caption = Text(
            f"The copy ends with a block, but so does that of {counted(least, 'row')}.",
            f"搬运恰好止于数据块的末尾，但 {least} 行就已经如此。",
        )
        for area in areas(0, least * row):
            sheet.rect(area.grown(2), stroke="accent", weight=3, role="enough")
    else:
        caption = Text("The copy ends just where a block does.", "搬运恰好止于数据块的末尾。")
    sheet.step(caption, f"{sums} = {size // BLOCK_BYTES} × 32 B" + f" + {size % BLOCK_BYTES} B" * (copied > size))
    note = Text("above: blocks of 32 bytes · below: the rows, by number", "上：32 字节的数据块 · 下：各行及其行号")
    height = ceil_div(copied, line) * (_HEIGHT + _TICKS + 4)
    sheet.panel("copy", Text("One copy", "一次搬运"), line * scale + 4, height, note)
    return View(sheet.scene(Text(f"{counted(rows, 'row')} of {row} B", f"{rows} 行，每行 {row} B")))


def padded_rows(rows: int = 4, columns: int = 9, *, dtype: Any = "float16") -> View:
    """Load a matrix row by row: packed in GM, but each row on a 32-byte boundary in UB."""
    size, sheet = _element_bytes(dtype), Sheet()
    block = BLOCK_BYTES // size
    rows, columns = integer_within("rows", rows, 1, 6), integer_within("columns", columns, 1, 2 * block)
    pitch = round_up(columns, block)

    def slot(panel: str, position: int) -> Area:
        line, column = divmod(position, block)
        return Area(panel, _GUTTER + column * _CELL, 2 + line * _HEIGHT, _CELL, _HEIGHT)

    for row in range(rows):
        step = sheet.step(
            Text(
                f"Row {row} starts at byte {row * columns * size} of GM, and at byte {row * pitch * size} of UB.",
                f"第 {row} 行的起点在 GM 中是第 {row * columns * size} 字节，在 UB 中是第 {row * pitch * size} 字节。",
            ),
            f"GM: {row} × {columns * size} B;  UB: {row} × {pitch * size} B",
        )
        for column in range(columns):
            areas = slot("gm", row * columns + column), slot("ub", row * pitch + column)
            light = sheet.light(f"{row},{column}", areas)
            for area in areas:
                sheet.rect(area, owner_soft(row), "grid")
                sheet.rect(area, stroke="ink", weight=1.5, steps=only(step))
                sheet.label(area.at(), str(row), size=11)
                sheet.spot(area, f"x[{row}, {column}]", [light])
        for column in range(columns, pitch):
            sheet.rect(slot("ub", row * pitch + column), "hatch", "grid", role="padding")
    for panel, length, note in (
        ("gm", columns, Text("rows are packed; each line is 32 bytes", "各行紧密排列；图中每一排是 32 字节")),
        ("ub", pitch, Text("each row starts a block; hatched: padding", "每行从新的数据块开始；斜线：填充")),
    ):
        lines = ceil_div(rows * length, block)
        for line in range(lines):
            at = Point(panel, _GUTTER - 5, slot(panel, line * block).at().y)
            sheet.label(at, f"{line * BLOCK_BYTES} B", size=10, colour="muted", anchor="end")
        sheet.panel(panel, panel.upper(), _GUTTER + block * _CELL + 2, lines * _HEIGHT + 4, note)
    poster = sheet.step(
        Text(
            f"A row of {columns * size} bytes takes {pitch * size} in UB: {1 - columns / pitch:.0%} of it is padding.",
            f"{columns * size} 字节的一行在 UB 中占 {pitch * size} 字节，其中 {1 - columns / pitch:.0%} 是填充。",
        ),
        f"⌈{columns} × {size} / 32⌉ × 32 = {pitch * size} B",
    )
    title = Text(
        f"{counted(rows, 'row')} of {columns} {dtype_name(dtype)}", f"{rows} 行，每行 {columns} 个 {dtype_name(dtype)}"
    )
    return View(sheet.scene(title, Text("numbers are rows", "数字为行号"), poster=poster))
