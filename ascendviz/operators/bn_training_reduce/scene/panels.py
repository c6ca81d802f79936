"""The panels of the axes, of x and of the outputs."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from ascendviz.core.arithmetic import extent, piece
from ascendviz.core.boxes import Box, box_text, corner, point, span_text
from ascendviz.core.text import Text
from ascendviz.core.tiles import Axes
from ascendviz.operators.bn_training_reduce.rules import OUTPUTS, Reduction
from ascendviz.operators.bn_training_reduce.scene.example import CHUNK_STEP, FUSE_STEP, Example
from ascendviz.operators.reduction.scene.axes import Axis, draw_fusion
from ascendviz.operators.reduction.scene.labels import SIZE, fitting_size, number
from ascendviz.operators.reduction.slabs import Slabs
from ascendviz.scenes.arrange import arrange
from ascendviz.scenes.facets import Facets
from ascendviz.scenes.lettering import shape_text, text_width
from ascendviz.scenes.model import Area, Point, owner_soft
from ascendviz.scenes.sheet import Sheet, since

_X_WIDTH, _X_HEIGHT, _CELL = 440, 186, 24
_MAX_CHANNELS = 8


def tile_box(slabs: Slabs, slab: int, chunk: int) -> Box:
    """Return a tile on the fused axes."""
    rows, columns = slabs.reduced.block(chunk)
    return rows, slabs.outputs_of(slab), columns


def draw_axes(sheet: Sheet, x: Reduction) -> None:
    """Show the user's axes above, and what they fuse into below."""
    axis, rank = x.channel_axis, len(x.shape)
    groups = [("P", range(axis), x.before), ("C", range(axis, axis + 1), x.channels)]
    groups += [("Q", range(axis + 1, rank), x.after)] * (axis + 1 < rank)
    if x.channels == 1 and x.reduced:
        groups = [("Q", range(rank), x.reduced)]
    own = [Axis(name, x.shape[place], name == "C") for place, name in enumerate(x.axis_names)]
    fused = [Axis(name, size, name == "C", axes) for name, axes, size in groups]
    draw_fusion(sheet, Text(f"The axes of {x.format} fuse", f"{x.format} 合轴"), own, fused, FUSE_STEP)


