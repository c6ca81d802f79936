"""A case's dumps in a folder."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from ascendviz.core.case import Case
from ascendviz.core.errors import UnusableError, quoted
from ascendviz.core.ports import Port
from ascendviz.core.text import Text
from ascendviz.files.dump_names import BUILDS, Dump, Role, dumps_among
from ascendviz.files.paths import as_path, unreadable
from ascendviz.operators.registry import is_known, lookup

# The modes that one run writes together. Where a folder has several runs, the first here is taken.
_RUNS = (BUILDS, ("const", "dynamic"), ("geir",), ("fail",), ("npu",), ("",))
_SUFFIXES = (".bin", ".npy", ".pt")


def ports_of(case: Case, role: Role) -> tuple[Port, ...]:
    operator = lookup(case.op)
    return operator.inputs if role == "input" else operator.outputs


def prefix_of(case: Case) -> str:
    """A name from a file must not lead out of the folder."""
    name = (case.harness and case.harness.dump_prefix) or case.name or lookup(case.op).folder
    return re.sub(r'[\\/:*?"<>|\x00-\x1f\ud800-\udfff]', "_", name)


def file_name(case: Case, role: Role, number: int) -> str:
    return f"{prefix_of(case)}_{'' if role == 'golden' else 'dyn_'}{role}_{number}.bin"


def as_folder(source: Any) -> Path | None:
    is_folder = isinstance(source, str | PathLike) and os.path.isdir(as_path(source))  # noqa: PTH112
    return as_path(source) if is_folder else None


@dataclass(frozen=True)
class Run:
    """The dumps of one case in one layout, with the modes that belong together."""

    folder: Path  # as the caller gave it
    case: Case
    dumps: Sequence[Dump]
    modes: tuple[str, ...]

    @property
    def builds(self) -> list[str]:
        """The modes that have an output. TTK passes a case only if all of them pass."""
        return [mode for mode in self.modes if self._files("output", mode)]

    @property
    def other_outputs(self) -> list[Path]:
        return [dump.path for dump in self.dumps if dump.role == "output" and dump.mode not in self.modes]

    def files(self, role: Role, build: str | None = None) -> dict[str, list[Path]]:
        """Return each tensor's files, of which there are several if it was dumped in several forms."""
        found: dict[str, list[Path]] = {}
        # Goldens mostly have no mode, and `dump` names its inputs dyn whatever then runs on them.
        for mode in (*self.modes, "", "dyn") if build is None else (build,):
            found = self._files(role, mode) | found
        # Bounds that the case states need no dump, and the StridedSlice example's are not valid.
        unstated = [name for name, tensor in self.case.inputs.items() if tensor.value is None]
        wanted = [port.name for port in ports_of(self.case, role) if role != "input" or port.name in unstated]
        return {name: found[name] for name in wanted if name in found}

    def _files(self, role: Role, mode: str) -> dict[str, list[Path]]:
        found: dict[str, list[Path]] = {}
        for dump in sorted(self.dumps, key=lambda dump: _SUFFIXES.index(dump.path.suffix.lower())):
            if (dump.role, dump.mode) == (role, mode) and dump.number < len(names := self._numbered(dump)):
                found.setdefault(names[dump.number], []).append(dump.path)
        return found

    def _numbered(self, dump: Dump) -> Sequence[str]:
        """Return the tensors in the order that this dump's number counts them."""
        names = [port.name for port in ports_of(self.case, dump.role)]
        in_row = self.case.harness.tensors if self.case.harness else ()
        if dump.role != "input" or dump.mode or not in_row:
            return names
        return [name for name in in_row if dump.counts_outputs or name in names]


