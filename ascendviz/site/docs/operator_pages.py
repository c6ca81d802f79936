"""op_list, and the page of an operator that has no prose in docs/."""

from collections.abc import Callable

from ascendviz.core.operator import PRODUCTS, Operator
from ascendviz.core.text import Text, speaking
from ascendviz.operators.registry import operators
from ascendviz.operators.short_form import as_case, python_line
from ascendviz.site.docs.operator_tables import FLAGS, badge, plain
from ascendviz.site.op_table import Filter, TableRow, mark_html, table_html

_MODES = {"op_graph": Text("Graph mode", "图模式"), "op_api": Text("aclnn", "aclnn")}


def page_path(operator: Operator) -> str:
    return f"{operator.listing.category}/{operator.folder}.md"


def other_names(operator: Operator) -> list[str]:
    """The names, besides its own, under which a search finds the operator's page first."""
    counterparts = operator.counterparts
    as_imported = [name.replace("torch.nn.functional.", "F.").removeprefix("torch.") for name in counterparts.torch]
    return [operator.folder, operator.ir_name, *counterparts.aclnn, *counterparts.torch, *as_imported]


def by_category() -> dict[str, list[str]]:
    """Each category's pages, for the navigation."""
    pages: dict[str, list[str]] = {}
    for operator in sorted(operators(), key=page_path):
        pages.setdefault(operator.listing.category, []).append(page_path(operator))
    return pages


def listed_operators() -> list[Operator]:
    return sorted(operators(), key=lambda operator: (operator.is_teaching, page_path(operator)))


def op_list(address: Callable[[str], str]) -> str:
    category = Text("Category", "算子分类")
    rows = [_row(operator, address(page_path(operator))) for operator in listed_operators()]
    filters = [
        Filter("category", category, {name: name for name in sorted({op.listing.category for op in operators()})}),
        Filter("mode", Text("Calling mode", "调用方式"), _MODES),
        Filter("product", Text("Product", "支持产品"), {product.en: product for product in PRODUCTS}),
    ]
    last = [Text("Execution unit", "执行单元"), Text("Description", "说明")]
    return table_html([category, Text("Operator", "算子目录"), *FLAGS, *last], rows, filters)


def _row(operator: Operator, href: str) -> TableRow:
    listing = operator.listing
    cells = [
        plain(listing.category),
        f'<a href="{href}">{operator.folder}</a>{badge(operator)}',
        *(mark_html(getattr(listing, flag)) for flag in FLAGS),
        plain(listing.unit),
        plain(operator.summary),
    ]
    tags = {
        "category": [listing.category],
        "mode": [flag for flag in _MODES if getattr(listing, flag)],
        "product": [product.en for product in listing.products],
    }
    return TableRow(cells, tags)


def default_pages(lang: str) -> dict[str, str]:
    with speaking(lang):
        return {page_path(operator): _default_page(operator) for operator in listed_operators()}


def _default_page(operator: Operator) -> str:
    case = as_case(operator.name)
    example = f"import ascendviz as av\n\ncase = {python_line(case, 'case')}\n"
    example += "print(av.plan(case))\n" * bool(operator.tilings) + "av.run(case)\n"
    constraints = Text(
        "The dtypes and formats are those of the table above. A case that breaks a rule raises `av.CaseError`, "
        "which names the value and the rule.",
        "数据类型和格式以上表为准。违反规则的用例会抛出 `av.CaseError`，其中给出出错的值和对应的规则。",
    )
    sections = {
        Text("Product support", "产品支持情况"): "<!-- av:products -->",
        Text("Function", "功能说明"): plain(operator.summary),
        Text("Parameters", "参数说明"): "<!-- av:parameters -->",
        Text("Constraints", "约束说明"): str(constraints),
        Text("How to call", "调用说明"): f"{_calling_modes(operator)}\n\n```python run\n{example}```",
        Text("Live examples", "在线示例"): "<!-- av:explorer -->",
        Text("Tiling templates", "切分模板"): "<!-- av:templates -->",
    }
    if operator.quirks:
        sections[Text("Known upstream quirks", "已知的上游特殊行为")] = "<!-- av:quirks -->"
    parts = [
        f"# {operator.name}",
        "<!-- av:summary -->",
        *(f"## {title}\n\n{body}" for title, body in sections.items()),
    ]
    return "\n\n".join(parts) + "\n"


def _calling_modes(operator: Operator) -> Text:
    if operator.is_teaching:
        return Text(
            "This operator exists to teach tiling, so it has neither a graph mode nor an aclnn call.",
            "该算子仅用于讲解切分，因此既没有图模式，也没有 aclnn 接口。",
        )
    marks = [mark_html(getattr(operator.listing, flag)) for flag in _MODES]
    return Text("Graph mode {}, aclnn {}.".format(*marks), "图模式 {}，aclnn {}。".format(*marks))
