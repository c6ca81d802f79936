"""The choice among MatMulV3's templates, and the tiling data of those that run on the Cube."""

from ascendviz.core.arithmetic import round_up
from ascendviz.core.case import Case
from ascendviz.core.grid import Grid
from ascendviz.core.record import Template
from ascendviz.core.tiling import OPS_NN, Choice, Tiling
from ascendviz.core.trace import Trace
from ascendviz.operators.mat_mul_v3.ascend950 import cases, findings, operands, quirks, templates, vector, words
from ascendviz.operators.mat_mul_v3.ascend950.chips import HALF_L0, L0C, L1, CubeChip, cube_chip
from ascendviz.operators.mat_mul_v3.ascend950.cuts import Cut, full_load_cut, resident_bytes, stream_k_cut, window_cut
from ascendviz.operators.mat_mul_v3.ascend950.kernel import CubeKernel, ub_copies
from ascendviz.operators.mat_mul_v3.ascend950.search import SQUARE, Search, block_counts, l0_depth
from ascendviz.operators.mat_mul_v3.ascend950.window import SlidingWindow
from ascendviz.operators.mat_mul_v3.rules import FRACTAL, HF32, HIGH_PRECISION, Product, validate

_RUN, _LONG_RUN = 1024, 8192  # lengths of K, in the models that add up in runs
_MOST_RESIDENT = L1 * 3 // 4


