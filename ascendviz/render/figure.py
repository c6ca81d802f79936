"""A scene as a plain plotly figure, with a frame for each step."""

from collections import defaultdict
from dataclasses import replace
from html import escape
from typing import Any

import plotly.graph_objects as go

from ascendviz.render.layout import Layout, lay_out
from ascendviz.render.shapes import Shape, crossing_shapes, moving_labels, moving_shapes, panel_shapes
from ascendviz.render.svg import all_labels, header, still_width
from ascendviz.render.theme import MONO, PALETTES, SANS
from ascendviz.scenes.model import Label, Scene

_Trace = dict[str, Any]
_POSITIONS = {"start": "middle right", "middle": "middle center", "end": "middle left"}
_SLIDER_HEIGHT = 70


def figure(scene: Scene, *, theme: str, width: float) -> go.Figure:
    colours = {name: _rgba(value) for name, value in PALETTES["light" if theme == "auto" else theme].items()}
    placed = lay_out(scene, width)
    total_width = still_width(placed, width)
    headers = [header(scene, step, total_width) for step in range(len(scene.steps))]
    top = max(height for _, height in headers)
    layout = Layout(total_width, placed.height, placed.origins | {"": (0, -top)})

    fixed = [_shape(shape, layout, colours) for shape in panel_shapes(scene) if shape.timing is None]
    lettering = _labels([label for label in all_labels(scene) if label.steps is None], layout, colours)
    shapes, labels = [], []
    for step, (caption, _) in enumerate(headers):
        own = [shape for shape in panel_shapes(scene, step) if shape.timing] + crossing_shapes(scene, layout, step)
        own += [shape for on_top in (False, True) for shape in moving_shapes(scene, layout, step, on_top=on_top)]
        shapes.append([_shape(shape, layout, colours) for shape in own])
        changing = [label for label in all_labels(scene, step) if label.steps is not None]
        # The header's origin lies above the layout's own.
        changing += [replace(m, point=m.point.moved(down=top)) for m in moving_labels(scene, layout, step)]
        labels.append(_labels([*caption, *changing], layout, colours))
    shapes, labels = _evened(shapes), _evened(labels)
    first_label = len(fixed) + len(shapes[0]) + len(lettering)
    slots = [*range(len(fixed), len(fixed) + len(shapes[0])), *range(first_label, first_label + len(labels[0]))]
    frames = [{"name": str(step), "data": shapes[step] + labels[step], "traces": slots} for step in range(len(shapes))]
    return go.Figure(
        data=[*fixed, *shapes[scene.poster], *lettering, *labels[scene.poster]],
        frames=frames,
        layout={
            "template": "none",
            "width": total_width,
            "height": top + layout.height + _SLIDER_HEIGHT,
            "margin": {"l": 0, "r": 0, "t": 0, "b": _SLIDER_HEIGHT},
            "xaxis": {"visible": False, "range": [0, total_width]},
            "yaxis": {"visible": False, "range": [layout.height, -top]},
            "paper_bgcolor": colours["paper"],
            "plot_bgcolor": colours["paper"],
            "font": {"color": colours["ink"]},
            "showlegend": False,
            "hovermode": False,
            **_transport(scene),
        },
    )


def _rgba(colour: str) -> str:
    red, green, blue, alpha = bytes.fromhex(colour[1:].ljust(8, "F"))
    return f"rgba({red},{green},{blue},{alpha / 255:.2f})"


def _evened(frames: list[list[_Trace]]) -> list[list[_Trace]]:
    """Frames update traces in place, so each needs as many as the fullest."""
    most = max(map(len, frames))
    return [traces + [{"type": "scatter", "x": [], "y": []}] * (most - len(traces)) for traces in frames]


def _shape(shape: Shape, layout: Layout, colours: dict[str, str]) -> _Trace:
    left, top = (0, 0) if shape.panel is None else layout.origins[shape.panel]
    fill, stroke, weight, dashed, closed = shape.paint
    points = [point for outline in shape.outlines for point in (*outline, *outline[:closed], None)]
    return {
        "type": "scatter",
        "mode": "lines",
        "x": [point and round(left + point[0], 1) for point in points],
        "y": [point and round(top + point[1], 1) for point in points],
        "fill": "toself" if fill else "none",
        "fillcolor": colours[fill or "paper"],
        "line": {
            "color": colours[stroke or "paper"],
            "width": weight,
            "dash": "4px,3px" if dashed else "solid",
            "simplify": False,
        },
    }


def _labels(labels: list[Label], layout: Layout, colours: dict[str, str]) -> list[_Trace]:
    by_font = defaultdict(list)
    for label in labels:
        by_font[label.colour, label.size, label.anchor, label.bold, label.mono, label.struck].append(label)
    return [
        {
            "type": "scatter",
            "mode": "text",
            "x": [round(layout.place(label.point)[0], 1) for label in group],
            "y": [round(layout.place(label.point)[1], 1) for label in group],
            "text": [escape(label.text, quote=False) for label in group],
            "textposition": _POSITIONS[anchor],
            "textfont": {
                "color": colours[colour],
                "size": size,
                "family": MONO if mono else SANS,
                "weight": 600 if bold else 400,
                "lineposition": "through" if struck else "none",
            },
        }
        for (colour, size, anchor, bold, mono, struck), group in by_font.items()
    ]


def _transport(scene: Scene) -> dict[str, Any]:
    def animate(label: str, frames: Any, milliseconds: int) -> dict[str, Any]:
        timing = {"mode": "immediate", "frame": {"duration": milliseconds}, "transition": {"duration": 0}}
        return {"label": label, "method": "animate", "args": [frames, timing]}

    steps = [animate(str(step + 1), [str(step)], 0) for step in range(len(scene.steps))]
    buttons = [animate("▶", None, 1000), animate("❚❚", [None], 0)]
    corner = {"y": 0, "yanchor": "top", "xanchor": "left", "pad": {"t": 10}}
    return {
        "sliders": [
            {
                "active": scene.poster,
                "steps": steps,
                "x": 0.2,
                "len": 0.78,
                "currentvalue": {"visible": False},
                **corner,
            }
        ],
        "updatemenus": [{"type": "buttons", "direction": "left", "buttons": buttons, "x": 0.02, **corner}],
    }
