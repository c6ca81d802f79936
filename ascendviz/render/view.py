"""`show`, and the `View` that it returns."""

import gzip
from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from html import escape
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ascendviz.analysis import diff as diff_scene
from ascendviz.bundles import bundle
from ascendviz.core.case import Case
from ascendviz.core.errors import UnusableError, must_be, one_of, quoted
from ascendviz.core.parsing import integer, integers, mapping, tensor_named
from ascendviz.core.text import Text, language, speaking
from ascendviz.files.paths import as_path, write_file
from ascendviz.operators.planning import plan_of
from ascendviz.operators.registry import lookup
from ascendviz.operators.short_form import CaseLike, as_case
from ascendviz.operators.viewing import scene_of
from ascendviz.render import player, svg
from ascendviz.render.headline import case_line, with_chip_named, with_chip_named_once
from ascendviz.render.layout import PHONE, WIDE
from ascendviz.render.shares import shares_of
from ascendviz.render.theme import PALETTES, THEMES
from ascendviz.scenes.model import ZOOMS, Options, Scene

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

SUFFIXES = (".html", ".svg", ".png", ".gif")
_LARGEST_PLAIN_BYTES = 400_000  # a page that would be larger is compressed, and then needs its script to show


@dataclass(frozen=True, repr=False)
class View:
    """A picture that plays in a notebook, with or without a kernel, and saves itself."""

    scene: Scene
    lang: str = field(default_factory=language)
    _case: Case | None = field(default=None, compare=False)

    @cached_property
    def _named(self) -> Scene:
        """A picture travels without the controls or the code that made it, so it names its whole case."""
        if self._case is None:
            return self.scene
        return replace(self.scene, subtitle=f"{self.scene.subtitle}\n{case_line(self._case)}".strip())

    def _within(self, width: float) -> Scene:
        return self._named.narrowed() if width < PHONE else self._named

    def save(
        self, path: str | PathLike[str], *, step: int | None = None, theme: str = "auto", width: int = WIDE
    ) -> Path:
        """Write a self-contained .html, .svg, .png or .gif file.

        `step` picks the frame of a still, from 0. `theme` is "auto", "light" or "dark". Panels wrap at `width`.
        """
        path = as_path(path)
        suffix = path.suffix.lower()
        if suffix not in SUFFIXES:
            name, kinds = quoted(path.name), ", ".join(SUFFIXES)
            message = Text(f"Cannot save {name}: use one of {kinds}.", f"无法保存 {name}：扩展名应为 {kinds} 之一。")
            raise UnusableError("path", message)
        step, theme, width = self._checked(step), one_of("theme", theme, THEMES), integer("width", width)
        if suffix == ".html":
            content = self._page(theme).encode()
        elif suffix == ".svg":
            content = svg.still(self._within(width), step, theme=theme, width=width).encode()
        else:
            from ascendviz.render import images

            look: dict[str, Any] = {"theme": "light" if theme == "auto" else theme, "width": width}
            scene = self._within(width)
            content = images.png(scene, step, **look) if suffix == ".png" else images.gif(scene, **look)
        write_file(path, content)
        return path

    def figure(self, *, theme: str = "light", width: int = WIDE) -> "Figure":
        """Return the picture as a plotly figure, with a frame for each step."""
        from ascendviz.render.figure import figure

        pixels = width if isinstance(width, float) else integer("width", width)
        return figure(self._within(pixels), theme=one_of("theme", theme, THEMES), width=pixels)

    def _checked(self, step: int | None) -> int:
        count = len(self.scene.steps)
        number = self.scene.poster if step is None else integer("step", step)
        if not -count <= number < count:
            raise must_be("step", number, Text(f"from 0 to {count - 1}", f" 0 到 {count - 1} 之间的数"))
        return number % count

    def _markup(self) -> str:
        with speaking(self.lang):
            # A scene that offers cores to choose from is drawn from a plan.
            shares = shares_of(plan_of(self._case)) if self._case and self.scene.cores and self.scene.element else ()
            return player.markup(self._named, shares)

    def _page(self, theme: str) -> str:
        light, dark = (PALETTES[name]["paper"] for name in ("light", "dark"))
        scheme = "light dark" if theme == "auto" else theme
        if len((body := self._markup()).encode()) > _LARGEST_PLAIN_BYTES:
            named = self._named
            lines = (named.title, *named.subtitle.splitlines(), named.steps[named.poster].caption)
            body = "".join(f"<p>{escape(line)}</p>" for line in lines) + packed(body)
        return (
            f'<!doctype html><html lang="{self.lang}"><head><meta charset="utf-8">'
            '<meta name="viewport" content="width=device-width,initial-scale=1"><link rel="icon" href="data:,">'
            f"<title>{escape(self.scene.title)}</title><style>{player.stylesheet()}html{{color-scheme:{scheme};"
            f"background:light-dark({light},{dark})}}main{{max-width:{WIDE}px;margin:auto}}</style></head>"
            f'<body class="av-{theme}"><main class="av-view">{body}</main>'
            f'<script type="module">{bundle("view")}</script></body></html>'
        )

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        """No widget, so it outlives its kernel; and an image underneath, for where scripts may not run."""
        stills = self._stills()
        markup = packed(f"<style>{player.stylesheet()}</style>{self._markup()}")
        html = (
            f'<div class="av-view" style="width:100%">{stills["text/html"]}{markup}</div>'
            f'<script type="module">{bundle("view")}</script>'
        )
        return stills | {"text/html": html, "text/plain": repr(self)}

    def _stills(self) -> dict[str, str]:
        """The poster, for viewers that run no scripts; an untrusted notebook shows only the HTML one."""
        still = svg.still(self._named, self.scene.poster, theme="auto", width=WIDE)
        source = f"data:image/svg+xml;base64,{b64encode(still.encode()).decode()}"
        return {"text/html": f'<img alt="{escape(self.scene.title)}" src="{source}">', "image/svg+xml": still}

    def __repr__(self) -> str:
        return f"<View {self.scene.title}: {self.scene.steps[self.scene.poster].caption}>"


