"""The templates and the steps of the tiling, in words."""

from typing import Any

from ascendviz.core.dtypes import ELEMENT_BYTES
from ascendviz.core.text import Text, joined
from ascendviz.core.trace import Question
from ascendviz.operators.broadcast.graphs import NARROW_DTYPES
from ascendviz.operators.frameworks.buffers import room

_ONE_AXIS = Text(
    "All axes fuse into one: each input is as large as the output, or a single element.",
    "所有轴合成一个：每个输入要么与输出一样大，要么只有一个元素。",
)
# When each is chosen, and its idea.
TEMPLATES = {
    "one_dim_advance": (
        _ONE_AXIS,
        Text(
            "The tensor is one row, and a core takes at least two tiles. 16 bytes of tiling data are enough.",
            "张量视为一行，每个核至少取两个分块。tiling data 只需 16 字节。",
        ),
    ),
    "one_dim": (
        _ONE_AXIS,
        Text(
            "The tensor is one row. The host sends every count, and the formula's constants.",
            "张量视为一行。Host 侧下发各项计数和公式中的常数。",
        ),
    ),
    "ub_broadcast": (
        Text(
            "A repeated row takes at least 4,096 B; or the first stretched input is of a narrow type, and its rows "
            "are multiples of 32 B.",
            "被重复的行不少于 4,096 B；或第一个被广播的输入是窄类型，且每行为 32 B 的倍数。",
        ),
        Text(
            "A small input is copied as it is, and the vector unit stretches it in UB, into a buffer of its own.",
            "小的输入原样搬入，再由向量单元在 UB 中广播到另一个缓冲区。",
        ),
    ),
    "nddma": (
        Text(
            "Several axes are left, nothing calls for stretching in UB, and a tile has at most 5 axes.",
            "合轴后仍有多个轴，无需在 UB 中广播，且分块至多 5 个轴。",
        ),
        Text(
            "The copy engine stretches a small input on its way into UB, with one command whose stride is 0 there.",
            "搬运引擎用一条步长为 0 的指令，在搬入 UB 的途中完成广播。",
        ),
    ),
    "nddma_loop": (
        Text("As for nddma, but a tile has more than 5 axes.", "同 nddma，但分块超过 5 个轴。"),
        Text(
            "One command walks only 5 axes, so the core issues one for each index of the axes before those.",
            "一条指令只能遍历 5 个轴，因此对更靠前的轴，每个下标各发一条指令。",
        ),
    ),
}


def _fusing(facts: Any) -> str:
    inputs = (f"{name}: {list(facts.fused.dims_of(name))}" for name in facts.member.inputs)
    return f"{facts.member.output}: {list(facts.shape)} → {list(facts.fused.dims)}\n{', '.join(inputs)}"


FUSED = Question(
    "shape",
    Text("Which axes fuse?", "哪些轴可以合并？"),
    _fusing,
    Text(
        "Axes of length 1 are dropped, and neighbours become one if every input has both or lacks both. No data moves.",
        "长度为 1 的轴被去掉；相邻两轴若在每个输入中同有或同无，则合为一个。数据不移动。",
    ),
)
HAS_ONE_AXIS = Question(
    "template",
    Text("Is only one axis left?", "只剩一个轴吗？"),
    "{rank} {answer:=|>} 1",
    yes=Text(
        "Each input is as large as the output, or a single element. For that, this operator has {template}.",
        "每个输入要么与输出一样大，要么只有一个元素。此算子在这种情况下使用 {template}。",
    ),
    no=Text("An input must be stretched along some axes and not along others.", "有输入只在部分轴上需要广播。"),
    picks=("one_dim", "one_dim_advance"),
)
NDDMA_ONLY = Question(
    "template",
    Text("Who stretches the small inputs?", "由谁来广播小的输入？"),
    "{op} → NDDMA",
    Text("The copy engine, as {op} never stretches in UB.", "搬运引擎，因为 {op} 从不在 UB 中广播。"),
)


