"""MaxPoolGradWithArgmax's plan on Ascend 950."""

from collections.abc import Iterator
from math import prod

from ascendviz.core.arithmetic import INT32_MAX
from ascendviz.core.case import Case
from ascendviz.core.record import Buffer, Finding
from ascendviz.core.tiling import OPS_NN, Choice, Tiling
from ascendviz.core.trace import Trace
from ascendviz.operators.max_pool_grad_with_argmax.ascend950 import cases, quirks, words
from ascendviz.operators.max_pool_grad_with_argmax.rules import validate_for_tiling
from ascendviz.operators.pooling.ascend950.by_argmax import Scatter, gather
from ascendviz.operators.pooling.ascend950.nhwc import Footprint, choose_template, choose_tile
from ascendviz.operators.pooling.ascend950.quirks import SIMT_FATE
from ascendviz.operators.pooling.ascend950.search import SCRATCH_RESERVE, Extents, TileSearch
from ascendviz.operators.pooling.ascend950.tiling import constants_buffer
from ascendviz.operators.pooling.ascend950.words import WIDTH, WINDOWS


def tile(case: Case, trace: Trace) -> Choice:
    geometry, budget = validate_for_tiling(case), case.platform.ub_bytes - SCRATCH_RESERVE
    footprint = Footprint.of(case, geometry)
    trace.note(WINDOWS, geometry=geometry)
    is_vector = _suits_vectors(trace, footprint, budget)
    choice = _vector(case, trace, footprint, budget) if is_vector else _simt(case, trace, footprint)
    choice.details, choice.axes = geometry, lambda: geometry.all_axes(("x", "y"), ("grad", "argmax"))
    return choice


def _suits_vectors(trace: Trace, footprint: Footprint, budget: int) -> bool:
    geometry = footprint.geometry
    if not trace.ask(words.IS_NHWC, geometry.layout == "NHWC", layout=geometry.layout):
        return False
    cost = footprint.cost(pixel := Extents(1, 1, 1, min(geometry.channels, footprint.lanes)))
    halo = prod(footprint.halo(pixel))
    return trace.ask(words.PIXEL_FITS, cost <= budget, pixel=pixel, halo=halo, cost=cost, budget=budget)


def _vector(case: Case, trace: Trace, footprint: Footprint, budget: int) -> Choice:
    geometry, template = footprint.geometry, choose_template(trace, footprint)
    search = TileSearch(trace, geometry, Extents.of(geometry), case.platform.cores, budget, footprint.cost)
    image_size = prod(search.whole[1:])
    scatter = Scatter(template, geometry, search, footprint, *choose_tile(search, footprint), image_size > INT32_MAX)

    def findings() -> Iterator[Finding]:
        yield from quirks.index_quirks(case, geometry, scatter.key, scatter.fate)
        if scatter.is_wide:
            yield from quirks.wide_kernel_quirks(scatter.key, footprint.index_bytes, scatter.is_checked)

    return scatter.choice(lambda: WIDTH.format(wide=scatter.is_wide, name="H·W·C", count=image_size), findings)


def _simt(case: Case, trace: Trace, footprint: Footprint) -> Choice:
    geometry, elements = footprint.geometry, case.inputs["x"].size
    is_wide = elements > INT32_MAX
    key, constants_bytes = 801 + (geometry.layout == "NHWC") + 2 * is_wide, 64 if is_wide else 32

    def findings() -> Iterator[Finding]:
        yield from quirks.index_quirks(case, geometry, key, SIMT_FATE)
        yield from quirks.simt_quirks(geometry, constants_bytes)

    choice = gather(trace, case.platform.cores, footprint, words.SIMT, key, findings)
    choice.buffers = lambda: (Buffer("tiling data", 256, 1, words.TILING_DATA), constants_buffer(constants_bytes))
    choice.key_fields = lambda: words.simt_key_fields(geometry.layout, elements, is_wide)
    return choice


TILING = Tiling(
    tile=tile,
    templates=words.TEMPLATES,
    families=("950",),
    source=OPS_NN,
    quirks=tuple(quirks.QUIRKS.values()),
    probes=cases.probes,
)
