"""Writing a case's inputs and golden outputs as raw dumps."""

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
from ascendviz.files.dump_folders import Role, file_name, ports_of
from ascendviz.files.dumps import as_stored, stored_as
from ascendviz.operators.arrays import described, numpy_dtype
from ascendviz.operators.registry import lookup
from ascendviz.operators.running import MAX_BYTES, inputs_for, outputs_for
from ascendviz.operators.short_form import CaseLike, as_case

_DRAWN_AT_ONCE = 2**20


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
    the outputs of `simulate` are written too, as a device's would be. Nothing is written if any file exists already,
    unless `overwrite` is true.
    """
    complete, folder = as_case(case, **keywords), Path(folder).expanduser()
    roles: list[Role] = ["input", "golden"] if fault is None and core is None else ["input", "golden", "output"]
    paths = {
        (role, port.name): folder / file_name(complete, role, number)
        for role in roles
        for number, port in enumerate(ports_of(complete, role))
    }
    if not overwrite and (taken := next((path for path in paths.values() if path.exists()), None)):
        message = Text(
            f"{taken} exists, so nothing was written. Use another folder, or overwrite=True (--overwrite).",
            f"{taken} 已存在，未写入任何文件。请换一个文件夹，或使用 overwrite=True（--overwrite）。",
        )
        raise UnusableError("folder", message)
    arrays = {"input": _inputs(complete, inputs, seed, max_bytes)}
    arrays["golden"] = outputs_for(complete, arrays["input"])
    if "output" in roles:
        arrays["output"] = simulate(complete, arrays["input"], fault=fault, core=core, max_bytes=max_bytes)
    contents = {}
    for (role, name), path in paths.items():
        array = arrays[role][name]
        contents[path] = as_stored(array, name, stored_as(complete, name, described(array)))
    folder.mkdir(parents=True, exist_ok=True)
    for path, array in contents.items():
        if overwrite:
            path.unlink(missing_ok=True)  # an earlier comparison may still have the old file mapped
        with path.open("xb") as file:
            file.write(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)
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
    is_whole = dtype.kind in "biu"
    limits: Any = np.iinfo(np.uint8 if dtype.kind == "b" else dtype) if is_whole else ml_dtypes.finfo(dtype)
    least, most = (0, 1) if dtype.kind == "b" else (float(limits.min), float(limits.max))
    low, high = np.clip(np.sort(np.nan_to_num(np.array(numbers[:2], np.float64))), least, most)
    flat = np.empty(tensor.size, dtype)
    with np.errstate(all="ignore"):
        for start in range(0, flat.size, _DRAWN_AT_ONCE):
            share = rng.random(min(_DRAWN_AT_ONCE, flat.size - start))
            values = low * (1 - share) + (high + is_whole) * share  # high − low may overflow
            flat[start : start + share.size] = np.floor(values).clip(low, high) if is_whole else values
        if str(numbers[0]) == str(numbers[1]) and not is_whole:  # a constant, which may be NaN, ±inf or −0
            flat[...] = np.float64(numbers[0]).astype(dtype)
        planted = np.array(numbers[2:][: flat.size], np.float64).astype(dtype)
    flat[rng.choice(flat.size, planted.size, replace=False)] = planted
    return flat.reshape(tensor.shape)
