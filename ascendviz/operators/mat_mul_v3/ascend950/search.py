"""The search for the block of y, which trades traffic against balance.

Exact ties occur, so every floating-point formula keeps the order of CANN's own.
"""

from collections.abc import Iterator
from math import isqrt
from typing import NamedTuple

from ascendviz.core.arithmetic import ceil_div, power_of_two_in, round_down, round_up
from ascendviz.operators.mat_mul_v3.ascend950.chips import HALF_L0, L0C_SUMS, L1, L2_RATE, CubeChip
from ascendviz.operators.mat_mul_v3.rules import FRACTAL, Product

SQUARE = 256  # the side of the largest square block that L0C holds
GOOD_BALANCE = 0.9
_MARGIN = 0.85
_TIE = 1e-9
_SMALLEST_PIECE = 4096  # elements; a last round whose pieces would be smaller counts in full
_THIN = 64
_WIDEST_BIAS = 512  # half of the bias table


class Block(NamedTuple):
    m: int
    n: int
    cost: float  # elements read for each multiplication
    balance: float  # the useful share of the cores' time


class Search:
    """`leaders` are the blocks that led in turn, and `bar` is the cost above which the Cube waits for its loads."""

    def __init__(self, product: Product, chip: CubeChip) -> None:
        self.product, self.cores = product, chip.cores
        m, k, n, size = product[:4]
        clock = chip.megahertz / 1000
        memory, l2 = clock * chip.cores * chip.ddr_rate / 1024, clock * chip.cores * L2_RATE / 1024
        power = clock * 8 / 16 * chip.cores if product.is_full_float32 else clock * 8 * chip.cores
        self.supply = l2 / power
        trips = max(float((m + n) * k * size) / chip.l2_bytes, 1)
        self.first_trip = trips * (1 - l2 / memory) * (float(m + n) / (float(m) * n))
        self.writing = (1 + l2 / memory) / k
        self.break_even = self.supply + self.first_trip - self.writing
        ideal_m = min(product.m16, SQUARE)
        self.ideal_cost = 1 / ideal_m + 1 / min(product.n16, round_down(L0C_SUMS // ideal_m, FRACTAL))
        self.is_memory_bound = self.ideal_cost > self.break_even
        self._set_limits(is_write_bound=k < float(m * n) * memory / (float(m + n) * l2))
        self.leaders, self.bar = self._contest()

    def _set_limits(self, *, is_write_bound: bool) -> None:
        """Copies along an axis that is contiguous in memory must be long enough to be fast."""
        product, size = self.product, self.product.size
        inner_bytes, l0_depth, l1_bytes = (128, FRACTAL, 256) if self.is_memory_bound else (64, 128 // size, 512)
        l1_depth = l1_bytes // size if product.is_k_inner else FRACTAL
        self.m_step = inner_bytes // size if product.transposes_a else FRACTAL
        self.n_step = 256 // size if is_write_bound else FRACTAL if product.transposes_b else inner_bytes // size
        cap = min(HALF_L0 // (size * min(l0_depth, product.k16)), L1 // 4 // (size * min(l1_depth, product.k16)))
        self.tallest = _longest(product.m, self.m_step, cap)
        self.widest = _longest(product.n, self.n_step, min(cap, _WIDEST_BIAS) if product.bias_size else cap)

    def _widths(self, m: int) -> range:
        return range(min(self.widest, round_down(L0C_SUMS // m, self.n_step)), 0, -self.n_step)

    def candidates(self) -> Iterator[Block]:
        for m in range(self.tallest, 0, -self.m_step):
            yield from (self._rated(m, n) for n in self._widths(m))

    @property
    def count(self) -> int:
        return sum(len(self._widths(m)) for m in range(self.tallest, 0, -self.m_step))

    def _blocks(self, m: int, n: int) -> int:
        return -(-self.product.m // m) * -(-self.product.n // n)

    def _rated(self, m: int, n: int) -> Block:
        rows, columns, cores = self.product.m, self.product.n, self.cores
        rounds, last = divmod(self._blocks(m, n) - 1, cores)
        helpers = cores // (last + 1)
        height, width = rows if rows <= FRACTAL else m, columns if columns <= FRACTAL else n
        if rounds == 0 or height * width // helpers < _SMALLEST_PIECE:
            time = float((rounds + 1) * height * width)
        else:
            side = isqrt(helpers)
            time = (rounds + 1 / (side * (helpers // side))) * height * width
        return Block(m, n, 1 / m + 1 / n, float(rows) * columns / cores / time)

    def _contest(self) -> tuple[list[Block], float]:
        first = min(self.tallest, SQUARE)
        leaders, bar = [leader := self._rated(first, self._widths(first)[0])], self.break_even * _MARGIN
        shuns_thin, score = self.product.is_full_float32, leader.cost / leader.balance
        for m in range(self.tallest, 0, -self.m_step):
            for n in self._widths(m):
                cost = 1 / m + 1 / n
                # Narrower blocks cost more still, and no balance exceeds 1, so the rest of the row loses too.
                if cost > bar and (
                    cost > score + 2 * _TIE or (leader.balance >= GOOD_BALANCE and cost > leader.cost and bar > 0)
                ):
                    break
                if shuns_thin and cost < bar and min(m, n) < _THIN and self._blocks(m, n) > self.cores:
                    continue
                rival = self._rated(m, n)
                is_busier, own = rival.balance > leader.balance, cost / rival.balance
                if cost <= bar and is_busier:
                    bar = cost
                elif not (own < score or (abs(own - score) < _TIE and is_busier)):
                    continue
                leaders.append(leader := rival)
                score = own
        return leaders, bar

    @property
    def winner(self) -> Block:
        return self.leaders[-1]

    @property
    def base(self) -> tuple[int, int, int]:
        """The winner, trimmed to y, and the depth of one Cube instruction."""
        product, size = self.product, self.product.size
        m, n = min(self.winner.m, product.m16), min(self.winner.n, product.n16)
        room = l0_depth(m, n, size)
        if product.k16 <= room:
            return m, n, product.k16
        if not product.is_k_inner:
            return m, n, round_down(room, FRACTAL)
        return m, n, round_down(room, 256 // size) if room * size >= 256 else power_of_two_in(room)


def l0_depth(m: int, n: int, size: int) -> int:
    """Return how much of K half of L0A and half of L0B can hold."""
    return HALF_L0 // (size * max(m, n))


def block_counts(product: Product, m: int, n: int) -> tuple[int, int]:
    return ceil_div(product.m, m), ceil_div(product.n, n)


def _longest(total: int, step: int, cap: int) -> int:
    return round_up(total, FRACTAL) if total < step else min(round_up(total, step), round_down(cap, step))
