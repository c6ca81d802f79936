"""The rows of an Excel workbook, as text."""

import io
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import openpyxl

from ascendviz.core.errors import UnusableError, unknown_name
from ascendviz.core.text import Text

MAX_UNPACKED_BYTES = 64 * 2**20
MAX_CELLS = 2_000_000  # Empty cells count too, as a few bytes can place a cell far down or far to the right.


def sheet_rows(path: Path, content: bytes, sheet: str | None) -> list[tuple[int, list[str]]]:
    """Return the rows that are not empty, with their numbers. As in TTK, the default is the first sheet."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise _too_large(path)
        with warnings.catch_warnings(action="ignore"):  # They are about styles and extensions, which are not read.
            return list(_rows(path, content, sheet))
    except UnusableError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise.
        message = Text(
            f"{path} is damaged, protected by a password or not an Excel workbook ({error}). Save it again as .xlsx.",
            f"{path} 已损坏、设有密码或不是 Excel 工作簿（{error}）。请重新另存为 .xlsx。",
        )
        raise UnusableError("file", message) from None


def _rows(path: Path, content: bytes, sheet: str | None) -> Iterator[tuple[int, list[str]]]:
    book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    sheets = {each.title: each for each in book.worksheets}
    if sheet is not None and sheet not in sheets:
        raise UnusableError.of(unknown_name("sheet", Text("sheet", "工作表"), sheet, sheets))
    chosen, cells = book.worksheets[0] if sheet is None else sheets[sheet], 0
    chosen.reset_dimensions()  # Some programs state a wrong size, which would cut the table short.
    for number, values in enumerate(chosen.values, 1):
        if (cells := cells + max(1, len(values))) > MAX_CELLS:
            raise _too_large(path)
        if any(row := ["" if value is None else str(value).strip() for value in values]):
            yield number, row


def _too_large(path: Path) -> UnusableError:
    size = f"{MAX_UNPACKED_BYTES // 2**20} MiB"
    message = Text(
        f"{path} is past the limit for a workbook: {size} unpacked, and {MAX_CELLS:,} cells. Split it.",
        f"{path} 超过了工作簿的上限：解压后 {size}，{MAX_CELLS:,} 个单元格。请拆分文件。",
    )
    return UnusableError("file", message)


def workbook_of(rows: Iterable[Sequence[str]]) -> bytes:
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.worksheets[0].append(row)
    book.save(file)
    return file.getvalue()
