"""Finds the table in a profiling folder, and reads it from the disk."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

from ascendviz.analysis.progress import with_progress
from ascendviz.core.errors import UnusableError
from ascendviz.core.platform import Platform
from ascendviz.core.text import Text
from ascendviz.files.characters import decoded, encoding_of
from ascendviz.files.paths import unreadable
from ascendviz.profiles.header import HEADER_WITHIN, Header, header_in
from ascendviz.profiles.ranking import Ranking
from ascendviz.profiles.tally import PIECE_BYTES, Tally, check_size

_HEAD_BYTES = 2**16
_EXPORT = re.compile(r"op_summary_(?:slice_(\d+)_)?(\d+)\.csv")

_NO_TABLE = Text(
    "{path} holds no kernel_details.csv or op_summary_*.csv. If the run was exported only as a database, export it as "
    "text: export_type=ExportType.Text in torch_npu, or msprof --export=on.",
    "{path} 中没有 kernel_details.csv 或 op_summary_*.csv。如果只导出了数据库，请导出为文本："
    "在 torch_npu 中使用 export_type=ExportType.Text，或运行 msprof --export=on。",
)
_SEVERAL = Text(
    "The folder holds {count} tables, and only {read} was read. For another, such as {other}, give its path.",
    "该目录中有 {count} 张表，只读取了 {read}。如需读取其他表（例如 {other}），请给出它的路径。",
)
_ONE_SLICE = Text(
    "This is one slice of a longer table. To read all of it, give the folder.",
    "这只是一张长表的一个分片。如需读取整张表，请给出所在目录。",
)


def read_profile(path: Path, platform: Platform | None) -> Ranking:
    try:
        files, notes = _chosen(path)
        size = sum(file.stat().st_size for file in files)
        check_size(str(path), size)
        tally = Tally()
        steps = chain.from_iterable(_read(file, tally) for file in files)
        for _ in with_progress(steps, -(-size // PIECE_BYTES), Text("Reading, in MiB", "正在读取（MiB）")):
            pass
    except OSError as error:
        raise unreadable(Path(error.filename or path), error) from None
    name = path.resolve().name if path.is_dir() else path.name
    return Ranking.of(name, tally, platform, _cube_cores(files[0]), notes)


def _read(path: Path, tally: Tally) -> Iterator[None]:
    with path.open("rb") as file:
        piece = file.read(PIECE_BYTES)
        tally.begin(path.name, encoding_of(piece.rpartition(b"\n")[0] or piece))
        while piece:
            tally.feed(piece)
            yield
            piece = file.read(PIECE_BYTES)
    tally.end()


def header_of(path: Path) -> Header | None:
    with suppress(OSError), path.open("rb") as file:
        lines = decoded(file.read(_HEAD_BYTES)).splitlines()[:HEADER_WITHIN]
        return next(filter(None, map(header_in, lines)), None)
    return None


def _chosen(path: Path) -> tuple[list[Path], list[Text]]:
    if not path.is_dir():
        return [path], [_ONE_SLICE] if path.name.startswith("op_summary_slice_") else []
    tables = _tables(path)
    if not tables:
        raise UnusableError("file", _NO_TABLE.format(path=str(path)))
    names = [table[0].relative_to(path).as_posix() for table in tables]
    return tables[0], [_SEVERAL.format(count=len(tables), read=names[0], other=other) for other in names[1:2]]


def _tables(folder: Path) -> list[list[Path]]:
    """List each table's files. Users rename them, so go by the header."""
    found = {
        path: header
        for path in sorted(folder.rglob("*.[cC][sS][vV]"), key=_naturally)
        if path.is_file() and not any(part.startswith((".", "OPPROF_")) for part in path.relative_to(folder).parts)
        if (header := header_of(path))
    }
    # torch_npu makes its table from msprof's, which stays in the same run's folder.
    runs = {path.parent.parent for path in found if path.parent.name == "ASCEND_PROFILER_OUTPUT"}
    tables = [[path] for path, header in found.items() if not header.is_msprof]
    exports: dict[Path, list[tuple[int, int, Path]]] = defaultdict(list)
    for path, header in found.items():
        if header.is_msprof and runs.isdisjoint(path.parents):
            if match := _EXPORT.fullmatch(path.name):
                exports[path.parent].append((int(match[2]), int(match[1] or -1), path))
            else:
                tables.append([path])
    return tables + [_newest(files) for files in exports.values()]


def _newest(files: list[tuple[int, int, Path]]) -> list[Path]:
    """Of (timestamp, slice, path), take the last export. One export's slices may differ in their timestamps."""
    _, last_slice, last = max(files)
    by_slice = {number: path for _, number, path in sorted(files) if number >= 0}
    return [last] if last_slice < 0 else [by_slice[number] for number in sorted(by_slice)]


def _naturally(path: Path) -> list[str]:
    return [re.sub(r"\d+", lambda digits: digits[0].zfill(24), part) for part in path.parts]


def _cube_cores(table: Path) -> int | None:
    """Ask the raw data of the table's own run, if it was kept."""
    for folder in list(table.absolute().parents)[:3]:
        if folder.name.startswith("PROF_") or folder.name.endswith("_ascend_pt"):
            for info in sorted(chain(folder.glob("device_*/info.json.*"), folder.glob("PROF_*/device_*/info.json.*"))):
                with suppress(OSError, ValueError, LookupError, TypeError):
                    return int(json.loads(info.read_bytes())["DeviceInfo"][0]["ai_core_num"])
    return None
