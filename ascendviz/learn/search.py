"""Running a tiling function over shapes and chips, and keeping the smallest case of each fault."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import prod

from ascendviz.core.arithmetic import smallest
from ascendviz.core.platform import Platform
from ascendviz.learn.answer import Answer, Shape, TilingFunction, ask
from ascendviz.learn.calling import Mistake, silenced
from ascendviz.learn.faults import Balance, Fault, Rules, balance_of, faults_of

MOST_TILES, MOST_TILES_OF_OWN_SHAPES = 20_000, 200_000
_LARGE = 10_000  # elements; from here on, too many tiles or lines may be honest work


def _interest(answer: Answer) -> tuple[int, int]:
    """The best picture of a sound tiling has several tiles, and about a hundred elements."""
    tiles = sum(1 for _ in answer.tiles())
    return min(tiles, 8) if tiles <= 48 else 0, -abs(prod(answer.shape) - 107)


@dataclass
class Search:
    """The faults and sound answers of one function, gathered chip by chip."""

    function: TilingFunction
    rules: Rules
    has_own_shapes: bool
    faults: dict[str, Fault] = field(default_factory=dict)
    balances: list[Balance] = field(default_factory=list)
    example: tuple[Answer, Shape, Platform] | None = None
    checked: int = 0
    failed: int = 0
    skipped: int = 0

    def run(self, shapes: Sequence[Shape], chip: Platform) -> None:
        """Try shapes that grow in size. A call with no end is slow, so it is the last on its chip."""
        if "endless" in self.faults:
            return
        with silenced():
            for number, shape in enumerate(shapes):
                answer, faults = self._try(shape, chip)
                is_endless = any(fault.kind == "endless" for fault in faults)
                if is_endless and prod(shape) >= _LARGE and not self.has_own_shapes:
                    self.skipped += len(shapes) - number
                    return
                self._note(shape, chip, answer, faults, shapes[number - 1] if number else shape)
                if is_endless:
                    return

    def _try(self, shape: Shape, chip: Platform) -> tuple[Answer | None, list[Fault]]:
        most = min(prod(shape) + chip.cores + _LARGE, MOST_TILES_OF_OWN_SHAPES if self.has_own_shapes else MOST_TILES)
        try:
            answer = ask(self.function, shape, chip, most)
        except Mistake as mistake:
            return None, [Fault(mistake.kind, shape, chip, mistake.message)]
        return answer, faults_of(answer, shape, chip, self.rules)

    def _note(self, shape: Shape, chip: Platform, answer: Answer | None, faults: list[Fault], before: Shape) -> None:
        self.checked += 1
        self.failed += bool(faults)
        for fault in faults:
            known = self.faults.get(fault.kind)
            if known is None or prod(before) + 1 < prod(known.shape):
                shrunk = self._shrunk(fault, before)
                self.faults[fault.kind] = min(known or shrunk, shrunk, key=lambda each: prod(each.shape))
        if answer and not faults:
            self.balances.append(balance_of(answer, shape, chip, self.rules))
            if self.example is None or (self.example[2] == chip and _interest(answer) > _interest(self.example[0])):
                self.example = answer, shape, chip

    def _shrunk(self, fault: Fault, before: Shape) -> Fault:
        """Shorten each axis in turn; a flat length only down to the one before, which lacked this fault."""
        if not self.has_own_shapes and fault.kind != "endless":
            for axis in range(len(fault.shape)):
                fault = self._bisected(fault, axis, before[0] + 1 if len(before) == 1 else 1)
        return fault

    def _bisected(self, fault: Fault, axis: int, least: int) -> Fault:
        found = {fault.shape[axis]: fault}

        def fails(size: int) -> bool:
            for each in self._try((*fault.shape[:axis], size, *fault.shape[axis + 1 :]), fault.chip)[1]:
                if each.kind == fault.kind:
                    found[size] = each
            return size in found

        smallest(least, fault.shape[axis], fails)
        return found[min(found)]
