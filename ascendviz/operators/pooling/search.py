"""The search for a tile that fits UB and gives every core work. It prefers cuts that no window crosses."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ascendviz.core.arithmetic import ceil_div, largest, smallest
from ascendviz.core.record import Decision
from ascendviz.core.text import Text, counted, joined
from ascendviz.operators.pooling.geometry import Geometry


class Extents(NamedTuple):
    """The size of a tile of y, or of all of y. MaxPoolGrad counts each plane as an image of one channel."""

    images: int
    rows: int
    columns: int
    channels: int


def half_in_units(size: int, unit: int) -> int:
    """The most units that CANN tries along an axis: about half of it."""
    return max(1, ceil_div(size // 2, unit))


@dataclass
class Search:
    """Tries families of tiles, and writes down a decision for each."""

    geometry: Geometry
    whole: Extents
    cores: int
    budget: int
    cost: Callable[[Extents], int]
    rank: int  # how many of the extents are worth printing
    decisions: list[Decision] = field(default_factory=list)
    candidates_passed: int = 0  # by the free cut, which CANN walks through one by one

    def tiles(self, tile: Extents) -> int:
        whole = self.whole
        images, rows = ceil_div(whole.images, tile.images), ceil_div(whole.rows, tile.rows)
        return images * rows * ceil_div(whole.columns, tile.columns) * ceil_div(whole.channels, tile.channels)

    def fits(self, tile: Extents) -> bool:
        return self.cost(tile) <= self.budget

    def is_good(self, tile: Extents) -> bool:
        return self.tiles(tile) >= self.cores and self.fits(tile)

    def name(self, tile: Extents) -> str:
        return " × ".join(map(str, tile[: self.rank]))

    def verdict(self, tile: Extents) -> Text:
        """Say why a tile is good, or why not."""
        name, cost, tiles = self.name(tile), self.cost(tile), self.tiles(tile)
        if cost > self.budget:
            over = f"{cost:,} B > {self.budget:,} B"
            return Text(f"{name} needs {over}: too large", f"{name} 需要 {over}：放不下")
        made, cores = counted(tiles, "tile"), counted(self.cores, "core")
        if tiles < self.cores:
            return Text(
                f"{name} makes {made} < {cores}: too few", f"{name} 只有 {tiles:,} 个分块 < {self.cores} 个核：太少"
            )
        within = f"{cost:,} B ≤ {self.budget:,} B"
        return Text(
            f"{name} needs {within} and makes {made} ≥ {cores}: good",
            f"{name} 需要 {within}，有 {tiles:,} 个分块 ≥ {self.cores} 个核：合适",
        )

    def record(self, question: Text, lines: Sequence[Text | str], outcome: Text, answer: bool | None = None) -> None:
        self.decisions.append(Decision("tile", question, joined("\n", lines), outcome, answer))

    def take(self, tile: Extents) -> Text:
        return Text(f"The tile is {self.name(tile)}.", f"分块取 {self.name(tile)}。")

    def whole_images(self, question: Text) -> Extents | None:
        """Try an equal share of the images on each core, then the most images that make a good tile."""
        images = self.whole.images
        share = Extents(ceil_div(images, self.cores), *self.whole[1:])
        working = f"⌈{images} / {self.cores}⌉ = {share.images}"
        opening = Text(f"an equal share is {working}", f"平均每核 {working}")
        if self.is_good(share):
            self.record(question, [opening, self.verdict(share)], self.take(share), True)
            return share
        lines = [opening, self.verdict(share)] if share.images > 1 else []
        return self.grow(question, lambda count: Extents(count, *self.whole[1:]), images, lines, told=share.images)

    def whole_strides(self) -> Extents | None:
        """Try bands of whole strides, then pieces of one such band."""
        _, height, width, channels = self.whole
        down, across = self.geometry.rows.stride, self.geometry.columns.stride
        return self.grow(
            Text("Can a tile be a band of whole strides?", "分块能否取整数个步长高的行带？"),
            lambda count: Extents(1, count * down, width, channels),
            half_in_units(height, down),
        ) or self.grow(
            Text("Can a tile be a piece of a band one stride high?", "分块能否取一个步长高的行带中的一段？"),
            lambda count: Extents(1, down, count * across, channels),
            half_in_units(width, across),
        )

    def grow(
        self, question: Text, family: Callable[[int], Extents], most: int, opening: Sequence[Text] = (), told: int = 0
    ) -> Extents | None:
        """Take the largest good tile of a family numbered 1 to `most`. `opening` may have `told` of one already."""
        best = largest(1, most, lambda count: self.is_good(family(count)))
        if best is None:
            outcome = Text("Even the smallest is no good, so cut finer.", "最小的也不合适，需要切得更细。")
            self.record(question, [*opening, self.verdict(family(1))], outcome, False)
            return None
        lines = list(opening)
        if best == most:
            lines.append(Text("CANN tries nothing larger than this:", "CANN 最大只尝试到："))
        elif best + 1 != told:
            lines.append(self.verdict(family(best + 1)))
        self.record(question, [*lines, self.verdict(tile := family(best))], self.take(tile), True)
        return tile

    def shrink(self, start: Extents, accepts: Callable[[Extents], bool]) -> tuple[Extents, Extents | None]:
        """Thin `start` down to one row, then narrow that row, until a tile is accepted or is 1 × 1.

        Return that tile and the one turned down before it, if any.
        """
        height, width = self.whole.rows, self.whole.columns
        bands, pieces = ceil_div(height, start.rows), ceil_div(width, start.columns)
        thinner = max(1, height - bands) if start.rows > 1 else 0
        narrower = max(1, width - pieces) if start.columns > 1 else 0

        def candidate(number: int) -> Extents:
            if number > thinner:
                return Extents(1, 1, ceil_div(width, pieces + number - thinner), start.channels)
            return Extents(1, ceil_div(height, bands + number), start.columns, start.channels) if number else start

        found = smallest(0, thinner + narrower, lambda number: accepts(candidate(number)))
        self.candidates_passed = thinner + narrower if found is None else found
        return candidate(self.candidates_passed), candidate(found - 1) if found else None


class QuietSearch(Search):
    """The same search with nothing written down, which is most of its time."""

    def verdict(self, tile: Extents) -> Text:
        return _NO_WORDS

    def take(self, tile: Extents) -> Text:
        return _NO_WORDS

    def record(self, question: Text, lines: Sequence[Text | str], outcome: Text, answer: bool | None = None) -> None:
        pass


_NO_WORDS = Text("", "")
CLEAN_CUTS = Text("Can y be cut between windows, splitting none?", "能否只在窗口之间切分，不切开任何窗口？")
CLEAN_CUT_OUTCOMES = {
    True: Text("Such tiles share no windows, so try them first.", "这样的分块互不共用窗口，优先尝试。"),
    False: Text("Go straight to a free cut.", "直接进入自由切分。"),
}
FREE_CUT = Text(
    "Free cut: try fewer rows, then parts of one row. Which is good first?",
    "自由切分：先减少行数，再缩短单行。哪个分块最先合适？",
)
RANGE_CHECKED = Text(
    " Windows may cross its edges, so the kernel checks that each winner lies inside.",
    "窗口可能跨越分块边界，因此 kernel 要检查每个最大值位置是否在块内。",
)
