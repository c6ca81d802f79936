"""The animation's titles and captions."""

from ascendviz.core.text import Text

TAB = Text("The product", "矩阵乘过程")
SPACE = Text(" ", "")
MATRICES = Text("A, B and y in GM", "GM 中的 A、B 与 y")
PROPORTIONS = Text("the three axes are not to one scale", "三个轴的比例不同")
CUTS = Text(" · hatched: blocks left out", " · 斜线：省略的块")
INSIDE = Text("Inside cube core {core}", "Cube 核 {core} 的内部")
COPIES = Text("the copies of a buffer take turns", "同一缓冲区的各份轮流使用")
ALL_CORES = Text("{noun}s ({count})", "{noun}（{count} 个）")
CROSSED = Text("crossed out: idle", "打叉：空闲")
WORKSPACE = Text("The merge", "合并")
SLOTS = Text("the workspace's slots for {block}", "{block} 在 workspace 中的槽位")
VECTOR_CORE = Text("vector core {core}", "Vector 核 {core}")
STAYS = Text("stays in L1", "常驻 L1")
BOTH = Text("A and B", "A 和 B")
SUMS = Text("{cut.m} × {cut.n} sums, as float32", "{cut.m} × {cut.n} 个 float32 累加和")
SUMMED = Text("{done} of {total} terms added", "已累加 {done} / {total} 项")
TO_Y = Text("y in GM", "GM 中的 y")
THROUGH_UB = Text("a vector core's UB, then y", "Vector 核的 UB，再到 y")
TO_WORKSPACE = Text("its slot of the workspace", "workspace 中自己的槽位")
STRIP = {
    "A": Text(
        "Rows {first} to {last} of A: a whole row of blocks needs them.",
        "A 的第 {first} 到 {last} 行：一整行块都要用。",
    ),
    "B": Text(
        "Columns {first} to {last} of B: a whole column of blocks needs them.",
        "B 的第 {first} 到 {last} 列：一整列块都要用。",
    ),
}

ELEMENT = Text(
    "Each element of y is a row of A times a column of B: {k:#product}, added up.",
    "y 的每个元素都是 A 的一行乘 B 的一列：{k} 个乘积之和。",
)
BLOCKS = Text(
    "Neighbours need the same rows and columns, so y is cut into {down} × {across} blocks of {height} × {width}.",
    "相邻元素用到相同的行和列，所以把 y 切成 {down} × {across} 块，每块 {height} × {width}。",
)
ONE_BLOCK = Text("y is a single block of {height} × {width}.", "y 只有一块，大小为 {height} × {width}。")
FOLLOW = Text(
    " This tile of {noun} {core} needs one strip of A and one of B.", "{noun} {core} 的这个分块需要 A、B 各一条。"
)
FOLLOW_SHARE = Text(
    " For this block, {noun} {core} takes only a share of K.", "对于这一块，{noun} {core} 只负责 K 的一份。"
)

KEEP = Text(
    "All of {operand} fits L1, so the cube core loads it once, with its first tile, and keeps it.",
    "整个 {operand} 放得进 L1，所以 Cube 核在第一个分块时搬入一次，此后常驻。",
)
FIRST_LOAD = Text(
    "The tile takes K in {count:#chunk}. MTE2 loads the first {length} of {names} from GM into L1.",
    "分块把 K 分成 {count} 段。MTE2 把 {names} 的第一段（长 {length}）从 GM 搬入 L1。",
)
NEXT_LOAD = Text(
    "Chunk 2 of {count} goes to another copy in L1. On the chip, this load runs while the Cube works on chunk 1.",
    "第 2 段（共 {count} 段）进入 L1 的另一份缓冲。在芯片上，这次搬入与第 1 段的计算同时进行。",
)
LAST_LOAD = Text(
    "The copies in L1 go on taking turns, up to chunk {count}, the last.",
    "L1 的各份缓冲继续轮流使用，直到最后的第 {count} 段。",
)
MOVE = Text(
    "MTE1 moves one step, {length} of K, from L1 into L0A and L0B, where the Cube can reach it.",
    "MTE1 把一步的数据（K 方向长 {length}）从 L1 搬到 L0A 和 L0B，供 Cube 读取。",
)
FIRST_STEP = Text("One Cube instruction multiplies the two slices.", "一条 Cube 指令把这两片相乘。")
FROM_ZERO = Text(" The sums in L0C start from zero.", "L0C 中的累加从 0 开始。")
FROM_BIAS = Text(" The sums in L0C start from the bias.", "L0C 中的累加从 bias 开始。")
NEXT_STEP = Text(
    "Step {number} of {count} uses the other halves of L0A and L0B, and adds to the same sums, which stay in L0C.",
    "第 {number} 步（共 {count} 步）使用 L0A、L0B 的另一半，累加到同一组和上；这些和一直留在 L0C。",
)
LATER_STEPS = Text("The Cube adds this chunk to the sums, in {count:#step}.", "Cube 分 {count} 步把这一段累加进去。")
DRAIN = Text("Fixpipe drains L0C into y, rounding to y's dtype.", "Fixpipe 把 L0C 搬出到 y，同时舍入为 y 的类型。")
DRAIN_TO_UB = Text(
    "y's rows are unaligned, so Fixpipe drains L0C into UB, and a vector core writes y from there.",
    "y 的各行未对齐，所以 Fixpipe 先把 L0C 搬到 UB，再由 Vector 核写入 y。",
)
DRAIN_SHARE = Text(
    "These sums are only partial, so Fixpipe drains them, as float32, into the workspace.",
    "这些只是部分和，所以 Fixpipe 把它们以 float32 搬出到 workspace。",
)
MORE_RUNS = Text(
    " That was the first of {count} runs of K; each later one is added to it atomically.",
    "这是 K 的 {count} 段累加中的第一段，其余各段依次用原子加叠加上去。",
)
MORE_PASSES = Text(
    " L0C holds only part of the tile, so the loop runs {count} times, and loads the strip of {operand} each time.",
    "L0C 只放得下分块的一部分，所以循环要做 {count} 遍，每遍都重新搬入 {operand} 的条带。",
)

