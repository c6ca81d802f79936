"""`ascendviz audit`: check a CANN repository's op_list against its folders."""

import argparse
import json
import re

from ascendviz.core.errors import UnusableError, unknown_name
from ascendviz.core.text import Text
from ascendviz.files.paths import as_path
from ascendviz.site.audit import report
from ascendviz.site.audit.baseline import Baseline
from ascendviz.site.audit.checkout import Checkout
from ascendviz.site.audit.findings import ADVISORY, RULES
from ascendviz.site.audit.op_list import read_rows
from ascendviz.site.audit.rules import audit


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("checkout", type=as_path, metavar="CHECKOUT", help="top folder of the repository")
    parser.add_argument("--rules", action="append", metavar="RULE,...", help="apply only these rules")
    parser.add_argument("--skip", action="append", metavar="RULE,...", help="leave out these rules")
    parser.add_argument(
        "--baseline",
        type=as_path,
        metavar="FILE",
        help="report only the findings that are not in FILE, the saved output of an earlier --json run",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON line per finding")
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.epilog = (
        "rules:\n"
        + "".join(f"  {rule:<19}{title.en}\n" for rule, title in RULES.items())
        + "\nExits with 1 on a finding. An advisory rule counts only when --rules names it."
    )


def run(arguments: argparse.Namespace) -> int:
    named = _rules("rules", arguments.rules)
    rules = (named or set(RULES)) - _rules("skip", arguments.skip)
    baseline = Baseline.read(arguments.baseline) if arguments.baseline else None
    checkout = Checkout.open(arguments.checkout)
    rows = read_rows(checkout)
    found = audit(checkout, rows, rules)
    new = [finding for finding in found if not (baseline and baseline.accepts(finding))]
    if arguments.json:
        for finding in new:
            print(report.printable(json.dumps(finding.to_dict(), ensure_ascii=False)))
    else:
        accepted = len(found) - len(new) if baseline else None
        tally = report.tally(new, rows=len(rows), folders=len(checkout.operators), accepted=accepted)
        print(*report.lines(new), tally, sep="\n")
    return int(any(finding.rule not in ADVISORY - named for finding in new))


def _rules(field: str, options: list[str] | None) -> set[str]:
    if options is None:
        return set()
    names = re.findall(r"[^\s,，、]+", ",".join(options).lower().replace("-", "_")) or [""]
    for name in names:
        if name not in RULES:
            raise UnusableError(field, unknown_name(field, Text("rule", "规则"), name, RULES).message)
    return set(names)