def _long_row(facts: Any) -> Text | str:
    if not facts.sizes:
        return Text("no stretched input has the last axis", "被广播的输入都不含最后一个轴")
    name, sign = max(facts.sizes, key=facts.sizes.get), "≥" if facts.answer else "<"
    return f"{name}: {facts.row:,} × {facts.sizes[name]} B = {facts.row * facts.sizes[name]:,} B {sign} 4,096 B"


def _narrow_row(facts: Any) -> Text | str:
    if facts.dtype not in NARROW_DTYPES:
        return Text("{name} is {dtype}", "{name} 为 {dtype}").format(name=facts.name, dtype=facts.dtype)
    size = ELEMENT_BYTES[facts.dtype]
    return f"{facts.name}, {facts.dtype}: {facts.row:,} × {size} B mod 32 = {facts.row * size % 32}"


HAS_LONG_ROW = Question(
    "template",
    Text("Does an input repeat a row of at least 4,096 B?", "是否有输入要重复不少于 4,096 B 的行？"),
    _long_row,
    yes=Text(
        "It would fill half of the copy engine's cache, so the vector unit stretches it in UB.",
        "这样的行会占去搬运引擎缓存的一半，因此由向量单元在 UB 中广播。",
    ),
    no=Text("The copy engine could stretch every input.", "各输入都可以由搬运引擎广播。"),
    forces=("ub_broadcast",),
)
IS_NARROW = Question(
    "template",
    Text(
        "Has the first stretched input 1- or 2-byte numbers, in rows that are multiples of 32 B?",
        "第一个被广播的输入是否为 1 或 2 字节的数，且每行为 32 B 的倍数？",
    ),
    _narrow_row,
    yes=Text(
        "Registers repeat such rows cheaply, so it is stretched in UB.", "寄存器重复这样的行很省，因此在 UB 中广播。"
    ),
    no=Text(
        "The copy engine stretches it (NDDMA), which takes no buffer and no vector work.",
        "由搬运引擎广播（NDDMA），不占缓冲区，也不用向量计算。",
    ),
    picks=("ub_broadcast",),
)
ONE_COMMAND = Question(
    "tile",
    Text("Can one command of the copy engine cover a tile?", "搬运引擎的一条指令能覆盖一个分块吗？"),
    "{cut.depth} {answer:≤|>} 5",
    yes=Text(
        "A command walks up to 5 axes, and the tile has {cut.depth}.",
        "一条指令至多遍历 5 个轴，分块有 {cut.depth} 个。",
    ),
    no=Text(
        "The tile has {cut.depth} axes, so the core loops over those before the last 5.",
        "分块有 {cut.depth} 个轴，最后 5 个之前的轴由核循环处理。",
    ),
    picks=("nddma",),
)


def _slots(facts: Any) -> Text:
    graph = facts.graph
    terms = [Text("2 × {n} in + 2 × 1 out", "2 × {n} 个输入 + 2 × 1 个输出").format(n=graph.loads)]
    for count, kind in (
        (graph.loads * facts.in_ub, Text(" stretched", " 个广播结果")),
        (graph.temps, Text(" temporary", " 个中间结果")),
        (graph.spare_buffers, Text(" spare", " 个备用")),
    ):
        terms += [str(count) + kind] if count else []
    return joined(" + ", terms) + f" = {facts.slots}"


SLOTS = Question(
    "tile",
    Text("How many buffers share UB?", "UB 要分成多少个缓冲区？"),
    _slots,
    Text(
        "{slots}, all of one size, with {graph.widest} B for an element: the widest type in the graph.",
        "{slots} 个，大小相同；按计算图中最宽的类型，每个元素占 {graph.widest} B。",
    ),
)
RESERVE = Question(
    "tile",
    Text("How much UB is kept back?", "UB 中要预留多少？"),
    "{graph.extra_bytes} B",
    lambda facts: (
        Text("It is scratch for the error function.", "留作误差函数的临时空间。")
        if facts.graph.variant == "erf"
        else Text(
            "It is a data cache, as integer division runs as SIMT threads.",
            "留作数据缓存，因为整数除法以 SIMT 线程执行。",
        )
    ),
)


