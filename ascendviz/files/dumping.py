"""Writing a case's inputs and golden outputs as raw dumps."""

import os
from math import isnan
from os import PathLike
from pathlib import Path
from typing import Any

import ml_dtypes
import numpy as np

from ascendviz.analysis.simulate import simulate
from ascendviz.core.case import Case, Tensor
from ascendviz.core.errors import UnusableError
from ascendviz.core.parsing import mapping
from ascendviz.core.reference import Arrays
from ascendviz.core.text import Text
from ascendviz.files.dump_folders import earlier_dumps, file_name, ports_of
from ascendviz.files.dump_names import Role
from ascendviz.files.dumps import as_stored, stored_as
from ascendviz.files.paths import as_path, write_files
from ascendviz.operators.arrays import described, numpy_dtype
from ascendviz.operators.registry import lookup
from ascendviz.operators.running import MAX_BYTES, inputs_for, outputs_for
from ascendviz.operators.short_form import CaseLike, as_case

_DRAWN_AT_ONCE = 2**20
_Numbers = tuple[float, ...]


def dump(
    case: CaseLike,
    /,
    folder: str | PathLike[str],
    inputs: Arrays | None = None,
    *,
    fault: str | None = None,
    core: int | None = None,
    seed: int = 0,
    overwrite: bool = False,
    max_bytes: int = MAX_BYTES,
    **keywords: Any,
) -> list[Path]:
    """Write the inputs and the golden outputs as .bin files under TTK's names, and return their paths.

    Inputs that are not given come from the table's ranges, or else as in `sample_inputs`. With `fault` (and `core`),
    the outputs of `simulate` are written too, as a device's would be. Nothing is written if the folder has dumps of
    this case already, unless `overwrite` is true: then they are all removed, a device's outputs too.
    """
    complete, folder = as_case(case, **keywords), as_path(folder, "folder")
    roles: list[Role] = ["input", "golden"] if fault is None and core is None else ["input", "golden", "output"]
    paths = {
        (role, port.name): folder / file_name(complete, role, number)
        for role in roles
        for number, port in enumerate(ports_of(complete, role))
        if role != "input" or port.name in complete.inputs
    }
    # A device's outputs can stay only beside the inputs that the caller says the device had.
    keeps_outputs = inputs is not None and "output" not in roles and not overwrite
    earlier = [old.path for old in earlier_dumps(folder, complete) if not (keeps_outputs and old.role == "output")]
    if not overwrite and (taken := next(filter(os.path.lexists, [*paths.values(), *earlier]), None)):
        message = Text(
            f"{taken} exists, so nothing was written. Use another folder, or overwrite=True (--overwrite), "
            "which removes all of this case's dumps there, outputs included.",
            f"{taken} 已存在，未写入任何文件。请换一个文件夹，或使用 overwrite=True（--overwrite）；"
            "后者会删除该文件夹中此用例的全部 dump，包括输出。",
        )
        raise UnusableError("folder", message)
    arrays = {"input": _inputs(complete, inputs, seed, max_bytes)}
    arrays["golden"] = outputs_for(complete, arrays["input"])
    if "output" in roles:
        arrays["output"] = simulate(complete, arrays["input"], fault=fault, core=core, max_bytes=max_bytes)
    contents = {}
    for (role, name), path in paths.items():
        array = arrays[role][name]
        array = as_stored(array, name, stored_as(complete, name, described(array)))
        contents[path] = np.ascontiguousarray(array).reshape(-1).view(np.uint8).data
    write_files(contents, outdated=earlier, make_folders=True)
    return list(contents)


def _inputs(case: Case, given: Arrays | None, seed: int, max_bytes: int) -> Arrays:
    """Ranges do not make valid indices or forward outputs, so those are computed from the other inputs."""
    arrays = inputs_for(case, given, seed=seed, max_bytes=max_bytes)
    if case.harness is None:
        return arrays
    kept, rng = mapping("inputs", {} if given is None else given), np.random.default_rng(seed)
    for name, tensor in case.inputs.items():
        if name not in kept and tensor.value is None and name in case.harness.ranges:
            arrays[name] = drawn(tensor, case.harness.ranges[name], rng)
    derived = derive(case, arrays) if (derive := lookup(case.op).values.derive) else {}
    return arrays | {name: array for name, array in derived.items() if name not in kept}


def drawn(tensor: Tensor, numbers: tuple[float, ...], rng: np.random.Generator) -> np.ndarray:
    """Draw evenly from the first number to the second, both included, and plant the others."""
    dtype = numpy_dtype(tensor.dtype)
    flat, extras = np.empty(tensor.size, dtype), numbers[2:][: tensor.size]
    with np.errstate(all="ignore"):
        planted = (_fill_whole if dtype.kind in "biu" else _fill_real)(flat, numbers[:2], extras, rng)
    flat[rng.choice(flat.size, planted.size, replace=False)] = planted
    return flat.reshape(tensor.shape)


def _fill_whole(flat: np.ndarray, bounds: _Numbers, extras: _Numbers, rng: np.random.Generator) -> np.ndarray:
    """Fill the array, and return the extras in its dtype. Bounds stay Python's integers, as a float64 rounds them."""
    least, most = (0, 1) if flat.dtype.kind == "b" else (np.iinfo(flat.dtype).min, np.iinfo(flat.dtype).max)

    def fitted(number: float) -> int:
        return 0 if isnan(number) else int(min(max(number, least), most))

    low, high = sorted(map(fitted, bounds))
    for start in range(0, flat.size, _DRAWN_AT_ONCE):
        part = flat[start : start + _DRAWN_AT_ONCE]
        part[...] = rng.integers(low, high, part.size, flat.dtype, endpoint=True)
    return np.array(list(map(fitted, extras)), flat.dtype)


def _fill_real(flat: np.ndarray, bounds: _Numbers, extras: _Numbers, rng: np.random.Generator) -> np.ndarray:
    limits = ml_dtypes.finfo(flat.dtype)
    low, high = np.clip(np.sort(np.nan_to_num(np.array(bounds, np.float64))), float(limits.min), float(limits.max))
    for start in range(0, flat.size, _DRAWN_AT_ONCE):
        share = rng.random(min(_DRAWN_AT_ONCE, flat.size - start))
        flat[start : start + share.size] = low * (1 - share) + high * share  # high − low may overflow
    if str(bounds[0]) == str(bounds[1]):  # a constant, which may be NaN, ±inf or −0
        flat[...] = np.float64(bounds[0]).astype(flat.dtype)
    return np.array(extras, np.float64).astype(flat.dtype)
