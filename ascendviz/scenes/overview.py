"""The whole tensor, for plans with too many tiles to draw one by one, and how the work sweeps across it."""

from collections.abc import Sequence
from dataclasses import replace

from ascendviz.core.arithmetic import extent
from ascendviz.core.boxes import Box, clip, corner, whole
from ascendviz.core.plan import Plan
from ascendviz.core.text import Text
from ascendviz.scenes.lanes import Lanes
from ascendviz.scenes.lens import Lens
from ascendviz.scenes.lettering import text_width
from ascendviz.scenes.load_bars import LoadBars, Phases, drawn_together, group_size
from ascendviz.scenes.model import Area
from ascendviz.scenes.outlines import outline, overlap, visible
from ascendviz.scenes.palette import Palette, ramp
from ascendviz.scenes.progress import blocks_of_core, blocks_of_rounds, share_of_cores, stretches
from ascendviz.scenes.sheet import Sheet, only, since
from ascendviz.scenes.tile_map import Part, Size, TileMap, fitting, stripe
from ascendviz.scenes.tile_words import stretch_words
from ascendviz.scenes.windows import sampled

_MOST_STEPS, _MOST_MARKERS = 32, 512  # more markers take over half a second to draw in a browser
_PHASES, _MOST_TILES_OF_ONE_CORE = 12, 256
_NUMBER_SIZE = 9
_IN_TURN = Text(
    "the cores take turns, so this is shaded by order: each part has tiles of every core",
    "各核轮流领取，因此按处理的先后着色：每一片都含有各个核的分块",
)
_GROUPED = Text(
    "shaded by core, {size} to a part; play follows the first of each",
    "按核着色，每片含 {size} 个核；播放时跟随每片的第一个核",
)
_SAMPLE = Text("\nonly some of the tiles are shaded", "\n只有部分分块着色")
_MARKED = Text("\nmarked: {count:#tile} of core {core}", "\n已标出：核 {core} 的 {count} 个分块")
_ROUNDS = Text("Each core's tiles {first} to {last} lie here.", "各核的分块 {first} 到 {last} 位于此处。")


def overview_of(plan: Plan, chosen: int | None, focus: Sequence[int], room: Size, is_found: bool) -> "ByCore | ByRound":
    """`is_found` says that the reader asked for the element at `focus`."""
    if plan.schedule.round_length is not None or plan.schedule.deal.share(0) is not None:
        return ByCore(plan, chosen, focus, room)
    return ByRound(plan, chosen, focus, room, is_found)


def _add_step(sheet: Sheet, plan: Plan, lanes: Lanes | LoadBars, cores: Sequence[int], indices: range) -> int:
    step = sheet.step(*stretch_words(plan, cores, indices))
    line, ahead = lanes.split_at(indices.stop)
    sheet.glide("ahead", ahead, "veil", steps=only(step))
    sheet.glide("progress", line, "accent", steps=only(step), role="progress")
    return step


def _source(bar: Area, before: Sequence[Area]) -> Area:
    """A bar slides on from one that it touches, and otherwise grows in its place."""
    reach = bar.grown(1)
    return next((other for other in before if overlap(other, reach)), None) or bar._replace(height=0)


