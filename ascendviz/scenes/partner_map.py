"""The tensor on the other side of the tiles: what they read, halos included, or what they add to."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from ascendviz.core.arithmetic import extent
from ascendviz.core.boxes import Box, hull
from ascendviz.core.text import Text, joined
from ascendviz.core.tiles import Axes, Tile
from ascendviz.scenes.arrange import arrange
from ascendviz.scenes.facets import Facets
from ascendviz.scenes.lettering import first_that_fits, shape_text
from ascendviz.scenes.model import Area, owner_soft
from ascendviz.scenes.outlines import overlap
from ascendviz.scenes.sheet import Sheet

PANEL = "partner"
_MOST_HATCHED = 300
_MOST_AREAS = 3000


@dataclass(frozen=True)
class PartnerMap:
    facets: Facets
    areas: dict[Tile, list[Area]]

    @classmethod
    def of(cls, axes: Axes, tiles: Sequence[Tile], needed: Sequence[Box], width: float, height: float) -> "PartnerMap":
        """Draw the part of the tensor around `needed`, and all of an axis if that is not much more."""
        window = tuple(
            range(size) if axis in axes.plane and size <= max(16, 2 * extent(span)) else span
            for axis, (span, size) in enumerate(zip(hull(needed), axes.shape, strict=True))
        )
        boxes = {tile: tile.boxes(axes.tensor) for tile in tiles}
        every = list(dict.fromkeys(box for own in boxes.values() for box in own))
        facets = arrange(PANEL, axes, window, every, width=width, height=height, largest_cell=32)
        areas = {tile: [area for box in own for area in facets.areas(box)] for tile, own in boxes.items()}
        if sum(map(len, areas.values())) > _MOST_AREAS:
            areas = {tile: [area for box in own for area in facets.areas(hull([box]))] for tile, own in boxes.items()}
        return cls(facets, areas)

    def draw(self, sheet: Sheet, chosen: int | None, is_read: bool) -> None:
        facets = self.facets
        shown = {tile: areas for tile, areas in self.areas.items() if chosen in (None, tile.core)}
        for facet in facets.facets:
            sheet.rect(facet.area, "faint", "grid")
        for tile, areas in shown.items():
            for area in areas:
                sheet.rect(area, owner_soft(tile.core), None if facets.shows_cells else "grid", weight=0.5)
        shared = _shared(shown, by_core=not is_read)
        for area in shared:
            sheet.rect(area, "hatch", role="halo")
        facets.draw_grid(sheet)
        facets.draw_frames(sheet)
        _label_cores(sheet, shown)
        parts = [
            Text("what the tiles read", "各分块读取的部分")
            if is_read
            else Text("what they add to", "各分块累加到的位置")
        ]
        if shared and is_read:
            parts.append(Text("hatched: halo, read by several tiles", "斜线：重叠区，被多个分块读取"))
        elif shared:
            parts.append(Text("hatched: several cores add here", "斜线：多个核在此累加"))
        if steps := self._steps():
            parts.append(Text(f"in steps of {steps}", f"步长为 {steps}"))
        title = f"{facets.axes.tensor} {shape_text(facets.axes.shape)}"
        sheet.panel(PANEL, title, facets.width, facets.height, joined(" · ", [*parts, facets.describe()]))

    def _steps(self) -> str:
        axes = self.facets.axes
        boxes = [box for tile in self.areas for box in tile.boxes(axes.tensor)]
        steps = {
            axis: span.step for box in boxes for axis, span in enumerate(box) if span.step > 1 and extent(span) > 1
        }
        return ", ".join(f"{step} ({axes.names[axis]})" for axis, step in sorted(steps.items()))


def _shared(areas: dict[Tile, list[Area]], *, by_core: bool) -> list[Area]:
    """Return where the areas of different tiles, or of different cores, overlap."""
    users: dict[Area, set[object]] = defaultdict(set)
    for tile, own in areas.items():
        for area in own:
            users[area].add(tile.core if by_core else tile)
    found = {area for area, who in users.items() if len(who) > 1}
    single = [(area, who) for area, who in users.items() if len(who) == 1]
    if len(users) <= _MOST_HATCHED:
        pairs = combinations([*single, *((area, users[area]) for area in found)], 2)
        found |= {both for (one, a), (other, b) in pairs if a != b and (both := overlap(one, other))}
    return sorted(found)


def _label_cores(sheet: Sheet, areas: dict[Tile, list[Area]]) -> None:
    """Name the cores in each area that is large enough, unless the name would fall on another."""
    cores: dict[Area, set[int]] = defaultdict(set)
    for tile, own in areas.items():
        for area in own[:6]:
            cores[area].add(tile.core)
    taken: list[Area] = []
    for area, users in cores.items():
        text = first_that_fits([",".join(map(str, sorted(users)))], area.width - 2, 9)
        room = Area(area.panel, area.at().x - 3 * len(text), area.at().y - 5, 6 * len(text), 10)
        if (
            text
            and area.height >= 9
            and len(areas[next(iter(areas))]) <= 6
            and not any(overlap(room, t) for t in taken)
        ):
            taken.append(room)
            sheet.label(area.at(), text, size=9)
