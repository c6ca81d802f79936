"""CANN's tiling of SwiGlu: a search for the tile that keeps the most cores busy with the fewest tiles."""

from collections.abc import Iterator
from functools import partial

from ascendviz.core.access import Access
from ascendviz.core.arithmetic import ceil_div, round_down, round_up
from ascendviz.core.case import Case
from ascendviz.core.deals import Turns
from ascendviz.core.dtypes import ELEMENT_BYTES
from ascendviz.core.errors import CaseError
from ascendviz.core.grid import Grid
from ascendviz.core.record import Buffer, KeyField
from ascendviz.core.tiling import OPS_NN, Choice, Tiling
from ascendviz.core.trace import Trace
from ascendviz.operators.swi_glu import cases, quirks, words
from ascendviz.operators.swi_glu.rules import validate
from ascendviz.operators.swi_glu.search import Halves, TileSize, best_tile

# These belong to another operator that shares the struct.
_UNUSED_FIELDS = (
    *("activateLeft", "biasIsEmpty", "quantScaleIsEmpty", "activateScaleIsEmpty"),
    *("swiColLen", "perRowLen", "modRowLen", "usedCoreNum"),
)


def tile(case: Case, trace: Trace, *, takes_empty: bool) -> Choice:
    (rows, columns), x, platform = validate(case), case.inputs["x"], case.platform
    halves, cores, budget = Halves(rows, columns, ELEMENT_BYTES[x.dtype]), platform.cores, platform.reported_ub_bytes
    trace.note(words.MATRIX, shape=list(x.shape), dim=case.attrs["dim"], halves=halves)
    if takes_empty and trace.ask(words.IS_EMPTY, not x.size, halves=halves, size=rows * columns):
        deal = Turns(Grid(row=(rows, 1), column=(columns, 1)), cores)
        return Choice(
            template=words.EMPTY, key=words.EMPTY_KEY, deal=deal, accesses=(), block_dim=cores, workspace_bytes=0
        )
    if not x.size:
        raise CaseError("x", words.NO_EMPTY.format(shape=list(x.shape)))

    def search(copies: int) -> TileSize | None:
        cost = 3 * copies * halves.element_bytes + (4 if x.dtype == "float32" else 8)
        room = round_down(budget // cost, halves.block)
        found = best_tile(halves, room, cores)
        facts = {"copies": copies, "budget": budget, "cost": cost, "room": room, "halves": halves, "tile": found}
        trace.note(words.SEARCH if found else words.FAILED_SEARCH, **facts)
        return found

    if (size := search(2)) is None:
        raise CaseError("x", words.NO_TILE.format(columns=columns, ub_bytes=platform.ub_bytes))
    copies, rounds = 2, ceil_div(size.tiles, cores)
    if trace.ask(words.TWO_ROUNDS, rounds == 2, tiles=size.tiles, cores=cores, rounds=rounds):
        larger = search(1)
        tiles = larger.tiles if larger else 0
        if trace.ask(words.ONE_ROUND, tiles == cores, tiles=tiles, cores=cores) and larger:
            size, copies = larger, 1
    deal = Turns(Grid(row=(rows, size.height), column=(columns, size.width)), cores)
    trace.note(words.DEALT, tiles=size.tiles, cores=cores, busy=deal.busy, rounds=deal.count(0))

    key = words.DTYPE_KEYS[x.dtype]
    return Choice(
        template=words.DOUBLE_BUFFER if copies == 2 else words.SINGLE_BUFFER,
        key=key,
        deal=deal,
        accesses=lambda: (Access("x", ("row", 2, "column")), Access("y", ("row", "column"))),
        tiling_data=lambda: _tiling_data(halves, size, copies),
        buffers=lambda: _buffers(halves, size, copies),
        key_fields=lambda: [KeyField("dtype", key, words.DTYPE_CODE.format(dtype=x.dtype))],
        ub_reserve=platform.family.ub_kept,
        findings=lambda: quirks.findings(halves, size, cores),
    )


def _tiling_data(halves: Halves, size: TileSize, copies: int) -> dict[str, int]:
    return {
        "is32BAligned": int(halves.is_aligned),
        "isDoubleBuffer": copies - 1,
        "rowLen": halves.rows,
        "colLen": halves.columns,
        "baseRowLen": size.height,
        "baseColLen": size.width,
        **dict.fromkeys(_UNUSED_FIELDS, 0),
    }


def _buffers(halves: Halves, size: TileSize, copies: int) -> Iterator[Buffer]:
    padded, filled = size.height * round_up(size.width, halves.block), size.height * size.width
    each = halves.element_bytes
    for title, holds in words.QUEUES.items():
        yield Buffer(title.en, padded * each, copies, holds, filled * each, name_zh=title.zh)
    for title, holds in words.SCRATCH[each]:
        yield Buffer(title.en, 4 * padded, 1, holds, name_zh=title.zh)


TILINGS = (
    Tiling(
        tile=partial(tile, takes_empty=True),
        templates=(words.EMPTY, words.SINGLE_BUFFER, words.DOUBLE_BUFFER),
        families=("950",),
        source=OPS_NN,
        quirks=quirks.QUIRKS,
        probes=cases.probes,
    ),
    Tiling(
        tile=partial(tile, takes_empty=False),
        templates=(words.SINGLE_BUFFER, words.DOUBLE_BUFFER),
        families=("A2", "A3"),
        source=OPS_NN,
        quirks=(*quirks.QUIRKS, quirks.EMPTY_REFUSED),
        probes=cases.probes,
    ),
)
