"""A pooling gradient by tile: the whole operator on the patch that the tile's windows span, cropped to the tile."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ascendviz.core.arithmetic import ceil_div, extent
from ascendviz.core.boxes import Box, clip, corner, hull, within
from ascendviz.core.case import Case
from ascendviz.core.plan import Plan
from ascendviz.core.reference import Arrays, Compute, Loaded, Reference, WindowFaults
from ascendviz.core.tiles import Region, Tile
from ascendviz.operators.arrays import numpy_dtype, part
from ascendviz.operators.blocks import box_by_box
from ascendviz.operators.pooling.geometry import Geometry, WindowAxis, arranged, as_nhwc
from ascendviz.operators.pooling.reference import backward_by_argmax, sample_gradients, sample_images, visits

Values = Callable[[Case, Arrays], Arrays]
Scatter = Callable[[Loaded, Geometry, Box], np.ndarray]  # from some windows to the gradient of their patch


def gradient_reference(
    validate: Callable[[Case], Geometry], image: str, run: Values, derive: Values, scatter: Scatter
) -> Reference:
    """`derive` gives what the forward pass on the input `image` leaves for this backward pass."""

    def sample(case: Case, rng: np.random.Generator) -> Arrays:
        drawn = {image: sample_images(case.inputs[image], rng), "grad": sample_gradients(case.inputs["grad"], rng)}
        return {**drawn, **derive(case, drawn)}

    def compute(is_checked: bool) -> Compute:
        return box_by_box(lambda loaded, box: _gradient(scatter, loaded, box, is_checked))

    faults = WindowFaults(_without_halo, compute(is_checked=False))
    return Reference(
        run,
        compute(True),
        sample=sample,
        derive=derive,
        visits=lambda case: visits(validate(case)),
        window_faults=faults,
    )


def patch_geometry(geometry: Geometry, windows: Box) -> Geometry:
    """Describe some windows as a pooling of their own, on just the patch that they span."""

    def along(axis: WindowAxis, span: range) -> WindowAxis:
        patch = axis.patch(span)
        return replace(axis, size=extent(patch), pad=patch.start - axis.reach(span.start).start, count=extent(span))

    images, rows, columns, channels = as_nhwc(geometry.layout, windows)
    down, across = along(geometry.rows, rows), along(geometry.columns, columns)
    return replace(geometry, images=extent(images), channels=extent(channels), rows=down, columns=across)


def scatter_by_argmax(loaded: Loaded, geometry: Geometry, windows: Box) -> np.ndarray:
    """A tile turns the indices of its windows into addresses in its own patch."""
    shape, patch = geometry.counted(geometry.shape), geometry.counted(geometry.patch(windows))
    local = _in_patch(loaded.take("argmax", windows), shape, patch)
    return backward_by_argmax(patch_geometry(geometry, windows), local, loaded.take("grad", windows))[0]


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


def _gradient(scatter: Scatter, loaded: Loaded, box: Box, is_checked: bool) -> np.ndarray:
    """Without the range check, a winner outside the tile is added at its tile-local address all the same."""
    plan, geometry = loaded.plan, loaded.plan.details(Geometry)
    y, windows = np.zeros(tuple(map(extent, box)), numpy_dtype(plan.outputs["y"].dtype)), geometry.windows(box)
    if not all(windows):
        return y
    patch, sums = geometry.patch(windows), scatter(loaded, geometry, windows)
    inside = clip(patch, box) or ()
    part(y, within(inside, box))[...] = part(sums, within(inside, patch))
    if not is_checked and plan.schedule.round_length is None:  # a SIMT thread gathers, and needs no check
        part(sums, within(inside, patch))[...] = 0
        strays = np.argwhere(sums != 0) + np.subtract(corner(patch), corner(box))
        addresses = strays @ (np.array(y.strides) // y.itemsize)
        np.add.at(y.reshape(-1), addresses % y.size, sums[sums != 0])
    return y


def _without_halo(plan: Plan, tile: Tile) -> Tile:
    """Forget the windows that start in an earlier tile, and reach into this one."""
    geometry = plan.details(Geometry)

    def first_own(axis: WindowAxis, span: range) -> range:
        return range(ceil_div(span.start + axis.pad, axis.stride) if span.start else 0, axis.count)

    images, rows, columns, channels = as_nhwc(geometry.layout, hull(tile.boxes("y")))
    own = first_own(geometry.rows, rows), first_own(geometry.columns, columns)
    limit = arranged(geometry.layout, images, *own, channels)
    kept = [(read.tensor, clip(read.box, limit) if read.tensor == "grad" else read.box) for read in tile.reads]
    return replace(tile, reads=tuple(Region(tensor, box) for tensor, box in kept if box))
