"""`ascendviz profile`: rank the layers of a profiler's table."""

import argparse
import json

from ascendviz.commands.printing import say, warn
from ascendviz.core.errors import CaseError, UnusableError
from ascendviz.core.text import Text
from ascendviz.files.characters import printable
from ascendviz.profiles import listing
from ascendviz.widgets.profiling import checked_output, profile

_MOST_LINES = 200
_MORE = Text(
    "For every layer, add --all, --json or -o layers.csv.", "如需查看所有层，请加上 --all、--json 或 -o layers.csv。"
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", metavar="PATH", help="kernel_details.csv, op_summary_*.csv or a profiling folder")
    parser.add_argument("--chip", help="the chip that it ran on, such as 910B3; by default it is inferred")
    parser.add_argument("--all", action="store_true", help="print every layer, and not only the 200 longest")
    parser.add_argument("-o", "--output", metavar="FILE", help="also save it, as one .html page or as .csv")
    parser.add_argument("--json", action="store_true", help="one line of JSON for each layer")


def run(arguments: argparse.Namespace) -> int:
    output = arguments.output and checked_output(arguments.output)
    try:
        result = profile(arguments.path, chip=arguments.chip)
    except CaseError as error:
        raise UnusableError.of(error) from None
    ranking = result._ranking
    if output:  # first, as a reader such as `head` may end the printing
        warn(Text("Wrote {path}.", "已写入 {path}。").format(path=str(result.save(output))))
    most = max(len(ranking.layers), len(ranking.communication))
    if arguments.json:
        for layer in ranking.every:
            print(json.dumps(layer.to_dict()))
        notes = ranking.notes
    else:
        say(listing.as_text(ranking, most if arguments.all else _MOST_LINES))
        notes = [_MORE] * (most > _MOST_LINES and not arguments.all)
    for note in (*map(printable, notes), *listing.problems(ranking)):
        warn(note)
    return 1 if ranking.bad_rows else 0
