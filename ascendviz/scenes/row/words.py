"""What the animation says, whatever its operator."""

from ascendviz.core.text import Text

LABEL = Text("One row, step by step", "逐步看一行")
AS_ROWS = Text("{count:#row} of {length}", "{count} 行，每行 {length} 个")
AS_COLUMNS = Text("{count:#column} of {length}, drawn as rows", "{count} 列，每列 {length} 个，横着画")
SOME = Text("; {count} shown", "；只画出 {count} 行")
ONE_PER_ROW = Text("one for each row", "每行一个")
PASS = Text("Pass {number}: {name}", "第 {number} 遍：{name}")
SO_FAR = Text("so far, {value}", "目前 {value}")
READS = {
    1: Text("Core {core} reads it once", "核 {core} 只读一遍"),
    2: Text("Core {core} reads it twice", "核 {core} 要读两遍"),
    3: Text("Core {core} reads it three times", "核 {core} 要读三遍"),
}
LOADS_ONE = Text("Pass {number} loads elements {first} to {last}.", "第 {number} 遍搬入第 {first} 到 {last} 个元素。")
LOADS_MANY = Text("Pass {number} loads {count} more chunks, one at a time.", "第 {number} 遍再逐段搬入 {count} 段。")
ELEMENTS = Text("{count:#element}", "{count} 个元素")
CHUNKS = Text("{count} chunks", "{count} 段")
STILL_IN_UB = Text("still in UB: no load", "仍在 UB 中，无需搬入")
IN_UB = Text("in UB now", "正在 UB 中")
GONE = Text("overwritten", "已被覆盖")