def packed(markup: str) -> str:
    """Return an inert element that js/view.js unpacks. A player's markup shrinks to about a fifth."""
    packed = b64encode(gzip.compress(markup.encode(), 6, mtime=0)).decode()
    return f'<script class="av-markup" type="application/gzip">{packed}</script>'


def read_options(core: Any = None, element: Any = None, zoom: Any = None, model: Any = None) -> Options:
    return Options(
        None if core is None else integer("core", core),
        element if element is None or tensor_named(element) else integers("element", element),
        None if zoom is None else one_of("zoom", zoom, ZOOMS),
        {} if model is None else mapping("model", model),
    )


def drawn(case: Case, view: str, options: Options) -> Scene:
    return with_chip_named_once(scene_of(case, view, options), case)


def show(
    case: CaseLike,
    /,
    view: str | None = None,
    *,
    core: int | None = None,
    element: int | Sequence[int] | str | None = None,
    zoom: str | None = None,
    model: Mapping[str, float] | None = None,
    lang: str | None = None,
    **keywords: Any,
) -> View:
    """Draw a case.

    `view` is "tiles" (the default), "data" (the operator's own animation), "chip", "why", "ub" or "pipeline".
    `core` picks out one core, `element` finds an index, a flat position or "grad[1, 2]", `zoom` is "overview",
    "tiles" or "cells", and `model` sets the pipeline's costs.
    """
    with speaking(lang):
        complete = as_case(case, **keywords)
        view = view or ("tiles" if lookup(complete.op).tilings else "data")
        return View(drawn(complete, view, read_options(core, element, zoom, model)), _case=complete)


def diff(case: CaseLike, other: CaseLike | None = None, /, *, lang: str | None = None, **changes: Any) -> View:
    """Set two cases side by side and mark their differences. The second may be the first with `changes`."""
    with speaking(lang):
        first = as_case(case)
        second = as_case(first if other is None else other, **changes)
        scene = with_chip_named(diff_scene.draw(plan_of(first), plan_of(second)), first, second)
        return View(replace(scene, subtitle=f"{scene.subtitle}\nA: {case_line(first)}"))
