"""An elementwise operator, from its entry in frameworks/elementwise.json.

Besides the fields of `Member`, an entry may have:

- template: "full", "compact", "compact_scalars" or "handwritten";
- own_fields: its additions to the tiling data, each with the attribute whose value it holds;
- scalar_bytes: the size of scalarData;
- unread_inputs: those that are checked, but never loaded;
- simt: its arithmetic runs as SIMT threads;
- max_rank and accepts_empty: its rules for the first input;
- quirks: those of `quirks.NAMED` that it has;
- curve_of: the input along which its curve is drawn, if not the first;
- derived: for an input that follows from x, the function that gives its samples;
- tests_specials: its samples must include NaN and infinity.
"""

from functools import partial
from typing import TYPE_CHECKING

from ascendviz.core.operator import Operator
from ascendviz.core.reference import Reference
from ascendviz.core.text import Text
from ascendviz.operators.elementwise.ascend950.cases import presets
from ascendviz.operators.elementwise.ascend950.tiling import tiling_for
from ascendviz.operators.elementwise.rules import infer, validate
from ascendviz.operators.frameworks.building import PortWords, operator_of
from ascendviz.operators.frameworks.table import Member

if TYPE_CHECKING:
    from ascendviz.scenes.kinds import Views

_ANY_SHAPE = Text("Any shape.", "任意形状。")
_LIMITED_RANK = Text("Any shape of up to {most} axes.", "至多 {most} 维的任意形状。")
_LIKE_THE_FIRST = Text("The shape and dtype of {first}; no broadcasting.", "形状、类型与 {first} 相同，不做广播。")
_RESULT = Text("The result, in the shape of {first}.", "计算结果，形状与 {first} 相同。")


def define(member: Member) -> Operator:
    def reference() -> Reference:
        from ascendviz.operators.elementwise.reference import reference_of

        return reference_of(member)

    def views() -> "Views":
        from ascendviz.operators.elementwise.scene.view import views_of

        return views_of(member)

    first, most = member.inputs[0], member.own.get("max_rank")
    shapes = _LIMITED_RANK.format(most=most) if most else _ANY_SHAPE
    return operator_of(
        member,
        port_words=PortWords(shapes, _LIKE_THE_FIRST.format(first=first), _RESULT.format(first=first)),
        infer=partial(infer, member),
        validate=partial(validate, member),
        reference=reference,
        tiling=tiling_for(member),
        presets=presets(member),
        views=views,
    )
