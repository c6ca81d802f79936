"""The tensor, coloured and labelled by owner."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ascendviz.core.boxes import Box, point, whole
from ascendviz.core.schedule import Schedule
from ascendviz.core.text import Text, joined
from ascendviz.core.tiles import Axes, Tile
from ascendviz.scenes.arrange import arrange
from ascendviz.scenes.facets import Facets
from ascendviz.scenes.lens import Lens
from ascendviz.scenes.lettering import first_that_fits, shape_text
from ascendviz.scenes.model import Area
from ascendviz.scenes.outlines import outline
from ascendviz.scenes.palette import Palette
from ascendviz.scenes.sheet import Sheet, since
from ascendviz.scenes.tile_words import TAIL, core_name, cores_text

PANEL = "map"
SIZE = 540, 330
Size = tuple[float, float]
Depth = tuple[float, float]
_MOST_FACETS_ON_OWN_AXES = 32
_COLOURED = Text("coloured by the core that owns it", "按负责的核着色")
_SHADED = Text("shaded by the core that owns it, from the first to the last", "按负责的核着色，颜色随核的编号渐变")


@dataclass(frozen=True)
class Part:
    """One tile or, in an overview, all that one core owns."""

    core: int
    boxes: list[Box]  # on the drawn axes
    tile: Tile | None = None
    depths: Mapping[Box, Depth] = field(default_factory=dict)  # of the boxes whose sums it shares with other cores
    last_core: int = 0  # if it stands for a run of cores

    @classmethod
    def of(cls, schedule: Schedule, cores: range, blocks: Iterable[Box]) -> "Part":
        boxes = [
            (box, schedule.depth(block)) for block in blocks for box in schedule.boxes(schedule.owned.tensor, block)
        ]
        depths = {box: depth for box, depth in boxes if depth}
        return cls(cores.start, [box for box, _ in boxes], None, depths, cores[-1])

    @property
    def cores(self) -> range:
        return range(self.core, max(self.core, self.last_core) + 1)

    @property
    def numbers(self) -> str:
        return f"{self.core}–{self.last_core}" if len(self.cores) > 1 else str(self.core)

    def is_lit(self, chosen: int | None) -> bool:
        return chosen is None or chosen in self.cores


def stripe(area: Area, depth: Depth | None) -> Area:
    """Cores that share a block's sums each get a stripe of it."""
    if depth is None:
        return area
    start, stop = depth
    if area.width > 2 * area.height:
        return area._replace(x=area.x + start * area.width, width=(stop - start) * area.width)
    return area._replace(y=area.y + start * area.height, height=(stop - start) * area.height)


