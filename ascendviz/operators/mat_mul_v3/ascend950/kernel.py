"""What a Cube kernel does with its cut: the K loop, the bytes that it moves, and its buffers."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ascendviz.core.access import Access
from ascendviz.core.arithmetic import BLOCK_BYTES, ceil_div, extent, round_up
from ascendviz.core.boxes import Box, whole
from ascendviz.core.case import Case
from ascendviz.core.chips import ASCEND_950
from ascendviz.core.plan import Plan
from ascendviz.core.record import Buffer, Job
from ascendviz.core.text import Text
from ascendviz.core.tiles import Tile
from ascendviz.operators.mat_mul_v3.ascend950 import words
from ascendviz.operators.mat_mul_v3.ascend950.chips import L0C_SUMS, SUM_BYTES, UB
from ascendviz.operators.mat_mul_v3.ascend950.cuts import Cut
from ascendviz.operators.mat_mul_v3.ascend950.operands import accesses
from ascendviz.operators.mat_mul_v3.ascend950.window import SlidingWindow
from ascendviz.operators.mat_mul_v3.rules import FRACTAL, Product

LOAD, MOVE, MULTIPLY, DRAIN = range(4)  # the stages of the pipeline


class Traffic(NamedTuple):
    """Bytes requested from GM."""

    a: int
    b: int
    bias: int


@dataclass(frozen=True)
class CubeKernel:
    product: Product
    cut: Cut
    window: SlidingWindow
    run: int | None  # the length of K after which sums leave L0C, where that limits rounding errors
    out: int  # the key's field
    ub_copies: int

    @property
    def l0c_copies(self) -> int:
        return 2 if not self.cut.part and 2 * self.cut.m * self.cut.n <= L0C_SUMS else 1

    @property
    def drains_to_ub(self) -> bool:
        return bool(self.out) and not self.cut.part

    @property
    def passes(self) -> int:
        """How often a tile runs the K loop, which is more than once only along a resident operand."""
        return ceil_div(self.window.grid.lengths[0], self.cut.m) * ceil_div(self.window.grid.lengths[1], self.cut.n)

    def is_share_of_k(self, block: Box) -> bool:
        return extent(block[2]) < self.product.k

    def run_count(self, depth: range) -> int:
        return max(1, extent(depth) // self.run) if self.run else 1

    def runs(self, depth: range) -> Iterator[range]:
        """The last run takes the remainder as well."""
        count, length = self.run_count(depth), self.run or 0
        for number in range(count):
            yield depth[number * length : (number + 1) * length if number < count - 1 else None]

    def reads(self, block: Box, *, is_first: bool) -> Traffic:
        """Return what a tile loads. The resident operand comes with a core's first tile."""
        (rows, columns, depth), product = map(extent, block), self.product
        a, b = rows * depth * product.size, columns * depth * product.size
        bias = columns * product.bias_size * (block[2].start == 0)
        if self.cut.resident == "A":
            return Traffic(a * is_first, b * self.passes, bias * self.passes)
        if self.cut.resident == "B":
            return Traffic(a * self.passes, b * is_first, bias * is_first)
        return Traffic(a, b, bias)

    def _result_bytes(self, block: Box) -> int:
        return extent(block[0]) * extent(block[1]) * (SUM_BYTES if self.is_share_of_k(block) else self.product.size)

    def total_reads(self) -> Traffic:
        window, resident = self.window, self.cut.resident
        once = self.reads(whole(window.grid.sizes), is_first=True)
        if resident == "A":
            return once._replace(a=once.a * window.busy)
        if resident == "B":
            return Traffic(once.a, once.b * window.busy, once.bias * window.busy)
        terms = [(once.a * window.columns, once.b * window.rows, once.bias * window.rows)]
        terms += [self.reads(share, is_first=False) for share in window.shares.values()]
        unshared = [self.reads(block, is_first=False) for block in window.left_over()]
        return Traffic(*(sum(term[at] for term in terms) - sum(term[at] for term in unshared) for at in range(3)))

    def slot_width(self, block: Box) -> int:
        """Return the floats in a row of a share, as it lies in the workspace."""
        return round_up(extent(block[1]), 32 if self.out == 2 else 1)

    def merge_slices(self, block: Box) -> list[range]:
        """Return the rows of a left-over block that each of its vector cores adds up; the last can be empty."""
        helpers, rows = 2 * self.window.sharers, block[0]
        length = round_up(ceil_div(extent(rows), helpers), ceil_div(32, self.slot_width(block)))
        return [rows[number * length : (number + 1) * length] for number in range(helpers)]

    def accesses(self, case: Case) -> Iterator[Access]:
        return accesses(
            case,
            combine="sum" if self.cut.part else None,
            resident={"A": ("x1",), "B": ("x2", "bias"), None: ()}[self.cut.resident],
            traffic={
                "x1": lambda visit: self.reads(visit.block, is_first=not visit.place).a,
                "x2": lambda visit: self.reads(visit.block, is_first=not visit.place).b,
                "bias": lambda visit: self.reads(visit.block, is_first=not visit.place).bias,
                "y": lambda visit: self._result_bytes(visit.block) * self.run_count(visit.block[2]),
            },
        )

    def jobs(self, tile: Tile) -> Iterator[Job]:
        product, cut, (all_rows, all_columns, depth) = self.product, self.cut, tile.block
        first = self.reads(tile.block, is_first=tile.index == 0)
        extra = {"A": first.a, "B": first.b + first.bias, None: 0}[cut.resident]
        slowness = 16 if product.is_full_float32 else 1
        for rows, columns in ((r, c) for r in stretches(all_rows, cut.m) for c in stretches(all_columns, cut.n)):
            height, width = extent(rows), extent(columns)
            streamed = {"A": width, "B": height, None: height + width}[cut.resident]
            extra += width * product.bias_size * (cut.resident != "B" and depth.start == 0)
            fractals = ceil_div(height, FRACTAL) * ceil_div(width, FRACTAL) * slowness
            for run in self.runs(depth):
                for chunk in stretches(run, cut.chunk):
                    yield Job(LOAD, streamed * extent(chunk) * product.size + extra)
                    extra = 0
                    for step in map(extent, stretches(chunk, cut.k)):
                        yield Job(MOVE, (height + width) * step * product.size)
                        yield Job(MULTIPLY, fractals * ceil_div(step, FRACTAL), height * width * step)
                yield Job(DRAIN, self._result_bytes((rows, columns, depth)))

    def buffers(self) -> Iterator[Buffer]:
        product, cut, size, bias_size = self.product, self.cut, self.product.size, self.product.bias_size
        rows, columns = min(cut.m, product.m), min(cut.n, product.n)
        chunk, step = (min(length, cut.part or product.k) for length in (cut.chunk, cut.k))

        def buffer(name: str, memory: str, copies: int, room: int, data: int, holds: Text, **facts: int) -> Buffer:
            # A second copy starts at the half, except beside a resident operand.
            is_halved = copies == 2 and not (memory == "L1" and cut.resident)
            stride = ASCEND_950.memories[memory] // 2 if is_halved else None
            text, name_zh = holds.format(cut=cut, p=product, **facts), f"{memory} 中的 {name}"
            return Buffer(f"{name} in {memory}", room, copies, text, data, None, name_zh, memory, stride, name)

        if cut.resident == "A":
            yield buffer("A", "L1", 1, product.m16 * product.k16 * size, product.m * product.k * size, words.ALL_OF_A)
        else:
            yield buffer("A", "L1", cut.stages, cut.m * cut.chunk * size, rows * chunk * size, words.CHUNK_OF_A)
        if cut.resident == "B":
            yield buffer("B", "L1", 1, product.n16 * product.k16 * size, product.n * product.k * size, words.ALL_OF_B)
        else:
            yield buffer("B", "L1", cut.stages, cut.n * cut.chunk * size, columns * chunk * size, words.CHUNK_OF_B)
        if bias_size and cut.resident == "B":
            yield buffer("bias", "L1", 1, product.n16 * bias_size, product.n * bias_size, words.ALL_OF_BIAS)
        elif bias_size:
            yield buffer("bias", "L1", cut.stages, cut.n * bias_size, columns * bias_size, words.BIAS_OF_BLOCK)
        yield buffer("A", "L0A", 2, cut.m * cut.k * size, rows * step * size, words.STEP_OF_A)
        yield buffer("B", "L0B", 2, cut.n * cut.k * size, columns * step * size, words.STEP_OF_B)
        yield buffer("y", "L0C", self.l0c_copies, cut.m * cut.n * SUM_BYTES, rows * columns * SUM_BYTES, words.SUMS)
        if bias_size:
            yield buffer("bias", "BT", 2, cut.n * SUM_BYTES, columns * SUM_BYTES, words.BIAS_TABLE)
        if self.drains_to_ub:  # out is the number of vector cores that share the rows
            own, row = ceil_div(cut.m, self.out), round_up(cut.n * size, BLOCK_BYTES)
            data = ceil_div(rows, self.out) * columns * size
            yield buffer("y", "UB", self.ub_copies, own * row, data, words.DRAINED, rows=own)


def ub_copies(m: int, n: int) -> int:
    return 2 if SUM_BYTES * m * n <= UB else 1


def stretches(span: range, length: int) -> Iterator[range]:
    """Cut a range every `length`; the last stretch may be short."""
    return (range(start, min(start + length, span.stop)) for start in range(span.start, span.stop, length))


def jobs(plan: Plan, tile: Tile) -> Iterator[Job]:
    return plan.details(CubeKernel).jobs(tile)
