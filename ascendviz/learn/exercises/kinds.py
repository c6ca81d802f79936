"""The two kinds of exercise: a function with one right answer, and a tiling with many."""

from collections.abc import Callable, Iterator, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from inspect import signature
from itertools import islice
from math import isclose
from numbers import Real
from typing import Any

from ascendviz.core.arithmetic import INT64_MAX
from ascendviz.core.parsing import plain
from ascendviz.core.platform import Platform
from ascendviz.core.text import Text
from ascendviz.learn.answer import Answer, Shape, ask
from ascendviz.learn.calling import Mistake, guarded, replay, silenced, wrong_type
from ascendviz.learn.faults import case_text
from ascendviz.learn.pictures.tiling import draw_answer
from ascendviz.learn.report import report_of
from ascendviz.learn.rules import Rules
from ascendviz.learn.search import MOST_TILES_OF_OWN_SHAPES, Search
from ascendviz.learn.verdict import Verdict
from ascendviz.render.view import View

_Call = tuple[Any, ...]
_MOST_NUMBERS = 40  # in an answer that lists them


class Rounded(float):
    """A number in an answer that is right to five digits, since the order of a sum changes its last ones."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, int | float) and isclose(self, other, rel_tol=1e-5)

    def __repr__(self) -> str:
        return f"{self:.6g}"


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
                answer = _like(expected, returned := function(*call))
            if answer is None:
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
    """Return `value` as the type of `expected`, or None if it means something else. Its own type does not matter."""
    if isinstance(expected, range):
        return _numbers(value)
    value = plain(value)
    if isinstance(expected, tuple):
        given = list(islice(value, len(expected) + 1)) if isinstance(value, tuple | list | Iterator) else []
        parts = tuple(map(_like, expected, given))
        return parts if len(given) == len(expected) and None not in parts else None
    if isinstance(expected, list):  # of whole numbers, and of any length
        given = list(islice(value, _MOST_NUMBERS + 1)) if isinstance(value, tuple | list | Iterator) else []
        return list(parts) if 0 < len(given) <= _MOST_NUMBERS and (parts := _like((0,) * len(given), given)) else None
    if isinstance(expected, Rounded):
        return Rounded(value) if isinstance(value, float) or _whole(value) is not None else None
    if isinstance(expected, bool):
        return bool(value) if isinstance(value, bool) or _whole(value) in (0, 1) else None
    if isinstance(expected, int):
        return _whole(value)
    return value[:40] if isinstance(value, str) else None


def _whole(value: Any) -> int | None:
    if isinstance(value, complex) and not value.imag:
        value = value.real
    is_number = isinstance(value, Real | Decimal) and not isinstance(value, bool)
    with suppress(ArithmeticError):  # a Decimal that is no number cannot be compared
        if is_number and abs(value) <= INT64_MAX and int(value) == value:
            return int(value)
    return None


def _numbers(value: Any) -> range | list[int] | None:
    """Read a range, a slice, or any collection of whole numbers. Those that are no range stay a list."""
    if isinstance(value, slice):
        start, stop = _whole(plain(value.start) or 0), _whole(plain(value.stop))
        return None if start is None or stop is None or value.step not in (None, 1) else range(start, stop)
    if isinstance(value, range):
        return value if max(abs(value.start), abs(value.stop)) <= INT64_MAX else None
    if not isinstance(value := plain(value), list | tuple | Set | Iterator):
        return None
    given = [_whole(plain(each)) for each in islice(value, _MOST_NUMBERS + 1)]
    numbers = sorted(number for number in given if number is not None)
    if not len(numbers) == len(given) <= _MOST_NUMBERS:
        return None
    run = range(numbers[0], numbers[0] + len(numbers)) if numbers else range(0)
    return run if numbers == list(run) else numbers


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

    def _full_shapes(self, chip: Platform) -> list[Shape]:
        """Only shares that fill whole tiles tell the longest tile from a shorter one."""
        full = chip.cores * self.rules.room(chip)
        return [(full,), (full + 1,), (3 * full - 7,)] if self.rules.buffers else []

    def judge(self, name: str, function: Callable[..., Any]) -> Verdict:
        search, usual = Search(function, self.rules, has_own_shapes=True), [(length,) for length in self.lengths]
        for shapes_on in (lambda _: usual, self._full_shapes):  # tiny tiles must be refused before shapes grow large
            for chip in self.chips:
                search.run(shapes_on(chip), chip)
            if search.faults:
                break
            for chip in self.chips:
                if (verdict := self._objected(function, shapes_on(chip), chip)) is not None:
                    return verdict
        return report_of(search, teaches=True)

    def _objected(self, function: Callable[..., Any], shapes: Sequence[Shape], chip: Platform) -> Verdict | None:
        for shape in shapes:
            with silenced():
                answer = ask(function, shape, chip, MOST_TILES_OF_OWN_SHAPES)
            if objection := self.objection(answer, chip, self.rules):
                case = case_text(shape, chip)
                details = (Text(f"The tiling is sound, but see {case.en}.", f"切分本身没有错，但请看：{case.zh}。"),)
                view = draw_answer(answer, shape, chip, self.rules)
                return Verdict(status="failed", headline=objection, details=details, view=view)
        return None
