"""The memories of one cube core, and what each holds from step to step."""

from collections import defaultdict
from itertools import pairwise

from ascendviz.core.arithmetic import extent
from ascendviz.core.boxes import span_text
from ascendviz.core.text import Text
from ascendviz.operators.mat_mul_v3.ascend950.kernel import CubeKernel
from ascendviz.operators.mat_mul_v3.scene import words
from ascendviz.operators.mat_mul_v3.scene.matrices import A_COLOUR, B_COLOUR
from ascendviz.scenes.lettering import first_that_fits
from ascendviz.scenes.model import MAX_STEPS, Area, Point
from ascendviz.scenes.sheet import Sheet, only

PANEL, WIDTH = "core", 340
_NAMES, _GAP = 34, 12  # px
_HALF = (WIDTH - _NAMES - _GAP - 2) / 2
_TOPS = {"GM": 1, "L1": 47, "L0": 113, "Cube": 167, "L0C": 207, "out": 263}
_HEIGHTS = {"GM": 20, "L1": 40, "L0": 40, "Cube": 26, "L0C": 30, "out": 20}
_COLOURS = {"A": A_COLOUR, "B": B_COLOUR}

Slot = tuple[str, str, int]  # a level, an operand, and one of its copies


class CoreDiagram:
    """A's copies are on the left and B's on the right. Outside the K loop, each shows its size."""

    def __init__(self, sheet: Sheet, kernel: CubeKernel, destination: Text) -> None:
        self.sheet, self.kernel, self.destination = sheet, kernel, destination
        self._changes: dict[Slot, list[tuple[int, range, bool]]] = defaultdict(list)

    def copies(self, level: str, operand: str) -> int:
        cut = self.kernel.cut
        return 2 if level == "L0" else 1 if cut.resident == operand else cut.stages

    def _row(self, level: str, operand: str | None = None) -> Area:
        left = _NAMES + (operand == "B") * (_HALF + _GAP)
        return Area(PANEL, left, _TOPS[level], _HALF if operand else 2 * _HALF + _GAP, _HEIGHTS[level])

    def _slot(self, slot: Slot) -> Area:
        level, operand, copy = slot
        row = self._row(level, operand)
        width = row.width / self.copies(level, operand)
        return row._replace(x=row.x + copy * width, width=width)

    def _arrow(self, above: str, below: str, operand: str | None) -> tuple[Point, Point]:
        x = self._row(above, operand).at().x
        return Point(PANEL, x, _TOPS[above] + _HEIGHTS[above] + 1), Point(PANEL, x, _TOPS[below] - 1)

    def put(self, step: int, level: str, operand: str, turn: int, depth: range, *, source: Area | None = None) -> None:
        """Fill the copy whose turn it is with a stretch of K. Without a `source`, it was there already."""
        slot = level, operand, turn % self.copies(level, operand)
        self._changes[slot].append((step, depth, source is not None))
        if source:
            self.sheet.fly(step, source, self._slot(slot), colour=_COLOURS[operand])
            self.flow(step, "GM" if level == "L1" else "L1", level, operand)

    def in_l1(self, operand: str, turn: int) -> Area:
        return self._slot(("L1", operand, turn % self.copies("L1", operand)))

    def flow(self, step: int, above: str, below: str, operand: str | None = None) -> None:
        colour = _COLOURS.get(operand or "", "good")
        self.sheet.line(*self._arrow(above, below, operand), stroke=colour, weight=2.5, arrow=True, steps=only(step))

    def multiply(self, step: int) -> None:
        for operand in _COLOURS:
            self.flow(step, "L0", "Cube", operand)
        self.flow(step, "Cube", "L0C")
        self.sheet.rect(
            self._row("Cube"), "good_soft", "good", weight=2.5, radius=13, steps=only(step), role="multiply"
        )

    def show_sums(self, step: int, done: range, total: range) -> None:
        row = self._row("L0C")
        if done:
            filled = row._replace(width=max(2, row.width * extent(done) / extent(total)))
            self.sheet.glide("sums", filled, "good_soft", "good", steps=only(step), role="sums")
        text = words.SUMMED.format(done=extent(done), total=extent(total))
        self.sheet.label(row.at(), text, size=11, steps=only(step), role="summed")

    def drain(self, step: int, target: Area | None) -> None:
        """The sums leave for their place in y or, without one, for the workspace."""
        self.sheet.fly(step, self._row("L0C"), target or self._row("out"), colour="good")
        self.flow(step, "L0C", "out")
        self.sheet.rect(self._row("out"), "good_soft", "good", weight=2.5, radius=3, steps=only(step), role="drain")

    def draw(self, core: int, loop: range) -> None:
        """Draw what is always there, and each copy's contents during the steps of the `loop`."""
        sheet, cut, product = self.sheet, self.kernel.cut, self.kernel.product
        outside = range(loop.start), range(loop.stop, MAX_STEPS)
        for level in ("GM", "L1", "L0", "L0C"):
            sheet.label(self._row(level).at(0).moved(-6), level, size=11, bold=True, anchor="end")
        sizes = {
            ("L1", "A"): (product.m16, product.k16) if cut.resident == "A" else (cut.m, cut.chunk),
            ("L1", "B"): (product.k16, product.n16) if cut.resident == "B" else (cut.chunk, cut.n),
            ("L0", "A"): (cut.m, cut.k),
            ("L0", "B"): (cut.k, cut.n),
        }
        for operand, colour in _COLOURS.items():
            sheet.rect(self._row("GM", operand), "cell", "muted", radius=3)
            sheet.label(self._row("GM", operand).at(), operand, size=11, bold=True, colour=colour)
            above_l0 = self._row("L0", operand).at(0, 0).moved(down=-7)
            sheet.label(above_l0, f"L0{operand}", size=10, bold=True, colour=colour, anchor="start")
            for above, below in (("GM", "L1"), ("L1", "L0"), ("L0", "Cube")):
                sheet.line(*self._arrow(above, below, operand), stroke="muted", arrow=True)
        for (level, operand), (rows, columns) in sizes.items():
            for copy in range(self.copies(level, operand)):
                area = self._slot(slot := (level, operand, copy))
                sheet.rect(area, "faint", "muted")
                for steps in outside:
                    sheet.rect(area, f"{_COLOURS[operand]}_soft", "muted", steps=steps)
                    self._write(area, f"{rows} × {columns}", (f"{rows}", f"×{columns}"), steps)
                self._draw_contents(slot, loop.stop)
        for below, queue in (("L1", "MTE2"), ("L0", "MTE1")):
            beside = self._row(below, "A").at(0.5, 0).moved(8, -13)
            sheet.label(beside, queue, size=10, colour="muted", anchor="start")
        for above, below in (("Cube", "L0C"), ("L0C", "out")):
            sheet.line(*self._arrow(above, below, None), stroke="muted", arrow=True)
        sheet.label(self._row("out").at(0.5, 0).moved(10, -13), "Fixpipe", size=10, colour="muted", anchor="start")
        sheet.rect(self._row("Cube"), "cell", "ink", radius=13)
        sheet.label(self._row("Cube").at(), f"Cube: {cut.m} × {cut.k}  ·  {cut.k} × {cut.n}", size=11, bold=True)
        sheet.rect(self._row("L0C"), "faint", "muted")
        for steps in outside:
            sheet.rect(self._row("L0C"), "good_soft", "muted", steps=steps)
            sheet.label(self._row("L0C").at(), words.SUMS.format(cut=cut), size=11, steps=steps)
        sheet.rect(self._row("out"), "cell", "muted", radius=3)
        sheet.label(self._row("out").at(), self.destination, size=11)
        sheet.panel(PANEL, words.INSIDE.format(core=core), WIDTH, _TOPS["out"] + _HEIGHTS["out"] + 2, words.COPIES)

    def _draw_contents(self, slot: Slot, end: int) -> None:
        area, colour = self._slot(slot), _COLOURS[slot[1]]
        for (step, depth, is_new), (until, _, _) in pairwise([*self._changes[slot], (end, range(0), False)]):
            steps = range(step, until)
            self.sheet.rect(area, f"{colour}_soft", "muted", steps=steps, delay=is_new, role=" ".join(slot[:2]))
            if is_new:
                self.sheet.rect(area, stroke=colour, weight=2.5, steps=only(step))
            self._write(area, f"K {span_text(depth)}", (f"{depth.start}:", f"{depth.stop}"), steps, delay=is_new)

    def _write(self, area: Area, line: str, halves: tuple[str, str], steps: range, delay: float = 0) -> None:
        if first_that_fits([line], area.width - 2, 11):
            self.sheet.label(area.at(), line, size=11, steps=steps, delay=delay)
            return
        for down, half in zip((-6, 6), halves, strict=True):
            self.sheet.label(
                area.at().moved(down=down),
                first_that_fits([half, "…"], area.width, 10),
                size=10,
                steps=steps,
                delay=delay,
            )
