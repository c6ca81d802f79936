"""The views of a case: its operator's own, and those that every plan has."""

from ascendviz.core.case import Case
from ascendviz.core.errors import unknown_name
from ascendviz.core.operator import Operator
from ascendviz.core.text import Text
from ascendviz.operators.planning import plan_of
from ascendviz.operators.registry import lookup, module_of
from ascendviz.scenes.catalog import PLAN_VIEWS
from ascendviz.scenes.kinds import CaseView, PlanView
from ascendviz.scenes.model import Options, Scene


def views_of(operator: Operator) -> dict[str, CaseView | PlanView]:
    own = module_of(operator.folder, "scene").VIEWS
    return {"data": own["data"], **(PLAN_VIEWS if operator.tile else {}), **own}


def scene_of(case: Case, view: str, options: Options) -> Scene:
    if isinstance(view, str) and view in PLAN_VIEWS:
        return PLAN_VIEWS[view].draw(plan_of(case), options)
    views = views_of(lookup(case.op))
    if not isinstance(view, str) or view not in views:
        raise unknown_name("view", Text(f"view of {case.op}:", f" {case.op} 视图"), view, views)
    kind = views[view]
    return kind.draw(case, options) if isinstance(kind, CaseView) else kind.draw(plan_of(case), options)
