"""CANN's tiling of both operators on Ascend 950: the first of five templates that applies and fits UB."""

from ascendviz.core.access import Access, Pass
from ascendviz.core.arithmetic import ceil_div
from ascendviz.core.boxes import volume
from ascendviz.core.case import Case
from ascendviz.core.deals import Runs, Shares
from ascendviz.core.errors import CaseError
from ascendviz.core.grid import Grid
from ascendviz.core.record import Phase, Template
from ascendviz.core.splits import Split
from ascendviz.core.tiling import OPS_NN, Choice, Tiling
from ascendviz.core.trace import Question, Trace
from ascendviz.operators.softmax_v2.ascend950 import cut as rooms
from ascendviz.operators.softmax_v2.ascend950 import kernels, quirks, words
from ascendviz.operators.softmax_v2.ascend950.cases import PROBES
from ascendviz.operators.softmax_v2.ascend950.cut import LANES, MAXIMUM, SUM, Cut, Room, padded
from ascendviz.operators.softmax_v2.rules import Layer, names, validate

_LONGEST_SHORT_ROW = 16
_FEW_ROWS, _MANY_ROWS = 5, 160  # for each core; CANN gives no reason for them
_LEFT_BY_PASSES = Access(MAXIMUM, ("a", 1, "q"), combine="max"), Access(SUM, ("a", 1, "q"), combine="sum")


def tile(case: Case, trace: Trace) -> Choice:
    layer, cores, ub_bytes = validate(case), case.platform.cores, case.platform.ub_bytes
    trace.note(words.SHAPE, shape=list(case.inputs[names(case)[0]].shape), layer=layer)
    is_row_wise = layer.q == 1 and (layer.is_last_axis or not layer.is_batch_invariant)
    if trace.ask(words.ROW_WISE, is_row_wise, layer=layer) and (found := _rows(layer, cores, ub_bytes, trace)):
        template, cut = found
    elif _fits(trace, words.STRIP_FITS, room := rooms.for_whole_strips(layer, ub_bytes)):
        template, cut = words.ARA_FULL_LOAD, _strips(layer, cores, room, 0, trace)
    elif _fits(trace, words.STRIP_CHUNK_FITS, room := rooms.for_strip_chunks(layer, ub_bytes)):
        template, cut = words.ARA_RECOMPUTE, _strips(layer, cores, room, rooms.STRIP_CHUNK, trace)
    else:
        raise CaseError(names(case)[0], words.TOO_SMALL.format(ub_bytes=ub_bytes, length=layer.r))
    trace.note(words.SHARES, cut=cut, cores=cores, units=words.UNITS[template.name])
    return _choice(case, template, cut)


def _fits(trace: Trace, question: Question, room: Room) -> bool:
    return trace.ask(question, room.fit >= 1, room=room)


def _rows(layer: Layer, cores: int, ub_bytes: int, trace: Trace) -> tuple[Template, Cut] | None:
    rows, per_core, few, many = layer.a, ceil_div(layer.a, cores), _FEW_ROWS * cores, _MANY_ROWS * cores
    if (
        trace.ask(words.IS_SHORT, layer.r <= _LONGEST_SHORT_ROW, length=layer.r, most=_LONGEST_SHORT_ROW)
        and trace.ask(words.MAY_COUNT_ROWS, not layer.is_batch_invariant)
        and trace.ask(words.FEW_OR_MANY, not few <= rows <= many, rows=rows, few=few, many=many, cores=cores)
        and _fits(trace, words.GROUP_FITS, room := rooms.for_short_rows(layer, ub_bytes))
    ):
        height = LANES * min(room.fit, ceil_div(rows, LANES))
        tiles = ceil_div(rows, height)
        trace.note(words.GROUPS, room=room, rows=rows, height=height, tiles=tiles)
        return words.AR_SMALL_R, Cut(
            layer, tiles, ceil_div(tiles, cores), height, padded=padded(layer.r, layer.y_bytes)
        )
    is_reached = trace.ask(words.SUM_REACHES, layer.r <= rooms.LONGEST_WHOLE_ROW, length=layer.r)
    if is_reached and _fits(trace, words.ROW_FITS, room := rooms.for_whole_rows(layer, ub_bytes)):
        cut = Cut(layer, rows, per_core, min(room.fit, per_core), padded=padded(layer.r, layer.x_bytes))
        trace.note(words.ROWS, room=room, cut=cut, cores=cores)
        return words.AR_FULL_LOAD, cut
    if _fits(trace, words.CHUNK_FITS, room := rooms.for_row_chunks(layer, ub_bytes)):
        cut = Cut(layer, rows, per_core, chunk=min(layer.r, room.step * room.fit))
        trace.note(words.CHUNK, room=room, cut=cut)
        return words.AR_RECOMPUTE, cut
    return None


def _strips(layer: Layer, cores: int, room: Room, chunk: int, trace: Trace) -> Cut:
    needed = ceil_div(layer.q, room.step)
    width = room.step * min(room.fit, needed, fair := ceil_div(layer.a * needed, cores))
    count = layer.a * ceil_div(layer.q, width)
    cut = Cut(layer, count, ceil_div(count, cores), strip=width, chunk=chunk)
    trace.note(words.STRIP, room=room, needed=needed, fair=fair, cut=cut, cores=cores)
    return cut


def _choice(case: Case, template: Template, cut: Cut) -> Choice:
    layer, (x, y), is_full_load = cut.layer, names(case), template is words.AR_FULL_LOAD
    grid = Grid(a=(layer.a, cut.height), q=(layer.q, cut.strip or 1), r=(layer.r, cut.chunk or layer.r))
    passes = words.PASSES if cut.chunk else ()
    return Choice(
        template=template,
        key=template.keys[0],
        deal=Shares(grid, Split(layer.a, cut.per_core))
        if is_full_load
        else Runs(grid, Split(grid.count, cut.per_core * cut.chunks)),
        accesses=lambda: _accesses(cut, x, y),
        passes=lambda: [Pass(name, (x,), left) for (name, _), left in zip(passes, _LEFT_BY_PASSES, strict=False)],
        phases=lambda: [Phase(*phase, range(cut.busy)) for phase in passes],
        tiling_data=lambda: kernels.STRUCTS[template.name](cut),
        buffers=lambda: kernels.buffers(template.name, cut, x, y),
        ub_reserve=rooms.HELD_BACK * is_full_load,
        findings=lambda: quirks.findings(template.name, cut, case),
        details=cut,
    )


def _accesses(cut: Cut, x: str, y: str) -> tuple[Access, Access]:
    """Every result needs its whole line of x: from its own tile or, if the line is cut, through the earlier passes."""
    layer, reads = cut.layer, 3 if cut.chunk else 1
    along = "r" if cut.chunk else layer.r
    return (
        Access(x, ("a", along, "q"), traffic=lambda visit: reads * volume(visit.block) * layer.x_bytes),
        Access(y, ("a", "r", "q"), traffic=lambda visit: volume(visit.block) * layer.y_bytes),
    )


TILING = Tiling(
    tile=tile,
    templates=(words.AR_SMALL_R, words.AR_FULL_LOAD, words.AR_RECOMPUTE, words.ARA_FULL_LOAD, words.ARA_RECOMPUTE),
    families=("950",),
    source=OPS_NN,
    quirks=quirks.QUIRKS,
    probes=PROBES,
)
