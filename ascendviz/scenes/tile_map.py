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
from ascendviz.scenes.lettering import first_that_fits, shape_text, text_width
from ascendviz.scenes.model import Area, on_owner, owner
from ascendviz.scenes.outlines import outline
from ascendviz.scenes.sheet import Sheet, since

PANEL = "map"
SIZE = 540, 330
Size = tuple[float, float]
Depth = tuple[float, float]
_MOST_FACETS_ON_OWN_AXES = 32


@dataclass(frozen=True)
class Part:
    """One tile or, in an overview, all that one core owns."""

    core: int
    boxes: list[Box]  # on the drawn axes
    tile: Tile | None = None
    depths: Mapping[Box, Depth] = field(default_factory=dict)  # of the boxes whose sums it shares with other cores

    @classmethod
    def of(cls, schedule: Schedule, core: int, blocks: Iterable[Box]) -> "Part":
        boxes = [
            (box, schedule.depth(block)) for block in blocks for box in schedule.boxes(schedule.owned.tensor, block)
        ]
        return cls(core, [box for box, _ in boxes], None, {box: depth for box, depth in boxes if depth})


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
    is_sample: bool = False  # only some rounds are drawn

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
        return cls._arranged(axes, parts, window, focus, size)

    @classmethod
    def of_rounds(
        cls, schedule: Schedule, cores: Sequence[int], rounds: Sequence[int], focus: Sequence[int], size: Size = SIZE
    ) -> "TileMap":
        """For shares that are too scattered to list: the whole tensor, with the tiles of some rounds."""
        deal, axes = schedule.deal, schedule.owned
        parts = [
            Part.of(schedule, core, [deal.block(core, at) for at in rounds if at < deal.count(core)]) for core in cores
        ]
        return replace(cls._through(Lens.plain(axes), parts, whole(axes.shape), focus, size), is_sample=True)

    @classmethod
    def of_cores(cls, schedule: Schedule, cores: Sequence[int], focus: Sequence[int], size: Size = SIZE) -> "TileMap":
        axes = schedule.owned
        if schedule.round_length is None:
            parts = [Part.of(schedule, core, schedule.deal.share(core) or ()) for core in cores]
            return cls._arranged(axes, parts, whole(axes.shape), focus, size)
        # With a row for each round, every core's share is a column.
        lens, threads = Lens.in_rows(axes, schedule.round_length), schedule.full_tile
        parts = []
        for core in cores:
            full, rest = divmod(schedule.load(core), threads)
            columns = range(core * threads, (core + 1) * threads)
            boxes = [(range(full), columns), (range(full, full + 1), columns[:rest])]
            parts.append(Part(core, [box for box in boxes if all(box)]))
        return cls._through(lens, parts, whole(lens.axes.shape), None, size)

    @classmethod
    def _arranged(
        cls, axes: Axes, parts: list[Part], window: Box, focus: Sequence[int], size: Size = SIZE
    ) -> "TileMap":
        own = cls._through(Lens.plain(axes), parts, window, focus, size)
        if any(part.depths for part in parts):
            return own
        is_clear = own.facets.legibility >= 0.6 and not own.facets.pinned
        if (is_clear and len(own.facets.facets) <= _MOST_FACETS_ON_OWN_AXES) or window != whole(axes.shape):
            return own
        lens = Lens.fusing(axes, [box for part in parts for box in part.boxes])
        parts = [Part(part.core, lens.project(part.boxes), part.tile) for part in parts]
        fused = cls._through(lens, parts, whole(lens.axes.shape), None, size)
        is_better = own.facets.pinned or min(1, fused.facets.legibility) >= min(1, own.facets.legibility)
        return fused if is_better and not fused.facets.pinned else own

    @classmethod
    def _through(cls, lens: Lens, parts: list[Part], window: Box, focus: Sequence[int] | None, size: Size) -> "TileMap":
        boxes = [box for part in parts for box in part.boxes]
        facets = arrange(PANEL, lens.axes, window, boxes, width=size[0], height=size[1], largest_cell=40, focus=focus)
        return cls(lens, facets, [part for part in parts if any(map(facets.areas, part.boxes))])

    def part_areas(self, part: Part) -> list[Area]:
        return [stripe(area, part.depths.get(box)) for box in part.boxes for area in self.facets.areas(box)]

    def areas(self, boxes: Sequence[Box]) -> list[Area]:
        """Return where boxes on the tensor's own axes are drawn."""
        return [area for box in self.lens.project(boxes) for area in self.facets.areas(box)]

    def element_areas(self, element: Sequence[int]) -> list[Area]:
        return self.areas([point(element)])

    def draw(self, sheet: Sheet, chosen: int | None, done_at: Sequence[int]) -> None:
        """Paint the parts; each is veiled until its step in `done_at`, and dimmed unless its core is `chosen`."""
        painted = [(part, self.part_areas(part), chosen in (None, part.core)) for part in self.parts]
        for facet in self.facets.facets if self.is_sample else ():
            sheet.rect(facet.area, "cell")
        for part in self.parts:  # the core that starts a sum owns all of its block, beneath the stripes
            for area in (a for box, (start, _) in part.depths.items() if not start for a in self.facets.areas(box)):
                sheet.rect(area, "cell", role=f"core {part.core}")
        for part, areas, is_lit in painted:
            for area in areas:
                sheet.rect(area, owner(part.core) if is_lit else "cell", role=f"core {part.core}")
        self.facets.draw_grid(sheet, "seam")
        weight = 1.6 if self.facets.legibility >= 1 and len(self.parts) <= 48 else 0.8
        for _, areas, is_lit in sorted(painted, key=lambda item: item[2]):
            outline(sheet, areas, "black" if is_lit else "grid", weight=weight)
        for (part, areas, is_lit), step in zip(painted, done_at, strict=True):
            for area in areas if step else ():
                sheet.rect(area, "veil", steps=range(step))
            for area in _worth_labelling(part, areas):
                text, size = _label(part, area)
                if step:
                    sheet.label(
                        area.at(), text, size=size, colour="ink" if part.tile is None else "muted", steps=range(step)
                    )
                colour = on_owner(part.core) if is_lit else "muted"
                sheet.label(area.at(), text, size=size, colour=colour, bold=is_lit, steps=since(step) if step else None)
        self.facets.draw_frames(sheet)
        source = self.lens.source
        title = f"{source.tensor} {shape_text(source.shape)}"
        sheet.panel(PANEL, title, self.facets.width, self.facets.height, self._note())

    def back_labels(self, sheet: Sheet, chosen: int | None, steps: range) -> None:
        """Keep the labels legible while tiles pass beneath them."""
        for part in (part for part in self.parts if chosen in (None, part.core)):
            for area in _worth_labelling(part, self.part_areas(part)):
                text, size = _label(part, area)
                _, x, y = area.at()
                half = text_width(text, size) / 2 + 1
                if text:
                    sheet.rect(Area(PANEL, x - half, y - size / 2 - 1, 2 * half, size + 2), "paper", steps=steps)

    def _note(self) -> Text:
        where: Text = self.facets.describe()
        if self.lens.row is not None:
            where = Text("flattened, with a row for each round: the cores take turns", "已展平，每行一轮：各核轮流领取")
        elif not self.lens.is_plain:
            where = Text("axes fused: ", "轴已合并：") + where
        lines = [Text("coloured by the core that owns it", "按负责的核着色")]
        if self.is_sample:
            lines = [Text("only some rounds are coloured, by core", "只有部分轮次按核着色")]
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


def _label(part: Part, area: Area) -> tuple[str, float]:
    core, tile = str(Text(f"core {part.core}", f"核 {part.core}")), part.tile
    wordings = [core, str(part.core)]
    if tile is not None:
        name = f"{core} · " + Text(f"tile {tile.index:,}", f"块 {tile.index:,}")
        tail = " · " + Text("tail", "尾块")
        wordings[:0] = map(str, [name + tail, core + tail] if tile.is_tail else [name])
    for size in (11, 9, 8):
        if area.height >= size and (text := first_that_fits(wordings, (area.width - 1) / 1.05, size)):
            return text, size
    return "", 8
