"""A scene: named panels of marks, steps with captions, and spots that link marks. It names no renderer.

Coordinates are CSS pixels from the top left of a panel's body. Marks are painted in three layers:
shapes that are always there, shapes that come and go, then all labels. What is moving lies over the other shapes.

Time is counted in steps: step s rests at time s, and its motion runs from s - 1 to s.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

MAX_STEPS = 200
INSTANT = 0.001  # of a step: what sets off this late is not in the picture of the step before
MAX_PANEL_WIDTH = 660  # so that every picture fits a 700 px window
NARROW_PANEL_WIDTH = 316  # the same for a phone
LEGIBLE_SIZE = 11  # on a phone, no text is shown smaller
OWNER_COLOURS = 7  # a prime, so that power-of-two grids show no stripes
RAMP_COLOURS = 16
ZOOMS = ("overview", "tiles", "cells")

# Colours are names that follow the theme:
#   paper, cell (an ordinary cell), faint (a dimmed one), grid (thin lines), muted (lesser text), ink (text, borders);
#   accent (what the step is about), warm (winners, tails), good, bad, each with a pale "_soft" fill for ink text;
#   shade0 to shade4 (a scale from little to much), ramp0 to ramp15 (from first to last, under ink text),
#   seam (thin lines over any colour);
#   veil (half-transparent paper), hatch (diagonal lines over what is below); `owner`, `owner_soft`, `on_owner`.
Colour = str


def owner(core: int) -> Colour:
    return f"owner{core % OWNER_COLOURS}"


def owner_soft(core: int) -> Colour:
    return f"{owner(core)}_soft"


def on_owner(core: int) -> Colour:
    """The text colour to use on `owner(core)`."""
    return "white" if core % OWNER_COLOURS == OWNER_COLOURS - 1 else "black"


class Area(NamedTuple):
    """A rectangle in a named panel."""

    panel: str
    x: float
    y: float
    width: float
    height: float

    def at(self, across: float = 0.5, down: float = 0.5) -> "Point":
        """Return a point by its share of the width and height; by default the centre."""
        return Point(self.panel, self.x + across * self.width, self.y + down * self.height)

    def grown(self, margin: float) -> "Area":
        panel, x, y, width, height = self
        if width < -2 * margin or height < -2 * margin:
            margin = max(-width / 2, -height / 2)
        return Area(panel, x - margin, y - margin, width + 2 * margin, height + 2 * margin)


class Point(NamedTuple):
    panel: str
    x: float
    y: float

    def moved(self, right: float = 0, down: float = 0) -> "Point":
        return Point(self.panel, self.x + right, self.y + down)


class Key(NamedTuple):
    """Where a mark is at one time: an area for a rectangle, a point for a label."""

    time: float
    place: Area | Point
    eased: bool = True  # it sets off and comes here gently; else at an even pace


# Marks are values, which nothing changes. They are not frozen only because that triples the time to make one.
@dataclass(unsafe_hash=True, slots=True, kw_only=True)
class Mark:
    steps: range | None = None  # those in which it shows; None: all
    role: str = ""  # what it means, such as "winner", so that tests can read a scene
    # A rectangle or a label glides or grows from here, in any panel, as its first step begins.
    source: Area | Point | None = None
    # These three are shares of a step's motion, from 0 to 1. None of them changes a picture at rest.
    delay: float = 0  # it appears, or leaves its source, this late
    arrival: float = 1  # it has come from its source by then
    linger: float = 0  # it stays this far into the step after its last
    # In place of all the above: it shows from the first key until the last, and moves from each to the next.
    track: tuple[Key, ...] = ()
    on_top: bool = False  # while it moves, it covers the labels that it passes


@dataclass(unsafe_hash=True, slots=True)
class Rect(Mark):
    """A rectangle. A radius of half its side makes a ring or a dot."""

    area: Area
    fill: Colour | None = None
    stroke: Colour | None = None
    weight: float = 1
    dashed: bool = False
    radius: float = 0


@dataclass(unsafe_hash=True, slots=True)
class Line(Mark):
    """A line through points, which may lie in different panels."""

    points: tuple[Point, ...]
    stroke: Colour = "ink"
    weight: float = 1
    dashed: bool = False
    arrow: bool = False
    routed: bool = False  # from one panel's right edge to the next one's left, it keeps to the gaps between panels


@dataclass(unsafe_hash=True, slots=True)
class Label(Mark):
    """One line of text, centred vertically on its point."""

    point: Point
    text: str
    colour: Colour = "ink"
    size: float = 12
    anchor: Literal["start", "middle", "end"] = "middle"
    bold: bool = False
    mono: bool = False
    struck: bool = False


@dataclass(frozen=True, slots=True)
class Spot:
    """A place that answers the pointer. Where spots overlap, the last one wins."""

    area: Area
    text: str  # one copyable line
    lights: tuple[str, ...] = ()  # keys of `Scene.lights`; the spot itself is always outlined
    key: str = ""  # what the find box matches, such as "0,3,2,1"
    opens: Mapping[str, Any] | None = None  # view options that a click changes, where Python is at hand
    twins: tuple[Area, ...] = ()  # the same thing in other panels


@dataclass(frozen=True)
class Panel:
    """The renderer writes the title and the note above the body, and flows panels into rows."""

    name: str
    title: str  # with the tensor's shape: "grad (2, 2)"
    width: float
    height: float
    note: str = ""  # say here when only a part is shown
    new_row: bool = False
    tucks: bool = False  # it may stand under the panel before it, where that leaves room


@dataclass(frozen=True)
class Step:
    caption: str  # one sentence
    formula: str = ""  # with its numbers in


@dataclass(frozen=True)
class Slider:
    """An axis of which the picture shows one place. Moving it changes that entry of the `element` option."""

    axis: int
    name: str
    size: int


@dataclass(frozen=True)
class Cost:
    """A number of the view's model. Editing it changes that entry of the `model` option."""

    name: str
    value: float


