"""The steps of the animation, and when each part of the working appears."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from ascendviz.core.text import Text
from ascendviz.scenes.lettering import number_text
from ascendviz.scenes.row import words
from ascendviz.scenes.row.working import Reading, Rows, Total, Working
from ascendviz.scenes.sheet import Sheet

_MOST_LOADS = 6  # of one pass; of more, only the first two and the last have steps of their own
_MOST_TERMS = 5


class Load(NamedTuple):
    columns: range
    steps: range  # in which UB holds them
    copies: int = 1  # that this piece stands for


@dataclass
class Timing:
    """Of one pass."""

    loads: list[Load] = field(default_factory=list)  # from left to right
    lines: list[int] = field(default_factory=list)  # the step of each, if the row stays in UB
    totals: dict[int, float] = field(default_factory=dict)  # the total as it stands after a step
    derived: int = 0

    def step_of(self, line: int, column: int) -> int:
        if self.lines:
            return self.lines[line]
        return next(load.steps.start for load in self.loads if column in load.columns)


def add_steps(sheet: Sheet, rows: Rows, working: Working, shown: list[int]) -> list[Timing]:
    """Add a step for each line or, if the row is cut, for each load. Formulas prefer the columns in `shown`."""
    timings = []
    for number, each in enumerate(working.passes):
        timing, start = Timing(), len(sheet.steps)
        if rows.readings:
            timing = _streamed(sheet, working, number, rows.readings[number], shown)
        else:
            for line in each.lines:
                timing.lines.append(len(sheet.steps))
                if line.caption:
                    sheet.step(line.caption, line.formula(shown[0]))
            if total := each.total:
                terms = [total.term(total.series.at(column)) for column in range(min(rows.length, _MOST_TERMS))]
                formula = _joined(total, terms, total.value, has_more=rows.length > _MOST_TERMS)
                timing.totals[sheet.step(total.caption, formula)] = total.value
        if each.derived:
            timing.derived = sheet.step(each.derived.caption, each.derived.formula)
        timing.loads = timing.loads or [Load(range(rows.length), range(start, len(sheet.steps)))]
        timings.append(timing)
    return timings


def _streamed(sheet: Sheet, working: Working, number: int, reading: Reading, shown: list[int]) -> Timing:
    each, timing, seen = working.passes[number], Timing(), list[range]()
    for visit in _visits(reading):
        parts = [range(reading.columns(run.start).start, reading.columns(run.stop - 1).stop) for run in visit]
        count = sum(run.stop - run.start for run in visit)
        template = words.LOADS_ONE if count == 1 else words.LOADS_MANY
        caption = template.format(number=number + 1, first=parts[0][0], last=parts[0][-1], count=count)
        if total := each.total:
            after = timing.totals[len(sheet.steps)] = total.over(*seen, *parts)
            formula = _joined(total, [total.over(*some) for some in (seen, parts) if some], after)
        else:
            formula = working.y.formula(next((column for column in shown if column in parts[0]), parts[0][0]))
        step = sheet.step(caption + Text(" ", "") + each.action, formula)
        timing.loads += [Load(p, range(step, step + 1), r.stop - r.start) for p, r in zip(parts, visit, strict=True)]
        seen += parts
    timing.loads.sort(key=lambda load: load.columns.start)
    return timing


def _visits(reading: Reading) -> list[list[range]]:
    """Return the loads of each step, as runs of their numbers."""
    count = reading.loads
    places = range(count) if count <= _MOST_LOADS else (0, 1, count - 1)
    singles = [reading.order.block_at(place, count) for place in places]
    gaps = [range(before + 1, after) for before, after in pairwise([-1, *sorted(singles), count])]
    visits = [[range(load, load + 1)] for load in singles]
    return [*visits[:-1], list(filter(None, gaps)), visits[-1]] if any(gaps) else visits


def _joined(total: Total, terms: list[float], result: float, *, has_more: bool = False) -> str:
    texts = [*map(number_text, terms), *["…"] * has_more]
    if len(texts) == 1:
        return f"{total.name} = {number_text(result)}"
    joined = f"max({', '.join(texts)})" if total.join == "max" else " + ".join(texts)
    return f"{total.name} = {joined} = {number_text(result)}"
