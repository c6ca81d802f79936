"""What the pooling animations say about each window."""

from collections.abc import Sequence
from math import isnan, prod
from typing import NamedTuple

from ascendviz.core.arithmetic import extent
from ascendviz.core.text import Text, counted, joined
from ascendviz.operators.pooling.scene.crop import Place
from ascendviz.operators.pooling.scene.values import Rule, Story, Visit, number_text

_MOST_LISTED = 4


class Beat(NamedTuple):
    """One step of one window."""

    caption: Text
    formula: Text | str
    working: Sequence[Text | str]  # the lines of its card, which stays until the next window


def find_winner(story: Story, visit: Visit) -> Beat:
    window, winner = visit.window, visit.winner
    if visit.best is None:
        caption = Text(
            f"Window {window} has the saved index {visit.code}; the values of x are never read.",
            f"窗口 {window} 保存的索引是 {visit.code}；x 的值从不被读取。",
        )
        saved = f"{story.part.name('argmax', window)} = {visit.code}"
        return Beat(caption, saved, [Text("the case gives the index:", "用例给出了索引："), saved])
    formula = f"max({_window_values(story, window)}) = {number_text(visit.best)}"
    if winner is None:
        caption = Text(
            f"Nothing in window {window} is above the lowest finite value, so it has no winner.",
            f"窗口 {window} 中没有大于最小有限值的元素，因此没有最大值位置。",
        )
        return Beat(caption, formula, [Text("nothing beats the lowest value", "没有元素大于最小有限值")])
    best, where = number_text(visit.best), f"{winner}"
    opening = Text(f"In window {window}", f"窗口 {window} 中")
    if story.grad is not None:
        did = (
            ("MaxPoolGrad searches", "MaxPoolGrad 重新查找")
            if story.argmax is None
            else ("The forward pass searched", "正向计算查找过")
        )
        opening = Text(f"{did[0]} window {window}" + " again" * (story.argmax is None), f"{did[1]}窗口 {window}")
    working: list[Text | str] = [
        Text(f"window {window}", f"窗口 {window}"),
        Text(f"{best} wins at {where}", f"{best} 胜出，位于 {where}"),
    ]
    if isnan(visit.best):
        verdict = Text(f"the last NaN, at {where}, wins.", f"位于 {where} 的最后一个 NaN 胜出。")
    elif visit.ties:
        count = len(visit.ties) + 1
        verdict = Text(
            f"{count} cells tie at {best}, and the first, at {where}, wins.",
            f"{count} 个元素并列为 {best}，位于 {where} 的第一个胜出。",
        )
        working.append(Text(f"a tie of {count}: the first wins", f"{count} 个并列：取第一个"))
    else:
        verdict = Text(f"its maximum, {best}, is at {where}.", f"最大值 {best} 位于 {where}。")
    if story.rule is Rule.PASS_NAN_ON and _has_nan(story, window):
        working.append(Text("a NaN restarts the search", "遇到 NaN 后重新比较"))
        formula = f"{story.part.name('x', winner)} = {best}"
    return Beat(opening + Text(": ", "：") + verdict, formula, working)


def _has_nan(story: Story, window: Place) -> bool:
    rows, columns = story.part.covered(window)
    return story.x.value is not None and any(isnan(story.value((row, column))) for row in rows for column in columns)


def _window_values(story: Story, window: Place) -> str:
    rows, columns = story.part.covered(window)
    if extent(rows) * extent(columns) > 9 or story.part.cuts(window):
        return f"{rows.start}:{rows.stop} × {columns.start}:{columns.stop}"
    return ", ".join(number_text(story.value((row, column))) for row in rows for column in columns)


def encode(story: Story, visit: Visit) -> Beat:
    geometry, channel = story.part.geometry, story.part.channel
    saved = f"{story.part.name('argmax', visit.window)} = {visit.code}"
    if visit.winner is None:
        caption = Text(
            "With no winner the index stays -1, which the backward pass cannot use.",
            "没有最大值位置，索引保持为 -1，反向计算无法使用它。",
        )
        return Beat(caption, saved, [saved])
    (row, column), height, width = visit.winner, geometry.rows.size, geometry.columns.size
    if geometry.layout == "NHWC":
        symbols, numbers = "(h·W + w)·C + c", f"({row}·{width} + {column})·{geometry.channels} + {channel}"
    else:
        symbols, numbers = "(c·H + h)·W + w", f"({channel}·{height} + {row})·{width} + {column}"
    caption = Text(
        f"Row {row}, column {column} of channel {channel} is saved as {visit.code}, its offset inside its own image.",
        f"通道 {channel} 的第 {row} 行第 {column} 列保存为 {visit.code}，即它在所属图像内的偏移。",
    )
    return Beat(caption, f"{symbols} = {numbers} = {visit.code}", [symbols, f"= {numbers}", f"= {visit.code}"])


