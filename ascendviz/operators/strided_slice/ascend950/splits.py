"""Cutting the fused slice over cores, and each core's share into tiles that fit UB."""

from math import prod
from typing import NamedTuple

from ascendviz.core.arithmetic import BLOCK_BYTES, ceil_div, round_up
from ascendviz.core.chips import ASCEND_950
from ascendviz.core.deals import Shares
from ascendviz.core.errors import CaseError
from ascendviz.core.grid import Grid
from ascendviz.core.platform import Platform
from ascendviz.core.splits import Split
from ascendviz.core.text import Text
from ascendviz.core.trace import Trace
from ascendviz.operators.strided_slice.ascend950 import split_words as words
from ascendviz.operators.strided_slice.ascend950.choice import TINY_BYTES, Comparison, Method
from ascendviz.operators.strided_slice.ascend950.fusion import UINT32_MAX, Fused

UB_RESERVE = 8192
REARRANGING = ("gather", "flip")  # the methods that rearrange a tile in UB
_CORE_BYTES = 1024  # the least that is worth a core
_SHORT_ROW_BYTES = 4096
_UINT16_MAX = 2**16 - 1
_GATHER_REACH_BYTES = 2**16  # of a 16-bit gather index
_MOST_DEPTH = {"burst": 4, "nddma": 5, "gather": 4, "flip": 4}  # the axes that one tile can span


class Capacity(NamedTuple):
    """What UB offers one tile."""

    elements: int
    footprints: list[int]  # for each axis, the padded elements of it and all later ones; then a final 1
    out_bytes: int = 0  # of the buffers of the methods that rearrange a tile
    in_bytes: int = 0


class CoreSplit(NamedTuple):
    """Each index of the axes before `axis` has `pieces` cores, which take `factor` indices of `axis` each."""

    axis: int
    factor: int
    tail: int = 0
    pieces: int = 1
    used: int = 1


class TileSplit(NamedTuple):
    axis: int
    factor: int
    tail: int = 0
    tail_of_tail: int = 0


