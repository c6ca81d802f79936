"""What a tile of the two NCHW templates with buffers costs in UB."""

from math import prod
from typing import NamedTuple

from ascendviz.core.arithmetic import BLOCK_BYTES, ceil_div, round_down
from ascendviz.operators.pooling.ascend950.nhwc import Footprint
from ascendviz.operators.pooling.ascend950.search import Extents


class PlaneFootprint(Footprint):
    """The nchw template pads rows, where the NHWC ones pad channels."""

    def sizes(self, tile: Extents) -> dict[str, int]:
        down, across = self.halo(tile)
        windows = tile.images * down * self.padded(across)
        output = 4 * tile.images * tile.rows * self.padded(tile.columns)
        return {"output": output, "grad": windows * self.value_bytes, "argmax": windows * self.index_bytes}

    def stored_sizes(self, tile: Extents) -> dict[str, int]:
        """The tiling data also lists an input buffer, which the kernel does not have."""
        sizes = self.sizes(tile)
        return {"input": sizes["grad"], **sizes}


def fill(box: Extents, most: int) -> Extents:
    """Take as much of a box as `most` elements allow, in memory order: whole planes, whole rows or part of a row.

    >>> [fill(Extents(9, 4, 10, 1), most)[:3] for most in (100, 25, 7)]
    [(2, 4, 10), (1, 2, 10), (1, 1, 7)]
    """
    planes, rows, columns, _ = box
    if rows * columns <= most:
        return Extents(min(planes, most // (rows * columns)), rows, columns, 1)
    return Extents(1, most // columns, columns, 1) if columns <= most else Extents(1, 1, most, 1)


class ScalarRoom(NamedTuple):
    """nchw_scalar gives half of UB to sums and half to windows, two copies of each, whatever the shape."""

    footprint: Footprint
    ub_bytes: int

    @property
    def output_bytes(self) -> int:
        return self.ub_bytes // 4

    @property
    def sums(self) -> int:
        return self.output_bytes // 4

    @property
    def windows(self) -> int:
        """In one load."""
        value, index = self.footprint.value_bytes, self.footprint.index_bytes
        return round_down(self.output_bytes // (value + index), BLOCK_BYTES // value)

    @property
    def sizes(self) -> dict[str, int]:
        value, index = self.footprint.value_bytes, self.footprint.index_bytes
        return {"output": self.output_bytes, "grad": self.windows * value, "argmax": self.windows * index}

    def block(self, tile: Extents) -> Extents:
        """Return the windows that a tile loads, however many touch it."""
        geometry, (down, across) = self.footprint.geometry, self.footprint.halo(tile)
        return Extents(tile.images, min(geometry.rows.count, down), min(geometry.columns.count, across), 1)

    def chunk_fields(self, block: Extents, suffix: str) -> dict[str, int]:
        """Say how a block is cut into loads."""
        chunk, fields = fill(block, self.windows), dict[str, int]()
        for axis, size, length in zip(("Nc", "H", "W"), block, chunk, strict=False):
            cut = {"Inner": length, "Outer": ceil_div(size, length), "Tail": (size - 1) % length + 1}
            fields |= {f"argmax{axis}{part}{suffix}": number for part, number in cut.items()}
        return fields | {f"argmaxInnerLoop{suffix}": prod(map(ceil_div, block, chunk))}
