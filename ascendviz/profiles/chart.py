"""The chart, as plotly's plain data: all the time by operator, and the longest layers' time beside their cores."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from heapq import nlargest
from html import escape
from typing import Any

from ascendviz.core.text import Text
from ascendviz.profiles import words
from ascendviz.profiles.layers import Layer
from ascendviz.profiles.ranking import Ranking, time_of
from ascendviz.render.theme import PALETTES, SANS

_MOST_BARS, _MOST_IDLE = 13, 3
_LEAST_SHARE = 0.035  # of the time; a smaller operator would have no room for its name
_BAR_PIXELS, _MAP_PIXELS, _GAP_PIXELS, _LEGEND_PIXELS = 24, 120, 38, 44
_BY_OPERATOR = Text("Time by operator", "各算子的耗时")
_LONGEST = Text("Where the time goes", "时间花在哪里")
_BY_PIPE = Text("Where the time goes, by busiest pipe", "时间花在哪里，按最忙的流水着色")
_IDLE = Text("Where cores stand idle", "哪里有核空闲")
_COLOURS = PALETTES["light"]
# These read on light and dark paper alike; report.css gives the text its theme's colour.
_GREY, _LINE, _CLEAR = "#8A94A6", "rgba(138,148,166,0.25)", "rgba(0,0,0,0)"
_TEXT = "#737E91"  # of the still that JupyterLab keeps in a saved notebook
_BLUE = "rgba(86,150,233,0.3)"
_PIPE_COLOURS = {"mte2": 1, "mte1": 3, "mte3": 6, "fixpipe": 5, "vec": 4, "mac": 0, "scalar": 2}
_NAME_LINE = re.compile(r".{1,15}(?=[A-Z][a-z]|$)|.{15}")
Trace = dict[str, Any]


def chart(ranking: Ranking, name: str = "") -> dict[str, Any]:
    """`name` tells report.js which table belongs to the chart."""
    layers = ranking.layers or ranking.communication
    shown = _worth_a_bar(layers)
    has_cores, has_pipes = any(layer.idle_share is not None for layer in shown), any(map(words.pipe_kind, shown))
    has_map = len({layer.op for layer in layers}) > 1 and all(layer.title == layer.op for layer in shown)
    bars = _BAR_PIXELS * len(shown)
    height = bars + (_MAP_PIXELS + _GAP_PIXELS) * has_map
    top, split = bars / height, 0.66 if has_cores else 1
    margin = {"l": 8, "r": 36, "t": 28, "b": 8}
    bare = {"fixedrange": True, "showgrid": False, "zeroline": False, "showticklabels": False}
    headings = [(0.0, top, _BY_PIPE if has_pipes else _LONGEST)]
    headings += [(split + 0.03, top, _IDLE)] * has_cores + [(0.0, 1.0, _BY_OPERATOR)] * has_map
    layout = {
        "meta": name,
        "template": {},
        "height": height + margin["t"] + margin["b"] + _LEGEND_PIXELS * (has_cores or has_pipes),
        "margin": margin,
        "paper_bgcolor": _CLEAR,
        "plot_bgcolor": _CLEAR,
        "font": {"family": SANS, "size": 12, "color": _TEXT},
        "uniformtext": {"mode": "hide", "minsize": 10},
        "barmode": "stack",
        "dragmode": False,
        "hoverlabel": {"align": "left", "bgcolor": _COLOURS["ink"], "font": {"color": _COLOURS["paper"]}},
        "legend": {"orientation": "h", "x": 0, "y": 0, "yref": "container", "yanchor": "bottom", "traceorder": "normal"}
        | {"itemclick": False, "itemdoubleclick": False},
        "xaxis": bare | {"domain": [0, split], "range": [0, 1.4 * shown[0].duration_us or 1]},
        "xaxis2": bare | {"domain": [min(split + 0.03, 0.99), 1], "range": [0, 1.9], "anchor": "y"},
        "yaxis": bare
        | {"domain": [0, top], "type": "category", "range": [len(shown) - 0.5, -0.5], "automargin": True}
        | {"categoryorder": "array", "categoryarray": _ranks(shown), "showticklabels": True}
        | {"tickvals": list(range(len(shown))), "ticktext": list(map(_label, shown))},
        "annotations": [
            {"text": f"<b>{text}</b>", "x": x, "y": y, "xref": "paper", "yref": "paper", "showarrow": False}
            | {"xanchor": "left", "yanchor": "bottom", "font": {"size": 13}}
            for x, y, text in headings
        ],
    }
    traces = [*_times(shown), *(_cores(shown) if has_cores else ())]
    if has_map:
        traces.append(_operators(layers) | {"domain": {"y": [1 - _MAP_PIXELS / height, 1]}})
    return {"data": traces, "layout": layout}


def _worth_a_bar(layers: Sequence[Layer]) -> list[Layer]:
    """The longest layers, and those that lose the most to idle cores, however short."""
    idlest = nlargest(_MOST_IDLE, (layer for layer in layers if layer.idle_share), key=words.idle_time)
    return sorted({*layers[:_MOST_BARS], *idlest}, key=lambda layer: layer.rank)


def _ranks(layers: Sequence[Layer]) -> list[str]:
    return [f"#{layer.rank}" for layer in layers]


def _plain(text: str) -> str:
    """plotly reads tags in every text, and typesets what stands between dollars."""
    return escape(text, quote=False).replace("$", "&#36;")


def _label(layer: Layer) -> str:
    title = words.shortened(layer.title, 26 if layer.has_shapes else 44)
    if title.endswith("…") and layer.op not in (layer.title, "N/A"):  # a name that ends in its type
        title = f"{words.shortened(layer.title, 20)}{words.shortened(layer.op, 24)}"
    sizes = words.shortened(words.shapes(layer).partition(" ")[2], max(12, 40 - len(title)))
    return f"<b>{_plain(title)}</b> {_plain(sizes)}  #{layer.rank} "


def _bars(layers: Sequence[Layer], lengths: Sequence[float], **style: Any) -> Trace:
    ranks = [layer.rank for layer in layers]
    trace = {
        "type": "bar",
        "orientation": "h",
        "x": list(lengths),
        "y": _ranks(layers),
        "customdata": ranks,
        "width": 0.76,
    }
    return trace | {"hovertext": list(map(_hover, layers)), "hoverinfo": "text", "cliponaxis": False} | style


def _hover(layer: Layer) -> str:
    cells = words.cells(layer)
    facts = [
        f"{words.HEADINGS[name]}: {cells[name]}" for name in ("calls", "each", "blocks", "pipe", "plan") if cells[name]
    ]
    lines = filter(None, [words.shortened(words.shapes(layer), 70), *facts])
    return "<br>".join([f"<b>#{layer.rank} {_plain(cells['layer'])}</b>", *map(_plain, lines)])


def _times(layers: Sequence[Layer]) -> Iterator[Trace]:
    has_pipes = any(map(words.pipe_kind, layers))
    for kind in (*words.PIPES, None):
        if own := [layer for layer in layers if words.pipe_kind(layer) == kind]:
            plain = _GREY if has_pipes else _COLOURS["owner1"]
            yield _bars(
                own,
                [layer.duration_us for layer in own],
                name=str(words.PIPES[kind] if kind else Text("no counters", "无计数器")),
                showlegend=has_pipes,
                marker={"color": _COLOURS[f"owner{_PIPE_COLOURS[kind]}"] if kind else plain},
                text=[f"{words.duration(layer.duration_us)} · {layer.share:.0%}" for layer in own],
                textposition="outside",
                constraintext="none",
            )


def _cores(layers: Sequence[Layer]) -> Iterator[Trace]:
    idle = [layer.idle_share for layer in layers]
    common: Trace = {"xaxis": "x2", "showlegend": False}
    yield _bars(layers, [0 if share is None else 1 - share for share in idle], marker={"color": _LINE}, **common)
    hatch = {"shape": "/", "size": 6, "solidity": 0.45, "fgcolor": "#E5486F", "bgcolor": _CLEAR}
    marker = {"color": "#E5486F", "pattern": hatch}
    named = {"name": str(Text("cores with no block", "没有分到 block 的核")), "showlegend": any(idle)}
    yield _bars(layers, [share or 0 for share in idle], marker=marker, **common | named)
    yield {
        "type": "scatter",
        "mode": "text",
        "x": [1.03] * len(layers),
        "y": _ranks(layers),
        "text": [_plain(words.blocks(layer)) for layer in layers],
        "textposition": "middle right",
        "hoverinfo": "skip",
        "cliponaxis": False,
    } | common


def _operators(layers: Sequence[Layer]) -> Trace:
    groups: dict[str, list[Layer]] = defaultdict(list)
    for layer in layers:
        groups[layer.op].append(layer)
    ranked = sorted(groups.items(), key=lambda group: -time_of(group[1]))
    total = time_of(layers) or 1
    named = sum(time_of(group) >= _LEAST_SHARE * total for _, group in ranked)
    if rest := [layer for _, group in ranked[named:] for layer in group]:
        ranked[named:] = [(str(Text("others", "其他")), rest)]
    titles = [_plain(words.shortened(op, 40)) for op, _ in ranked]
    # A long name wraps between its words.
    labels = ["<br>".join(map(_plain, _NAME_LINE.findall(words.shortened(op, 40)))) for op, _ in ranked]
    return {
        "type": "treemap",
        "ids": list(map(str, range(len(ranked)))),
        "labels": labels,
        "parents": [""] * len(ranked),
        "values": [time_of(group) for _, group in ranked],
        "sort": False,
        "customdata": [min(layer.rank for layer in group) for _, group in ranked],
        "text": [f"{time_of(group) / total:.0%}" for _, group in ranked],
        "textposition": "middle center",
        "textfont": {"color": _TEXT},
        "hovertext": [
            f"<b>{title}</b><br>{words.duration(time_of(group))} · {words.extent(group)}"
            for title, (_, group) in zip(titles, ranked, strict=True)
        ],
        "hoverinfo": "text",
        "marker": {"colors": [_BLUE] * (len(ranked) - bool(rest)) + [_LINE] * bool(rest), "cornerradius": 4}
        | {"line": {"width": 0}, "pad": dict.fromkeys("tlrb", 0), "depthfade": False},
        "tiling": {"pad": 3, "squarifyratio": 1.8},
        "root": {"color": _CLEAR},
        "pathbar": {"visible": False},
    }
