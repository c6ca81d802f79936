"""The views that every plan has, in the order of their tabs."""

from ascendviz.core.text import Text
from ascendviz.scenes import dependence, pipeline, tiles, ub, why
from ascendviz.scenes.chip import view as chip
from ascendviz.scenes.kinds import PlanView

PLAN_VIEWS = {
    "data": PlanView(Text("What it reads", "数据依赖"), dependence.draw),
    "chip": PlanView(Text("The chip", "芯片"), chip.draw),
    "tiles": PlanView(Text("Cores and tiles", "核与分块"), tiles.draw),
    "why": PlanView(Text("Why this template", "为何是此模板"), why.draw),
    "ub": PlanView(Text("UB", "UB"), ub.draw),
    "pipeline": PlanView(Text("Pipeline", "流水线"), pipeline.draw),
}
