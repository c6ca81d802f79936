"""`ascendviz coverage`: what a table of cases reaches, and rows for the keys that it misses."""

import argparse
import json

from ascendviz.commands.cases import add_case_arguments, cases_of, status_of
from ascendviz.commands.printing import say, warn
from ascendviz.core.text import Text, counted
from ascendviz.files.coverage import Coverage


def configure(parser: argparse.ArgumentParser) -> None:
    add_case_arguments(parser, several=True)
    parser.add_argument("-o", "--output", metavar="FILE", help="write a case for each missing key, to a .csv or .xlsx")
    parser.add_argument("--overwrite", action="store_true", help="replace that file if it exists")
    parser.add_argument("--json", action="store_true", help="the report as one line of JSON")


def run(arguments: argparse.Namespace) -> int:
    cases = cases_of(arguments)
    result = Coverage.of(cases.entries, cases.paths)
    say(json.dumps(result.to_dict()) if arguments.json else result)
    if arguments.output:
        path, rows = result.save(arguments.output, overwrite=arguments.overwrite), len(result.examples)
        warn(Text(f"Wrote {counted(rows, 'row')} to {path}.", f"已向 {path} 写入 {rows} 行。"))
    return status_of(result.skipped)
