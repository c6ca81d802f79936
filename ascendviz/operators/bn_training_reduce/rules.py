"""Which tensors BNTrainingReduce accepts, and the shape of its outputs."""

from dataclasses import dataclass
from math import prod

from ascendviz.core.arithmetic import ravel, unravel
from ascendviz.core.case import UNKNOWN_RANK, Case, Tensor
from ascendviz.core.dtypes import ELEMENT_BYTES, FLOATS
from ascendviz.core.errors import must_be, one_of
from ascendviz.core.text import Text
from ascendviz.operators.bn_training_reduce.format_advice import format_error

OUTPUTS = ("sum", "square_sum")
RANKS = {"NCHW": (2, 3, 4), "NHWC": (4,), "NCDHW": (5,)}
FORMATS = tuple(RANKS)


@dataclass(frozen=True)
class Reduction:
    """A valid x. In memory it is always [before, channels, after], and only the middle axis is kept."""

    shape: tuple[int, ...]
    dtype: str
    format: str

    @property
    def channel_axis(self) -> int:
        return self.format.index("C")

    @property
    def axis_names(self) -> tuple[str, ...]:
        return tuple(self.format[: len(self.shape)])

    @property
    def before(self) -> int:
        return prod(self.shape[: self.channel_axis])

    @property
    def channels(self) -> int:
        return self.shape[self.channel_axis]

    @property
    def after(self) -> int:
        return prod(self.shape[self.channel_axis + 1 :])

    @property
    def reduced(self) -> int:
        """How many elements each channel adds up."""
        return self.before * self.after

    @property
    def element_bytes(self) -> int:
        return ELEMENT_BYTES[self.dtype]

    @property
    def reduced_shape(self) -> tuple[int, ...]:
        return self.shape[: self.channel_axis] + self.shape[self.channel_axis + 1 :]

    @property
    def reduced_names(self) -> str:
        return "·".join(name for name in self.axis_names if name != "C")

    def position_of(self, element: tuple[int, ...]) -> int:
        """Return an element's place among those of its channel, in memory order."""
        return ravel(element[: self.channel_axis] + element[self.channel_axis + 1 :], self.reduced_shape)

    def element_at(self, channel: int, position: int) -> tuple[int, ...]:
        rest = unravel(position, self.reduced_shape)
        return (*rest[: self.channel_axis], channel, *rest[self.channel_axis :])


def infer(case: Case) -> dict[str, Tensor]:
    """Give both outputs the shape [C]. As in CANN, only the format and the rank of x are checked."""
    x = case.inputs["x"]
    shape = x.shape if x.shape == (UNKNOWN_RANK,) else (x.shape[_checked_format(x, case.api).index("C")],)
    return dict.fromkeys(OUTPUTS, Tensor(shape, "float32", "ND" if case.api == "aclnn" else x.format or "ND"))


def validate(case: Case) -> Reduction:
    """Apply every rule that holds for computing values."""
    x = case.inputs["x"]
    if case.api == "aclnn":
        return _validate_aclnn(case)
    one_of("x", x.dtype, FLOATS, subject="x.dtype")
    _check_known(x)
    reduction = Reduction(x.shape, x.dtype, _checked_format(x, case.api))
    expanded = tuple(size if axis == reduction.channel_axis else 1 for axis, size in enumerate(x.shape))
    for name in filter(case.outputs.__contains__, OUTPUTS):
        _check_output_format(name, case.outputs[name], reduction.format)
        _check_output_shape(name, case.outputs[name], (reduction.channels,), expanded)
        _check_output_dtype(name, case.outputs[name])
    return reduction


def _validate_aclnn(case: Case) -> Reduction:
    """aclnn checks every dtype, then every format, then every shape."""
    x, outputs = case.inputs["x"], {name: case.outputs[name] for name in OUTPUTS if name in case.outputs}
    one_of("x", x.dtype, FLOATS, subject="x.dtype")
    for name, output in outputs.items():
        _check_output_dtype(name, output)
    if x.format == "NCHW":
        for name, output in outputs.items():
            _check_output_format(name, output, "ND")
        _check_known(x)
    reduction = Reduction(x.shape, x.dtype, _checked_format(x, case.api))
    for name, output in outputs.items():
        _check_output_shape(name, output, (reduction.channels,))
    return reduction


def _checked_format(x: Tensor, api: str) -> str:
    layout, rank = x.format or "ND", len(x.shape)
    if rank not in RANKS.get(layout, ()) or (api == "aclnn" and (layout, rank) != ("NCHW", 4)):
        raise format_error(x, api, is_graph_legal=rank in RANKS.get(layout, ()))
    return layout


def _check_known(x: Tensor) -> None:
    if not x.is_known:
        rule = Text(
            "free of negative sizes; only av.infer takes unknown ones (-1, or [-2] for the rank)",
            "非负的尺寸；只有 av.infer 接受未知尺寸（-1，维数未知为 [-2]）",
        )
        raise must_be("x", list(x.shape), rule, subject="x.shape")


def _check_output_dtype(name: str, output: Tensor) -> None:
    if output.dtype != "float32":
        rule = Text("float32, whatever the dtype of x", " float32，与 x 的类型无关")
        raise must_be(name, output.dtype, rule, subject=f"{name}.dtype")


def _check_output_format(name: str, output: Tensor, wanted: str) -> None:
    if output.format not in (None, wanted):
        rule = Text(f"{wanted}, like x", f" {wanted}，与 x 相同")
        if wanted == "ND":
            rule = Text("ND, as aclnn asks", " ND，这是 aclnn 的要求")
        raise must_be(name, output.format, rule, subject=f"{name}.format")


def _check_output_shape(name: str, output: Tensor, *wanted: tuple[int, ...]) -> None:
    if output.shape not in wanted:
        shapes = [str(list(shape)) for shape in wanted]
        rule = Text(" or ".join(shapes), " " + " 或 ".join(shapes))
        raise must_be(name, list(output.shape), rule, subject=f"{name}.shape")
