"""Cutting the fused slice over cores, and each core's block into tiles that fit UB."""

from dataclasses import dataclass, replace
from math import prod
from typing import Literal, NamedTuple

from ascendviz.core.arithmetic import BLOCK_BYTES, REGISTER_BYTES, ceil_div, round_up
from ascendviz.core.errors import CaseError
from ascendviz.core.platform import Platform
from ascendviz.core.text import Text
from ascendviz.operators.strided_slice.choice import TINY_BYTES, Family
from ascendviz.operators.strided_slice.fusion import UINT32_MAX, Fused

UB_RESERVE = 8192
CORE_BYTES = 1024  # the least that is worth a core
SHORT_ROW_BYTES = 4096
UINT16_MAX = 2**16 - 1
GATHER_REACH_BYTES = 2**16  # of a 16-bit gather index


@dataclass(frozen=True)
class Room:
    """What UB offers one tile."""

    elements: int
    footprints: tuple[int, ...]  # for each axis, the padded elements of it and all later ones; then a final 1
    out_bytes: int = 0  # of the buffers of the families that rearrange a tile in UB
    in_bytes: int = 0


@dataclass(frozen=True)
class CoreSplit:
    axis: int
    factor: int
    least_bytes: int = 0
    budget: int = 1
    budget_left: int = 1  # for each index of the axes before `axis`
    keeps_rows: bool = False


@dataclass(frozen=True)
class TileSplit:
    axis: int
    factor: int
    tail: int = 0
    tail_of_tail: int = 0


class Misfit(NamedTuple):
    """A number that is too large for its field of a DMA descriptor."""

    field: Literal["pitch", "plane", "count"]
    axis: int
    value: int
    limit: int


@dataclass(frozen=True)
class Split:
    family: Family
    fused: Fused
    room: Room
    cores: CoreSplit
    tile: TileSplit
    by_room: TileSplit | None = None  # what UB alone allows; None for the tiny shortcut
    misfits: tuple[Misfit, ...] = ()

    @property
    def depth(self) -> int:
        return self.fused.rank - self.tile.axis

    @property
    def pieces(self) -> int:
        return ceil_div(self.fused.counts[self.cores.axis], self.cores.factor)

    @property
    def core_tail(self) -> int:
        return self.fused.counts[self.cores.axis] % self.cores.factor

    @property
    def used_cores(self) -> int:
        return self.pieces * prod(self.fused.counts[: self.cores.axis])

    @property
    def run(self) -> int:
        """The indices that a full tile has on its outermost axis. Padding can make ubFactor exceed a row."""
        return min(self.tile.factor, self.fused.counts[self.tile.axis])

    @property
    def full_tile(self) -> int:
        return self.run * self.fused.y_steps[self.tile.axis + 1]


def is_staged(family: Family) -> bool:
    """Say whether the family rearranges a tile in UB."""
    return family in ("gather", "flip")


def most_depth(family: Family) -> int:
    return 5 if family == "nddma" else 4


def split_of(family: Family, fused: Fused, platform: Platform) -> Split:
    room = _room(family, fused, platform.ub_bytes)
    if not is_staged(family) and fused.total_bytes <= TINY_BYTES and fused.rank <= most_depth(family):
        cores, tile, by_room = CoreSplit(0, fused.counts[0]), TileSplit(0, fused.counts[0]), None
    else:
        cores = _core_split(family, fused, platform.cores)
        by_room = _filling_tile(family, fused, room, max(fused.rank - most_depth(family), cores.axis))
        if by_room.factor < 1:
            raise _no_room(fused, room, by_room.axis, platform.ub_bytes)
        tile = _with_tails(by_room, cores, fused)
    misfits = []
    while family != "nddma" and (misfit := _misfit(fused, room, tile)):
        misfits.append(misfit)
        tile = TileSplit(tile.axis + 1, fused.counts[tile.axis + 1])
    return Split(family, fused, room, cores, tile, by_room, tuple(misfits))


