"""Running a tiling function over shapes and chips, and keeping the smallest case of each fault."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from math import prod

from ascendviz.core.arithmetic import smallest
from ascendviz.core.boxes import clip, whole
from ascendviz.core.platform import Platform
from ascendviz.learn.answer import Answer, Shape, TilingFunction, ask
from ascendviz.learn.calling import Mistake, silenced
from ascendviz.learn.faults import Balance, Fault, balance_of, faults_of
from ascendviz.learn.rules import Rules

MOST_TILES, MOST_TILES_OF_OWN_SHAPES = 20_000, 200_000
_LARGE = 10_000  # elements; from here on, too many tiles or lines may be honest work
UNFINISHED = ("endless", "too_many_tiles")


def most_tiles(shape: Shape, chip: Platform, limit: int = MOST_TILES_OF_OWN_SHAPES) -> int:
    return min(prod(shape) + chip.cores + _LARGE, limit)


def _interest(answer: Answer) -> tuple[int, int]:
    """The best picture of a sound tiling has several tiles, and about a hundred elements."""
    return min(answer.count, 8) if answer.count <= 48 else 0, -abs(prod(answer.shape) - 107)


def clarity(fault: Fault) -> float:
    """Rate from 0 to 2 how well a case shows its fault: by the sound tiles beside it, or by the overflow."""
    if fault.need:
        return min(2, fault.need.data_bytes / fault.need.capacity)
    if fault.answer is None or fault.kind not in ("gap", "overrun"):
        return 2
    tensor = whole(fault.answer.shape)
    return len(list(islice((box for _, _, box in fault.answer.tiles() if clip(box, tensor) == box), 2)))


@dataclass
class Search:
    """The faults and sound answers of one function, gathered chip by chip."""

    function: TilingFunction
    rules: Rules
    has_own_shapes: bool
    faults: dict[str, Fault] = field(default_factory=dict)
    clearest: dict[str, Fault] = field(default_factory=dict)  # the smallest of the cases that show a fault best
    balances: list[Balance] = field(default_factory=list)
    example: tuple[Answer, Shape, Platform] | None = None
    queued: tuple[int, Shape, Platform] | None = None  # the first sound case with more blocks than cores, and how many
    sparsest: dict[Platform, Answer] = field(default_factory=dict)  # the last sound answer with the longest tiles
    checked: int = 0
    failed: int = 0
    skipped: int = 0

    def run(self, shapes: Sequence[Shape], chip: Platform) -> None:
        """Try shapes that grow in size. A call with no end is slow, so it is the last on its chip."""
        if "endless" in self.faults:
            return
        with silenced():
            for number, shape in enumerate(shapes):
                answer, faults = self.attempt(shape, chip)
                is_endless = any(fault.kind in UNFINISHED for fault in faults)
                if is_endless and prod(shape) >= _LARGE and not self.has_own_shapes:
                    self.skipped += len(shapes) - number
                    return
                self._note(shape, chip, answer, faults, shapes[number - 1] if number else shape)
                if is_endless:
                    return

    def attempt(self, shape: Shape, chip: Platform, limit: int = MOST_TILES) -> tuple[Answer | None, list[Fault]]:
        most = most_tiles(shape, chip, MOST_TILES_OF_OWN_SHAPES if self.has_own_shapes else limit)
        try:
            answer = ask(self.function, shape, chip, most)
            return answer, faults_of(answer, shape, chip, self.rules)
        except Mistake as mistake:
            return None, [Fault(mistake.kind, shape, chip, mistake.message)]

    def add(self, faults: Sequence[Fault]) -> None:
        """Count a case that is too slow to shrink."""
        self.checked += 1
        self.failed += bool(faults)
        self.faults |= {fault.kind: fault for fault in faults}

    def _note(self, shape: Shape, chip: Platform, answer: Answer | None, faults: list[Fault], before: Shape) -> None:
        self.checked += 1
        self.failed += bool(faults)
        for fault in faults:
            rivals = self.clearest.get(fault.kind, fault), fault
            self.clearest[fault.kind] = min(rivals, key=lambda each: (-clarity(each), prod(each.shape)))
            known = self.faults.get(fault.kind)
            if known is None or prod(before) + 1 < prod(known.shape):
                shrunk = self._shrunk(fault, before)
                self.faults[fault.kind] = min(known or shrunk, shrunk, key=lambda each: prod(each.shape))
        if answer and not faults:
            self.balances.append(balance_of(answer, shape, chip, self.rules))
            if answer.mean_tile >= self.sparsest.get(chip, answer).mean_tile:
                self.sparsest[chip] = answer
            if self.queued is None and len(answer.cores) > self.rules.cores(chip):
                self.queued = len(answer.cores), shape, chip
            if self.example is None or (self.example[2] == chip and _interest(answer) > _interest(self.example[0])):
                self.example = answer, shape, chip

    def _shrunk(self, fault: Fault, before: Shape) -> Fault:
        """Shorten each axis in turn; a flat length only down to the one before, which lacked this fault."""
        if not self.has_own_shapes and fault.kind not in (*UNFINISHED, "launch_limit"):
            for axis in range(len(fault.shape)):
                fault = self._bisected(fault, axis, before[0] + 1 if len(before) == 1 else 1)
        return fault

    def _bisected(self, fault: Fault, axis: int, least: int) -> Fault:
        found = {fault.shape[axis]: fault}

        def fails(size: int) -> bool:
            for each in self.attempt((*fault.shape[:axis], size, *fault.shape[axis + 1 :]), fault.chip)[1]:
                if each.kind == fault.kind:
                    found[size] = each
            return size in found

        smallest(least, fault.shape[axis], fails)
        return found[min(found)]
