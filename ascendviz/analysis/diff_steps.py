"""The steps of two tilings, paired, and the one at which they part."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from ascendviz.core.explanation import NO, YES
from ascendviz.core.plan import Plan
from ascendviz.core.text import Text
from ascendviz.core.trace import Decision

_NUMBER = re.compile(r"\d[\d,]*")


class StepPair(NamedTuple):
    """One question, as each tiling answered it; None if it was not asked."""

    left: Decision | None
    right: Decision | None

    @property
    def question(self) -> Text:
        return next(step.question for step in self if step)

    @property
    def is_turn(self) -> bool:
        """Both ask it, and one says yes where the other says no."""
        return bool(self.left and self.right and self.left.answer != self.right.answer)

    @property
    def differs(self) -> bool:
        """Other numbers in a formula are no difference, as long as the same follows from them."""
        left, right = self
        if left is None or right is None or self.is_turn:
            return True
        if left.answer is not None or left.stage == "shape":
            return False
        return left.outcome != right.outcome or (
            left.stage != "template" and _results(left)[-1:] != _results(right)[-1:]
        )

    def formulas(self) -> tuple[str, str]:
        """Return each side's working: all of it for a yes or no, and else its first line with another result."""
        left, right = self
        if left and right and left.answer is None and len(_results(left)) == len(_results(right)):
            for number, (one, other) in enumerate(zip(_results(left), _results(right), strict=True)):
                if one != other and not _lines(left)[number].startswith("="):
                    return _lines(left)[number], _lines(right)[number]
        return _working(left), _working(right)

    def outcomes(self) -> tuple[str, ...]:
        return tuple(str(_outcome(step)) if step else "" for step in self)


def _lines(step: Decision) -> list[str]:
    return str(step.working).splitlines()


def _working(step: Decision | None) -> str:
    return "; ".join(_lines(step)).replace("; =", " =") if step else ""


def _results(step: Decision) -> list[str]:
    return [line.rpartition("=")[2] for line in _lines(step)]


def _outcome(step: Decision) -> Text:
    return step.outcome if step.answer is None else (YES if step.answer else NO) + Text(": ", "：") + step.outcome


def paired_steps(left: Plan, right: Plan) -> Iterator[StepPair]:
    """Pair the questions that are the same but for their numbers, and keep each tiling's order."""
    ours, theirs = ([_NUMBER.sub("", step.question.zh) for step in plan.decisions] for plan in (left, right))
    for kind, start, stop, other_start, other_stop in SequenceMatcher(None, ours, theirs, False).get_opcodes():
        steps, others = left.decisions[start:stop], right.decisions[other_start:other_stop]
        if kind == "equal":
            yield from map(StepPair, steps, others)
        else:
            yield from (StepPair(step, None) for step in steps)
            yield from (StepPair(None, step) for step in others)


def parting(left: Plan, right: Plan, pairs: list[StepPair]) -> StepPair | None:
    """Return the first step that both take with another result; between two templates, the one that chose them."""
    shared = [pair for pair in pairs if all(pair) and pair.differs]
    choosing = [pair for pair in shared if pair.is_turn and any(step and step.rules_out for step in pair)]
    return next(iter(choosing + shared if left.template != right.template else shared), None)