@dataclass(frozen=True)
class TileMap:
    lens: Lens
    facets: Facets
    parts: list[Part]
    palette: Palette = field(default_factory=Palette)
    key: Text | None = None  # what the colours mean, if not just the owner

    @classmethod
    def of_tiles(
        cls,
        axes: Axes,
        tiles: Sequence[Tile],
        window: Box,
        focus: Sequence[int],
        size: Size = SIZE,
        depth: Callable[[Box], Depth | None] = lambda block: None,
    ) -> "TileMap":
        parts = []
        for tile in tiles:
            boxes, own = tile.boxes(axes.tensor), depth(tile.block)
            parts.append(Part(tile.core, boxes, tile, dict.fromkeys(boxes, own) if own else {}))
        return cls.arranged(axes, parts, window, focus, size)

    @classmethod
    def arranged(cls, axes: Axes, parts: list[Part], window: Box, focus: Sequence[int], size: Size = SIZE) -> "TileMap":
        own = cls.through(Lens.plain(axes), parts, window, focus, size)
        if any(part.depths for part in parts):
            return own
        is_clear = own.facets.legibility >= 0.6 and not own.facets.pinned
        if (is_clear and len(own.facets.facets) <= _MOST_FACETS_ON_OWN_AXES) or window != whole(axes.shape):
            return own
        lens = Lens.fusing(axes, [box for part in parts for box in part.boxes])
        parts = [replace(part, boxes=lens.project(part.boxes)) for part in parts]
        fused = cls.through(lens, parts, whole(lens.axes.shape), None, size)
        is_better = own.facets.pinned or min(1, fused.facets.legibility) >= min(1, own.facets.legibility)
        return fused if is_better and not fused.facets.pinned else own

    @classmethod
    def through(
        cls, lens: Lens, parts: list[Part], window: Box, focus: Sequence[int] | None, size: Size = SIZE
    ) -> "TileMap":
        boxes = [box for part in parts for box in part.boxes]
        facets = arrange(PANEL, lens.axes, window, boxes, width=size[0], height=size[1], largest_cell=40, focus=focus)
        drawn = [part for part in parts if any(map(facets.areas, part.boxes))]
        return cls(lens, facets, drawn, Palette.of(part.core for part in drawn))

    def part_areas(self, part: Part) -> list[Area]:
        return [stripe(area, part.depths.get(box)) for box in part.boxes for area in self.facets.areas(box)]

    def areas(self, boxes: Sequence[Box]) -> list[Area]:
        """Return where boxes on the tensor's own axes are drawn."""
        return [area for box in self.lens.project(boxes) for area in self.facets.areas(box)]

    def element_areas(self, element: Sequence[int]) -> list[Area]:
        return self.areas([point(element)])

    def draw(self, sheet: Sheet, chosen: int | None, done_at: Sequence[int], named_from: int | None = 0) -> None:
        """Paint the parts; each is veiled until its step in `done_at`, and dimmed unless its core is `chosen`.

        The lit parts have their names from the step `named_from` on, or never.
        """
        palette = self.palette
        painted = [(part, self.part_areas(part), part.is_lit(chosen)) for part in self.parts]
        for part in self.parts:  # the core that starts a sum owns all of its block, beneath the stripes
            for area in (a for box, (start, _) in part.depths.items() if not start for a in self.facets.areas(box)):
                sheet.rect(area, "cell", role=f"core {part.core}")
        for part, areas, is_lit in painted:
            for area in areas:
                sheet.rect(area, palette.fill(part.core) if is_lit else "cell", role=f"core {part.core}")
        self.facets.draw_grid(sheet, "seam")
        weight = 1.6 if self.facets.legibility >= 1 and len(self.parts) <= 48 else 0.8
        for _, areas, is_lit in sorted(painted, key=lambda item: item[2]):
            border = "grid" if not is_lit else palette.border if chosen is None else "black"
            is_thin = all(min(area.width, area.height) <= 3 for area in areas)
            outline(sheet, areas, border, weight=0.4 if is_thin else weight)
        for (part, areas, is_lit), step in zip(painted, done_at, strict=True):
            for area in areas if step else ():
                sheet.rect(area, "veil", steps=range(step))
            for area in _worth_labelling(part, areas) if named_from is not None else ():
                text, size = fitting(_wordings(part), area)
                if step:
                    sheet.label(area.at(), text, size=size, colour="muted", steps=range(step))
                first = max(step, named_from or 0) if is_lit else 0
                colour, bold = palette.text(part.core) if is_lit else "muted", is_lit and not palette.is_ramp
                sheet.label(area.at(), text, size=size, colour=colour, bold=bold, steps=since(first) if first else None)
        self.facets.draw_frames(sheet)
        source = self.lens.source
        title = f"{source.tensor} {shape_text(source.shape)}"
        sheet.panel(PANEL, title, self.facets.width, self.facets.height, self._note())

    def _note(self) -> Text:
        where: Text = self.facets.describe()
        if self.lens.row is not None:
            where = Text("flattened, with a row for each round: the cores take turns", "已展平，每行一轮：各核轮流领取")
        elif not self.lens.is_plain:
            where = Text("axes fused: ", "轴已合并：") + where
        lines = [self.key or (_SHADED if self.palette.is_ramp else _COLOURED)]
        if any(part.depths for part in self.parts):
            lines.append(
                Text(
                    "stripes: cores that share a block's sums; each covers all of it",
                    "条纹：分担同一块累加的各核，每个都覆盖整块",
                )
            )
        return joined("\n", [*lines, where])


def _worth_labelling(part: Part, areas: list[Area]) -> list[Area]:
    """Label each large piece of a part, since its pieces may lie in different facets."""
    largest = 0 if part.depths else max(area.width * area.height for area in areas)
    large = [area for area in areas if area.height >= 8 and 2 * area.width * area.height > largest]
    return large[:20] if len(large) <= len(part.boxes) else large[:6]


def _wordings(part: Part) -> list[Text | str]:
    core = cores_text(part.cores) if len(part.cores) > 1 else core_name(part.core)
    wordings: list[Text | str] = [core, part.numbers]
    if len(part.cores) > 1:
        wordings.append(f"{part.core}…")
    if tile := part.tile:
        name, tail = core + " · " + Text(f"tile {tile.index:,}", f"块 {tile.index:,}"), " · " + TAIL
        wordings[:0] = [name + tail, core + tail] if tile.is_tail else [name]
    return wordings


def fitting(wordings: Sequence[Text | str], area: Area) -> tuple[str, float]:
    """Return the first wording that fits an area, in the largest size in which any does."""
    for size in (11, 9, 8):
        if area.height >= size and (text := first_that_fits(map(str, wordings), (area.width - 1) / 1.05, size)):
            return text, size
    return "", 8
