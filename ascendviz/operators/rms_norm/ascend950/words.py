"""The templates of Ascend 950, and the steps that choose between them."""

from ascendviz.core.record import Template
from ascendviz.core.text import Text
from ascendviz.core.trace import Question
from ascendviz.operators.rms_norm.words import CHUNK_IN_TILE, HOW_LARGE, ROWS_IN_TILE, SPLIT_IDEA

FULL_LOAD = Template(
    "regbase_full_load",
    (5000,),
    Text(
        "On Ascend 950: a row has at most 16,384 elements, and fits UB.",
        "Ascend 950：一行至多 16,384 个元素，且 UB 放得下。",
    ),
    Text(
        "Several whole rows in a tile, double buffered; the arithmetic stays in registers.",
        "一个分块含若干整行，使用双缓冲；计算都在寄存器中完成。",
    ),
)
SPLIT_D = Template(
    "regbase_split_d", (2001,), Text("On Ascend 950: any longer row.", "Ascend 950：更长的行。"), SPLIT_IDEA
)

_SPLIT = Text("Read each row in chunks.", "每行分段读入。")
SUM_REACHES = Question(
    "template",
    Text("Can the kernel sum a whole row in one go?", "kernel 能一次求出一整行的和吗？"),
    "{padded} {answer:≤|>} {most}",
    yes=Text("Its two levels of 128 sums reach that far.", "两级求和、每级 128 个，足够覆盖一行。"),
    no=_SPLIT,
    needs=(FULL_LOAD.name,),
)
ROW_FITS = Question(
    "template",
    Text("Does a whole row fit UB beside gamma?", "除 gamma 外，UB 还放得下一整行吗？"),
    Text(
        "room = {budget} − 2,048 − {gamma} = {room} B\nfit = ⌊{room} / {cost} B a row⌋ = {fit}",
        "余量 = {budget} − 2,048 − {gamma} = {room} B\n可放行数 = ⌊{room} / 每行 {cost} B⌋ = {fit}",
    ),
    yes=Text("There is room for {fit:#row}, with two copies of x and of y.", "x、y 各留两份，放得下 {fit} 行。"),
    no=_SPLIT,
    picks=(FULL_LOAD.name,),
)
ROWS = Question("tile", HOW_LARGE, "ub_factor = min({fit}, {per_core}) = {rows}", ROWS_IN_TILE)
CHUNK = Question(
    "tile",
    HOW_LARGE,
    Text(
        "fit = ⌊({budget} − {fixed}) / {cost} B a column⌋ = {fit}\nub_factor = the power of two in it = {cut.chunk}",
        "可放列数 = ⌊({budget} − {fixed}) / 每列 {cost} B⌋ = {fit}\nub_factor = 向下取 2 的幂 = {cut.chunk}",
    ),
    CHUNK_IN_TILE,
)
