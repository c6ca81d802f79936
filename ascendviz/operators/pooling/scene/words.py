"""What the pooling animations say about each window."""

from collections.abc import Sequence
from math import isnan, prod
from typing import NamedTuple

from ascendviz.core.arithmetic import extent
from ascendviz.core.text import Text, joined
from ascendviz.operators.pooling.scene.crop import Place
from ascendviz.operators.pooling.scene.values import CropValues, WindowResult, WinnerRule, number_text

FORWARD_TITLE = Text("{op}: each window keeps its maximum, and where it was", "{op}：每个窗口保留最大值及其位置")
BACKWARD_TITLE = Text("{op}: each gradient goes back to its window's winner", "{op}：每个梯度回到其窗口的最大值位置")
_MOST_LISTED = 4


class StepWords(NamedTuple):
    """One step of one window."""

    caption: Text
    formula: Text | str
    working: Sequence[Text | str]  # the lines of its panel, which stay until the next window


def find_winner(values: CropValues, result: WindowResult) -> StepWords:
    window, winner = result.window, result.winner
    if result.best is None:
        caption = Text(
            f"Window {window} has the saved index {result.code}; the values of x are never read.",
            f"窗口 {window} 保存的索引是 {result.code}；x 的值从不被读取。",
        )
        saved = f"{values.crop.name('argmax', window)} = {result.code}"
        return StepWords(caption, saved, [Text("the case gives the index:", "用例给出了索引："), saved])
    if not all(values.crop.taps(window)):
        caption = Text(f"No tap of window {window} lies in the image.", f"窗口 {window} 没有任何采样点落在图像内。")
        return StepWords(caption, "max() = −∞", [Text("every tap is padding", "采样点全在填充区")])
    formula = f"max({_window_values(values, window)}) = {number_text(result.best)}"
    if winner is None:
        caption = Text(
            f"Nothing in window {window} is above the lowest finite value, so it has no winner.",
            f"窗口 {window} 中没有大于最小有限值的元素，因此没有最大值位置。",
        )
        return StepWords(caption, formula, [Text("nothing beats the lowest value", "没有元素大于最小有限值")])
    best, count = number_text(result.best), len(result.ties) + 1
    opening = Text("The forward pass searches window {window}. ", "正向计算查找窗口 {window}。")
    if values.argmax is not None:
        opening = Text("The forward pass searched window {window}. ", "正向计算查找过窗口 {window}。")
    elif values.grad is not None:
        opening = Text("MaxPoolGrad searches window {window} again. ", "MaxPoolGrad 重新查找窗口 {window}。")
    working = [
        Text(f"window {window}", f"窗口 {window}"),
        Text(f"{best} wins at {winner}", f"{best} 胜出，位于 {winner}"),
    ]
    verdict = Text("Its maximum, {best}, is at {at}.", "最大值 {best} 位于 {at}。")
    if isnan(result.best):
        verdict = Text("The last NaN, at {at}, wins.", "位于 {at} 的最后一个 NaN 胜出。")
    elif result.ties:
        verdict = Text(
            "{n} cells tie at {best}; the first, at {at}, wins.", "{n} 个元素并列为 {best}，位于 {at} 的第一个胜出。"
        )
        working.append(Text(f"a tie of {count}: the first wins", f"{count} 个并列：取第一个"))
    if values.rule is WinnerRule.PASS_NAN_ON and _has_nan(values, window):
        working.append(Text("a NaN restarts the search", "遇到 NaN 后重新比较"))
        formula = f"{values.crop.name('x', winner)} = {best}"
    return StepWords((opening + verdict).format(window=window, best=best, at=winner, n=count), formula, working)


def _has_nan(values: CropValues, window: Place) -> bool:
    rows, columns = values.crop.taps(window)
    return values.x.value is not None and any(isnan(values.value((row, column))) for row in rows for column in columns)


def _window_values(values: CropValues, window: Place) -> str:
    rows, columns = values.crop.taps(window)
    if extent(rows) * extent(columns) > 9 or values.crop.cuts(window):
        return " × ".join(f"{taps.start}:{taps.stop}" + f":{taps.step}" * (taps.step > 1) for taps in (rows, columns))
    return ", ".join(number_text(values.value((row, column))) for row in rows for column in columns)


