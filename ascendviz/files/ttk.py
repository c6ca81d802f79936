"""Case tables of TTK, CANN's test runner: reading them, and writing cases as rows."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from ascendviz.core.case import Case, Tensor, as_json
from ascendviz.core.errors import CaseError, quoted
from ascendviz.core.operator import snake_case
from ascendviz.core.parsing import boolean
from ascendviz.core.platform import Platform
from ascendviz.core.text import Text
from ascendviz.files import ttk_columns as columns
from ascendviz.files.entries import CaseFile, Entry, Names
from ascendviz.files.table import Row, Table
from ascendviz.files.ttk_rows import RowReader
from ascendviz.operators.planning import plan_of
from ascendviz.operators.registry import lookup

UNNAMED = "auto_testcase_name_"
# TTK's names for the families, the preferred first. In a table, Ascend910B is the Atlas A2.
_SERIES = {"950": "Ascend950", "A3": "Ascend910_93", "A2": "Ascend910B"}
_WRITTEN = (
    *("testcase_name", "op_name", "input_shapes", "input_dtypes", "input_formats"),
    *("output_shapes", "output_dtypes", "output_formats", "attributes", "soc_series", "remark"),
)


def read_table(path: Path, table: Table) -> CaseFile:
    entries, names, is_aclnn = [], Names(), "api_name" in table.columns
    for number, row in enumerate(table.rows, 1):
        entry = _entry(row.cells.get("testcase_name", f"{UNNAMED}{number}"), row, path.parent, is_aclnn=is_aclnn)
        entries.append(names.unique(entry, row.cells.get("api_name" if is_aclnn else "op_name", "case")))
    remarks = [] if entries else [Text(f"{path.name} has a header, but no rows.", f"{path.name} 只有表头，没有用例。")]
    return CaseFile(path.name, tuple(entries), (*table.notes, *remarks), (path,))


def _entry(name: str, row: Row, folder: Path, *, is_aclnn: bool) -> Entry:
    if row.error:
        return Entry(name, row.line, error=row.error)
    reader = RowReader(row.cells, folder)
    try:
        if reason := _why_disabled(row.cells):
            return Entry(name, row.line, error=reason, is_disabled=True)
        case = reader.aclnn_case(name) if is_aclnn else reader.kernel_case(name)
        if (family := _family(row.cells)) != case.platform.family.name:
            case = replace(case, platform=Platform.of(family))
    except CaseError as error:
        return Entry(name, row.line, error=error)
    return Entry(name, row.line, case, notes=tuple(dict.fromkeys(reader.notes)))


def _why_disabled(cells: Mapping[str, str]) -> CaseError | None:
    if not boolean("is_enabled", cells.get("is_enabled", "true").removesuffix(".0")):
        return CaseError("is_enabled", Text("Disabled: is_enabled is false.", "已禁用：is_enabled 为 false。"))
    if _family(cells) is None:
        message = Text(
            "Disabled on Ascend 950, and not meant for Atlas A2 or A3: soc_series is {series}.",
            "不在 Ascend 950 上运行，也未指明 Atlas A2 或 A3：soc_series 为 {series}。",
        )
        return CaseError("soc_series", message.format(series=quoted(cells["soc_series"])))
    return None


def _family(cells: Mapping[str, str]) -> str | None:
    """Return the first family that a row names and does not exclude. A row that names none is for the 950."""
    text = cells.get("soc_series", "")
    listed = [text] if text.startswith("-") else columns.items(cells, "soc_series", bare_words=True)
    series = [str(name).strip().lower() for name in listed]
    wanted = [name for name in series if not name.startswith("-")] or [_SERIES["950"].lower()]
    for family, short in _SERIES.items():
        if f"-{short.lower()}" not in series and any(name.startswith(short.lower()) for name in wanted):
            return family
    return None


def table_rows(cases: Iterable[tuple[Case, Text | str]]) -> Iterator[list[str]]:
    """Yield the header and the rows of a table in kernel layout, for cases that plan, each with a remark."""
    yield list(_WRITTEN)
    for case, remark in cases:
        operator = lookup(case.op)
        inputs = {port.name: case.inputs[port.name] for port in operator.inputs if port.name in case.inputs}
        values = {name: tensor.value for name, tensor in inputs.items() if tensor.value is not None}
        defaults = {attribute.name: attribute.default for attribute in operator.attributes}
        attrs = {name: value for name, value in case.attrs.items() if value is not False or defaults[name]}
        tensors = [*_described(inputs.values()), *_described(plan_of(case).outputs.values())]
        series = (_SERIES.get(case.platform.family.name, _SERIES["950"]),)
        cells = (case.name, snake_case(operator.ir_name), *tensors, as_json(values | attrs), series, remark)
        yield list(map(str, cells))


def _described(tensors: Iterable[Tensor]) -> Iterable[tuple[object, ...]]:
    """Return the shapes, the dtypes and the formats."""
    return zip(*((tensor.shape, tensor.dtype, tensor.format or "ND") for tensor in tensors), strict=True)
