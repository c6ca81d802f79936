"""The table of slabs by chunks, with the core of each tile."""

from ascendviz.core.boxes import corner, span_text
from ascendviz.core.text import Text
from ascendviz.operators.reduction.scene.focus import Focus
from ascendviz.operators.reduction.scene.labels import SIZE, elided, fitting_size
from ascendviz.scenes.lettering import first_that_fits
from ascendviz.scenes.model import Area, Point, on_owner, owner
from ascendviz.scenes.sheet import Sheet, since

_LEFT, _TOP, _WIDTH, _HEIGHT = 50, 15, 26, 24
_OVERHANG = 6  # of the last chunk's name
_TITLE = Text("{slabs.count:#slab} × {slabs.chunks:#chunk}", "{slabs.count} 个{noun} × {slabs.chunks} 个归约段")
_NOTE = Text("slabs ↓  chunks → · numbers are cores", "{noun} ↓  归约段 → · 数字为核号")
_TILE = Text(
    "slab {slab:d}, chunk {chunk:d} · core {core:d}, tile {index:d} · {reads}",
    "{noun} {slab:d}，归约段 {chunk:d} · 核 {core:d}，分块 {index:d} · {reads}",
)


def draw_tiles(
    sheet: Sheet, focus: Focus, kept_axis: str, dealt_step: int, *, new_row: bool = False
) -> dict[tuple[int, int], Area]:
    """Return where the drawn tiles are, by slab and chunk. Each joins the light "tile{slab},{chunk}"."""
    slabs, chunks = elided(focus.slabs.count, focus.slab, 6), elided(focus.slabs.chunks, focus.chunk, 7)
    for column, chunk in enumerate(chunks):
        is_last = column == len(chunks) - 1
        room = _WIDTH + 2 * _OVERHANG * (is_last and column > 0 and chunks[column - 1] is None)
        shortened = str(Text("last", "末段")) if is_last else f"…{str(chunk)[-3:]}"
        name = "⋯" if chunk is None else first_that_fits([f"#{chunk}", str(chunk)], room, 9) or shortened
        sheet.label(Point("tiles", _LEFT + (column + 0.5) * _WIDTH, 7), name, size=9, colour="muted", role="chunk_name")
    areas = {}
    for row, slab in enumerate(slabs):
        middle = Point("tiles", _LEFT - 4, _TOP + (row + 0.5) * _HEIGHT)
        if slab is None:
            sheet.label(middle, "⋮", size=SIZE, colour="muted", anchor="end")
            continue
        kept = focus.slabs.outputs_of(slab)
        name = first_that_fits([f"{kept_axis} = {span_text(kept)}", span_text(kept), f"{kept.start}:"], _LEFT - 4, 9)
        sheet.label(middle, name or f"{kept_axis} = …", size=9, colour="muted", anchor="end")
        for column, chunk in enumerate(chunks):
            area = Area("tiles", _LEFT + column * _WIDTH, _TOP + row * _HEIGHT, _WIDTH, _HEIGHT)
            if chunk is None:
                sheet.label(area.at(), "⋯", size=SIZE, colour="muted")
            else:
                areas[slab, chunk] = area
                _draw_tile(sheet, focus, slab, chunk, area, since(dealt_step))
    width, height = max(_LEFT + _WIDTH * len(chunks) + _OVERHANG, 215), _TOP + _HEIGHT * len(slabs) + 2
    note = _NOTE.format(noun=focus.slab_noun)
    sheet.panel("tiles", _TITLE.format(slabs=focus.slabs, noun=focus.slab_noun), width, height, note, new_row=new_row)
    return areas


def _draw_tile(sheet: Sheet, focus: Focus, slab: int, chunk: int, area: Area, dealt: range) -> None:
    core, index = focus.slabs.place_of(slab, chunk)
    sheet.rect(area, "cell", "grid")
    sheet.rect(area, owner(core), "ink", weight=0.8, steps=dealt)
    size = fitting_size(str(core), area.width)
    sheet.label(area.at(), str(core), size=size, colour=on_owner(core), steps=dealt, role="core")
    name, reads = f"tile{slab},{chunk}", focus.schedule.tile(core, index).reads
    sheet.light(name, (*sheet.lights.get(name, ()), area))
    words = _TILE.format(
        noun=focus.slab_noun, slab=slab, chunk=chunk, core=core, index=index, reads=", ".join(map(str, reads))
    )
    sheet.spot(area, words, [name], opens={"element": corner(reads[0].box)})
