"""NumPy's own copy, shared among the cores."""

import numpy as np

from ascendviz.compiled.flat import native, task_count
from ascendviz.compiled.threads import in_parallel, spans, thread_count
from ascendviz.core.arithmetic import ceil_div


def copy_of(array: np.ndarray) -> np.ndarray:
    """Copy on all cores, bit for bit, into a contiguous array in this machine's byte order."""
    result, threads = np.empty(array.shape, native(array.dtype)), thread_count(array.nbytes)
    source, target = array, result
    if array.dtype.isnative and array.itemsize <= 8:  # NumPy's fastest loops are those of its own integers
        source, target = (side.view(f"u{array.itemsize}") for side in (array, result))
    if threads == 1:
        np.copyto(target, source)
        return result
    # The outermost axis that can be shared out evenly gives each thread the longest stretches of memory.
    tasks = task_count(threads)
    axis = next((n for n, size in enumerate(array.shape) if size >= tasks), int(np.argmax(array.shape)))
    cuts = spans(array.shape[axis], ceil_div(array.shape[axis], tasks))
    parts = [(slice(None),) * axis + (slice(cut.start, cut.stop),) for cut in cuts]
    in_parallel(lambda part: np.copyto(target[part], source[part]), parts, threads)
    return result
