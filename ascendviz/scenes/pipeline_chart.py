"""The lanes of a pipeline over an axis of model units, drawn once for each way of buffering."""

from math import floor, log10
from typing import NamedTuple

from ascendviz.core.record import Stage
from ascendviz.core.text import Text
from ascendviz.scenes.model import Area, Point
from ascendviz.scenes.sheet import Sheet

LEFT, _RIGHT_MARGIN = 98, 14
_HEADING, _LINE, _LANE, _LANE_GAP, _CHART_GAP = 22, 16, 24, 4, 10
SIZE = 11
FILLS = ("shade2", "good_soft")  # by turns; not the cores' colours, as all of this is one core
SCHEMES = {1: Text("One buffer", "单缓冲"), 2: Text("Two buffers", "双缓冲")}
UNITS = Text("model units", "模型单位")


def amount(value: float) -> str:
    """Write a time in few digits.

    >>> amount(13), amount(0.125), amount(1234.56), amount(3.2e14)
    ('13', '0.125', '1,235', '3.2e+14')
    """
    return f"{value:,.0f}" if 1000 <= value < 1e9 else f"{value:.4g}"


class Chart(NamedTuple):
    """A lane for each stage, once with one buffer and once with two."""

    stages: tuple[Stage, ...]
    span: float  # model units
    width: float  # of the lanes
    heading: float  # the height above a scheme's lanes

    @classmethod
    def on(cls, sheet: Sheet, stages: tuple[Stage, ...], span: float) -> "Chart":
        """On a narrow sheet, a scheme's name needs a line to itself."""
        return cls(stages, span, sheet.width - LEFT - _RIGHT_MARGIN, _HEADING + _LINE * sheet.is_narrow)

    @property
    def scale(self) -> float:
        return self.width / self.span

    @property
    def height(self) -> float:
        """Of one scheme."""
        return self.heading + len(self.stages) * (_LANE + _LANE_GAP) + _CHART_GAP

    def lane(self, buffers: int, stage: int) -> Area:
        top = (buffers - 1) * self.height + self.heading + stage * (_LANE + _LANE_GAP)
        return Area("timeline", LEFT, top, self.width, _LANE)


def draw_axis(sheet: Sheet, chart: Chart) -> None:
    span, scale = chart.span, chart.scale
    most = 4 if sheet.is_narrow else 7  # ticks
    power = 10 ** floor(log10(span / (most - 1)))
    spacing = next(power * digit for digit in (1, 2, 5, 10) if most * power * digit > span)
    origin = Point("timeline", LEFT, 2 * chart.height - _CHART_GAP + 2)
    sheet.line(origin, origin.moved(chart.width), stroke="muted")
    for tick in range(int(span / spacing) + 1):
        point = origin.moved(tick * spacing * scale)
        sheet.line(point, point.moved(down=4), stroke="muted")
        sheet.label(point.moved(down=12), amount(tick * spacing), size=SIZE, colour="muted")
    sheet.label(origin.moved(chart.width / 2, 28), UNITS, size=SIZE, colour="muted", role="axis")


def draw_lanes(sheet: Sheet, chart: Chart, buffers: int, end: float, heading: Text) -> None:
    top = chart.lane(buffers, 0).at(0, 0)
    sheet.label(top.moved(-LEFT, 11 - chart.heading), heading, bold=True, anchor="start", role="scheme")
    for number, stage in enumerate(chart.stages):
        lane = chart.lane(buffers, number)
        sheet.rect(lane, "cell")
        sheet.label(lane.at(0).moved(-6), stage.name, size=SIZE, colour="muted", anchor="end")
    finish = top.moved(end * chart.scale, -11)
    sheet.line(finish.moved(down=-5), finish._replace(y=lane.y + _LANE), dashed=True)
    sheet.label(finish.moved(-4), amount(end), size=SIZE, anchor="end", role="end")
