"""The colours of the cores in one picture."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass

from ascendviz.core.plan import Plan
from ascendviz.scenes.model import RAMP_COLOURS, Colour, on_owner, owner, owner_soft

MOST_HUES = 8


def ramp(place: int, count: int) -> Colour:
    """Return the colour of one of `count` things in order.

    >>> ramp(0, 64), ramp(32, 64), ramp(63, 64)
    ('ramp0', 'ramp8', 'ramp15')
    """
    return f"ramp{round(place * (RAMP_COLOURS - 1) / max(1, count - 1))}"


@dataclass(frozen=True)
class Palette:
    """A few cores each have a hue. Nobody can tell many hues apart, so more cores lie in order along one ramp."""

    cores: tuple[int, ...] = ()

    @classmethod
    def of(cls, cores: Iterable[int]) -> "Palette":
        return cls(tuple(sorted(set(cores))))

    @classmethod
    def of_plan(cls, plan: Plan) -> "Palette":
        return cls.of(core for core, count in enumerate(plan.tile_counts) if count)

    @property
    def is_ramp(self) -> bool:
        return len(self.cores) > MOST_HUES

    def fill(self, core: int) -> Colour:
        if not self.is_ramp:
            return owner(core)
        return ramp(min(bisect_left(self.cores, core), len(self.cores) - 1), len(self.cores))

    def soft(self, core: int) -> Colour:
        return self.fill(core) if self.is_ramp else owner_soft(core)

    def text(self, core: int) -> Colour:
        return "ink" if self.is_ramp else on_owner(core)

    @property
    def border(self) -> Colour:
        return "paper" if self.is_ramp else "black"
