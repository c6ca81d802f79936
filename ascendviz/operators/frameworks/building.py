"""From an entry of a table to an operator: its ports, attributes, listing, presets and probes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ascendviz.core.case import Case, Tensor
from ascendviz.core.deferred import Deferred
from ascendviz.core.operator import KIRIN_PRODUCTS, PRODUCTS, Listing, Operator
from ascendviz.core.ports import Attribute, Port, Shape
from ascendviz.core.record import Quirk, Template
from ascendviz.core.reference import Reference
from ascendviz.core.settings import Preset, Settings
from ascendviz.core.text import Text
from ascendviz.core.tiling import OPS_MATH, OPS_NN, Choice, Tiling
from ascendviz.core.trace import Trace
from ascendviz.operators.frameworks.table import FAMILIES, Member, Row, words

if TYPE_CHECKING:
    from ascendviz.scenes.kinds import Views

_SOURCES = {"ops-nn": OPS_NN, "ops-math": OPS_MATH}
_PRODUCT_NAMES = ("950", "A3", "A2", "200I/500 A2", "inference", "training", "Kirin X90", "Kirin 9030")
_PRODUCTS = dict(zip(_PRODUCT_NAMES, PRODUCTS + KIRIN_PRODUCTS, strict=True))
_KINDS: dict[type, Any] = {bool: "bool", int: "int", str: "string", float: "float", type(None): "float"}
_CONSTANT = Text("A constant of the formula, held as a float32.", "公式中的常数，以 float32 保存。")


@dataclass(frozen=True)
class PortWords:
    """What a framework says of the tensors that a table's "about" leaves out."""

    first_input: Text
    other_input: Text
    output: Text


def operator_of(
    member: Member,
    *,
    port_words: PortWords,
    infer: Callable[[Case], dict[str, Tensor]],
    validate: Callable[[Case], object],
    reference: Deferred[Reference],
    tiling: Tiling,
    presets: Iterable[Preset],
    views: "Deferred[Views]" = dict,
) -> Operator:
    """Make an operator that opens on the first of its framework's `presets`; the table's own come after those.

    `validate` must check a case's outputs too, and that nothing is missing, as each framework does so in the
    midst of its other rules.
    """
    outputs = tuple(dict.fromkeys(row.out_dtype for row in member.graphs))
    own_presets = (Preset(**{**preset, "title": words(preset["title"])}) for preset in member.presets)
    return Operator(
        name=member.name,
        ir_name=member.ir_name,
        # A name such as "math/add" shares its folder's name with another operator, and becomes "math_add".
        folder=member.name.replace("/", "_") if member.ir_name else member.function_name,
        framework=member.framework,
        summary=member.summary,
        formula=member.formula,
        counterparts=member.counterparts,
        listing=_listing(member),
        inputs=tuple(_inputs(member, port_words)),
        outputs=(Port(member.output, port_words.output, outputs),),
        attributes=tuple(_attribute(member, name, default) for name, default in member.attrs.items()),
        infer=infer,
        validate=validate,
        checks_outputs=True,
        reference=reference,
        tilings=(tiling,),
        presets=(*presets, *own_presets),
        views=views,
    )


def tiling_of(
    member: Member,
    tile: Callable[[Case, Trace], Choice],
    *,
    templates: Iterable[Template],
    quirks: Iterable[Quirk],
    probes: Callable[[], Iterable[Settings]],
) -> Tiling:
    return Tiling(
        tile=tile,
        templates=tuple(templates),
        families=FAMILIES,
        source=_SOURCES[member.repo],
        quirks=tuple(quirks),
        probes=probes,
    )


def usual_row(member: Member, dtypes: Sequence[str] = ("float16", "float32")) -> Row:
    """Return the row for a preset: the default variant, in the first of `dtypes` that it has, or else in any."""
    rows = [row for row in member.graphs if not member.variants.get(row.variant)] or member.graphs
    typed = _typed_place(member)
    return next((row for dtype in dtypes for row in rows if row.dtypes[typed] == dtype), rows[0])


def settings_for(member: Member, row: Row, shape: Shape) -> dict[str, Any]:
    """Return the short form that runs one row, with this shape for the first input. Presets and probes start here."""
    dtype = row.dtypes[_typed_place(member)]
    settings = {member.inputs[0]: shape, "dtype": dtype, **member.example}
    for name, own in zip(member.tensor_inputs, row.dtypes, strict=True):
        if own != dtype and _has_own_dtype(member, name):
            settings[f"{name}_dtype"] = own
    if row != next(other for other in member.graphs if (other.variant, other.dtypes) == (row.variant, row.dtypes)):
        settings[f"{member.output}_dtype"] = row.out_dtype
    for name, value in member.variants.get(row.variant, {}).items():
        settings[name] = shape if name in member.optional_inputs else value
    return settings


def _typed_place(member: Member) -> int:
    """Find the input that the short form's `dtype` speaks of."""
    return next((place for place, name in enumerate(member.tensor_inputs) if len(member.dtypes_of(name)) > 1), 0)


def _has_own_dtype(member: Member, name: str) -> bool:
    place, typed = member.tensor_inputs.index(name), _typed_place(member)
    return len(member.dtypes_of(name)) > 1 and any(row.dtypes[place] != row.dtypes[typed] for row in member.graphs)


def _inputs(member: Member, port_words: PortWords) -> Iterator[Port]:
    for place, name in enumerate((*member.inputs, *member.optional_inputs)):
        if name in member.list_inputs:
            yield Port(name, member.about[name], tuple(member.list_inputs[name]), is_list=True)
            continue
        rule = port_words.other_input if place else port_words.first_input
        yield Port(
            name,
            member.about[name] + Text(" ", "") + rule if name in member.about else rule,
            member.dtypes_of(name),
            is_optional=name in member.optional_inputs,
            has_own_dtype=_has_own_dtype(member, name),
        )


def _attribute(member: Member, name: str, default: Any) -> Attribute:
    choices = tuple(member.choices.get(name, ()))
    return Attribute(name, member.about.get(name, _CONSTANT), _KINDS[type(default)], default, choices)


def _listing(member: Member) -> Listing:
    """Where the documents are silent, all that is known is a kernel for the vector cores of Ascend 950."""
    row = member.op_list or {"op_kernel": True, "op_host": True, "op_api": False, "op_graph": False, "unit": "AI Core"}
    return Listing(
        member.category,
        **row,
        products=tuple(_PRODUCTS[name] for name in member.products or ["950"]),
        has_row=member.op_list is not None,
        has_product_table=member.products is not None,
    )
