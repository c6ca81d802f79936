"""The state behind an explorer, in a notebook or on a page. Bad input never replaces the last good picture."""

from collections.abc import Mapping
from dataclasses import dataclass
from html import escape
from typing import Any

from ascendviz.core.case import Case
from ascendviz.core.errors import CaseError
from ascendviz.core.operator import Operator, Setting
from ascendviz.core.parsing import integer
from ascendviz.core.platform import DEFAULT_CHIP
from ascendviz.core.text import Text, language, speaking
from ascendviz.operators.planning import plan_of
from ascendviz.operators.registry import lookup
from ascendviz.operators.short_form import as_case, python_line, settings_of, without_repeats
from ascendviz.operators.viewing import scene_of, views_of
from ascendviz.render import player
from ascendviz.render.view import read_options
from ascendviz.scenes.controls import control_text, controls_of, switches

_REAL_LAYER_ELEMENTS = 100_000


@dataclass(frozen=True)
class Problem:
    control: str | None  # to show it beside; None: above the picture
    message: Text


class Exploration:
    """A case, a view of it, and the edits that have not yet made a good case."""

    def __init__(
        self, case: Case, view: str = "data", options: Mapping[str, Any] | None = None, lang: str | None = None
    ) -> None:
        with speaking(lang):
            self.lang = language()
        self.edits: dict[str, str] = {}
        self.problem: Problem | None = None
        self._draw(case, view, options or {})

    @property
    def operator(self) -> Operator:
        return lookup(self.case.op)

    @property
    def controls(self) -> tuple[Setting, ...]:
        return controls_of(self.operator)

    @property
    def views(self) -> dict[str, Text]:
        return {name: view.label for name, view in views_of(self.operator).items()}

    @property
    def texts(self) -> dict[str, str]:
        """What each control should hold."""
        settings = settings_of(self.case)
        settings |= {"cores": self.case.platform.cores, "ub_bytes": self.case.platform.ub_bytes}
        return {control.name: control_text(settings.get(control.name)) for control in self.controls} | self.edits

    @property
    def switches(self) -> dict[str, list[bool]]:
        """The bits of each mask control."""
        settings = settings_of(self.case)
        return {
            control.name: switches(self._mask(control.name), len(settings[control.bits_of]))
            for control in self.controls
            if control.bits_of
        }

    @property
    def code(self) -> str:
        """The line of Python that draws this picture."""
        chosen = {name: value for name, value in vars(read_options(**self.options)).items() if value not in (None, {})}
        if not self.scene.costs:
            chosen.pop("model", None)
        return python_line(self.case, "show", view=self.view, **chosen, **({"lang": "zh"} if self.lang == "zh" else {}))

    @property
    def explanation(self) -> str:
        """The plan's table as HTML, or why there is no plan."""
        with speaking(self.lang):
            try:
                return plan_of(self.case).explain().html
            except CaseError as error:
                return f"<p>{escape(str(error))}</p>"

    def edit(self, name: str, text: str) -> None:
        """Change a control. A bad value waits, since changing another control may make it good."""
        edits = {other: typed for other, typed in self.edits.items() if other != name} | {name: text}
        self.edits = without_repeats(self.controls, edits, prefer={name: text})
        try:
            keywords: dict[str, Any] = {other: typed for other, typed in self.edits.items() if typed or other != "chip"}
            if self.edits.get("chip") == "":
                keywords["platform"] = {"cores": self.case.platform.cores, "ub_bytes": self.case.platform.ub_bytes}
            case = as_case(self.case, **keywords, name=None)
            if self._outgrows_its_toy_chip(case):
                case = as_case(case, chip=DEFAULT_CHIP)
            self._draw(case, self.view, self._lasting_options)
        except CaseError as error:
            blamed = (c.name for c in self.controls if c.name in self.edits and error.field in (c.name, *c.fields))
            self.problem = Problem(next(blamed, name), error.message)
        else:
            self.edits, self.problem = {}, None

    def _outgrows_its_toy_chip(self, edited: Case) -> bool:
        """Whoever types a real layer over a small preset wants the real chip, not the preset's toy one."""
        before, after = (case.inputs[self.operator.inputs[0].name].size for case in (self.case, edited))
        toys = [(preset.settings.get("cores"), preset.settings.get("ub_bytes")) for preset in self.operator.presets]
        chip = edited.platform
        is_toy = chip == self.case.platform and chip.chip is None and (chip.cores, chip.ub_bytes) in toys
        return is_toy and before < _REAL_LAYER_ELEMENTS <= after

    def flip(self, name: str, bit: int) -> None:
        self.edit(name, str(self._mask(name) ^ 1 << bit))

    def _mask(self, name: str) -> int:
        """What the control holds, even if the case does not yet."""
        try:
            return integer(name, self.texts[name])
        except CaseError:
            return int(settings_of(self.case)[name])

    def open(self, case: Case, view: str | None = None) -> None:
        """Move to another case, keeping the view if its operator has it."""
        kept = self.view if self.view in views_of(lookup(case.op)) else "data"
        if self._attempt(case, view or kept, self._lasting_options):
            self.edits, self.problem = {}, None

    def look(self, view: str | None = None, options: Mapping[str, Any] | None = None) -> None:
        """Change the view, or some of its options."""
        if view in (None, self.view):
            merged = {**self.options, **(options or {})}
            if merged.get("model"):
                merged["model"] = {**(self.options.get("model") or {}), **merged["model"]}
            self._attempt(self.case, self.view, merged)
        else:  # views index different tensors, so the element does not carry over
            self._attempt(self.case, str(view), {**self._lasting_options, "core": self.options.get("core")})

    def speak(self, lang: str) -> None:
        with speaking(lang):
            self.lang = language()
        self._draw(self.case, self.view, self.options)

    @property
    def _lasting_options(self) -> dict[str, Any]:
        return {"model": self.options.get("model")}

    def _attempt(self, case: Case, view: str, options: Mapping[str, Any]) -> bool:
        try:
            self._draw(case, view, options)
        except CaseError as error:
            self.problem = Problem(None, error.message)
            return False
        if self.problem and self.problem.control is None:
            self.problem = None
        return True

    def _draw(self, case: Case, view: str, options: Mapping[str, Any]) -> None:
        with speaking(self.lang):
            scene = scene_of(case, view, read_options(**options))
            self.markup = player.markup(scene)
        self.case, self.view, self.options, self.scene = case, view, dict(options), scene
