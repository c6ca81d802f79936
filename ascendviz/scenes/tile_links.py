"""What lights up what in the tiles view: element, tile, halo and lane, in both directions."""

from collections import defaultdict
from collections.abc import Sequence

from ascendviz.core.boxes import Box, box_text, clip, corner, hull, point
from ascendviz.core.plan import Plan
from ascendviz.core.text import Text, joined
from ascendviz.core.tiles import Tile
from ascendviz.scenes.lanes import Lanes
from ascendviz.scenes.load_bars import LoadBars
from ascendviz.scenes.model import Area
from ascendviz.scenes.outlines import visible
from ascendviz.scenes.partner_map import PartnerMap
from ascendviz.scenes.sheet import Sheet
from ascendviz.scenes.tile_map import TileMap
from ascendviz.scenes.tile_words import element_line, found_line, group_line, tile_caption, tile_name, tile_traffic

_MOST_CELLS = 1300
_MOST_PARTNER_CELLS = 1700
_MOST_LINKS = 30_000


class Links:
    def __init__(
        self, sheet: Sheet, plan: Plan, tile_map: TileMap, partners: list[PartnerMap], lanes: Lanes | LoadBars
    ) -> None:
        self.sheet, self.plan, self.map, self.partners, self.lanes = sheet, plan, tile_map, partners, lanes
        self.tiles = {(part.core, part.tile.index): part.tile for part in tile_map.parts if part.tile}
        by_core: dict[int, list[Area]] = defaultdict(list)
        for part in tile_map.parts:
            areas = tile_map.part_areas(part)
            by_core[part.core] += areas
            if tile := part.tile:
                sheet.light(f"tile {tile.core} {tile.index}", [*areas, *lanes.chip(tile.core, tile.index)])
                sheet.light(
                    f"halo {tile.core} {tile.index}", [area for other in partners for area in other.areas[tile]]
                )
        for partner in partners:
            for tile, areas in partner.areas.items() if partner.of_cores else ():
                by_core[tile.core] += areas
        self.shares: dict[int, list[Area]] = defaultdict(list)
        for core, areas in by_core.items():
            self.shares[lanes.first_of(core)] += areas

    def _lane(self, core: int) -> str:
        return self.sheet.light(f"lane {self.lanes.first_of(core)}", self.lanes.lane(core))

    @property
    def shows_cells(self) -> bool:
        facets = self.map.facets
        return bool(self.tiles) and self.map.lens.is_plain and facets.shows_cells and facets.cell_count <= _MOST_CELLS

    def lights_of(self, core: int, index: int | None) -> list[str]:
        if (core, index) not in self.tiles:
            first = self.lanes.first_of(core)
            return [self.sheet.light(f"share {first}", self.shares[first]), self._lane(core)]
        return [f"tile {core} {index}", f"halo {core} {index}", self._lane(core)]

    def add_parts(self, opens: str | None) -> None:
        """Make each core's share, or each tile and its halo, answer the pointer; a click `opens` that zoom."""
        for part in self.map.parts:
            tile = part.tile
            text = group_line(self.plan, part.cores) if tile is None else self._about(tile)
            lights = self.lights_of(part.core, None if tile is None else tile.index)
            element = self.map.lens.element(corner(part.boxes[0]))
            # Opening another core's part lets go of the chosen core.
            closer = {"zoom": opens, "element": element} | ({} if part.is_lit(self.lanes.chosen) else {"core": None})
            for area in self.map.part_areas(part):
                self.sheet.spot(area, text, lights, opens=closer if opens else None)
            for areas in (partner.areas[tile] for partner in self.partners if tile):
                for area in areas if len(areas) <= 16 else ():
                    self.sheet.spot(area, text, lights)

    def _about(self, tile: Tile) -> Text:
        return tile_caption(self.plan, tile) + " · " + tile_traffic(self.plan, tile)

    def add_cells(self, focus: Sequence[int]) -> None:
        """Make each cell answer for one of its elements: the nearest to `focus`."""
        cells = {}
        for box, area in self.map.facets.cells():
            cells[box] = tuple(place if place in span else span.start for place, span in zip(focus, box, strict=True))
            self._add_element(cells[box], area)
        for partner in filter(_shows_cells, self.partners):
            if (reaches := self._reaches(partner, cells)) is not None:
                self._add_partner_cells(partner, reaches)

    def _linked(self, partner: PartnerMap, element: tuple[int, ...]) -> list[Box]:
        return self.plan.schedule.linked(self.plan.schedule.owned.tensor, element, partner.tensors[0])

    def _reaches(self, partner: PartnerMap, cells: dict[Box, tuple[int, ...]]) -> dict[Box, list[Box]] | None:
        """Return the cells that each of a partner's cells is linked to, or None if there are too many links."""
        reaches: dict[Box, list[Box]] = defaultdict(list)
        links = 0
        for box, element in cells.items():
            for linked in self._linked(partner, element):
                for cell, _ in partner.facets.cells(linked):
                    reaches[cell].append(box)
                    links += 1
            if links >= _MOST_LINKS:
                return None
        return reaches

    def add_element(self, element: tuple[int, ...]) -> int | None:
        """Add a spot for one element, however small it is drawn."""
        areas = self.map.element_areas(element)
        return self._add_element(element, visible(areas[0])) if areas else None

    def add_other_element(self, tensor: str, element: tuple[int, ...], focus: tuple[int, ...]) -> int | None:
        """Add a spot for an element of another tensor; where that is not drawn, at the `focus` that it led to."""
        schedule, cell = self.plan.schedule, point(element)
        drawn = [area for other in self.partners if tensor in other.tensors for area in other.facets.areas(cell)]
        cores, _ = schedule.cores_in(schedule.regions(tensor, element), self.plan.block_dim)
        if not (areas := drawn or (self.map.element_areas(focus) if cores else [])):
            return None
        lights = [name for core in cores for name in self.lights_of(core, None)]
        return self.sheet.spot(visible(areas[0]), found_line(self.plan, tensor, element), lights)

    def _add_element(self, element: tuple[int, ...], area: Area) -> int:
        place = self.plan.schedule.locate(element)
        tile = self.tiles.get(place) or self.plan.schedule.tile(*place)
        lights = self.lights_of(*place)
        for partner in self.partners:
            if boxes := self._linked(partner, element):
                lights.append(name := f"{partner.tensors[0]} {boxes}")
                if name not in self.sheet.lights:
                    self.sheet.light(name, [area for box in boxes for area in partner.facets.areas(box)])
        return self.sheet.spot(area, element_line(self.plan, element, tile), lights, key=",".join(map(str, element)))

    def _add_partner_cells(self, partner: PartnerMap, reaches: dict[Box, list[Box]]) -> None:
        schedule, tensor = self.plan.schedule, partner.tensors[0]
        users: dict[Box, list[Tile]] = defaultdict(list)
        for tile in self.tiles.values():
            boxes = tile.boxes(tensor)
            for cell in {cell for box in boxes for cell, _ in partner.facets.cells(box)}:
                users[cell].append(tile)
        for box, area in partner.facets.cells():
            tiles, text = users[box], box_text(tensor, box)
            if not tiles:
                self.sheet.spot(area, text + Text(": no tile shown here uses it", "：图中没有分块用到它"))
                continue
            lights = [f"tile {tile.core} {tile.index}" for tile in tiles]
            lights += [self._lane(core) for core in sorted({tile.core for tile in tiles})]
            names: list[Text | str] = [*map(tile_name, tiles[:3]), *["…"] * (len(tiles) > 3)]
            line = text + Text(" · used by ", " · 用到它的有：") + joined(Text("; ", "；"), names)
            if reaches[box] and (reach := clip(hull(reaches[box]), self.map.facets.window)):
                lights.append(self.sheet.light(f"reach {reach}", self.map.facets.areas(reach)))
                line += f" · ↔ {box_text(schedule.owned.tensor, reach)}"
            self.sheet.spot(area, line, lights)


def _shows_cells(partner: PartnerMap) -> bool:
    facets = partner.facets
    return min(facets.cell_width, facets.cell_height) >= 3 and facets.cell_count <= _MOST_PARTNER_CELLS
