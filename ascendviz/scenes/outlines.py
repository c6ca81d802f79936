"""The border around several rectangles, and where rectangles overlap."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from itertools import accumulate, pairwise
from typing import Any, TypeVar

from ascendviz.scenes.model import Area, Point
from ascendviz.scenes.sheet import Sheet

_THINNEST = 3
User = TypeVar("User", bound=Hashable)


def visible(area: Area, thinnest: float = _THINNEST) -> Area:
    """Widen a hairline until it can be seen."""
    width, height = max(area.width, thinnest), max(area.height, thinnest)
    return Area(area.panel, area.x + (area.width - width) / 2, area.y + (area.height - height) / 2, width, height)


def overlap(one: Area, other: Area) -> Area | None:
    if one.y >= other.y + other.height or other.y >= one.y + one.height:
        return None  # most are far apart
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


def patches(used: Mapping[User, list[Area]], frame: Area) -> list[tuple[Area, frozenset[User]]]:
    """Cut what is used within a frame into rectangles that each have one set of users."""
    inside = [
        (user, round(part.x, 2), round(part.x + part.width, 2), round(part.y, 2), round(part.y + part.height, 2))
        for user, areas in used.items()
        for area in dict.fromkeys(areas)
        if (part := overlap(area, frame))
    ]
    found: list[tuple[Area, frozenset[User]]] = []
    above: dict[tuple[float, float, frozenset[User]], int] = {}
    for top, bottom in pairwise(sorted({edge for item in inside for edge in item[3:]})):
        crossing = [item[:3] for item in inside if item[3] <= top < item[4]]
        row = {}
        for run in _runs(crossing):
            left, right, users = run
            if run in above:  # the patch above goes on
                area = found[above[run]][0]
                found[above[run]] = area._replace(height=bottom - area.y), users
            else:
                found.append((Area(frame.panel, left, top, right - left, bottom - top), users))
            row[run] = above.get(run, len(found) - 1)
        above = row
    return [(area, users) for area, users in found if min(area.width, area.height) > 0.05]  # not rounding errors


def _runs(stretches: list[tuple[User, float, float]]) -> Iterator[tuple[float, float, frozenset[User]]]:
    changes: dict[float, Counter[User]] = defaultdict(Counter)
    for user, left, right in stretches:
        changes[left][user] += 1
        changes[right][user] -= 1
    active: Counter[User] = Counter()
    start, users = 0.0, frozenset[User]()
    for place in sorted(changes):
        active += changes[place]
        if frozenset(active) != users:
            if users:
                yield start, place, users
            start, users = place, frozenset(active)
