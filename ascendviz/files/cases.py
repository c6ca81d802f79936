"""Files of cases. One bad case does not stop the rest."""

import io
import json
import os
from os import PathLike
from pathlib import Path
from typing import Any

from ascendviz.core.case import Case
from ascendviz.core.errors import CaseError, UnusableError
from ascendviz.core.text import Text
from ascendviz.files.characters import decoded
from ascendviz.files.entries import CaseFile, Entry, Names
from ascendviz.files.paths import as_path, unreadable
from ascendviz.files.table import parse_sheet, parse_table, refuse_profile
from ascendviz.files.ttk import read_table
from ascendviz.operators.registry import is_known, lookup
from ascendviz.operators.short_form import as_case

MAX_FILE_BYTES = 32 * 2**20
WORKBOOKS = (".xlsx", ".xlsm")
_TABLES = (".csv", ".tsv", ".txt")
_HEAD_BYTES = 2**16
_OTHER_KINDS = {
    (".xls", ".xlsb", ".ods", ".et"): Text(
        " is a kind of workbook that TTK does not read; save it as .xlsx or CSV.",
        " 是 TTK 不支持的工作簿格式；请另存为 .xlsx 或 CSV。",
    ),
    (".onnx",): Text(
        " is an ONNX model, not a file of cases. Give one layer's operator and shapes, or a TTK table.",
        " 是 ONNX 模型，不是用例文件。请给出某一层的算子和形状，或 TTK 用例表。",
    ),
    (".bin", ".npy"): Text(
        " is a dump, not a file of cases. To check it, give it to `ascendviz compare` with --actual.",
        " 是 dump 文件，不是用例文件。如需比对，请通过 --actual 传给 `ascendviz compare`。",
    ),
    (".zip",): Text(
        " is an archive; unpack it, and give its tables or their folder.",
        " 是压缩包；请先解压，再给出其中的用例表或其所在的文件夹。",
    ),
}


def load_cases(path: str | PathLike[str], *, sheet: str | None = None) -> CaseFile:
    """Read a TTK table (.csv or .xlsx), a .json file (one case or a list) or a .jsonl file (one case a line).

    The result is a sequence of cases that also takes a name as its index. Its `skipped` lists the rows that gave no
    case, with their lines, and its `notes` what was ignored or read differently. `sheet` names a workbook's sheet, if
    that is not the first.
    """
    path = as_path(path, "file")
    suffix, content = path.suffix.lower(), _content(path)
    if suffix in WORKBOOKS:
        return read_table(path, parse_sheet(path, content, sheet))
    if sheet is not None:
        message = Text(f"{path} is not a workbook, so it has no sheets.", f"{path} 不是工作簿，没有工作表。")
        raise UnusableError("sheet", message)
    if suffix in _TABLES:
        return read_table(path, parse_table(path, decoded(content)))
    text = decoded(content)
    is_one_list = text.partition("\n")[0].strip() == "["
    entries = _from_lines(text) if suffix in (".jsonl", ".ndjson") and not is_one_list else _from_json(path, content)
    remarks = () if entries else (Text(f"{path.name} holds no cases.", f"{path.name} 中没有用例。"),)
    return CaseFile(path.name, tuple(entries), remarks, (path,))


def is_case_file(source: str) -> bool:
    """Tell a file from an operator's name, which has no dot."""
    return bool(Path(source).suffix)


def is_source(given: object) -> bool:
    """Tell a file or a folder from a case. An operator's name wins over a folder of that name, but ./add does not."""
    if not isinstance(given, str):
        return isinstance(given, PathLike)
    return is_case_file(given) or (not is_known(given) and os.path.lexists(as_path(given)))


def is_table(path: Path) -> bool:
    return path.suffix.lower() in (*_TABLES, *WORKBOOKS)


def _content(path: Path) -> bytes:
    suffix = path.suffix.lower()
    for suffixes, kind in _OTHER_KINDS.items():
        if suffix in suffixes:
            raise UnusableError("file", str(path) + kind)
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise unreadable(path, error) from None
    if len(content) > MAX_FILE_BYTES:
        refuse_profile(path, decoded(content[:_HEAD_BYTES]).splitlines())
        limit = f"{MAX_FILE_BYTES // 2**20} MiB"
        message = Text(
            f"{path} is larger than {limit}, the limit for a file of cases. Split it, or keep values in dumps.",
            f"{path} 超过了用例文件的上限 {limit}。请拆分文件，或把数值放到 dump 文件中。",
        )
        raise UnusableError("file", message)
    return content


def _from_json(path: Path, content: bytes) -> list[Entry]:
    try:
        # The json module reads UTF-16 and UTF-32 itself, even without a byte-order mark.
        documents = json.loads(content if b"\0" in content else decoded(content))
    except (ValueError, RecursionError) as error:
        raise UnusableError("file", f"{path}: " + _not_json(error, is_whole_file=True)) from None
    listed, names = documents if isinstance(documents, list) else [documents], Names()
    return [_entry(document, f"case {number}", None, names) for number, document in enumerate(listed, 1)]


def _from_lines(text: str) -> list[Entry]:
    entries, names = [], Names()
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if line.strip():
            try:
                document = json.loads(line.rstrip().removeprefix("\ufeff"))  # Joined files keep their marks.
            except (ValueError, RecursionError) as error:
                entries.append(Entry(f"line {number}", number, error=CaseError("file", _not_json(error))))
            else:
                entries.append(_entry(document, f"line {number}", number, names))
    return entries


def _not_json(error: Exception, *, is_whole_file: bool = False) -> Text:
    if isinstance(error, RecursionError):
        return Text("Nested too deeply: a case has at most 4 levels.", "嵌套过深：用例最多只有 4 层。")
    message = Text(f"Not JSON: {error}.", f"不是 JSON：{error}。")
    if not isinstance(error, json.JSONDecodeError):
        return message
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if not error.doc.strip():
        return Text("The file is empty.", "文件为空。")
    if before.endswith(",") and after.startswith(("]", "}")):
        return message + Text(" Remove the comma before the closing bracket.", "请删去右括号之前的逗号。")
    if after.startswith(("//", "/*", "#", "`")):
        return message + Text(" JSON allows no comments or code fences.", "JSON 不允许注释或代码围栏。")
    advice = Text(
        " A file with one case a line must end in .jsonl, and a TTK table in .csv or .xlsx.",
        "每行一个用例的文件应以 .jsonl 结尾，TTK 用例表应以 .csv 或 .xlsx 结尾。",
    )
    return message + advice if is_whole_file else message


def _entry(document: Any, fallback: str, line: int | None, names: Names) -> Entry:
    name = str(document.get("name") or fallback) if isinstance(document, dict) else fallback
    try:
        case = as_case(Case.from_dict(document))
    except CaseError as error:
        return names.unique(Entry(name, line, error=error), "case")
    return names.unique(Entry(name, line, case), lookup(case.op).folder)
