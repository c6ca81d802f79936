"""A broadcast operator, from its entry in frameworks/broadcast.json.

Besides the fields of `Member`, an entry may have:

- template: the one that runs when all axes fuse into one, "one_dim" or "one_dim_advance";
- load_order: the inputs that are copied into UB, if not all of them in their own order;
- passive_inputs: those that may be stretched, but may not enlarge the output;
- scalar_inputs: those that have one element, which is read as a number;
- unread_inputs: those that count for the shapes, but are never read;
- scalar_attrs: the attributes that go to the kernel in scalarData;
- nddma_only: it never stretches in UB;
- declares_cache: its host declares its local memory as UB less a data cache;
- quirks: those of `quirks.NAMED` that it has.
"""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from ascendviz.core.case import Case, Tensor
from ascendviz.core.errors import one_of
from ascendviz.core.operator import Operator
from ascendviz.core.ports import Port
from ascendviz.core.reference import Reference
from ascendviz.core.settings import Setting, Settings, ShortForm
from ascendviz.core.text import Text
from ascendviz.operators.broadcast.ascend950.cases import presets
from ascendviz.operators.broadcast.ascend950.tiling import tiling_for
from ascendviz.operators.broadcast.graphs import graphs_of, operands, passive_inputs, scalar_inputs
from ascendviz.operators.broadcast.rules import infer, usual_out_dtype, validate
from ascendviz.operators.frameworks.building import PortWords, operator_of
from ascendviz.operators.frameworks.table import Member

if TYPE_CHECKING:
    from ascendviz.scenes.kinds import Views

_WORDS = PortWords(
    Text("Any shape.", "任意形状。"),
    Text("Any shape that broadcasts with the others.", "能与其他输入广播的任意形状。"),
    Text("The result, in the shape that the inputs broadcast to.", "计算结果，形状为各输入广播后的形状。"),
)
_PASSIVE = Text("It may be stretched, but may not enlarge the output.", "可以被广播，但不能扩大输出。")
_SCALAR = Text("One element, which is read as a number.", "只含一个元素，按数值读取。")
_UNREAD = Text("Its shape counts, but its values are never read.", "形状参与推导，数值不会被读取。")


def define(member: Member) -> Operator:
    def reference() -> Reference:
        from ascendviz.operators.broadcast.reference import reference_of

        return reference_of(member)

    def views() -> "Views":
        from ascendviz.operators.broadcast.scene.view import VIEWS

        return VIEWS

    operator = operator_of(
        member,
        port_words=_WORDS,
        infer=partial(infer, member),
        validate=partial(validate, member),
        reference=reference,
        tiling=tiling_for(member),
        presets=presets(member),
        views=views,
    )
    operator = replace(operator, inputs=tuple(_in_its_role(member, port) for port in operator.inputs))
    form = operator.form
    form = form._replace(settings=tuple(replace(s, is_prominent=s.name in operands(member)) for s in form.settings))
    if len({(graph.variant, graph.dtypes) for graph in graphs_of(member)}) < len(member.graphs):
        form = _with_output_dtype(member, form, operator.outputs[0])
    return replace(operator, short_form=form)


def _in_its_role(member: Member, port: Port) -> Port:
    """In the short form, a passive input is a single number unless its shape is given."""
    if port.name in passive_inputs(member):
        return replace(
            port, description=_SCALAR if port.name in scalar_inputs(member) else _PASSIVE, shape=lambda _: ()
        )
    return replace(port, description=_UNREAD) if port.name in member.own.get("unread_inputs", ()) else port


def _with_output_dtype(member: Member, form: ShortForm, output: Port) -> ShortForm:
    """Where the same inputs can give two dtypes, a keyword such as y_dtype declares the output."""
    keyword, label = f"{output.name}_dtype", Text(f"Type of {output.name}", f"{output.name} 的类型")

    def declare(settings: Settings, case: Case) -> dict[str, Tensor]:
        if settings[keyword] is None:
            return {}
        dtype = one_of(keyword, settings[keyword], output.dtypes)
        return {output.name: replace(infer(member, case)[output.name], dtype=dtype)}

    def shorten(case: Case) -> dict[str, Any]:
        declared = case.outputs.get(output.name)
        if declared is None or declared.dtype == usual_out_dtype(member, case):
            return form.shorten(case)
        return form.shorten(case) | {keyword: declared.dtype}

    setting = Setting(keyword, label, "dtype", None, output.dtypes, fields=(output.name,))
    return ShortForm((*form.settings, setting), form.build, shorten, declare)
