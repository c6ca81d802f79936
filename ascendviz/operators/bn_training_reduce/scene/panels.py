"""The panels that every story of a reduction has: the axes, x, the tiles and the outputs."""

from collections import defaultdict
from collections.abc import Callable

from ascendviz.core.arithmetic import extent, piece
from ascendviz.core.boxes import Box, box_text, corner, point, span_text
from ascendviz.core.text import Text, counted
from ascendviz.core.tiles import Axes
from ascendviz.operators.bn_training_reduce.rules import OUTPUTS, Reduction
from ascendviz.operators.bn_training_reduce.schedule import ChunkSchedule
from ascendviz.operators.bn_training_reduce.story import CHUNK_STEP, FUSE_STEP, Story, elided, number
from ascendviz.scenes.arrange import arrange
from ascendviz.scenes.facets import Facets
from ascendviz.scenes.lettering import first_that_fits, shape_text, text_width
from ascendviz.scenes.model import Area, Point, on_owner, owner, owner_soft
from ascendviz.scenes.sheet import Sheet, only, since

SIZE = 11
_X_WIDTH, _X_HEIGHT, _CELL = 440, 186, 24
_MAX_CHANNELS = 8
_AXES_WIDTH = 196
_OVERHANG = 6  # of the last chunk's name


def fitting_size(text: str, width: float) -> float:
    return min(SIZE, (width - 3) / text_width(text or " ", 1))


def draw_axes(sheet: Sheet, x: Reduction) -> None:
    """Show the user's axes above, and what they fuse into below."""
    axis, rank = x.channel_axis, len(x.shape)
    groups = [("P", range(axis), x.before), ("C", range(axis, axis + 1), x.channels)]
    groups += [("Q", range(axis + 1, rank), x.after)] * (axis + 1 < rank)
    if x.channels == 1 and x.reduced:
        groups = [("Q", range(rank), x.reduced)]
    pitch = _AXES_WIDTH / rank

    def box(axes: range, top: float, name: str, size: int) -> Area:
        area = Area("axes", 1 + axes.start * pitch, top, len(axes) * pitch - 4, 34)
        sheet.rect(area, "accent_soft" if name == "C" else "cell", "accent" if name == "C" else "grid", radius=4)
        sheet.label(area.at().moved(down=-7), name, bold=True)
        sheet.label(area.at().moved(down=8), str(size), size=fitting_size(str(size), area.width), role="axis_size")
        return area

    above = [box(range(place, place + 1), 1, name, x.shape[place]) for place, name in enumerate(x.axis_names)]
    for name, axes, size in groups:
        fused = box(axes, 62, name, size)
        for place in axes:
            start = above[place].at(0.5, 1)
            sheet.line(start, Point("axes", (start.x + fused.at().x) / 2, fused.y), stroke="muted", arrow=True)
        sheet.label(fused.at(0.5, 1).moved(down=11), "A" if name == "C" else "R", bold=True, role="axis_kind")
    key = Text("A is kept; R is added up.", "A 轴保留；R 轴归约。")
    sheet.label(Point("axes", 1, 127), key, size=SIZE, colour="muted", anchor="start")
    whole = Area("axes", 0, 0, _AXES_WIDTH - 2, 116).grown(2)
    sheet.rect(whole, stroke="accent", weight=2, radius=5, steps=only(FUSE_STEP))
    sheet.panel("axes", Text(f"The axes of {x.format} fuse", f"{x.format} 合轴"), _AXES_WIDTH, 136)


