"""The tiles view: which core does which part, at any size."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from math import prod
from typing import Any

from ascendviz.core.boxes import Box, corner, whole
from ascendviz.core.explanation import tile_summary
from ascendviz.core.plan import Plan
from ascendviz.core.text import Text
from ascendviz.core.tiles import Tile, regions
from ascendviz.scenes.lanes import Lanes
from ascendviz.scenes.model import MAX_PANEL_WIDTH, ZOOMS, Area, Options, Scene, owner
from ascendviz.scenes.outlines import outline, visible
from ascendviz.scenes.partner_map import PartnerMap
from ascendviz.scenes.sheet import Sheet, only
from ascendviz.scenes.tile_links import Links
from ascendviz.scenes.tile_map import SIZE, Size, TileMap, stripe
from ascendviz.scenes.tile_words import (
    core_line,
    found_line,
    round_words,
    say_empty,
    skipped,
    tile_caption,
    tile_traffic,
)
from ascendviz.scenes.windows import cell_window, sampled, tile_window, tiles_in

_MOST_TILES = 72
_MOST_CORES_IN_OVERVIEW = 160
_MOST_ROUNDS, _MOST_MARKERS = 32, 330  # more markers take over half a second to draw in a browser
_ROW_WIDTH = 860
_LESSER_PANEL, _PANEL_IN_OVERVIEW = (400, 170), (400, 110)

Overlay = Callable[[Sheet, TileMap, list[PartnerMap]], None]


def draw(plan: Plan, options: Options, overlay: Overlay | None = None) -> Scene:
    """Draw the tensor by owner, what its tiles read, and a lane for each core. `overlay` draws on top."""
    chosen = None if options.core is None else plan.checked_core(options.core)
    sheet = Sheet()
    if prod(plan.schedule.owned.shape):
        fields = _draw_tensor(sheet, plan, options, chosen, overlay)
    else:
        fields = _draw_empty(sheet, plan, chosen)
    summary = tile_summary(plan) if chosen is None else core_line(plan, chosen)
    poster = sheet.step(summary, _example(plan, options, fields, chosen))
    title = f"{plan.case.op} · {plan.template} · tiling key {plan.tiling_key}"
    subtitle = Text(f"blockDim {plan.block_dim}, on ", f"blockDim {plan.block_dim}；芯片：") + plan.describe_chip()
    return sheet.scene(title, subtitle, poster=poster, cores=plan.cores, core=chosen, **fields)


def thumbnail(plan: Plan, size: Size) -> Sheet:
    """Draw the tensor by owner alone, small and still."""
    sheet = Sheet()
    if not prod(plan.schedule.owned.shape):
        say_empty(sheet, plan.schedule.owned)
        return sheet
    focus = _focus(plan, Options(), None)
    tile_map = _tile_map(plan, _zooms(plan, focus)[0], focus, size)
    tile_map.draw(sheet, None, [0] * len(tile_map.parts))
    for part in tile_map.parts:
        for area in tile_map.part_areas(part):
            sheet.spot(area, core_line(plan, part.core) if part.tile is None else tile_caption(plan, part.tile))
    return sheet


def _example(plan: Plan, options: Options, fields: dict[str, Any], chosen: int | None) -> Text | str:
    if options.element is not None and fields.get("pinned") is None:  # else the pinned line has the answer
        return found_line(plan, *plan.named_element(options.element))
    tile = plan.owner(fields["element"]) if "element" in fields else None
    return tile_caption(plan, tile) if tile and chosen in (None, tile.core) else ""


def _draw_empty(sheet: Sheet, plan: Plan, chosen: int | None) -> dict[str, Any]:
    say_empty(sheet, plan.schedule.owned)
    lanes = Lanes(plan, chosen)
    lanes.draw(sheet, lambda core, index: ())
    busy = [core for core, count in enumerate(plan.tile_counts) if count and chosen in (None, core)]
    for place in sampled(len(busy), _MOST_ROUNDS):
        tile = plan.schedule.tile(busy[place], 0)
        written = ", ".join(map(str, tile.writes))
        step = sheet.step(
            Text(f"Core {tile.core}, tile 0 writes {written}.", f"核 {tile.core} 的分块 0 写出 {written}。")
        )
        _mark(sheet, lanes.chip(tile.core, 0), step, "chip")
    return {}


def _draw_tensor(
    sheet: Sheet, plan: Plan, options: Options, chosen: int | None, overlay: Overlay | None
) -> dict[str, Any]:
    focus = _focus(plan, options, chosen)
    zooms = _zooms(plan, focus)
    wanted = ZOOMS.index(options.zoom or zooms[0])
    zoom = min(zooms, key=lambda level: abs(ZOOMS.index(level) - wanted))
    tile_map = _tile_map(plan, zoom, focus)
    partners = _partners_of_cores(plan, tile_map) if zoom == "overview" else _partners_of_tiles(plan, tile_map, zoom)
    lanes = _lanes(plan, chosen, tile_map, is_beside=zoom == "overview" or not partners)
    if zoom == "overview":
        done_at = [_play_rounds(sheet, plan, tile_map, lanes, chosen)] * len(tile_map.parts)
    else:
        done_at = _play_tiles(sheet, plan, tile_map, partners, lanes, chosen)
    moving, sheet.marks = sheet.marks, []
    tile_map.draw(sheet, chosen, done_at)
    for partner in partners:
        partner.draw(sheet, chosen)
    links = Links(sheet, plan, tile_map, partners, lanes)
    lanes.draw(sheet, links.lights_of)
    if zoom == "overview":  # here the lanes matter more than the other tensors
        sheet.panels.insert(1, sheet.panels.pop())
    sheet.marks += moving
    if zoom == "overview":
        tile_map.back_labels(sheet, chosen, range(len(sheet.steps)))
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


def _has_shares(plan: Plan) -> bool:
    return plan.schedule.round_length is not None or plan.schedule.deal.share(0) is not None


def _played_rounds(plan: Plan, cores: Sequence[int]) -> list[int]:
    rounds = max((plan.tile_counts[core] for core in cores), default=0)
    return sampled(rounds, max(2, min(_MOST_ROUNDS, _MOST_MARKERS // max(1, len(cores)))))


def _zooms(plan: Plan, focus: Sequence[int]) -> tuple[str, ...]:
    owned = plan.schedule.owned
    can_draw_whole = _has_shares(plan) or (len(owned.shape) == 2 and len(plan.schedule.grid.sizes) > 2)
    has_overview = can_draw_whole and sum(plan.tile_counts) > _MOST_TILES and plan.busy_cores <= _MOST_CORES_IN_OVERVIEW
    has_cells = cell_window(owned, focus) != whole(owned.shape) or sum(plan.tile_counts) > _MOST_TILES
    return tuple(zoom for zoom, exists in zip(ZOOMS, (has_overview, True, has_cells), strict=True) if exists)


def _tile_map(plan: Plan, zoom: str, focus: Sequence[int], size: Size = SIZE) -> TileMap:
    if zoom == "overview":
        schedule, cores = plan.schedule, [core for core, load in enumerate(plan.loads) if load]
        if _has_shares(plan):
            return TileMap.of_cores(schedule, cores, focus, size)
        rounds = sorted({*_played_rounds(plan, cores), schedule.locate(tuple(focus))[1]})
        return TileMap.of_rounds(schedule, cores, rounds, focus, size)
    window, tiles = _window(plan, zoom, focus)
    in_order = sorted(tiles, key=lambda tile: (tile.index, tile.core))
    return TileMap.of_tiles(plan.schedule.owned, in_order, window, focus, size, plan.schedule.depth)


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


def _partners_of_tiles(plan: Plan, tile_map: TileMap, zoom: str) -> list[PartnerMap]:
    schedule, facets, owned = plan.schedule, tile_map.facets, plan.schedule.owned.tensor
    tiles = [part.tile for part in tile_map.parts if part.tile]

    def needed(name: str) -> list[Box]:
        if zoom == "cells" and facets.shows_cells:
            return [box for cell, _ in facets.cells() for box in schedule.linked(owned, corner(cell), name)]
        return [box for tile in tiles for box in tile.boxes(name)]

    beside = min(MAX_PANEL_WIDTH, _ROW_WIDTH - max(facets.width, 260)), max(facets.height, 200)
    others = {name: needed(name) for name in schedule.accesses if name != owned}
    return PartnerMap.all_of(schedule, tiles, others, (beside, _LESSER_PANEL), of_cores=False)


def _partners_of_cores(plan: Plan, tile_map: TileMap) -> list[PartnerMap]:
    """Draw each core's whole share as if it were one tile. Cores that take turns have no share to draw."""
    schedule = plan.schedule
    names = [name for name in schedule.accesses if name != schedule.owned.tensor]
    shares = []
    for core in (part.core for part in tile_map.parts):
        blocks = schedule.deal.share(core) or ()
        used = [region for name in names for block in blocks for region in regions(name, schedule.boxes(name, block))]
        shares.append(Tile(core, 0, tuple(dict.fromkeys(used)), (), False, 0, 0))
    needed = {name: [box for share in shares for box in share.boxes(name)] for name in names}
    return PartnerMap.all_of(schedule, shares, needed, (_PANEL_IN_OVERVIEW, _PANEL_IN_OVERVIEW), of_cores=True)


