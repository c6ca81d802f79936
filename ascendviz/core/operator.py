"""An operator's definition: the one source of its checks, page, op_list row, controls and options."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

from ascendviz.core.case import Case, Tensor
from ascendviz.core.deferred import Deferred, made
from ascendviz.core.launch import Launch, Recovered
from ascendviz.core.platform import Platform
from ascendviz.core.ports import Attribute, Port, check_outputs, check_ports
from ascendviz.core.record import Quirk, Template
from ascendviz.core.reference import Reference
from ascendviz.core.settings import DefaultForm, Preset, Setting, ShortForm
from ascendviz.core.text import Text, accept_strings
from ascendviz.core.tiling import Tiling

PRODUCTS = (
    Text("Ascend 950PR / 950DT", "Ascend 950PR / 950DT"),
    Text("Atlas A3 series", "Atlas A3 系列产品"),
    Text("Atlas A2 series", "Atlas A2 系列产品"),
    Text("Atlas 200I/500 A2", "Atlas 200I/500 A2 推理产品"),
    Text("Atlas inference series", "Atlas 推理系列产品"),
    Text("Atlas training series", "Atlas 训练系列产品"),
)
KIRIN_PRODUCTS = (Text("Kirin X90", "Kirin X90"), Text("Kirin 9030", "Kirin 9030"))  # which few READMEs mention
_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def snake_case(name: str) -> str:
    """Spell an operator's name as CANN's folders do.

    >>> snake_case("BNTrainingReduce"), snake_case("SoftmaxV2")
    ('bn_training_reduce', 'softmax_v2')
    """
    return _WORD_START.sub("_", name).lower()


class OwnView(Protocol):
    """A `CaseView` or a `PlanView` of scenes/kinds.py, of which the core needs to know no more."""

    @property
    def label(self) -> Text: ...


@dataclass(frozen=True)
class Listing:
    """An operator's row in CANN's op_list, and its products."""

    category: str
    op_kernel: bool
    op_host: bool
    op_api: bool
    op_graph: bool
    unit: str
    products: tuple[Text, ...]  # of PRODUCTS and KIRIN_PRODUCTS
    has_row: bool = True  # if not, op_list leaves the operator out, and the flags are not CANN's word
    has_product_table: bool = True  # if not, its README names no products, and others than these may have it


@dataclass(frozen=True)
class Counterparts:
    """What an operator is called elsewhere."""

    torch: tuple[str, ...] = ()  # in full, such as "torch.nn.functional.silu"
    aclnn: tuple[str, ...] = ()  # if `apis` has "aclnn", the first takes the operator's own arguments
    difference: Text | None = None  # a warning, where something of a like name computes something else


@dataclass(frozen=True, kw_only=True, eq=False)
class Operator:
    """Every function here gets a case whose names are checked and whose attributes are typed and complete."""

    name: str
    summary: Text
    inputs: tuple[Port, ...]
    outputs: tuple[Port, ...]
    infer: Callable[[Case], dict[str, Tensor]]  # allows unknown dimensions
    reference: Deferred[Reference]  # deferred, so that planning never imports NumPy
    presets: tuple[Preset, ...]  # the explorer opens on the first
    attributes: tuple[Attribute, ...] = ()
    tilings: tuple[Tiling, ...] = ()  # the first stands in for a family that has none
    # Its own rules, which its tilings must call too, as they need what the rules find. By default, `check_ports`.
    validate: Callable[[Case], object] | None = None
    views: Deferred[Mapping[str, OwnView]] = dict  # its own; "data" defaults to an animation of the index maps
    short_form: ShortForm | None = None  # by default, from the inputs and attributes
    recover: Callable[[Launch], Recovered] | None = None  # attributes from a profiled launch; by default, the defaults
    folder: str = ""  # by default, the name in snake_case
    ir_name: str = ""  # what CANN calls it; by default, the name
    framework: str | None = None  # the tiling that it shares with other operators
    counterparts: Counterparts = Counterparts()  # the registry has those of the operators written by hand
    formula: Text | str = ""
    listing: Listing = Listing("custom", True, True, False, False, "AI Core", ())
    hints: Mapping[str, Text] = field(default_factory=dict)  # for other frameworks' keywords that it refuses
    apis: tuple[str, ...] = ("graph",)
    only_copies: bool = False  # so its results are compared bit for bit
    is_teaching: bool = False  # not a CANN tiling
    checks_outputs: bool = False  # it has its own rule for a case's `outputs`; else they must equal the inferred

    def __post_init__(self) -> None:
        accept_strings(self, "summary")
        object.__setattr__(self, "folder", self.folder or snake_case(self.name))
        object.__setattr__(self, "ir_name", self.ir_name or self.name)

    @property
    def families(self) -> tuple[str, ...]:
        """The families of chips whose own tiling code it has."""
        return tuple(dict.fromkeys(family for tiling in self.tilings for family in tiling.families))

    @cached_property
    def form(self) -> ShortForm:
        return self.short_form or DefaultForm(self.inputs, self.attributes).short_form

    @property
    def settings(self) -> tuple[Setting, ...]:
        return self.form.settings

    @cached_property
    def values(self) -> Reference:
        return made(self.reference)

    @property
    def templates(self) -> tuple[Template, ...]:
        return tuple(dict.fromkeys(template for tiling in self.tilings for template in tiling.templates))

    @property
    def quirks(self) -> tuple[Quirk, ...]:
        return tuple(dict.fromkeys(quirk for tiling in self.tilings for quirk in tiling.quirks))

    def tiling_for(self, platform: Platform) -> Tiling:
        return next((tiling for tiling in self.tilings if tiling.runs_on(platform.family.name)), self.tilings[0])

    def check(self, case: Case) -> None:
        """Raise `CaseError` unless the case's values can be computed."""
        if self.validate:
            self.validate(case)
        else:
            check_ports(case, self.inputs, self.attributes)
        outputs = self.infer(case)
        if not self.checks_outputs:
            check_outputs(case, outputs)
