"""A layer: the calls of one kernel on like tensors, with what the device recorded and what ascendviz would plan."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from ascendviz.core.case import Case, Tensor, as_json
from ascendviz.core.errors import CaseError
from ascendviz.core.findings import stand_in_label
from ascendviz.core.plan import Plan
from ascendviz.core.platform import Platform
from ascendviz.core.text import Text
from ascendviz.operators.recovery import operator_for, plan_launch
from ascendviz.profiles.chip import RecordingChip
from ascendviz.profiles.tally import COMMUNICATION, CORE_UNITS, Dispatch, Key, Sums
from ascendviz.profiles.tensors import PLAIN_FORMATS, UNKNOWN, TensorCells

_NO_SHAPES = Text("No shapes were recorded.", "没有记录形状。")
_NO_TILING = Text("ascendviz has no tiling for {op}.", "ascendviz 不含 {op} 的切分。")
_NOT_ON_CORES = Text("It ran as {kind}, where nothing is tiled.", "它以 {kind} 方式运行，不涉及切分。")
_BLOCKED = Text("The format {format} hides the true shape.", "{format} 格式下看不到真实形状。")
_AS_RELATIVE = Text("As {op}", "按 {op} 近似")


class Outcome(NamedTuple):
    """A layer's plan, or why it has none."""

    plan: Plan | None = None
    guessed: Mapping[str, Any] = {}
    label: Text | None = None  # of a plan that is not that of the kernel that ran
    reason: Text | None = None


_UNPLANNED = Outcome()