def decode(story: Story, visit: Visit) -> Beat:
    geometry, channel, code = story.part.geometry, story.part.channel, visit.code
    if visit.winner is None:
        fault = _fault(story, visit)
        caption = Text(f"Index {code} is improper: it {fault.en}.", f"索引 {code} 不合法：它{fault.zh}。")
        return Beat(caption, f"{story.part.name('argmax', visit.window)} = {code}", [f"{code} " + fault])
    (row, column), width = visit.winner, geometry.columns.size
    pixel = row * width + column
    if geometry.layout == "NHWC":
        symbols, numbers = "// C", f"// {geometry.channels}"
    else:
        symbols, numbers = "− c·H·W", f"− {channel}·{geometry.rows.size * width}"
    names = Text("pixel", "像素"), Text("row", "行"), Text("column", "列")
    in_symbols = f"{code} {symbols}", f"{pixel} // W", f"{pixel} % W"
    sums = f"{code} {numbers} = {pixel}", f"{pixel} // {width} = {row}", f"{pixel} % {width} = {column}"
    lines = [name + f" = {worked}" for name, worked in zip(names, sums, strict=True)]
    formula = joined(";  ", (joined(" = ", parts) for parts in zip(names, in_symbols, sums, strict=True)))
    caption = Text(
        f"The saved index {code} decodes to row {row}, column {column}.",
        f"保存的索引 {code} 解码为第 {row} 行第 {column} 列。",
    )
    return Beat(caption, formula, lines)


def _fault(story: Story, visit: Visit) -> Text:
    if (named := story.part.geometry.decode(visit.code)) is None:
        return Text("names no element of the image", "不对应图像中的任何元素")
    if named[2] != story.part.channel:
        return Text(f"names channel {named[2]}, not its own", f"指向通道 {named[2]}，而不是自己的通道")
    return Text(f"names {named[:2]}, outside its window", f"指向 {named[:2]}，在自己的窗口之外")


def land(story: Story, visit: Visit) -> Beat:
    gradient = number_text(visit.gradient)
    source = f"{story.part.name('grad', visit.window)} = {gradient}"
    if visit.winner is None:
        caption = Text(
            f"A gradient of {gradient} is dropped, as in simt; on a device, the NHWC templates may misplace it.",
            f"梯度 {gradient} 被丢弃（与 simt 一致）；在设备上，NHWC 模板则可能把它加到别处。",
        )
        return Beat(caption, source, [source, Text("dropped", "已丢弃")])
    target, arrived = story.part.name("y", visit.winner), story.arrived(visit)
    formula = f"{target} = {sum_text(story, arrived)}"
    if len(arrived) == 1:
        caption = Text(
            f"A gradient of {gradient} lands on {target}, the winner of window {visit.window}.",
            f"值为 {gradient} 的梯度落到 {target}，即窗口 {visit.window} 的最大值位置。",
        )
        return Beat(caption, formula, [source, formula])
    caption = Text(
        f"Windows overlap: {target} has won {len(arrived)} of them, so a gradient of {gradient} is added to it.",
        f"窗口相互重叠：{target} 已在 {len(arrived)} 个窗口中胜出，梯度 {gradient} 累加到已有的值上。",
    )
    shared = Text(f"{len(arrived)} windows share this winner", f"{len(arrived)} 个窗口的最大值都在这里")
    return Beat(caption, formula, [source, formula, shared])


def sum_text(story: Story, visits: list[Visit]) -> str:
    """Write a sum of gradients with its terms, such as "3 + 5 = 8"."""
    total, terms = number_text(story.total(visits)), [number_text(visit.gradient) for visit in visits]
    if len(terms) > _MOST_LISTED:
        terms = [terms[0], "…", terms[-1]]
    return f"{' + '.join(terms).replace('+ -', '− ')} = {total}" if len(terms) > 1 else total


def closing(story: Story) -> Text:
    windows, winners = len(story.visits), len(story.arrivals)
    done = Text(f"Done with {counted(windows, 'window')}: ", f"{windows} 个窗口全部完成：")
    if windows < (total := prod(story.part.geometry.pooled_shape)):
        done = Text(
            f"Done with the {counted(windows, 'window')} shown, of {total:,}: ",
            f"所示的 {windows} 个窗口已完成（共 {total:,} 个）：",
        )
    if story.grad is None:
        return done + Text(
            "each has a value in y and an index in argmax.", "每个窗口在 y 中得到一个值，在 argmax 中得到一个索引。"
        )
    landed = sum(map(len, story.arrivals.values()))
    dropped = (
        Text(f", {windows - landed} dropped", f"，{windows - landed} 个被丢弃") if landed < windows else Text("", "")
    )
    return done + Text(
        f"{counted(landed, 'gradient')} landed on {counted(winners, 'element')}{dropped.en}; "
        "an element that wins no window stays 0.",
        f"{landed} 个梯度落在 {winners} 个元素上{dropped.zh}；没有在任何窗口胜出的元素保持为 0。",
    )


def no_windows(story: Story) -> Text:
    if 0 in story.part.geometry.pooled_shape:
        return Text(
            "The window is larger than the image, so grad is empty and y is all zeros.",
            "窗口比图像还大，因此 grad 为空，y 全为 0。",
        )
    return Text("No window covers this part of the image.", "没有窗口覆盖图像的这一部分。")


def subtitle(story: Story, padding: str) -> Text:
    geometry = story.part.geometry
    rows, columns = geometry.rows, geometry.columns
    window, stride = f"{rows.window} × {columns.window}", f"{rows.stride} × {columns.stride}"
    words = f"{story.x.dtype} {geometry.layout} · " + Text(
        f"window {window}, stride {stride}", f"窗口 {window}，步长 {stride}"
    )
    made_up = (story.shows_x and story.x.value is None) or (story.grad is not None and story.grad.value is None)
    return words + f" · {padding}" + (Text(" · sample values", " · 示例数值") if made_up else "")
