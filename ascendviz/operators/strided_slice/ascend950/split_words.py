"""The steps that share the work among cores and cut it into tiles."""

from dataclasses import replace
from typing import Any

from ascendviz.core.text import Text, joined
from ascendviz.core.trace import Question

EMPTY_LAUNCH = Question(
    "cores",
    Text("How many cores start?", "启动多少个核？"),
    "blockDim = {cores}",
    Text("Every core is launched and returns at once.", "所有核启动后立即返回。"),
)
NO_LAUNCH = replace(
    EMPTY_LAUNCH,
    outcome=Text("x is empty, so aclnn returns without launching a kernel.", "x 为空，aclnn 直接返回，不启动 kernel。"),
)
ONE_CORE = replace(EMPTY_LAUNCH, outcome=Text("One core does it all.", "由一个核全部完成。"))

THREADS = Question(
    "tile",
    Text("How many threads does a core run?", "每个核运行多少线程？"),
    Text("fused axes = {rank} → {threads} threads", "合轴后 {rank} 个轴 → {threads} 个线程"),
    Text(
        "A tile is up to {threads} consecutive elements of y, one for each thread.",
        "一个分块是 y 中至多 {threads} 个连续元素，每个线程一个。",
    ),
)
TURNS = Question(
    "cores",
    Text("Which core gets which tile?", "哪个核处理哪个分块？"),
    Text(
        "tiles = ⌈{elements} / {threads}⌉ = {deal.grid.count}", "分块数 = ⌈{elements} / {threads}⌉ = {deal.grid.count}"
    ),
    Text(
        "Every core is launched, and tile t goes to core t mod {deal.cores}: work for {deal.busy} of {deal.cores}.",
        "所有核都会启动，第 t 个分块交给核 t mod {deal.cores}：{deal.cores} 个核中 {deal.busy} 个有任务。",
    ),
)

IS_ONE_TILE = Question(
    "tile",
    Text("Is y too small to cut?", "y 是否小到不必切分？"),
    Text("size of y = {size: B}\nfused axes = {rank}", "y 的大小 = {size: B}\n合轴后的轴数 = {rank}"),
    yes=Text("It starts as a single tile.", "先把整个 y 作为一个分块。"),
    no=Text("It is shared among cores, and cut to fit UB.", "把 y 分给各核，再按 UB 容量切分。"),
)
CAPACITY = Question(
    "tile",
    Text("How much fits in UB?", "UB 能放下多少？"),
    Text(
        "usable UB = {ub_bytes} − {reserve} = {usable} B\nroom = {usable} // (2 × {width} B) = {elements}",
        "可用 UB = {ub_bytes} − {reserve} = {usable} B\n容量 = {usable} // (2 × {width} B) = {elements}",
    ),
    Text(
        "With double buffering, a tile holds up to {elements:#element}.",
        "双缓冲下，一个分块最多容纳 {elements} 个元素。",
    ),
)
REARRANGING_CAPACITY = replace(
    CAPACITY,
    working=Text(
        "usable UB = {ub_bytes} − {reserve} = {usable} B\n"
        "output buffer = 256 × max(1, min({usable} // (512 × ({loaded} + 1)), 256 // {loaded})) = {out_bytes} B\n"
        "room = {out_bytes} / {width} B = {elements}",
        "可用 UB = {ub_bytes} − {reserve} = {usable} B\n"
        "输出缓冲区 = 256 × max(1, min({usable} // (512 × ({loaded} + 1)), 256 // {loaded})) = {out_bytes} B\n"
        "容量 = {out_bytes} / {width} B = {elements}",
    ),
    outcome=Text(
        "A tile holds up to {elements} elements of y: {loaded} B come in for each byte out, both sides are "
        "double-buffered, and the input must stay within 64 KiB.",
        "一个分块最多容纳 y 的 {elements} 个元素：每输出 1 B 要搬入 {loaded} B，两侧都是双缓冲，"
        "且输入不能超过 64 KiB。",
    ),
)

_INDEX = Text("elements in one index of axis {axis} = {inner}", "轴 {axis} 的一个下标含元素 = {inner}")
_PADDED_INDEX = Text(
    "elements in one index of axis {axis} = {inner} (padded)", "轴 {axis} 的一个下标含元素 = {inner}（含填充）"
)
_SOME_FIT = Text(
    "{room} // {inner} = {fitting} fit; {more} need {need} > {room}",
    "可放 {room} // {inner} = {fitting} 个下标；{more} 个需要 {need} > {room}",
)
_ALL_FIT = Text("the whole axis fits: {count} × {inner} ≤ {room}", "整个轴都放得下：{count} × {inner} ≤ {room}")
_DEEPEST = Text("a tile spans at most {most_depth} axes", "一个分块最多跨 {most_depth} 个轴")
_SHORT_SHARE = Text("but a core has only {factor}", "但每个核只分到 {factor} 个下标")


