"""An operator's definition: the one source of its checks, page, op_list row, controls and options."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from ascendviz.core import parsing
from ascendviz.core.case import Case, Tensor
from ascendviz.core.dtypes import dtype_name
from ascendviz.core.errors import CaseError, one_of
from ascendviz.core.plan import Gist, Plan
from ascendviz.core.record import Quirk, Template
from ascendviz.core.text import Text

Settings = Mapping[str, Any]

PRODUCTS = (
    Text("Ascend 950PR / 950DT", "Ascend 950PR / 950DT"),
    Text("Atlas A3 series", "Atlas A3 系列产品"),
    Text("Atlas A2 series", "Atlas A2 系列产品"),
    Text("Atlas 200I/500 A2", "Atlas 200I/500 A2 推理产品"),
    Text("Atlas inference series", "Atlas 推理系列产品"),
    Text("Atlas training series", "Atlas 训练系列产品"),
)


@dataclass(frozen=True)
class Port:
    """An input or an output."""

    name: str
    description: Text
    dtypes: tuple[str, ...]
    formats: tuple[str, ...] = ("ND",)


@dataclass(frozen=True)
class Attribute:
    name: str
    description: Text
    kind: Literal["int", "ints", "bool", "string"]
    default: Any = None  # None: required

    def read(self, value: Any) -> Any:
        return _READERS[self.kind](self.name, value)


@dataclass(frozen=True)
class Setting:
    """A keyword of the short form, and so a control of the explorer and an option of the command line."""

    name: str
    label: Text
    kind: Literal["shape", "ints", "int", "bits", "bool", "choice", "dtype", "string"]
    default: Any = None  # None: required, or derived by the operator
    choices: tuple[str, ...] = ()
    fields: tuple[str, ...] = ()  # other `CaseError.field`s that are this setting's fault
    replaces: tuple[str, ...] = ()  # settings that say the same in another way; give one or the other
    bits_of: str | None = None  # for "bits": the list setting that has one entry per bit

    def read(self, value: Any) -> Any:
        """Turn what was passed or typed into this setting's type."""
        if self.kind == "dtype":
            return dtype_name(value)
        if self.kind == "choice":
            text = value.strip() if isinstance(value, str) else one_of(self.name, value, self.choices)
            return next((choice for choice in self.choices if choice.lower() == text.lower()), text)
        if self.kind == "shape" and getattr(value, "ndim", 1) > 1:
            message = Text(
                f"{self.name} takes a shape, such as {self.name}=array.shape; arrays go in `inputs`, or to av.ops.",
                f"{self.name} 应为形状，例如 {self.name}=array.shape；数组请通过 `inputs` 或 av.ops 传入。",
            )
            raise CaseError(self.name, message)
        return _READERS[self.kind](self.name, value)


@dataclass(frozen=True)
class Preset:
    """A case worth looking at, in the short form (`cores` and `ub_bytes` included)."""

    name: str  # stable and snake_case
    title: Text  # what one sees, in a few words
    settings: Settings
    view: str = "tiles"


@dataclass(frozen=True)
class Listing:
    """An operator's row in CANN's op_list, and its products."""

    category: str
    op_kernel: bool
    op_host: bool
    op_api: bool
    op_graph: bool
    unit: str
    products: tuple[Text, ...]  # of PRODUCTS


@dataclass(frozen=True, kw_only=True)
class Operator:
    """The callables get cases whose names are checked and whose attributes are typed and complete."""

    name: str
    folder: str  # snake_case; holds reference.py and scene.py, which are imported on first use
    summary: Text
    listing: Listing
    inputs: tuple[Port, ...]
    outputs: tuple[Port, ...]
    attributes: tuple[Attribute, ...]
    settings: tuple[Setting, ...]
    # Typed settings, defaults filled in (None where there is none), to (inputs, attrs); and back, giving every setting.
    build: Callable[[Settings], tuple[Mapping[str, Tensor], Mapping[str, Any]]]
    shorten: Callable[[Case], dict[str, Any]]
    infer: Callable[[Case], dict[str, Tensor]]  # allows unknown dimensions
    tile: Callable[[Case], Plan] | None  # validates, then plans
    gist: Callable[[Case], Gist] | None = None  # a quicker way than `tile` to that much, for sweeps
    presets: tuple[Preset, ...]  # the explorer opens on the first
    templates: tuple[Template, ...] = ()
    quirks: tuple[Quirk, ...] = ()
    apis: tuple[str, ...] = ("graph",)
    aclnn_name: str | None = None  # the function that a test table names, if `apis` has "aclnn"
    only_copies: bool = False  # so its results are compared bit for bit
    is_teaching: bool = False  # not a CANN tiling
    checks_outputs: bool = False  # it has its own rule for a case's `outputs`; else they must equal the inferred


_READERS: dict[str, Callable[[str, Any], Any]] = {
    "int": parsing.integer,
    "bits": parsing.integer,
    "ints": parsing.integers,
    "shape": parsing.integers,
    "bool": parsing.boolean,
    "string": parsing.string,
}
