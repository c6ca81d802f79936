"""Files of cases. One bad case does not stop the rest."""

import json
from os import PathLike
from pathlib import Path
from typing import Any

from ascendviz.core.case import Case
from ascendviz.core.errors import CaseError, UnusableError
from ascendviz.core.text import Text
from ascendviz.files.entries import CaseFile, Entry
from ascendviz.files.paths import unreadable
from ascendviz.files.ttk import read_table
from ascendviz.operators.short_form import as_case

MAX_FILE_BYTES = 32 * 2**20
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods", ".et")
_TABLES = (".csv", ".tsv", ".txt")


def load_cases(path: str | PathLike[str]) -> CaseFile:
    """Read a TTK table (.csv), a .json file (one case or a list) or a .jsonl file (one case a line).

    The result is a sequence of cases that also takes a name as its index. Its `skipped` lists the rows that gave no
    case, with their lines, and its `notes` what was ignored or read differently.
    """
    path = Path(path).expanduser()
    suffix = path.suffix.lower()
    if suffix in _WORKBOOKS:
        message = Text(f"{path} is a workbook; save it as CSV UTF-8.", f"{path} 是工作簿；请另存为 CSV UTF-8。")
        raise UnusableError("file", message)
    content = _content(path)
    if suffix in _TABLES:
        return read_table(path, content)
    is_one_list = content.split(b"\n", 1)[0].strip() == b"["
    entries = _from_lines(content) if suffix in (".jsonl", ".ndjson") and not is_one_list else _from_json(path, content)
    remarks = () if entries else (Text(f"{path.name} holds no cases.", f"{path.name} 中没有用例。"),)
    return CaseFile(path.name, tuple(entries), remarks)


def is_case_file(source: str) -> bool:
    """Tell a file from an operator's name, which has no dot."""
    return bool(Path(source).suffix)


def _content(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise unreadable(path, error) from None
    if len(content) > MAX_FILE_BYTES:
        limit = f"{MAX_FILE_BYTES // 2**20} MiB"
        message = Text(
            f"{path} is larger than {limit}, the limit for a file of cases. Split it, or keep values in dumps.",
            f"{path} 超过了用例文件的上限 {limit}。请拆分文件，或把数值放到 dump 文件中。",
        )
        raise UnusableError("file", message)
    return content


def _from_json(path: Path, content: bytes) -> list[Entry]:
    try:
        documents = json.loads(content)
    except (ValueError, RecursionError) as error:
        advice = Text(
            " A file with one case a line must end in .jsonl, and a TTK table in .csv.",
            "每行一个用例的文件应以 .jsonl 结尾，TTK 用例表应以 .csv 结尾。",
        )
        raise UnusableError("file", f"{path}: " + _not_json(error) + advice) from None
    listed = documents if isinstance(documents, list) else [documents]
    return [_entry(document, f"case {number}", None) for number, document in enumerate(listed, 1)]


def _from_lines(content: bytes) -> list[Entry]:
    entries = []
    for number, line in enumerate(content.splitlines(), 1):
        if line.strip():
            try:
                document = json.loads(line)
            except (ValueError, RecursionError) as error:
                entries.append(Entry(f"line {number}", number, error=CaseError("file", _not_json(error))))
            else:
                entries.append(_entry(document, f"line {number}", number))
    return entries


def _not_json(error: Exception) -> Text:
    if isinstance(error, RecursionError):
        return Text("Nested too deeply: a case has at most 4 levels.", "嵌套过深：用例最多只有 4 层。")
    return Text(f"Not JSON: {error}.", f"不是 JSON：{error}。")


def _entry(document: Any, fallback: str, line: int | None) -> Entry:
    name = str(document.get("name") or fallback) if isinstance(document, dict) else fallback
    try:
        case = as_case(Case.from_dict(document))
    except CaseError as error:
        return Entry(name, line, error=error)
    return Entry(name, line, case)
