"""The search for a tile that fits UB and gives every core work. It prefers cuts that no window crosses."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from ascendviz.core.arithmetic import ceil_div, largest, smallest
from ascendviz.core.text import Text
from ascendviz.core.trace import Question, Trace
from ascendviz.operators.pooling.ascend950 import words
from ascendviz.operators.pooling.geometry import Geometry

SCRATCH_RESERVE = 1024  # bytes of UB that the search leaves alone


class Extents(NamedTuple):
    """The size of a tile of y, or of all of y. A kernel for NCHW counts each plane as an image of one channel."""

    images: int
    rows: int
    columns: int
    channels: int

    @classmethod
    def of(cls, geometry: Geometry) -> "Extents":
        """Return the size of all of y."""
        if geometry.layout == "NHWC":
            return cls(*geometry.shape)
        return cls(geometry.images * geometry.channels, geometry.rows.size, geometry.columns.size, 1)


class Candidate(NamedTuple):
    """A tile that was tried. Its numbers are worked out again only if someone reads them."""

    search: "TileSearch"
    extents: Extents

    @property
    def name(self) -> str:
        return " × ".join(map(str, self.extents if self.search.geometry.layout == "NHWC" else self.extents[:3]))


def half_in_units(size: int, unit: int) -> int:
    """Return the most units that CANN tries along an axis: about half of it."""
    return max(1, ceil_div(size // 2, unit))


@dataclass(eq=False)
class TileSearch:
    """Tries families of tiles, and asks the trace one question for each."""

    trace: Trace
    geometry: Geometry
    whole: Extents
    cores: int
    budget: int
    cost: Callable[[Extents], int]
    candidates_passed: int = 0  # by the free cut, which CANN walks through one by one

    def tiles(self, tile: Extents) -> int:
        whole = self.whole
        images, rows = ceil_div(whole.images, tile.images), ceil_div(whole.rows, tile.rows)
        return images * rows * ceil_div(whole.columns, tile.columns) * ceil_div(whole.channels, tile.channels)

    def is_good(self, tile: Extents) -> bool:
        return self.tiles(tile) >= self.cores and self.cost(tile) <= self.budget

    def note_budget(self, axes: Text) -> None:
        ub_bytes = self.budget + SCRATCH_RESERVE
        self.trace.note(words.BUDGET, ub_bytes=ub_bytes, reserve=SCRATCH_RESERVE, budget=self.budget, axes=axes)

    def plane_tile(self, smallest: Extents, lanes: int) -> tuple[Extents, bool]:
        """Return the tile of an NCHW kernel, and whether it came from the free cut and so needs the range check."""
        self.note_budget(words.PLANE_AXES)
        if tile := self.whole_images(words.WHOLE_PLANES):
            return tile, False
        geometry, start = self.geometry, self.whole._replace(images=1)
        if self.trace.ask(words.CLEAN_PLANE_CUTS, not (geometry.overlaps or geometry.overhangs), g=geometry):
            if tile := self.whole_strides():
                return tile, False
            start = Extents(1, geometry.rows.stride, geometry.columns.stride, 1)

        def is_one_register(tile: Extents) -> bool:
            return tile.rows == 1 and tile.columns <= lanes

        last, larger = self.shrink(start, lambda tile: is_one_register(tile) or self.is_good(tile))
        ending, tile = (words.ONE_REGISTER, smallest) if is_one_register(last) else (words.FREE_CUT, last)
        self.trace.note(ending, larger=larger, last=Candidate(self, last), tile=Candidate(self, tile), lanes=lanes)
        return tile, True

    def whole_images(self, question: Question) -> Extents | None:
        """Try an equal share of the images on each core, then the most images that make a good tile."""
        images, *image = self.whole
        share = Candidate(self, tile := Extents(ceil_div(images, self.cores), *image))
        if self.is_good(tile):
            self.trace.ask(question, True, images=images, share=share, tile=share)
            return tile
        return self.grow(question, lambda count: Extents(count, *image), images, images=images, share=share)

    def whole_strides(self) -> Extents | None:
        """Try bands of whole strides, then pieces of one such band."""
        _, height, width, channels = self.whole
        down, across = self.geometry.rows.stride, self.geometry.columns.stride
        return self.grow(
            words.BANDS, lambda count: Extents(1, count * down, width, channels), half_in_units(height, down)
        ) or self.grow(
            words.BAND_PIECES, lambda count: Extents(1, down, count * across, channels), half_in_units(width, across)
        )

    def grow(self, question: Question, family: Callable[[int], Extents], most: int, /, **facts: Any) -> Extents | None:
        """Take the largest good tile of a family that is numbered from 1 to `most`."""
        best = largest(1, most, lambda count: self.is_good(family(count)))
        tile, larger = family(best or 1), Candidate(self, family(best + 1)) if best and best < most else None
        facts |= {"tile": Candidate(self, tile), "larger": larger, "is_limit": best == most}
        return tile if self.trace.ask(question, best is not None, **facts) else None

    def shrink(self, start: Extents, accepts: Callable[[Extents], bool]) -> tuple[Extents, Candidate | None]:
        """Thin `start` down to one row, then narrow that row, until a tile is accepted or is 1 × 1.

        Return that tile and the one turned down before it, if any.
        """
        height, width = self.whole.rows, self.whole.columns
        bands, pieces = ceil_div(height, start.rows), ceil_div(width, start.columns)
        thinner = max(1, height - bands) if start.rows > 1 else 0
        narrower = max(1, width - pieces) if start.columns > 1 else 0

        def cut(number: int) -> Extents:
            if number > thinner:
                return Extents(1, 1, ceil_div(width, pieces + number - thinner), start.channels)
            return Extents(1, ceil_div(height, bands + number), start.columns, start.channels) if number else start

        found = smallest(0, thinner + narrower, lambda number: accepts(cut(number)))
        self.candidates_passed = thinner + narrower if found is None else found
        return cut(self.candidates_passed), Candidate(self, cut(found - 1)) if found else None
