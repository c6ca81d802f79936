"""What is surprising in CANN's MatMulV3, and whether a case meets it."""

from collections.abc import Iterable, Iterator

from ascendviz.core.arithmetic import extent
from ascendviz.core.case import Case
from ascendviz.core.record import Buffer, Finding, Quirk
from ascendviz.core.text import Text
from ascendviz.operators.mat_mul_v3.ascend950.chips import CUBE_CHIPS, UB, CubeChip
from ascendviz.operators.mat_mul_v3.ascend950.kernel import CubeKernel
from ascendviz.operators.mat_mul_v3.ascend950.search import Search
from ascendviz.operators.mat_mul_v3.rules import FRACTAL

MEMORY_SPEED = Quirk(
    "memory_speed",
    Text(
        "Memory speed changes the tiling. M, K, N = 32, 4096, 6144 with transpose_x2 gets baseN = 192 on "
        "Ascend950PR_9589, and 208 on Ascend950DT_9581, which differs only in that.",
        "内存速度会改变切分。M, K, N = 32, 4096, 6144 且 transpose_x2 时，Ascend950PR_9589 上 baseN = 192，"
        "而仅内存速度不同的 Ascend950DT_9581 上为 208。",
    ),
    "measured",
)
HYBRID_CLIFF = Quirk(
    "hybrid_cliff",
    Text(
        "hybrid_stream_k needs exact multiples of 256: 512, 4096, 6144 gets it, and 511 rows do not.",
        "hybrid_stream_k 要求恰为 256 的倍数：512, 4096, 6144 会选中它，511 行则不会。",
    ),
    "measured",
)
UNALIGNED_DEPTH = Quirk(
    "unaligned_depth",
    Text(
        "64, 3840, 64 runs on 4 cube cores, and 64, 3841, 64 on 32, with baseK = 121, which is no multiple of 16.",
        "64, 3840, 64 使用 4 个 Cube 核，64, 3841, 64 却使用 32 个，且 baseK = 121，不是 16 的倍数。",
    ),
    "measured",
)
REREAD = Quirk(
    "full_load_rereads",
    Text(
        "A full load need not mean one read: 100000, 256, 768 keeps B in L1, and reads A three times.",
        "全载不等于只读一遍：100000, 256, 768 让 B 常驻 L1，却把 A 读了三遍。",
    ),
    "read",
)
TAIL_PIECES = Quirk(
    "tail_pieces",
    Text(
        "The last round's pieces are not aligned to 16, a short last row or column limits their number, and a piece "
        "can be empty.",
        "最后一轮切出的小片不按 16 对齐，片数受较短的末行、末列限制，还可能出现空片。",
    ),
    "measured",
)
LONG_CHUNK = Quirk(
    "chunk_exceeds_k",
    Text(
        "kL1 can exceed K: 10, 10, 10 has kL1 = 64. The kernel copies only what exists.",
        "kL1 可能大于 K：10, 10, 10 的 kL1 = 64。kernel 只搬运实际存在的部分。",
    ),
    "measured",
)
ZEROS_PAST_END = Quirk(
    "zeros_past_end",
    Text(
        "k_zero can write past y: if the shares come out even with vector cores to spare, as for 3, 0, 3, the first "
        "spare one writes a share too.",
        "k_zero 可能写到 y 之外：若恰好分完且还有 Vector 核剩余（如 3, 0, 3），第一个剩余的核也会写一份。",
    ),
    "read",
)
AMOUNT_WRAPS = Quirk(
    "amount_wraps",
    Text(
        "k_zero's totalDataAmount has 32 bits, so 65536, 0, 65536 records 0.",
        "k_zero 的 totalDataAmount 只有 32 位，因此 65536, 0, 65536 记为 0。",
    ),
    "measured",
)
UB_OVERRUN = Quirk(
    "ub_overrun",
    Text(
        "to_mul can pass the end of UB by a few bytes: the kernel pads the result to 8 floats; the tiling does not.",
        "to_mul 可能越过 UB 末尾几个字节：kernel 把结果补齐到 8 个 float，切分却没有计入。",
    ),
    "read",
)
BIAS_ROWS = Quirk(
    "bias_rows",
    Text(
        "Only the last size of bias is checked: [2, N] passes, and its first row is used.",
        "只检查 bias 的最后一维：[2, N] 也能通过，且只用第一行。",
    ),
    "measured",
)
QUIRKS = (
    MEMORY_SPEED,
    HYBRID_CLIFF,
    UNALIGNED_DEPTH,
    REREAD,
    TAIL_PIECES,
    LONG_CHUNK,
    ZEROS_PAST_END,
    AMOUNT_WRAPS,
    UB_OVERRUN,
    BIAS_ROWS,
)


