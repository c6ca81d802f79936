"""SwiGlu: its ports, its attribute and its row in the op_list."""

from typing import TYPE_CHECKING

from ascendviz.core.dtypes import FLOATS
from ascendviz.core.launch import Launch, Recovered, no_fit
from ascendviz.core.operator import PRODUCTS, Listing, Operator
from ascendviz.core.ports import Attribute, Port
from ascendviz.core.reference import Reference
from ascendviz.core.text import Text
from ascendviz.operators.swi_glu.cases import PRESETS
from ascendviz.operators.swi_glu.rules import infer, validate
from ascendviz.operators.swi_glu.tiling import TILINGS

if TYPE_CHECKING:
    from ascendviz.scenes.kinds import Views

_USE_DIM = Text("The axis that is cut in two is called dim.", "被一分为二的轴叫作 dim。")


def _reference() -> Reference:
    from ascendviz.operators.swi_glu.reference import REFERENCE

    return REFERENCE


def _views() -> "Views":
    from ascendviz.operators.swi_glu.scene import VIEWS

    return VIEWS


def _recover(launch: Launch) -> Recovered:
    """dim is the one axis that the output halves."""
    x, y = launch.inputs["x"].shape, launch.output.shape
    halved = [axis - len(x) for axis, (size, half) in enumerate(zip(x, y, strict=False)) if size == 2 * half]
    if not halved:
        raise no_fit(launch)
    return Recovered({"dim": halved[0]})


OPERATOR = Operator(
    name="SwiGlu",
    summary=Text(
        "Cuts x in two along one axis, and multiplies the second half by the Swish of the first.",
        "沿一个轴把 x 一分为二，用前一半的 Swish 乘以后一半。",
    ),
    formula=Text(
        "y = a / (1 + exp(−a)) · b, with a and b from the two halves of x",
        "y = a / (1 + exp(−a)) · b，a、b 分别取自 x 的前后两半",
    ),
    listing=Listing("activation", True, True, True, True, "AI Core", (*PRODUCTS[:3], PRODUCTS[4])),
    inputs=(Port("x", Text("Rank 1 or more, and of even length along dim.", "至少 1 维，dim 轴长为偶数。"), FLOATS),),
    outputs=(Port("y", Text("The dtype and shape of x, with dim halved.", "同 x，但 dim 轴长减半。"), FLOATS),),
    attributes=(
        Attribute(
            "dim",
            Text("The axis to cut. A negative one counts from the end.", "要切开的轴，负数从末尾数起。"),
            "int",
            -1,
        ),
    ),
    infer=infer,
    validate=validate,
    checks_outputs=True,
    reference=_reference,
    recover=_recover,
    tilings=TILINGS,
    presets=PRESETS,
    views=_views,
    hints={"axis": _USE_DIM},
)
