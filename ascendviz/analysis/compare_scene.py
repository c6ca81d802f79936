"""An output's mismatches, drawn over the tiles view."""

from dataclasses import replace
from functools import partial

import numpy as np

from ascendviz.analysis.blame import Blame, SlabBlame
from ascendviz.analysis.verdict import Verdict, tile_line
from ascendviz.core.arithmetic import unravel
from ascendviz.core.boxes import corner, point
from ascendviz.core.plan import Plan
from ascendviz.core.text import Text
from ascendviz.scenes import tiles
from ascendviz.scenes.facets import Facets
from ascendviz.scenes.kinds import with_notice
from ascendviz.scenes.lettering import shape_text, text_width
from ascendviz.scenes.model import Area, Label, Mark, Options, Scene, Step
from ascendviz.scenes.outlines import outline, visible
from ascendviz.scenes.partner_map import PartnerMap
from ascendviz.scenes.sheet import Sheet, only
from ascendviz.scenes.tile_map import PANEL, TileMap
from ascendviz.scenes.tile_words import core_line

_MOST_ELEMENTS, _MOST_TILES, _MOST_STEPS = 6000, 400, 24
_FEW_TILES, _MANY_TILES = 8, 72
_RING = 26  # px, around a fault too small to find by eye
_CROSSED_FROM = 8  # px
# The owner is the same all along an axis that lies behind the cells, but mismatches are not.
_SAME_BEHIND, _ANY_BEHIND = Text("same for all", "均相同"), Text("red if wrong for any", "有一处错误即标红")


def draw(plan: Plan, verdict: Verdict, options: Options) -> Scene:
    blame = verdict.blame
    if blame is not None and plan.schedule.full_tile:
        focus = options.element or _first_fault(verdict, blame)
        zoom = options.zoom or ("cells" if _is_clearer_close_up(verdict, blame) else None)
        scene = tiles.draw(plan, replace(options, element=focus, zoom=zoom), partial(_overlay, verdict, blame))
        scene = scene if options.element else replace(scene, pinned=None)
    else:
        scene = tiles.draw(plan, options)
    working = verdict.amount + Text(". ", "。") + verdict.first if verdict.first else verdict.working
    summary = Step(str(verdict.diagnosis if verdict.wrong else verdict.headline + Text(".", "。")), str(working))
    scene = replace(
        scene,
        title=f"{verdict.headline} · {plan.case.name or plan.case.op}",
        subtitle=f"{scene.title} · {scene.subtitle}",
        steps=(*scene.steps[: scene.poster], summary),
    )
    return with_notice(scene, plan)


def _is_clearer_close_up(verdict: Verdict, blame: Blame) -> bool:
    """A fault inside each of many tiles is only noise in an overview."""
    is_within_tiles = any(pattern.name in ("borders", "run_ends") for pattern in verdict.patterns)
    return is_within_tiles and len(blame.counts) > _MANY_TILES and not isinstance(blame, SlabBlame)


def _first_fault(verdict: Verdict, blame: Blame) -> tuple[int, ...]:
    schedule, first = blame.plan.schedule, int(verdict.sample[0])
    if not isinstance(blame, SlabBlame):
        return unravel(first, schedule.owned.shape)
    return corner(schedule.tile(*min(blame.counts)).boxes(schedule.owned.tensor)[0])


def _overlay(verdict: Verdict, blame: Blame, sheet: Sheet, tile_map: TileMap, partners: list[PartnerMap]) -> None:
    _freeze(sheet)
    _fade(sheet, tile_map)
    places = _places_drawn(blame, tile_map)
    outlines = {place: _tile_areas(blame.plan, place, tile_map) for place in places}
    for areas in outlines.values():
        for area in areas:
            sheet.rect(area, "bad_soft", role="wrong tile")
    tile_map.facets.draw_grid(sheet, "seam")
    marked, is_all = ([], True) if isinstance(blame, SlabBlame) else _wrong_elements(verdict, blame, tile_map)
    for area in marked:
        _mark_wrong(sheet, area)
    for areas in filter(None, outlines.values()):
        if len(outlines) <= _MANY_TILES:
            outline(sheet, areas, "bad", weight=2 if len(outlines) <= 4 * _FEW_TILES else 0.8)
        if len(outlines) <= _FEW_TILES and max(areas[0].width, areas[0].height) < _RING / 2:
            ring = Area(PANEL, *areas[0].at().moved(-_RING / 2, -_RING / 2)[1:], _RING, _RING)
            sheet.rect(ring, stroke="bad", weight=2, radius=_RING / 2, role="ring")
    for partner in partners:
        if verdict.output in partner.tensors:
            _mark_sums(sheet, verdict, partner)
    _clear_labels(sheet, marked)
    _mark_lanes(sheet, blame)
    _explain(sheet, verdict, blame, is_all)
    if not isinstance(blame, SlabBlame) and len(blame.counts) > 1:
        for place in sorted(places, key=blame.counts.__getitem__, reverse=True)[:_MOST_STEPS]:
            step = sheet.step(tile_line(blame.plan, place, blame.counts[place]))
            outline(sheet, outlines[place], "ink", weight=3, steps=only(step))


def _mark_wrong(sheet: Sheet, area: Area) -> None:
    sheet.rect(area, "bad", role="wrong")
    if min(area.width, area.height) >= _CROSSED_FROM:
        sheet.cross(area.grown(-min(area.width, area.height) / 4), stroke="paper", weight=1.2)


