"""A plan: how CANN's host code tiles one case, and why."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING, Any, TypeVar

from ascendviz.core.case import Case, Frozen, Tensor, as_json
from ascendviz.core.chips import DEFAULT_CHIP
from ascendviz.core.deferred import made
from ascendviz.core.errors import CaseError, must_be, unknown_name
from ascendviz.core.explanation import Explanation, explain
from ascendviz.core.findings import balance_findings, stand_in_finding, stand_in_label
from ascendviz.core.parsing import index_in, integer, tensor_named
from ascendviz.core.platform import CORE, CORE_KINDS
from ascendviz.core.record import Buffer, Chart, Finding, KeyField, Phase, Template
from ascendviz.core.schedule import Schedule, Tiles
from ascendviz.core.text import Text, as_text, speaking
from ascendviz.core.tiles import Tile
from ascendviz.core.tiling import Choice, Tiling
from ascendviz.core.trace import Decision, Trace

if TYPE_CHECKING:
    from ascendviz.core.operator import Operator

T = TypeVar("T")


@dataclass(frozen=True, repr=False)
class Plan:
    """The template, key, cores and tiles of one case, with the reasons for each."""

    case: Case
    operator: "Operator" = field(compare=False)
    tiling: Tiling = field(compare=False)
    _choice: Choice = field(compare=False)
    _trace: Trace = field(compare=False)
    _advice: Callable[["Plan"], Iterable[Finding]] = field(compare=False, default=lambda _: ())

    # For the package's own use: the reference leaves these out, so they may change.
    _INTERNAL = (
        "operator",
        "tiling",
        "details",
        "has_key",
        "describe_kernel",
        "labelled",
        "stand_in",
        "named_element",
        "chart",
        "core_noun",
        "launched_cores",
        "first_tile",
        "describe_chip",
    )

    @property
    def kernel(self) -> Template:
        return self._choice.template

    @property
    def template(self) -> str:
        return self.kernel.name

    @property
    def tiling_key(self) -> int:
        return self._choice.key

    @property
    def has_key(self) -> bool:
        """A user's tiling function has none, and its `tiling_key` is 0."""
        return bool(self.kernel.keys or self.tiling_key)

    def describe_kernel(self, separator: str = ", ") -> str:
        return f"{self.template}{separator}tiling key {self.tiling_key}" if self.has_key else self.template

    @property
    def busy_cores(self) -> int:
        return self._choice.deal.busy

    @property
    def block_dim(self) -> int:
        return self.busy_cores if self._choice.block_dim is None else self._choice.block_dim

    @property
    def launched_cores(self) -> int:
        """Blocks beyond the chip's cores queue, so they launch no further core."""
        return min(self.block_dim, self.cores)

    @property
    def cores(self) -> int:
        """The chip's cores of the kind that this kernel runs on."""
        platform = self.case.platform
        return platform.cube_cores if self.kernel.unit == "cube" else platform.cores

    @property
    def core_noun(self) -> Text:
        """What to call one of `cores`. An operator that uses both kinds always says which."""
        return CORE_KINDS[self.kernel.unit] if self.tiling.uses_cube else CORE

    def describe_chip(self) -> Text:
        return self.case.platform.describe(with_cube=self.tiling.uses_cube)

    @property
    def workspace_bytes(self) -> int:
        asked = self._choice.workspace_bytes
        return self.case.platform.family.workspace_bytes if asked is None else asked

    @property
    def ub_reserve(self) -> int:
        return self._choice.ub_reserve

    @property
    def source(self) -> str | None:
        """The CANN repository and commit whose tiling code this plan models."""
        return self.tiling.source

    @cached_property
    def outputs(self) -> Mapping[str, Tensor]:
        return Frozen(self._choice.outputs or self.operator.infer(self.case))

    @cached_property
    def tiling_data(self) -> Mapping[str, Any]:
        return Frozen(made(self._choice.tiling_data))

    @cached_property
    def key_fields(self) -> tuple[KeyField, ...]:
        whole_key = KeyField("template", self.tiling_key, as_text(self.template))
        return tuple(made(self._choice.key_fields)) or ((whole_key,) if self.has_key else ())

    @cached_property
    def buffers(self) -> tuple[Buffer, ...]:
        return tuple(made(self._choice.buffers))

    @property
    def most_copies(self) -> int:
        """The most copies that any buffer has: 2 in a kernel that is double-buffered."""
        apart = Counter(buffer.copy_of for buffer in self.buffers if buffer.copy_of)
        return max((*apart.values(), *(buffer.copies for buffer in self.buffers)), default=0)

    @cached_property
    def phases(self) -> tuple[Phase, ...]:
        return tuple(made(self._choice.phases))

    @cached_property
    def chart(self) -> Chart | None:
        return made(self._choice.chart)

    @cached_property
    def decisions(self) -> tuple[Decision, ...]:
        return tuple(self._trace.decisions(template.name for template in self.tiling.templates))

    @cached_property
    def schedule(self) -> Schedule:
        choice = self._choice
        accesses, passes, axes = tuple(made(choice.accesses)), tuple(made(choice.passes)), tuple(made(choice.axes))
        tensors = self.case.inputs, self.outputs
        return Schedule(choice.deal, accesses, *tensors, owned=choice.owned, passes=passes, axes=axes)

    def details(self, kind: type[T]) -> T:
        """Return the record that the tiling kept for its operator's own code."""
        assert isinstance(self._choice.details, kind)
        return self._choice.details

    @cached_property
    def tile_counts(self) -> tuple[int, ...]:
        """The number of tiles on each core of the chip."""
        return tuple(map(self._choice.deal.count, range(self.cores)))

    @property
    def first_tile(self) -> Tile:
        """The first tile of the first core that has one."""
        return self.schedule.tile(next(core for core, count in enumerate(self.tile_counts) if count), 0)

    @property
    def tiles_per_core(self) -> list[list[int]]:
        """[number of cores, tiles on each], over the launched cores in order."""
        return [[len(list(run)), count] for count, run in groupby(self.tile_counts[: self.block_dim])]

    @cached_property
    def loads(self) -> tuple[int, ...]:
        """The number of elements that each core of the chip handles."""
        return tuple(count and self.schedule.load(core) for core, count in enumerate(self.tile_counts))

    @cached_property
    def has_tails(self) -> bool:
        if self.schedule.is_combined:  # a share of a block's sums is less work than the block, but no tail
            view = self.schedule.views[self.schedule.owned.tensor]
            return any(size % length for size, length in zip(view.shape, view.full_block, strict=True))
        return sum(self.loads) < sum(self.tile_counts) * self.schedule.full_tile

    @property
    def stand_in(self) -> Text | None:
        """The words "What a 950 would do", if the tiling is not that of the case's chip."""
        return None if self.tiling.runs_on(self.case.platform.family.name) else stand_in_label(self.tiling.families[0])

    @property
    def chip_notice(self) -> Finding | None:
        return stand_in_finding(self.tiling.families[0], self.case.platform) if self.stand_in else None

    def labelled(self, title: Text | str) -> str:
        """Put `stand_in`, if it applies, before a title that speaks of this plan."""
        return f"{self.stand_in} · {title}" if self.stand_in else str(title)

    @property
    def for_any_chip(self) -> bool:
        return not self.tiling.families

    @cached_property
    def remarks(self) -> tuple[Finding, ...]:
        return tuple(made(self._choice.findings))

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        """Idle cores, imbalance, halo re-reads, padding waste, upstream quirks, and a shape that uses more cores."""
        return (*self._facts, *self._advice(self))

    @cached_property
    def _facts(self) -> tuple[Finding, ...]:
        """The findings that follow from this plan alone. Advice takes dozens of other plans."""
        notice = [self.chip_notice] if self.chip_notice else []
        balance = balance_findings(self.loads, self.block_dim, self.core_noun, are_shared=self.schedule.is_combined)
        return (*notice, *balance, *self.remarks)

    def tiles(self, core: int) -> Sequence[Tile]:
        """Return a core's tiles in the order it does them, as a lazy sequence."""
        core = self.checked_core(core)
        return Tiles(self.schedule, core, range(self._choice.deal.count(core)))

    def owner(self, element: int | Sequence[int] | str) -> Tile:
        """Return the tile that writes this element of the output or, for a reduction, reads it from x.

        Text such as "gamma[17]" asks about another tensor, and gives the first tile that uses that element.
        """
        schedule, (tensor, index) = self.schedule, self.named_element(element)
        for place in schedule.places_in(schedule.regions(tensor, index)):
            return schedule.tile(*place)
        message = Text("No tile uses {tensor}{index}.", "没有分块用到 {tensor}{index}。")
        raise CaseError("element", message.format(tensor=tensor, index=list(index)))

    def checked_core(self, core: Any) -> int:
        number, last = integer("core", core), self.cores - 1
        if not 0 <= number <= last:
            raise must_be("core", number, Text(f"from 0 to {last}", f" 0 到 {last} 之间的数"))
        return number

    def checked_element(self, element: Any) -> tuple[int, ...]:
        return index_in(self.schedule.owned.tensor, self.schedule.owned.shape, element)

    def named_element(self, element: Any) -> tuple[str, tuple[int, ...]]:
        """Read an element of any tensor of the case. Without a name, it is one of the tensor that the tiles divide."""
        tensors, asked = self.schedule.axes, tensor_named(element) or self.schedule.owned.tensor
        if (name := next((name for name in tensors if name.lower() == asked.lower()), None)) is None:
            raise unknown_name("element", Text("tensor", "张量"), asked, tensors)
        return name, index_in(name, tensors[name].shape, element)

    def explain(self, lang: str | None = None) -> Explanation:
        """Tell why this template and this tile. The result is a string that a notebook shows as a table."""
        with speaking(lang):
            return explain(self)

    def to_dict(self) -> dict[str, Any]:
        """Return the plan ready for JSON."""
        return {
            "op": self.case.op,
            **({"notice": str(self.stand_in)} if self.stand_in else {}),
            "platform": self.case.platform.to_json(),
            "source": self.source,
            "outputs": {name: {"shape": list(t.shape), "dtype": t.dtype} for name, t in self.outputs.items()},
            "template": self.template,
            "tiling_key": self.tiling_key,
            "block_dim": self.block_dim,
            "workspace_bytes": self.workspace_bytes,
            "tiling_data": as_json(self.tiling_data),
            "tiles_per_core": self.tiles_per_core,
            "buffers": [
                {"name": b.name, "bytes": b.bytes, "copies": b.copies}
                | ({"memory": b.memory} if b.memory != "UB" else {})
                for b in self.buffers
            ],
            "findings": [
                {"kind": f.kind, "quirk": f.quirk, "evidence": f.evidence, "message": str(f.message)}
                for f in self._facts
            ],
        }

    def __repr__(self) -> str:
        chip = self.case.platform.chip
        where = "" if chip in (None, DEFAULT_CHIP) else f" on {chip}"
        key = f", key {self.tiling_key}" if self.has_key else ""
        summary = f"{self.case.op}{where}: {self.template}{key}, blockDim {self.block_dim}"
        return f"<Plan {self.labelled(summary)}>"

    def _repr_html_(self) -> str:
        return self.explain().html
