"""`ascendviz coverage`: what a table of cases reaches, and rows for the keys that it misses."""

import argparse
import json
import sys

from ascendviz.commands.cases import add_case_arguments, entries_of
from ascendviz.core.text import Text, counted
from ascendviz.files.coverage import Coverage


def configure(parser: argparse.ArgumentParser) -> None:
    add_case_arguments(parser)
    parser.add_argument("-o", "--output", metavar="FILE", help="write a case for each missing key, as a TTK table")
    parser.add_argument("--overwrite", action="store_true", help="replace that file if it exists")
    parser.add_argument("--json", action="store_true", help="the report as one line of JSON")


def run(arguments: argparse.Namespace) -> int:
    result = Coverage.of(entries_of(arguments))
    print(json.dumps(result.to_dict()) if arguments.json else result, flush=True)
    if arguments.output:
        path, rows = result.save(arguments.output, overwrite=arguments.overwrite), len(result.examples)
        print(Text(f"Wrote {counted(rows, 'row')} to {path}.", f"已向 {path} 写入 {rows} 行。"), file=sys.stderr)
    return int(any(not entry.is_disabled for entry in result.skipped))
