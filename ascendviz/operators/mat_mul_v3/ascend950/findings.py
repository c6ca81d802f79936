"""What is worth knowing about a product's plan: its traffic, its last round, its merge and its search."""

from collections.abc import Iterator

from ascendviz.core.arithmetic import extent
from ascendviz.core.deals import Turns
from ascendviz.core.grid import Grid
from ascendviz.core.platform import CORE_KINDS, count_of_cores
from ascendviz.core.record import Candidate, Chart, Finding, Phase
from ascendviz.core.text import Text
from ascendviz.operators.mat_mul_v3.ascend950.chips import SUM_BYTES
from ascendviz.operators.mat_mul_v3.ascend950.kernel import CubeKernel, Traffic
from ascendviz.operators.mat_mul_v3.ascend950.search import GOOD_BALANCE, Block, Search
from ascendviz.operators.mat_mul_v3.rules import FRACTAL, HF32, Product

_READS = Text(
    "The tiles read {total} B, {ratio:.2f} times the minimum of {least} B: A {a:.2f} times and B {b:.2f} times. These "
    "are requests; how many of them L2 serves is not known.",
    "各分块共读取 {total} B，是最小值 {least} B 的 {ratio:.2f} 倍：A 读 {a:.2f} 遍，B 读 {b:.2f} 遍。这是请求量，"
    "其中有多少命中 L2 无从得知。",
)
_LAST_ROUND = Text(
    "The last round has {left:#block} for {cores}, and leaves {idle} idle.",
    "最后一轮只有 {left} 块分给 {cores}，{idle} 个空闲。",
)
_CUT_ROUND = Text(
    "The last round has {left:#block} for {cores}. Cutting each {down} × {across} leaves {idle} idle, not {before}.",
    "最后一轮只有 {left} 块分给 {cores}。每块切成 {down} × {across} 片后，空闲的核由 {before} 个减为 {idle} 个。",
)
_SHARED_ROUND = Text(
    "The last round has {left:#block} for {cores}. Cutting K in {parts} leaves {idle} idle, not {before}.",
    "最后一轮只有 {left} 块分给 {cores}。K 切成 {parts} 份后，空闲的核由 {before} 个减为 {idle} 个。",
)
_MERGE = Text(
    "Partial sums go through the workspace: {written} B are written there, and vector cores read {read} B back.",
    "部分和经 workspace 中转：写入 {written} B，再由 Vector 核读回 {read} B。",
)
_RUNS = Text(
    "K is added up in runs of {run}, so a tile writes its sums up to {count:#time}.",
    "K 每 {run} 分为一段累加，因此一个分块至多写出 {count} 次。",
)
_FRACTALS = Text(
    "The Cube works on fractals of 16, and {name} is {size}: only {share:.0%} of its multiplications are of use.",
    "Cube 以 16 为单位计算，而 {name} 为 {size}：只有 {share:.0%} 的乘法是有用的。",
)
_BYPASS = Text(
    "{name} bypasses L2, so that what is read only once does not evict what is used again.",
    "{name} 绕过 L2，以免只读一次的数据挤掉还要复用的数据。",
)
_HF32 = Text(
    "HF32 shortens the inputs' mantissas. av.run and av.simulate do not, so compare with a tolerance.",
    "HF32 会缩短输入的尾数，而 av.run 和 av.simulate 不会，比对时请留出容差。",
)


def least_reads(product: Product) -> Traffic:
    m, k, n, size = product[:4]
    return Traffic(m * k * size, k * n * size, n * product.bias_size)


def _traffic(product: Product, reads: Traffic) -> Finding:
    least = least_reads(product)
    facts = {"total": sum(reads), "least": sum(least), "a": reads.a / least.a, "b": reads.b / least.b}
    return Finding("traffic", _READS.format(ratio=sum(reads) / sum(least), **facts))


def vector_reads(product: Product, grid: Grid) -> Traffic:
    least, (down, across, _) = least_reads(product), grid.counts
    return Traffic(least.a * across, least.b * down, least.bias * down)


def of_vector(product: Product, deal: Turns) -> Iterator[Finding]:
    yield _traffic(product, vector_reads(product, deal.grid))
    rounds, left = divmod(deal.grid.count, deal.cores)
    if rounds and left:
        cores = count_of_cores(deal.cores, CORE_KINDS["vector"])
        yield Finding("idle_cores", _LAST_ROUND.format(left=left, cores=cores, idle=deal.cores - left))


