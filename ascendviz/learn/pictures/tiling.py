"""A user's own tiling in the tile view, with its fault marked."""

from collections.abc import Sequence
from math import prod

from ascendviz.core.boxes import Box, box_text, clip, corner, hull, subtract, volume, whole
from ascendviz.core.platform import Platform
from ascendviz.core.text import Text, counted, joined
from ascendviz.core.tiles import Axes, Tile
from ascendviz.learn.answer import Answer, Shape
from ascendviz.learn.faults import Fault, Rules
from ascendviz.render.view import View
from ascendviz.scenes.arrange import arrange
from ascendviz.scenes.lens import Lens
from ascendviz.scenes.lettering import first_that_fits, shape_text
from ascendviz.scenes.model import Area, Label, Mark, owner
from ascendviz.scenes.outlines import outline, visible
from ascendviz.scenes.sheet import Sheet, only
from ascendviz.scenes.tile_map import PANEL, Part, TileMap
from ascendviz.scenes.tile_words import compact

_MOST_TILES, _MOST_LANES = 48, 12
_BEYOND = 16  # elements drawn outside the tensor, or a quarter of its size if that is more
_LANE_PITCH, _NAME_WIDTH, _TRACK = 24, 58, 130


def draw_answer(answer: Answer, shape: Shape, chip: Platform, rules: Rules, fault: Fault | None = None) -> View:
    sheet, place = Sheet(), fault.place if fault else None
    tiles = list(answer.tiles())
    tile_map, place = _tile_map(answer, tiles, place)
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
    _draw_lanes(sheet, answer, chip, tile_map, place)
    if fault and place:
        _mark(sheet, [visible(area) for area in tile_map.facets.areas(place)], fault)
    poster = sheet.step(fault.message if fault else _summary(answer, chip))
    title = Text("Your tiling", "你的切分") + (" · " + fault.label if fault else "")
    return View(sheet.scene(title, f"{rules.dtype} · " + chip.describe(), poster=poster))


def _tile_map(answer: Answer, tiles: list[tuple[int, int, Box]], place: Box | None) -> tuple[TileMap, Box | None]:
    """Lay out the whole tensor or, if it has too many tiles, those nearest to `place`; and cut `place` to fit."""
    tensor = tuple(range(max(1, size)) for size in answer.shape)
    reach = tuple(range(-max(_BEYOND, size // 4), size + max(_BEYOND, size // 4)) for size in answer.shape)
    place = place and clip(place, reach)
    focus = corner(place or tensor)
    near = [(core, index, part) for core, index, box in tiles if (part := clip(box, reach))]
    is_whole = len(near) <= _MOST_TILES
    near = sorted(near, key=lambda tile: _distance(tile[2], focus))[:_MOST_TILES]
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


def _summary(answer: Answer, chip: Platform) -> Text:
    cores = [core for core, _, _ in answer.tiles()]
    most = max((sum(map(volume, boxes)) for boxes in answer.cores), default=0)
    return Text(
        f"{counted(len(cores), 'tile')} on {len({*cores})} of {counted(chip.cores, 'core')}; the busiest has "
        f"{counted(most, 'element')}.",
        f"共 {len(cores):,} 个分块，{chip.cores} 个核中 {len({*cores})} 个在工作；最忙的核有 {most:,} 个元素。",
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
            wordings = (str(fault.label), "?" if fault.kind == "gap" else "×2")
            sheet.label(area.at(), first_that_fits(wordings, area.width - 2, 11), size=11, colour="bad", bold=True)
        sheet.rect(area, stroke="paper", weight=6)
        sheet.rect(area, stroke="bad", weight=3, role="fault")
        sheet.spot(area, fault.message)


def _draw_lanes(sheet: Sheet, answer: Answer, chip: Platform, tile_map: TileMap, place: Box | None) -> None:
    """Give each core a bar as long as its load. Of many cores, show the ends and those at the fault."""
    total = max(chip.cores, len(answer.cores))
    loads = [sum(map(volume, boxes)) for boxes in answer.cores] + [0] * (total - len(answer.cores))
    at_fault = [part.core for part in tile_map.parts if place and clip(part.boxes[0], place)][:2]
    telling = {*range(6), *at_fault, loads.index(max(loads)), chip.cores - 1, min(chip.cores, total - 1), total - 1}
    cores = range(total) if total <= _MOST_LANES else sorted(telling)
    for row, core in enumerate(cores):
        track, is_missing = Area("lanes", _NAME_WIDTH, row * _LANE_PITCH + 2, _TRACK, 19), core >= chip.cores
        colour = "bad" if is_missing else "ink" if loads[core] else "muted"
        sheet.label(track.at(0).moved(-5), Text(f"core {core}", f"核 {core}"), size=11, anchor="end", colour=colour)
        sheet.rect(track, "faint", "grid", weight=0.6, role="lane" if loads[core] else "idle")
        if loads[core]:
            sheet.rect(track._replace(width=max(2, _TRACK * loads[core] / max(loads))), owner(core), "ink", weight=0.7)
        else:
            sheet.cross(track, stroke="grid")
        if is_missing:
            sheet.rect(track, "hatch", "bad", weight=2.5, role="no such core")
        words = (
            Text("no such core", "没有此核")
            if is_missing
            else compact(loads[core])
            if loads[core]
            else Text("idle", "空闲")
        )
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
    title = Text(f"Cores ({chip.cores})", f"各核（{chip.cores} 个）")
    sheet.panel("lanes", title, _NAME_WIDTH + _TRACK + 76, len(cores) * _LANE_PITCH + 2, note)
