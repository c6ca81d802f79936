"""What the tilings of both families share: rows go to cores whole, and a tile is some rows or a chunk of one."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ascendviz.core.access import Access, Pass, Visit
from ascendviz.core.arithmetic import BLOCK_BYTES, ceil_div, piece, round_up
from ascendviz.core.case import Case
from ascendviz.core.deals import Shares
from ascendviz.core.errors import CaseError
from ascendviz.core.grid import Grid
from ascendviz.core.record import Buffer, Finding, Phase, Template
from ascendviz.core.splits import ASCENDING, Order, Split
from ascendviz.core.tiling import Choice
from ascendviz.core.trace import Trace
from ascendviz.operators.rms_norm import quirks, words
from ascendviz.operators.rms_norm.rules import Layer, validate

GROUP = 64  # the rows whose rstd fills one buffer
GROUP_BYTES = 4 * GROUP
SQUARE_SUM = "square_sum"
_HELD_BACK, _OWN_WORKSPACE = 1024, 256
_LONG_STRUCT = (
    *("num_row", "num_col", "num_col_align", "block_factor", "row_factor", "ub_factor", "reduce_mask", "left_num"),
    *("last_reduce_mask", "last_left_num", "rstd_size", "ub_loop", "col_buffer_length", "multi_n_num", "is_nddma"),
    *("epsilon", "avg_factor", "is_gemma", "last_block_factor", "row_loop", "last_block_row_loop", "row_tail"),
    *("last_block_row_tail", "mul_loop", "mul_tail", "dst_rep_stride", "is_performance", "normal_flag"),
)


@dataclass(slots=True)
class Cut:
    """How a template cuts the rows of a core."""

    layer: Layer
    per_core: int  # rows
    height: int = 1
    chunk: int | None = None  # the columns of a tile, if rows are split and so read twice
    is_grouped: bool = False  # rstd is stored once for a group of rows, not with each tile
    last_chunk_first: bool = False  # in the second pass
    load_start: Callable[[int], int] | None = None  # where each load of the first pass starts, if not at a chunk

    @property
    def width(self) -> int:
        return self.chunk or self.layer.columns

    @property
    def chunks(self) -> int:
        return ceil_div(self.layer.columns, self.width)

    @property
    def busy(self) -> int:
        return ceil_div(self.layer.rows, self.per_core)

    @property
    def on_last_core(self) -> int:
        return self.layer.rows - (self.busy - 1) * self.per_core

    def first_load(self, number: int) -> range:
        """Return the columns of one load of the first pass."""
        if self.load_start is None:
            return piece(number, self.width, self.layer.columns)
        return range(self.load_start(number), min(self.load_start(number + 1), self.layer.columns))

    def order(self) -> Order:
        """A group is done chunk by chunk, so that one load of gamma serves all of its rows."""
        chunks, shift = self.chunks, self.last_chunk_first

        def block_at(place: int, count: int) -> int:
            visit, row = divmod(place, count // chunks)
            return row * chunks + (visit - shift) % chunks

        def place_of(block: int, count: int) -> int:
            row, chunk = divmod(block, chunks)
            return (chunk + shift) % chunks * (count // chunks) + row

        return Order(block_at, place_of).every(GROUP * chunks)

    def gamma_traffic(self, visit: Visit) -> int:
        """Each chunk of gamma is loaded with the first row of a group."""
        return visit.bytes * (visit.block[0].start % self.per_core % GROUP == 0)

    def rstd_traffic(self, visit: Visit) -> int:
        """A group's rstd is stored with its last tile."""
        done, rest = divmod(visit.place + 1, self.chunks)
        on_core = self.per_core if visit.core < self.busy - 1 else self.on_last_core
        return 4 * ((done - 1) % GROUP + 1) if not rest and (done % GROUP == 0 or done == on_core) else 0


