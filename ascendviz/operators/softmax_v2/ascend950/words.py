"""The five templates, the steps that choose among them, and their buffers."""

from typing import Any

from ascendviz.core.record import Template
from ascendviz.core.text import Text
from ascendviz.core.trace import Question, Topic

AR_SMALL_R = Template(
    "ar_small_r",
    (500,),
    Text(
        "Rows of at most 16, fewer than 5 or more than 160 to a core, without batch invariance.",
        "每行至多 16 个元素，每核不足 5 行或多于 160 行，且未要求批不变性。",
    ),
    Text(
        "A short row would leave most of a register idle, so the load transposes, and each lane gets a row of its own.",
        "短行会让寄存器的大部分通道空闲，所以搬入时转置，让每个通道各管一行。",
    ),
)
AR_FULL_LOAD = Template(
    "ar_full_load",
    (1000,),
    Text("Other rows of at most 16,384 that fit UB.", "其余至多 16,384 个元素、且 UB 放得下的行。"),
    Text("Whole rows stay in UB for the maximum, the sum and the result.", "整行留在 UB 中，依次求最大值、和与结果。"),
)
AR_RECOMPUTE = Template(
    "ar_recompute",
    (2000,),
    Text("Any longer row.", "更长的行。"),
    Text(
        "A row streams through UB in chunks three times: for the maximum, the sum and the result.",
        "一行分段流过 UB 三遍，分别求最大值、和与结果。",
    ),
)
ARA_FULL_LOAD = Template(
    "ara_full_load",
    (10000,),
    Text("An inner axis, whose columns fit UB.", "沿非末尾的轴归一化，且 UB 放得下整列。"),
    Text(
        "Neighbouring columns are neighbours in memory, so each gets a lane. A strip of whole columns stays in UB.",
        "相邻的列在内存中也相邻，所以每列各占一个通道。由整列组成的条带留在 UB 中。",
    ),
)
ARA_RECOMPUTE = Template(
    "ara_recompute",
    (20000,),
    Text("Any longer column.", "更长的列。"),
    Text(
        "A strip of columns streams through UB in chunks of 128 three times: for the maximum, the sum and the result.",
        "条带按每段 128 个值流过 UB 三遍，分别求最大值、和与结果。",
    ),
)

_LINES = Text(
    "R is the axis that is normalised; A and Q are the products of the sizes before and after it.",
    "R 是被归一化的轴；A 和 Q 分别是它前、后各维的乘积。",
)
_SINGLES = Text("The axis has length 1, so every element counts as a column.", "该轴长度为 1，所以每个元素各算一列。")
SHAPE = Question(
    "shape",
    Text("What does the tiling see?", "切分看到的是什么？"),
    "{shape} → A × R × Q = {layer.a} × {layer.r} × {layer.q}",
    lambda facts: _LINES if facts.layer.r > 1 else _SINGLES,
)
_COLUMNS = Text("They are columns: their values lie {q} apart.", "它们是列：相邻的值相隔 {q} 个元素。")
_BATCH_OF_ONE = Text(
    "Under batch invariance a trailing 1 may be a batch of one, so they count as columns.",
    "要求批不变性时，末尾的 1 可能是大小为 1 的批，所以按列处理。",
)


def _not_rows(facts: Any) -> Text:
    return _COLUMNS.format(q=facts.layer.q) if facts.layer.q > 1 else _BATCH_OF_ONE