def _window(example: Example, cell: float) -> Box:
    """Return as much of [P, C, Q] around the element as has room for numbers."""
    x, across, down = example.fused, max(2, int(_X_WIDTH // cell)), max(2, int(_X_HEIGHT // cell))
    if not x.is_tail_r:
        channels = min(x.channels, _MAX_CHANNELS, across)
        sizes = (down * max(1, across // (channels + 1)), channels, 1)
    elif x.rows == 1:
        sizes = (1, down, across - 1 if x.channels > 1 else (across - 2) * (down // 2) or 1)
    else:
        columns = x.row_length if x.row_length <= across else across // 2  # whole rows can be added up by eye
        sizes = (down, min(across // max(columns, 3), _MAX_CHANNELS) or 1, columns)
    row, column = divmod(example.position, x.row_length)
    places, shape = (row, example.channel, column), (x.rows, x.channels, x.row_length)
    return tuple(piece(place // size, size, total) for place, size, total in zip(places, sizes, shape, strict=True))


def draw_x(sheet: Sheet, example: Example, slabs: Slabs | None) -> tuple[Facets, int]:
    """Draw the values on the fused axes; return where they are, and the spot of the example's element."""
    x, fused = example.x, example.fused
    cell = max([_CELL, *(text_width(number(value), SIZE) + 5 for value in (example.values or ())[:500])])
    plane = (0, 1) if not fused.is_tail_r else (1, 2) if fused.rows == 1 else (0, 2)
    axes = Axes("x", (fused.rows, fused.channels, fused.row_length), ("P", "C", "Q"), plane)
    room: dict[str, Any] = {
        "width": _X_WIDTH + 30,
        "height": _X_HEIGHT + 16,
        "largest_cell": cell,
        "smallest_cell": cell / 2,
    }
    facets = arrange("x", axes, _window(example, cell), None, focus=None, **room)
    facets.draw_frames(sheet)
    by_channel, by_tile, pinned = defaultdict(list), defaultdict(list), 0
    for box, area in facets.cells():
        row, channel, column = corner(box)
        position = row * fused.row_length + column
        element, value = x.element_at(channel, position), number(example.value(channel, position))
        sheet.rect(area, "cell", "grid", weight=0.6)
        sheet.label(area.at(), value, size=fitting_size(value, area.width), role="value")
        by_channel[channel].append(area)
        words: Text | str = f"{box_text('x', point(element))} = {value} → sum[{channel}], square_sum[{channel}]"
        lights = [f"sum{channel}"]
        if slabs is not None:
            slab, chunk = slabs.slab_of(channel), slabs.chunk_of(position)
            core, index = slabs.place_of(slab, chunk)
            sheet.rect(area, owner_soft(core), "grid", weight=0.6, steps=since(CHUNK_STEP))
            by_tile[slab, chunk].append(area)
            words += Text(f" · core {core}, tile {index}", f" · 核 {core}，分块 {index}")
            lights.append(f"tile{slab},{chunk}")
        spot = sheet.spot(area, words, lights, key=",".join(map(str, element)), opens={"element": element})
        pinned = spot if element == example.element else pinned
    for channel, areas in by_channel.items():
        sheet.light(f"channel{channel}", areas)
    for (slab, chunk), areas in by_tile.items():
        assert slabs is not None
        sheet.light(f"tile{slab},{chunk}", areas)
        for outline in facets.areas(tile_box(slabs, slab, chunk)):
            sheet.rect(outline, stroke="ink", weight=1.2, steps=since(CHUNK_STEP))
    title = Text("x {shape} as [P, C, Q] = {fused}", "x {shape}，视为 [P, C, Q] = {fused}")
    title = title.format(shape=shape_text(x.shape), fused=list(axes.shape))
    sample = Text(" · sample values", " · 示例数值") if example.values is None else ""
    sheet.panel("x", title, max(facets.width, 300), facets.height, facets.describe() + sample)
    return facets, pinned


def draw_outputs(
    sheet: Sheet, x: Reduction, channels: range, text_of: Callable[[int, int], str], steps: tuple[int, int]
) -> dict[int, Area]:
    """Draw both outputs, each filled from its step on; `text_of` takes a channel and the power that is summed."""
    left, top, width, height = text_width(str(channels[-1]), 9) + 8, 17, 78, 20
    rows = {}
    for column, name in enumerate(OUTPUTS):
        sheet.label(Point("outputs", left + (column + 0.5) * width, 8), name, size=SIZE)
    for row, channel in enumerate(channels):
        rows[channel] = Area("outputs", left, top + row * height, 2 * width, height)
        sheet.label(rows[channel].at(0).moved(-4), str(channel), size=9, colour="muted", anchor="end")
        texts = [text_of(channel, power) for power in (1, 2)]
        for column, (name, text, step) in enumerate(zip(OUTPUTS, texts, steps, strict=True)):
            area = rows[channel]._replace(x=left + column * width, width=width)
            sheet.rect(area, "cell", "grid")
            sheet.label(area.at(), text, size=fitting_size(text, width), steps=since(step), role=name)
        sheet.light(f"sum{channel}", [rows[channel]])
        words = ", ".join(f"{name}[{channel}] = {text}" for name, text in zip(OUTPUTS, texts, strict=True))
        sheet.spot(rows[channel], words, [f"channel{channel}"] * bool(x.reduced))
    note = "C ↓"
    if extent(channels) < x.channels:
        note += str(Text(f" · only C = {span_text(channels)} is shown", f" · 仅显示 C = {span_text(channels)}"))
    title = Text("Outputs ", "输出 ") + f"({x.channels},)"
    sheet.panel("outputs", title, left + 2 * width + 2, top + height * len(channels) + 2, note)
    return rows
