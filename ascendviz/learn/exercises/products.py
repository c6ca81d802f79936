"""The exercises of the lesson on matrix products."""

from ascendviz.core.arithmetic import ceil_div
from ascendviz.core.text import Text, counted
from ascendviz.learn.exercises.kinds import Quiz
from ascendviz.learn.pictures.products import counted_reads, rounds_of_blocks

_SIDE = 256


def _elements_read(m: int, k: int, n: int, block_m: int, block_n: int) -> tuple[int, Text]:
    across, down = ceil_div(n, block_n), ceil_div(m, block_m)
    total = across * m * k + down * k * n
    sums = f"⌈{n} / {block_n}⌉ × {m} × {k} + ⌈{m} / {block_m}⌉ × {k} × {n} = {total}"
    return total, Text(
        f"A is read once for each column of blocks, and B once for each row of blocks: {sums}.",
        f"每一列基本块要读一遍 A，每一行基本块要读一遍 B：{sums}。",
    )


def _last_round(m: int, n: int, cores: int) -> tuple[tuple[int, int], Text]:
    blocks = ceil_div(m, _SIDE) * ceil_div(n, _SIDE)
    rounds = ceil_div(blocks, cores)
    idle = rounds * cores - blocks
    count, left = f"⌈{m} / {_SIDE}⌉ × ⌈{n} / {_SIDE}⌉ = {blocks}", f"{rounds} × {cores} − {blocks} = {idle}"
    return (rounds, idle), Text(
        f"The blocks are {count}. They take {counted(rounds, 'round')}, and the idle cube cores are {left}.",
        f"基本块有 {count} 个，需要 {rounds} 轮，空闲的 Cube 核有 {left} 个。",
    )


PRODUCTS = {
    "elements_read": Quiz(
        _elements_read,
        [
            (6, 4, 8, 3, 2),
            (4, 3, 6, 1, 1),
            (4, 5, 6, 4, 6),
            (8, 3, 6, 2, 3),
            (7, 4, 6, 3, 2),
            (6, 4, 7, 2, 3),
            (5, 2, 11, 4, 4),
            (3, 5, 9, 4, 2),
            (12, 1, 10, 5, 12),
        ],
        Text("a whole number", "整数"),
        counted_reads,
    ),
    "last_round": Quiz(
        _last_round,
        [
            (2304, 2048, 32),
            (2048, 1024, 32),
            (4096, 4096, 32),
            (2049, 1024, 32),
            (2048, 1025, 32),
            (512, 3584, 32),
            (16, 4096, 32),
            (1024, 1536, 20),
            (1300, 1300, 24),
            (768, 768, 4),
        ],
        Text("two whole numbers, (rounds, idle)", "两个整数 (rounds, idle)"),
        lambda given, m, n, cores: rounds_of_blocks(given, m, n, _SIDE, cores),
    ),
}
