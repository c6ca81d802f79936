"""Max pooling and its gradients on all cores. Each function returns None where the case is left to NumPy."""

from collections.abc import Sequence

import numpy as np

from ascendviz.compiled import LANES
from ascendviz.compiled.choice import attempt
from ascendviz.compiled.flat import for_reading, for_writing, native, task_count
from ascendviz.compiled.pooling_tables import INT32_SPAN, Scratch, Tables, Task, lane_numbers
from ascendviz.compiled.threads import in_parallel, spans, thread_count
from ascendviz.compiled.windows import LOWEST, Improper, Sweep
from ascendviz.core.arithmetic import ceil_div, round_up
from ascendviz.core.errors import must_be
from ascendviz.core.text import Text

_RING_SHARE = 8  # all threads' open sums may take an eighth of the bytes of y
_SMALL_RING = 2**16


def forward(sweep: Sweep, x: np.ndarray, rule: int, index_dtype: str) -> tuple[np.ndarray, np.ndarray] | None:
    """Return each window's best value and its index, both flat."""
    variant = "forward", native(x.dtype), index_dtype
    return attempt(variant, max(sweep.visits, x.size), lambda: _forward(sweep, x, rule, index_dtype))


def backward_by_search(sweep: Sweep, x: np.ndarray, grad: np.ndarray) -> np.ndarray | None:
    """Send each gradient to the winner of its window in x, and return the flat sums."""
    variant = "search", native(grad.dtype)
    return attempt(variant, max(sweep.visits, x.size), lambda: _backward(sweep, x, grad, is_search=True)[0])


def scatter(
    grad: np.ndarray, argmax: np.ndarray, layout: str, size: Sequence[int], window: Sequence[int],
    strides: Sequence[int], pads: Sequence[int], dilation: Sequence[int] = (1, 1), *, in_plane: bool = False,
) -> tuple[np.ndarray, Improper] | None:  # fmt: skip
    """Add each gradient to the element that its index names, and drop it unless that is a tap of its own window.

    `layout` is "NCHW" or "NHWC". The next five are (height, width): `size` is the image's, and `pads` are the leading
    ones. The shape of `grad` says how many windows there are, so either rounding of that number works. An index is a
    flat offset into its image or, with `in_plane`, h·W + w in both layouts.
    """
    first = layout.index("H")
    shape = (*grad.shape[:first], *size, *grad.shape[first + 2 :])
    sweep = Sweep.of(layout, shape, grad.shape, window, strides, pads, dilation, in_plane)
    # The loops check no bounds.
    if argmax.shape != grad.shape:
        raise must_be("argmax", list(argmax.shape), Text("shaped like grad", "与 grad 相同的形状"))
    for track in (sweep.rows, sweep.columns):
        if not 0 <= track.padding < track.width or (track.windows - 1) * track.stride - track.padding >= track.size:
            raise must_be(
                "pads", list(pads), Text("such that every window meets the image", "使每个窗口都与图像相交的值")
            )

    def compute() -> tuple[np.ndarray, Improper]:
        y, improper = _scatter_pairs(sweep, argmax, grad) or _backward(sweep, argmax, grad, is_search=False)
        return y.reshape(shape), improper

    return attempt(("argmax", native(grad.dtype), native(argmax.dtype)), sweep.size + grad.size, compute)


