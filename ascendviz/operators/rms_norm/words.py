"""The steps and buffers that both families have."""

from ascendviz.core.text import Text
from ascendviz.core.trace import Question

MATRIX = Question(
    "shape",
    Text("What does the tiling see?", "切分看到的是什么？"),
    Text(
        "x {shape} → {layer.rows} × {layer.columns}\npadded = ⌈{layer.columns} / {block}⌉ × {block} = {layer.padded}",
        "x {shape} → {layer.rows} × {layer.columns}\n对齐后 = ⌈{layer.columns} / {block}⌉ × {block} = {layer.padded}",
    ),
    Text(
        "{layer.rows:#row} of {layer.columns}. In UB, each starts on a 32-byte block.",
        "{layer.rows} 行，每行 {layer.columns} 个元素。在 UB 中，每行从 32 字节的边界开始。",
    ),
)
BUDGET = Question(
    "shape",
    Text("How much of UB may it spend?", "UB 有多少可用？"),
    "{ub_bytes} − {reserve} = {budget} B",
    Text("CANN holds back {reserve} B.", "CANN 预留 {reserve} B。"),
)
SHARES = Question(
    "cores",
    Text("How many rows does a core get?", "每个核分到几行？"),
    "block_factor = ⌈{cut.layer.rows} / {cores}⌉ = {cut.per_core}\n"
    "blockDim = ⌈{cut.layer.rows} / {cut.per_core}⌉ = {cut.busy}",
    Text(
        "{cut.per_core:#row} each on {cut.busy:#core}; the last has {cut.on_last_core}. A row never crosses cores.",
        "{cut.busy} 个核，每核 {cut.per_core} 行，最后一个核 {cut.on_last_core} 行。一行不会跨核。",
    ),
)
HOW_LARGE = Text("How large is a tile?", "分块多大？")
ROWS_IN_TILE = Text("Up to {rows:#whole row}; x is read once.", "至多 {rows} 个整行；x 只读一遍。")
CHUNK_IN_TILE = Text(
    "{cut.chunk:#column} of one row, which has {cut.chunks:#chunk}; x is read twice.",
    "一行中的 {cut.chunk} 列，每行 {cut.chunks} 段；x 要读两遍。",
)
SPLIT_IDEA = Text(
    "A row is too long for UB: read it in chunks, once for the sum and once more to scale it.",
    "一行在 UB 中放不下：分段读入，第一遍求和，第二遍缩放。",
)
TOO_SMALL = Text(
    "CANN's tiling breaks down for rows of {columns} with a UB of {ub_bytes} bytes. Use a larger UB or another length.",
    "UB 为 {ub_bytes} 字节、每行 {columns} 个元素时，CANN 的切分无法得出结果。请增大 UB 或改变行长。",
)
PASSES = (
    (
        Text("Sum the squares", "求平方和"),
        Text(
            "Read each row of a group of up to 64 from end to end, and keep only its rstd.",
            "至多 64 行为一组，把每一行从头读到尾，只留下它的 rstd。",
        ),
    ),
    (
        Text("Scale", "缩放"),
        Text(
            "For each chunk, load gamma once, and read, scale and store each row. Store the group's rstd last.",
            "每一段搬入一次 gamma，再逐行读入、缩放、搬出。最后搬出这一组的 rstd。",
        ),
    ),
)
# Each buffer's Chinese name, and what it holds.
BUFFERS = {
    "x": ("", Text("A tile of x.", "x 的一个分块。")),
    "gamma": ("", Text("The factors of a tile's columns.", "分块各列的系数。")),
    "y": ("", Text("The result, waiting to be stored.", "结果，等待搬出。")),
    "rstd": ("", Text("One float for each row, waiting to be stored.", "每行一个浮点数，等待搬出。")),
    "wide x": ("加宽的 x", Text("The tile of x in float32.", "转换为 float32 的 x 分块。")),
    "wide gamma": (
        "加宽的 gamma",
        Text("gamma in float32, with room for a copy for each row.", "转换为 float32 的 gamma，可为每行复制一份。"),
    ),
    "squares": ("平方", Text("The squares, which are summed in place.", "各元素的平方，就地求和。")),
    "x and squares": ("x 与平方", Text("A row of x, and later its squares.", "x 的一行，之后存放它的平方。")),
    "partial sums": ("部分和", Text("The sum of each run of 64 squares.", "每 64 个平方的和。")),
    "row sums": ("行和", Text("Each row's sum of squares.", "每行的平方和。")),
    "lanes": ("通道和", Text("64 running sums for each row.", "每行 64 个累加和。")),
    "chunk sums": ("分段和", Text("The sums of the chunks of a group's rows.", "一组中各行的分段和。")),
    "pair sums": ("成对和", Text("The sums of two loads that make one leaf.", "合成一个叶子的两次搬入之和。")),
    "scratch": ("临时空间", Text("Room for the reduction to work in.", "归约用的临时空间。")),
    **{
        f"level {level}": (f"第 {level} 层", Text("Up to 256 sums of the tree.", "求和树中至多 256 个和。"))
        for level in (1, 2, 3)
    },
}
