"""The function's curve, on axes that have a place of their own for each infinity and for NaN."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from ascendviz.operators.elementwise.scene.samples import Element
from ascendviz.operators.frameworks.maths import number_text
from ascendviz.scenes.model import Area, Point
from ascendviz.scenes.sheet import Sheet

PANEL, WIDTH, HEIGHT = "curve", 340, 226
_FRAME = Area(PANEL, 48, 18, 284, 172)
_SIZE, _INSET, _SPECIAL = 11, 12, 28


class Axis:
    """Maps values to distances along a side of the frame."""

    def __init__(self, values: Sequence[float], length: float) -> None:
        finite = [value for value in values if math.isfinite(value)]
        self.has_finite, self.is_bool = bool(finite), all(isinstance(value, bool) for value in values)
        self.is_whole = all(isinstance(value, int) for value in values)
        self.low, self.high = min(finite, default=0), max(finite, default=0)
        present = {number_text(value) for value in values if not math.isfinite(value)}
        before, after = (["−∞"] if "−∞" in present else []), [name for name in ("∞", "NaN") if name in present]
        self.start, self.stop = _INSET + _SPECIAL * len(before), length - _INSET - _SPECIAL * len(after)
        self.specials = dict.fromkeys(before, float(_INSET))
        self.specials |= {name: self.stop + _SPECIAL * number for number, name in enumerate(after, 1)}

    def place(self, value: float) -> float:
        if not math.isfinite(value):
            return self.specials[number_text(value)]
        share = (value - self.low) / (self.high - self.low) if self.high > self.low else 0.5
        return self.start + share * (self.stop - self.start)

    def ticks(self) -> Iterator[tuple[float, str]]:
        yield from ((place, name) for name, place in self.specials.items())
        for value in self._round_values() if self.has_finite else ():
            yield self.place(value), number_text(value)

    def _round_values(self) -> Iterable[float]:
        if self.is_bool or self.low == self.high:
            return {self.low, self.high}
        rough = (self.high - self.low) / 5
        unit = 10.0 ** math.floor(math.log10(rough))
        step = max(next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough), float(self.is_whole))
        slack = 0.05  # a curve that all but reaches 1 still gets that tick
        counts = range(math.ceil(self.low / step - slack), math.floor(self.high / step + slack) + 1)
        return [count * step for count in counts]


class Plot:
    def __init__(self, curve: list[tuple[float, float]], elements: list[Element]) -> None:
        self.curve = curve
        drawn = [y for _, y in curve if math.isfinite(y)] or [y for _, y in curve]
        self.across = Axis([*(x for x, _ in curve), *(element.x for element in elements)], _FRAME.width)
        self.up = Axis([*drawn, *(element.height for element in elements)], _FRAME.height)

    def point(self, x: float, y: float) -> Point:
        return _FRAME.at(0, 1).moved(self.across.place(x), -self.up.place(y))

    def dot(self, x: float, y: float, radius: float) -> Area:
        return Area(*self.point(x, y), 0, 0).grown(radius)

    def path(self, element: Element) -> tuple[Point, Point, Point]:
        """Up from the input's axis to the curve, and across to the output's."""
        turn = self.point(element.x, element.height)
        return turn._replace(y=_FRAME.y + _FRAME.height), turn, turn._replace(x=_FRAME.x)

    def draw(self, sheet: Sheet, input_name: str, output_name: str, *, is_continuous: bool) -> None:
        origin = _FRAME.at(0, 1)
        sheet.rect(_FRAME, "faint", "grid")
        for place, text in self.across.ticks():
            foot = origin.moved(place)
            _rule(sheet, foot, foot.moved(down=-_FRAME.height), text)
            sheet.label(foot.moved(down=11), text, size=_SIZE, colour="muted")
        for place, text in self.up.ticks():
            side = origin.moved(down=-place)
            _rule(sheet, side, side.moved(_FRAME.width), text)
            sheet.label(side.moved(-5), text, size=_SIZE, colour="muted", anchor="end")
        sheet.label(_FRAME.at(0.5, 1).moved(down=27), input_name, bold=True)
        sheet.label(_FRAME.at(0, 0).moved(down=-10), output_name, bold=True, anchor="start")
        if is_continuous:
            for piece in self._pieces():
                sheet.line(*piece, stroke="ink", weight=2, role="curve")
        else:
            for x, y in self.curve:
                sheet.rect(self.dot(x, y, 2.5), "ink", radius=2.5, role="curve")

    def _pieces(self) -> Iterator[list[Point]]:
        """Break the line where it has no value, and where it jumps."""
        for has_place, run in groupby(self.curve, lambda pair: math.isfinite(pair[1]) or not self.up.has_finite):
            points = [self.point(x, y) for x, y in run] if has_place else []
            for start, stop in pairwise([0, *_jumps(points), len(points)]):
                if stop - start > 1:
                    yield points[start:stop]


def _jumps(points: list[Point]) -> list[int]:
    """A jump is far steeper than the stretch before it or the one after it, which a steep curve is not."""
    rises = [abs(right.y - left.y) for left, right in pairwise(points)]
    beside = [math.inf, *rises, math.inf]
    return [n + 1 for n, rise in enumerate(rises) if rise > 6 + 4 * min(beside[n], beside[n + 2])]


def _rule(sheet: Sheet, start: Point, end: Point, text: str) -> None:
    is_zero, is_special = text == "0", text in ("−∞", "∞", "NaN")
    sheet.line(start, end, stroke="muted" if is_zero else "grid", weight=0.8 if is_zero else 0.5, dashed=is_special)
