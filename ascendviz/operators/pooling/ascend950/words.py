"""What the tilings of the pooling gradients say in the same way."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from ascendviz.core.record import KeyField, Template
from ascendviz.core.text import Text, as_text, joined
from ascendviz.core.trace import Question
from ascendviz.operators.pooling.geometry import WindowAxis

if TYPE_CHECKING:
    from ascendviz.operators.pooling.ascend950.search import Candidate

NO_PIPELINE = Text(
    "SIMT threads read and write GM themselves, so there are no separate load and store stages to overlap.",
    "SIMT 线程直接读写 GM，没有可以相互重叠的搬入、搬出阶段。",
)
NO_TILE_FITS = Text("No tile can fit, so use simt.", "任何分块都放不下，改用 simt。")
RANGE_CHECK = {
    True: Text("on: a free cut, so a winner may lie outside its tile", "开：自由切分，最大值位置可能在分块之外"),
    False: Text("off: no window crosses a tile's edge", "关：没有窗口跨越分块边界"),
}
GRADIENTS = Text("the gradients of the windows that touch the tile", "与分块相交的各窗口的梯度")
SUMS = Text("the tile of y, added up in float32", "y 的分块，以 float32 累加")
NARROWED_SUMS = Text(
    "the tile of y, added up in float32, then narrowed in place", "y 的分块，以 float32 累加，最后原地转换为 y 的类型"
)
DIVISION_CONSTANTS = Text("constants for fast division", "快速除法所用的常数")
GATHER = Text("Gather", "收集梯度")
UB_NEED = Text("What does that tile need in UB?", "该分块占用多少 UB？")


def _window_counts(facts: Any) -> Iterator[Text | str]:
    yield Text(
        "window kh × kw = {g.window_text}, stride sh × sw = {g.stride_text}, {g.padding}",
        "窗口 kh × kw = {g.window_text}，步长 sh × sw = {g.stride_text}，{g.padding}",
    ).format(g=facts.geometry)
    for name, side, axis in (("H", "h", facts.geometry.rows), ("W", "w", facts.geometry.columns)):
        if facts.geometry.padding == "SAME":
            yield f"{name}o = ⌈{name} / s{side}⌉ = ⌈{axis.size} / {axis.stride}⌉ = {axis.count}"
            continue
        if facts.geometry.padding != "VALID":
            yield from _padded_count(name, side, axis, facts.geometry.ceil_mode)
            continue
        numbers = f"({axis.size} − {axis.window} + {axis.stride}) ÷ {axis.stride}"
        line = f"{name}o = ({name} − k{side} + s{side}) ÷ s{side} = {numbers} = {axis.count}"
        is_whole = (axis.size - axis.window) % axis.stride == 0
        yield line if is_whole else Text(f"{line}, fraction dropped", f"{line}（舍去小数）")


def _padded_count(name: str, side: str, axis: WindowAxis, ceil_mode: bool) -> Iterator[Text | str]:
    span = f"e{side}" if axis.dilation > 1 else f"k{side}"
    if axis.dilation > 1:
        working = f"{span} = d{side}·(k{side} − 1) + 1 = {axis.dilation}·{axis.window - 1} + 1 = {axis.span}"
        yield Text(f"span {working}", f"跨度 {working}")
    form, room = "⌈({}) / {}⌉ + 1" if ceil_mode else "⌊({}) / {}⌋ + 1", axis.size + 2 * axis.pad - axis.span
    symbols = form.format(f"{name} + 2·p{side} − {span}", f"s{side}")
    line = f"{name}o = {symbols} = {form.format(f'{axis.size} + 2·{axis.pad} − {axis.span}', axis.stride)}"
    if ceil_mode and axis.count * axis.stride < room + axis.stride:
        yield Text(
            f"{line} = {axis.count + 1}, less one that would start past the image: {axis.count}",
            f"{line} = {axis.count + 1}，去掉起点在图像之外的一个：{axis.count}",
        )
    else:
        yield f"{line} = {axis.count}"


def _window_places(facts: Any) -> Text:
    rows, columns = facts.geometry.rows, facts.geometry.columns
    counts, size = f"{rows.count} × {columns.count}", f"{rows.size} × {columns.size}"
    if not rows.count * columns.count:
        return Text(
            f"No window fits a {size} plane, so grad is empty.", f"{size} 的平面放不下一个窗口，因此 grad 为空。"
        )
    outcome = Text(f"{counts} windows on each {size} plane.", f"每个 {size} 的平面上有 {counts} 个窗口。")
    if any(axis.span > axis.stride and axis.count > 1 for axis in (rows, columns)):
        outcome += Text(" They overlap.", "窗口相互重叠。")
    if rows.pad or columns.pad:
        outcome += Text(
            f" Padding: {rows.pad} above, {columns.pad} on the left.",
            f"上方填充 {rows.pad} 格，左侧填充 {columns.pad} 格。",
        )
    return outcome


WINDOWS = Question(
    "shape", Text("Where are the windows?", "窗口如何排布？"), lambda f: joined("\n", _window_counts(f)), _window_places
)
BUDGET = Question(
    "tile",
    Text("What makes a tile good?", "怎样的分块才合适？"),
    Text("usable UB = {ub_bytes} − {reserve} = {budget} B", "可用 UB = {ub_bytes} − {reserve} = {budget} B"),
    Text(
        "A tile is a box of y, {axes}. It is good if its buffers fit and there is a tile for every core.",
        "分块是 y 中的一块（{axes}）。缓冲区放得下，且分块数不少于核数，才算合适。",
    ),
)

_TOO_LARGE = Text("{name} needs {cost} B > {budget} B: too large", "{name} 需要 {cost} B > {budget} B：放不下")
_TOO_FEW = Text(
    "{name} makes {tiles:#tile} < {cores:#core}: too few", "{name} 只有 {tiles} 个分块 < {cores} 个核：太少"
)
_GOOD = Text(
    "{name} needs {cost} B ≤ {budget} B and makes {tiles:#tile} ≥ {cores:#core}: good",
    "{name} 需要 {cost} B ≤ {budget} B，有 {tiles} 个分块 ≥ {cores} 个核：合适",
)
_LIMIT = Text("CANN tries nothing larger than this:", "CANN 最大只尝试到：")
TAKE = Text("The tile is {tile.name}.", "分块取 {tile.name}。")
EQUAL_SHARE = Text(
    "an equal share is ⌈{images} / {share.search.cores}⌉ = {share.extents[0]}",
    "平均每核 ⌈{images} / {share.search.cores}⌉ = {share.extents[0]}",
)


def lines(facts: Any, *parts: "Text | Candidate | None") -> Text:
    """Give a line to each sentence, filled in, and to the verdict on each different candidate."""

    def line(part: "Text | Candidate") -> Text:
        if isinstance(part, Text):
            return part.format(**vars(facts))
        search = part.search
        cost, tiles = search.cost(part.extents), search.tiles(part.extents)
        verdict = _TOO_LARGE if cost > search.budget else _TOO_FEW if tiles < search.cores else _GOOD
        return verdict.format(name=part.name, cost=cost, tiles=tiles, budget=search.budget, cores=search.cores)

    return joined("\n", map(line, dict.fromkeys(filter(None, parts))))


def tile_family(question: Text, opening: Text | None = None) -> Question:
    """Word the question whether a family of tiles has a good one."""

    def working(facts: Any) -> Text:
        known = vars(facts)
        limit = _LIMIT if known.get("is_limit") else None
        return lines(facts, opening, known.get("share"), known.get("larger"), limit, facts.tile)

    finer = Text("Even the smallest is no good, so cut finer.", "最小的也不合适，需要切得更细。")
    return Question("tile", question, working, yes=TAKE, no=finer)


def clean_cuts(working: Text) -> Question:
    return Question(
        "tile",
        Text("Can y be cut between windows, splitting none?", "能否只在窗口之间切分，不切开任何窗口？"),
        working,
        yes=Text("Such tiles share no windows, so try them first.", "这样的分块互不共用窗口，优先尝试。"),
        no=Text("Go straight to a free cut.", "直接进入自由切分。"),
    )


def free_cut(outcome: Text, stop: Text | None = None) -> Question:
    """Word one way for the free cut to end. `stop` takes the place of the verdict on its last tile."""
    question = Text(
        "Free cut: try fewer rows, then parts of one row. Which is good first?",
        "自由切分：先减少行数，再缩短单行。哪个分块最先合适？",
    )
    range_check = Text(
        " Windows may cross its edges, so the kernel checks that each winner lies inside.",
        "窗口可能跨越分块边界，因此 kernel 要检查每个最大值位置是否在块内。",
    )
    return Question("tile", question, lambda f: lines(f, f.larger, stop or f.tile), outcome + range_check)


BANDS = tile_family(Text("Can a tile be a band of whole strides?", "分块能否取整数个步长高的行带？"))
BAND_PIECES = tile_family(
    Text("Can a tile be a piece of a band one stride high?", "分块能否取一个步长高的行带中的一段？")
)
FREE_CUT = free_cut(TAKE)
PLANE_HALO = Text(
    "halo: at most {down}·{across} windows; rows take whole 32 B blocks\n",
    "重叠区：至多 {down}·{across} 个窗口；每行按 32 B 对齐\n",
)
PLANE_AXES = Text("planes × rows × columns, of N·C planes in all", "平面 × 行 × 列，共 N·C 个平面")
WHOLE_PLANES = tile_family(Text("Can a tile hold whole planes?", "分块能否取整个平面？"), EQUAL_SHARE)
CLEAN_PLANE_CUTS = clean_cuts(
    Text(
        "needs window ≤ stride and no window past the edge\n"
        "window {g.window_text}, stride {g.stride_text}, isPad = {g.overhangs:d}",
        "要求窗口 ≤ 步长，且没有窗口越过平面边缘\n窗口 {g.window_text}，步长 {g.stride_text}，isPad = {g.overhangs:d}",
    )
)
ONE_REGISTER = free_cut(
    TAKE,
    Text(
        "{last.name} is one row of at most {lanes} columns: stop, and take min(W, {lanes}) = {tile.extents[2]} columns",
        "{last.name} 只有一行且不超过 {lanes} 列：停止搜索，取 min(W, {lanes}) = {tile.extents[2]} 列",
    ),
)


def _run_lengths(facts: Any) -> Text:
    grid, each = facts.grid, facts.each
    cuts = " · ".join(f"⌈{size} / {length}⌉" for size, length in zip(grid.sizes, facts.lengths, strict=True))
    share = f"⌈{grid.count:,} / {facts.cores}⌉ = {each:,}\nblockDim = ⌈{grid.count:,} / {each:,}⌉ = {facts.busy}"
    return Text(
        f"tiles = {cuts} = {grid.count:,}\nper core = {share}", f"分块数 = {cuts} = {grid.count:,}\n每核 = {share}"
    )


def _runs(facts: Any) -> Text:
    if facts.busy == 1:
        return Text("One core does it all.", "由一个核全部完成。")
    outcome = Text("{busy} cores each take a run of {each:#tile}.", "{busy} 个核各取连续的 {each} 个分块。")
    if last := facts.grid.count % facts.each:
        outcome += Text(" The last gets only {last}.", "最后一个核只有 {last} 个。")
    return outcome.format(last=last, **vars(facts))


def turns(block_dim: Text | str) -> Question:
    outcome = Text("In turn: tile t goes to core t mod {cores}.", "轮流分配：第 t 个分块归核 t mod {cores}。")
    return Question("cores", _DEALT, block_dim, outcome)


_DEALT = Text("How are the tiles dealt?", "分块如何分给各核？")
RUNS = Question("cores", _DEALT, _run_lengths, _runs)
ROUND = Question(
    "tile",
    Text("What does a core do in one round?", "一个核每轮做什么？"),
    Text(
        "tiles = ⌈elements / threads⌉ = ⌈{elements} / {threads:d}⌉ = {tiles}",
        "分块数 = ⌈元素数 / 线程数⌉ = ⌈{elements} / {threads:d}⌉ = {tiles}",
    ),
    Text(
        "A tile is {threads:d} consecutive elements of y, one for each thread.",
        "一个分块是 y 中连续的 {threads:d} 个元素，每个线程一个。",
    ),
)

HALO = Text(
    " The tiles load {loads} elements of grad, {extra:,.1%} more than the {windows} that it has.",
    "grad 共 {windows} 个元素，各分块合计读取 {loads} 个（多 {extra:,.1%}）。",
)
PADDING = Text(
    "UB pads {unit} from {used} to {padded} elements, so {share:.1%} of the output buffer is padding.",
    "UB 中{unit}从 {used} 个元素填充到 {padded} 个，输出缓冲区有 {share:.1%} 是填充。",
)
EACH_ROW = Text("each row", "每一行")
LAUNCH_ALL = turns(
    Text("blockDim = all {cores} cores, whatever the size", "blockDim = 全部 {cores} 个核，与数据大小无关")
)

GATHERING = Text(
    "Each thread reads the indices of the windows over its element, adds the gradients whose index names it, "
    "and writes the sum. Cores never wait for each other.",
    "每个线程读取覆盖其元素的各窗口的索引，累加索引指向该元素的梯度，再写出结果。各核互不等待。",
)
WIDTH = Text(
    "{wide:64|32} bits: {name} = {count} {wide:>|≤} 2³¹ − 1", "{wide:64|32} 位：{name} = {count} {wide:>|≤} 2³¹ − 1"
)


def _spacings(facts: Any) -> str:
    return "\n".join(
        f"⌈k{side} / s{side}⌉ = ⌈{axis.window} / {axis.stride}⌉ = {axis.spacing} "
        f"{'<' if axis.spacing < axis.count else '≥'} {side.upper()}o = {axis.count}"
        for side, axis in (("h", facts.geometry.rows), ("w", facts.geometry.columns))
    )


DISJOINT = Question(
    "template",
    Text("Are any two windows of a plane disjoint?", "同一平面内有互不重叠的窗口吗？"),
    _spacings,
    yes=Text("Lanes have independent work.", "各 lane 有互相独立的工作。"),
    no=Text("Lanes would have no independent work.", "各 lane 没有互相独立的工作可做。"),
)
SMALLEST_FITS = Question(
    "template",
    Text("Does the smallest tile fit UB?", "最小的分块放得进 UB 吗？"),
    Text(
        "1 row × {columns} columns: {cost} B {answer:≤|>} {budget} B",
        "1 行 × {columns} 列：{cost} B {answer:≤|>} {budget} B",
    ),
    yes=Text("Some tile will fit.", "总有分块放得下。"),
    no=NO_TILE_FITS,
)


def vector_key_fields(template: Template, is_wide: bool, width: Text, is_checked: bool) -> tuple[KeyField, ...]:
    """Split the key of a vector kernel that reads argmax. `width` says why it decodes in 32 or 64 bits."""
    return (
        KeyField("template", template.keys[0], as_text(template.name)),
        KeyField("index width", 10 * is_wide, width),
        KeyField("range check", int(is_checked), RANGE_CHECK[is_checked]),
    )