@dataclass(frozen=True)
class Scene:
    title: str
    panels: tuple[Panel, ...]
    marks: tuple[Rect | Line | Label, ...]
    steps: tuple[Step, ...]
    subtitle: str = ""
    poster: int = 0  # the step to open on and to save as a still; it should tell the whole story
    spots: tuple[Spot, ...] = ()
    lights: Mapping[str, tuple[Area, ...]] = field(default_factory=dict)
    pinned: int | None = None  # the spot that is lit from the start
    element: tuple[int, ...] | None = None  # the element in focus, if the view takes that option
    sliders: tuple[Slider, ...] = ()
    costs: tuple[Cost, ...] = ()
    zooms: tuple[str, ...] = ()  # the values of the `zoom` option that differ here
    zoom: str | None = None
    cores: int = 0  # if the view takes the `core` option, how many there are to choose from
    core: int | None = None
    flow: float = 0  # if it plays as one movement, with no rest between steps, the seconds that a step takes
    narrow: Callable[[], "Scene | None"] | None = field(default=None, compare=False, repr=False)  # see `reflowing`

    def narrowed(self) -> "Scene":
        """Return the scene with its drawing for a phone, if it has one."""
        if self.narrow is None or (other := self.narrow()) is None:
            return self
        drawing = {name: getattr(other, name) for name in ("panels", "marks", "spots", "lights")}
        return replace(self, narrow=None, pinned=None if self.pinned is None else other.pinned, **drawing)

    def shown(self, step: int) -> list[Rect | Line | Label]:
        """Return the marks that rest in a step. Those on a track have no place until the panels are laid out."""
        return [mark for mark in self.marks if not mark.track and (mark.steps is None or step in mark.steps)]


@dataclass(frozen=True)
class Options:
    """What a reader chooses within a view. A view ignores those it has no use for, and checks the others."""

    core: int | None = None
    element: tuple[int, ...] | str | None = None  # an index, a flat position alone, or text such as "sum[17]"
    zoom: str | None = None  # of ZOOMS; a view without that level takes its nearest
    model: Mapping[str, float] = field(default_factory=dict)  # costs of the pipeline model