def _core_split(family: Family, fused: Fused, cores: int) -> CoreSplit:
    counts, least_bytes = fused.counts, CORE_BYTES
    if family == "nddma" and fused.rank > most_depth(family):
        least_bytes = min(CORE_BYTES, fused.element_bytes * prod(counts[-4:]))
    budget = min(cores, ceil_div(fused.total_bytes, least_bytes))
    keeps_rows = fused.rank == 2 and fused.span_bytes <= SHORT_ROW_BYTES and counts[0] < budget
    axis, left = 0, counts[0] if keeps_rows else budget
    while left >= 2 * counts[axis]:
        left //= counts[axis]
        axis += 1
    factor = ceil_div(counts[axis], left)
    least_piece = CORE_BYTES // fused.element_bytes
    if family != "nddma" and axis == fused.rank - 1 and abs(fused.last.step) == 1 and factor < least_piece:
        factor = min(counts[axis], least_piece)
    return CoreSplit(axis, factor, least_bytes, budget, left, keeps_rows)


def _room(family: Family, fused: Fused, ub_bytes: int) -> Room:
    usable, width = ub_bytes - UB_RESERVE, fused.element_bytes
    padded_axis = {"burst": fused.rank - 2, "nddma": None}.get(family, fused.rank - 1)
    footprints = [1]
    for axis in reversed(range(fused.rank)):
        footprint = fused.counts[axis] * footprints[0]
        footprints.insert(0, round_up(footprint, BLOCK_BYTES // width) if axis == padded_axis else footprint)
    if not is_staged(family):
        return Room(max(0, usable // (2 * width)), tuple(footprints))
    loaded = abs(fused.last.step)  # bytes in for each byte out
    registers = min(usable // (2 * REGISTER_BYTES * (loaded + 1)), GATHER_REACH_BYTES // REGISTER_BYTES // loaded)
    out_bytes = REGISTER_BYTES * max(1, registers)
    return Room(out_bytes // width, tuple(footprints), out_bytes, loaded * out_bytes)


def _filling_tile(family: Family, fused: Fused, room: Room, outermost: int) -> TileSplit:
    """Cut the innermost axis that would fill the tile."""
    for axis in reversed(range(outermost, fused.rank)):
        inner = room.footprints[axis + 1]
        footprint = room.footprints[axis] if is_staged(family) else fused.counts[axis] * inner
        if footprint >= room.elements:
            return TileSplit(axis, room.elements // inner)
    return TileSplit(outermost, fused.counts[outermost])


def _with_tails(tile: TileSplit, cores: CoreSplit, fused: Fused) -> TileSplit:
    count = fused.counts[tile.axis]
    if tile.axis != cores.axis:
        return replace(tile, tail=count % tile.factor)
    factor = min(tile.factor, cores.factor)
    return TileSplit(tile.axis, factor, cores.factor % factor, count % cores.factor % factor)


def _misfit(fused: Fused, room: Room, tile: TileSplit) -> Misfit | None:
    depth, width = fused.rank - tile.axis, fused.element_bytes
    if depth < 2:
        return None
    needs = [Misfit("pitch", axis, fused.pitch(axis) * width, UINT32_MAX) for axis in range(tile.axis, fused.rank - 1)]
    if depth >= 3:
        needs.append(Misfit("plane", tile.axis, room.footprints[tile.axis + 1] * width, UINT16_MAX))
    needs.append(Misfit("count", tile.axis, tile.factor, UINT16_MAX))
    return next((need for need in needs if need.value > need.limit), None)


def _no_room(fused: Fused, room: Room, axis: int, ub_bytes: int) -> CaseError:
    needed = room.footprints[axis + 1] * fused.element_bytes
    what = Text("one element", "一个元素") if axis == fused.rank - 1 else Text("one padded plane", "一个填充后的平面")
    enough = UB_RESERVE + round_up(2 * needed, 2 * BLOCK_BYTES)
    has = room.elements * fused.element_bytes
    message = Text(
        f"ub_bytes is {ub_bytes:,}. After the {UB_RESERVE:,} B reserve and double buffering a tile has {has:,} B, but "
        f"{what.en} takes {needed:,} B, and CANN's tiling divides by zero. Use {enough:,}, or any multiple of 64 above "
        f"{UB_RESERVE:,}.",
        f"ub_bytes 为 {ub_bytes:,}。扣除 {UB_RESERVE:,} B 预留并做双缓冲后，每个分块只有 {has:,} B，"
        f"而{what.zh}需要 {needed:,} B，CANN 的切分代码会除以零。"
        f"请使用 {enough:,}，或任何大于 {UB_RESERVE:,} 的 64 的倍数。",
    )
    return CaseError("ub_bytes", message)
