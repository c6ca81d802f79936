"""op_list: every operator in the columns of CANN's own list, with filters."""

from ascendviz.core.chips import FAMILIES
from ascendviz.core.operator import PRODUCTS, Operator
from ascendviz.core.text import Text
from ascendviz.operators.names import other_names
from ascendviz.operators.registry import entry_of
from ascendviz.site.docs.operator_tables import FLAGS, badge, flag_of, plain
from ascendviz.site.docs.places import Address, framework_path, frameworks, listed_operators, page_path
from ascendviz.site.op_table import Filter, TableRow, mark_html, table_html

_MODES = {"op_graph": Text("Graph mode", "图模式"), "op_api": Text("aclnn", "aclnn")}
_NO_FRAMEWORK = "none"


def op_list(address: Address) -> str:
    operators = listed_operators()
    category, framework = Text("Category", "算子分类"), Text("Framework", "框架")
    shared: dict[str, Text | str] = {name: name for name in frameworks()}
    tiled = {family for operator in operators for family in operator.families}
    filters = [
        Filter("category", category, {name: name for name in sorted({op.listing.category for op in operators})}),
        Filter("framework", framework, shared | {_NO_FRAMEWORK: Text("None", "无")}),
        Filter("family", Text("Tiling for", "切分适用于"), {f.name: f.title for f in FAMILIES if f.name in tiled}),
        Filter("mode", Text("Calling mode", "调用方式"), _MODES),
        Filter("product", Text("Product", "支持产品"), {product.en: product for product in PRODUCTS}),
    ]
    last = [Text("Execution unit", "执行单元"), framework, Text("Description", "说明")]
    rows = [_row(operator, address) for operator in operators]
    return table_html([category, Text("Operator", "算子目录"), *FLAGS, *last], rows, filters)


def _row(operator: Operator, address: Address) -> TableRow:
    listing, framework = operator.listing, operator.framework
    name = operator.name if "/" in operator.name else operator.folder
    cells = [
        plain(listing.category),
        f'<a href="{address(page_path(operator))}">{name}</a>{badge(operator)}',
        *(mark_html(flag_of(operator, flag)) for flag in FLAGS),
        plain(listing.unit) if listing.has_row else "",
        f'<a href="{address(framework_path(framework))}">{framework}</a>' if framework else "",
        plain(operator.summary),
    ]
    tags = {
        "category": [listing.category],
        "framework": [framework or _NO_FRAMEWORK],
        "family": list(operator.families),
        "mode": [flag for flag in _MODES if flag_of(operator, flag)],
        "product": [product.en for product in listing.products],
    }
    return TableRow(cells, tags, other_names(entry_of(operator.name)))
