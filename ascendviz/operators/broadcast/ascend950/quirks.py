"""What is surprising in CANN's broadcast framework, and which cases meet it."""

from collections.abc import Iterator
from contextlib import suppress
from math import prod

from ascendviz.core.errors import CaseError
from ascendviz.core.record import Finding, Quirk
from ascendviz.core.text import Text
from ascendviz.core.trace import Trace
from ascendviz.operators.broadcast.ascend950.capacity import FILL_FLOOR, FILL_STEP, Capacity
from ascendviz.operators.broadcast.ascend950.cut import Cut
from ascendviz.operators.broadcast.ascend950.kernel import Kernel
from ascendviz.operators.broadcast.ascend950.stretching import has_long_row, suits_registers
from ascendviz.operators.broadcast.fusion import fuse
from ascendviz.operators.broadcast.graphs import NARROW_DTYPES, graphs_of, loaded_inputs
from ascendviz.operators.frameworks.quirks import DOCUMENTS_LAG, EMPTY_REFUSED, UNUSED_WORKSPACE
from ascendviz.operators.frameworks.table import Member

_CACHE_BYTES = 32_768
_SHORT_PIECE = 8  # a last piece is worth a finding at an eighth of the others

NEVER_SHORTENED = Quirk(
    "never_shortened",
    Text(
        "With several axes a tile is never shortened, so a smaller input can leave most of the chip idle.",
        "多轴时分块从不缩短，因此输入变小反而可能让大部分核空闲。",
    ),
    "measured",
)
TWO_TILES_A_CORE = Quirk(
    "two_tiles_a_core",
    Text(
        "one_dim_advance aims at one tile for each core, and then hands out two, which idles half of the chip.",
        "one_dim_advance 按每核一个分块定长度，却每核分两个，于是一半的核空闲。",
    ),
    "measured",
)
UNEVEN_PIECES = Quirk(
    "uneven_pieces",
    Text(
        "The pieces of the split axis are not evened out: a row can be cut into 10,560 elements and 1, or fill only "
        "half of every buffer.",
        "切分轴的各段不做均衡：一行可能被切成 10,560 和 1 个元素，也可能只填满每个缓冲区的一半。",
    ),
    "measured",
)
OPERAND_ORDER = Quirk(
    "operand_order",
    Text(
        "Only the first stretched input's dtype decides who stretches, so the order of inputs can change the template.",
        "由谁广播只看第一个被广播输入的类型，因此输入的顺序可能改变模板。",
    ),
    "measured",
)
STOPS_SHORT = Quirk(
    "stops_short",
    Text(
        "Tiles are shortened to fill idle cores, but the search stops one step before it would.",
        "为用上空闲核会缩短分块，但搜索恰好在达到目标的前一步停下。",
    ),
    "measured",
)
OVERRUN = Quirk(
    "overrun",
    Text(
        "A tile's shortest length ignores UB, so the buffers can overrun a very small one.",
        "分块的最短长度不考虑 UB，因此 UB 很小时缓冲区可能越界。",
    ),
    "measured",
)
DECLARES_LESS = Quirk(
    "declares_less",
    Text(
        "The host declares its local memory as UB less 32,768 B, but keeps those bytes back only for SIMT graphs.",
        "Host 侧声明的本地内存是 UB 减去 32,768 B，但只有 SIMT 计算图真正预留了这部分。",
    ),
    "measured",
)
UNREAD_INPUT = Quirk(
    "unread_input",
    Text("An input that is never read still keeps axes from fusing.", "从不被读取的输入也会妨碍合轴。"),
    "measured",
)
UNCHECKED = Quirk(
    "unchecked",
    Text(
        "The tiling stretches the inputs to a declared output that is too large, and may leave a dtype unchecked. "
        "ascendviz refuses such a case.",
        "声明的输出过大时，切分会把输入广播到该形状，有时也不校验类型。ascendviz 拒绝这种用例。",
    ),
    "measured",
)
# Those that an entry of the table names, as its figures do not show them.
NAMED = (
    Quirk(
        "ignores_errors",
        Text(
            "For an empty tensor, nine axes or too small a UB, it reports success with no blockDim and an undefined "
            "key. ascendviz refuses such a case.",
            "遇到空张量、九个轴或 UB 过小时，它仍报告成功，却没有 blockDim，key 也未定义。ascendviz 拒绝这种用例。",
        ),
        "measured",
    ),
    Quirk(
        "upper_limit_ignored",
        Text(
            "The output's shape is inferred without clip_value_max, so a case can fail that ClipByValueV2 accepts.",
            "推导输出形状时不考虑 clip_value_max，因此 ClipByValueV2 能接受的用例在这里可能失败。",
        ),
        "measured",
    ),
    Quirk(
        "int64_buffer_too_many",
        Text(
            "In int64, tiles are sized for 7 buffers, but the kernel's graph needs 6.",
            "int64 时分块按 7 个缓冲区计算，而 kernel 的计算图只需 6 个。",
        ),
        "read",
    ),
    Quirk(
        "int64_shares_key",
        Text(
            "In int64 the host sends the key of int32. That is harmless, as the kernel does not use that part.",
            "int64 时 Host 侧下发的是 int32 的 key。kernel 不使用这一部分，因此无害。",
        ),
        "read",
    ),
    DOCUMENTS_LAG,
)

