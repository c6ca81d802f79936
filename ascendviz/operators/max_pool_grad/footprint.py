"""What a tile of MaxPoolGrad's two vector kernels costs in UB."""

from dataclasses import dataclass
from math import prod

from ascendviz.core.arithmetic import BLOCK_BYTES, round_up
from ascendviz.core.record import Buffer
from ascendviz.core.text import Text
from ascendviz.operators.pooling.geometry import Geometry, WindowAxis
from ascendviz.operators.pooling.reporting import SCRATCH_RESERVE, sums_buffer
from ascendviz.operators.pooling.search import Extents

LANES = 64  # float32 values, or int32 positions, in a register
BIG_WINDOW_CELLS = 128
BIG_SCRATCH_BYTES = 4096

_FORWARD, _BACKWARD = Text("finding winners", "找最大值位置"), Text("adding gradients", "累加梯度")
_PATCH = Text("the part of x1 under the tile's windows", "分块的各窗口所覆盖的 x1")
_PADDED_PATCH = Text("that part again, with −∞ around it", "同一部分的副本，四周填充 −∞")
_WINNERS = Text("each window's winner, as h·W + w", "各窗口的最大值位置，记为 h·W + w")
_GRADIENTS = Text("the gradients of the windows that touch the tile", "与分块相交的各窗口的梯度")
_SCRATCH = Text("working space for sending gradients to their winners", "分发梯度时的临时空间")


@dataclass(frozen=True)
class Footprint:
    geometry: Geometry
    value_bytes: int

    @property
    def is_big(self) -> bool:
        return self.geometry.window_cells >= BIG_WINDOW_CELLS

    def padded(self, columns: int) -> int:
        return round_up(columns, BLOCK_BYTES // self.value_bytes)

    def halo(self, tile: Extents) -> tuple[int, int]:
        """Return the rows and columns of windows that there is room for. Only big_kernel caps them."""
        rows, columns = self.geometry.rows, self.geometry.columns
        down, across = rows.most_windows(tile.rows), columns.most_windows(tile.columns)
        return (min(down, rows.count), min(across, columns.count)) if self.is_big else (down, across)

    def patch(self, tile: Extents) -> tuple[int, int]:
        """Return the rows and padded columns of x1 that small_kernel has room for."""
        rows, columns = self.geometry.rows, self.geometry.columns
        return tile.rows + 2 * (rows.window - 1), self.padded(tile.columns + 2 * (columns.window - 1))

    def sizes(self, tile: Extents) -> tuple[int, int, int, int]:
        """Return the bytes of one input, output, grad and argmax buffer."""
        down, across = self.halo(tile)
        windows = tile.images * down * self.padded(across)
        output, grad = 4 * tile.images * tile.rows * self.padded(tile.columns), windows * self.value_bytes
        if self.is_big:
            return self.geometry.window_cells * self.value_bytes, output, grad, 4 * tile.images * down * across
        return tile.images * prod(self.patch(tile)) * self.value_bytes, output, grad, 4 * windows

    def cost(self, tile: Extents) -> int:
        inputs, output, grad, argmax = self.sizes(tile)
        if self.is_big:
            return argmax + max(2 * inputs + BLOCK_BYTES, 2 * (grad + output))
        return (2 + self.geometry.overhangs) * inputs + argmax + 2 * (grad + output)

    def working(self, tile: Extents) -> list[str]:
        """Write out `sizes` and `cost` with their numbers."""
        inputs, output, grad, argmax = self.sizes(tile)
        down, across = self.halo(tile)
        width, planes, geometry = self.value_bytes, tile.images, self.geometry
        if self.is_big:
            cells, winners = f"{geometry.rows.window}·{geometry.columns.window}", across
            total = f"argmax + max(2·input + {BLOCK_BYTES}, 2·grad + 2·output)"
        else:
            cells, winners = "·".join(map(str, (planes, *self.patch(tile)))), self.padded(across)
            total = f"{2 + geometry.overhangs}·input + argmax + 2·grad + 2·output"
        return [
            f"input = {width}·{cells} = {inputs:,} B",
            f"argmax = 4·{planes}·{down}·{winners} = {argmax:,} B",
            f"grad = {width}·{planes}·{down}·{self.padded(across)} = {grad:,} B",
            f"output = 4·{planes}·{tile.rows}·{self.padded(tile.columns)} = {output:,} B",
            f"{total} = {self.cost(tile):,} B",
        ]

    def buffers(self, tile: Extents, elements: int) -> tuple[Buffer, ...]:
        """List the buffers of a tile that holds `elements` of y."""
        inputs, output, grad, argmax = self.sizes(tile)
        rows, columns, width = self.geometry.rows, self.geometry.columns, self.value_bytes
        down, across = rows.fullest(tile.rows), columns.fullest(tile.columns)
        windows = tile.images * down * across
        stage = _BACKWARD if self.is_big else None
        winners = Buffer("argmax", argmax, 1, _WINNERS, 4 * windows)
        backward = (
            Buffer("grad", grad, 2, _GRADIENTS, windows * width, stage),
            sums_buffer(output, elements, width, stage),
        )
        if self.is_big:
            cells = min(rows.window, rows.size) * min(columns.window, columns.size) if windows else 0
            return (
                winners,
                Buffer("input", inputs, 2, Text("one window of x1", "x1 的一个窗口"), cells * width, _FORWARD, "输入"),
                Buffer(
                    "maximum",
                    BLOCK_BYTES,
                    1,
                    Text("the running maximum", "当前最大值"),
                    stage=_FORWARD,
                    name_zh="最大值",
                ),
                *backward,
                Buffer("scratch", BIG_SCRATCH_BYTES, 1, _SCRATCH, name_zh="临时区"),
            )
        spanned = (_spanned(rows, down), _spanned(columns, across))
        patch = tile.images * min(spanned[0], rows.size) * min(spanned[1], columns.size) * width
        copy = Buffer("padded input", inputs, 1, _PADDED_PATCH, patch, name_zh="填充后的输入")
        padded = [copy] if self.geometry.overhangs else []
        scratch = Buffer("scratch", SCRATCH_RESERVE, 1, _SCRATCH, name_zh="临时区")
        return (Buffer("input", inputs, 2, _PATCH, patch, name_zh="输入"), *padded, winners, *backward, scratch)


def _spanned(axis: WindowAxis, windows: int) -> int:
    return windows and (windows - 1) * axis.stride + axis.window