def _most(facts: Any) -> str:
    space, graph = room(facts.ub_bytes, facts.graph.extra_bytes), facts.graph
    return (
        f"⌊{space} / ({facts.slots} × {graph.widest})⌋ = {facts.fitting:,}\n"
        f"⌊{facts.fitting:,} / {facts.align}⌋ × {facts.align} = {facts.most:,}"
    )


_CAPACITY = Text("How many elements can a buffer hold?", "一个缓冲区能放多少个元素？")
IN_LINES = Question(
    "tile", _CAPACITY, _most, Text("{most}, in whole lines of {line} B.", "{most} 个，为整数个 {line} B。")
)
IN_REGISTERS = Question(
    "tile",
    _CAPACITY,
    _most,
    Text(
        "{most}, which fill whole 256-byte registers even in the narrowest type, of {graph.narrowest:#byte}.",
        "{most} 个，即使按最窄的类型（{graph.narrowest} 字节）也能填满整数个 256 字节的寄存器。",
    ),
)
IS_TINY = Question(
    "tile",
    Text("Is there less than a line of 512 B for each core?", "每个核分到的是否不足 512 B？"),
    "{size} {answer:<|≥} {cores} × {line}",
    yes=Text(
        "A tile has {line} elements, as no copy is shorter than a line.", "分块取 {line} 个元素，一次搬运不短于 512 B。"
    ),
    no=Text("Every core could have a tile.", "每个核都能分到分块。"),
)
IS_SMALL = Question(
    "tile",
    Text("Is there less than a full buffer for each core?", "每个核分到的是否不足一个缓冲区？"),
    "{size} {answer:<|≥} {cores} × {most}",
    yes=Text("Tiles are shortened, to reach more cores.", "缩短分块，以用上更多的核。"),
    no=Text("A tile fills its buffers, with {most} elements.", "分块占满缓冲区，有 {most} 个元素。"),
)
_SHORTER = Text("How long is a tile, then?", "那么分块多长？")
EVEN_LENGTH = Question(
    "tile",
    _SHORTER,
    "⌊{size} / {cores} / {align}⌋ × {align} = {length}",
    Text("{length} elements: about one tile for each core of the chip.", "{length} 个元素：芯片上每个核约一个分块。"),
)
LEAVES_MOST_IDLE = Question(
    "tile",
    Text(
        "Would such tiles use fewer than half of the cores, with more than 8 KiB of buffers?",
        "按这样的分块，用到的核是否不足一半，且缓冲区合计超过 8 KiB？",
    ),
    lambda facts: (
        f"{facts.cut.busy} {'<' if facts.cut.busy < facts.half else '≥'} {facts.half}\n"
        f"{facts.in_use:,} B {'>' if facts.in_use > 8192 else '≤'} 8,192 B"
    ),
    yes=Text("Tiles are shortened, aiming at half of the cores.", "缩短分块，以用上一半的核为目标。"),
    no=Text("A tile fills its buffers, with {cut.capacity} elements.", "分块占满缓冲区，有 {cut.capacity} 个元素。"),
)
HALF_LENGTH = Question(
    "tile",
    _SHORTER,
    "max(min({most}, {halved}), {least}) = {length}",
    Text(
        "{length} elements. Half of the cores would take {halved} each, and about 8 KiB of buffers hold {least}.",
        "{length} 个元素。一半的核均分时每核 {halved} 个，约 8 KiB 的缓冲区能放 {least} 个。",
    ),
)
FLAT_TILES = Question(
    "tile",
    Text("How many tiles are there?", "共有多少个分块？"),
    "⌈{cut.size} / {cut.length}⌉ = {cut.tiles}",
    Text(
        "{cut.tiles}; the last has {cut.last_piece:#element}.", "{cut.tiles} 个，最后一个有 {cut.last_piece} 个元素。"
    ),
)
FILLS_CORES = Question(
    "tile",
    Text("Would tiles of that size leave cores idle?", "这么大的分块会让核空闲吗？"),
    "{cut.busy} {answer:<|=} {cores}",
    yes=Text("This operator then asks for smaller tiles.", "此算子在这种情况下会缩小分块。"),
    no=Text("The size stays.", "分块大小不变。"),
)
LOWERED = Question(
    "tile",
    Text("How far is the capacity lowered?", "容量降到多少？"),
    "⌈({most} − {steps} × 128) / 128⌉ × 128 = {length}",
    Text(
        "To {length} elements: in steps of 128, while it stays above 512 and gives fewer than {goal} tiles.",
        "{length} 个元素：每次减 128，只要仍大于 512 且分块数少于 {goal}。",
    ),
)


