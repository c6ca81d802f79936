"""The steps that size a block, and what each buffer holds."""

from operator import ge, gt, le
from typing import Any

from ascendviz.core.text import Text
from ascendviz.core.trace import Question

_RELATIONS = {"≥": (ge, "<"), "≤": (le, ">"), ">": (gt, "≤")}


def compared(value: int, wanted: str, limit: int) -> str:
    """Write a test with the sign that is true.

    >>> compared(4096, "≤", 256)
    '4,096 > 256'
    """
    holds, opposite = _RELATIONS[wanted]
    return f"{value:,} {wanted if holds(value, limit) else opposite} {limit:,}"


def _bound(facts: Any) -> Text:
    if facts.search.is_memory_bound:
        words = Text(
            "Memory-bound: even the ideal block costs {s.ideal_cost:.5f}. The bar starts at 85% of this.",
            "瓶颈在内存：连理想的块也要 {s.ideal_cost:.5f}。门槛的初值取上式的 85%。",
        )
    else:
        words = Text(
            "Enough for the ideal block, at {s.ideal_cost:.5f}. The bar starts at 85% of this.",
            "供得上理想的块（{s.ideal_cost:.5f}）。门槛的初值取上式的 85%。",
        )
    return words.format(s=facts.search)


def _break_even(facts: Any) -> Text:
    search = facts.search
    return Text(
        "L2's rate − first trip from memory − writing y\n= {s.supply:.5f} − {trip:.5f} − {s.writing:.5f} = {even:.5f}",
        "L2 的供给 − 首次从内存读入 − 写出 y\n= {s.supply:.5f} − {trip:.5f} − {s.writing:.5f} = {even:.5f}",
    ).format(s=search, trip=-search.first_trip, even=search.break_even)


BREAK_EVEN = Question(
    "tile",
    Text(
        "How many reads per multiplication can the memory keep up with?",
        "每次乘法读多少个元素，内存才供得上？",
    ),
    _break_even,
    _bound,
)
WINNER = Question(
    "tile",
    Text("Which block best trades traffic against balance?", "哪个块在搬运量与均衡度之间最划算？"),
    Text(
        "{search.count:#candidate}: m in steps of {search.m_step}, n of {search.n_step}\n"
        "cost {search.winner.cost:.5f}, balance {search.winner.balance:.3f}",
        "{search.count} 个候选：m 的步长 {search.m_step}，n 的步长 {search.n_step}\n"
        "代价 {search.winner.cost:.5f}，均衡度 {search.winner.balance:.3f}",
    ),
    Text("{m} × {n}, which cuts y into {down} × {across} blocks.", "{m} × {n}，把 y 切成 {down} × {across} 块。"),
)
EVEN_BLOCKS = Question(
    "tile",
    Text("How large is a block?", "一块有多大？"),
    "baseM = up(⌈{p.m} / {down}⌉, 16) = {m}\nbaseN = up(⌈{p.n} / {across}⌉, 16) = {n}",
    Text("{m} × {n}: even blocks of at most 256 a side.", "{m} × {n}：均匀切分，每边至多 256。"),
)
DEPTH = Question(
    "tile",
    Text("How much of K does one Cube instruction take?", "一条 Cube 指令处理多长的 K？"),
    "⌊{half} B / ({size} B · max({m}, {n}))⌋ = {room}",
    Text(
        "baseK = {k}: what half of L0A or L0B holds, aligned, and at most K.",
        "baseK = {k}：半个 L0A 或 L0B 的容量，对齐后且不超过 K。",
    ),
)
_CHUNK = Text("How much of K does one load into L1 bring?", "一次搬入 L1 的 K 有多长？")
LONGEST_CHUNK = Question(
    "tile",
    _CHUNK,
    "min(4, ⌊{room} / (2·({m} + {n})·{k}·{size})⌋) = {steps}",
    Text(
        "kL1 = {steps} × {k} = {chunk}: as much as two stages allow.",
        "kL1 = {steps} × {k} = {chunk}：两级缓冲所允许的最大值。",
    ),
)
EFFICIENT_CHUNK = Question(
    "tile",
    _CHUNK,
    "kL1 = {steps} × {k} = {chunk}",
    Text(
        "The larger copy is {copy} B. The aim is an aligned one of 48 KiB, as far as K, L1 and 4 steps allow.",
        "较大的一次搬运为 {copy} B。目标是对齐且达到 48 KiB，但受 K、L1 和至多 4 步的限制。",
    ),
)
CHUNK_BESIDE_BIAS = Question(
    "tile",
    _CHUNK,
    "kL1 = 3 × {k} = {chunk}",
    Text("Three steps leave room for the bias.", "取 3 步，给 bias 留出空间。"),
)
STRIP = Question(
    "tile",
    Text("How wide is a strip of {streamed}?", "{streamed} 的条带有多宽？"),
    Text(
        "at most: {searched} (search), {in_l1} (L1), {in_l0c} (L0C), {fair} (one for each cube core)",
        "上限：{searched}（搜索）、{in_l1}（L1）、{in_l0c}（L0C）、{fair}（每个 Cube 核一条）",
    ),
    Text("{strip}, once aligned.", "对齐后为 {strip}。"),
)
LONGER_ROWS = Question(
    "tile",
    Text("How can the strip's short rows be copied faster?", "条带的行太短，怎样搬得更快？"),
    "{fit} × {short} mod 256 ≠ 0",
    Text("Double baseK to {k}, for a strip of {strip}.", "把 baseK 加倍为 {k}，条带宽度为 {strip}。"),
)
STAGES = Question(
    "tile",
    Text("How many stages fit beside the resident operand?", "常驻操作数之外还放得下几级缓冲？"),
    lambda f: f"4 × {f.stage:,} + {f.held:,} = {compared(4 * f.stage + f.held, '≤', f.l1)} B",
    Text("{stages} stages, each with kL1 = {chunk}.", "{stages} 级，每级 kL1 = {chunk}。"),
)


