"""What happens in each window of a picture: the record that both its marks and its words are made from."""

import struct
from collections import defaultdict
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from hashlib import blake2b
from math import inf, isfinite, isnan

from ascendviz.core.arithmetic import ravel
from ascendviz.core.case import Tensor
from ascendviz.operators.pooling.scene.crop import Part, Place, common, places

_SEED = 838  # gives a 5 × 5 plane under 3 × 3 windows both an overlap and a tie
_LOWEST = {"float16": -65504.0, "bfloat16": -(2 - 2**-7) * 2**127, "float32": -(2 - 2**-23) * 2**127}
_SAMPLED_SIDE = 32  # made-up values fill this much of a larger window; the rest of it is taken to be smaller


class Rule(Enum):
    """When a cell takes the lead in its window."""

    SKIP_NAN = auto()  # the forward pass: if it is greater
    PASS_NAN_ON = auto()  # with nan_prop: unless it is less or equal
    LAST_NAN = auto()  # MaxPoolGrad: if it is greater, or NaN


@dataclass(frozen=True)
class Visit:
    window: Place
    winner: Place | None  # None: nothing won, or the index is improper
    best: float | None  # None: the index was given, and x does not explain it
    ties: tuple[Place, ...]  # later cells with the same value
    code: int | float
    gradient: float


@dataclass(frozen=True)
class Story:
    """The values on a part of a plane: the case's own where it has them, else small made-up ones."""

    part: Part
    rule: Rule
    x: Tensor
    grad: Tensor | None = None
    argmax: Tensor | None = None
    keeps_winners_in_sight: bool = True  # for made-up values under a window that is shown only in part

    @property
    def codes(self) -> tuple[int | float, ...] | None:
        return None if self.argmax is None else self.argmax.value

    @property
    def shows_x(self) -> bool:
        """Made-up values would contradict given indices."""
        return self.x.value is not None or self.codes is None

    def value(self, cell: Place) -> float:
        return self._read(self.x, "x", cell, 9 if self.part.geometry.window_cells <= 9 else 99)

    @cached_property
    def visits(self) -> list[Visit]:
        return list(map(self.visit, self.part.windows))

    @cached_property
    def arrivals(self) -> dict[Place, list[Visit]]:
        """The played windows that each cell wins, in order."""
        won = defaultdict(list)
        for visit in self.visits:
            if visit.winner is not None:
                won[visit.winner].append(visit)
        return dict(won)

    def arrived(self, visit: Visit) -> list[Visit]:
        """Return what has reached a window's winner once that window is done."""
        return [] if visit.winner is None else [v for v in self.arrivals[visit.winner] if v.window <= visit.window]

    def total(self, visits: list[Visit]) -> float:
        """Add gradients in float32, and round once."""
        total = 0.0
        for visit in visits:
            total = rounded(total + visit.gradient, "float32")
        return rounded(total, self.x.dtype)

    def visit(self, window: Place) -> Visit:
        geometry, part = self.part.geometry, self.part
        gradient = 0.0 if self.grad is None else self._read(self.grad, "grad", window, 9)
        winner, best, ties = self.search(*self.searched(window)) if self.shows_x else (None, 0.0, ())
        code = -1 if winner is None else geometry.encode(*winner, part.channel)
        if self.codes is not None:
            given = self.codes[ravel(part.index(window), geometry.pooled_shape)]
            if given != code or not self.shows_x:
                return Visit(window, geometry.target(part.index(window), given), None, (), given, gradient)
        return Visit(window, winner, best, ties, code, gradient)

    def search(self, rows: range, columns: range) -> tuple[Place | None, float, tuple[Place, ...]]:
        """Scan some cells, and return the winner, its value and the cells that tie with it."""
        winner: Place | None = (rows.start, columns.start) if self.rule is Rule.LAST_NAN else None
        best = -inf if self.rule is Rule.LAST_NAN else _LOWEST[self.x.dtype]
        ties: list[Place] = []
        for cell in places(rows, columns):
            if takes_lead(self.rule, value := self.value(cell), best):
                winner, best, ties = cell, value, []
            elif value == best and winner not in (None, cell):
                ties.append(cell)
        return winner, best, tuple(ties)

    def searched(self, window: Place) -> tuple[range, range]:
        """Return the cells of a window that can win."""
        rows, columns = self.part.covered(window)
        if self.x.value is not None:
            return rows, columns
        if self.keeps_winners_in_sight:
            return common(rows, self.part.rows.cells), common(columns, self.part.columns.cells)
        return rows[:_SAMPLED_SIDE], columns[:_SAMPLED_SIDE]

    def _read(self, tensor: Tensor, name: str, place: Place, most: int) -> float:
        if tensor.value is not None:
            return rounded(tensor.value[ravel(self.part.index(place), tensor.shape)], tensor.dtype)
        # Made from the index alone, so that a value stays the same when the picture moves.
        address = f"{_SEED} {name} {self.part.image} {self.part.channel} {place}"
        return 1 + int.from_bytes(blake2b(address.encode(), digest_size=4).digest()) % most


def takes_lead(rule: Rule, value: float, best: float) -> bool:
    if rule is Rule.PASS_NAN_ON:
        return not value <= best
    return value > best or (rule is Rule.LAST_NAN and isnan(value))


def rounded(number: float, dtype: str) -> float:
    """Round to the nearest value of a float type, ties to even.

    >>> rounded(2049, "float16"), rounded(259, "bfloat16"), rounded(-1e6, "float16")
    (2048.0, 260.0, -inf)
    """
    code = "<e" if dtype == "float16" else "<f"
    try:
        packed = struct.pack(code, number)
    except (OverflowError, struct.error):
        return inf if number > 0 else -inf
    if dtype == "bfloat16" and isfinite(number):
        bits = int.from_bytes(packed, "little")
        packed = ((bits + 0x7FFF + (bits >> 16 & 1)) & 0xFFFF0000).to_bytes(4, "little")
    return struct.unpack(code, packed)[0]


def number_text(number: float, room: int = 12) -> str:
    """Write a value in as many digits as `room` characters allow.

    >>> number_text(3.0), number_text(0.123456, 5), number_text(-3.4e38, 5), number_text(-inf)
    ('3', '0.123', '-3e38', '−∞')
    """
    if not isfinite(number):
        return "NaN" if isnan(number) else "∞" if number > 0 else "−∞"
    texts = [
        f"{number:.{digits}g}".replace("e+0", "e").replace("e+", "e").replace("e-0", "e-") for digits in (6, 3, 2, 1)
    ]
    return next((text for text in texts if len(text) <= room), texts[-1])
