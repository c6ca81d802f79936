"""The slots in UB of a graph's tile loop, which the elementwise and broadcast frameworks lay out alike."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ascendviz.core.record import Buffer
from ascendviz.core.text import Text

HOLDS_INPUT = Text("A tile of {name}, in {dtype}.", "{name} 的一个分块（{dtype}）。")
HOLDS_OUTPUT = Text("A tile of {name}, in {dtype}, waiting to be stored.", "{name} 的一个分块（{dtype}），等待搬出。")
_HOLDS_TEMP = Text("An intermediate result, used by every tile.", "中间结果，各分块共用。")
_TURNS = (
    (Text(" (even)", "（偶）"), Text(" Tiles 0, 2, 4 and so on use it.", "供分块 0、2、4 等使用。")),
    (Text(" (odd)", "（奇）"), Text(" Tiles 1, 3, 5 and so on use it.", "供分块 1、3、5 等使用。")),
)


def slots(copied: Sequence[Buffer], temps: int, stretched: Sequence[Buffer] = ()) -> Iterator[Buffer]:
    """What is copied in or out has a slot for even tiles and one for odd tiles. The single slots lie between them."""
    yield from (_one_copy(buffer, is_odd=False) for buffer in copied)
    yield from stretched
    for number in range(1, temps + 1):
        yield Buffer(f"temp {number}", copied[0].bytes, 1, _HOLDS_TEMP, name_zh=f"中间 {number}")
    yield from (_one_copy(buffer, is_odd=True) for buffer in copied)


def _one_copy(buffer: Buffer, *, is_odd: bool) -> Buffer:
    turn, users = _TURNS[is_odd]
    tensor, name, holds = buffer.name, buffer.name + turn, buffer.holds + users
    return replace(buffer, name=name.en, name_zh=name.zh, copies=1, holds=holds, copy_of=tensor, operand=tensor)


def room(ub_bytes: int, extra_bytes: int) -> str:
    """Write the bytes that the slots may take, for a formula."""
    return f"({ub_bytes:,} − {extra_bytes:,})" if extra_bytes else f"{ub_bytes:,}"
