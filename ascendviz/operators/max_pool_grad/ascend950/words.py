"""MaxPoolGrad's three kernels, and the steps of its tiling, in words."""

from dataclasses import replace
from typing import Any

from ascendviz.core.arithmetic import BLOCK_BYTES
from ascendviz.core.record import KeyField, Phase, Template
from ascendviz.core.text import Text, as_text
from ascendviz.core.trace import Question
from ascendviz.operators.pooling.ascend950 import words as pooling

SMALL = Template(
    "small_kernel",
    (256, 768),
    Text(
        "NCHW, some windows are disjoint, the smallest tile fits UB, and a window has fewer than 128 cells.",
        "NCHW，存在互不重叠的窗口，最小分块放得进 UB，且窗口少于 128 个元素。",
    ),
    Text(
        "One lane for each window: up to 64 windows step through their cells together.",
        "每个窗口占一个 lane：至多 64 个窗口同步遍历各自的元素。",
    ),
)
BIG = Template(
    "big_kernel",
    (257, 769),
    Text("As small_kernel, but a window has 128 cells or more.", "条件同 small_kernel，但窗口有 128 个或更多元素。"),
    Text(
        "One window at a time on all lanes: each is loaded and reduced alone.",
        "每次一个窗口，占用全部 lane：各窗口单独搬入、单独归约。",
    ),
)
SIMT = Template(
    "simt",
    (258, 274, 2, 18),
    Text("Everything else, and so all of NHWC.", "其余所有情况，包括全部 NHWC 用例。"),
    Text(
        "One thread for each element, straight in GM: find all winners, wait for every core, then let each "
        "element of y collect its gradients.",
        "每个元素一个线程，直接访问 GM。先找出所有最大值位置，全核同步后，再由 y 的每个元素收集自己的梯度。",
    ),
    pooling.NO_PIPELINE,
)
TEMPLATES = (SMALL, BIG, SIMT)
_VECTOR_NAMES = (SMALL.name, BIG.name)


IS_NCHW = Question(
    "template",
    Text("Is the layout NCHW?", "数据排布是 NCHW 吗？"),
    "data_format = {layout}",
    yes=Text("Each plane is contiguous, as the vector kernels need.", "每个平面连续存放，符合向量 kernel 的要求。"),
    no=Text("Only simt handles NHWC.", "只有 simt 支持 NHWC。"),
    needs=_VECTOR_NAMES,
)
DISJOINT = replace(pooling.DISJOINT, needs=_VECTOR_NAMES)
SMALLEST_FITS = replace(pooling.SMALLEST_FITS, needs=_VECTOR_NAMES)
NARROW_PLANE = Question(
    "template",
    Text("Can int32 address a plane?", "int32 能寻址整个平面吗？"),
    "H·W = {plane} {answer:≤|>} 2³¹ − 1",
    yes=Text("A vector kernel can run.", "可以使用向量 kernel。"),
    no=Text("Only simt has int64 positions.", "只有 simt 支持 int64 位置。"),
    picks=_VECTOR_NAMES,
)
SMALL_WINDOW = Question(
    "template",
    Text("Does a window have fewer than {limit} cells?", "窗口少于 {limit} 个元素吗？"),
    "kh·kw = {g.rows.window}·{g.columns.window} = {g.window_cells} {answer:<|≥} {limit}",
    yes=Text("Give each window one lane.", "每个窗口占一个 lane。"),
    no=Text("One window fills the lanes by itself.", "单个窗口就能占满所有 lane。"),
    picks=(SMALL.name,),
)


