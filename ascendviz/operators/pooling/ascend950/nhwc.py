"""What a tile of the three NHWC templates costs in UB, and which tile they take."""

from dataclasses import dataclass
from math import prod
from typing import Self

from ascendviz.core.arithmetic import BLOCK_BYTES, largest, round_up
from ascendviz.core.case import Case
from ascendviz.core.chips import ASCEND_950
from ascendviz.core.dtypes import ELEMENT_BYTES
from ascendviz.core.record import Buffer, Template
from ascendviz.core.trace import Trace
from ascendviz.operators.pooling.ascend950 import nhwc_words as words
from ascendviz.operators.pooling.ascend950.search import SCRATCH_RESERVE, Candidate, Extents, TileSearch, half_in_units
from ascendviz.operators.pooling.ascend950.tiling import sums_buffer
from ascendviz.operators.pooling.ascend950.words import FREE_CUT, GRADIENTS
from ascendviz.operators.pooling.geometry import Geometry


@dataclass(frozen=True)
class Footprint:
    geometry: Geometry
    value_bytes: int
    index_bytes: int
    register_bytes: int = ASCEND_950.register_bytes

    @classmethod
    def of(cls, case: Case, geometry: Geometry) -> Self:
        return cls(geometry, ELEMENT_BYTES[case.inputs["x"].dtype], ELEMENT_BYTES[case.inputs["argmax"].dtype])

    @property
    def lanes(self) -> int:
        return self.register_bytes // self.index_bytes

    def padded(self, channels: int) -> int:
        return round_up(channels, BLOCK_BYTES // self.value_bytes)

    def halo(self, tile: Extents) -> tuple[int, int]:
        """Return the rows and columns of windows that there is room for."""
        return self.geometry.rows.most_windows(tile.rows), self.geometry.columns.most_windows(tile.columns)

    def sizes(self, tile: Extents) -> dict[str, int]:
        """Return the bytes of one copy of each buffer."""
        depth = tile.images * self.padded(tile.channels)
        windows = depth * prod(self.halo(tile))
        return {
            "output": 4 * depth * tile.rows * tile.columns,
            "grad": windows * self.value_bytes + self.register_bytes,
            "argmax": windows * self.index_bytes + self.register_bytes,
        }

    def stored_sizes(self, tile: Extents) -> dict[str, int]:
        """Return the sizes that the tiling data lists."""
        return self.sizes(tile)

    def cost(self, tile: Extents) -> int:
        return 2 * sum(self.sizes(tile).values())

    def buffers(self, tile: Extents) -> tuple[Buffer, ...]:
        sizes, clipped = self.sizes(tile), Extents(*map(min, tile, Extents.of(self.geometry)))
        in_plane = self.geometry.rows.fullest(tile.rows) * self.geometry.columns.fullest(tile.columns)
        windows = clipped.images * clipped.channels * in_plane
        return (
            sums_buffer(sizes["output"], prod(clipped), self.value_bytes),
            Buffer("grad", sizes["grad"], 2, GRADIENTS, min(sizes["grad"], windows * self.value_bytes)),
            Buffer("argmax", sizes["argmax"], 2, words.INDICES, min(sizes["argmax"], windows * self.index_bytes)),
            Buffer("helper", SCRATCH_RESERVE, 1, words.LANE_PATTERNS, name_zh="辅助区"),
        )


def choose_template(trace: Trace, footprint: Footprint) -> Template:
    channels, windows, lanes = footprint.geometry.channels, footprint.geometry.columns.count, footprint.lanes
    twice = 2 * channels
    if trace.ask(
        words.MANY_CHANNELS, twice > lanes, f=footprint, channels=channels, twice=twice, fit=lanes // channels
    ):
        return words.BIG_C
    row = twice * windows
    is_long = trace.ask(words.LONG_ROWS, row > lanes, channels=channels, windows=windows, row=row, lanes=lanes)
    return words.MERGE_WC if is_long else words.MERGE_HWC


def choose_tile(search: TileSearch, footprint: Footprint) -> tuple[Extents, bool]:
    """Return the tile, and whether it came from the free cut and so needs the range check."""
    search.note_budget(words.TILE_AXES)
    tile, is_checked = _first_good_tile(search, footprint.lanes)
    search.trace.note(words.COST, f=footprint, tile=tile, budget=search.budget)
    return tile, is_checked


def _first_good_tile(search: TileSearch, lanes: int) -> tuple[Extents, bool]:
    if tile := search.whole_images(words.WHOLE_IMAGES):
        return tile, False
    geometry, start = search.geometry, search.whole._replace(images=1)
    # Padding at the bottom or on the right does not count.
    if search.trace.ask(
        words.CLEAN_CUTS, not (geometry.rows.pad or geometry.columns.pad or geometry.overlaps), g=geometry
    ):
        down, across, unit = geometry.rows.stride, geometry.columns.stride, lanes // 2
        most = half_in_units(geometry.channels, unit)
        if tile := search.whole_strides() or search.grow(
            words.CHANNEL_SLICES, lambda count: Extents(1, down, across, count * unit), most, unit=unit
        ):
            return tile, False
        start = Extents(1, down, across, min(geometry.channels, unit))
    tile, larger = search.shrink(start, search.is_good)
    cuts_channels = tile.rows == tile.columns == 1 and geometry.channels > lanes
    ending = words.DOWN_TO_A_PIXEL if cuts_channels else FREE_CUT if search.is_good(tile) else words.NONE_GOOD
    search.trace.note(ending, larger=larger, tile=Candidate(search, tile))
    return _cut_channels(search, tile, lanes) if cuts_channels else tile, True


def _cut_channels(search: TileSearch, pixel: Extents, lanes: int) -> Extents:
    def registers(count: int) -> Extents:
        return Extents(1, 1, 1, count * lanes)

    channels, question, most, count = search.whole.channels, words.ONE_REGISTER, 1, 1
    if search.cost(pixel) > search.budget:
        question, most = words.MOST_REGISTERS, half_in_units(channels, lanes)
        count = largest(1, most, lambda count: search.cost(registers(count)) <= search.budget) or 1
    tile, larger = (
        Candidate(search, registers(count)),
        Candidate(search, registers(count + 1)) if count < most else None,
    )
    search.trace.note(question, channels=channels, lanes=lanes, most=most, count=count, tile=tile, larger=larger)
    return registers(count)
