"""Arrays as the compiled loops take them: flat, contiguous and in this machine's byte order."""

import numpy as np

_COMPILED_AS = {"float16": np.uint16, "bfloat16": np.int16}


def native(dtype: np.dtype) -> np.dtype:
    return dtype if dtype.isnative else dtype.newbyteorder("=")


def is_plain(array: np.ndarray) -> bool:
    """Say whether compiled code can read the array where it is."""
    return array.flags.c_contiguous and array.flags.aligned and array.dtype.isnative


def task_count(threads: int, *inputs: np.ndarray) -> int:
    """A few for each thread evens out their speeds. Tasks that must copy their inputs are smaller, to save memory."""
    return threads * (4 if all(map(is_plain, inputs)) else 16)


def for_writing(array: np.ndarray) -> np.ndarray:
    """Return the flat view of a plain array that compiled code takes."""
    return array.reshape(-1).view(_COMPILED_AS.get(array.dtype.type.__name__, array.dtype))


def for_reading(array: np.ndarray, span: range) -> np.ndarray:
    """Return some of an array's elements for compiled code: always read-only, so that one variant serves all."""
    part = for_writing(flat_part(array, span))
    part.flags.writeable = False
    return part


def flat_part(array: np.ndarray, span: range) -> np.ndarray:
    """Return `array.ravel()[span]` as a plain array, copying no more than that, and only if it must.

    >>> flat_part(np.arange(6).reshape(3, 2).T, range(1, 5)).tolist()
    [2, 4, 1, 3]
    """
    if is_plain(array):
        return array.reshape(-1)[span.start : span.stop]
    part = np.empty(len(span), native(array.dtype))
    _fill(part, array, span.start)
    return part


def _fill(part: np.ndarray, array: np.ndarray, start: int) -> None:
    """Copy whole items of the first axis at once, and go deeper for the ragged ends."""
    item_size = array.size // len(array)
    while part.size:
        item, offset = divmod(start, item_size)
        if offset == 0 and (items := part.size // item_size):
            count = items * item_size
            part[:count].reshape(items, *array.shape[1:])[...] = array[item : item + items]
        else:
            count = min(part.size, item_size - offset)
            _fill(part[:count], array[item], offset)
        part, start = part[count:], start + count
