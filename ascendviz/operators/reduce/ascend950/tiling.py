"""The plan that CANN's reduce framework makes on Ascend 950."""

from collections.abc import Iterator
from functools import partial
from math import prod

from ascendviz.core.access import Access
from ascendviz.core.arithmetic import ceil_div, round_down, round_up
from ascendviz.core.case import Case
from ascendviz.core.chips import ASCEND_950
from ascendviz.core.errors import CaseError, must_be
from ascendviz.core.grid import Grid
from ascendviz.core.ports import Shape
from ascendviz.core.record import Template
from ascendviz.core.splits import Split
from ascendviz.core.tiling import Choice, Tiling
from ascendviz.core.trace import Trace
from ascendviz.operators.frameworks.building import tiling_of
from ascendviz.operators.frameworks.table import Member
from ascendviz.operators.reduce.ascend950 import cases, findings, quirks, templates, words
from ascendviz.operators.reduce.ascend950.layout import BLANK, Layout, grid_of
from ascendviz.operators.reduce.ascend950.search import Cut, Search, Sizes, buffer_sizes, line_of, room_of
from ascendviz.operators.reduce.fusion import axis_name, fuse, pattern_of, with_fillers
from ascendviz.operators.reduce.rules import Reduction, validate
from ascendviz.operators.reduction.slabs import CACHE_LINE_BYTES, Slabs, cores_needed, cores_per_slab
from ascendviz.operators.reduction.words import GROUPS, IS_TAIL_R, SLAB

_MOST_ELEMENTS = 2**59


def tiling_for(member: Member) -> Tiling:
    return tiling_of(
        member,
        partial(tile, member),
        templates=templates.templates_of(member).values(),
        quirks=quirks.quirks_of(member),
        probes=partial(cases.probes, member),
    )


def tile(member: Member, case: Case, trace: Trace) -> Choice:
    x, cores, ub_bytes = validate(member, case), case.platform.cores, case.platform.ub_bytes
    if prod(filter(None, x.shape)) >= _MOST_ELEMENTS:
        raise must_be("x", list(x.shape), words.NOT_HUGE, subject="x.shape")
    fused, _ = fuse(x.shape, x.axes)
    sizes, room, kernels = with_fillers(fused), room_of(ub_bytes), templates.templates_of(member)
    trace.note(words.FUSION, x=x, fused=fused, sizes=sizes)
    buffers = buffer_sizes(sizes, x.graph, room)
    if buffers.tile < CACHE_LINE_BYTES:
        raise CaseError("x", words.UB_TOO_SMALL.format(ub_bytes=ub_bytes, op=member.name))
    if "empty_a" in kernels and trace.ask(words.HAS_NO_OUTPUTS, x.kept == 0, x=x):
        return _empty_a(case, x, kernels["empty_a"])
    if trace.ask(words.HAS_NO_TERMS, x.reduced == 0, x=x):
        return _choice(case, _empty_r(x, fused, buffers, case, trace), kernels["empty_r"])

    name = "all_a"
    if not trace.ask(words.HAS_ONE_TERM, x.reduced == 1, x=x):
        is_tail_r = "normal_tail_a" not in kernels or trace.ask(
            IS_TAIL_R, len(sizes) % 2 == 0, pattern=pattern_of(sizes), sizes=list(sizes)
        )
        name = "normal_tail_r" if is_tail_r else "normal_tail_a"
    search = Search(sizes, x.graph, buffers, cores, line_of(sizes, x.graph.element_bytes))
    trace.note(words.BUFFERS, search=search, graph=x.graph, ub_bytes=ub_bytes, room=room)
    first_slab, slab, chunk = _cuts(search, case, trace)
    fillers = len(sizes) - len(fused)
    kept, reduced = grid_of(sizes, slab, fillers), grid_of(sizes, chunk, fillers)
    if name != "all_a" and trace.ask(
        words.IS_SHARED, kept.count <= cores // 2 and reduced.count > 1, slab=slab, chunk=chunk, half=cores // 2
    ):
        name, slabs = name.replace("normal", "group"), _shared(kept, reduced, cores, trace)
    else:
        slabs = _dealt(kept, reduced, cores, trace)
    return _choice(case, Layout(x, fused, search, first_slab, slab, chunk, slabs), kernels[name])


def _cuts(search: Search, case: Case, trace: Trace) -> tuple[Cut, Cut, Cut]:
    """Return the first slab, the final slab and the chunk."""
    first = slab = _first_slab(search, trace)
    axis = search.chunk_axis(slab)
    if not search.last or trace.ask(words.R_FITS, axis < 0, search=search, slab=slab):
        chunk = search.cut(-1, 1)
        slab = search.widened(first, chunk)
        trace.note(words.WIDENED, search=search, first=first, slab=slab, chunk=chunk)
    else:
        longest = search.longest_chunk(slab, axis)
        if not longest:
            raise _too_large(search, slab.size * search.cut(axis, search.unit if axis == search.last else 1).size, case)
        chunk = search.chunk(slab, axis, longest)
        trace.note(words.CHUNK, search=search, slab=slab, chunk=chunk, longest=longest)
    if slab.size * chunk.size > search.capacity:
        raise _too_large(search, slab.size * chunk.size, case)
    return first, slab, chunk


