"""MaxPoolGradWithArgmaxV3's plan on Ascend 950."""

from collections.abc import Iterator
from math import prod

from ascendviz.core.access import Access
from ascendviz.core.arithmetic import BLOCK_BYTES, INT32_MAX, ceil_div, extent, round_up
from ascendviz.core.case import Case
from ascendviz.core.deals import Shares
from ascendviz.core.errors import CaseError, must_be
from ascendviz.core.grid import Grid
from ascendviz.core.record import Buffer, Finding
from ascendviz.core.splits import Split
from ascendviz.core.tiling import OPS_NN, Choice, Tiling
from ascendviz.core.trace import Trace
from ascendviz.operators.max_pool_grad_with_argmax_v3.ascend950 import cases, quirks, words
from ascendviz.operators.max_pool_grad_with_argmax_v3.ascend950.footprint import PlaneFootprint, ScalarRoom, fill
from ascendviz.operators.max_pool_grad_with_argmax_v3.rules import validate
from ascendviz.operators.pooling.ascend950 import nhwc, nhwc_words
from ascendviz.operators.pooling.ascend950 import tiling as pooling
from ascendviz.operators.pooling.ascend950.by_argmax import Scatter, box_accesses, gather
from ascendviz.operators.pooling.ascend950.nhwc import Footprint
from ascendviz.operators.pooling.ascend950.search import SCRATCH_RESERVE, Extents, TileSearch
from ascendviz.operators.pooling.ascend950.words import GRADIENTS, WIDTH, WINDOWS
from ascendviz.operators.pooling.geometry import Geometry

SIMT_LIMIT = 256  # of a window's taps, and of a plane's windows
SHORTEST_RUN, LINE_BYTES = 1024, 512  # of the copy


def tile(case: Case, trace: Trace) -> Choice:
    geometry = validate(case)
    trace.note(WINDOWS, geometry=geometry)
    choice = _choose(case, trace, geometry)
    choice.details, choice.axes = geometry, lambda: geometry.all_axes(("x", "y"), ("grad", "argmax"))
    return choice


def _choose(case: Case, trace: Trace, geometry: Geometry) -> Choice:
    footprint, budget = PlaneFootprint.of(case, geometry), case.platform.ub_bytes - SCRATCH_RESERVE
    if trace.ask(words.IS_IDENTITY, geometry.is_identity, g=geometry):
        return _copy(case, trace, footprint.value_bytes, budget)
    if not trace.ask(words.IS_NCHW, geometry.layout == "NCHW", layout=geometry.layout):
        return _nhwc(case, trace, geometry, budget)
    taps, windows = geometry.window_cells, geometry.rows.count * geometry.columns.count
    if trace.ask(words.SMALL_PLANES, max(taps, windows) < SIMT_LIMIT, g=geometry, windows=windows, limit=SIMT_LIMIT):
        return _simt(case, trace, footprint)
    if not trace.ask(words.DISJOINT, pooling.has_disjoint_windows(geometry), geometry=geometry):
        return _scalar(case, trace, footprint)
    cost = footprint.cost(smallest := Extents(1, 1, min(geometry.columns.size, footprint.lanes), 1))
    if not trace.ask(words.SMALLEST_FITS, cost <= budget, columns=smallest.columns, cost=cost, budget=budget):
        return _scalar(case, trace, footprint)
    search = TileSearch(trace, geometry, Extents.of(geometry), case.platform.cores, budget, footprint.cost)
    extents, is_checked = search.plane_tile(smallest, footprint.lanes)
    trace.note(words.COST, f=footprint, tile=extents, budget=budget)
    return _vector(case, Scatter(words.NCHW, geometry, search, footprint, extents, is_checked, _is_wide(footprint)))


def _nhwc(case: Case, trace: Trace, geometry: Geometry, budget: int) -> Choice:
    """These kernels never read the dilation."""
    footprint = Footprint.of(case, geometry.undilated)
    template = nhwc.choose_template(trace, footprint)
    template = words.MERGE_HWC if template is nhwc_words.MERGE_HWC else template
    search = TileSearch(trace, footprint.geometry, Extents.of(geometry), case.platform.cores, budget, footprint.cost)
    extents, is_checked = nhwc.choose_tile(search, footprint)
    return _vector(case, Scatter(template, geometry, search, footprint, extents, is_checked, _is_wide(footprint)))


def _is_wide(footprint: Footprint) -> bool:
    return footprint.index_bytes == 8 and footprint.geometry.plane_size > INT32_MAX


def _vector(case: Case, scatter: Scatter) -> Choice:
    width = words.INT32_INDICES if scatter.footprint.index_bytes == 4 else WIDTH
    return scatter.choice(
        lambda: width.format(wide=scatter.is_wide, name="H·W", count=scatter.geometry.plane_size),
        lambda: quirks.vector_quirks(case, scatter),
    )


