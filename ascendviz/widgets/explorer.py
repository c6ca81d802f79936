"""`explore`: controls and views as one widget."""

from collections.abc import Callable, Mapping, Sequence
from html import escape
from os import PathLike
from typing import Any

import ipywidgets as widgets

from ascendviz.core.case import Case
from ascendviz.core.errors import CaseError, UnusableError
from ascendviz.core.plan import Plan
from ascendviz.core.text import Text, speaking
from ascendviz.files.cases import is_case_file, load_cases
from ascendviz.files.entries import CaseFile
from ascendviz.operators.planning import plan_of
from ascendviz.operators.short_form import PLATFORM_KEYWORDS, CaseLike, as_case
from ascendviz.render.exploration import Exploration
from ascendviz.render.view import View
from ascendviz.scenes.controls import MORE_CONTROLS, control_groups
from ascendviz.scenes.model import Options
from ascendviz.widgets.fields import Field, Message, OperatorPicker, close_all, labelled, on_value, styled
from ascendviz.widgets.keepsake import Bundle, Keepsake, with_note
from ascendviz.widgets.player import Player

_Choice = tuple[Text | str, Case, str | None]  # a title, a case, and the view to open it in
_OWN_CASE = -1
_MOST_COMMON = 4  # controls that fit one row, after the operator and the preset
_FIRST_OPERATOR = "MaxPoolGradWithArgmax"
_KEPT = Text(
    "This is the last case of an explorer. To get the controls back on it, run this line in a cell:",
    "这是探索器最后显示的用例。在单元格中运行下面这行代码，即可恢复此用例的控件：",
)


class Explorer(widgets.VBox):
    """Controls and views of a case. `case`, `plan`, `view` and `code` give what it shows now."""

    children: Sequence[Any]

    def __init__(self, exploration: Exploration, cases: Sequence[Case] = (), file: CaseFile | None = None) -> None:
        super().__init__()
        styled(self, "explorer", "themed")
        self._state, self._cases, self._file = exploration, cases, file
        self._is_updating = False
        self._built_for: tuple[str, str] | None = None
        self._player = Player("", self._reacting(lambda options: exploration.look(options=options)))
        self._message, self._code, self._explanation = Message(), widgets.HTML(), widgets.HTML()
        self._operator = OperatorPicker(self._reacting(exploration.switch))
        self._more = styled(on_value(widgets.ToggleButton(), self._unfold), "more")
        self._keepsake = Keepsake(self, self._player, self._kept)
        self._on_picture = [self._keepsake.update]
        self._update()

    @property
    def case(self) -> Case:
        """The case in the picture. Assign to open another."""
        return self._state.case

    @case.setter
    def case(self, case: CaseLike) -> None:
        self._reacting(lambda: self._state.open(as_case(case), keeps_chip=not isinstance(case, str)))()

    @property
    def plan(self) -> Plan:
        return plan_of(self.case)

    @property
    def view(self) -> View:
        """The picture, to save or to leave in the notebook."""
        return View(self._state.scene, self._state.lang, self.case)

    @property
    def code(self) -> str:
        """A line of Python that draws the picture."""
        return self._state.code

    def _reacting(self, change: Callable[..., None]) -> Callable[..., None]:
        """Wrap a handler, so that updating the controls does not count as the reader changing them."""

        def react(*arguments: Any) -> None:
            if not self._is_updating:
                before = self._state.code
                change(*arguments)
                self._update()
                for tell in self._on_picture if self._state.code != before else ():
                    tell()

        return react

    def _update(self) -> None:
        state = self._state
        self._is_updating = True
        try:
            with speaking(state.lang):
                if self._built_for != (state.case.op, state.lang):
                    self._build()
                self._fill()
        finally:
            self._is_updating = False

    def _fill(self) -> None:
        state = self._state
        self._player.markup = state.markup()
        problems = {state.problem.control: state.problem.message} if state.problem else {}
        texts, switches = state.texts, state.switches
        for name, field in self._fields.items():
            field.update(texts[name], switches.get(name, ()), problems.get(name))
        self._message.say(problems.get(None))
        if any(self._fields[name].box in self._rare.children for name in problems if name):
            self._more.value = True
        self._tabs.value, self._operator.placeholder = state.view, state.case.op
        self._picker.value = next((i for i, (_, case, _) in enumerate(self._choices) if case == state.case), _OWN_CASE)
        self._code.value = f'<code class="av-code">{escape(state.code)}</code>'
        self._explanation.value = state.explanation

    def _build(self) -> None:
        state, react = self._state, self._reacting
        replaced = self.children
        self._built_for = state.case.op, state.lang
        self._choices = self._list_choices()
        titles = [(str(title), index) for index, (title, _, _) in enumerate(self._choices)]
        self._operator.lang = state.lang
        self._picker = _menu([(str(Text("(your own)", "（自定义）")), _OWN_CASE), *titles], react(self._pick))
        self._picker.layout.width = "100%"
        language = _tabs([("English", "en"), ("中文", "zh")], state.lang, react(state.speak))
        self._tabs = _tabs([(str(label), name) for name, label in state.views.items()], state.view, react(state.look))
        self._fields = {
            control.name: Field(control, react(state.edit), react(state.flip)) for control in state.controls
        }
        (*common, chip), masks, rare = (
            [self._fields[control.name].box for control in group]
            for group in control_groups(state.controls, _MOST_COMMON)
        )
        self._rare = styled(widgets.HBox([chip, *rare, labelled(Text("Language", "语言"), language)]), "row", "rare")
        self._more.description = str(MORE_CONTROLS)
        self._unfold(self._more.value)
        top = [
            styled(labelled(Text("Operator", "算子"), self._operator), "operator"),
            styled(labelled(Text("Case", "用例") if self._cases else Text("Preset", "预设"), self._picker), "picker"),
        ]
        details = widgets.Accordion(
            [styled(self._explanation, "footer")], titles=[str(Text("The plan, explained", "切分详解"))]
        )
        self.children = [
            *([styled(widgets.HTML(self._file._repr_html_()), "footer")] if self._file else []),
            styled(widgets.HBox(top + common), "row"),
            self._operator.message,
            *([styled(widgets.HBox(masks), "row")] if masks else []),
            styled(widgets.HBox([styled(self._tabs, "views"), self._more]), "row"),
            self._rare,
            self._message,
            self._player,
            styled(self._code, "footer"),
            *([details] if state.operator.tilings else []),
        ]
        lasting = self._operator, self._operator.message, self._more, self._message, self._player, self._code
        close_all(replaced, but=(*lasting, self._explanation))

    def _unfold(self, is_open: bool) -> None:
        self._rare.layout.display = None if is_open else "none"
        self._more.icon = "caret-down" if is_open else "caret-right"

    def _list_choices(self) -> list[_Choice]:
        if self._cases:
            return [(case.name or f"{case.op} {number}", case, None) for number, case in enumerate(self._cases, 1)]
        operator = self._state.operator
        return [(preset.title, as_case(operator.name, **preset.settings), preset.view) for preset in operator.presets]

    def _pick(self, index: int) -> None:
        if index != _OWN_CASE:
            _, case, view = self._choices[index]
            # A reader who is studying the UB or the pipeline wants to stay there.
            self._state.open(
                case, view if self._state.view in ("data", "tiles") else None, keeps_chip=bool(self._cases)
            )

    def _kept(self) -> Bundle:
        code = self._state.code.replace("av.show(", "av.explore(", 1)
        return with_note(self.view, _KEPT, code) | {"text/plain": f"<Explorer {self.code}>"}

    def _ipython_display_(self) -> None:
        self._keepsake.display()

    def _repr_mimebundle_(self, **keywords: Any) -> dict[str, Any]:
        """Add a still, for viewers that have no widgets."""
        return super()._repr_mimebundle_(**keywords) | self.view._stills() | {"text/plain": f"<Explorer {self.code}>"}


