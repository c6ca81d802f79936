"""Values for any operator."""

import sys
from collections.abc import Collection, Mapping
from math import prod
from typing import Any

import numpy as np

from ascendviz.core.case import Case, Tensor
from ascendviz.core.dtypes import ELEMENT_BYTES
from ascendviz.core.errors import CaseError, must_be
from ascendviz.core.operator import Operator
from ascendviz.core.parsing import integer, mapping
from ascendviz.core.reference import Arrays
from ascendviz.core.text import Text
from ascendviz.operators.arrays import as_array, numpy_dtype, small_integers, values_of
from ascendviz.operators.registry import lookup
from ascendviz.operators.short_form import CaseLike, as_case, by_setting_names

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
    return outputs_for(complete, inputs_for(complete, inputs, seed=seed, max_bytes=max_bytes))


def case_of_arrays(case: CaseLike, inputs: Any, keywords: Mapping[str, Any]) -> Case:
    """Where only the operator is named, the arrays give the shapes and the dtypes."""
    if isinstance(case, str) and isinstance(inputs, Mapping):
        operator = lookup(case)
        keywords, first = by_setting_names(operator, keywords), operator.inputs[0].name
        arrays = {name: array for name, array in inputs.items() if isinstance(array, np.ndarray)}
        if first in arrays and operator.settings[0].name not in keywords:
            keywords = {**_settings_of_arrays(operator, arrays), **keywords}
    return as_case(case, **keywords)


def _settings_of_arrays(operator: Operator, arrays: Arrays) -> dict[str, Any]:
    """The first input always has a keyword, and the others have one where their shape or dtype is their own."""
    kinds, first = {setting.name: setting.kind for setting in operator.settings}, operator.inputs[0]
    typed = next((port for port in operator.inputs if len(port.dtypes) > 1 and port.name in arrays), first)
    settings = {operator.settings[0].name: arrays[first.name].shape, "dtype": arrays[typed.name].dtype.name}
    for name, array in arrays.items():
        if kinds.get(name) == "shape":
            settings[name] = array.shape
        if kinds.get(name) == "ints":
            settings[name] = array.tolist()
        settings |= {s.name: array.dtype.name for s in operator.settings if s.kind == "dtype" and name in s.fields}
    return settings


def outputs_for(case: Case, inputs: Arrays) -> dict[str, np.ndarray]:
    """Compute the outputs of a valid case from all its inputs."""
    operator = lookup(case.op)
    with np.errstate(all="ignore"):  # overflow and NaN are results here, as on the device
        results, outputs = operator.values.run(case, inputs), {}
        for name, tensor in operator.infer(case).items():
            outputs[name] = np.asarray(results[name], numpy_dtype(tensor.dtype))
            if tensor.is_known and outputs[name].shape != tensor.shape:
                rule = Text(f"{list(tensor.shape)}, as inferred", f" {list(tensor.shape)}，与推导结果一致")
                raise must_be(name, list(outputs[name].shape), rule, subject=f"{name}.shape")
    return outputs


def inputs_for(
    case: Case, given: Mapping[str, Any] | None = None, *, seed: int = 0, max_bytes: int = MAX_BYTES, runs: bool = True
) -> dict[str, np.ndarray]:
    """Check a complete case, its size and the given arrays, and add the inputs that are missing."""
    operator = lookup(case.op)
    reference, names = operator.values, [port.name for port in operator.inputs if port.name in case.inputs]
    operator.check(case)
    if integer("seed", seed) < 0:
        raise must_be("seed", seed, Text("0 or more", "非负整数"))
    arrays = mapping("inputs", {} if given is None else given, names)
    known = {name: checked_array(name, array, case.inputs[name]) for name, array in arrays.items()}
    stated = [name for name in names if name not in known and case.inputs[name].value is not None]
    is_complete = len(known) + len(stated) == len(names)
    check_size(case, max_bytes, held=known if is_complete else (), runs=runs)
    known |= {name: values_of(name, case.inputs[name]) for name in stated}
    if not is_complete:
        sampled = {**(reference.sample or _sample)(case, np.random.default_rng(integer("seed", seed))), **known}
        known = {**sampled, **(reference.derive(case, sampled) if known and reference.derive else {}), **known}
    return {name: known[name] for name in names}


def _sample(case: Case, rng: np.random.Generator) -> Arrays:
    return {name: small_integers(tensor, rng) for name, tensor in case.inputs.items()}


def check_size(case: Case, max_bytes: int = MAX_BYTES, *, held: Collection[str] = (), runs: bool = True) -> None:
    """Refuse a valid case if its inputs, but for those `held` already, and its outputs if it `runs`, pass the limit."""
    operator, limit = lookup(case.op), integer("max_bytes", max_bytes)
    sizes = {name: _bytes(name, tensor) for name, tensor in case.inputs.items()}
    largest = max(sizes, key=sizes.__getitem__)
    outputs = operator.infer(case)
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
    visits = operator.values.visits(case) if operator.values.visits else 0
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
