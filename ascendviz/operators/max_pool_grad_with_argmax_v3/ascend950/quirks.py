"""What is surprising in CANN's MaxPoolGradWithArgmaxV3, and which cases meet it."""

from collections.abc import Iterator
from math import prod

from ascendviz.core.arithmetic import INT32_MAX
from ascendviz.core.case import Case
from ascendviz.core.deals import Runs
from ascendviz.core.record import Finding
from ascendviz.core.text import Text
from ascendviz.operators.max_pool_grad_with_argmax_v3.ascend950 import words
from ascendviz.operators.max_pool_grad_with_argmax_v3.ascend950.footprint import ScalarRoom, fill
from ascendviz.operators.pooling.ascend950 import quirks as shared
from ascendviz.operators.pooling.ascend950.by_argmax import Scatter
from ascendviz.operators.pooling.ascend950.nhwc_words import BIG_C
from ascendviz.operators.pooling.ascend950.search import SCRATCH_RESERVE, Extents
from ascendviz.operators.pooling.geometry import Geometry

_MEASURED = {
    "key_without_kernel": Text(
        "nhwc_merge_hwc counts from 501, not 500, so a tile that needs the range check gets key 502 or 512, which no "
        "kernel has. Kernel 501 gives the right result on the same tiling data.",
        "nhwc_merge_hwc 的 key 从 501 而不是 500 算起，因此需要越界检查的分块得到 502 或 512，"
        "而没有 kernel 对应这两个 key。"
        "用同样的 tiling data 运行 501 号 kernel，结果是正确的。",
    ),
    "dilation_ignored": Text(
        "Dilation is accepted, but tiled as if it were 1. The result is sure to be right only in simt and ksize_one, "
        "and in nchw_scalar and nhwc_big_c when no plane is cut.",
        "dilation 能通过校验，却按 1 来切分。"
        "只有 simt、ksize_one，以及不切开平面时的 nchw_scalar 和 nhwc_big_c，才能保证结果正确。",
    ),
    "ub_overflow": Text(
        "The NHWC templates never check that their tile fits, so a large window can ask for more UB than exists.",
        "NHWC 模板从不检查分块是否放得下，窗口很大时申请的 UB 可能超过实际容量。",
    ),
    "scalar_cuts_plane": Text(
        "nchw_scalar is unsafe when it cuts a plane. Its range test lets one extra row and column through, and its "
        "loads can run past the end of grad and argmax.",
        "nchw_scalar 切开平面时并不安全：越界检查会多放过一行一列，搬入也可能越过 grad 和 argmax 的末尾。",
    ),
    "scalar_wrong_windows": Text(
        "nchw_scalar loads each chunk as one contiguous run. If it has several rows, each shorter than Wo, those are "
        "the wrong windows, and gradients are lost.",
        "nchw_scalar 把每批窗口当作连续的一段搬入。若一批含多行且每行短于 Wo，搬入的就是错误的窗口，梯度会丢失。",
    ),
    "scalar_lone_plane": Text(
        "nchw_scalar cuts a plane only to fit UB, never to feed more cores.",
        "nchw_scalar 只为放进 UB 而切开平面，从不为用满更多核而切。",
    ),
    "ceil_mode_free_cut": Text(
        "A window that overhangs under ceil_mode counts as padding, which rules out the cuts between windows although "
        "no two windows overlap.",
        "ceil_mode 下越出边缘的窗口被当作填充，于是即使窗口互不重叠，也不再尝试在窗口之间切分。",
    ),
    "improper_indices": Text(
        "Nothing checks that an index names a tap of its own window. What becomes of its gradient depends on the "
        "template and the tile.",
        "没有任何环节检查索引是否指向本窗口的采样点。其梯度的去向取决于模板和分块。",
    ),
    "missing_checks": Text(
        "CANN accepts negative pads, a grad of another rank or dtype, and a dtype attribute that does not name the "
        "type of argmax. ascendviz rejects them.",
        "CANN 接受负的 pads、维数或类型不符的 grad，以及与 argmax 类型不符的 dtype 属性。ascendviz 拒绝这些输入。",
    ),
}
_READ = {
    "documentation": Text(
        "The README lists only int32 for argmax, and the prototype asks for pads of at least 1; int64 and 0 work too.",
        "README 中 argmax 只列出了 int32，原型的注释要求 pads 不小于 1；其实 int64 和 0 也可以。",
    )
}
QUIRKS = shared.Quirks(_MEASURED | shared.MEASURED_WITH_ARGMAX, _READ | shared.READ_WITH_ARGMAX)

