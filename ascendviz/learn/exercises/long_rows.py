"""The exercises of the lesson on rows that do not fit UB."""

from math import exp

from ascendviz.core.arithmetic import ceil_div, extent
from ascendviz.core.text import Text
from ascendviz.learn.exercises.kinds import Quiz, Rounded
from ascendviz.learn.pictures.long_rows import cut_row, softmax_bars
from ascendviz.operators.planning import plan
from ascendviz.render.view import View

_Chunks = tuple[tuple[int, ...], ...]
_CHIPS = {"A2": "Ascend910B1", "950": "Ascend950PR_9589"}
_LONGEST_WHOLE_ROW = {"A2": 12_288, "950": 16_384}


def _max_and_sum(chunks: _Chunks) -> tuple[tuple[Rounded, Rounded], Text]:
    top = max(map(max, chunks))
    sums = [sum(exp(value - top) for value in chunk) for chunk in chunks]
    place, terms = [top in chunk for chunk in chunks].index(True), " + ".join(f"{part:.4g}" for part in sums)
    return (Rounded(top), Rounded(sum(sums))), Text(
        f"The maximum, {top}, is in chunk {place}, and every chunk must subtract that same number: S = {terms}.",
        f"最大值 {top} 在段 {place} 中，每一段都必须减去这同一个数：S = {terms}。",
    )


def _chunk_length(family: str, columns: int) -> tuple[int, Text]:
    tiles = plan("RmsNorm", x=(1, columns), dtype="float16", chip=_CHIPS[family]).tiles(0)
    length, longest = max(extent(tile.boxes("y")[0][-1]) for tile in tiles), _LONGEST_WHOLE_ROW[family]
    if length == columns:
        return length, Text(
            f"{columns:,} ≤ {longest:,}, so the row stays whole.", f"{columns:,} ≤ {longest:,}，所以整行不分段。"
        )
    if family == "950":
        return length, Text(
            f"{columns:,} > {longest:,}, and the 950's chunk is always {length:,}.",
            f"{columns:,} > {longest:,}，而 950 的段长总是 {length:,}。",
        )
    count = ceil_div(columns, longest)
    sums = f"⌈{columns:,} / {longest:,}⌉ = {count}; ⌈{columns:,} / {count}⌉ = {ceil_div(columns, count):,}"
    return length, Text(
        f"{sums}, which makes {length:,} in whole blocks of 16.", f"{sums}，按 16 个一块向上取整得 {length:,}。"
    )


def _draw_cut(given: int, family: str, columns: int) -> View:
    return cut_row(given, _chunk_length(family, columns)[0], columns, _LONGEST_WHOLE_ROW[family], _CHIPS[family])


LONG_ROWS = {
    "max_and_sum": Quiz(
        _max_and_sum,
        [
            (chunks,)
            for chunks in (
                ((1, 3, 2, 0), (2, 4, 1, 3), (3, 2)),
                ((5, 3, 4), (2, 4, 1), (3,)),
                ((1, 2, 1), (2, 1, 2), (3,)),
                ((3, 1, 1), (2, 4, 4), (1, 4)),
                ((-3, -5, -4), (-2, -4)),
                ((1000, 999), (1001, 998), (1000,)),
                ((-1002, -1001), (-1000, -1003)),
                ((2, 1, 2),),
            )
        ],
        Text("two numbers, (M, S)", "两个数 (M, S)"),
        lambda given, chunks: softmax_bars(given, _max_and_sum(chunks)[0], chunks),
    ),
    "chunk_length": Quiz(
        _chunk_length,
        [
            ("A2", 16_384),
            *(
                (family, columns)
                for columns in (4096, 5000, 12_288, 12_289, 14_000, 16_384, 16_385, 20_000, 24_576, 24_577, 53_248)
                for family in _CHIPS
                if (family, columns) != ("A2", 16_384)
            ),
        ],
        Text("a whole number", "整数"),
        _draw_cut,
    ),
}
