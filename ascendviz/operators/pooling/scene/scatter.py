"""The data view of every pooling operator: a window slides, its winner is ringed, and a value travels."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

from ascendviz.core.case import Case
from ascendviz.core.parsing import index_in
from ascendviz.core.text import Text
from ascendviz.operators.pooling.geometry import Geometry, as_nhwc
from ascendviz.operators.pooling.scene import words
from ascendviz.operators.pooling.scene.annotations import badge, draw_card, draw_key, room_for_badge, unsettled
from ascendviz.operators.pooling.scene.crop import Part, Stretch, places
from ascendviz.operators.pooling.scene.links import link
from ascendviz.operators.pooling.scene.panels import lay_boards
from ascendviz.operators.pooling.scene.values import Rule, Story, Visit, number_text
from ascendviz.scenes.model import Options, Scene
from ascendviz.scenes.sheet import Sheet, only, since

_CELL_CHARACTERS, _CODE_DIGITS = 5, 8

_Stage = tuple[Text, Callable[[Story, Visit], words.Beat]]
_WINNER: _Stage = (Text("Find the winner", "找最大值位置"), words.find_winner)
_ENCODE: _Stage = (Text("Encode the index", "编码索引"), words.encode)
_DECODE: _Stage = (Text("Decode the index", "解码索引"), words.decode)
_LAND: _Stage = (Text("Add the gradient", "累加梯度"), words.land)


def draw_scatter(case: Case, options: Options, geometry: Geometry, rule: Rule, source: str = "x") -> Scene:
    """Animate a pooling operator whose forward input is `source`. A case without grad is the forward pass."""
    is_forward = "grad" not in case.inputs
    main = source if is_forward else "y"
    focus = index_in(main, geometry.shape, (0,) if options.element is None else options.element)
    image, row, column, channel = as_nhwc(geometry.layout, focus)
    rows = Stretch.around(geometry.rows, row, range(geometry.rows.count))
    columns = Stretch.around(geometry.columns, column, range(geometry.columns.count))
    part = Part(geometry, image, channel, rows, columns)
    story = Story(part, rule, case.inputs[source], case.inputs.get("grad"), case.inputs.get("argmax"))
    animation = _Animation(story, source)
    poster = animation.play()
    spots = link(case, story, animation.boards, source, main)
    return animation.sheet.scene(
        f"{case.op}" + Text(": ", "：") + _FORWARD_TITLE[is_forward],
        words.subtitle(story, case.attrs["padding"]),
        poster=poster,
        pinned=None if options.element is None else spots[row, column],
        element=focus,
        sliders=animation.boards[main].facets.sliders(),
    )


_FORWARD_TITLE = {
    True: Text("each window keeps its maximum, and where it was", "每个窗口保留最大值及其位置"),
    False: Text("each gradient goes back to its window's winner", "每个梯度回到其窗口的最大值位置"),
}


class _Animation:
    def __init__(self, story: Story, source: str) -> None:
        self.story, self.part, self.source, self.sheet = story, story.part, source, Sheet()
        self.is_forward = story.grad is None
        if self.is_forward:
            self.stages, pooled = [_WINNER, _ENCODE], ["y", "argmax"]
        elif story.argmax is None:
            self.stages, pooled = [_WINNER, _LAND], ["grad"]
        else:
            self.stages, pooled = [_WINNER, _DECODE, _LAND], ["argmax", "grad"]
        texts = {source: [number_text(story.value(cell), _CELL_CHARACTERS) for cell in places(*self.part.inside)]}
        texts |= {name: [self._entry(name, visit) for visit in story.visits] for name in pooled if story.visits}
        if not self.is_forward:
            texts["y"] = [self._sum(visit) for visit in story.visits]
        self.boards = lay_boards(self.sheet, story, texts, pooled)

    def _entry(self, tensor: str, visit: Visit) -> str:
        if tensor == "argmax":
            code = str(visit.code)
            return code if len(code) <= _CODE_DIGITS else f"…{code[-_CODE_DIGITS + 2 :]}"
        return number_text(visit.gradient if tensor == "grad" else visit.best or 0, _CELL_CHARACTERS)

    def _sum(self, visit: Visit) -> str:
        return number_text(self.story.total(self.story.arrived(visit)), _CELL_CHARACTERS)

    def play(self) -> int:
        """Draw every step, and return the one that tells the most."""
        story, sheet, length = self.story, self.sheet, len(self.stages)
        self._write_inputs()
        if not story.visits:
            if not self.is_forward:
                self._write_sums([])
            return sheet.step(words.no_windows(story))
        beats = [[say(story, visit) for _, say in self.stages] for visit in story.visits]
        turns = [range(number * length, (number + 1) * length) for number in range(len(beats))]
        for visit, its_beats, turn in zip(story.visits, beats, turns, strict=True):
            for beat in its_beats:
                sheet.step(beat.caption, beat.formula)
            self._slide(visit, turn)
            (self._store if self.is_forward else self._scatter)(visit, turn)
        end = sheet.step(words.closing(story))
        for winner in story.arrivals:
            self.boards[self.source].ring(winner, steps=only(end))
        if not self.is_forward:
            self._write_sums(turns)
        for number, (title, _) in enumerate(self.stages):
            shown = [
                (its[number].working, range(turn[number], turn.stop)) for its, turn in zip(beats, turns, strict=True)
            ]
            # The last window's working stays on the closing step.
            shown[-1] = (shown[-1][0], since(shown[-1][1].start))
            draw_card(sheet, number, title, shown, [turn[number] for turn in turns])
        draw_key(sheet, story)
        return max(zip(map(self._interest, story.visits), (turn[-1] for turn in turns), strict=True))[1]

    def _interest(self, visit: Visit) -> tuple[bool, ...]:
        is_whole = self.part.reach(visit.window) == self.part.covered(visit.window)
        is_shared = len(self.story.arrived(visit)) > 1 and not self.is_forward
        return visit.winner is not None, is_shared, bool(visit.ties), is_whole

    def _write_inputs(self) -> None:
        story = self.story
        for cell in places(*self.part.inside) if story.shows_x else ():
            self.boards[self.source].write(cell, number_text(story.value(cell), _CELL_CHARACTERS), role="x")
        for tensor in ("argmax", "grad"):
            for visit in story.visits if tensor in self.boards and not self.is_forward else ():
                is_bad = tensor == "argmax" and visit.winner is None
                style: dict[str, Any] = {"colour": "bad", "struck": True} if is_bad else {}
                self.boards[tensor].write(visit.window, self._entry(tensor, visit), role=tensor, **style)

    def _slide(self, visit: Visit, turn: range) -> None:
        """Put the window on x, ring its winner, and tie it to its cell in the next panel."""
        x, beside = list(self.boards.values())[:2]
        for cell in places(*self.part.inside):
            if visit.window in self.part.played_over(cell):
                x.fill(cell, "accent_soft", steps=turn)
        x.outline(visit.window, steps=turn)
        for tie in visit.ties:
            x.ring(tie, steps=turn, weight=1.3, dashed=True, role="tie")
        # An index that was given is only known to name a cell once it is decoded.
        x.ring(visit.winner, steps=turn[1:] if visit.best is None else turn, fill="warm_soft")
        beside.fill(visit.window, "accent_soft", "accent", weight=2.5, steps=turn, role="entry")
        (window,), (entry,) = x.areas(*self.part.reach(visit.window)), beside.cell(visit.window)
        # With grad stacked under argmax, a lower line would run through its title.
        for edge in (0, 1) if self.story.argmax is None else (0,):
            end = entry.at(0, edge)
            bend = end._replace(x=beside.frame.x)  # from here it follows a grid line, clear of the numbers
            self.sheet.line(window.at(1, edge), bend, end, stroke="accent", weight=0.8, steps=turn)

    def _store(self, visit: Visit, turn: range) -> None:
        self.boards["argmax"].fill(visit.window, "warm_soft", "warm", weight=2.5, steps=turn[1:])
        for tensor, step in zip(("y", "argmax"), turn, strict=True):
            self.boards[tensor].write(visit.window, self._entry(tensor, visit), steps=since(step), role=tensor)

    def _scatter(self, visit: Visit, turn: range) -> None:
        grad, y, landing = self.boards["grad"], self.boards["y"], turn[-1:]
        (entry,) = grad.cell(visit.window)
        y.outline(visit.window, steps=turn, weight=1.2, role="shadow")
        if visit.winner is None:
            grad.fill(visit.window, "bad_soft", "bad", weight=2.5, steps=landing)
            self.sheet.cross(entry.grown(-5), stroke="bad", weight=1.5, steps=since(turn[-1]), role="dropped")
            return
        grad.fill(visit.window, "warm_soft", "warm", weight=2.5, steps=landing, role="source")
        if visit is self.story.arrivals[visit.winner][0]:
            y.fill(visit.winner, "warm_soft", steps=since(turn[-1]))
        y.ring(visit.winner, steps=turn[1:], role="target")
        for target in y.cell(visit.winner):
            # These corners keep the arrow off both numbers, whether y is beside grad or has wrapped below it.
            start, tip = entry.at(1, 1), target.at(0.14, 0.14)
            self.sheet.line(start, tip, stroke="warm", weight=1.8, arrow=True, steps=landing, role="flow")

    def _write_sums(self, turns: list[range]) -> None:
        y, story = self.boards["y"], self.story
        lands_at = {visit.window: turn[-1] for visit, turn in zip(story.visits, turns, strict=True)}
        for cell in places(*self.part.inside):
            arrivals = story.arrivals.get(cell, [])
            changes = [0, *(lands_at[visit.window] for visit in arrivals), len(self.sheet.steps)]
            periods = [range(*ends) for ends in pairwise(changes)]
            y.write(cell, "0", colour="muted", steps=periods[0] if arrivals else None, role="sum")
            for count, (visit, steps) in enumerate(zip(arrivals, periods[1:], strict=True), 1):
                down = room_for_badge(y.facets.cell_height) if count > 1 else 0
                y.write(cell, self._sum(visit), down=down, bold=True, steps=steps, role="sum")
                for area in y.cell(cell) if count > 1 else ():
                    badge(self.sheet, area, count, steps)
            for area in () if self.part.is_settled(cell) else y.cell(cell):
                unsettled(self.sheet, area)
