"""The `ascendviz` command."""

import argparse
import io
import os
import re
import sys
from collections.abc import Sequence
from difflib import get_close_matches
from importlib import import_module

from ascendviz import __version__
from ascendviz.commands.printing import warn
from ascendviz.core.errors import CaseError, UnusableError
from ascendviz.core.text import LANGUAGES, speaking
from ascendviz.files.characters import printable

COMMANDS = {
    "lab": "copy the notebooks to a folder and open JupyterLab there",
    "list": "list the operators, or find one by its name in CANN, PyTorch or aclnn",
    "plan": "explain the tiling of a case, or sum up each case of files or a checkout",
    "show": "save a view as HTML, SVG, PNG or GIF",
    "profile": "rank the layers of a profiler table or folder",
    "compare": "check dumps and name the tiles at fault",
    "coverage": "tell which templates and keys a table of cases misses",
    "dump": "write a case's inputs and golden outputs as .bin files",
    "audit": "check a CANN repository's op_list",
    "site": "publish a CANN repository's op_list and READMEs",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Return 0 if all is well, 1 if a case or a check failed, 2 if the call or the file was unusable."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # a redirect on Windows would otherwise fail on ✓ or Chinese
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    words = list(sys.argv[1:] if argv is None else argv)
    parser, command = _parsers(words[0] if words else "")
    own = _options_of(command)
    if (add_settings := command.get_default("add_settings")) and any(
        word == "-h" or (word.startswith("--") and word.partition("=")[0] not in own) for word in words
    ):
        add_settings("".join(words[1:2]))
    arguments, arguments_left = parser.parse_known_args(_with_numbers_attached(words))
    if arguments_left and not getattr(arguments, "passes_on", False):
        word = printable(arguments_left[0].partition("=")[0])
        nearest = get_close_matches(word, _options_of(command), n=1)
        warn(f"unrecognized argument {word}" + "".join(f"; did you mean {option}?" for option in nearest))
        return 2
    arguments.passed_on = arguments_left
    with speaking(arguments.lang):
        try:
            return int(arguments.run(arguments))
        except BrokenPipeError:  # the reader, such as `head`, has seen enough
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 0
        except (CaseError, OSError) as error:
            warn(error)
            return 2 if isinstance(error, UnusableError | OSError) else 1


def _options_of(command: argparse.ArgumentParser) -> list[str]:
    return re.findall(r"--[\w-]+", command.format_usage())


def _with_numbers_attached(words: Sequence[str]) -> list[str]:
    """argparse stumbles over `--begin -3,0` and `--x 32 64`; `--begin=-3,0` and `--x=32,64` it understands."""
    joined: list[str] = []
    for word in words:
        is_numbers = re.fullmatch(r"-?\d[-\d,]*|-[\d.]+(e-?\d+)?|-inf", word)
        if is_numbers and joined and re.fullmatch(r"--[\w-]+(=-?\d[-\d,]*)?", joined[-1]):
            joined[-1] = joined[-1].rstrip(",") + ("," if "=" in joined[-1] else "=") + word
        else:
            joined.append(word)
    return joined


def _parsers(chosen: str) -> tuple[argparse.ArgumentParser, argparse.ArgumentParser]:
    """Return the whole parser, and the chosen command's."""
    parser = argparse.ArgumentParser(
        prog="ascendviz", description="See what Ascend operators do and how they are tiled."
    )
    parser.add_argument("--version", action="version", version=f"ascendviz {__version__}")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if name == chosen:  # the others' imports would only slow the start
            command = import_module(f"ascendviz.commands.{name}")
            command.configure(subparser)
            subparser.add_argument("--lang", choices=LANGUAGES, help="language of explanations and messages")
            subparser.set_defaults(run=command.run)
    return parser, subparsers.choices.get(chosen, parser)