class Splits(NamedTuple):
    method: Method
    fused: Fused
    capacity: Capacity
    cores: CoreSplit
    tile: TileSplit

    @property
    def full_tile(self) -> int:
        return self.length(self.tile.axis) * self.fused.y_steps[self.tile.axis + 1]

    def length(self, axis: int) -> int:
        """Return the indices that a full tile has on one of its axes. Padding can make ubFactor exceed a row."""
        return min(self.tile.factor, self.fused.counts[axis]) if axis == self.tile.axis else self.fused.counts[axis]

    def reversed_axes(self) -> list[tuple[int, int]]:
        """Return the outer axes of a full tile that run backwards, each with its length."""
        outer = range(self.tile.axis, self.fused.rank - 1)
        return [(axis, self.length(axis)) for axis in outer if self.fused.axes[axis].step < 0]

    def deal(self) -> Shares:
        """A tile is a run of flat y. The runs start afresh on each core, and at each index before the tiles' axis."""
        steps, cores, total = self.fused.y_steps, self.cores, self.fused.elements
        if self.tile.axis == cores.axis:
            line, grid = 1, Grid(element=(total, self.full_tile))
        else:
            line = steps[self.tile.axis]
            grid = Grid(line=(total // line, 1), offset=(line, self.full_tile))
        share, group = cores.factor * steps[cores.axis + 1] // line, steps[cores.axis] // line
        return Shares(grid, Split(total // line, share, group=group, cores_per_group=cores.pieces))


def split(trace: Trace, core_trace: Trace, method: Method, fused: Fused, platform: Platform) -> Splits:
    """Record the tile's reasons in `trace`, and the cores' in `core_trace`."""
    size, rank = Comparison(fused.total_bytes, "≤", TINY_BYTES), Comparison(fused.rank, "≤", _MOST_DEPTH[method])
    if method not in REARRANGING and trace.ask(words.IS_ONE_TILE, all((size, rank)), size=size, rank=rank):
        core_trace.note(words.ONE_CORE, cores=1)
        capacity = _capacity(Trace(), method, fused, platform.ub_bytes)  # it plays no part, so it goes unrecorded
        cores, tile = CoreSplit(0, fused.counts[0]), TileSplit(0, fused.counts[0])
    else:
        capacity = _capacity(trace, method, fused, platform.ub_bytes)
        cores = _core_split(core_trace, method, fused, platform.cores)
        tile = _tile_split(trace, method, fused, capacity, cores, platform.ub_bytes)
    while method != "nddma" and (overflow := _overflow(fused, capacity, tile)):
        (field, axis, test), dropped = overflow, tile.axis
        tile = TileSplit(dropped + 1, fused.counts[dropped + 1])
        trace.note(words.OVERFLOWS[field], axis=axis, test=test, dropped=dropped, tile=tile)
    return Splits(method, fused, capacity, cores, tile)


def _capacity(trace: Trace, method: Method, fused: Fused, ub_bytes: int) -> Capacity:
    usable, width = ub_bytes - UB_RESERVE, fused.element_bytes
    padded_axis = {"burst": fused.rank - 2, "nddma": None}.get(method, fused.rank - 1)
    footprints = [1]
    for axis in reversed(range(fused.rank)):
        footprint = fused.counts[axis] * footprints[0]
        footprints.insert(0, round_up(footprint, BLOCK_BYTES // width) if axis == padded_axis else footprint)
    facts = {"ub_bytes": ub_bytes, "reserve": UB_RESERVE, "usable": usable, "width": width}
    if method not in REARRANGING:
        trace.note(words.CAPACITY, elements=(elements := max(0, usable // (2 * width))), **facts)
        return Capacity(elements, footprints)
    loaded, register = fused.row_step, ASCEND_950.register_bytes  # `loaded` bytes come in for each byte out
    out_bytes = register * max(
        1, min(usable // (2 * register * (loaded + 1)), _GATHER_REACH_BYTES // register // loaded)
    )
    trace.note(words.REARRANGING_CAPACITY, loaded=loaded, out_bytes=out_bytes, elements=out_bytes // width, **facts)
    return Capacity(out_bytes // width, footprints, out_bytes, loaded * out_bytes)


def _core_split(trace: Trace, method: Method, fused: Fused, cores: int) -> CoreSplit:
    counts, least = fused.counts, _CORE_BYTES
    if method == "nddma" and fused.rank > _MOST_DEPTH[method]:
        least = min(least, fused.element_bytes * prod(counts[-4:]))
    left = min(cores, ceil_div(fused.total_bytes, least))
    trace.note(words.BUDGET, cores=cores, total=fused.total_bytes, least=least, budget=left)
    if fused.rank == 2 and counts[0] < left:
        is_short = Comparison(fused.span_bytes, "≤", _SHORT_ROW_BYTES)
        if trace.ask(words.SHORT_ROWS, bool(is_short), test=is_short, rows=counts[0]):
            left = counts[0]
    spread: list[tuple[int, int]] = []  # the cores and the length of each axis whose every index gets several cores
    while left >= 2 * (count := counts[axis := len(spread)]):
        spread.append((left, count))
        left //= count
    factor = even = ceil_div(count, left)
    if method != "nddma" and axis == fused.rank - 1 and fused.row_step == 1:
        factor = max(even, min(count, _CORE_BYTES // fused.element_bytes))
    pieces = ceil_div(count, factor)
    result = CoreSplit(axis, factor, count % factor, pieces, pieces * prod(counts[:axis]))
    trace.note(words.CORE_AXIS, spread=spread, axis=axis, count=count, left=left, even=even, least=least, split=result)
    return result


def _tile_split(
    trace: Trace, method: Method, fused: Fused, capacity: Capacity, cores: CoreSplit, ub_bytes: int
) -> TileSplit:
    """Cut the innermost axis that would fill the tile."""
    room, outermost = capacity.elements, max(fused.rank - _MOST_DEPTH[method], cores.axis)
    for axis in reversed(range(outermost, fused.rank)):
        count, inner = fused.counts[axis], capacity.footprints[axis + 1]
        if is_full := (capacity.footprints[axis] if method in REARRANGING else count * inner) >= room:
            break
    if not (fitting := room // inner if is_full else count):
        raise _no_room(ub_bytes, room * fused.element_bytes, inner * fused.element_bytes)
    if axis == cores.axis:
        factor = min(fitting, cores.factor)
        tile = TileSplit(axis, factor, cores.factor % factor, cores.tail % factor)
    else:
        tile = TileSplit(axis, fitting, count % fitting)
    run, unpadded = min(tile.factor, count), fused.y_steps[axis + 1]
    facts = {"axis": axis, "count": count, "inner": inner, "room": room, "fitting": fitting, "factor": tile.factor}
    facts |= {"is_padded": inner > unpadded, "is_deepest": not is_full and axis > cores.axis}
    trace.note(words.TILE_AXIS, run=run, elements=run * unpadded, most_depth=_MOST_DEPTH[method], **facts)
    return tile


def _overflow(fused: Fused, capacity: Capacity, tile: TileSplit) -> tuple[str, int, Comparison] | None:
    """Find a number that is too large for its field of a DMA descriptor, and give the field and the axis too."""
    depth, width = fused.rank - tile.axis, fused.element_bytes
    needs = [("pitch", axis, fused.pitch(axis) * width, UINT32_MAX) for axis in range(tile.axis, fused.rank - 1)]
    needs += [("plane", tile.axis, capacity.footprints[tile.axis + 1] * width, _UINT16_MAX)] * (depth >= 3)
    needs += [("count", tile.axis, tile.factor, _UINT16_MAX)] * (depth >= 2)
    return next(((field, axis, Comparison(n, ">", most)) for field, axis, n, most in needs if n > most), None)


def _no_room(ub_bytes: int, has: int, needed: int) -> CaseError:
    what = Text("one padded plane", "一个填充后的平面") if has else Text("one element", "一个元素")
    message = Text(
        "ub_bytes is {ub_bytes}. After the {reserve} B reserve and double buffering a tile has {has} B, but {what} "
        "takes {needed} B, and CANN's tiling divides by zero. Use {enough}, or any multiple of 64 above {reserve}.",
        "ub_bytes 为 {ub_bytes}。扣除 {reserve} B 预留并做双缓冲后，每个分块只有 {has} B，而{what}需要 {needed} B，"
        "CANN 的切分代码会除以零。请使用 {enough}，或任何大于 {reserve} 的 64 的倍数。",
    )
    facts = {"has": has, "what": what, "needed": needed, "enough": UB_RESERVE + round_up(2 * needed, 2 * BLOCK_BYTES)}
    return CaseError("ub_bytes", message.format(ub_bytes=ub_bytes, reserve=UB_RESERVE, **facts))
