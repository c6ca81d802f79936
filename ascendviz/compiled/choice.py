"""Choosing between the compiled kernels and NumPy."""

import logging
from collections import Counter
from collections.abc import Callable, Hashable
from typing import TypeVar

from ascendviz.core.text import Text

Result = TypeVar("Result")

# Work is counted in element visits, and NumPy makes some 10^8 a second.
TINY_WORK = 2**16
SMALL_WORK = 2**22
_WORK_WORTH_A_COMPILATION = 2**26
_work_so_far: Counter[Hashable] = Counter()
_failed: set[Hashable] = set()


def is_worth_compiling(variant: Hashable, work: int) -> bool:
    """Say whether to use the compiled kernel, whose bits are the same as NumPy's.

    A small case never waits for the compiler, until so many have come that it pays.
    """
    if work <= TINY_WORK:
        return False
    _work_so_far[variant] += _WORK_WORTH_A_COMPILATION if work > SMALL_WORK else work
    return _work_so_far[variant] >= _WORK_WORTH_A_COMPILATION


def attempt(variant: Hashable, work: int, compute: Callable[[], Result]) -> Result | None:
    """Return what `compute` does, or None if the case is NumPy's: it is small, or this variant cannot be compiled.

    `compute` imports its loops itself, so that a missing or broken numba is caught here too.
    """
    if variant in _failed or not is_worth_compiling(variant, work):
        return None
    try:
        return compute()
    except MemoryError:  # NumPy would need more still
        raise
    except Exception as error:  # numba, LLVM and a damaged cache share no narrower class
        _give_up(variant, error)
        return None


def _give_up(variant: Hashable, error: Exception) -> None:
    _failed.add(variant)
    cause = f"{type(error).__name__}: {error}".splitlines()[0]
    message = Text(
        f"A CPU kernel cannot be compiled ({cause}). NumPy computes the same values instead, more slowly.",
        f"无法编译 CPU kernel（{cause}）。改用 NumPy 计算，结果相同，但速度较慢。",
    )
    logging.getLogger("ascendviz").warning("%s", message)
