"""Which core reads which slab and chunk of x, in one pass."""

from dataclasses import dataclass, replace

from ascendviz.core.arithmetic import ceil_div, extent, piece
from ascendviz.core.boxes import Box, flat_boxes
from ascendviz.core.tiles import Axes, Region, Schedule, Tile, regions
from ascendviz.operators.bn_training_reduce.order import chunk_at, place_of
from ascendviz.operators.bn_training_reduce.rules import OUTPUTS, Reduction
from ascendviz.operators.bn_training_reduce.search import SUM_BYTES


@dataclass(frozen=True)
class SlabSchedule(Schedule):
    """Slabs of channels, dealt to the cores in runs. By itself it serves an empty x, whose tiles only write zeros."""

    x: Reduction
    cores: int
    slab: int

    @property
    def owned(self) -> Axes:
        # Tiles cut the channels and the outermost reduced axis first, so those two show them best.
        shape, channel = self.x.shape, self.x.channel_axis
        reduced = [axis for axis in range(len(shape)) if axis != channel]
        outermost = next((axis for axis in reduced if shape[axis] > 1), reduced[0])
        return Axes("x", shape, self.x.axis_names, (min(outermost, channel), max(outermost, channel)))

    @property
    def partner(self) -> Axes:
        return Axes("sum", (self.x.channels,), ("C",), (0,))

    @property
    def full_tile(self) -> int:
        return 0

    @property
    def slabs(self) -> int:
        return ceil_div(self.x.channels, self.slab)

    def slabs_of(self, core: int) -> range:
        """The first cores take one slab more than the others."""
        each, extra = divmod(self.slabs, self.cores)
        start = core * each + min(core, extra)
        return range(start, start + each + (core < extra))

    def channels_of(self, slabs: range) -> range:
        return range(slabs.start * self.slab, min(slabs.stop * self.slab, self.x.channels))

    def count(self, core: int) -> int:
        return extent(self.slabs_of(core))

    def tile(self, core: int, index: int) -> Tile:
        channels = piece(self.slabs_of(core)[index], self.slab, self.x.channels)
        width = extent(channels)
        return Tile(core, index, (), _outputs(channels), width < self.slab, 0, SUM_BYTES * width)

    def locate(self, element: tuple[int, ...]) -> tuple[int, int]:
        raise IndexError("an empty x has no elements")

    def share(self, core: int) -> list[Box]:
        return []

    def load(self, core: int) -> int:
        return extent(self.channels_of(self.slabs_of(core)))

    def partners(self, element: tuple[int, ...]) -> list[Box]:
        channel = element[self.x.channel_axis]
        return [(range(channel, channel + 1),)]


@dataclass(frozen=True)
class ChunkSchedule(SlabSchedule):
    """Slabs by chunks. A chunk is a run of a channel's elements, numbered in memory order."""

    row_length: int
    chunk_rows: int
    chunk_columns: int
    groups: int = 1  # cores that share each slab
    outputs_per_pass: int = 1

    @property
    def owned(self) -> Axes:
        axes, rank = super().owned, len(self.x.shape)
        cuts_images = self.chunks_per_row > 1 and rank - self.x.channel_axis > 2
        return replace(axes, plane=(rank - 2, rank - 1)) if cuts_images else axes

    @property
    def full_tile(self) -> int:
        return self.slab * self.chunk_rows * self.chunk_columns

    @property
    def chunks_per_row(self) -> int:
        return ceil_div(self.row_length, self.chunk_columns)

    @property
    def chunks(self) -> int:
        return ceil_div(self.x.reduced // self.row_length, self.chunk_rows) * self.chunks_per_row

    @property
    def run_length(self) -> int:
        return ceil_div(self.chunks, self.groups)

    def slabs_of(self, core: int) -> range:
        return super().slabs_of(core) if self.groups == 1 else piece(core // self.groups, 1, self.slabs)

    def run_of(self, core: int) -> range:
        """Return the chunks that the core adds up in each of its slabs."""
        return piece(core % self.groups, self.run_length, self.chunks)

    def core_of(self, slab: int, chunk: int) -> int:
        if self.groups > 1:
            return slab * self.groups + chunk // self.run_length
        each, extra = divmod(self.slabs, self.cores)
        return slab // (each + 1) if slab < extra * (each + 1) else (slab - extra) // each

    def positions_of(self, chunks: range) -> range:
        """Return which of a channel's elements some consecutive chunks hold."""

        def start(chunk: int) -> int:
            rows, columns = divmod(chunk, self.chunks_per_row)
            return min(rows * self.chunk_rows * self.row_length + columns * self.chunk_columns, self.x.reduced)

        return range(start(chunks.start), start(chunks.stop))

    def chunk_of(self, position: int) -> int:
        row, column = divmod(position, self.row_length)
        return row // self.chunk_rows * self.chunks_per_row + column // self.chunk_columns

    def count(self, core: int) -> int:
        return extent(self.slabs_of(core)) * extent(self.run_of(core))

    def busy_cores(self, launched: int) -> int:
        """Each slab's last groups can be left without chunks."""
        return launched // self.groups * ceil_div(self.chunks, self.run_length)

    def tile(self, core: int, index: int) -> Tile:
        run = self.run_of(core)
        slab, place = divmod(index, extent(run))
        chunk = run[chunk_at(place, extent(run))]
        channels = piece(self.slabs_of(core)[slab], self.slab, self.x.channels)
        positions = self.positions_of(range(chunk, chunk + 1))
        size = extent(channels) * extent(positions)
        stored = self.outputs_per_pass * extent(channels) if place == extent(run) - 1 else 0
        reads = regions("x", self._boxes(channels, positions))
        is_tail = size < self.full_tile
        return Tile(core, index, reads, _outputs(channels), is_tail, size * self.x.element_bytes, stored * SUM_BYTES)

    def locate(self, element: tuple[int, ...]) -> tuple[int, int]:
        return self.place_of(element[self.x.channel_axis] // self.slab, self.chunk_of(self.x.position_of(element)))

    def place_of(self, slab: int, chunk: int) -> tuple[int, int]:
        """Return (core, index) of one tile."""
        core = self.core_of(slab, chunk)
        run = self.run_of(core)
        return core, (slab - self.slabs_of(core).start) * extent(run) + place_of(chunk - run.start, extent(run))

    def share(self, core: int) -> list[Box]:
        if not self.count(core):
            return []
        return self._boxes(self.channels_of(self.slabs_of(core)), self.positions_of(self.run_of(core)))

    def load(self, core: int) -> int:
        return super().load(core) * extent(self.positions_of(self.run_of(core)))

    def _boxes(self, channels: range, positions: range) -> list[Box]:
        axis = self.x.channel_axis
        return [(*box[:axis], channels, *box[axis:]) for box in flat_boxes(self.x.reduced_shape, positions)]


def _outputs(channels: range) -> tuple[Region, ...]:
    return tuple(Region(name, (channels,)) for name in OUTPUTS)
