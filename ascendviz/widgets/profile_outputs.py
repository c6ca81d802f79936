"""A profile in a notebook. Its summary, chart and table are plain outputs, which outlive the kernel."""

from typing import Any
from uuid import uuid4

from IPython.display import display
from ipywidgets import VBox

from ascendviz.bundles import bundle
from ascendviz.core.text import Text, speaking
from ascendviz.profiles import page
from ascendviz.profiles.chart import chart
from ascendviz.profiles.ranking import Ranking
from ascendviz.render import player
from ascendviz.widgets.explorer import Explorer, explore
from ascendviz.widgets.keepsake import Bundle, Keepsake
from ascendviz.widgets.player import Player

_KEPT = Text(
    "Run the cell again to open a layer's explorer with a click.", "重新运行此单元格后，即可点击打开某一层的探索器。"
)


class _Listener(Player):
    """Draws nothing, and passes on the layers that the reader opens."""

    _esm = bundle("profile_widget")


class ProfileOutputs:
    def __init__(self, ranking: Ranking, lang: str) -> None:
        self._ranking, self._lang, self._name = ranking, lang, f"av-profile-{uuid4().hex}"
        self.explorer: Explorer | None = None
        self._listener = _Listener("", self._open)
        self._box = VBox([self._listener]).add_class("av-sweep")
        self._keepsake = Keepsake(self._box, self._listener, self._kept)

    def display(self, text: str) -> None:
        with speaking(self._lang):
            summary, tables = (page.section(self._name, part(self._ranking)) for part in (page.summary, page.tables))
            figure = chart(self._ranking, self._name)
        display(
            {"text/html": f"<style>{player.stylesheet()}{page.stylesheet()}</style>{summary}", "text/plain": text},
            raw=True,
        )
        display({"application/vnd.plotly.v1+json": figure, "text/plain": ""}, raw=True)
        display(
            {"text/html": f'{tables}<script type="module">{bundle("profile")}</script>', "text/plain": ""}, raw=True
        )
        self._keepsake.display()

    def _open(self, asked: dict[str, Any]) -> None:
        if asked["name"] != self._name:
            return
        case = self._ranking.layers[asked["rank"] - 1].case
        if case and self.explorer:
            self.explorer.case = case
        elif case:
            self.explorer = explore(case, "tiles", lang=self._lang)
            self.explorer._on_picture.append(self._keepsake.update)
            self._box.children += (self.explorer,)
            self._keepsake.update()
        if self.explorer:  # it must not pass for that of a layer with no plan
            self.explorer.layout.display = None if case else "none"

    def _kept(self) -> Bundle:
        if self.explorer:
            return self.explorer._kept()
        with speaking(self._lang):  # the view's script hushes the message that the widget is missing
            return {"text/html": f'<p>{_KEPT}</p><script type="module">{bundle("view")}</script>', "text/plain": ""}
