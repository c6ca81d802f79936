"""A tally's layers in order of time, with plans, and with what a reader must know about the table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import fsum
from typing import Self

from ascendviz.core.errors import UnusableError
from ascendviz.core.platform import Platform
from ascendviz.core.text import Text
from ascendviz.profiles.chip import RecordingChip
from ascendviz.profiles.layers import Layer, Outcome
from ascendviz.profiles.tally import Problem, Tally
from ascendviz.profiles.tensors import UNKNOWN

MOST_PLANS = 2000

_EMPTY = Text("{name} has a header, but no row that can be read.", "{name} 只有表头，没有可以读取的行。")
_BEYOND = Text(
    "Only the {most} longest layers of known operators are planned.", "只为已知算子中耗时最长的 {most} 层生成切分。"
)
_LEVEL_0 = Text(
    "This table has times but no shapes, as at level 0, so nothing can be planned. To record shapes and cores, profile "
    "with profiler_level=ProfilerLevel.Level1 in torch_npu, or with --task-time=l1 in msprof.",
    "此表只有耗时而没有形状（Level 0 即是如此），因此无法生成切分。如需记录形状和核数，请在 torch_npu 中使用 "
    "profiler_level=ProfilerLevel.Level1，或在 msprof 中使用 --task-time=l1。",
)
_NO_CHIP = Text(
    "The table does not show how many cores the chip has. To see idle cores, name the chip, such as 910B3.",
    "从表中看不出芯片有多少个核。如需查看空闲的核，请指定芯片，例如 910B3。",
)
_OTHER_CHIP = Text("The table itself suggests another chip. {chip}.", "表中的数据更像来自另一款芯片。{chip}。")
_DEVICES = Text("The times are summed over {devices} devices.", "耗时是 {devices} 个设备的总和。")
_BAD_ROWS = Text("Left out as unreadable: {rows:#row}.", "有 {rows} 行无法读取，未计入。")


@dataclass(frozen=True)
class Ranking:
    name: str
    layers: Sequence[Layer]  # those that compute, the longest first
    communication: Sequence[Layer]
    chip: RecordingChip | None
    steps: int  # 0 if the run marked none
    notes: Sequence[Text]
    problems: Sequence[Problem]  # the first of `bad_rows`
    bad_rows: int
    repeats: int  # rows that only repeat a collective's, and are not counted

    @classmethod
    def of(
        cls, name: str, tally: Tally, named: Platform | None, cube_cores: int | None = None, notes: Sequence[Text] = ()
    ) -> Self:
        tally.finish()
        if not tally.layers:
            first = [Text(" ", "") + describe_problem(problem) for problem in tally.problems[:1]]
            raise UnusableError("file", sum(first, _EMPTY.format(name=name)))
        inferred = RecordingChip.infer(tally, cube_cores)
        chip = RecordingChip(named) if named else inferred
        every = [
            Layer(key, sums, tally.pipes, chip, round(fsum(sums.times.values()), 6))
            for key, sums in tally.layers.items()
        ]
        layers = _ranked([layer for layer in every if not layer.is_communication])
        communication = _ranked([layer for layer in every if layer.is_communication])
        beyond = Outcome(reason=_BEYOND.format(most=MOST_PLANS))
        for number, layer in enumerate([layer for layer in layers if not layer.why_no_plan]):
            layer._outcome = layer._planned() if number < MOST_PLANS else beyond
        all_notes = (*notes, *_notes(tally, layers, chip, inferred))
        return cls(
            name,
            layers,
            communication,
            chip,
            _distinct(tally, 1),
            all_notes,
            tally.problems,
            tally.bad_rows,
            tally.repeats,
        )

    @property
    def every(self) -> list[Layer]:
        """Both kinds of layer in one order."""
        return sorted([*self.layers, *self.communication], key=lambda layer: -layer.duration_us)


def _ranked(layers: list[Layer]) -> list[Layer]:
    layers.sort(key=lambda layer: -layer.duration_us)
    total = time_of(layers)
    for rank, layer in enumerate(layers, 1):
        layer.rank, layer.share = rank, total and layer.duration_us / total
    return layers


def time_of(layers: Sequence[Layer]) -> float:
    return fsum(layer.duration_us for layer in layers)


def _distinct(tally: Tally, column: int) -> int:
    return len({place[column].strip() for place in tally.places} - {"", UNKNOWN})


def _notes(
    tally: Tally, layers: Sequence[Layer], chip: RecordingChip | None, inferred: RecordingChip | None
) -> Iterator[Text]:
    if layers and not any(layer.has_shapes for layer in layers):
        yield _LEVEL_0
    if chip is None and any(layer.blocks for layer in layers):
        yield _NO_CHIP
    if chip and inferred and chip.cores("cube") != inferred.cores("cube"):
        yield _OTHER_CHIP.format(chip=inferred.describe())
    if (devices := _distinct(tally, 0)) > 1:
        yield _DEVICES.format(devices=devices)
    if tally.bad_rows:
        yield _BAD_ROWS.format(rows=tally.bad_rows)


def describe_problem(problem: Problem) -> Text:
    words = Text("{file}, line {line}: {message}", "{file} 第 {line} 行：{message}")
    return words.format(file=problem.file, line=str(problem.line), message=problem.message)
