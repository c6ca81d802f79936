"""One tile of MaxPoolGrad: it finds the winners of its windows in its own patch of x1."""

from functools import partial

import numpy as np

from ascendviz.core.boxes import Box
from ascendviz.operators.kernels.tile_reads import Take
from ascendviz.operators.pooling.geometry import Geometry
from ascendviz.operators.pooling.kernel_tile import gradient, patch_geometry, without_halo
from ascendviz.operators.pooling.reference import backward_by_search

__all__ = ["READS", "compute", "compute_unchecked", "without_halo"]

READS = ("x1", "grad")


def _scatter(geometry: Geometry, windows: Box, take: Take) -> np.ndarray:
    x1, grad = take("x1", geometry.patch(windows)), take("grad", windows)
    return backward_by_search(patch_geometry(geometry, windows), x1, grad)


compute = partial(gradient, _scatter)
compute_unchecked = partial(compute, is_checked=False)
