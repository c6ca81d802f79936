"""Case tables of TTK, CANN's test runner: reading them, and writing cases as rows."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from ascendviz.core.case import Case, Tensor, as_json
from ascendviz.core.errors import CaseError, quoted
from ascendviz.core.parsing import boolean
from ascendviz.core.text import Text
from ascendviz.files import ttk_columns as columns
from ascendviz.files.entries import CaseFile, Entry
from ascendviz.files.table import Row, parse_table
from ascendviz.files.ttk_rows import RowReader
from ascendviz.operators.planning import plan_of
from ascendviz.operators.registry import lookup

_SERIES = "ascend950"
_WRITTEN = (
    *("testcase_name", "op_name", "input_shapes", "input_dtypes", "input_formats"),
    *("output_shapes", "output_dtypes", "output_formats", "attributes", "soc_series", "remark"),
)


def read_table(path: Path, content: bytes) -> CaseFile:
    table = parse_table(path, content)
    entries: list[Entry] = []
    uses: Counter[str] = Counter()
    for number, row in enumerate(table.rows, 1):
        name = stated = row.cells.get("testcase_name", f"auto_testcase_name_{number}")
        while name in uses:
            uses[stated] += 1
            name = f"{stated}_{uses[stated]}"
        uses[name] = 1
        entry = _entry(name, row, path.parent, is_aclnn="api_name" in table.columns)
        if name != stated:
            note = Text(
                f"The name {quoted(stated)} is taken, so this case is {quoted(name)}.",
                f"名称 {quoted(stated)} 重复，此用例改名为 {quoted(name)}。",
            )
            entry = replace(entry, notes=(*entry.notes, note))
        entries.append(entry)
    remarks = [] if entries else [Text(f"{path.name} has a header, but no rows.", f"{path.name} 只有表头，没有用例。")]
    return CaseFile(path.name, tuple(entries), (*table.notes, *remarks))


def _entry(name: str, row: Row, folder: Path, *, is_aclnn: bool) -> Entry:
    if row.error:
        return Entry(name, row.line, error=row.error)
    reader = RowReader(row.cells, folder)
    try:
        if reason := _why_disabled(row.cells):
            return Entry(name, row.line, error=reason, is_disabled=True)
        case = reader.aclnn_case(name) if is_aclnn else reader.kernel_case(name)
    except CaseError as error:
        return Entry(name, row.line, error=error)
    return Entry(name, row.line, case, notes=tuple(dict.fromkeys(reader.notes)))


def _why_disabled(cells: Mapping[str, str]) -> CaseError | None:
    if not boolean("is_enabled", cells.get("is_enabled", "true").removesuffix(".0")):
        return CaseError("is_enabled", Text("Disabled: is_enabled is false.", "已禁用：is_enabled 为 false。"))
    text = cells.get("soc_series", "")
    listed = [text] if text.startswith("-") else columns.items(cells, "soc_series", bare_words=True)
    series = [str(name).strip().lower() for name in listed]
    wanted = [name for name in series if not name.startswith("-")]
    if f"-{_SERIES}" in series or (wanted and not any(name.startswith(_SERIES) for name in wanted)):
        message = Text(
            f"Disabled on Ascend 950: soc_series is {quoted(text)}.",
            f"不在 Ascend 950 上运行：soc_series 为 {quoted(text)}。",
        )
        return CaseError("soc_series", message)
    return None


def table_text(rows: Iterable[tuple[Case, Text | str]]) -> str:
    """Write cases that plan, each with a remark, as a TTK table in kernel layout."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(_WRITTEN)
    for case, remark in rows:
        operator = lookup(case.op)
        inputs = {port.name: case.inputs[port.name] for port in operator.inputs}
        values = {name: tensor.value for name, tensor in inputs.items() if tensor.value is not None}
        defaults = {attribute.name: attribute.default for attribute in operator.attributes}
        attrs = {name: value for name, value in case.attrs.items() if value is not False or defaults[name]}
        tensors = [*_described(inputs.values()), *_described(plan_of(case).outputs.values())]
        writer.writerow([case.name, operator.folder, *tensors, as_json(values | attrs), ("Ascend950",), remark])
    return text.getvalue()


def _described(tensors: Iterable[Tensor]) -> Iterable[tuple[object, ...]]:
    """Return the shapes, the dtypes and the formats."""
    return zip(*((tensor.shape, tensor.dtype, tensor.format or "ND") for tensor in tensors), strict=True)
