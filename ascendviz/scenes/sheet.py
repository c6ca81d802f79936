"""A sheet to draw a scene on."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from ascendviz.core.text import Text, language, speaking
from ascendviz.scenes.lettering import wrap
from ascendviz.scenes.model import (
    INSTANT,
    MAX_PANEL_WIDTH,
    MAX_STEPS,
    NARROW_PANEL_WIDTH,
    Area,
    Key,
    Label,
    Line,
    Panel,
    Point,
    Rect,
    Scene,
    Spot,
    Step,
)

LINE_HEIGHT = 1.4


def only(step: int) -> range:
    return range(step, step + 1)


def since(step: int) -> range:
    return range(step, MAX_STEPS)


class Sheet:
    """Collects panels, marks and steps, and turns text into the current language."""

    def __init__(self, width: float = MAX_PANEL_WIDTH) -> None:
        self.width = width  # that a panel may take
        self.panels: list[Panel] = []
        self.marks: list[Rect | Line | Label] = []
        self.steps: list[Step] = []
        self.spots: list[Spot] = []
        self.lights: dict[str, tuple[Area, ...]] = {}
        self._gliding: dict[tuple[str, int], Area] = {}  # by name, and the step in which it is gone

    @property
    def is_narrow(self) -> bool:
        return self.width < MAX_PANEL_WIDTH

    def panel(
        self, name: str, title: Text | str, width: float, height: float, note: Text | str = "", **placing: bool
    ) -> None:
        """Add a panel, before or after drawing in it. Panels appear in the order they are added."""
        self.panels.append(Panel(name, str(title), width, height, str(note), **placing))

    def rect(self, area: Area, fill: str | None = None, stroke: str | None = None, **style: Any) -> None:
        self.marks.append(Rect(area, fill, stroke, **style))

    def line(self, *points: Point, **style: Any) -> None:
        self.marks.append(Line(points, **style))

    def cross(self, area: Area, **style: Any) -> None:
        self.line(area.at(0, 0), area.at(1, 1), **style)
        self.line(area.at(0, 1), area.at(1, 0), **style)

    def label(self, point: Point, text: Text | str, **style: Any) -> None:
        self.marks.append(Label(point, str(text), **style))

    def glide(
        self, name: str, area: Area, fill: str | None = None, stroke: str | None = None, *, steps: range, **style: Any
    ) -> None:
        """Draw a rectangle that slides here from where the one of the same name was in the step before."""
        source, self._gliding[name, steps.stop] = self._gliding.get((name, steps.start)), area
        self.rect(area, fill, stroke, steps=steps, source=None if source == area else source, **style)

    def along_rows(self, start: Point, end: Point) -> tuple[Point, ...]:
        """Return a way between corners of cells in neighbouring panels. A line between two rows crosses no number."""
        width = next(panel.width for panel in self.panels if panel.name == start.panel)
        return start, start._replace(x=width), end._replace(x=0), end

    def fly(
        self, step: int, source: Area, target: Area, text: str = "", *, colour: str = "accent", delay: float = 0
    ) -> None:
        """Send a token from one area to another as a step begins. It is gone once it lands."""
        start, size = step - 1 + max(delay, INSTANT), min(12, 0.6 * target.height)
        track = Key(start, source), Key(step, target)
        self.rect(target, f"{colour}_soft", colour, weight=1.5, radius=4, track=track, on_top=True, role="flight")
        if text:
            middles = Key(start, source.at()), Key(step, target.at())
            self.label(target.at(), text, size=size, bold=True, track=middles, role="flight")

    def paragraph(self, top_left: Point, text: Text | str, width: float, *, size: float = 12, **style: Any) -> float:
        """Write wrapped text and return its height."""
        lines = wrap(str(text), width, size, mono=style.get("mono", False))
        for number, line in enumerate(lines):
            self.label(
                top_left.moved(down=(number + 0.5) * size * LINE_HEIGHT),
                line,
                size=size,
                anchor="start",
                **style,
            )
        return len(lines) * size * LINE_HEIGHT

    def drop_labels_under(self, size: float) -> None:
        """Labels that only just fit their cells would make a phone magnify the whole picture."""
        self.marks = [mark for mark in self.marks if not isinstance(mark, Label) or mark.size >= size]

    def step(self, caption: Text | str, formula: Text | str = "") -> int:
        """Add a step and return its number."""
        self.steps.append(Step(str(caption), str(formula)))
        return len(self.steps) - 1

    def light(self, name: str, areas: Iterable[Area]) -> str:
        """Name some areas that spots can light up together."""
        self.lights[name] = tuple(areas)
        return name

    def spot(
        self,
        area: Area,
        text: Text | str,
        lights: Iterable[str] = (),
        *,
        key: str = "",
        opens: Mapping[str, Any] | None = None,
        twins: tuple[Area, ...] = (),
    ) -> int:
        self.spots.append(Spot(area, str(text), tuple(lights), key, opens, twins))
        return len(self.spots) - 1

    def absorb(self, other: "Sheet", name: str, scale: float = 1) -> None:
        """Take over another sheet's panels, marks and spots, magnified by `scale`, with `name` before its titles."""

        def renamed(place: Any) -> Any:
            return place._make((f"{name} {place.panel}", *(length * scale for length in place[1:])))

        self.panels += [
            replace(
                p, name=f"{name} {p.name}", title=f"{name}: {p.title}", width=p.width * scale, height=p.height * scale
            )
            for p in other.panels
        ]
        for mark in other.marks:
            if mark.source or mark.track:
                track = tuple(key._replace(place=renamed(key.place)) for key in mark.track)
                mark = replace(mark, source=mark.source and renamed(mark.source), track=track)
            match mark:
                case Rect():
                    self.marks.append(replace(mark, area=renamed(mark.area)))
                case Line():
                    self.marks.append(replace(mark, points=tuple(map(renamed, mark.points))))
                case Label():
                    self.marks.append(replace(mark, point=renamed(mark.point), size=mark.size * scale))
        for light, areas in other.lights.items():
            self.light(f"{name} {light}", map(renamed, areas))
        for spot in other.spots:
            self.spot(renamed(spot.area), f"{name}: {spot.text}", (f"{name} {light}" for light in spot.lights))

    def scene(self, title: Text | str, subtitle: Text | str = "", **fields: Any) -> Scene:
        return Scene(
            str(title),
            tuple(self.panels),
            tuple(self.marks),
            tuple(self.steps),
            str(subtitle),
            spots=tuple(self.spots),
            lights=dict(self.lights),
            **fields,
        )


def reflowing(draw: Callable[..., Scene], *arguments: Any) -> Scene:
    """Return `draw(sheet, *arguments)`, as a scene that can draw itself again on a sheet as narrow as a phone.

    The narrow drawing is used only if it has the same steps and sliders.
    """
    wide = draw(Sheet(), *arguments)
    return replace(wide, narrow=partial(_draw_narrow, wide, language(), draw, *arguments))


def _draw_narrow(wide: Scene, lang: str, draw: Callable[..., Scene], *arguments: Any) -> Scene | None:
    with speaking(lang):
        narrow = draw(Sheet(NARROW_PANEL_WIDTH), *arguments)
    return narrow if (narrow.steps, narrow.sliders) == (wide.steps, wide.sliders) else None
