"""The short form: a few keywords that stand for a whole case."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from ascendviz.core.case import Case, Tensor
from ascendviz.core.dtypes import dtype_name
from ascendviz.core.errors import CaseError, one_of
from ascendviz.core.ports import READERS, Attribute, Port, Shape, spelled
from ascendviz.core.text import Text, accept_strings, as_text

Settings = Mapping[str, Any]
DTYPE_LABEL = Text("Data type", "数据类型")


@dataclass(frozen=True)
class Setting:
    """A keyword of the short form, and so a control of the explorer and an option of the command line."""

    name: str
    label: Text
    kind: Literal["shape", "ints", "int", "bits", "float", "bool", "choice", "dtype", "string"]
    default: Any = None  # None: required, or derived by the operator
    choices: tuple[str, ...] = ()
    fields: tuple[str, ...] = ()  # other `CaseError.field`s that are this setting's fault
    replaces: tuple[str, ...] = ()  # settings that say the same in another way; give one or the other
    bits_of: str | None = None  # for "bits": the list setting that has one entry per bit
    aliases: tuple[str, ...] = ()  # other names for it
    is_optional: bool = False  # of a shape that may be left out
    is_prominent: bool = False  # an explorer shows it among the first controls, even if it may be blank or comes late

    @property
    def may_be_blank(self) -> bool:
        """Leaving it out has a meaning of its own: absent, or as the other settings imply."""
        return self.is_optional or (self.kind == "dtype" and self.default is None)

    def read(self, value: Any) -> Any:
        """Turn what was passed or typed into this setting's type."""
        if self.kind == "dtype":
            return dtype_name(value)
        if self.kind == "choice":
            return spelled(
                value.strip() if isinstance(value, str) else one_of(self.name, value, self.choices), self.choices
            )
        if self.kind == "shape" and getattr(value, "ndim", 1) > 1:
            message = Text(
                f"{self.name} takes a shape, such as {self.name}=array.shape; arrays go in `inputs`, or to av.ops.",
                f"{self.name} 应为形状，例如 {self.name}=array.shape；数组请通过 `inputs` 或 av.ops 传入。",
            )
            raise CaseError(self.name, message)
        return READERS[{"shape": "ints", "bits": "int"}.get(self.kind, self.kind)](self.name, value)


@dataclass(frozen=True)
class Preset:
    """A case worth looking at, in the short form (`chip`, `cores` and `ub_bytes` included)."""

    name: str  # stable and snake_case
    title: Text  # what one sees, in a few words
    settings: Settings
    view: str = "tiles"

    def __post_init__(self) -> None:
        accept_strings(self, "title")


class ShortForm(NamedTuple):
    """The first setting is the first input's shape."""

    settings: tuple[Setting, ...]
    # From every setting, typed, and None where it has neither a value nor a default, to (inputs, attrs).
    build: Callable[[Settings], tuple[Mapping[str, Tensor], Mapping[str, Any]]]
    # And back, for any case, valid or not. It may leave out a setting that `build` would derive.
    shorten: Callable[[Case], dict[str, Any]]
    # The outputs that some settings declare, where the inputs alone do not settle them.
    declare: Callable[[Settings, Case], Mapping[str, Tensor]] | None = None


class DefaultForm:
    """A keyword for each input and attribute, by its own name, and one `dtype` for the inputs that share it."""

    def __init__(self, inputs: Sequence[Port], attributes: Sequence[Attribute]) -> None:
        self.inputs, self.attributes = inputs, attributes
        self.typed_input = next((port for port in inputs if len(port.dtypes) > 1), inputs[0])

    @property
    def short_form(self) -> ShortForm:
        return ShortForm(tuple(self._settings()), self.build, self.shorten)

    def _settings(self) -> Iterator[Setting]:
        first, dtypes = self.inputs[0], self.typed_input.dtypes
        for port in self.inputs:
            if port.is_list:
                yield Setting(port.name, as_text(port.name), "ints")
                continue
            label = Text(f"Shape of {port.name}", f"{port.name} 的形状")
            aliases = ("x",) if port is first and all(other.name != "x" for other in self.inputs) else ()
            yield Setting(port.name, label, "shape", aliases=aliases, is_optional=port is not first)
        yield Setting("dtype", DTYPE_LABEL, "dtype", "float32" if "float32" in dtypes else dtypes[0], dtypes)
        for port in self.inputs:
            if port.has_own_dtype:
                label = Text(f"Type of {port.name}", f"{port.name} 的类型")
                yield Setting(f"{port.name}_dtype", label, "dtype", None, port.dtypes, fields=(port.name,))
        for item in self.attributes:
            yield Setting(
                item.name,
                as_text(item.name),
                "choice" if item.choices else item.kind,
                item.default,
                item.choices,
                aliases=item.aliases,
            )

    def _usual_shape(self, port: Port, first: Shape) -> Shape | None:
        return None if port.is_optional else port.shape(first) if port.shape else first

    def _usual_dtype(self, port: Port, dtype: str) -> str:
        return dtype if port is self.typed_input or dtype in port.dtypes else port.dtypes[0]

    def build(self, settings: Settings) -> tuple[dict[str, Tensor], dict[str, Any]]:
        inputs, first = {}, settings[self.inputs[0].name]
        for port in self.inputs:
            given = settings[port.name]
            if port.is_list:
                if given is not None:
                    inputs[port.name] = Tensor((len(given),), port.dtypes[0], value=given)
            elif (shape := self._usual_shape(port, first) if given is None else given) is not None:
                dtype = settings.get(f"{port.name}_dtype") or self._usual_dtype(port, settings["dtype"])
                inputs[port.name] = Tensor(shape, dtype)
        return inputs, {attribute.name: settings[attribute.name] for attribute in self.attributes}

    def shorten(self, case: Case) -> dict[str, Any]:
        first, dtype = case.inputs[self.inputs[0].name], case.inputs[self.typed_input.name].dtype
        shapes: dict[str, Any] = {}
        dtypes = {}
        for port in self.inputs:
            if (tensor := case.inputs.get(port.name)) is None:
                continue
            if port.is_list:
                shapes[port.name] = tensor.value
            elif port is self.inputs[0] or tensor.shape != self._usual_shape(port, first.shape):
                shapes[port.name] = tensor.shape
            if port.has_own_dtype and tensor.dtype != self._usual_dtype(port, dtype):
                dtypes[f"{port.name}_dtype"] = tensor.dtype
        return {**shapes, "dtype": dtype, **dtypes, **case.attrs}
