"""The numbers that the animation shows: the case's own, or samples that can be summed for a row of any length."""

from functools import cached_property
from math import inf, sqrt
from random import Random

from ascendviz.core.arithmetic import extent, float32
from ascendviz.core.case import Case
from ascendviz.operators.rms_norm.rules import Layer

_PERIOD = 13  # a sample row repeats after so many columns
_ROW_SCALES = (1, 10, 2, 5)  # rows of unlike size show what normalising does
_GAMMAS = (1, 2, 1, 0.5, 3, 1, 2)


class Row:
    """One row of x, and each stage of its way to y."""

    def __init__(self, case: Case, layer: Layer, number: int) -> None:
        self.layer, self.number = layer, number
        self._gammas = case.inputs["gamma"].value or _GAMMAS
        if values := case.inputs["x"].value:
            self._values = [float32(x) for x in values[number * layer.columns : (number + 1) * layer.columns]]
        else:
            sizes, scale = Random(number).choices((-4, -3, -2, -1, 1, 2, 3, 4), k=_PERIOD), _ROW_SCALES[number % 4]
            self._values = [scale * size for size in sizes]

    def x(self, column: int) -> float:
        return self._values[column % len(self._values)]

    def square(self, column: int) -> float:
        return float32(self.x(column) ** 2)

    def sum(self, columns: range) -> float:
        periods, rest = divmod(extent(columns), period := len(self._values))
        return float32(
            (periods and periods * sum(map(self.square, range(period)))) + sum(map(self.square, columns[:rest]))
        )

    @cached_property
    def total(self) -> float:
        return self.sum(range(self.layer.columns))

    @property
    def mean(self) -> float:
        return float32(self.total * self.layer.mean_factor)

    @property
    def rstd(self) -> float:
        root = sqrt(self.mean + self.layer.epsilon)
        return 1 / root if root else inf

    def scaled(self, column: int) -> float:
        return self.x(column) * self.rstd

    def gamma(self, column: int) -> float:
        return float32(self._gammas[column % len(self._gammas)])

    def y(self, column: int) -> float:
        return float32(self.scaled(column) * self.gamma(column))