def _lanes(plan: Plan, chosen: int | None, tile_map: TileMap, *, is_beside: bool) -> Lanes:
    if is_beside:
        room = max(350, min(MAX_PANEL_WIDTH, _ROW_WIDTH - tile_map.facets.width))
        return Lanes(plan, chosen, room, tile_map.facets.height)
    return Lanes(plan, chosen)


def _mark(sheet: Sheet, areas: list[Area], step: int, role: str) -> None:
    if areas:
        outline(sheet, areas, "paper", weight=5, steps=only(step))
        outline(sheet, areas, "ink", weight=2.5, steps=only(step), role=role)


def _play_tiles(
    sheet: Sheet, plan: Plan, tile_map: TileMap, partners: list[PartnerMap], lanes: Lanes, chosen: int | None
) -> list[int]:
    """Add a step for each tile, and return the step in which each part is done."""
    done_at = []
    for part in tile_map.parts:
        if (tile := part.tile) is None or chosen not in (None, part.core):
            done_at.append(0)
            continue
        step = sheet.step(tile_caption(plan, tile), tile_traffic(plan, tile))
        done_at.append(step)
        _mark(sheet, [visible(area) for area in tile_map.part_areas(part)], step, "tile")
        _mark(sheet, lanes.chip(tile.core, tile.index), step, "chip")
        for area in (area for partner in partners for area in partner.areas[tile]):
            sheet.rect(visible(area), stroke="ink", weight=2, steps=only(step), role="reads")
    return done_at


def _play_rounds(sheet: Sheet, plan: Plan, tile_map: TileMap, lanes: Lanes, chosen: int | None) -> int:
    """Add a step for some rounds, in each of which every core does one tile. Return how many."""
    cores = [part.core for part in tile_map.parts if chosen in (None, part.core)]
    played = _played_rounds(plan, cores)
    for before, index in pairwise([-1, *played]):
        tiles = [plan.schedule.tile(core, index) for core in cores if index < plan.tile_counts[core]]
        caption, detail = round_words(plan, tiles)
        step = sheet.step(caption + skipped(range(before + 1, index)), detail)
        for tile in tiles:
            for area in tile_map.areas(tile.boxes(plan.schedule.owned.tensor)):
                own = visible(stripe(area, plan.schedule.depth(tile.block)))
                sheet.rect(own, owner(tile.core), "ink", weight=0.7, steps=only(step), role="tile")
            for area in lanes.chip(tile.core, index):
                fill = None if area.width > 8 else "paper"
                sheet.rect(area, fill, "ink", weight=1 if fill else 2, steps=only(step), role="chip")
    return len(played)