def _menu(options: Sequence[Any], handler: Callable[[Any], None]) -> widgets.Dropdown:
    return on_value(widgets.Dropdown(options=options, layout={"width": "max-content"}), handler)


def _tabs(options: Sequence[tuple[str, str]], value: str, handler: Callable[[Any], None]) -> widgets.ToggleButtons:
    return styled(on_value(widgets.ToggleButtons(options=options, value=value), handler), "tabs")


def explore(
    case: CaseLike | Sequence[CaseLike] | PathLike[str] | None = None,
    /,
    view: str = "data",
    *,
    lang: str | None = None,
    **keywords: Any,
) -> Explorer:
    """Open a case, or an operator's first preset, with its controls. A list or a file of cases fills the picker.

    It takes the options of `show` too.
    """
    options = {name: keywords.pop(name) for name in vars(Options()) if name in keywords}
    with speaking(lang):
        if isinstance(case, PathLike) or (isinstance(case, str) and is_case_file(case)):
            case = load_cases(case)
        if case is None or isinstance(case, str | Case | Plan | Mapping):
            keeps_chip = not isinstance(case, str | None) or any(name in keywords for name in PLATFORM_KEYWORDS)
            first = as_case(case or _FIRST_OPERATOR, **keywords)
            return Explorer(Exploration(first, view, options, keeps_chip=keeps_chip))
        file = case if isinstance(case, CaseFile) else None
        cases, problem = [as_case(each, **keywords) for each in case], None
        for each in cases:  # open on the first that can be drawn
            try:
                return Explorer(Exploration(each, view, options, keeps_chip=True), cases, file)
            except CaseError as error:
                problem = problem or error
        raise problem or UnusableError(
            "case", repr(file) if file is not None else Text("There are no cases.", "没有用例。")
        )
