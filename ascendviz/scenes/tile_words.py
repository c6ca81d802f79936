"""Sentences about tiles and cores."""

from collections.abc import Mapping, Sequence
from itertools import groupby, islice
from math import prod

from ascendviz.core.arithmetic import extent
from ascendviz.core.boxes import Box, box_text, point, volume
from ascendviz.core.plan import Plan
from ascendviz.core.platform import CORE, count_of_cores
from ascendviz.core.text import Text, counted, joined, sentence_start
from ascendviz.core.tiles import Axes, Tile
from ascendviz.scenes.lens import flat_hull
from ascendviz.scenes.lettering import shape_text
from ascendviz.scenes.model import Area
from ascendviz.scenes.sheet import Sheet

IDLE, TAIL = Text("idle", "空闲"), Text("tail", "尾块")
_TILE, _TILES = Text("tile {first}", "分块 {first}"), Text("tiles {first} to {last}", "分块 {first} 到 {last}")
_ONE_DOES = Text("Core {core} does its {tiles}.", "核 {core} 处理自己的{tiles}。")
_EACH_DOES = Text("{cores} each do their {tiles}.", "{cores}各自处理自己的{tiles}。")
_RUN_OUT = Text(" {cores} ran out of tiles.", "{cores}已没有分块可做。")
_DONE = Text("done: {done} of {total} tiles ({percent}%)", "已完成：{done} / {total} 个分块（{percent}%）")
_GROUP = Text("{cores} have {total:#tile}, {each} on each.", "{cores} 共有 {total} 个分块，每核 {each} 个。")
_MOST_SPANS = 8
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
    if more == 1:
        return Text("{one} and {other}", "{one} 和 {other}").format(one=first, other=box_text(tensor, boxes[1]))
    return first + Text(f" and {counted(more, 'more piece')}", f" 及另外 {more} 片") if more else first


def core_name(core: int) -> Text:
    return Text(f"core {core}", f"核 {core}")


def subject(plan: Plan, core: int) -> Text:
    """Name a core at the start of a sentence, with its kind if the operator uses both."""
    return sentence_start(plan.core_noun) + f" {core}"


def tile_name(tile: Tile) -> Text:
    return Text(f"core {tile.core}, tile {tile.index:,}", f"核 {tile.core} 的分块 {tile.index:,}")


def cores_text(cores: Sequence[int], noun: Text = CORE) -> Text:
    """Name some cores in order.

    >>> str(cores_text([0, 1, 2, 7]))
    'cores 0–2, 7'
    """
    runs = [[core for _, core in run] for _, run in groupby(enumerate(cores), lambda pair: pair[1] - pair[0])]
    spans = [str(run[0]) if len(run) == 1 else f"{run[0]}–{run[-1]}" for run in runs[:_MOST_SPANS]]
    gap = " " * noun.zh[0].isascii()
    named = Text(f"{noun.en}{'s' * (len(cores) > 1)} {', '.join(spans)}", f"{gap}{noun.zh} {'、'.join(spans)}")
    more = sum(map(len, runs[_MOST_SPANS:]))
    return named + Text(f" and {more} more", f" 等 {len(cores)} 个核") if more else named


def users_text(plan: Plan, tensor: str, element: tuple[int, ...]) -> Text:
    """Name the tile, or else the cores, that read or write one element of any tensor."""
    schedule = plan.schedule
    regions = schedule.regions(tensor, element)
    places = list(islice(schedule.places_in(regions), 2))
    if len(places) < 2:
        return tile_name(schedule.tile(*places[0])) if places else Text("no tile uses it", "没有分块用到它")
    cores, is_all = schedule.cores_in(regions, plan.block_dim)
    if len(cores) == 2 and is_all:
        return Text("cores {one} and {other}", "核 {one} 和核 {other}").format(one=cores[0], other=cores[1])
    named = cores_text(cores)
    return named if is_all else Text("{cores}, and perhaps others", "{cores}，可能还有其他核").format(cores=named)


def found_line(plan: Plan, tensor: str, element: tuple[int, ...]) -> Text:
    return f"{box_text(tensor, point(element))} → " + users_text(plan, tensor, element)


def sources_text(boxes: Mapping[str, Sequence[Box]]) -> Text:
    """Name parts of several tensors."""
    return joined(Text(", ", "、"), (_first_of(tensor, own) for tensor, own in boxes.items() if own))


def say_empty(sheet: Sheet, axes: Axes, panel: str = "map") -> None:
    area = Area(panel, 0, 0, 250, 64)
    sheet.panel(panel, f"{axes.tensor} {shape_text(axes.shape)}", area.width, area.height)
    sheet.rect(area, "faint", "muted", dashed=True, radius=6)
    sheet.label(area.at(), Text(f"{axes.tensor} is empty: no elements", f"{axes.tensor} 为空：没有元素"), role="empty")


