"""The "ub" view: a core's buffers to scale against its UB, or against each memory that it uses."""

from collections import defaultdict
from typing import Any

from ascendviz.core.plan import Plan
from ascendviz.core.record import Buffer
from ascendviz.core.text import Text, joined
from ascendviz.scenes.lettering import text_width
from ascendviz.scenes.model import Area, Options, Point, Scene
from ascendviz.scenes.sheet import Sheet, only, reflowing, since
from ascendviz.scenes.ub_bars import BAR, SIZE, UNFILLED, Places, bar_width, draw_copy, fills, write_inside
from ascendviz.scenes.ub_layout import Stage, Usage, percent, total_bytes, unfilled_bytes
from ascendviz.scenes.ub_memories import draw_memories, memories_summary

_BAR_GAP = 8
_THIN = 24  # px; a narrower copy has no room for its label
_RESERVE, _FREE = Text("reserve", "预留"), Text("free", "剩余")
_IN_UB = Text("{op}: what one core keeps in UB", "{op}：一个核的 UB 里放了什么")
_IN_VECTOR_UB = Text("{op}: what one vector core keeps in UB", "{op}：一个 Vector 核的 UB 里放了什么")
_ON_CORE = Text("{op}: what one {core} keeps in its memories", "{op}：一个 {core}的各级存储里放了什么")
_UNUSED = Text("unused in this stage", "本阶段未使用")


def draw(plan: Plan, options: Options) -> Scene:
    return reflowing(_draw, plan)


def _draw(sheet: Sheet, plan: Plan) -> Scene:
    usage = Usage.of(plan)
    places: Places = defaultdict(list)
    is_all_ub = all(buffer.memory == "UB" for buffer in plan.buffers)
    if is_all_ub:
        _draw_whole(sheet, usage, places, fills(plan.buffers))
        _draw_magnified(sheet, usage, places, fills(plan.buffers))
    else:
        draw_memories(sheet, plan, places)
    _draw_table(sheet, plan, usage, places)
    for number, buffer in enumerate(plan.buffers):
        caption, formula = _describe(buffer, plan.case.platform.memories[buffer.memory])
        sheet.step(caption, formula)
        light = sheet.light(f"buffer{number}", places[number])
        for area in places[number]:
            sheet.rect(area, stroke="accent", weight=3, steps=only(number), role="current")
            sheet.spot(area, f"{buffer.name}: " + formula, [light], key=buffer.name)
    poster = sheet.step(*_summary(plan, usage) if is_all_ub else memories_summary(plan))
    title = (_IN_UB if is_all_ub else _ON_CORE).format(op=plan.case.op, core=plan.core_noun)
    if is_all_ub and plan.tiling.uses_cube:
        title = _IN_VECTOR_UB.format(op=plan.case.op)
    return sheet.scene(title, f"{plan.template} · " + plan.describe_chip(), poster=poster)


def _describe(buffer: Buffer, capacity: int) -> tuple[Text, Text]:
    caption = buffer.title + Text(": ", "：") + buffer.holds
    total, share = total_bytes(buffer), percent(total_bytes(buffer), capacity)
    size = f"{buffer.copies} × {buffer.bytes:,} B = {total:,} B" if buffer.copies > 1 else f"{total:,} B"
    formula = Text(f"{size}, {share} of {buffer.memory}", f"{size}，占 {buffer.memory} 的 {share}")
    if unfilled := unfilled_bytes(buffer):
        difference = f"{buffer.bytes:,} − {buffer.data_bytes:,} = {unfilled:,} B"
        formula += Text(f"; the largest tile leaves {difference} unfilled", f"；最大的分块也有 {difference} 未用")
    return caption, formula