def _first_slab(search: Search, trace: Trace) -> Cut:
    trace.note(words.LINE, search=search)
    slab = search.slab()
    trace.note(words.SLAB, search=search, slab=slab)
    return slab


def _too_large(search: Search, elements: int, case: Case) -> CaseError:
    facts = {"elements": elements, "capacity": search.capacity, "ub_bytes": case.platform.ub_bytes}
    return CaseError("x", words.TILE_TOO_LARGE.format(shape=list(case.inputs["x"].shape), **facts))


def _shared(kept: Grid, reduced: Grid, cores: int, trace: Trace) -> Slabs:
    groups = cores_per_slab(kept.count, reduced.count, cores)
    slabs = Slabs.shared(kept, reduced, ceil_div(reduced.count, ceil_div(reduced.count, groups)))
    trace.note(GROUPS, slabs=slabs, cores=cores, groups=groups, block_dim=slabs.split.busy, noun=SLAB)
    if slabs.groups < groups:
        trace.note(words.FEWER_GROUPS, slabs=slabs, groups=groups)
    return slabs


def _dealt(kept: Grid, reduced: Grid, cores: int, trace: Trace) -> Slabs:
    tiles = kept.count * reduced.count
    split = Split.equal(kept.count, needed := cores_needed(tiles, cores))
    trace.note(words.DEALT, split=split, tiles=tiles, cores=cores, needed=needed)
    return Slabs.whole(kept, reduced, split)


def _empty_r(x: Reduction, fused: Shape, buffers: Sizes, case: Case, trace: Trace) -> Layout:
    """Plan y as a flat row, in two buffers."""
    room, cores, sizes = room_of(case.platform.ub_bytes), case.platform.cores, (x.kept,)
    _, factor = line_of(sizes, x.graph.element_bytes)
    if with_fillers(fused)[0] < factor < x.kept:  # CANN still rounds by the first axis that x had
        factor = round_down(factor, with_fillers(fused)[0])
    search = Search(sizes, x.graph, buffers._replace(tile=round_down(room // 2, CACHE_LINE_BYTES)), cores, (0, factor))
    trace.note(words.FILL_BUFFERS, search=search, room=room)
    slab = _first_slab(search, trace)
    slabs = _dealt(grid_of(sizes, slab, 0), Grid(), cores, trace)
    return Layout(x, fused, search, slab, slab, search.cut(-1, 1), slabs)


def _empty_a(case: Case, x: Reduction, template: Template) -> Choice:
    slabs = Slabs.whole(Grid(A0=(0, 1)), Grid(), Split.balanced(0, 1))
    return Choice(
        template=template,
        key=templates.EMPTY_KEY,
        deal=slabs.deal,
        accesses=[Access("y", ("A0",))],
        block_dim=case.platform.cores,
        tiling_data=BLANK,
        buffers=templates.empty_a_buffers,
        workspace_bytes=ASCEND_950.workspace_bytes,
        owned="x",
        key_fields=templates.EMPTY_KEY_FIELDS,
        phases=lambda: templates.empty_a_phases(case.platform.cores),
        findings=lambda: findings.of_case(case, x),
        details=slabs,
    )


def _choice(case: Case, layout: Layout, template: Template) -> Choice:
    x, slabs = layout.x, layout.slabs
    row_bytes = round_up(x.kept * x.graph.widest, CACHE_LINE_BYTES) if slabs.groups > 1 else 0
    return Choice(
        template=templates.COPY if templates.is_copy(x) else template,
        key=templates.key_of(layout),
        deal=slabs.deal,
        accesses=lambda: _accesses(layout),
        tiling_data=layout.tiling_data,
        buffers=lambda: templates.buffers(layout),
        workspace_bytes=ASCEND_950.workspace_bytes + case.platform.cores * row_bytes,
        owned="x",
        key_fields=lambda: templates.key_fields(layout),
        phases=lambda: templates.phases(layout),
        findings=lambda: findings.of_layout(case, layout),
        details=slabs,
    )


def _accesses(layout: Layout) -> Iterator[Access]:
    x, slabs, count = layout.x, layout.slabs, len(layout.search.sizes)
    if x.reduced:
        yield Access("x", tuple(map(axis_name, range(count - len(layout.fused), count))))
    yield Access("y", slabs.kept.names, combine=x.combine if x.reduced > 1 else None, traffic=slabs.stored_bytes)
