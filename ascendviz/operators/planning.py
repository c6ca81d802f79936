"""Shape inference and planning for any operator."""

import warnings
from collections.abc import Mapping
from typing import Any

from ascendviz.core.case import Case, Tensor
from ascendviz.core.errors import CaseError
from ascendviz.core.plan import Gist, Plan
from ascendviz.core.text import Text
from ascendviz.operators.registry import lookup
from ascendviz.operators.short_form import CaseLike, stated_case


def infer(case: CaseLike, /, **keywords: Any) -> dict[str, Tensor]:
    """Return each output's shape, dtype and format. Dimensions may be unknown (-1), and so may the rank ([-2])."""
    complete = stated_case(case, **keywords)
    return lookup(complete.op).infer(complete)


def plan(case: CaseLike, /, **keywords: Any) -> Plan:
    """Return the tiling that CANN's host code picks on Ascend 950.

    >>> plan("BNTrainingReduce", x=(32, 65, 56, 56), dtype="float32").busy_cores
    33
    """
    result = plan_of(stated_case(case, **keywords))
    if notice := result.chip_notice:
        warnings.warn(str(notice.message), stacklevel=2)
    return result


def plan_of(case: Case) -> Plan:
    """Plan a complete case, for callers that show the plan's findings themselves."""
    operator = lookup(case.op)
    if operator.tile is None:
        raise CaseError(
            "op",
            Text(
                f"ascendviz has no tiling for {operator.name}; av.run and the 'data' view work.",
                f"ascendviz 不含 {operator.name} 的切分；可以使用 av.run 和 'data' 视图。",
            ),
        )
    result = operator.tile(case)
    if not operator.checks_outputs:
        check_outputs(case, result.outputs)
    return result


def gist_of(case: Case) -> Gist:
    quick = lookup(case.op).gist
    return quick(case) if quick else Gist.of(plan_of(case))


def check_outputs(case: Case, inferred: Mapping[str, Tensor]) -> None:
    for name, given in case.outputs.items():
        if (given.shape, given.dtype) != (inferred[name].shape, inferred[name].dtype):
            found, wanted = (f"{t.dtype} {list(t.shape)}" for t in (given, inferred[name]))
            message = Text(
                f"{name} is {found}; the inputs give {wanted}.",
                f"{name} 为 {found}；由输入推出的是 {wanted}。",
            )
            raise CaseError(name, message)
