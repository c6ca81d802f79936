"""The eleven templates, their keys, and the questions that choose among them."""

from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

from ascendviz.core.record import InnerLoop, KeyField, Pipeline, Stage, Template
from ascendviz.core.text import Text
from ascendviz.core.trace import Question
from ascendviz.operators.mat_mul_v3.ascend950.chips import L2_RATE
from ascendviz.operators.mat_mul_v3.ascend950.cuts import Operand
from ascendviz.operators.mat_mul_v3.ascend950.kernel import jobs
from ascendviz.operators.mat_mul_v3.ascend950.words import compared

WORKSPACE_BYTES = 20 * 2**20

_WEIGHTS = {"level": 1, "transA": 16, "transB": 64, "model": 4096, "load": 65_536, "out": 1_048_576}
_MEANINGS = {
    "level": {1: Text("vector cores", "Vector 核"), 2: Text("cube cores", "Cube 核")},
    "transA": {0: Text("x1 is [M, K]", "x1 为 [M, K]"), 1: Text("x1 is [K, M]", "x1 为 [K, M]")},
    "transB": {0: Text("x2 is [K, N]", "x2 为 [K, N]"), 1: Text("x2 is [N, K]", "x2 为 [N, K]")},
    "model": {
        0: Text("plain", "基本"),
        1: Text("stream-K", "stream-K"),
        2: Text("K is 0", "K 为 0"),
        3: Text("short sums", "分段求和"),
        4: Text("dot products", "逐个点积"),
        6: Text("K in runs", "K 分段"),
        7: Text("stream-K, in runs", "stream-K 且分段"),
    },
    "load": {0: Text("nothing stays", "无常驻"), 1: Text("A stays", "A 常驻"), 2: Text("B stays", "B 常驻")},
    "out": {
        0: Text("direct", "直接写出"),
        1: Text("by 1 vector core", "经 1 个 Vector 核"),
        2: Text("by 2 vector cores", "经 2 个 Vector 核"),
    },
}


class Key(NamedTuple):
    level: int
    transposes_a: int = 0
    transposes_b: int = 0
    model: int = 0
    load: int = 0
    out: int = 0

    @property
    def value(self) -> int:
        return sum(part * weight for part, weight in zip(self, _WEIGHTS.values(), strict=True))

    def fields(self) -> Iterator[KeyField]:
        for (name, weight), part in zip(_WEIGHTS.items(), self, strict=True):
            yield KeyField(name, part * weight, _MEANINGS[name][part])


def _keys(
    level: int = 2, models: tuple[int, ...] = (0,), load: int = 0, outs: tuple[int, ...] = (0,)
) -> tuple[int, ...]:
    parts = product((0, 1), (0, 1), models, outs)
    return tuple(sorted(Key(level, a, b, model, load, out).value for a, b, model, out in parts))


_PIPELINE = Pipeline(
    (
        Stage(Text("to L1 · MTE2", "到 L1 · MTE2"), "load"),
        Stage(Text("to L0 · MTE1", "到 L0 · MTE1"), "move"),
        Stage(Text("multiply · Cube", "矩阵乘 · Cube"), "multiply"),
        Stage(Text("drain · Fixpipe", "搬出 · Fixpipe"), "store"),
    ),
    loop=InnerLoop(
        jobs,
        memories=("L1", "L0A", "L0C"),
        costs={"load_rate": L2_RATE, "store_rate": L2_RATE},
        basis=Text(
            "The defaults keep the ratios that CANN's tiling itself assumes: L2 passes 100 B while the Cube multiplies "
            "two 16 × 16 fractals, and full float32 is 16 times slower. move_rate is our own choice.",
            "默认值沿用 CANN 切分自身假设的比例：Cube 完成一次 16 × 16 分形乘法的时间内 L2 传输 100 B，"
            "完整精度的 float32 慢 16 倍。move_rate 是本项目自定的。",
        ),
    ),
)


def _cube(name: str, keys: tuple[int, ...], when: Text, idea: Text) -> Template:
    return Template(name, keys, when, idea, _PIPELINE, "cube")


