"""When each core's tiles pass through its stages, by the pipeline model, and what is done by a given time.

Times are whole ticks, since a float cannot tell one tile from the next among 10**14.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, islice
from math import prod
from random import Random
from typing import NamedTuple

from ascendviz.core.arithmetic import extent
from ascendviz.core.boxes import volume
from ascendviz.core.plan import Plan
from ascendviz.core.record import VECTOR_PIPELINE, InnerLoop, Pipeline
from ascendviz.core.schedule import Schedule
from ascendviz.core.tiles import Tile
from ascendviz.scenes.pipeline_model import MAX_EXACT_TILES, Costs, finish_times, job_ends, loop_copies

TICKS = 2**32  # in a model unit
_ENDS, _SAMPLE = 12, 96  # tiles that are timed at each end of a long run, and that set the pace between
_MOST_JOBS, _FEWEST_JOBS = 6000, 12  # of a core's inner loops, and of one tile's
_MOST_WEIGHED = 256  # cores whose loads are compared

Span = tuple[int, int]


class Trip(NamedTuple):
    """One tile's way through a core."""

    place: int  # the tile's index
    spans: tuple[Span, ...]  # for each stage
    bytes_in: int
    bytes_out: int

    @property
    def start(self) -> int:
        return self.spans[0][0]

    @property
    def end(self) -> int:
        return self.spans[-1][1]


class Tally(NamedTuple):
    tiles: int = 0
    bytes_in: int = 0
    bytes_out: int = 0


_NOTHING = Tally()


