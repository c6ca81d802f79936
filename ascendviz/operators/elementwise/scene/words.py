"""The animation's titles and captions."""

from ascendviz.core.text import Text

TAB = Text("The function", "函数曲线")
TITLE = Text("{op}: a tile goes through the function", "{op}：一个分块经过函数")
HELD = Text("drawn for {names} = 1", "按 {names} = 1 绘制")
IN_TILE = Text(
    "Some elements of core {tile.core}, tile {tile.index}", "核 {tile.core} 的分块 {tile.index} 中的几个元素"
)
UNTILED = Text("Some elements", "其中几个元素")
OWN_VALUES = Text("the case's own values · shape {shape}", "取自用例的值 · 形状 {shape}")
SAMPLE_VALUES = Text("sample values · shape {shape}", "示例值 · 形状 {shape}")
POSITION = Text("flat index", "一维下标")

UB = Text("One core's UB: {ub_bytes} B, to scale", "一个核的 UB：{ub_bytes} B（按比例）")
BUFFERS = Text(
    "{cut.graph.buffers} buffers, each of {cut.length} elements × {cut.graph.widest} B",
    "{cut.graph.buffers} 个缓冲区，每个为 {cut.length} 个元素 × {cut.graph.widest} B",
)
HATCHED_BUFFERS = BUFFERS + Text(
    " · hatched: room that a narrower type leaves empty", " · 斜线：较窄的类型用不到的空间"
)
KEPT_BACK = Text("kept back: {graph.extra_bytes} B", "预留：{graph.extra_bytes} B")
SLOT = Text("{buffer.title}, {buffer.bytes} B: {buffer.holds}", "{buffer.title}，{buffer.bytes} B：{buffer.holds}")
COSTS = Text("The more an element costs, the shorter the tile", "每个元素占得越多，分块就越短")
COST = Text("buffers × bytes, for one element", "每个元素：缓冲区数 × 字节数")
LENGTH = Text("elements in a tile", "分块的元素数")
COST_LINE = Text(
    "{dtypes}: {graph.cost} B for an element, so {length} elements in a tile",
    "{dtypes}：每个元素 {graph.cost} B，分块为 {length} 个元素",
)

EMPTY = Text("There is nothing to compute.", "没有可计算的元素。")
LOAD = Text(
    "Core {tile.core} copies its tile {tile.index} into UB: {count:#element} of {names}.",
    "核 {tile.core} 把分块 {tile.index} 搬入 UB：{names} 的 {count} 个元素。",
)
NO_LOAD = Text(
    "The result is a constant, so core {tile.core} loads nothing.", "结果是常数，核 {tile.core} 无需搬入数据。"
)
WIDEN = Text(
    "The graph widens {graph.dtype} to {graph.widest} bytes in UB, so every buffer must be that wide.",
    "计算图在 UB 中把 {graph.dtype} 加宽到 {graph.widest} 字节，因此每个缓冲区都得有这么宽。",
)
WIDEN_TO_FLOAT32 = Text(
    "The graph widens {graph.dtype} to float32 in UB, so every buffer needs 4 bytes for each element.",
    "计算图在 UB 中把 {graph.dtype} 转成 float32，因此每个缓冲区都要按每元素 4 字节分配。",
)
THROUGH = Text(
    "{argument} = {x} goes through the function and gives {result}, whatever its neighbours are.",
    "{argument} = {x} 经过函数得到 {result}，与相邻元素无关。",
)
THROUGH_WITH_OTHERS = Text(
    "At {argument} = {x} the curve is {height}; with {others}, the result is {result}.",
    "曲线在 {argument} = {x} 处为 {height}；结合 {others}，结果为 {result}。",
)
STORE = Text(
    "The results leave as {graph.out_dtype}, for the same places in {output}.",
    "结果以 {graph.out_dtype} 搬出，写到 {output} 的相同位置。",
)
STORE_COPY = Text(
    "No value changes, so the tile leaves for {output} straight from the input's buffer.",
    "数值没有变化，分块直接从输入的缓冲区搬出到 {output}。",
)
OTHER_SET = Text(
    "Even and odd tiles have buffers of their own, so that copying one can overlap the work on another.",
    "偶数、奇数分块各有一套缓冲区，一个分块的搬运可以与另一个的处理重叠。",
)
SUMMARY = Text(
    "An element takes {cut.graph.widest} B in each of {cut.graph.buffers} buffers, "
    "so a full tile has {cut.length} elements.",
    "每个元素在 {cut.graph.buffers} 个缓冲区中各占 {cut.graph.widest} B，因此完整的分块有 {cut.length} 个元素。",
)
SUMMARY_WORKING = Text(
    "⌊{room} / {cut.graph.cost}⌋ = {fitting}, rounded down to a multiple of {cut.graph.align}: {cut.length}",
    "⌊{room} / {cut.graph.cost}⌋ = {fitting}，向下对齐到 {cut.graph.align} 的倍数：{cut.length}",
)
