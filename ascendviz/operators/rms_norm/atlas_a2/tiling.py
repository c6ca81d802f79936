"""CANN's tiling of RmsNorm on Atlas A2 and A3: many short rows, one row, or a chunk of a row. Nothing is doubled."""

from collections.abc import Iterator
from functools import partial

from ascendviz.core.arithmetic import ceil_div, round_down, round_up
from ascendviz.core.case import Case
from ascendviz.core.chips import ATLAS_A2
from ascendviz.core.record import Finding, Template
from ascendviz.core.tiling import OPS_NN, Choice, Tiling
from ascendviz.core.trace import Trace
from ascendviz.operators.rms_norm.atlas_a2 import quirks, words
from ascendviz.operators.rms_norm.cases import probes
from ascendviz.operators.rms_norm.rows import GROUP, GROUP_BYTES, Cut, begin, choose, long_struct, too_small
from ascendviz.operators.rms_norm.rules import Layer

_LANES = ATLAS_A2.register_bytes // 4
_LONGEST_MERGED = 2000  # the step from row to row must fit an 8-bit count of blocks
_CAPS = {2: 12_288, 4: 10_240}  # the longest whole row of equal dtypes, by their bytes
_COLUMN_BYTES, _LEAN_COLUMN_BYTES = 16, 14  # in all buffers together
_FIXED_BYTES, _CHUNK_SUMS_BYTES = 512, 2048
_CHUNK_UNIT = 16


def tile(case: Case, trace: Trace) -> Choice:
    layer, per_core, budget = begin(case, trace)
    if trace.ask(words.IS_SHORT, layer.padded <= _LONGEST_MERGED, padded=layer.padded, most=_LONGEST_MERGED):
        cost = _COLUMN_BYTES * layer.padded + 4 * _LANES + (32 if layer.is_mixed else 4)
        template, cut = words.MERGE_N, Cut(layer, per_core, height=budget // cost)
        trace.note(words.ROWS, budget=budget, cost=cost, rows=cut.height)
        length = cut.height * layer.padded
    else:
        template, length = _for_long_rows(trace, layer, budget)
        is_split = template is words.SPLIT_D
        cut = Cut(layer, per_core, chunk=length if is_split else None, is_grouped=True, last_chunk_first=is_split)
    if length < 1:
        raise too_small(case)
    buffers = partial(_buffers, template, cut, length)

    def findings() -> Iterator[Finding]:
        return quirks.findings(template, cut, length, sum(size for _, size, _ in buffers()), case.platform.ub_bytes)

    return choose(case, template, cut, partial(_tiling_data, case, cut, length), buffers, findings)


def _for_long_rows(trace: Trace, layer: Layer, budget: int) -> tuple[Template, int]:
    """Return the template, and the elements that each of its buffers holds."""
    padded, columns = layer.padded, layer.columns
    if trace.ask(words.IS_MIXED, layer.is_mixed, layer=layer):
        for template, question, cost in (
            (words.NORMAL, words.ROW_FITS, _COLUMN_BYTES),
            (words.SINGLE_ROW, words.LEAN_ROW_FITS, _LEAN_COLUMN_BYTES),
        ):
            need = cost * padded + _FIXED_BYTES
            if trace.ask(question, need < budget, cost=cost, padded=padded, need=need, budget=budget):
                trace.note(words.ONE_ROW, length=padded)
                return template, padded
        chunk = round_down((budget - _FIXED_BYTES - _CHUNK_SUMS_BYTES) // _COLUMN_BYTES, _CHUNK_UNIT)
        trace.note(words.LONGEST_CHUNK, budget=budget, cut=Cut(layer, 1, chunk=chunk))
        return words.SPLIT_D, chunk
    cap = _CAPS[layer.x_bytes]
    if trace.ask(words.WITHIN_CAP, padded <= cap, padded=padded, cap=cap):
        trace.note(words.ONE_ROW, length=cap)
        return words.NORMAL, cap
    fewest = ceil_div(columns, cap)
    chunk = even = round_up(ceil_div(columns, fewest), _CHUNK_UNIT)
    while 0 < columns % chunk < _CHUNK_UNIT:
        chunk -= _CHUNK_UNIT
    question = words.EVEN_CHUNK if chunk == even else words.LOWERED_CHUNK
    trace.note(question, columns=columns, cap=cap, fewest=fewest, even=even, cut=Cut(layer, 1, chunk=chunk))
    return words.SPLIT_D, chunk


def _tiling_data(case: Case, cut: Cut, length: int) -> dict[str, float]:
    layer, rows = cut.layer, GROUP if cut.is_grouped else cut.height
    return long_struct(
        cut,
        num_col_align=layer.padded,
        row_factor=rows,
        ub_factor=length,
        is_nddma=1,
        avg_factor=layer.mean_factor,
        last_block_factor=cut.on_last_core,
        row_loop=ceil_div(cut.per_core, rows),
        last_block_row_loop=ceil_div(cut.on_last_core, rows),
        row_tail=(cut.per_core - 1) % rows + 1,
        last_block_row_tail=(cut.on_last_core - 1) % rows + 1,
        mul_loop=layer.padded // _LANES,
        mul_tail=layer.padded % _LANES,
        dst_rep_stride=layer.padded // 8 % 256,
        is_performance=int(_is_decode_step(case, layer)),
    )


def _is_decode_step(case: Case, layer: Layer) -> bool:
    """With so few rows, merge_n multiplies with strides, rather than copy gamma for every row of a tile."""
    *leading, _ = case.inputs["x"].shape
    is_small = len(leading) in (1, 2) and all(size <= most for size, most in zip(leading, (512, 8), strict=False))
    return is_small and layer.gamma_bytes == 2 and len(case.inputs["gamma"].shape) == 1 and layer.columns <= 5120


def _buffers(template: Template, cut: Cut, length: int) -> Iterator[tuple[str, int, int]]:
    layer, wide = cut.layer, 4 * length
    x, gamma, y = ("x", layer.x_bytes * length), ("gamma", layer.gamma_bytes * length), ("y", layer.x_bytes * length)
    rstd, squares, scratch = ("rstd", GROUP_BYTES), ("squares", wide), ("scratch", 4 * _LANES)
    wide_x = ("wide x", wide if layer.x_bytes == 2 else 0)
    sizes = {
        words.MERGE_N: (
            x,
            ("wide gamma", wide),
            y,
            ("rstd", 4 * cut.height),
            wide_x,
            squares,
            ("lanes", 4 * _LANES * cut.height),
        ),
        words.NORMAL: (x, gamma, y, rstd, wide_x, squares, scratch),
        words.SINGLE_ROW: (("x and squares", wide), gamma, y, rstd, wide_x, scratch),
        words.SPLIT_D: (gamma, x, rstd, y, wide_x, ("chunk sums", _CHUNK_SUMS_BYTES), squares, scratch),
    }
    return ((name, size, 1) for name, size in sizes[template] if size)


TILING = Tiling(
    tile=tile,
    templates=(words.MERGE_N, words.NORMAL, words.SINGLE_ROW, words.SPLIT_D),
    families=("A2", "A3"),
    source=OPS_NN,
    quirks=quirks.QUIRKS,
    probes=probes,
)
