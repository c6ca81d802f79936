"""`ascendviz dump`: write a case's inputs and golden outputs."""

import argparse

from ascendviz.analysis.simulate import FAULTS
from ascendviz.commands.cases import add_case_arguments, single_case
from ascendviz.commands.printing import say, warn
from ascendviz.core.text import Text
from ascendviz.files.dump_folders import earlier_dumps
from ascendviz.files.dumping import dump
from ascendviz.files.paths import as_path
from ascendviz.operators.running import MAX_BYTES


def configure(parser: argparse.ArgumentParser) -> None:
    add_case_arguments(parser)
    parser.add_argument("-o", "--output", required=True, metavar="DIR")
    parser.add_argument("--seed", type=int, default=0, help="for the inputs; default: %(default)s")
    parser.add_argument("--fault", choices=FAULTS, help="also write the outputs of a simulated device with this bug")
    parser.add_argument("--core", type=int, help="the one core that has the fault")
    parser.add_argument("--overwrite", action="store_true", help="replace all of this case's dumps, outputs included")
    parser.add_argument("--max-bytes", type=int, default=MAX_BYTES, help="of all arrays; default: %(default)s")


def run(arguments: argparse.Namespace) -> int:
    options = {name: getattr(arguments, name) for name in ("seed", "fault", "core", "overwrite", "max_bytes")}
    case = single_case(arguments)
    earlier = [old.path for old in earlier_dumps(as_path(arguments.output), case)]
    for path in dump(case, arguments.output, **options):
        say(path)
    for path in earlier:
        if not path.exists():
            warn(Text(f"Removed {path}, which came from earlier inputs.", f"已删除 {path}，它来自之前的输入。"))
    return 0
