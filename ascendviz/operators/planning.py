"""Shape inference and planning for any operator."""

import copyreg
from collections.abc import Iterator
from functools import partial
from typing import Any

from ascendviz.core.case import Case, Tensor
from ascendviz.core.errors import CaseError, warn
from ascendviz.core.operator import Operator
from ascendviz.core.plan import Plan
from ascendviz.core.ports import check_outputs
from ascendviz.core.record import Finding
from ascendviz.core.text import Text
from ascendviz.core.trace import Trace
from ascendviz.operators.own_choices import check_choice
from ascendviz.operators.registry import lookup
from ascendviz.operators.short_form import CaseLike, case_of, stated_case


def infer(case: CaseLike, /, **keywords: Any) -> dict[str, Tensor]:
    """Return each output's shape, dtype and format. Dimensions may be unknown (-1), and so may the rank ([-2])."""
    complete = stated_case(case, **keywords)
    return lookup(complete.op).infer(complete)


def plan(case: CaseLike, /, **keywords: Any) -> Plan:
    """Return the tiling that CANN's host code picks; if the chip's is not known here, the 950's, with a warning.

    >>> plan("BNTrainingReduce", x=(32, 65, 56, 56), dtype="float32").busy_cores
    33
    """
    result = plan_of(stated_case(case, **keywords))
    if notice := result.chip_notice:
        warn(notice.message)
    return result


def plan_of(case: Case) -> Plan:
    """Plan a complete case, for callers that show the plan's findings themselves."""
    return _plan_by(lookup(case.op), case)


def _plan_by(operator: Operator, case: Case) -> Plan:
    if not operator.tilings:
        raise CaseError(
            "op",
            Text(
                f"ascendviz has no tiling for {operator.name}; av.run and the 'data' view work.",
                f"ascendviz 不含 {operator.name} 的切分；可以使用 av.run 和 'data' 视图。",
            ),
        )
    if operator.validate is None:
        operator.check(case)
    tiling, trace = operator.tiling_for(case.platform), Trace()
    result = Plan(case, operator, tiling, choice := tiling.tile(case, trace), trace, _advice)
    if operator.listing.category == "custom" and not operator.is_teaching:
        check_choice(result, choice)
    if case.outputs and not operator.checks_outputs:
        check_outputs(case, result.outputs)
    return result


def plan_if_any(case: Case) -> Plan | None:
    """For pictures of what an operator does, which can be shown even where no tiling fits."""
    try:
        return plan_of(case)
    except CaseError:
        return None


def _advice(plan: Plan) -> Iterator[Finding]:
    from ascendviz.operators.nearby import advice

    return advice(plan, partial(_plan_by, plan.operator))


# A plan holds functions, which cannot be pickled, but its case gives it again.
copyreg.pickle(Plan, lambda plan: (plan_of, (case_of(plan),)))