_READ_AGAIN = Text(
    "Each element of {name} is read {times} times from GM, {read} elements in all: a core keeps an input only while "
    "it walks the split axis, and only one that lacks that axis.",
    "{name} 的每个元素要从 GM 读取 {times} 次，共 {read} 个元素："
    "只有不含切分轴的输入，才会在核沿切分轴前进时留在 UB 中。",
)
_IDLED = Text(
    "Tiles are never shortened here, so blockDim is {busy}. With every input at full size, it would be {more}.",
    "这里分块从不缩短，因此 blockDim 为 {busy}。若各输入都与输出一样大，blockDim 会是 {more}。",
)
_PAIRED = Text(
    "There are {cut.tiles} tiles for {cores} cores, but a core takes two, so blockDim is {cut.busy}.",
    "{cores} 个核只有 {cut.tiles} 个分块，但每核取两个，因此 blockDim 为 {cut.busy}。",
)
_SHORT_LAST = Text(
    "Every time, the split axis ends with a piece of {cut.last_piece}, after pieces of {cut.length}.",
    "切分轴每次都以长 {cut.last_piece} 的一段结尾，而前面各段长 {cut.length}。",
)
_HALF_EMPTY = Text(
    "A tile has {elements} elements, and its buffers hold {cut.capacity}: one more position of the split axis would "
    "not fit.",
    "分块只有 {elements} 个元素，而缓冲区能放 {cut.capacity} 个：切分轴再多取一个位置就放不下了。",
)
_ORDER = Text(
    "{first} is the first stretched input, and its {dtype} decides the template. {other} would have decided otherwise.",
    "{first} 是第一个被广播的输入，模板由它的类型 {dtype} 决定。若由 {other} 决定，结果会不同。",
)
_STOPPED = Text(
    "The capacity stops at {cut.capacity} elements, on {cut.busy:#core}; {further.capacity} would use {further.busy}.",
    "容量停在 {cut.capacity} 个元素，用到 {cut.busy} 个核；降到 {further.capacity} 则能用 {further.busy} 个。",
)
_OVERRUN = Text(
    "The buffers take {laid_out} B, and UB has only {ub_bytes} B.", "缓冲区共占 {laid_out} B，而 UB 只有 {ub_bytes} B。"
)
_DECLARED = Text(
    "The host declares {declared} B of local memory, and lays out {laid_out} B. What the device makes of that "
    "is unknown.",
    "Host 侧声明 {declared} B 的本地内存，却排布了 {laid_out} B。设备如何处理尚不清楚。",
)
_UNREAD = Text(
    "{name} is never read, but its shape leaves the axes {dims}, where the others would fuse into {without}.",
    "{name} 从不被读取，但它的形状使合轴结果为 {dims}；只看其他输入则为 {without}。",
)


def of(member: Member) -> list[Quirk]:
    graphs = graphs_of(member)
    is_paired, fills = member.own["template"] == "one_dim_advance", any(graph.fill_cores for graph in graphs)
    loaded = [member.inputs.index(name) for name in loaded_inputs(member)]
    applies = {
        NEVER_SHORTENED: not all(graph.fill_cores for graph in graphs),
        TWO_TILES_A_CORE: is_paired,
        UNEVEN_PIECES: True,
        OPERAND_ORDER: any(len({g.dtypes[place] in NARROW_DTYPES for place in loaded}) > 1 for g in graphs),
        STOPS_SHORT: fills,
        OVERRUN: is_paired or fills,
        DECLARES_LESS: member.own.get("declares_cache"),
        UNREAD_INPUT: member.own.get("unread_inputs"),
        EMPTY_REFUSED: "ignores_errors" not in member.own.get("quirks", ()),
        UNCHECKED: True,
        UNUSED_WORKSPACE: True,
    }
    named = [quirk for quirk in NAMED if quirk.name in member.own.get("quirks", ())]
    return [quirk for quirk, does in applies.items() if does] + named


