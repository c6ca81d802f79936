"""A reduction, from its entry in frameworks/reduce.json.

Besides the fields of `Member`, an entry has:

- axes_from: "input", "data_format" (all but the channels) or "all";
- empty_axes: what an empty list of axes means: "all", "attribute" (noop_with_empty_axes decides) or "rejected";
- combine: how two partial results are joined;
- empty_value: the output when there is nothing to reduce: a number, "nan", or the dtype's "lowest" or "highest".
"""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from ascendviz.core.operator import Operator
from ascendviz.core.reference import Reference
from ascendviz.core.text import Text
from ascendviz.operators.frameworks.building import PortWords, operator_of
from ascendviz.operators.frameworks.table import Member
from ascendviz.operators.reduce.ascend950.cases import presets
from ascendviz.operators.reduce.ascend950.tiling import tiling_for
from ascendviz.operators.reduce.recovery import recover
from ascendviz.operators.reduce.rules import infer, validate

if TYPE_CHECKING:
    from ascendviz.scenes.kinds import Views

_ALIASES = {"axes": ("dim", "axis"), "keep_dims": ("keepdim", "keepdims")}  # PyTorch's and NumPy's names
_ANY_SHAPE = Text("Any shape of up to 8 axes.", "至多 8 维的任意形状。")
_WITH_CHANNELS = Text("A shape of 2 to 8 axes.", "2 到 8 维的形状。")
_RESULTS = {
    "input": Text("The shape of x without the reduced axes.", "形状为 x 去掉被归约的轴。"),
    "data_format": Text("One value for each channel.", "每个通道一个值。"),
    "all": Text("A scalar.", "标量。"),
}


def define(member: Member) -> Operator:
    def reference() -> Reference:
        from ascendviz.operators.reduce.reference import reference_of

        return reference_of(member)

    def views() -> "Views":
        from ascendviz.operators.reduce.scene.animation import views_of

        return views_of(member)

    source = member.own["axes_from"]
    shapes = _WITH_CHANNELS if source == "data_format" else _ANY_SHAPE
    operator = operator_of(
        member,
        port_words=PortWords(shapes, shapes, _RESULTS[source]),
        infer=partial(infer, member),
        validate=partial(validate, member),
        reference=reference,
        tiling=tiling_for(member),
        presets=presets(member),
        views=views,
    )
    settings = tuple(replace(s, aliases=_ALIASES.get(s.name, s.aliases)) for s in operator.settings)
    return replace(operator, short_form=operator.form._replace(settings=settings), recover=partial(recover, member))