ROW_WISE = Question(
    "template",
    Text("Are the values that are normalised together a row?", "一起归一化的那些值是一行吗？"),
    "Q = {layer.q}",
    yes=Text("They lie side by side in memory.", "它们在内存中连续存放。"),
    no=_not_rows,
    needs=(AR_SMALL_R.name, AR_FULL_LOAD.name, AR_RECOMPUTE.name),
)
_UNTURNED = Text("Rows are not transposed.", "不对行做转置。")
IS_SHORT = Question(
    "template",
    Text("Is a row very short?", "一行很短吗？"),
    "R = {length} {answer:≤|>} {most}",
    yes=Text("It would fill few of a register's 64 lanes.", "它只能占用寄存器 64 个通道中的几个。"),
    no=_UNTURNED,
    needs=(AR_SMALL_R.name,),
)
MAY_COUNT_ROWS = Question(
    "template",
    Text("May the number of rows decide?", "可以根据行数选择模板吗？"),
    "deterministic_level {answer:<|=} 3",
    yes=Text("Batch invariance is not asked for.", "未要求批不变性。"),
    no=Text("A row's result may not depend on how many others there are.", "一行的结果不得取决于还有多少行。"),
    needs=(AR_SMALL_R.name,),
)
FEW_OR_MANY = Question(
    "template",
    Text("Are there very few rows, or very many?", "行数很少或很多吗？"),
    "5 × {cores} = {few}\n160 × {cores} = {many}",
    yes=Text("A = {rows} lies outside these bounds.", "A = {rows}，在这两个界限之外。"),
    no=Text("A = {rows} lies between these bounds.", "A = {rows}，在这两个界限之间。"),
    needs=(AR_SMALL_R.name,),
)
SUM_REACHES = Question(
    "template",
    Text("Can the kernel sum a whole row in one go?", "kernel 能一次求出一整行的和吗？"),
    "R = {length} {answer:≤|>} 128 × 128 = 16,384",
    yes=Text("Its two stages of sums reach that far.", "两级求和足够覆盖一行。"),
    no=Text("The row must go in chunks.", "这一行必须分段处理。"),
    needs=(AR_FULL_LOAD.name,),
)


def _fit_question(template: Template, text: Text, each: Text, topic: Topic = "template") -> Question:
    working = Text(
        "fit = ⌊{{room.budget}} B / ({{room.step}} × {{room.each}} B {each})⌋ = {{room.fit}}",
        "可放份数 = ⌊{{room.budget}} B / ({{room.step}} × {each} {{room.each}} B)⌋ = {{room.fit}}",
    )
    yes = Text(
        "It fits {room.fit:#time}, with every copy that the kernel needs.", "连同所需的各份副本，放得下 {room.fit} 份。"
    )
    no = Text("UB cannot hold every copy that the kernel needs.", "UB 放不下 kernel 所需的各份副本。")
    return Question(topic, text, working.format(each=each), yes=yes, no=no, picks=(template.name,))


_ROW, _ELEMENT, _COLUMN = Text("a row", "每行"), Text("an element", "每个元素"), Text("a column", "每列")
GROUP_FITS = _fit_question(AR_SMALL_R, Text("Does a group of 64 rows fit UB?", "UB 放得下一组 64 行吗？"), _ROW)
ROW_FITS = _fit_question(AR_FULL_LOAD, Text("Does a whole row fit UB?", "UB 放得下一整行吗？"), _ROW)
CHUNK_FITS = _fit_question(AR_RECOMPUTE, Text("Does a run of 32 elements fit UB?", "UB 放得下 32 个元素吗？"), _ELEMENT)
STRIP_FITS = _fit_question(
    ARA_FULL_LOAD,
    Text("Does a strip of {room.step} whole columns fit UB?", "UB 放得下 {room.step} 个整列吗？"),
    _COLUMN,
)
STRIP_CHUNK_FITS = _fit_question(
    ARA_RECOMPUTE,
    Text("Does a chunk of {room.step} columns, 128 long, fit UB?", "UB 放得下 {room.step} 列、每列 128 个值吗？"),
    _COLUMN,
    "tile",  # no other template is left, so a no refuses the case
)

