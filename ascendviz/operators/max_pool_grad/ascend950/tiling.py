"""MaxPoolGrad's plan on Ascend 950."""

from collections.abc import Iterator
from math import prod

from ascendviz.core.access import Access, Visit
from ascendviz.core.arithmetic import INT32_MAX, ceil_div
from ascendviz.core.case import Case
from ascendviz.core.chips import ASCEND_950
from ascendviz.core.dtypes import ELEMENT_BYTES
from ascendviz.core.record import Finding
from ascendviz.core.tiling import OPS_NN, Choice, Tiling
from ascendviz.core.trace import Trace
from ascendviz.operators.max_pool_grad.ascend950 import cases, quirks, words
from ascendviz.operators.max_pool_grad.ascend950.footprint import BIG_WINDOW_CELLS, LANES, Footprint
from ascendviz.operators.max_pool_grad.rules import validate
from ascendviz.operators.pooling.ascend950 import tiling as pooling
from ascendviz.operators.pooling.ascend950.quirks import key_quirks
from ascendviz.operators.pooling.ascend950.search import SCRATCH_RESERVE, Extents, TileSearch
from ascendviz.operators.pooling.ascend950.words import EACH_ROW, WINDOWS

THREADS = 256


def tile(case: Case, trace: Trace) -> Choice:
    geometry = validate(case)
    trace.note(WINDOWS, geometry=geometry)
    choice = _choose(case, trace, Footprint(geometry, ELEMENT_BYTES[case.inputs["x1"].dtype]))
    choice.details, choice.axes = geometry, lambda: geometry.all_axes(("x1", "y"), ("x2", "grad"))
    return choice


def _choose(case: Case, trace: Trace, footprint: Footprint) -> Choice:
    geometry, budget = footprint.geometry, case.platform.ub_bytes - SCRATCH_RESERVE
    rows, columns = geometry.rows, geometry.columns
    if not trace.ask(words.IS_NCHW, geometry.layout == "NCHW", layout=geometry.layout):
        return _simt(case, trace, footprint)
    if not trace.ask(words.DISJOINT, pooling.has_disjoint_windows(geometry), geometry=geometry):
        return _simt(case, trace, footprint)
    cost = footprint.cost(smallest := footprint.smallest_tile)
    if not trace.ask(words.SMALLEST_FITS, cost <= budget, columns=smallest.columns, cost=cost, budget=budget):
        return _simt(case, trace, footprint, lacks_room=True)
    if not trace.ask(words.NARROW_PLANE, (plane := rows.size * columns.size) <= INT32_MAX, plane=plane):
        return _simt(case, trace, footprint)
    is_small = trace.ask(words.SMALL_WINDOW, not footprint.is_big, g=geometry, limit=BIG_WINDOW_CELLS)
    search = TileSearch(trace, geometry, Extents.of(geometry), case.platform.cores, budget, footprint.cost)
    return _vector(case, search, footprint, is_small)


def _vector(case: Case, search: TileSearch, footprint: Footprint, is_small: bool) -> Choice:
    geometry, trace, template = search.geometry, search.trace, words.SMALL if is_small else words.BIG
    extents, is_checked = search.plane_tile(footprint.smallest_tile, LANES)
    trace.note(words.COST, f=footprint, tile=extents, budget=search.budget)
    deal = pooling.deal_boxes(trace, search.cores, geometry, extents)
    stored_key, key = template.keys[0], template.keys[is_checked]

    def each_window_alone(visit: Visit) -> int:
        """big_kernel loads each window by itself; small_kernel loads their whole patch at once."""
        windows = geometry.windows((visit.block[0], range(1), *visit.block[1:]))
        return footprint.value_bytes * geometry.visits(windows, geometry.patch(windows)) if all(windows) else 0

    def accesses() -> Iterator[Access]:
        if not geometry.is_identity:
            yield Access("x1", pooling.patches_under(geometry), traffic=None if is_small else each_window_alone)
        yield Access("grad", pooling.windows_over(geometry))
        yield Access("y", ("plane", "row", "column"))

    def findings() -> Iterator[Finding]:
        yield from pooling.cut_findings(search, extents, deal, words.SHARED_WINDOW)
        yield from pooling.padding_findings(EACH_ROW, deal.grid.lengths[-1], footprint.padded(extents.columns))
        yield from quirks.value_quirks(case)
        yield from quirks.vector_quirks(footprint, extents, case.platform.ub_bytes)
        yield from key_quirks(key, stored_key)

    closing = {"tilingKey": stored_key, "isPad": int(geometry.overhangs)}
    return Choice(
        template=template,
        key=key,
        deal=deal,
        accesses=accesses,
        tiling_data=lambda: pooling.vector_tiling_data(geometry, extents, deal, footprint.sizes(extents)) | closing,
        buffers=lambda: footprint.buffers(extents, prod(deal.grid.lengths)),
        key_fields=lambda: words.key_fields(template, geometry.layout, is_narrow=True, is_checked=is_checked),
        findings=findings,
    )


def _simt(case: Case, trace: Trace, footprint: Footprint, *, lacks_room: bool = False) -> Choice:
    """A tile is one round of the second phase. It depends on x1 through the winners that the first has stored."""
    geometry, cores = footprint.geometry, case.platform.cores
    is_narrow, windows = geometry.rows.size * geometry.columns.size <= INT32_MAX, prod(geometry.pooled_shape)
    block_dim, index_bytes = min(cores, ceil_div(prod(geometry.shape), THREADS)), 4 if is_narrow else 8
    deal = pooling.deal_turns(trace, words.LAUNCH, geometry, THREADS, block_dim, available=cores)
    workspace = ASCEND_950.workspace_bytes + windows * index_bytes
    trace.note(words.WORKSPACE, system=ASCEND_950.workspace_bytes, windows=windows, width=index_bytes, total=workspace)
    return Choice(
        template=words.SIMT,
        key=2 + 16 * (geometry.layout == "NHWC") + 256 * is_narrow,
        deal=deal,
        accesses=lambda: pooling.gather_accesses(geometry, ("x1", "grad"), index_bytes, footprint.value_bytes),
        tiling_data=lambda: pooling.simt_tiling_data(geometry),
        buffers=lambda: [pooling.constants_buffer(10 * index_bytes)],
        workspace_bytes=workspace,
        key_fields=lambda: words.key_fields(words.SIMT, geometry.layout, is_narrow=is_narrow, is_checked=False),
        phases=lambda: words.phases(range(block_dim), windows),
        findings=lambda: (
            *quirks.value_quirks(case),
            *quirks.simt_quirks(footprint, block_dim, is_narrow, case.platform.ub_bytes, lacks_room),
        ),
    )


TILING = Tiling(
    tile=tile,
    templates=words.TEMPLATES,
    families=("950",),
    source=OPS_NN,
    quirks=tuple(quirks.QUIRKS.values()),
    probes=cases.probes,
)