def _split(facts: Any) -> str:
    cut = facts.cut
    fits = f"{' × '.join(f'{size:,}' for size in cut.dims[cut.axis + 1 :]) or 1} ≤ {cut.capacity:,}"
    return fits + f" < {cut.dims[cut.axis]:,} × {cut.inner:,}" * (cut.dims[cut.axis] * cut.inner > cut.capacity)


SPLIT = Question(
    "tile",
    Text("Which axis is split?", "切分哪个轴？"),
    _split,
    Text(
        "Fused axis {cut.axis}. A tile takes whole axes, from the last one outwards, as far as they fit.",
        "合轴后的轴 {cut.axis}。分块从最后一个轴起向外逐个装入整轴，直到放不下。",
    ),
)


def _pieces(facts: Any) -> str:
    cut = facts.cut
    earlier = "".join(f"{size:,} × " for size in cut.dims[: cut.axis])
    return (
        f"ubFormer = ⌊{cut.capacity:,} / {cut.inner:,}⌋ = {cut.length:,}\n"
        f"{earlier}⌈{cut.dims[cut.axis]:,} / {cut.length:,}⌉ = {cut.tiles:,}"
    )


PIECES = Question(
    "tile",
    Text("How large is a tile, and how many are there?", "分块多大，共多少个？"),
    _pieces,
    lambda facts: Text(
        "{cut.tiles:#tile} of up to {shape}. The last piece of the split axis has {cut.last_piece:#position}.",
        "{cut.tiles} 个分块，最大为 {shape}。切分轴的最后一段有 {cut.last_piece} 个位置。",
    ).format(cut=facts.cut, shape=list(facts.cut.tile_shape)),
)
_DEALT = Text("How are the tiles dealt?", "分块如何分给各核？")
_BLOCK_NUM = "\nblockNum = ⌈{cut.tiles} / {cut.per_core}⌉ = {cut.busy}"
_RUNS = Text(
    "blockDim is {cut.busy}. A core takes up to {cut.per_core:#consecutive tile}, and the last has {cut.last_run}.",
    "blockDim 为 {cut.busy}。每个核至多取连续的 {cut.per_core} 个分块，最后一个核有 {cut.last_run} 个。",
)
RUNS = Question("cores", _DEALT, "blockFormer = ⌈{cut.tiles} / {cores}⌉ = {cut.per_core}" + _BLOCK_NUM, _RUNS)
PAIRED_RUNS = Question(
    "cores",
    _DEALT,
    "max(2, ⌈{cut.tiles} / {cores}⌉) = {cut.per_core}" + _BLOCK_NUM,
    _RUNS + Text(" A run is at least 2 long, for double buffering.", "每核至少按 2 个分配，以便双缓冲。"),
)

KEY = Text("The code of {template}.", "{template} 的编号。")
KEY_BY_DEPTH = Text(
    "The code of {template} for a tile of rank {depth}; ranks from 5 on share one.",
    "{template} 在分块为 {depth} 维时的编号；5 维及以上共用一个。",
)
KEY_BASE = Text(
    "The number that {kernel.member.name} gives its {kernel.graph.variant} graph for {kernel.graph.out_dtype}, "
    "times 65,536.",
    "{kernel.member.name} 给 {kernel.graph.out_dtype} 的 {kernel.graph.variant} 计算图的编号，乘以 65,536。",
)
