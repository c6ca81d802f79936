"""An explorer's controls as HTML: the same ones, in the same order, as in a notebook."""

from collections.abc import Iterable, Mapping
from functools import cache
from html import escape

from ascendviz.core.case import Case
from ascendviz.core.operator import Operator
from ascendviz.core.settings import Setting
from ascendviz.core.text import Text
from ascendviz.operators.registry import lookup
from ascendviz.operators.short_form import as_case
from ascendviz.render.exploration import Exploration
from ascendviz.scenes.controls import PLATFORM_CONTROLS, menu_of
from ascendviz.site.explorer import links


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


def operator_menu(operators: Iterable[Operator], chosen: Operator) -> str:
    """Only the build writes this, so that a reader's Python need not import every operator."""
    names = {operator.folder: operator.name for operator in operators}
    firsts = {folder: next(iter(preset_links(name).values())) for folder, name in names.items()}
    return _labelled(Text("Operator", "算子"), "operator", _menu("operator", names, chosen.folder, firsts))


def form_html(state: Exploration, first: str = "") -> str:
    """`first` is HTML to put before the first control."""
    presets = {"": Text("(your own)", "（自定义）")} | {preset.name: preset.title for preset in state.operator.presets}
    menu = _menu("preset", presets, preset_name(state), preset_links(state.case.op))
    top = first + _labelled(Text("Preset", "预设"), "picker", menu)
    rows, texts = {"top": top, "own": "", "masks": ""}, state.texts
    for control in state.controls:
        is_of_chip = any(control.name == other.name for other in PLATFORM_CONTROLS)
        row = "top" if is_of_chip else "masks" if control.kind == "bits" else "own"
        rows[row] += _field(control, texts[control.name])
    tabs = "".join(
        f'<button type="button" data-view="{name}" aria-pressed="{str(name == state.view).lower()}">'
        f"{escape(str(label))}</button>"
        for name, label in state.views.items()
    )
    return (
        "".join(f'<div class="av-row">{row}</div>' for row in rows.values() if row)
        + f'<div class="av-tabs" role="group" aria-label="{Text("Views", "视图")}">{tabs}</div>'
    )


def _field(setting: Setting, text: str) -> str:
    if options := menu_of(setting):
        control = _menu(setting.name, options, text)
    else:
        control = (
            f'<input type="text" name="{setting.name}" value="{escape(text)}" '
            'autocomplete="off" autocapitalize="off" spellcheck="false" enterkeyhint="go">'
        )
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
