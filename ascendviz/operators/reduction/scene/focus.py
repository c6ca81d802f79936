"""The one output that an animation follows."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from ascendviz.core.access import Combine
from ascendviz.core.schedule import Schedule
from ascendviz.core.text import Text
from ascendviz.operators.reduction.slabs import Slabs

_SIGNS = {"sum": "Σ", "prod": "Π"}


@dataclass(frozen=True)
class Focus:
    schedule: Schedule
    slabs: Slabs
    slab: int  # that makes the output
    chunk: int  # that holds the chosen one of its elements
    name: Text  # such as "channel 3"
    output: str  # such as "sum[3]"
    # The result of some stretches of its elements; None if they are too many to work out.
    result_of: Callable[[Iterable[range]], float] | None
    has_long_values: bool
    slab_noun: Text
    combine: Combine = "sum"
    term: str = "x"  # what is reduced, such as "x²"
    last_step: str = ""  # from the reduced "{total}" to the output, such as "ln({total})"
    result: float | None = None  # the output, if it may differ from the total

    def joined(self, terms: Sequence[str]) -> str:
        """Write how some partial results are joined."""
        if self.combine in ("max", "min"):
            return f"{self.combine}({', '.join(terms)})"
        return (" + " if self.combine == "sum" else " × ").join(terms)

    @property
    def reduced_term(self) -> str:
        return f"{_SIGNS.get(self.combine, self.combine)} {self.term}"