def _buffer_sizes(facts: Any) -> Text:
    footprint, tile, geometry = facts.f, facts.tile, facts.f.geometry
    sizes, (down, across), width = footprint.sizes(tile), footprint.halo(tile), footprint.value_bytes
    if footprint.is_big:
        cells, winners = f"{geometry.rows.window}·{geometry.columns.window}", across
        total = f"argmax + max(2·input + {BLOCK_BYTES}, 2·grad + 2·output)"
    else:
        cells, winners = "·".join(map(str, (tile.images, *footprint.patch(tile)))), footprint.padded(across)
        total = f"{footprint.input_copies}·input + argmax + 2·grad + 2·output"
    return pooling.PLANE_HALO.format(down=down, across=across) + (
        f"input = {width}·{cells} = {sizes['input']:,} B\n"
        f"argmax = 4·{tile.images}·{down}·{winners} = {sizes['argmax']:,} B\n"
        f"grad = {width}·{tile.images}·{down}·{footprint.padded(across)} = {sizes['grad']:,} B\n"
        f"output = 4·{tile.images}·{tile.rows}·{footprint.padded(tile.columns)} = {sizes['output']:,} B\n"
        f"{total} = {footprint.cost(tile):,} B"
    )


def _fit(facts: Any) -> Text:
    outcome = Text("It fits in {budget} B.", "不超过可用的 {budget} B。").format(budget=facts.budget)
    if facts.f.is_big:
        return outcome + Text(" The two stages take turns in the same memory.", "前后两个阶段轮流使用同一块内存。")
    if facts.f.geometry.overhangs:
        return outcome + Text(" The third input is a copy padded with −∞.", "第三份 input 是填充了 −∞ 的副本。")
    return outcome


COST = Question("tile", pooling.UB_NEED, _buffer_sizes, _fit)
LAUNCH = pooling.turns("blockDim = min({available}, {tiles}) = {cores}")
WORKSPACE = Question(
    "cores",
    Text("Where do the winners wait between the two phases?", "两个阶段之间，最大值位置存放在哪里？"),
    "workspace = {system} + {windows}·{width} = {total} B",
    Text(
        "In the workspace, one for each window, after the system's share.",
        "在 workspace 中，每个窗口一个，位于系统保留部分之后。",
    ),
)

FINDING, ADDING = Text("finding winners", "找最大值位置"), Text("adding gradients", "累加梯度")
PATCH = Text("the part of x1 under the tile's windows", "分块的各窗口所覆盖的 x1")
PADDED_PATCH = Text("that part again, with −∞ around it", "同一部分的副本，四周填充 −∞")
WINDOW, MAXIMUM = Text("one window of x1", "x1 的一个窗口"), Text("the running maximum", "当前最大值")
WINNERS = Text("each window's winner, as h·W + w", "各窗口的最大值位置，记为 h·W + w")
SCRATCH = Text("working space for sending gradients to their winners", "分发梯度时的临时空间")
SHARED_WINDOW = Text(
    "A window on a tile's edge is loaded, and its winner found, by each tile that it touches.",
    "位于分块边界的窗口，会被它涉及的每个分块各读一次、各找一次最大值位置。",
)


def key_fields(template: Template, layout: str, *, is_narrow: bool, is_checked: bool) -> tuple[KeyField, ...]:
    """Each template parameter is stored as its value's place in the declared list, shifted to its own bits."""
    indices = "int32, H·W ≤ 2³¹ − 1" if is_narrow else "int64, H·W > 2³¹ − 1"
    check = Text("off: simt needs none", "关：simt 不需要") if template is SIMT else pooling.RANGE_CHECK[is_checked]
    return (
        KeyField("KERNEL_MODE", TEMPLATES.index(template), as_text(template.name)),
        KeyField("FORMAT", 16 * (layout == "NHWC"), as_text(layout)),
        KeyField("INDICES_DTYPE", 256 * is_narrow, as_text(indices)),
        KeyField("IS_CHECK_RANGE", 512 * is_checked, check),
    )


def phases(cores: range, windows: int) -> tuple[Phase, ...]:
    find = Text(
        f"Every core finds the winner of every window ({windows:,} in all), one for each thread at a time, "
        "and writes it to the workspace.",
        f"每个核都找出所有窗口（共 {windows:,} 个）的最大值位置，每个线程每次一个，并写入 workspace。",
    )
    gather = Text(
        "Each thread reads the winners of the windows over its element of y, and adds the gradients that it won.",
        "每个线程读取覆盖其 y 元素的各窗口的最大值位置，累加属于该元素的梯度。",
    )
    return (
        Phase(Text("Find winners", "找最大值位置"), find, cores, barrier_after=True, kind="setup"),
        Phase(pooling.GATHER, gather, cores),
    )
