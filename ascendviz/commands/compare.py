"""`ascendviz compare`: check dumps and name the tiles at fault."""

import argparse
import json
from typing import Any

from ascendviz.analysis.methods import ALIASES, METHODS
from ascendviz.commands.cases import add_case_arguments, single_case
from ascendviz.commands.printing import say
from ascendviz.core.case import Case
from ascendviz.core.errors import CaseError, UnusableError
from ascendviz.core.text import Text
from ascendviz.files.dump_folders import as_folder, ports_of
from ascendviz.files.dump_names import Role
from ascendviz.operators.running import MAX_BYTES
from ascendviz.render.comparison import compare
from ascendviz.render.theme import THEMES
from ascendviz.render.view import SUFFIXES
from ascendviz.scenes.model import ZOOMS

_METHOD_HELP = (
    f"{', '.join(METHODS)}; default: mix_tolerance for dumps that TTK made for it, else stat_rel_err; binary for copies"
)
_HELP = {
    "actual": "the device's outputs",
    "inputs": "the inputs that the device had",
    "golden": "the right outputs; by default they are computed from the inputs",
}


def configure(parser: argparse.ArgumentParser) -> None:
    add_case_arguments(parser)
    for name, summary in _HELP.items():
        parser.add_argument(
            f"--{name}", nargs="+", action="extend", required=name == "actual", metavar="DUMP", help=summary
        )
    parser.add_argument("--method", choices=(*METHODS, *ALIASES), metavar="METHOD", help=_METHOD_HELP)
    parser.add_argument("-o", "--output", metavar="FILE", help=f"save the picture, as {', '.join(SUFFIXES)}")
    parser.add_argument("--zoom", choices=ZOOMS)
    parser.add_argument("--theme", choices=THEMES, default="auto")
    parser.add_argument("--max-bytes", type=int, default=MAX_BYTES, help="of new arrays; default: %(default)s")
    parser.add_argument("--json", action="store_true", help="the report as one line of JSON")
    parser.epilog = (
        "DUMP is a folder, NAME=FILE, or .bin and .npy files in the operator's order. "
        "If --actual is a folder, golden outputs and inputs are found there too."
    )


def run(arguments: argparse.Namespace) -> int:
    case = single_case(arguments)
    actual, inputs = _sources(case, "output", arguments.actual), _sources(case, "input", arguments.inputs)
    golden = _sources(case, "golden", arguments.golden)
    try:
        result = compare(case, actual, inputs, golden=golden, method=arguments.method, max_bytes=arguments.max_bytes)
    except CaseError as error:  # status 1 would pass for a verdict
        raise UnusableError.of(error) from None
    say(json.dumps({"name": case.name or case.op, **result.to_dict()}) if arguments.json else result)
    if arguments.output:
        result.show(zoom=arguments.zoom).save(arguments.output, theme=arguments.theme)
    return 0 if result.passed else 1


def _sources(case: Case, role: Role, words: list[str] | None) -> Any:
    if words is None or (len(words) == 1 and as_folder(words[0])):
        return words and words[0]
    names, sources = [port.name for port in ports_of(case, role)], {}
    for place, word in enumerate(words):
        name, equals, path = word.partition("=")
        if not (equals and name.isidentifier()):
            name, path = names[min(place, len(names) - 1)], word
        if name in sources:
            listed = ", ".join(names)
            message = Text(
                f"Two files are given for {name}; {case.op} has {listed}.",
                f"为 {name} 给出了两个文件；{case.op} 只有 {listed}。",
            )
            raise UnusableError(name, message)
        sources[name] = path
    return sources
