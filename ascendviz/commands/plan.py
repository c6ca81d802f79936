"""`ascendviz plan`: explain the tiling of each case."""

import argparse
import json

from ascendviz.commands.cases import add_case_arguments, entries_of
from ascendviz.core.errors import CaseError
from ascendviz.core.plan import Plan
from ascendviz.core.text import Text
from ascendviz.files.entries import Entry
from ascendviz.operators.planning import plan_of


def configure(parser: argparse.ArgumentParser) -> None:
    add_case_arguments(parser)
    parser.add_argument("--json", action="store_true", help="one line of JSON for each case")


def run(arguments: argparse.Namespace) -> int:
    status = 0
    for entry in entries_of(arguments):
        outcome = _outcome(entry)
        status |= isinstance(outcome, CaseError) and not entry.is_disabled
        print(_as_json(entry, outcome) if arguments.json else _as_text(entry, outcome))
    return status


def _outcome(entry: Entry) -> Plan | CaseError:
    if entry.case is None:
        assert entry.error is not None
        return entry.error
    try:
        return plan_of(entry.case)
    except CaseError as error:
        return error


def _as_json(entry: Entry, outcome: Plan | CaseError) -> str:
    if isinstance(outcome, Plan):
        notes = {"notes": list(map(str, entry.notes))} if entry.notes else {}
        return json.dumps({"name": entry.name, **outcome.to_dict(), **notes})
    report = {"name": entry.name, "error": outcome.field, "message": str(outcome), "line": entry.line}
    return json.dumps(report | ({"disabled": True} if entry.is_disabled else {}))


def _as_text(entry: Entry, outcome: Plan | CaseError) -> str:
    notes = "".join(f"{Text('Note: ', '说明：')}{note}\n" for note in entry.notes)
    verdict = "" if entry.is_disabled else Text("Rejected: ", "已拒绝：")
    report = outcome.explain() if isinstance(outcome, Plan) else f"{verdict}{outcome}"
    return f"== {entry.label} ==\n{notes}{report}\n"