def _simt(case: Case, trace: Trace, footprint: Footprint) -> Choice:
    elements = case.inputs["x"].size
    is_wide = elements > INT32_MAX
    key = words.SIMT.keys[is_wide]

    def findings() -> Iterator[Finding]:
        return quirks.index_quirks(case, footprint.geometry, key, quirks.SIMT_FATE)

    choice = gather(trace, case.platform.cores, footprint, words.SIMT, key, findings)
    choice.buffers = lambda: [pooling.constants_buffer(64 if is_wide else 32)]
    choice.key_fields = lambda: words.simt_key_fields(elements, is_wide)
    return choice


def _scalar(case: Case, trace: Trace, footprint: Footprint) -> Choice:
    geometry, cores, room = footprint.geometry, case.platform.cores, ScalarRoom(footprint, case.platform.ub_bytes)
    value, index, whole = footprint.value_bytes, footprint.index_bytes, Extents.of(geometry)
    if not room.windows:
        raise _too_little_ub(case, words.SCALAR.name, 4 * (value + index) * BLOCK_BYTES // value)
    share = ceil_div(whole.images, cores)
    extents = fill(whole._replace(images=share), room.sums)
    chunk = fill(block := room.block(extents), room.windows)
    trace.note(words.SCALAR_TILE, room=room, planes=whole.images, cores=cores, share=share, g=geometry, tile=extents)
    trace.note(words.SCALAR_LOADS, room=room, block=block, chunk=chunk, loads=prod(map(ceil_div, block, chunk)))
    deal = pooling.deal_boxes(trace, cores, geometry, extents)

    def tiling_data() -> dict[str, int]:
        data = pooling.cut_tiling_data(geometry, extents, deal, room.sizes)
        last = block._replace(images=data["highAxisTail"])
        return data | room.chunk_fields(block, "") | room.chunk_fields(last, "Tail")

    return Choice(
        template=words.SCALAR,
        key=words.SCALAR.keys[0],
        deal=deal,
        accesses=lambda: box_accesses(geometry, footprint, lambda visit: extent(visit.block[0]) * prod(block[1:])),
        tiling_data=tiling_data,
        buffers=lambda: (
            pooling.sums_buffer(room.output_bytes, prod(extents), value),
            Buffer("grad", room.sizes["grad"], 2, GRADIENTS, prod(chunk) * value),
            Buffer("argmax", room.sizes["argmax"], 2, nhwc_words.INDICES, prod(chunk) * index),
        ),
        findings=lambda: quirks.scalar_findings(case, room, extents, deal),
    )


def _copy(case: Case, trace: Trace, value_bytes: int, budget: int) -> Choice:
    elements, cores, length = case.inputs["x"].size, case.platform.cores, budget // (2 * value_bytes)
    if length < 1:
        raise _too_little_ub(case, words.COPY.name, SCRATCH_RESERVE + 2 * value_bytes)
    line = LINE_BYTES // value_bytes
    run = max(SHORTEST_RUN, round_up(ceil_div(elements, cores), line))
    deal = Shares(Grid(element=(elements, min(length, run, elements))), Split(elements, run))
    last = (elements - 1) % run + 1
    trace.note(words.COPY_TILE, budget=budget, width=value_bytes, length=length)
    trace.note(
        words.COPY_RUNS,
        elements=elements,
        cores=cores,
        line=line,
        least=SHORTEST_RUN,
        run=run,
        busy=deal.busy,
        last=last,
    )
    return Choice(
        template=words.COPY,
        key=words.COPY.keys[0],
        deal=deal,
        accesses=lambda: (Access("grad", ("element",)), Access("y", ("element",))),
        tiling_data=lambda: {
            "usedCoreNum": deal.busy,
            "blockFactor": run,
            "tailBlockFactor": last,
            "coreLoop": ceil_div(run, length),
            "tailCoreLoop": ceil_div(last, length),
            "ubFactor": length,
            "tailUbFactor": (run - 1) % length + 1,
            "tailCoreTailUbFactor": (last - 1) % length + 1,
            "tilingKey": words.COPY.keys[0],
        },
        buffers=lambda: [Buffer("grad", length * value_bytes, 2, words.COPIED, deal.grid.lengths[0] * value_bytes)],
        ub_reserve=SCRATCH_RESERVE,
    )


def _too_little_ub(case: Case, template: str, least: int) -> CaseError:
    return must_be("ub_bytes", case.platform.ub_bytes, words.LEAST_UB.format(least=least, template=template))


TILING = Tiling(
    tile=tile,
    templates=words.TEMPLATES,
    families=("950",),
    source=OPS_NN,
    quirks=tuple(quirks.QUIRKS.values()),
    probes=cases.probes,
)
