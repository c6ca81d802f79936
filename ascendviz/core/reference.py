"""What an operator supplies so that its values can be computed, whole and tile by tile."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeAlias

from ascendviz.core.boxes import Box
from ascendviz.core.case import Case
from ascendviz.core.plan import Plan
from ascendviz.core.tiles import Tile

if TYPE_CHECKING:
    import numpy as np

Arrays: TypeAlias = Mapping[str, "np.ndarray"]


class Loaded(Protocol):
    """What one block can see: the boxes that the schedule gives it, and the results of earlier passes."""

    @property
    def plan(self) -> Plan: ...

    @property
    def block(self) -> Box: ...

    def __contains__(self, name: str) -> bool: ...

    def __getitem__(self, name: str) -> "np.ndarray":
        """Return the block's box of a tensor, in the dimensions of its `Access`."""

    def take(self, name: str, box: Box) -> "np.ndarray":
        """Return any box of an input, on its own axes. Whatever the block has not loaded is seen as zero."""


# Gives each result for the block's box, in the dimensions of its `Access`, or in any shape of that size.
Compute = Callable[[Loaded], Arrays]


class WindowFaults(NamedTuple):
    """The bugs that only a kernel with windows can have, for `av.simulate` to inject and `av.compare` to recognise."""

    without_halo: Callable[[Plan, Tile], Tile]
    without_range_check: Compute


@dataclass(frozen=True)
class Reference:
    """Plain NumPy. Every function gets a valid case; results are cast to the outputs' dtypes."""

    run: Callable[[Case, Arrays], Arrays]
    compute: Compute | None = None  # one block; by default, `run` on the block's boxes
    passes: Mapping[str, Callable[[Loaded], "np.ndarray"]] = field(default_factory=dict)  # by what each one leaves
    finish: Callable[[Case, Arrays], Arrays] | None = None  # from outputs that are combined from parts to their values
    sample: Callable[[Case, "np.random.Generator"], Arrays] | None = None  # by default, small whole numbers
    derive: Callable[[Case, Arrays], Arrays] | None = None  # the inputs that follow from the others
    visits: Callable[[Case], int] | None = None  # the work of `run`, if that can grow faster than the tensors
    prepare: Callable[[Plan, Arrays], Arrays] | None = None  # the inputs as the plan's boxes index them
    window_faults: WindowFaults | None = None
