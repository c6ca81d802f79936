"""A scene as SVG: one step as a still, or all steps for the player to switch between."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from html import escape
from itertools import chain, groupby
from math import ceil
from operator import mul, ne

from ascendviz.render.layout import MARGIN, Layout, heading, lay_out
from ascendviz.render.motion import MOTION_SECONDS, STEP_SECONDS, Timing, resting, size_of, timing_of, track_of
from ascendviz.render.shapes import (
    Shape,
    crossing_shapes,
    moving_labels,
    moving_rects,
    moving_shapes,
    paint_of,
    panel_shapes,
)
from ascendviz.render.theme import HAN, font_rules, paint_rules
from ascendviz.scenes.lettering import wrap
from ascendviz.scenes.model import Key, Label, Line, Point, Rect, Scene
from ascendviz.scenes.outlines import visible

BASELINE = 0.35  # ems from the middle of a line of text to its baseline
_NARROWEST_STILL = 560


@lru_cache(maxsize=8192)  # the cells of a grid share their coordinates
def number(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")


def all_labels(scene: Scene, time: float | None = None) -> list[Label]:
    marks = resting(scene, time)
    headings = [label for panel in scene.panels for label in heading(panel)]
    return [*headings, *(mark for mark in marks if isinstance(mark, Label) and mark.text)]


def header(scene: Scene, step: int, width: float) -> tuple[list[Label], float]:
    """Return the title and caption of a still, and the height that the longest caption needs."""

    def lines(shown: int) -> Iterable[tuple[str, float, str, bool, bool]]:
        caption, formula = scene.steps[shown].caption, scene.steps[shown].formula
        for text, size, colour, bold, mono in (
            (scene.title, 15, "ink", True, False),
            (scene.subtitle, 11.5, "muted", False, False),
            (caption, 13, "ink", False, False),
            (formula, 11.5, "accent", False, True),
            ("" if scene.pinned is None else scene.spots[scene.pinned].text, 11.5, "ink", False, True),
        ):
            for line in wrap(text, width - 2 * MARGIN, size * (1.08 if bold else 1), mono=mono):
                yield line, size, colour, bold, mono

    labels, top = [], float(MARGIN)
    for text, size, colour, bold, mono in lines(step):
        labels.append(Label(Point("", MARGIN, top + 0.75 * size), text, colour, size, "start", bold, mono))
        top += 1.5 * size
    return labels, top


def with_pin(scene: Scene) -> Scene:
    """Draw what the player would light up for the pinned spot."""
    if scene.pinned is None:
        return scene
    spot, always = scene.spots[scene.pinned], range(len(scene.steps))
    outlined = [(area, "accent") for light in spot.lights for area in scene.lights[light]] + [(spot.area, "ink")]
    marks = [
        Rect(visible(area), stroke=stroke, weight=weight, steps=always)
        for area, colour in outlined
        for stroke, weight in (("paper", 4.5), (colour, 2.2))
    ]
    return replace(scene, marks=(*scene.marks, *marks))


def still_width(layout: Layout, width: float) -> float:
    return max(layout.width, min(width, _NARROWEST_STILL))


def still(scene: Scene, time: float, *, theme: str, width: float, header_height: float = 0) -> str:
    """Return a self-contained picture of one step, or of a time between two, with its title and caption."""
    layout = lay_out(scene, width)
    total_width = still_width(layout, width)
    labels, top = header(scene, ceil(time), total_width)
    top = max(top, header_height)
    style = font_rules(".av-still") + paint_rules(".av-still", "light" if theme == "auto" else theme)
    # Image converters take only the first font of a list, and then fall back to any that has the glyph.
    style += f".av-still .han{{font-family:{HAN},sans-serif}}"
    if theme == "auto":
        style += f"@media (prefers-color-scheme:dark){{{paint_rules('.av-still', 'dark')}}}"
    size = f'width="{total_width:.0f}" height="{top + layout.height:.0f}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="av-still" role="img" {size} '
        f'viewBox="0 0 {total_width:.0f} {top + layout.height:.0f}"><title>{escape(scene.title)}</title>'
        f'<style>{style}</style><rect class="f-paper" {size}/>{"".join(text_element(label) for label in labels)}'
        f'<g transform="translate(0 {top:.0f})">{body(with_pin(scene), [layout], time)}</g></svg>'
    )


def body(scene: Scene, layouts: Sequence[Layout], time: float | None = None) -> str:
    """Return the marks, placed by the first layout. Without `time`, those of all steps, with the poster showing."""

    def timed(timing: Timing | None) -> str:
        if time is not None or timing is None:
            return ""
        steps, delay, linger = timing
        lag, hidden = f" {delay:g} {linger:g}" * bool(delay or linger), ' display="none"' * (scene.poster not in steps)
        return f' data-steps="{steps.start} {steps.stop} {steps.step}{lag}"{hidden}'

    def by_panel(items: Iterable[tuple[str | None, str]]) -> str:
        names = list(layouts[0].origins)
        ordered = sorted(((names.index(str(panel)), markup) for panel, markup in items), key=lambda item: item[0])
        return "".join(
            '<g data-panel="{}" transform="translate({} {})">'.format(index, *layouts[0].origins[names[index]])
            + "".join(markup for _, markup in group)
            + "</g>"
            for index, group in groupby(ordered, key=lambda item: item[0])
        )

    shapes = panel_shapes(scene, time)
    base = by_panel((shape.panel, _path(shape)) for shape in shapes if shape.timing is None)
    changing = by_panel((shape.panel, _path(shape, timed(shape.timing))) for shape in shapes if shape.timing)
    lines = replace(scene, marks=tuple([mark for mark in scene.marks if isinstance(mark, Line)]))
    crossing = "".join(
        f'<g data-layout="{index}"'
        + ' display="none"' * bool(index)
        + f">{''.join(_path(shape, timed(shape.timing)) for shape in crossing_shapes(lines, layout, time))}</g>"
        for index, layout in enumerate(layouts)
    )
    labels = by_panel(
        (label.point.panel, text_element(label, timed(timing_of(label)))) for label in all_labels(scene, time)
    )
    under, over = (_moving(scene, layouts[0], time, on_top=on_top) for on_top in (False, True))
    return f'<g fill="none" stroke-linejoin="round">{base}{changing}{crossing}{under}</g>{labels}{over}'


def _moving(scene: Scene, layout: Layout, time: float | None, *, on_top: bool) -> str:
    """Return what is on its way. For the player that is the poster's, with empty nodes that js/motion.js fills."""
    now = scene.poster if time is None else time
    scene = replace(scene, marks=tuple([mark for mark in scene.marks if mark.track or mark.source]))
    drawn = "".join(map(_path, moving_shapes(scene, layout, now, on_top=on_top)))
    drawn += "".join(map(text_element, moving_labels(scene, layout, now))) if on_top else ""
    if time is not None:
        return drawn and f'<g fill="none">{drawn}</g>'
    panels = {name: index for index, name in enumerate(layout.origins)}

    def tracks(marks: Iterable[Rect | Label]) -> str:
        written = (_written(track_of(mark), panels) for mark in marks)
        return f' data-tracks="{";".join(filter(None, written))}"'

    nodes = "".join(
        _path(Shape(None, None, paint_of(rects[0]), []), f' data-radius="{number(rects[0].radius)}"{tracks(rects)}')
        for rects in moving_rects(scene, on_top=on_top)
    )
    nodes += "".join(
        text_element(replace(mark, point=Point("", 0, 0)), f'{tracks([mark])} display="none"')
        for mark in scene.marks
        if on_top and isinstance(mark, Label) and track_of(mark)
    )
    pace = f"{scene.flow or STEP_SECONDS:g} {scene.flow or MOTION_SECONDS:g}"
    return nodes and f'<g fill="none" data-pace="{pace}"><g class="av-unmoved">{drawn}</g>{nodes}</g>'