def _scatter_pairs(sweep: Sweep, argmax: np.ndarray, grad: np.ndarray) -> tuple[np.ndarray, Improper] | None:
    """Take the quick way for whole 2 × 2 windows with stride 2. Improper indices are left to the general loops."""
    is_paired = all(
        (track.width, track.stride, track.padding, track.dilation) == (2, 2, 0, 1)
        and 0 < track.windows <= track.size // 2
        for track in (sweep.rows, sweep.columns)
    )
    if not is_paired or (sweep.columns.windows if sweep.channels == 1 else sweep.channels) < LANES:
        return None
    from ascendviz.compiled import pooling_pairs

    y, lanes = np.empty(sweep.size, native(grad.dtype)), lane_numbers(sweep)
    rows, threads, flat_y = sweep.planes * sweep.rows.windows, thread_count(y.nbytes), for_writing(y)

    def write(some: range) -> bool:
        inputs = (for_reading(array, sweep.windows_in(some)) for array in (argmax, grad))
        return pooling_pairs.scatter(sweep, lanes, some.start, some.stop, *inputs, flat_y)

    are_proper = in_parallel(write, spans(rows, ceil_div(rows, task_count(threads, argmax, grad))), threads)
    return (y, Improper()) if all(are_proper) else None


def _forward(sweep: Sweep, x: np.ndarray, rule: int, index_dtype: str) -> tuple[np.ndarray, np.ndarray]:
    from ascendviz.compiled import pooling_loops

    y, argmax = np.empty(sweep.windows, native(x.dtype)), np.empty(sweep.windows, index_dtype)
    tables, threads = Tables.of(sweep), thread_count(sweep.visits)
    outputs, lowest = [for_writing(y), for_writing(argmax)], np.float32(LOWEST[y.dtype.name])

    def pool(rows: range) -> None:
        cells, spares = sweep.cells_under(rows), [np.empty(LANES, output.dtype) for output in outputs]
        task = Task(rows.start, rows.stop, cells.start, 0)
        pooling_loops.forward(sweep, tables, task, for_reading(x, cells), rule, lowest, *outputs, *spares)

    rows = sweep.planes * sweep.rows.windows
    in_parallel(pool, spans(rows, ceil_div(rows, task_count(threads, x))), threads)
    return y, argmax


def _backward(sweep: Sweep, source: np.ndarray, grad: np.ndarray, *, is_search: bool) -> tuple[np.ndarray, Improper]:
    from ascendviz.compiled import pooling_loops

    y = np.empty(sweep.size, native(grad.dtype))
    tables, threads, flat_y = Tables.of(sweep), thread_count(y.nbytes), for_writing(y)
    length, ring_size = _task_and_ring_size(sweep, y.nbytes, threads, task_count(threads, source, grad))

    def scatter(span: range) -> Improper:
        if not (rows := sweep.rows_touching(span)):
            flat_y[span.start : span.stop] = 0
            return Improper()
        cells, windows = sweep.cells_under(rows), sweep.windows_in(rows)
        sources = (for_reading(source, cells), None) if is_search else (None, for_reading(source, windows))
        task, scratch = Task(span.start, span.stop, cells.start, windows.start), Scratch.of(tables, ring_size, flat_y)
        dropped, first = pooling_loops.backward(
            sweep, tables, task, scratch, *sources, for_reading(grad, windows), flat_y
        )
        return Improper(dropped, windows.start + first)

    faults = [found for found in in_parallel(scatter, spans(y.size, length), threads) if found.dropped]
    return y, Improper(sum(found.dropped for found in faults), min((found.first for found in faults), default=0))


def _task_and_ring_size(sweep: Sweep, nbytes: int, threads: int, tasks: int) -> tuple[int, int]:
    """Choose how many elements of y a task writes, and how many sums it keeps open at a time."""
    row_size, length = sweep.columns.size * sweep.channels, ceil_div(sweep.size, tasks)
    if length > row_size:
        length = round_up(length, sweep.plane_size if length > sweep.plane_size else row_size)
    length = min(length, INT32_SPAN)
    open_sums = min(min(sweep.rows.width, sweep.rows.size) * row_size, length) + LANES
    affordable = max(_SMALL_RING, nbytes // (_RING_SHARE * threads * np.dtype(np.float32).itemsize))
    ring_size = 1 << min((open_sums - 1).bit_length(), affordable.bit_length() - 1)
    return (length if open_sums <= ring_size else min(length, ring_size)), ring_size
