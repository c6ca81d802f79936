"""The data view of every pooling operator: a window slides, its winner is ringed, and a value travels."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from ascendviz.core.case import Case
from ascendviz.core.parsing import index_in
from ascendviz.core.text import Text
from ascendviz.operators.pooling.geometry import Geometry, as_nhwc
from ascendviz.operators.pooling.scene import words
from ascendviz.operators.pooling.scene.cell_grid import SLID
from ascendviz.operators.pooling.scene.crop import AxisCrop, Crop, places
from ascendviz.operators.pooling.scene.links import link
from ascendviz.operators.pooling.scene.panels import badge, draw_key, draw_working, lay_grids, room_for_badge
from ascendviz.operators.pooling.scene.values import CropValues, WindowResult, WinnerRule, number_text
from ascendviz.scenes.kinds import CaseView
from ascendviz.scenes.model import Options, Scene
from ascendviz.scenes.sheet import Sheet, only, since

_CELL_CHARACTERS, _CODE_DIGITS = 5, 8

_Stage = tuple[Text, Callable[[CropValues, WindowResult], words.StepWords]]
_WINNER: _Stage = (Text("Find the winner", "找最大值位置"), words.find_winner)
_ENCODE: _Stage = (Text("Encode the index", "编码索引"), words.encode)
_DECODE: _Stage = (Text("Decode the index", "解码索引"), words.decode)
_LAND: _Stage = (Text("Add the gradient", "累加梯度"), words.land)


def scatter_view(
    label: Text, validate: Callable[[Case], Geometry], rule: WinnerRule = WinnerRule.SKIP_NAN, source: str = "x"
) -> CaseView:
    """Animate a pooling operator whose forward input is `source`. A case without grad is the forward pass."""
    return CaseView(label, lambda case, options: _draw(case, options, validate(case), rule, source))


def _draw(case: Case, options: Options, geometry: Geometry, rule: WinnerRule, source: str) -> Scene:
    rule = WinnerRule.PASS_NAN_ON if case.attrs.get("nan_prop") else rule
    is_forward = "grad" not in case.inputs
    main = source if is_forward else "y"
    focus = index_in(main, geometry.shape, (0,) if options.element is None else options.element)
    image, row, column, channel = as_nhwc(geometry.layout, focus)
    rows, columns = AxisCrop.around(geometry.rows, row), AxisCrop.around(geometry.columns, column)
    crop = Crop(geometry, image, channel, rows, columns)
    x = replace(case.inputs[source], shape=geometry.shape)  # a lone image gains the batch axis
    values = CropValues(crop, rule, x, case.inputs.get("grad"), case.inputs.get("argmax"))
    animation = _Animation(values, source)
    poster = animation.play()
    spots = link(case, values, animation.grids, source, main)
    return animation.sheet.scene(
        (words.FORWARD_TITLE if is_forward else words.BACKWARD_TITLE).format(op=case.op),
        words.subtitle(values),
        poster=poster,
        pinned=None if options.element is None else spots[row, column],
        element=focus,
        sliders=animation.grids[main].facets.sliders(),
    )


class _Animation:
    def __init__(self, values: CropValues, source: str) -> None:
        self.values, self.crop, self.source, self.sheet = values, values.crop, source, Sheet()
        self.is_forward = values.grad is None
        if self.is_forward:
            self.stages, pooled = [_WINNER, _ENCODE], ["y", "argmax"]
        elif values.argmax is None:
            self.stages, pooled = [_WINNER, _LAND], ["grad"]
        else:
            self.stages, pooled = [_WINNER, _DECODE, _LAND], ["argmax", "grad"]
        texts = {source: [number_text(values.value(cell), _CELL_CHARACTERS) for cell in places(*self.crop.inside)]}
        texts |= {name: [self._entry(name, result) for result in values.results] for name in pooled if values.results}
        if not self.is_forward:
            texts["y"] = [self._sum(result) for result in values.results]
        self.grids = lay_grids(self.sheet, values, texts, pooled)

    def _entry(self, tensor: str, result: WindowResult) -> str:
        if tensor == "argmax":
            code = str(result.code)
            return code if len(code) <= _CODE_DIGITS else f"…{code[-_CODE_DIGITS + 2 :]}"
        return number_text(result.gradient if tensor == "grad" else result.best or 0, _CELL_CHARACTERS)

    def _sum(self, result: WindowResult) -> str:
        return number_text(self.values.total(self.values.arrived(result)), _CELL_CHARACTERS)

    def play(self) -> int:
        """Draw every step, and return the one that shows the most."""
        values, sheet, length = self.values, self.sheet, len(self.stages)
        self._write_inputs()
        if not values.results:
            if not self.is_forward:
                self._write_sums([])
            return sheet.step(words.no_windows(values))
        said = [[say(values, result) for _, say in self.stages] for result in values.results]
        turns = [range(number * length, (number + 1) * length) for number in range(len(said))]
        for result, its_steps, turn in zip(values.results, said, turns, strict=True):
            for step in its_steps:
                sheet.step(step.caption, step.formula)
            self._slide(result, turn)
            (self._store if self.is_forward else self._scatter)(result, turn)
        end = sheet.step(words.closing(values))
        for winner in values.arrivals:
            self.grids[self.source].ring(winner, steps=only(end))
        if not self.is_forward:
            self._write_sums(turns)
        for number, (title, _) in enumerate(self.stages):
            shown = [
                (its[number].working, range(turn[number], turn.stop)) for its, turn in zip(said, turns, strict=True)
            ]
            # The last window's working stays on the closing step.
            shown[-1] = (shown[-1][0], since(shown[-1][1].start))
            draw_working(sheet, number, title, shown, [turn[number] for turn in turns])
        draw_key(sheet, values)
        return max(zip(map(self._interest, values.results), (turn[-1] for turn in turns), strict=True))[1]

    def _interest(self, result: WindowResult) -> tuple[bool, ...]:
        is_whole = self.crop.reach(result.window) == self.crop.covered(result.window)
        is_shared = len(self.values.arrived(result)) > 1 and not self.is_forward
        return result.winner is not None, is_shared, bool(result.ties), is_whole

    def _write_inputs(self) -> None:
        values = self.values
        for cell in places(*self.crop.inside) if values.shows_x else ():
            self.grids[self.source].write(cell, number_text(values.value(cell), _CELL_CHARACTERS), role="x")
        for tensor in ("argmax", "grad"):
            for result in values.results if tensor in self.grids and not self.is_forward else ():
                colour = "bad" if tensor == "argmax" and result.winner is None else "ink"
                self.grids[tensor].write(result.window, self._entry(tensor, result), role=tensor, colour=colour)

    def _slide(self, result: WindowResult, turn: range) -> None:
        """Put the window on x, ring its winner, and tie it to its cell in the next panel."""
        x, beside = list(self.grids.values())[:2]
        for cell in places(*self.crop.inside):
            if result.window in self.crop.readers(cell):
                x.fill(cell, "accent", turn, delay=SLID)
        x.outline(result.window, steps=turn)
        for tie in result.ties:
            x.ring(tie, turn, "tie")
        # An index that was given is only known to name a cell once it is decoded.
        x.ring(result.winner, steps=turn[1:] if result.best is None else turn, fill="warm_soft")
        beside.fill(result.window, "accent", turn, border=2.5, role="entry")
        (window,), (entry,) = x.areas(*self.crop.reach(result.window)), beside.cell(result.window)
        way = self.sheet.along_rows(window.at(1, 0), entry.at(0, 0))
        self.sheet.line(*way, stroke="accent", weight=1, routed=True, steps=turn, delay=SLID, role="link")

    def _store(self, result: WindowResult, turn: range) -> None:
        self.grids["argmax"].fill(result.window, "warm", turn[1:], border=2.5)
        for tensor, step in zip(("y", "argmax"), turn, strict=True):
            text, (entry,) = self._entry(tensor, result), self.grids[tensor].cell(result.window)
            self.grids[tensor].write(result.window, text, steps=since(step), role=tensor, waits=True)
            for winner in self.grids[self.source].cell(result.winner):
                self.sheet.fly(step, winner, entry, text, colour="warm", delay=SLID * (step == turn[0] > 0))

    def _scatter(self, result: WindowResult, turn: range) -> None:
        grad, y, landing = self.grids["grad"], self.grids["y"], turn[-1:]
        (entry,) = grad.cell(result.window)
        y.outline(result.window, steps=turn, weight=1.2, role="shadow")
        if result.winner is None:
            grad.fill(result.window, "bad", landing, border=2.5)
            self.sheet.cross(entry.grown(-5), stroke="bad", weight=1.5, steps=since(turn[-1]), role="dropped")
            return
        grad.fill(result.window, "warm", landing, border=2.5, role="source")
        if result is self.values.arrivals[result.winner][0]:
            y.fill(result.winner, "warm", since(turn[-1]), delay=1)
        y.ring(result.winner, steps=turn[1:], role="target")
        for target in y.cell(result.winner):
            way = *self.sheet.along_rows(entry.at(1, 1), target.at(0, 0)), target.at(0.22, 0.22)
            self.sheet.line(*way, stroke="warm", weight=1.8, arrow=True, routed=True, steps=landing, role="flow")
            self.sheet.fly(turn[-1], entry, target, self._entry("grad", result), colour="warm")

    def _write_sums(self, turns: list[range]) -> None:
        y, values = self.grids["y"], self.values
        lands_at = {result.window: turn[-1] for result, turn in zip(values.results, turns, strict=True)}
        for cell in places(*self.crop.inside):
            arrivals = values.arrivals.get(cell, [])
            changes = [0, *(lands_at[result.window] for result in arrivals), len(self.sheet.steps)]
            periods = [range(*ends) for ends in pairwise(changes)]
            y.write(cell, "0", colour="muted", steps=periods[0] if arrivals else None, role="sum", waits=True)
            for count, (result, steps) in enumerate(zip(arrivals, periods[1:], strict=True), 1):
                down = room_for_badge(y.facets.cell_height) if count > 1 else 0
                y.write(cell, self._sum(result), down=down, steps=steps, role="sum", waits=True)
                for area in y.cell(cell) if count > 1 else ():
                    badge(self.sheet, area, count, steps)
            for area in () if self.crop.is_settled(cell) else y.cell(cell):
                self.sheet.rect(area.grown(-0.5), "hatch", role="unsettled")
                self.sheet.rect(area.grown(-0.5), "veil")
