"""A model of one core's load, compute and store queues. Its times are model units, never a device's."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from itertools import accumulate
from numbers import Real
from random import Random
from typing import Any, NamedTuple, Self

from ascendviz.core.arithmetic import REGISTER_BYTES, ceil_div
from ascendviz.core.errors import must_be, unknown_name
from ascendviz.core.plan import Plan
from ascendviz.core.text import Text
from ascendviz.core.tiles import Tile

MAX_EXACT_TILES = 2048  # past this, totals are estimated from a sample
SAMPLE = 256
GM_RATE_PER_CORE = 128  # a load and a store at their default rates, so that GM keeps up unless the reader slows it
_SMALLEST_RATE, _LARGEST_COST = 0.001, 10**9


class Times(NamedTuple):
    """One number for each of a tile's three stages."""

    load: float
    compute: float
    store: float


@dataclass(frozen=True)
class Costs:
    """The keys of the `model` option. Rates are in bytes per model unit."""

    load_rate: float = 64
    store_rate: float = 64
    copy_cost: float = 0  # added to every load and store
    passes: float = 2  # model units for each 256 bytes computed
    gm_rate: float = GM_RATE_PER_CORE  # shared by all cores; `default_gm_rate` scales it to a chip

    @classmethod
    def of(cls, model: Mapping[str, Any]) -> Self:
        names = [field.name for field in fields(cls)]
        for name, value in model.items():
            if name not in names:
                raise unknown_name("model", Text("cost in model:", " model 参数"), name, names)
            least = _SMALLEST_RATE if name.endswith("_rate") else 0
            if isinstance(value, bool) or not isinstance(value, Real) or value < least or not value <= _LARGEST_COST:
                rule = Text(f"a number from {least} to {_LARGEST_COST:,}", f" {least} 到 {_LARGEST_COST:,} 之间的数")
                raise must_be("model", value, rule, subject=f"model[{name!r}]")
        return cls(**{name: float(value) for name, value in model.items()})

    def of_tile(self, tile: Tile) -> Times:
        def copy(size: int, rate: float) -> float:
            return size / rate + self.copy_cost if size else 0

        registers = ceil_div(max(tile.bytes_in, tile.bytes_out), REGISTER_BYTES)
        return Times(
            copy(tile.bytes_in, self.load_rate), registers * self.passes, copy(tile.bytes_out, self.store_rate)
        )


def default_gm_rate(cores: int) -> int:
    return min(GM_RATE_PER_CORE * cores, _LARGEST_COST)


def finish_times(tiles: Iterable[Times], buffers: int) -> list[Times]:
    """Return when each stage of each tile ends.

    A load waits for a free input buffer, and computing waits for its load and a free output buffer.

    >>> [finish_times([Times(2, 1, 1)] * 4, buffers)[-1].store for buffers in (1, 2)]
    [13, 10]
    """
    ends = [Times(0, 0, 0)] * buffers
    for cost in tiles:
        previous, same_buffer = ends[-1], ends[-buffers]
        load = max(previous.load, same_buffer.compute) + cost.load
        compute = max(load, previous.compute, same_buffer.store) + cost.compute
        ends.append(Times(load, compute, max(compute, previous.store) + cost.store))
    return ends[buffers:]


def equal_tiles_total(cost: Times, count: int, buffers: int) -> float:
    """The closed form of `finish_times` for equal tiles and one or two buffers."""
    period = cost.compute + max(cost.load, cost.store) if buffers == 1 else max(cost)
    return sum(cost) + (count - 1) * period


class Totals(NamedTuple):
    one_buffer: float
    two_buffers: float
    is_exact: bool


def core_totals(plan: Plan, core: int, costs: Costs) -> Totals:
    count = plan.tile_counts[core]
    times = [costs.of_tile(plan.schedule.tile(core, index)) for index in _places(count)]
    if count <= MAX_EXACT_TILES:
        return Totals(finish_times(times, 1)[-1].store, finish_times(times, 2)[-1].store, True)
    mean = Times(*(sum(stage) / len(times) for stage in zip(*times, strict=True)))
    return Totals(equal_tiles_total(mean, count, 1), equal_tiles_total(mean, count, 2), False)


def traffic(plan: Plan) -> tuple[int, bool]:
    """Return the bytes that all tiles of all cores load and store, and whether that figure is exact."""
    starts = [0, *accumulate(plan.tile_counts)]
    places, moved = _places(starts[-1]), 0
    for place in places:
        core = bisect_right(starts, place) - 1
        tile = plan.schedule.tile(core, place - starts[core])
        moved += tile.bytes_in + tile.bytes_out
    return moved * starts[-1] // len(places), starts[-1] <= MAX_EXACT_TILES


def _places(count: int) -> Sequence[int]:
    """All places, or a seeded sample: evenly spaced ones could all fall on tails."""
    if count <= MAX_EXACT_TILES:
        return range(count)
    rng = Random(0)
    return [rng.randrange(count) for _ in range(SAMPLE)]
