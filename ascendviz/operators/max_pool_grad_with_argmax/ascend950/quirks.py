"""What is surprising in CANN's MaxPoolGradWithArgmax, and which cases meet it."""

from collections.abc import Iterator

from ascendviz.core.arithmetic import INT32_MAX
from ascendviz.core.case import Case
from ascendviz.core.record import Finding
from ascendviz.core.text import Text
from ascendviz.operators.pooling.ascend950 import quirks as shared
from ascendviz.operators.pooling.geometry import Geometry

_MEASURED = {
    "improper_indices": Text(
        "Nothing checks that an index lies in its own window and channel, and the forward pass itself can give -1. "
        "simt drops such a gradient. The NHWC templates drop it, add it elsewhere or write outside their buffer, "
        "depending on the tile and so on the number of cores.",
        "没有任何环节检查索引是否位于自己的窗口和通道内，而正向计算本身就可能给出 -1。simt 会丢弃这样的梯度；"
        "NHWC 模板则可能丢弃、加到别处或写出缓冲区，结果取决于分块，也就取决于核数。",
    ),
    "int32_in_wide_kernel": Text(
        "An NHWC image of more than 2³¹ − 1 elements is accepted with int32 indices, but the 64-bit kernels never "
        "load them, so y is garbage.",
        "元素数超过 2³¹ − 1 的 NHWC 图像配 int32 索引也能通过校验，但 64 位 kernel 不会加载这种索引，y 的内容无效。",
    ),
    "batch_in_index_ignored": Text(
        "include_batch_in_index = true passes validation and changes nothing in the tiling, but no kernel supports it.",
        "include_batch_in_index = true 能通过校验，也不影响切分，但没有 kernel 支持它。",
    ),
    "grad_rank_unchecked": Text(
        "CANN does not check the rank of grad, and reads four sizes regardless. ascendviz requires rank 4.",
        "CANN 不检查 grad 的维数，总是读取四个维度。ascendviz 要求它是 4 维。",
    ),
    "misplaced_blame": Text(
        "A misspelt data_format is read as NCHW and so often blamed on ksize. CANN reports a bad NCHW strides[1] "
        "as strides[3].",
        "拼错的 data_format 会被当作 NCHW，因而常被报成 ksize 错误。"
        "NCHW 下 strides[1] 有误时，CANN 报的是 strides[3]。",
    ),
}
_READ = {
    "simt_32_bit_sizes": Text(
        "simt passes H, W, windows and strides as 32-bit values, even in its 64-bit kernels.",
        "simt 以 32 位数传递 H、W、窗口和步长，64 位 kernel 也是如此。",
    ),
    "simt_constants_overflow": Text(
        "simt stores 10 division constants in a buffer sized for 8.", "simt 把 10 个除法常数存入只够放 8 个的缓冲区。"
    ),
    "narrow_range_check": Text(
        "The 64-bit NHWC kernels check the range on a 32-bit row number, so an index 2³² rows too large can pass.",
        "64 位的 NHWC kernel 用 32 位行号做越界检查，偏大 2³² 行的索引可能通过检查。",
    ),
}
QUIRKS = shared.Quirks(_MEASURED | shared.MEASURED_WITH_ARGMAX, _READ | shared.READ_WITH_ARGMAX)


def index_quirks(case: Case, geometry: Geometry, key: int, fate: Text) -> Iterator[Finding]:
    """Report indices that the kernel cannot use. `fate` says what it does with one."""
    if case.attrs["include_batch_in_index"]:
        consequence = Text(
            " With such indices, every image but the first would lose or misplace its gradients.",
            "使用这种索引时，除第一张图像外，梯度都会丢失或放错位置。",
        )
        yield QUIRKS.finding("batch_in_index_ignored", QUIRKS["batch_in_index_ignored"].description + consequence)
    yield from shared.improper_index_quirks(QUIRKS, case, geometry, key, fate)


def wide_kernel_quirks(key: int, index_bytes: int, is_checked: bool) -> Iterator[Finding]:
    if index_bytes == 4:
        message = Text(
            f"Key {key} never loads int32 indices, so y would be garbage. An image this large needs int64.",
            f"key {key} 不会加载 int32 索引，y 的内容将无效。这么大的图像需要 int64 索引。",
        )
        yield QUIRKS.finding("int32_in_wide_kernel", message)
    if is_checked:
        yield QUIRKS.finding("narrow_range_check")


def simt_quirks(geometry: Geometry, constants_bytes: int) -> Iterator[Finding]:
    axes = (geometry.rows, geometry.columns)
    if (longest := max(max(axis.size, axis.window, axis.stride) for axis in axes)) > INT32_MAX:
        too_long = Text(f" Here one of them is {longest:,}.", f"此处其中一个值为 {longest:,}。")
        yield QUIRKS.finding("simt_32_bit_sizes", QUIRKS["simt_32_bit_sizes"].description + too_long)
    message = Text(
        f"simt stores 10 division constants in a {constants_bytes} B buffer that holds 8.",
        f"simt 把 10 个除法常数存入只够放 8 个的 {constants_bytes} B 缓冲区。",
    )
    yield QUIRKS.finding("simt_constants_overflow", message)
