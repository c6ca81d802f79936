"""The recorder through which a tiling asks its questions. Words are made only when someone reads them."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import KW_ONLY, dataclass
from types import SimpleNamespace
from typing import Any, Literal

from ascendviz.core.text import Text, as_text

Topic = Literal["shape", "template", "tile", "cores"]
# A sentence for `Text.format`, or a function that makes one from the facts, which it gets as attributes.
Wording = Text | str | Callable[[Any], Text | str]


@dataclass(frozen=True)
class Question:
    """One step of a tiling, in words: what is asked, the formula, and what follows. Each has the facts filled in.

    A step that computes has an `outcome`; a yes-or-no question has `yes` and `no`. One that bears on the template says
    how. With `picks`, yes leaves only those templates and no rules them out; `forces` is only the first half of that,
    and `needs` only the second. Its `answer` is a fact too, for the sign in "{need} {answer:≤|>} {room}".
    """

    topic: Topic
    text: Wording
    working: Wording  # "2·C = 2·{channels} = {twice} > {lanes}"; a line break between formulas
    outcome: Wording = ""
    _: KW_ONLY
    yes: Wording = ""
    no: Wording = ""
    picks: tuple[str, ...] = ()
    forces: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()

    def excluded(self, answer: bool, templates: Iterable[str]) -> tuple[str, ...]:
        """Return those of some templates that an answer rules out."""
        if not answer:
            return tuple(name for name in templates if name in self.picks + self.needs)
        kept = self.picks + self.forces
        return tuple(name for name in templates if kept and name not in kept)


@dataclass(frozen=True)
class Decision:
    """A question as one case answered it."""

    stage: Topic
    question: Text
    working: Text
    outcome: Text
    answer: bool | None = None  # for a yes-or-no question
    rules_out: tuple[str, ...] = ()  # together, a plan's decisions rule out every other template once
    otherwise: tuple[str, ...] = ()  # the templates that the other answer leads to, where this one rules out none


class Trace:
    """A tiling branches on what `ask` returns, so its reasons cannot differ from what it did.

    >>> FITS = Question("tile", "Does it fit?", "{need} {answer:≤|>} {room}", yes="Keep it.", no="Cut it.")
    >>> trace = Trace()
    >>> trace.ask(FITS, 4096 <= 8192, need=4096, room=8192)
    True
    >>> [(step.working.en, step.outcome.en) for step in trace.decisions(())]
    [('4,096 ≤ 8,192', 'Keep it.')]
    """

    def __init__(self) -> None:
        self._steps: list[tuple[Question, bool | None, dict[str, Any]]] = []

    def ask(self, question: Question, answer: bool, /, **facts: Any) -> bool:
        """Record a yes-or-no question with the numbers behind it, and return its answer."""
        self._steps.append((question, bool(answer), facts))
        return answer

    def note(self, question: Question, /, **facts: Any) -> None:
        """Record a step that computes something."""
        self._steps.append((question, None, facts))

    def include(self, attempt: "Trace") -> None:
        """Take over the steps of another trace, such as the one try of a search that succeeded."""
        self._steps += attempt._steps

    def decisions(self, templates: Iterable[str]) -> Iterator[Decision]:
        """Put the record into words. `templates` are all that the tiling chooses among."""
        left = tuple(templates)
        for question, answer, facts in self._steps:
            rules_out: tuple[str, ...] = ()
            otherwise: tuple[str, ...] = ()
            outcome = question.outcome
            if answer is not None:
                facts = {"answer": answer, **facts}
                outcome = (question.yes if answer else question.no) or outcome
                rules_out, lost = question.excluded(answer, left), question.excluded(not answer, left)
                otherwise = tuple(name for name in left if lost and not rules_out and name not in lost)
                left = tuple(name for name in left if name not in rules_out)
            text, working, outcome = (worded(words, facts) for words in (question.text, question.working, outcome))
            yield Decision(question.topic, text, working, outcome, answer, rules_out, otherwise)


def worded(wording: Wording, facts: dict[str, Any]) -> Text:
    return as_text(wording(SimpleNamespace(**facts))) if callable(wording) else as_text(wording).format(**facts)
