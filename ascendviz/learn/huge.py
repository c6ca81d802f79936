"""A few huge shapes, for offsets that wrap at 32 bits and for more blocks than a launch can have."""

import sys
import tracemalloc
from collections.abc import Iterator, Sequence
from math import prod

from ascendviz.core.arithmetic import ceil_div
from ascendviz.core.platform import Platform
from ascendviz.core.text import Text
from ascendviz.learn.answer import MOST_BLOCKS, Answer, Shape
from ascendviz.learn.calling import silenced
from ascendviz.learn.search import UNFINISHED, Search

MOST_TILES = 150_000  # about a second's work
_MEASURED = 2**18  # elements of the shape on which memory is measured
_STEPS = (2**22, 2**26)  # each tells how many tiles the next would have
_WRAPS = {2**31: "2³¹", 2**32: "2³²"}
_ROW = 4096
_IS_32_BIT = sys.maxsize < 2**32  # there, len() and NumPy's default integer fail on sizes that a device handles
_NOT_TRIED = Text(
    "Not checked: offsets beyond {limit}. Such a shape has too many tiles, or takes too much time or memory.",
    "未检查超过 {limit} 的偏移：这样的形状分块太多，或太耗时间、内存。",
)
_WRAPPED = Text(
    "This shape has over {limit} elements, and smaller ones pass. Does an offset or a length wrap at 32 bits?",
    "此形状的元素数超过 {limit}，而较小的形状都能通过。是不是有偏移或长度在 32 位上溢出了？",
)


def try_huge_shapes(search: Search, rank: int, chips: Sequence[Platform]) -> Text | None:
    """Climb to ever larger shapes on the chip with most cores; return a remark on what was found or left out."""
    chip = max(chips, key=lambda chip: (search.rules.cores(chip), chip.ub_bytes))
    cores, answer = search.rules.cores(chip), search.sparsest[chip]
    with silenced():
        if _is_hopeless(answer, cores) or _holds_every_element(search, _shape(_MEASURED, rank), chip):
            return _left_out(answer)
        for size in _sizes(cores):
            if len(answer.cores) > cores:  # the blocks grow with the shape, so stop just past their limit
                size = min(size, prod(answer.shape) * (MOST_BLOCKS + MOST_BLOCKS // 16) // len(answer.cores))
            if _is_hopeless(answer, cores) or size > MOST_TILES * answer.mean_tile:
                break
            found, faults = search.attempt(_shape(size, rank), chip, MOST_TILES)
            if any(fault.kind in UNFINISHED or (fault.kind == "error" and _IS_32_BIT) for fault in faults):
                break
            search.add(faults)
            if faults or not found:
                passed = [name for limit, name in _WRAPS.items() if size > limit]
                may_wrap = passed and any(fault.kind in ("error", "overrun", "gap", "overlap") for fault in faults)
                return _WRAPPED.format(limit=passed[-1]) if may_wrap else None
            answer = found
    return _left_out(answer)


def _is_hopeless(answer: Answer, cores: int) -> bool:
    """Its tiles have stopped growing while too short to reach a limit, and its blocks will not reach theirs."""
    return len(answer.cores) <= cores < answer.count // 2 and answer.mean_tile * MOST_TILES < min(_WRAPS)


def _sizes(cores: int) -> Iterator[int]:
    """Past each limit by so much that the last core's share starts beyond it, and not a round number."""
    yield from _STEPS
    for limit in _WRAPS:
        yield limit + (limit // (cores - 1) if cores > 1 else 0) + limit // 128 + 7


def _shape(size: int, rank: int) -> Shape:
    return (size,) if rank == 1 else (ceil_div(size, _ROW), *(1,) * (rank - 2), _ROW)


def _holds_every_element(search: Search, shape: Shape, chip: Platform) -> bool:
    """A function that makes np.arange(n) would fill the machine's memory on the largest shapes."""
    was_tracing = tracemalloc.is_tracing()
    tracemalloc.start()
    tracemalloc.reset_peak()
    before, _ = tracemalloc.get_traced_memory()
    answer, _ = search.attempt(shape, chip)
    _, peak = tracemalloc.get_traced_memory()
    if not was_tracing:
        tracemalloc.stop()
    return peak - before > prod(shape) // 2 + 2000 * (answer.count if answer else 0)


def _left_out(largest: Answer) -> Text | None:
    beyond = [name for limit, name in _WRAPS.items() if prod(largest.shape) <= limit]
    return _NOT_TRIED.format(limit=beyond[0]) if beyond else None
