"""The templates, the steps of the tiling and its buffers, in words."""

from typing import Any

from ascendviz.core.record import Template
from ascendviz.core.text import Text
from ascendviz.core.trace import Question
from ascendviz.operators.frameworks.buffers import room

ALWAYS = Text("Always: the template is fixed for each operator.", "总是如此：每个算子的模板是固定的。")
UNLESS_EMPTY = Text("The tensor has at least one element.", "张量至少有一个元素。")
IDEAS = {
    "full": Text(
        "The host works out every share and loop, and sends them all in 80 bytes.",
        "Host 侧算好各核的份额和循环次数，用 80 字节全部下发。",
    ),
    "compact": Text(
        "The host sends only the size, the cores and the tile's length, in 16 bytes; each core derives the rest.",
        "Host 侧只用 16 字节下发元素数、核数和分块长度，其余由各核自行推出。",
    ),
    "compact_scalars": Text(
        "The host sends the size, the cores, the tile's length and some constants; each core derives the rest.",
        "Host 侧下发元素数、核数、分块长度和公式中的常数，其余由各核自行推出。",
    ),
    "handwritten": Text(
        "It shares the tiling, but its loop is written by hand and keeps intermediate values in registers.",
        "切分与框架相同，但循环是手写的，中间结果留在寄存器里。",
    ),
}
EMPTY = Template(
    "empty",
    (0,),
    Text("The tensor has no elements.", "张量没有元素。"),
    Text("One core is launched, and gets no tiling data.", "启动一个核，不下发 tiling data。"),
    Text("An empty tensor has nothing to load or store.", "空张量没有可搬运的数据。"),
)


def _product(facts: Any) -> str:
    return (
        f"dim0 = {' × '.join(map(str, facts.shape))} = {facts.size:,}" if facts.shape[1:] else f"dim0 = {facts.size:,}"
    )


def _selectors(facts: Any) -> str:
    return ", ".join([f"{name} = {value!r}" for name, value in facts.attrs.items()] or facts.inputs)


