"""One tile of MaxPoolGradWithArgmax: it turns the indices of its windows into addresses in its own patch."""

from functools import partial

import numpy as np

from ascendviz.core.boxes import Box
from ascendviz.operators.kernels.tile_reads import Take
from ascendviz.operators.pooling.geometry import Geometry
from ascendviz.operators.pooling.kernel_tile import gradient, patch_geometry, without_halo
from ascendviz.operators.pooling.reference import backward_by_argmax

__all__ = ["READS", "compute", "compute_unchecked", "without_halo"]

READS = ("grad", "argmax")


def _scatter(geometry: Geometry, windows: Box, take: Take) -> np.ndarray:
    local = _in_patch(take("argmax", windows), geometry.shape[1:], geometry.patch(windows)[1:])
    return backward_by_argmax(patch_geometry(geometry, windows), local, take("grad", windows))[0]


def _in_patch(argmax: np.ndarray, image_shape: tuple[int, ...], patch: Box) -> np.ndarray:
    """Count offsets from the patch instead of the image; -1 for one that lies outside."""
    if tuple(map(len, patch)) == image_shape:
        return argmax
    rest, local, pitch = argmax.astype(np.int64), np.zeros(argmax.shape, np.int64), 1
    is_inside = np.ones(argmax.shape, bool)
    for size, span in zip(reversed(image_shape), reversed(patch), strict=True):
        outer = rest // size
        position, rest = rest - outer * size - span.start, outer
        is_inside &= (position >= 0) & (position < len(span))
        local, pitch = local + position * pitch, pitch * len(span)
    return np.where(is_inside & (rest == 0), local, -1)


compute = partial(gradient, _scatter)
compute_unchecked = partial(compute, is_checked=False)
