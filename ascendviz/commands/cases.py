"""How a command is told its cases: a file, or an operator with options made from its settings."""

import argparse
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from ascendviz.commands.printing import warn
from ascendviz.core.case import Case
from ascendviz.core.errors import CaseError, UnusableError, quoted
from ascendviz.core.settings import Setting
from ascendviz.core.text import Text
from ascendviz.files.cases import is_source
from ascendviz.files.characters import printable
from ascendviz.files.entries import CaseFile, Entry
from ascendviz.files.gathering import gather_cases
from ascendviz.operators.registry import is_known, lookup, operators
from ascendviz.operators.short_form import as_case, by_setting_names, keyword_names
from ascendviz.scenes.controls import PLATFORM_CONTROLS, controls_of

_PREFIX = "setting_"
_SETTINGS = "With a file, these change each of its cases. An operator's name before --help lists its own."


def add_case_arguments(parser: argparse.ArgumentParser, *, several: bool = False) -> None:
    files = "files of cases, a checkout" if several else "a file of cases"
    parser.add_argument(
        "sources", nargs="+" if several else 1, metavar="FILE|OP", help=f"{files}, or an operator such as StridedSlice"
    )
    parser.add_argument("--name", help="of a file's cases, only the one with this name; else the case's name")
    parser.add_argument("--sheet", help="of a workbook; default: the first")
    group = parser.add_argument_group("settings", _SETTINGS)
    for control in PLATFORM_CONTROLS:
        _add_setting(group, control.name, control, is_listed=True)
    parser.set_defaults(add_settings=partial(_add_operators_settings, group))


def _add_operators_settings(group: argparse._ArgumentGroup, source: str) -> None:
    """Add the options of the operator that is named. For a file this loads every operator, so it waits until needed."""
    for operator in [lookup(source)] if is_known(source) else operators():
        controls = {control.name: control for control in controls_of(operator)}
        for name in (*controls, *keyword_names(operator), *operator.hints):
            with suppress(argparse.ArgumentError):  # the option is there already
                _add_setting(group, name, controls.get(name), is_listed=is_known(source) or name in ("x", "dtype"))


def _add_setting(group: argparse._ArgumentGroup, name: str, control: Setting | None, *, is_listed: bool) -> None:
    kind = control.kind if control else "value"
    # Another framework's switch, such as --ceil-mode, must get as far as its hint.
    flag: dict[str, Any] = {"nargs": "?", "const": "true"} if kind in ("bool", "value") else {}
    words = str(control.label) if control and is_listed else argparse.SUPPRESS
    spellings = dict.fromkeys([f"--{name.replace('_', '-')}", f"--{name}"])
    group.add_argument(*spellings, dest=_PREFIX + name, metavar=kind.upper(), help=words, **flag)


def cases_of(arguments: argparse.Namespace) -> CaseFile:
    given = {
        key.removeprefix(_PREFIX): value
        for key, value in vars(arguments).items()
        if key.startswith(_PREFIX) and value is not None
    }
    source, *others = arguments.sources
    if others and is_known(source):
        message = Text(
            f"{source} is an operator, so {quoted(others[0])} cannot follow it. Give files, or one operator.",
            f"{source} 是算子，后面不能再跟 {quoted(others[0])}。请给出若干文件，或一个算子。",
        )
        raise UnusableError("file", message)
    if not others and not is_source(source):
        return CaseFile(source, (_typed_entry(source, arguments.name, given),))
    file = gather_cases(arguments.sources, sheet=arguments.sheet)
    for remark in file.remarks:
        warn(remark)
    try:
        chosen = file.entries if arguments.name is None or not file.entries else file.named(arguments.name)
    except CaseError as error:
        raise UnusableError.of(error) from None
    return replace(file, entries=tuple(entry.changed(given) for entry in chosen))


def status_of(entries: Iterable[Entry]) -> int:
    """Return 2 if a file was unusable, 1 if a case was rejected, and else 0."""
    errors = [entry.error for entry in entries if entry.error and not entry.is_disabled]
    return max((1 + isinstance(error, UnusableError) for error in errors), default=0)


def _typed_entry(source: str, case_name: str | None, given: dict[str, str]) -> Entry:
    try:
        operator = lookup(source)
        by_setting_names(operator, given)
    except CaseError as error:
        raise UnusableError.of(error) from None
    name = case_name or operator.name
    try:
        return Entry(name, None, as_case(source, **given, name=case_name))
    except CaseError as error:
        return Entry(name, None, error=error)


def single_case(arguments: argparse.Namespace) -> Case:
    """Return the one case that the arguments name."""
    entries, source = cases_of(arguments).entries, arguments.sources[0]
    if len(entries) != 1:
        names = ", ".join(printable(entry.name) for entry in entries[:8]) + ", …" * (len(entries) > 8)
        message = Text(
            f"{source} has {len(entries)} cases; choose one with --name: {names}",
            f"{source} 含 {len(entries)} 个用例；请用 --name 选择一个：{names}",
        )
        if len({entry.name for entry in entries}) == 1:
            files = ", ".join(printable(entry.file) for entry in entries[:8])
            message = Text(
                f"Several tables have this case; give one of them: {files}",
                f"多个用例表都有此用例；请给出其中一个：{files}",
            )
        raise UnusableError("name", message)
    (entry,) = entries
    if entry.error:
        raise entry.error if entry.line is None else CaseError(entry.error.field, entry.problem)
    for note in entry.notes:
        warn(note)
    assert entry.case is not None
    return entry.case
