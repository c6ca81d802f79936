"""An operator's tiling for some families of chips, and what it chooses for one case."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ascendviz.core.access import Access, Pass
from ascendviz.core.case import Case, Tensor
from ascendviz.core.deals import Deal
from ascendviz.core.deferred import Deferred
from ascendviz.core.record import Buffer, Chart, Finding, KeyField, Phase, Quirk, Template
from ascendviz.core.tiles import Axes
from ascendviz.core.trace import Trace

OPS_NN = "CANN ops-nn, commit e5c3fa9327ea"
OPS_MATH = "CANN ops-math, commit c41933244c31"


@dataclass(kw_only=True, slots=True)
class Choice:
    """What a tiling decides. A sweep reads only the first three fields, so the others may be given as functions."""

    template: Template
    key: int
    deal: Deal
    accesses: Deferred[Iterable[Access]]  # of each tensor that the tiles read or write
    block_dim: int | None = None  # by default, the cores that have a tile
    tiling_data: Deferred[Mapping[str, Any]] = dict  # numbers and tuples of them, in the struct's order
    buffers: Deferred[Iterable[Buffer]] = ()  # in order of allocation
    workspace_bytes: int | None = None  # by default, the system's own
    owned: str | None = None  # the tensor that the tiles divide; by default, the first output
    passes: Deferred[Iterable[Pass]] = ()
    axes: Deferred[Iterable[Axes]] = ()  # of tensors whose axes have names
    key_fields: Deferred[Iterable[KeyField]] = ()  # the terms that add up to the key, if it has several
    ub_reserve: int = 0  # bytes that the tiling holds back and no buffer stands for
    phases: Deferred[Iterable[Phase]] = ()
    chart: Deferred[Chart | None] = None  # of the candidates, if the tiling searches
    findings: Deferred[Iterable[Finding]] = ()  # besides idle cores and imbalance, which every plan reports
    outputs: Mapping[str, Tensor] | None = None  # where they are not the inferred ones
    details: object = None  # the tiling's own record, for the operator's scenes and reference


@dataclass(frozen=True, kw_only=True)
class Tiling:
    """The host code of some families. `tile` gets a case whose names are checked and whose attributes are complete."""

    tile: Callable[[Case, Trace], Choice]
    templates: tuple[Template, ...]
    families: tuple[str, ...] = ()  # of "950", "A2", "A3", "310P" and "910"; none means every chip
    source: str | None = None  # the code that it models
    quirks: tuple[Quirk, ...] = ()
    # Short forms among which `av.coverage` looks for a small case with each key. The presets are tried as well.
    probes: Deferred[Iterable[Mapping[str, Any]]] = ()

    @cached_property
    def uses_cube(self) -> bool:
        return any(template.unit == "cube" for template in self.templates)

    def runs_on(self, family: str) -> bool:
        return not self.families or family in self.families
