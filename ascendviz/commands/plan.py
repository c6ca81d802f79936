"""`ascendviz plan`: explain the tiling of a case, or sum up that of each of many."""

import argparse
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from ascendviz.commands.cases import add_case_arguments, cases_of, status_of
from ascendviz.commands.printing import say, warn
from ascendviz.core.errors import CaseError
from ascendviz.core.plan import Plan
from ascendviz.core.text import Text, counted
from ascendviz.files.characters import aligned, printable
from ascendviz.files.entries import CaseFile, Entry
from ascendviz.operators.planning import plan_of

_MORE = Text("For the reasons, add --name NAME or --full.", "如需查看理由，请加上 --name 名称 或 --full。")


def configure(parser: argparse.ArgumentParser) -> None:
    add_case_arguments(parser, several=True)
    parser.add_argument("--full", action="store_true", help="explain each of many cases, in place of one line each")
    parser.add_argument("--json", action="store_true", help="one line of JSON for each case")


def run(arguments: argparse.Namespace) -> int:
    cases = cases_of(arguments)
    is_brief = len(cases.entries) > 1 and not (arguments.full or arguments.json)
    entries, rows, notices = [], [], {}
    for entry, plan in _planned(cases.entries):
        entries.append(entry)
        if not is_brief:
            say(_as_json(entry, plan) if arguments.json else _as_text(entry, plan))
            continue
        rows.append((entry, _as_cells(plan) if plan else None))
        if plan and (notice := plan.chip_notice):
            notices[notice.message] = True
    if is_brief:
        say("\n".join([*map(str, notices), *_as_lines(rows)]))
        for note in (*CaseFile(cases.name, cases.entries).notes, *[_MORE] * any(cells for _, cells in rows)):
            warn(note)
    return status_of(entries)


def _planned(entries: Iterable[Entry]) -> Iterator[tuple[Entry, Plan | None]]:
    for entry in entries:
        try:
            plan = plan_of(entry.case) if entry.case else None
        except CaseError as error:
            entry, plan = replace(entry, error=error), None
        yield entry, plan


def _as_json(entry: Entry, plan: Plan | None) -> str:
    file = {"file": str(entry.file)} if entry.file else {}
    if plan:
        notes = {"notes": list(map(str, entry.notes))} if entry.notes else {}
        return json.dumps({"name": entry.name, **plan.to_dict(), **notes, **file})
    assert entry.error is not None
    report = {"name": entry.name, "error": entry.error.field, "message": str(entry.error), "line": entry.line}
    return json.dumps(report | ({"disabled": True} if entry.is_disabled else {}) | file)


def _as_text(entry: Entry, plan: Plan | None) -> str:
    notes = "".join(f"{Text('Note: ', '说明：')}{note}\n" for note in entry.notes)
    return f"== {entry.label} ==\n{notes}{plan.explain() if plan else _refusal(entry)}\n"


def _refusal(entry: Entry) -> str:
    return printable(f"{'' if entry.is_disabled else Text('Rejected: ', '已拒绝：')}{entry.error}")


def _as_cells(plan: Plan) -> list[str]:
    first = next(iter(plan.case.inputs.values()))
    cores, tiles = f"{plan.busy_cores}/{plan.cores}", sum(plan.tile_counts)
    quirks = sum(finding.quirk is not None for finding in plan.remarks)
    return [
        plan.case.op,
        f"{first.dtype} {list(first.shape)}",
        plan.template,
        f"key {plan.tiling_key}",
        str(Text(f"{cores} cores", f"{cores} 个核")),
        str(Text(counted(tiles, "tile"), f"{tiles:,} 个分块")),
        str(Text(counted(quirks, "quirk"), f"{quirks} 个特殊行为")) if quirks else "",
    ]


def _as_lines(rows: Sequence[tuple[Entry, list[str] | None]]) -> Iterator[str]:
    """Give one line for each case, under its file's name if there are several files."""
    for file, group in groupby(rows, key=lambda row: row[0].file):
        own = list(group)
        yield from [f"== {printable(file)} =="] if file else []
        labels = aligned([[str(replace(entry, file=None).label)] for entry, _ in own], left=1)
        plans = aligned([cells for _, cells in own if cells], left=4)
        for label, (entry, cells) in zip(labels, own, strict=True):
            yield f"{label}  {next(plans) if cells else _refusal(entry)}".rstrip()
