"""The three templates that run on vector cores."""

from ascendviz.core.access import Access
from ascendviz.core.arithmetic import ceil_div, round_down, round_up
from ascendviz.core.case import Case
from ascendviz.core.deals import Turns
from ascendviz.core.grid import Grid
from ascendviz.core.record import Buffer
from ascendviz.core.tiling import Choice
from ascendviz.core.trace import Trace
from ascendviz.operators.mat_mul_v3.ascend950 import findings, operands, quirks, templates, words
from ascendviz.operators.mat_mul_v3.ascend950.chips import UB
from ascendviz.operators.mat_mul_v3.ascend950.search import block_counts
from ascendviz.operators.mat_mul_v3.rules import Product

_FLOAT = 4  # bytes
_UB_FLOATS = UB // _FLOAT
_BLOCK_FLOATS = 8
_SIDE = 64  # of to_multi_mul's block, and the products that it reduces at a time


def k_zero(case: Case, product: Product, trace: Trace) -> Choice:
    cores, total = case.platform.cores, product.m * product.n
    length = ceil_div(total, cores)
    trace.note(words.ZEROS, total=total, cores=cores, length=length)
    key = templates.Key(level=1, model=2)
    return Choice(
        template=templates.K_ZERO,
        key=key.value,
        deal=Turns(Grid(element=(total, length)), cores),
        accesses=(Access("y", ("element",)),),
        block_dim=cores,
        tiling_data={"totalDataAmount": total % 2**32, "aivNum": cores},
        workspace_bytes=templates.WORKSPACE_BYTES,
        axes=lambda: operands.axes(case),
        key_fields=key.fields,
        findings=lambda: quirks.of_zeros(total, length, cores),
    )


def to_mul(case: Case, product: Product, trace: Trace) -> Choice:
    """UB holds five buffers of length × depth, the result and the bias. The contiguous axis is sized first."""
    cores, total, rows = case.platform.cores, product.m * product.n, 1 + bool(product.bias_size)
    fair = ceil_div(total, cores)
    is_along_y = (product.m == 1 and not product.transposes_b) or (product.n == 1 and product.transposes_a)
    if is_along_y:
        length = min(round_up(fair, _BLOCK_FLOATS), 128)
        depth = (_UB_FLOATS - rows * length) // (5 * length)
    else:
        depth = max(128, round_down(max(_UB_FLOATS - rows * fair, 0) // (5 * fair), _BLOCK_FLOATS))
        length = min(fair, _UB_FLOATS // (5 * depth + rows))
    tiles, steps = ceil_div(total, length), ceil_div(product.k, depth)
    facts = {"total": total, "cores": cores, "fair": fair, "rows": rows, "room": _UB_FLOATS, "steps": steps}
    trace.note(words.SHORT_SUMS, length=length, depth=depth, tiles=tiles, **facts)

    def buffers() -> list[Buffer]:
        room, data = _FLOAT * length * depth, _FLOAT * min(length, total) * min(depth, product.k)
        row = _FLOAT * round_up(length, _BLOCK_FLOATS)
        large = [
            Buffer(name, room, copies, holds, data, name_zh=zh) for name, zh, copies, holds in words.TO_MUL_BUFFERS
        ]
        return large + [Buffer(name, row, 1, holds, _FLOAT * min(length, total)) for name, holds in words.ROWS[:rows]]

    data = {"usedCoreNum": min(tiles, cores), "tileNum": tiles, "m": product.m, "n": product.n, "k": product.k}
    data |= {"baseMN": length, "tailMN": total % length, "baseK": depth, "tailK": product.k % depth, "loopK": steps}
    key, deal = _key(product, model=3), _deal(product, length, length, cores)
    return Choice(
        template=templates.TO_MUL,
        key=key.value,
        deal=deal,
        accesses=lambda: operands.accesses(case),
        tiling_data=data | {"dataCopyMode": int(is_along_y)},
        buffers=buffers,
        workspace_bytes=templates.WORKSPACE_BYTES,
        axes=lambda: operands.axes(case),
        key_fields=key.fields,
        findings=lambda: (*findings.of_vector(product, deal), *quirks.of_ub(buffers()), *quirks.of_bias(case)),
    )


def to_multi_mul(case: Case, product: Product, trace: Trace) -> Choice:
    cores, (down, across), (m, n) = case.platform.cores, block_counts(product, _SIDE, _SIDE), (_SIDE, _SIDE)
    if trace.ask(words.FEW_BLOCKS, down * across < cores, down=down, across=across, cores=cores):
        down, across = (down, cores // down) if down <= across else (cores // across, across)
        m, n = ceil_div(product.m, down), ceil_div(product.n, across)
        while n >= 2 * m and 2 * across < cores:
            m, n = ceil_div(product.m, cores // (2 * across)), ceil_div(product.n, 2 * across)
            down, across = block_counts(product, m, n)
        while m >= 2 * n and 2 * down < cores:
            m, n = ceil_div(product.m, 2 * down), ceil_div(product.n, cores // (2 * down))
            down, across = block_counts(product, m, n)
    key, deal = _key(product, model=4), _deal(product, m, n, cores)
    trace.note(words.DOT_PRODUCTS, m=m, n=n, blocks=deal.grid.count, busy=deal.busy)
    rows, columns, depth = min(m, product.m), min(n, product.n), min(_SIDE, product.k)
    data = {"usedCoreNum": deal.busy, "m": product.m, "n": product.n, "k": product.k}
    return Choice(
        template=templates.TO_MULTI_MUL,
        key=key.value,
        deal=deal,
        accesses=lambda: operands.accesses(case),
        tiling_data=data | {"baseM": m, "baseN": n, "baseK": _SIDE},
        buffers=lambda: (
            Buffer("x1", _FLOAT * _SIDE * m, 2, words.ROWS_OF_A, _FLOAT * depth * rows),
            Buffer("x2", _FLOAT * _SIDE * n, 2, words.ROWS_OF_B, _FLOAT * depth * columns),
            Buffer("y", _FLOAT * m * round_up(n, _BLOCK_FLOATS), 5, words.PARTIAL_SUMS, _FLOAT * rows * columns),
        ),
        workspace_bytes=templates.WORKSPACE_BYTES,
        axes=lambda: operands.axes(case),
        key_fields=key.fields,
        findings=lambda: findings.of_vector(product, deal),
    )


def _key(product: Product, model: int) -> templates.Key:
    return templates.Key(1, product.transposes_a, product.transposes_b, model)


def _deal(product: Product, m: int, n: int, cores: int) -> Turns:
    return Turns(Grid(m=(product.m, min(m, product.m)), n=(product.n, min(n, product.n)), k=(product.k,) * 2), cores)
