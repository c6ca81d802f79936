"""What the animation says."""

from ascendviz.core.text import Text

TAB = Text("How it broadcasts", "如何广播")
TITLE = Text("{op}: {formula}", "{op}：{formula}")
COMMA = Text(", ", "、")

LINED_UP = Text("Shapes, lined up", "形状右对齐")
LINED_UP_NOTE = Text("dashed: stretched", "虚线：被广播")
LAST_AXES_NOTE = Text("dashed: stretched · only the last {count} axes", "虚线：被广播 · 仅显示最后 {count} 个轴")
FUSED = Text("Fused", "合轴后")
FUSED_NOTE = Text("outlined: the split axis", "粗框：切分轴")
TILE = Text("a tile", "分块")
GM = Text("GM: the tensors, with their fused axes", "GM：合轴后的各张量")
GM_NOTE = Text("last axis →, the others ↓ · colours: cores", "最后一个轴 →，其余轴 ↓ · 颜色：核")
UB = Text("UB: one tile", "UB：一个分块")
UB_NOTE = Text("{part} · {values} · blue: repeats", "{part} · {values} · 蓝色：重复的元素")
WHOLE_TILE, PART_OF_TILE = Text("all of it", "完整显示"), Text("a corner of it", "仅显示一角")
OWN_VALUES, SAMPLE_VALUES = Text("the case's values", "用例中的数值"), Text("sample values", "示例数值")
AS_LOADED = Text("{name}, as loaded", "{name}（搬入时）")
AS_NUMBER = Text("{name}, a number", "{name}（数值）")
READS = Text("Read from GM, by all cores", "所有核从 GM 读取的量")
READS_NOTE = Text("one block: the whole input, once", "一格：把整个输入读一遍")
READ_ONCE, READ_TIMES = Text("once", "1 遍"), Text("{times} times", "{times} 遍")
READ_LINE = Text(
    "{name}: {size:#element}, and {read} are read, by {loads} of {tiles:#tile}",
    "{name}：{size} 个元素，共读取 {read} 个；{tiles} 个分块中有 {loads} 个搬入它",
)

LINE_UP = Text(
    "The shapes are lined up at their last axes. Where {names} has 1 and the output has more, it is stretched.",
    "各形状从最后一个轴对齐。{names} 为 1 而输出更长的轴上，需要广播。",
)
NOTHING_STRETCHED = Text(
    "The shapes are lined up at their last axes. No input is smaller than the output, so nothing is stretched.",
    "各形状从最后一个轴对齐。各输入都与输出一样大，无需广播。",
)
FUSE = Text(
    "Axes of length 1 are dropped, and neighbours fuse if every input has both or lacks both. No data moves.",
    "长度为 1 的轴被去掉；相邻两轴若在每个输入中同有或同无，则合为一个。数据不移动。",
)
NOTHING_FUSES = Text(
    "Neighbours would fuse if every input had both or lacked both. Here none do.",
    "相邻两轴若在每个输入中同有或同无，就可以合并。这里没有这样的轴。",
)
SPLIT = Text(
    "A tile of up to {cut.capacity} elements takes whole axes from the right, and {length:#position} of axis "
    "{cut.axis}: {cut.tiles:#tile} on {cut.busy:#core}.",
    "分块至多 {cut.capacity} 个元素：从右起装入整轴，再取轴 {cut.axis} 的 {length} 个位置。"
    "共 {cut.tiles} 个分块，用 {cut.busy} 个核。",
)
FLAT_SPLIT = Text(
    "The one axis is cut every {cut.length} elements: {cut.tiles:#tile} on {cut.busy:#core}.",
    "唯一的轴每 {cut.length} 个元素切一段：共 {cut.tiles} 个分块，用 {cut.busy} 个核。",
)
PLAIN_LOAD = Text("{Tile}: each input comes with one plain copy.", "{Tile}：每个输入各用一次普通搬运。")
FILL = Text(
    "{Tile}: the core reads the one element of {names}, and fills a buffer with it.",
    "{Tile}：核读取 {names} 的唯一元素，用它填满一个缓冲区。",
)
NDDMA_LOAD = Text(
    "{Tile}: the copy engine repeats {names} on the way into UB, with a stride of 0, in {commands:#command}.",
    "{Tile}：搬运引擎以步长 0 在搬入 UB 的途中重复 {names}，共 {commands} 条指令。",
)
SMALL_LOAD = Text("{Tile}: each input's box is copied as it is.", "{Tile}：各输入所需的部分原样搬入。")
STRETCH = Text(
    "The vector unit repeats {names} into a second buffer, in the tile's full shape.",
    "向量单元把 {names} 重复成分块的完整形状，放入另一个缓冲区。",
)
NO_STRETCH = Text(
    "The vector unit moves each box into a second buffer. Nothing that was loaded needs repeating.",
    "向量单元把各输入移入另一个缓冲区。本次搬入的数据都无需重复。",
)
COMPUTE = Text(
    "All buffers now have one shape, so the core computes {count:#element} as one row, and stores the result.",
    "各缓冲区现在形状相同，核把 {count} 个元素当作一行计算，再把结果搬出。",
)
KEPT = Text("{Tile} finds {names} still in UB, and skips that load.", "{Tile}：{names} 仍在 UB 中，无需再次搬入。")
OTHER_SET = Text(
    "{Tile} loads the same part of {names} once more: each of the two sets of buffers must hold it.",
    "{Tile} 再次搬入 {names} 的同一部分：两组缓冲区各要存一份。",
)
AGAIN = Text(
    "{Tile} needs a part of {names} that was read before, and reads it from GM again.",
    "{Tile} 需要的那部分 {names} 之前已读过，但仍要从 GM 再读一遍。",
)
NEW_PART = Text("{Tile} loads its own part of each input.", "{Tile} 搬入各输入中属于自己的部分。")
ONCE = Text("Over all cores, every input is read just once.", "所有核合计，每个输入都只读一遍。")
OFTEN = Text("Over all cores, {counts}.", "所有核合计，{counts}。")
COUNT = Text("{name} is read {times} times", "{name} 读了 {times} 遍")
