"""What a command prints. Names and paths come from files, so none of it may steer the terminal."""

import sys

from ascendviz.files.characters import printable_lines


def say(report: object) -> None:
    print(printable_lines(report), flush=True)


def warn(message: object) -> None:
    print(f"ascendviz: {printable_lines(message)}", file=sys.stderr)
