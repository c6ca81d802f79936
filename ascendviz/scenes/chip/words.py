"""The sentences of the chip view."""

from ascendviz.core.plan import Plan
from ascendviz.core.text import Text

TITLE = Text(": the chip at work", "：芯片如何工作")
TITLE_OF_CORE = Text(": inside {noun} {core}", "：{noun} {core} 的内部")
MODEL = Text("the pace is the pipeline model's, not a measurement", "节奏来自流水线模型，不是实测")
NO_MODEL = Text(
    "this template has no pipeline model, so tiles are paced by size", "此模板没有流水线模型，节奏按分块大小示意"
)
SAMPLED = Text("≈: estimated from some of the tiles", "≈：由部分分块估算")
GM = Text("Global memory", "全局内存（GM）")
IN_GM = Text("in global memory, which all cores share", "位于所有核共用的全局内存")
NO_INPUT = Text("No reads are listed.", "没有列出读入。")
NO_OUTPUT = Text("Nothing is written.", "不写出任何数据。")
PARTIAL = Text("partial results", "部分结果")
PARTIAL_HOLDS = Text("Each core's partial results wait here to be merged.", "各核的部分结果在此等待合并。")
SOME_CORES = Text(" · the first {count} and the last are drawn", " · 画出前 {count} 个和最后一个")
LOADED, STORED = Text("bytes loaded", "已搬入字节"), Text("bytes stored", "已搬出字节")
TILES_DONE, MODEL_TIME = Text("tiles done", "已完成分块"), Text("model time", "模型时间")
UB_IN, UB_OUT = Text("UB: in", "UB：输入"), Text("UB: out", "UB：输出")
READ, WORK, WRITE = Text("read", "读取"), Text("work", "计算"), Text("write", "写出")
VECTOR_SUM = Text("Σ on its vector cores", "Σ：由 Vector 核完成")
WAITS = Text("waiting", "等待")
IDLE, BARRIER = Text("idle", "空闲"), Text("barrier: all wait", "全核同步：全部等待")
ALL_CORES = Text("← all cores", "← 所有核")
SCALAR = Text("Scalar: issues instructions to the queues", "Scalar：向各队列发射指令")
TO_SCALE = Text("Its memories and their buffers, to scale", "它的存储及其中的缓冲区（按比例）")
MEMORY = Text("{name} · {size} B · {share} used", "{name} · {size} B · 已用 {share}")

START = Text(
    "The tensors lie in global memory, and the work is cut into {tiles:#tile} for {cores}.",
    "张量位于全局内存，工作被切成 {tiles} 个分块，交给 {cores}。",
)
DARK = Text(" The dark ones get none.", "暗色的核没有分到。")
START_OF_CORE = Text("{Core} {core} has {tiles:#tile} to do.", "{Core} {core} 要处理 {tiles} 个分块。")
NO_TILES = Text("There are no tiles, so nothing travels.", "没有分块，因此没有数据搬运。")
NO_TILES_ON_CORE = Text("{Core} {core} gets no tiles, so it stays dark.", "{Core} {core} 没有分到分块，一直空闲。")
FIRST_LOAD = Text(
    "A core computes only on what is in its own UB, so it first loads a tile from global memory.",
    "核只能计算自己 UB 中的数据，所以先从全局内存搬入一个分块。",
)
FIRST_COPY = Text("A core loads a tile from global memory into its own UB.", "核把一个分块从全局内存搬入自己的 UB。")
ONLY_TILE = Text(
    "The tile goes through the core and back. With one tile, there is nothing to overlap.",
    "分块经过核再写回。只有一个分块，没有可重叠的对象。",
)
TWO_BUFFERS = Text(
    "Double buffering: the next tile loads into one buffer while the core works on the other.",
    "双缓冲：核在处理一个缓冲区时，下一个分块已在搬入另一个。",
)
ONE_BUFFER = Text(
    "With a single buffer, the next tile cannot load until this one has left it.",
    "只有一个缓冲区：当前分块离开之前，下一个无法搬入。",
)
LOOP = Text(
    "Chunks stream through L1 and L0 into the Cube. The sums grow in L0C, and leave when the tile is done.",
    "数据逐段经 L1、L0 流入 Cube。累加和在 L0C 中增长，分块算完后搬出。",
)
NO_LOADS = Text("A core makes each tile in its UB, and stores it.", "核在自己的 UB 中生成每个分块，再搬出。")
UNMODELLED = Text("Each busy core works through its tiles, one after another.", "每个有任务的核依次处理自己的分块。")
SKIP = Text(
    "Fast-forward: the same goes on, tile after tile, up to {tiles} on one core.",
    "快进：同样的过程逐块重复，单个核最多 {tiles} 个分块。",
)
LAST = Text("The last tiles go through, and the buffers empty.", "最后的分块通过，缓冲区逐渐清空。")
TAIL = Text("A tail is shorter than a full tile, so it is done sooner.", "尾块比完整分块短，因此更早完成。")
JOINED = Text(
    "Several cores hold parts of one result. They store to the same place, where the parts are joined.",
    "多个核各持有同一结果的一部分。它们写到同一位置，在那里合并。",
)
EARLY = Text(
    "Some cores have finished. The kernel lasts as long as its busiest core.",
    "有的核已经完成。算子的耗时取决于最忙的核。",
)
EARLY_AT_BARRIER = Text("Cores that have finished wait at the barrier.", "已完成的核在全核同步处等待。")
CORE_DONE = Text("This core has finished, and waits for the others.", "该核已经完成，等待其他核。")
AT_BARRIER = Text(
    "A barrier: no core goes on until every launched core has come here.",
    "全核同步：所有已启动的核都到达之后，才能继续。",
)
PHASE = Text(
    "{name}, on {cores}. This phase is not timed or counted.", "{name}，由 {cores}执行。此阶段不计时，也不计数。"
)
MERGE = Text(
    "{name}: the partial results are read back and joined.",
    "{name}：读回部分结果并合并。",
)
DONE = Text("Done: {tiles:#tile} on {busy} of {cores}.", "完成：{cores}中的 {busy} 个处理了 {tiles} 个分块。")
DONE_ON_CORE = Text(
    "Done: {noun} {core} has worked through {tiles:#tile}.", "完成：{noun} {core} 处理了 {tiles} 个分块。"
)
_BUSY = Text("{noun} {core}: {tiles:#tile}", "{noun} {core}：{tiles} 个分块")
_NOT_LAUNCHED = Text("{noun} {core}: not launched", "{noun} {core}：未启动")


def about_core(plan: Plan, core: int) -> Text:
    line = _BUSY if core < plan.block_dim else _NOT_LAUNCHED
    return line.format(noun=plan.core_noun, core=str(core), tiles=plan.tile_counts[core])
