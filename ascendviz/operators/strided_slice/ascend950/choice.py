"""Choosing how to move the data, question by question."""

from operator import eq, ge, gt, le, ne
from typing import Literal, NamedTuple

from ascendviz.core.record import Template
from ascendviz.core.trace import Trace
from ascendviz.operators.strided_slice.ascend950 import templates, words
from ascendviz.operators.strided_slice.ascend950.fusion import UINT32_MAX, Fused

Method = Literal["burst", "nddma", "gather", "flip"]  # of moving data by DMA

TINY_BYTES = 1024
_TINY_ELEMENTS = 1024
_LEAST_BURST_BYTES = 64
_LEAST_GATHER_SPAN = 256
_MOST_GATHER_STEP = 16
_LEAST_USEFUL_BYTES = 64
_SIGNS = {"=": (eq, "≠"), "≠": (ne, "="), "≤": (le, ">"), "≥": (ge, "<"), ">": (gt, "≤")}  # with their opposites


class Comparison(NamedTuple):
    """A condition that keeps its numbers. It is written with the sign that holds, and its format is a unit.

    >>> bool(Comparison(48, "≥", 64)), f"{Comparison(48, '≥', 64): B}"
    (False, '48 B < 64 B')
    """

    number: int
    sign: str
    limit: int

    def __bool__(self) -> bool:
        return bool(_SIGNS[self.sign][0](self.number, self.limit))

    def __format__(self, unit: str) -> str:
        sign = self.sign if self else _SIGNS[self.sign][1]
        limit = "2³² − 1" if self.limit == UINT32_MAX else f"{self.limit:,}"
        return f"{self.number:,}{unit}" + (f" {sign} {limit}{unit}" if sign != "=" else "")


def choose_method(trace: Trace, fused: Fused) -> Method | Template:
    """Return the way in which DMA moves the data or, if threads do it, their template."""
    step, steps = fused.last.step, [axis.step for axis in fused.axes]
    burst = Comparison(step, "=", 1), Comparison(fused.row_bytes, "≥", _LEAST_BURST_BYTES)
    narrow, long = Comparison(abs(step), "≤", _MOST_GATHER_STEP), Comparison(fused.span_bytes, "≥", _LEAST_GATHER_SPAN)
    gather = Comparison(step, "≠", 1), narrow, long
    large_y, big_x = Comparison(fused.total_bytes, ">", TINY_BYTES), Comparison(fused.x_steps[0], ">", UINT32_MAX)
    if trace.ask(words.FORWARDS, min(steps) > 0, steps=steps):
        if trace.ask(words.BURSTS, all(burst), fused=fused, tests=burst):
            return "burst"
        if trace.ask(words.GATHER, all(tests := (*gather, large_y)), fused=fused, tests=tests):
            return "gather"
        dense = Comparison(fused.useful_bytes, "≥", _LEAST_USEFUL_BYTES)
        nddma = dense, big_x, Comparison(fused.elements, "≤", _TINY_ELEMENTS)
        return "nddma" if trace.ask(words.NDDMA, any(nddma), tests=nddma) else templates.SIMT
    if not trace.ask(words.TOO_SMALL_FOR_UB, not large_y, fused=fused, test=large_y):
        if trace.ask(words.BURSTS, all(burst), fused=fused, tests=burst):
            return "flip"
        if trace.ask(words.GATHER, all(gather), fused=fused, tests=gather):
            return "gather"
    return templates.SIMT_BIG_SHAPE if trace.ask(words.BIG_X, bool(big_x), test=big_x) else templates.SIMT


def choose_template(trace: Trace, method: Method, rank: int, tile_axis: int) -> Template:
    """Tell apart the templates of a method by the number of axes that a tile spans."""
    if method in ("gather", "flip"):
        return templates.GATHER if method == "gather" else templates.FLIP
    depth = rank - tile_axis
    if trace.ask(words.WITHIN_A_ROW, depth == 1, rank=rank, axis=tile_axis, depth=depth):
        return templates.MOVE_ALIGN_LAST_DIM if method == "burst" else templates.NDDMA_LAST_DIM
    if method == "nddma":
        return templates.NDDMA
    return templates.MOVE_ALIGN_TWO_DIM if trace.ask(words.TWO_AXES, rank == 2, rank=rank) else templates.MOVE_ALIGN
