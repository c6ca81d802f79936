"""CANN's tiling of RmsNorm on Ascend 950: whole rows if they fit UB, else chunks of a power of two."""

from collections.abc import Iterator
from functools import partial

from ascendviz.core.arithmetic import BLOCK_BYTES, ceil_div, power_of_two_in, round_up
from ascendviz.core.case import Case
from ascendviz.core.chips import ASCEND_950
from ascendviz.core.tiling import OPS_NN, Choice, Tiling
from ascendviz.core.trace import Trace
from ascendviz.operators.rms_norm.ascend950 import quirks, words
from ascendviz.operators.rms_norm.cases import probes
from ascendviz.operators.rms_norm.rows import GROUP, GROUP_BYTES, Cut, begin, choose, long_struct, too_small
from ascendviz.operators.rms_norm.rules import Layer

_LANES = ASCEND_950.register_bytes // 4
_LONGEST_WHOLE_ROW = 16_384  # 128 partial sums of 128 values
_FOR_ROUNDING, _FIXED_WHEN_SPLIT, _LEVEL_BYTES = 2048, 5632, 1024


def tile(case: Case, trace: Trace) -> Choice:
    layer, per_core, budget = begin(case, trace)
    padded = layer.padded
    if trace.ask(words.SUM_REACHES, padded <= _LONGEST_WHOLE_ROW, padded=padded, most=_LONGEST_WHOLE_ROW):
        fold, gamma = power_of_two_in(padded - 1), layer.gamma_bytes * padded
        if (room := budget - _FOR_ROUNDING - gamma) < 0:
            raise too_small(case)
        # CANN counts one byte for each partial sum, though its buffer takes four.
        cost = 4 * layer.x_bytes * padded + 12 + round_up(ceil_div(fold, _LANES), BLOCK_BYTES)
        fit = room // cost
        if trace.ask(words.ROW_FITS, fit >= 1, budget=budget, gamma=gamma, room=room, cost=cost, fit=fit):
            cut = Cut(layer, per_core, height=min(fit, per_core))
            trace.note(words.ROWS, fit=fit, per_core=per_core, rows=cut.height)
            data, buffers = partial(_short_struct, cut, fold), partial(_full_load_buffers, cut, fold)
            return choose(case, words.FULL_LOAD, cut, data, buffers, tuple)
    return _split(case, trace, layer, per_core, budget)


def _short_struct(cut: Cut, fold: int) -> dict[str, float]:
    return {
        "num_row": cut.layer.rows,
        "num_col": cut.layer.columns,
        "num_col_align": cut.layer.padded,
        "block_factor": cut.per_core,
        "col_flod_factor": fold,  # CANN spells it so
        "ub_factor": cut.height,
        "epsilon": cut.layer.epsilon,
        "avg_factor": cut.layer.mean_factor,
        "last_block_factor": cut.on_last_core,
    }


def _full_load_buffers(cut: Cut, fold: int) -> Iterator[tuple[str, int, int]]:
    layer, rows = cut.layer, cut.height
    yield "gamma", layer.gamma_bytes * layer.padded, 1
    yield "x", layer.x_bytes * rows * layer.padded, 2
    yield "y", layer.x_bytes * rows * layer.padded, 2
    yield "rstd", 4 * rows, 2
    yield "partial sums", rows * round_up(4 * ceil_div(fold, _LANES), BLOCK_BYTES), 1
    yield "row sums", 4 * rows, 1


def _split(case: Case, trace: Trace, layer: Layer, per_core: int, budget: int) -> Choice:
    cost = 4 * layer.x_bytes + 2 * layer.gamma_bytes + 4
    fit = (budget - _FIXED_WHEN_SPLIT - 1) // cost
    chunk = power_of_two_in(fit)
    leaves = power_of_two_in(layer.columns // chunk)
    cut = Cut(layer, per_core, chunk=chunk, is_grouped=True, load_start=partial(_load_start, layer, chunk, leaves))
    trace.note(words.CHUNK, budget=budget, fixed=_FIXED_WHEN_SPLIT + 1, cost=cost, fit=fit, cut=cut)

    # The kernel never reads multi_n_num, but the host code divides for it, in 32 bits.
    aligned = round_up(layer.columns, 512 // layer.gamma_bytes)
    divisor = (24 if layer.x_bytes == 4 else cost) * aligned + 3584
    if not divisor % 2**32:
        raise too_small(case)
    left_over = budget // (divisor % 2**32)
    data = partial(
        long_struct,
        cut,
        num_col_align=aligned,
        row_factor=GROUP,
        ub_factor=chunk,
        ub_loop=leaves,
        col_buffer_length=chunk,
        multi_n_num=left_over,
        is_nddma=int(layer.columns < 512),
    )
    findings = partial(quirks.split_findings, cut, left_over if divisor > 2**32 else 0)
    return choose(case, words.SPLIT_D, cut, data, partial(_split_buffers, layer, chunk), findings)


def _load_start(layer: Layer, chunk: int, leaves: int, number: int) -> int:
    """The first loads are added in pairs, to end with `leaves` sums. The last pair takes in the row's remainder."""
    full, rest = divmod(layer.columns, chunk)
    paired = 2 * (full - leaves)
    if not (full and rest) or number <= paired:
        return number * chunk
    if number == paired + 1:
        return paired * chunk + (chunk // 2 + rest if 2 * rest <= chunk else chunk)
    return (number - 1) * chunk + rest


def _split_buffers(layer: Layer, chunk: int) -> Iterator[tuple[str, int, int]]:
    yield "x", layer.x_bytes * chunk, 2
    yield "gamma", layer.gamma_bytes * chunk, 2
    yield "y", layer.x_bytes * chunk, 2
    yield "rstd", GROUP_BYTES, 2
    yield "wide x", 4 * chunk, 1
    yield from ((name, _LEVEL_BYTES, 1) for name in ("scratch", "level 1", "level 2", "level 3"))
    yield "pair sums", 4 * _LANES, 1


TILING = Tiling(
    tile=tile,
    templates=(words.FULL_LOAD, words.SPLIT_D),
    families=("950",),
    source=OPS_NN,
    quirks=quirks.QUIRKS,
    probes=probes,
)
