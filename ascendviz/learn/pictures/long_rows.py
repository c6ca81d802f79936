"""A row that passes through UB in chunks: what a maximum and a sum make of it, and where it is cut."""

from collections.abc import Sequence
from math import exp, inf

from ascendviz.core.arithmetic import ceil_div
from ascendviz.core.text import Text, counted
from ascendviz.render.view import View
from ascendviz.scenes.lettering import first_that_fits, number_text
from ascendviz.scenes.model import Area, Point, owner_soft
from ascendviz.scenes.sheet import Sheet

_PITCH, _GAP, _HEIGHT, _GUTTER, _BAR = 46, 14, 110, 20, 620
_MOST_CHUNKS = 64


def softmax_bars(given: Sequence[float], right: Sequence[float], chunks: Sequence[Sequence[int]]) -> View:
    """Draw the results that a learner's maximum and sum give, against the right ones."""
    sheet, left, total = Sheet(), float(_GUTTER), 0.0
    tallest = max(_result(value, *right) for chunk in chunks for value in chunk) * 1.25
    for number, chunk in enumerate(chunks):
        held = Area("row", left, _HEIGHT + 22, len(chunk) * _PITCH, 26)
        sheet.rect(held, owner_soft(number), "ink")
        sheet.label(held.at(0.5, 1).moved(down=10), Text(f"chunk {number}", f"段 {number}"), size=10, colour="muted")
        for value in chunk:
            yours, true = _result(value, *given), _result(value, *right)
            is_right, total = abs(yours - true) < 5e-4, total + yours
            height, true_height = (_HEIGHT * max(0, min(1, result / tallest)) for result in (yours, true))
            bar = Area("row", left + 7, 16 + _HEIGHT - height, _PITCH - 14, height)
            colour = "accent" if is_right else "bad"
            sheet.rect(bar, f"{colour}_soft", colour, role="result" if is_right else "fault")
            if not is_right:
                sheet.rect(bar._replace(y=16 + _HEIGHT - true_height, height=true_height), stroke="ink", dashed=True)
            top = Point("row", bar.at().x, 8 + _HEIGHT - max(height, true_height))
            sheet.label(top, f"{yours:.2f}" if abs(yours) < 1000 else f"{yours:.0e}", size=10)
            sheet.label(Point("row", bar.at().x, held.at().y), str(value), size=11)
            if value == right[0]:
                ring, is_found = Area("row", left + 2, held.y + 2, _PITCH - 4, 22), given[0] == right[0]
                look = ("ink", "maximum") if is_found else ("bad", "fault")
                sheet.rect(ring, stroke=look[0], weight=2, radius=11, role=look[1])
            sheet.spot(bar._replace(y=16, height=_HEIGHT + 32), f"x = {value}: y = {number_text(yours)}")
            left += _PITCH
        left += _GAP
    sheet.label(Point("row", 6, _HEIGHT + 35), "x")
    sheet.label(Point("row", 6, _HEIGHT + 8), "y")
    title = Text("Pass 3, with your M and S", "用你的 M 和 S 做第 3 遍")
    note = Text("ringed: the maximum; dashed: the right result", "圆圈：最大值；虚线：正确的结果")
    sheet.panel("row", title, max(left, 300), _HEIGHT + 68, note)
    top_text, sum_text, total_text = map(number_text, (*given, round(total, 4)))
    if given[0] != right[0] and total_text == "1":
        caption = Text(
            "Your results add up to 1, but M is not the maximum. On other rows, exp would overflow or vanish.",
            "你的结果之和为 1，但 M 不是最大值。换一行数据，exp 就可能溢出或全部变成 0。",
        )
    else:
        caption = Text(
            f"Your results add up to {total_text}, and a softmax adds up to 1.",
            f"你的结果之和为 {total_text}，而 softmax 的结果之和应为 1。",
        )
    sheet.step(caption, f"y = exp(x − M) / S;  M = {top_text};  S = {sum_text}")
    return View(sheet.scene(Text("The softmax of a row in chunks", "分段计算一行的 softmax")))


def _result(value: int, top: float, total: float) -> float:
    try:
        return exp(value - top) / total
    except ArithmeticError:
        return inf


def cut_row(given: int, right: int, columns: int, longest: int, chip: Text | str) -> View:
    """Cut a row as a learner would and as CANN does. `longest` is the longest row that stays whole."""
    sheet, scale = Sheet(), _BAR / max(columns, longest)
    cuts = [
        (Text("Your chunks", "你的分段"), given),
        *[(Text("CANN's chunks", "CANN 的分段"), right)] * (given != right),
    ]
    for number, (title, length) in enumerate(cuts):
        panel, count = f"cut {number}", ceil_div(columns, max(1, length))
        row = Area(panel, 2, 20, columns * scale, 34)
        is_drawn = length > 0 and count <= _MOST_CHUNKS
        sheet.rect(row, "cell" if is_drawn else "hatch", "ink")
        for start in range(0, columns, length) if is_drawn else ():
            size = min(length, columns - start)
            area = row._replace(x=2 + start * scale, width=size * scale)
            fill, role = ("accent_soft", "chunk") if length == right else ("bad_soft", "fault")
            sheet.rect(area, fill, "ink", role=role)
            sheet.label(area.at(), first_that_fits([f"{size:,}"], area.width))
            sheet.spot(area, f"x[{start}:{start + size}]")
        limit = Point(panel, 2 + longest * scale, row.y)
        sheet.line(limit.moved(down=-16), limit, weight=1.5, arrow=True)
        words = Text(f"longest whole row: {longest:,}", f"整行的上限：{longest:,}")
        sheet.label(limit.moved(-8, -11), words, size=11, anchor="end")
        if length < 1:
            note = Text("a chunk needs at least one element", "每段至少要有一个元素")
        elif min(length, columns) > longest:
            note = Text("UB has no room for this", "UB 放不下")
        elif count == 1:
            note = Text("the row stays whole: x is read once", "整行留在 UB 中：x 只读一遍")
        else:
            last = columns - (count - 1) * length
            note = Text(
                f"{counted(count, 'chunk')}, the last of {last:,}: x is read twice",
                f"{count:,} 段，最后一段 {last:,} 个：x 要读两遍",
            )
        sheet.panel(panel, title, _BAR + 6, 64, note, new_row=True)
    sheet.step(
        Text(f"{chip} takes this row {right:,} elements at a time.", f"{chip} 每次处理这一行的 {right:,} 个元素。")
    )
    return View(sheet.scene(Text(f"RmsNorm: a row of {columns:,} float16", f"RmsNorm：一行 {columns:,} 个 float16")))
