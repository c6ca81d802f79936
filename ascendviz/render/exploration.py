"""The state behind an explorer, in a notebook or on a page. Bad input never replaces the last good picture."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass
from html import escape
from typing import Any

from ascendviz.core.case import Case
from ascendviz.core.errors import CaseError
from ascendviz.core.operator import Operator
from ascendviz.core.parsing import integer
from ascendviz.core.settings import Setting
from ascendviz.core.text import Text, language, speaking
from ascendviz.operators.planning import plan_of
from ascendviz.operators.registry import lookup
from ascendviz.operators.short_form import as_case, python_line, settings_of, without_repeats
from ascendviz.operators.viewing import views_of
from ascendviz.render import player
from ascendviz.render.headline import real_chip
from ascendviz.render.view import drawn, read_options
from ascendviz.scenes.controls import PLATFORM_CONTROLS, control_text, controls_of, switches


@dataclass(frozen=True)
class Problem:
    control: str | None  # to show it beside; None: above the picture
    message: Text


class Exploration:
    """A case, a view of it, and the edits that have not yet made a good case."""

    def __init__(
        self,
        case: Case,
        view: str = "data",
        options: Mapping[str, Any] | None = None,
        lang: str | None = None,
        *,
        keeps_chip: bool = False,
    ) -> None:
        with speaking(lang):
            self.lang = language()
        self.edits: dict[str, str] = {}
        self.problem: Problem | None = None
        self.keeps_chip = keeps_chip  # the reader chose it, even if it is a preset's toy
        self._left: dict[str, Exploration] = {}  # by operator, as the reader left each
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

    def markup(self, *, for_phones: bool = True) -> str:
        with speaking(self.lang):
            return player.markup(self.scene, for_phones=for_phones)

    @property
    def code(self) -> str:
        """The line of Python that draws this picture."""
        chosen = {name: value for name, value in vars(read_options(**self.options)).items() if value not in (None, {})}
        if not self.scene.costs:
            chosen.pop("model", None)
        if len(self.scene.zooms) < 2:
            chosen.pop("zoom", None)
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
        replaced = next((control.replaces for control in self.controls if control.name == name), ())
        waiting = {other: typed for other, typed in self.edits.items() if other not in (name, *replaced)}
        new = {name: text}
        together = without_repeats(self.controls, waiting | new, prefer=new)
        error = self._apply(together)
        if error is None:
            # What is left says the same in another way, as a half-typed index does beside a mask. It stays as typed.
            left = {other: typed for other, typed in waiting.items() if other not in together}
            error = copy(self)._apply(left) if left else None
            self.edits = suspects = left if error else {}
        elif (own := error if together == new else self._apply(new)) is None:
            self.edits = suspects = waiting
        else:
            self.edits = waiting | new
            suspects = self.edits if own.message == error.message else waiting
        self.problem = None if error is None else Problem(self._blamed(error, list(suspects)), error.message)

    def _apply(self, edits: Mapping[str, str]) -> CaseError | None:
        """Draw the case with these edits, or return why not."""
        keywords: dict[str, Any] = {name: typed for name, typed in edits.items() if typed or name != "chip"}
        keywords |= {c.name: None for c in self.controls if c.may_be_blank and not edits.get(c.name, "-").strip()}
        if edits.get("chip") == "":
            keywords["platform"] = {"cores": self.case.platform.cores, "ub_bytes": self.case.platform.ub_bytes}
        keeps_chip = self.keeps_chip or any(control.name in edits for control in PLATFORM_CONTROLS)
        try:
            case = as_case(self.case, **keywords, name=None)
            real = real_chip(case.platform)
            if not keeps_chip and real != case.platform and self._has_other_shapes(case) and self._is_on_a_presets_chip:
                case = as_case(case, platform=real)
            self._draw(case, self.view, self._lasting_options)
        except CaseError as error:
            return error
        self.keeps_chip = keeps_chip
        return None

    def _has_other_shapes(self, edited: Case) -> bool:
        before, after = settings_of(self.case), settings_of(edited)
        return any(before.get(c.name) != after.get(c.name) for c in self.controls if c.kind == "shape")

    @property
    def _is_on_a_presets_chip(self) -> bool:
        operator = self.operator
        return any(as_case(operator.name, **p.settings).platform == self.case.platform for p in operator.presets)

    def _blamed(self, error: CaseError, suspects: list[str]) -> str:
        """Of the edited controls, the one that the error names, else the latest."""
        edited = [control for control in self.controls if control.name in suspects]
        named = [c.name for c in edited if error.field in (c.name, *c.fields)]
        return (named or [c.name for c in edited if error.field in c.replaces] or suspects[-1:])[0]

    def flip(self, name: str, bit: int) -> None:
        self.edit(name, str(self._mask(name) ^ 1 << bit))

    def _mask(self, name: str) -> int:
        """What the control holds, even if the case does not yet."""
        try:
            return integer(name, self.texts[name])
        except CaseError:
            return int(settings_of(self.case)[name])

    def open(self, case: Case, view: str | None = None, *, keeps_chip: bool = False) -> None:
        """Move to another case, keeping the view if its operator has it."""
        left, kept = copy(self), self.view if self.view in views_of(lookup(case.op)) else "data"
        if self._attempt(case, view or kept, self._lasting_options):
            self.edits, self.problem, self.keeps_chip = {}, None, keeps_chip
            self._left[left.case.op] = left

    def switch(self, op: str) -> None:
        """Move to another operator: to what the reader left there, or to its first preset."""
        if (name := lookup(op).name) == self.case.op:
            return
        if (left := self._left.get(name)) is None:
            self.open(as_case(name))
            return
        self._left[self.case.op] = copy(self)
        self._draw(left.case, left.view, left.options)
        self.edits, self.problem, self.keeps_chip = left.edits, left.problem, left.keeps_chip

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
            scene = drawn(case, view, read_options(**options))
        self.case, self.view, self.options, self.scene = case, view, dict(options), scene
