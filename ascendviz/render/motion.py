"""Which marks show at a time, and where those that move are. js/motion.js does the same in the player."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise
from math import ceil
from typing import NamedTuple

from ascendviz.render.layout import Layout
from ascendviz.scenes.model import INSTANT, Area, Key, Label, Line, Mark, Point, Rect, Scene

STEP_SECONDS, MOTION_SECONDS = 1.0, 0.65  # in a scene that rests between steps


class Timing(NamedTuple):
    """When a mark rests in its own place."""

    steps: range
    delay: float = 0
    linger: float = 0

    def shows(self, time: float) -> bool:
        step = ceil(time)
        is_now, was_before = step in self.steps, step - 1 in self.steps
        if is_now == was_before:
            return is_now
        return time >= step - 1 + self.delay if is_now else time < step - 1 + self.linger


def timing_of(mark: Mark) -> Timing | None:
    return None if mark.steps is None else Timing(mark.steps, mark.arrival if mark.source else mark.delay, mark.linger)


def resting(scene: Scene, time: float | None = None) -> list[Rect | Line | Label]:
    """Return the marks that are in their own places at a time, or ever."""
    marks = [mark for mark in scene.marks if not mark.track]
    return marks if time is None else [m for m in marks if (timing := timing_of(m)) is None or timing.shows(time)]


def track_of(mark: Rect | Line | Label) -> tuple[Key, ...]:
    if mark.source is None or mark.steps is None or isinstance(mark, Line):
        return mark.track
    start, place = mark.steps.start - 1, mark.area if isinstance(mark, Rect) else mark.point
    return Key(start + max(mark.delay, INSTANT), mark.source), Key(start + mark.arrival, place)


def moving_steps(scene: Scene) -> set[int]:
    """Return the steps that begin with something moving."""
    legs = (leg for mark in scene.marks for leg in pairwise(track_of(mark)) if leg[0].place != leg[1].place)
    spans = {(int(start.time // 1) + 1, ceil(stop.time) + 1) for start, stop in legs}
    return {step for span in spans for step in range(*span)}


def moving(marks: Iterable[Rect | Line | Label], layout: Layout, time: float) -> list[Rect | Label]:
    """Return the marks that are on their way at a time, placed in the layout's own coordinates."""
    placed: list[Rect | Label] = []
    for mark in marks:
        if (track := track_of(mark)) and track[0].time <= time < track[-1].time:
            start, stop = next(leg for leg in pairwise(track) if time < leg[1].time)
            share = (time - start.time) / (stop.time - start.time)
            share = share * share * (3 - 2 * share) if stop.eased else share
            ends = zip(_box(start.place, layout), _box(stop.place, layout), strict=True)
            x, y, width, height = (one + share * (other - one) for one, other in ends)
            if isinstance(mark, Rect):
                placed.append(replace(mark, area=Area("", x, y, width, height)))
            elif isinstance(mark, Label):
                placed.append(replace(mark, point=Point("", x + width / 2, y + height / 2)))
    return placed


def size_of(place: Area | Point) -> tuple[float, float]:
    return (place.width, place.height) if isinstance(place, Area) else (0, 0)


def _box(place: Area | Point, layout: Layout) -> tuple[float, float, float, float]:
    return *layout.place(Point(place.panel, place.x, place.y)), *size_of(place)