@dataclass(repr=False, eq=False, slots=True)
class Layer:
    """One line of a profile. All its times are the device's own."""

    _key: Key
    _sums: Sums
    _pipes: tuple[str, ...]
    chip: RecordingChip | None
    duration_us: float  # of all calls
    rank: int = 0  # from 1, among the layers that compute or among those that communicate
    share: float = 0.0  # of their time
    _outcome: Outcome = _UNPLANNED

    @property
    def op(self) -> str:
        """The table's type. At level 0 there is none, but the name of an aclnn kernel ends in it."""
        _, cut, last = self._key.label.rpartition("_")
        return self._key.type or (last if cut and last and self._key.label.startswith("aclnn") else UNKNOWN)

    @property
    def name(self) -> str:
        """The name of its first call."""
        return self._sums.name

    @property
    def title(self) -> str:
        return self._key.type or self.name

    @property
    def kind(self) -> str:
        return self._key.kind or UNKNOWN

    @property
    def is_communication(self) -> bool:
        return self._key.kind == COMMUNICATION

    @property
    def calls(self) -> int:
        return self._sums.calls

    @property
    def has_shapes(self) -> bool:
        return bool(self._key.inputs.dtypes)

    @property
    def inputs(self) -> tuple[Tensor | None, ...]:
        return _readable(self._key.inputs)

    @property
    def outputs(self) -> tuple[Tensor | None, ...]:
        return _readable(self._key.outputs)

    @property
    def unit(self) -> str | None:
        """The kind of core, "cube" or "vector", that `blocks` counts."""
        return CORE_UNITS.get(self._key.kind)

    @property
    def blocks(self) -> tuple[int, ...]:
        """Every block count that was recorded, the one with the most time first."""
        times = self._time_by_blocks()
        return tuple(sorted(times, key=times.__getitem__, reverse=True))

    @property
    def mix_blocks(self) -> int:
        """The vector blocks that run beside a mixed kernel's cube blocks."""
        return self._usual.mix_blocks if self._key.kind == "MIX_AIC" else 0

    @property
    def is_static(self) -> bool:
        return self._usual.is_static

    @property
    def cores(self) -> int | None:
        return self.chip.cores(self.unit) if self.chip and self.unit else None

    @property
    def idle_share(self) -> float | None:
        """The share of `cores` that got no block, over the time of all calls."""
        times, cores = self._time_by_blocks(), self.cores
        if not (cores and times):
            return None
        weights = times if any(times.values()) else dict.fromkeys(times, 1.0)
        return sum(time * max(0, cores - blocks) / cores for blocks, time in weights.items()) / sum(weights.values())

    @property
    def busiest_pipe(self) -> tuple[str, float] | None:
        """A pipe, such as "aiv_mte2", and its share of the cycles, as a mean over the first calls."""
        if not self._sums.counted:
            return None
        pipe, total = max(zip(self._pipes, self._sums.ratios, strict=False), key=lambda pair: pair[1])
        return pipe, total / self._sums.counted

    @property
    def plan(self) -> Plan | None:
        return self._outcome.plan

    @property
    def case(self) -> Case | None:
        return self.plan.case if self.plan else None

    @property
    def guessed(self) -> Mapping[str, Any]:
        """The settings of `case` that the table does not record."""
        return self._outcome.guessed

    @property
    def plan_label(self) -> Text | None:
        """Words such as "What a 950 would do", unless the plan is that of the kernel that ran."""
        return self._outcome.label

    @property
    def planned_blocks(self) -> int | None:
        """The plan's blockDim, only where it can be set beside the recorded one."""
        return self.plan.block_dim if self.plan and not self.plan_label else None

    @property
    def why_no_plan(self) -> Text | None:
        return None if self.plan or self.is_communication else self._outcome.reason or self._obstacle()

    @property
    def _usual(self) -> Dispatch:
        return max(self._sums.times, key=self._sums.times.__getitem__)

    def _time_by_blocks(self) -> dict[int, float]:
        times: dict[int, float] = defaultdict(float)
        for dispatch, time in self._sums.times.items():
            if dispatch.blocks and self.unit:
                times[dispatch.blocks] += time
        return times

    def _obstacle(self) -> Text | None:
        if not self.has_shapes:
            return _NO_SHAPES
        if not operator_for(self.op):
            return _NO_TILING.format(op=self.op)
        return _NOT_ON_CORES.format(kind=self.kind) if self._key.kind and not self.unit else None

    def _planned(self) -> Outcome:
        operator = operator_for(self.op)
        assert operator is not None
        own = self.chip.platform if self.chip and self.chip.platform.family.name in operator.families else None
        try:
            inputs, outputs = self._key.inputs.read(), self._key.outputs.read()
            if tag := next((t.format for t in inputs + outputs if t and t.format not in PLAIN_FORMATS), None):
                return Outcome(reason=_BLOCKED.format(format=tag))
            plan, guessed = plan_launch(
                operator, inputs, outputs, own or Platform.of(), uses_hf32=self._usual.uses_hf32
            )
        except CaseError as error:
            return Outcome(reason=error.message)
        label = None if own else stand_in_label("950")
        if operator.ir_name != self.op:
            relative = _AS_RELATIVE.format(op=operator.ir_name)
            label = label + Text(f", as {operator.ir_name}", f"（{relative.zh}）") if label else relative
        return Outcome(plan, guessed if self._key.type else {"op": self.op, **guessed}, label)

    def to_dict(self) -> dict[str, Any]:
        """Return the layer ready for JSON."""
        pipe, ratio = self.busiest_pipe or (None, 0.0)
        plan, chip, idle = self.plan, self.chip, self.idle_share
        return {
            "op": self.op,
            "name": self.name,
            "rank": self.rank,
            "communication": self.is_communication,
            "calls": self.calls,
            "duration_us": self.duration_us,
            "share": round(self.share, 6),
            "core_kind": self.kind,
            "blocks": list(self.blocks),
            "mix_blocks": self.mix_blocks,
            "cores": self.cores,
            "chip": chip and chip.platform.to_json(),
            "chip_inferred_from": chip and chip.inferred_from,
            "idle_share": idle and round(idle, 4),
            "busiest_pipe": pipe,
            "busiest_pipe_ratio": pipe and round(ratio, 3),
            "inputs": [tensor and tensor.to_dict() for tensor in self.inputs],
            "outputs": [tensor and tensor.to_dict() for tensor in self.outputs],
            "case": plan and plan.case.to_dict(),
            "guessed": as_json(self.guessed),
            "plan": plan and {"template": plan.template, "tiling_key": plan.tiling_key, "block_dim": plan.block_dim},
            "plan_label": self.plan_label and str(self.plan_label),
            "planned_blocks": self.planned_blocks,
            "why_no_plan": self.why_no_plan and str(self.why_no_plan),
        }

    def __repr__(self) -> str:
        return f"<Layer {self.rank}: {self.title!r}, calls={self.calls}, duration_us={self.duration_us}>"


def _readable(cells: TensorCells) -> tuple[Tensor | None, ...]:
    try:
        return cells.read()
    except CaseError:
        return ()
