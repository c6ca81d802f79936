"""A scene as the markup that js/player.js brings to life. It shows its poster step before any script runs."""

import json
from collections.abc import Sequence
from functools import cache, lru_cache
from html import escape
from importlib.resources import files
from typing import Any

from ascendviz.core.text import Text, language
from ascendviz.render import svg
from ascendviz.render.layout import PHONE, WIDE, Layout, lay_out
from ascendviz.render.shares import Shares
from ascendviz.render.theme import MONO, SANS, font_rules, paint_rules, variables
from ascendviz.scenes.model import LEGIBLE_SIZE, Area, Label, Scene

_WIDTHS = (WIDE, 940, 780, 690, 480, 290)
_LONGEST_CORE_MENU = 256
_DARK_HOSTS = '[data-jp-theme-light="false"], [data-md-color-scheme="slate"], .vscode-dark'
_ICONS = {
    "back": "M4 3h2v10H4zM13 3v10L6.5 8z",
    "play": "M4.5 2.5v11L13.5 8z",
    "pause": "M4 3h3v10H4zM9 3h3v10H9z",
    "next": "M10 3h2v10h-2zM3 3v10l6.5-5z",
}
_ZOOMS = {"overview": Text("Overview", "总览"), "tiles": Text("Tiles", "分块"), "cells": Text("Cells", "元素")}
_WORDS = {
    "hint": Text("Point at the picture to see what is linked; click to pin.", "悬停可查看关联，点击可固定。"),
    "touchHint": Text("Tap the picture to see what is linked.", "轻点图中的元素，可查看其关联。"),
    "touchOpens": Text("tap to open", "轻点展开"),
    "opens": Text("click to open", "点击展开"),
    "absent": Text("That element is not drawn in this picture.", "此图中没有画出该元素。"),
    "noIndex": Text("Type an index, such as 0, 3, 2 or x[0, 3, 2].", "请输入下标，例如 0, 3, 2 或 x[0, 3, 2]。"),
    "outside": Text("{tensor} has no such element.", "{tensor} 中没有该元素。"),
    "noCore": Text("no core", "没有核用到它"),
    "core": Text("core {cores}", "核 {cores}"),
    "cores": Text("cores {cores}", "核 {cores}"),
}
_COSTS = {
    "load_rate": Text("load rate", "搬入速率"),
    "store_rate": Text("store rate", "搬出速率"),
    "copy_cost": Text("cost per copy", "每次搬运的开销"),
    "passes": Text("compute passes", "计算遍数"),
    "gm_rate": Text("GM rate", "GM 速率"),
}
_KEYS = {
    "Space": Text("play or pause", "播放或暂停"),
    "← → , .": Text("step", "单步"),
    "Home End": Text("first or last step", "第一步或最后一步"),
    "Shift + ← → ↑ ↓": Text("move between cells", "在元素间移动"),
    "Enter": Text("open the selection", "展开所选"),
    "F": Text("fit the selection, or everything", "缩放到所选或全图"),
    "+ −": Text("zoom; or drag, and Shift + drag to move", "缩放；也可拖动框选，按住 Shift 拖动可平移"),
    "Esc": Text("clear", "清除"),
    "?": Text("these keys", "快捷键"),
}


@cache
def stylesheet() -> str:
    return (
        f".av-themed{{{variables('light')}--av-sans:{SANS},sans-serif;--av-mono:{MONO},monospace;color-scheme:light}}"
        f":is({_DARK_HOSTS}, .av-dark) .av-themed{{{variables('dark')}color-scheme:dark}}"
        f"@media (prefers-color-scheme:dark){{.av-auto .av-themed{{{variables('dark')}color-scheme:dark}}}}"
        + paint_rules(".av-player")
        + font_rules(".av-player")
        + files("ascendviz.render").joinpath("player.css").read_text("utf-8")
    )


