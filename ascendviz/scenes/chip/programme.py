"""What happens in which steps: the tiles at a pace that one can follow, a fast-forward, other phases and barriers."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from math import ceil
from typing import Any, NamedTuple

from ascendviz.core.record import Phase
from ascendviz.scenes.chip.timeline import Run, Timeline, Trip
from ascendviz.scenes.model import MAX_STEPS

SECONDS_A_STEP = 0.4
_STEPS_A_TILE, _FEWEST_STEPS = 4, 12
_SKIP_STEPS, _PHASE_STEPS, _BARRIER_STEPS = 12, 7, 4
_MOST_SLOW_TILES, _MOST_SLOW_TILES_OF_MANY, _FEW_CORES = 12, 7, 16  # on one core
_MOST_PHASES = 6  # that are played on each side of the tiles


class Act(NamedTuple):
    """A phase other than the tiles' or, without one, a barrier."""

    start: int
    stop: int
    phase: Phase | None


class Programme:
    """The tiles are played once, in the first phases that have them and no barrier between."""

    def __init__(self, timeline: Timeline, phases: Sequence[Phase]) -> None:
        self.timeline, self.acts = timeline, list[Act]()
        self.lead = timeline.lead
        before, self.phases, after = _around_tiles(phases) if self.lead else ([], [], list(phases))
        self._times, self._steps = [0], [self._add(before, 0)]
        self.skip: tuple[int, int] | None = None  # the steps of the fast-forward
        if self.lead:
            self._pace(self.lead)
        self.start, self.stop = self._steps[0], self._steps[-1]
        self.has_barrier = any(phase.barrier_after for phase in self.phases)
        if self.has_barrier:
            self.acts.append(Act(self.stop, self.stop + _BARRIER_STEPS, None))
        self.has_merge = bool(self.lead) and any(phase.kind == "merge" for phase in after)
        self.last = self._add(after, self.stop + _BARRIER_STEPS * self.has_barrier)
        self.last += self.last > self.stop  # what the last act leaves needs a step to be seen in

    def _add(self, phases: Sequence[Phase], step: int) -> int:
        for phase in phases[:_MOST_PHASES]:
            self.acts.append(Act(step, step := step + _PHASE_STEPS, phase))
            if phase.barrier_after:
                self.acts.append(Act(step, step := step + _BARRIER_STEPS, None))
        return step

    def _pace(self, lead: Run) -> None:
        is_few = len(self.timeline.runs) <= _FEW_CORES
        most = _MOST_SLOW_TILES if is_few else _MOST_SLOW_TILES_OF_MANY
        count = len(lead.trips) + lead.between.tiles
        if count <= most:
            self._knot(lead.end, max(_FEWEST_STEPS, _STEPS_A_TILE * (count + 1)))
            return
        first, last = (4, 3) if is_few else (3, 2)
        opening, closing = lead.trips[first - 1].end, lead.trips[-last - 1].end
        self._knot(opening, _STEPS_A_TILE * (first + 1))
        self._knot(closing, _SKIP_STEPS)
        self.skip = self._steps[-2], self._steps[-1]
        self._knot(lead.end, _STEPS_A_TILE * last + 2)

    def _knot(self, time: int, steps: int) -> None:
        self._times.append(max(time, self._times[-1] + 1))
        self._steps.append(self._steps[-1] + steps)

    @property
    def knots(self) -> list[tuple[int, int]]:
        """The times at which the pace changes, each with its step."""
        return list(zip(self._times, self._steps, strict=True))

    def step_at(self, time: int) -> float:
        if (place := bisect_right(self._times, time)) == len(self._times):
            return self.stop
        (early, late), (first, last) = self._times[place - 1 : place + 1], self._steps[place - 1 : place + 1]
        return first + (last - first) * (time - early) / (late - early)

    def time_at(self, step: int) -> int:
        """Before the tiles start, that is less than 0."""
        if not self.start <= step < self.stop:
            return -1 if step < self.start else self._times[-1]
        place = bisect_right(self._steps, step)
        (early, late), (first, last) = self._times[place - 1 : place + 1], self._steps[place - 1 : place + 1]
        return early + (late - early) * (step - first) // (last - first)

    def act_at(self, step: int) -> Act | None:
        return next((act for act in self.acts if act.start < step <= act.stop), None)

    def is_idle(self, core: int) -> bool:
        return core not in self.timeline.runs and not any(act.phase and core in act.phase.cores for act in self.acts)

    def seen(self, run: Run) -> Iterator[Trip]:
        """Yield the trips that are slow enough to follow."""
        trips = run.trips
        if len(trips) > 2 * _MOST_SLOW_TILES:
            trips = trips[:_MOST_SLOW_TILES] + trips[-_MOST_SLOW_TILES:]
        return (trip for trip in trips if not self.skip or trip.start < self._times[1] or trip.end > self._times[2])

    def finishing_act(self, output: str) -> Act | None:
        """Return the phase after the tiles' that completes an output, if there is one."""
        later = ((act, act.phase) for act in reversed(self.acts) if act.phase and act.start >= self.stop)
        return next((act for act, phase in later if phase.kind != "setup" and phase.output in (None, output)), None)

    def tiles_write(self, output: str) -> bool:
        return not self.phases or any(phase.output in (None, output) for phase in self.phases)


def _around_tiles(phases: Sequence[Phase]) -> tuple[list[Phase], list[Phase], list[Phase]]:
    first = last = next((place for place, phase in enumerate(phases) if phase.kind == "tiles"), 0)
    while last < len(phases) and phases[last].kind == "tiles":
        last += 1
        if phases[last - 1].barrier_after:
            break
    return list(phases[:first]), list(phases[first:last]), list(phases[last:])


def during(start: float, stop: float = MAX_STEPS - 1) -> dict[str, Any]:
    """Return the arguments of a mark that shows from one time until another."""
    first, last = ceil(start), ceil(stop)
    return {
        "steps": range(first, last),
        "delay": ceil((start - first + 1) * 4) / 4,  # in quarters, so that many marks share one timing
        "linger": ceil((stop - last + 1) * 4) / 4,
    }
