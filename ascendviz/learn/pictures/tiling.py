"""A user's own tiling in the tile view, with its fault marked."""

from collections.abc import Sequence
from math import prod

from ascendviz.core.boxes import Box, box_text, clip, corner, hull, subtract, volume, whole
from ascendviz.core.platform import Platform, count_of_cores
from ascendviz.core.text import Text, counted, joined, sentence_start
from ascendviz.core.tiles import Axes, Tile
from ascendviz.learn.answer import Answer, Shape
from ascendviz.learn.buffers import Need
from ascendviz.learn.cover import first_miscovered
from ascendviz.learn.faults import Fault
from ascendviz.learn.pictures.memory import BAR, Bar, draw_buffers
from ascendviz.learn.rules import Rules
from ascendviz.render.view import View
from ascendviz.scenes.arrange import arrange
from ascendviz.scenes.lens import Lens
from ascendviz.scenes.lettering import first_that_fits, shape_text
from ascendviz.scenes.model import Area, Label, Mark, owner
from ascendviz.scenes.outlines import outline, visible
from ascendviz.scenes.sheet import Sheet, only
from ascendviz.scenes.tile_map import PANEL, Part, TileMap
from ascendviz.scenes.tile_words import compact

TITLE = Text("Your tiling", "你的切分")
MOST_DRAWN, _MOST_LANES = 48, 12
_BEYOND = 16  # elements drawn outside the tensor, or a quarter of its size if that is more
_LANE_PITCH, _NAME_WIDTH, _TRACK = 24, 72, 130


def draw_answer(answer: Answer, shape: Shape, chip: Platform, rules: Rules, fault: Fault | None = None) -> View:
    """Draw the tiles one by one. Of more than MOST_DRAWN, draw those nearest to the fault, or else the first."""
    sheet, place = Sheet(), fault.place if fault else None
    if not rules.barrier and not place:  # a fault's message counts blocks, so its picture does too
        answer = Answer(answer.shape, tuple(map(tuple, answer.queued(rules.cores(chip)))))
    tile_map, place = _tile_map(answer, list(answer.tiles()), place)
    done_at = [sheet.step(_caption(answer, part)) for part in tile_map.parts]
    for area in tile_map.facets.areas(whole(answer.shape)):
        sheet.rect(area, "cell")
    tile_map.draw(sheet, None, done_at)
    del sheet.panels[-1]  # its title has the shape with the overrun
    sheet.panel(
        PANEL, f"y {shape_text(shape)}", tile_map.facets.width, tile_map.facets.height, _note(answer, shape, tile_map)
    )
    for step, part in zip(done_at, tile_map.parts, strict=True):
        areas = [visible(area) for area in tile_map.part_areas(part)]
        outline(sheet, areas, "ink", weight=2.5, steps=only(step), role="tile")
        for area in areas:
            sheet.spot(area, _caption(answer, part), [f"lane {part.core}"])
    for outside in subtract(tile_map.facets.window, whole(answer.shape)):
        for area in tile_map.facets.areas(outside):
            sheet.rect(area, "hatch", role="outside")
    _draw_lanes(sheet, answer, rules.cores(chip), rules, tile_map, place)
    if fault and place:
        _mark(sheet, [visible(area) for area in tile_map.facets.areas(place)], fault)
    if fault and fault.need:
        _draw_need(sheet, fault.need)
    poster = sheet.step(fault.headline if fault else _summary(answer, chip, rules))
    title = TITLE + (" · " + _name_of(fault) if fault else "")
    return View(sheet.scene(title, f"{rules.dtype} · " + rules.describe(chip), poster=poster))


def _name_of(fault: Fault) -> Text:
    return Text("lost tail", "尾块丢失") if fault.is_lost_tail else fault.label


