"""The steps of the animation, and the loads that bring the row into UB."""

from collections.abc import Callable
from typing import NamedTuple

from ascendviz.core.arithmetic import piece
from ascendviz.operators.rms_norm.rows import Cut
from ascendviz.operators.rms_norm.scene import words
from ascendviz.operators.rms_norm.scene.numbers import Row
from ascendviz.scenes.lettering import number_text
from ascendviz.scenes.sheet import Sheet

_MOST_LOADS = 4  # of one pass; more are shown as one piece between the first two and the last

Slots = list[int | None]  # the columns that are drawn, with None for each gap


class Load(NamedTuple):
    columns: range
    steps: range  # in which UB holds them
    copies: int = 1  # that this piece stands for


class Timeline(NamedTuple):
    """When each part of the working appears."""

    passes: list[list[Load]]  # each in the order of its columns
    step_of: Callable[[str, int], int]  # from the name of one of `Row`'s stages, and a column
    sums: dict[int, float]  # the sum as it stands after a step
    rstd: int


def product_text(row: Row, column: int) -> str:
    factors = " · ".join(map(number_text, (row.x(column), row.rstd, row.gamma(column))))
    return f"x · rstd · gamma[{column}] = {factors} = {number_text(row.y(column))}"


def rstd_text(row: Row) -> str:
    total, rstd = map(number_text, (row.total, row.rstd))
    return f"rstd = 1 / √({total} / {row.layer.columns:,} + {row.layer.epsilon:g}) = {rstd}"


def read_once(sheet: Sheet, row: Row, column: int) -> Timeline:
    columns, x = row.layer.columns, number_text(row.x(column))
    terms = " + ".join([number_text(row.square(place)) for place in range(min(columns, 6))] + ["…"] * (columns > 6))
    steps = {
        "x": sheet.step(words.LOAD.format(row=row.number)),
        "square": sheet.step(words.SQUARE, f"({x})² = {number_text(row.square(column))}"),
        "sum": sheet.step(words.ADD.format(columns=columns), f"{terms} = {number_text(row.total)}"),
        "rstd": sheet.step(words.RSTD, rstd_text(row)),
        "scaled": sheet.step(
            words.SCALE, f"x · rstd = {x} · {number_text(row.rstd)} = {number_text(row.scaled(column))}"
        ),
        "y": sheet.step(words.GAMMA, product_text(row, column)),
    }
    load = Load(range(columns), range(len(steps)))
    return Timeline([[load]], lambda stage, _: steps[stage], {steps["sum"]: row.total}, steps["rstd"])


def read_twice(sheet: Sheet, row: Row, cut: Cut, slots: Slots) -> Timeline:
    summing, scaling, sums = list[Load](), list[Load](), dict[int, float]()
    for columns, copies in _pieces(cut.chunks, cut.first_load):
        before, added, after = map(row.sum, (range(columns.start), columns, range(columns.stop)))
        caption = words.FIRST_PASS.format(first=columns[0], last=columns[-1])
        step = sheet.step(caption, f"{number_text(before)} + {number_text(added)} = {number_text(after)}")
        summing.append(Load(columns, range(step, step + 1), copies))
        sums[step] = after
    rstd = sheet.step(words.RSTD, rstd_text(row))
    pieces = _pieces(cut.chunks, lambda number: piece(number, cut.width, cut.layer.columns))
    for columns, copies in [pieces[-1], *pieces[:-1]] if cut.last_chunk_first else pieces:
        column = next((slot for slot in slots if slot is not None and slot in columns), columns[0])
        step = sheet.step(words.SECOND_PASS.format(first=columns[0], last=columns[-1]), product_text(row, column))
        scaling.append(Load(columns, range(step, step + 1), copies))

    def step_of(stage: str, column: int) -> int:
        loads = summing if stage in ("x", "square") else scaling
        return next(load.steps.start for load in loads if column in load.columns)

    return Timeline([summing, sorted(scaling, key=lambda load: load.columns.start)], step_of, sums, rstd)


def _pieces(count: int, load: Callable[[int], range]) -> list[tuple[range, int]]:
    if count <= _MOST_LOADS:
        return [(load(number), 1) for number in range(count)]
    return [(load(0), 1), (load(1), 1), (range(load(1).stop, load(count - 1).start), count - 3), (load(count - 1), 1)]
