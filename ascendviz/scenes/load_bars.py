"""The cores of a real chip: a bar each, as tall as its work, so that any imbalance shows as a step."""

from collections.abc import Sequence
from itertools import groupby

from ascendviz.core.arithmetic import ceil_div
from ascendviz.core.plan import Plan
from ascendviz.core.text import Text, joined
from ascendviz.scenes.lanes import HATCHED, PANEL, Lights, cores_title, filled_share, opening
from ascendviz.scenes.lettering import first_that_fits, text_width
from ascendviz.scenes.model import Area, Colour, Point
from ascendviz.scenes.outlines import visible
from ascendviz.scenes.palette import Palette
from ascendviz.scenes.sheet import Sheet
from ascendviz.scenes.tile_words import IDLE, compact, core_name, group_line

MOST_BARS = 160
_MOST_GROUPS = 64
_TOP, _AXIS, _SIZE = 17, 17, 11
_WIDEST_PITCH, _THINNEST_TILE, _CROSS = 28, 4, 7
_LAST_RUN = 23  # px, enough to say that it is idle
_UNEVEN = 1.05  # times an even share
_BAR = Text("a bar for each core, as tall as its tiles", "每核一根柱，高度为其分块数")
_GROUP_BAR = Text("a bar for every {size} cores, as tall as the busiest", "每 {size} 个核一根柱，高度取其中最忙的核")
_EVEN = Text(
    "dashed: an even share; the busiest has {ratio:.3g}× that", "虚线：均分的工作量；最忙的核是它的 {ratio:.3g} 倍"
)
_ELSEWHERE = Text("grey: no tile in the part shown", "灰色：在所示部分中没有分块")

Phases = Sequence[tuple[range, Colour]]  # colours for places in every core's order


def group_size(cores: int) -> int:
    """Return how many neighbouring cores are drawn as one.

    >>> group_size(160), group_size(200), group_size(5000)
    (1, 4, 128)
    """
    return 1 if cores <= MOST_BARS else 1 << (ceil_div(cores, _MOST_GROUPS) - 1).bit_length()


