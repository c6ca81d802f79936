"""The parts of an operator's page that come from its definition, as HTML in the current language."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from html import escape

from ascendviz.core.operator import PRODUCTS, Operator
from ascendviz.core.record import Quirk
from ascendviz.core.settings import Setting
from ascendviz.core.text import Text, joined
from ascendviz.operators.planning import plan_of
from ascendviz.operators.registry import entry_of, operators
from ascendviz.site.docs.places import Address, framework_path, frameworks
from ascendviz.site.explorer import links
from ascendviz.site.explorer.form import preset_cases
from ascendviz.site.op_table import mark_html

FLAGS = ("op_kernel", "op_host", "op_api", "op_graph")
TEACHING = Text("teaching", "教学")

_KINDS = {"int": "Int", "ints": "ListInt", "float": "Float", "bool": "Bool", "string": "String"}
_EVIDENCE = {"measured": Text("measured", "实测"), "read": Text("read", "仅读源码")}
_TEMPLATE_HEADERS = (Text("Template", "模板"), Text("Tiling keys", "tiling key"))
_MOST = 0.7  # of a framework's operators
_COMMA = Text(", ", "、")


def table(headers: Sequence[Text | str], rows: Iterable[Sequence[str]], kind: str = "plain") -> str:
    """The cells are HTML. Each repeats its header, for narrow screens, where rows become cards."""
    labels = [plain(header) for header in headers]
    head = "".join(f"<th>{label}</th>" for label in labels)
    body = "".join(
        "<tr>"
        + "".join(f'<td data-label="{label}">{cell}</td>' for label, cell in zip(labels, row, strict=True))
        + "</tr>\n"
        for row in rows
    )
    return f'<div class="av-table av-{kind}"><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>'


def plain(words: Text | str) -> str:
    return escape(str(words))


def code(words: str) -> str:
    return f"<code>{escape(words)}</code>"


def badge(operator: Operator) -> str:
    return f' <span class="av-badge">{TEACHING}</span>' * operator.is_teaching


def flag_of(operator: Operator, flag: str) -> bool | None:
    """Return a flag of op_list, or None if CANN's list has no row for the operator."""
    return getattr(operator.listing, flag) if operator.listing.has_row else None


def summary(operator: Operator, address: Address) -> str:
    listing, entry = operator.listing, entry_of(operator.name)
    facts = [code(entry.path or f"{listing.category}/{operator.folder}") + badge(operator)]
    if listing.has_row:
        facts += [plain(listing.unit), *(f"{mark_html(flag_of(operator, flag))} {flag}" for flag in FLAGS)]
    else:
        facts += [plain(Text("CANN's op_list has no row for it", "CANN 的 op_list 中没有该算子"))]
    if operator.framework:
        facts += [_framework_link(operator.framework, address)]
    jump = Text("Try it live ↓", "在线试一试 ↓")
    facts += [f'<button type="button" class="av-try">{jump}</button>']
    libraries = {"PyTorch": operator.counterparts.torch, "aclnn": operator.counterparts.aclnn}
    names = [f"{library} {' '.join(map(code, own))}" for library, own in libraries.items() if own]
    parts = [f'<p class="av-lead">{plain(operator.summary)}</p>', *map(_facts, filter(None, (facts, names)))]
    if difference := operator.counterparts.difference:
        parts.append(f'<p class="av-difference" role="note">{plain(difference)}</p>')
    return "\n\n".join(parts)


def _facts(facts: Iterable[str]) -> str:
    return f'<p class="av-facts" data-search-exclude>{" ".join(f"<span>{fact}</span>" for fact in facts)}</p>'


def _framework_link(framework: str, address: Address, anchor: str = "") -> str:
    words = Text(f"{framework} framework", f"{framework} 框架")
    return f'<a href="{address(framework_path(framework))}{anchor}">{words}</a>'


def products(operator: Operator) -> str:
    listing = operator.listing
    if not listing.has_product_table:
        words = Text(
            "CANN's documents have no table of products for this operator. It has a kernel for {products}; other "
            "products may have one too.",
            "CANN 的文档没有给出该算子的产品支持表。它有 {products} 的 kernel；其他产品也可能支持。",
        )
        return f"<p>{plain(words.format(products=joined(_COMMA, listing.products)))}</p>"
    shown = dict.fromkeys((*PRODUCTS, *listing.products))
    rows = ([plain(product), mark_html(product in listing.products)] for product in shown)
    return table([Text("Product", "产品"), Text("Supported", "是否支持")], rows)


