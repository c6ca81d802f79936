"""What a tile of MaxPoolGrad's two vector kernels costs in UB."""

from math import prod

from ascendviz.core.arithmetic import BLOCK_BYTES
from ascendviz.core.chips import ASCEND_950
from ascendviz.core.record import Buffer
from ascendviz.operators.max_pool_grad.ascend950 import words
from ascendviz.operators.pooling.ascend950.search import SCRATCH_RESERVE, Extents
from ascendviz.operators.pooling.ascend950.tiling import sums_buffer
from ascendviz.operators.pooling.ascend950.words import GRADIENTS
from ascendviz.operators.pooling.geometry import Geometry, WindowAxis

LANES = ASCEND_950.register_bytes // 4  # float32 values, or int32 positions, in a register
BIG_WINDOW_CELLS = 128
BIG_SCRATCH_BYTES = 4096


class Footprint:
    """The search asks for many costs, so whatever does not depend on the tile is worked out once."""

    def __init__(self, geometry: Geometry, value_bytes: int) -> None:
        self.geometry, self.value_bytes, self._block = geometry, value_bytes, BLOCK_BYTES // value_bytes
        self.is_big, self.input_copies = geometry.window_cells >= BIG_WINDOW_CELLS, 2 + geometry.overhangs

    @property
    def smallest_tile(self) -> Extents:
        return Extents(1, 1, min(self.geometry.columns.size, LANES), 1)

    def padded(self, columns: int) -> int:
        return columns + -columns % self._block

    def halo(self, tile: Extents) -> tuple[int, int]:
        """Return the rows and columns of windows that there is room for. Only big_kernel caps them."""
        rows, columns = self.geometry.rows, self.geometry.columns
        down, across = rows.most_windows(tile.rows), columns.most_windows(tile.columns)
        return (min(down, rows.count), min(across, columns.count)) if self.is_big else (down, across)

    def patch(self, tile: Extents) -> tuple[int, int]:
        """Return the rows and padded columns of x1 that small_kernel has room for."""
        rows, columns = self.geometry.rows, self.geometry.columns
        return tile.rows + 2 * (rows.window - 1), self.padded(tile.columns + 2 * (columns.window - 1))

    def sizes(self, tile: Extents) -> dict[str, int]:
        """Return the bytes of one copy of each buffer."""
        (down, across), width = self.halo(tile), self.value_bytes
        windows = tile.images * down * self.padded(across)
        if self.is_big:
            cells, winners = self.geometry.window_cells, tile.images * down * across
        else:
            cells, winners = tile.images * prod(self.patch(tile)), windows
        sums = tile.images * tile.rows * self.padded(tile.columns)
        return {"input": cells * width, "output": 4 * sums, "grad": windows * width, "argmax": 4 * winners}

    def cost(self, tile: Extents) -> int:
        inputs, output, grad, argmax = self.sizes(tile).values()
        if self.is_big:
            return argmax + max(2 * inputs + BLOCK_BYTES, 2 * (grad + output))
        return self.input_copies * inputs + argmax + 2 * (grad + output)

    def buffers(self, tile: Extents, elements: int) -> tuple[Buffer, ...]:
        """List the buffers of a tile that holds `elements` of y."""
        inputs, output, grad, argmax = self.sizes(tile).values()
        rows, columns, width = self.geometry.rows, self.geometry.columns, self.value_bytes
        down, across = rows.fullest(tile.rows), columns.fullest(tile.columns)
        windows = tile.images * down * across
        stage = words.ADDING if self.is_big else None
        winners = Buffer("argmax", argmax, 1, words.WINNERS, 4 * windows)
        backward = (
            Buffer("grad", grad, 2, GRADIENTS, windows * width, stage),
            sums_buffer(output, elements, width, stage),
        )
        if self.is_big:
            cells = min(rows.window, rows.size) * min(columns.window, columns.size) if windows else 0
            return (
                winners,
                Buffer("input", inputs, 2, words.WINDOW, cells * width, words.FINDING, "输入"),
                Buffer("maximum", BLOCK_BYTES, 1, words.MAXIMUM, stage=words.FINDING, name_zh="最大值"),
                *backward,
                Buffer("scratch", BIG_SCRATCH_BYTES, 1, words.SCRATCH, name_zh="临时区"),
            )
        spanned = (_spanned(rows, down), _spanned(columns, across))
        patch = tile.images * min(spanned[0], rows.size) * min(spanned[1], columns.size) * width
        copy = Buffer("padded input", inputs, 1, words.PADDED_PATCH, patch, name_zh="填充后的输入")
        padded = [copy] if self.geometry.overhangs else []
        scratch = Buffer("scratch", SCRATCH_RESERVE, 1, words.SCRATCH, name_zh="临时区")
        return (Buffer("input", inputs, 2, words.PATCH, patch, name_zh="输入"), *padded, winners, *backward, scratch)


def _spanned(axis: WindowAxis, windows: int) -> int:
    return windows and (windows - 1) * axis.stride + axis.window
