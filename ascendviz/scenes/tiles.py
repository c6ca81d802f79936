"""The tiles view: which core does which part, at any size."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from math import prod
from typing import Any

from ascendviz.core.boxes import Box, corner, hull, whole
from ascendviz.core.explanation import tile_summary
from ascendviz.core.plan import Plan
from ascendviz.core.text import Text
from ascendviz.core.tiles import Tile, regions
from ascendviz.scenes.facets import TICK_SIZE
from ascendviz.scenes.lanes import Lanes
from ascendviz.scenes.load_bars import LoadBars, Phases, drawn_together, group_size
from ascendviz.scenes.model import INSTANT, LEGIBLE_SIZE, MAX_PANEL_WIDTH, ZOOMS, Area, Key, Options, Scene
from ascendviz.scenes.outlines import outline, visible
from ascendviz.scenes.overview import overview_of
from ascendviz.scenes.palette import MOST_HUES, Palette
from ascendviz.scenes.partner_map import PartnerMap, cut_alike
from ascendviz.scenes.progress import share_of_cores
from ascendviz.scenes.sheet import Sheet, only, reflowing
from ascendviz.scenes.tile_links import Links
from ascendviz.scenes.tile_map import SIZE, Size, TileMap
from ascendviz.scenes.tile_words import core_line, found_line, say_empty, tile_caption, tile_traffic
from ascendviz.scenes.windows import cell_window, sampled, tile_window, tiles_in

_MOST_TILES, _MOST_EMPTY_STEPS, _MOST_GLIDING = 72, 32, 4
_ROW_WIDTH, _TALL, _STRIP = 860, 240, 70
_MARGINS = 24
_ARRIVAL = 0.4  # of a step, by when the frame has reached its tile
_LESSER_PANEL, _PANEL_IN_OVERVIEW = (400, 170), (320, 96)
_BARS_BESIDE, _BARS_ABOVE_OTHERS, _BARS_BELOW = (320, 120), (320, 72), (448, 56)
_CUT_ALIKE = Text("{names}: cut like {owned}", "{names}：切分方式与 {owned} 相同")

Overlay = Callable[[Sheet, TileMap, list[PartnerMap]], None]


def draw(plan: Plan, options: Options, overlay: Overlay | None = None) -> Scene:
    """Draw the tensor by owner, what its tiles read, and a lane for each core. `overlay` draws on top."""
    return reflowing(_draw, plan, options, overlay)


def _within(sheet: Sheet, size: Size) -> Size:
    """A phone magnifies the picture until its ticks are legible, so a narrow sheet has less room than its width."""
    room = (sheet.width + _MARGINS) * TICK_SIZE / LEGIBLE_SIZE - _MARGINS
    return (min(size[0], int(room)), size[1]) if sheet.is_narrow else size


def _draw(sheet: Sheet, plan: Plan, options: Options, overlay: Overlay | None) -> Scene:
    chosen = None if options.core is None else plan.checked_core(options.core)
    if prod(plan.schedule.owned.shape):
        fields = _draw_tensor(sheet, plan, options, chosen, overlay)
    else:
        fields = _draw_empty(sheet, plan, chosen)
    if sheet.is_narrow:
        sheet.drop_labels_under(TICK_SIZE)
    summary = tile_summary(plan) if chosen is None else core_line(plan, chosen)
    poster = sheet.step(summary, _example(plan, options, fields, chosen))
    title = f"{plan.case.op} · {plan.describe_kernel(' · ')}"
    subtitle = Text(f"blockDim {plan.block_dim}, on ", f"blockDim {plan.block_dim}；芯片：") + plan.describe_chip()
    return sheet.scene(title, subtitle, poster=poster, cores=plan.cores, core=chosen, **fields)


def _example(plan: Plan, options: Options, fields: dict[str, Any], chosen: int | None) -> Text | str:
    if options.element is not None and fields.get("pinned") is None:  # else the pinned line has the answer
        return found_line(plan, *plan.named_element(options.element))
    tile = plan.owner(fields["element"]) if "element" in fields else None
    return tile_caption(plan, tile) if tile and chosen in (None, tile.core) else ""


def _draw_empty(sheet: Sheet, plan: Plan, chosen: int | None) -> dict[str, Any]:
    """The cores may still have other tensors to write."""
    say_empty(sheet, plan.schedule.owned)
    busy = [core for core, count in enumerate(plan.tile_counts) if count]
    shares = {run[0]: share_of_cores(plan.schedule.deal, run) for run in drawn_together(plan)}
    palette, is_one_each = Palette.of(shares), len(shares) == len(busy)
    partners = _partners_of_cores(sheet, plan, shares, palette, plan.schedule.writes)
    for partner in partners:
        partner.draw(sheet, chosen if is_one_each else None, is_named=is_one_each)
    lanes = _lanes(sheet, plan, chosen, palette, _BARS_BELOW)
    lanes.draw(sheet, lambda core, index: ())
    busy = [core for core in busy if chosen in (None, core)]
    for place in sampled(len(busy), _MOST_EMPTY_STEPS):
        tile = plan.schedule.tile(busy[place], 0)
        written = ", ".join(map(str, tile.writes))
        step = sheet.step(
            Text(f"Core {tile.core}, tile 0 writes {written}.", f"核 {tile.core} 的分块 0 写出 {written}。")
        )
        _mark(sheet, lanes.chip(tile.core, 0), step, "chip")
        for partner in partners:
            _mark(sheet, list(map(visible, partner.facets.areas(hull(tile.boxes(partner.tensors[0]))))), step, "tile")
    return {}


def _draw_overview(
    sheet: Sheet, plan: Plan, chosen: int | None, focus: Sequence[int], is_found: bool
) -> tuple[TileMap, list[PartnerMap], Links]:
    overview = overview_of(plan, chosen, focus, _within(sheet, SIZE), is_found)
    tile_map, group = overview.map, group_size(len(plan.tile_counts))
    partners = _partners_of_cores(sheet, plan, overview.blocks, tile_map.palette, _others(plan))
    size = _BARS_BESIDE if len(partners) < 2 else _BARS_ABOVE_OTHERS
    lanes = _lanes(sheet, plan, chosen, tile_map.palette, size, overview.phases)
    overview.play(sheet, lanes)
    moving, sheet.marks = sheet.marks, []
    overview.draw(sheet)
    links = Links(sheet, plan, tile_map, partners, lanes)
    lanes.draw(sheet, links.lights_of)
    for partner in partners:
        partner.draw(
            sheet, chosen if group == 1 else None, is_named=group == 1, is_tucked=tile_map.facets.height > _TALL
        )
    sheet.marks += moving
    return tile_map, partners, links


def _draw_tiles(
    sheet: Sheet, plan: Plan, chosen: int | None, focus: Sequence[int], zoom: str
) -> tuple[TileMap, list[PartnerMap], Links]:
    window, tiles = _window(plan, zoom, focus)
    in_order = sorted(tiles, key=lambda tile: (tile.index, tile.core))
    tile_map = TileMap.of_tiles(
        plan.schedule.owned, in_order, window, focus, _within(sheet, SIZE), depth=plan.schedule.depth
    )
    partners = _partners_of_tiles(sheet, plan, tile_map, zoom)
    lanes = _lanes(sheet, plan, chosen, tile_map.palette, _BARS_BELOW if partners else _BARS_BESIDE)
    done_at = _play_tiles(sheet, plan, tile_map, partners, lanes, chosen)
    moving, sheet.marks = sheet.marks, []
    tile_map.draw(sheet, chosen, done_at)
    # Strips stand one under the other, beside a tall map.
    are_strips = tile_map.facets.height > _TALL and all(partner.facets.height < _STRIP for partner in partners)
    for number, partner in enumerate(partners):
        partner.draw(sheet, chosen, is_tucked=are_strips and number > 0)
    links = Links(sheet, plan, tile_map, partners, lanes)
    lanes.draw(sheet, links.lights_of)
    if are_strips and len(partners) > 1:
        sheet.panels[-1] = replace(sheet.panels[-1], new_row=True)
    sheet.marks += moving
    return tile_map, partners, links


def _draw_tensor(
    sheet: Sheet, plan: Plan, options: Options, chosen: int | None, overlay: Overlay | None
) -> dict[str, Any]:
    focus = _focus(plan, options, chosen)
    zooms = _zooms(plan, focus)
    wanted = ZOOMS.index(options.zoom or zooms[0])
    zoom = min(zooms, key=lambda level: abs(ZOOMS.index(level) - wanted))
    if zoom == "overview":
        tile_map, partners, links = _draw_overview(sheet, plan, chosen, focus, options.element is not None)
    else:
        tile_map, partners, links = _draw_tiles(sheet, plan, chosen, focus, zoom)
    if alike := cut_alike(plan.schedule):
        line = _CUT_ALIKE.format(names=", ".join(alike), owned=plan.schedule.owned.tensor)
        sheet.panels[0] = replace(sheet.panels[0], note=f"{sheet.panels[0].note}\n{line}")
    closer = zooms[zooms.index(zoom) + 1 :]
    links.add_parts(closer[0] if closer else None)
    if links.shows_cells:
        links.add_cells(focus)
    if overlay:
        overlay(sheet, tile_map, partners)
    pinned = None
    if options.element is not None:
        tensor, index = plan.named_element(options.element)
        is_owned = tensor == plan.schedule.owned.tensor
        pinned = links.add_element(focus) if is_owned else links.add_other_element(tensor, index, focus)
    return {
        "pinned": pinned,
        "element": focus,
        "sliders": tile_map.facets.sliders(),
        "zooms": zooms,
        "zoom": zoom,
    }


def _focus(plan: Plan, options: Options, chosen: int | None) -> tuple[int, ...]:
    schedule = plan.schedule
    if options.element is not None:
        tensor, index = plan.named_element(options.element)
        if tensor == schedule.owned.tensor:
            return index
        for region in schedule.regions(tensor, index):
            return corner(schedule.boxes(schedule.owned.tensor, region)[0])
    core = chosen if chosen is not None and plan.loads[chosen] else plan.first_tile.core
    return corner(schedule.tile(core, 0).boxes(schedule.owned.tensor)[0])


def _zooms(plan: Plan, focus: Sequence[int]) -> tuple[str, ...]:
    owned, has_overview = plan.schedule.owned, sum(plan.tile_counts) > _MOST_TILES
    has_cells = has_overview or cell_window(owned, focus) != whole(owned.shape)
    return tuple(zoom for zoom, exists in zip(ZOOMS, (has_overview, True, has_cells), strict=True) if exists)


def _window(plan: Plan, zoom: str, focus: Sequence[int]) -> tuple[Box, list[Tile]]:
    schedule = plan.schedule
    if zoom == "cells":
        window = cell_window(schedule.owned, focus)
        if (tiles := tiles_in(schedule, window, 2 * _MOST_TILES)) is not None:
            return window, tiles
    elif sum(plan.tile_counts) <= _MOST_TILES:
        busy = (core for core, count in enumerate(plan.tile_counts) if count)
        return whole(schedule.owned.shape), [tile for core in busy for tile in plan.tiles(core)]
    return tile_window(schedule, focus)


def _partners_of_tiles(sheet: Sheet, plan: Plan, tile_map: TileMap, zoom: str) -> list[PartnerMap]:
    schedule, facets, owned = plan.schedule, tile_map.facets, plan.schedule.owned.tensor
    tiles = [part.tile for part in tile_map.parts if part.tile]

    def needed(name: str) -> list[Box]:
        if zoom == "cells" and facets.shows_cells:
            return [box for cell, _ in facets.cells() for box in schedule.linked(owned, corner(cell), name)]
        return [box for tile in tiles for box in tile.boxes(name)]

    beside = min(MAX_PANEL_WIDTH, _ROW_WIDTH - max(facets.width, 260)), max(facets.height, 200)
    others = {name: needed(name) for name in _others(plan)}
    sizes = _within(sheet, beside), _within(sheet, _LESSER_PANEL)
    return PartnerMap.all_of(plan, tiles, others, sizes, tile_map.palette, of_cores=False)


def _others(plan: Plan) -> list[str]:
    """Return the tensors that need a panel of their own."""
    drawn = (plan.schedule.owned.tensor, *cut_alike(plan.schedule))
    return [name for name in plan.schedule.accesses if name not in drawn]


def _partners_of_cores(
    sheet: Sheet, plan: Plan, blocks: Mapping[int, list[Box]], palette: Palette, names: Sequence[str]
) -> list[PartnerMap]:
    """Draw each core's `blocks` as if they were one tile."""
    schedule, shares = plan.schedule, []
    for core, own in blocks.items():
        used = [region for name in names for block in own for region in regions(name, schedule.boxes(name, block))]
        shares.append(Tile(core, 0, tuple(dict.fromkeys(used)), (), False, 0, 0))
    needed = {name: [box for share in shares for box in share.boxes(name)] for name in names}
    return PartnerMap.all_of(plan, shares, needed, (_within(sheet, _PANEL_IN_OVERVIEW),) * 2, palette, of_cores=True)


