"""Window arithmetic against plain loops."""

from itertools import product

import numpy as np
import pytest

from ascendviz.operators.pooling.geometry import Geometry, WindowAxis

AXES = [
    axis
    for size, window, stride, padding in product((1, 2, 5, 8, 13, 24), range(1, 16), (1, 2, 3, 5, 7), ("VALID", "SAME"))
    if (axis := WindowAxis.of(size, window, stride, padding)).count >= 0
]


def cells(axis, window):
    start = window * axis.stride - axis.pad
    return {position for position in range(start, start + axis.window) if 0 <= position < axis.size}


def test_windows_visits_and_loads_match_loops():
    for axis in AXES:
        under = [cells(axis, window) for window in range(axis.count)]
        assert [set(axis.covered(window)) for window in range(axis.count)] == under
        for length in range(1, axis.size + 3):
            counts = []
            for start in range(0, axis.size, length):
                span = range(start, min(axis.size, start + length))
                touching = [window for window, own in enumerate(under) if own & set(span)]
                assert list(axis.windows(span)) == touching
                if touching:
                    assert axis.visits(axis.windows(span), span) == sum(len(own & set(span)) for own in under)
                counts.append(len(touching))
            assert axis.loads(length) == sum(counts), (axis, length)
            assert axis.fullest(length) == max(counts) <= axis.most_windows(length), (axis, length)


@pytest.mark.parametrize("layout", ["NHWC", "NCHW"])
def test_an_index_is_the_offset_inside_its_own_image(layout):
    attrs = {"ksize": (1, 1, 1, 1), "strides": (1, 1, 1, 1), "padding": "VALID", "data_format": layout}
    geometry = Geometry.of((2, 3, 4, 5), attrs)
    offsets = np.arange(60).reshape(3, 4, 5)
    for place, code in np.ndenumerate(offsets if layout == "NHWC" else offsets.transpose(1, 2, 0)):
        assert geometry.encode(*place) == code
        assert geometry.decode(int(code)) == place
    assert geometry.decode(-1) is geometry.decode(60) is None