def findings(kernel: Kernel) -> Iterator[Finding]:
    member, cut, (cores, ub_bytes) = (
        kernel.member,
        kernel.cut,
        (kernel.case.platform.cores, kernel.case.platform.ub_bytes),
    )
    if not kernel.has_one_axis:
        yield from _of_rereads(kernel)
        yield from _of_idle_cores(kernel)
        yield from _of_pieces(cut)
        yield from _of_inputs(kernel)
    elif member.own["template"] == "one_dim_advance" and 1 < cut.tiles <= cores:
        yield Finding.of(TWO_TILES_A_CORE, _PAIRED, cut=cut, cores=cores)
    if (laid_out := kernel.laid_out_bytes) > ub_bytes:
        yield Finding.of(OVERRUN, _OVERRUN, laid_out=laid_out, ub_bytes=ub_bytes)
    elif member.own.get("declares_cache") and laid_out > (declared := ub_bytes - _CACHE_BYTES) > 0:
        yield Finding.of(DECLARES_LESS, _DECLARED, declared=declared, laid_out=laid_out)


def _of_rereads(kernel: Kernel) -> Iterator[Finding]:
    """Reading an input again is worth a line once it amounts to a tenth of the output."""
    for name in loaded_inputs(kernel.member):
        read, size = kernel.elements_read(name), kernel.case.inputs[name].size
        if 10 * (read - size) >= kernel.cut.size:
            yield Finding("traffic", _READ_AGAIN.format(name=name, times=kernel.times_read(name), read=read))


def _of_idle_cores(kernel: Kernel) -> Iterator[Finding]:
    member, cut, cores = kernel.member, kernel.cut, kernel.case.platform.cores
    if cut.busy == cores:
        return
    if kernel.graph.fill_cores:
        lower = cut.capacity - FILL_STEP
        if lower > FILL_FLOOR and (further := Cut.of(cut.dims, lower, cores)).busy > cut.busy:
            yield Finding.of(STOPS_SHORT, _STOPPED, cut=cut, further=further)
    elif cut.per_core == 1:
        with suppress(CaseError):  # one axis can need a larger UB
            flat = Capacity(kernel.case, member.inputs[0], kernel.graph, Trace()).one_axis(
                member.own["template"], cut.size
            )
            if flat.busy > cut.busy:
                yield Finding.of(NEVER_SHORTENED, _IDLED, busy=cut.busy, more=flat.busy)


def _of_pieces(cut: Cut) -> Iterator[Finding]:
    """One short piece at the very end is an ordinary tail."""
    if cut.axis and cut.last_piece * _SHORT_PIECE <= cut.length and cut.pieces <= _SHORT_PIECE:
        yield Finding.of(UNEVEN_PIECES, _SHORT_LAST, cut=cut)
    elif cut.tiles > 1 and 5 * (elements := prod(cut.tile_shape)) <= 3 * cut.capacity:
        yield Finding.of(UNEVEN_PIECES, _HALF_EMPTY, cut=cut, elements=elements)


def _of_inputs(kernel: Kernel) -> Iterator[Finding]:
    member, case, fused = kernel.member, kernel.case, kernel.fused
    if not member.own.get("nddma_only") and not has_long_row(member, case, fused):
        dtypes = {name: case.inputs[name].dtype for name in member.inputs if fused.stretches(name)}
        differing = [name for name, dtype in dtypes.items() if suits_registers(dtype, fused.dims[-1]) != kernel.in_ub]
        if other := next((name for name in differing if name in loaded_inputs(member)), None):
            first = next(iter(dtypes))
            yield Finding.of(OPERAND_ORDER, _ORDER, first=first, dtype=dtypes[first], other=other)
    for name in member.own.get("unread_inputs", ()):
        shapes = {other: fused.dims_of(other) for other in member.inputs if other != name}
        if (without := fuse(shapes, fused.dims).dims) != fused.dims:
            yield Finding.of(UNREAD_INPUT, _UNREAD, name=name, dims=list(fused.dims), without=list(without))
