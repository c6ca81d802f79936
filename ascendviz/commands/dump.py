"""`ascendviz dump`: write a case's inputs and golden outputs."""

import argparse

from ascendviz.analysis.simulate import FAULTS
from ascendviz.commands.cases import add_case_arguments, single_case
from ascendviz.files.dumping import dump
from ascendviz.operators.running import MAX_BYTES


def configure(parser: argparse.ArgumentParser) -> None:
    add_case_arguments(parser)
    parser.add_argument("-o", "--output", required=True, metavar="DIR")
    parser.add_argument("--seed", type=int, default=0, help="for the inputs; default: %(default)s")
    parser.add_argument("--fault", choices=FAULTS, help="also write the outputs of a simulated device with this bug")
    parser.add_argument("--core", type=int, help="the one core that has the fault")
    parser.add_argument("--overwrite", action="store_true", help="replace files that exist")
    parser.add_argument("--max-bytes", type=int, default=MAX_BYTES, help="of all arrays; default: %(default)s")


def run(arguments: argparse.Namespace) -> int:
    options = {name: getattr(arguments, name) for name in ("seed", "fault", "core", "overwrite", "max_bytes")}
    for path in dump(single_case(arguments), arguments.output, **options):
        print(path)
    return 0