SIMT_FATE = Text(
    " Key {key} adds such a gradient if its pixel lies in the window's span, and else drops it.",
    "若像素位于窗口的跨度之内，key {key} 会累加该梯度，否则丢弃。",
)
_DILATED = Text(
    "Windows span {g.rows.span} × {g.columns.span} cells, but are tiled as {g.window_text}, so the device may lose or "
    "misplace gradients. av.run and av.simulate give the intended result.",
    "窗口跨 {g.rows.span} × {g.columns.span} 格，却按 {g.window_text} 切分，设备上的梯度可能丢失或放错位置。"
    "av.run 和 av.simulate 给出的是应有的结果。",
)
_NO_KERNEL = Text(
    "No kernel has key {key}, so this case cannot run on the device. The tiles are those that kernel {meant} would do.",
    "没有 kernel 对应 key {key}，此用例无法在设备上运行。所示分块是 {meant} 号 kernel 会做的。",
)
_OVERFLOW = Text(
    "The buffers need {need} B, and UB has {ub_bytes} B, so this plan cannot run on the device.",
    "缓冲区需要 {need} B，而 UB 只有 {ub_bytes} B，此方案无法在设备上运行。",
)
_SPARSE = Text(
    "A tile clears {cleared} sums and stores {stored} to add {added:#gradient}.",
    "每个分块要清零 {cleared} 个累加值、写出 {stored} 个，只为累加 {added} 个梯度。",
)
_NARROW = Text(
    "A plane has {size} pixels, more than int32 indices can name.",
    "一个平面有 {size} 个像素，超出了 int32 索引的表示范围。",
)


def index_quirks(case: Case, geometry: Geometry, key: int, fate: Text) -> Iterator[Finding]:
    yield from shared.improper_index_quirks(QUIRKS, case, geometry, key, fate)
    if case.inputs["argmax"].dtype == "int32" and geometry.plane_size - 1 > INT32_MAX:
        yield Finding("note", _NARROW.format(size=geometry.plane_size))


def _cuts_plane(geometry: Geometry, tile: Extents) -> bool:
    return tile.rows < geometry.rows.size or tile.columns < geometry.columns.size


def vector_quirks(case: Case, scatter: Scatter) -> Iterator[Finding]:
    geometry, tile, ub_bytes = scatter.geometry, scatter.tile, case.platform.ub_bytes
    if scatter.template is words.MERGE_HWC and scatter.is_checked:
        yield QUIRKS.finding("key_without_kernel", _NO_KERNEL, key=scatter.key, meant=scatter.stored_key)
    if geometry.is_dilated and (scatter.template is not BIG_C or _cuts_plane(geometry, tile)):
        yield QUIRKS.finding("dilation_ignored", _DILATED, g=geometry)
    if (need := scatter.footprint.cost(tile) + SCRATCH_RESERVE) > ub_bytes:
        yield QUIRKS.finding("ub_overflow", _OVERFLOW, need=need, ub_bytes=ub_bytes)
    only_overhangs = geometry.overhangs and not (geometry.overlaps or geometry.rows.pad or geometry.columns.pad)
    if scatter.template is words.NCHW and scatter.is_checked and only_overhangs:
        yield QUIRKS.finding("ceil_mode_free_cut")
    yield from index_quirks(case, geometry, scatter.key, scatter.fate)


def scalar_findings(case: Case, room: ScalarRoom, tile: Extents, deal: Runs) -> Iterator[Finding]:
    geometry, block = room.footprint.geometry, room.block(tile)
    if _cuts_plane(geometry, tile):
        yield QUIRKS.finding("scalar_cuts_plane")
        if fill(block, room.windows).rows > 1 and block.columns < geometry.columns.count:
            yield QUIRKS.finding("scalar_wrong_windows")
        if geometry.is_dilated:
            yield QUIRKS.finding("dilation_ignored", _DILATED, g=geometry)
    else:
        yield Finding("traffic", _SPARSE.format(cleared=room.sums, stored=prod(tile), added=prod(block)))
    if tile.images == 1 and deal.grid.count < case.platform.cores:
        yield QUIRKS.finding("scalar_lone_plane")
    yield from shared.idle_core_quirks(deal, case.platform.cores)
    yield from index_quirks(case, geometry, words.SCALAR.keys[0], shared.CHECKED_FATE)