def of_cube(kernel: CubeKernel, bypasses: tuple[bool, bool]) -> Iterator[Finding]:
    product, window = kernel.product, kernel.window
    yield _traffic(product, kernel.total_reads())
    if window.rounds and window.left:
        (down, across, parts), idle = window.cuts, window.cores - len(window.shares)
        words = _SHARED_ROUND if window.part else _CUT_ROUND if window.sharers > 1 else _LAST_ROUND
        facts = {"left": window.left, "idle": idle, "before": window.cores - window.left, "parts": parts}
        cores = count_of_cores(window.cores, CORE_KINDS["cube"])
        yield Finding("idle_cores" if idle else "note", words.format(cores=cores, down=down, across=across, **facts))
    if window.part:
        shares = window.shares.values()
        written = sum(extent(rows) * extent(columns) * kernel.run_count(depth) for rows, columns, depth in shares)
        read = sum(extent(share[0]) * kernel.slot_width(share) for share in shares)
        yield Finding("traffic", _MERGE.format(written=SUM_BYTES * written, read=SUM_BYTES * read))
    if kernel.run:
        longest = range(product.k if window.rounds else window.part or 0)
        yield Finding("traffic", _RUNS.format(run=kernel.run, count=kernel.run_count(longest)))
    size, name = min((product.m, "M"), (product.n, "N"))
    if size < FRACTAL:
        share = product.m * product.n / (product.m16 * product.n16)
        yield Finding("padding", _FRACTALS.format(name=name, size=size, share=share))
    for name, does in zip("AB", bypasses, strict=True):
        if does:
            yield Finding("note", _BYPASS.format(name=name))
    if product.mode == HF32 and product.size == 4:
        yield Finding("note", _HF32)


_WHOLE = Text("Whole blocks", "整块"), Text("Each goes straight to y.", "各块直接写入 y。")
_SHARE = (
    Text("A share of K", "K 的一份"),
    Text(
        "Each cube core writes its float32 partial sums to its own slot of the workspace.",
        "每个 Cube 核把 float32 的部分和写入 workspace 中自己的槽位。",
    ),
)
_ADD_UP = (
    Text("Their vector cores merge", "配对的 Vector 核合并"),
    Text(
        "Each vector core adds some rows of a block's slots in order of K, rounds them and writes y. There are no "
        "atomics across cube cores, so the result is repeatable.",
        "每个 Vector 核按 K 的顺序把一块各槽位中的若干行相加，舍入后写入 y。核间没有原子加，因此结果可复现。",
    ),
)
_LAST_WHOLE = Text(" Meanwhile the cube cores do their last whole block.", "与此同时，各 Cube 核处理最后一个整块。")


def merge_phases(kernel: CubeKernel) -> Iterator[Phase]:
    window = kernel.window
    if not window.part:
        return
    if window.rounds > 1:
        yield Phase(*_WHOLE, range(window.cores))
    yield Phase(*_SHARE, range(len(window.shares)), barrier_after=True)
    slices = [rows for block in window.left_over() for rows in kernel.merge_slices(block)]
    paired = frozenset(vector_core // 2 for vector_core, rows in enumerate(slices) if rows)
    yield Phase(_ADD_UP[0], _ADD_UP[1] + (_LAST_WHOLE if window.rounds else ""), paired, kind="merge")


_KEPT = Text(
    "Big blocks read less, but are too few to share evenly. Of {count:#candidate}, none beats the first, {winner}.",
    "块越大读得越少，但块数太少就分不均匀。{count} 个候选中，没有一个胜过初始的 {winner}。",
)
_BEATEN = Text(
    "Big blocks read less, but are too few to share evenly. {first} (balance {start.balance:.3f}) leads at first, and "
    "{winner} (balance {end.balance:.3f}) wins, with {ratio:.2f} times its cost.",
    "块越大读得越少，但块数太少就分不均匀。起初 {first}（均衡度 {start.balance:.3f}）领先，最终 {winner}"
    "（均衡度 {end.balance:.3f}）胜出，代价是前者的 {ratio:.2f} 倍。",
)


def chart(search: Search) -> Chart:
    def candidate(block: Block) -> Candidate:
        return Candidate(f"{block.m} × {block.n}", block.cost, block.balance)

    leaders, start, end = tuple(map(candidate, search.leaders)), search.leaders[0], search.winner
    facts = {"first": leaders[0].name, "winner": leaders[-1].name, "count": search.count, "start": start, "end": end}
    return Chart(
        Text("The candidate blocks, baseM × baseN", "候选的块（baseM × baseN）"),
        Text("traffic: reads per multiplication, 1/m + 1/n", "搬运量：每次乘法读取的元素数 1/m + 1/n"),
        Text("balance: the useful share of the cube cores' time", "均衡度：各 Cube 核有效时间的占比"),
        tuple(map(candidate, search.candidates())),
        leaders,
        (_BEATEN if len(leaders) > 1 else _KEPT).format(ratio=end.cost / start.cost, **facts),
        (search.bar, Text("starved beyond", "再往右 Cube 就要等数据")) if search.bar > 0 else None,
        (GOOD_BALANCE, Text("good enough", "已足够均衡")) if search.bar > 0 else None,
    )