def _freeze(sheet: Sheet) -> None:
    """Keep the tiles view's last frame, and leave the steps to the wrong tiles."""
    last = len(sheet.steps)
    kept = (mark for mark in sheet.marks if not mark.track and (mark.steps is None or last in mark.steps))
    sheet.marks[:] = [replace(mark, steps=None, source=None) for mark in kept]
    sheet.steps.clear()


def _fade(sheet: Sheet, tile_map: TileMap) -> None:
    """Let the owners' colours recede, so that red stands alone."""
    for facet in tile_map.facets.facets:
        sheet.rect(facet.area, "veil")
    sheet.marks[:] = [
        replace(mark, colour="ink", bold=False)
        if isinstance(mark, Label) and mark.point.panel == PANEL and mark.colour in ("black", "white")
        else mark
        for mark in sheet.marks
    ]


def _places_drawn(blame: Blame, tile_map: TileMap) -> list[tuple[int, int]]:
    drawn = [(part.core, part.tile.index) for part in tile_map.parts if part.tile]
    if drawn:
        return [place for place in drawn if place in blame.counts]
    return sorted(blame.counts) if len(blame.counts) <= _MOST_TILES else []


def _tile_areas(plan: Plan, place: tuple[int, int], tile_map: TileMap) -> list[Area]:
    return list(map(visible, tile_map.areas(plan.schedule.tile(*place).boxes(plan.schedule.owned.tensor))))


def _wrong_elements(verdict: Verdict, blame: Blame, tile_map: TileMap) -> tuple[list[Area], bool]:
    shape, flat = blame.plan.schedule.owned.shape, verdict.sample
    if tile_map.lens.is_plain and shape:
        pairs = zip(np.unravel_index(flat, shape), tile_map.facets.window, strict=True)
        flat = flat[np.all([(span.start <= index) & (index < span.stop) for index, span in pairs], axis=0)]
    shown = np.random.default_rng(0).permutation(flat)[:_MOST_ELEMENTS].tolist()
    areas = (area for position in shown for area in tile_map.areas([point(unravel(position, shape))]))
    by_pixel = {(round(area.x / 2), round(area.y / 2)): visible(area) for area in areas}
    return list(by_pixel.values()), verdict.sample.size == verdict.wrong and len(shown) == flat.size


def _mark_sums(sheet: Sheet, verdict: Verdict, partner: PartnerMap) -> None:
    """Turn the panel of the compared output from its owners to its wrong values."""
    facets = partner.facets
    sheet.marks[:] = [m for m in sheet.marks if not (isinstance(m, Label) and _lies_on(m, facets))]
    for facet in facets.facets:
        sheet.rect(facet.area, "cell", "grid")
    facets.draw_grid(sheet)
    for position in verdict.sample[:_MOST_ELEMENTS].tolist():
        for area in facets.areas(point(unravel(position, facets.axes.shape))):
            _mark_wrong(sheet, visible(area))
    title = f"{verdict.output} {shape_text(facets.axes.shape)}"
    note = str(Text("red: wrong values\n", "红色：错误的值\n") + facets.describe())
    panel = facets.facets[0].area.panel
    sheet.panels[:] = [replace(p, title=title, note=note) if p.name == panel else p for p in sheet.panels]


def _lies_on(label: Label, facets: Facets) -> bool:
    """Tell the names written on a panel's cells from the numbers along its edges."""
    return label.point.panel == facets.facets[0].area.panel and label.colour == "ink"


def _clear_labels(sheet: Sheet, marked: list[Area]) -> None:
    """A tile's name gives way to the mismatches under it; the pointer still finds it."""
    left, top, width, height = np.array([area[1:] for area in marked]).reshape(-1, 4).T

    def is_in_the_way(mark: Mark) -> bool:
        if not isinstance(mark, Label) or (mark.point.panel, mark.colour, mark.anchor) != (PANEL, "ink", "middle"):
            return False
        across = np.abs(left + width / 2 - mark.point.x) < (width + text_width(mark.text, mark.size)) / 2
        return bool(np.any(across & (np.abs(top + height / 2 - mark.point.y) < height / 2 + mark.size / 4)))

    sheet.marks[:] = [mark for mark in sheet.marks if not is_in_the_way(mark)]


def _mark_lanes(sheet: Sheet, blame: Blame) -> None:
    lines = {str(core_line(blame.plan, core)) for core in blame.cores[:_MOST_TILES]}
    for spot in sheet.spots:
        if spot.area.panel != PANEL and spot.text in lines:
            sheet.rect(spot.area, stroke="bad", weight=1.6, radius=3, role="wrong core")


def _explain(sheet: Sheet, verdict: Verdict, blame: Blame, is_all: bool) -> None:
    if isinstance(blame, SlabBlame):
        key = Text(
            f"red: tiles behind a wrong {verdict.output}",
            f"红色：算出错误 {verdict.output} 的分块",
        )
    elif is_all:
        key = Text("red: wrong elements and their tiles", "红色：错误元素及其所在分块")
    else:
        key = Text("red: a sample of the wrong elements", "红色：错误元素的抽样")
    for number, panel in enumerate(sheet.panels):
        if panel.name == PANEL:
            axes = [line.replace(str(_SAME_BEHIND), str(_ANY_BEHIND)) for line in panel.note.split("\n")[1:]]
            sheet.panels[number] = replace(panel, note="\n".join([str(key), *axes]))
