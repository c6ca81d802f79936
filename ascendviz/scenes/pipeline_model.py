"""A model of one core's load, compute and store queues. Its times are model units, never a device's."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from itertools import accumulate, pairwise
from numbers import Real
from random import Random
from typing import Any, NamedTuple, Self

from ascendviz.core.arithmetic import ceil_div
from ascendviz.core.errors import must_be, unknown_name
from ascendviz.core.plan import Plan
from ascendviz.core.record import InnerLoop, Pipeline, Stage
from ascendviz.core.text import Text
from ascendviz.core.tiles import Tile

MAX_EXACT_TILES = 2048  # past this, totals are estimated from a sample
SAMPLE = 256
GM_RATE_PER_CORE = 128  # a load and a store at their default rates, so that GM keeps up unless the reader slows it
_SMALLEST_RATE, _LARGEST_COST = 0.001, 10**9


Times = tuple[float, ...]  # one number for each stage of a pipeline


@dataclass(frozen=True)
class Costs:
    """The keys of the `model` option. Rates are in bytes per model unit."""

    load_rate: float = 64
    store_rate: float = 64
    copy_cost: float = 0  # added to every load and store
    passes: float = 2  # model units for each 256 bytes computed
    gm_rate: float = GM_RATE_PER_CORE  # shared by all cores; `default_gm_rate` scales it to a chip
    move_rate: float = 256  # from L1 to L0
    cube_cost: float = 1  # model units for one product of two 16 × 16 fractals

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

    def used_by(self, pipeline: Pipeline) -> dict[str, float]:
        unused = ("passes",) if pipeline.loop else ("move_rate", "cube_cost")
        return {name: value for name, value in vars(self).items() if name not in unused}

    def time(self, stage: Stage, size: int, register_bytes: int) -> float:
        if stage.kind == "compute":
            return ceil_div(size, register_bytes) * self.passes
        if stage.kind == "multiply":
            return size * self.cube_cost
        if stage.kind == "move":
            return size / self.move_rate
        return size / (self.load_rate if stage.kind == "load" else self.store_rate) + self.copy_cost if size else 0

    def of_tile(self, tile: Tile, pipeline: Pipeline, register_bytes: int) -> Times:
        return tuple(self.time(stage, stage_bytes(stage, tile), register_bytes) for stage in pipeline.stages)


def stage_bytes(stage: Stage, tile: Tile) -> int:
    if stage.size:
        return stage.size(tile)
    return {"load": tile.bytes_in, "compute": max(tile.bytes_in, tile.bytes_out), "store": tile.bytes_out}[stage.kind]


def default_gm_rate(cores: int) -> int:
    return min(GM_RATE_PER_CORE * cores, _LARGEST_COST)


def costs_of(plan: Plan, model: Mapping[str, Any]) -> Costs:
    """Return the costs that suit a plan's chip and kernel, with the reader's changes."""
    pipeline = plan.kernel.pipeline
    own = pipeline.loop.costs if isinstance(pipeline, Pipeline) and pipeline.loop else {}
    return Costs.of({"gm_rate": default_gm_rate(plan.cores), **own, **model})


def loop_copies(plan: Plan, loop: InnerLoop) -> dict[str, int]:
    return {name: max(b.copies for b in plan.buffers if b.memory == name) for name in loop.memories}


def finish_times(tiles: Iterable[Times], buffers: int, *, is_in_place: bool = False) -> list[Times]:
    """Return when each stage of each tile ends.

    A stage waits for the tile's stage before, for its own queue, and for the next stage to free the buffer between
    them. Where a tile stays in one buffer, only the last stage frees that, and only the first waits for it.

    >>> [finish_times([(2, 1, 1)] * 4, buffers)[-1][-1] for buffers in (1, 2)]
    [13, 10]
    """
    ends: list[Times] = []
    for costs in tiles:
        idle = (0,) * len(costs)
        previous, same_buffer = (ends[-back] if len(ends) >= back else idle for back in (1, buffers))
        freed = (same_buffer[-1], *idle[1:]) if is_in_place else (*same_buffer[1:], 0)
        own: list[float] = [0]
        for cost, queue, buffer in zip(costs, previous, freed, strict=True):
            own.append(max(own[-1], queue, buffer) + cost)
        ends.append(tuple(own[1:]))
    return ends


def job_ends(jobs: Iterable[tuple[int, float]], copies: Sequence[int]) -> list[float]:
    """Return when each job ends, given its stage and its cost in the order of the program.

    As in `finish_times`, but several jobs may fill one copy of a buffer, and several may read it. `copies` has the
    number of them after each stage but the last.

    >>> [job_ends([(0, 2), (1, 1), (2, 1)] * 4, (buffers, buffers))[-1] for buffers in (1, 2)]
    [13, 10]
    """
    latest: list[float] = [0] * (len(copies) + 1)
    freed: list[list[float]] = [[] for _ in copies]  # for each filling of a buffer, when its last reader ends
    is_filling, ends = [False] * len(copies), []
    for stage, cost in jobs:
        start = max(latest[max(0, stage - 1) : stage + 1])
        if stage < len(copies) and not is_filling[stage]:
            start = max(start, freed[stage][-copies[stage]]) if len(freed[stage]) >= copies[stage] else start
            freed[stage].append(0)
            is_filling[stage] = True
        latest[stage] = start + cost
        if stage:
            freed[stage - 1][-1], is_filling[stage - 1] = latest[stage], False
        ends.append(latest[stage])
    return ends


def equal_tiles_total(cost: Times, count: int, buffers: int, *, is_in_place: bool = False) -> float:
    """The closed form of `finish_times` for equal tiles; for a pipeline in place, exact with two stages."""
    held = sum(cost) if is_in_place else max(map(sum, pairwise(cost)))  # how long a tile occupies a buffer
    return sum(cost) + (count - 1) * max(*cost, held / buffers)


class Totals(NamedTuple):
    one_buffer: float
    two_buffers: float
    is_exact: bool


def core_totals(plan: Plan, pipeline: Pipeline, core: int, costs: Costs) -> Totals:
    count, is_in_place = plan.tile_counts[core], pipeline.is_in_place
    register_bytes = plan.case.platform.family.register_bytes
    times = [costs.of_tile(plan.schedule.tile(core, index), pipeline, register_bytes) for index in _places(count)]
    if count <= MAX_EXACT_TILES:
        one, two = (finish_times(times, buffers, is_in_place=is_in_place)[-1][-1] for buffers in (1, 2))
    else:
        mean = tuple(sum(stage) / len(times) for stage in zip(*times, strict=True))
        one, two = (equal_tiles_total(mean, count, buffers, is_in_place=is_in_place) for buffers in (1, 2))
    return Totals(one, two, count <= MAX_EXACT_TILES)


def traffic(plan: Plan) -> tuple[int, bool]:
    """Return the bytes that all tiles of all cores load and store, and whether that figure is exact."""
    starts = [0, *accumulate(plan.tile_counts)]
    places, moved = _places(starts[-1]), 0
    for place in places:
        core = bisect_right(starts, place) - 1
        moved += plan.schedule.bytes_moved(core, place - starts[core])
    return moved * starts[-1] // len(places), starts[-1] <= MAX_EXACT_TILES


def _places(count: int) -> Sequence[int]:
    """All places, or a seeded sample: evenly spaced ones could all fall on tails."""
    if count <= MAX_EXACT_TILES:
        return range(count)
    rng = Random(0)
    return [rng.randrange(count) for _ in range(SAMPLE)]
