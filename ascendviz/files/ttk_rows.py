"""From one row of a TTK table, in kernel or aclnn layout, to a case."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from ascendviz.core.case import Case, Tensor
from ascendviz.core.dtypes import dtype_name
from ascendviz.core.errors import CaseError, must_be, quoted
from ascendviz.core.harness import Harness, Stored
from ascendviz.core.operator import Operator
from ascendviz.core.parsing import MAX_LIST_LENGTH, integers, mapping
from ascendviz.core.ports import spelled
from ascendviz.core.text import Text, counted
from ascendviz.files import ttk_columns as columns
from ascendviz.files.cells import parse_cell
from ascendviz.files.ttk_columns import Cells, Shape
from ascendviz.operators.aclnn import Function, function_named, why_unread
from ascendviz.operators.cann_names import meant_by_cann
from ascendviz.operators.names import unknown_operator
from ascendviz.operators.registry import is_known, lookup
from ascendviz.operators.short_form import as_case

_BLOCKED = re.compile(r"C0|FRACTAL|^N[ZD]_|^NZ$")  # physical layouts that split an axis into blocks
_INFERRED = ("ELEWISE", "REDUCE")


class NotCoveredError(CaseError):
    """A row of an operator that ascendviz does not have."""

    name: str


@dataclass
class RowReader:
    cells: Cells
    folder: Path  # that the row's file names start from
    notes: list[Text] = field(default_factory=list)
    stored: dict[str, Stored] = field(default_factory=dict)

    def kernel_case(self, name: str) -> Case:
        if not is_known(op_name := columns.required(self.cells, "op_name")):
            raise _not_covered("op", op_name)
        arguments = self._arguments()
        operator = lookup(meant_by_cann(op_name, arguments))
        attrs, values = self._attributes(operator, arguments)
        columns.required(self.cells, "input_shapes")
        listed = len(columns.shapes(self.cells, "input_shapes"))  # optional inputs at the end may have no place at all
        names = [port.name for place, port in enumerate(operator.inputs) if place < listed or not port.is_optional]
        output_names = [port.name for port in operator.outputs]
        inputs = self._side("input", operator, names)
        harness = self._harness(names, output_names, "manual_input_binaries")
        values = _constants(operator, inputs, harness) | values
        inputs |= {key: _with_values(key, inputs.get(key), given) for key, given in values.items()}
        case = as_case(Case(operator.name, inputs, attrs, name=name, harness=harness))
        stated = self.cells.get("output_shapes", _INFERRED[0]).strip("'\"").upper() not in _INFERRED
        if not stated or columns.items(self.cells, "output_shape_unknown_indexes"):
            return case
        return self._with_outputs(operator, case, self._side("output", operator, output_names))

    def aclnn_case(self, name: str) -> Case:
        function = _called(columns.required(self.cells, "api_name"))
        operator, arguments = lookup(function.operator), self._arguments()
        first, output_names = operator.inputs[0].name, [port.name for port in operator.outputs]
        if function.translate:
            arguments, notes = function.translate(self._tensors(operator, [first], output_names)[first], arguments)
            self.notes += notes
        attrs, values = self._attributes(operator, arguments)
        input_names = [port.name for port in operator.inputs if port.name not in values]
        tensors = self._tensors(operator, input_names, output_names)
        if any(columns.items(self.cells, f"tensor_view_{part}") for part in ("strides", "offsets")):
            self.notes.append(
                Text(
                    "View strides and offsets are ignored: plans and dumps are of the views, made contiguous.",
                    "已忽略视图的步长和偏移：切分和 dump 均针对转为连续后的视图。",
                )
            )
        inputs = {key: tensors[key] for key in input_names if key in tensors}
        inputs |= {key: _with_values(key, None, given) for key, given in values.items()}
        harness = self._harness(list(tensors), output_names, "manual_tensor_binaries")
        case = as_case(Case(operator.name, inputs, attrs, api="aclnn", name=name, harness=harness))
        return self._with_outputs(operator, case, {key: tensors[key] for key in output_names})

    def _tensors(self, operator: Operator, input_names: list[str], output_names: list[str]) -> dict[str, Tensor]:
        """Read the tensors of an aclnn row, in the order of the call."""
        columns.required(self.cells, "tensor_view_shapes")
        shapes = self._shapes("tensor_view_shapes", operator, [*input_names, *output_names])
        names = self._in_call_order(input_names, output_names)
        dtypes = columns.words(self.cells, "tensor_dtypes", len(names))
        formats = columns.words(self.cells, "tensor_formats", len(names), ["ND"] * len(names))
        described = zip(names, shapes, dtypes, formats, strict=True)
        return {key: _tensor(shape, *parts) for key, shape, *parts in described if shape is not None}

    def _arguments(self) -> Mapping[str, Any]:
        return mapping("attributes", parse_cell("attributes", self.cells.get("attributes", "{}")) or {})

    def _attributes(self, operator: Operator, given: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return the attributes, and the values of inputs that stand among them."""
        attributes = {_letters(name): item for item in operator.attributes for name in (item.name, *item.aliases)}
        ports = {_letters(port.name): port.name for port in operator.inputs}
        attrs, values = {}, {}
        for key, value in given.items():
            letters = _letters(key.removesuffix("_in__"))
            if value is None or key == "dynamic_shape" or key.startswith(("!", "#", "@")):
                continue
            if letters in attributes:
                attrs[attributes[letters].name] = spelled(value, attributes[letters].choices)
            elif letters in ports:
                values[ports[letters]] = value
            else:
                self.notes.append(
                    Text(
                        f"{quoted(key)} is no attribute of {operator.name}, and is ignored.",
                        f"{quoted(key)} 不是 {operator.name} 的属性，已忽略。",
                    )
                )
        return attrs, values

    def _shapes(self, column: str, operator: Operator, names: Sequence[str]) -> list[Shape | None]:
        """None is an optional input that is left out."""
        optional = {port.name for port in operator.inputs if port.is_optional}
        shapes = columns.shapes(self.cells, column)
        if not shapes and len(names) == 1:
            return [()]
        if len(shapes) != len(names) or any(
            s is None and n not in optional for n, s in zip(names, shapes, strict=True)
        ):
            listed = ", ".join(names)
            rule = Text(
                f"{counted(len(names), 'shape')} for {operator.name}: {listed}",
                f" {operator.name} 的 {len(names)} 个形状：{listed}",
            )
            raise must_be(column, self.cells[column], rule)
        return shapes

    def _side(self, side: str, operator: Operator, names: Sequence[str]) -> dict[str, Tensor]:
        """Read the inputs or the outputs of a kernel row."""
        cells, count = self.cells, len(names)
        shapes = self._shapes(f"{side}_shapes", operator, names)
        dtypes = columns.words(cells, f"{side}_dtypes", count)
        fallback = columns.words(cells, "output_ori_formats", count, ["ND"] * count) if side == "output" else None
        formats = columns.words(cells, f"{side}_formats", count, fallback or ["ND"] * count)
        tensors = {}
        for place, (name, shape, dtype, layout) in enumerate(zip(names, shapes, dtypes, formats, strict=True)):
            if shape is None:
                continue
            if _BLOCKED.search(layout):
                logical = columns.words(cells, f"{side}_ori_formats", count, formats)[place]
                self.stored[name] = Stored(shape, dtype_name(dtype), layout, logical)
                shape = self._logical_shapes(side, operator, names, layout)[place]
                layout = logical
            tensors[name] = _tensor(shape, dtype, layout)
        return tensors

    def _logical_shapes(self, side: str, operator: Operator, names: Sequence[str], layout: str) -> list[Shape | None]:
        column = f"{side}_ori_shapes"
        if column not in self.cells:
            message = Text(
                f"The {side}s are {layout}, so {column} must give their logical shapes.",
                f"{side}_formats 为 {layout}，因此必须在 {column} 中给出逻辑形状。",
            )
            raise CaseError(column, message)
        self.notes.append(
            Text(
                f"The physical shapes are {layout}; the plan uses the logical ones, from the ori_shapes columns.",
                f"物理形状为 {layout}；切分使用 ori_shapes 列中的逻辑形状。",
            )
        )
        return self._shapes(column, operator, names)

    def _in_call_order(self, input_names: Sequence[str], output_names: Sequence[str]) -> list[str]:
        column, total = "output_tensor_indexes", len(input_names) + len(output_names)
        given = integers(column, columns.items(self.cells, column)) or range(len(input_names), total)
        outputs = {index % total: name for index, name in zip(given, output_names, strict=False) if abs(index) < total}
        if not len(given) == len(outputs) == len(output_names):
            listed = ", ".join(output_names)
            rule = Text(f"the places of {listed} among {total} tensors", f" {listed} 在 {total} 个张量中的位置")
            raise must_be(column, self.cells[column], rule)
        inputs = iter(input_names)
        return [outputs.get(place) or next(inputs) for place in range(total)]

    def _harness(self, names: Sequence[str], output_names: Sequence[str], input_files: str) -> Harness:
        files = columns.files(self.cells, input_files, names, self.folder)
        return Harness(
            columns.ranges(self.cells, names),
            columns.tolerances(self.cells, output_names),
            self.stored,
            {name: file for name, file in files.items() if name not in output_names}
            | columns.files(self.cells, "manual_golden_binaries", output_names, self.folder),
            self.cells.get("dump_file_prefix"),
            tuple(names),
        )

    def _with_outputs(self, operator: Operator, case: Case, outputs: dict[str, Tensor]) -> Case:
        """Keep the row's outputs for the plan to check, but for what tables are known to state loosely."""
        try:
            inferred = operator.infer(case)
        except CaseError:  # planning the case will say so
            return case
        kept = {}
        for name, given in outputs.items():
            wanted = inferred[name]
            if given.dtype != wanted.dtype and not operator.checks_outputs:
                self.notes.append(
                    Text(
                        f"The table gives {name} as {given.dtype}, but the inputs make it {wanted.dtype}; "
                        f"the plan uses {wanted.dtype}, and dumps are {given.dtype}.",
                        f"表中 {name} 为 {given.dtype}，而由输入推出的是 {wanted.dtype}；"
                        f"切分按 {wanted.dtype}，dump 按 {given.dtype}。",
                    )
                )
                as_dumped = Stored(given.shape, given.dtype, "ND", "ND")
                self.stored.setdefault(name, as_dumped)
                given = replace(given, dtype=wanted.dtype)
            if given.is_known and (given.shape, wanted.shape) != ((1,), ()):
                kept[name] = given
        return replace(case, outputs=kept)