_HOW_LARGE = Text("How large is a tile?", "分块多大？")
GROUPS = Question(
    "tile",
    _HOW_LARGE,
    "tileA0Len = 64 × min({room.fit}, ⌈{rows} / 64⌉) = {height}\ntotalTiles = ⌈{rows} / {height}⌉ = {tiles}",
    Text("Up to {height} rows, whatever the number of cores.", "至多 {height} 行，与核数无关。"),
)
ROWS = Question(
    "tile",
    _HOW_LARGE,
    "ubFactor = min({room.fit}, ⌈{cut.units} / {cores}⌉) = {cut.height}",
    Text("Up to {cut.height:#whole row}; the input is read once.", "至多 {cut.height} 个整行；输入只读一遍。"),
)
CHUNK = Question(
    "tile",
    _HOW_LARGE,
    "ubFactor = min({cut.layer.r:d}, 32 × {room.fit}) = {cut.chunk}",
    Text(
        "{cut.chunk:#element} of one row, which has {cut.chunks:#chunk}; the input is read three times.",
        "一行中的 {cut.chunk} 个元素，每行 {cut.chunks} 段；输入要读三遍。",
    ),
)
STRIP = Question(
    "tile",
    Text("How wide is a strip?", "条带多宽？"),
    Text(
        "needed = ⌈{cut.layer.q} / {room.step}⌉ = {needed}\nfair = ⌈{cut.layer.a} × {needed} / {cores}⌉ = {fair}\n"
        "tileA0Len = {room.step} × min({room.fit:d}, {needed:d}, {fair:d}) = {cut.strip}",
        "所需份数 = ⌈{cut.layer.q} / {room.step}⌉ = {needed}\n"
        "每核份数 = ⌈{cut.layer.a} × {needed} / {cores}⌉ = {fair}\n"
        "tileA0Len = {room.step} × min({room.fit:d}, {needed:d}, {fair:d}) = {cut.strip}",
    ),
    Text(
        "{cut.strip} columns: no more than fit UB, than Q needs, or than a core's fair share.",
        "{cut.strip} 列：不超过 UB 的容量、Q 的需要，以及每个核应得的份额。",
    ),
)
SHARES = Question(
    "cores",
    Text("How many {units} does a core get?", "每个核分到多少{units}？"),
    "⌈{cut.units} / {cores}⌉ = {cut.per_core}\nblockDim = ⌈{cut.units} / {cut.per_core}⌉ = {cut.busy}",
    Text(
        "Runs of {cut.per_core}, on {cut.busy:#core}. Values that are normalised together never cross cores.",
        "{cut.busy} 个核，每核至多 {cut.per_core} 份。一起归一化的值不会跨核。",
    ),
)
UNITS = {
    AR_SMALL_R.name: Text("tiles", "分块"),
    **dict.fromkeys((AR_FULL_LOAD.name, AR_RECOMPUTE.name), Text("rows", "行")),
    **dict.fromkeys((ARA_FULL_LOAD.name, ARA_RECOMPUTE.name), Text("strips", "条带")),
}
TOO_SMALL = Text(
    "No template fits a UB of {ub_bytes} bytes when the axis has {length:#element}. Use a larger UB or a shorter axis.",
    "该轴有 {length} 个元素时，没有模板能放进 {ub_bytes} 字节的 UB。请增大 UB 或缩短该轴。",
)

PASSES = (
    (
        Text("Find the maximum", "求最大值"),
        Text("Read a row or strip from end to end, and keep only M.", "把一行或一个条带从头读到尾，只留下 M。"),
    ),
    (
        Text("Sum the exponentials", "求指数和"),
        Text(
            "Read it again, add exp(x − M) in a tree, and keep only S.", "再读一遍，按树形累加 exp(x − M)，只留下 S。"
        ),
    ),
    (
        Text("Normalise", "归一化"),
        Text(
            "Read it a third time, and store each chunk's result. Then begin the next row or strip.",
            "读第三遍，逐段搬出结果。然后开始下一行或下一个条带。",
        ),
    ),
)
HOLDS_X = Text("A tile of the input.", "输入的一个分块。")
HOLDS_Y = Text("The result, waiting to be stored.", "结果，等待搬出。")
# Each other buffer's Chinese name, and what it holds.
BUFFERS = {
    "work": ("工作区", Text("x − M or its exponentials, in float32.", "x − M 或其指数，按 float32 存放。")),
    "maxima": ("最大值", Text("M, the maximum of each row or column.", "M，即每行或每列的最大值。")),
    "sums": ("和", Text("S, the sum of each row or column.", "S，即每行或每列的和。")),
    "partial sums": ("部分和", Text("The sums of a row's registers.", "一行中各寄存器的和。")),
    "tree": ("求和树", Text("The sums of chunks that wait for a partner.", "等待配对相加的分段和。")),
    "leaf sums": ("叶子和", Text("The sums of the latest one or two chunks.", "最近一两段的和。")),
    "scratch": ("临时空间", Text("Room for the sum to work in.", "求和用的临时空间。")),
}
