"""No table names its chip, so its cores are inferred unless the user names it."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import median
from typing import Self

from ascendviz.core.chips import CHIPS, DEFAULT_CHIP
from ascendviz.core.platform import Platform
from ascendviz.core.text import Text
from ascendviz.profiles.tally import CORE_UNITS, Tally

# One chip stands for each number of cube cores. Families that share a number cannot be told apart.
_PAIRED = {20: "Ascend910B3", 24: "Ascend910B1", 28: "Ascend950PR_9579", 32: DEFAULT_CHIP, 36: "Ascend950PR_9599"}
_UNPAIRED = {8: "Ascend310P3", 10: "Ascend310P1", 30: "Ascend910ProB", 32: "Ascend910A"}  # whole AI cores
_ATLAS = Text("Atlas A2 or A3", "Atlas A2 或 A3")
_COUNTERS_WITHIN = 0.02
_LEAST_SHARE = 0.2  # of the time, which kernels that fill the chip must take to tell its size
_SOURCES = {
    "info.json": Text("inferred from info.json", "由 info.json 推断"),
    "counters": Text("inferred from the counters", "由硬件计数器推断"),
    "blocks": Text("inferred from the block counts", "由 block 数推断"),
}
_CORES = Text("{cube} cube and {vector} vector cores", "{cube} 个 Cube 核、{vector} 个 Vector 核")


@dataclass(frozen=True)
class RecordingChip:
    """The chip that a profile was recorded on."""

    platform: Platform
    inferred_from: str | None = None  # "info.json", "counters" or "blocks"; None if the user named it

    @classmethod
    def infer(cls, tally: Tally, cube_cores: int | None) -> Self | None:
        """`cube_cores` is what the run's info.json says, if there is one."""
        has_pairs = "mixblockdim" in tally.columns or any(
            key.kind in CORE_UNITS and key.kind != "AI_CORE" for key in tally.layers
        )
        chips = _PAIRED if has_pairs or cube_cores in (20, 24, 28, 36) else _UNPAIRED
        evidence = {"info.json": cube_cores, "counters": _by_counters(tally), "blocks": _by_blocks(tally, chips)}
        return next(
            (cls(Platform.of(chips[count]), source) for source, count in evidence.items() if count in chips), None
        )

    def cores(self, unit: str) -> int:
        return self.platform.cube_cores if unit == "cube" else self.platform.cores

    def describe(self) -> Text:
        platform = self.platform
        cores = _CORES.format(cube=platform.cube_cores, vector=platform.cores)
        if self.inferred_from is None:
            return Text("{chip}: {cores}", "{chip}：{cores}").format(chip=platform.chip or "950", cores=cores)
        title = _ATLAS if platform.family == CHIPS[_PAIRED[20]].family else platform.family.title
        words = Text("{chip}: {cores} ({source})", "{chip}：{cores}（{source}）")
        return words.format(chip=title, cores=cores, source=_SOURCES[self.inferred_from])


def _by_counters(tally: Tally) -> int | None:
    """The quotient is known to be right only on A2 and A3."""
    if not (tally.clocks and tally.cube_clocks and median(tally.clocks)):
        return None
    quotient = median(tally.cube_clocks) / median(tally.clocks)
    return next((count for count in (20, 24) if abs(quotient / count - 1) < _COUNTERS_WITHIN), None)


def _by_blocks(tally: Tally, chips: dict[int, str]) -> int | None:
    """Large kernels fill the chip, so go by time. The largest count would mislead, as blocks can queue."""
    times: dict[float, float] = defaultdict(float)
    for key, sums in tally.layers.items():
        for dispatch, time in sums.times.items() if key.kind in CORE_UNITS else ():
            times[dispatch.blocks / (1 if CORE_UNITS[key.kind] == "cube" else 2)] += time
    times.pop(0, None)
    best = max(chips, key=lambda count: times.get(count, 0))
    return best if times.get(best, 0) > _LEAST_SHARE * sum(times.values()) else None
