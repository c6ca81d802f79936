"""An operator's inputs, outputs and attributes, and the checks that follow from them alone."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

from ascendviz.core import parsing
from ascendviz.core.case import Case, Tensor
from ascendviz.core.errors import CaseError, must_be, one_of
from ascendviz.core.text import Text, accept_strings

Shape = tuple[int, ...]

READERS: dict[str, Callable[[str, Any], Any]] = {
    "int": parsing.integer,
    "ints": parsing.integers,
    "float": parsing.real_number,
    "bool": parsing.boolean,
    "string": parsing.string,
}


@dataclass(frozen=True)
class Port:
    """An input or an output. The keyword fields say how an input appears in the default short form."""

    name: str
    description: Text
    dtypes: tuple[str, ...]
    formats: tuple[str, ...] = ("ND",)
    _: KW_ONLY
    is_optional: bool = False  # a case may leave it out
    shape: Callable[[Shape], Shape] | None = None  # its usual shape, from the first input's; by default the same
    has_own_dtype: bool = False  # so it gets a keyword such as gamma_dtype
    is_list: bool = False  # a few whole numbers whose values the tiling reads, such as axes

    def __post_init__(self) -> None:
        accept_strings(self, "description")


@dataclass(frozen=True)
class Attribute:
    name: str
    description: Text
    kind: Literal["int", "ints", "float", "bool", "string"]
    default: Any = None  # None: required
    choices: tuple[str, ...] = ()  # of a string
    _: KW_ONLY
    aliases: tuple[str, ...] = ()  # other frameworks' names, which the short form and av.ops accept too

    def __post_init__(self) -> None:
        accept_strings(self, "description")

    def read(self, value: Any) -> Any:
        return READERS[self.kind](self.name, value)


def spelled(value: Any, choices: Collection[str]) -> Any:
    """Spell a choice as CANN does, which knows "SAME" and refuses "same". Any other value is left for its check.

    >>> spelled(" same", ("VALID", "SAME")), spelled("full", ("VALID", "SAME"))
    ('SAME', 'full')
    """
    if not isinstance(value, str) or value in choices:
        return value
    return next((choice for choice in choices if choice.lower() == value.strip().lower()), value)


def check_known(name: str, tensor: Tensor) -> None:
    if not tensor.is_known:
        rule = Text("made of known sizes, none negative", "已知且非负的尺寸")
        raise must_be(name, list(tensor.shape), rule, subject=f"{name}.shape")


def check_ports(case: Case, inputs: Iterable[Port], attributes: Iterable[Attribute]) -> None:
    """The rules of an operator that has none of its own: the declared dtypes and choices, and known sizes."""
    for port in inputs:
        if tensor := case.inputs.get(port.name):
            one_of(port.name, tensor.dtype, port.dtypes, subject=f"{port.name}.dtype")
            check_known(port.name, tensor)
    for attribute in attributes:
        if attribute.choices:
            one_of(attribute.name, case.attrs[attribute.name], attribute.choices)


def check_outputs(case: Case, inferred: Mapping[str, Tensor]) -> None:
    """Refuse outputs that a case states, if they are not the inferred ones."""
    for name, wanted in inferred.items():
        if (given := case.outputs.get(name)) and (given.shape, given.dtype) != (wanted.shape, wanted.dtype):
            message = Text(
                "{name} is {given}; the inputs give {wanted}.", "{name} 为 {given}；由输入推出的是 {wanted}。"
            )
            found, right = (f"{tensor.dtype} {list(tensor.shape)}" for tensor in (given, wanted))
            raise CaseError(name, message.format(name=name, given=found, wanted=right))
