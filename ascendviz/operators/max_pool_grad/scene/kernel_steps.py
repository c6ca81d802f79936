"""What each of MaxPoolGrad's kernels does in each step of the side-by-side view."""

from collections.abc import Iterator
from itertools import groupby, islice
from math import prod

from ascendviz.core.arithmetic import ceil_div, extent, piece, ravel
from ascendviz.core.boxes import flat_boxes, volume
from ascendviz.core.text import Text, counted
from ascendviz.operators.max_pool_grad.ascend950.footprint import LANES
from ascendviz.operators.max_pool_grad.ascend950.tiling import THREADS
from ascendviz.operators.max_pool_grad.scene.column import Column
from ascendviz.operators.max_pool_grad.scene.lane_work import TileWindows
from ascendviz.operators.pooling.scene.crop import Place, places
from ascendviz.operators.pooling.scene.values import CropValues, WindowResult, number_text
from ascendviz.scenes.outlines import visible
from ascendviz.scenes.sheet import only

_MOST_FLIGHTS = 16
_WON = Text(
    "In window {window} that cell won, so it adds {gradient}.", "在窗口 {window} 中正是它胜出，累加 {gradient}。"
)
_LOST = Text("In window {window} another cell won, so it adds nothing.", "在窗口 {window} 中胜出的不是它，不累加。")


def first_and_last(count: int, steps: int) -> list[int]:
    """Count up from 0 in at most `steps` steps, jumping to the end in the last.

    >>> first_and_last(400, 4), first_and_last(2, 4)
    ([0, 1, 2, 399], [0, 1])
    """
    return [*range(min(count, steps) - 1), count - 1]


def _busy(count: int) -> Text:
    return Text(f"one register: {count} of {LANES} lanes busy", f"一个寄存器：{LANES} 个 lane 中 {count} 个在工作")


def search_small(column: Column, tile: TileWindows, followed: WindowResult, steps: range) -> None:
    """Each lane has a window, and all of them read the same cell of their own."""
    values, grid, geometry = column.values, column.grid, column.values.crop.geometry
    (rows, columns), first_lane, busy = tile.register(followed.window)
    lanes = {window: first_lane + number for number, window in enumerate(places(rows, columns))}
    shown = [result for result in values.results if result.window in lanes]
    cells = geometry.window_cells
    for step, number in zip(steps, first_and_last(cells, len(steps)), strict=True):
        offset, held = divmod(number, geometry.columns.window), []
        for result in shown:
            reach, covered = values.crop.reach(result.window), values.crop.covered(result.window)
            cell = reach[0][offset[0]], reach[1][offset[1]]
            is_padding = cell[0] not in covered[0] or cell[1] not in covered[1]
            grid.fill(cell, "accent", only(step), border=1, role="read")
            for area in grid.cell(cell)[: len(shown) <= _MOST_FLIGHTS]:
                column.sheet.fly(step, area, column.lane(lanes[result.window]))
            held.append((lanes[result.window], float("-inf") if is_padding else values.value(cell)))
        column.fill_lanes(step, range(busy), held, _busy(busy), "accent")
        words = Text(
            f"Step {number + 1:,} of {cells:,}: each lane reads cell {offset} of its own window, and keeps the larger.",
            f"第 {number + 1:,} 步（共 {cells:,} 步）：每个 lane 读取自己窗口的第 {offset} 格，保留较大者。",
        )
        if step == steps[-1]:
            words += Text(f" That settles {counted(busy, 'window')} at once.", f"{busy} 个窗口同时得出结果。")
        if geometry.is_identity:
            words = Text(
                "With a 1 × 1 window and stride it skips this search, and copies grad to y.",
                "窗口和步长都是 1 × 1，它跳过查找，直接把 grad 复制到 y。",
            )
        column.say(step, words)
    grid.outline(followed.window, steps=steps)
    for result in shown:
        grid.ring(result.winner, steps=steps[-1:])


def _registers(values: CropValues, followed: WindowResult, steps: int) -> Iterator[tuple[WindowResult, int, int]]:
    """Yield (window, which register of its cells, how many it has), from the followed window on."""
    for result in values.results[values.results.index(followed) :]:
        count = ceil_div(volume(values.crop.covered(result.window)), LANES)
        yield from ((result, number, count) for number in first_and_last(count, steps))


