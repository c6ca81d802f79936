"""The border around several rectangles, and where rectangles overlap."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Any

from ascendviz.scenes.model import Area, Point
from ascendviz.scenes.sheet import Sheet

_THINNEST = 3


def visible(area: Area) -> Area:
    """Widen a hairline until it can be seen."""
    width, height = max(area.width, _THINNEST), max(area.height, _THINNEST)
    return Area(area.panel, area.x + (area.width - width) / 2, area.y + (area.height - height) / 2, width, height)


def overlap(one: Area, other: Area) -> Area | None:
    left, top = max(one.x, other.x), max(one.y, other.y)
    right, bottom = min(one.x + one.width, other.x + other.width), min(one.y + one.height, other.y + other.height)
    return Area(one.panel, left, top, right - left, bottom - top) if min(right - left, bottom - top) > 0.01 else None


def outline(sheet: Sheet, areas: list[Area], stroke: str, **style: Any) -> None:
    """Draw one border around areas that do not overlap, leaving out the edges that they share."""
    if len(areas) == 1:
        sheet.rect(areas[0], stroke=stroke, **style)
        return
    for y, left, right in _unshared((a.y, a.y + a.height, a.x, a.x + a.width) for a in areas):
        sheet.line(Point(areas[0].panel, left, y), Point(areas[0].panel, right, y), stroke=stroke, **style)
    for x, top, bottom in _unshared((a.x, a.x + a.width, a.y, a.y + a.height) for a in areas):
        sheet.line(Point(areas[0].panel, x, top), Point(areas[0].panel, x, bottom), stroke=stroke, **style)


def _unshared(sides: Iterable[tuple[float, float, float, float]]) -> Iterator[tuple[float, float, float]]:
    """A near side counts +1 and a far side -1 along its length, so shared stretches cancel."""
    changes: dict[float, dict[float, int]] = defaultdict(lambda: defaultdict(int))
    for near, far, start, stop in sides:
        for level, sign in ((near, 1), (far, -1)):
            changes[round(level, 2)][round(start, 2)] += sign
            changes[round(level, 2)][round(stop, 2)] -= sign
    for level, along in changes.items():
        places = sorted(place for place, change in along.items() if change)
        for start, stop, depth in zip(places, places[1:], accumulate(map(along.__getitem__, places)), strict=False):
            if depth:
                yield level, start, stop
