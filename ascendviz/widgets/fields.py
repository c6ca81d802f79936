"""A labelled ipywidgets control for each setting, with room for its message."""

from collections.abc import Callable, Sequence
from html import escape
from typing import Any

import ipywidgets as widgets

from ascendviz.core.settings import Setting
from ascendviz.core.text import Text, joined, language, speaking
from ascendviz.operators import names
from ascendviz.operators.registry import Entry, entries
from ascendviz.scenes.controls import menu_of
from ascendviz.scenes.lettering import text_width

_WIDTHS = {"shape": 140, "string": 180, "ints": 84, "int": 72, "bits": 46}
_WIDEST = 420
_MOST_MATCHES = 8
_BETWEEN = " · "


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


class OperatorPicker(widgets.Combobox):
    """Lists the operators, and narrows the list as the reader types. PyTorch's and aclnn's names will do too.

    It stays empty, with the current operator as its placeholder, since a browser offers only what matches the text.
    """

    def __init__(self, on_pick: Callable[[str], None]) -> None:
        options = sorted(map(_listed, entries()), key=str.lower)
        super().__init__(options=options, continuous_update=False, layout={"width": "222px"})
        self.message, self._on_pick = Message(), on_pick
        self.lang = language()
        on_value(self, self._search)

    def _search(self, text: str) -> None:
        wanted = text.partition(_BETWEEN)[0].strip()
        found = names.called(wanted)[:1] or names.search(wanted, allow_typos=False)
        if len(found) == 1:
            self.value = ""
            self._on_pick(found[0].name)
        with speaking(self.lang):
            self.message.say(_search_notice(wanted, found) if wanted else None)


def _listed(entry: Entry) -> str:
    return _BETWEEN.join((entry.name, *entry.counterparts.torch[:1], *entry.counterparts.aclnn[:1]))


def _search_notice(text: str, found: Sequence[Entry]) -> Text | None:
    if not found:
        return names.unknown_operator(text).message
    if len(found) == 1:
        return None if text == found[0].name else names.warning(found[0])
    listed = joined(Text(", ", "、"), [*(e.name for e in found[:_MOST_MATCHES]), *["…"] * (len(found) > _MOST_MATCHES)])
    return Text(f"Several operators match: {listed.en}.", f"有多个算子匹配：{listed.zh}。")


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
