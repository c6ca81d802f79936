"""The player as a widget."""

from collections.abc import Callable
from importlib.resources import files
from typing import Any

import anywidget
import traitlets

from ascendviz.bundles import bundle
from ascendviz.core.text import Text
from ascendviz.render import player

_KERNEL_GONE = Text(
    "The kernel has stopped or cannot be reached, so nothing new can be drawn. The picture still plays. "
    "Run the cell again to get the controls back; copy the line of Python first to keep this case.",
    "内核已停止或无法连接，因此无法绘制新的图，但此图仍可播放。"
    "重新运行此单元格即可恢复控件；如需保留当前用例，请先复制那行 Python 代码。",
)


class Player(anywidget.AnyWidget):
    """Shows `markup`, and passes on the view options that the reader changes in it."""

    _esm = bundle("widget")
    _css = player.stylesheet() + files("ascendviz.widgets").joinpath("explorer.css").read_text("utf-8")
    markup = traitlets.Unicode().tag(sync=True)
    kernel_gone = traitlets.Dict({"en": _KERNEL_GONE.en, "zh": _KERNEL_GONE.zh}).tag(sync=True)

    def __init__(self, markup: str, on_options: Callable[[dict[str, Any]], None]) -> None:
        super().__init__(markup=markup)
        self.on("options", on_options)

    def on(self, kind: str, handler: Callable[[Any], None]) -> None:
        """Handle the messages `{kind: ...}` that js/player.js sends."""
        self.on_msg(lambda _widget, message, _buffers: handler(message[kind]) if kind in message else None)
