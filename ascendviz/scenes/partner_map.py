"""The other tensors of the tiles view: what the tiles read, halos included, and what else they write."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass

from ascendviz.core.arithmetic import extent
from ascendviz.core.boxes import Box, hull
from ascendviz.core.schedule import Schedule
from ascendviz.core.text import Text, joined
from ascendviz.core.tiles import Tile
from ascendviz.scenes.arrange import arrange
from ascendviz.scenes.facets import Facets
from ascendviz.scenes.lettering import first_that_fits, shape_text, text_width
from ascendviz.scenes.model import Area, owner_soft
from ascendviz.scenes.outlines import overlap, patches
from ascendviz.scenes.sheet import Sheet
from ascendviz.scenes.windows import around

PANEL = "partner"
_MOST_AREAS = 1500
_LABEL_SIZE = 10
_MOST_PIECES_FOR_A_NUMBER = 4

Sizes = tuple[tuple[float, float], tuple[float, float]]


@dataclass(frozen=True)
class PartnerMap:
    """One panel, for tensors of one shape of which every tile uses the same parts."""

    tensors: tuple[str, ...]
    is_read: bool
    facets: Facets
    areas: dict[Tile, list[Area]]
    of_cores: bool  # each tile here stands for all that one core does
    is_resident: bool

    @classmethod
    def all_of(
        cls,
        schedule: Schedule,
        tiles: Sequence[Tile],
        needed: Mapping[str, Sequence[Box]],
        sizes: Sizes,
        of_cores: bool,
    ) -> list["PartnerMap"]:
        """Draw the part of each tensor around what is `needed` of it. The first has the first of the `sizes`."""
        twins: dict[Hashable, list[str]] = defaultdict(list)
        for name in filter(needed.__getitem__, needed):
            boxes = tuple(tuple(tile.boxes(name)) for tile in tiles)
            twins[name in schedule.reads, schedule.axes[name].shape, boxes].append(name)
        maps = []
        for number, names in enumerate(twins.values()):
            axes, (width, height) = schedule.axes[names[0]], sizes[number > 0]
            own = {tile: tile.boxes(axes.tensor) for tile in tiles}
            every = list(dict.fromkeys(box for boxes in own.values() for box in boxes))
            panel, window = f"{PANEL} {number}" if number else PANEL, around(axes, hull(needed[axes.tensor]))
            facets = arrange(panel, axes, window, every, width=width, height=height, largest_cell=40)
            is_resident = schedule.accesses[names[0]].is_resident
            maps.append(
                cls(tuple(names), names[0] in schedule.reads, facets, _areas(facets, own), of_cores, is_resident)
            )
        return maps

    def draw(self, sheet: Sheet, chosen: int | None) -> None:
        """A read counts once for each tile; a write, or a read of what stays on the core, once for each core."""
        facets = self.facets
        used: dict[tuple[int, int], list[Area]] = defaultdict(list)
        for tile, areas in self.areas.items():
            if chosen in (None, tile.core):
                used[tile.core, tile.index if self.is_read and not self.is_resident else 0] += areas
        for facet in facets.facets:
            sheet.rect(facet.area, "faint", "grid")
        found = [patch for facet in facets.facets for patch in patches(used, facet.area)]
        for area, users in found:
            cores = {core for core, _ in users}
            sheet.rect(area, owner_soft(min(cores)) if len(cores) == 1 else "cell")
            if len(users) > 1:
                sheet.rect(area, "hatch", role="halo")
        facets.draw_grid(sheet)
        for area, _ in found if len(found) <= 200 else ():
            sheet.rect(area, stroke="muted", weight=0.6)
        facets.draw_frames(sheet)
        _label(sheet, found)
        title = f"{', '.join(self.tensors)} {shape_text(facets.axes.shape)}"
        is_shared = any(len(users) > 1 for _, users in found)
        sheet.panel(facets.facets[0].area.panel, title, facets.width, facets.height, self._note(is_shared))

    def _note(self, is_shared: bool) -> Text:
        if self.is_read:
            meaning = Text("the parts that each core reads", "各核读取的部分")
            shared = Text("\n×n: read by n of these tiles", "\n×n：被图中 n 个分块读取")
            shared = (
                Text("\n×n: read by n cores", "\n×n：被 n 个核读取") if self.of_cores or self.is_resident else shared
            )
        else:
            meaning = Text("the parts that each core writes", "各核写出的部分")
            shared = Text("\n×n: n cores share this", "\n×n：由 n 个核分担")
        if len(self.tensors) > 1:
            meaning += Text(", the same of each", "，各张量相同")
        if steps := self._steps():
            meaning += Text(f"\nwithin them, 1 in every {steps}", f"\n其中每 {steps} 个取 1 个")
        return joined("\n", [meaning + shared if is_shared else meaning, self.facets.describe()])

    def _steps(self) -> str:
        axes = self.facets.axes
        boxes = [box for tile in self.areas for box in tile.boxes(axes.tensor)]
        steps = {axis: span.step for box in boxes for axis, span in enumerate(box) if span.step > 1 < extent(span)}
        return ", ".join(f"{step} ({axes.names[axis]})" for axis, step in sorted(steps.items()))


def _areas(facets: Facets, boxes: Mapping[Tile, list[Box]]) -> dict[Tile, list[Area]]:
    areas = {tile: [area for box in own for area in facets.areas(box)] for tile, own in boxes.items()}
    if sum(map(len, areas.values())) <= _MOST_AREAS:
        return areas
    return {tile: [area for box in own for area in facets.areas(hull([box]))] for tile, own in boxes.items()}


def _label(sheet: Sheet, found: list[tuple[Area, frozenset[tuple[int, int]]]]) -> None:
    """Label the largest patch of each set of users, where there is room."""
    labelled, taken, pieces = set(), list[Area](), Counter(users for _, users in found)
    for area, users in sorted(found, key=lambda patch: -patch[0].width * patch[0].height):
        core = min(users)[0]
        wordings = [f"×{len(users)}"] if len(users) > 1 else [str(Text(f"core {core}", f"核 {core}")), str(core)]
        is_scattered = pieces[users] > _MOST_PIECES_FOR_A_NUMBER  # a number in one cell of many reads as a value
        text = first_that_fits(wordings[: 1 if is_scattered else 2], area.width - 2, _LABEL_SIZE)
        half = text_width(text, _LABEL_SIZE) / 2 + 1
        room = Area(area.panel, area.at().x - half, area.at().y - 5.5, 2 * half, 11)
        if text and area.height >= 10 and users not in labelled and not any(overlap(room, other) for other in taken):
            labelled.add(users)
            taken.append(room)
            if len(users) > 1:
                sheet.rect(room, "paper", radius=3)
            sheet.label(area.at(), text, size=_LABEL_SIZE)
