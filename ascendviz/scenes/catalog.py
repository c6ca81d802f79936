"""The views that every plan has, in the order of their tabs."""

from importlib import import_module

from ascendviz.core.plan import Plan
from ascendviz.core.text import Text
from ascendviz.scenes.kinds import PlanView
from ascendviz.scenes.model import Options, Scene


def _view(module: str, label: Text) -> PlanView:
    def draw(plan: Plan, options: Options) -> Scene:
        return import_module(f"ascendviz.scenes.{module}").draw(plan, options)

    return PlanView(label, draw)


PLAN_VIEWS = {
    "tiles": _view("tiles", Text("Cores and tiles", "核与分块")),
    "why": _view("why", Text("Why this template", "为何是此模板")),
    "ub": _view("ub", Text("UB", "UB")),
    "pipeline": _view("pipeline", Text("Pipeline", "流水线")),
}
