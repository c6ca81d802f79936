"""A tensor's way through UB, and how much of UB its tiles take."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ascendviz.core.arithmetic import BLOCK_BYTES, ceil_div, piece, round_up
from ascendviz.core.boxes import span_text
from ascendviz.core.dtypes import ELEMENT_BYTES
from ascendviz.core.platform import MAX_UB_BYTES
from ascendviz.core.text import Text
from ascendviz.learn.arguments import integer_within, known_dtype
from ascendviz.render.view import View
from ascendviz.scenes.lettering import first_that_fits
from ascendviz.scenes.model import Area, Point, Scene, on_owner, owner, owner_soft
from ascendviz.scenes.sheet import Sheet, only, reflowing, since

_CELL, _GUTTER, _TICKS = 26, 24, 16
_TENSORS = ("x1", "x2", "y")
BAR = 640


def _cells(panel: str, row: int, span: range) -> Area:
    return Area(panel, _GUTTER + span.start * _CELL, _TICKS + row * (_CELL + 4), len(span) * _CELL, _CELL)


def _cell(panel: str, row: int, column: int) -> Area:
    return _cells(panel, row, range(column, column + 1))


def _value(row: int, element: int) -> str:
    first, second = (3 * element + 1) % 7, (element * element + 2) % 5
    return str((first, second, first + second)[row])


def _draw_memory(
    sheet: Sheet, panel: str, title: Text, note: Text, length: int, *, width: float = 0, new_row: bool = False
) -> None:
    for row, name in enumerate(_TENSORS):
        sheet.label(_cell(panel, row, 0).at(0).moved(-5), name, anchor="end")
        for column in range(length):
            sheet.rect(_cell(panel, row, column), "cell", "grid")
    sheet.panel(panel, title, max(width, _GUTTER + length * _CELL + 2), _TICKS + 3 * (_CELL + 4), note, new_row=new_row)


def journey(length: int = 22, *, cores: int = 2, tile_length: int = 4) -> View:
    """Play y = x1 + x2 on a toy chip: load a tile, add, store, and again."""
    length, cores = integer_within("length", length, 1, 24), integer_within("cores", cores, 1, 4)
    return View(reflowing(_draw_journey, length, cores, integer_within("tile_length", tile_length, 1, 12)))


def _draw_gm(sheet: Sheet, panel: str, title: Text, elements: range) -> None:
    _draw_memory(sheet, panel, title, Text("large, and shared by all cores", "容量大，所有核共用"), len(elements))
    for column, element in enumerate(elements):
        sheet.label(_cell(panel, 0, column).at(0.5, 0).moved(down=-8), str(element), size=11, colour="muted")
        for row in (0, 1):
            sheet.label(_cell(panel, row, column).at(), _value(row, element))


def _draw_journey(sheet: Sheet, length: int, cores: int, tile_length: int) -> Scene:
    """On a narrow sheet, each core's share of GM stands above its UB."""
    share = ceil_div(length, cores)
    if not sheet.is_narrow:
        _draw_gm(sheet, "gm", Text("GM (global memory)", "GM（全局内存）"), range(length))
    for core in range(cores):
        if sheet.is_narrow and (own := piece(core, share, length)):
            _draw_gm(sheet, f"gm{core}", Text(f"GM: the share of core {core}", f"GM：核 {core} 的份额"), own)
        title, note = Text(f"UB of core {core}", f"核 {core} 的 UB"), Text("small and private", "容量小，本核私有")
        width = min(sheet.width, length * _CELL / cores - 20)
        _draw_memory(sheet, f"ub{core}", title, note, tile_length, width=width, new_row=core == 0)
    rounds = ceil_div(share, tile_length)
    sheet.step(
        Text(
            f"x1 and x2 lie in GM, but a core computes only in its own UB, which has room for {tile_length} of each.",
            f"x1 和 x2 在 GM 中，但核只能在自己的 UB 里计算，而 UB 只放得下每个张量的 {tile_length} 个元素。",
        ),
        Text(
            f"share = ⌈{length} / {cores}⌉ = {share};  tiles = ",
            f"每核份额 = ⌈{length} / {cores}⌉ = {share}；分块数 = ",
        )
        + f"⌈{share} / {tile_length}⌉ = {rounds}",
    )
    for index in range(rounds):
        part = piece(index, tile_length, share)
        tiles = {core: piece(core, share, length)[part.start : part.stop] for core in range(cores)}
        _draw_round(sheet, index, share, {core: tile for core, tile in tiles.items() if tile})
    title = Text("From GM to UB and back", "从 GM 到 UB，再回到 GM")
    return sheet.scene(title, "y = x1 + x2", poster=3 * min(2, rounds))