K_ZERO = Template(
    "k_zero",
    (Key(1, model=2).value,),
    Text("K is 0.", "K 为 0。"),
    Text("There is nothing to multiply, so vector cores write zeros.", "没有可乘的数，由 Vector 核写出 0。"),
    Text("Nothing is loaded or computed.", "不搬入，也不计算。"),
)
TO_MUL = Template(
    "to_mul",
    _keys(1, (3,)),
    Text("High-precision float32, and M or N is 1.", "高精度 float32，且 M 或 N 为 1。"),
    Text(
        "Vector cores multiply and add up in many short sums, which is more accurate.",
        "由 Vector 核相乘，并分成许多短的和来累加，精度更高。",
    ),
)
TO_MULTI_MUL = Template(
    "to_multi_mul",
    (Key(1, 0, 1, 4).value,),
    Text("High-precision float32, only x2 transposed, and no bias.", "高精度 float32，仅 x2 转置，且没有 bias。"),
    Text(
        "Vector cores compute each element as the dot product of two rows, in short sums.",
        "由 Vector 核把每个元素算作两行的点积，并分成短的和来累加。",
    ),
)
STREAM_K = _cube(
    "stream_k",
    _keys(models=(1, 7), outs=(0, 2)),
    Text(
        "K is long, and y has blocks for at most half the cube cores.", "K 很长，而 y 的块数至多够一半的 Cube 核使用。"
    ),
    Text(
        "Several cube cores share the K of each block, and vector cores add up their partial sums.",
        "多个 Cube 核分担每一块的 K，再由 Vector 核把部分和相加。",
    ),
)
HYBRID_STREAM_K = _cube(
    "hybrid_stream_k",
    _keys(models=(1, 7)),
    Text(
        "K is long, M and N are multiples of 256, and the last round would idle at least half the cube cores.",
        "K 很长，M、N 是 256 的倍数，且最后一轮至少有一半的 Cube 核空闲。",
    ),
    Text(
        "Full rounds take whole blocks; only the blocks left over have their K shared out.",
        "完整的各轮处理整块，只有剩下的块才沿 K 分给多个核。",
    ),
)
A_FULL_LOAD = _cube(
    "a_full_load",
    _keys(load=1),
    Text(
        "Loads are the bottleneck, A fits ¾ of L1, and there are more columns of blocks than cube cores.",
        "瓶颈在搬入，A 放得进 L1 的 ¾，且块的列数多于 Cube 核数。",
    ),
    Text(
        "Each cube core loads A once and keeps it in L1, while strips of B pass by.",
        "每个 Cube 核只搬入一次 A 并常驻 L1，B 按条带流过。",
    ),
)
B_FULL_LOAD = _cube(
    "b_full_load",
    _keys(load=2),
    Text(
        "Loads are the bottleneck, B fits ¾ of L1, and there are more rows of blocks than cube cores.",
        "瓶颈在搬入，B 放得进 L1 的 ¾，且块的行数多于 Cube 核数。",
    ),
    Text(
        "Each cube core loads B once and keeps it in L1, while strips of A pass by.",
        "每个 Cube 核只搬入一次 B 并常驻 L1，A 按条带流过。",
    ),
)
B_FULL_LOAD_FIXPIPE = _cube(
    "b_full_load_fixpipe",
    _keys(load=2, outs=(1, 2)),
    Text("As b_full_load, with a short K and unaligned rows of y.", "同 b_full_load，且 K 较短、y 的行未对齐。"),
    Text(
        "B stays in L1; results go to UB, and vector cores do the unaligned writes.",
        "B 常驻 L1；结果先进入 UB，由 Vector 核完成非对齐的写出。",
    ),
)
WINDOW_FIXPIPE = _cube(
    "window_fixpipe",
    _keys(outs=(1, 2)),
    Text("K is short, and y has many blocks and unaligned rows.", "K 较短，y 的块很多且各行未对齐。"),
    Text(
        "The sliding window; results go to UB, and vector cores do the unaligned writes.",
        "滑动窗口；结果先进入 UB，由 Vector 核完成非对齐的写出。",
    ),
)
WINDOW_SPLIT_K = _cube(
    "window_split_k",
    _keys(models=(6,)),
    Text("float32 without HF32, and K is at least 2,048.", "未启用 HF32 的 float32，且 K 不小于 2,048。"),
    Text(
        "One cube core still does all of a block's K, but in runs of 1,024, to limit rounding error.",
        "一块的整个 K 仍由一个 Cube 核完成，但每 1,024 分为一段，以减小舍入误差。",
    ),
)
WINDOW = _cube(
    "window",
    _keys(),
    Text("No other template applies.", "其他模板都不适用。"),
    Text(
        "Blocks are dealt in a sliding window (CANN's ASWT), so that cube cores share strips of A and B in L2.",
        "按滑动窗口（CANN 的 ASWT）分配各块，使各 Cube 核在 L2 中共用 A、B 的条带。",
    ),
)
TEMPLATES = (
    K_ZERO,
    TO_MUL,
    TO_MULTI_MUL,
    STREAM_K,
    HYBRID_STREAM_K,
    A_FULL_LOAD,
    B_FULL_LOAD,
    B_FULL_LOAD_FIXPIPE,
    WINDOW_FIXPIPE,
    WINDOW_SPLIT_K,
    WINDOW,
)
RESIDENT: dict[str, Operand] = {A_FULL_LOAD.name: "A", B_FULL_LOAD.name: "B", B_FULL_LOAD_FIXPIPE.name: "B"}


