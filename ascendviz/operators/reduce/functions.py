"""What each operator does before and after the reduction itself, which is the "combine" of its entry.

A function takes a `Maths` and the number of elements that go into each output.
"""

from collections.abc import Callable
from typing import NamedTuple

from ascendviz.operators.frameworks.maths import Maths, Values


def _unchanged(values: Values) -> Values:
    return values


class Steps(NamedTuple):
    before: Callable[[Values], Values] = _unchanged  # on each element
    after: Callable[[Values], Values] = _unchanged  # on each reduced result
    term: str = "x"  # what `before` gives, for captions
    formula: str = ""  # what `after` makes of "{total}", for captions


def _plain(m: Maths, count: int) -> Steps:
    return Steps()


def _of_truths(m: Maths, count: int) -> Steps:
    return Steps(before=lambda x: x != 0, term="(x ≠ 0)")


bias_add_grad = reduce_max = reduce_min = reduce_prod = reduce_sum = _plain
reduce_all = reduce_any = _of_truths


def l2_loss(m: Maths, count: int) -> Steps:
    return Steps(lambda x: x * x, lambda total: total / 2, "x²", "{total} / 2")


def reduce_log_sum(m: Maths, count: int) -> Steps:
    return Steps(after=m.log, formula="ln({total})")


def reduce_mean(m: Maths, count: int) -> Steps:
    return Steps(after=lambda total: m.divide(total, count), formula=f"{{total}} / {count:,}")
