"""Reading what a tiling function returns: for each core a list of tiles, each a range or a tuple of ranges."""

import operator
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from math import prod
from typing import Any

from ascendviz.core.arithmetic import INT64_MAX, extent
from ascendviz.core.boxes import Box
from ascendviz.core.platform import Platform
from ascendviz.core.text import Text
from ascendviz.learn.calling import Mistake, guarded, wrong_type

Shape = tuple[int, ...]
TilingFunction = Callable[[Shape, Platform], Any]

MOST_BLOCKS = 65_535  # that one launch can have
_MOST_COUNTED = 300_000  # blocks of a generator, to tell a long one from one with no end
_EXAMPLE = "[[range(0, 16), range(16, 32)], [range(32, 40)]]"
_PER_CORE = Text(
    f"a list with one list of tiles for each core, such as {_EXAMPLE}", f"每个核一个分块列表的列表，例如 {_EXAMPLE}"
)


@dataclass(frozen=True)
class Answer:
    """A tiling as it was given, faults and all. Flat tiles have one axis, and so has their `shape`."""

    shape: Shape
    cores: tuple[tuple[Box, ...], ...]

    def tiles(self) -> Iterator[tuple[int, int, Box]]:
        """Yield (core, index, box) for each tile that is not empty."""
        for core, boxes in enumerate(self.cores):
            for index, box in enumerate(boxes):
                if all(box):
                    yield core, index, box

    @cached_property
    def count(self) -> int:
        return sum(1 for _ in self.tiles())

    @property
    def mean_tile(self) -> float:
        return prod(self.shape) / max(1, self.count)

    def queued(self, cores: int) -> list[list[Box]]:
        """Return each launched core's tiles. Blocks beyond the cores run in later rounds, here taken in turn."""
        blocks = self.cores
        return [list(filter(all, chain.from_iterable(blocks[core::cores]))) for core in range(min(cores, len(blocks)))]


def contiguous_run(box: Box, shape: Shape) -> tuple[int, int]:
    """Return the innermost axis that a box cuts, and the elements in each of its contiguous runs."""
    axis, inner = len(box) - 1, 1
    while axis and box[axis] == range(shape[axis]):
        inner *= shape[axis]
        axis -= 1
    return axis, inner * extent(box[axis])


def ask(function: TilingFunction, shape: Shape, chip: Platform, most_tiles: int) -> Answer:
    with guarded(function):
        listed = _listed(function(shape, chip), prod(shape), most_tiles)
    cores = tuple(
        tuple(_box(tile, shape, core, index) for index, tile in enumerate(tiles)) for core, tiles in enumerate(listed)
    )
    ranks = {len(box) for boxes in cores for box in boxes}
    if len(ranks) > 1:
        message = Text(
            "Some tiles are flat ranges and some are tuples of ranges; use one kind throughout.",
            "有的分块是一维 range，有的是 range 元组；请统一使用一种。",
        )
        raise Mistake("wrong_type", message)
    return Answer(shape if ranks - {1} else (prod(shape),), cores)


def _is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, range | str | bytes | Mapping)


def _listed(returned: Any, size: int, most_tiles: int) -> list[list[Any]]:
    """Either level may be a generator, and need not end."""
    if not _is_list(returned):
        raise wrong_type(Text("The function returned", "函数返回了"), returned, _PER_CORE)
    if isinstance(returned, Sized) and len(returned) > MOST_BLOCKS:
        raise _past_launch_limit(len(returned))
    cores, left, blocks = [], most_tiles, iter(returned)
    for core, tiles in enumerate(blocks):
        if type(tiles) is not list and not _is_list(tiles):  # the first test spares the function's budget of lines
            subject = Text(f"Core {core}'s entry is", f"核 {core} 对应的项是")
            raise wrong_type(subject, tiles, Text("a list of tiles, as in ", "分块的列表，形如 ") + _EXAMPLE)
        cores.append(list(islice(tiles, left + 1)))
        if (left := left - len(cores[-1])) < 0 or core == MOST_BLOCKS:
            _check_blocks(core + 1, blocks)
            raise _past_tile_limit(core, most_tiles, could_be_sound=isinstance(tiles, Sized) and size > most_tiles)
    return cores


def _check_blocks(read: int, rest: Iterator[Any]) -> None:
    ((total, _),) = deque(enumerate(chain([None], islice(rest, _MOST_COUNTED)), read), maxlen=1)
    if total == read + _MOST_COUNTED:
        message = Text(
            f"The function gave more than {_MOST_COUNTED:,} blocks, and a launch can have {MOST_BLOCKS:,}. "
            "Does the list of blocks ever end?",
            f"函数给出的 block 超过 {_MOST_COUNTED:,} 个，而一次启动最多 {MOST_BLOCKS:,} 个。block 的列表会结束吗？",
        )
        raise Mistake("endless", message)
    if total > MOST_BLOCKS:
        raise _past_launch_limit(total)


def _past_launch_limit(blocks: int) -> Mistake:
    message = Text(
        f"The tiling launches {blocks:,} blocks, but blockDim can be at most {MOST_BLOCKS:,}. "
        "Launch one block for each core, and let each loop over its tiles.",
        f"切分启动了 {blocks:,} 个 block，但 blockDim 最大为 {MOST_BLOCKS:,}。"
        "请为每个核启动一个 block，再让它循环处理自己的分块。",
    )
    return Mistake("launch_limit", message)


def _past_tile_limit(core: int, most_tiles: int, *, could_be_sound: bool) -> Mistake:
    message = Text(
        f"The function gave more than {most_tiles:,} tiles, the most that are read for this shape.",
        f"函数给出的分块超过 {most_tiles:,} 个，这是此形状的读取上限。",
    )
    if could_be_sound:
        return Mistake("too_many_tiles", message + Text(" Try a smaller shape.", "请改用较小的形状。"))
    return Mistake("endless", message + Text(f" Does core {core}'s list ever end?", f"核 {core} 的列表会结束吗？"))


def _box(tile: Any, shape: Shape, core: int, index: int) -> Box:
    is_box = isinstance(tile, tuple | list) and len(tile) == len(shape) > 0
    try:
        return tuple(map(_span, tile, shape)) if is_box else (_span(tile, prod(shape)),)
    except (TypeError, ValueError):
        wanted = Text("range(start, stop), with whole numbers and no step", " range(start, stop)，取整数且不带步长")
        if len(shape) > 1:
            wanted += Text(
                f", or a tuple of {len(shape)} such ranges", f"，或由 {len(shape)} 个这样的 range 组成的元组"
            )
        raise wrong_type(Text(f"Core {core}, tile {index} is", f"核 {core} 的分块 {index} 是"), tile, wanted) from None


def _span(span: Any, size: int) -> range:
    """A slice's missing bounds are the axis's ends, but it is not clamped: a kernel's copy is not either."""
    if isinstance(span, slice):
        start, stop = 0 if span.start is None else span.start, size if span.stop is None else span.stop
        span = range(start, stop, 1 if span.step is None else operator.index(span.step))
    if not isinstance(span, range) or span.step != 1 or max(abs(span.start), abs(span.stop)) > INT64_MAX:
        raise TypeError
    return span
