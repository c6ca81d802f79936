"""The rows of a TTK table, as TTK or a spreadsheet saves it."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from ascendviz.core.errors import CaseError, UnusableError, quoted
from ascendviz.core.text import Text
from ascendviz.files.cells import too_long

KERNEL_COLUMNS = ("op_name", "input_shapes", "input_dtypes")
ACLNN_COLUMNS = ("api_name", "tensor_view_shapes", "tensor_dtypes")
_FREE_TEXT = ("remark", "network_name")
_KNOWN = {
    *KERNEL_COLUMNS,
    *ACLNN_COLUMNS,
    *_FREE_TEXT,
    *("testcase_name", "attributes", "input_data_ranges", "precision_tolerances", "absolute_precision"),
    *("is_enabled", "soc_series", "priority", "dump_file_prefix", "output_shapes", "output_dtypes"),
    *(f"{side}_{what}" for side in ("input", "output") for what in ("formats", "ori_shapes", "ori_formats")),
    *("output_inplace_indexes", "output_shape_unknown_indexes", "output_tensor_indexes"),
    *(f"manual_{what}_binaries" for what in ("input", "golden", "tensor")),
    *("tensor_formats", "tensor_storage_shapes", "tensor_view_strides", "tensor_view_offsets"),
    *("scalar_dtypes", "scalar_data_ranges"),
}
_BY_LETTERS = {name.replace("_", ""): name for name in _KNOWN}
_PROFILED = re.compile(r"(Duration|Total Time) ?\(us\)", re.IGNORECASE)
_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 100  # lines
_LINES_PER_ROW = 200
_DECIMAL_COMMA = re.compile(r"\d+,\d+(e[+-]?\d+)?", re.IGNORECASE)
_Record = tuple[int, list[str] | CaseError]  # a row's first line, and its cells


class NoHeaderError(UnusableError):
    """A table of something other than cases."""


class ProfileError(NoHeaderError):
    """A profiler's table."""


@dataclass(frozen=True)
class Row:
    line: int
    cells: Mapping[str, str]  # the known columns that are not empty
    error: CaseError | None = None


@dataclass(frozen=True)
class Table:
    columns: list[str]  # a known one by its proper name
    rows: list[Row]
    notes: list[Text]


def parse_table(path: Path, text: str) -> Table:
    if "\0" in text[:100]:
        message = Text(
            f"{path} is not text, or is UTF-16 with no byte-order mark. Save it as CSV; a workbook must end in .xlsx.",
            f"{path} 不是文本，或是不带字节序标记的 UTF-16。请另存为 CSV；工作簿应以 .xlsx 结尾。",
        )
        raise NoHeaderError("file", message)
    lines = io.StringIO(text, newline=None).readlines()
    start, separator, columns = _header(path, lines)
    return _table(path, columns, _records(lines, start + 1, separator), separator)


def parse_sheet(path: Path, content: bytes, sheet: str | None) -> Table:
    from ascendviz.files.workbooks import sheet_rows  # openpyxl is slow to import.

    records = sheet_rows(path, content, sheet)
    for place, (_, cells) in enumerate(records[:_HEADER_WITHIN]):
        if _is_header(columns := list(map(_column, cells))):
            # A sheet has no quoting to go wrong, so a cell beyond the header is only someone's jotting.
            return _table(path, columns, ((line, row[: len(columns)]) for line, row in records[place + 1 :]), None)
    error = _no_header(path, [",".join(cells) for _, cells in records[:_HEADER_WITHIN]])
    advice = Text(
        " Only the first sheet is read, unless sheet= (--sheet) names another.",
        "除非用 sheet=（--sheet）另行指定，否则只读取第一个工作表。",
    )
    raise NoHeaderError("file", error.message + advice) if sheet is None else error


def refuse_profile(path: Path, lines: Sequence[str]) -> None:
    if any(_PROFILED.search(line) and "input_dtypes" not in line for line in lines[:_HEADER_WITHIN]):
        message = Text(
            f"{path} is a profiler table, not a file of cases: it records times, but no attributes. "
            "Open it with `ascendviz profile` or av.profile.",
            f"{path} 是性能分析（profiler）表，不是用例文件：它记录了耗时，但没有属性。"
            "请用 `ascendviz profile` 或 av.profile 打开。",
        )
        raise ProfileError("file", message)


def _table(path: Path, columns: list[str], records: Iterable[_Record], separator: str | None) -> Table:
    _check_columns(path, columns)
    rows = []
    for line, cells in records:
        if isinstance(cells, CaseError):
            rows.append(Row(line, {}, cells))
        elif any(cells) and not _is_header(list(map(_column, cells))):  # tables that were joined repeat it
            rows.append(_row(line, columns, cells, separator))
    return Table(columns, rows, list(_unknown_columns(columns)))


