"""From what a caller has, arrays, files or folders, to a verdict on each output."""

from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ascendviz.analysis.methods import Tally, method_for
from ascendviz.analysis.reference import Reference
from ascendviz.analysis.verdict import Verdict, judge
from ascendviz.core.case import Case, Tensor
from ascendviz.core.errors import CaseError, UnusableError, must_be
from ascendviz.core.harness import Harness, Tolerance
from ascendviz.core.plan import Plan
from ascendviz.core.text import Text, joined
from ascendviz.files.dump_folders import Role, as_folder, named_sources, nothing_found, ports_of
from ascendviz.files.dumps import read_dump, stored_as
from ascendviz.operators.arrays import as_array, numpy_dtype, values_of
from ascendviz.operators.planning import plan_of
from ascendviz.operators.registry import lookup


@dataclass
class Inquiry:
    """One comparison under way. `notes` tell what was compared with what."""

    case: Case
    plan: Plan | None = None
    notes: list[Text] = field(default_factory=list)
    files: list[str] = field(default_factory=list)

    def verdicts(self, actual: Any, inputs: Any, golden: Any, method: Any, **limits: int) -> list[Verdict]:
        case, operator = self.case, lookup(self.case.op)
        outputs, results = self._outputs(), self._sources("output", actual)
        if not results:
            raise must_be("actual", actual, Text("at least one output, by name", "至少一个按名称给出的输出"))
        harness, folder = case.harness or Harness(), as_folder(actual)
        has_files = any(isinstance(source, str | PathLike) for source in results.values())
        if golden is not None:
            goldens = self._sources("golden", golden)
        else:
            goldens = self._nearby("golden", folder) if inputs is None and has_files else {}
        given = self._given_inputs(inputs, folder, may_sample=not has_files and golden is None)
        arrays = {
            name: self._array("golden", name, goldens[name], outputs[name]) for name in results if name in goldens
        }

        def load_inputs() -> dict[str, Any] | None:
            return given and {name: self._input(name, source) for name, source in given.items()}

        reference, verdicts = Reference(case, self.plan, arrays, load_inputs, **limits), []
        for name, source in results.items():
            tensor = outputs[name]
            chosen = method_for(method, tensor.dtype, only_copies=operator.only_copies)
            array = self._array("output", name, source, tensor)
            if array.size != tensor.size or arrays.get(name, array).size != tensor.size:
                verdicts.append(
                    Verdict(name, chosen, False, Text("only one side is empty", "只有一方为空"), tensor.size)
                )
            else:
                tally = Tally(chosen, tensor.dtype, harness.tolerances.get(name, Tolerance()))
                verdicts.append(judge(name, array, reference, tally))
        self._note_sources(
            [name for name in outputs if name not in results], len(arrays) == len(results), given is None
        )
        return verdicts

    def _outputs(self) -> dict[str, Tensor]:
        """A case that has values but no tiling, such as one for the AI CPU, still gets its verdict."""
        try:
            self.plan = plan_of(self.case)
        except CaseError as error:
            lookup(self.case.op).check(self.case)
            self.notes.append(Text("No tiles can be named. ", "无法定位到分块。") + error.message)
            return lookup(self.case.op).infer(self.case)
        if notice := self.plan.chip_notice:
            self.notes.append(notice.message)
        return dict(self.plan.outputs)

    def _sources(self, role: Role, source: Any) -> dict[str, Any]:
        found = named_sources(self.case, role, source)
        if not found and (folder := as_folder(source)):
            raise nothing_found(folder, self.case, role)
        return found

    def _nearby(self, role: Role, folder: Path | None) -> dict[str, Any]:
        """Find what was not given: beside the outputs, or where the table's row says."""
        listed = self.case.harness.files if self.case.harness else {}
        stated = {port.name: listed[port.name] for port in ports_of(self.case, role) if port.name in listed}
        return stated | (named_sources(self.case, role, folder) if folder else {})

    def _given_inputs(self, inputs: Any, folder: Path | None, *, may_sample: bool) -> dict[str, Any] | None:
        if inputs is not None:
            return self._sources("input", inputs)
        return None if may_sample else self._nearby("input", folder)

    def _read(self, role: Role, name: str, source: str | PathLike[str], tensor: Tensor) -> np.ndarray:
        path, stored = Path(source).expanduser(), stored_as(self.case, name, tensor)
        # A .bin does not show its layout, and a wrong guess of the same size looks like a kernel's fault.
        layout = f" ({stored.format})" * (stored.format != "ND" and path.suffix.lower() != ".npy")
        self.files.append(f"{'golden ' * (role == 'golden')}{name} = {path.name}{layout}")
        return read_dump(path, name, tensor, stored, may_be_wider=role == "golden")

    def _input(self, name: str, source: Any) -> Any:
        return (
            self._read("input", name, source, self.case.inputs[name]) if isinstance(source, str | PathLike) else source
        )

    def _array(self, role: Role, name: str, source: Any, tensor: Tensor) -> np.ndarray:
        """As in TTK, only an array's number of elements matters, not its shape."""
        if isinstance(source, str | PathLike):
            return self._read(role, name, source, tensor)
        array, dtype = as_array(name, source), numpy_dtype(tensor.dtype)
        if array.size != tensor.size:
            if not (array.size and tensor.size):
                return array
            rule = Text(f"{list(tensor.shape)}, as in the case", f" {list(tensor.shape)}，与用例一致")
            raise UnusableError(name, must_be(name, list(array.shape), rule, subject=f"{name}.shape").message)
        if isinstance(source, list | tuple):
            return values_of(name, Tensor(tensor.shape, tensor.dtype, value=tuple(array.ravel().tolist())))
        is_wider = array.dtype.kind == "f" and dtype.kind in "fV" and array.itemsize > dtype.itemsize
        if array.dtype.name != dtype.name and not is_wider:
            rule = Text(f"{tensor.dtype}, as in the case", f" {tensor.dtype}，与用例一致")
            raise must_be(name, array.dtype.name, rule, subject=f"{name}.dtype")
        return array.reshape(tensor.shape)

    def _note_sources(self, left_out: list[str], is_golden: bool, is_sampled: bool) -> None:
        if left_out:
            self.notes.append(Text("Not given, so not compared: ", "未给出，因此未比对：") + joined(", ", left_out))
        if is_golden:
            self.notes.append(Text("Reference: the golden outputs.", "参考结果：golden 输出。"))
        elif is_sampled:
            self.notes.append(
                Text("Reference: computed from av.sample_inputs.", "参考结果：由 av.sample_inputs 计算。")
            )
        else:
            self.notes.append(Text("Reference: computed from the inputs.", "参考结果：由输入计算。"))
        if self.files:
            self.notes.append(Text("Files: ", "文件：") + joined(", ", dict.fromkeys(self.files)))
