"""A, B and y as a textbook lays them out: A to the left of y, and B above it."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from ascendviz.core.arithmetic import ceil_div, extent, piece
from ascendviz.core.boxes import Box
from ascendviz.core.case import Case
from ascendviz.core.grid import Grid
from ascendviz.core.text import Text
from ascendviz.operators.mat_mul_v3.scene import words
from ascendviz.scenes.lettering import text_width
from ascendviz.scenes.model import Area, Point
from ascendviz.scenes.outlines import visible
from ascendviz.scenes.sheet import Sheet

PANEL = "matrices"
A_COLOUR, B_COLOUR = "accent", "warm"
_DEPTH, _GAP, _CUT = 96, 9, 9  # px
_WIDEST, _TALLEST, _SHORTEST = 384, 340, 120
_ROOMY_BLOCK = 80
_MOST_BLOCKS, _MOST_STRIPS = 24, 38  # along one axis; strips are blocks that span the other


class Axis:
    """M or N in pixels. Of very many blocks it shows the first, the last and those at the focus, with cuts between."""

    def __init__(self, size: int, block: int, most: int, focus: int, length: float, longest: float) -> None:
        self.size, self.block = size, block
        count, at = ceil_div(size, block), focus // block
        ends = (*range(most // 2), *range(count - most // 2 + 2, count), at)
        self.shown = list(range(count)) if count <= most else sorted(set(ends))
        self.length = min(longest, max(length, _SHORTEST, _ROOMY_BLOCK * len(self.shown)))
        cuts = sum(after > before + 1 for before, after in pairwise(self.shown))
        self._scale = (self.length - _CUT * cuts) / sum(extent(self.span(number)) for number in self.shown)
        self._starts: dict[int, float] = {}
        self.cuts: list[float] = []
        start = 0.0
        for before, number in pairwise([-1, *self.shown]):
            if number > before + 1:
                self.cuts.append(start)
                start += _CUT
            self._starts[number] = start
            start += extent(self.span(number)) * self._scale

    def span(self, number: int) -> range:
        return piece(number, self.block, self.size)

    def shows(self, span: range) -> bool:
        return span.start // self.block in self._starts

    def pixels(self, span: range) -> tuple[float, float]:
        """Return the start and the length of a span whose two ends are shown."""
        first, last = (
            self._starts[at // self.block] + at % self.block * self._scale for at in (span.start, span.stop - 1)
        )
        return first, last + self._scale - first


class Matrices:
    def __init__(self, grid: Grid, focus: Sequence[int]) -> None:
        (m, n, self.k), (height, width, _), (down, across, _) = grid.sizes, grid.lengths, grid.counts
        scale = min(_WIDEST / n, _TALLEST / m) * (1 if grid.count > 1 else 0.6)
        self.rows = Axis(m, height, _MOST_STRIPS if across <= 2 else _MOST_BLOCKS, focus[0], m * scale, _TALLEST)
        self.columns = Axis(n, width, _MOST_STRIPS if down <= 2 else _MOST_BLOCKS, focus[1], n * scale, _WIDEST)
        self.whole = range(m), range(n), range(self.k)

    def blocks(self) -> Iterator[Box]:
        for row in self.rows.shown:
            yield from (
                (self.rows.span(row), self.columns.span(column), self.whole[2]) for column in self.columns.shown
            )

    def shows(self, block: Box) -> bool:
        return self.rows.shows(block[0]) and self.columns.shows(block[1])

    def y(self, block: Box) -> Area:
        (top, height), (left, width) = self.rows.pixels(block[0]), self.columns.pixels(block[1])
        return Area(PANEL, _DEPTH + _GAP + left, _DEPTH + _GAP + top, width, height)

    def a(self, block: Box) -> Area:
        (top, height), (left, width) = self.rows.pixels(block[0]), self._depth(block[2])
        return Area(PANEL, left, _DEPTH + _GAP + top, width, height)

    def b(self, block: Box) -> Area:
        (top, height), (left, width) = self._depth(block[2]), self.columns.pixels(block[1])
        return Area(PANEL, _DEPTH + _GAP + left, top, width, height)

    def _depth(self, span: range) -> tuple[float, float]:
        return 1 + (_DEPTH - 1) * span.start / self.k, (_DEPTH - 1) * extent(span) / self.k

    def light(self, sheet: Sheet, blocks: Sequence[Box], steps: range, *, is_strong: bool = False) -> None:
        """Colour the parts of A and B that some blocks need."""
        of_a = (self.a(block) for block in blocks if self.rows.shows(block[0]))
        of_b = (self.b(block) for block in blocks if self.columns.shows(block[1]))
        for role, colour, areas in (("A", A_COLOUR, of_a), ("B", B_COLOUR, of_b)):
            for number, area in enumerate(sorted(set(areas))):
                fill = colour if is_strong else f"{colour}_soft"
                sheet.glide(f"{fill} {number}", visible(area), fill, colour, weight=0.8, steps=steps, role=role)

    def draw(self, sheet: Sheet, case: Case) -> None:
        a, b, y = self.a(self.whole), self.b(self.whole), self.y(self.whole)
        for area in (a, b, y):
            sheet.rect(area, "cell", "muted")
        for row in self.rows.shown[1:]:
            start = Point(PANEL, 0, y.y + self.rows.pixels(self.rows.span(row))[0])
            for area in (a, y):
                sheet.line(start._replace(x=area.x), start._replace(x=area.x + area.width), stroke="grid")
        for column in self.columns.shown[1:]:
            start = Point(PANEL, y.x + self.columns.pixels(self.columns.span(column))[0], 0)
            for area in (b, y):
                sheet.line(start._replace(y=area.y), start._replace(y=area.y + area.height), stroke="grid")
        (m, n, k), flips = map(extent, self.whole), [case.attrs[f"transpose_{name}"] for name in ("x1", "x2")]
        for text, point, anchor, colour in (
            (f"B = x2{'ᵀ' * flips[1]} →", b.at(0, 0).moved(-5, 8), "end", B_COLOUR),
            (f"↓ A = x1{'ᵀ' * flips[0]}", a.at(0, 0).moved(0, -27), "start", A_COLOUR),
        ):
            sheet.label(point, text, bold=True, anchor=anchor, colour=colour)
        for text, point, anchor in (
            (f"{k} × {n}", b.at(0, 0).moved(-5, 23), "end"),
            (f"{m} × {k}", a.at(0, 0).moved(0, -12), "start"),
        ):
            sheet.label(point, text, size=min(11, (_DEPTH + 2) / text_width(text, 1)), anchor=anchor, colour="muted")
        name = f"y = A·B{' + bias' * ('bias' in case.inputs)}   {m} × {n}"
        sheet.label(y.at(0, 1).moved(down=12), name, bold=True, anchor="start")
        sheet.label(a.at(0.5, 1).moved(down=12), "K →", size=11, colour="muted")
        note: Text = words.PROPORTIONS + (words.CUTS if self.rows.cuts or self.columns.cuts else "")
        width = y.x + max(y.width, text_width(name, 12 * 1.06)) + 2
        sheet.panel(PANEL, words.MATRICES, width, y.y + y.height + 22, note)

    def draw_cuts(self, sheet: Sheet, steps: range) -> None:
        """Mark where blocks are left out, over all that has been painted."""
        y = self.y(self.whole)
        bands = [Area(PANEL, 0, y.y + at, y.x + y.width + 1, _CUT) for at in self.rows.cuts]
        bands += [Area(PANEL, y.x + at, 0, _CUT, y.y + y.height + 1) for at in self.columns.cuts]
        for band in bands:
            sheet.rect(band, "paper", steps=steps)
            sheet.rect(band, "hatch", steps=steps, role="cut")