def _draw_round(sheet: Sheet, index: int, share: int, tiles: dict[int, range]) -> None:
    def places(tensor: str) -> Text:
        listed = [(core, f"{tensor}[{span_text(tile)}]") for core, tile in tiles.items()]
        return Text(*(";  ".join(f"{word} {core}: {place}" for core, place in listed) for word in ("core", "核")))

    load, add, store = (
        sheet.step(caption, places(tensor))
        for caption, tensor in (
            (
                Text(f"Load: each core copies its tile {index} from GM.", f"搬入：各核从 GM 拷入自己的分块 {index}。"),
                "x1",
            ),
            (Text("Compute: the vector unit adds, inside UB.", "计算：向量单元在 UB 内相加。"), "y"),
            (Text("Store: the sums go to GM, and UB is free again.", "搬出：结果写回 GM，UB 又空了出来。"), "y"),
        )
    )
    for core, tile in tiles.items():
        ub, held = f"ub{core}", range(len(tile))
        gm, first = (f"gm{core}", core * share) if sheet.is_narrow else ("gm", 0)
        columns = range(tile.start - first, tile.stop - first)
        for row in range(3):
            in_ub = range(add if row == 2 else load, store + 1)
            in_gm = since(store) if row == 2 else range(load, store + 1)
            sheet.rect(_cells(ub, row, held), owner_soft(core), "ink", steps=in_ub)
            sheet.rect(_cells(gm, row, columns), owner_soft(core), "ink", steps=in_gm, role=f"core {core}")
            for column, element in enumerate(tile):
                sheet.label(_cell(ub, row, column).at(), _value(row, element), steps=in_ub)
        for element in tile:
            sheet.label(_cell(gm, 2, element - first).at(), _value(2, element), steps=since(store), role="sum")
        below, above = _cells(gm, 2, columns).at(0.5, 1), _cells(ub, 0, held).at(0.9, 0)
        sheet.line(below, above, stroke="accent", weight=1.6, arrow=True, steps=only(load))
        sheet.line(above, below, stroke="accent", weight=1.6, arrow=True, steps=only(store))
        sheet.rect(_cells(ub, 2, held), stroke="accent", weight=2.5, steps=range(add, store + 1))
        sheet.rect(_cells(gm, 2, columns), stroke="accent", weight=2.5, steps=only(store))
        for row in (0, 1):
            sheet.rect(_cells(gm, row, columns), stroke="accent", weight=2.5, steps=only(load))


class Bar(NamedTuple):
    """One buffer, as it is drawn."""

    name: Text
    bytes: int
    colour: int


def draw_buffers(
    sheet: Sheet, panel: str, title: Text, buffers: Sequence[Bar], memory: str, capacity: int, scale: float
) -> Text:
    """Lay buffers along a memory in a panel of their own, and return whether they fit, in words."""
    room, need = Area(panel, 2, 18, capacity * scale, 36), 0
    sheet.rect(room, "faint")
    for name, size, colour in buffers:
        area = room._replace(x=room.x + need * scale, width=size * scale)
        sheet.rect(area, owner(colour), "ink", weight=0.8, role="buffer")
        wordings = (f"{name} · {size:,} B", str(name), f"{size:,} B")
        sheet.label(area.at(), first_that_fits(wordings, area.width - 4, 11), size=11, colour=on_owner(colour))
        sheet.spot(area, name + f": {size:,} B")
        need += size
    sheet.rect(room, stroke="ink", weight=2.5)
    sheet.label(Point(panel, max(100, room.x + room.width), 8), f"{memory}: {capacity:,} B ↓", size=11, anchor="end")
    if fits := need <= capacity:
        outcome = Text(f"fits, with {capacity - need:,} B to spare", f"放得下，还剩 {capacity - need:,} B")
    else:
        outcome = Text(f"does not fit: {need - capacity:,} B too many", f"放不下：超出 {need - capacity:,} B")
        over = Area(panel, room.x + room.width, room.y + room.height + 3, max(2, (need - capacity) * scale), 8)
        sheet.rect(over, "hatch", "bad", weight=1.5, role="overflow")
    colour_of_words = "good" if fits else "bad"
    sheet.label(Point(panel, 2, 76), outcome, anchor="start", bold=True, colour=colour_of_words, role="outcome")
    sheet.panel(panel, title, BAR + 4, 86, new_row=True)
    return outcome


def ub_budget(tile_length: int, *, dtype: Any = "float32", tensors: int = 1, ub_bytes: int = 196_608) -> View:
    """Lay a tile's buffers along UB, with one buffer for each tensor and with two."""
    tile_length, dtype = integer_within("tile_length", tile_length, 1, MAX_UB_BYTES), known_dtype(dtype)
    tensors, ub_bytes = integer_within("tensors", tensors, 1, 8), integer_within("ub_bytes", ub_bytes, 1, MAX_UB_BYTES)
    size, sheet = round_up(tile_length * ELEMENT_BYTES[dtype], BLOCK_BYTES), Sheet()
    scale = BAR / max(ub_bytes, 2 * tensors * size)
    for copies, title in (
        (1, Text("One buffer a tensor", "每个张量一个缓冲区")),
        (2, Text("Double buffering", "双缓冲")),
    ):
        panel, need = f"copies{copies}", copies * tensors * size
        buffers = [
            Bar(Text(f"tensor {tensor + 1}, buffer {copy + 1}", f"张量 {tensor + 1} 的缓冲区 {copy + 1}"), size, tensor)
            for tensor in range(tensors)
            for copy in range(copies)
        ]
        outcome, fits = draw_buffers(sheet, panel, title, buffers, "UB", ub_bytes, scale), need <= ub_bytes
        formula = f"{tensors} × {copies} × {size:,} B = {need:,} B {'≤' if fits else '>'} {ub_bytes:,} B"
        sheet.step(title + Text(": the tile ", "时，分块") + outcome + Text(".", "。"), formula)
    title = Text(f"A tile of {tile_length:,} {dtype} in UB", f"UB 中 {tile_length:,} 个 {dtype} 的分块")
    return View(sheet.scene(title, Text("tensors × buffers × bytes", "张量数 × 缓冲区数 × 字节数"), poster=1))
