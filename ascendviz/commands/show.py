"""`ascendviz show`: save a view."""

import argparse

from ascendviz.commands.cases import add_case_arguments, single_case
from ascendviz.commands.printing import say
from ascendviz.core.errors import CaseError, UnusableError
from ascendviz.render.layout import WIDE
from ascendviz.render.theme import THEMES
from ascendviz.render.view import SUFFIXES, show
from ascendviz.scenes.model import ZOOMS


def configure(parser: argparse.ArgumentParser) -> None:
    add_case_arguments(parser)
    parser.add_argument("-o", "--output", required=True, metavar="FILE", help=f"ending in {', '.join(SUFFIXES)}")
    parser.add_argument("--view", help="tiles (the default), data, chip, why, ub, pipeline, or the operator's own")
    parser.add_argument("--core", type=int, help="pick out one core")
    parser.add_argument("--element", help="find an index, such as 0,3,2,1, or a flat position")
    parser.add_argument("--zoom", choices=ZOOMS)
    parser.add_argument("--step", type=int, help="the frame of an SVG or PNG, from 0")
    parser.add_argument("--theme", choices=THEMES, default="auto")
    parser.add_argument("--width", type=int, default=WIDE, help="pixels at which the panels of an image wrap")


def run(arguments: argparse.Namespace) -> int:
    case = single_case(arguments)
    try:
        view = show(case, arguments.view, core=arguments.core, element=arguments.element, zoom=arguments.zoom)
        say(view.save(arguments.output, step=arguments.step, theme=arguments.theme, width=arguments.width))
    except CaseError as error:
        if error.field in ("view", "core", "element", "step"):  # the call is at fault, not the case
            raise UnusableError.of(error) from error
        raise
    return 0