FLATTENED = Question(
    "shape",
    Text("How many elements are there?", "共有多少个元素？"),
    _product,
    Text("One row of {size:#element}; the shape plays no other part.", "视为一行 {size} 个元素，形状不再起作用。"),
)
IS_EMPTY = Question(
    "template",
    Text("Is the tensor empty?", "张量为空吗？"),
    "dim0 = {size}",
    yes=Text("There is nothing to cut.", "没有可切分的数据。"),
    no=Text("It is cut as usual.", "照常切分。"),
    picks=("empty",),
)
FIXED_TEMPLATE = Question(
    "template",
    Text("Which template does {op} use?", "{op} 使用哪个模板？"),
    "{op} → {template}",
    Text(
        "{template}, whatever the shape. Elementwise templates all cut alike, and differ only in what the host sends.",
        "{template}，与形状无关。逐元素框架各模板的切法相同，区别只在 Host 侧下发的内容。",
    ),
)
VARIANT = Question(
    "template",
    Text("Which of its graphs runs?", "运行哪一张计算图？"),
    _selectors,
    Text("The {variant.name} variant. {variant.reason}", "{variant.name} 变体。{variant.reason}"),
)
_COST = Text("How much UB does one element need?", "一个元素需要多少 UB？")
_BUFFERS = Text(
    "buffers = 2 × {graph.loads} in + 2 × {graph.stores} out + {graph.temps} temporary = {graph.buffers}\n"
    "{graph.buffers} × {graph.widest} B = {graph.cost} B",
    "缓冲区数 = 2 × {graph.loads} 个输入 + 2 × {graph.stores} 个输出 + {graph.temps} 个中间结果 = {graph.buffers}\n"
    "{graph.buffers} × {graph.widest} B = {graph.cost} B",
)
COST = Question(
    "tile",
    _COST,
    _BUFFERS,
    Text(
        "{graph.cost} B. What is copied in or out has two buffers, and what is only computed has one.",
        "{graph.cost} B。搬入、搬出的数据各有两个缓冲区，中间结果只有一个。",
    ),
)
WIDENED_COST = Question(
    "tile",
    _COST,
    _BUFFERS,
    Text(
        "{graph.cost} B. The graph widens {graph.dtype} to {graph.widest} bytes in UB, and every buffer is sized for "
        "the widest type.",
        "{graph.cost} B。计算图在 UB 中把 {graph.dtype} 加宽到 {graph.widest} 字节，而每个缓冲区都按最宽的类型分配。",
    ),
)
_KEPT_BACK = Text("How much UB is kept back?", "UB 中要预留多少？")
RESERVE = Question(
    "tile",
    _KEPT_BACK,
    "{graph.extra_bytes} B",
    Text("It is scratch for library routines.", "留作库函数的临时空间。"),
)
SIMT_RESERVE = Question(
    "tile",
    _KEPT_BACK,
    "122,880 + 32,768 = {graph.extra_bytes} B",
    Text(
        "Scratch for library routines, and a data cache, as the arithmetic runs as SIMT threads. The host declares "
        "its local memory as UB less that cache.",
        "库函数的临时空间，加上数据缓存（计算以 SIMT 线程执行）。Host 侧声明的本地内存是 UB 减去该缓存。",
    ),
)
LENGTH = Question(
    "tile",
    Text("How long is a tile?", "分块多长？"),
    lambda facts: (
        f"⌊{room(facts.ub_bytes, facts.graph.extra_bytes)} / {facts.graph.cost}⌋ = {facts.fitting:,}\n"
        f"ubFormer = ⌊{facts.fitting:,} / {facts.graph.align}⌋ × {facts.graph.align} = {facts.length:,}"
    ),
    Text(
        "{length} elements: the most that fit in whole 256-byte registers of the narrowest type, which has "
        "{graph.narrowest:#byte}. The tensor's size plays no part.",
        "{length} 个元素：在放得下的前提下，按最窄的类型（{graph.narrowest} 字节）填满整数个 256 字节的寄存器。"
        "与张量大小无关。",
    ),
)
WANTED = Question(
    "cores",
    Text("How many cores are worth starting?", "值得启动多少个核？"),
    "coreNum = min({cores}, ⌈{cut.size} × {cut.graph.narrowest} B / 4,096 B⌉) = {cut.wanted}",
    Text(
        "{cut.wanted:#core}: one for each 4 KiB of the narrowest type, as far as the chip has them.",
        "{cut.wanted} 个核：按最窄的类型计，每 4 KiB 一个核，不超过芯片的核数。",
    ),
)
SHARE = Question(
    "cores",
    Text("How long is a core's share?", "每个核的份额多长？"),
    "blockFormer = ⌈{cut.size} / {cut.wanted} / 512⌉ × 512 = {cut.share}",
    Text(
        "{cut.share} elements: an equal part, rounded up so that every share starts on a cache line.",
        "{cut.share} 个元素：均分后向上对齐，使每份都从缓存行边界开始。",
    ),
)
BUSY = Question(
    "cores",
    Text("How many cores does that leave?", "实际用到多少个核？"),
    "blockNum = ⌈{cut.size} / {cut.share}⌉ = {cut.busy}",
    Text(
        "blockDim is {cut.busy}, and the last core has {cut.tail.elements:#element}.",
        "blockDim 为 {cut.busy}，最后一个核有 {cut.tail.elements} 个元素。",
    ),
)
_TILES = Text("How many tiles does a core have?", "每个核有多少个分块？")
_TAIL_LOOP = "{cut.tail.elements} = {cut.tail.full} × {cut.length} + {cut.tail.last}"
LOOPS = Question(
    "cores",
    _TILES,
    "{cut.share} = {cut.former.full} × {cut.length} + {cut.former.last}\n" + _TAIL_LOOP,
    Text(
        "The last core has {cut.tail.tiles:#tile}, and each one before it has {cut.former.tiles}.",
        "最后一个核有 {cut.tail.tiles} 个分块，前面的核各有 {cut.former.tiles} 个。",
    ),
)
EQUAL_LOOPS = Question(
    "cores",
    _TILES,
    _TAIL_LOOP,
    Text("Every core that works has {cut.tail.tiles:#tile}.", "每个工作的核都有 {cut.tail.tiles} 个分块。"),
)

KEY = Text(
    "The number that {op} gives its {graph.variant} graph for {graph.dtype}; each operator numbers its own.",
    "{op} 给 {graph.dtype} 的 {graph.variant} 计算图的编号；各算子自行编号。",
)
TOO_LARGE = Text(
    "a shape of at most {most} elements, past which CANN's own arithmetic overflows",
    "不超过 {most} 个元素的形状，否则 CANN 自身的运算会溢出",
)
