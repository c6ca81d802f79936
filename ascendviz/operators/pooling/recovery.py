"""A window that gives a profiled launch's pooled size. The real one is lost; the guess has no padding."""

from typing import Any

from ascendviz.core.launch import Launch, Recovered, no_fit
from ascendviz.operators.pooling.checks import TYPE_CODES
from ascendviz.operators.pooling.geometry import LAYOUTS, arranged, as_nhwc


def recover(launch: Launch) -> Recovered:
    """For the operators whose padding is VALID or SAME."""
    layout, window, guessed = _window(launch, "NHWC")
    attrs = {name: arranged(layout, 1, *pair, 1) for name, pair in window.items()}
    return Recovered({**attrs, "padding": "VALID", "data_format": layout}, guessed={**guessed, "padding": "VALID"})


def recover_explicit(launch: Launch) -> Recovered:
    """For those whose padding is a number."""
    layout, window, guessed = _window(launch, "NCHW")
    code = TYPE_CODES.get(launch.inputs["argmax"].dtype, TYPE_CODES["int32"])
    attrs = {**window, "pads": (0, 0), "dtype": code, "data_format": layout}
    return Recovered(attrs, guessed={**guessed, "pads": (0, 0)})


def _window(launch: Launch, usual_layout: str) -> tuple[str, dict[str, tuple[int, int]], dict[str, Any]]:
    """Return the layout, the window and its strides, and which of them are guesses."""
    x, grad = next(iter(launch.inputs.values())), launch.inputs["grad"]
    fits = {}
    for layout in LAYOUTS if len(x.shape) == len(grad.shape) == 4 else ():
        (n, h, w, c), (images, rows, columns, channels) = as_nhwc(layout, x.shape), as_nhwc(layout, grad.shape)
        if (n, c) == (images, channels) and 0 < rows <= h and 0 < columns <= w:
            down, across = h // rows, w // columns
            fits[layout] = {"ksize": (h - (rows - 1) * down, w - (columns - 1) * across), "strides": (down, across)}
    if not fits:
        raise no_fit(launch)
    layout = next(name for name in (x.format, usual_layout, *fits) if name in fits)
    return layout, fits[layout], {**fits[layout], **({"data_format": layout} if len(fits) > 1 else {})}