def tile(case: Case, trace: Trace) -> Choice:
    product, chip = validate(case), cube_chip(case.platform)
    m, k, n, size = product[:4]
    if trace.ask(templates.IS_EMPTY, k == 0, p=product):
        return vector.k_zero(case, product, trace)
    if trace.ask(templates.IS_PRECISE, product.mode == HIGH_PRECISION and size == 4, p=product):
        if trace.ask(templates.IS_VECTOR, 1 in (m, n), p=product):
            return vector.to_mul(case, product, trace)
        are_rows = product.transposes_b and not product.transposes_a and not product.bias_size
        if trace.ask(templates.ARE_ROWS, are_rows, p=product):
            return vector.to_multi_mul(case, product, trace)

    cores, side = chip.cores, 32 if product.is_full_float32 else SQUARE
    length, least = round_up(k, 256) * size, max(8192, 256 * cores)
    down, across = block_counts(product, side, side)
    is_deep = length >= least and down * across <= cores // 2
    facts = {"p": product, "half": cores // 2, "cores": cores}
    if trace.ask(templates.IS_DEEP, is_deep, length=length, least=least, side=side, blocks=down * across, **facts):
        return _stream_k(case, product, chip, trace, templates.STREAM_K)
    down, across = block_counts(product, SQUARE, SQUARE)
    blocks, is_aligned = down * across, m % SQUARE == n % SQUARE == 0
    is_wasteful = k * size >= 8192 and blocks > cores and 1 <= blocks % cores <= cores // 2
    if trace.ask(templates.IS_WASTEFUL, is_aligned and is_wasteful, blocks=blocks, **facts):
        return _stream_k(case, product, chip, trace, templates.HYBRID_STREAM_K)
    is_nearly_aligned = 10 * m * n >= 9 * blocks * SQUARE**2
    return _searched(case, product, chip, trace, just_misses_hybrid=is_wasteful and is_nearly_aligned)


def _stream_k(case: Case, product: Product, chip: CubeChip, trace: Trace, template: Template) -> Choice:
    m, _, n = product[:3]
    cut = stream_k_cut(product, chip.cores, trace, is_hybrid=template is templates.HYBRID_STREAM_K)
    has_runs = product.is_full_float32 and (cut.part or 0) >= 2 * _RUN
    pads_rows = n > 64 and n % FRACTAL != 0 and m > 2 and m * n >= 256
    kernel = CubeKernel(product, cut, _window(product, cut), _RUN if has_runs else None, 2 * pads_rows, 1)
    return _choice(case, chip, template, kernel, model=7 if has_runs else 1)


def _searched(case: Case, product: Product, chip: CubeChip, trace: Trace, *, just_misses_hybrid: bool) -> Choice:
    search, cores, size = Search(product, chip), chip.cores, product.size
    base = m, n, k = search.base
    down, across = block_counts(product, m, n)
    facts = {"p": product, "cores": cores, "down": down, "across": across, "most": _MOST_RESIDENT}
    is_starved = trace.ask(templates.IS_STARVED, search.winner.cost > search.bar, search=search)
    row = product.n * size
    is_ragged = product.k <= 256 and product.m >= 256 and down * across > cores and row > 256 and row % 128 != 0
    is_ragged = trace.ask(templates.IS_RAGGED, is_ragged, row=row, **facts)

    def keeps_a() -> bool:
        need = sum(resident_bytes(product, "A", n))
        pays = across > cores and (product.k > 128 or down == 1) and need <= _MOST_RESIDENT
        return trace.ask(templates.KEEPS_A, pays, need=need, **facts)

    def keeps_b() -> bool:
        need = sum(resident_bytes(product, "B", n))
        return trace.ask(templates.KEEPS_B, down > cores and need <= _MOST_RESIDENT, need=need, **facts)

    run = None
    if is_starved and not is_ragged and keeps_a():
        template = templates.A_FULL_LOAD
    elif is_starved and keeps_b():
        template = templates.B_FULL_LOAD_FIXPIPE if is_ragged else templates.B_FULL_LOAD
    elif is_ragged:
        template = templates.WINDOW_FIXPIPE
    elif trace.ask(templates.IS_LONG_SUM, product.is_full_float32 and product.k >= 2 * _RUN, p=product):
        template, run = templates.WINDOW_SPLIT_K, _LONG_RUN if product.k > 2**28 else _RUN
    else:
        template = templates.WINDOW

    trace.note(words.BREAK_EVEN, search=search)
    trace.note(words.WINNER, search=search, m=m, n=n, down=down, across=across)
    trace.note(words.DEPTH, half=HALF_L0, size=size, m=m, n=n, room=l0_depth(m, n, size), k=k)
    if resident := templates.RESIDENT.get(template.name):
        cut = full_load_cut(product, cores, base, resident, trace)
    else:
        cut = window_cut(product, cores, base, trace, is_ragged=is_ragged)
    out = size // 2 * is_ragged
    kernel = CubeKernel(product, cut, _window(product, cut), run, out, ub_copies(cut.m, n))
    return _choice(case, chip, template, kernel, 6 if run else 0, search, just_misses_hybrid=just_misses_hybrid)


def _window(product: Product, cut: Cut) -> SlidingWindow:
    m, k, n = product[:3]
    grid = Grid(m=(m, min(m, cut.rows)), n=(n, min(n, cut.columns)), k=(k, k))
    return SlidingWindow(grid, cut.cores, cut.pieces, cut.part)


def _choice(
    case: Case,
    chip: CubeChip,
    template: Template,
    kernel: CubeKernel,
    model: int,
    search: Search | None = None,
    *,
    just_misses_hybrid: bool = False,
) -> Choice:
    product, cut = kernel.product, kernel.cut
    load = {None: 0, "A": 1, "B": 2}[cut.resident]
    key = templates.Key(2, product.transposes_a, product.transposes_b, model, load, kernel.out)
    return Choice(
        template=template,
        key=key.value,
        deal=kernel.window,
        accesses=lambda: kernel.accesses(case),
        block_dim=cut.cores,
        tiling_data=lambda: _tiling_data(kernel, chip),
        buffers=kernel.buffers,
        workspace_bytes=templates.WORKSPACE_BYTES + (L0C * chip.cores if cut.part else 0),
        axes=lambda: operands.axes(case),
        key_fields=key.fields,
        phases=lambda: findings.merge_phases(kernel),
        chart=lambda: findings.chart(search) if search else None,
        findings=lambda: (
            *findings.of_cube(kernel, _bypasses(kernel, chip)),
            *quirks.of_cube(kernel, just_misses_hybrid=just_misses_hybrid),
            *(quirks.of_search(search, chip) if search else ()),
            *quirks.of_bias(case),
        ),
        details=kernel,
    )


def _bypasses(kernel: CubeKernel, chip: CubeChip) -> tuple[bool, bool]:
    """Tell whether A and whether B bypass L2: what is read only once should not evict what is used again."""
    product, cut = kernel.product, kernel.cut
    m, k, n, size = product[:4]
    if (m * k + k * n + m * n) * size < chip.l2_bytes:
        return False, False

    def is_aligned(*lengths: int) -> bool:
        return all(length * size % 128 == 0 for length in lengths)

    a_is_aligned = is_aligned(m, cut.rows) if product.transposes_a else is_aligned(k, cut.chunk)
    b_is_aligned = is_aligned(k, cut.chunk) if product.transposes_b else is_aligned(n, cut.columns)
    return cut.n >= n and cut.pieces[1] == 1 and a_is_aligned, cut.m >= m and cut.pieces[0] == 1 and b_is_aligned


def _tiling_data(kernel: CubeKernel, chip: CubeChip) -> dict[str, int]:
    product, cut, (a_bypasses, b_bypasses) = kernel.product, kernel.cut, _bypasses(kernel, chip)
    return {
        "usedCoreNum": cut.cores,
        "m": product.m,
        "n": product.n,
        "k": product.k,
        "mL1": cut.rows,
        "nL1": cut.columns,
        "kL1": cut.chunk,
        "baseM": cut.m,
        "baseN": cut.n,
        "baseK": cut.k,
        "skSingleCoreK": cut.part or product.k,
        "mTailCnt": cut.pieces[0],
        "nTailCnt": cut.pieces[1],
        "mBaseTailSplitCnt": 1,
        "nBaseTailSplitCnt": 1,
        "mTailMain": 0,
        "nTailMain": 0,
        "mmadParam": int(product.mode == HF32),
        "l1BufferNum": cut.stages,
        "l0cDB": kernel.l0c_copies,
        "ubDB": kernel.ub_copies,
        "l2CacheDisable": a_bypasses + 2 * b_bypasses,
        "sliceM": cut.m,
        "srcNdStride": 1,
        "rowStride": 1 if product.transposes_a else product.k,
        "innerBatch": 0,
    }


TILING = Tiling(
    tile=tile,
    templates=templates.TEMPLATES,
    families=("950",),
    source=OPS_NN,
    quirks=quirks.QUIRKS,
    probes=cases.probes,
)
