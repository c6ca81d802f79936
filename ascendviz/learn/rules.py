"""What a user says of their kernel, beyond its tiles."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Literal

from ascendviz.core.arithmetic import BLOCK_BYTES
from ascendviz.core.dtypes import ELEMENT_BYTES
from ascendviz.core.errors import must_be, one_of
from ascendviz.core.parsing import boolean
from ascendviz.core.platform import CORE, CORE_KINDS, Platform
from ascendviz.core.record import Buffer
from ascendviz.core.text import Text
from ascendviz.learn.answer import Shape
from ascendviz.learn.arguments import check_signature, integer_within, known_dtype

MAX_BUFFERS = 1024
Buffers = int | Callable[[Shape, Shape], Iterable[Buffer]]
Unit = Literal["vector", "cube"]


@dataclass(frozen=True)
class Rules:
    """What a tiling must keep to, beyond covering its tensor. `check_tiling` describes the fields."""

    dtype: str
    buffers: Buffers
    aligned: bool = True
    padded: bool = False
    balanced: bool = False
    unit: Unit = "vector"
    barrier: bool = True

    @classmethod
    def read(cls, dtype: Any, buffers: Any, unit: Any, **switches: Any) -> "Rules":
        is_cube = one_of("unit", unit, CORE_KINDS) == "cube"
        flags = {name: boolean(name, value) for name, value in switches.items()}
        flags["aligned"] &= not is_cube  # Fixpipe stores rows of any length
        return cls(known_dtype(dtype), _buffers(buffers, is_cube), unit=unit, **flags)

    @property
    def element_bytes(self) -> int:
        return ELEMENT_BYTES[self.dtype]

    @property
    def block(self) -> int:
        """Elements in 32 bytes."""
        return BLOCK_BYTES // self.element_bytes

    @property
    def core_noun(self) -> Text:
        return CORE_KINDS["cube"] if self.unit == "cube" else CORE

    def cores(self, chip: Platform) -> int:
        """Return the chip's cores of the kind that the kernel runs on."""
        return chip.cube_cores if self.unit == "cube" else chip.cores

    def describe(self, chip: Platform) -> Text:
        return chip.describe(with_cube=self.unit == "cube")

    def room(self, chip: Platform) -> int:
        """Return the elements of the longest flat tile that fits; with buffers of several sizes, a bound on that."""
        count = 1 if callable(self.buffers) else max(1, self.buffers)
        return chip.ub_bytes // (count * BLOCK_BYTES) * self.block


def _buffers(buffers: Any, is_cube: bool) -> Buffers:
    function = Text("a function from (tile, shape) to a list of Buffer", "从 (tile, shape) 得到 Buffer 列表的函数")
    if callable(buffers):
        check_signature(buffers, ("tile", "shape"), "buffers")
        return buffers
    if isinstance(buffers, list | tuple | dict):
        raise must_be("buffers", buffers, Text("a number, or ", "一个数，或") + function)
    count = integer_within("buffers", buffers, 0, MAX_BUFFERS)
    if is_cube and count > 1:
        raise must_be("buffers", count, function + Text(", since a cube core has no UB", "，因为 Cube 核没有 UB"))
    return 0 if is_cube else count
