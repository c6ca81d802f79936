"""What the animation says."""

from ascendviz.core.text import Text

LABEL = Text("One row, step by step", "逐步看一行")
SUBTITLE = Text("Each row is brought to a root mean square of 1, then scaled", "先把每行的均方根化为 1，再逐列缩放")
AS_ROWS = Text("{layer.rows:#row} of {layer.columns}", "{layer.rows} 行，每行 {layer.columns} 个")
ONE_PER_ROW = Text("one for each row", "每行一个")
WORKING = Text("Row {row}, step by step", "第 {row} 行的计算过程")
COLUMN = Text("column", "列")
SUM, SUM_SO_FAR = Text("sum = {value}", "和 = {value}"), Text("sum so far = {value}", "目前的和 = {value}")
MEAN = Text("mean = {value}", "均值 = {value}")
RSTD_IS = Text("rstd = {value}", "rstd = {value}")

READ_ONCE = Text("Core {core} reads the row once", "核 {core} 只读一遍这一行")
READ_ONCE_NOTE = Text(
    "It stays in UB until its rstd is known. A row too long for UB is read twice.",
    "它留在 UB 中，直到算出 rstd。UB 放不下的长行则要读两遍。",
)
READ_TWICE = Text("Core {core} reads the row twice", "核 {core} 要读两遍这一行")
READ_TWICE_NOTE = Text(
    "A buffer holds {chunk} of its {columns} columns, and none can be scaled before all are summed.",
    "缓冲区一次只能放 {columns} 列中的 {chunk} 列，而全部求和之前，任何一列都无法缩放。",
)
ONLY_PASS = Text("sum and scale", "求和并缩放")
PASSES = Text("pass 1: sum", "第一遍：求和"), Text("pass 2: scale", "第二遍：缩放")
IN_UB = Text("in UB: {piece}", "在 UB 中：{piece}")
PIECE = Text("{count:#column}", "{count} 列")
MANY_LOADS = Text("{count} more loads", "另外 {count} 次搬入")

LOAD = Text("Take row {row}. No other row plays a part in its result.", "取第 {row} 行。它的结果与其他行无关。")
SQUARE = Text("Square each element.", "对每个元素求平方。")
ADD = Text("Add up the {columns:#square} of the row.", "把这一行的 {columns} 个平方加起来。")
RSTD = Text(
    "rstd is 1 over the root of their mean: one number for the whole row.",
    "rstd 是其均值的平方根的倒数，整行只有这一个数。",
)
SCALE = Text(
    "Multiply each element by rstd, which brings the row to a standard size.", "每个元素乘以 rstd，整行就化为标准大小。"
)
GAMMA = Text("Multiply each column by its own gamma.", "每一列再乘以各自的 gamma。")
FIRST_PASS = Text(
    "Pass 1 loads columns {first} to {last} and adds their squares. UB cannot keep them.",
    "第一遍搬入第 {first} 到 {last} 列，累加它们的平方。UB 留不住这些数据。",
)
SECOND_PASS = Text(
    "Pass 2 loads columns {first} to {last} again, and multiplies them by rstd and gamma.",
    "第二遍再次搬入第 {first} 到 {last} 列，乘以 rstd 和 gamma。",
)
ALL_ROWS = Text(
    "Each row has its own rstd, so large and small rows come out alike.",
    "每行有自己的 rstd，所以无论原来大小，结果的量级都相近。",
)
