"""How a template cuts [a, r, q], and what a tile of each template costs in UB."""

from dataclasses import dataclass
from typing import NamedTuple

from ascendviz.core.arithmetic import BLOCK_BYTES, ceil_div, round_up
from ascendviz.core.chips import ASCEND_950
from ascendviz.core.splits import leaf_count
from ascendviz.operators.softmax_v2.rules import Layer

MAXIMUM, SUM = "maximum", "sum"  # what the first two passes leave on the core
LANES = ASCEND_950.register_bytes // 4
LONGEST_WHOLE_ROW = 16_384  # 128 partial sums of 128 values
STRIP_CHUNK = 128
HELD_BACK, TREE_BYTES = 1024, 2048


def fold(count: int) -> int:
    """Return the largest power of two below `count`, and 0 for 1."""
    return leaf_count(count) if count > 1 else 0


@dataclass(slots=True)
class Cut:
    layer: Layer
    units: int  # that are dealt to the cores: rows, tiles of rows, or strips
    per_core: int
    height: int = 1  # of a tile, along a
    strip: int = 0  # its width along q, in the templates for columns
    padded: int = 0  # a whole row's length in UB
    chunk: int = 0  # its length along r, in the templates that read x three times

    @property
    def busy(self) -> int:
        return ceil_div(self.units, self.per_core)

    @property
    def chunks(self) -> int:
        return ceil_div(self.layer.r, self.chunk or self.layer.r)

    @property
    def strips(self) -> int:
        """For each a."""
        return ceil_div(self.layer.q, self.strip or 1)


class Room(NamedTuple):
    """A tile is a whole number of steps, each of `step` rows, elements or columns, which cost `each` bytes apiece."""

    budget: int
    step: int
    each: int

    @property
    def fit(self) -> int:
        return max(0, self.budget) // (self.step * self.each)


def padded(length: int, element_bytes: int) -> int:
    return round_up(length, BLOCK_BYTES // element_bytes)


def partial_sum_bytes(length: int) -> int:
    return 4 * round_up(fold(ceil_div(length, LANES)), 8) if length > 2 * LANES else 0


def tree_levels(length: int) -> int:
    return max(1, fold(ceil_div(length, STRIP_CHUNK)).bit_length())


def for_short_rows(layer: Layer, ub_bytes: int) -> Room:
    return Room(ub_bytes, LANES, padded(layer.r, layer.y_bytes) * (2 * layer.x_bytes + 2 * layer.y_bytes + 8) + 4)


def for_whole_rows(layer: Layer, ub_bytes: int) -> Room:
    each = padded(layer.r, layer.x_bytes) * (2 * layer.x_bytes + 2 * layer.y_bytes + 4) + partial_sum_bytes(layer.r)
    return Room(ub_bytes - HELD_BACK, 1, each)


def for_row_chunks(layer: Layer, ub_bytes: int) -> Room:
    return Room(ub_bytes - TREE_BYTES - 2 * BLOCK_BYTES, 32, 3 * layer.x_bytes + 2 * layer.y_bytes + 4)


def for_whole_strips(layer: Layer, ub_bytes: int) -> Room:
    return Room(ub_bytes, ASCEND_950.register_bytes // layer.x_bytes, layer.r * (2 * layer.x_bytes + 12) + 8)


def for_strip_chunks(layer: Layer, ub_bytes: int) -> Room:
    each = 2 * STRIP_CHUNK * (layer.x_bytes + 4) + 4 * (11 + tree_levels(layer.r))
    return Room(ub_bytes, BLOCK_BYTES // layer.x_bytes, each)
