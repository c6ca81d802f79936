"""The nearest shape that keeps nearly every core at work, found by planning its neighbours."""

from collections.abc import Callable, Iterator
from functools import cache
from math import log
from typing import Any, NamedTuple

from ascendviz.core.case import Case
from ascendviz.core.findings import is_nearly_full
from ascendviz.core.plan import Plan
from ascendviz.core.platform import count_of_cores
from ascendviz.core.record import Finding
from ascendviz.core.text import Text, joined
from ascendviz.operators.short_form import from_settings, settings_of, without_repeats

# The sizes that nearly fill a chip come in runs about 5% long, so steps of 4% meet each run.
_FACTORS = [1.04**power for step in range(1, 19) for power in (step, -step)]
_MOST_PLANS = 60
_WORTH_A_SEARCH = 0.9  # of the cores; above it, there is little to gain

_ADVICE = Text(
    "The nearest shape found that uses the chip better is {shapes}: {busy} of {cores} work, against {now}.",
    "找到的最接近且更能用满芯片的形状是 {shapes}：{cores}中有 {busy} 个工作，现在是 {now} 个。",
)


class _Axis(NamedTuple):
    setting: str
    entry: int | None  # None if the setting is this one size, as a matrix product's m is
    size: int


class _Neighbour(NamedTuple):
    shapes: dict[str, Any]  # those that changed
    plan: Plan


def advice(plan: Plan, plan_of: Callable[[Case], Plan]) -> Iterator[Finding]:
    """Name a shape that differs on one axis and nearly fills the chip, if this one does not and one is near."""
    if not 0 < plan.busy_cores < _WORTH_A_SEARCH * plan.cores:
        return
    if found := _Search(plan, plan_of).nearest():
        shapes = joined(", ", (f"{name}={shape}" for name, shape in found.shapes.items()))
        cores = count_of_cores(found.plan.cores, found.plan.core_noun)
        yield Finding(
            "advice", _ADVICE.format(shapes=shapes, busy=found.plan.busy_cores, cores=cores, now=plan.busy_cores)
        )


class _Search:
    def __init__(self, plan: Plan, plan_of: Callable[[Case], Plan]) -> None:
        self.plan, self.plan_of = plan, plan_of
        self.settings = without_repeats(plan.operator, settings_of(plan.case))
        self.axes = [axis for axis in dict.fromkeys(self._axes()) if axis.size > 0]
        self.full = cache(self._full)

    def _axes(self) -> Iterator[_Axis]:
        for setting in self.plan.operator.settings:
            if setting.kind == "shape":
                if isinstance(shape := self.settings.get(setting.name), tuple | list):  # a bias may be just True
                    yield from (_Axis(setting.name, *entry) for entry in enumerate(shape))
                yield from (_Axis(name, None, self.settings.get(name) or 0) for name in setting.replaces)

    def _with(self, axis: _Axis, size: int) -> Any:
        shape = self.settings[axis.setting]
        return size if axis.entry is None else (*shape[: axis.entry], size, *shape[axis.entry + 1 :])

    def nearest(self) -> _Neighbour | None:
        """Go outwards on all axes at once. Past the budget, try only the sizes that would fill it in proportion."""
        steps = dict.fromkeys((axis, round(axis.size * factor)) for factor in _FACTORS for axis in self.axes)
        near = sorted(
            ((axis, size) for axis, size in steps if 0 < size != axis.size),
            key=lambda step: abs(log(step[1] / step[0].size)),
        )
        gain = self.plan.cores / self.plan.busy_cores
        guesses = [(axis, int(axis.size * gain)) for axis in self.axes]
        for axis, size in [*near[:_MOST_PLANS], *guesses]:
            if self.full(axis, size):
                return self.full(axis, self._first_full(axis, size))
        return None

    def _first_full(self, axis: _Axis, full: int) -> int:
        """Bisect towards the case's own size, for the edge of the run that `full` lies in."""
        short = axis.size
        while abs(full - short) > 1:
            middle = (full + short) // 2
            full, short = (middle, short) if self.full(axis, middle) else (full, middle)
        return full

    def _full(self, axis: _Axis, size: int) -> _Neighbour | None:
        """Change one entry or, if the operator refuses that, the same size in the other shapes as well."""
        twins = {other.setting: other for other in self.axes if other.size == axis.size} | {axis.setting: axis}
        for moved in dict.fromkeys([(axis,), tuple(twins.values())]):
            shapes = {one.setting: self._with(one, size) for one in moved}
            try:
                plan = self.plan_of(from_settings(self.plan.operator, self.settings | shapes))
            except Exception:  # a user's tiling may fail on another shape in any way, which is no fault of this plan
                continue
            is_full = is_nearly_full(plan.busy_cores, plan.cores)
            return _Neighbour(shapes, plan) if is_full and all(f.kind != "fault" for f in plan.remarks) else None
        return None
