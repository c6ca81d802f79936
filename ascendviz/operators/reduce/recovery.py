"""The axes that turn a profiled launch's input into its output. Of several that fit, the later ones are guessed."""

from itertools import combinations

from ascendviz.core.case import Tensor
from ascendviz.core.launch import Launch, Recovered, no_fit
from ascendviz.core.ports import Shape
from ascendviz.operators.frameworks.table import Member
from ascendviz.operators.reduce.rules import MAX_RANK


def recover(member: Member, launch: Launch) -> Recovered:
    source = member.own["axes_from"]
    if source == "all":
        return Recovered()
    return _layout(launch) if source == "data_format" else _axes(member, launch)


def _layout(launch: Launch) -> Recovered:
    x = launch.inputs["x"].shape
    fits = [name for name, sizes in (("NHWC", x[-1:]), ("NCHW", x[1:2])) if sizes == (launch.output.size,)]
    if not fits:
        raise no_fit(launch)
    attrs = {"data_format": fits[0]}
    return Recovered(attrs, guessed=attrs if len(fits) > 1 and len(x) > 2 else {})


def _axes(member: Member, launch: Launch) -> Recovered:
    x, y, listed = launch.inputs["x"].shape, launch.output.shape, launch.inputs.get("axes")
    rank, keeps = len(x), len(x) == len(y)
    if listed is None:
        counts = [*range(1, rank + 1), 0]
    else:  # an entry with no shape is one axis, or an empty list
        counts = [min(listed.size, rank + 1)] if listed.shape else [1, rank, 0]
    every = (axes for count in counts if rank <= MAX_RANK for axes in combinations(reversed(range(rank)), count))
    fits = [axes for axes in every if _reduced(x, axes, keeps) == y or (len(axes) == rank and y == (1,))]
    if not fits:
        raise no_fit(launch)
    axes = tuple(sorted(fits[0]))
    is_open = len({frozenset(axis for axis in fit if x[axis] != 1) for fit in fits}) > 1
    attrs = {**member.attrs, "keep_dims": keeps}
    tensor = Tensor((len(axes),), listed.dtype if listed else "int64", value=axes)
    return Recovered(attrs, {"axes": tensor}, {"axes": axes} if is_open else {})


def _reduced(shape: Shape, axes: tuple[int, ...], keeps: bool) -> Shape:
    return tuple(1 if axis in axes else size for axis, size in enumerate(shape) if keeps or axis not in axes)
