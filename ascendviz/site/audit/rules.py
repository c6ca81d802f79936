"""The twelve rules."""

import re
from collections.abc import Collection, Iterator
from functools import cache, partial

from ascendviz.core.errors import quoted
from ascendviz.core.text import Text, counted, joined
from ascendviz.site.audit import dtypes
from ascendviz.site.audit.checkout import Checkout
from ascendviz.site.audit.evidence import FOLDERS, Evidence, gather
from ascendviz.site.audit.findings import RULES, Finding
from ascendviz.site.audit.new_row import line_after, new_row, summary
from ascendviz.site.audit.op_list import FLAGS, Row

_COMMA = Text(", ", "、")


def audit(checkout: Checkout, rows: list[Row], rules: Collection[str] = RULES) -> list[Finding]:
    """Return the findings in the order of the rules, then of the files."""
    evidence = cache(partial(gather, checkout))
    found = list(_duplicates(rows))
    for row in rows:
        found += [*_link(checkout, row), *_names(row), *_cells(row)]
        if row.folder and checkout.is_folder(row.folder):
            found += [*_flags(row, evidence(row.folder)), *_unit(row, evidence(row.folder))]
    listed = {row.folder for row in rows}
    for folder in checkout.operators:
        readme = f"{folder}/README.md"
        if folder not in listed:
            found.append(_no_row(checkout, folder, evidence(folder), rows))
        if not checkout.is_file(readme):
            message = Text("The folder has no README.md.", "目录中没有 README.md。")
            found.append(Finding("no_readme", folder, readme, None, message))
        elif "dtype" in rules:
            found += _dtypes(checkout, folder, evidence(folder))
    order = list(RULES)
    return sorted(
        (finding for finding in found if finding.rule in rules),
        key=lambda finding: (order.index(finding.rule), finding.file, finding.line or 0, finding.folder),
    )


def _at(row: Row, rule: str, message: Text, *subjects: str) -> Finding:
    return Finding(rule, row.owner, row.file, row.line, message, subjects)


def _no_row(checkout: Checkout, folder: str, evidence: Evidence, rows: list[Row]) -> Finding:
    description, line = summary(checkout.skim(f"{folder}/README.md")), line_after(folder, rows)
    message = Text("The list has no row for it. ", "列表中没有这个算子。")
    if line:
        message += Text(f"Its place is before line {line}.", f"应插在第 {line} 行之前。")
    else:
        message += Text("Its place is at the end of the table.", "应加在表格末尾。")
    if not description:
        message += Text(" Its description is still to be written.", "说明仍需补写。")
    row = new_row(folder, evidence, description, rows, checkout.op_list)
    return Finding("no_row", folder, checkout.op_list, None, message, row=row)


def _link(checkout: Checkout, row: Row) -> Iterator[Finding]:
    if row.href is None:
        yield _at(row, "dead_link", Text("The row has no link to a README.", "该行没有指向 README 的链接。"))
    elif row.target is None:
        href = quoted(row.href)
        yield _at(row, "dead_link", Text(f"{href} leads out of the repository.", f"{href} 指向仓库之外。"))
    elif checkout.is_folder(row.target):
        message = Text(
            f"The link leads to a folder; point it at {row.target}/README.md.",
            f"链接指向目录；请改为指向 {row.target}/README.md。",
        )
        yield _at(row, "link_to_directory", message)
    elif not checkout.is_file(row.target):
        message = Text(f"The link's target {row.target} is missing.", f"链接目标 {row.target} 不存在。")
        yield _at(row, "dead_link", message)
    elif row.folder is None:
        message = Text(f"{row.target} is in no operator folder.", f"{row.target} 不在任何算子目录中。")
        yield _at(row, "dead_link", message)


def _duplicates(rows: list[Row]) -> Iterator[Finding]:
    earlier: dict[str, list[int]] = {}
    for row in rows:
        if row.folder:
            lines = earlier.setdefault(row.folder, [])
            if lines:
                message = Text(f"Line {lines[0]} already has a row for it.", f"第 {lines[0]} 行已列出该目录。")
                yield _at(row, "duplicate_row", message, f"row {len(lines) + 1}")
            lines.append(row.line)


