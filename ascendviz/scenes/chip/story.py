"""A caption for each step, from what the cores are doing then."""

from math import prod

from ascendviz.core.boxes import volume
from ascendviz.core.plan import Plan
from ascendviz.core.platform import count_of_cores
from ascendviz.core.text import Text, sentence_start
from ascendviz.scenes.chip import words
from ascendviz.scenes.chip.floor import drawn_cores, is_unit
from ascendviz.scenes.chip.programme import Programme
from ascendviz.scenes.chip.timeline import Run

_CLEARLY_SHORT = 0.9  # of a full tile


class Story:
    def __init__(self, plan: Plan, programme: Programme, core: int | None) -> None:
        self.plan, self.programme, self.core = plan, programme, core
        runs = programme.timeline.runs
        self.runs = {n: runs[n] for n in (drawn_cores(plan) if core is None else [core]) if n in runs}
        self.lead = max(self.runs.values(), key=lambda run: run.end, default=None)
        grid, deal = plan.schedule.grid, plan.schedule.deal
        full = prod(map(min, grid.sizes, grid.lengths))
        lasts = [(deal.block(number, run.trips[-1].place), run.trips) for number, run in self.runs.items()]
        self.tails = [
            trips[-1]
            for block, trips in lasts
            if len(trips) > 1 and volume(block) < _CLEARLY_SHORT * full and not plan.schedule.depth(block)
        ]
        combined = [name for name in plan.schedule.writes if plan.schedule.accesses[name].combine][:1]
        stored = [tuple(plan.schedule.boxes(name, block)) for name in combined for block, _ in lasts]
        self.is_joined = len(set(stored)) < len(stored) and not programme.has_merge
        self.facts = {
            "noun": plan.core_noun,
            "Core": sentence_start(plan.core_noun),
            "core": str(core),
            "tiles": sum(plan.tile_counts) if core is None else plan.tile_counts[core],
        }

    def caption(self, step: int) -> Text:
        plan, programme, facts = self.plan, self.programme, self.facts
        if act := programme.act_at(step):
            if act.phase is None:
                return words.AT_BARRIER
            line = words.MERGE if act.phase.kind == "merge" else words.PHASE
            return line.format(name=act.phase.name, cores=count_of_cores(len(act.phase.cores), plan.core_noun))
        if self.lead is None:
            return words.NO_TILES if self.core is None else words.NO_TILES_ON_CORE.format(**facts)
        if self.core is not None and step in (0, programme.last):
            return (words.DONE_ON_CORE if step else words.START_OF_CORE).format(**facts)
        if step == 0:
            start = words.START.format(**facts, cores=count_of_cores(plan.busy_cores, plan.core_noun))
            return start + (words.DARK if any(map(programme.is_idle, drawn_cores(plan))) else "")
        if step == programme.last:
            return words.DONE.format(**facts, busy=plan.busy_cores, cores=count_of_cores(plan.cores, plan.core_noun))
        return self._of_tiles(step, self.lead)

    def _of_tiles(self, step: int, lead: Run) -> Text:
        programme, timeline = self.programme, self.programme.timeline
        time, stages = programme.time_at(step), timeline.pipeline.stages
        if self.core is not None and time >= lead.end and time < timeline.end:
            return words.CORE_DONE
        if programme.skip and programme.skip[0] < step < programme.skip[1]:
            return words.SKIP.format(tiles=max(self.plan.tile_counts[number] for number in self.runs))
        if self.is_joined and time >= lead.trips[-1].spans[0][1]:
            return words.JOINED
        if any(trip.spans[1][0] <= time < trip.end for trip in self.tails):
            return words.TAIL
        if any(run.end <= time for run in self.runs.values()) and time < lead.end:
            return words.EARLY_AT_BARRIER if programme.has_barrier else words.EARLY
        if not timeline.is_modelled:
            return words.UNMODELLED
        if timeline.pipeline.loop:
            return words.LOOP
        if stages[0].kind != "load":
            return words.NO_LOADS
        if time <= lead.trips[0].spans[0][1]:
            return words.FIRST_LOAD if any(map(is_unit, stages)) else words.FIRST_COPY
        if len(lead.trips) == 1:
            return words.ONLY_TILE
        if time > lead.trips[-1].spans[0][1]:
            return words.LAST
        return words.TWO_BUFFERS if min(timeline.copies, default=1) > 1 else words.ONE_BUFFER

    def poster(self) -> int:
        """Return an early step at which as much as possible is on its way."""
        programme, lead = self.programme, self.lead
        if lead is None:
            return 0

        stages = programme.timeline.pipeline.stages

        def liveliness(step: int) -> tuple[bool, int, bool]:
            time = programme.time_at(step)
            spans = (pair for trip in programme.seen(lead) for pair in zip(stages, trip.spans, strict=True))
            # A stage that has only just begun, or is all but over, does not look busy.
            busy = [stage for stage, (a, b) in spans if b - a < 20 * (time - a) < 19 * (b - a)]
            is_typical = self.caption(step) not in (words.TAIL, words.EARLY, words.EARLY_AT_BARRIER, words.LAST)
            return (
                is_typical,
                sum(1 + (stage.kind != "store") + is_unit(stage) for stage in busy),
                time > lead.trips[0].end,
            )

        return max(range(programme.start + 1, programme.skip[0] if programme.skip else programme.stop), key=liveliness)
