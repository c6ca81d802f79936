"""SmallKernel, BigKernel and SIMT at work on the same windows."""

from typing import NamedTuple

from ascendviz.core.boxes import volume
from ascendviz.core.plan import Plan
from ascendviz.core.text import Text, as_text
from ascendviz.operators.max_pool_grad import rules
from ascendviz.operators.max_pool_grad.ascend950.words import BIG, SIMT, SMALL
from ascendviz.operators.max_pool_grad.scene import kernel_steps
from ascendviz.operators.max_pool_grad.scene.column import Column
from ascendviz.operators.max_pool_grad.scene.lane_work import TileWindows
from ascendviz.operators.max_pool_grad.scene.window_split import draw_splits
from ascendviz.operators.pooling.geometry import Geometry, WindowAxis, as_nhwc
from ascendviz.operators.pooling.scene import words
from ascendviz.operators.pooling.scene.crop import MOST_CELLS, AxisCrop, Crop, Place, places
from ascendviz.operators.pooling.scene.scatter import scatter_view
from ascendviz.operators.pooling.scene.values import CropValues, WindowResult, WinnerRule, number_text
from ascendviz.scenes.kinds import PlanView, Views
from ascendviz.scenes.model import Options, Scene
from ascendviz.scenes.outlines import visible
from ascendviz.scenes.sheet import Sheet, only
from ascendviz.scenes.tile_words import tile_name

_SEARCH_STEPS, _ADDING_STEPS = 9, 9
_TITLE = Text("MaxPoolGrad: three kernels on the same windows", "MaxPoolGrad：三种 kernel 处理同一批窗口")
_SPLIT_TITLE = Text("MaxPoolGrad: BigKernel's window split", "MaxPoolGrad：BigKernel 的窗口拆分")
_HEADINGS = {
    SMALL.name: ("SmallKernel", Text("one lane for each window", "每个窗口一个 lane")),
    BIG.name: ("BigKernel", Text("one window on all lanes", "一个窗口占用全部 lane")),
    SIMT.name: (
        "SIMT",
        Text("one thread for each window, then for each cell", "先每个窗口一个线程，再每个元素一个线程"),
    ),
}


class _Subject(NamedTuple):
    focus: tuple[int, ...]
    cell: Place  # the focus, on its plane
    tile: TileWindows
    values: CropValues
    followed: WindowResult | None


def _subject(plan: Plan, options: Options) -> _Subject:
    geometry, inputs = plan.details(Geometry), plan.case.inputs
    focus = plan.checked_element(0 if options.element is None else options.element)
    image, row, column, channel = as_nhwc(geometry.layout, focus)
    tile = _tile_windows(plan, geometry, focus)
    sides = _axis_crop(geometry.rows, row, tile.rows), _axis_crop(geometry.columns, column, tile.columns)
    crop = Crop(geometry, image, channel, *sides)
    values = CropValues(crop, WinnerRule.LAST_NAN, inputs["x1"], inputs["grad"], keeps_winners_in_sight=False)
    followed = _followed(values, (row, column), is_chosen=options.element is not None)
    return _Subject(focus, (row, column), tile, values, followed)


def draw_split(plan: Plan, options: Options) -> Scene:
    sheet, subject = Sheet(), _subject(plan, options)
    draw_splits(sheet, subject.values, subject.followed)
    return sheet.scene(_SPLIT_TITLE, words.subtitle(subject.values), poster=len(sheet.steps) - 1)


def draw_kernels(plan: Plan, options: Options) -> Scene:
    sheet, (focus, cell, tile, values, followed) = Sheet(), _subject(plan, options)
    columns = [Column(sheet, values, name) for name in _HEADINGS]
    if followed is None:
        for each in columns:
            each.show_input(only(0))
            each.rest(only(0), Text("With no window, y is 0 here.", "没有窗口，此处的 y 为 0。"))
        poster = sheet.step(words.no_windows(values))
    else:
        poster = _play_search(sheet, columns, tile, followed, _reason(plan))
        _play_adding(sheet, columns, tile, followed)
    height = max(each.words_top + each.words_height for each in columns) + 8
    for each in columns:
        each.finish(*_HEADINGS[each.name], height, is_chosen=each.name == plan.template)
    pinned = _link(plan, columns, cell)
    facets = columns[0].grid.facets
    return sheet.scene(
        _TITLE,
        words.subtitle(values) + " · " + facets.describe() + _scope(plan, focus),
        poster=poster,
        pinned=None if options.element is None else pinned,
        element=focus,
        sliders=facets.sliders(),
    )


def _tile_windows(plan: Plan, geometry: Geometry, focus: tuple[int, ...]) -> TileWindows:
    """Return the windows of the tile at `focus`. A simt plan has no such tile, so imagine a whole plane."""
    if plan.kernel == SIMT:
        plane_cells = range(geometry.rows.size), range(geometry.columns.size)
        return TileWindows(geometry, plane_cells, range(geometry.rows.count), range(geometry.columns.count))
    boxes = plan.owner(focus).boxes("y")
    planes = sum(volume(box[:2]) for box in boxes)
    plane = (focus[0] * geometry.channels + focus[1]) % plan.tiling_data["highAxisInner"]
    rows, columns = geometry.windows(boxes[0])[2:]
    return TileWindows(geometry, (boxes[0][2], boxes[0][3]), rows, columns, planes, plane)