def of_search(search: Search, chip: CubeChip) -> Iterator[Finding]:
    twins = {twin.ddr_rate: twin for twin in reversed(CUBE_CHIPS.values()) if twin[1:4] == chip[1:4]}
    for _, twin in sorted(twins.items(), reverse=True):
        if (other := Search(search.product, twin).base)[:2] != search.base[:2]:
            message = Text(
                "On {twin}, which differs only in memory speed, the search picks {other[0]} × {other[1]}, not "
                "{own[0]} × {own[1]}.",
                "在仅内存速度不同的 {twin} 上，搜索选出的是 {other[0]} × {other[1]}，而不是 {own[0]} × {own[1]}。",
            )
            yield Finding.of(MEMORY_SPEED, message, twin=twin.name, other=other, own=search.base)
            return


def of_cube(kernel: CubeKernel, *, just_misses_hybrid: bool) -> Iterator[Finding]:
    product, cut = kernel.product, kernel.cut
    if just_misses_hybrid:
        message = Text(
            "This case would get hybrid_stream_k, but M = {p.m} and N = {p.n} are not both multiples of 256.",
            "仅因 M = {p.m}、N = {p.n} 不都是 256 的倍数，此用例才没有选中 hybrid_stream_k。",
        )
        yield Finding.of(HYBRID_CLIFF, message, p=product)
    if cut.k % FRACTAL:
        message = Text("baseK is {k}, which is no multiple of 16.", "baseK 为 {k}，不是 16 的倍数。")
        yield Finding.of(UNALIGNED_DEPTH, message, k=cut.k)
    if kernel.passes > 1:
        message = Text(
            "{kept} stays in L1, but L0C holds only part of a tile, so {other} is read {passes} times.",
            "{kept} 常驻 L1，但 L0C 只放得下分块的一部分，所以 {other} 被读了 {passes} 遍。",
        )
        other = "B" if cut.resident == "A" else "A"
        yield Finding.of(REREAD, message, kept=cut.resident, other=other, passes=kernel.passes)
    if not cut.part:
        yield from _of_pieces(kernel)
    if cut.chunk > product.k16:
        message = Text(
            "kL1 is {chunk}, though K is only {k}; the kernel copies what exists.",
            "kL1 为 {chunk}，而 K 只有 {k}；kernel 只搬运实际存在的部分。",
        )
        yield Finding.of(LONG_CHUNK, message, chunk=cut.chunk, k=product.k)


def _of_pieces(kernel: CubeKernel) -> Iterator[Finding]:
    window, asked = kernel.window, kernel.cut.pieces
    if window.cuts[:2] != asked:
        message = Text(
            "The tiling asks for {asked[0]} × {asked[1]} pieces; the kernel fits that to y's last block, and cuts "
            "{cuts[0]} × {cuts[1]}.",
            "切分要求切成 {asked[0]} × {asked[1]} 片；kernel 按 y 的最后一块调整，实际切成 {cuts[0]} × {cuts[1]} 片。",
        )
        yield Finding.of(TAIL_PIECES, message, asked=asked, cuts=window.cuts)
    if empty := [core for core in range(window.left * window.sharers) if core not in window.shares]:
        message = Text("Cube core {core} gets an empty piece.", "Cube 核 {core} 分到的是空片。")
        yield Finding.of(TAIL_PIECES, message, core=empty[0])
    sides = [extent(span) for span in window.shares[0][:2]] if window.shares else [0, 0]
    if any(side % FRACTAL and count > 1 for side, count in zip(sides, window.cuts, strict=False)):
        message = Text(
            "A piece of the last round is {sides[0]} × {sides[1]}, which is not aligned to 16.",
            "最后一轮的小片为 {sides[0]} × {sides[1]}，没有按 16 对齐。",
        )
        yield Finding.of(TAIL_PIECES, message, sides=sides)


def of_zeros(total: int, length: int, cores: int) -> Iterator[Finding]:
    if total >= 2**32:
        message = Text(
            "y has {total} elements, but totalDataAmount says {kept}.",
            "y 有 {total} 个元素，totalDataAmount 却是 {kept}。",
        )
        yield Finding.of(AMOUNT_WRAPS, message, total=total, kept=total % 2**32)
    elif total % length == 0 and total // length < cores:
        message = Text(
            "Vector core {core} has no tile, but writes {length:#zero} after the end of y.",
            "Vector 核 {core} 没有分块，却会在 y 的末尾之后写入 {length} 个 0。",
        )
        yield Finding.of(ZEROS_PAST_END, message, core=total // length, length=length)


def of_ub(buffers: Iterable[Buffer]) -> Iterator[Finding]:
    if (excess := sum(buffer.copies * buffer.bytes for buffer in buffers) - UB) > 0:
        message = Text("The buffers pass the end of UB by {excess} B.", "缓冲区越过 UB 末尾 {excess} B。")
        yield Finding.of(UB_OVERRUN, message, excess=excess)


def of_bias(case: Case) -> Iterator[Finding]:
    if (bias := case.inputs.get("bias")) and bias.size != bias.shape[-1]:
        message = Text("bias is {shape}, and only its first row is used.", "bias 为 {shape}，只有第一行被用到。")
        yield Finding.of(BIAS_ROWS, message, shape=list(bias.shape))
