"""A case's dumps in a folder, under the names that TTK and CANN's graph examples give them."""

import re
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from ascendviz.core.case import Case
from ascendviz.core.errors import UnusableError, quoted
from ascendviz.core.operator import Port
from ascendviz.core.parsing import mapping
from ascendviz.core.text import Text
from ascendviz.operators.registry import is_known, lookup

Role = Literal["input", "output", "golden"]

# In order of preference, where a folder has several.
_MODES = ("dyn", "cst", "bin", "geir", "fail", "npu", "")
_SUFFIXES = ("bin", "npy", "pt")
_NAME = re.compile(
    rf"(?P<prefix>.+?)(?:_(?P<mode>{'|'.join(filter(None, _MODES))}))?_(?P<role>input|output|golden)_(?P<number>\d+)"
    rf"\.(?P<suffix>{'|'.join(_SUFFIXES)})",
    re.IGNORECASE,
)


def ports_of(case: Case, role: Role) -> tuple[Port, ...]:
    operator = lookup(case.op)
    return operator.inputs if role == "input" else operator.outputs


def prefix_of(case: Case) -> str:
    """A name from a file must not lead out of the folder."""
    name = (case.harness and case.harness.dump_prefix) or case.name or lookup(case.op).folder
    return re.sub(r'[\\/:*?"<>|\x00-\x1f]', "_", name)


def file_name(case: Case, role: Role, number: int) -> str:
    return f"{prefix_of(case)}_{'' if role == 'golden' else 'dyn_'}{role}_{number}.bin"


def as_folder(source: Any) -> Path | None:
    is_path = isinstance(source, str | PathLike)
    return Path(source).expanduser() if is_path and Path(source).expanduser().is_dir() else None


def named_sources(case: Case, role: Role, source: Any) -> dict[str, Any]:
    """Take a mapping by name, a folder, or the one array or file of the first tensor; return it by name."""
    names = [port.name for port in ports_of(case, role)]
    if folder := as_folder(source):
        return dict(find_dumps(folder, case, role))
    if isinstance(source, Mapping):
        return dict(mapping({"input": "inputs", "output": "actual", "golden": "golden"}[role], source, names))
    return {names[0]: source}


def find_dumps(folder: Path, case: Case, role: Role) -> dict[str, Path]:
    matches = [match for path in sorted(folder.iterdir()) if (match := _NAME.fullmatch(path.name))]
    prefix, ports, found = _chosen_prefix(folder, case, matches), ports_of(case, role), {}
    for match in sorted(matches, key=_preference, reverse=True):
        if (match["prefix"], match["role"].lower()) == (prefix, role) and int(match["number"]) < len(ports):
            found[ports[int(match["number"])].name] = folder / match[0]
    # Bounds that the case states need no dump, and the StridedSlice example's are not valid.
    wanted = [port.name for port in ports if role != "input" or case.inputs[port.name].value is None]
    return {name: found[name] for name in wanted if name in found}


def _preference(match: re.Match[str]) -> tuple[int, int]:
    return _MODES.index((match["mode"] or "").lower()), _SUFFIXES.index(match["suffix"].lower())


def _chosen_prefix(folder: Path, case: Case, matches: list[re.Match[str]]) -> str | None:
    """Take the case's own name; else the only name there, unless that is another case's."""
    prefixes, own = sorted({match["prefix"] for match in matches}), prefix_of(case)
    if own in prefixes or not prefixes:
        return own
    examples = sorted({match["prefix"] for match in matches if match["mode"] == "npu" or is_known(match["prefix"])})
    fitting = [
        name for name in (examples if case.harness else prefixes) if not is_known(name) or lookup(name).name == case.op
    ]
    if len(fitting) == 1:
        return fitting[0]
    message = Text(
        f"{folder} has no dumps named {quoted(own)}, but has those of {quoted(prefixes)}. "
        "Give the case one of those names, or give the files themselves.",
        f"{folder} 中没有名为 {quoted(own)} 的 dump，只有 {quoted(prefixes)} 的。"
        "请把用例命名为其中之一，或直接给出文件。",
    )
    raise UnusableError("name", message)


def nothing_found(folder: Path, case: Case, role: Role) -> UnusableError:
    ttk, example = file_name(case, role, 0), f"…_npu_{role}_0.bin"
    message = Text(
        f"{folder} holds no {role} of this case. Dumps are named like {ttk} or {example}; others need their paths.",
        f"{folder} 中没有此用例的 {role}。dump 文件应形如 {ttk} 或 {example}；其他文件请直接给出路径。",
    )
    return UnusableError(role, message)
