"""Everything that moves: tiles, the cores' progress, the stream of a fast-forward, merges and barriers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import prod

from ascendviz.core.arithmetic import ceil_div
from ascendviz.core.boxes import Box, volume
from ascendviz.core.plan import Plan
from ascendviz.scenes.chip import words
from ascendviz.scenes.chip.floor import SIZE, Core, is_unit
from ascendviz.scenes.chip.memory import PARTIAL, Slab
from ascendviz.scenes.chip.programme import Act, Programme, during
from ascendviz.scenes.chip.timeline import Run, Trip
from ascendviz.scenes.lettering import text_width
from ascendviz.scenes.model import INSTANT, Area, Key, Rect
from ascendviz.scenes.sheet import Sheet

_QUICKEST = 1.0  # steps: a shorter flight could not be seen
_SHORTEST_TAIL = 0.2  # of a buffer's width
_CHUNKS = 3  # flights that stand for the loads of an inner loop
_TURN, _ON_BUS = 0.12, 0.33  # shares of a flight: between bus and buffer; and on the bus, up to twice that
_DOT, _DOT_STEPS = 6, 2
_CROWD = 16  # with more cores, each is seen to read only one tensor at a time

Steps = tuple[float, float]


@dataclass
class Traffic:
    sheet: Sheet
    plan: Plan
    programme: Programme
    cores: Sequence[Core]
    die: Area
    inputs: Mapping[str, Slab]
    outputs: Mapping[str, Slab]

    def draw(self) -> None:
        programme = self.programme
        for core in self.cores:
            if run := programme.timeline.runs.get(core.number):
                self._progress(core, run)
                for trip in programme.seen(run):
                    self._trip(core, trip)
        if programme.skip:
            start, stop = programme.skip
            ends = {number: programme.step_at(run.end) for number, run in self._runs()}
            self._stream(start, {number: min(stop, end) for number, end in ends.items() if end > start})
        for act in programme.acts:
            self._act(act)

    def _runs(self) -> Iterable[tuple[int, Run]]:
        runs = self.programme.timeline.runs
        return ((core.number, runs[core.number]) for core in self.cores if core.number in runs)

    def _move(
        self, colour: str, keys: Iterable[Key], *, text: str = "", role: str = "tile", on_top: bool = True
    ) -> None:
        track: list[Key] = []
        for key in keys:
            if not track or key.time < track[-1].time:
                key = Key(track[-1].time if track else key.time + INSTANT, key.place, key.eased)
            track.append(key)
        areas = [key.place for key in track if isinstance(key.place, Area)]
        if track[-1].time > track[0].time:
            radius = self.cores[0].radius
            self.sheet.rect(areas[0], colour, radius=radius, track=tuple(track), on_top=on_top, role=role)
            legible = text and [
                key._replace(place=area.at())
                for key, area in zip(track, areas, strict=True)
                if area.width >= text_width(text, SIZE) + 2 and area.height >= SIZE
            ]
            if legible and len(legible) > 1:
                self.sheet.label(areas[0].at(), text, size=SIZE, bold=True, colour="paper", track=tuple(legible))

    @property
    def _is_roomy(self) -> bool:
        return self.cores[0].lane is None

    def _inward(self, core: Core, source: Area, target: Area, steps: Steps) -> list[Key]:
        """Return the way from global memory into a core: along the bus of its row, if it has one."""
        start, stop = steps
        if core.lane is None:
            return [Key(start, source), Key(stop, target)]
        entry, above = _on(core.lane, core.lane.x, target), _on(core.lane, target.at().x, target)
        # Those with further to go join the bus sooner, so a row's tiles travel as a train.
        joins = 1 - _TURN - _ON_BUS * (1 + (above.x - entry.x) / core.lane.width)
        shares = ((0, source, False), (joins, entry, False), (1 - _TURN, above, False), (1, target, True))
        return [Key(start + share * (stop - start), area, eased) for share, area, eased in shares]

    def _outward(self, core: Core, source: Area, target: Area, steps: Steps) -> list[Key]:
        start, stop = steps
        if core.lane is None:
            return [Key(start, source), Key(stop, target)]
        above, way_out = _on(core.lane, source.at().x, source), _on(core.lane, core.lane.at(1).x, source)
        leaves = _TURN + _ON_BUS * (1 + (way_out.x - above.x) / core.lane.width)
        shares = ((0, source, False), (_TURN, above, True), (leaves, way_out, False), (1, target, False))
        return [Key(start + share * (stop - start), area, eased) for share, area, eased in shares]

    def _sources(self, core: Core, trip: Trip, block: Box) -> list[Area]:
        schedule = self.plan.schedule

        def is_read(name: str) -> bool:
            access = schedule.accesses[name]
            is_kept = access.is_resident and trip.place
            return not is_kept and (not access.once_along or bool(schedule.boxes(name, block)))

        areas = [self._at(slab, block) for name, slab in self.inputs.items() if trip.bytes_in and is_read(name)]
        if areas and len(self.cores) > _CROWD:
            return [areas[(core.number + trip.place) % len(areas)]]
        return areas

    def _at(self, slab: Slab, block: Box) -> Area:
        """Return a tile in the middle of its place, small enough not to hide the names that it flies over."""
        area = slab.place(block)
        if self._is_roomy:
            width, height = min(max(area.width, 16), 48), min(max(area.height, SIZE + 2), 20)
        else:
            width, height = min(area.width, 14), min(area.height, 14)
        return Area(*area.at().moved(-width / 2, -height / 2), width, height)

    def _targets(self, core: Core, trip: Trip, block: Box) -> list[Area]:
        schedule = self.plan.schedule
        if not trip.bytes_out:
            return []
        if PARTIAL in self.outputs and (schedule.is_reduction or schedule.depth(block)):
            return [self._partial_of(core.number)]
        written = (slab for name, slab in self.outputs.items() if name != PARTIAL and self.programme.tiles_write(name))
        return [self._at(slab, block) for slab in written]

    def _partial_of(self, number: int) -> Area:
        area, count = self.outputs[PARTIAL].area, self.plan.block_dim
        columns = min(8, count) if count > 8 or self.sheet.is_narrow else 1
        rows, (row, column) = ceil_div(count, columns), divmod(number, columns)
        cell = Area(*area.at(column / columns, row / rows), area.width / columns, area.height / rows)
        return cell.grown(-min(1.5, cell.height / 6))

    def _trip(self, core: Core, trip: Trip) -> None:
        pipeline, grid = self.programme.timeline.pipeline, self.plan.schedule.grid
        block = self.plan.schedule.deal.block(core.number, trip.place)
        spans = [(self.programme.step_at(start), self.programme.step_at(stop)) for start, stop in trip.spans]
        share = max(_SHORTEST_TAIL, min(1, volume(block) / prod(map(min, grid.sizes, grid.lengths))))
        text = str(trip.place) if self._is_roomy and trip.place < 10**6 else ""

        def held(stage: int) -> Area:
            copies = core.buffers.get(stage) or core.buffers.get(0) or [*core.units.values()]
            area = copies[trip.place % len(copies)]
            return area._replace(width=area.width * share)

        for stage, area in core.units.items():
            # Without queues, the unit does its own reading and writing.
            busy = spans[stage] if core.buffers else (spans[0][0], spans[-1][1])
            self._move("warm", [Key(step, area) for step in busy], text=text * bool(core.buffers), role="work")
        sources = self._sources(core, trip, block) if pipeline.stages[0].kind == "load" else []
        targets = self._targets(core, trip, block) if pipeline.stages[-1].kind == "store" else []
        last = max(0, len(spans) - 2)
        if pipeline.loop:
            self._loop(core, spans, sources)
        elif last and sources:
            self._load(core, sources, held(0), spans, text)
        if not targets:
            return
        result, (start, stop) = held(last), spans[-1]
        start = max(spans[last][0], min(start, stop - _QUICKEST))
        made = min(start, spans[last][1])
        if is_unit(pipeline.stages[last]):
            is_apart = bool(core.buffers) and not pipeline.is_in_place
            keys = [Key(spans[last][0], result._replace(width=0))] * is_apart + [Key(made, result, False)]
        else:
            # A plain copy is the same tile all the way.
            self._level("shade2", result, (spans[0][0], made), fills=True)
            for source in sources:
                self._move("accent", self._inward(core, source, result, (spans[0][0], made)), text=text)
            keys = [Key(made, result)]
        if core.buffers:
            self._level("good_soft", result, (start, stop), fills=False)
        for number, target in enumerate(targets):
            leaving = self._outward(core, result, target, (start, stop))
            self._move("good", [*keys * (not number), *leaving], text=text * (not number))
            if PARTIAL in self.outputs and target == self._partial_of(core.number):
                self.sheet.rect(target, "good_soft", "good", **during(stop), role="partial")

    def _level(self, colour: str, buffer: Area, steps: Steps, *, fills: bool) -> None:
        """A buffer is taken for as long as a copy fills or empties it."""
        levels = (buffer._replace(width=0), buffer) if fills else (buffer, Area(*buffer.at(1, 0), 0, buffer.height))
        self._move(colour, map(Key, steps, levels, (False, False)), role="level", on_top=False)

    def _load(self, core: Core, sources: list[Area], held: Area, spans: list[Steps], text: str) -> None:
        """The tile comes in, waits in its buffer, and is used up by the next stage."""
        is_emptied = bool(core.buffers) and not self.programme.timeline.pipeline.is_in_place
        stay = [Key(spans[1][0], held)] if core.buffers else []
        stay += [Key(spans[-2][1], held._replace(x=held.x + held.width, width=0) if is_emptied else held, False)]
        first, *others = (self._inward(core, source, held, spans[0]) for source in sources)
        if core.buffers:
            self._level("shade2", held, spans[0], fills=True)
        for way in others:
            self._move("accent", way[:2])  # it joins the first
        self._move("accent", first + stay * bool(core.buffers), text=text)

    def _loop(self, core: Core, spans: list[Steps], sources: list[Area]) -> None:
        """Chunks stream through the buffers for as long as the tile's inner loop runs."""
        chunks = _CHUNKS * (1 + self._is_roomy)
        for stage in range(len(spans) - 2):
            start, stop = spans[stage]
            cuts = pairwise(start + (stop - start) * chunk / chunks for chunk in range(chunks + 1))
            for chunk, steps in enumerate(cuts):
                target = core.buffers[stage][chunk % len(core.buffers[stage])]
                if stage and self._is_roomy:
                    source = core.buffers[stage - 1][chunk % len(core.buffers[stage - 1])]
                    self._move("accent", map(Key, steps, (source, target)), role="chunk")
                for number, source in enumerate(sources * (not stage)):
                    way = self._inward(core, source, _shrunk(target), steps)
                    self._move("accent", way[:2] if number else way, role="chunk")
            for area in core.buffers[stage]:
                keys = Key(spans[stage + 1][0], area), Key(spans[stage + 1][1], area)
                self._move("shade2", keys, role="held", on_top=False)

    def _progress(self, core: Core, run: Run) -> None:
        """A bar's length is the core's time, so the eye finds those that finish early."""
        programme, sheet = self.programme, self.sheet
        whole, end = programme.timeline.end, programme.step_at(run.end)
        knots = [(time, step) for time, step in programme.knots if time < run.end]
        bars = [Key(step, core.bar._replace(width=core.bar.width * (time / whole)), False) for time, step in knots]
        full = core.bar._replace(width=core.bar.width * (run.end / whole))
        sheet.rect(full, "grid", role="load")
        sheet.rect(full, "muted", track=(*bars, Key(end, full, False)), role="progress")
        sheet.rect(full, "good", **during(end), role="finished")
        if programme.has_barrier and end < programme.stop:
            self._hold(core, end, programme.stop + INSTANT)

    def _hold(self, core: Core, start: float, stop: float) -> None:
        radius = 12 if core.area == self.die else 4
        self.sheet.rect(core.area, None, "bad", weight=1.8, radius=radius, **during(start, stop), role="waits")

    def _stream(self, start: float, stops: Mapping[int, float], *, reads: bool = True, writes: bool = True) -> None:
        """Show cores at work on more tiles than the eye could follow."""
        working = [core for core in self.cores if core.number in stops]
        for core in working:
            timing = during(start + INSTANT, stops[core.number])
            for area in core.units.values():
                self.sheet.rect(area, "warm", radius=core.radius, **timing, role="work")
            for stage, copies in core.buffers.items():
                is_result = is_unit(self.programme.timeline.pipeline.stages[stage])
                for area in copies * (writes if is_result else reads):
                    self.sheet.rect(area, "good" if is_result else "accent", radius=core.radius, **timing, role="held")
        for core in {core.area.y: core for core in working}.values():
            level = core.lane.at().y if core.lane else core.bar.y - core.bar.height * 6
            left, right = self.die.x, self.die.x + self.die.width
            middle = (left + right) / 2
            inner = (middle, middle) if core.lane else (core.bar.x, core.bar.x + core.bar.width)
            ways = [("accent", left - 26, inner[0])] * (reads and bool(self.inputs))
            for colour, one, other in ways + [("good", inner[1], right + 26)] * writes:
                if self.sheet.is_narrow:
                    one, other = max(left, one), min(right, other)
                ends = [Area(self.die.panel, x - _DOT, level - _DOT / 2, 2 * _DOT, _DOT) for x in (one, other)]
                for half in range(2 * round(start), 2 * round(stops[core.number] - _DOT_STEPS) + 1):
                    keys = Key(half / 2, ends[0]), Key(half / 2 + _DOT_STEPS, ends[1], False)
                    self._move(colour, keys, role="stream")

    def _act(self, act: Act) -> None:
        start, stop, phase = act
        if phase is None:
            for core in self.cores:
                if core.number < self.plan.block_dim:
                    self._hold(core, start + INSTANT, stop + INSTANT)
            self._draw_barrier(start + INSTANT, stop + INSTANT)
            return
        working = [core for core in self.cores if core.number in phase.cores]
        if phase.kind == "merge" and PARTIAL in self.outputs:
            self._merge(act, working, phase.output)
        else:
            is_sweep = phase.kind == "tiles" and bool(self.programme.lead)
            stops = dict.fromkeys((core.number for core in working), stop + INSTANT)
            self._stream(start, stops, reads=is_sweep, writes=is_sweep)
        for core in self.cores:
            if phase.barrier_after and core.number < self.plan.block_dim and core not in working:
                self._hold(core, start + INSTANT, stop + INSTANT)

    def _draw_barrier(self, start: float, stop: float) -> None:
        width = text_width(str(words.BARRIER), 13) + 36
        sign = Area(*self.die.at().moved(-width / 2, -15), width, 30)
        self.sheet.rect(sign, "bad", radius=15, track=(Key(start, sign), Key(stop, sign)), on_top=True, role="barrier")
        track = Key(start, sign.at()), Key(stop, sign.at())
        self.sheet.label(sign.at(), words.BARRIER, size=13, bold=True, colour="paper", track=track)

    def _merge(self, act: Act, working: list[Core], output: str | None) -> None:
        """The partial results come back to the merging cores, and leave them as whole ones."""
        third = (act.stop - act.start) / 3
        gather, add, store = pairwise(act.start + part * third for part in range(4))
        parts = list(dict.fromkeys(m.area for m in self.sheet.marks if isinstance(m, Rect) and m.role == "partial"))
        slabs = [slab for name, slab in self.outputs.items() if name != PARTIAL and output in (None, name)]
        for place, core in enumerate(working):
            unit, text = next(iter(core.units.values()), core.area), "Σ"
            if self.programme.timeline.pipeline.loop:  # a cube core leaves this to its vector cores
                row = core.bar._replace(x=core.buffers[0][0].x, y=unit.y, height=unit.height)
                cover = row._replace(width=core.bar.x + core.bar.width - row.x)
                self._move("warm_soft", [Key(act.start, cover), Key(act.stop + INSTANT, cover)], on_top=False)
                unit, text = cover._replace(x=cover.at(0.2).x, width=0.6 * cover.width), str(words.VECTOR_SUM)
            for part in parts[place :: len(working)]:
                self._move("good", self._outward(core, unit, part, gather[::-1])[::-1], role="merge")
            self._move("warm", [Key(step, unit) for step in add], text=text, role="work")
            for slab in slabs:
                piece = Area(*slab.area.at(0, place / len(working)), slab.area.width, slab.area.height / len(working))
                self._move("good", self._outward(core, unit, piece, store), role="merge")


def _on(lane: Area, x: float, tile: Area) -> Area:
    """Return a tile's place on a bus."""
    width = round(min(14, tile.width))
    return Area(lane.panel, round(x - width / 2), lane.y, width, lane.height)


def _shrunk(area: Area) -> Area:
    return area.grown(-min(area.width, area.height) / 6)
