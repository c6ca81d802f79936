"""What lights up what in the tiles view: element, tile, halo and lane, in both directions."""

from collections import defaultdict
from collections.abc import Sequence

from ascendviz.core.boxes import Box, box_text, clip, corner, hull
from ascendviz.core.plan import Plan
from ascendviz.core.text import Text, joined
from ascendviz.core.tiles import Tile
from ascendviz.scenes.lanes import Lanes
from ascendviz.scenes.model import Area
from ascendviz.scenes.outlines import visible
from ascendviz.scenes.partner_map import PartnerMap
from ascendviz.scenes.sheet import Sheet
from ascendviz.scenes.tile_map import TileMap
from ascendviz.scenes.tile_words import core_line, element_line, tile_caption, tile_name, tile_traffic

_MOST_CELLS = 1300
_MOST_PARTNER_CELLS = 1700
_MOST_LINKS = 30_000


class Links:
    def __init__(self, sheet: Sheet, plan: Plan, tile_map: TileMap, partner: PartnerMap | None, lanes: Lanes) -> None:
        self.sheet, self.plan, self.map, self.partner, self.lanes = sheet, plan, tile_map, partner, lanes
        self.tiles = {(part.core, part.tile.index): part.tile for part in tile_map.parts if part.tile}
        by_core: dict[int, list[Area]] = defaultdict(list)
        for part in tile_map.parts:
            areas = tile_map.part_areas(part)
            by_core[part.core] += areas
            if tile := part.tile:
                sheet.light(f"tile {tile.core} {tile.index}", [*areas, *lanes.chip(tile.core, tile.index)])
                sheet.light(f"halo {tile.core} {tile.index}", partner.areas[tile] if partner else ())
        for core in {*by_core, *lanes.cores}:
            sheet.light(f"share {core}", by_core[core])
            sheet.light(f"lane {core}", lanes.lane(core))

    @property
    def shows_cells(self) -> bool:
        facets = self.map.facets
        return bool(self.tiles) and self.map.lens.is_plain and facets.shows_cells and facets.cell_count <= _MOST_CELLS

    def lights_of(self, core: int, index: int | None) -> list[str]:
        if (core, index) not in self.tiles:
            return [f"share {core}", f"lane {core}"]
        return [f"tile {core} {index}", f"halo {core} {index}", f"lane {core}"]

    def add_parts(self, opens: str | None) -> None:
        """Make each core's share, or each tile and its halo, answer the pointer; a click `opens` that zoom."""
        for part in self.map.parts:
            tile = part.tile
            text = core_line(self.plan, part.core) if tile is None else self._about(tile)
            lights = self.lights_of(part.core, None if tile is None else tile.index)
            element = self.map.lens.element(corner(part.boxes[0]))
            # Opening another core's part lets go of the chosen core.
            closer = {"zoom": opens, "element": element} | (
                {} if self.lanes.chosen in (None, part.core) else {"core": None}
            )
            for area in self.map.part_areas(part):
                self.sheet.spot(area, text, lights, opens=closer if opens else None)
            if tile and self.partner and len(self.partner.areas[tile]) <= 16:
                for area in self.partner.areas[tile]:
                    self.sheet.spot(area, text, lights)

    def _about(self, tile: Tile) -> Text:
        return tile_caption(self.plan, tile) + " · " + tile_traffic(self.plan, tile)

    def add_cells(self, focus: Sequence[int]) -> None:
        """Make each cell answer for one of its elements: the nearest to `focus`."""
        reaches: dict[Box, list[Box]] = defaultdict(list)
        links = 0
        for box, area in self.map.facets.cells():
            element = tuple(place if place in span else span.start for place, span in zip(focus, box, strict=True))
            partners = self.plan.schedule.partners(element)
            self._add_element(element, area, partners)
            if self.partner and self._shows_partner_cells and links < _MOST_LINKS:
                cells = [cell for linked in partners for cell, _ in self.partner.facets.cells(linked)]
                links += len(cells)
                for cell in cells:
                    reaches[cell].append(box)
        if self._shows_partner_cells and links < _MOST_LINKS:
            self._add_partner_cells(reaches)

    def add_element(self, element: tuple[int, ...]) -> int | None:
        """Add a spot for one element, however small it is drawn."""
        areas = self.map.element_areas(element)
        return self._add_element(element, visible(areas[0]), self.plan.schedule.partners(element)) if areas else None

    @property
    def _shows_partner_cells(self) -> bool:
        facets = self.partner and self.partner.facets
        return bool(
            facets and min(facets.cell_width, facets.cell_height) >= 3 and facets.cell_count <= _MOST_PARTNER_CELLS
        )

    def _add_element(self, element: tuple[int, ...], area: Area, partners: list[Box]) -> int:
        place = self.plan.schedule.locate(element)
        tile = self.tiles.get(place) or self.plan.schedule.tile(*place)
        lights = self.lights_of(*place)
        if self.partner and partners:
            name = f"partners {partners}"
            if name not in self.sheet.lights:
                self.sheet.light(name, [area for box in partners for area in self.partner.facets.areas(box)])
            lights.append(name)
        return self.sheet.spot(area, element_line(self.plan, element, tile), lights, key=",".join(map(str, element)))

    def _add_partner_cells(self, reaches: dict[Box, list[Box]]) -> None:
        assert self.partner is not None
        schedule = self.plan.schedule
        users: dict[Box, list[Tile]] = defaultdict(list)
        for tile in self.tiles.values():
            boxes = tile.boxes(schedule.partner.tensor)
            for cell in {cell for box in boxes for cell, _ in self.partner.facets.cells(box)}:
                users[cell].append(tile)
        for box, area in self.partner.facets.cells():
            tiles, text = users[box], box_text(schedule.partner.tensor, box)
            if not tiles:
                self.sheet.spot(area, text + Text(": no tile shown here uses it", "：图中没有分块用到它"))
                continue
            lights = [f"tile {tile.core} {tile.index}" for tile in tiles]
            lights += [f"lane {core}" for core in sorted({tile.core for tile in tiles})]
            names: list[Text | str] = [*map(tile_name, tiles[:3]), *["…"] * (len(tiles) > 3)]
            line = text + Text(" · used by ", " · 用到它的有：") + joined(Text("; ", "；"), names)
            if reaches[box] and (reach := clip(hull(reaches[box]), self.map.facets.window)):
                lights.append(self.sheet.light(f"reach {reach}", self.map.facets.areas(reach)))
                line += f" · ↔ {box_text(schedule.owned.tensor, reach)}"
            self.sheet.spot(area, line, lights)
