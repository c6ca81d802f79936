"""The picture of big_kernel's window split, which the tiling never selects."""

from ascendviz.core.arithmetic import ceil_div, extent
from ascendviz.core.text import Text
from ascendviz.operators.max_pool_grad.scene.lane_work import Block, WindowSplit
from ascendviz.operators.pooling.scene.cell_grid import SLID, ring
from ascendviz.operators.pooling.scene.crop import Place, common, places
from ascendviz.operators.pooling.scene.values import CropValues, WindowResult, number_text, takes_lead
from ascendviz.scenes.model import Area, Point
from ascendviz.scenes.outlines import visible
from ascendviz.scenes.sheet import Sheet, only

_PIECES = 3  # that the imagined buffer cuts a window into
_SIDE, _WIDTH = 150, 320
_MOST_DRAWN, _MOST_NUMBERED = 48, 7  # pieces; cells along a side
_SUPPOSE = Text("Never selected, but suppose window {window} were split. ", "从不选用，但假设拆分窗口 {window}。")
_BANDS = Text(
    "If the buffer held only {s.capacity:#cell}, BigKernel would cut this {size} window into {s.count:#band}, "
    "{s.rows_each:#row} high.",
    "假如缓冲区只能放 {s.capacity} 个元素，BigKernel 会把这个 {size} 的窗口切成 {s.count} 个行带，"
    "每个至多 {s.rows_each} 整行。",
)
_RUNS = Text(
    "If the buffer held only {s.capacity:#cell}, BigKernel would cut this {size} window into {s.count} runs, "
    "as not even a row fits.",
    "假如缓冲区只能放 {s.capacity} 个元素，BigKernel 会把这个 {size} 的窗口切成 {s.count} 段，因为连一行都放不下。",
)
_TITLES = {
    "bands": Text("Window split: bands", "拆分窗口：按行带"),
    "runs": Text("Window split: runs", "拆分窗口：按行内分段"),
}
_NOTHING = Text("No window here has more than one cell to split.", "此处没有多于一格、可供拆分的窗口。")
_NEVER = Text("the tiling never selects this", "切分从不选用这条路径")


def draw_splits(sheet: Sheet, values: CropValues, followed: WindowResult | None) -> None:
    """Cut the followed window with two imagined buffers, and add a step for each of the first's pieces."""
    rows, columns = values.crop.covered(followed.window) if followed else (range(0), range(0))
    splits = {}
    if extent(rows) > 1:
        splits["bands"] = WindowSplit(rows, columns, ceil_div(extent(rows), _PIECES) * extent(columns))
    if extent(columns) > 1:
        splits["runs"] = WindowSplit(rows, columns, ceil_div(extent(columns), 2))
    for name, split in splits.items():
        _draw_pieces(sheet, values, name, split)
    if followed and splits:
        _play(sheet, values, followed, *next(iter(splits.items())))
    else:
        sheet.step(_NOTHING)
    _draw_reason(sheet)


def _play(sheet: Sheet, values: CropValues, followed: WindowResult, panel: str, split: WindowSplit) -> None:
    winner, best = None, 0.0
    for number in range(split.count):
        own, value, _ = values.search(*map(common, split.piece(number), values.searched(followed.window)))
        verdict = Text("Piece {n} of {count} has nothing greater.", "第 {n} 段（共 {count} 段）没有更大的值。")
        if winner is None or takes_lead(values.rule, value, best):
            winner, best = own, value
            verdict = Text(
                "Piece {n} of {count} takes the lead with {best}.",
                "第 {n} 段（共 {count} 段）以 {best} 成为当前最大值。",
            )
        caption = (_SUPPOSE + verdict).format(
            window=followed.window, n=number + 1, count=split.count, best=number_text(best)
        )
        running = Text(
            f"running maximum = {number_text(best)}, at {winner}", f"当前最大值 = {number_text(best)}，位于 {winner}"
        )
        steps = only(sheet.step(caption, running))
        area = _area(panel, split, split.piece(number))
        sheet.glide("piece", area, "accent_soft", "accent", weight=2, steps=steps, arrival=SLID, role="piece")
        if winner is not None:
            ring(sheet, _cell(panel, split, winner), steps, "running")


def _cell(panel: str, split: WindowSplit, cell: Place) -> Area:
    return _area(panel, split, (only(cell[0]), only(cell[1])))


def _area(panel: str, split: WindowSplit, block: Block) -> Area:
    down, across = _SIDE / extent(split.rows), _SIDE / extent(split.columns)
    rows, columns = block
    left, top = (columns.start - split.columns.start) * across, (rows.start - split.rows.start) * down
    return visible(Area(panel, 2 + left, 2 + top, extent(columns) * across, extent(rows) * down))


def _draw_pieces(sheet: Sheet, values: CropValues, panel: str, split: WindowSplit) -> None:
    sheet.rect(_area(panel, split, (split.rows, split.columns)), "cell", "muted")
    is_numbered = max(extent(split.rows), extent(split.columns)) <= _MOST_NUMBERED
    for cell in places(split.rows, split.columns) if is_numbered else ():
        sheet.label(_cell(panel, split, cell).at(), number_text(values.value(cell), 3), size=11)
    if split.count <= _MOST_DRAWN:
        for number in range(split.count):
            sheet.rect(_area(panel, split, split.piece(number)), stroke="ink" if is_numbered else "muted")
    else:  # too many rows to draw: show the cut that they all have
        sheet.rect(_area(panel, split, (split.rows, split.piece(0)[1])), stroke="muted", dashed=True)
    words = (_BANDS if split.rows_each else _RUNS).format(
        s=split, size=f"{extent(split.rows):,} × {extent(split.columns):,}"
    )
    height = sheet.paragraph(Point(panel, _SIDE + 14, 0), words, _WIDTH - _SIDE - 14)
    sheet.panel(panel, _TITLES[panel], _WIDTH, max(height, _SIDE + 4), _NEVER)


def _draw_reason(sheet: Sheet) -> None:
    words = Text(
        "The tiling takes BigKernel only if two whole windows fit UB, and sends any larger window to SIMT. "
        "A split would not change the result: a later piece wins only if it is greater, or NaN.",
        "只有 UB 放得下两份完整窗口时，切分才选 BigKernel；更大的窗口一律交给 SIMT。"
        "拆分并不会改变结果：后面的段只有更大或为 NaN 时才胜出。",
    )
    height = sheet.paragraph(Point("never", 0, 0), words, _WIDTH)
    sheet.panel(
        "never",
        Text("Why it never runs", "为什么从不执行"),
        _WIDTH,
        height,
        Text("upstream quirk, measured", "上游特殊行为，实测"),
    )
