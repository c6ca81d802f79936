"""A labelled ipywidgets control for each setting, with room for its message."""

from collections.abc import Callable, Sequence
from html import escape
from typing import Any

import ipywidgets as widgets

from ascendviz.core.errors import quoted
from ascendviz.core.parsing import typed
from ascendviz.core.settings import Setting
from ascendviz.core.text import Text, joined, language, speaking
from ascendviz.scenes.controls import menu_of
from ascendviz.scenes.lettering import text_width

_WIDTHS = {"shape": 160, "string": 210, "ints": 96, "int": 72, "bits": 46}
_WIDEST = 420
_MOST_MATCHES = 8


def styled(widget: Any, *classes: str) -> Any:
    for name in classes:
        widget.add_class(f"av-{name}")
    return widget


def on_value(widget: Any, handler: Callable[[Any], None]) -> Any:
    widget.observe(lambda change: handler(change.new), "value")
    return widget


def close_all(controls: Sequence[Any], but: Sequence[Any] = ()) -> None:
    """A widget that is never closed stays in the kernel, and is sent again whenever the page is reloaded."""
    for control in (control for control in controls if control not in but):
        close_all(getattr(control, "children", ()), but)
        for widget in (control, control.layout, getattr(control, "style", control)):
            widget.close()


def labelled(label: Text | str, *children: Any) -> widgets.VBox:
    return styled(widgets.VBox([styled(widgets.Label(str(label)), "name"), *children]), "field")


class Message(widgets.HTML):
    """Takes no room while it has nothing to say."""

    def __init__(self) -> None:
        super().__init__()
        styled(self, "problem").say(None)

    def say(self, message: Text | None) -> None:
        self.value = "" if message is None else f'<span role="alert">⚠ {escape(str(message))}</span>'
        self.layout.display = "none" if message is None else None


class OperatorSearch(widgets.Combobox):
    """Suggests names as the reader types. Any part of a name will do, in either spelling, if no other name has it."""

    def __init__(self, names: Sequence[str], on_pick: Callable[[str], None]) -> None:
        super().__init__(options=names, continuous_update=False, layout={"width": "104px"})
        self.message, self._on_pick = Message(), on_pick
        self._lang = language()
        on_value(self, self._search)

    def _search(self, text: str) -> None:
        wanted = _folded(text)
        found = [name for name in self.options if wanted in _folded(name)]
        found = [name for name in found if _folded(name) == wanted] or found
        with speaking(self._lang):
            self.message.say(_search_problem(text, found) if wanted else None)
        if wanted and len(found) == 1:
            self.value = ""
            self._on_pick(found[0])


def _folded(name: str) -> str:
    return "".join(filter(str.isalnum, typed(name).lower()))


def _search_problem(text: str, found: Sequence[str]) -> Text | None:
    if not found:
        return Text(f"No operator's name has {quoted(text)} in it.", f"没有名称中含有 {quoted(text)} 的算子。")
    names = joined(Text(", ", "、"), [*found[:_MOST_MATCHES], *["…"] * (len(found) > _MOST_MATCHES)])
    return Text(f"Several operators match: {names.en}.", f"有多个算子匹配：{names.zh}。") if len(found) > 1 else None


class Field:
    """Every value is text, as on the command line; the operator's own setting reads it."""

    def __init__(
        self, setting: Setting, on_edit: Callable[[str, str], None], on_flip: Callable[[str, int], None]
    ) -> None:
        self.setting, self._on_flip = setting, on_flip
        self.input = on_value(_input(setting), lambda text: on_edit(setting.name, text))
        self.bits = styled(widgets.HBox(), "bits")
        self.message = Message()
        row = styled(widgets.HBox([self.input, self.bits]), "bits") if setting.kind == "bits" else self.input
        self.box = styled(labelled(setting.label, row, self.message), f"setting-{setting.name}")

    def update(self, text: str, bits: Sequence[bool], problem: Text | None) -> None:
        if isinstance(self.input, widgets.Dropdown) and text not in [value for _, value in self.input.options]:
            self.input.options = (*self.input.options, (text, text))
        if isinstance(self.input, widgets.Text):
            needed = min(_WIDEST, text_width(text, 12.5, mono=True) + 22)
            self.input.layout.width = f"{max(_WIDTHS.get(self.setting.kind, 96), needed):.0f}px"
        self.input.value = text
        if len(self.bits.children) != len(bits):
            self.bits.children = [self._switch(bit) for bit in range(len(bits))]
        for switch, is_set in zip(self.bits.children, bits, strict=True):
            switch.value = is_set
        self.message.say(problem)
        (self.box.remove_class if problem is None else self.box.add_class)("av-wrong")

    def _switch(self, bit: int) -> widgets.ToggleButton:
        name = self.setting.name
        tip = Text(f"bit {bit} of {name}: entry {bit}", f"{name} 的第 {bit} 位：第 {bit} 项")
        return on_value(
            widgets.ToggleButton(description=str(bit), tooltip=str(tip)), lambda _: self._on_flip(name, bit)
        )


def _input(setting: Setting) -> Any:
    if options := [(str(label), value) for value, label in menu_of(setting).items()]:
        return widgets.Dropdown(options=options, layout={"width": "max-content", "min_width": "70px"})
    return widgets.Text(continuous_update=False)