def _precision(facts: Any) -> Text:
    words = Text("{p.size} B elements, opImplMode = {p.mode}", "元素 {p.size} B，opImplMode = {p.mode}")
    return words.format(p=facts.p)


def _deep(f: Any) -> str:
    return (
        f"up(K, 256)·{f.p.size} B = {compared(f.length, '≥', f.least)}\n"
        f"⌈M/{f.side}⌉·⌈N/{f.side}⌉ = {compared(f.blocks, '≤', f.half)}"
    )


def _wasteful(f: Any) -> str:
    return (
        f"M, N mod 256 = {f.p.m % 256}, {f.p.n % 256}\nK·{f.p.size} B = {compared(f.p.k * f.p.size, '≥', 8192)}\n"
        f"⌈M/256⌉·⌈N/256⌉ = {compared(f.blocks, '>', f.cores)}\n"
        f"{f.blocks:,} mod {f.cores} = {f.blocks % f.cores} {'∈' if 1 <= f.blocks % f.cores <= f.half else '∉'} "
        f"1…{f.half}"
    )


def _starved(f: Any) -> Text:
    block, bar = f.search.winner, f.search.bar
    words = Text(
        "cost 1/{b.m} + 1/{b.n} = {b.cost:.5f} {sign} bar {bar:.5f}",
        "代价 1/{b.m} + 1/{b.n} = {b.cost:.5f} {sign} 门槛 {bar:.5f}",
    )
    return words.format(b=block, sign=">" if block.cost > bar else "≤", bar=bar)


def _ragged(f: Any) -> str:
    return (
        f"K = {compared(f.p.k, '≤', 256)}\nM = {compared(f.p.m, '≥', 256)}\n"
        f"{f.down:,}·{f.across:,} = {compared(f.down * f.across, '>', f.cores)}\n"
        f"N·{f.p.size} B = {compared(f.row, '>', 256)}\n{f.row:,} mod 128 = {f.row % 128}"
    )


def _keeps_a(f: Any) -> str:
    return (
        f"⌈N/baseN⌉ = {compared(f.across, '>', f.cores)}\n{compared(f.need, '≤', f.most)} B\n"
        f"K = {compared(f.p.k, '>', 128)}" + f", ⌈M/baseM⌉ = {f.down:,}" * (f.p.k <= 128)
    )


