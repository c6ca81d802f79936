"""The cores of a small chip: one lane each, with its tiles in order."""

from collections.abc import Callable, Iterable

from ascendviz.core.boxes import volume
from ascendviz.core.plan import Plan
from ascendviz.core.text import Text, joined, sentence_start
from ascendviz.core.tiles import Tile
from ascendviz.scenes.lettering import first_that_fits, text_width
from ascendviz.scenes.model import Area, on_owner, owner
from ascendviz.scenes.outlines import visible
from ascendviz.scenes.sheet import Sheet
from ascendviz.scenes.tile_words import IDLE, TAIL, compact, core_line, core_name, tile_caption

PANEL = "lanes"
HATCHED = Text("hatched: tails, short of a full tile", "斜线：尾块，不足一整块")
_NARROWEST_CHIP, _WIDEST_CHIP = 5, 64
_PITCH, _LONGEST_TRACK, _SIZE = 24, 260, 11

Lights = Callable[[int, int | None], Iterable[str]]  # what a tile or, without an index, a core lights up elsewhere


def opening(core: int) -> dict[str, int | str | None]:
    return {"core": core, "zoom": "tiles", "element": None}


def cores_title(plan: Plan) -> Text:
    title = Text("{noun}s ({count})", "{noun}（{count} 个）")
    return title.format(noun=sentence_start(plan.core_noun), count=plan.cores)


def filled_share(plan: Plan, core: int) -> float:
    """Return how full a core's tiles are, all together."""
    room = plan.tile_counts[core] * plan.schedule.full_tile
    return min(1, plan.loads[core] / room) if room and plan.has_tails else 1


class Lanes:
    """A lane shows each tile as a chip where they fit, else one bar as long as its core's tile count."""

    def __init__(self, plan: Plan, chosen: int | None, width: float) -> None:
        self.plan, self.chosen = plan, chosen
        self.cores = range(len(plan.tile_counts))
        self.most = max(1, *plan.tile_counts)
        self.name_width = text_width(str(core_name(self.cores[-1])), _SIZE) + 6
        self.count_width = max(text_width(compact(self.most), _SIZE), text_width(str(IDLE), _SIZE)) + 6
        self.track = min(self.most * _WIDEST_CHIP, _LONGEST_TRACK, width - self.name_width - self.count_width)

    def _track(self, core: int) -> Area:
        return Area(PANEL, self.name_width, core * _PITCH + 2, self.track, _PITCH - 5)

    def first_of(self, core: int) -> int:
        """Return the first of the cores that are drawn as one with this: here, itself."""
        return core

    def lane(self, core: int) -> list[Area]:
        _, _, y, width, height = self._track(core)
        return [Area(PANEL, -2, y - 1, width + self.name_width + self.count_width + 2, height + 2)]

    def chip(self, core: int, index: int) -> list[Area]:
        _, x, y, width, height = self._track(core)
        return [visible(Area(PANEL, x + width * index / self.most, y, width / self.most, height))]

    def split_at(self, done: int) -> tuple[Area, Area]:
        """Return the line that the cores have reached after so many tiles each, and all that lies ahead of it."""
        x, height = self.name_width + self.track * done / self.most, len(self.cores) * _PITCH
        return Area(PANEL, x - 1, 0, 2, height), Area(PANEL, x, 0, self.name_width + self.track - x + 1, height)

    def draw(self, sheet: Sheet, lights_of: Lights) -> None:
        has_tails = False
        for core, count in enumerate(self.plan.tile_counts):
            track, colour = self._track(core), "ink" if count and self.chosen in (None, core) else "muted"
            lettering = {"size": _SIZE, "colour": colour}
            sheet.label(track.at(0).moved(-5), core_name(core), anchor="end", bold=core == self.chosen, **lettering)
            sheet.label(track.at(1).moved(4), compact(count) if count else IDLE, anchor="start", **lettering)
            sheet.rect(track, "faint", "grid", weight=0.6, role="lane" if count else "idle")
            sheet.spot(self.lane(core)[0], core_line(self.plan, core), lights_of(core, None), opens=opening(core))
            if not count:
                sheet.cross(track, stroke="grid")
            elif self.track / self.most >= _NARROWEST_CHIP:
                for tile in self.plan.tiles(core):
                    has_tails |= self._draw_chip(sheet, tile, lights_of(core, tile.index))
            else:
                has_tails |= self._draw_bar(sheet, core, count)
        note = joined("\n", [Text("each core's tiles, and how many", "各核的分块及其个数"), *[HATCHED] * has_tails])
        width = self.name_width + self.track + self.count_width + 2
        sheet.panel(PANEL, cores_title(self.plan), width, len(self.cores) * _PITCH + 2, note, tucks=True)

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
        wordings = [f"{tile.index} ({TAIL})", str(tile.index)][not tile.is_tail :]
        colour = on_owner(tile.core) if self.chosen in (None, tile.core) else "muted"
        sheet.label(filled.at(), first_that_fits(wordings, filled.width - 2, 10), size=10, colour=colour)
        if size:
            sheet.spot(chip, tile_caption(self.plan, tile), lights, opens=opening(tile.core))
        return filled != chip

    def _draw_bar(self, sheet: Sheet, core: int, count: int) -> bool:
        """The hatched end is what the core's tails lack, all together."""
        bar = self._track(core)
        bar = bar._replace(width=max(1.5, bar.width * count / self.most))
        lacking = 1 - filled_share(self.plan, core)
        hatched = min(bar.width - 1, max(4, bar.width * lacking)) if lacking else 0
        sheet.rect(bar._replace(width=bar.width - hatched), self._fill(core))
        if lacking:
            sheet.rect(bar._replace(x=bar.x + bar.width - hatched, width=hatched), "hatch", role="tail")
        sheet.rect(bar, stroke="ink", weight=0.6)
        return lacking > 0
