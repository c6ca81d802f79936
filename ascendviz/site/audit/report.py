"""Findings as text for a terminal."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from ascendviz.core.text import Text, counted, joined
from ascendviz.site.audit.findings import RULES, Finding


def grouped(findings: list[Finding]) -> dict[str, list[Finding]]:
    return {rule: list(group) for rule, group in groupby(findings, key=lambda finding: finding.rule)}


def lines(findings: list[Finding]) -> Iterator[str]:
    for rule, group in grouped(findings).items():
        yield f"{rule} ({len(group)}): {RULES[rule]}"
        for finding in group:
            owner = "" if finding.file.startswith(f"{finding.folder}/") else f"{finding.folder}: "
            yield printable(f"  {finding.place}: {owner}{finding.message}")
            for line in finding.row.split("\n") if finding.row else ():
                yield printable(line)
        yield ""


def tally(findings: list[Finding], *, rows: int, folders: int, accepted: int | None = None) -> Text:
    """Sum up an audit. `accepted` counts the findings that a baseline hid, if there was one."""
    new = Text("", "") if accepted is None else Text("new ", "新")
    text = Text(
        f"Checked {counted(rows, 'row')} and {counted(folders, 'operator folder')}: "
        + counted(len(findings), f"{new.en}finding"),
        f"已检查 {rows} 行、{folders} 个算子目录：发现 {len(findings)} 个{new.zh}问题",
    )
    if counts := Counter(finding.rule for finding in findings):
        by_rule = joined(Text(", ", "，"), (f"{rule} {count}" for rule, count in counts.items()))
        text += Text(f" ({by_rule.en})", f"（{by_rule.zh}）")
    if accepted is not None:
        text += Text(f"; {accepted} in the baseline", f"；另有 {accepted} 个已在基线中")
    return text + Text(".", "。")


def printable(text: str) -> str:
    """Keep a repository's file names and cells from sending control codes to the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", "\N{REPLACEMENT CHARACTER}", text)
