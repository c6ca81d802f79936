"""How each Cube template cuts the product: blocks of y, chunks of K, and the last round."""

from typing import Literal, NamedTuple

from ascendviz.core.arithmetic import ceil_div, round_down, round_up
from ascendviz.core.trace import Trace
from ascendviz.operators.mat_mul_v3.ascend950 import words
from ascendviz.operators.mat_mul_v3.ascend950.chips import HALF_L0, L0C_SUMS, L1
from ascendviz.operators.mat_mul_v3.ascend950.search import SQUARE, block_counts, l0_depth
from ascendviz.operators.mat_mul_v3.rules import FRACTAL, Product

Base = tuple[int, int, int]  # baseM, baseN and baseK
Operand = Literal["A", "B"]

_MOST_STEPS = 4  # of baseK, in one chunk
_EFFICIENT_COPY = 48 * 1024  # bytes
_SHORTEST_ROW = 128  # bytes; a piece is not cut again along a contiguous axis of this length


class Cut(NamedTuple):
    """One Cube instruction is m × k by k × n. A block of y is rows × columns, and L1 takes a chunk of K at a time."""

    m: int
    n: int
    k: int
    rows: int
    columns: int
    chunk: int
    cores: int
    pieces: tuple[int, int] = (1, 1)  # of each left-over block
    part: int | None = None  # the length of K in one share of stream-K
    stages: int = 2  # in L1
    resident: Operand | None = None