def _names(row: Row) -> Iterator[Finding]:
    if row.folder is None:
        return
    category, *_, name = row.folder.split("/")
    if (text := row.cells["name"]) != name:
        message = Text(
            f"The link says {quoted(text)} but leads into {name}.", f"链接文字为 {quoted(text)}，却指向 {name}。"
        )
        yield _at(row, "name_mismatch", message, text)
    if (cell := row.cells.get("category", category)) != category:
        message = Text(
            f"The category cell says {quoted(cell)} but the link leads into {category}.",
            f"算子分类写的是 {quoted(cell)}，链接却指向 {category}。",
        )
        yield _at(row, "category_mismatch", message, cell)


def _cells(row: Row) -> Iterator[Finding]:
    if row.cell_count != len(row.columns):
        message = Text(
            f"The row has {counted(row.cell_count, 'cell')}; it must have {len(row.columns)}.",
            f"该行有 {row.cell_count} 个单元格，应为 {len(row.columns)} 个。",
        )
        yield _at(row, "cell_count", message)
    if "description" not in row.cells:
        return
    blank: dict[str, Text | str] = {flag: flag for flag in FLAGS if flag in row.cells and row.flag(flag) is None}
    for flag in blank:
        if cell := row.cells[flag]:
            blank[flag] += Text(f" ({quoted(cell)} is no tick or cross)", f"（{quoted(cell)} 不是对勾或叉号）")
    if not row.cells["description"]:
        blank["description"] = Text("description", "说明")
    if blank:
        message = Text("Not filled in: ", "未填写：") + joined(_COMMA, blank.values()) + Text(".", "。")
        yield _at(row, "blank", message, *blank)


def _flags(row: Row, evidence: Evidence) -> Iterator[Finding]:
    for flag in FLAGS:
        if row.flag(flag) is False and (proof := evidence.proof(flag)):
            message = Text(f"{flag} is marked no, but {proof} exists.", f"{flag} 标为不支持，但存在 {proof}。")
            yield _at(row, "flag", message, f"{flag} no")
        elif row.flag(flag) and not evidence.allows(flag):
            places = joined(Text(" or ", " 或 "), FOLDERS[flag])
            message = Text(
                f"{flag} is marked yes, but there is no file in {places.en}",
                f"{flag} 标为支持，但 {places.zh} 下没有文件",
            )
            if flag == "op_api":
                message += Text(
                    ", no docs/aclnn*.md and no ACLNNTYPE aclnn", "，也没有 docs/aclnn*.md 或 ACLNNTYPE aclnn"
                )
            yield _at(row, "flag", message + Text(".", "。"), f"{flag} yes")


def _unit(row: Row, evidence: Evidence) -> Iterator[Finding]:
    cell = row.cells.get("unit", "")
    for unit, source in evidence.units().items():
        if cell and unit.lower() not in cell.lower():
            message = Text(
                f"The unit {quoted(cell)} lacks {unit}, but {source} exists.",
                f"执行硬件单元 {quoted(cell)} 未包含 {unit}，但存在 {source}。",
            )
            yield _at(row, "unit", message, unit)


def _dtypes(checkout: Checkout, folder: str, evidence: Evidence) -> Iterator[Finding]:
    definitions = [file for file in evidence.files if re.fullmatch(r"op_host/[^/]*_def\.cpp", file)]
    if len(definitions) != 1:
        return
    readme = f"{folder}/README.md"
    for gap in dtypes.gaps(checkout.skim(f"{folder}/{definitions[0]}"), checkout.skim(readme)):
        missing = joined(_COMMA, gap.missing)
        message = Text(
            f"{gap.tensor} takes {missing.en} in {definitions[0]}, but not in the README.",
            f"{definitions[0]} 中 {gap.tensor} 支持 {missing.zh}，README 中却未列出。",
        )
        subjects = tuple(f"{gap.tensor} {dtype}" for dtype in gap.missing)
        yield Finding("dtype", folder, readme, gap.line, message, subjects)
