"""The parts of the site that ascendviz writes itself: the list, an operator's summary, the audit."""

from collections import Counter
from collections.abc import Iterable
from html import escape

from ascendviz.core.text import Text, joined
from ascendviz.operators.names import other_names
from ascendviz.site.audit import report
from ascendviz.site.audit.findings import RULES, Finding
from ascendviz.site.audit.op_list import Row
from ascendviz.site.op_table import Filter, TableRow, mark_html, table_html
from ascendviz.site.publish.document import Problem
from ascendviz.site.publish.explorers import entry_for
from ascendviz.site.publish.links import HOME, Linker, operator_page, relative

AUDIT = "audit.html"
LIST_TITLE = Text("Operator list", "算子列表")
AUDIT_TITLE = Text("Audit", "检查结果")

_CATEGORY = Text("Category", "分类")
_OPERATOR = Text("Operator", "算子")
_MODES = {"op_api": Text("aclnn", "aclnn"), "op_graph": Text("Graph", "图模式")}
_FLAG_TITLES = {"op_kernel": Text("Kernel", "Kernel"), "op_host": Text("Host", "Host"), **_MODES}


def link(href: str | None, words: Text | str) -> str:
    return f'<a href="{escape(href)}">{escape(str(words))}</a>' if href else escape(str(words))


def op_list(rows: list[Row], descriptions: list[str], products: dict[str, list[str]], linker: Linker) -> str:
    """Write the table. `descriptions` holds each row's safe HTML, and `products` each folder's products."""
    flags = [flag for flag in _FLAG_TITLES if any(flag in row.columns for row in rows)]
    known = [entry_for(row.owner) for row in rows]
    table = [
        TableRow(
            [
                link(_row_href(row, linker), row.cells.get("name", "")),
                escape(row.cells.get("category", "")),
                *(mark_html(row.flag(flag)) for flag in flags),
                escape(row.cells.get("unit", "")),
                description,
            ],
            {
                "category": [row.cells.get("category", "")],
                "mode": [flag for flag in _MODES if row.flag(flag)],
                "product": products.get(row.owner, []),
                "live": ["yes"] if entry else [],
            },
            other_names(entry) if entry else (),
        )
        for row, description, entry in zip(rows, descriptions, known, strict=True)
    ]
    filters = [
        _filter(table, "category", _CATEGORY, {}),
        _filter(table, "mode", Text("Calling mode", "调用方式"), _MODES),
        _filter(table, "product", Text("Product", "支持产品"), {}),
        _filter(table, "live", Text("Live example", "交互演示"), {"yes": Text("Has one", "有")}),
    ]
    headers = [_OPERATOR, _CATEGORY, *(_FLAG_TITLES[flag] for flag in flags)]
    headers += [Text("Unit", "执行单元"), Text("Description", "说明")]
    return table_html(headers, table, [choice for choice in filters if choice.options])


def unlisted(folders: list[str]) -> str:
    if not folders:
        return ""
    links = joined(Text(", ", "、"), (link(relative(operator_page(folder), HOME), folder) for folder in folders))
    return f'<h2 id="unlisted">{Text("Operators with no row", "未列入表中的算子")}</h2><p>{links}</p>'


def operator_summary(folder: str, row: Row | None, findings: list[Finding], linker: Linker) -> str:
    """Write what goes under an operator's title: its folder, its row, and what the audit found."""
    facts = [f"<code>{link(linker.source(folder), folder)}</code>"]
    if row is not None:
        facts += [
            f"<span>{mark_html(row.flag(flag))} {title}</span>"
            for flag, title in _FLAG_TITLES.items()
            if flag in row.columns
        ]
        facts += [f"<span>{escape(row.cells.get('unit', ''))}</span>"]
    html = f'<p class="av-facts" data-search-exclude>{" ".join(facts)}</p>'
    if row is not None and (description := row.cells.get("description")):
        html += f'<p class="av-description">{escape(description)}</p>'
    if findings:
        audit = relative(AUDIT, operator_page(folder))
        items = "".join(
            f"<li>{link(f'{audit}#{finding.rule}', finding.rule)}: {escape(str(finding.message))}</li>"
            for finding in findings
        )
        title = Text(f"Audit findings: {len(findings)}", f"检查发现 {len(findings)} 个问题")
        html += f'<details class="warning" data-search-exclude><summary>{title}</summary><ul>{items}</ul></details>'
    return html


def notice(message: Text) -> str:
    return f'<div class="admonition warning"><p>{escape(str(message))}</p></div>'


def audit_page(findings: list[Finding], problems: list[Problem], tally: Text, linker: Linker) -> str:
    caution = Text(
        "An operator may borrow another's code, so a finding is a prompt to look.",
        "算子可能复用其他算子的代码，因此检查结果只是提示，请核实后再修改。",
    )
    groups = report.grouped(findings)
    overview = (
        [
            f"<code>{link(f'#{rule}' if rule in groups else None, rule)}</code>",
            str(title),
            str(len(groups.get(rule, ()))),
        ]
        for rule, title in RULES.items()
    )
    parts = [
        f'<h1 id="audit">{AUDIT_TITLE}</h1><p>{tally + Text(" ", "") + caution}</p>',
        _table([Text("Rule", "规则"), Text("Looks for", "检查内容"), Text("Findings", "数量")], overview),
    ]
    where, what = Text("File and line", "文件与行号"), Text("Finding", "问题")
    for rule, group in groups.items():
        parts.append(f'<h2 id="{rule}">{RULES[rule]} <small>({len(group)})</small></h2>')
        parts.append(_table([_OPERATOR, where, what], (_finding_cells(finding, linker) for finding in group)))
    if problems:
        title = Text("Faults in the pages", "页面中的错误")
        cells = ([_problem_link(problem, linker), escape(str(problem.message))] for problem in problems)
        parts += [f'<h2 id="pages">{title} <small>({len(problems)})</small></h2>', _table([where, what], cells)]
    return f'<div class="av-audit">{"".join(parts)}</div>'


def _row_href(row: Row, linker: Linker) -> str | None:
    path = row.folder if row.folder in linker.pages else row.target
    return linker.href(path, HOME) if path else None


def _filter(rows: list[TableRow], key: str, label: Text, names: dict[str, Text]) -> Filter:
    counts = Counter(value for row in rows for value in set(row.tags[key]) if value)
    return Filter(key, label, {value: f"{names.get(value, value)} ({counts[value]})" for value in sorted(counts)})


def _finding_cells(finding: Finding, linker: Linker) -> list[str]:
    page = linker.pages.get(finding.folder)
    message = escape(str(finding.message))
    if finding.row:
        message += (
            f"<details><summary>{Text('Row to paste', '可粘贴的行')}</summary>"
            f'<div class="highlight"><pre><code>{escape(finding.row)}</code></pre></div></details>'
        )
    place = finding.place.removeprefix(f"{finding.folder}/")
    return [
        link(page and relative(page, AUDIT), finding.folder),
        link(linker.source(finding.file, finding.line), place),
        message,
    ]


def _problem_link(problem: Problem, linker: Linker) -> str:
    return link(relative(linker.pages[problem.file], AUDIT), problem.place)


def _table(headers: list[Text], rows: Iterable[list[str]]) -> str:
    head = "".join(f"<th>{header}</th>" for header in headers)
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>" for cells in rows)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
