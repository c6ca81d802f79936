"""The views of a case: its operator's own, and those that every plan has."""

from contextlib import suppress
from dataclasses import replace
from typing import cast

from ascendviz.core.boxes import box_text, corner, point
from ascendviz.core.case import Case
from ascendviz.core.deferred import made
from ascendviz.core.errors import CaseError, unknown_name
from ascendviz.core.operator import Operator
from ascendviz.core.parsing import tensor_named
from ascendviz.core.text import Text
from ascendviz.operators.planning import plan_of
from ascendviz.operators.registry import lookup
from ascendviz.scenes.catalog import PLAN_VIEWS
from ascendviz.scenes.kinds import CaseView, PlanView, Views, with_notice
from ascendviz.scenes.model import Options, Scene


def views_of(operator: Operator) -> Views:
    views = dict(PLAN_VIEWS) if operator.tilings else {}
    if any(tiling.uses_cube for tiling in operator.tilings):
        views["ub"] = replace(views["ub"], label=Text("Buffers", "缓冲区"))
    return {**views, **cast(Views, made(operator.views))}


def scene_of(case: Case, view: str, options: Options) -> Scene:
    views = views_of(lookup(case.op))
    if isinstance(view, str) and (kind := views.get(view, PLAN_VIEWS.get(view))):
        if kind not in PLAN_VIEWS.values() and tensor_named(options.element):
            return _with_element_of_any_tensor(case, kind, options)
        return _drawn(case, kind, options)
    raise unknown_name("view", Text(f"view of {case.op}:", f" {case.op} 视图"), view, views)


def _drawn(case: Case, kind: CaseView | PlanView, options: Options) -> Scene:
    if isinstance(kind, CaseView):
        return kind.draw(case, options)
    plan = plan_of(case)
    return with_notice(kind.draw(plan, options), plan)


def _with_element_of_any_tensor(case: Case, kind: CaseView | PlanView, options: Options) -> Scene:
    """An operator's own views find elements of one tensor, so give them one that is linked to the element asked for."""
    plan = None
    with suppress(CaseError):
        plan = plan_of(case)
    if plan is None:
        return _drawn(case, kind, options)
    (tensor, index), owned = plan.named_element(options.element), plan.schedule.owned.tensor
    if tensor == owned:
        return _drawn(case, kind, replace(options, element=index))
    linked = plan.schedule.linked(tensor, index, owned)
    scene = _drawn(case, kind, replace(options, element=corner(linked[0]) if linked else None))
    # The answer is about the element asked for, where the picture has it.
    name = box_text(tensor, point(index))
    own = (place for place, spot in enumerate(scene.spots) if spot.text.startswith(name))
    return replace(scene, pinned=next(own, scene.pinned))
