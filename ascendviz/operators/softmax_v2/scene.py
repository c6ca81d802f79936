"""The animation of both operators: one line's maximum, sum and result, with the case's own numbers or with samples."""

from functools import partial
from math import exp, log
from random import Random

from ascendviz.core.arithmetic import float32, piece
from ascendviz.core.case import Case
from ascendviz.core.plan import Plan
from ascendviz.core.splits import ASCENDING, FOLDED
from ascendviz.core.text import Text
from ascendviz.operators.softmax_v2.ascend950.cut import Cut
from ascendviz.operators.softmax_v2.rules import Layer, names
from ascendviz.scenes.kinds import PlanView, Views
from ascendviz.scenes.lettering import number_text
from ascendviz.scenes.model import Options, Scene
from ascendviz.scenes.row.view import draw_rows
from ascendviz.scenes.row.words import LABEL
from ascendviz.scenes.row.working import Cells, Number, Reading, RowPass, Rows, Series, Total, Working

_OFFSETS = (0, 100, -10, 0)  # exp(100) would overflow, which shows what the maximum is for

_SUBTITLE = Text("Three passes, and each needs the result of the one before", "共三遍，每一遍都要用到前一遍的结果")
_ROW, _COLUMN = Text("row", "行"), Text("column", "列")
_MAXIMUM, _SUM = Text("maximum", "求最大值"), Text("sum", "求和")
_DIVIDE, _SUBTRACT = Text("divide", "相除"), Text("subtract", "相减")
_LOAD = Text(
    "Take {noun} {number}. No other plays a part in its result.", "取第 {number} {noun}。它的结果与其他{noun}无关。"
)
_FIND = Text("Find the maximum, M. It may be the very last value.", "求最大值 M。它可能正是最后一个值。")
_SHIFT = Text("Subtract M, so that no exponential can overflow.", "减去 M，这样指数就不会溢出。")
_RAISE = Text("Take the exponentials. The largest is 1.", "求指数。其中最大的是 1。")
_ADD = Text("Add them up: their sum is S.", "把它们加起来，得到和 S。")
_SHARE = Text("Divide each exponential by S.", "每个指数除以 S。")
_LOGARITHM = Text("Take the logarithm of S, once.", "对 S 取一次对数。")
_LOWER = Text("Subtract ln S from each x − M.", "每个 x − M 再减去 ln S。")
_RAISES_M = Text("It keeps only the largest value so far.", "只留下目前为止的最大值。")
_ADDS = Text("M is known now, so it adds exp(x − M) to S.", "此时 M 已知，于是把 exp(x − M) 累加到 S。")
_DIVIDES = Text("It computes exp(x − M) again, divides by S and stores.", "重新计算 exp(x − M)，除以 S 后搬出。")
_SUBTRACTS = Text("It subtracts M and ln S, and stores.", "减去 M 和 ln S 后搬出。")
_SUMMARY = Text(
    "Each {noun} has its own M and S, and its results add up to 1, however large its scores.",
    "每{noun}有自己的 M 和 S；无论分数多大，结果之和都是 1。",
)
_LOG_SUMMARY = Text(
    "Each {noun} has its own M and S. The results stay finite even where the probability would round to 0.",
    "每{noun}有自己的 M 和 S。即使概率会舍入为 0，结果仍是有限值。",
)
_WHY_ONCE = Text(
    "The {noun} stays in UB for all three passes. One too long for UB is read three times.",
    "这一{noun}在三遍中都留在 UB 里。UB 放不下的长{noun}则要读三遍。",
)
_WHY_THRICE = Text(
    "A buffer holds {chunk} of the {noun}'s {length} elements. The sum needs M of them all, and the result needs S of "
    "them all; by then the first chunk is gone.",
    "缓冲区一次只能放 {length} 个元素中的 {chunk} 个。"
    "求和要用整{noun}的 M，求结果要用整{noun}的 S；而那时第一段早已被覆盖。",
)
_WHY_ONE_CHUNK = Text(
    "The {noun} fits one buffer, but this template keeps only M and S between its passes.",
    "一个缓冲区就放得下这一{noun}，但该模板在各遍之间只保留 M 和 S。",
)


def _series(case: Case, layer: Layer, number: int) -> Series:
    if values := case.inputs[names(case)[0]].value:
        a, q = divmod(number, layer.q)
        return Series(list(map(float32, values[a * layer.r * layer.q + q :: layer.q][: layer.r])), layer.r)
    offset = _OFFSETS[number % 4]
    pattern = [offset + score for score in Random(number).sample((-1, 0, 0, 1, 1, 2, 2), 7)]
    return Series(pattern, layer.r, last=None if number % 2 else offset + 3)  # a late maximum shows why pass 2 waits


def _working(case: Case, layer: Layer, noun: Text, number: int) -> Working:
    x = _series(case, layer, number)
    maximum = Total("M", "max", _FIND, x)
    top = maximum.value
    total = Total("S", "sum", _ADD, x, lambda value: float32(exp(float32(value - top))))
    whole = total.value
    shifted = Cells("x − M", lambda i: float32(x.at(i) - top), _SHIFT, "x − M = {} − {}", lambda i: [x.at(i), top])
    powers = Cells("exp(x − M)", lambda i: total.term(x.at(i)), _RAISE, "exp({})", lambda i: [shifted.value(i)])
    first = RowPass(_MAXIMUM, _RAISES_M, (Cells("x", x.at, _LOAD.format(noun=noun, number=number)),), maximum)
    second = RowPass(_SUM, _ADDS, (shifted, powers), total)
    if layer.is_log:
        ln = log(whole)
        second = second._replace(derived=Number("ln S", ln, _LOGARITHM, f"ln {number_text(whole)} = {number_text(ln)}"))
        y = Cells(
            "y", lambda i: shifted.value(i) - ln, _LOWER, "x − M − ln S = {} − {} − {}", lambda i: [x.at(i), top, ln]
        )
        third = RowPass(_SUBTRACT, _SUBTRACTS, (shifted._replace(caption=None), y))
    else:
        y = Cells(
            "y",
            lambda i: powers.value(i) / whole,
            _SHARE,
            "exp(x − M) / S = {} / {}",
            lambda i: [powers.value(i), whole],
        )
        third = RowPass(_DIVIDE, _DIVIDES, (powers._replace(caption=None), y))
    return Working((first, second, third), f"M = {number_text(top)}, S = {number_text(whole)}")


def draw(plan: Plan, options: Options) -> Scene:
    cut = plan.details(Cut)
    layer, noun = cut.layer, _ROW if cut.layer.q == 1 else _COLUMN
    orders = (ASCENDING, FOLDED, ASCENDING) if cut.chunk else ()
    readings = [Reading(cut.chunks, lambda i: piece(i, cut.chunk, layer.r), order) for order in orders]
    why = _WHY_THRICE if cut.chunks > 1 else _WHY_ONE_CHUNK if cut.chunk else _WHY_ONCE
    why = why.format(noun=noun, chunk=cut.chunk, length=layer.r)
    summary = (_LOG_SUMMARY if layer.is_log else _SUMMARY).format(noun=noun)
    working = partial(_working, plan.case, layer, noun)
    return draw_rows(plan, options, Rows(layer.r, working, readings, _SUBTITLE, summary, why, stride=layer.q))


VIEWS: Views = {"data": PlanView(LABEL, draw)}
