"""The candidates of a tiling's search, plotted by two measures, with the winner ringed."""

from itertools import pairwise
from math import ceil, dist, floor, log10
from typing import NamedTuple

from ascendviz.core.record import Candidate, Chart
from ascendviz.core.text import Text
from ascendviz.scenes.lettering import text_width
from ascendviz.scenes.model import Area, Point
from ascendviz.scenes.sheet import Sheet, only

_LEFT, _TOP, _PLOT, _BELOW = 32, 18, 148, 32
_SIZE = 11
_WINNER = Text("{name} wins", "{name} 胜出")
_FIRST = Text("first: {name}", "初始：{name}")


class _Plot(NamedTuple):
    area: Area
    low: float  # the logarithms of the ends of x
    high: float
    bottom: float  # the ends of y
    top: float

    def at(self, x: float, y: float) -> Point:
        return self.area.at((log10(x) - self.low) / (self.high - self.low), 0)._replace(y=self.left(y).y)

    def left(self, y: float) -> Point:
        return self.area.at(0, (self.top - y) / (self.top - self.bottom))

    def shows(self, x: float) -> bool:
        return self.low <= log10(x) <= self.high


def draw_chart(chart: Chart, step: int, width: float, sheet: Sheet, corner: Point) -> float:
    """Draw from a top left corner, and return the height taken."""
    width = min(width, sheet.width)
    every = (*chart.candidates, *chart.leaders)
    logs = [log10(candidate.x) for candidate in every]
    margin = max(0.06, (1 - max(logs) + min(logs)) / 4)
    area = Area(corner.panel, corner.x + _LEFT, corner.y + _TOP, width - _LEFT - 4, _PLOT)
    least, most = min(candidate.y for candidate in every), max(candidate.y for candidate in every)
    room = max(most - least, most / 5) or 1
    plot = _Plot(area, min(logs) - margin, max(logs) + margin, max(0, most - 1.22 * room), most + room / 5)
    _draw_axes(sheet, plot, chart)
    for candidate in every:
        dot = _around(plot.at(candidate.x, candidate.y), 1.6 if len(every) > 60 else 2.5)
        sheet.rect(dot, "shade3", radius=dot.width / 2, role="candidate")
        sheet.spot(dot.grown(1.5), f"{candidate.name}: {candidate.x:.4g}, {candidate.y:.3f}", key=candidate.name)
    points = [plot.at(leader.x, leader.y) for leader in chart.leaders]
    for start, end in pairwise(points):
        sheet.line(start, end, stroke="warm", weight=1.3, arrow=dist(start[1:], end[1:]) > 14, role="takeover")
    if len(points) > 1:
        sheet.rect(_around(points[0], 4), "paper", "ink", weight=1.3, role="first")
        _name(sheet, plot, chart.leaders[0], _FIRST, down=14, colour="ink")
    sheet.rect(_around(points[-1], 6.5), None, "warm", weight=2.5, radius=6.5, role="winner")
    _name(sheet, plot, chart.leaders[-1], _WINNER, down=-15, colour="warm")
    whole = Area(corner.panel, corner.x, corner.y, width, _TOP + _PLOT + _BELOW)
    sheet.rect(whole, stroke="accent", weight=2.5, radius=5, steps=only(step), role="current")
    return whole.height


def _around(point: Point, radius: float) -> Area:
    return Area(point.panel, point.x - radius, point.y - radius, 2 * radius, 2 * radius)


def _name(sheet: Sheet, plot: _Plot, candidate: Candidate, words: Text, *, down: float, colour: str) -> None:
    text, point, area = str(words.format(name=candidate.name)), plot.at(candidate.x, candidate.y), plot.area
    half = text_width(text, _SIZE * 1.1) / 2 + 2
    x = min(max(point.x, area.x + half + 1), area.x + area.width - half - 1)
    plate = Area(area.panel, x - half, min(point.y + down, area.y + area.height - 8) - 6.5, 2 * half, 13)
    sheet.rect(plate, "veil", radius=3)
    sheet.label(plate.at(), text, size=_SIZE, bold=True, colour=colour, role="leader")


def _draw_axes(sheet: Sheet, plot: _Plot, chart: Chart) -> None:
    area, span = plot.area, plot.top - plot.bottom
    power = 10 ** floor(log10(span / 6))
    sheet.rect(area, "faint", "grid")
    spacing = next(power * digit for digit in (1, 2, 5, 10) if 6 * power * digit > span)
    for y in (tick * spacing for tick in range(ceil(plot.bottom / spacing), floor(plot.top / spacing) + 1)):
        left = plot.left(y)
        sheet.line(left, left.moved(area.width), stroke="grid", weight=0.4)
        sheet.label(left.moved(-4), f"{y:.3g}", size=_SIZE, colour="muted", anchor="end")
    ticks = (digit * 10.0**power for power in range(floor(plot.low), floor(plot.high) + 1) for digit in (1, 2, 5))
    for x in filter(plot.shows, ticks):
        sheet.line(plot.at(x, plot.bottom), plot.at(x, plot.top), stroke="grid", weight=0.4)
        sheet.label(plot.at(x, plot.bottom).moved(down=9), f"{x:g}", size=_SIZE, colour="muted")
    sheet.label(area.at(0, 0).moved(4 - _LEFT, -9), "↑ " + chart.y_name, size=_SIZE, anchor="start")
    sheet.label(area.at(1, 1).moved(down=23), chart.x_name + " →", size=_SIZE, anchor="end")
    if chart.x_limit and plot.shows(x := chart.x_limit[0]):
        sheet.line(plot.at(x, plot.bottom), plot.at(x, plot.top), stroke="good", dashed=True, role="limit")
        is_left = plot.at(x, plot.bottom).x < area.at().x
        place = plot.at(x, plot.bottom).moved(4 if is_left else -4, -9)
        sheet.label(place, chart.x_limit[1], size=_SIZE, colour="good", anchor="start" if is_left else "end")
    if chart.y_limit and plot.bottom < (y := chart.y_limit[0]) < plot.top:
        right = plot.left(y).moved(area.width)
        sheet.line(right._replace(x=area.x), right, stroke="good", dashed=True, role="limit")
        sheet.label(right.moved(-4, 8), chart.y_limit[1], size=_SIZE, colour="good", anchor="end")
