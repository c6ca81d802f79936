"""RmsNorm's animation: one row's way from x to y, with the case's own numbers or with samples."""

from functools import partial
from math import inf, sqrt
from random import Random

from ascendviz.core.arithmetic import float32, piece
from ascendviz.core.case import Case
from ascendviz.core.plan import Plan
from ascendviz.core.splits import ASCENDING, Order
from ascendviz.core.text import Text
from ascendviz.operators.rms_norm.rows import Cut
from ascendviz.operators.rms_norm.rules import Layer
from ascendviz.scenes.kinds import PlanView, Views
from ascendviz.scenes.lettering import number_text
from ascendviz.scenes.model import Options, Scene
from ascendviz.scenes.row.view import draw_rows
from ascendviz.scenes.row.words import LABEL
from ascendviz.scenes.row.working import Cells, Number, Reading, RowPass, Rows, Series, Total, Working

_ROW_SCALES = (1, 10, 2, 5)  # rows of unlike size show what normalising does
_GAMMAS = (1, 2, 1, 0.5, 3, 1, 2)
_LAST_FIRST = Order(lambda place, count: (place - 1) % count, lambda block, count: (block + 1) % count)

_SUBTITLE = Text("Each row is brought to a root mean square of 1, then scaled", "先把每行的均方根化为 1，再逐列缩放")
_SUM, _SCALE = Text("sum", "求和"), Text("scale", "缩放")
_LOAD = Text("Take row {row}. No other row plays a part in its result.", "取第 {row} 行。它的结果与其他行无关。")
_SQUARE = Text("Square each element.", "对每个元素求平方。")
_ADD = Text("Add up the squares of the whole row.", "把整行的平方加起来。")
_RSTD = Text(
    "rstd is 1 over the root of their mean: one number for the whole row.",
    "rstd 是其均值的平方根的倒数，整行只有这一个数。",
)
_SCALED = Text(
    "Multiply each element by rstd, which brings the row to a standard size.", "每个元素乘以 rstd，整行就化为标准大小。"
)
_GAMMA = Text("Multiply each column by its own gamma.", "每一列再乘以各自的 gamma。")
_ADDS = Text("It adds their squares, but UB cannot keep them.", "累加它们的平方，但 UB 留不住这些数据。")
_SCALES = Text("It multiplies them by rstd and gamma.", "把它们乘以 rstd 和 gamma。")
_SUMMARY = Text(
    "Each row has its own rstd, so large and small rows come out alike.",
    "每行有自己的 rstd，所以无论原来大小，结果的量级都相近。",
)
_WHY_ONCE = Text(
    "The row stays in UB until its rstd is known. One too long for UB is read twice.",
    "这一行留在 UB 中，直到算出 rstd。UB 放不下的长行则要读两遍。",
)
_WHY_TWICE = Text(
    "A buffer holds {chunk} of the row's {columns} elements, and none can be scaled before all are summed.",
    "缓冲区一次只能放 {columns} 个元素中的 {chunk} 个，而全部求和之前，任何一个都无法缩放。",
)


def _working(case: Case, layer: Layer, row: int) -> Working:
    own = (case.inputs["x"].value or ())[row * layer.columns : (row + 1) * layer.columns]
    sample = [_ROW_SCALES[row % 4] * size for size in Random(row).choices((-4, -3, -2, -1, 1, 2, 3, 4), k=13)]
    x = Series(list(map(float32, own or sample)), layer.columns)
    gamma = Series(list(map(float32, case.inputs["gamma"].value or _GAMMAS)), layer.columns)
    total = Total("Σ x²", "sum", _ADD, x, lambda value: float32(value**2))
    root = sqrt(float32(total.value * layer.mean_factor) + layer.epsilon)
    rstd = 1 / root if root else inf
    formula = f"rstd = 1 / √({number_text(total.value)} / {layer.columns:,} + {layer.epsilon:g}) = {number_text(rstd)}"
    summing = (
        Cells("x", x.at, _LOAD.format(row=row)),
        Cells("x²", lambda i: total.term(x.at(i)), _SQUARE, "({})²", lambda i: [x.at(i)]),
    )
    scaling = (
        Cells("x · rstd", lambda i: x.at(i) * rstd, _SCALED, "x · rstd = {} · {}", lambda i: [x.at(i), rstd]),
        Cells("gamma", gamma.at),
        Cells(
            "y",
            lambda i: float32(x.at(i) * rstd * gamma.at(i)),
            _GAMMA,
            "x · rstd · gamma = {} · {} · {}",
            lambda i: [x.at(i), rstd, gamma.at(i)],
        ),
    )
    first = RowPass(_SUM, _ADDS, summing, total, Number("rstd", rstd, _RSTD, formula))
    return Working((first, RowPass(_SCALE, _SCALES, scaling)), formula)


def draw(plan: Plan, options: Options) -> Scene:
    cut = plan.details(Cut)
    columns, order = cut.layer.columns, _LAST_FIRST if cut.last_chunk_first else ASCENDING
    twice = Reading(cut.chunks, cut.first_load), Reading(cut.chunks, lambda i: piece(i, cut.width, columns), order)
    why = _WHY_TWICE.format(chunk=min(cut.width, columns), columns=columns) if cut.chunk else _WHY_ONCE
    working = partial(_working, plan.case, cut.layer)
    rows = Rows(columns, working, twice if cut.chunk else (), _SUBTITLE, _SUMMARY, why, has_derived_output=True)
    return draw_rows(plan, options, rows)


VIEWS: Views = {"data": PlanView(LABEL, draw)}
