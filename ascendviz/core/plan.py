"""A plan: how CANN's host code tiles one case, and why."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

from ascendviz.core.case import Case, Frozen, Tensor, as_json
from ascendviz.core.errors import must_be
from ascendviz.core.explanation import Explanation, explain
from ascendviz.core.findings import balance_findings, other_chip
from ascendviz.core.parsing import index_in, integer
from ascendviz.core.record import Buffer, Decision, Finding, KeyField, Phase, Template
from ascendviz.core.text import Text, speaking
from ascendviz.core.tiles import Schedule, Tile, Tiles


class Gist(NamedTuple):
    """All that a sweep needs of a plan."""

    template: str
    tiling_key: int
    busy_cores: int

    @classmethod
    def of(cls, plan: "Plan") -> "Gist":
        return cls(plan.template, plan.tiling_key, plan.busy_cores)


@dataclass(frozen=True, kw_only=True, repr=False)
class Plan:
    """The template, key, cores and tiles of one case, with the reasons for each."""

    case: Case
    outputs: Mapping[str, Tensor]
    kernel: Template
    key_fields: tuple[KeyField, ...]
    block_dim: int
    workspace_bytes: int
    tiling_data: Mapping[str, Any]  # ints and tuples of ints, in the struct's order
    schedule: Schedule
    decisions: tuple[Decision, ...]
    buffers: tuple[Buffer, ...] = ()  # in order of allocation
    ub_reserve: int = 0  # bytes that the tiling holds back and no buffer above stands for
    phases: tuple[Phase, ...] = ()
    remarks: tuple[Finding, ...] = ()  # the operator's own findings
    for_any_chip: bool = False  # true of teaching operators

    def __post_init__(self) -> None:
        object.__setattr__(self, "outputs", Frozen(self.outputs))
        object.__setattr__(self, "tiling_data", Frozen(self.tiling_data))

    @property
    def template(self) -> str:
        return self.kernel.name

    @property
    def tiling_key(self) -> int:
        return sum(field.adds for field in self.key_fields)

    @cached_property
    def tile_counts(self) -> tuple[int, ...]:
        """The number of tiles on each core of the chip."""
        return tuple(map(self.schedule.count, range(self.case.platform.cores)))

    @property
    def busy_cores(self) -> int:
        return self.schedule.busy_cores(self.block_dim)

    @property
    def tiles_per_core(self) -> list[list[int]]:
        """[number of cores, tiles on each], over the launched cores in order."""
        return [[len(list(run)), count] for count, run in groupby(self.tile_counts[: self.block_dim])]

    @cached_property
    def loads(self) -> tuple[int, ...]:
        """The number of elements that each core of the chip handles."""
        return tuple(count and self.schedule.load(core) for core, count in enumerate(self.tile_counts))

    @property
    def has_tails(self) -> bool:
        return sum(self.loads) < sum(self.tile_counts) * self.schedule.full_tile

    @property
    def chip_notice(self) -> Finding | None:
        platform = self.case.platform
        return None if platform.is_950 or self.for_any_chip else other_chip(platform)

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        """Idle cores, imbalance, halo re-reads, padding waste, and the upstream quirks that this case hits."""
        notice = self.chip_notice
        return (*([notice] if notice else []), *balance_findings(self.loads, self.block_dim), *self.remarks)

    def tiles(self, core: int) -> Sequence[Tile]:
        """Return a core's tiles in the order it does them, as a lazy sequence."""
        core = self.checked_core(core)
        return Tiles(self.schedule, core, range(self.schedule.count(core)))

    def owner(self, element: int | Sequence[int]) -> Tile:
        """Return the tile that writes this element of the output or, for a reduction, reads it from x."""
        return self.schedule.tile(*self.schedule.locate(self.checked_element(element)))

    def checked_core(self, core: Any) -> int:
        number, last = integer("core", core), self.case.platform.cores - 1
        if not 0 <= number <= last:
            raise must_be("core", number, Text(f"from 0 to {last}", f" 0 到 {last} 之间的数"))
        return number

    def checked_element(self, element: Any) -> tuple[int, ...]:
        return index_in(self.schedule.owned.tensor, self.schedule.owned.shape, element)

    def explain(self, lang: str | None = None) -> Explanation:
        """Tell why this template and this tile. The result is a string that a notebook shows as a table."""
        with speaking(lang):
            return explain(self)

    def to_dict(self) -> dict[str, Any]:
        """Return the plan ready for JSON."""
        return {
            "op": self.case.op,
            "outputs": {name: {"shape": list(t.shape), "dtype": t.dtype} for name, t in self.outputs.items()},
            "template": self.template,
            "tiling_key": self.tiling_key,
            "block_dim": self.block_dim,
            "workspace_bytes": self.workspace_bytes,
            "tiling_data": as_json(self.tiling_data),
            "tiles_per_core": self.tiles_per_core,
            "buffers": [{"name": b.name, "bytes": b.bytes, "copies": b.copies} for b in self.buffers],
            "findings": [
                {"kind": f.kind, "quirk": f.quirk, "evidence": f.evidence, "message": str(f.message)}
                for f in self.findings
            ],
        }

    def __repr__(self) -> str:
        return f"<Plan {self.case.op}: {self.template}, key {self.tiling_key}, blockDim {self.block_dim}>"

    def _repr_html_(self) -> str:
        return self.explain().html