def search_big(column: Column, followed: WindowResult, steps: range) -> None:
    """One window's cells, densely packed, go across the lanes."""
    values, grid = column.values, column.grid
    turns = list(islice(_registers(values, followed, len(steps)), len(steps)))
    for step, (result, number, count) in zip(steps, turns, strict=False):
        rows, columns = values.crop.covered(result.window)
        cells = piece(number, LANES, volume((rows, columns)))
        for down, across in flat_boxes((extent(rows), extent(columns)), cells):
            for area in grid.areas(rows[down.start : down.stop], columns[across.start : across.stop]):
                column.sheet.rect(visible(area), "accent_soft", "accent", steps=only(step), role="read")
        grid.outline(result.window, steps=only(step))
        held = [values.value((rows[cell // extent(columns)], columns[cell % extent(columns)])) for cell in cells]
        column.fill_lanes(step, range(len(held)), list(enumerate(held)), _busy(len(held)), "accent")
        span = f"{cells.start:,}–{cells[-1]:,}"
        words = Text(
            f"Window {result.window} alone: its cells {span} go across the lanes.",
            f"只处理窗口 {result.window}：它的第 {span} 格分布到各 lane。",
        )
        if number == count - 1:
            grid.ring(result.winner, steps=only(step))
            words += Text(f" One reduction then picks {result.winner}.", f"再做一次归约，选出 {result.winner}。")
        column.say(step, words)
    column.rest(steps[len(turns) :], Text("And so on, window by window.", "其余窗口依此逐个处理。"))


def _light_thread(column: Column, step: int, flat: int, total: int, value: float, colour: str) -> None:
    """Show the thread that has item `flat` of `total`, among its busy neighbours."""
    thread, lane = flat % THREADS, flat % LANES
    for other in range(min(LANES, total - flat + lane)):
        column.sheet.rect(column.lane(other), "cell", "muted", weight=0.6, steps=only(step), role="thread")
    span = f"{thread - lane}–{thread - lane + LANES - 1}"
    title = Text(
        f"threads {span} of {THREADS}, each on its own; we follow {thread}",
        f"线程 {span}（共 {THREADS} 个）各自独立；跟踪线程 {thread}",
    )
    column.fill_lanes(step, only(lane), [(lane, value)], title, colour)


def search_simt(column: Column, followed: WindowResult, steps: range) -> None:
    """One thread walks through its window; the other threads have their own."""
    values, grid, crop = column.values, column.grid, column.values.crop
    rows, columns = crop.covered(followed.window)
    flat, cells = ravel(crop.index(followed.window), crop.geometry.pooled_shape), volume((rows, columns))
    thread = flat % THREADS
    numbers = first_and_last(cells, len(steps))
    for step, number in zip(steps, numbers, strict=False):
        cell = rows[number // extent(columns)], columns[number % extent(columns)]
        grid.fill(cell, "accent", only(step), border=1, role="read")
        for area in grid.cell(cell):
            column.sheet.fly(step, area, column.lane(flat % LANES))
        _light_thread(column, step, flat, prod(crop.geometry.pooled_shape), values.value(cell), "accent")
        words = Text(
            f"Thread {thread} has window {followed.window}, and reads {cell} from GM: {number + 1:,} of {cells:,}.",
            f"线程 {thread} 负责窗口 {followed.window}，从 GM 读取 {cell}：第 {number + 1:,} 格，共 {cells:,} 格。",
        )
        if number == cells - 1:
            words += Text(" It writes the winner to the workspace.", "随后把最大值位置写入 workspace。")
        column.say(step, words)
    grid.outline(followed.window, steps=steps)
    grid.ring(followed.winner, steps=steps[len(numbers) - 1 :])
    column.rest(steps[len(numbers) :], Text("This thread has finished its window.", "该线程已处理完它的窗口。"))


def scatters(values: CropValues, tile: TileWindows) -> list[list[WindowResult]]:
    """Group the windows shown by the scatter that adds their gradients."""

    def order(result: WindowResult) -> tuple[int, ...]:
        return tile.scatter_order(result.window)

    return [list(group) for _, group in groupby(sorted(values.results, key=order), key=order)]


def add_by_scatter(column: Column, tile: TileWindows, passes: list[list[WindowResult]], steps: range) -> None:
    """Both vector kernels: windows that cannot overlap add their gradients in one step."""
    grid, landed = column.grid, dict[Place, list[WindowResult]]()
    for area in grid.areas(*tile.cells):
        column.sheet.rect(area, stroke="ink", weight=2, steps=steps, role="tile")
    for number, step in enumerate(steps):
        results = passes[number] if number < len(passes) else []
        kept = [result for result in results if tile.owns(result.winner)]
        for result in kept:
            landed.setdefault(result.winner or result.window, []).append(result)
        for winner, arrived in landed.items():
            _write_sum(column, step, winner, arrived)
        for lane, result in enumerate(results):
            for area in grid.cell(result.winner)[: result in kept and len(results) <= _MOST_FLIGHTS]:
                column.sheet.fly(step, column.lane(lane), area, colour="warm")
            grid.outline(result.window, "warm", weight=1.5, steps=only(step), role="scattered")
            grid.ring(result.winner, steps=only(step))
            for area in [] if result in kept else grid.cell(result.winner):
                column.sheet.cross(area.grown(-0.3 * min(area[3:])), stroke="bad", steps=only(step), role="masked")
        title = Text("one register: the gradients of the windows shown", "一个寄存器：所示窗口的梯度")
        column.fill_lanes(
            step, range(len(results)), list(enumerate(result.gradient for result in results)), title, "warm"
        )
        column.say(step, _scatter_words(number, len(passes), len(kept), len(results) - len(kept)))


def _scatter_words(number: int, passes: int, added: int, masked: int) -> Text:
    if number >= passes:
        return Text("All the windows shown are done.", "所示的窗口都已处理完毕。")
    words = Text(
        f"Scatter {number + 1} of {passes} takes windows that cannot overlap, and adds {counted(added, 'gradient')}.",
        f"第 {number + 1} 次分发（共 {passes} 次）只取互不重叠的窗口，累加 {added} 个梯度。",
    )
    if masked:
        return words + Text(
            f" It masks {counted(masked, 'winner')} outside the tile (heavy border).",
            f"{masked} 个最大值位置在分块（粗框）之外，被掩码屏蔽。",
        )
    return words + Text(" No two lanes can hit one cell.", "不会有两个 lane 写同一格。")


def _write_sum(column: Column, step: int, cell: Place, results: list[WindowResult]) -> None:
    column.grid.fill(cell, "warm", only(step))
    column.write(cell, column.values.total(results), only(step), "sum")


def add_by_gather(column: Column, cell: Place, steps: range) -> None:
    """The thread of one element of y asks each window over it who won."""
    values, grid, crop = column.values, column.grid, column.values.crop
    flat, over = ravel(crop.index(cell), crop.geometry.shape), crop.over(cell)
    thread, results = flat % THREADS, list(map(values.result, islice(places(*over), len(steps))))
    for number, step in enumerate(steps):
        won = [result for result in results[: number + 1] if result.winner == cell]
        _write_sum(column, step, cell, won)
        _light_thread(column, step, flat, prod(crop.geometry.shape), values.total(won), "warm")
        if number >= len(results):
            total = number_text(values.total(won))
            column.say(
                step, Text(f"Thread {thread} writes {total} to {cell}.", f"线程 {thread} 把 {total} 写入 {cell}。")
            )
            continue
        result = results[number]
        grid.outline(result.window, "warm", weight=1.5, steps=only(step), role="asked")
        grid.ring(result.winner, steps=only(step))
        words = Text(
            f"Thread {thread} has {cell} of y, under {counted(volume(over), 'window')}. ",
            f"线程 {thread} 负责 y 的 {cell}，有 {volume(over):,} 个窗口覆盖它。",
        ) + (_WON if result.winner == cell else _LOST).format(
            window=result.window, gradient=number_text(result.gradient)
        )
        column.say(step, words if number else Text("After a barrier: ", "全核同步之后：") + words)
