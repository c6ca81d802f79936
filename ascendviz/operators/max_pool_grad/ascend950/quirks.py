"""What is surprising in CANN's MaxPoolGrad, and which cases meet it."""

from collections.abc import Iterator
from math import prod

from ascendviz.core.arithmetic import BLOCK_BYTES, INT32_MAX, extent, piece
from ascendviz.core.case import Case
from ascendviz.core.record import Finding
from ascendviz.core.text import Text, counted
from ascendviz.operators.max_pool_grad.ascend950.footprint import BIG_SCRATCH_BYTES, LANES, Footprint
from ascendviz.operators.pooling.ascend950.quirks import Quirks
from ascendviz.operators.pooling.ascend950.search import SCRATCH_RESERVE, Extents
from ascendviz.operators.pooling.geometry import WindowAxis

SIMT_CACHE_BYTES = 131_072

_MEASURED = {
    "window_split_unreachable": Text(
        "big_kernel can split a window that exceeds its buffer, but the tiling never selects that: a window that "
        "does not fit UB twice goes to simt.",
        "big_kernel 能拆分超出缓冲区的窗口，但切分从不选用这条路径：在 UB 中放不下两份的窗口一律交给 simt。",
    ),
    "winners_on_every_core": Text(
        "In simt every core finds every winner. The result is right, but that phase gains nothing from more cores.",
        "simt 中每个核都把所有最大值位置找一遍。结果正确，但这一阶段无法从多核中获益。",
    ),
    "big_kernel_ub_overrun": Text(
        "big_kernel allocates 4,096 B of scratch where the tiling reserves 1,024 B, so it can ask for more UB "
        "than exists.",
        "big_kernel 分配 4,096 B 的临时空间，而切分只预留 1,024 B，因此申请的 UB 可能超出实际容量。",
    ),
    "simt_local_memory_wraps": Text(
        "simt declares UB less 131,072 B as local memory, and does not check that UB is that large.",
        "simt 把 UB 减去 131,072 B 后声明为本地内存，却不检查 UB 是否有这么大。",
    ),
    "oversized_grad_blames_padding": Text(
        "Under SAME, CANN reports a much too large grad as a bad padding. ascendviz blames grad.",
        "SAME 下 grad 过大时，CANN 报的是 padding 错误；ascendviz 则指出 grad。",
    ),
    "ksize_order_in_tests": Text(
        "Five of CANN's own unit tests write an NCHW ksize in NHWC order, such as [1, 2, 2, 1], and expect success. "
        "Its code rejects that, and so does ascendviz.",
        "CANN 自带的单元测试中有 5 个把 NCHW 的 ksize 按 NHWC 顺序书写（如 [1, 2, 2, 1]）并期望成功；"
        "其代码会拒绝这种写法，ascendviz 也一样。",
    ),
    "last_nan_wins": Text(
        "A window's last NaN wins, as in PyTorch. In TensorFlow on a CPU, a NaN wins only as the first cell.",
        "窗口中最后一个 NaN 胜出，与 PyTorch 相同；CPU 上的 TensorFlow 中，NaN 只有位于窗口第一格时才胜出。",
    ),
}
_READ = {
    "shortcut_16_bit": Text(
        "With a 1 × 1 window and stride, small_kernel widens 16-bit gradients to float32 and seems to store them "
        "without narrowing them again. The intended result is y = grad.",
        "窗口和步长都是 1 × 1 时，small_kernel 把 16 位梯度转成 float32 后，似乎未转回就写出。预期结果是 y = grad。",
    ),
    "small_kernel_scratch_overrun": Text(
        "For tiles with few windows, small_kernel's scatter writes 2,048 B into its 1,024 B of scratch.",
        "分块内窗口较少时，small_kernel 分发梯度会向 1,024 B 的临时空间写入 2,048 B。",
    ),
    "simt_count_wraps": Text(
        "simt picks its index width from H·W alone, but counts all of the tensor's elements in that width.",
        "simt 只根据 H·W 选择索引位宽，却用同样的位宽统计整个张量的元素数。",
    ),
    "simt_divides_by_zero": Text(
        "With an empty grad, simt prepares a division by Ho or Wo = 0, which no thread uses.",
        "grad 为空时，simt 会准备一个除数 Ho 或 Wo 为 0 的除法，但没有线程用到它。",
    ),
}
QUIRKS = Quirks(_MEASURED, _READ)


def value_quirks(case: Case) -> Iterator[Finding]:
    if nans := sum(value != value for value in case.inputs["x1"].value or ()):
        opening = Text(f"x1 has {counted(nans, 'NaN')}. ", f"x1 中有 {nans:,} 个 NaN。")
        yield QUIRKS.finding("last_nan_wins", opening + QUIRKS["last_nan_wins"].description)


