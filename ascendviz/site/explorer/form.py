"""An explorer's controls as HTML: the same ones, in the same order, as in a notebook."""

from collections.abc import Iterable, Mapping
from functools import cache
from html import escape

from ascendviz.core.case import Case
from ascendviz.core.settings import Setting
from ascendviz.core.text import Text
from ascendviz.operators import names
from ascendviz.operators.registry import Entry, lookup
from ascendviz.operators.short_form import as_case
from ascendviz.render.exploration import Exploration
from ascendviz.scenes.controls import MORE_CONTROLS, control_groups, menu_of
from ascendviz.site.explorer import links

_MOST_COMMON = 6
_PLAIN_TYPING = 'autocomplete="off" autocapitalize="off" spellcheck="false" enterkeyhint="go"'


@cache
def preset_cases(op: str) -> dict[str, Case]:
    return {preset.name: as_case(op, **preset.settings) for preset in lookup(op).presets}


def preset_links(op: str) -> dict[str, str]:
    cases = preset_cases(op)
    return {preset.name: links.write(cases[preset.name], preset.view, {}) for preset in lookup(op).presets}


def preset_name(state: Exploration) -> str:
    """Name the preset that is on show, or "" for the reader's own case. Presets may differ only in their view."""
    cases = preset_cases(state.case.op)
    same = [preset for preset in state.operator.presets if cases[preset.name] == state.case]
    return min(same, key=lambda preset: preset.view != state.view).name if same else ""


def operator_picker(entries: Iterable[Entry], chosen: str) -> str:
    """Only the build writes this, so that a reader's Python need not import every operator. See picker.js."""
    label, hint = Text("Operator", "算子"), Text("CANN, PyTorch or aclnn name", "CANN、PyTorch 或 aclnn 名称")
    box = (
        f'<input type="text" name="operator" value="{escape(chosen)}" placeholder="{hint}" role="combobox" '
        f'aria-expanded="false" aria-controls="av-operators" {_PLAIN_TYPING}>'
    )
    options = "".join(map(_option, sorted(entries, key=lambda entry: entry.name.lower())))
    nothing = Text("No operator has such a name.", "没有这个名称的算子。")
    listed = f'<div id="av-operators" role="listbox" aria-label="{label}" data-none="{nothing}" tabindex="-1" hidden>'
    return _labelled(label, "operator", box, f"{listed}{options}</div>")


def _option(entry: Entry) -> str:
    folder, link = escape(lookup(entry.name).folder), next(iter(preset_links(entry.name).values()))
    counterparts, warning = entry.counterparts, names.warning(entry)
    keys = " ".join(map(names.folded, (entry.name, *(name for name in names.other_names(entry) if name != entry.path))))
    beside = " · ".join(filter(None, (entry.category, *counterparts.torch[:1], *counterparts.aclnn[:1])))
    return (
        f'<div role="option" id="av-operator-{folder}" data-folder="{folder}" data-link="{escape(link)}" '
        f'data-keys="{keys}"><b>{escape(entry.name)}</b> <span>{escape(beside)}</span>'
        + (f"<i>{escape(str(warning))}</i>" if warning else "")
        + "</div>"
    )


def form_html(state: Exploration, first: str = "") -> str:
    """`first` is HTML to put before the first control."""
    presets = {"": Text("(your own)", "（自定义）")} | {preset.name: preset.title for preset in state.operator.presets}
    menu, texts = _menu("preset", presets, preset_name(state), preset_links(state.case.op)), state.texts
    common, masks, rare = (
        "".join(_field(control, texts[control.name]) for control in group)
        for group in control_groups(state.controls, _MOST_COMMON)
    )
    tabs = "".join(
        f'<button type="button" data-view="{name}" aria-pressed="{str(name == state.view).lower()}">'
        f"{escape(str(label))}</button>"
        for name, label in state.views.items()
    )
    return (
        f'<div class="av-controls"><div class="av-row">{first}{_labelled(Text("Preset", "预设"), "picker", menu)}'
        f'{common}{masks}</div><details class="av-more"><summary>{MORE_CONTROLS}</summary>'
        f'<div class="av-row">{rare}</div></details></div>'
        f'<div class="av-tabs" role="group" aria-label="{Text("Views", "视图")}">{tabs}</div>'
    )


def _field(setting: Setting, text: str) -> str:
    if options := menu_of(setting):
        control = _menu(setting.name, options, text)
    else:
        control = f'<input type="text" name="{setting.name}" value="{escape(text)}" {_PLAIN_TYPING}>'
    bits = '<span class="av-bits"></span>' * (setting.kind == "bits")
    return _labelled(setting.label, f"setting av-kind-{setting.kind}", control, bits)


def _labelled(label: Text, kind: str, control: str, beside: str = "") -> str:
    return (
        f'<div class="av-field av-{kind}"><label><span class="av-name">{escape(str(label))}</span>{control}</label>'
        f"{beside}</div>"
    )


def _menu(name: str, options: Mapping[str, Text | str], chosen: str, opens: Mapping[str, str] | None = None) -> str:
    """`opens` holds the link that each choice opens."""

    def entry(value: str, label: Text | str) -> str:
        link = f' data-link="{escape(opens[value])}"' if opens and value in opens else ""
        return f'<option value="{escape(value)}"{link}{" selected" * (value == chosen)}>{escape(str(label))}</option>'

    return f'<select name="{name}" autocomplete="off">{"".join(map(entry, options, options.values()))}</select>'