ORDER = Text(
    "Blocks are numbered down bands of 4 rows, and each band runs back the way that the one before came.",
    "各块按 4 行一带、逐列向下编号，相邻两带的方向相反。",
)
ORDER_OF_ONE_BAND = Text(
    "Blocks are numbered down each column, so that consecutive ones lie close together.",
    "各块逐列向下编号，使编号相邻的块位置也靠近。",
)
IN_TURN = Text("block i → cube core i mod {cores}, in full rounds", "完整的各轮中：第 i 块 → Cube 核 i mod {cores}")
ROUND = Text("Round {number} of {count}: ", "第 {number} 轮（共 {count} 轮）：")
SKIPPED = Text(" (Skipped before it: {count:#round}.)", "（略过了此前的 {count} 轮。）")
IDLE = Text(" That leaves {count} idle.", "其余 {count} 个空闲。")
WINDOW = Text(
    "the window of {cores} needs {a:#strip} of A and {b} of B.", "{cores}组成的窗口需要 {a} 条 A 和 {b} 条 B。"
)
REUSED = Text(
    " The round before also used {count} of these, so L2 may still hold them.",
    "其中 {count} 条上一轮刚用过，可能还在 L2 中。",
)
STRIPS = Text("{asked} strips are requested, of which {a} + {b} differ", "共请求 {asked} 条，不同的只有 {a} + {b} 条")
FIRST_RESIDENT_ROUND = Text(
    "{cores} load all of {kept}, and each a strip of {other}.", "{cores}各自搬入整个 {kept} 和一条 {other}。"
)
RESIDENT_ROUND = Text(
    "{kept} is already in L1, so the work on {cores} loads only strips of {other}.",
    "{kept} 已在 L1 中，{cores}只需各搬入一条 {other}。",
)
PIECES = Text(
    "with only {left:#block} left, each is cut {down} × {across}, into pieces of {height} × {width} for {cores}.",
    "只剩 {left} 块，于是每块切成 {down} × {across} 片（每片 {height} × {width}），分给 {cores}。",
)
SHARES = Text(
    "y has only {left:#block}, so K is cut in {parts}, for {cores}. A stripe stands for a share of the whole block.",
    "y 只有 {left} 块，于是把 K 切成 {parts} 份，分给 {cores}。每道条纹代表对整块的一份部分和。",
)
HYBRID_SHARES = Text(
    "K is cut in {parts} for the {left:#block} left over, a stripe for each share. They come before the last whole "
    "blocks, so that the merge can overlap those.",
    "剩下的 {left} 块沿 K 切成 {parts} 份，每道条纹代表一份。它们排在最后的整块之前，使合并能与整块的计算重叠。",
)
VECTOR_ROUND = Text(
    "the tiles go to {cores}, which multiply in UB, a step of K at a time.",
    "{cores}各处理一个分块，在 UB 中沿 K 逐步相乘。",
)
MERGE = Text(
    "After a barrier, a block's {parts} slots are added in order of K and rounded once, by {helpers:#vector core} with "
    "up to {rows:#row} each.",
    "全核同步之后，由 {helpers} 个 Vector 核（每个至多 {rows} 行）按 K 的顺序把一块的 {parts} 个槽位相加，只舍入一次。",
)
READS = Text(
    "bytes read / minimum = {reads} / {least} = {ratio:.2f}", "读取的字节数 / 最小值 = {reads} / {least} = {ratio:.2f}"
)
