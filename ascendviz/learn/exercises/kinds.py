"""The two kinds of exercise: a function with one right answer, and a tiling with many."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from inspect import signature
from itertools import product
from numbers import Integral
from typing import Any

from ascendviz.core.arithmetic import INT64_MAX
from ascendviz.core.platform import Platform
from ascendviz.core.text import Text
from ascendviz.learn.answer import Answer, ask
from ascendviz.learn.calling import Mistake, guarded, replay, silenced, wrong_type
from ascendviz.learn.faults import case_text
from ascendviz.learn.pictures.tiling import draw_answer
from ascendviz.learn.report import report_of
from ascendviz.learn.rules import Rules
from ascendviz.learn.search import MOST_TILES_OF_OWN_SHAPES, Search
from ascendviz.learn.verdict import Verdict
from ascendviz.render.view import View

_Call = tuple[Any, ...]


@dataclass(frozen=True)
class Quiz:
    """`solve(*call)` gives the right answer and why; `picture(answer, *call)` draws the learner's."""

    solve: Callable[..., tuple[Any, Text]]
    calls: Sequence[_Call]  # the first is the lesson's own example
    returns: Text
    picture: Callable[..., View | None]

    @property
    def parameters(self) -> list[str]:
        return list(signature(self.solve).parameters)

    @property
    def first_call(self) -> _Call:
        return self.calls[0]

    def judge(self, name: str, function: Callable[..., Any]) -> Verdict:
        for call in self.calls:
            if (verdict := self._fault(name, function, call)) is not None:
                return verdict
        count = len(self.calls)
        headline = Text(f"{name} is right on all {count:,} inputs.", f"{name} 在全部 {count:,} 组输入上都正确。")
        view = self.picture(self.solve(*self.first_call)[0], *self.first_call)
        return Verdict(status="passed", headline=headline, view=view)

    def _fault(self, name: str, function: Callable[..., Any], call: _Call) -> Verdict | None:
        expected, why = self.solve(*call)
        written = f"{name}({', '.join(f'{p}={_written(v)}' for p, v in zip(self.parameters, call, strict=True))})"
        try:
            with silenced(), guarded(function):
                returned = function(*call)
            if (answer := _like(expected, returned)) is None:
                raise wrong_type(Text("The function returned", "函数返回了"), returned, self.returns)
        except Mistake as mistake:
            if mistake.kind != "endless":
                replay(function, call)
            details = (Text(f"The call was {written}.", f"出错的调用是 {written}。"),)
            return Verdict(status="failed", headline=mistake.message, details=details)
        if answer == expected:
            return None
        replay(function, call)
        headline = Text(
            f"{written} gave {answer!r}; it should be {expected!r}.", f"{written} 得到 {answer!r}，应为 {expected!r}。"
        )
        return Verdict(status="failed", headline=headline, details=(why,), view=self.picture(answer, *call))


def _written(value: Any) -> str:
    return repr(value).replace("Ellipsis", "...")


def _like(expected: Any, value: Any) -> Any:
    """Return `value` as the type of `expected`, or None if it is of another."""
    if isinstance(expected, tuple):
        if not isinstance(value, tuple | list) or len(value) != len(expected):
            return None
        parts = tuple(map(_like, expected, value))
        return None if None in parts else parts
    if isinstance(expected, bool):
        return bool(value) if type(value).__name__ == "bool" else None  # NumPy's has the same name
    if isinstance(expected, int):
        is_whole = isinstance(value, Integral) and not isinstance(value, bool)
        return int(value) if is_whole and abs(int(value)) <= INT64_MAX else None
    if isinstance(expected, range):
        return value if isinstance(value, range) and max(abs(value.start), abs(value.stop)) <= INT64_MAX else None
    return value[:40] if isinstance(value, str) else None


@dataclass(frozen=True)
class TilingTask:
    """`objection` says what is amiss with a tiling that is sound, but not the one asked for."""

    rules: Rules
    chips: Sequence[Platform]
    lengths: Sequence[int]
    objection: Callable[[Answer, Platform, Rules], Text | None]
    parameters = ("shape", "chip")

    @property
    def first_call(self) -> _Call:
        return (self.lengths[0],), self.chips[0]

    def judge(self, name: str, function: Callable[..., Any]) -> Verdict:
        search = Search(function, self.rules, has_own_shapes=True)
        for chip in self.chips:
            search.run([(length,) for length in self.lengths], chip)
        report = report_of(search)
        for chip, length in product(self.chips, self.lengths) if report else ():
            with silenced():
                answer = ask(function, (length,), chip, MOST_TILES_OF_OWN_SHAPES)
            if objection := self.objection(answer, chip, self.rules):
                case = case_text(answer.shape, chip)
                details = (Text(f"The tiling is sound, but see {case.en}.", f"切分本身没有错，但请看：{case.zh}。"),)
                view = draw_answer(answer, answer.shape, chip, self.rules)
                return Verdict(status="failed", headline=objection, details=details, view=view)
        return report