def _summary(plan: Plan, usage: Usage) -> tuple[Text, Text | str]:
    used, capacity, share = usage.used, usage.capacity, percent(usage.used, usage.capacity)
    if not plan.buffers:
        none = Text("This template allocates no buffer in UB. ", "该模板不在 UB 中分配缓冲区。")
        return none + (plan.kernel.pipeline if isinstance(plan.kernel.pipeline, Text) else ""), ""
    caption = Text(f"The buffers take {used:,} B, {share} of UB", f"缓冲区共占 {used:,} B，UB 占用率 {share}")
    if len(usage.stages) > 1:
        caption += Text(", in the fullest stage", "（按最满的阶段计）")
    if usage.overflow:
        caption += Text(f": {usage.overflow:,} B lie past its end.", f"：有 {usage.overflow:,} B 越过了 UB 末尾。")
    elif taken := usage.reserve - usage.reserve_left(used):
        caption += Text(f", and run {taken:,} B into the reserve.", f"，并占用了 {taken:,} B 的预留空间。")
    else:
        caption += Text(f"; {usage.free(used):,} B stay free.", f"；剩余 {usage.free(used):,} B。")
    terms = [f"{b.copies}·{b.bytes:,}" if b.copies > 1 else f"{b.bytes:,}" for b in usage.fullest.buffers.values()]
    working = " = ".join(dict.fromkeys((" + ".join(terms), f"{used:,}")))
    return caption, f"{working} B {'>' if usage.overflow else '≤'} {capacity:,} B"


def _draw_whole(sheet: Sheet, usage: Usage, places: Places, colours: list[str]) -> None:
    count = len(colours)
    scale, top = bar_width(sheet) / max(usage.capacity, usage.used), 0.0
    for stage in usage.stages:
        top += _name_stage(sheet, Point("ub", 0, top), stage)
        bar = Area("ub", 1, top, usage.capacity * scale, BAR)
        sheet.rect(bar, "faint", "ink", role="ub")
        _draw_buffers(sheet, bar, stage, usage.used, scale, places, colours)
        for step in range(count + 1):  # what is free shrinks as each step allocates a buffer
            used = stage.end(usage.used, step)
            free = bar._replace(x=bar.x + used * scale, width=usage.free(used) * scale)
            _draw_rest(sheet, free, _FREE, usage.free(used), only(step), has_spot=step == count)
        reserve, end = usage.reserve_left(used), bar.x + bar.width
        kept = bar._replace(x=end - reserve * scale, width=reserve * scale)
        _draw_rest(sheet, kept, _RESERVE, reserve, None, fill="grid", stroke="ink")
        shared = [n for n, buffer in stage.buffers.items() if buffer.stage]
        if shared and (slack := used - stage.bytes):
            start = stage.offsets(usage.used)[shared[-1]] + total_bytes(stage.buffers[shared[-1]])
            gap = bar._replace(x=bar.x + start * scale, width=slack * scale).grown(-min(3, slack * scale / 4))
            steps = since(min(number for number in stage.buffers if number > shared[-1]))
            _draw_rest(sheet, gap, _UNUSED, slack, steps, stroke="muted", dashed=True)
            words = Text(
                f"dashed: another {slack:,} B lie unused until the fuller stage",
                f"虚线：另有 {slack:,} B 留给更满的阶段，本阶段未使用",
            )
            if sheet.is_narrow:
                top += sheet.paragraph(
                    bar.at(0, 1).moved(down=2), words, bar.width, size=SIZE, colour="muted", steps=steps
                )
            else:
                sheet.label(bar.at(1, 0).moved(-5, -10), words, size=SIZE, colour="muted", anchor="end", steps=steps)
        if (excess := used - usage.capacity) > 0:
            past = bar._replace(x=end, width=excess * scale).grown(2)
            sheet.rect(past, stroke="bad", weight=3, steps=since(max(stage.buffers)), role="overflow")
        top += BAR + _BAR_GAP
    end_of_ub = Point("ub", 1 + usage.capacity * scale, top + 6)
    sheet.label(Point("ub", 1, top + 6), "0", size=SIZE, colour="muted", anchor="start")
    sheet.line(end_of_ub._replace(y=0), end_of_ub.moved(down=6), stroke="bad" if usage.overflow else "ink", weight=1.5)
    words = Text(f"end of UB: {usage.capacity:,} B", f"UB 末尾：{usage.capacity:,} B")
    if usage.overflow:
        words += Text(f", overrun by {usage.overflow:,} B", f"，越界 {usage.overflow:,} B")
    if text_width(str(words), SIZE) + 20 < end_of_ub.x:
        spot, anchor = end_of_ub.moved(-5), "end"
    elif end_of_ub.x + text_width(str(words), SIZE) + 5 < sheet.width:
        spot, anchor = end_of_ub.moved(5), "start"
    else:
        top += 14
        spot, anchor = Point("ub", sheet.width, top + 6), "end"
    sheet.label(spot, words, size=SIZE, colour="bad" if usage.overflow else "muted", anchor=anchor)
    sheet.panel("ub", Text("UB, to scale", "UB（按比例）"), sheet.width, top + 14, _legend(usage))


