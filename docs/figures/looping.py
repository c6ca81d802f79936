"""A flowing scene as an SVG that plays in a loop with no script, as a README needs. It is far smaller than a GIF."""

import re
from dataclasses import replace
from itertools import groupby

from ascendviz.render import svg
from ascendviz.render.layout import WIDE, Layout, lay_out
from ascendviz.render.motion import size_of, track_of
from ascendviz.render.shapes import moving_rects
from ascendviz.scenes.model import Point, Rect, Scene

REST = 4  # steps, at the end
SPLINES = {False: "0 0 1 1", True: ".33 0 .67 1"}
TIMED = re.compile(r'<(\w+)([^>]*?) data-steps="([^"]*)"(?: display="none")?([^>]*?)(?:/>|>(.*?)</text>)')


def looping(scene: Scene) -> str:
    """Readers who ask for reduced motion, and programs that cannot play it, get the poster."""
    still, layout = svg.still(scene, scene.poster, theme="light", width=WIDE), lay_out(scene)
    loop = Loop(len(scene.steps) - 1 + REST, scene.flow)
    top = max(svg.header(scene, step, layout.width)[1] for step in range(len(scene.steps)))
    captions = ""
    for labels, same in groupby(range(len(scene.steps)), lambda step: svg.header(scene, step, layout.width)[0]):
        steps = list(same)
        stop = loop.length if steps[-1] == len(scene.steps) - 1 else steps[-1]
        captions += f"<g>{loop.shown(steps[0] - 0.5, stop + 0.5)}{''.join(map(svg.text_element, labels))}</g>"

    def timed(match: re.Match[str]) -> str:
        tag, before, timing, after, words = match.groups("")
        start, stop, _, delay, linger = [*map(float, timing.split()), 0, 0][:5]
        until = loop.length if stop >= len(scene.steps) else stop - 1 + linger
        return f"<{tag}{before}{after}>{words}{loop.shown(start - 1 + delay, until)}</{tag}>"

    resting = replace(scene, marks=tuple(mark for mark in scene.marks if not mark.track))
    rects = [rect for on_top in (False, True) for look in moving_rects(scene, on_top=on_top) for rect in look]
    marks = TIMED.sub(timed, svg.body(resting, [layout])) + "".join(loop.moving(rect, layout) for rect in rects)
    return still.removesuffix("</svg>") + (
        "<style>.loop{display:none}@media (prefers-reduced-motion:no-preference){.loop{display:inline}}</style>"
        f'<g class="loop"><rect class="f-paper" width="100%" height="100%"/>{captions}'
        f'<g transform="translate(0 {top:.0f})">{marks}</g></g></svg>'
    )


class Loop:
    def __init__(self, length: float, seconds_a_step: float) -> None:
        self.length, self.seconds = length, length * seconds_a_step

    def animate(self, name: str, times: list[float], values: list[str], mode: str) -> str:
        shares = ";".join(f"{min(1, max(0, time / self.length)):.4g}" for time in times)
        return (
            f'<animate attributeName="{name}" dur="{self.seconds:g}s" repeatCount="indefinite" '
            f'keyTimes="{shares}" values="{";".join(values)}" {mode}/>'
        )

    def shown(self, start: float, stop: float) -> str:
        values = ["hidden", "visible", "hidden"]
        return self.animate("visibility", [0, start, stop], values, 'calcMode="discrete"')

    def moving(self, rect: Rect, layout: Layout) -> str:
        track = track_of(rect)
        keys = [track[0]._replace(time=0), *track, track[-1]._replace(time=self.length)]
        boxes = [(*layout.place(Point(*key.place[:3])), *size_of(key.place)) for key in keys]
        mode = f'calcMode="spline" keySplines="{";".join(SPLINES[key.eased] for key in keys[1:])}"'
        fixed, changing = "", self.shown(track[0].time, track[-1].time)
        for name, numbers in zip(("x", "y", "width", "height"), zip(*boxes, strict=True), strict=True):
            if len(set(values := list(map(svg.number, numbers)))) == 1:
                fixed += f' {name}="{values[0]}"'
            else:
                changing += self.animate(name, [key.time for key in keys], values, mode)
        return f'<rect class="f-{rect.fill}" rx="{rect.radius:g}"{fixed}>{changing}</rect>'
