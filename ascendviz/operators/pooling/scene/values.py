"""The values in a picture and the result of each window, from which both its marks and its words are made."""

import struct
from collections import defaultdict
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from hashlib import blake2b
from math import inf, isfinite, isnan

from ascendviz.core.arithmetic import ravel
from ascendviz.core.case import Tensor
from ascendviz.operators.pooling.scene.crop import Crop, Place, places

_SEED = 838  # gives a 5 × 5 plane under 3 × 3 windows both an overlap and a tie
_LOWEST = {"float16": -65504.0, "bfloat16": -(2 - 2**-7) * 2**127, "float32": -(2 - 2**-23) * 2**127}
_SAMPLED_SIDE = 32  # made-up values fill this much of a larger window; the rest of it is taken to be smaller


class WinnerRule(Enum):
    """When a cell takes the lead in its window."""

    SKIP_NAN = auto()  # the forward pass: if it is greater
    PASS_NAN_ON = auto()  # with nan_prop: unless it is less or equal
    LAST_NAN = auto()  # MaxPoolGrad and PyTorch: if it is greater, or NaN


@dataclass(frozen=True)
class WindowResult:
    window: Place
    winner: Place | None  # None: nothing won, or the index is improper
    best: float | None  # None: the index was given, and x does not explain it
    ties: tuple[Place, ...]  # later cells with the same value
    code: int | float
    gradient: float


@dataclass(frozen=True)
class CropValues:
    """The values on a part of a plane: the case's own where it has them, else small made-up ones."""

    crop: Crop
    rule: WinnerRule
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
        return self._read(self.x, "x", cell, 9 if self.crop.geometry.window_cells <= 9 else 99)

    @cached_property
    def results(self) -> list[WindowResult]:
        return list(map(self.result, self.crop.windows))

    @cached_property
    def arrivals(self) -> dict[Place, list[WindowResult]]:
        """The played windows that each cell wins, in order."""
        won = defaultdict(list)
        for result in self.results:
            if result.winner is not None:
                won[result.winner].append(result)
        return dict(won)

    def arrived(self, result: WindowResult) -> list[WindowResult]:
        """Return what has reached a window's winner once that window is done."""
        return [] if result.winner is None else [v for v in self.arrivals[result.winner] if v.window <= result.window]

    def total(self, results: list[WindowResult]) -> float:
        """Add gradients in float32, and round once."""
        total = 0.0
        for result in results:
            total = rounded(total + result.gradient, "float32")
        return rounded(total, self.x.dtype)

    def result(self, window: Place) -> WindowResult:
        geometry, crop = self.crop.geometry, self.crop
        gradient = 0.0 if self.grad is None else self._read(self.grad, "grad", window, 9)
        winner, best, ties = self.search(*self.searched(window)) if self.shows_x else (None, 0.0, ())
        code = -1 if winner is None else geometry.encode(*winner, crop.channel)
        if not all(crop.taps(window)):  # dilation can leave a window no tap; its index then names no winner
            winner = None
        if self.codes is not None:
            given = self.codes[ravel(crop.index(window), geometry.pooled_shape)]
            if given != code or not self.shows_x:
                return WindowResult(window, geometry.target(crop.index(window), given), None, (), given, gradient)
        return WindowResult(window, winner, best, ties, code, gradient)

    def search(self, rows: range, columns: range) -> tuple[Place | None, float, tuple[Place, ...]]:
        """Scan some cells, and return the winner, its value and the cells that tie with it."""
        winner: Place | None = (rows.start, columns.start) if self.rule is WinnerRule.LAST_NAN else None
        best = -inf if self.rule is WinnerRule.LAST_NAN else _LOWEST[self.x.dtype]
        ties: list[Place] = []
        for cell in places(rows, columns):
            if takes_lead(self.rule, value := self.value(cell), best):
                winner, best, ties = cell, value, []
            elif value == best and winner not in (None, cell):
                ties.append(cell)
        return winner, best, tuple(ties)

    def searched(self, window: Place) -> tuple[range, range]:
        """Return the cells of a window that can win."""
        rows, columns = self.crop.taps(window)
        if self.x.value is not None:
            return rows, columns
        if self.keeps_winners_in_sight and all(shown := self.crop.taps(window, only_shown=True)):
            return shown
        return rows[:_SAMPLED_SIDE], columns[:_SAMPLED_SIDE]

    def _read(self, tensor: Tensor, name: str, place: Place, most: int) -> float:
        if tensor.value is not None:
            return rounded(tensor.value[ravel(self.crop.index(place), tensor.shape)], tensor.dtype)
        # Made from the index alone, so that a value stays the same when the picture moves.
        address = f"{_SEED} {name} {self.crop.image} {self.crop.channel} {place}"
        return 1 + int.from_bytes(blake2b(address.encode(), digest_size=4).digest()) % most


def takes_lead(rule: WinnerRule, value: float, best: float) -> bool:
    if rule is WinnerRule.PASS_NAN_ON:
        return not value <= best
    return value > best or (rule is WinnerRule.LAST_NAN and isnan(value))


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
