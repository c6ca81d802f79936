"""A matrix product in blocks: what each block reads, and the rounds in which cube cores take them."""

from itertools import product

from ascendviz.core.arithmetic import ceil_div, piece
from ascendviz.core.boxes import span_text
from ascendviz.core.text import Text, counted
from ascendviz.learn.arguments import integer_within
from ascendviz.render.view import View
from ascendviz.scenes.model import MAX_STEPS, Area, Point, owner_soft
from ascendviz.scenes.sheet import Sheet, only, since

MOST_SIDE = 12
_CELL, _GAP, _NAME = 24, 16, 18
_BAR, _SLOT, _GUTTER, _MAP = 260, 18, 54, 170


def product_blocks(m: int = 6, k: int = 4, n: int = 6, *, block_m: int = 2, block_n: int = 3) -> View:
    """Play y = A · B block by block, and count how often each element of A and B is read."""
    sizes = {"m": m, "k": k, "n": n, "block_m": block_m, "block_n": block_n}
    return counted_reads(None, *(integer_within(name, size, 1, MOST_SIDE) for name, size in sizes.items()))


def counted_reads(given: int | None, m: int, k: int, n: int, block_m: int, block_n: int) -> View:
    """With `given`, a learner's count stands beside the right one."""
    sheet, inner = Sheet(), range(k)
    far = k * _CELL + _GAP
    corners = {"A": (2, far + _NAME), "B": (2 + far, _NAME), "y": (2 + far, far + _NAME)}

    def box(tensor: str, rows: range, columns: range) -> Area:
        x, y = corners[tensor]
        return Area(
            "product", x + columns.start * _CELL, y + rows.start * _CELL, len(columns) * _CELL, len(rows) * _CELL
        )

    def cell(tensor: str, row: int, column: int) -> Area:
        return box(tensor, only(row), only(column))

    for tensor, (rows, columns) in {"A": (m, k), "B": (k, n), "y": (m, n)}.items():
        for row, column in product(range(rows), range(columns)):
            sheet.rect(cell(tensor, row, column), "cell", "grid")
        whole = box(tensor, range(rows), range(columns))
        place = whole.at(0, 1).moved(down=10) if tensor == "y" else whole.at(0, 0).moved(down=-9)
        sheet.label(place, f"{tensor} ({rows}, {columns})", anchor="start", bold=True)

    bands = [piece(index, block_m, m) for index in range(ceil_div(m, block_m))]
    strips = [piece(index, block_n, n) for index in range(ceil_div(n, block_n))]
    total = 0
    for (down, rows_of), (across, columns_of) in product(enumerate(bands), enumerate(strips)):
        read = k * (len(rows_of) + len(columns_of))
        total += read
        name = f"y[{span_text(rows_of)}, {span_text(columns_of)}]"
        step = sheet.step(
            Text(
                f"{name} reads {counted(len(rows_of), 'row')} of A and {counted(len(columns_of), 'column')} of B. "
                f"That makes {total} elements so far, where A and B have {k * (m + n)}.",
                f"{name} 读取 A 的 {len(rows_of)} 行和 B 的 {len(columns_of)} 列。"
                f"至此共读取 {total} 个元素，而 A 和 B 一共只有 {k * (m + n)} 个。",
            ),
            f"({len(rows_of)} + {len(columns_of)}) × {k} = {read}",
        )
        block, operands = box("y", rows_of, columns_of), (box("A", rows_of, inner), box("B", inner, columns_of))
        sheet.rect(block, stroke="ink", weight=1.5)
        sheet.rect(block, "good_soft", "ink", weight=1.5, steps=since(step))
        for area in (block, *operands):
            sheet.rect(area, "accent_soft", "accent", weight=2.5, steps=only(step))
        sheet.spot(block, name, [sheet.light(name, operands)])
        # A count stays until the next block that reads the same elements.
        for_a = only(step) if across + 1 < len(strips) else since(step)
        for_b = range(step, step + len(strips) if down + 1 < len(bands) else MAX_STEPS)
        for row, column in product(rows_of, inner):
            sheet.label(cell("A", row, column).at(), str(across + 1), size=11, steps=for_a, role="reads")
        for row, column in product(inner, columns_of):
            sheet.label(cell("B", row, column).at(), str(down + 1), size=11, steps=for_b, role="reads")
    note = Text("numbers: times read so far", "数字：已被读取的次数")
    sheet.panel("product", "y = A · B", max(220, far + n * _CELL + 4), far + m * _CELL + 2 * _NAME + 2, note)
    counts = [
        (Text("A and B, once each", "A 和 B 各读一遍"), k * (m + n), "cell"),
        (Text("these blocks", "按这样分块"), total, "accent_soft"),
        (Text("the naive loop", "朴素循环"), 2 * m * k * n, "cell"),
    ]
    if given is not None:
        counts.insert(2, (Text("your answer", "你的答案"), given, "good_soft" if given == total else "bad_soft"))
    longest = max(count for _, count, _ in counts)
    for row, (words, count, fill) in enumerate(counts):
        sheet.label(Point("counts", 2, 10 + 44 * row), words + Text(": ", "：") + f"{count:,}", anchor="start")
        bar = Area("counts", 2, 20 + 44 * row, _BAR * max(0, count) / longest, 16)
        sheet.rect(bar, fill, "ink", weight=0.8, role="fault" if fill == "bad_soft" else "count")
    sheet.panel("counts", Text("Elements read in all", "读取的元素总数"), _BAR + 4, 44 * len(counts))
    title = Text(f"Blocks of {block_m} × {block_n}", f"{block_m} × {block_n} 的基本块")
    return View(sheet.scene(title, poster=len(sheet.steps) - 1))


