"""One lane for each core, with its tiles in order."""

from collections.abc import Callable, Iterable

from ascendviz.core.arithmetic import ceil_div, round_up
from ascendviz.core.boxes import volume
from ascendviz.core.plan import Plan
from ascendviz.core.text import Text, joined, sentence_start
from ascendviz.core.tiles import Tile
from ascendviz.scenes.lettering import first_that_fits, text_width
from ascendviz.scenes.model import MAX_PANEL_WIDTH, Area, Point, on_owner, owner
from ascendviz.scenes.outlines import visible
from ascendviz.scenes.sheet import Sheet
from ascendviz.scenes.tile_words import compact, core_line, tile_caption

PANEL = "lanes"
_MOST_LANES = 96
_ROOMY_LANES = 8
_NARROWEST_CHIP, _WIDEST_CHIP = 5, 64
_SHORTEST_TRACK = 24
_TAIL = Text("tail", "尾块")


def _opening(core: int) -> dict[str, int | str | None]:
    return {"core": core, "zoom": "tiles", "element": None}


class Lanes:
    """A lane shows each tile as a chip where they fit, else one bar as long as its core's tile count."""

    def __init__(self, plan: Plan, chosen: int | None, width: float = MAX_PANEL_WIDTH, height: float = 0) -> None:
        self.plan, self.chosen = plan, chosen
        total = len(plan.tile_counts)
        ends = (*range(min(total, _MOST_LANES - 16)), *range(max(0, total - 8), total))
        self.cores = sorted({*(range(total) if total <= _MOST_LANES else ends), chosen or 0, plan.launched_cores - 1})
        self.is_roomy = len(self.cores) <= _ROOMY_LANES
        self.most = max(1, *plan.tile_counts)
        self.size = 11 if self.is_roomy else 9.5
        self.name_width = text_width(self._name(total - 1), self.size) + 6
        self.count_width = max(text_width(compact(self.most), self.size), text_width("idle", self.size)) + 6
        beside = self.name_width + self.count_width + 10
        most_columns = 1 if self.is_roomy else max(1, int(width // (beside + _SHORTEST_TRACK)))
        self.rows = min(len(self.cores), round_up(ceil_div(len(self.cores), most_columns), 8))
        columns = ceil_div(len(self.cores), self.rows)
        self.pitch = 24 if self.is_roomy else max(13, min(20, height // self.rows))
        self.track = min(width / columns - beside, self.most * _WIDEST_CHIP, 300)
        self.column_width = self.track + beside
        self.has_chips = self.track / self.most >= _NARROWEST_CHIP

    def _name(self, core: int) -> str:
        return str(Text(f"core {core}", f"核 {core}")) if self.is_roomy else str(core)

    def _track(self, core: int) -> Area:
        column, row = divmod(self.cores.index(core), self.rows)
        height = self.pitch - (5 if self.is_roomy else 3)
        return Area(PANEL, column * self.column_width + self.name_width, row * self.pitch + 2, self.track, height)

    def lane(self, core: int) -> list[Area]:
        if core not in self.cores:
            return []
        _, x, y, width, height = self._track(core)
        return [Area(PANEL, x - self.name_width - 2, y - 1, width + self.name_width + self.count_width + 2, height + 2)]

    def chip(self, core: int, index: int) -> list[Area]:
        if core not in self.cores:
            return []
        _, x, y, width, height = self._track(core)
        return [visible(Area(PANEL, x + width * index / self.most, y, width / self.most, height))]

    def draw(self, sheet: Sheet, lights_of: Callable[[int, int | None], Iterable[str]]) -> None:
        """`lights_of(core, index)` names what a tile or, without an index, a lane lights up elsewhere."""
        has_tails = False
        for core in self.cores:
            track, count = self._track(core), self.plan.tile_counts[core]
            colour = "ink" if count and self.chosen in (None, core) else "muted"
            lettering = {"size": self.size, "colour": colour}
            sheet.label(track.at(0).moved(-5), self._name(core), anchor="end", bold=core == self.chosen, **lettering)
            after = Point(PANEL, track.x + track.width + 4, track.y + track.height / 2)
            sheet.label(after, compact(count) if count else Text("idle", "空闲"), anchor="start", **lettering)
            sheet.rect(track, "faint", "grid", weight=0.6, role="lane" if count else "idle")
            sheet.spot(self.lane(core)[0], core_line(self.plan, core), lights_of(core, None), opens=_opening(core))
            if not count:
                sheet.cross(track, stroke="grid")
            elif self.has_chips:
                for tile in self.plan.tiles(core):
                    has_tails |= self._draw_chip(sheet, tile, lights_of(core, tile.index))
            else:
                has_tails |= self._draw_bar(sheet, core, count)
        columns = ceil_div(len(self.cores), self.rows)
        title = Text("{noun}s ({count})", "{noun}（{count} 个）").format(
            noun=sentence_start(self.plan.core_noun), count=self.plan.cores
        )
        sheet.panel(
            PANEL, title, columns * self.column_width - 8, self.rows * self.pitch + 2, self._note(has_tails), tucks=True
        )

    def _fill(self, core: int) -> str:
        return owner(core) if self.chosen in (None, core) else "cell"

    def _draw_chip(self, sheet: Sheet, tile: Tile, lights: Iterable[str]) -> bool:
        schedule = self.plan.schedule
        (chip,) = self.chip(tile.core, tile.index)
        size = sum(map(volume, tile.boxes(schedule.owned.tensor)))
        filled = chip._replace(width=max(2, chip.width * size / schedule.full_tile)) if size and tile.is_tail else chip
        if filled != chip:
            sheet.rect(chip._replace(x=chip.x + filled.width, width=chip.width - filled.width), "hatch", role="tail")
        sheet.rect(filled, self._fill(tile.core))
        sheet.rect(chip, stroke="ink", weight=0.7)
        wordings = [f"{tile.index} ({_TAIL})", str(tile.index)][not tile.is_tail :]
        colour = on_owner(tile.core) if self.chosen in (None, tile.core) else "muted"
        if self.is_roomy:
            sheet.label(filled.at(), first_that_fits(wordings, filled.width - 2, 10), size=10, colour=colour)
        if size:
            sheet.spot(chip, tile_caption(self.plan, tile), lights, opens=_opening(tile.core))
        return filled != chip

    def _draw_bar(self, sheet: Sheet, core: int, count: int) -> bool:
        """The hatched end is what the core's tails lack, all together."""
        bar = self._track(core)
        bar = bar._replace(width=max(1.5, bar.width * count / self.most))
        room = count * self.plan.schedule.full_tile
        lacking = 1 - self.plan.loads[core] / room if room else 0
        has_tails = self.plan.has_tails and self.plan.loads[core] < room
        hatched = min(bar.width - 1, max(4, bar.width * lacking)) * has_tails
        sheet.rect(bar._replace(width=bar.width - hatched), self._fill(core))
        if has_tails:
            sheet.rect(bar._replace(x=bar.x + bar.width - hatched, width=hatched), "hatch", role="tail")
        sheet.rect(bar, stroke="ink", weight=0.6)
        return has_tails

    def _note(self, has_tails: bool) -> Text:
        parts = [Text("each core's tiles, and how many", "各核的分块及其个数")]
        if has_tails:
            parts.append(Text("hatched: tails, short of a full tile", "斜线：尾块，不足一整块"))
        if hidden := len(self.plan.tile_counts) - len(self.cores):
            parts.append(Text(f"{hidden:,} lanes are left out", f"省略了 {hidden:,} 个核"))
        return joined("\n", parts)