def window_cut(product: Product, cores: int, base: Base, trace: Trace, *, is_ragged: bool) -> Cut:
    m, n, k = base
    if is_ragged:
        steps = _efficient_steps(product, base, trace)
    else:
        room = L1 - 1024 * bool(product.bias_size)
        steps = min(_MOST_STEPS, room // (2 * (m + n) * k * product.size))
        trace.note(words.LONGEST_CHUNK, room=room, m=m, n=n, k=k, size=product.size, steps=steps, chunk=steps * k)
    down, across = block_counts(product, m, n)
    pieces = _pieces(product, cores, down * across, (m, n), None, trace)
    return Cut(m, n, k, m, n, steps * k, min(down * across, cores), pieces)


def _efficient_steps(product: Product, base: Base, trace: Trace) -> int:
    """Return just enough steps of baseK for a chunk to be copied efficiently."""
    (m, n, k), size = base, product.size
    unit, step_bytes = 512 // size if product.is_k_inner else FRACTAL, max(m, n) * k * size
    room, steps = L1 - 8 * n * bool(product.bias_size), 1
    for more in range(2, min(ceil_div(product.k, k), 8) + 1):
        if 2 * (m + n) * more * k * size > room or more * step_bytes > L1 // 4:
            break
        is_small = steps * step_bytes < _EFFICIENT_COPY
        if steps * k % unit == 0:
            steps = more if is_small and more * k % unit == 0 else steps
        elif is_small or more * k * size % 256 == 0:
            steps = more
    steps = min(steps, _MOST_STEPS)
    trace.note(words.EFFICIENT_CHUNK, k=k, steps=steps, chunk=steps * k, copy=steps * step_bytes)
    return steps


def _pieces(
    product: Product, cores: int, blocks: int, sides: tuple[int, int], resident: Operand | None, trace: Trace
) -> tuple[int, int]:
    """Cut the blocks of a last, partial round into enough pieces to occupy the idle cores."""
    left, counts = blocks % cores if blocks > cores else 0, [1, 1]
    is_inner = product.transposes_a, not product.transposes_b

    def grow(axis: int) -> bool:
        is_long = not is_inner[axis] or ceil_div(sides[axis], counts[axis]) * product.size > _SHORTEST_ROW
        if can_grow := is_long and 0 < (counts[axis] + 1) * counts[1 - axis] * left <= cores:
            counts[axis] += 1
        return can_grow

    while grow(1 if resident == "A" else 0):
        if resident is None:
            grow(1)
    trace.note(words.LAST_ROUND, blocks=blocks, cores=cores, left=left, down=counts[0], across=counts[1])
    return counts[0], counts[1]


def resident_bytes(product: Product, resident: Operand, n: int) -> tuple[int, int]:
    """Return what the resident operand takes of L1, and what is set aside for the bias."""
    if resident == "A":
        return product.m16 * product.k16 * product.size, 2 * n * product.bias_size
    return product.n16 * product.k16 * product.size, product.n16 * product.bias_size


def full_load_cut(product: Product, cores: int, base: Base, resident: Operand, trace: Trace) -> Cut:
    """One operand stays in L1, so only the other's side of the block, its strip, is worked out again."""
    (m, n, k), size = base, product.size
    if resident == "A":
        total, strip, other, is_k_inner = product.n, n, m, product.transposes_b
    else:
        total, strip, other, is_k_inner = product.m, m, n, not product.transposes_a
    held, bias = resident_bytes(product, resident, n)
    room = L1 - held - bias
    in_l1, in_l0c, fair = room // (2 * k * size), L0C_SUMS // 2 // other, round_up(ceil_div(total, cores), FRACTAL)
    limits = {"searched": strip, "in_l1": in_l1, "in_l0c": in_l0c, "fair": fair}
    strip = min(strip, round_down(min(in_l1, in_l0c), FRACTAL), fair)
    if not is_k_inner and strip > 128 // size:
        strip = round_down(strip, 128 // size)
    fit = room // (2 * k * strip * size)
    most = min(ceil_div(product.k, k), fit, _MOST_STEPS)
    trace.note(words.STRIP, streamed="B" if resident == "A" else "A", strip=strip, **limits)
    if is_k_inner and most == fit and most * k % 256 and 2 * k * other * size <= HALF_L0:
        k *= 2
        strip = min(strip, HALF_L0 // (k * size))
        trace.note(words.LONGER_ROWS, fit=fit, short=k // 2, k=k, strip=strip)

    def is_efficient(steps: int) -> bool:
        return strip * steps * k * size >= _EFFICIENT_COPY and not (is_k_inner and steps * k * size % 256)

    steps = next(filter(is_efficient, range(1, most)), most)
    chunk, stage = k * min(steps, ceil_div(product.k16, k)), steps * k * strip * size
    stages = 4 if 4 * stage + held + 2 * bias <= L1 else 2
    trace.note(words.STAGES, chunk=chunk, stage=stage, held=held + 2 * bias, l1=L1, stages=stages)
    strips = ceil_div(total, strip)
    m, n, rows, columns = (m, strip, product.m16, strip) if resident == "A" else (strip, n, strip, product.n16)
    pieces = _pieces(product, cores, strips, (m, n), resident, trace)
    return Cut(m, n, k, rows, columns, chunk, min(strips, cores), pieces, None, stages, resident)


def stream_k_cut(product: Product, cores: int, trace: Trace, *, is_hybrid: bool) -> Cut:
    counts = block_counts(product, SQUARE, SQUARE)
    if is_hybrid:
        m, n, shared = SQUARE, SQUARE, counts[0] * counts[1] % cores
    else:
        # Such a count gets only two parts of K either way, so it may as well fill the chip.
        down, across = (cores // 2 if cores // 3 < count < cores // 2 else count for count in counts)
        m, n = round_up(ceil_div(product.m, down), FRACTAL), round_up(ceil_div(product.n, across), FRACTAL)
        shared = down * across
        trace.note(words.EVEN_BLOCKS, p=product, down=down, across=across, m=m, n=n)
    part, room = ceil_div(product.k, cores // shared), l0_depth(m, n, product.size)
    k = min(part, round_down(room, 128 // product.size if product.is_k_inner else FRACTAL))
    trace.note(words.DEPTH, half=HALF_L0, size=product.size, m=m, n=n, room=room, k=k)
    if is_hybrid and product.bias_size:
        trace.note(words.CHUNK_BESIDE_BIAS, k=k, chunk=(chunk := 3 * k))
    else:
        chunk = k * _efficient_steps(product, (m, n, k), trace)
    trace.note(words.PARTS, total=product.k, cores=cores, shared=shared, part=part, parts=ceil_div(product.k, part))
    return Cut(m, n, k, m, n, chunk, cores, part=part)
