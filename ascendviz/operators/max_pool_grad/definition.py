"""MaxPoolGrad's interface."""

from typing import TYPE_CHECKING

from ascendviz.core.dtypes import FLOATS
from ascendviz.core.operator import Operator
from ascendviz.core.ports import Port
from ascendviz.core.reference import Reference
from ascendviz.core.text import Text
from ascendviz.operators.max_pool_grad import rules
from ascendviz.operators.max_pool_grad.ascend950.cases import PRESETS
from ascendviz.operators.max_pool_grad.ascend950.tiling import TILING
from ascendviz.operators.pooling import interface
from ascendviz.operators.pooling.recovery import recover

if TYPE_CHECKING:
    from ascendviz.scenes.kinds import Views

_GRAD, _Y = interface.gradient_ports("x1")


def _reference() -> Reference:
    from ascendviz.operators.max_pool_grad.reference import REFERENCE

    return REFERENCE


def _views() -> "Views":
    from ascendviz.operators.max_pool_grad.scene.side_by_side import VIEWS

    return VIEWS


OPERATOR = Operator(
    name="MaxPoolGrad",
    summary=Text(
        "The backward pass of 2-D max pooling without saved indices: it finds each window's winner again.",
        "不依赖保存索引的二维最大池化反向计算：重新找出每个窗口的最大值位置。",
    ),
    listing=interface.LISTING,
    inputs=(
        Port(
            "x1",
            Text(
                "The forward input, rank 4. In each window the first maximum wins, or else the last NaN.",
                "正向的输入，4 维。每个窗口取第一个最大值；若有 NaN，则取最后一个 NaN。",
            ),
            FLOATS,
        ),
        Port(
            "x2",
            Text(
                "The forward output. Only its shape and dtype are checked; it is never read.",
                "正向的输出。只检查其形状和数据类型，从不读取。",
            ),
            FLOATS,
        ),
        _GRAD,
    ),
    outputs=(_Y,),
    attributes=(*interface.WINDOW_ATTRIBUTES, interface.DATA_FORMAT),
    short_form=interface.short_form("x1", ("x2", "grad"), fewest_windows=0),
    hints=interface.HINTS,
    validate=rules.validate,
    reference=_reference,
    views=_views,
    infer=rules.infer,
    recover=recover,
    tilings=(TILING,),
    presets=PRESETS,
)
