"""The tiling course: its pictures and the checks of its exercises."""

from ascendviz.learn.exercises import check
from ascendviz.learn.pictures.blocks import overrun, padded_rows
from ascendviz.learn.pictures.memory import journey, ub_budget
from ascendviz.learn.pictures.products import product_blocks
from ascendviz.learn.pictures.stretching import strided_reads
from ascendviz.learn.pictures.windows import scatter_split

__all__ = [
    "check",
    "journey",
    "overrun",
    "padded_rows",
    "product_blocks",
    "scatter_split",
    "strided_reads",
    "ub_budget",
]
