"""The parts of an operator's definition, for `av.register` and for packages that add operators."""

from ascendviz.core.access import Access
from ascendviz.core.case import Tensor
from ascendviz.core.deals import Runs, Turns
from ascendviz.core.grid import Grid
from ascendviz.core.operator import Operator
from ascendviz.core.ports import Attribute, Port
from ascendviz.core.record import Buffer, Template
from ascendviz.core.reference import Reference
from ascendviz.core.settings import Preset
from ascendviz.core.text import Text
from ascendviz.core.tiling import Choice, Tiling
from ascendviz.core.trace import Question

__all__ = [
    "Access",
    "Attribute",
    "Buffer",
    "Choice",
    "Grid",
    "Operator",
    "Port",
    "Preset",
    "Question",
    "Reference",
    "Runs",
    "Template",
    "Tensor",
    "Text",
    "Tiling",
    "Turns",
]