def vector_quirks(footprint: Footprint, tile: Extents, ub_bytes: int) -> Iterator[Finding]:
    geometry, cost = footprint.geometry, footprint.cost(tile)
    if footprint.is_big:
        if cost + BIG_SCRATCH_BYTES > ub_bytes:
            sums = f"{cost:,} + {BIG_SCRATCH_BYTES:,} = {cost + BIG_SCRATCH_BYTES:,} B > {ub_bytes:,} B"
            message = Text(
                f"big_kernel asks for more UB than exists, as only {SCRATCH_RESERVE:,} B were reserved for its "
                f"scratch: {sums}.",
                f"big_kernel 申请的 UB 超出实际容量，因为只为其临时空间预留了 {SCRATCH_RESERVE:,} B：{sums}。",
            )
            yield QUIRKS.finding("big_kernel_ub_overrun", message)
    elif geometry.is_identity:
        if footprint.value_bytes == 2:
            yield QUIRKS.finding("shortcut_16_bit")
    elif (
        0 < (disjoint := _disjoint(geometry.rows, tile.rows) * _disjoint(geometry.columns, tile.columns)) <= LANES // 2
    ):
        message = Text(
            f"A tile here has only {counted(disjoint, 'disjoint window')} on a plane, so the scatter takes its "
            "several-planes path, which writes 2,048 B into 1,024 B of scratch.",
            f"有的分块在一个平面上只有 {disjoint} 个互不重叠的窗口，分发梯度因此走多平面路径，"
            "会向 1,024 B 的临时空间写入 2,048 B。",
        )
        yield QUIRKS.finding("small_kernel_scratch_overrun", message)


def _disjoint(axis: WindowAxis, length: int) -> int:
    """Count the windows that one scatter takes along an axis, in the sparser of the first and last pieces with any."""
    if not axis.count:
        return 0
    ends = (0, (axis.covered(axis.count - 1).stop - 1) // length)
    return max(1, min(extent(axis.windows(piece(end, length, axis.size))) for end in ends) // axis.spacing)


def simt_quirks(
    footprint: Footprint, cores: int, is_narrow: bool, ub_bytes: int, lacks_room: bool
) -> Iterator[Finding]:
    """`lacks_room` tells that simt was chosen because no tile fits."""
    geometry, elements = footprint.geometry, prod(footprint.geometry.shape)
    window_bytes, *_, winners_bytes = footprint.sizes(footprint.smallest_tile).values()
    free = ub_bytes - SCRATCH_RESERVE - winners_bytes - BLOCK_BYTES
    if lacks_room and footprint.is_big and 2 * window_bytes > free > 0:
        message = Text(
            f"A window of {window_bytes:,} B does not fit twice in {free:,} B. big_kernel could split it, "
            "but the tiling never selects that.",
            f"{free:,} B 中放不下两份 {window_bytes:,} B 的窗口。big_kernel 本可以拆分窗口，但切分从不选用这条路径。",
        )
        yield QUIRKS.finding("window_split_unreachable", message)
    if not (windows := prod(geometry.pooled_shape)):
        yield QUIRKS.finding("simt_divides_by_zero")
    elif cores > 1:
        message = Text(
            f"Each of the {cores} cores finds the winners of all {counted(windows, 'window')}, "
            "so that phase gains nothing from more cores.",
            f"{cores} 个核各自都把全部 {windows:,} 个窗口的最大值位置找一遍，这一阶段无法从多核中获益。",
        )
        yield QUIRKS.finding("winners_on_every_core", message)
    if is_narrow and elements > INT32_MAX:
        message = Text(
            f"simt counts y's {elements:,} elements in 32 bits, as it picks the width from H·W alone. "
            "That is past what int32 holds; this plan shows what is intended.",
            f"simt 只根据 H·W 选择位宽，因此用 32 位统计 y 的 {elements:,} 个元素，已超出 int32 的范围。"
            "此处展示的是设计意图。",
        )
        yield QUIRKS.finding("simt_count_wraps", message)
    if ub_bytes < SIMT_CACHE_BYTES:
        working = f"{ub_bytes:,} − {SIMT_CACHE_BYTES:,} B"
        message = Text(
            f"simt declares {working} of local memory, which wraps around on a UB this small.",
            f"simt 声明的本地内存为 {working}，UB 这么小时该值会回绕。",
        )
        yield QUIRKS.finding("simt_local_memory_wraps", message)
