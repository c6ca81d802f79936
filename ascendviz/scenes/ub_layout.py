"""Where a plan's buffers lie in UB."""

from dataclasses import dataclass

from ascendviz.core.plan import Plan
from ascendviz.core.record import Buffer
from ascendviz.core.text import Text


@dataclass(frozen=True)
class Stage:
    """The buffers that are in UB at the same time, in order of allocation, by their place in the plan's list."""

    name: Text | None
    buffers: dict[int, Buffer]

    @property
    def bytes(self) -> int:
        return sum(map(total_bytes, self.buffers.values()))

    def offsets(self, fullest: int) -> dict[int, int]:
        """Return where each buffer starts. Those after the shared memory start where the fullest stage leaves off."""
        last_shared = max((number for number, buffer in self.buffers.items() if buffer.stage), default=None)
        offsets, offset = {}, 0
        for number, buffer in self.buffers.items():
            offsets[number] = offset
            offset += total_bytes(buffer) + (fullest - self.bytes) * (number == last_shared)
        return offsets

    def end(self, fullest: int, last: int) -> int:
        """Return where the stage ends once the plan's buffers up to number `last` are allocated."""
        offsets = self.offsets(fullest).items()
        return max((start + total_bytes(self.buffers[n]) for n, start in offsets if n <= last), default=0)


@dataclass(frozen=True)
class Usage:
    capacity: int
    reserve: int
    stages: tuple[Stage, ...]

    @classmethod
    def of(cls, plan: Plan, memory: str = "UB") -> "Usage":
        own = {number: buffer for number, buffer in enumerate(plan.buffers) if buffer.memory == memory}
        names = dict.fromkeys(buffer.stage for buffer in own.values() if buffer.stage)
        stages = (Stage(name, {n: b for n, b in own.items() if b.stage in (None, name)}) for name in names or (None,))
        return cls(plan.case.platform.memories[memory], plan.ub_reserve * (memory == "UB"), tuple(stages))

    @property
    def fullest(self) -> Stage:
        return max(self.stages, key=lambda stage: stage.bytes)

    @property
    def used(self) -> int:
        return self.fullest.bytes

    @property
    def overflow(self) -> int:
        return max(0, self.used - self.capacity)

    def reserve_left(self, used: int) -> int:
        """The reserve is drawn at the end of UB, and buffers that outgrow the tiling's budget run into it."""
        return max(0, min(self.reserve, self.capacity - used))

    def free(self, used: int) -> int:
        return max(0, self.capacity - self.reserve - used)


def total_bytes(buffer: Buffer) -> int:
    return buffer.copies * buffer.bytes


def unfilled_bytes(buffer: Buffer) -> int:
    """Return what the largest tile leaves of one copy: padding, or room that it does not need."""
    return 0 if buffer.data_bytes is None else max(0, buffer.bytes - buffer.data_bytes)


def percent(part: int, whole: int) -> str:
    """Write a share so that only nothing reads 0% and only everything 100%.

    >>> percent(32, 253952), percent(253856, 253952), percent(1, 8)
    ('<0.1%', '>99.9%', '12.5%')
    """
    if 0 < 1000 * part < whole:
        return "<0.1%"
    if 0 < 1000 * (whole - part) < whole:
        return ">99.9%"
    return f"{100 * part / whole:.1f}".removesuffix(".0") + "%"
