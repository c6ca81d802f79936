"""MaxPoolWithArgmax's own view."""

from ascendviz.core.case import Case
from ascendviz.core.text import Text
from ascendviz.operators.max_pool_with_argmax import rules
from ascendviz.operators.pooling.scene.scatter import draw_scatter
from ascendviz.operators.pooling.scene.values import Rule
from ascendviz.scenes.kinds import CaseView, PlanView
from ascendviz.scenes.model import Options, Scene


def _draw(case: Case, options: Options) -> Scene:
    rule = Rule.PASS_NAN_ON if case.attrs["nan_prop"] else Rule.SKIP_NAN
    return draw_scatter(case, options, rules.validate(case), rule)


VIEWS: dict[str, CaseView | PlanView] = {"data": CaseView(Text("Windows and winners", "窗口与最大值位置"), _draw)}
