"""Values for any operator.

An operator's reference.py has `validate(case)`, `sample(case, rng)` and `run(case, inputs)`; the last two return arrays
by name. It may have `derive(case, inputs)`, which returns the inputs that follow from the others, and `visits(case)`,
if its time can grow faster than its tensors.
"""

import sys
from collections.abc import Collection, Mapping
from math import prod
from types import ModuleType
from typing import Any

import numpy as np

from ascendviz.core.case import Case, Tensor
from ascendviz.core.dtypes import ELEMENT_BYTES
from ascendviz.core.errors import CaseError, must_be
from ascendviz.core.parsing import integer, mapping
from ascendviz.core.text import Text
from ascendviz.operators.kernels.arrays import as_array, numpy_dtype, values_of
from ascendviz.operators.planning import check_outputs
from ascendviz.operators.registry import lookup, module_of
from ascendviz.operators.short_form import CaseLike, as_case

MAX_BYTES = 2 * 2**30
_VISITS_PER_BYTE = 32


def sample_inputs(
    case: CaseLike, /, seed: int = 0, *, max_bytes: int = MAX_BYTES, **keywords: Any
) -> dict[str, np.ndarray]:
    """Return valid inputs by name: the case's own values where it has them, else small whole numbers from `seed`.

    Inputs that follow from others (argmax, x2) are computed from those. Inputs of more than `max_bytes` are refused.

    >>> sample_inputs("MaxPoolGradWithArgmax", x=(1, 4, 4, 1), ksize=2)["argmax"].shape
    (1, 2, 2, 1)
    """
    return inputs_for(as_case(case, **keywords), seed=seed, max_bytes=max_bytes, runs=False)


def run(
    case: CaseLike,
    /,
    inputs: Mapping[str, Any] | None = None,
    *,
    seed: int = 0,
    max_bytes: int = MAX_BYTES,
    **keywords: Any,
) -> dict[str, np.ndarray]:
    """Return the operator's outputs by name.

    `inputs` holds arrays by name, which must have the case's shapes and dtypes; any that are left out are as in
    `sample_inputs`. A case that needs more than `max_bytes` of new arrays is refused.

    >>> run("BNTrainingReduce", {"x": np.float32([[1, 2], [3, 4]])})["square_sum"]
    array([10., 20.], dtype=float32)
    """
    complete = case_of_arrays(case, inputs, keywords)
    return kernel_of(complete).run(complete, inputs_for(complete, inputs, seed=seed, max_bytes=max_bytes))


def case_of_arrays(case: CaseLike, inputs: Any, keywords: Mapping[str, Any]) -> Case:
    """Where only the operator is named, its first input's array gives the shape and the dtype."""
    if isinstance(case, str) and isinstance(inputs, Mapping):
        operator = lookup(case)
        names = operator.inputs[0].name, operator.settings[0].name
        if isinstance(array := inputs.get(names[0]), np.ndarray) and not keywords.keys() & names:
            keywords = {names[1]: array.shape, "dtype": array.dtype.name, **keywords}
    return as_case(case, **keywords)


def kernel_of(case: Case) -> ModuleType:
    return module_of(lookup(case.op).folder, "reference")


def inputs_for(
    case: Case, given: Mapping[str, Any] | None = None, *, seed: int = 0, max_bytes: int = MAX_BYTES, runs: bool = True
) -> dict[str, np.ndarray]:
    """Check a complete case, its size and the given arrays, and add the inputs that are missing."""
    kernel, names = kernel_of(case), [port.name for port in lookup(case.op).inputs]
    kernel.validate(case)
    if integer("seed", seed) < 0:
        raise must_be("seed", seed, Text("0 or more", "非负整数"))
    arrays = mapping("inputs", {} if given is None else given, names)
    known = {name: checked_array(name, array, case.inputs[name]) for name, array in arrays.items()}
    stated = [name for name in names if name not in known and case.inputs[name].value is not None]
    is_complete = len(known) + len(stated) == len(names)
    check_size(case, max_bytes, held=known if is_complete else (), runs=runs)
    known |= {name: values_of(name, case.inputs[name]) for name in stated}
    if not is_complete:
        sampled = kernel.sample(case, np.random.default_rng(integer("seed", seed)))
        if known and hasattr(kernel, "derive"):
            sampled |= kernel.derive(case, sampled | known)
        known = sampled | known
    return {name: known[name] for name in names}


