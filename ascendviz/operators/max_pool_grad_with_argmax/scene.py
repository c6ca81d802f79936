"""MaxPoolGradWithArgmax's own view."""

from ascendviz.core.case import Case
from ascendviz.core.text import Text
from ascendviz.operators.max_pool_grad_with_argmax import rules
from ascendviz.operators.pooling.scene.scatter import draw_scatter
from ascendviz.operators.pooling.scene.values import Rule
from ascendviz.scenes.kinds import CaseView, PlanView
from ascendviz.scenes.model import Options, Scene


def _draw(case: Case, options: Options) -> Scene:
    return draw_scatter(case, options, rules.validate(case), Rule.SKIP_NAN)


VIEWS: dict[str, CaseView | PlanView] = {"data": CaseView(Text("Argmax scatter", "按索引回传梯度"), _draw)}
