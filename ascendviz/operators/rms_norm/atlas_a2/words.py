"""The templates of Atlas A2 and A3, and the steps that choose among them."""

from ascendviz.core.record import Template
from ascendviz.core.text import Text
from ascendviz.core.trace import Question
from ascendviz.operators.rms_norm.words import CHUNK_IN_TILE, HOW_LARGE, ROWS_IN_TILE, SPLIT_IDEA

MERGE_N = Template(
    "merge_n",
    (2,),
    Text("On Atlas A2 and A3: a row has at most 2,000 elements.", "Atlas A2、A3：一行至多 2,000 个元素。"),
    Text(
        "Many short rows in a tile, so that each instruction works on all.",
        "一个分块含多个短行，每条指令同时处理它们。",
    ),
)
NORMAL = Template(
    "normal",
    (0,),
    Text(
        "On Atlas A2 and A3: a longer row of up to 12,288 elements (10,240 in float32); with mixed dtypes, one "
        "that fits UB.",
        "Atlas A2、A3：更长的行，至多 12,288 个元素（float32 为 10,240）；类型混合时，以 UB 放得下为限。",
    ),
    Text("One whole row at a time; gamma stays in UB.", "一次处理一整行，gamma 常驻 UB。"),
)
SINGLE_ROW = Template(
    "single_row",
    (3,),
    Text(
        "On Atlas A2 and A3: mixed dtypes, and a row fits UB only at 14 bytes a column.",
        "Atlas A2、A3：类型混合，且每列只用 14 字节时 UB 才放得下一行。",
    ),
    Text("One whole row at a time, and its squares reuse the buffer of x.", "一次处理一整行，平方复用 x 的缓冲区。"),
)
SPLIT_D = Template("split_d", (1,), Text("On Atlas A2 and A3: any longer row.", "Atlas A2、A3：更长的行。"), SPLIT_IDEA)

_WHOLE, _SPLIT = Text("Take one row at a time.", "一次处理一行。"), Text("Read each row in chunks.", "每行分段读入。")
IS_SHORT = Question(
    "template",
    Text("Are rows short enough to share a tile?", "行是否短到可以多行合成一个分块？"),
    "{padded} {answer:≤|>} {most}",
    yes=Text("One instruction can step from row to row.", "一条指令就能逐行跨步处理。"),
    no=Text("The step from row to row would not fit an instruction.", "行间步长超出了指令的范围。"),
    picks=(MERGE_N.name,),
)
IS_MIXED = Question(
    "template",
    Text("Is gamma wider than x?", "gamma 的类型比 x 宽吗？"),
    "gamma: {layer.gamma_bytes} B, x: {layer.x_bytes} B",
    yes=Text("The limits follow from the size of UB.", "上限由 UB 的大小算出。"),
    no=Text("The limit is a constant, whatever the UB.", "上限是常数，与 UB 无关。"),
    needs=(SINGLE_ROW.name,),
)
WITHIN_CAP = Question(
    "template",
    Text("Is a row within that limit?", "一行在此上限之内吗？"),
    "{padded} {answer:≤|>} {cap}",
    yes=_WHOLE,
    no=_SPLIT,
    picks=(NORMAL.name,),
)
_NEED = "{cost} × {padded} + 512 = {need} B {answer:<|≥} {budget} B"
ROW_FITS = Question(
    "template",
    Text("Does a whole row fit UB?", "UB 放得下一整行吗？"),
    _NEED,
    yes=_WHOLE,
    no=Text("Try with one buffer fewer.", "少用一个缓冲区再试。"),
    picks=(NORMAL.name,),
)
LEAN_ROW_FITS = Question(
    "template",
    Text("Does it fit if the squares reuse the buffer of x?", "让平方复用 x 的缓冲区，放得下吗？"),
    _NEED,
    yes=_WHOLE,
    no=_SPLIT,
    picks=(SINGLE_ROW.name,),
)
ROWS = Question(
    "tile",
    HOW_LARGE,
    Text("row_factor = ⌊{budget} / {cost} B a row⌋ = {rows}", "row_factor = ⌊{budget} / 每行 {cost} B⌋ = {rows}"),
    ROWS_IN_TILE,
)
ONE_ROW = Question(
    "tile",
    HOW_LARGE,
    "ub_factor = {length}",
    Text(
        "One whole row, in buffers of {length} elements; x is read once.",
        "一整行，缓冲区长 {length} 个元素；x 只读一遍。",
    ),
)
LONGEST_CHUNK = Question(
    "tile", HOW_LARGE, "ub_factor = ⌊({budget} − 2,560) / 16 / 16⌋ × 16 = {cut.chunk}", CHUNK_IN_TILE
)
_EVEN = Text(
    "chunks = ⌈{columns} / {cap}⌉ = {fewest}\nub_factor = ⌈{columns} / {fewest} / 16⌉ × 16 = {even}",
    "段数 = ⌈{columns} / {cap}⌉ = {fewest}\nub_factor = ⌈{columns} / {fewest} / 16⌉ × 16 = {even}",
)
_LOWERED = Text("lowered until no chunk is under 16 columns = {cut.chunk}", "减小到没有不足 16 列的段 = {cut.chunk}")
EVEN_CHUNK = Question("tile", HOW_LARGE, _EVEN, CHUNK_IN_TILE)
LOWERED_CHUNK = Question("tile", HOW_LARGE, _EVEN + "\n" + _LOWERED, CHUNK_IN_TILE)