def _written(track: Sequence[Key], panels: dict[str, int]) -> str:
    """Write keys as js/motion.js reads them. A number that is the same as in the key before is left out."""
    keys: list[str] = []
    before: tuple[str, ...] = ("",) * 7
    for time, place, eased in track:
        width, height = size_of(place)
        key = _time(time), *map(number, (place.x, place.y, eased, width, height, panels[place.panel]))
        keys.append(" ".join(map(mul, key, map(ne, key, before))).rstrip())
        before = key
    return ",".join(keys)


@lru_cache(maxsize=2048)
def _time(steps: float) -> str:
    return f"{round(steps, 3):.7g}"


def _path(shape: Shape, timing: str = "") -> str:
    fill, stroke, weight, dashed, closed = shape.paint
    end = "Z" * closed
    data = "".join([f"M{' '.join(map(number, chain(*outline)))}{end}" for outline in shape.outlines])
    classes = " ".join(f"{kind}-{colour}" for kind, colour in (("f", fill), ("s", stroke)) if colour)
    style = f' stroke-width="{number(weight)}"' * bool(stroke) + ' stroke-dasharray="4 3"' * dashed
    return f'<path class="{classes}"{style}{timing} d="{data}"/>'


def text_element(label: Label, timing: str = "") -> str:
    x, y = number(label.point.x), number(label.point.y + BASELINE * label.size)
    face = " mono" * label.mono + " han" * (max(label.text, default="") >= "\u2e80")
    style = (
        f' text-anchor="{label.anchor}"' * (label.anchor != "start")
        + ' font-weight="600"' * label.bold
        + ' text-decoration="line-through"' * label.struck
        + ' xml:space="preserve"' * ("  " in label.text or label.text.startswith(" "))
    )
    return (
        f'<text class="f-{label.colour}{face}" x="{x}" y="{y}" font-size="{number(label.size)}"'
        f"{style}{timing}>{escape(label.text, quote=False)}</text>"
    )