def _scope(plan: Plan, focus: tuple[int, ...]) -> Text | str:
    if plan.kernel == SIMT:
        return ""
    return Text(" · the windows of {tile}", " · 所示窗口属于{tile}").format(tile=tile_name(plan.owner(focus)))


def _reason(plan: Plan) -> Text:
    """Repeat the working that settled the template."""
    last = [decision for decision in plan.decisions if decision.stage == "template"][-1]
    working = as_text(last.working)
    one_line = Text(working.en.replace("\n", ", "), working.zh.replace("\n", ", "))
    return one_line + f" → {_HEADINGS[plan.template][0]}"


def _axis_crop(axis: WindowAxis, focus: int, among: range) -> AxisCrop:
    """Unlike the data view, show large windows whole, in small cells."""
    most = MOST_CELLS if axis.window <= MOST_CELLS else axis.window + min(axis.window, axis.stride)
    return AxisCrop.around(axis, focus, among, most)


def _followed(values: CropValues, cell: tuple[int, int], *, is_chosen: bool) -> WindowResult | None:
    """Pick a window with as little padding as can be: over the chosen cell, if there is one."""
    over = values.crop.shown_over(cell) if is_chosen else []
    results = [result for result in values.results if result.window in over] or values.results
    return max(results, key=lambda result: volume(values.crop.covered(result.window)), default=None)


def _play_search(sheet: Sheet, columns: list[Column], tile: TileWindows, followed: WindowResult, reason: Text) -> int:
    """Draw the search for winners, and return the step to open on."""
    small, big, simt = columns
    geometry, busy = tile.geometry, tile.register(followed.window)[2]
    cells = geometry.window_cells
    steps = range(min(cells, _SEARCH_STEPS))
    kernel_steps.search_small(small, tile, followed, steps)
    kernel_steps.search_big(big, followed, steps)
    kernel_steps.search_simt(simt, followed, steps)
    caption = Text(
        "Finding winners ({step}/{steps}): SmallKernel reads a cell per window ({busy} here), BigKernel up to 64 cells "
        "of one window, and a SIMT thread one cell.",
        "找最大值位置（{step}/{steps}）：SmallKernel 每个窗口读一格（此处 {busy} 个），"
        "BigKernel 读取一个窗口的至多 64 格，SIMT 的一个线程只读一格。",
    )
    for step in steps:
        sheet.step(caption.format(step=step + 1, steps=len(steps), busy=busy), reason)
    for each in columns:
        each.show_input(steps)
    return min(1, steps[-1])  # all three kernels are at work in it


def _play_adding(sheet: Sheet, columns: list[Column], tile: TileWindows, followed: WindowResult) -> None:
    small, big, simt = columns
    passes, cell = kernel_steps.scatters(small.values, tile), followed.winner or followed.window
    count = min(_ADDING_STEPS, max(len(passes), volume(small.values.crop.over(cell)) + 1))
    steps = range(len(sheet.steps), len(sheet.steps) + count)
    for each in (small, big):
        kernel_steps.add_by_scatter(each, tile, passes, steps)
    kernel_steps.add_by_gather(simt, cell, steps)
    spacing = f"⌈kh / sh⌉ × ⌈kw / sw⌉ = {tile.geometry.rows.spacing} × {tile.geometry.columns.spacing}"
    caption = Text(
        "Adding gradients ({step}/{steps}): both vector kernels scatter from windows to their winners, while a SIMT "
        "thread gathers for one element of y.",
        "累加梯度（{step}/{steps}）：两种向量 kernel 把梯度从窗口分发到最大值位置，"
        "SIMT 的线程则为 y 的一个元素收集梯度。",
    )
    rule = Text(f"windows {spacing} apart cannot overlap", f"相隔 {spacing} 的窗口不会重叠")
    for number in range(count):
        sheet.step(caption.format(step=number + 1, steps=count), rule)
    for each in columns:
        each.name_plane("y", steps)


def _link(plan: Plan, columns: list[Column], focus: tuple[int, int]) -> int | None:
    """Light a cell, and the windows over it, in all three columns. Return the spot at `focus`."""
    values, sheet, pinned = columns[0].values, columns[0].sheet, None
    crop = values.crop
    for window in crop.windows:
        sheet.light(f"window {window}", (area for each in columns for area in each.grid.areas(*crop.reach(window))))
    for cell in places(*crop.inside) if columns[0].is_numbered else [focus]:
        twins = sheet.light(f"cell {cell}", (area for each in columns for area in each.grid.cell(cell)))
        lights = [twins, *(f"window {window}" for window in crop.shown_over(cell))]
        owner = tile_name(plan.owner(crop.index(cell)))
        line = f"{crop.name('x1', cell)} = {number_text(values.value(cell))} · " + owner
        for each in columns:
            key = ",".join(map(str, crop.index(cell))) if each.name == plan.template else ""
            spot = sheet.spot(visible(each.grid.cell(cell)[0]), line, lights, key=key)
            pinned = spot if key and cell == focus else pinned
    return pinned


VIEWS: Views = {
    "data": scatter_view(Text("Gradient scatter", "梯度回传"), rules.validate, WinnerRule.LAST_NAN, "x1"),
    "kernels": PlanView(Text("Three kernels", "三种 kernel"), draw_kernels),
    "split": PlanView(Text("Unused split", "未启用的拆分"), draw_split),
}
