"""The coverage of a file of cases, as a report and as TTK rows that fill its gaps."""

import csv
import io
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

from ascendviz.analysis.coverage import SITUATIONS, OperatorCoverage, size_of
from ascendviz.core.arithmetic import INT32_MAX
from ascendviz.core.case import Case
from ascendviz.core.errors import CaseError, UnusableError
from ascendviz.core.findings import stand_in_finding
from ascendviz.core.text import Text, counted, joined
from ascendviz.files.cases import is_source
from ascendviz.files.characters import aligned, printable
from ascendviz.files.entries import CaseFile, Entry
from ascendviz.files.gathering import gather_cases
from ascendviz.files.paths import as_path, write_file
from ascendviz.files.ttk import table_rows
from ascendviz.operators.planning import plan_of
from ascendviz.operators.registry import lookup
from ascendviz.operators.short_form import CaseLike, as_case

_COMMA = Text(", ", "、")


@dataclass(frozen=True, repr=False)
class Coverage:
    """Print it for the report. `examples` reach the missing keys, and `save` writes them as a TTK table."""

    _operators: tuple[OperatorCoverage, ...]
    skipped: tuple[Entry, ...]
    _sources: tuple[Path, ...] = ()

    @classmethod
    def of(cls, entries: Iterable[Entry], sources: tuple[Path, ...] = ()) -> "Coverage":
        by_name: dict[str, OperatorCoverage] = {}
        skipped = []
        for entry in entries:
            try:
                plan = plan_of(entry.case) if entry.case else None
            except CaseError as error:
                plan, entry = None, replace(entry, error=error)
            if plan is None:
                skipped.append(entry)
                continue
            if plan.case.op not in by_name:
                by_name[plan.case.op] = OperatorCoverage.of(lookup(plan.case.op), plan.case.platform)
            by_name[plan.case.op].add(plan)
        return cls(tuple(by_name.values()), tuple(skipped), sources)

    @property
    def examples(self) -> list[Case]:
        return [case for operator in self._operators for case in operator.examples.values()]

    def save(self, path: str | PathLike[str], *, overwrite: bool = False) -> Path:
        """Write `examples` as a TTK table in kernel layout, to a .csv or .xlsx file that was not itself counted."""
        path = as_path(path)
        if any(_is_same_file(path, source) for source in self._sources):
            message = Text(
                f"{path} holds the cases that were counted, and the new rows would replace them. Use another name.",
                f"{path} 正是被统计的用例文件，写入新行会覆盖原有用例。请换一个文件名。",
            )
            raise UnusableError("path", message)
        if path.suffix.lower() not in (".csv", ".txt", "", ".xlsx"):
            message = Text(
                f"Cannot save {path}: a TTK table ends in .csv or .xlsx.",
                f"无法保存 {path}：TTK 用例表应以 .csv 或 .xlsx 结尾。",
            )
            raise UnusableError("path", message)
        if os.path.lexists(path) and not overwrite:
            message = Text(
                f"{path} exists. Use another name, or overwrite=True (--overwrite).",
                f"{path} 已存在。请换一个文件名，或使用 overwrite=True（--overwrite）。",
            )
            raise UnusableError("path", message)
        write_file(path, _content(path, table_rows((case, _remark(case)) for case in self.examples)))
        return path

    def to_dict(self) -> dict[str, Any]:
        """Return the report ready for JSON."""
        return {
            "operators": {each.operator.name: each.to_dict() for each in self._operators},
            "skipped": [
                {"name": e.name, "line": e.line, "message": str(e.error)} | ({"file": str(e.file)} if e.file else {})
                for e in self.skipped
            ],
        }

    def __repr__(self) -> str:
        parts = ["\n".join(map(str, _report(each))) for each in self._operators]
        skipped = [printable(Text("Not counted: ", "未计入：") + entry.problem) for entry in self.skipped]
        return "\n\n".join(filter(None, [*parts, "\n".join(skipped)])) or str(Text("No cases.", "没有用例。"))


def coverage(cases: str | PathLike[str] | Iterable[CaseLike | PathLike[str]], /, **keywords: Any) -> Coverage:
    """Tell which templates, tiling keys, tails and idle cores some cases reach, and which they miss.

    `cases` is a list of cases, a file, a checkout, or a list of files. Keywords, such as `chip`, change each case.
    """
    listed: list[Any] = [cases] if isinstance(cases, str | dict) or not isinstance(cases, Iterable) else list(cases)
    if listed and all(map(is_source, listed)):
        cases = gather_cases(listed)
    if isinstance(cases, CaseFile):
        return Coverage.of((entry.changed(keywords) for entry in cases.entries), cases.paths)
    complete = (as_case(case, **keywords) for case in listed)
    return Coverage.of(Entry(case.name or f"case {number}", None, case) for number, case in enumerate(complete, 1))


def _is_same_file(path: Path, other: Path) -> bool:
    try:
        return path.samefile(other)
    except OSError:
        return False


def _content(path: Path, rows: Iterable[list[str]]) -> bytes:
    if path.suffix.lower() == ".xlsx":
        from ascendviz.files.workbooks import workbook_of  # openpyxl is slow to import.

        return workbook_of(rows)
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().encode()


def _remark(case: Case) -> Text:
    platform = (plan := plan_of(case)).describe_chip()
    remark = f"{plan.template}; tiling key {plan.tiling_key}; " + platform
    if size_of(case) > INT32_MAX:
        remark += Text("; only a tensor this large needs 64-bit indices", "；更小的张量用不到 64 位下标")
    return remark


def _report(covered: OperatorCoverage) -> Iterator[Text | str]:
    operator, keys = covered.operator, len(covered.counts)
    cases, templates = sum(counts["cases"] for counts in covered.counts.values()), len(covered.templates)
    by_template, by_key = templates - len(covered.missing_templates), keys - len(covered.missing_keys)
    if not (tiling := operator.tiling_for(covered.platform)).runs_on(covered.platform.family.name):
        yield stand_in_finding(tiling.families[0], covered.platform).message
    yield Text(
        f"{operator.name}, {counted(cases, 'case')}: {by_template} of {templates} templates, {by_key} of {keys} keys",
        f"{operator.name}，{cases:,} 个用例：覆盖模板 {by_template}/{templates}，key {by_key}/{keys}",
    )
    if (distinct := len({key for _, key in covered.counts})) < keys:
        yield Text(
            f"There are {distinct} different keys; one that two templates share counts for each.",
            f"不同的 key 共有 {distinct} 个；两个模板共用的 key 分别计数。",
        )
    header = [str(words) for words in (Text("template", "模板"), "key", Text("cases", "用例"), *SITUATIONS.values())]
    rows = [
        [template, str(key), *(str(counts[name] or "-") for name in ("cases", *SITUATIONS))]
        for (template, key), counts in covered.counts.items()
    ]
    yield from (f"  {line}" for line in aligned([header, *rows], left=1))
    unreached = [str(key[1]) for key in covered.missing_keys if key not in covered.examples]
    for label, names in (
        (Text("Missing templates: ", "未覆盖的模板："), covered.missing_templates),
        (Text("Missing keys: ", "未覆盖的 key："), [f"{key} ({name})" for name, key in covered.missing_keys]),
        (Text("Missing situations: ", "未覆盖的情形："), [SITUATIONS[name] for name in covered.missing_situations]),
        (Text("No case was found on this chip for: ", "在此芯片上未找到用例的 key："), unreached),
    ):
        if names:
            yield label + joined(_COMMA, names)
