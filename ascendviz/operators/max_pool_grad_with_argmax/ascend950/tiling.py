"""MaxPoolGradWithArgmax's plan on Ascend 950."""

from collections.abc import Iterator
from math import prod

from ascendviz.core.access import Access
from ascendviz.core.arithmetic import INT32_MAX
from ascendviz.core.case import Case
from ascendviz.core.dtypes import ELEMENT_BYTES
from ascendviz.core.record import Buffer, Finding, Phase, Template
from ascendviz.core.tiling import OPS_NN, Choice, Tiling
from ascendviz.core.trace import Trace
from ascendviz.operators.max_pool_grad_with_argmax.ascend950 import cases, quirks, words
from ascendviz.operators.max_pool_grad_with_argmax.rules import validate_for_tiling
from ascendviz.operators.pooling.ascend950 import nhwc_words
from ascendviz.operators.pooling.ascend950 import tiling as pooling
from ascendviz.operators.pooling.ascend950.nhwc import Footprint, choose_tile
from ascendviz.operators.pooling.ascend950.quirks import key_quirks
from ascendviz.operators.pooling.ascend950.search import SCRATCH_RESERVE, Extents, TileSearch
from ascendviz.operators.pooling.ascend950.words import GATHER, WINDOWS

THREADS = 1024


def tile(case: Case, trace: Trace) -> Choice:
    geometry, budget = validate_for_tiling(case), case.platform.ub_bytes - SCRATCH_RESERVE
    footprint = Footprint(geometry, ELEMENT_BYTES[case.inputs["x"].dtype], ELEMENT_BYTES[case.inputs["argmax"].dtype])
    trace.note(WINDOWS, geometry=geometry)
    template = _template(trace, footprint, budget)
    choice = (
        _simt(case, trace, footprint) if template is words.SIMT else _vector(case, trace, footprint, template, budget)
    )
    choice.details, choice.axes = geometry, lambda: geometry.all_axes(("x", "y"), ("grad", "argmax"))
    return choice


def _template(trace: Trace, footprint: Footprint, budget: int) -> Template:
    geometry, lanes = footprint.geometry, footprint.lanes
    if not trace.ask(words.IS_NHWC, geometry.layout == "NHWC", layout=geometry.layout):
        return words.SIMT
    channels, windows = geometry.channels, geometry.columns.count
    cost = footprint.cost(pixel := Extents(1, 1, 1, min(channels, lanes)))
    if not trace.ask(
        words.PIXEL_FITS, cost <= budget, pixel=pixel, halo=prod(footprint.halo(pixel)), cost=cost, budget=budget
    ):
        return words.SIMT
    twice = 2 * channels
    if trace.ask(
        words.MANY_CHANNELS, twice > lanes, f=footprint, channels=channels, twice=twice, fit=lanes // channels
    ):
        return words.BIG_C
    row = twice * windows
    is_long = trace.ask(words.LONG_ROWS, row > lanes, channels=channels, windows=windows, row=row, lanes=lanes)
    return words.MERGE_WC if is_long else words.MERGE_HWC


def _vector(case: Case, trace: Trace, footprint: Footprint, template: Template, budget: int) -> Choice:
    geometry, cores = footprint.geometry, case.platform.cores
    search = TileSearch(trace, geometry, Extents(*geometry.shape), cores, budget, footprint.cost)
    extents, is_checked = choose_tile(search, footprint)
    # The tiles are numbered with N slowest, then C, H and W. That is not memory order.
    images, rows, columns, channels = zip(search.whole, extents, strict=True)
    deal = pooling.deal_runs(trace, cores, image=images, channel=channels, row=rows, column=columns)
    image_size = prod(search.whole[1:])
    is_wide = image_size > INT32_MAX
    stored_key = template.keys[0] + 10 * is_wide
    key = stored_key + is_checked

    def findings() -> Iterator[Finding]:
        yield from pooling.cut_findings(search, extents, deal, nhwc_words.SHARED_WINDOW)
        yield from pooling.padding_findings(nhwc_words.EACH_PIXEL, extents.channels, footprint.padded(extents.channels))
        yield from quirks.index_quirks(
            case, geometry, key, quirks.CHECKED_FATE if is_checked else quirks.UNCHECKED_FATE
        )
        yield from quirks.search_quirks(search, extents, is_checked)
        yield from quirks.wide_kernel_quirks(key, footprint.index_bytes, is_checked) if is_wide else ()
        yield from key_quirks(key, stored_key)

    return Choice(
        template=template,
        key=key,
        deal=deal,
        accesses=lambda: (
            *(Access(name, pooling.windows_over(geometry)) for name in ("grad", "argmax")),
            Access("y", ("image", "row", "column", "channel")),
        ),
        tiling_data=lambda: (
            pooling.vector_tiling_data(search, extents, deal, footprint.sizes(extents)) | {"tilingKey": stored_key}
        ),
        buffers=lambda: footprint.buffers(extents),
        key_fields=lambda: words.vector_key_fields(template, image_size, is_wide, is_checked),
        findings=findings,
    )


def _simt(case: Case, trace: Trace, footprint: Footprint) -> Choice:
    geometry, cores = footprint.geometry, case.platform.cores
    deal = pooling.deal_turns(trace, words.LAUNCH, geometry, THREADS, cores)
    is_wide = deal.grid.sizes[0] > INT32_MAX
    key, constants_bytes = 801 + (geometry.layout == "NHWC") + 2 * is_wide, 64 if is_wide else 32
    return Choice(
        template=words.SIMT,
        key=key,
        deal=deal,
        accesses=lambda: pooling.gather_accesses(
            geometry, ("grad", "argmax"), footprint.index_bytes, footprint.value_bytes
        ),
        block_dim=cores,
        tiling_data=lambda: pooling.simt_tiling_data(geometry),
        buffers=lambda: (Buffer("tiling data", 256, 1, words.TILING_DATA), pooling.constants_buffer(constants_bytes)),
        key_fields=lambda: words.simt_key_fields(geometry.layout, deal.grid.sizes[0], is_wide),
        phases=lambda: [Phase(GATHER, words.GATHERING, range(deal.busy))],
        findings=lambda: (
            *quirks.index_quirks(case, geometry, key, quirks.SIMT_FATE),
            *quirks.simt_quirks(geometry, deal, constants_bytes),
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
