"""From what a caller has, arrays, files or folders, to a verdict on each output."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ascendviz.analysis.methods import Tally, is_comparable, method_for
from ascendviz.analysis.reference import Reference
from ascendviz.analysis.verdict import Verdict, judge
from ascendviz.core.case import Case, Tensor
from ascendviz.core.errors import CaseError, UnusableError, must_be
from ascendviz.core.harness import Harness, Tolerance
from ascendviz.core.parsing import mapping
from ascendviz.core.plan import Plan
from ascendviz.core.text import Text, joined
from ascendviz.files.dump_folders import Run, as_folder, find_run, ports_of
from ascendviz.files.dump_names import Role, has_newest_name
from ascendviz.files.dumps import read_dump, stored_as
from ascendviz.files.paths import as_path
from ascendviz.operators.arrays import as_array, numpy_dtype, values_of
from ascendviz.operators.planning import plan_of
from ascendviz.operators.registry import lookup

_AS_IN_TTK = Text(
    "Method: mix_tolerance, the default of the TTK that writes such dumps. Choose another with method= (--method).",
    "比对方法：mix_tolerance，即写出这类 dump 的 TTK 的默认方法。可用 method=（--method）另选。",
)


class _Forms(tuple[Path, ...]):
    """The files of one tensor in a folder. There are several if it was dumped both as .bin and as .npy."""


@dataclass
class Inquiry:
    """One comparison under way. `notes` tell what was compared with what."""

    case: Case
    plan: Plan | None = None
    notes: list[Text] = field(default_factory=list)
    files: list[str] = field(default_factory=list)

    def verdicts(self, actual: Any, inputs: Any, golden: Any, method: Any, **limits: int) -> list[Verdict]:
        outputs, folder = self._outputs(), as_folder(actual)
        run = find_run(folder, self.case, "output") if folder else None
        builds = (
            {build: _found(run, "output", build) for build in run.builds}
            if run
            else {"": self._sources("output", actual)}
        )
        results = {name: source for sources in builds.values() for name, source in sources.items()}
        if not results:
            raise must_be("actual", actual, Text("at least one output, by name", "至少一个按名称给出的输出"))
        has_files = any(map(_is_file, results.values()))
        if golden is not None:
            goldens = self._sources("golden", golden, run)
        else:
            goldens = self._nearby("golden", run) if inputs is None and has_files else {}
        given = self._given_inputs(inputs, run, may_sample=not has_files and golden is None)
        arrays = {
            name: self._array("golden", name, goldens[name], outputs[name]) for name in results if name in goldens
        }

        def load_inputs() -> dict[str, Any] | None:
            return given and {name: self._input(name, source) for name, source in given.items()}

        reference, verdicts = Reference(self.case, self.plan, arrays, load_inputs, **limits), []
        for build, sources in builds.items():
            for name, source in sources.items():
                array = self._array("output", name, source, outputs[name])
                is_newest = _is_file(source) and has_newest_name(_paths(source)[0])
                is_wider = _is_file(goldens.get(name)) and _is_wider(arrays[name].dtype, array.dtype)
                chosen = self._method(method, outputs[name], is_wider=is_wider, is_newest=is_newest)
                # An array of the caller's may hold a copy's values in a wider type, and no method was asked for.
                is_strict = method is not None or _is_file(goldens.get(name)) or array.dtype.kind in "biu"
                verdict = self._verdict(name, outputs[name], array, reference, chosen, is_strict=is_strict)
                verdicts.append(replace(verdict, build=build) if len(builds) > 1 else verdict)
        if run and (others := joined(", ", (path.name for path in run.other_outputs))).en:
            self.notes.append(Text("From another run, so not compared: ", "来自另一次运行，因此未比对：") + others)
        self._note_sources(
            [name for name in outputs if name not in results], len(arrays) == len(results), given is None
        )
        return verdicts

    def _method(self, asked: Any, tensor: Tensor, *, is_wider: bool, is_newest: bool) -> str:
        """Only a TTK whose default is mix_tolerance widens its goldens, or uses the newest names."""
        usual = "binary" if lookup(self.case.op).only_copies else "stat_rel_err"
        default = "mix_tolerance" if is_wider or (is_newest and usual != "binary") else usual
        chosen = method_for(asked, tensor.dtype, default)
        if asked is None and chosen == "mix_tolerance" and _AS_IN_TTK not in self.notes:
            self.notes.append(_AS_IN_TTK)
        return chosen

    def _verdict(
        self, name: str, tensor: Tensor, array: np.ndarray, reference: Reference, method: str, *, is_strict: bool
    ) -> Verdict:
        golden = reference.golden.get(name, array)
        if array.size != tensor.size or golden.size != tensor.size:
            return Verdict(name, method, False, Text("only one side is empty", "只有一方为空"), tensor.size)
        if is_strict and tensor.size and not is_comparable(method, array.dtype, golden.dtype):
            found, wanted = array.dtype.name, golden.dtype.name
            reason = Text(f"it is {found}, but the golden is {wanted}", f"其类型为 {found}，而 golden 为 {wanted}")
            return Verdict(name, method, False, reason, tensor.size)
        # TTK takes its figures from the row's dtype, but our own reference is only as precise as the plan's.
        dtype = stored_as(self.case, name, tensor).dtype if name in reference.golden else tensor.dtype
        tolerance = (self.case.harness or Harness()).tolerances.get(name, Tolerance())
        method = method_for(method, dtype, method)
        return judge(name, array, reference, Tally(method, dtype, tolerance))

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

    def _sources(self, role: Role, source: Any, run: Run | None = None) -> dict[str, Any]:
        """Take a folder, a mapping by name, or the one array or file of the first tensor; return it by name."""
        names = [port.name for port in ports_of(self.case, role)]
        if folder := as_folder(source):
            if run and folder.samefile(run.folder) and (beside := _found(run, role)):
                return beside
            return _found(find_run(folder, self.case, role), role)
        if isinstance(source, Mapping):
            return dict(mapping({"input": "inputs", "output": "actual", "golden": "golden"}[role], source, names))
        return {names[0]: source}

    def _nearby(self, role: Role, run: Run | None) -> dict[str, Any]:
        """Find what was not given: beside the outputs, or where the table's row says."""
        listed = self.case.harness.files if self.case.harness else {}
        stated = {port.name: listed[port.name] for port in ports_of(self.case, role) if port.name in listed}
        return stated | (_found(run, role) if run else {})

    def _given_inputs(self, inputs: Any, run: Run | None, *, may_sample: bool) -> dict[str, Any] | None:
        if inputs is not None:
            return self._sources("input", inputs, run)
        return None if may_sample else self._nearby("input", run)

    def _read(self, role: Role, name: str, source: Any, tensor: Tensor) -> np.ndarray:
        path, *others = _paths(source)
        stored = stored_as(self.case, name, tensor)
        # A .bin does not show its layout, and a wrong guess of the same size looks like a kernel's fault.
        layout = f" ({stored.format})" * (stored.format != "ND" and path.suffix.lower() != ".npy")
        self.files.append(f"{'golden ' * (role == 'golden')}{name} = {path.name}{layout}")
        array = read_dump(path, name, tensor, stored, is_golden=role == "golden")
        for other in (other for other in others if other.suffix.lower() != ".pt"):
            if not np.array_equal(
                array, read_dump(other, name, tensor, stored, is_golden=role == "golden"), equal_nan=True
            ):
                message = Text(
                    f"{path} and {other.name} are both dumps of {name}, but differ. Remove one, or give the files.",
                    f"{path} 和 {other.name} 都是 {name} 的 dump，但内容不同。请删去较旧的一个，或直接给出文件。",
                )
                raise UnusableError(name, message)
        return array

    def _input(self, name: str, source: Any) -> Any:
        return self._read("input", name, source, self.case.inputs[name]) if _is_file(source) else source

    def _array(self, role: Role, name: str, source: Any, tensor: Tensor) -> np.ndarray:
        """As in TTK, only an array's number of elements matters, not its shape."""
        if _is_file(source):
            return self._read(role, name, source, tensor)
        array, dtype = as_array(name, source), numpy_dtype(tensor.dtype)
        if array.size != tensor.size:
            if not (array.size and tensor.size):
                return array
            rule = Text(f"{list(tensor.shape)}, as in the case", f" {list(tensor.shape)}，与用例一致")
            raise UnusableError(name, must_be(name, list(array.shape), rule, subject=f"{name}.shape").message)
        if isinstance(source, list | tuple):
            return values_of(name, Tensor(tensor.shape, tensor.dtype, value=tuple(array.ravel().tolist())))
        # Integers beside a type that NumPy lacks are more likely its bits than its values.
        is_golden = role == "golden" and (dtype.kind != "V" or array.dtype.kind == "f")
        if array.dtype.name != dtype.name and not (is_golden or _is_wider(array.dtype, dtype)):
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


def _found(run: Run, role: Role, build: str | None = None) -> dict[str, Any]:
    return {name: _Forms(paths) for name, paths in run.files(role, build).items()}


def _paths(source: Any) -> Sequence[Path]:
    return source if isinstance(source, _Forms) else [as_path(source, "file")]


def _is_file(source: Any) -> bool:
    return isinstance(source, str | PathLike | _Forms)


def _is_wider(dtype: np.dtype, than: np.dtype) -> bool:
    return (dtype.kind, than.kind) in (("f", "f"), ("f", "V"), ("c", "c")) and dtype.itemsize > than.itemsize