def _window(story: Story, cell: float) -> Box:
    """Return as much of [P, C, Q] around the element as has room for numbers."""
    x, across, down = story.fused, max(2, int(_X_WIDTH // cell)), max(2, int(_X_HEIGHT // cell))
    if not x.is_tail_r:
        channels = min(x.channels, _MAX_CHANNELS, across)
        sizes = (down * max(1, across // (channels + 1)), channels, 1)
    elif x.rows == 1:
        sizes = (1, down, across - 1 if x.channels > 1 else (across - 2) * (down // 2) or 1)
    else:
        columns = x.row_length if x.row_length <= across else across // 2  # whole rows can be added up by eye
        sizes = (down, min(across // max(columns, 3), _MAX_CHANNELS) or 1, columns)
    row, column = divmod(story.position, x.row_length)
    places, shape = (row, story.channel, column), (x.rows, x.channels, x.row_length)
    return tuple(piece(place // size, size, total) for place, size, total in zip(places, sizes, shape, strict=True))


def draw_x(sheet: Sheet, story: Story, schedule: ChunkSchedule | None) -> tuple[Facets, int]:
    """Draw the values on the fused axes; return where they are, and the spot of the story's element."""
    x, fused = story.x, story.fused
    cell = max([_CELL, *(text_width(number(value), SIZE) + 5 for value in (story.values or ())[:500])])
    plane = (0, 1) if not fused.is_tail_r else (1, 2) if fused.rows == 1 else (0, 2)
    axes = Axes("x", (fused.rows, fused.channels, fused.row_length), ("P", "C", "Q"), plane)
    room = {"width": _X_WIDTH + 30, "height": _X_HEIGHT + 16, "largest_cell": cell, "smallest_cell": cell / 2}
    facets = arrange("x", axes, _window(story, cell), None, focus=None, **room)
    facets.draw_frames(sheet)
    by_channel, by_tile, pinned = defaultdict(list), defaultdict(list), 0
    for box, area in facets.cells():
        row, channel, column = corner(box)
        position = row * fused.row_length + column
        element, value = x.element_at(channel, position), number(story.value(channel, position))
        sheet.rect(area, "cell", "grid", weight=0.6)
        sheet.label(area.at(), value, size=fitting_size(value, area.width), role="value")
        by_channel[channel].append(area)
        words: Text | str = f"{box_text('x', point(element))} = {value} → sum[{channel}], square_sum[{channel}]"
        lights = [f"sum{channel}"]
        if schedule is not None:
            slab, chunk = channel // schedule.slab, schedule.chunk_of(position)
            core, index = schedule.place_of(slab, chunk)
            sheet.rect(area, owner_soft(core), "grid", weight=0.6, steps=since(CHUNK_STEP))
            by_tile[slab, chunk].append(area)
            words += Text(f" · core {core}, tile {index}", f" · 核 {core}，分块 {index}")
            lights.append(f"tile{slab},{chunk}")
        spot = sheet.spot(area, words, lights, key=",".join(map(str, element)), opens={"element": element})
        pinned = spot if element == story.element else pinned
    for channel, areas in by_channel.items():
        sheet.light(f"channel{channel}", areas)
    for (slab, chunk), areas in by_tile.items():
        assert schedule is not None
        sheet.light(f"tile{slab},{chunk}", areas)
        for outline in facets.areas(story.tile_box(schedule, slab, chunk)):
            sheet.rect(outline, stroke="ink", weight=1.2, steps=since(CHUNK_STEP))
    title = f"x {shape_text(x.shape)}" + Text(" as ", "，视为 ") + f"[P, C, Q] = {list(axes.shape)}"
    sample = Text(" · sample values", " · 示例数值") if story.values is None else ""
    sheet.panel("x", title, max(facets.width, 300), facets.height, facets.describe() + sample)
    return facets, pinned


def draw_tiles(sheet: Sheet, story: Story, schedule: ChunkSchedule) -> dict[tuple[int, int], Area]:
    """Draw slabs by chunks with the core of each tile, and return where the drawn ones are."""
    slabs = elided(schedule.slabs, story.channel // schedule.slab, 6)
    chunks = elided(schedule.chunks, schedule.chunk_of(story.position), 7)
    left, top, width, height = 50, 15, 26, 24
    for column, chunk in enumerate(chunks):
        is_last = column == len(chunks) - 1
        room = width + 2 * _OVERHANG * (is_last and column > 0 and chunks[column - 1] is None)
        shortened = str(Text("last", "末段")) if is_last else f"…{str(chunk)[-3:]}"
        name = "⋯" if chunk is None else first_that_fits([f"#{chunk}", str(chunk)], room, 9) or shortened
        sheet.label(Point("tiles", left + (column + 0.5) * width, 7), name, size=9, colour="muted", role="chunk_name")
    areas = {}
    for row, slab in enumerate(slabs):
        middle = Point("tiles", left - 4, top + (row + 0.5) * height)
        if slab is None:
            sheet.label(middle, "⋮", size=SIZE, colour="muted", anchor="end")
            continue
        channels = schedule.channels_of(range(slab, slab + 1))
        name = first_that_fits([f"C = {span_text(channels)}", span_text(channels), f"{channels.start}:"], left - 4, 9)
        sheet.label(middle, name or "C = …", size=9, colour="muted", anchor="end")
        for column, chunk in enumerate(chunks):
            area = Area("tiles", left + column * width, top + row * height, width, height)
            if chunk is None:
                sheet.label(area.at(), "⋯", size=SIZE, colour="muted")
            else:
                areas[slab, chunk] = area
                _draw_tile(sheet, story, schedule, slab, chunk, area)
    title = Text(
        f"{counted(schedule.slabs, 'slab')} × {counted(schedule.chunks, 'chunk')}",
        f"{schedule.slabs:,} 个通道段 × {schedule.chunks:,} 个归约段",
    )
    note = Text("slabs ↓  chunks → · numbers are cores", "通道段 ↓  归约段 → · 数字为核号")
    sheet.panel("tiles", title, max(left + width * len(chunks) + _OVERHANG, 215), top + height * len(slabs) + 2, note)
    return areas


def _draw_tile(sheet: Sheet, story: Story, schedule: ChunkSchedule, slab: int, chunk: int, area: Area) -> None:
    core, index = schedule.place_of(slab, chunk)
    sheet.rect(area, "cell", "grid")
    sheet.rect(area, owner(core), "ink", weight=0.8, steps=since(CHUNK_STEP))
    size = fitting_size(str(core), area.width)
    sheet.label(area.at(), str(core), size=size, colour=on_owner(core), steps=since(CHUNK_STEP), role="core")
    name = f"tile{slab},{chunk}"
    sheet.light(name, (*sheet.lights.get(name, ()), area))
    words = Text(
        f"slab {slab}, chunk {chunk} · core {core}, tile {index} · ",
        f"通道段 {slab}，归约段 {chunk} · 核 {core}，分块 {index} · ",
    )
    reads = schedule.tile(core, index).reads
    sheet.spot(area, words + ", ".join(map(str, reads)), [name], opens={"element": corner(reads[0].box)})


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
