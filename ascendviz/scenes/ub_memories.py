"""Each memory that a plan uses, all to one scale."""

from collections.abc import Iterator

from ascendviz.core.plan import Plan
from ascendviz.core.record import Buffer
from ascendviz.core.text import Text, joined
from ascendviz.scenes.lettering import text_width
from ascendviz.scenes.model import Area
from ascendviz.scenes.sheet import Sheet
from ascendviz.scenes.ub_bars import BAR, SIZE, UNFILLED, Places, bar_width, draw_copy, fills
from ascendviz.scenes.ub_layout import Usage, percent, total_bytes, unfilled_bytes

_HEADING, _GAP = 34, 16
_USED = Text("{share} used", "已用 {share}")
_COPIES = Text("a, b, …: a buffer's copies, used in turn", "a、b……：同一缓冲区的各份，轮流使用")
_SHARE = Text("{share} of {memory}", "{memory} 的 {share}")
_SUMMARY = Text(
    "The buffers take {shares}. While one copy of a buffer is filled, another is read.",
    "缓冲区占用 {shares}。一份在写入的同时，另一份在被读取。",
)


def _used(plan: Plan) -> dict[str, int]:
    memories = dict.fromkeys(buffer.memory for buffer in plan.buffers)
    return {name: Usage.of(plan, name).used for name in memories}


def _starts(plan: Plan, memory: str) -> Iterator[tuple[int, Buffer, list[int]]]:
    """Yield the buffers of one memory, each with its number in the plan and the offsets of its copies."""
    offset = 0
    for number, buffer in enumerate(plan.buffers):
        if buffer.memory == memory:
            yield number, buffer, [offset + copy * (buffer.stride or buffer.bytes) for copy in range(buffer.copies)]
            offset += buffer.bytes if buffer.stride else total_bytes(buffer)


def draw_memories(sheet: Sheet, plan: Plan, places: Places) -> None:
    used, capacities = _used(plan), plan.case.platform.memories
    scale, left, top = bar_width(sheet) / max(capacities[name] for name in used), 1.0, 0.0
    for name, size in used.items():
        title, share = f"{name} · {capacities[name] // 1024:,} KiB", _USED.format(share=percent(size, capacities[name]))
        room = max(capacities[name] * scale, text_width(title, 12 * 1.06), text_width(str(share), SIZE))
        if left + room > sheet.width:
            left, top = 1, top + _HEADING + BAR + _GAP
        bar = Area("memories", left, top + _HEADING, capacities[name] * scale, BAR)
        sheet.rect(bar, "faint", "ink", role=name)
        sheet.label(bar.at(0, 0).moved(down=-25), title, bold=True, anchor="start")
        sheet.label(bar.at(0, 0).moved(down=-10), share, size=SIZE, colour="muted", anchor="start")
        sheet.spot(bar, f"{name}: {size:,} / {capacities[name]:,} B")
        for number, buffer, starts in _starts(plan, name):
            for copy, start in enumerate(starts):
                area = bar._replace(x=bar.x + start * scale, width=buffer.bytes * scale)
                draw_copy(sheet, area, number, buffer, copy, fills(plan.buffers)[number])
                places[number].append(area.grown(max(0, 2 - area.width / 2)))
        left += room + _GAP
    note = joined(" · ", [_COPIES, *[UNFILLED] * any(map(unfilled_bytes, plan.buffers))])
    title_of_all = Text("The memories, all to one scale", "各级存储（同一比例）")
    sheet.panel("memories", title_of_all, sheet.width, top + _HEADING + BAR + 2, note)


def memories_summary(plan: Plan) -> tuple[Text, str]:
    used, capacities = _used(plan), plan.case.platform.memories
    shares = (_SHARE.format(share=percent(size, capacities[name]), memory=name) for name, size in used.items())
    formula = ";  ".join(f"{name}: {size:,} / {capacities[name]:,} B" for name, size in used.items())
    return _SUMMARY.format(shares=joined(Text(", ", "、"), shares)), formula
