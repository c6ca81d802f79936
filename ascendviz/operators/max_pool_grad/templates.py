"""MaxPoolGrad's three kernels, and the choice between them."""

from collections.abc import Iterator

from ascendviz.core.arithmetic import INT32_MAX
from ascendviz.core.record import Decision, Template
from ascendviz.core.text import Text
from ascendviz.operators.max_pool_grad.footprint import BIG_WINDOW_CELLS, LANES, Footprint
from ascendviz.operators.pooling.geometry import Geometry, WindowAxis
from ascendviz.operators.pooling.reporting import NO_LANES
from ascendviz.operators.pooling.search import Extents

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
    NO_LANES,
)
TEMPLATES = (SMALL, BIG, SIMT)
_VECTOR_NAMES = (SMALL.name, BIG.name)
_FITS = Text("Does the smallest tile fit UB?", "最小的分块放得进 UB 吗？")


def lacks_room(decision: Decision) -> bool:
    return decision.question == _FITS and not decision.answer


def smallest_tile(geometry: Geometry) -> Extents:
    return Extents(1, 1, min(geometry.columns.size, LANES), 1)


def choose_template(footprint: Footprint, budget: int) -> tuple[Template, list[Decision]]:
    decisions = []
    for decision in _vector_conditions(footprint, budget):
        decisions.append(decision)
        if not decision.answer:
            return SIMT, decisions
    return BIG if footprint.is_big else SMALL, [*decisions, _window_size(footprint)]


def _vector_conditions(footprint: Footprint, budget: int) -> Iterator[Decision]:
    geometry = footprint.geometry
    rows, columns = geometry.rows, geometry.columns
    yield _condition(
        Text("Is the layout NCHW?", "数据排布是 NCHW 吗？"),
        f"data_format = {geometry.layout}",
        geometry.layout == "NCHW",
        Text("Each plane is contiguous, as the vector kernels need.", "每个平面连续存放，符合向量 kernel 的要求。"),
        Text("Only simt handles NHWC.", "只有 simt 支持 NHWC。"),
    )
    yield _condition(
        Text("Are any two windows of a plane disjoint?", "同一平面内有互不重叠的窗口吗？"),
        f"{_spacing('h', 'Ho', rows)}\n{_spacing('w', 'Wo', columns)}",
        rows.spacing < rows.count or columns.spacing < columns.count,
        Text("Lanes have independent work.", "各 lane 有互相独立的工作。"),
        Text("Lanes would have no independent work.", "各 lane 没有互相独立的工作可做。"),
    )
    tile = smallest_tile(geometry)
    cost = footprint.cost(tile)
    needs = f"{cost:,} B {'≤' if cost <= budget else '>'} {budget:,} B"
    yield _condition(
        _FITS,
        Text(f"1 row × {tile.columns} columns: {needs}", f"1 行 × {tile.columns} 列：{needs}"),
        cost <= budget,
        Text("Some tile will fit.", "总有分块放得下。"),
        Text("No tile can fit, so use simt.", "任何分块都放不下，改用 simt。"),
    )
    plane = rows.size * columns.size
    yield _condition(
        Text("Can int32 address a plane?", "int32 能寻址整个平面吗？"),
        f"H·W = {plane:,} {'≤' if plane <= INT32_MAX else '>'} 2³¹ − 1",
        plane <= INT32_MAX,
        Text("A vector kernel can run.", "可以使用向量 kernel。"),
        Text("Only simt has int64 positions.", "只有 simt 支持 int64 位置。"),
        (SIMT.name,),
    )


def _condition(
    question: Text, working: Text | str, holds: bool, if_yes: Text, if_no: Text, settles: tuple[str, ...] = ()
) -> Decision:
    if holds:
        return Decision("template", question, working, if_yes, True, settles, () if settles else (SIMT.name,))
    return Decision("template", question, working, if_no, False, _VECTOR_NAMES)


def _spacing(side: str, count: str, axis: WindowAxis) -> str:
    sign = "<" if axis.spacing < axis.count else "≥"
    return f"⌈k{side} / s{side}⌉ = ⌈{axis.window} / {axis.stride}⌉ = {axis.spacing} {sign} {count} = {axis.count}"


def _window_size(footprint: Footprint) -> Decision:
    geometry = footprint.geometry
    question = Text(
        f"Does a window have fewer than {BIG_WINDOW_CELLS} cells?", f"窗口少于 {BIG_WINDOW_CELLS} 个元素吗？"
    )
    cells = f"kh·kw = {geometry.rows.window}·{geometry.columns.window} = {geometry.window_cells:,}"
    if footprint.is_big:
        outcome = Text("One window fills the lanes by itself.", "单个窗口就能占满所有 lane。")
        return Decision("template", question, f"{cells} ≥ {BIG_WINDOW_CELLS}", outcome, False, (SMALL.name,))
    outcome = Text("Give each window one lane.", "每个窗口占一个 lane。")
    return Decision("template", question, f"{cells} < {BIG_WINDOW_CELLS}", outcome, True, (BIG.name,))