class ByCore:
    """Each core's share is one part. Of very many cores, neighbours make one part together."""

    phases: Phases = ()

    def __init__(self, plan: Plan, chosen: int | None, focus: Sequence[int], room: Size) -> None:
        self.plan, self.chosen = plan, chosen
        schedule, size, runs = plan.schedule, group_size(len(plan.tile_counts)), drawn_together(plan)
        groups = [range(run[0], run[-1] + 1) for run in runs]
        if schedule.round_length is None:
            self.blocks = {
                group.start: share_of_cores(schedule.deal, run) for group, run in zip(groups, runs, strict=True)
            }
            parts = [Part.of(schedule, group, self.blocks[group.start]) for group in groups]
            self.map = TileMap.arranged(schedule.owned, parts, whole(schedule.owned.shape), focus, room)
        else:
            self.blocks = {}
            lens = Lens.in_rows(schedule.owned, schedule.round_length)
            parts = [Part(group.start, self._columns(group), last_core=group[-1]) for group in groups]
            self.map = TileMap.through(lens, parts, whole(lens.axes.shape), None, room)
        if size > 1:
            self.map = replace(self.map, key=_GROUPED.format(size=size))

    def _columns(self, cores: range) -> list[Box]:
        """With a row for each round, the share of cores that take turns is a column."""
        schedule = self.plan.schedule
        full, rest = divmod(schedule.grid.sizes[0], schedule.round_length or 1)
        columns = range(cores.start * schedule.full_tile, cores.stop * schedule.full_tile)
        boxes = [(range(full), columns), (range(full, full + 1), range(columns.start, min(columns.stop, rest)))]
        return [box for box in boxes if all(box)]

    def _areas(self, core: int, indices: range) -> list[Area] | None:
        """Return where a core's tiles at some places in its order lie, if that can be said without listing them."""
        schedule, facets = self.plan.schedule, self.map.facets
        if schedule.round_length is not None:
            boxes = (clip(box, (indices, facets.window[1])) for box in self._columns(range(core, core + 1)))
            return [area for box in boxes if box for area in facets.areas(box)]
        if (blocks := blocks_of_core(schedule.deal, core, indices)) is None:
            return None
        return [
            stripe(area, schedule.depth(block))
            for block in blocks
            for area in self.map.areas(schedule.boxes(schedule.owned.tensor, block))
        ]

    def play(self, sheet: Sheet, lanes: Lanes | LoadBars) -> None:
        """Add steps that take every core through all of its tiles, a stretch at a time."""
        plan, chosen = self.plan, self.chosen
        parts = [part for part in self.map.parts if part.is_lit(chosen) and plan.tile_counts[chosen or part.core]]
        if not parts:
            return
        cores = list(Palette.of_plan(plan).cores) if chosen is None else [chosen]
        most = max(map(plan.tile_counts.__getitem__, cores))
        played = stretches(most, max(2, min(_MOST_STEPS, _MOST_MARKERS // len(parts))))
        for indices in played:
            _add_step(sheet, plan, lanes, cores, indices)
        for part in parts:
            core = chosen or part.core
            bars: list[list[Area]] = []
            for step, indices in enumerate(played):
                bars.append(self._play_stretch(sheet, core, indices, step, bars[-1] if bars else []))
            self._keep_number_clear(sheet, part, bars)

    def _play_stretch(self, sheet: Sheet, core: int, indices: range, step: int, before: list[Area]) -> list[Area]:
        """Veil some tiles until their step, and mark them in it. Of tiles too many to place, mark the last."""
        if (areas := self._areas(core, indices)) is None:
            last = min(indices.stop, self.plan.tile_counts[core]) - 1
            areas = self._areas(core, range(last, last + 1)) or []
        else:
            for area in areas if step else ():
                sheet.rect(area, "veil", steps=range(step), linger=1)
        bars = [visible(area, 1.5) for area in areas]
        for bar in bars:
            fill, seam = "accent" if self.map.palette.is_ramp else "ink", "paper" if min(bar[3:]) > 6 else None
            sheet.rect(bar, fill, seam, weight=0.8, steps=only(step), source=_source(bar, before), role="tile")
        return bars

    def _keep_number_clear(self, sheet: Sheet, part: Part, bars: list[list[Area]]) -> None:
        """In play, a part's number waits at one end and then at the other. With no room for that, it is left out."""
        area, text = max(self.map.part_areas(part), key=lambda area: area.width * area.height), part.numbers
        width, height = text_width(text, _NUMBER_SIZE) + 2, _NUMBER_SIZE
        if area.width < width or area.height < height:
            return
        first = Area(area.panel, area.x, area.y, width, height)
        last = first._replace(x=area.x + area.width - width, y=area.y + area.height - height)
        at_first, at_last = ([any(overlap(end, bar) for bar in own) for own in bars] for end in (first, last))
        change = at_last.index(True) if True in at_last else len(bars)
        if not any(at_first[change:]):
            for end, steps in ((last, range(change)), (first, range(change, len(bars)))):
                if steps:
                    colour = "muted" if end is last else self.map.palette.text(part.core)
                    sheet.label(end.at(), text, size=_NUMBER_SIZE, colour=colour, steps=steps, delay=1)

    def draw(self, sheet: Sheet) -> None:
        self.map.draw(sheet, self.chosen, [0] * len(self.map.parts), named_from=len(sheet.steps))


class ByRound:
    """Where cores take turns all over the tensor, owners would be noise. The parts are then stretches of rounds."""

    def __init__(self, plan: Plan, chosen: int | None, focus: Sequence[int], room: Size, is_found: bool) -> None:
        self.plan, self.chosen = plan, chosen
        self.blocks: dict[int, list[Box]] = {}
        self.is_sample = False
        schedule, axes, self.cores = plan.schedule, plan.schedule.owned, list(Palette.of_plan(plan).cores)
        played = stretches(max(plan.tile_counts), _PHASES)
        self.phases: Phases = [(indices, ramp(place, len(played))) for place, indices in enumerate(played)]
        rounds = [Part(0, self._boxes(indices)) for indices in played]
        places = [schedule.locate(tuple(focus))] * is_found
        marked = [] if chosen is None else sampled(plan.tile_counts[chosen], _MOST_TILES_OF_ONE_CORE)
        places += [(chosen or 0, index) for index in marked]
        tiles = [schedule.tile(*place) for place in dict.fromkeys(places)]
        key = (
            _IN_TURN
            + (_SAMPLE if self.is_sample else "")
            + (_MARKED.format(count=len(marked), core=chosen) if marked else "")
        )
        frame = TileMap.through(Lens.plain(axes), rounds, whole(axes.shape), focus, room)
        parts = [Part.of(schedule, range(tile.core, tile.core + 1), [tile.block]) for tile in tiles]
        parts = [part for part in parts if frame.part_areas(part)]
        self.map = replace(frame, parts=parts, palette=Palette(), key=key)
        self.rounds = [(part.boxes, frame.part_areas(part)) for part in rounds]

    def _boxes(self, indices: range) -> list[Box]:
        """Of rounds too many or too scattered to draw, some tiles of the last stand for all."""
        schedule = self.plan.schedule
        blocks = blocks_of_rounds(schedule.deal, self.cores, indices)
        if blocks is None or len(blocks) > _MOST_MARKERS:
            self.is_sample = True
            blocks = (blocks_of_rounds(schedule.deal, self.cores, indices[-1:]) or [])[:_MOST_MARKERS]
        return list(dict.fromkeys(box for block in blocks for box in schedule.boxes(schedule.owned.tensor, block)))

    def play(self, sheet: Sheet, lanes: Lanes | LoadBars) -> None:
        before: list[Area] = []
        for (indices, _), (_, areas) in zip(self.phases, self.rounds, strict=True):
            step = _add_step(sheet, self.plan, lanes, self.cores, indices)
            for area in areas:
                if step:
                    sheet.rect(area, "veil", steps=range(step), linger=1)
                sheet.rect(visible(area, 1.5), "accent", steps=only(step), source=_source(area, before), role="tile")
            before = sorted(areas, key=lambda area: -area.width * area.height)

    def draw(self, sheet: Sheet) -> None:
        for facet in self.map.facets.facets:
            sheet.rect(facet.area, "cell")
        for step, ((indices, colour), (boxes, areas)) in enumerate(zip(self.phases, self.rounds, strict=True)):
            if not areas:
                continue
            line = _ROUNDS.format(first=indices.start, last=indices[-1])
            light = sheet.light(f"rounds {step}", areas)
            for area in areas:
                sheet.rect(area, colour, role=f"rounds {indices.start} {indices.stop}")
                sheet.spot(area, line, [light], opens={"zoom": "tiles", "element": corner(boxes[0])})
            outline(sheet, areas, "paper", weight=1)
            largest = max(areas, key=lambda area: area.width * area.height)
            span = f"{indices.start:,}–{indices[-1]:,}" if extent(indices) > 1 else f"{indices.start:,}"
            text, size = fitting([Text(f"tile{'s' * (extent(indices) > 1)} {span}", f"分块 {span}"), span], largest)
            sheet.label(largest.at(), text, size=size, steps=since(step + 1), delay=1)
        self.map.draw(sheet, None, [0] * len(self.map.parts), named_from=None)