def begin(case: Case, trace: Trace) -> tuple[Layer, int, int]:
    """Return the layer, the rows of each core, and the bytes of UB that the tiling may spend."""
    layer, platform = validate(case), case.platform
    trace.note(words.MATRIX, shape=list(case.inputs["x"].shape), layer=layer, block=BLOCK_BYTES // layer.x_bytes)
    if (budget := platform.reported_ub_bytes - _HELD_BACK) < 0:
        raise too_small(case)
    trace.note(words.BUDGET, ub_bytes=platform.ub_bytes, reserve=platform.ub_bytes - budget, budget=budget)
    shares = Cut(layer, ceil_div(layer.rows, platform.cores))
    trace.note(words.SHARES, cut=shares, cores=platform.cores)
    return layer, shares.per_core, budget


def too_small(case: Case) -> CaseError:
    return CaseError("x", words.TOO_SMALL.format(ub_bytes=case.platform.ub_bytes, columns=case.inputs["gamma"].size))


def long_struct(cut: Cut, **fields: float) -> dict[str, float]:
    """Fill the struct that all templates but one use. A field that is not given is 0."""
    layer = cut.layer
    common = {"num_row": layer.rows, "num_col": layer.columns, "block_factor": cut.per_core, "epsilon": layer.epsilon}
    return {**dict.fromkeys(_LONG_STRUCT, 0), "avg_factor": 0.0, **common, **fields}


def choose(
    case: Case,
    template: Template,
    cut: Cut,
    tiling_data: Callable[[], Mapping[str, Any]],
    buffers: Callable[[], Iterable[tuple[str, int, int]]],
    findings: Callable[[], Iterable[Finding]],
) -> Choice:
    """Complete a template's choice. `buffers` gives the name, bytes and copies of each."""
    layer, platform = cut.layer, case.platform
    grid = Grid(row=(layer.rows, cut.height), column=(layer.columns, cut.width))
    return Choice(
        template=template,
        key=template.keys[0],
        deal=Shares(grid, Split(layer.rows, cut.per_core), cut.order() if cut.chunk else ASCENDING),
        accesses=lambda: _accesses(cut),
        passes=lambda: (
            [Pass(words.PASSES[0][0], ("x",), Access(SQUARE_SUM, ("row",), combine="sum"))] * bool(cut.chunk)
        ),
        phases=lambda: [Phase(*phase, range(cut.busy)) for phase in words.PASSES if cut.chunk],
        tiling_data=tiling_data,
        buffers=lambda: [_buffer(cut, *buffer) for buffer in buffers()],
        workspace_bytes=platform.family.workspace_bytes + _OWN_WORKSPACE,
        ub_reserve=platform.family.ub_kept + _HELD_BACK,
        findings=lambda: (*quirks.findings(cut, platform.cores), *findings()),
        details=cut,
    )


def _accesses(cut: Cut) -> Iterator[Access]:
    # Every result needs its whole row of x: from its own tile or, if the row is split, through the first pass.
    yield Access("x", ("row", "column" if cut.chunk else cut.layer.columns))
    yield Access("gamma", ("column",), is_resident=not cut.chunk, traffic=cut.gamma_traffic if cut.chunk else None)
    yield Access("y", ("row", "column"))
    yield Access("rstd", ("row",), traffic=cut.rstd_traffic if cut.is_grouped else None)


def _buffer(cut: Cut, name: str, size: int, copies: int) -> Buffer:
    layer, (name_zh, holds) = cut.layer, words.BUFFERS[name]
    rows, columns = min(cut.height, cut.per_core), min(cut.width, layer.columns)
    filled = {
        "x": rows * columns * layer.x_bytes,
        "gamma": columns * layer.gamma_bytes,
        "y": rows * columns * layer.x_bytes,
        **dict.fromkeys(("wide x", "squares", "x and squares"), rows * columns * 4),
        "rstd": 4 * (min(GROUP, cut.per_core) if cut.is_grouped else rows),
    }
    return Buffer(name, round_up(size, BLOCK_BYTES), copies, holds, filled.get(name), name_zh=name_zh)
