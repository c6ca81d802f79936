"""What an operator says of one row: its values, and what each pass makes of them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import isnan, nan
from typing import Literal, NamedTuple

from ascendviz.core.arithmetic import extent, float32
from ascendviz.core.splits import ASCENDING, Order
from ascendviz.core.text import Text
from ascendviz.scenes.lettering import number_text


@dataclass(frozen=True)
class Series:
    """A row's values: a pattern that repeats, so that a row of any length can be summed at once."""

    pattern: Sequence[float]
    length: int
    last: float | None = None  # if it breaks the pattern

    def at(self, column: int) -> float:
        is_last = column == self.length - 1
        return self.last if is_last and self.last is not None else self.pattern[column % len(self.pattern)]

    def tally(self, columns: range) -> Iterator[tuple[float, int]]:
        """Yield the values in some columns, each with the number of times that it occurs."""
        if self.length - 1 in columns:
            yield self.at(self.length - 1), 1
            columns = columns[:-1]
        period = len(self.pattern)
        for column in columns[:period]:
            yield self.at(column), extent(range(column, columns.stop, period))


class Cells(NamedTuple):
    """A line of the working, with a number for each column."""

    name: str
    value: Callable[[int], float]
    caption: Text | None = None  # of its step, if the row stays in UB; without one, it appears with the next line
    expression: str = ""  # with {} for each of a column's `operands`
    operands: Callable[[int], Sequence[float]] = lambda _: ()

    def formula(self, column: int) -> str:
        """Negative numbers get brackets, unless the expression has its own."""
        texts = [f"({number_text(n)})" if n < 0 else number_text(n) for n in self.operands(column)]
        left = self.expression.format(*texts).replace("((", "(").replace("))", ")")
        return left and f"{left} = {number_text(self.value(column))}"


class Total(NamedTuple):
    """The one number that a pass makes of the whole row."""

    name: Text | str
    join: Literal["max", "sum"]
    caption: Text
    series: Series
    term: Callable[[float], float] = lambda x: x

    def over(self, *parts: range) -> float:
        terms = [(self.term(x), times) for part in parts for x, times in self.series.tally(part)]
        if any(isnan(term) for term, _ in terms):
            return nan
        return max(term for term, _ in terms) if self.join == "max" else float32(sum(t * times for t, times in terms))

    @property
    def value(self) -> float:
        return self.over(range(self.series.length))


class Number(NamedTuple):
    """A number that follows from a pass's total."""

    name: str
    value: float
    caption: Text
    formula: str


class RowPass(NamedTuple):
    name: Text  # a word or two
    action: Text  # a sentence on what it does with each chunk, if the row is cut
    lines: tuple[Cells, ...]
    total: Total | None = None
    derived: Number | None = None


class Working(NamedTuple):
    """One row's way from x, the first line of the first pass, to y, the last line of the last."""

    passes: tuple[RowPass, ...]
    formula: str  # of the numbers that the whole row shares

    @property
    def x(self) -> Cells:
        return self.passes[0].lines[0]

    @property
    def y(self) -> Cells:
        return self.passes[-1].lines[-1]


class Reading(NamedTuple):
    """The loads of one pass over a row that is cut."""

    loads: int
    columns: Callable[[int], range]  # of each load, from left to right
    order: Order = ASCENDING


class Rows(NamedTuple):
    """A case as rows. The tensor is [outer, length, stride], so with a stride above 1 they are its columns."""

    length: int
    working: Callable[[int], Working]  # of a row, by its number
    readings: Sequence[Reading]  # one for each pass; none if the row stays in UB
    subtitle: Text
    summary: Text  # the caption of the last step
    why: Text  # the row is read once, or more often
    stride: int = 1
    has_derived_output: bool = False  # the first pass's derived number is stored too
