"""The player as a widget."""

from collections.abc import Callable
from importlib.resources import files
from typing import Any

import anywidget
import traitlets

from ascendviz.bundles import bundle
from ascendviz.render import player

_FOLDER = files("ascendviz.widgets")


class Player(anywidget.AnyWidget):
    """Shows `markup`, and passes on the view options that the reader changes in it."""

    _esm = bundle("widget")
    _css = player.stylesheet() + _FOLDER.joinpath("explorer.css").read_text("utf-8")
    markup = traitlets.Unicode().tag(sync=True)

    def __init__(self, markup: str, on_options: Callable[[dict[str, Any]], None]) -> None:
        super().__init__(markup=markup)
        self._on_options = on_options
        self.on_msg(self._receive)

    def _receive(self, _widget: Any, message: dict[str, Any], _buffers: Any) -> None:
        self._on_options(message["options"])