def find_run(folder: Path, case: Case, role: Role) -> Run:
    """Find the run that has this role's dumps. Files of two layouts are never mixed, as their inputs differ."""
    own, here = prefix_of(case), _dumps_in(folder, case)
    layouts = [[dump for dump in here if dump.case == name] for name in (own, None)]
    layouts += [[dump for dump in _dumps_in(each, case) if dump.case is None] for each in _case_folders(folder, own)]
    if not any(layouts):
        layouts = [_under_another_name(folder, case, here)]
    runs = [run for dumps in layouts if (run := _run_with(role, folder, case, dumps))]
    if not runs:
        raise _nothing_found(folder, case, role)
    if len(runs) > 1:
        first, second = (next(dump.path for dump in run.dumps if dump.role == role) for run in runs[:2])
        message = Text(
            f"{first} and {second} come from two runs of this case. Give the one run's own folder, or its files.",
            f"{first} 和 {second} 来自此用例的两次运行。请给出其中一次运行自己的文件夹，或直接给出文件。",
        )
        raise UnusableError(role, message)
    return runs[0]


def earlier_dumps(folder: Path, case: Case) -> list[Dump]:
    """Return what `compare` could take together with new dumps of this case, or in their place."""
    names = (prefix_of(case), None) if folder.resolve().name == prefix_of(case) else (prefix_of(case),)
    return [dump for dump in _dumps_in(folder, case) if dump.case in names] if as_folder(folder) else []


def _listing(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except OSError as error:
        raise unreadable(folder, error) from None


def _dumps_in(folder: Path, case: Case) -> list[Dump]:
    return dumps_among(_listing(folder), prefix_of(case))


def _case_folders(folder: Path, name: str) -> list[Path]:
    """Newest TTK writes to dump/<case>. The caller may give that folder's parent, or the folder above."""
    parents = filter(None, map(as_folder, (folder, folder / "dump")))
    return [path for parent in parents for path in _listing(parent) if path.name == name and path.is_dir()]


def _run_with(role: Role, folder: Path, case: Case, dumps: list[Dump]) -> Run | None:
    is_aclnn = case.api == "aclnn"
    for modes in sorted(_RUNS, key=lambda modes: not (is_aclnn and "" in modes)):
        if any(dump.role == role and dump.mode in modes for dump in dumps):
            return run if (run := Run(folder, case, dumps, modes)).files(role) else None
    return None


def _under_another_name(folder: Path, case: Case, dumps: list[Dump]) -> list[Dump]:
    """Take the only name there, unless that is another case's."""
    names, own = sorted({dump.case for dump in dumps if dump.case}), prefix_of(case)
    # A table's row has a name of its own, so it takes only the dumps of an example, which knows no rows.
    free = sorted({dump.case for dump in dumps if dump.case and dump.mode == "npu"}) if case.harness else names
    fitting = [name for name in free if not is_known(name) or lookup(name).name == case.op]
    if len(fitting) == 1 or not names:
        return [dump for dump in dumps if dump.case in fitting]
    message = Text(
        f"{folder} has no dumps named {quoted(own)}, but has those of {quoted(names)}. "
        "Give the case one of those names, or give the files themselves.",
        f"{folder} 中没有名为 {quoted(own)} 的 dump，只有 {quoted(names)} 的。请把用例命名为其中之一，或直接给出文件。",
    )
    raise UnusableError("name", message)


def _nothing_found(folder: Path, case: Case, role: Role) -> UnusableError:
    older, example = file_name(case, role, 0), f"…_npu_{role}_0.bin"
    newest = f"{prefix_of(case)}/{role}{'' if role == 'golden' else '_dyn'}_0_<dtype>.bin"
    message = Text(
        f"{folder} holds no {role} of this case. Dumps are named like {older}, {newest} or {example}. "
        "If TTK has shortened the case's name, give the case's own folder; other files need their paths.",
        f"{folder} 中没有此用例的 {role}。dump 文件应形如 {older}、{newest} 或 {example}。"
        "如果 TTK 缩短了用例名，请给出该用例自己的文件夹；其他文件请直接给出路径。",
    )
    return UnusableError(role, message)