def encode(values: CropValues, result: WindowResult) -> StepWords:
    geometry, channel = values.crop.geometry, values.crop.channel
    saved = f"{values.crop.name('argmax', result.window)} = {result.code}"
    if result.winner is None:
        caption = Text(
            f"With no winner the index stays {result.code}, which the backward pass cannot use.",
            f"没有最大值位置，索引保持为 {result.code}，反向计算无法使用它。",
        )
        return StepWords(caption, saved, [saved])
    (row, column), height, width = result.winner, geometry.rows.size, geometry.columns.size
    if geometry.in_plane:
        symbols, numbers = "h·W + w", f"{row}·{width} + {column}"
    elif geometry.layout == "NHWC":
        symbols, numbers = "(h·W + w)·C + c", f"({row}·{width} + {column})·{geometry.channels} + {channel}"
    else:
        symbols, numbers = "(c·H + h)·W + w", f"({channel}·{height} + {row})·{width} + {column}"
    caption = Text(
        f"Row {row}, column {column} of channel {channel} is saved as {result.code}, its offset inside its own image.",
        f"通道 {channel} 的第 {row} 行第 {column} 列保存为 {result.code}，即它在所属图像内的偏移。",
    )
    if geometry.in_plane:
        caption = Text(
            f"Row {row}, column {column} is saved as {result.code}, its offset inside its own plane.",
            f"第 {row} 行第 {column} 列保存为 {result.code}，即它在所属平面内的偏移。",
        )
    return StepWords(caption, f"{symbols} = {numbers} = {result.code}", [symbols, f"= {numbers}", f"= {result.code}"])


def decode(values: CropValues, result: WindowResult) -> StepWords:
    geometry, channel, code = values.crop.geometry, values.crop.channel, result.code
    if result.winner is None:
        fault = _fault(values, result)
        caption = Text("The index is improper: {fault}.", "索引不合法：{fault}。").format(fault=fault)
        return StepWords(caption, f"{values.crop.name('argmax', result.window)} = {code}", [fault])
    (row, column), width = result.winner, geometry.columns.size
    pixel = row * width + column
    if geometry.layout == "NHWC":
        symbols, numbers = "// C", f"// {geometry.channels}"
    else:
        symbols, numbers = "− c·H·W", f"− {channel}·{geometry.rows.size * width}"
    names = [Text("pixel", "像素"), Text("row", "行"), Text("column", "列")]
    in_symbols = [f"{code} {symbols}", f"{pixel} // W", f"{pixel} % W"]
    sums = [f"{code} {numbers} = {pixel}", f"{pixel} // {width} = {row}", f"{pixel} % {width} = {column}"]
    if geometry.in_plane:  # the index is the pixel already
        names, in_symbols, sums = names[1:], in_symbols[1:], sums[1:]
    lines = [name + f" = {worked}" for name, worked in zip(names, sums, strict=True)]
    formula = joined(";  ", (joined(" = ", parts) for parts in zip(names, in_symbols, sums, strict=True)))
    caption = Text(
        f"The saved index {code} decodes to row {row}, column {column}.",
        f"保存的索引 {code} 解码为第 {row} 行第 {column} 列。",
    )
    return StepWords(caption, formula, lines)


def _fault(values: CropValues, result: WindowResult) -> Text:
    if (named := values.crop.geometry.decode(result.code, values.crop.channel)) is None:
        return Text(f"{result.code} names no element of the image", f"{result.code} 不对应图像中的任何元素")
    if named[2] != values.crop.channel:
        return Text(
            f"{result.code} names channel {named[2]}, not its own",
            f"{result.code} 指向通道 {named[2]}，而不是自己的通道",
        )
    if all(map(range.__contains__, values.crop.reach(result.window), named)):
        return Text(f"{result.code} names {named[:2]}, between taps", f"{result.code} 指向 {named[:2]}，在采样点之间")
    return Text(
        f"{result.code} names {named[:2]}, outside its window", f"{result.code} 指向 {named[:2]}，在自己的窗口之外"
    )