def _legend(usage: Usage) -> Text:
    buffers = [buffer for stage in usage.stages for buffer in stage.buffers.values()]
    notes = (
        (any(b.copies > 1 for b in buffers), Text("a, b, …: the copies of a buffer", "a、b…：同一缓冲区的各份")),
        (
            any(map(unfilled_bytes, buffers)),
            UNFILLED,
        ),
        (len(usage.stages) > 1, Text("stages take turns in the same memory", "各阶段轮流使用同一块内存")),
    )
    return joined(" · ", (note for applies, note in notes if applies))


def _name_stage(sheet: Sheet, corner: Point, stage: Stage) -> float:
    if stage.name is None:
        return 0
    return 3 + sheet.paragraph(corner.moved(1), stage.name, bar_width(sheet), size=SIZE, role="stage")


def _draw_buffers(
    sheet: Sheet, bar: Area, stage: Stage, fullest: int, scale: float, places: Places, colours: list[str]
) -> None:
    for number, offset in stage.offsets(fullest).items():
        buffer = stage.buffers[number]
        whole = bar._replace(x=bar.x + offset * scale, width=total_bytes(buffer) * scale)
        places[number].append(whole.grown(max(0, 2 - whole.width / 2)))
        for copy in range(buffer.copies):
            area = bar._replace(x=whole.x + copy * buffer.bytes * scale, width=buffer.bytes * scale)
            draw_copy(sheet, area, number, buffer, copy, colours[number])


def _draw_rest(
    sheet: Sheet, area: Area, name: Text, size: int, steps: range | None, *, has_spot: bool = True, **style: Any
) -> None:
    if not size:
        return
    sheet.rect(area, weight=0.8, steps=steps, role=name.en, **style)
    write_inside(sheet, area, [str(name)], size, colour="ink" if "fill" in style else "muted", steps=steps)
    if has_spot:
        sheet.spot(area, name + f": {size:,} B")


def _draw_magnified(sheet: Sheet, usage: Usage, places: Places, colours: list[str]) -> None:
    """Enlarge the buffers when they use little of UB, or else just those too thin to read."""
    whole_scale = bar_width(sheet) / max(usage.capacity, usage.used)
    buffers = {number: b for stage in usage.stages for number, b in stage.buffers.items() if b.bytes}
    is_little = 3 * usage.used < usage.capacity
    chosen = {n: b for n, b in buffers.items() if is_little or b.bytes * whole_scale < _THIN}
    if len(chosen) < (1 if is_little else 2):
        return
    largest = max(chosen, key=lambda number: total_bytes(chosen[number]))
    if len(chosen) > 2 and total_bytes(chosen[largest]) > 0.75 * sum(map(total_bytes, chosen.values())):
        del chosen[largest]  # it would squeeze the others all over again
    stages = [Stage(s.name, {n: b for n, b in s.buffers.items() if n in chosen}) for s in usage.stages]
    fullest = max(stage.bytes for stage in stages)
    scale, top = bar_width(sheet) / fullest, 0.0
    for stage in filter(lambda stage: stage.buffers, stages):
        top += _name_stage(sheet, Point("magnified", 0, top), stage)
        bar = Area("magnified", 1, top, bar_width(sheet), BAR)
        sheet.rect(bar, "faint", "grid")
        _draw_buffers(sheet, bar, stage, fullest, scale, places, colours)
        top += BAR + _BAR_GAP
    times = f"{scale / whole_scale:,.0f}"
    title = Text(f"The buffers, magnified {times}×", f"缓冲区放大 {times} 倍")
    if len(chosen) < len(buffers):
        title = Text(f"Only the small buffers, magnified {times}×", f"仅较小的缓冲区，放大 {times} 倍")
    sheet.panel("magnified", title, sheet.width, top - _BAR_GAP + 2, new_row=True)


