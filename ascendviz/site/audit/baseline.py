"""Findings that a repository has accepted: the saved output of `ascendviz audit --json`."""

import json
from dataclasses import dataclass
from pathlib import Path

from ascendviz.core.errors import UnusableError, quoted
from ascendviz.core.text import Text
from ascendviz.site.audit.findings import RULES, Finding

_HOW = Text(
    " Make a baseline with `ascendviz audit CHECKOUT --json > FILE`, in UTF-8.",
    "请用 `ascendviz audit CHECKOUT --json > FILE` 生成基线文件（UTF-8 编码）。",
)


@dataclass(frozen=True)
class Baseline:
    """Lines and messages play no part, so edits elsewhere and a change of language make nothing new."""

    subjects: dict[tuple[str, str], set[str]]  # by (rule, folder); an empty set accepts every subject

    @classmethod
    def read(cls, path: Path) -> "Baseline":
        if not path.exists():
            raise UnusableError("baseline", Text(f"{path} does not exist.", f"{path} 不存在。") + _HOW)
        subjects: dict[tuple[str, str], set[str]] = {}
        for number, line in enumerate(path.read_text("utf-8-sig", "replace").split("\n"), start=1):
            if not line.strip():
                continue
            try:
                entry = json.loads(line)
                RULES[entry["rule"]]
                subjects.setdefault((entry["rule"], entry["dir"]), set()).update(entry.get("subjects", ()))
            except (ValueError, KeyError, TypeError, RecursionError):
                message = Text(
                    f"{path}, line {number}: {quoted(line)} is not a finding with a rule and a dir.",
                    f"{path} 第 {number} 行：{quoted(line)} 不是含有 rule 和 dir 的检查结果。",
                )
                raise UnusableError("baseline", message + _HOW) from None
        return cls(subjects)

    def accepts(self, finding: Finding) -> bool:
        known = self.subjects.get((finding.rule, finding.folder))
        return known is not None and (not known or known.issuperset(finding.subjects))
