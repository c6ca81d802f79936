"""The buffers that a user's kernel needs for its tiles."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from math import prod
from typing import Any, NamedTuple

from ascendviz.core.arithmetic import BLOCK_BYTES, INT64_MAX, extent, round_up
from ascendviz.core.boxes import Box
from ascendviz.core.errors import must_be, one_of
from ascendviz.core.platform import Platform
from ascendviz.core.record import Buffer
from ascendviz.core.text import Text
from ascendviz.learn.answer import Answer, Shape, contiguous_run
from ascendviz.learn.arguments import integer_within
from ascendviz.learn.calling import guarded, wrong_type
from ascendviz.learn.rules import MAX_BUFFERS, Rules

_A_TILE = Text("One tile.", "一个分块。")
_STATED = Text("Stated by your buffers function.", "由你的 buffers 函数给出。")
_LIST = Text('a list such as [Buffer("x", 4096, copies=2)]', '形如 [Buffer("x", 4096, copies=2)] 的列表')


class Need(NamedTuple):
    """The buffers of one tile, and the memory that they fill most."""

    tile: tuple[int, int, Box]
    buffers: list[Buffer]
    memory: str
    bytes: int
    capacity: int

    @property
    def inside(self) -> list[Buffer]:
        return [buffer for buffer in self.buffers if buffer.memory == self.memory]

    @property
    def data_bytes(self) -> int:
        return sum(buffer.copies * (buffer.data_bytes or 0) for buffer in self.inside)

    @property
    def is_double(self) -> bool:
        """It is about twice what there is room for."""
        return 1.8 * self.capacity < self.bytes <= 2 * self.capacity

    @property
    def sums(self) -> str:
        return " + ".join(f"{buffer.copies} × {buffer.bytes:,} B" for buffer in self.inside) + f" = {self.bytes:,} B"


def needs(answer: Answer, shape: Shape, chip: Platform, rules: Rules) -> Iterator[Need]:
    """Yield the need of the first tile of each size."""
    seen = set()
    for tile in answer.tiles() if rules.buffers else ():
        if (lengths := tuple(map(extent, tile[2]))) in seen:
            continue
        seen.add(lengths)
        if callable(rules.buffers):
            with guarded(rules.buffers):
                buffers = _checked(rules.buffers(lengths, shape), chip)
        else:
            _, run = contiguous_run(tile[2], answer.shape)
            size = prod(lengths) // run * round_up(run * rules.element_bytes, BLOCK_BYTES)
            buffers = [
                Buffer("tile", size, rules.buffers, _A_TILE, prod(lengths) * rules.element_bytes, name_zh="分块")
            ]
        used = Counter({"UB": 0})
        for buffer in buffers:
            used[buffer.memory] += buffer.copies * buffer.bytes
        memory = max(used, key=lambda name: used[name] / chip.memories[name])
        yield Need(tile, buffers, memory, used[memory], chip.memories[memory])


def _checked(returned: Any, chip: Platform) -> list[Buffer]:
    """Each buffer takes whole 32-byte blocks, as InitBuffer's do."""
    is_list = isinstance(returned, list | tuple | Iterator)
    listed = list(islice(returned, MAX_BUFFERS + 1)) if is_list else []
    if not is_list or len(listed) > MAX_BUFFERS or not all(isinstance(buffer, Buffer) for buffer in listed):
        raise wrong_type(Text("buffers returned", "buffers 返回了"), returned, _LIST)
    buffers = []
    for buffer in listed:
        if not isinstance(buffer.name, str):
            raise must_be("name", buffer.name, Text("text", "文本"))
        size = integer_within("bytes", buffer.bytes, 0, INT64_MAX)
        buffers.append(
            replace(
                buffer,
                bytes=round_up(size, BLOCK_BYTES),
                copies=integer_within("copies", buffer.copies, 1, MAX_BUFFERS),
                holds=buffer.holds if buffer.holds.en else _STATED,
                data_bytes=size if buffer.data_bytes is None else buffer.data_bytes,
                memory=one_of("memory", buffer.memory, chip.memories),
            )
        )
    return buffers