def check_size(case: Case, max_bytes: int = MAX_BYTES, *, held: Collection[str] = (), runs: bool = True) -> None:
    """Refuse a valid case if its inputs, but for those `held` already, and its outputs if it `runs`, pass the limit."""
    operator, limit = lookup(case.op), integer("max_bytes", max_bytes)
    sizes = {name: _bytes(name, tensor) for name, tensor in case.inputs.items()}
    largest = max(sizes, key=sizes.__getitem__)
    outputs = operator.infer(case)
    if not operator.checks_outputs:
        check_outputs(case, outputs)
    needed = sum(size for name, size in sizes.items() if name not in held)
    if runs:  # only a plain copy has an output of unknown shape
        needed += sum(_bytes(name, tensor) if tensor.is_known else sizes[largest] for name, tensor in outputs.items())
    if needed > limit:
        message = Text(
            f"This case needs {needed:,} bytes of arrays, and the limit is {limit:,}. Use a smaller {largest}, or "
            f"pass max_bytes={needed}. av.plan and av.show take any size.",
            f"此用例需要 {needed:,} 字节的数组，上限为 {limit:,}。请减小 {largest}，或传入 max_bytes={needed}。"
            "av.plan 和 av.show 不限大小。",
        )
        raise CaseError(largest, message)
    visits = kernel.visits(case) if hasattr(kernel := kernel_of(case), "visits") else 0
    if visits > (most := max(limit, MAX_BYTES) * _VISITS_PER_BYTE):
        enough = visits // _VISITS_PER_BYTE + 1
        message = Text(
            f"This case would look at {visits:,} elements, and the limit is {most:,}. Use a smaller {largest} or "
            f"smaller windows, or pass max_bytes={enough}.",
            f"此用例需要访问 {visits:,} 次元素，上限为 {most:,}。请减小 {largest} 或窗口，或传入 max_bytes={enough}。",
        )
        raise CaseError(largest, message)


def _bytes(name: str, tensor: Tensor) -> int:
    """Return a tensor's bytes. NumPy refuses a shape whose other sizes overflow, even if one size is 0."""
    width = ELEMENT_BYTES[tensor.dtype]
    if not tensor.is_known or (tensor.size == 0 and prod(filter(None, tensor.shape)) * width > sys.maxsize):
        rule = Text("known sizes that a NumPy array can have", " NumPy 数组可以具有的已知尺寸")
        raise must_be(name, list(tensor.shape), rule, subject=f"{name}.shape")
    return tensor.size * width


def checked_array(name: str, value: Any, tensor: Tensor) -> np.ndarray:
    array = as_array(name, value)
    if array.shape != tensor.shape:
        rule = Text(f"{list(tensor.shape)}, as in the case", f" {list(tensor.shape)}，与用例一致")
        raise must_be(name, list(array.shape), rule, subject=f"{name}.shape")
    if isinstance(value, list | tuple) and array.dtype.kind in "biuf":  # plain numbers have no dtype to contradict
        return values_of(name, Tensor(tensor.shape, tensor.dtype, value=tuple(array.ravel().tolist())))
    if array.dtype.name not in (tensor.dtype, numpy_dtype(tensor.dtype).name):
        rule = Text(f"{tensor.dtype}, as in the case", f" {tensor.dtype}，与用例一致")
        raise must_be(name, array.dtype.name, rule, subject=f"{name}.dtype")
    return array