def _tile_working(facts: Any) -> Text:
    lines = [_PADDED_INDEX if facts.is_padded else _INDEX, _SOME_FIT if facts.fitting < facts.count else _ALL_FIT]
    lines += [_DEEPEST] * facts.is_deepest + [_SHORT_SHARE] * (facts.factor < facts.fitting)
    return joined("\n", lines).format(more=facts.fitting + 1, need=(facts.fitting + 1) * facts.inner, **vars(facts))


TILE_AXIS = Question(
    "tile",
    Text("Which axis do tiles cut?", "分块切在哪个轴上？"),
    _tile_working,
    Text(
        "A tile takes {run} of axis {axis}'s {count} indices: {elements:#element} "
        "(ubIndex {axis}, ubFactor {factor:d}).",
        "一个分块取轴 {axis} 上 {count} 个下标中的 {run} 个，共 {elements} 个元素"
        "（ubIndex {axis}, ubFactor {factor:d}）。",
    ),
)
OVERFLOWS = {
    field: Question(
        "tile",
        Text("What keeps that tile from fitting one DMA descriptor?", "该分块为何无法用一个 DMA 描述符描述？"),
        working,
        Text(
            "The tile drops axis {dropped} (ubIndex {tile.axis}, ubFactor {tile.factor:d}).",
            "分块去掉轴 {dropped}（ubIndex {tile.axis}, ubFactor {tile.factor:d}）。",
        ),
    )
    for field, working in {
        "pitch": Text(
            "distance in x between picks on axis {axis} = {test: B}",
            "轴 {axis} 上相邻两次取数在 x 中的距离 = {test: B}",
        ),
        "plane": Text("UB taken by one index of axis {axis} = {test: B}", "轴 {axis} 的一个下标占用的 UB = {test: B}"),
        "count": Text("ubFactor = {test}", "ubFactor = {test}"),
    }.items()
}

BUDGET = Question(
    "cores",
    Text("How many cores are worth using?", "值得用多少个核？"),
    Text(
        "budget = min({cores}, ⌈{total} B / {least} B⌉) = {budget}",
        "核数上限 = min({cores}, ⌈{total} B / {least} B⌉) = {budget}",
    ),
    Text(
        "Up to {budget:#core}, as each should get about {least} B or more.",
        "最多 {budget} 个核，因为每个核应分到约 {least} B 以上。",
    ),
)
SHORT_ROWS = Question(
    "cores",
    Text("Are the rows too short to share?", "行是否短到不宜拆给多个核？"),
    Text("row span = {test: B}", "一行的跨度 = {test: B}"),
    yes=Text("At most {rows:#core}: one for each row.", "最多 {rows} 个核：每行一个。"),
    no=Text("Several cores may share a row.", "一行可以分给多个核。"),
)

_SPREAD = Text(
    "axis {axis}: cores {cores} ≥ 2 × length {count}, so each index gets {each} cores",
    "轴 {axis}：核数 {cores} ≥ 2 × 长度 {count}，每个下标分到 {each} 个核",
)
_PIECES = Text(
    "axis {axis}: cores {left} < 2 × length {count}, so pieces of ⌈{count} / {left}⌉ = {even}",
    "轴 {axis}：核数 {left} < 2 × 长度 {count}，切成每段 ⌈{count} / {left}⌉ = {even}",
)
_RAISED = Text(
    "a piece of a row should cover {least} B: raised to {split.factor}",
    "一行中的一段应达到 {least} B：提高到 {split.factor}",
)
_CORES = Text(
    "cores = {groups}⌈{count} / {split.factor}⌉ = {split.used}",
    "核数 = {groups}⌈{count} / {split.factor}⌉ = {split.used}",
)
_EQUAL_PIECES = Text(
    "{split.used:#core}, each with a piece of {split.factor} along axis {axis} (blkIndex {axis}, blkFactor "
    "{split.factor:d}).",
    "{split.used} 个核，每核取轴 {axis} 的 {split.factor} 个下标（blkIndex {axis}, blkFactor {split.factor:d}）。",
)
_SHORT_PIECE = Text(" A last piece has {split.tail}.", "最后一段为 {split.tail} 个。")


def _core_working(facts: Any) -> Text:
    spread = [
        _SPREAD.format(axis=axis, cores=cores, count=count, each=cores // count)
        for axis, (cores, count) in enumerate(facts.spread)
    ]
    lines = joined("\n", [_PIECES, *[_RAISED] * (facts.split.factor != facts.even), _CORES])
    groups = f"{facts.split.used // facts.split.pieces} × " if spread else ""
    return joined("\n", [*spread, lines.format(groups=groups, **vars(facts))])


CORE_AXIS = Question(
    "cores",
    Text("Which axis do the cores cut?", "各核切在哪个轴上？"),
    _core_working,
    lambda facts: (_EQUAL_PIECES + _SHORT_PIECE if facts.split.tail else _EQUAL_PIECES).format(**vars(facts)),
)