IS_EMPTY = Question(
    "template",
    Text("Is K zero?", "K 为 0 吗？"),
    "K = {p.k}",
    yes=Text("y is all zeros.", "y 全为 0。"),
    no=Text("There is something to multiply.", "需要做乘法。"),
    picks=(K_ZERO.name,),
)
IS_PRECISE = Question(
    "template",
    Text("Is it float32 with opImplMode 4?", "是 float32 且 opImplMode 为 4 吗？"),
    _precision,
    yes=Text(
        "Vector cores add more accurately, where they can do the job.", "只要条件允许，就交给累加更精确的 Vector 核。"
    ),
    no=Text("The Cube does the work.", "由 Cube 计算。"),
    needs=(TO_MUL.name, TO_MULTI_MUL.name),
)
IS_VECTOR = Question(
    "template",
    Text("Is y a single row or column?", "y 只有一行或一列吗？"),
    "M = {p.m}, N = {p.n}",
    yes=Text("It is a matrix times a vector.", "这是矩阵乘向量。"),
    no=Text("Both operands are matrices.", "两个操作数都是矩阵。"),
    picks=(TO_MUL.name,),
)
ARE_ROWS = Question(
    "template",
    Text("Is only x2 transposed, with no bias?", "仅 x2 转置，且没有 bias 吗？"),
    lambda f: f"transpose = {f.p.transposes_a}, {f.p.transposes_b}\nbias = {bool(f.p.bias_size)}",
    yes=Text("Each element is a dot product of two rows.", "每个元素都是两行的点积。"),
    no=Text("The Cube does the work after all.", "仍由 Cube 计算。"),
    picks=(TO_MULTI_MUL.name,),
)
IS_DEEP = Question(
    "template",
    Text("Is K long, and y too small for half the cube cores?", "K 很长，而 y 小得至多够一半 Cube 核用吗？"),
    _deep,
    yes=Text("Only sharing out K can fill the chip.", "只有沿 K 切分才能用满芯片。"),
    no=Text("Cut y, not K.", "切 y，不切 K。"),
    picks=(STREAM_K.name,),
)
IS_WASTEFUL = Question(
    "template",
    Text(
        "Do whole 256² blocks with a long K half-fill the last round?",
        "y 恰为整数个 256² 的块、K 很长，且最后一轮至多半满吗？",
    ),
    _wasteful,
    yes=Text("Share out K, for that round's blocks only.", "仅对这一轮的块沿 K 切分。"),
    no=Text("Search for the best block.", "搜索最合适的块。"),
    picks=(HYBRID_STREAM_K.name,),
)
IS_STARVED = Question(
    "template",
    Text("Do the best block's loads outlast its arithmetic?", "最优块的搬入比计算更耗时吗？"),
    _starved,
    yes=Text("The Cube starves; a resident operand may help.", "Cube 在等数据，让一个操作数常驻 L1 可能划算。"),
    no=Text("The Cube stays fed.", "Cube 不必等数据。"),
    needs=tuple(RESIDENT),
)
IS_RAGGED = Question(
    "template",
    Text("Does writing y dominate, in unaligned rows?", "写出 y 是主要开销，且各行未对齐吗？"),
    _ragged,
    yes=Text("Leave such rows to the vector cores.", "这样的行交给 Vector 核写出。"),
    no=Text("Fixpipe writes y itself.", "由 Fixpipe 直接写出 y。"),
    picks=(B_FULL_LOAD_FIXPIPE.name, WINDOW_FIXPIPE.name),
)
KEEPS_A = Question(
    "template",
    Text("Is A needed repeatedly, and does it fit ¾ of L1?", "A 会被反复用到，且放得进 L1 的 ¾ 吗？"),
    _keeps_a,
    yes=Text("Load it once.", "只搬入一次。"),
    no=Text("A is streamed.", "A 分块流入。"),
    picks=(A_FULL_LOAD.name,),
)
KEEPS_B = Question(
    "template",
    Text("Is B needed repeatedly, and does it fit ¾ of L1?", "B 会被反复用到，且放得进 L1 的 ¾ 吗？"),
    lambda f: f"⌈M/baseM⌉ = {compared(f.down, '>', f.cores)}\n{compared(f.need, '≤', f.most)} B",
    yes=Text("Load it once.", "只搬入一次。"),
    no=Text("B is streamed.", "B 分块流入。"),
    picks=(B_FULL_LOAD.name, B_FULL_LOAD_FIXPIPE.name),
)
IS_LONG_SUM = Question(
    "template",
    Text("Is it a long sum of float32, without HF32?", "是未启用 HF32 的 float32 长累加吗？"),
    lambda f: _precision(f) + f"\nK = {compared(f.p.k, '≥', 2048)}",
    yes=Text("Add it up in runs, to limit rounding error.", "分段累加，以减小舍入误差。"),
    no=Text("One sum does.", "一次累加到底。"),
    picks=(WINDOW_SPLIT_K.name,),
)