def land(values: CropValues, result: WindowResult) -> StepWords:
    gradient = number_text(result.gradient)
    source = f"{values.crop.name('grad', result.window)} = {gradient}"
    if result.winner is None:
        caption = Text(
            f"A gradient of {gradient} is dropped, as in simt; on a device, the NHWC templates may misplace it.",
            f"梯度 {gradient} 被丢弃（与 simt 一致）；在设备上，NHWC 模板则可能把它加到别处。",
        )
        if values.crop.geometry.in_plane:
            caption = Text(
                f"A gradient of {gradient} is dropped here; on a device, its fate depends on the template.",
                f"梯度 {gradient} 在这里被丢弃；在设备上，它的去向取决于模板。",
            )
        return StepWords(caption, source, [source, Text("dropped", "已丢弃")])
    target, arrived = values.crop.name("y", result.winner), values.arrived(result)
    formula = f"{target} = {sum_text(values, arrived)}"
    if len(arrived) == 1:
        caption = Text(
            f"A gradient of {gradient} lands on {target}, the winner of window {result.window}.",
            f"值为 {gradient} 的梯度落到 {target}，即窗口 {result.window} 的最大值位置。",
        )
        return StepWords(caption, formula, [source, formula])
    caption = Text(
        f"Windows overlap: {target} has won {len(arrived)} of them, so a gradient of {gradient} is added to it.",
        f"窗口相互重叠：{target} 已在 {len(arrived)} 个窗口中胜出，梯度 {gradient} 累加到已有的值上。",
    )
    shared = Text(f"{len(arrived)} windows share this winner", f"{len(arrived)} 个窗口的最大值都在这里")
    return StepWords(caption, formula, [source, formula, shared])


def sum_text(values: CropValues, results: list[WindowResult]) -> str:
    """Write a sum of gradients with its terms, such as "3 + 5 = 8"."""
    total, terms = number_text(values.total(results)), [number_text(result.gradient) for result in results]
    if len(terms) > _MOST_LISTED:
        terms = [terms[0], "…", terms[-1]]
    return f"{' + '.join(terms).replace('+ -', '− ')} = {total}" if len(terms) > 1 else total


def closing(values: CropValues) -> Text:
    windows, landed = len(values.results), sum(map(len, values.arrivals.values()))
    done = Text("Done with {windows:#window}. ", "{windows} 个窗口全部完成。")
    if windows < (total := prod(values.crop.geometry.pooled_shape)):
        done = Text(
            "Done with the {windows:#window} shown, of {total}. ", "所示的 {windows} 个窗口已完成（共 {total} 个）。"
        )
    outcome = Text(
        "In all, {landed:#gradient} landed on {winners:#element}; an element that wins no window stays 0.",
        "共有 {landed} 个梯度落在 {winners} 个元素上；没有在任何窗口胜出的元素保持为 0。",
    )
    if values.grad is None:
        outcome = Text(
            "Each has a value in y and an index in argmax.", "每个窗口在 y 中得到一个值，在 argmax 中得到一个索引。"
        )
    elif landed < windows:
        outcome += Text(" That leaves {dropped} dropped.", "另有 {dropped} 个梯度被丢弃。")
    facts = {"windows": windows, "total": total, "landed": landed, "dropped": windows - landed}
    return (done + outcome).format(winners=len(values.arrivals), **facts)


def no_windows(values: CropValues) -> Text:
    if 0 in values.crop.geometry.pooled_shape:
        return Text(
            "The window is larger than the image, so grad is empty and y is all zeros.",
            "窗口比图像还大，因此 grad 为空，y 全为 0。",
        )
    return Text("No window covers this part of the image.", "没有窗口覆盖图像的这一部分。")


def subtitle(values: CropValues) -> Text:
    words = Text(
        "{dtype} {g.layout} · window {g.window_text}, stride {g.stride_text} · {g.padding}",
        "{dtype} {g.layout} · 窗口 {g.window_text}，步长 {g.stride_text} · {g.padding}",
    ).format(dtype=values.x.dtype, g=values.crop.geometry)
    made_up = (values.shows_x and values.x.value is None) or (values.grad is not None and values.grad.value is None)
    return words + (Text(" · sample values", " · 示例数值") if made_up else "")