@dataclass(frozen=True, eq=False)
class Run:
    """A core's trips. Of a long run only the first and the last are listed, and those between go at an even pace."""

    trips: tuple[Trip, ...]
    between: Tally = _NOTHING
    gap: Span = (0, 1)

    @property
    def end(self) -> int:
        return self.trips[-1].end

    @cached_property
    def _sums(self) -> tuple[list[int], list[int], list[int], list[int]]:
        loaded, ended = [trip.spans[0][1] for trip in self.trips], [trip.end for trip in self.trips]
        ins, outs = ([0, *accumulate(sizes)] for sizes in zip(*(trip[2:] for trip in self.trips), strict=True))
        return loaded, ended, ins, outs

    def tally(self, time: int) -> Tally:
        """Count the tiles that are done, and the bytes of the loads and stores that have ended."""
        (loaded, ended, ins, outs), (start, stop) = self._sums, self.gap
        done, past = bisect_right(ended, time), min(max(time, start), stop) - start
        listed = done, ins[bisect_right(loaded, time)], outs[done]
        if not past:
            return Tally(*listed)
        return Tally(*(own + more * past // (stop - start) for own, more in zip(listed, self.between, strict=True)))

    def time_of(self, place: int, stage: int) -> int:
        """Return when a stage of a tile ends."""
        if self.between.tiles and _ENDS <= place < _ENDS + self.between.tiles:
            return self.gap[0] + (self.gap[1] - self.gap[0]) * (place - _ENDS + 1) // self.between.tiles
        return self.trips[place - self.between.tiles * (place >= _ENDS)].spans[stage][1]


def tiles_per_result(schedule: Schedule) -> int:
    """Return how many blocks add to one element of the first output."""
    view = schedule.views.get(schedule.writes[0]) if schedule.writes else None
    return prod(count for axis, count in enumerate(schedule.grid.counts) if view and axis not in view.axes)


class Timeline:
    """The runs of some cores. With too many tiles to list, cores that have equal shares get the run of the first."""

    def __init__(self, plan: Plan, costs: Costs, cores: Sequence[int], opened: int | None = None) -> None:
        self.plan, self.costs = plan, costs
        own = plan.kernel.pipeline
        self.is_modelled = isinstance(own, Pipeline)
        self.pipeline = own if isinstance(own, Pipeline) else Pipeline(VECTOR_PIPELINE.stages, is_in_place=True)
        gaps = len(self.pipeline.stages) - 1
        self.copies = [max(1, min(2, plan.most_copies)) if self.is_modelled else 1] * gaps
        if self.pipeline.loop:
            self.copies = list(loop_copies(plan, self.pipeline.loop).values())
        busy = [core for core in cores if plan.tile_counts[core]]
        self.is_exact = sum(plan.tile_counts[core] for core in busy) <= MAX_EXACT_TILES
        self.is_time_exact = self.is_exact
        self._loops: dict[object, list[tuple[Span, ...]]] = {}

        firsts: dict[object, int] = {}
        models = {core: firsts.setdefault(self._kind(core, len(busy)), core) for core in busy}
        longest = MAX_EXACT_TILES if self.is_exact else max(3 * _ENDS, MAX_EXACT_TILES // 2 // len(firsts))
        runs = {core: self._run(core, longest) for core in firsts.values()}
        self.runs = {core: runs[model] for core, model in models.items()}
        if opened is not None and not self.is_exact:  # only its bytes are counted, so it is listed if it can be
            self.is_exact = plan.tile_counts[opened] <= MAX_EXACT_TILES
            if self.is_exact and opened in self.runs:
                self.runs[opened] = self._run(opened, MAX_EXACT_TILES)
        self._shared = Counter(self.runs.values())
        self.lead = max(self._shared, key=lambda run: run.end, default=None)  # the last to finish
        self.end = self.lead.end if self.lead else 0

    def tally(self, time: int) -> Tally:
        tallies = [[count * number for number in run.tally(time)] for run, count in self._shared.items()]
        return Tally(*map(sum, zip(*tallies, strict=True)))

    def _kind(self, core: int, busy: int) -> object:
        if self.is_exact:
            return core
        return self.plan.tile_counts[core], busy <= _MOST_WEIGHED and self.plan.schedule.deal.load(core)

    def _run(self, core: int, longest: int) -> Run:
        tiles, count = self.plan.tiles(core), self.plan.tile_counts[core]
        if count <= longest:
            return Run(tuple(self._trips(list(tiles))))
        ends = [self.plan.schedule.tile(core, place) for place in (*range(_ENDS), *range(count - _ENDS, count))]
        trips, (points, time, bytes_in, bytes_out) = self._trips(ends), self._sample
        left = self.plan.schedule.deal.load(core) - sum(volume(tile.block) for tile in ends)
        start, length = trips[_ENDS - 1].end, max(1, left * time // points)
        later = (t._replace(spans=tuple((a + length, b + length) for a, b in t.spans)) for t in trips[_ENDS:])
        between = Tally(count - 2 * _ENDS, left * bytes_in // points, left * bytes_out // points)
        if self.plan.schedule.is_reduction and not ends[0].bytes_out:
            # A result is stored once, after all its tiles, which is too seldom for a sample to see.
            period = min(count, tiles_per_result(self.plan.schedule))
            stored = tiles[period - 1].bytes_out * (count // period)
            between = between._replace(bytes_out=max(0, stored - sum(tile.bytes_out for tile in ends)))
        return Run((*trips[:_ENDS], *later), between, (start, start + length))

    @cached_property
    def _sample(self) -> tuple[int, int, int, int]:
        """Points, time and bytes of some tiles. One sample paces all cores, so that chance makes none look slower."""
        counts, rng = self.plan.tile_counts, Random(0)
        cores = rng.choices(range(len(counts)), counts, k=_SAMPLE)
        tiles = [self.plan.schedule.tile(core, rng.randrange(counts[core])) for core in cores]
        points, time = sum(volume(tile.block) for tile in tiles), self._trips(tiles)[-1].end
        return points, time, sum(tile.bytes_in for tile in tiles), sum(tile.bytes_out for tile in tiles)

    def _trips(self, tiles: list[Tile]) -> list[Trip]:
        if loop := self.pipeline.loop:
            alike = tuple((*map(extent, tile.block), tile.bytes_in, tile.bytes_out) for tile in tiles)
            if alike not in self._loops:
                self._loops[alike] = self._loop_spans(loop, tiles)
            spans = self._loops[alike]
        else:
            costs = [self._costs(tile) for tile in tiles]
            ends = finish_times(costs, min(self.copies, default=1), is_in_place=self.pipeline.is_in_place)
            spans = [
                tuple((int(end - cost), int(end)) for cost, end in zip(*pair, strict=True))
                for pair in zip(costs, ends, strict=True)
            ]
        return [Trip(t.index, own, t.bytes_in, t.bytes_out) for t, own in zip(tiles, spans, strict=True)]

    def _costs(self, tile: Tile) -> tuple[int, ...]:
        if not self.is_modelled:
            return (volume(tile.block) * TICKS,) * len(self.pipeline.stages)
        times = self.costs.of_tile(tile, self.pipeline, self.plan.case.platform.family.register_bytes)
        first, *others = (round(time * TICKS) for time in times)
        return max(first, not any(others)), *others

    def _loop_spans(self, loop: InnerLoop, tiles: list[Tile]) -> list[tuple[Span, ...]]:
        """A stage spans its first job to its last. Of a very long loop, the start is stretched to stand for it."""
        stages, width = self.pipeline.stages, self.plan.case.platform.family.register_bytes
        most, last = max(_FEWEST_JOBS, _MOST_JOBS // len(tiles)), len(stages) - 1
        timed = []
        for number, tile in enumerate(tiles):
            jobs = list(islice(loop.jobs(self.plan, tile), most + 1))
            times = [(job.stage, self.costs.time(stages[job.stage], job.size, width)) for job in jobs]
            if len(jobs) > most:
                self.is_time_exact = False
                loads = [place for place, job in enumerate(jobs) if job.stage == 0]
                whole = loads[-1] if len(loads) > 1 else most
                scale = volume(tile.block) / (sum(job.points for job in jobs[:whole]) or volume(tile.block))
                times = [(stage, time * scale) for stage, time in times[:whole] if stage != last]
                times.append((last, self.costs.time(stages[last], tile.bytes_out, width)))
            timed += [(number, stage, max(1, round(time * TICKS))) for stage, time in times]
        found: list[dict[int, Span]] = [{} for _ in tiles]
        for (number, stage, cost), end in zip(timed, job_ends([job[1:] for job in timed], self.copies), strict=True):
            is_first = stage not in found[number] or stage == last  # only a tile's last store is seen to leave
            found[number][stage] = int(end - cost) if is_first else found[number][stage][0], int(end)
        return [tuple(own.get(stage, max(own.values())) for stage in range(len(stages))) for own in found]