def drawn_together(plan: Plan) -> list[list[int]]:
    """Return the cores that have tiles, in the groups that are drawn as one."""
    size, busy = group_size(len(plan.tile_counts)), (core for core, count in enumerate(plan.tile_counts) if count)
    return [list(run) for _, run in groupby(busy, lambda core: core // size)]


class LoadBars:
    """The bars take the `palette`'s colours by core or, where there are `phases`, by height."""

    def __init__(
        self, plan: Plan, chosen: int | None, palette: Palette, size: tuple[float, float], phases: Phases = ()
    ) -> None:
        self.plan, self.chosen, self.palette, self.phases = plan, chosen, palette, phases
        total = len(plan.tile_counts)
        self.group = group_size(total)
        self.groups = [range(total)[first : first + self.group] for first in range(0, total, self.group)]
        self.cores = [max(group, key=lambda core: (plan.tile_counts[core], plan.loads[core])) for group in self.groups]
        self.most = max(1, *plan.tile_counts)
        self.pitch, self.height = min(_WIDEST_PITCH, size[0] / len(self.groups)), size[1]
        self.width = self.pitch * len(self.groups)

    def _column(self, core: int, start: float, stop: float) -> Area:
        """Return the part of a core's bar between two numbers of tiles."""
        scale, gap = self.height / self.most, min(2, self.pitch / 5)
        x = core // self.group * self.pitch
        return Area(PANEL, x, _TOP + self.height - stop * scale, self.pitch - gap, (stop - start) * scale)

    def first_of(self, core: int) -> int:
        return core - core % self.group

    def lane(self, core: int) -> list[Area]:
        return [self._column(core, 0, self.most)._replace(width=self.pitch)]

    def chip(self, core: int, index: int) -> list[Area]:
        return [visible(self._column(core, index, index + 1))]

    def split_at(self, done: int) -> tuple[Area, Area]:
        """Return the line that the cores have reached after so many tiles each, and all that lies ahead of it."""
        ahead = self._column(0, done, self.most)._replace(width=self.width)
        return ahead._replace(y=ahead.y + ahead.height - 1, height=2), ahead

    def draw(self, sheet: Sheet, lights_of: Lights) -> None:
        plan, drawn = self.plan, {core // self.group for core in self.palette.cores}
        has_tails = has_grey = False
        for number, (group, core) in enumerate(zip(self.groups, self.cores, strict=True)):
            lights = lights_of(group.start, None)
            line = group_line(plan, group)
            sheet.spot(self.lane(core)[0], line, lights, opens=opening(core))
            if not plan.tile_counts[core]:
                slot = self._column(core, 0, self.most)
                sheet.rect(slot, "cell", role="idle")
                sheet.cross(slot._replace(y=slot.y + slot.height - _CROSS, height=_CROSS), stroke="muted", weight=0.7)
                continue
            is_drawn = number in drawn or bool(self.phases) or not drawn
            has_grey |= not is_drawn
            has_tails |= self._draw_bar(sheet, core, is_drawn and (self.chosen is None or self.chosen in group))
        if self.height / self.most >= _THINNEST_TILE:
            for done in range(1, self.most):
                line_area, _ = self.split_at(done)
                sheet.line(line_area.at(0), line_area.at(1), stroke="paper", weight=0.6)
        self._write_counts(sheet)
        self._write_cores(sheet)
        note = [_BAR if self.group == 1 else _GROUP_BAR.format(size=self.group), *[HATCHED] * has_tails]
        note += [*self._draw_even_share(sheet), *[_ELSEWHERE] * (has_grey and self.chosen is None)]
        sheet.panel(PANEL, cores_title(plan), self.width, _TOP + self.height + _AXIS, joined("\n", note), tucks=True)

    def _draw_bar(self, sheet: Sheet, core: int, is_lit: bool) -> bool:
        """The hatched top is what the core's tails lack, all together."""
        count = self.plan.tile_counts[core]
        filled = max(count * filled_share(self.plan, core), min(count, 3 * self.most / self.height))
        sheet.rect(self._column(core, 0, filled), self.palette.fill(core) if is_lit else "grid", role="lane")
        for indices, colour in self.phases if is_lit else ():
            if indices.start < filled:
                sheet.rect(self._column(core, indices.start, min(indices.stop, filled)), colour)
        lacking = self._column(core, filled, count)
        if is_seen := lacking.height >= 1:
            sheet.rect(lacking, "hatch", role="tail")
        return is_seen

    def _draw_even_share(self, sheet: Sheet) -> list[Text]:
        loads = self.plan.loads
        busiest = loads.index(max(loads))
        if not loads[busiest] or (ratio := loads[busiest] * len(loads) / sum(loads)) < _UNEVEN:
            return []
        even = self.plan.tile_counts[busiest] * filled_share(self.plan, busiest) / ratio
        if (below := self._column(0, 0, even)).height < _CROSS:
            return []  # nearly all cores are idle, which says it already
        left = below.at(0, 0)
        sheet.line(left, left.moved(self.width), stroke="warm", weight=1.5, dashed=True, role="even share")
        return [_EVEN.format(ratio=ratio)]

    def _write_counts(self, sheet: Sheet) -> None:
        """Write above each run of like bars how many tiles they have."""
        for count, run in groupby(self.cores, self.plan.tile_counts.__getitem__):
            cores = list(run)
            room = self._column(cores[0], 0, self.most)._replace(width=len(cores) * self.pitch)
            amount = Text(f"{compact(count)} tile{'s' * (count > 1)}", f"{compact(count)} 块")
            each = Text("{amount} each", "每核 {amount}").format(amount=amount)
            wordings = [*[each] * (len(cores) > 1), amount, compact(count)] if count else [IDLE]
            # The last run may reach past its bars.
            is_last = cores[-1] == self.cores[-1] and len(cores) < len(self.cores)
            text = first_that_fits(map(str, wordings), max(room.width - 4, _LAST_RUN * is_last), _SIZE)
            sheet.label(room.at(0.5, 0).moved(down=-_TOP / 2), text, size=_SIZE, colour="ink" if count else "muted")

    def _write_cores(self, sheet: Sheet) -> None:
        """Number the first and the last core, the chosen one, and those at which the work changes."""
        plan, last = self.plan, self.groups[-1][-1]
        steps = [next(run) for _, run in groupby(self.cores, lambda core: (plan.tile_counts[core], plan.loads[core]))]
        chosen = [] if self.chosen is None else [self.chosen]
        regular = (group.start for group in self.groups[:: max(1, len(self.groups) // 4)])
        taken: list[tuple[float, float]] = []
        for core in (*chosen, 0, last, *(steps if len(steps) <= 8 and self.group == 1 else ()), *regular):
            text = str(core_name(core)) if core in (0, self.chosen) else str(core)
            width = text_width(text, _SIZE)
            left = max(0, min(self._column(core, 0, 0).at().x - width / 2, self.width - width))
            if all(left + width + 5 < low or high + 5 < left for low, high in taken):
                taken.append((left, left + width))
                place, is_chosen = Point(PANEL, left + width / 2, _TOP + self.height + 10), core == self.chosen
                sheet.label(place, text, size=_SIZE, colour="ink" if is_chosen else "muted", bold=is_chosen)
