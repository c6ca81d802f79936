"""The names that TTK, older and newest, and CANN's graph examples give to dumps."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, cast

from ascendviz.core.dtypes import ELEMENT_BYTES

Role = Literal["input", "output", "golden"]

BUILDS = ("dyn", "cst", "bin")  # of one kernel, run on the same inputs
_END = r"\.(?:bin|npy|pt)"
_OLDER = re.compile(
    r"(?P<case>.+?)(?:_(?P<mode>dyn|cst|bin|geir|fail|npu))?_(?P<role>input|output|golden)(?P<tensor>_tensor)?"
    rf"_(?P<number>\d+){_END}",
    re.IGNORECASE,
)
_NEWEST = re.compile(
    r"(?P<role>input|output|golden)(?:_(?P<mode>dyn|cst|bin|const|dynamic))?_(?P<number>\d+)"
    rf"_(?P<dtype>none|bool_?|[a-z]+\d+(?:_e\d\w*?)?)(?:__?shape_(?:scalar|[\dx]+))?{_END}",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Dump:
    """What a file's name says. `case` is None in newest TTK, where the folder has the case's name."""

    path: Path
    case: str | None
    mode: str  # empty for aclnn, and for most goldens
    role: Role
    number: int
    counts_outputs: bool = False  # the number is a place among all the tensors of an aclnn call


def dtype_in_name(path: Path) -> str | None:
    """Newest TTK names the dtype, which tells float16 from bfloat16.

    >>> dtype_in_name(Path("golden_0_float8_e4m3fn_shape_2x3.bin")), dtype_in_name(Path("input_0_none.bin"))
    ('float8_e4m3fn', None)
    """
    match = _NEWEST.fullmatch(path.name)
    return match["dtype"].lower() if match and match["dtype"].lower() in ELEMENT_BYTES else None


def has_newest_name(path: Path) -> bool:
    return bool(_NEWEST.fullmatch(path.name))


def dumps_among(paths: Iterable[Path], wanted: str) -> list[Dump]:
    """Read the names of one folder's files, while looking for the case `wanted`."""
    dumps = []
    for path in paths:
        if match := _NEWEST.fullmatch(path.name) or _OLDER.fullmatch(path.name):
            parts = match.groupdict("")
            mode, role = parts["mode"].lower(), cast(Role, parts["role"].lower())
            dump = Dump(path, parts.get("case"), mode, role, int(parts["number"]), bool(parts.get("tensor")))
            dumps.append(_without_mode(dump) if dump.counts_outputs and mode else dump)
    return list(_with_owners(dumps, wanted))


def _with_owners(dumps: list[Dump], wanted: str) -> Iterator[Dump]:
    """add_bin_output_0 is from a build of the case add, or from the aclnn case add_bin. Other files tell which."""
    seen = {(dump.case, dump.mode, dump.role) for dump in dumps}
    with_modes = {dump.case for dump in dumps if dump.mode}
    cases = {dump.case for dump in dumps}
    for dump in dumps:
        if dump.case is None or not dump.mode:
            yield dump
            continue
        case, mode, longer = dump.case, dump.mode, _without_mode(dump).case
        # Builds share one golden, so there is no such thing as the golden of add's bin build.
        is_proven = longer in cases or (mode in BUILDS and (case, mode, "golden") in seen)
        is_rivalled = (case, "dyn" if mode in BUILDS else mode, "input") in seen
        is_rivalled |= mode in BUILDS and (case, "", "golden") in seen
        is_case = is_proven or (longer == wanted and not is_rivalled)
        is_its_own = dump.role == "golden" or (dump.role == "output" and longer not in with_modes)
        yield _without_mode(dump) if is_case and is_its_own else dump


def _without_mode(dump: Dump) -> Dump:
    """Read the mode as the end of the case's name."""
    return replace(dump, case=dump.path.name[: len(f"{dump.case}_{dump.mode}")], mode="")
