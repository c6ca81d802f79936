"""MaxPoolGrad's own views."""

from ascendviz.core.case import Case
from ascendviz.core.text import Text
from ascendviz.operators.max_pool_grad import rules
from ascendviz.operators.max_pool_grad.scene.side_by_side import draw_kernels
from ascendviz.operators.pooling.scene.scatter import draw_scatter
from ascendviz.operators.pooling.scene.values import Rule
from ascendviz.scenes.kinds import CaseView, PlanView
from ascendviz.scenes.model import Options, Scene


def _draw(case: Case, options: Options) -> Scene:
    return draw_scatter(case, options, rules.validate(case), Rule.LAST_NAN, "x1")


VIEWS: dict[str, CaseView | PlanView] = {
    "data": CaseView(Text("Gradient scatter", "梯度回传"), _draw),
    "kernels": PlanView(Text("Three kernels", "三种 kernel"), draw_kernels),
}
