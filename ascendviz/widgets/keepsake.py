"""What a widget leaves in a saved notebook.

A widget ends with its kernel, so each is followed by a second, plain output that is kept up to date with it.
That one hides while the widget is on the page, and stands in for it afterwards.
"""

from collections.abc import Callable
from html import escape
from typing import Any
from uuid import uuid4

from IPython.display import display, update_display

from ascendviz.core.text import Text, speaking
from ascendviz.render.view import View
from ascendviz.widgets.player import Player

Bundle = dict[str, str]
_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


class Keepsake:
    """Displays `widget`, which holds `player`, and after it what `bundle` returns."""

    def __init__(self, widget: Any, player: Player, bundle: Callable[[], Bundle]) -> None:
        self._widget, self._player, self._bundle = widget, player, bundle
        self._name, self._edition = f"av-{uuid4().hex}", 0
        self._is_displayed = self._player_writes = False
        widget.add_class(self._name)
        player.on("notebook", self._meet_notebook)

    def display(self) -> None:
        view = {"version_major": 2, "version_minor": 0, "model_id": self._widget.model_id}
        display({_WIDGET_VIEW: view, "text/plain": ""}, raw=True)
        display(self._data, metadata=self._metadata, raw=True, display_id=self._name)
        self._is_displayed = True

    def update(self) -> None:
        self._edition += 1
        if self._is_displayed:
            self._write()

    def _meet_notebook(self, editions: dict[str, int]) -> None:
        """JupyterLab forgets its display ids when the page is reloaded, so there the player writes the output."""
        self._player_writes = True
        if editions.get(self._name, self._edition) != self._edition:
            self._write()

    def _write(self) -> None:
        if self._player_writes:
            self._player.send({"output_type": "display_data", "data": self._data, "metadata": self._metadata})
        else:
            update_display(self._data, metadata=self._metadata, raw=True, display_id=self._name)

    @property
    def _metadata(self) -> dict[str, Any]:
        return {"ascendviz": {"name": self._name, "edition": self._edition}}

    @property
    def _data(self) -> Bundle:
        bundle, kept = self._bundle(), f".{self._name}-kept"
        hiding = f"body:has(.{self._name}) :is({kept}, .jp-OutputArea-child:has({kept})){{display:none}}"
        html = f'<style>{hiding}</style><div class="av-kept {kept[1:]}" style="width:100%">{bundle["text/html"]}</div>'
        return bundle | {"text/html": html}


def with_note(view: View, note: Text, code: str = "") -> Bundle:
    """Return a view's output, with a sentence and a line of Python under it."""
    bundle = view._repr_mimebundle_()
    with speaking(view.lang):
        below = f"<p>{escape(str(note))}</p>" + f"<pre><code>{escape(code)}</code></pre>" * bool(code)
    return bundle | {"text/html": bundle["text/html"] + below}