def markup(scene: Scene, shares: Sequence[Shares] = (), *, for_phones: bool = True) -> str:
    """With `shares`, the find box needs no Python to name the core of an element that is not drawn.

    Without `for_phones`, the narrow drawing is left out, which halves the work for a screen that is known to be wide.
    """
    layouts, poster = _layouts(scene, _WIDTHS), scene.steps[scene.poster]
    widest, contents, spare = layouts[0], _data(scene, layouts, shares), ""
    if for_phones and (narrow := scene.narrowed()) is not scene:
        stacked = _layouts(narrow, _WIDTHS[-1:])
        contents["narrow"] = _drawing(narrow, stacked)
        spare = f'<template class="av-narrow"><svg><g>{svg.body(narrow, stacked)}</g></svg></template>'
    data = json.dumps(contents, ensure_ascii=False, separators=(",", ":"))
    attribute = escape(data, quote=False).replace("'", "&#39;")
    return (
        f'<div class="av-player av-themed" lang="{language()}" tabindex="0" role="group" '
        f"aria-label=\"{escape(scene.title)}\" data-scene='{attribute}'>"
        f'<div class="av-head"><b>{escape(scene.title)}</b> <span>{escape(scene.subtitle)}</span></div>'
        f'<div class="av-bar">{_transport(scene)}{_sliders(scene)}{_tools(scene)}</div>{_help()}'
        f'<div class="av-caption" aria-live="polite"><div class="av-says">{escape(poster.caption)}</div>'
        f'<div class="av-formula">{escape(poster.formula)}</div></div>'
        f'<div class="av-window"><div class="av-scroll">'
        f'<div class="av-stage" style="--av-width:{widest.width};--av-height:{widest.height}">'
        f'<svg class="av-marks" role="img" aria-label="{escape(scene.title)}" '
        f'viewBox="0 0 {widest.width} {widest.height}"><g>{svg.body(scene, layouts)}</g>'
        f'<g class="av-lit"></g><path class="av-band"/></svg></div></div>'
        f'<span class="av-before" hidden></span><span class="av-after" hidden></span></div>{spare}'
        f'<div class="av-readout" aria-live="polite"{" hidden" * (not scene.spots)}></div></div>'
    )


def _layouts(scene: Scene, widths: Sequence[int]) -> list[Layout]:
    layouts: list[Layout] = []
    for width in widths:
        if (layout := lay_out(scene, width)) not in layouts:
            layouts.append(layout)
    return layouts


def _drawing(scene: Scene, layouts: list[Layout]) -> dict[str, Any]:
    """Return what differs between a scene's wide drawing and its narrow one."""
    smallest = min((mark.size for mark in scene.marks if isinstance(mark, Label) and mark.text), default=LEGIBLE_SIZE)
    panels = {name: index for index, name in enumerate(layouts[0].origins)}
    lights = {name: index for index, name in enumerate(scene.lights)}

    def packed(area: Area) -> list[float]:
        panel, x, y, width, height = area
        return [panels[panel], _tenths(x), _tenths(y), _tenths(width), _tenths(height)]

    return {
        "layouts": [[layout.width, layout.height, [layout.origins[name] for name in panels]] for layout in layouts],
        "legibleScale": max(1, LEGIBLE_SIZE / float(svg.number(smallest))),
        "spots": [
            [
                [*map(packed, (spot.area, *spot.twins))],
                spot.text,
                [lights[name] for name in spot.lights],
                spot.key,
                spot.opens and _as_text(spot.opens),
            ]
            for spot in scene.spots
        ],
        "lights": [list(map(packed, areas)) for areas in scene.lights.values()],
        "pinned": scene.pinned,
    }


@lru_cache(maxsize=4096, typed=True)  # rounding to a decimal place is slow, and the cells of a grid share their lengths
def _tenths(length: float) -> float:
    return round(length, 1)


def _data(scene: Scene, layouts: list[Layout], shares: Sequence[Shares]) -> dict[str, Any]:
    return _drawing(scene, layouts) | {
        "phone": PHONE,
        "steps": [[step.caption, step.formula] for step in scene.steps],
        "poster": scene.poster,
        "element": _as_text(scene.element),
        "shares": [_as_text(table._asdict()) for table in shares],
        "words": {name: str(text) for name, text in _WORDS.items()},
    }


