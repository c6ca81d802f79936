"""From the tensors that a profiler recorded to a case. Each operator's `recover` adds what its ports cannot tell."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from ascendviz.core.case import Case, Tensor
from ascendviz.core.errors import CaseError
from ascendviz.core.launch import Launch, Recovered
from ascendviz.core.operator import Operator
from ascendviz.core.plan import Plan
from ascendviz.core.platform import Platform
from ascendviz.core.ports import check_known
from ascendviz.core.text import Text
from ascendviz.operators.cann_names import meant_by_cann
from ascendviz.operators.planning import plan_of
from ascendviz.operators.registry import is_known, lookup
from ascendviz.operators.short_form import as_case

# These do an operator's work with a tiling of their own, so its plan only approximates theirs.
_RELATIVES = {"Slice": "StridedSlice"}
_REQUIRED_NUMBER = 1.0
_COUNT = Text(
    "The row has {given:#input}, and {op} takes {names}.", "该行有 {given} 个输入，而 {op} 的输入是 {names}。"
)
_NO_OUTPUT = Text("The row records no output.", "该行没有记录输出。")
_OTHER_OUTPUT = Text(
    "The row's {name} is {given}, but its inputs give {wanted}.",
    "该行的 {name} 为 {given}，但由输入推出的是 {wanted}。",
)


class Planned(NamedTuple):
    plan: Plan
    guessed: Mapping[str, Any]


@cache
def operator_for(kernel_type: str) -> Operator | None:
    """Find the operator whose tiling speaks for a profiler's type. Its `ir_name` differs if it is only a relative."""
    if operator := _named(_RELATIVES.get(kernel_type, kernel_type)):
        return operator
    # A D form is precompiled, with the operator's constant inputs as attributes.
    operator = _named(kernel_type.removesuffix("D"))
    return operator if operator and any(port.is_list for port in operator.inputs) else None


def _named(ir_name: str) -> Operator | None:
    operator = lookup(meant_by_cann(ir_name)) if is_known(ir_name) else None
    return operator if operator and operator.ir_name == ir_name and operator.tilings else None


def reads_layout(kernel_type: str) -> bool:
    """Tell whether a tag such as NHWC means more to this operator than ND does."""
    operator = operator_for(kernel_type)
    return operator is not None and any(setting.name == "data_format" for setting in operator.settings)


def plan_launch(
    operator: Operator,
    inputs: Sequence[Tensor | None],
    outputs: Sequence[Tensor | None],
    platform: Platform,
    *,
    uses_hf32: bool = False,
) -> Planned:
    """Raise `CaseError` unless some case has these inputs and gives these outputs."""
    by_port = _by_port(operator, inputs)
    if not outputs or outputs[0] is None:
        raise CaseError("outputs", _NO_OUTPUT)
    for name, tensor in by_port.items():
        check_known(name, tensor)
    found = operator.recover(Launch(by_port, outputs[0], uses_hf32)) if operator.recover else Recovered()
    defaults = {
        attribute.name: _REQUIRED_NUMBER if attribute.default is None else attribute.default
        for attribute in operator.attributes
        if attribute.name not in found.attrs
    }
    tensors = {name: replace(tensor, format=None) for name, tensor in by_port.items()} | dict(found.inputs)
    case = as_case(Case(operator.name, tensors, {**defaults, **found.attrs}, platform))
    recorded = {port.name: tensor for port, tensor in zip(operator.outputs, outputs, strict=False) if tensor}
    inferred = operator.infer(case)
    if any(tensor.dtype != inferred[name].dtype for name, tensor in recorded.items()):  # which may pick the kernel
        case = replace(case, outputs={name: replace(inferred[name], dtype=t.dtype) for name, t in recorded.items()})
    plan = plan_of(case)
    for name, tensor in recorded.items():
        if _essence(tensor) != _essence(plan.outputs[name]):
            given, wanted = (f"{each.dtype} {list(each.shape)}" for each in (tensor, plan.outputs[name]))
            raise CaseError(name, _OTHER_OUTPUT.format(name=name, given=given, wanted=wanted))
    return Planned(plan, {**found.guessed, **defaults})


def _by_port(operator: Operator, inputs: Sequence[Tensor | None]) -> dict[str, Tensor]:
    """An omitted input can look like a scalar, so an optional one with no axes counts as omitted."""
    ports = operator.inputs
    given = {p.name: t for p, t in zip(ports, inputs, strict=False) if t and (t.shape or not p.is_optional)}
    if any(inputs[len(ports) :]) or any(p.name not in given and not (p.is_optional or p.is_list) for p in ports):
        names = ", ".join(port.name for port in ports)
        raise CaseError("inputs", _COUNT.format(given=sum(map(bool, inputs)), op=operator.ir_name, names=names))
    return given


def _essence(tensor: Tensor) -> tuple[str, list[int]]:
    """Profilers show a scalar as [] or [1], and a vector of channels as [C] or [1, C, 1, 1]."""
    return tensor.dtype, [size for size in tensor.shape if size != 1]