def rounds_of_blocks(given: tuple[int, int], m: int, n: int, side: int, cores: int) -> View:
    """Cut y into blocks, and put them into the rounds that a learner has counted."""
    sheet, (rounds, idle), scale = Sheet(), given, _MAP / max(m, n)
    down, across = ceil_div(m, side), ceil_div(n, side)
    blocks, places = down * across, rounds * cores - idle
    for row, column in product(range(down), range(across)):
        rows, columns = piece(row, side, m), piece(column, side, n)
        area = Area("y", 2 + columns.start * scale, 2 + rows.start * scale, len(columns) * scale, len(rows) * scale)
        sheet.rect(area, "cell" if len(rows) == len(columns) == side else "warm_soft", "ink", weight=0.8)
        sheet.spot(area, f"y[{span_text(rows)}, {span_text(columns)}]")
    note = Text(f"{down} × {across} = {counted(blocks, 'block')}", f"{down} × {across} = {blocks} 个基本块")
    sheet.panel("y", f"y ({m}, {n})", _MAP + 4, m * scale + 4, note)

    shown = ceil_div(blocks, cores) + (rounds > ceil_div(blocks, cores))
    for row, core in product(range(shown), range(cores)):
        area, number = Area("rounds", _GUTTER + core * _SLOT, 14 + row * (_SLOT + 4), _SLOT, _SLOT), row * cores + core
        has_block = number < blocks
        sheet.rect(area, owner_soft(core) if has_block else "faint", "grid")
        if not has_block:
            sheet.cross(area.grown(-5), stroke="muted")
        if has_block != (number < places) or (row >= rounds) != (row * cores >= blocks):
            sheet.rect(area.grown(-1), stroke="bad", weight=2, radius=_SLOT / 2, role="fault")
        if not core:
            sheet.label(area.at(0).moved(-5), Text(f"round {row + 1}", f"第 {row + 1} 轮"), size=11, anchor="end")
        if not row:
            sheet.label(area.at(0.5, 0).moved(down=-7), str(core), size=9, colour="muted")
    note = Text("crossed: idle; ringed: your answer differs", "打叉：空闲；圆圈：与你的答案不符")
    title = Text(counted(cores, "cube core"), f"{cores} 个 Cube 核")
    sheet.panel("rounds", title, max(280, _GUTTER + cores * _SLOT + 2), 14 + shown * (_SLOT + 4), note)
    sheet.step(
        Text(
            f"Your answer accounts for {counted(places, 'block')}, and y has {blocks}.",
            f"按你的答案共有 {places:,} 个基本块，而 y 有 {blocks} 个。",
        ),
        Text("rounds × cores − idle", "轮数 × 核数 − 空闲核数") + f" = {rounds} × {cores} − {idle} = {places}",
    )
    return View(sheet.scene(Text(f"Blocks of {side} × {side}, in rounds", f"{side} × {side} 的基本块，分轮计算")))
