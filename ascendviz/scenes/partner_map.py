"""The other tensors of the tiles view: what the tiles read, halos included, and what else they write."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace

from ascendviz.core.arithmetic import extent
from ascendviz.core.boxes import Box, clip, hull, reshaped, whole
from ascendviz.core.plan import Plan
from ascendviz.core.platform import count_of_cores
from ascendviz.core.schedule import Schedule
from ascendviz.core.text import Text, joined
from ascendviz.core.tiles import Axes, Tile
from ascendviz.scenes.arrange import LABEL_ROOM, arrange
from ascendviz.scenes.facets import Facets
from ascendviz.scenes.lettering import first_that_fits, shape_text, text_width
from ascendviz.scenes.model import Area
from ascendviz.scenes.outlines import outline, overlap, patches
from ascendviz.scenes.palette import Palette
from ascendviz.scenes.sheet import Sheet
from ascendviz.scenes.tile_words import core_name
from ascendviz.scenes.windows import around

PANEL = "partner"
_MOST_AREAS = 1500
_LABEL_SIZE = 10
_MOST_PIECES_FOR_A_NUMBER, _MOST_SECTIONS = 4, 4
_ROOM_FOR_A_SHADE = 4, 3  # px; along a ramp, the shade says enough about the core

_TILES_ON = Text("{tiles} tiles on {cores}", "{cores}上的 {tiles} 个分块")

Sizes = tuple[tuple[float, float], tuple[float, float]]


def cut_alike(schedule: Schedule) -> list[str]:
    """Return the tensors of which each tile uses just the elements that it has of the owned one."""

    def cut(name: str) -> Hashable:
        access, grid = schedule.accesses[name], schedule.grid
        if (view := schedule.views.get(name)) is None:
            return name
        # An axis of the grid that has one block is as good as a length that every block takes whole.
        axes = tuple(None if axis is None or grid.counts[axis] == 1 else axis for axis in view.axes)
        return schedule.axes[name].shape, view.shape, axes, access.once_along, access.is_resident

    owned = schedule.owned.tensor
    return [name for name in schedule.accesses if name != owned and cut(name) == cut(owned)]


@dataclass(frozen=True)
class PartnerMap:
    """One panel, for tensors of one shape of which every tile uses the same parts."""

    tensors: tuple[str, ...]
    is_read: bool
    facets: Facets
    areas: dict[Tile, list[Area]]
    of_cores: bool  # each tile here stands for all that one core does
    is_resident: bool
    sections: list[list[Area]]  # such as the two halves of a tensor of which each tile takes a part of both
    palette: Palette
    core_noun: Text

    @classmethod
    def all_of(
        cls,
        plan: Plan,
        tiles: Sequence[Tile],
        needed: Mapping[str, Sequence[Box]],
        sizes: Sizes,
        palette: Palette,
        of_cores: bool,
    ) -> list["PartnerMap"]:
        """Draw the part of each tensor around what is `needed` of it. The first has the first of the `sizes`."""
        schedule = plan.schedule
        twins: dict[Hashable, list[str]] = defaultdict(list)
        for name in filter(needed.__getitem__, needed):
            boxes = tuple(tuple(tile.boxes(name)) for tile in tiles)
            twins[name in schedule.reads, schedule.axes[name].shape, boxes].append(name)
        maps = []
        for number, names in enumerate(twins.values()):
            axes, (width, height) = _lying(schedule.axes[names[0]]), sizes[number > 0]
            own = {tile: tile.boxes(axes.tensor) for tile in tiles}
            sections = _sections(schedule, axes.tensor)
            every = list(dict.fromkeys(box for boxes in own.values() for box in boxes))
            every = [part for box in every for section in sections if (part := clip(box, section))]
            panel, window = f"{PANEL} {number}" if number else PANEL, around(axes, hull(needed[axes.tensor]))
            room = _ROOM_FOR_A_SHADE if of_cores and palette.is_ramp else LABEL_ROOM
            facets = arrange(panel, axes, window, every, width=width, height=height, largest_cell=40, box_room=room)
            is_read, is_resident = names[0] in schedule.reads, schedule.accesses[names[0]].is_resident
            frames = [facets.areas(section) for section in sections]
            areas = _areas(facets, own)
            maps.append(
                cls(tuple(names), is_read, facets, areas, of_cores, is_resident, frames, palette, plan.core_noun)
            )
        return maps

    def draw(self, sheet: Sheet, chosen: int | None, *, is_named: bool = True, is_tucked: bool = False) -> None:
        """A read counts once for each tile; a write, or a read of what stays on the core, once for each core."""
        facets = self.facets
        used: dict[tuple[int, int], list[Area]] = defaultdict(list)
        for tile, areas in self.areas.items():
            if chosen in (None, tile.core):
                used[tile.core, tile.index if self.is_read and not self.is_resident else 0] += areas
        for facet in facets.facets:
            sheet.rect(facet.area, "faint", "grid")
        sections = [[patch for frame in frames for patch in patches(used, frame)] for frames in self.sections]
        found = [patch for section in sections for patch in section]
        for area, users in found:
            cores = {core for core, _ in users}
            sheet.rect(area, self.palette.soft(min(cores)) if len(cores) == 1 else "cell")
            if len(users) > 1:
                sheet.rect(area, "hatch", role="halo")
        facets.draw_grid(sheet)
        for area, users in found if len(found) <= 200 else ():
            sheet.rect(area, stroke="paper" if self.palette.is_ramp and len(users) == 1 else "muted", weight=0.6)
        for frames in self.sections if len(self.sections) > 1 else ():
            outline(sheet, frames, "ink", weight=1.4, role="section")
        facets.draw_frames(sheet)
        for section in sections if is_named else ():
            _label(sheet, section, self.core_noun)
        title = f"{', '.join(self.tensors)} {shape_text(facets.axes.shape)}"
        is_shared = any(len(users) > 1 for _, users in found)
        sheet.panel(
            facets.facets[0].area.panel,
            title,
            facets.width,
            facets.height,
            self._note(is_shared),
            new_row=is_tucked,
            tucks=is_tucked,
        )

    def _note(self, is_shared: bool) -> Text:
        if self.is_read:
            meaning = Text("the parts that each core reads", "各核读取的部分")
            shared = Text("\nhatched, ×n: read by n of these tiles", "\n斜线、×n：被图中 n 个分块读取")
            if self.of_cores or self.is_resident:
                shared = Text("\nhatched: read by several cores", "\n斜线：被多个核读取")
        else:
            meaning = Text("the parts that each core writes", "各核写出的部分")
            shared = Text("\nhatched: several cores share this", "\n斜线：由多个核分担")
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


def _lying(axes: Axes) -> Axes:
    """A single column takes less room as a row."""
    long = [axis for axis, size in enumerate(axes.shape) if size > 1]
    return replace(axes, plane=tuple(long)) if len(long) == 1 else axes


def _sections(schedule: Schedule, tensor: str) -> list[Box]:
    """Cut a tensor along a short dimension that every block takes whole, between two that the grid cuts."""
    shape = schedule.axes[tensor].shape
    if view := schedule.views.get(tensor):
        tied = [place for place, axis in enumerate(view.axes) if axis is not None]
        for place, size in enumerate(view.shape):
            if tied and tied[0] < place < tied[-1] and place not in tied and size <= _MOST_SECTIONS:
                box = whole(view.shape)
                cuts = ((*box[:place], range(at, at + 1), *box[place + 1 :]) for at in range(size))
                return [part for cut in cuts for part in reshaped(cut, view.shape, shape)]
    return [whole(shape)]


def _areas(facets: Facets, boxes: Mapping[Tile, list[Box]]) -> dict[Tile, list[Area]]:
    areas = {tile: [area for box in own for area in facets.areas(box)] for tile, own in boxes.items()}
    if sum(map(len, areas.values())) <= _MOST_AREAS:
        return areas
    return {tile: [area for box in own for area in facets.areas(hull([box]))] for tile, own in boxes.items()}


def _label(sheet: Sheet, found: list[tuple[Area, frozenset[tuple[int, int]]]], noun: Text) -> None:
    """Label the large patches of each set of users, where there is room."""
    largest: dict[frozenset[tuple[int, int]], float] = {}
    taken, pieces = list[Area](), Counter(users for _, users in found)
    for area, users in sorted(found, key=lambda patch: -patch[0].width * patch[0].height):
        core = min(users)[0]
        if len(users) > 1:
            cores = count_of_cores(count := len({core for core, _ in users}), noun)
            by = _TILES_ON.format(tiles=len(users), cores=cores) if 1 < count < len(users) else cores
            wordings = [*[str(by)] * (count > 1), f"×{len(users)}"]
        elif pieces[users] > _MOST_PIECES_FOR_A_NUMBER:  # a number in one cell of many reads as a value
            wordings = [str(core_name(core))]
        else:
            wordings = [str(core_name(core)), str(core)]
        text = first_that_fits(wordings, area.width - 2, _LABEL_SIZE)
        half = text_width(text, _LABEL_SIZE) / 2 + 1
        room = Area(area.panel, area.at().x - half, area.at().y - 5.5, 2 * half, 11)
        size = area.width * area.height
        is_large = users not in largest or (pieces[users] <= _MOST_PIECES_FOR_A_NUMBER and 3 * size > largest[users])
        if text and area.height >= 10 and is_large and not any(overlap(room, other) for other in taken):
            largest.setdefault(users, size)
            taken.append(room)
            if len(users) > 1:
                sheet.rect(room, "paper", radius=3)
            sheet.label(area.at(), text, size=_LABEL_SIZE)
