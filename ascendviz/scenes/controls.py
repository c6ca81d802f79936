"""An explorer's controls, as plain data that a notebook and a web page both build on."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ascendviz.core.chips import CHIPS
from ascendviz.core.operator import Operator
from ascendviz.core.settings import Setting
from ascendviz.core.text import Text

MOST_SWITCHES = 12
MORE_CONTROLS = Text("More controls", "更多选项")
_OWN_NUMBERS = Text("(toy or custom)", "（示例芯片或自定义）")  # the chip control's empty choice
_AS_THE_OTHERS = Text("(the same)", "（相同）")
PLATFORM_CONTROLS = (
    Setting("chip", Text("Chip", "芯片"), "choice", choices=tuple(CHIPS), replaces=("cores", "ub_bytes")),
    Setting("cores", Text("Cores", "核数"), "int"),
    Setting("ub_bytes", Text("UB bytes", "UB 字节数"), "int"),
)


def controls_of(operator: Operator) -> tuple[Setting, ...]:
    api = Setting("api", Text("Called through", "调用方式"), "choice", "graph", operator.apis)
    chip, cores, ub_bytes = PLATFORM_CONTROLS
    if any(tiling.uses_cube for tiling in operator.tilings):
        cores = replace(cores, label=Text("Vector cores", "Vector 核数"))
    return (*operator.settings, *([api] if len(operator.apis) > 1 else []), chip, cores, ub_bytes)


def control_groups(controls: Sequence[Setting], most: int) -> tuple[list[Setting], list[Setting], list[Setting]]:
    """Sort controls into the common ones (`most`, any prominent one, the chip), the masks, and the folded rest."""
    common: list[Setting] = []
    for control in controls:
        says_the_same = any(control.name in other.replaces for other in common)
        is_detail = control.kind in ("bits", "bool", "float") or control.may_be_blank or control.name == "api"
        has_room = len(common) < most and not says_the_same and not is_detail
        if has_room or control.is_prominent or control.name == "chip":
            common.append(control)
    masks = [control for control in controls if control.kind == "bits"]
    return common, masks, [control for control in controls if control not in common + masks]


def menu_of(setting: Setting) -> dict[str, Text | str]:
    """Return a menu's labels by value, or nothing for a control that is typed."""
    if setting.kind == "bool":
        return {"false": Text("no", "否"), "true": Text("yes", "是")}
    choices: dict[str, Text | str] = {choice: choice for choice in setting.choices}
    if choices and setting.may_be_blank:
        return {"": _AS_THE_OTHERS, **choices}
    return {"": _OWN_NUMBERS, **choices} if setting.name == "chip" else choices


def control_text(value: Any) -> str:
    """Write a setting as one would type it.

    >>> control_text((32, 64)), control_text(True), control_text(None)
    ('32, 64', 'true', '')
    """
    if isinstance(value, tuple | list):
        return ", ".join(map(str, value)) or "()"
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def switches(mask: int, entries: int) -> list[bool]:
    """Return a mask's bits from bit 0: one for each entry, and any set beyond them.

    >>> switches(0b1001, 3)
    [True, False, False, True]
    """
    return [bool(mask >> bit & 1) for bit in range(min(MOST_SWITCHES, max(entries, mask.bit_length())))]
