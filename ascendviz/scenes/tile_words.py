"""Sentences about tiles and cores."""

from collections.abc import Sequence
from math import prod

from ascendviz.core.arithmetic import extent
from ascendviz.core.boxes import Box, box_text, point, volume
from ascendviz.core.plan import Plan
from ascendviz.core.text import Text, counted, joined
from ascendviz.core.tiles import Axes, Interleaved, Tile
from ascendviz.scenes.lens import flat_hull

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def compact(number: int) -> str:
    """Write a count in few characters.

    >>> compact(1792), compact(1_562_500_000_000)
    ('1,792', '1.6×10¹²')
    """
    if number < 10**6:
        return f"{number:,}"
    mantissa, exponent = f"{number:.1e}".split("e")
    return f"{mantissa}×10{str(int(exponent)).translate(_SUPERSCRIPTS)}"


def boxes_text(axes: Axes, boxes: Sequence[Box]) -> Text | str:
    """Name some elements: as a box, as a flat run, or by the first of their boxes."""
    if len(boxes) > 1:
        runs = [flat_hull(box, axes.shape) for box in boxes]
        flat = range(min(run.start for run in runs), max(run.stop for run in runs))
        if extent(flat) == sum(map(volume, boxes)):
            return f"{axes.tensor}.flat[{flat.start}:{flat.stop}]"
    return _first_of(axes.tensor, boxes)


def _first_of(tensor: str, boxes: Sequence[Box]) -> Text | str:
    first, more = box_text(tensor, boxes[0]), len(boxes) - 1
    return first + Text(f" and {counted(more, 'more piece')}", f" 及另外 {more} 片") if more else first


def tile_name(tile: Tile) -> Text:
    return Text(f"core {tile.core}, tile {tile.index:,}", f"核 {tile.core} 的分块 {tile.index:,}")


def _is_written(plan: Plan) -> bool:
    return plan.schedule.owned.tensor in plan.outputs


def tile_caption(plan: Plan, tile: Tile) -> Text:
    owned, full = plan.schedule.owned, plan.schedule.full_tile
    boxes = tile.boxes(owned.tensor)
    size = sum(map(volume, boxes))
    verb = Text("writes ", "写出 ") if _is_written(plan) else Text("reads ", "读入 ")
    if tile.is_tail:
        amount = Text(f": a tail, {size:,} of {full:,} elements.", f"：尾块，{size:,} 个元素（整块为 {full:,}）。")
    else:
        amount = Text(f": {counted(size, 'element')}.", f"：{size:,} 个元素。")
    who = Text(f"Core {tile.core}, tile {tile.index:,} ", f"核 {tile.core} 的分块 {tile.index:,} ")
    return who + verb + boxes_text(owned, boxes) + amount


def tile_traffic(plan: Plan, tile: Tile) -> Text:
    """Say what a tile reads or, for a reduction, adds to."""
    others = tile.reads if _is_written(plan) else tile.writes
    tensors = dict.fromkeys(region.tensor for region in others)
    if not tensors:
        return Text("reads nothing", "不读取任何数据")
    verb = Text("reads ", "读入 ") if _is_written(plan) else Text("adds to ", "累加到 ")
    return verb + joined(Text(", ", "、"), (_first_of(tensor, tile.boxes(tensor)) for tensor in tensors))


def round_words(plan: Plan, tiles: Sequence[Tile]) -> tuple[Text, Text]:
    """Caption a step in which several cores, or one, do a tile each."""
    if len(tiles) == 1:
        return tile_caption(plan, tiles[0]), tile_traffic(plan, tiles[0])
    cores, index = len(tiles), tiles[0].index
    caption = Text(f"{cores} cores each do their tile {index:,}.", f"{cores} 个核各自处理自己的分块 {index:,}。")
    return caption, tile_caption(plan, tiles[-1])


def skipped(indices: range) -> Text | str:
    if not indices:
        return ""
    first, last = indices[0], indices[-1]
    if first == last:
        return Text(f" (Tile {first:,} is not played.)", f"（略过了分块 {first:,}。）")
    return Text(f" (Tiles {first:,} to {last:,} are not played.)", f"（略过了分块 {first:,} 到 {last:,}。）")


def element_line(plan: Plan, element: tuple[int, ...], tile: Tile) -> Text:
    schedule = plan.schedule
    line = f"{box_text(schedule.owned.tensor, point(element))} → " + tile_name(tile)
    if partners := schedule.partners(element):
        link = Text(" · from ", " · 来自 ") if _is_written(plan) else Text(" · goes to ", " · 累加到 ")
        line += link + _first_of(schedule.partner.tensor, partners)
    return line


def core_line(plan: Plan, core: int) -> Text:
    schedule, count = plan.schedule, plan.tile_counts[core]
    load = prod(schedule.owned.shape) and plan.loads[core]
    if not count:
        if core < plan.block_dim:
            return Text(f"Core {core} is launched, but has no tile.", f"核 {core} 已启动，但没有分块。")
        return Text(
            f"Core {core} is not launched: blockDim is {plan.block_dim}.",
            f"核 {core} 未启动：blockDim 为 {plan.block_dim}。",
        )
    line = Text(f"Core {core} has {counted(count, 'tile')}", f"核 {core} 有 {count:,} 个分块")
    if load:
        share = f"{load / prod(schedule.owned.shape):.1%}"
        line += Text(f", {counted(load, 'element')} ({share})", f"，共 {load:,} 个元素（{share}）")
    if load and not isinstance(schedule, Interleaved):
        line += Text(": ", "：") + boxes_text(schedule.owned, schedule.share(core))
    return line + Text(".", "。")