def _draw_need(sheet: Sheet, need: Need) -> None:
    bars = []
    for number, buffer in enumerate(need.inside):
        if buffer.copies * len(need.inside) > MOST_DRAWN:
            bars.append(Bar(f"{buffer.copies} × " + buffer.title, buffer.copies * buffer.bytes, number))
        else:
            bars += [Bar(buffer.title, buffer.bytes, number)] * buffer.copies
    title = Text(f"That tile's buffers in {need.memory}", f"该分块在 {need.memory} 中的缓冲区")
    draw_buffers(sheet, "memory", title, bars, need.memory, need.capacity, BAR / need.bytes)


def _tile_map(answer: Answer, tiles: list[tuple[int, int, Box]], place: Box | None) -> tuple[TileMap, Box | None]:
    """Lay out the whole tensor or, if it has too many tiles, those nearest to `place`; and cut `place` to fit."""
    tensor = tuple(range(max(1, size)) for size in answer.shape)
    reach = tuple(range(-max(_BEYOND, size // 4), size + max(_BEYOND, size // 4)) for size in answer.shape)
    if place and not (place := clip(place, reach)):  # the tile is too far off to draw, so mark where it is missing
        inside = [part for _, _, box in tiles if (part := clip(box, tensor))]
        place, _ = first_miscovered(answer.shape, inside) or (None, [])
    focus = corner(place or tensor)
    near = [(core, index, part) for core, index, box in tiles if (part := clip(box, reach))]
    is_whole = len(near) <= MOST_DRAWN
    near = sorted(near, key=lambda tile: _distance(tile[2], focus))[:MOST_DRAWN]
    parts = [Part(core, [box], Tile(core, index, (), (), False, 0, 0)) for core, index, box in near]
    parts.sort(key=lambda part: (part.tile.index if part.tile else 0, part.core))
    boxes = [*(box for _, _, box in near), *([place] if place else [])]
    window = hull([*boxes, *[tensor] * is_whole])
    axes = Axes.numbered("y", tuple(span.stop for span in window))
    facets = arrange(PANEL, axes, window, boxes or None, width=540, height=330, largest_cell=32, focus=focus)
    return TileMap(Lens.plain(axes), facets, [part for part in parts if facets.areas(part.boxes[0])]), place


def _distance(box: Box, focus: Sequence[int]) -> int:
    return sum(max(0, span.start - at, at - span[-1]) for span, at in zip(box, focus, strict=True))


def _note(answer: Answer, shape: Shape, tile_map: TileMap) -> Text:
    window, parts = tile_map.facets.window, [Text("coloured by the core that owns it", "按负责的核着色")]
    if answer.shape != shape:
        parts.append(Text("flattened", "已展平"))
    if len(answer.shape) > 1:
        parts.append(tile_map.facets.describe())
    elif prod(answer.shape) and subtract(whole(answer.shape), window):
        parts.append(Text(f"only {box_text('y', window)} is shown", f"仅显示 {box_text('y', window)}"))
    if subtract(window, whole(answer.shape)):
        parts.append(Text("hatched: outside the tensor", "斜线：张量之外"))
    return joined(" · ", parts)


def _caption(answer: Answer, part: Part) -> Text:
    index = part.tile.index if part.tile else 0
    box = answer.cores[part.core][index]
    return Text(
        f"Core {part.core}, tile {index:,} writes {box_text('y', box)}: {counted(volume(box), 'element')}.",
        f"核 {part.core} 的分块 {index:,} 写出 {box_text('y', box)}：{volume(box):,} 个元素。",
    )


def _summary(answer: Answer, chip: Platform, rules: Rules) -> Text:
    cores, named = [core for core, _, _ in answer.tiles()], count_of_cores(rules.cores(chip), rules.core_noun)
    most = max((sum(map(volume, boxes)) for boxes in answer.cores), default=0)
    return Text(
        f"{counted(len(cores), 'tile')} on {len({*cores})} of {named.en}; the busiest has {counted(most, 'element')}.",
        f"共 {len(cores):,} 个分块，{named.zh}中 {len({*cores})} 个在工作；最忙的核有 {most:,} 个元素。",
    )


def _is_covered(mark: Mark, area: Area) -> bool:
    """Labels are painted last, so those of the tiles under a fault would show through it."""
    if not isinstance(mark, Label) or mark.point.panel != area.panel:
        return False
    return (
        area.x - 1 <= mark.point.x <= area.x + area.width + 1 and area.y - 1 <= mark.point.y <= area.y + area.height + 1
    )


def _mark(sheet: Sheet, areas: list[Area], fault: Fault) -> None:
    for area in areas:
        if fault.kind in ("gap", "overlap"):
            sheet.marks = [mark for mark in sheet.marks if not _is_covered(mark, area)]
            sheet.rect(area, "bad_soft")
            wordings = (str(_name_of(fault)), "?" if fault.kind == "gap" else "×2")
            sheet.label(area.at(), first_that_fits(wordings, area.width - 2, 11), size=11, colour="bad", bold=True)
        sheet.rect(area, stroke="paper", weight=6)
        sheet.rect(area, stroke="bad", weight=3, role="fault")
        sheet.spot(area, fault.message)


def _draw_lanes(sheet: Sheet, answer: Answer, count: int, rules: Rules, tile_map: TileMap, place: Box | None) -> None:
    """Give each core a bar as long as its load. Of many cores, show the ends and those at the fault."""
    total = max(count, len(answer.cores))
    loads = [sum(map(volume, boxes)) for boxes in answer.cores] + [0] * (total - len(answer.cores))
    at_fault = [part.core for part in tile_map.parts if place and clip(part.boxes[0], place)][:2]
    telling = {*range(6), *at_fault, loads.index(max(loads)), count - 1, min(count, total - 1), total - 1}
    cores = range(total) if total <= _MOST_LANES else sorted(telling)
    for row, core in enumerate(cores):
        track, is_missing = Area("lanes", _NAME_WIDTH, row * _LANE_PITCH + 2, _TRACK, 19), core >= count
        colour = "bad" if is_missing and rules.barrier else "ink" if loads[core] else "muted"
        name = f"block {core}" if is_missing else Text(f"core {core}", f"核 {core}")
        sheet.label(track.at(0).moved(-5), name, size=11, anchor="end", colour=colour)
        sheet.rect(track, "faint", "grid", weight=0.6, role="lane" if loads[core] else "idle")
        if loads[core]:
            sheet.rect(track._replace(width=max(2, _TRACK * loads[core] / max(loads))), owner(core), "ink", weight=0.7)
        else:
            sheet.cross(track, stroke="grid")
        if is_missing and rules.barrier:
            sheet.rect(track, "hatch", "bad", weight=2.5, role="queued")
        words = Text("queued", "排队") if is_missing else compact(loads[core]) if loads[core] else Text("idle", "空闲")
        sheet.label(track.at(1).moved(5), words, size=11, anchor="start", colour=colour)
        sheet.light(f"lane {core}", [track])
        owned = [area for part in tile_map.parts if part.core == core for area in tile_map.part_areas(part)]
        line = Text(f"Core {core} has {counted(loads[core], 'element')}.", f"核 {core} 有 {loads[core]:,} 个元素。")
        sheet.spot(track, line, [sheet.light(f"share {core}", owned)])
    for part in tile_map.parts:
        sheet.lights.setdefault(f"lane {part.core}", ())
    note = Text("elements on each", "各核的元素数")
    if hidden := total - len(cores):
        note += Text(f" · {hidden:,} left out", f" · 省略了 {hidden:,} 个核")
    title = Text("{Core}s ({count})", "{Core}（{count} 个）").format(Core=sentence_start(rules.core_noun), count=count)
    sheet.panel("lanes", title, _NAME_WIDTH + _TRACK + 76, len(cores) * _LANE_PITCH + 2, note)
