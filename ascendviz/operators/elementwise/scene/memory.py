"""One core's UB, and what an element costs in each of the operator's dtypes."""

from collections import defaultdict
from typing import NamedTuple

from ascendviz.core.dtypes import ELEMENT_BYTES
from ascendviz.core.plan import Plan
from ascendviz.core.text import Text
from ascendviz.operators.elementwise.ascend950.cut import Cut
from ascendviz.operators.elementwise.graphs import Graph, graphs_of
from ascendviz.operators.elementwise.scene import words
from ascendviz.operators.frameworks.table import Member
from ascendviz.scenes.lettering import first_that_fits
from ascendviz.scenes.model import MAX_PANEL_WIDTH, Area, Point
from ascendviz.scenes.sheet import Sheet

_WIDTH, _SIZE = MAX_PANEL_WIDTH - 2, 11
_BAR, _ROW = 44, 22
_FILLS = {"in": "shade1", "temp": "warm_soft", "out": "good_soft"}


class Slot(NamedTuple):
    kind: str  # a key of _FILLS
    turn: int | None  # 0 for even tiles and 1 for odd ones; None for both
    area: Area


def draw_ub(sheet: Sheet, plan: Plan, member: Member) -> list[Slot]:
    cut, ub_bytes = plan.details(Cut), plan.case.platform.ub_bytes
    graph, scale = cut.graph, _WIDTH / ub_bytes
    bar = Area("ub", 1, 1, _WIDTH, _BAR)
    sheet.rect(bar, "faint", "ink")
    slots, seen = list[Slot](), list[str]()
    for buffer in [each for each in plan.buffers for _ in range(each.copies)]:
        tensor = buffer.copy_of or buffer.name
        kind = "out" if tensor == member.output else "in" if tensor in plan.case.inputs else "temp"
        area = bar._replace(x=bar.x + len(slots) * buffer.bytes * scale, width=buffer.bytes * scale)
        slots.append(Slot(kind, None if kind == "temp" else seen.count(tensor), area))
        seen.append(tensor)
        sheet.rect(area, _FILLS[kind], "ink", weight=0.8, role="buffer")
        sheet.spot(area, words.SLOT.format(buffer=buffer))
        dtype = {"in": graph.dtype, "out": graph.out_dtype}.get(kind)
        used = ELEMENT_BYTES[dtype] / graph.widest if dtype else 1
        if used < 1:
            sheet.rect(area._replace(x=area.x + used * area.width, width=(1 - used) * area.width), "hatch")
        names = (str(buffer.title), tensor if dtype else buffer.name.rpartition(" ")[2])
        sheet.label(area.at(0.5, 1).moved(down=10), first_that_fits(names, area.width - 2, _SIZE), size=_SIZE)
        content = dtype or ("float32" if graph.works_in_float32 and graph.narrowest > 1 else None)  # else maybe a mask
        size = first_that_fits(filter(None, (content, f"{used * graph.widest:g} B")), used * area.width - 2, _SIZE)
        sheet.label(area.at(used / 2), size, size=_SIZE)
    if graph.extra_bytes:
        kept = bar._replace(x=bar.x + bar.width - graph.extra_bytes * scale, width=graph.extra_bytes * scale)
        sheet.rect(kept, "cell", "ink", weight=0.8, role="reserve")
        text = str(words.KEPT_BACK.format(graph=graph))
        sheet.label(kept.at(), first_that_fits([text], kept.width - 2, _SIZE), size=_SIZE, colour="muted")
        sheet.spot(kept, text)
    has_hatching = ELEMENT_BYTES[graph.out_dtype] < graph.widest
    note = (words.HATCHED_BUFFERS if has_hatching else words.BUFFERS).format(cut=cut)
    sheet.panel("ub", words.UB.format(ub_bytes=ub_bytes), _WIDTH + 2, _BAR + 20, note, new_row=True)
    return slots


def draw_costs(sheet: Sheet, member: Member, graph: Graph, ub_bytes: int) -> Area:
    """Draw a row for each set of dtypes with the same buffers, and return the row of this graph."""
    alike: dict[tuple[int, ...], list[Graph]] = defaultdict(list)
    for other in graphs_of(member).values():
        if other.variant == graph.variant:
            alike[other.loads, other.temps, other.widest, other.tile_length(ub_bytes)].append(other)
    groups = sorted(alike.values(), key=lambda group: group[0].cost)
    byte = min(6.0, 160 / groups[-1][0].cost)
    longest = max(group[0].tile_length(ub_bytes) for group in groups)
    rows = [Area("costs", 1, 18 + number * _ROW, _WIDTH, _ROW) for number in range(len(groups))]
    for left, heading in ((150, words.COST), (430, words.LENGTH)):
        sheet.label(Point("costs", left, 8), heading, size=_SIZE, colour="muted", anchor="start")
    for row, group in zip(rows, groups, strict=True):
        shown, is_own, middle = group[0], graph in group, row.at(0)
        length = shown.tile_length(ub_bytes)

        def write(left: float, text: Text | str, *, middle: Point = middle, is_own: bool = is_own) -> None:
            sheet.label(middle._replace(x=left), text, size=_SIZE, anchor="start", bold=is_own)

        names = sorted((each.dtype for each in group), key=lambda dtype: dtype != graph.dtype)
        write(8, first_that_fits((", ".join(names), f"{names[0]}, …"), 132, _SIZE))
        kinds = ["in"] * 2 * shown.loads + ["temp"] * shown.temps + ["out"] * 2 * shown.stores
        for number, kind in enumerate(kinds):
            box = Area("costs", 150 + number * shown.widest * byte, row.y + 4, shown.widest * byte, _ROW - 8)
            sheet.rect(box, _FILLS[kind], "ink", weight=0.8)
        write(156 + shown.cost * byte, f"{shown.buffers} × {shown.widest} B = {shown.cost} B")
        bar = Area("costs", 430, row.y + 4, 150 * length / longest, _ROW - 8)
        sheet.rect(bar, "accent" if is_own else "grid", role="length")
        write(bar.x + bar.width + 6, f"{length:,}")
        sheet.spot(row, words.COST_LINE.format(dtypes=", ".join(names), graph=shown, length=length))
    sheet.panel("costs", words.COSTS, _WIDTH + 2, rows[-1].y + _ROW + 2, new_row=True)
    return next(row for row, group in zip(rows, groups, strict=True) if graph in group)