def _last_round(f: Any) -> Text:
    if f.blocks <= f.cores:
        words = Text("One round, on {blocks:#cube core}.", "只有一轮，使用 {blocks} 个 Cube 核。")
    elif not f.left:
        words = Text("Every round is full.", "每一轮都是满的。")
    elif f.down * f.across == 1:
        words = Text(
            "The last round has {left:#block}, which cannot be cut further.", "最后一轮有 {left} 块，无法再切。"
        )
    else:
        words = Text(
            "The last round has {left:#block}, cut {down} × {across} to occupy idle cube cores.",
            "最后一轮有 {left} 块，各切成 {down} × {across} 片，分给空闲的 Cube 核。",
        )
    return words.format(**vars(f))


_SHARING = Text("How do the cube cores share the work?", "各 Cube 核如何分工？")
LAST_ROUND = Question(
    "cores",
    _SHARING,
    lambda f: f"{f.blocks:,} = {f.blocks // f.cores:,} × {f.cores} + {f.blocks % f.cores}",
    _last_round,
)
PARTS = Question(
    "cores",
    _SHARING,
    "skSingleCoreK = ⌈{total} / ⌊{cores} / {shared}⌋⌉ = {part}",
    Text("A shared block's K goes to {parts:#cube core}.", "每个被分担的块，其 K 分给 {parts} 个 Cube 核。"),
)
ZEROS = Question(
    "cores",
    Text("What does each vector core write?", "每个 Vector 核写出多少？"),
    "⌈{total} / {cores}⌉ = {length}",
    Text("A run of {length:#zero}.", "连续的 {length} 个 0。"),
)
SHORT_SUMS = Question(
    "tile",
    Text("How much of y and of K does UB hold?", "UB 放得下多长的 y 和 K？"),
    "⌈{total} / {cores}⌉ = {fair}\n5·{length}·{depth} + {rows}·{length} ≤ {room}",
    Text(
        "{tiles:#tile} of {length:#element}, each taking K in {steps:#step} of {depth}.",
        "{tiles} 个分块，每块 {length} 个元素；K 分 {steps} 步，每步 {depth}。",
    ),
)
FEW_BLOCKS = Question(
    "tile",
    Text("Would 64 × 64 blocks leave vector cores idle?", "64 × 64 的块会让 Vector 核空闲吗？"),
    lambda f: f"{f.down:,}·{f.across:,} = {compared(f.down * f.across, '≥', f.cores)}",
    yes=Text("Make the blocks smaller, then squarer.", "把块缩小，再调得更接近正方形。"),
    no=Text("Keep them.", "保持不变。"),
)
DOT_PRODUCTS = Question(
    "cores",
    Text("How do the vector cores share the work?", "各 Vector 核如何分工？"),
    "baseM × baseN = {m} × {n}",
    Text("{blocks:#block}, dealt in turn to {busy:#vector core}.", "{blocks} 块，轮流分给 {busy} 个 Vector 核。"),
)

ALL_OF_A = Text("All of A, {p.m} × {p.k}, loaded once.", "整个 A（{p.m} × {p.k}），只搬入一次。")
ALL_OF_B = Text("All of B, {p.k} × {p.n}, loaded once.", "整个 B（{p.k} × {p.n}），只搬入一次。")
ALL_OF_BIAS = Text("The whole bias, loaded once.", "整个 bias，只搬入一次。")
CHUNK_OF_A = Text("A chunk of A: {cut.m} × {cut.chunk}.", "A 的一段：{cut.m} × {cut.chunk}。")
CHUNK_OF_B = Text("A chunk of B: {cut.chunk} × {cut.n}.", "B 的一段：{cut.chunk} × {cut.n}。")
BIAS_OF_BLOCK = Text("The bias of a block's {cut.n} columns.", "一块中 {cut.n} 列的 bias。")
STEP_OF_A = Text("One instruction's A: {cut.m} × {cut.k}.", "一条指令的 A：{cut.m} × {cut.k}。")
STEP_OF_B = Text("One instruction's B: {cut.k} × {cut.n}.", "一条指令的 B：{cut.k} × {cut.n}。")
SUMS = Text("{cut.m} × {cut.n} sums, as float32.", "{cut.m} × {cut.n} 个 float32 累加和。")
BIAS_TABLE = Text("The bias as float32, from which the sums start.", "float32 的 bias，是累加的初值。")
DRAINED = Text(
    "{rows} rows of y, on their way out through a paired vector core.", "y 的 {rows} 行，经配对的 Vector 核写出。"
)
TO_MUL_BUFFERS = (
    ("vector", "向量", 2, Text("A step of the vector, repeated for each element.", "向量的一段，按元素个数重复。")),
    ("matrix", "矩阵", 2, Text("A step of the matrix.", "矩阵的一段。")),
    ("sums", "累加和", 1, Text("Products, added up over the steps.", "各步乘积的累加和。")),
)
ROWS = (("y", Text("The tile's results.", "本分块的结果。")), ("bias", Text("The tile's bias.", "本分块的 bias。")))
ROWS_OF_A = Text("64 values of each of the block's rows of A.", "本块所需 A 的各行，每行 64 个数。")
ROWS_OF_B = Text("64 values of each of the block's columns of B.", "本块所需 B 的各列，每列 64 个数。")
PARTIAL_SUMS = Text(
    "The block's sums; even and odd steps are added up apart.", "本块的累加和；奇数步与偶数步分开累加。"
)
