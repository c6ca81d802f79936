"""Which tile MaxPoolGrad's two vector kernels take."""

from ascendviz.core.text import Text
from ascendviz.operators.max_pool_grad.footprint import LANES, Footprint
from ascendviz.operators.max_pool_grad.templates import smallest_tile
from ascendviz.operators.pooling.search import CLEAN_CUT_OUTCOMES, CLEAN_CUTS, FREE_CUT, RANGE_CHECKED, Extents, Search


def choose_tile(search: Search, footprint: Footprint) -> tuple[Extents, bool]:
    """Return the tile, and whether it came from the free cut and so needs the range check."""
    tile = search.whole_images(Text("Can a tile hold whole planes?", "分块能否取整个平面？"))
    start = search.whole._replace(images=1)
    if tile is None and _cuts_cleanly(search):
        tile = search.whole_strides()
        start = Extents(1, search.geometry.rows.stride, search.geometry.columns.stride, 1)
    is_checked = tile is None
    tile = tile or _free_cut(search, start)
    return tile, is_checked


def _cuts_cleanly(search: Search) -> bool:
    geometry = search.geometry
    rows, columns, is_pad = geometry.rows, geometry.columns, int(geometry.overhangs)
    window, stride = f"{rows.window} × {columns.window}", f"{rows.stride} × {columns.stride}"
    working = Text(
        f"needs window ≤ stride and no window past the edge\nwindow {window}, stride {stride}, isPad = {is_pad}",
        f"要求窗口 ≤ 步长，且没有窗口越过平面边缘\n窗口 {window}，步长 {stride}，isPad = {is_pad}",
    )
    answer = not (geometry.overlaps or is_pad)
    search.record(CLEAN_CUTS, [working], CLEAN_CUT_OUTCOMES[answer], answer)
    return answer


def _is_one_register(tile: Extents) -> bool:
    return tile.rows == 1 and tile.columns <= LANES


def _free_cut(search: Search, start: Extents) -> Extents:
    tile, turned_down = search.shrink(start, lambda tile: _is_one_register(tile) or search.is_good(tile))
    lines = [search.verdict(turned_down)] if turned_down else []
    if _is_one_register(tile):
        floor = f"min(W, {LANES}) = {smallest_tile(search.geometry).columns}"
        lines.append(
            Text(
                f"{search.name(tile)} is one row of at most {LANES} columns: stop, and take {floor} columns",
                f"{search.name(tile)} 只有一行且不超过 {LANES} 列：停止搜索，取 {floor} 列",
            )
        )
        tile = smallest_tile(search.geometry)
    else:
        lines.append(search.verdict(tile))
    search.record(FREE_CUT, lines, search.take(tile) + RANGE_CHECKED)
    return tile


def record_cost(search: Search, footprint: Footprint, tile: Extents) -> None:
    down, across = footprint.halo(tile)
    opening = Text(
        f"halo: at most {down}·{across} windows; rows take whole 32 B blocks",
        f"重叠区：至多 {down}·{across} 个窗口；每行按 32 B 对齐",
    )
    outcome = Text(f"It fits in {search.budget:,} B.", f"不超过可用的 {search.budget:,} B。")
    if footprint.is_big:
        outcome += Text(" The two stages take turns in the same memory.", "前后两个阶段轮流使用同一块内存。")
    elif search.geometry.overhangs:
        outcome += Text(" The third input is a copy padded with −∞.", "第三份 input 是填充了 −∞ 的副本。")
    question = Text("What does that tile need in UB?", "该分块占用多少 UB？")
    search.record(question, [opening, *footprint.working(tile)], outcome)
