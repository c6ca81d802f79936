"""The page of an operator that has no prose in docs/, and the generated end of a framework's page."""

from inspect import signature
from itertools import groupby

from ascendviz.core.operator import Operator
from ascendviz.core.text import Text, joined, speaking
from ascendviz.operators.calling import function_of
from ascendviz.operators.short_form import as_case, python_line
from ascendviz.site.docs.operator_tables import common_quirks, keyword, plain, quirk_table
from ascendviz.site.docs.places import framework_path, frameworks, listed_operators, page_path

_QUIRKS = Text("Known upstream quirks", "已知的上游特殊行为")
_PLANNING = "plan = av.plan(case)\nplan.template, plan.tiling_key, plan.block_dim"


def default_pages(lang: str) -> dict[str, str]:
    with speaking(lang):
        titles = {framework_path(name): f"# {name}\n" for name in frameworks()}
        return titles | {page_path(operator): _default_page(operator) for operator in listed_operators()}


def framework_sections(framework: str) -> str:
    """What follows the prose of a framework's page: the quirks that its operators share, and the operators."""
    lists = (
        f"**{category}** " + " · ".join(f"[{operator.name}](../{page_path(operator)})" for operator in members)
        for category, members in groupby(frameworks()[framework], lambda operator: operator.listing.category)
    )
    lead = Text(
        "Most of these operators have each of the following. An operator's page names its own.",
        "下列各条适用于这些算子中的大多数。每个算子自己有哪些，见它的页面。",
    )
    quirks = [f"## {_QUIRKS} {{ #quirks }}", str(lead), quirk_table(common_quirks(framework))]
    operators = [f"## {Text('Operators', '算子')} {{ #operators }}", *lists]
    return "\n\n" + "\n\n".join(quirks * bool(common_quirks(framework)) + operators) + "\n"


def _default_page(operator: Operator) -> str:
    sections = {
        Text("Product support", "产品支持情况"): "<!-- av:products -->",
        Text("Function", "功能说明"): _function(operator),
        Text("Parameters", "参数说明"): "<!-- av:parameters -->",
        Text("Constraints", "约束说明"): str(_constraints(operator)),
        Text("How to call", "调用说明"): _calls(operator),
        Text("Live examples", "在线示例"): "<!-- av:explorer -->",
        Text("Tiling templates", "切分模板"): "<!-- av:templates -->",
    }
    if operator.quirks:
        sections[_QUIRKS] = "<!-- av:quirks -->"
    title = f"# {operator.name}"
    if operator.framework:  # it has no place in the navigation
        title = f"---\nhide: [navigation, toc]\n---\n\n{title}"
    parts = [title, "<!-- av:summary -->", *(f"## {name}\n\n{body}" for name, body in sections.items())]
    return "\n\n".join(parts) + "\n"


def _function(operator: Operator) -> str:
    return f'<p class="av-formula">{plain(operator.formula)}</p>' if operator.formula else plain(operator.summary)


def _constraints(operator: Operator) -> Text:
    if operator.framework:
        return Text(
            "The dtypes are those of the table above. The rules for shapes and values are those of [the {name} "
            "framework](../{path}).",
            "数据类型以上表为准。形状和数值的规则见 [{name} 框架](../{path})。",
        ).format(name=operator.framework, path=framework_path(operator.framework))
    return Text(
        "The dtypes and formats are those of the table above. A case that breaks a rule raises `av.CaseError`, "
        "which names the value and the rule.",
        "数据类型和格式以上表为准。违反规则的用例会抛出 `av.CaseError`，其中给出出错的值和对应的规则。",
    )


def _calls(operator: Operator) -> str:
    words = Text(
        "A case takes the keywords {keywords}. On your own arrays, call `av.ops.{function}{signature}`.",
        "用例接受关键字 {keywords}。要计算自己的数组，请调用 `av.ops.{function}{signature}`。",
    ).format(
        keywords=joined(Text(", ", "、"), map(keyword, operator.settings)),
        function=operator.folder,
        signature=str(signature(function_of(operator))),
    )
    if operator.is_teaching:
        teaching = Text(
            "This operator exists to teach tiling, so it has neither a graph mode nor an aclnn call. ",
            "该算子仅用于讲解切分，因此既没有图模式，也没有 aclnn 接口。",
        )
        words = teaching + words
    result = _PLANNING if operator.tilings else "av.infer(case)"
    real = next((preset for preset in operator.presets if "cores" not in preset.settings), operator.presets[0])
    case = python_line(as_case(operator.name, **real.settings), "case")
    return f"{words}\n\n```python run\nimport ascendviz as av\n\ncase = {case}\n{result}\n```"
