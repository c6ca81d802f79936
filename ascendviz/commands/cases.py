"""How a command is told its cases: a file, or an operator with options made from its settings."""

import argparse
import sys
from pathlib import Path
from typing import Any

from ascendviz.core.case import Case
from ascendviz.core.errors import CaseError, UnusableError, unknown_name
from ascendviz.core.text import Text
from ascendviz.files.cases import is_case_file, load_cases
from ascendviz.files.entries import Entry, unknown_case
from ascendviz.operators.registry import is_known, lookup, operators
from ascendviz.operators.short_form import as_case
from ascendviz.scenes.controls import PLATFORM_CONTROLS, controls_of

_PREFIX = "setting_"


def add_case_arguments(parser: argparse.ArgumentParser) -> None:
    names = ", ".join(operator.name for operator in operators())
    parser.add_argument("source", metavar="FILE|OP", help=f"a file of cases, or an operator: {names}")
    parser.add_argument("--name", help="of a file's cases, only the one with this name")
    users: dict[str, list[str]] = {}
    controls = {}
    for operator in operators():
        for control in controls_of(operator):
            users.setdefault(control.name, []).append(operator.name)
            controls[control.name] = control
    group = parser.add_argument_group("settings", "With a file, these change each of its cases.")
    for name, control in controls.items():
        scope = "" if control in PLATFORM_CONTROLS else f" ({', '.join(users[name])})"
        flag: dict[str, Any] = {"nargs": "?", "const": "true"} if control.kind == "bool" else {}
        spellings = dict.fromkeys([f"--{name.replace('_', '-')}", f"--{name}"])
        group.add_argument(
            *spellings, dest=_PREFIX + name, metavar=control.kind.upper(), help=f"{control.label}{scope}", **flag
        )


def entries_of(arguments: argparse.Namespace) -> list[Entry]:
    given = {
        key.removeprefix(_PREFIX): value
        for key, value in vars(arguments).items()
        if key.startswith(_PREFIX) and value is not None
    }
    source = arguments.source
    if is_case_file(source) or (Path(source).is_file() and not is_known(source)):
        file = load_cases(source)
        for remark in file.remarks:
            print(f"ascendviz: {remark}", file=sys.stderr)
        chosen = [entry.changed(given) for entry in file.entries if arguments.name in (None, entry.name)]
        if not chosen and file.entries:
            raise UnusableError.of(unknown_case(arguments.name, file.entries))
        return chosen
    if not is_known(source):
        raise UnusableError.of(unknown_name("op", Text("operator", "算子"), source, [op.name for op in operators()]))
    operator = lookup(source)
    known = [control.name for control in controls_of(operator)]
    for name in given.keys() - {*known, "api"}:
        raise UnusableError.of(
            unknown_name(name, Text(f"option for {operator.name}:", f" {operator.name} 选项"), name, known)
        )
    name = arguments.name or operator.name
    try:
        return [Entry(name, None, as_case(source, **given))]
    except CaseError as error:
        return [Entry(name, None, error=error)]


def single_case(arguments: argparse.Namespace) -> Case:
    """Return the one case that the arguments name."""
    entries = entries_of(arguments)
    if len(entries) != 1:
        names = ", ".join(entry.name for entry in entries[:8]) + ", …" * (len(entries) > 8)
        message = Text(
            f"{arguments.source} has {len(entries)} cases; choose one with --name: {names}",
            f"{arguments.source} 含 {len(entries)} 个用例；请用 --name 选择一个：{names}",
        )
        raise UnusableError("name", message)
    (entry,) = entries
    if entry.error:
        raise entry.error if entry.line is None else CaseError(entry.error.field, entry.problem)
    for note in entry.notes:
        print(f"ascendviz: {note}", file=sys.stderr)
    assert entry.case is not None
    return entry.case
