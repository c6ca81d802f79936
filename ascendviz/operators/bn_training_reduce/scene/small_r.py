"""The steps of small_r: load a slab transposed, then add its rows."""

from ascendviz.core.boxes import point
from ascendviz.core.text import Text, counted
from ascendviz.operators.bn_training_reduce.ascend950.templates import SMALL_R_SLAB
from ascendviz.operators.bn_training_reduce.rules import OUTPUTS
from ascendviz.operators.bn_training_reduce.scene.example import Example
from ascendviz.operators.reduction.scene.labels import SIZE, fitting_size, number
from ascendviz.scenes.facets import Facets
from ascendviz.scenes.model import Area, Point, owner_soft
from ascendviz.scenes.sheet import Sheet, only, since

_LEFT, _TOP, _WIDTH = 76, 14, 52


def draw_transposed(sheet: Sheet, example: Example, facets: Facets, core: int) -> int:
    """Add the slab as it lies in UB, with a step for each row; return the step that stores both outputs."""
    rows, slab = example.x.reduced, example.channel // SMALL_R_SLAB
    channels = [channel for channel in facets.window[1] if channel // SMALL_R_SLAB == slab]
    pitch = 20 if rows <= 3 else 14
    loaded = sheet.step(
        Text(
            f"Core {core} loads its slab transposed, so that each row is one register of 64 channels.",
            f"核 {core} 转置搬入自己的通道段，每一行正好是一个装有 64 个通道的寄存器。",
        ),
        f"[{SMALL_R_SLAB}, {rows}] → [{rows}, {SMALL_R_SLAB}]",
    )

    def draw_row(name: str, top: float, fill: str) -> list[Area]:
        sheet.label(Point("ub", _LEFT - 5, top + pitch / 2), name, size=SIZE, colour="muted", anchor="end")
        cells = [Area("ub", _LEFT + place * _WIDTH, top, _WIDTH, pitch) for place in range(len(channels))]
        for cell, channel in zip(cells, channels, strict=True):
            sheet.rect(cell, fill, "grid", weight=0.6)
            sheet.spot(cell, f"{name}, C = {channel}", [f"channel{channel}", f"sum{channel}"])
        return cells

    def write(cells: list[Area], values: list[float], steps: range, role: str) -> None:
        for cell, text in zip(cells, map(number, values), strict=True):
            sheet.label(cell.at(), text, size=fitting_size(text, _WIDTH), steps=steps, delay=1, linger=1, role=role)

    for place, channel in enumerate(channels):
        sheet.label(Point("ub", _LEFT + (place + 0.5) * _WIDTH, 6), str(channel), size=9, colour="muted")
    sums_top = _TOP + rows * pitch + 8
    sums = [draw_row(name, sums_top + place * pitch, "good_soft") for place, name in enumerate(OUTPUTS)]
    for row in range(rows):
        cells = draw_row(f"Q = {row}", _TOP + row * pitch, owner_soft(core))
        write(cells, [example.value(channel, row) for channel in channels], since(loaded), "transposed")
        step = sheet.step(*_describe_row(example, row))
        outline = cells[0]._replace(width=_WIDTH * len(cells))
        sheet.glide("row", outline, stroke="accent", weight=2.5, steps=only(step), arrival=0.4, role="current")
        for cell, total, channel in zip(cells, sums[0], channels, strict=True):
            text, (outer, inner) = number(example.value(channel, row)), divmod(row, example.fused.row_length)
            for source in facets.areas(point((outer, channel, inner))):
                sheet.fly(loaded, source, cell, text)
            sheet.fly(step, cell, total, text, delay=0.4)
        for power, running in enumerate(sums, 1):
            totals = [example.total(channel, [range(row + 1)], power) for channel in channels]
            write(running, totals, since(step) if row == rows - 1 else only(step), "running")
    title = Text(f"The slab in core {core}'s UB ({rows}, 64)", f"核 {core} 的 UB 中的通道段 ({rows}, 64)")
    note = Text(
        f"Q ↓  C → · {len(channels)} of its 64 lanes are shown", f"Q ↓  C → · 仅显示 64 列中的 {len(channels)} 列"
    )
    sheet.panel("ub", title, max(_LEFT + _WIDTH * len(channels) + 2, 260), sums_top + 2 * pitch + 2, note, new_row=True)
    channel = example.channel
    return sheet.step(
        Text(
            f"Transposed, a slab is {counted(rows, 'row')} of 64 channels; one read of x gives both outputs.",
            f"转置后，一个通道段是 {rows} 行、每行 64 个通道；读一遍 x 即得两个输出。",
        ),
        ";  ".join(
            f"{name}[{channel}] = {number(example.total(channel, power=power))}"
            for power, name in enumerate(OUTPUTS, 1)
        ),
    )


def _describe_row(example: Example, row: int) -> tuple[Text, str]:
    channel = example.channel
    before, after = (number(example.total(channel, [range(count)])) for count in (row, row + 1))
    return (
        Text(
            f"Row {row} is added to the sums of all 64 channels at once, and its squares to theirs.",
            f"第 {row} 行一次加到全部 64 个通道的和上，其平方同时加到平方和上。",
        ),
        f"sum[{channel}]: {before} + {number(example.value(channel, row))} = {after}",
    )
