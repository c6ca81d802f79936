"""`sweep`: a map of plans, on which a click opens the case."""

from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ascendviz.analysis import sweep_scene
from ascendviz.analysis.sweep import Place, Point, Survey, survey
from ascendviz.core.case import Case
from ascendviz.core.errors import must_be
from ascendviz.core.text import Text, language, speaking
from ascendviz.operators.short_form import CaseLike
from ascendviz.render.view import View, diff

if TYPE_CHECKING:
    from ascendviz.widgets.explorer import Explorer
    from ascendviz.widgets.keepsake import Bundle, Keepsake

_KEPT = Text(
    "Run the cell again to open cases with a click on the map.", "重新运行此单元格后，即可点击图中位置打开对应用例。"
)


class Sweep:
    """The plans of a sweep. In a notebook, a click on its map opens that case in `explorer`."""

    def __init__(self, found: Survey, lang: str) -> None:
        self._survey, self._lang = found, lang
        self.explorer: Explorer | None = None
        self._comparison: View | None = None  # of the cliff that was clicked last, until a case is clicked

    @property
    def points(self) -> list[Point]:
        """Each case's `values`, `template`, `tiling_key`, `busy_cores`, `cores` and `error`."""
        return list(self._survey.points.values())

    @property
    def cliffs(self) -> list[tuple[Point, Point]]:
        """Neighbours with different templates, or between which a quarter of the chip starts or stops working."""
        points = self._survey.points
        return [(points[one], points[other]) for one, other in self._survey.cliffs]

    def case(self, *values: Any) -> Case:
        return self._survey.case(self._place(values))

    def nearest_full(self, *values: Any) -> list[Point]:
        """Return the swept cases nearest to these values in which every core works."""
        return [self._survey.points[place] for place in self._survey.nearest(self._place(values), self._survey.full)]

    @cached_property
    def view(self) -> View:
        """The map alone, which needs no kernel."""
        with speaking(self._lang):
            return View(sweep_scene.draw(self._survey))

    def save(self, path: str | PathLike[str], **options: Any) -> Path:
        """Save the map, as `View.save` does."""
        return self.view.save(path, **options)

    def _place(self, values: tuple[Any, ...]) -> Place:
        for place, point in self._survey.points.items():
            if point.values == values:
                return place
        names = ", ".join(parameter.name for parameter in self._survey.parameters)
        raise must_be("values", values, Text(f"swept values of {names}", f"扫描过的 {names} 取值"))

    @cached_property
    def _widget(self) -> Any:
        from ipywidgets import VBox

        from ascendviz.widgets.player import Player

        return VBox([Player(self.view._markup(), self._open)], layout={"max_width": "1120px"}).add_class("av-sweep")

    @cached_property
    def _keepsake(self) -> "Keepsake":
        from ascendviz.widgets.keepsake import Keepsake

        return Keepsake(self._widget, self._widget.children[0], self._kept)

    def _kept(self) -> "Bundle":
        below = [self._comparison._repr_mimebundle_()] if self._comparison else []
        below += [self.explorer._kept()] if self.explorer else []
        html = "".join(bundle["text/html"] for bundle in (self._kept_map, *below))
        return self._kept_map | {"text/plain": repr(self), "text/html": html}

    @cached_property
    def _kept_map(self) -> "Bundle":
        from ascendviz.widgets.keepsake import with_note

        return with_note(self.view, _KEPT)

    def _open(self, options: dict[str, Any]) -> None:
        from ascendviz.widgets.explorer import explore
        from ascendviz.widgets.player import Player

        *others, case = (self._survey.case(tuple(map(int, at))) for at in options.get("cliff") or [options["place"]])
        self._comparison = diff(others[0], case, lang=self._lang) if others else None
        if self.explorer is None:
            self.explorer = explore(case, "tiles", lang=self._lang)
            self.explorer._on_picture.append(self._keepsake.update)
        else:
            self.explorer.case = case
        comparison = [Player(self._comparison._markup(), lambda _: None)] if self._comparison else []
        self._widget.children = (self._widget.children[0], *comparison, self.explorer)
        self._keepsake.update()

    def _ipython_display_(self) -> None:
        self._keepsake.display()

    def _repr_mimebundle_(self, **keywords: Any) -> dict[str, Any]:
        return self._widget._repr_mimebundle_(**keywords) | self.view._repr_mimebundle_()

    def __repr__(self) -> str:
        first = self.view.scene.steps[0]
        return f"<Sweep {self.view.scene.title}: {first.caption}. {first.formula}>"


def sweep(case: CaseLike, /, *, lang: str | None = None, **keywords: Any) -> Sweep:
    """Vary one or two things, and map the template and the busy cores.

    Put a range or a list where a number would stand: `x=(32, range(1, 129), 56, 56)`, `ksize=range(2, 9)`,
    `dtype=["float16", "float32"]`. To vary entries of a case's own shape, write `x={1: range(1, 129)}`,
    or `x={(2, 3): range(7, 57)}` for two that move together.
    """
    with speaking(lang):
        return Sweep(survey(case, keywords), language())
