"""SwiGlu's templates, and the steps of its tiling."""

from ascendviz.core.record import Template
from ascendviz.core.text import Text
from ascendviz.core.trace import Question

DTYPE_KEYS, EMPTY_KEY = {"float32": 0, "float16": 1, "bfloat16": 27}, 100
DTYPE_CODE = Text("CANN's code for {dtype}", "CANN 中 {dtype} 的编号")

EMPTY = Template(
    "empty",
    (EMPTY_KEY,),
    Text("x is empty.", "x 为空。"),
    Text("All cores start, and return at once.", "所有核启动后立即返回。"),
    Text("There is nothing to move.", "没有数据需要搬运。"),
)
SINGLE_BUFFER = Template(
    "single_buffer",
    tuple(DTYPE_KEYS.values()),
    Text(
        "Two buffers would take two rounds, and one buffer gives each core exactly one tile.",
        "双缓冲需要两轮，而单缓冲恰好让每个核分到一个分块。",
    ),
    Text("Larger tiles finish in one round, so there is nothing to overlap.", "分块更大，一轮即可做完，无需重叠。"),
)
DOUBLE_BUFFER = Template(
    "double_buffer",
    tuple(DTYPE_KEYS.values()),
    Text("Every other case.", "其余所有情况。"),
    Text("One tile loads while another is computed.", "计算一个分块的同时搬入下一个。"),
)

MATRIX = Question(
    "shape",
    Text("What does the tiling see?", "切分看到的是什么？"),
    "x {shape}, dim = {dim} → {halves.rows} × 2 × {halves.columns}",
    Text(
        "y is {halves.rows:#row} of {halves.columns}. Each row of x holds a, then b.",
        "y 有 {halves.rows} 行，每行 {halves.columns} 个元素。x 的每一行先放 a，再放 b。",
    ),
)
IS_EMPTY = Question(
    "template",
    Text("Is x empty?", "x 为空吗？"),
    "{halves.rows} × {halves.columns} = {size}",
    yes=Text("There is nothing to do.", "无事可做。"),
    no=Text("Search for a tile.", "搜索分块大小。"),
    picks=(EMPTY.name,),
)
_WHICH_TILE = Text(
    "Which tile is best with {copies:#buffer} for each tensor?", "每个张量用 {copies} 个缓冲区时，哪种分块最好？"
)
_ROOM = Text(
    "room = ⌊{budget} B / {cost} B⌋ in whole blocks = {room}", "容量 = ⌊{budget} B / {cost} B⌋ 按块向下对齐 = {room}"
)
_TILES = Text(
    "tiles = ⌈{halves.rows} / {tile.height}⌉ × ⌈{halves.columns} / {tile.width}⌉ = {tile.tiles}",
    "分块数 = ⌈{halves.rows} / {tile.height}⌉ × ⌈{halves.columns} / {tile.width}⌉ = {tile.tiles}",
)
SEARCH = Question(
    "tile",
    _WHICH_TILE,
    _ROOM + "\n" + _TILES,
    Text(
        "{tile.height} × {tile.width}: of the widths tried, it keeps the most cores busy, with the fewest tiles.",
        "{tile.height} × {tile.width}：在尝试过的宽度中，它用的核最多，其次分块最少。",
    ),
)
FAILED_SEARCH = Question(
    "tile", _WHICH_TILE, _ROOM, Text("No width suits one copy instruction.", "没有一种宽度能用一条指令搬运。")
)
TWO_ROUNDS = Question(
    "template",
    Text("With two buffers, do the tiles take exactly two rounds?", "用双缓冲时，分块恰好需要两轮吗？"),
    Text("rounds = ⌈{tiles} / {cores}⌉ = {rounds}", "轮数 = ⌈{tiles} / {cores}⌉ = {rounds}"),
    yes=Text("Larger tiles might need only one.", "更大的分块也许一轮就够。"),
    no=Text("Keep two buffers.", "保留双缓冲。"),
    needs=(SINGLE_BUFFER.name,),
)
ONE_ROUND = Question(
    "template",
    Text("Does one buffer give each core exactly one tile?", "单缓冲恰好让每个核分到一个分块吗？"),
    Text("{tiles:#tile} on {cores:#core}", "{tiles} 个分块，{cores} 个核"),
    yes=Text("Take the larger tile.", "采用更大的分块。"),
    no=Text("Keep two buffers, and the first tile.", "保留双缓冲和先前的分块。"),
    picks=(SINGLE_BUFFER.name,),
)
DEALT = Question(
    "cores",
    Text("How many cores get a tile?", "多少个核分到分块？"),
    "blockDim = min({tiles}, {cores}) = {busy}",
    Text("Tiles are dealt in turn, like cards, in {rounds:#round}.", "分块像发牌一样轮流分给各核，共 {rounds} 轮。"),
)

NO_EMPTY = Text(
    "x.shape is {shape}, which is empty. Atlas A2 and A3 have no tiling for that; an Ascend 950 has.",
    "x.shape 为 {shape}，是空张量。Atlas A2、A3 没有对应的切分；Ascend 950 有。",
)
NO_TILE = Text(
    "The tiling finds no tile for rows of {columns} in a UB of {ub_bytes} bytes. Use a real chip's UB.",
    "UB 为 {ub_bytes} 字节时，切分找不到适合每行 {columns} 个元素的分块。请使用真实芯片的 UB 大小。",
)

QUEUES = {
    Text("first half", "前一半"): Text("A tile of a, which goes through Swish.", "a 的一个分块，要经过 Swish。"),
    Text("second half", "后一半"): Text("The same tile of b.", "b 的同一分块。"),
    Text("y", "y"): Text("The result, waiting to be stored.", "结果，等待搬出。"),
}
# By the bytes of an element of x.
SCRATCH = {
    2: (
        (Text("wide input", "加宽的输入"), Text("An input, widened to float32.", "转换为 float32 的输入。")),
        (Text("wide result", "加宽的结果"), Text("The result in float32, before rounding.", "舍入前的 float32 结果。")),
    ),
    4: ((Text("ones", "全 1"), Text("A tile of ones, to divide by 1 + exp(−a).", "全为 1 的分块，用作被除数。")),),
}