def _draw_table(sheet: Sheet, plan: Plan, usage: Usage, places: Places) -> None:
    if not plan.buffers and not usage.reserve:
        return
    name_end = 34 + min(
        170, max(text_width(name, SIZE * 1.06) for name in ("reserve", *(str(b.title) for b in plan.buffers)))
    )
    last = sheet.width - 4 if sheet.is_narrow else name_end + 215
    ends = (last - 105, last - 52, last)

    def row(top: float, name: Text | str, figures: tuple[Text | str, ...], holds: Text | str, **style: object) -> Area:
        sheet.label(Point("table", 28, top + 12), name, size=SIZE, anchor="start", **({"bold": True} | style))
        # On a narrow sheet, what a buffer holds goes under its figures, and they go under a long name.
        is_long = 34 + text_width(str(name), SIZE * 1.06) + text_width(str(figures[0]), SIZE) > ends[0]
        down = 16 * (sheet.is_narrow and is_long)
        for end, figure in zip(ends, figures, strict=True):
            sheet.label(Point("table", end, top + 12 + down), figure, size=SIZE, anchor="end", **style)
        start = Point("table", 28, top + 20 + down) if sheet.is_narrow else Point("table", last + 16, top + 4)
        height = start.y - top + 5 + sheet.paragraph(start, holds, bar_width(sheet) - start.x, size=SIZE, **style)
        area = Area("table", 1, top, bar_width(sheet), height)
        sheet.line(area.at(0, 1), area.at(1, 1), stroke="grid", weight=0.6)
        return area

    capacities, is_all_ub = plan.case.platform.memories, all(buffer.memory == "UB" for buffer in plan.buffers)
    headings = (
        Text("size", "大小"),
        Text("of UB", "占 UB") if is_all_ub else Text("share", "占比"),
        Text("unfilled", "未用"),
    )
    holds = "" if sheet.is_narrow else Text("holds", "内容")
    top = row(0, Text("name", "名称"), headings, holds, colour="muted", bold=False).height
    for number, buffer in enumerate(plan.buffers):
        size = f"{buffer.copies} × {buffer.bytes:,} B" if buffer.copies > 1 else f"{buffer.bytes:,} B"
        unfilled = percent(unfilled_bytes(buffer), buffer.bytes) if unfilled_bytes(buffer) else "–"
        share = percent(total_bytes(buffer), capacities[buffer.memory])
        area = row(top, buffer.title, (size, share, unfilled), buffer.holds)
        swatch = Area("table", 4, top + 3, 18, 18)
        sheet.rect(swatch, fills(plan.buffers)[number], "ink", weight=0.8, radius=3)
        sheet.label(swatch.at(), str(number + 1), size=SIZE)
        places[number].append(area)
        top += area.height
    if usage.reserve:
        sheet.rect(Area("table", 4, top + 3, 18, 18), "grid", "ink", weight=0.8, radius=3)
        figures = (f"{usage.reserve:,} B", percent(usage.reserve, usage.capacity), "–")
        top += row(top, _RESERVE, figures, Text("Held back by the tiling.", "切分时预先扣除的空间。")).height
    sheet.panel(
        "table", Text("Buffers, in order of allocation", "缓冲区（按分配顺序）"), sheet.width, top + 2, new_row=True
    )