def _lanes(
    sheet: Sheet, plan: Plan, chosen: int | None, palette: Palette, size: tuple[float, float], phases: Phases = ()
) -> Lanes | LoadBars:
    if len(plan.tile_counts) <= MOST_HUES:
        return Lanes(plan, chosen, _within(sheet, SIZE)[0])
    return LoadBars(plan, chosen, palette, _within(sheet, size), phases)


def _mark(sheet: Sheet, areas: list[Area], step: int, role: str) -> None:
    if len(areas) == 1:
        sheet.glide(f"{role} halo", areas[0], stroke="paper", weight=5, steps=only(step), arrival=_ARRIVAL)
        sheet.glide(role, areas[0], stroke="ink", weight=2.5, steps=only(step), arrival=_ARRIVAL, role=role)
    elif areas:
        outline(sheet, areas, "paper", weight=5, steps=only(step))
        outline(sheet, areas, "ink", weight=2.5, steps=only(step), role=role)


def _fill(sheet: Sheet, area: Area, step: int) -> None:
    """Draw back a tile's veil along its longer side."""
    is_wide = area.width >= area.height
    end = area._replace(x=area.x + area.width, width=0) if is_wide else area._replace(y=area.y + area.height, height=0)
    track = Key(step - 1 + INSTANT, area), Key(step - 1 + _ARRIVAL, area), Key(step, end)
    sheet.rect(area, "veil", track=track, role="filling")


def _play_tiles(
    sheet: Sheet, plan: Plan, tile_map: TileMap, partners: list[PartnerMap], lanes: Lanes | LoadBars, chosen: int | None
) -> list[int]:
    """Add a step for each tile, and return the step in which each part is done."""
    done_at = []
    for part in tile_map.parts:
        if (tile := part.tile) is None or chosen not in (None, part.core):
            done_at.append(0)
            continue
        step = sheet.step(tile_caption(plan, tile), tile_traffic(plan, tile))
        done_at.append(step)
        for area in tile_map.part_areas(part) if step else ():
            _fill(sheet, area, step)
        _mark(sheet, [visible(area) for area in tile_map.part_areas(part)], step, "tile")
        _mark(sheet, lanes.chip(tile.core, tile.index), step, "chip")
        for areas in (partner.areas[tile] for partner in partners):
            for number, area in enumerate(map(visible, areas)):
                name = f"{area.panel} {number}" if len(areas) <= _MOST_GLIDING else f"{area} {step}"
                sheet.glide(name, area, stroke="ink", weight=2, steps=only(step), arrival=_ARRIVAL, role="reads")
    return done_at
