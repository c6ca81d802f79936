"""The arithmetic of tiling code. It stays exact at any size, on 32-bit Python too."""

import struct
from collections.abc import Callable, Sequence
from math import copysign, inf

BLOCK_BYTES = 32
INT32_MAX = 2**31 - 1
INT64_MAX = 2**63 - 1


def ceil_div(numerator: int, denominator: int) -> int:
    return -(-numerator // denominator)


def round_up(number: int, multiple: int) -> int:
    return ceil_div(number, multiple) * multiple


def round_down(number: int, multiple: int) -> int:
    return number // multiple * multiple


def power_of_two_in(number: int) -> int:
    """Return the largest power of two that is at most `number`; 1 if there is none."""
    return 1 << max(0, max(number, 0).bit_length() - 1)


def float32(number: float) -> float:
    """Round to the nearest float32, as a field of the tiling data is.

    >>> float32(1e-6), float32(1e39)
    (9.999999974752427e-07, inf)
    """
    try:
        return struct.unpack("<f", struct.pack("<f", float(number)))[0]
    except OverflowError:
        return copysign(inf, number)


def extent(span: range) -> int:
    """Return `len(span)`, which itself overflows past 2**31 in the browser.

    >>> extent(range(10**20, 0, -2))
    50000000000000000000
    """
    try:
        return len(span)
    except OverflowError:
        return ceil_div(span.stop - span.start, span.step)


def piece(index: int, length: int, total: int) -> range:
    """Return piece `index` when `total` items are cut every `length`; the last gets the tail.

    >>> piece(3, 32, 110)
    range(96, 110)
    """
    start, stop = index * length, (index + 1) * length
    return range(start, stop) if stop <= total else range(min(start, total), total)


def largest(low: int, high: int, holds: Callable[[int], bool]) -> int | None:
    """Return the largest number in low…high that `holds`, given that all smaller ones hold too.

    >>> largest(1, 10**12, lambda n: n * n <= 50)
    7
    """
    if low > high or not holds(low):
        return None
    while low < high:
        middle = (low + high + 1) // 2
        if holds(middle):
            low = middle
        else:
            high = middle - 1
    return low


def smallest(low: int, high: int, holds: Callable[[int], bool]) -> int | None:
    """Return the smallest number in low…high that `holds`, given that all larger ones hold too."""
    found = largest(-high, -low, lambda negated: holds(-negated))
    return None if found is None else -found


def unravel(flat: int, shape: Sequence[int]) -> tuple[int, ...]:
    index = []
    for size in reversed(shape):
        flat, position = divmod(flat, size)
        index.append(position)
    return tuple(reversed(index))


def ravel(index: Sequence[int], shape: Sequence[int]) -> int:
    flat = 0
    for position, size in zip(index, shape, strict=True):
        flat = flat * size + position
    return flat
