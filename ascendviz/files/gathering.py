"""The cases of several files, or of all the TTK tables in a checkout."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from ascendviz.core.errors import CaseError, UnusableError
from ascendviz.core.text import Text, counted
from ascendviz.files.cases import WORKBOOKS, is_table, load_cases
from ascendviz.files.entries import CaseFile, Entry
from ascendviz.files.paths import as_path
from ascendviz.files.table import NoHeaderError, ProfileError
from ascendviz.files.ttk import UNNAMED
from ascendviz.files.ttk_rows import NotCoveredError


def gather_cases(sources: Sequence[str | PathLike[str]], *, sheet: str | None = None) -> CaseFile:
    """Among several files, one that cannot be read becomes an entry with its error, and stops no other."""
    paths = list({os.path.realpath(path): path for path in map(as_path, sources)}.values())
    if len(paths) == 1 and not os.path.isdir(paths[0]):  # noqa: PTH112
        return load_cases(paths[0], sheet=sheet)
    files: list[CaseFile] = []
    taken: dict[str, Path] = {}
    for path in paths:
        if os.path.isdir(path):  # noqa: PTH112
            files.append(_from_folder(path))
            continue
        try:
            file = _placed(load_cases(path, sheet=sheet if path.suffix.lower() in WORKBOOKS else None))
        except UnusableError as error:
            file = _failed(path, error)
        files.append(replace(file, entries=tuple(_without_repeats(file, taken))) if is_table(path) else file)
    return _joined(", ".join(map(str, paths)), files)


def _from_folder(folder: Path) -> CaseFile:
    """TTK runs each operator's tables by themselves, so here two tables may use the same name."""
    files, profiles = [], []
    for path in _tables_in(folder):
        try:
            files.append(_placed(load_cases(path)))
        except ProfileError as error:
            profiles.append(error)
        except UnusableError as error:
            if path.name.startswith("ttk_") or not isinstance(error, NoHeaderError):
                files.append(_failed(path, CaseError(error.field, error.message)))
    if not files:
        message = Text(
            f"{folder} holds no TTK table (.csv or .xlsx). Give .json and .jsonl files by name.",
            f"{folder} 中没有 TTK 用例表（.csv 或 .xlsx）。.json 和 .jsonl 文件请直接给出文件名。",
        )
        raise profiles[0] if profiles else UnusableError("file", message)
    whole = _joined(str(folder), files)
    others = Counter(entry.error.name for entry in whole.entries if isinstance(entry.error, NotCoveredError))
    remark = Text(
        f"{folder}: left out {counted(others.total(), 'row')} of {counted(len(others), 'operator')} "
        "that ascendviz does not cover.",
        f"{folder}：已略去 ascendviz 不支持的 {len(others):,} 个算子，共 {others.total():,} 行。",
    )
    kept = tuple(entry for entry in whole.entries if not isinstance(entry.error, NotCoveredError))
    return replace(whole, entries=kept, remarks=(*whole.remarks, *[remark] * bool(others)))


def _tables_in(folder: Path) -> Iterator[Path]:
    """Pass over hidden folders, such as .git, and the lock files that Excel keeps beside an open workbook."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        paths = (Path(parent, name) for name in sorted(names) if not name.startswith((".", "~$")))
        yield from (path for path in paths if path.suffix.lower() in (".csv", *WORKBOOKS) and path.is_file())


def _placed(file: CaseFile) -> CaseFile:
    """Say in each entry and remark which file it comes from. A file with no row of ours needs no remarks."""
    (path,) = file.paths
    is_foreign = bool(file.entries) and all(isinstance(entry.error, NotCoveredError) for entry in file.entries)
    remarks = () if is_foreign else tuple(str(path) + Text(": ", "：") + remark for remark in file.remarks)
    return replace(file, entries=tuple(replace(entry, file=path) for entry in file.entries), remarks=remarks)


def _failed(path: Path, error: CaseError) -> CaseFile:
    return CaseFile(path.name, (Entry(path.name, None, error=error, file=path),), paths=(path,))


def _without_repeats(file: CaseFile, taken: dict[str, Path]) -> Iterator[Entry]:
    """TTK skips a case whose name an earlier table has."""
    for entry in file.entries:
        takes_name = entry.case and not entry.name.startswith(UNNAMED)
        if takes_name and (first := taken.setdefault(entry.name, file.paths[0])) != file.paths[0]:
            message = Text(
                f"Skipped, as TTK does: {first} has a case of this name.", f"与 TTK 一样跳过：{first} 中已有同名用例。"
            )
            entry = replace(entry, case=None, error=CaseError("testcase_name", message), is_disabled=True)
        yield entry


def _joined(name: str, files: Sequence[CaseFile]) -> CaseFile:
    return CaseFile(
        name,
        tuple(entry for file in files for entry in file.entries),
        tuple(remark for file in files for remark in file.remarks),
        tuple(path for file in files for path in file.paths),
    )
