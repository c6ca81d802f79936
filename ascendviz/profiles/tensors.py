"""A row's cells of shapes, dtypes and formats."""

import re
from sys import intern
from typing import NamedTuple

from ascendviz.core.case import Tensor
from ascendviz.core.dtypes import dtype_name
from ascendviz.core.errors import CaseError, quoted
from ascendviz.core.text import Text
from ascendviz.operators.recovery import reads_layout

UNKNOWN = "N/A"
PLAIN_FORMATS = ("ND", "NCL", "NCHW", "NHWC", "NCDHW", "NDHWC")
_SHAPE = re.compile(r"(-?[0-9]{1,19}(,-?[0-9]{1,19})*)?")
_BAD_SHAPE = Text("{shape} is not a shape.", "{shape} 不是形状。")
_UNEVEN = Text(
    "The row has {shapes:#shape}, {dtypes:#dtype} and {formats:#format}.",
    "该行有 {shapes} 个形状、{dtypes} 个类型和 {formats} 个格式。",
)


class TensorCells(NamedTuple):
    """The inputs or the outputs of a row, spelled in one way."""

    shapes: str
    dtypes: str  # empty if no tensors were recorded
    formats: str

    @classmethod
    def of(cls, kernel_type: str, shapes: str, dtypes: str, formats: str) -> "TensorCells":
        shapes, dtypes, formats = (re.sub(r'[\s"]', "", cell) for cell in (shapes, dtypes, formats))
        if UNKNOWN in (shapes.upper(), dtypes.upper()) or not dtypes:
            return cls("", "", "")
        tags = [] if formats.upper() in ("", UNKNOWN) else formats.upper().split(";")
        tags = [tag.partition(":")[0].removeprefix("FORMAT_") for tag in tags]
        if not (set(tags) - {"ND"} and reads_layout(kernel_type)):
            tags = ["ND" if tag in PLAIN_FORMATS else tag for tag in tags]
        return cls(shapes, intern(";".join(map(dtype_name, dtypes.split(";")))), intern(";".join(tags)))

    def read(self) -> tuple[Tensor | None, ...]:
        """Return a tensor for each entry, or None for an omitted one.

        >>> TensorCells.of("Mul", '"4096;"', "DT_BF16;FLOAT", "NCL;ND").read()[1]
        Tensor(shape=(), dtype='float32', format='ND', value=None)
        """
        if not self.dtypes:
            return ()
        shapes, dtypes = self.shapes.split(";"), self.dtypes.split(";")
        formats = self.formats.split(";") if self.formats else ["ND"] * len(shapes)
        if not len(shapes) == len(dtypes) == len(formats):
            raise CaseError("row", _UNEVEN.format(shapes=len(shapes), dtypes=len(dtypes), formats=len(formats)))
        return tuple(map(_tensor, shapes, dtypes, formats))


def _tensor(shape: str, dtype: str, tag: str) -> Tensor | None:
    if not _SHAPE.fullmatch(shape):
        raise CaseError("row", _BAD_SHAPE.format(shape=quoted(shape)))
    if not shape and (dtype in ("", "undefined") or tag == "NULL"):
        return None
    return Tensor(tuple(map(int, shape.split(","))) if shape else (), dtype, tag)
