"""A kernel launch as a profiler records it: tensors, but no attributes and no values."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ascendviz.core.case import Tensor
from ascendviz.core.errors import CaseError
from ascendviz.core.text import Text


@dataclass(frozen=True)
class Launch:
    inputs: Mapping[str, Tensor]  # by port; an omitted one is absent
    output: Tensor  # the first
    uses_hf32: bool = False


@dataclass(frozen=True)
class Recovered:
    """What an operator makes of a launch. An attribute that it leaves out takes its default, as a guess."""

    attrs: Mapping[str, Any] = field(default_factory=dict)
    inputs: Mapping[str, Tensor] = field(default_factory=dict)  # those that need a value or a format
    guessed: Mapping[str, Any] = field(default_factory=dict)  # what the launch left open, as keywords of the short form


def no_fit(launch: Launch) -> CaseError:
    inputs = ", ".join(f"{name} {list(tensor.shape)}" for name, tensor in launch.inputs.items())
    message = Text("No attributes turn {inputs} into {output}.", "任何属性都不能由 {inputs} 得到 {output}。")
    return CaseError("outputs", message.format(inputs=inputs, output=str(list(launch.output.shape))))
