"""The pictures of two plans, in one layout and on one scale, so that only what differs looks different."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, chain, groupby

from ascendviz.core.boxes import Box, corner, hull, volume, whole
from ascendviz.core.plan import Plan
from ascendviz.core.platform import count_of_cores
from ascendviz.core.text import Text
from ascendviz.core.tiles import Axes, Tile
from ascendviz.scenes.lettering import shape_text
from ascendviz.scenes.model import Area, Point
from ascendviz.scenes.sheet import Sheet
from ascendviz.scenes.tile_map import TileMap
from ascendviz.scenes.tile_words import core_line, say_empty, tile_caption
from ascendviz.scenes.windows import tile_window, tiles_in

_MAP_HEIGHT, _BARS_HEIGHT = 190, 64
_MOST_TILES, _MOST_LINES = 96, 32
_CORES = Text("{busy} of {cores} at work", "{cores}中有 {busy} 个在工作")
_BARS = Text(
    "a bar for each core, as tall as its work: up to {most:#tile}", "每核一根柱，高度为其工作量：至多 {most} 个分块"
)
_CORE = Text("core {core}", "核 {core}")


def tile_sheets(plans: Sequence[Plan], width: float) -> list[Sheet]:
    """Draw the same part of each plan's tensor, tile by tile. Tensors with other axes cannot share a layout."""
    owned = [plan.schedule.owned for plan in plans]
    if len(plans) > 1 and not all(0 not in axes.shape and axes.names == owned[0].names for axes in owned):
        return [sheet for plan in plans for sheet in tile_sheets([plan], width)]
    sheets = [Sheet() for _ in plans]
    if 0 in owned[0].shape:
        say_empty(sheets[0], owned[0])
        return sheets
    shape = tuple(map(max, zip(*(axes.shape for axes in owned), strict=True)))
    both, tiles = _shared_map(plans, replace(owned[0], shape=shape), width)
    for sheet, plan, axes, own in zip(sheets, plans, owned, tiles, strict=True):
        tile_map = replace(both, parts=[part for part in both.parts if any(part.tile is tile for tile in own)])
        tile_map.draw(sheet, None, [0] * len(tile_map.parts))
        sheet.panels[0] = replace(sheet.panels[0], title=f"{axes.tensor} {shape_text(axes.shape)}")
        for part in tile_map.parts:
            for area in tile_map.part_areas(part):
                sheet.spot(area, tile_caption(plan, part.tile) if part.tile else "")
    return sheets


def _shared_map(plans: Sequence[Plan], axes: Axes, width: float) -> tuple[TileMap, list[list[Tile]]]:
    """Lay out the tiles of all plans together: the whole tensors if they have few, else a corner in one piece."""
    maps = []
    for window in _windows(plans, axes):
        found = [tiles_in(plan.schedule, _inside(window, plan), _MOST_TILES) for plan in plans]
        if len(tiles := [own for own in found if own is not None]) == len(plans):
            depths = {t.block: p.schedule.depth(t.block) for p, own in zip(plans, tiles, strict=True) for t in own}
            both = TileMap.of_tiles(axes, [*chain(*tiles)], window, corner(window), (width, _MAP_HEIGHT), depths.get)
            if window == whole(axes.shape) or len(both.facets.facets) == 1:
                return both, tiles
            maps.append((both, tiles))
    return maps[0]


def _inside(window: Box, plan: Plan) -> Box:
    return tuple(span[:size] for span, size in zip(window, plan.schedule.owned.shape, strict=True))


def _windows(plans: Sequence[Plan], axes: Axes) -> Iterator[Box]:
    """Yield ever smaller corners. All but the last hold the first tile of each plan; the last has few tiles of any."""
    if all(sum(plan.tile_counts) <= _MOST_TILES for plan in plans):
        yield whole(axes.shape)
    origin = (0,) * len(axes.shape)
    windows = [tile_window(plan.schedule, origin)[0] for plan in plans]
    common = tuple(range(min(span.stop for span in spans)) for spans in zip(*windows, strict=True))
    firsts = hull([plan.owner(origin).boxes(plan.schedule.owned.tensor)[0] for plan in plans])
    for share in (1, 2, 3):
        yield tuple(range(max(span.stop // share, first.stop)) for span, first in zip(common, firsts, strict=True))
    yield common


def core_sheets(plans: Sequence[Plan], width: float) -> list[Sheet]:
    """Draw each core's work as a bar, cut into its tiles where there is room."""
    pitch, most = width / max(plan.cores for plan in plans), max(1, *(max(plan.loads) for plan in plans))
    return [_draw_cores(plan, width, pitch, most) for plan in plans]


def _draw_cores(plan: Plan, width: float, pitch: float, most: int) -> Sheet:
    sheet, gap = Sheet(), 1.0 if pitch >= 3 else 0.0
    # Bars that are too thin to tell apart are drawn as one for each run of like cores.
    for _, run in groupby(range(plan.cores), lambda core: core if gap else plan.loads[core]):
        core, *others = run
        slot = Area("cores", core * pitch, 0, (1 + len(others)) * pitch - gap, _BARS_HEIGHT)
        height, count = max(1, _BARS_HEIGHT * plan.loads[core] / most), plan.tile_counts[core]
        if count:
            bar = slot._replace(y=_BARS_HEIGHT - height, height=height)
            sheet.rect(bar, "shade3", role="load")
            if gap and count <= min(_MOST_LINES, height / 2):
                *ends, total = accumulate(volume(tile.block) for tile in plan.tiles(core))
                for end in ends:
                    sheet.line(bar.at(0, 1 - end / total), bar.at(1, 1 - end / total), stroke="paper", weight=0.7)
        else:
            sheet.rect(slot, "cell", role="idle")
            sheet.cross(slot._replace(y=_BARS_HEIGHT - 6, height=6), stroke="muted", weight=0.7)
        sheet.spot(slot, core_line(plan, core))
    for core, anchor in {plan.cores - 1: "end", 0: "start"}.items():
        place = Point("cores", core and (core + 1) * pitch, _BARS_HEIGHT + 9)
        if core == 0 or place.x > 100:
            sheet.label(place, _CORE.format(core=core), size=11, colour="muted", anchor=anchor)
    title, note = (
        _CORES.format(busy=plan.busy_cores, cores=count_of_cores(plan.cores, plan.core_noun)),
        _BARS.format(most=max(plan.tile_counts)),
    )
    sheet.panel("cores", title, width, _BARS_HEIGHT + 16, note)
    return sheet