def _letters(name: str) -> str:
    """aclnn spells begin_mask as beginMask."""
    return name.replace("_", "").lower()


def _called(api_name: str) -> Function:
    if (function := function_named(api_name)) is None:
        raise _not_covered("api_name", api_name)
    return function


def _not_covered(column: str, name: str) -> NotCoveredError:
    error = NotCoveredError(column, _unknown(column, name))
    error.name = name
    return error


@lru_cache(maxsize=64)  # A table repeats its operator in every row, and the nearest name is slow to find.
def _unknown(column: str, name: str) -> Text:
    return unknown_operator(name).message if column == "op" else why_unread(name)


def _tensor(shape: Any, dtype: Any, layout: Any) -> Tensor:
    return Tensor(shape, dtype_name(dtype), None if layout == "ND" else layout)


def _flattened(value: Any) -> Iterator[Any]:
    if isinstance(value, tuple):
        for item in value:
            yield from _flattened(item)
    else:
        yield value


def _with_values(name: str, tensor: Tensor | None, given: Any) -> Tensor:
    """An aclnn call passes such an input as a plain list of int64."""
    described = {"dtype": "int64"} if tensor is None else tensor.to_dict()
    return Tensor.from_dict(name, described | {"value": list(_flattened(given))})


def _constants(operator: Operator, inputs: dict[str, Tensor], harness: Harness) -> dict[str, Any]:
    """A range of one value settles an input that the plan depends on, such as strides."""
    lists = [setting.name for setting in operator.settings if setting.kind == "ints" and setting.name in inputs]
    return {
        name: (harness.ranges[name][0],) * inputs[name].size
        for name in lists
        if len(set(harness.ranges[name])) == 1 and 0 <= inputs[name].size <= MAX_LIST_LENGTH
    }
