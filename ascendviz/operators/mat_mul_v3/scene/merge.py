"""Stream-K's merge: the slots of one shared block, and the vector cores that add them up."""

from ascendviz.core.arithmetic import extent
from ascendviz.core.boxes import Box, box_text, span_text
from ascendviz.operators.mat_mul_v3.ascend950.kernel import CubeKernel
from ascendviz.operators.mat_mul_v3.scene import words
from ascendviz.operators.mat_mul_v3.scene.core_diagram import WIDTH
from ascendviz.operators.mat_mul_v3.scene.matrices import Matrices
from ascendviz.operators.mat_mul_v3.scene.rounds import write_number
from ascendviz.scenes.model import Area
from ascendviz.scenes.outlines import visible
from ascendviz.scenes.palette import Palette
from ascendviz.scenes.sheet import Sheet, only, since
from ascendviz.scenes.tile_words import core_name

_MOST_SLOTS = 3
_HEIGHT, _SIGN = 60, 22  # px


def play_merge(sheet: Sheet, matrices: Matrices, kernel: CubeKernel, written_at: int, palette: Palette) -> None:
    """Add the merge's step and its panel. The slots fill at step `written_at`."""
    window = kernel.window
    blocks, parts = list(window.left_over()), window.sharers
    slices = [rows for rows in kernel.merge_slices(blocks[0]) if rows]
    slots = list(range(parts)) if parts <= _MOST_SLOTS else [0, 1, parts - 1]
    terms = [f"workspace[{slot}]" for slot in slots]
    terms[2:2] = ["…"] * (parts > _MOST_SLOTS)
    caption = words.MERGE.format(parts=parts, helpers=len(slices), rows=extent(slices[0]))
    step = sheet.step(caption, f"{box_text('y', blocks[0][:2])} = {' + '.join(terms)}")
    for block in filter(matrices.shows, blocks):
        sheet.rect(visible(matrices.y(block)), stroke="ink", weight=3, steps=only(step), role="merged")
    pitch = (WIDTH - 2 + _SIGN) / (len(slots) + 1)
    result = Area("merge", 1 + len(slots) * pitch, 1, pitch - _SIGN, _HEIGHT)
    for place, slot in enumerate(slots):
        area = Area("merge", 1 + place * pitch, 1, pitch - _SIGN, _HEIGHT)
        sheet.rect(area, "faint", "muted", dashed=True)
        sheet.rect(area, palette.fill(slot), "black", steps=since(written_at), role="slot")
        for steps, colour in ((range(written_at), "muted"), (since(written_at), palette.text(slot))):
            write_number(sheet, area._replace(y=-7), [str(core_name(slot))], steps, colour)
            write_number(sheet, area._replace(y=9), [f"K {span_text(window.shares[slot][2])}"], steps, colour)
        sheet.fly(step, area, result, colour="good")
        sign = "=" if slot == parts - 1 else "+" if slots[place + 1] == slot + 1 else "+…+"
        sheet.label(area.at(1).moved(_SIGN / 2), sign, size=14 if len(sign) == 1 else 9, bold=True)
    _draw_result(sheet, result, blocks[0], slices, step)
    note = words.SLOTS.format(block=box_text("y", blocks[0][:2]))
    sheet.panel("merge", words.WORKSPACE, WIDTH, _HEIGHT + 2, note)


def _draw_result(sheet: Sheet, area: Area, block: Box, slices: list[range], step: int) -> None:
    sheet.rect(area, "faint", "muted", dashed=True)
    sheet.label(area.at(), "y", colour="muted", steps=range(step))
    scale = area.height / extent(block[0])
    for core, rows in enumerate(slices):
        band = area._replace(y=area.y + (rows.start - block[0].start) * scale, height=extent(rows) * scale)
        sheet.rect(band, "good_soft", "good", weight=0.6, steps=since(step), delay=1, role="slice")
        name = str(words.VECTOR_CORE.format(core=core))
        write_number(sheet, band, [name, str(core)], since(step))
        sheet.spot(band, f"{name}: {box_text('y', (rows, block[1]))}")
