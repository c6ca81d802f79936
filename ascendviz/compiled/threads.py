"""Running a kernel's tasks on all cores."""

import os
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")

_BYTES_PER_THREAD = 2**21  # less is done sooner than a thread wakes


def thread_count(nbytes: int) -> int:
    """Return how many threads should share this much memory traffic. NUMBA_NUM_THREADS caps it, as users expect."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, min(int(os.environ.get("NUMBA_NUM_THREADS") or cores), nbytes // _BYTES_PER_THREAD))


@cache
def _helpers(process_id: int) -> ThreadPoolExecutor:
    """Threads do not survive a fork, so each process has its own."""
    return ThreadPoolExecutor(os.cpu_count(), thread_name_prefix="ascendviz")


def in_parallel(work: Callable[[Task], Result], tasks: Sequence[Task], threads: int) -> list[Result]:
    """Do the tasks, and return their results in order. The caller works too, so it never waits for other callers."""
    waiting, results = deque(enumerate(tasks)), {}

    def drain() -> None:
        while True:
            try:
                number, task = waiting.popleft()
            except IndexError:
                return
            results[number] = work(task)

    helping = [_helpers(os.getpid()).submit(drain) for _ in range(min(threads, len(tasks)) - 1)]
    try:
        drain()
    finally:
        waiting.clear()  # after an interrupt
        for helper in helping:
            if not helper.cancel():
                helper.result()
    return [results[number] for number in range(len(tasks))]


def spans(total: int, length: int) -> list[range]:
    """Cut `total` items every `length`.

    >>> spans(5, 3)
    [range(0, 3), range(3, 5)]
    """
    return [range(start, min(start + length, total)) for start in range(0, total, length)]