def _as_text(value: Any) -> Any:
    """JavaScript would round integers above 2**53."""
    if isinstance(value, dict):
        return {name: _as_text(item) for name, item in value.items()}
    if isinstance(value, range):
        return [str(value.start), str(value.stop)]
    if isinstance(value, tuple | list):
        return list(map(_as_text, value))
    return str(value) if isinstance(value, int) and not isinstance(value, bool) else value


def _button(action: str, label: Text, *icons: str) -> str:
    paths = "".join(f'<path class="av-icon-{icon}" d="{_ICONS[icon]}"/>' for icon in icons)
    content = f'<svg viewBox="0 0 16 16" aria-hidden="true">{paths}</svg>' if icons else "?"
    return f'<button type="button" class="av-{action}" title="{label}" aria-label="{label}">{content}</button>'


def _transport(scene: Scene) -> str:
    last = len(scene.steps) - 1
    speeds = "".join(f'<option value="{s}"{" selected" * (s == 1)}>{s}×</option>' for s in (0.5, 1, 2, 4, 8))
    return (
        f'<div class="av-transport"{" hidden" * (not last)}>'
        + _button("back", Text("Previous step", "上一步"), "back")
        + _button("play", Text("Play or pause", "播放或暂停"), "play", "pause")
        + _button("next", Text("Next step", "下一步"), "next")
        + f'<input class="av-scrub" type="range" min="0" max="{last}" value="{scene.poster}" '
        f'aria-label="{Text("Step", "步骤")}"><span class="av-count">{scene.poster + 1} / {last + 1}</span>'
        f'<select class="av-speed" aria-label="{Text("Speed", "速度")}">{speeds}</select></div>'
    )


def _tools(scene: Scene) -> str:
    """`av-live` marks what needs Python behind the picture."""
    tools = f'<button type="button" class="av-whole">{Text("Show all", "显示全图")}</button>'
    if len(scene.zooms) > 1:
        buttons = "".join(
            f'<button type="button" data-zoom="{zoom}" aria-pressed="{str(zoom == scene.zoom).lower()}">'
            f"{_ZOOMS[zoom]}</button>"
            for zoom in scene.zooms
        )
        tools += f'<span class="av-zooms av-live">{buttons}</span>'
    if scene.cores > 1:
        cores = sorted({*range(min(scene.cores, _LONGEST_CORE_MENU)), scene.cores - 1, scene.core or 0})
        options = "".join(
            f'<option value="{core}"{" selected" * (core == scene.core)}>{Text("core", "核")} {core}</option>'
            for core in cores
        )
        tools += (
            f'<select class="av-core av-live" aria-label="{Text("Core", "核")}">'
            f'<option value="">{Text("all cores", "所有核")}</option>{options}</select>'
        )
    if scene.element:
        find = Text("find element", "查找元素")
        example = ", ".join(map(str, scene.element))
        tools += f'<input class="av-find" type="text" placeholder="{find}: {example}" aria-label="{find}">'
    return f'<div class="av-tools">{tools}{_button("keys", Text("Keyboard", "快捷键"))}</div>'


def _sliders(scene: Scene) -> str:
    sliders = "".join(
        f'<label data-axis="{slider.axis}" data-last="{slider.size - 1}">{escape(slider.name)} <input type="range">'
        f'<input type="text" inputmode="numeric" size="{len(str(slider.size))}" aria-label="{escape(slider.name)}">'
        f"<span>≤ {slider.size - 1}</span></label>"
        for slider in scene.sliders
    )
    sliders += "".join(
        f'<label title="{cost.name}">{_COSTS.get(cost.name, cost.name)} '
        f'<input type="text" inputmode="decimal" size="4" data-cost="{cost.name}" value="{cost.value:g}"></label>'
        for cost in scene.costs
    )
    return sliders and f'<div class="av-sliders av-live">{sliders}</div>'


def _help() -> str:
    keys = "".join(f"<span><kbd>{key}</kbd> {meaning}</span>" for key, meaning in _KEYS.items())
    return f'<div class="av-help" hidden>{keys}</div>'
