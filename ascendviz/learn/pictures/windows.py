"""Overlapping windows in one dimension: two ways to split a scatter, and the windows that a tile needs."""

from collections.abc import Collection

from ascendviz.core.arithmetic import ceil_div
from ascendviz.core.boxes import span_text
from ascendviz.core.text import Text, counted
from ascendviz.learn.arguments import integer_within
from ascendviz.render.view import View
from ascendviz.scenes.model import Area, Point, owner_soft
from ascendviz.scenes.sheet import Sheet, only

MOST_WINDOWS, MOST_KERNEL, MOST_STRIDE = 8, 5, 4
_ROW, _GUTTER = 22, 54


class _Line:
    """A panel with one bar for each window, above the elements of y that they cover."""

    def __init__(self, sheet: Sheet, panel: str, windows: int, kernel: int, stride: int) -> None:
        self.sheet, self.panel = sheet, panel
        self.spans = [range(window * stride, window * stride + kernel) for window in range(windows)]
        self.size = self.spans[-1].stop
        self.pitch = min(32, 590 // self.size)

    def bar(self, window: int) -> Area:
        span = self.spans[window]
        return Area(self.panel, _GUTTER + span.start * self.pitch, 2 + window * _ROW, len(span) * self.pitch, _ROW - 4)

    def cell(self, element: int) -> Area:
        return Area(self.panel, _GUTTER + element * self.pitch, 8 + len(self.spans) * _ROW, self.pitch, 28)

    def over(self, element: int) -> list[int]:
        return [window for window, span in enumerate(self.spans) if element in span]

    def paint(self, area: Area, cores: Collection[int], role: str) -> None:
        """Stripe an area with its cores' colours and name them."""
        self.sheet.rect(area, "cell")
        for place, core in enumerate(sorted(cores)):
            width = area.width / len(cores)
            self.sheet.rect(area._replace(x=area.x + place * width, width=width), owner_soft(core))
        self.sheet.rect(area, stroke="ink", weight=0.8)
        self.sheet.label(area.at(), "+".join(map(str, sorted(cores))), size=11, role=role)

    def finish(self, title: Text, note: Text) -> None:
        sheet = self.sheet
        for window, span in enumerate(self.spans):
            name = f"grad[{window}]"
            sheet.label(Point(self.panel, _GUTTER - 6, self.bar(window).at().y), name, size=11, anchor="end")
            light = sheet.light(f"{self.panel} window {window}", map(self.cell, span))
            sheet.spot(self.bar(window), f"{name} → y[{span_text(span)}]", [light])
        sheet.label(self.cell(0).at(0).moved(-6), "y", size=11, anchor="end")
        for element in range(self.size):
            sheet.label(self.cell(element).at(0.5, 1).moved(down=8), str(element), size=9, colour="muted")
            light = sheet.light(f"{self.panel} cell {element}", map(self.bar, self.over(element)))
            sheet.spot(self.cell(element), f"y[{element}] ← grad{self.over(element)}", [light])
        sheet.panel(self.panel, title, _GUTTER + self.size * self.pitch + 2, self.cell(0).y + 44, note)


def scatter_split(windows: int = 4, *, kernel: int = 3, stride: int = 2) -> View:
    """Share a pooling gradient between two cores: by its windows, and by its output."""
    windows, sheet = integer_within("windows", windows, 2, MOST_WINDOWS), Sheet()
    kernel, stride = integer_within("kernel", kernel, 1, MOST_KERNEL), integer_within("stride", stride, 1, MOST_STRIDE)
    by_grad, by_y = (_Line(sheet, panel, windows, kernel, stride) for panel in ("by grad", "by y"))
    first_window = ceil_div(windows, 2)
    first_element = first_window * stride
    writers = [{int(w >= first_window) for w in by_grad.over(element)} for element in range(by_grad.size)]
    readers = [{int(element >= first_element) for element in span} for span in by_y.spans]
    for window in range(windows):
        by_grad.paint(by_grad.bar(window), {int(window >= first_window)}, "owner")
        by_y.paint(by_y.bar(window), readers[window], "readers")
    for element in range(by_y.size):
        by_grad.paint(by_grad.cell(element), writers[element], "writers")
        by_y.paint(by_y.cell(element), {int(element >= first_element)}, "owner")
    races = [element for element, cores in enumerate(writers) if len(cores) > 1]
    halo = [window for window, cores in enumerate(readers) if len(cores) > 1]
    if races:
        raced, shared = (span_text(range(found[0], found[-1] + 1)) for found in (races, halo))
        captions = (
            Text(
                f"Split by grad, both cores may add to y[{raced}]: a race.",
                f"按 grad 切分，两个核都可能累加到 y[{raced}]：发生竞争。",
            ),
            Text(
                f"Split by y, both cores read grad[{shared}]: a halo.",
                f"按 y 切分，两个核都要读 grad[{shared}]：这就是重叠区。",
            ),
            Text(
                "Writing together loses updates; reading together only costs time.",
                "同时写会丢失更新，同时读只是多花一点时间。",
            ),
        )
        for caption in captions:
            sheet.step(caption)
    else:
        sheet.step(Text("No windows overlap, so the two splits are the same.", "窗口互不重叠，两种切分没有区别。"))
    for areas, colour, role, step in (
        (map(by_grad.cell, races), "bad", "race", 0),
        (map(by_y.bar, halo), "accent", "halo", 1),
    ):
        for area in areas:
            for shown in (step, 2):
                sheet.rect(area, stroke=colour, weight=3, steps=only(shown), role=role)
    by_grad.finish(Text("Split by grad", "按 grad 切分"), Text("each window has one core", "每个窗口只属于一个核"))
    by_y.finish(Text("Split by y", "按 y 切分"), Text("each element has one core", "每个元素只属于一个核"))
    title = Text("Two cores, one scatter", "两个核分担一次梯度回传")
    subtitle = Text(
        f"window {kernel}, stride {stride} · numbers are cores", f"窗口 {kernel}，步长 {stride} · 数字为核号"
    )
    return View(sheet.scene(title, subtitle, poster=len(sheet.steps) - 1))


def tile_windows(chosen: range, start: int, stop: int, kernel: int, stride: int, windows: int) -> View:
    """Draw the windows that a learner chose for a tile, and mark those that are missing or needless."""
    sheet, tile = Sheet(), range(start, stop)
    line = _Line(sheet, "line", windows, kernel, stride)
    for window, span in enumerate(line.spans):
        bar, is_needed = line.bar(window), any(element in tile for element in span)
        sheet.rect(bar, "accent_soft" if window in chosen else "cell", "ink", weight=0.8)
        if is_needed != (window in chosen):
            sheet.rect(bar, stroke="bad", weight=3, role="fault")
            words = Text("missing", "漏了") if is_needed else Text("needless", "多余")
            sheet.label(bar.at(), words, size=11, colour="bad", bold=True)
        elif is_needed:
            sheet.label(bar.at(), "✓", size=11)
    for element in range(line.size):
        sheet.rect(line.cell(element), "accent_soft" if element in tile else "cell", "grid")
    sheet.rect(line.cell(tile.start)._replace(width=len(tile) * line.pitch), stroke="ink", weight=2.5)
    line.finish(Text("Your windows", "你选的窗口"), Text("outlined in y: the tile", "y 中的粗框：分块"))
    count, name = sum(window in chosen for window in range(windows)), f"y[{span_text(tile)}]"
    sheet.step(Text(f"You load {counted(count, 'window')} for {name}.", f"你为 {name} 搬入了 {count} 个窗口。"))
    return View(sheet.scene(Text(f"Window {kernel}, stride {stride}", f"窗口 {kernel}，步长 {stride}")))
