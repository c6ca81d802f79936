"""The twelve rules' names, and what a rule reports."""

from dataclasses import dataclass
from typing import Any

from ascendviz.core.text import Text

RULES = {
    "no_row": Text("Operator folder with no row", "算子目录在列表中没有对应行"),
    "no_readme": Text("Operator folder with no README.md", "算子目录缺少 README.md"),
    "dead_link": Text("Link whose target is missing", "链接目标不存在"),
    "link_to_directory": Text("Link to a folder", "链接指向目录"),
    "duplicate_row": Text("Several rows for one folder", "同一目录有多行"),
    "name_mismatch": Text("Link text that is not the folder's name", "链接文字与目录名不一致"),
    "category_mismatch": Text("Category that is not the link's", "算子分类与链接不一致"),
    "cell_count": Text("Row with too few or too many cells", "单元格过多或过少"),
    "blank": Text("Blank flag or description", "标记或说明为空"),
    "flag": Text("Flag that the files contradict", "标记与目录内容矛盾"),
    "unit": Text("Execution unit left out", "遗漏执行硬件单元"),
    "dtype": Text("Dtype missing from the README (advisory)", "README 遗漏数据类型（仅供参考）"),
}
ADVISORY = frozenset({"dtype"})


@dataclass(frozen=True)
class Finding:
    rule: str
    folder: str
    file: str
    line: int | None  # None when the fault is that something is absent
    message: Text
    subjects: tuple[str, ...] = ()  # what is at fault, in words that outlast edits and languages
    row: str | None = None  # the HTML to paste

    @property
    def place(self) -> str:
        return self.file if self.line is None else f"{self.file}:{self.line}"

    def to_dict(self) -> dict[str, Any]:
        return {
            "rule": self.rule,
            "dir": self.folder,
            "line": self.line,
            "message": str(self.message),
            "file": self.file,
            "subjects": list(self.subjects),
            **({"row": self.row} if self.row else {}),
        }
