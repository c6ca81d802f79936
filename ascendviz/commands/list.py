"""`ascendviz list`: the operators, or those that a word finds."""

import argparse
import json

from ascendviz.commands.printing import say, warn
from ascendviz.core.errors import CaseError, quoted
from ascendviz.core.text import Text
from ascendviz.operators.names import called, search, warning
from ascendviz.operators.registry import Entry, entries, lookup


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "words",
        nargs="*",
        default=[],
        metavar="WORD",
        help="a name in CANN, PyTorch or aclnn, a category, a framework, a chip family, or a word of the description",
    )
    parser.add_argument("--json", action="store_true", help="one line of JSON for each operator")


def run(arguments: argparse.Namespace) -> int:
    summaries = _summaries()
    found = sorted(summaries, key=lambda entry: (not entry.path, entry.path))
    for word in reversed(arguments.words):  # so that the first word decides the order
        found = [entry for entry in _found_by(word, summaries) if entry in found]
    if not found:
        words = quoted(" ".join(arguments.words))
        warn(Text(f"No operator matches {words}.", f"没有与 {words} 匹配的算子。"))
        return 1
    width = max(len(entry.name) for entry in found)
    for entry in found:
        say(json.dumps(_facts(entry, summaries[entry])) if arguments.json else _line(entry, summaries[entry], width))
    if not arguments.json:
        named = dict.fromkeys(entry for word in arguments.words for entry in called(word) if entry in found)
        for caution in filter(None, map(warning, named)):
            say(f"\n{caution}")
    return 0


def _summaries() -> dict[Entry, Text]:
    """A broken package is reported, and spoils no other."""
    summaries = {}
    for entry in entries():
        try:
            summaries[entry] = lookup(entry.name).summary
        except CaseError as error:
            warn(error)
    return summaries


def _found_by(word: str, summaries: dict[Entry, Text]) -> list[Entry]:
    key = word.strip().casefold()
    tagged = [e for e in summaries if key in (e.category, e.framework, *map(str.casefold, e.families))]
    described = [entry for entry, summary in summaries.items() if key in f"{summary.en} {summary.zh}".casefold()]
    return tagged or list(dict.fromkeys([*search(word, allow_typos=not described), *described]))


def _line(entry: Entry, summary: Text, width: int) -> str:
    return f"{entry.name:{width}}  {entry.category:10}  {entry.framework or '':11}  {summary}"


def _facts(entry: Entry, summary: Text) -> dict[str, object]:
    difference = entry.counterparts.difference
    return {
        "op": entry.name,
        "folder": entry.path,
        "framework": entry.framework,
        "families": entry.families,
        "torch": entry.counterparts.torch,
        "aclnn": entry.counterparts.aclnn,
        "summary": str(summary),
        "difference": difference and str(difference),
    }