def tile_caption(plan: Plan, tile: Tile) -> Text:
    owned, full = plan.schedule.owned, plan.schedule.full_tile
    boxes = tile.boxes(owned.tensor)
    size = sum(map(volume, boxes))
    verb = Text("reads ", "读入 ") if plan.schedule.is_reduction else Text("writes ", "写出 ")
    if depth := plan.schedule.depth(tile.block):
        verb = Text("adds to ", "累加到 ")
        amount = Text(
            f": from {depth[0]:.0%} to {depth[1]:.0%} of each sum.", f"：每个和的 {depth[0]:.0%} 到 {depth[1]:.0%}。"
        )
    elif tile.is_tail:
        amount = Text(f": a tail, {size:,} of {full:,} elements.", f"：尾块，{size:,} 个元素（整块为 {full:,}）。")
    else:
        amount = Text(f": {counted(size, 'element')}.", f"：{size:,} 个元素。")
    who = subject(plan, tile.core) + Text(f", tile {tile.index:,} ", f" 的分块 {tile.index:,} ")
    return who + verb + boxes_text(owned, boxes) + amount


def tile_traffic(plan: Plan, tile: Tile) -> Text:
    """Say what else a tile reads, writes or adds to, besides its part of the owned tensor."""
    schedule = plan.schedule
    others = [name for name in schedule.accesses if name != schedule.owned.tensor]
    written = {name: schedule.accesses[name].combine for name in others if name in schedule.writes}
    clauses = [
        clause.format(boxes=boxes)
        for clause, tensors in (
            (Text("reads {boxes}", "读入 {boxes}"), [name for name in others if name in schedule.reads]),
            (Text("writes {boxes}", "写出 {boxes}"), [name for name in written if not written[name]]),
            (Text("adds to {boxes}", "累加到 {boxes}"), [name for name in written if written[name] == "sum"]),
            (Text("reduces into {boxes}", "归约到 {boxes}"), [n for n in written if written[n] not in (None, "sum")]),
        )
        if (boxes := sources_text({name: tile.boxes(name) for name in tensors})).en
    ]
    return joined(Text("; ", "；"), clauses) if clauses else Text("reads nothing", "不读取任何数据")


def stretch_words(plan: Plan, cores: Sequence[int], indices: range) -> tuple[Text, Text]:
    """Caption a step in which some cores do the tiles at some places in their order."""
    counts = [plan.tile_counts[core] for core in cores]
    working = [core for core, count in zip(cores, counts, strict=True) if count > indices.start]
    if len(cores) == extent(indices) == 1:
        tile = plan.schedule.tile(cores[0], indices.start)
        return tile_caption(plan, tile), tile_traffic(plan, tile)
    tiles = (_TILES if extent(indices) > 1 else _TILE).format(first=indices.start, last=indices[-1])
    if len(working) == 1:
        caption = _ONE_DOES.format(core=str(working[0]), tiles=tiles)
    else:
        caption = _EACH_DOES.format(cores=count_of_cores(len(working), plan.core_noun), tiles=tiles)
    if early := sum(count < indices.stop for count in counts):
        caption += _RUN_OUT.format(cores=count_of_cores(early, plan.core_noun))
    done, total = sum(min(count, indices.stop) for count in counts), sum(counts)
    return caption, _DONE.format(done=done, total=total, percent=100 * done // total)


def group_line(plan: Plan, cores: range) -> Text:
    """Say what some neighbouring cores, or one, have to do."""
    if len(cores) == 1:
        return core_line(plan, cores.start)
    counts = plan.tile_counts[cores.start : cores.stop]
    each = f"{max(counts):,}" if min(counts) == max(counts) else f"{min(counts):,}–{max(counts):,}"
    return _GROUP.format(cores=sentence_start(cores_text(cores)), total=sum(counts), each=each)


def element_line(plan: Plan, element: tuple[int, ...], tile: Tile) -> Text:
    schedule = plan.schedule
    line = f"{box_text(schedule.owned.tensor, point(element))} → " + tile_name(tile)
    others = schedule.writes if schedule.is_reduction else schedule.reads
    if (linked := sources_text({name: schedule.linked(schedule.owned.tensor, element, name) for name in others})).en:
        line += (Text(" · goes to ", " · 累加到 ") if schedule.is_reduction else Text(" · from ", " · 来自 ")) + linked
    return line


def core_line(plan: Plan, core: int) -> Text:
    schedule, count, who = plan.schedule, plan.tile_counts[core], subject(plan, core)
    load = prod(schedule.owned.shape) and plan.loads[core]
    if not count:
        if core < plan.block_dim:
            return who + Text(" is launched, but has no tile.", " 已启动，但没有分块。")
        return who + Text(
            f" is not launched: blockDim is {plan.block_dim}.", f" 未启动：blockDim 为 {plan.block_dim}。"
        )
    line = who + Text(f" has {counted(count, 'tile')}", f" 有 {count:,} 个分块")
    if load:
        part = f"{load / prod(schedule.owned.shape):.1%}"
        line += Text(f", {counted(load, 'element')} ({part})", f"，共 {load:,} 个元素（{part}）")
    if load and (share := schedule.share(core)):
        line += Text(": ", "：") + boxes_text(schedule.owned, share)
    return line + Text(".", "。")
