"""How many elements a tile may have, by each template's own rule, and the cut that follows."""

from ascendviz.core.arithmetic import largest, round_down, round_up
from ascendviz.core.case import Case
from ascendviz.core.chips import ASCEND_950
from ascendviz.core.errors import CaseError
from ascendviz.core.ports import Shape
from ascendviz.core.trace import Question, Trace
from ascendviz.operators.broadcast.ascend950 import words
from ascendviz.operators.broadcast.ascend950.cut import Cut
from ascendviz.operators.broadcast.graphs import Graph
from ascendviz.operators.frameworks.checks import no_tile_fits

_LINE_BYTES = 512
_SHORT_LINE_BYTES = 128
_LEAST_BYTES_IN_USE = 8192  # of all buffers together
FILL_STEP, FILL_FLOOR = 128, 512  # elements


class Capacity:
    """`first` is the input that a refusal names."""

    def __init__(self, case: Case, first: str, graph: Graph, trace: Trace) -> None:
        self.first, self.graph, self.trace = first, graph, trace
        self.cores, self.ub_bytes = case.platform.cores, case.platform.ub_bytes

    def one_axis(self, template: str, size: int) -> Cut:
        return self._one_dim(size) if template == "one_dim" else self._one_dim_advance(size)

    def _one_dim_advance(self, size: int) -> Cut:
        graph, trace, cores = self.graph, self.trace, self.cores
        most = self._most(_LINE_BYTES // graph.widest, words.IN_LINES)
        line, align = _LINE_BYTES // graph.narrowest, _LINE_BYTES // graph.widest
        if trace.ask(words.IS_TINY, size < cores * line, size=size, cores=cores, line=line):
            length = line
        elif trace.ask(words.IS_SMALL, size < cores * most, size=size, cores=cores, most=most):
            length = round_down(size // cores, align)
            trace.note(words.EVEN_LENGTH, size=size, cores=cores, align=align, length=length)
        else:
            length = most
        return Cut.of((size,), length, cores, least_per_core=2)

    def _one_dim(self, size: int) -> Cut:
        graph, cores, align = self.graph, self.cores, _SHORT_LINE_BYTES // self.graph.widest
        cut = Cut.of((size,), self._most(align, words.IN_LINES), cores)
        in_use = cut.capacity * graph.widest * graph.slots()
        is_wasteful = cut.busy < cores // 2 and in_use > _LEAST_BYTES_IN_USE
        if not self.trace.ask(words.LEAVES_MOST_IDLE, is_wasteful, cut=cut, half=cores // 2, in_use=in_use):
            return cut
        halved = round_up(2 * size // cores, align)
        least = round_down(_LEAST_BYTES_IN_USE // graph.slots(), _SHORT_LINE_BYTES) // graph.widest
        length = max(min(cut.capacity, halved), least)
        self.trace.note(words.HALF_LENGTH, most=cut.capacity, halved=halved, least=least, length=length)
        return Cut.of((size,), length, cores)

    def several_axes(self, dims: Shape, *, in_ub: bool) -> Cut:
        most = self._most(ASCEND_950.register_bytes // self.graph.narrowest, words.IN_REGISTERS, in_ub=in_ub)
        cut, cores = Cut.of(dims, most, self.cores), self.cores
        if not (self.graph.fill_cores and self.trace.ask(words.FILLS_CORES, cut.busy < cores, cut=cut, cores=cores)):
            return cut
        if most < FILL_STEP:
            raise self._no_tile(FILL_STEP, in_ub=in_ub)
        goal = cut.per_core * cores

        def is_short_of_goal(steps: int) -> bool:
            return Cut.of(dims, most - steps * FILL_STEP, cores).tiles < goal

        # CANN lowers it step by step. A lower capacity never gives fewer tiles, so a bisection ends at the same place.
        steps = largest(1, (most - FILL_FLOOR - 1) // FILL_STEP, is_short_of_goal) or 0
        length = round_up(most - steps * FILL_STEP, FILL_STEP)
        self.trace.note(words.LOWERED, most=most, steps=steps, length=length, goal=goal)
        return Cut.of(dims, length, cores)

    def _most(self, align: int, question: Question, *, in_ub: bool = False) -> int:
        """Return the largest multiple of `align` elements that every slot can hold."""
        graph, slots = self.graph, self.graph.slots(in_ub=in_ub)
        fitting = (self.ub_bytes - graph.extra_bytes) // (slots * graph.widest)
        if (most := round_down(fitting, align)) <= 0:
            raise self._no_tile(align, in_ub=in_ub)
        self.trace.note(words.SLOTS, graph=graph, in_ub=in_ub, slots=slots)
        if graph.extra_bytes:
            self.trace.note(words.RESERVE, graph=graph)
        facts = {"ub_bytes": self.ub_bytes, "slots": slots, "fitting": fitting, "align": align, "most": most}
        self.trace.note(question, graph=graph, line=align * graph.widest, **facts)
        return most

    def _no_tile(self, shortest: int, *, in_ub: bool) -> CaseError:
        graph = self.graph
        cost = graph.slots(in_ub=in_ub) * graph.widest
        return no_tile_fits(self.first, self.ub_bytes, shortest, cost, graph.extra_bytes)