def _column(heading: str) -> str:
    return _BY_LETTERS.get(re.sub(r"[\W_]", "", heading.lower()), heading)


def _is_header(columns: list[str]) -> bool:
    """A profiler's Op Name and Input Shapes would pass for TTK's columns, but for the durations beside them."""
    return len(_KNOWN.intersection(columns)) >= 2 and ("input_dtypes" in columns or not _PROFILED.search(str(columns)))


def _header(path: Path, lines: list[str]) -> tuple[int, str, list[str]]:
    """The header is the first line that names known columns; that settles the separator too."""
    for number, line in enumerate(lines[:_HEADER_WITHIN]):
        for separator in _SEPARATORS:
            _, cells = next(_records([line], 0, separator))
            if isinstance(cells, list) and _is_header(columns := list(map(_column, cells))):
                return number, separator, columns
    raise _no_header(path, lines)


def _no_header(path: Path, lines: Sequence[str]) -> NoHeaderError:
    refuse_profile(path, lines)
    kernel, aclnn = ", ".join(KERNEL_COLUMNS), ", ".join(ACLNN_COLUMNS)
    message = Text(
        f"{path} has no TTK header in its first {_HEADER_WITHIN} lines. A header names {kernel}, or else {aclnn}.",
        f"{path} 的前 {_HEADER_WITHIN} 行中没有 TTK 表头。表头应包含 {kernel}，或者 {aclnn}。",
    )
    return NoHeaderError("file", message)


def _check_columns(path: Path, columns: list[str]) -> None:
    for name in sorted(_KNOWN.intersection(columns)):
        if columns.count(name) > 1:
            message = Text(f"{path} has the column {name} twice; remove one.", f"{path} 的 {name} 列重复；请删去一列。")
            raise UnusableError(name, message)
    for name in ACLNN_COLUMNS if "api_name" in columns else KERNEL_COLUMNS:
        if name not in columns:
            message = Text(f"{path} has no column {name}.", f"{path} 缺少 {name} 列。")
            if "stc_inputs" in columns:
                message += Text(
                    " It has TTK's legacy layout (stc_inputs), which is not read.",
                    "它是 TTK 的旧版格式（stc_inputs），不受支持。",
                )
            raise UnusableError(name, message)


def _unknown_columns(columns: list[str]) -> Iterator[Text]:
    for name in dict.fromkeys(columns):
        if name and name not in _KNOWN:
            note = Text(f"The column {quoted(name)} is ignored.", f"已忽略 {quoted(name)} 列。")
            for match in get_close_matches(name[:100].lower(), _KNOWN.difference(columns), 1, cutoff=0.85):
                note += Text(f" Did you mean {match!r}?", f"是否想用 {match!r}？")
            yield note


def _records(lines: list[str], start: int, separator: str) -> Iterator[_Record]:
    """A cell may span lines, but a quote that is never closed spoils only its own."""
    while start < len(lines):
        reader = csv.reader(lines[start : start + _LINES_PER_ROW], delimiter=separator, skipinitialspace=True)
        try:
            cells = next(reader)
            if reader.line_num > 1:
                spanned = lines[start : start + reader.line_num]
                next(csv.reader(spanned, delimiter=separator, skipinitialspace=True, strict=True))
        except csv.Error:
            unclosed = Text("A double quote is never closed.", "有一个双引号没有闭合。")
            yield start + 1, CaseError("row", unclosed) if reader.line_num > 1 else too_long("row")
            start += 1
        else:
            yield start + 1, [cell.strip() for cell in cells]
            start += reader.line_num


def _row(line: int, columns: list[str], cells: list[str], separator: str | None) -> Row:
    named = {name: cell for name, cell in zip(columns, cells, strict=False) if cell and name in _KNOWN}
    # Where commas do not separate cells, a spreadsheet writes 1e-08 as 1,00E-08.
    if separator != "," and _DECIMAL_COMMA.fullmatch(named.get("absolute_precision", "")):
        named["absolute_precision"] = named["absolute_precision"].replace(",", ".")
    ends_in_words = columns[-1] in _FREE_TEXT or columns[-1] not in _KNOWN
    if any(cells[len(columns) :]) and not ends_in_words:
        message = Text(
            f"The row has {len(cells)} cells and the header {len(columns)}; "
            f"put double quotes around any cell that holds a {separator!r}.",
            f"该行有 {len(cells)} 个单元格，而表头只有 {len(columns)} 列；含有 {separator!r} 的单元格请加上双引号。",
        )
        return Row(line, named, CaseError("row", message))
    return Row(line, named)