def parameters(operator: Operator) -> str:
    def ports(role: Text, group: str) -> list[list[str]]:
        return [
            [
                code(port.name),
                plain(Text("optional input", "可选输入") if port.is_optional else role),
                plain(port.description),
                _listed(port.dtypes),
                _listed(port.formats),
            ]
            for port in getattr(operator, group)
        ]

    attributes = [
        [
            code(attribute.name),
            plain(Text("attribute", "属性") if attribute.default is None else Text("optional attribute", "可选属性")),
            plain(attribute.description) + _default(attribute.default),
            _KINDS[attribute.kind],
            "",
        ]
        for attribute in operator.attributes
    ]
    headers = [Text("Name", "参数名"), Text("Role", "输入/输出/属性"), Text("Description", "描述")]
    headers += [Text("Data type", "数据类型"), Text("Format", "数据格式")]
    rows = [*ports(Text("input", "输入"), "inputs"), *attributes, *ports(Text("output", "输出"), "outputs")]
    return table(headers, rows, "cards av-parameters")


def templates(operator: Operator, address: Address) -> str:
    if not operator.templates:
        return plain(Text("ascendviz has no tiling for this operator.", "ascendviz 不含该算子的切分。"))
    examples: dict[str, str] = {}
    cases = preset_cases(operator.name)
    for preset in sorted(operator.presets, key=lambda preset: preset.view != "tiles"):
        examples.setdefault(plan_of(cases[preset.name]).template, preset.name)

    def opener(name: str) -> str:
        if name not in examples:
            return ""
        target, words = escape(links.write(cases[examples[name]], "tiles", {})), Text("Show one ↑", "看示例 ↑")
        return f' <button type="button" class="av-try" data-link="{target}" data-search-exclude>{words}</button>'

    if operator.framework:
        words = Text("The page of the {link} explains them.", "各模板的说明见 {link}。")
        link = _framework_link(operator.framework, address)
        keys = ([code(item.name) + opener(item.name), _listed(item.keys)] for item in operator.templates)
        return f"{table(_TEMPLATE_HEADERS, keys, 'keys')}\n\n<p>{words.format(link=link)}</p>"
    rows = (
        [
            code(template.name) + opener(template.name),
            _listed(template.keys),
            plain(template.when),
            plain(template.idea),
        ]
        for template in operator.templates
    )
    headers = [*_TEMPLATE_HEADERS, Text("Chosen when", "选用条件"), Text("How it works", "做法")]
    return table(headers, rows, "cards av-templates")


def common_quirks(framework: str) -> list[Quirk]:
    """Return the quirks that most of a framework's operators have, and that its page therefore describes."""
    members = frameworks()[framework]
    counts = Counter(quirk for operator in members for quirk in operator.quirks)
    return [quirk for quirk, count in counts.items() if count > _MOST * len(members)]


def quirks(operator: Operator, address: Address) -> str:
    if not operator.quirks:
        return plain(Text("None is recorded.", "暂无记录。"))
    common = common_quirks(operator.framework) if operator.framework else []
    own = [quirk for quirk in operator.quirks if quirk not in common]
    parts = [quirk_table(own)] if own else []
    if operator.framework and (shared := [code(quirk.name) for quirk in operator.quirks if quirk in common]):
        words = Text("It shares these with the {link}: {names}.", "与 {link}共有的条目：{names}。")
        link = _framework_link(operator.framework, address, "#quirks")
        parts.append(f"<p data-search-exclude>{words.format(link=link, names=joined(_COMMA, shared))}</p>")
    return "\n\n".join(parts)


def quirk_table(listed: Iterable[Quirk]) -> str:
    rows = ([code(quirk.name), plain(quirk.description), plain(_EVIDENCE[quirk.evidence])] for quirk in listed)
    note = Text(
        "A plan lists those that its case meets in plan.findings. “Measured” ones were seen by running CANN's code "
        "on a CPU; “read” ones, only in its source.",
        "用例触发的条目会列在 plan.findings 中。“实测”指在 CPU 上运行 CANN 代码时观察到；“仅读源码”指未经运行确认。",
    )
    headers = [Text("Quirk", "名称"), Text("What happens", "现象"), Text("Evidence", "依据")]
    return f"<p>{plain(note)}</p>\n\n{table(headers, rows, 'cards av-quirks')}"


def keyword(setting: Setting) -> str:
    return code(setting.name if setting.default is None else f"{setting.name}={setting.default!r}")


def keywords() -> str:
    """The short form of the operators written by hand. That of a framework's operator is on its page."""
    alike: dict[str, list[str]] = {}
    for operator in operators():
        if not operator.framework:
            alike.setdefault(" ".join(map(keyword, operator.settings)), []).append(operator.name)
    rows = ([_listed(names), settings] for settings, names in alike.items())
    return table([Text("Operator", "算子"), Text("Keywords and their defaults", "关键字及默认值")], rows, "cards")


def _listed(items: Iterable[object]) -> str:
    return plain(joined(_COMMA, map(str, items)))


def _default(value: object) -> str:
    shown = code(json.dumps(value))
    return "" if value is None else str(Text(f" Default: {shown}.", f"默认值为 {shown}。"))
