"""A pooling case as plain numbers, the same for both layouts."""

from collections.abc import Sequence
from typing import NamedTuple

# Which cell of a window wins. Ties always go to the first.
SKIP_NAN = 0  # the forward pass: a cell must be greater than the best so far, which starts at the lowest finite value
PASS_NAN_ON = 1  # with nan_prop: a NaN takes over, and gives way to whatever comes next
LAST_NAN_WINS = 2  # MaxPoolGrad: a NaN takes over and gives way only to another; some cell always wins

LOWEST = {"float16": -65504.0, "bfloat16": -(2 - 2**-7) * 2.0**127, "float32": -(2 - 2**-23) * 2.0**127}  # finite


class Track(NamedTuple):
    """Windows along one axis: number i spans `width` cells from `i * stride - padding`, clipped to `size`.

    Its taps are every `dilation`-th of those cells, from number `first_tap` on. Only a scatter by index heeds them.
    """

    size: int
    windows: int
    width: int
    stride: int
    padding: int
    dilation: int
    first_tap: int

    @classmethod
    def of(cls, size: int, windows: int, window: int, stride: int, pad: int, dilation: int) -> "Track":
        """Describe the same clipped windows with small numbers, however large the attributes are.

        >>> Track.of(5, 1, 10**30, 10**20, 10**29, 1)
        Track(size=5, windows=1, width=5, stride=5, padding=0, dilation=1, first_tap=0)
        """
        padding = min(pad, max(0, windows - 1) * stride)
        width = padding + min((window - 1) * dilation + 1 - pad, size)
        taps = min(dilation, width + 1), min((padding - pad) % dilation, width)
        return cls(size, windows, width, stride if windows > 1 else min(stride, size), padding, *taps)


class Sweep(NamedTuple):
    """x as [planes, rows, columns, channels]. In NCHW every channel is a plane of its own, and `channels` is 1."""

    planes: int
    planes_per_image: int  # that an index counts through
    rows: Track
    columns: Track
    channels: int
    index_step: int  # what an index gains from one pixel to the next: `channels`, or 1 if it leaves the channel out

    @classmethod
    def of(
        cls, layout: str, shape: Sequence[int], pooled_shape: Sequence[int], window: Sequence[int],
        strides: Sequence[int], pads: Sequence[int], dilation: Sequence[int] = (1, 1), in_plane: bool = False,
    ) -> "Sweep":  # fmt: skip
        """The shapes are in the layout's order. The rest are (height, width), and `pads` are the leading ones."""
        first, channels = layout.index("H"), shape[layout.index("C")]
        rows, columns = map(Track.of, shape[first : first + 2], pooled_shape[first:], window, strides, pads, dilation)
        planes, channels = (1, channels) if layout == "NHWC" else (channels, 1)
        counted_planes, index_step = (1, 1) if in_plane else (planes, channels)
        return cls(shape[0] * planes, counted_planes, rows, columns, channels, index_step)

    @property
    def plane_size(self) -> int:
        return self.rows.size * self.columns.size * self.channels

    @property
    def size(self) -> int:
        return self.planes * self.plane_size

    @property
    def window_shape(self) -> tuple[int, int, int, int]:
        return self.planes, self.rows.windows, self.columns.windows, self.channels

    @property
    def windows(self) -> int:
        return self.planes * self.rows.windows * self.columns.windows * self.channels

    @property
    def visits(self) -> int:
        """How many cells a search of every window looks at."""
        return self.windows * self.rows.width * self.columns.width

    def rows_touching(self, span: range) -> range:
        """Return the rows of windows, counted through all planes, that touch a flat span of x."""
        rows, row_size = self.rows, self.columns.size * self.channels
        (first_plane, top), (last_plane, bottom) = (divmod(end // row_size, rows.size) for end in (span[0], span[-1]))
        start = min(rows.windows, max(0, (top + rows.padding - rows.width) // rows.stride + 1))
        stop = min(rows.windows, (bottom + rows.padding) // rows.stride + 1)
        return range(first_plane * rows.windows + start, last_plane * rows.windows + stop)

    def windows_in(self, window_rows: range) -> range:
        """Return the flat span of some rows of windows."""
        row_size = self.columns.windows * self.channels
        return range(window_rows.start * row_size, window_rows.stop * row_size)

    def cells_under(self, window_rows: range) -> range:
        """Return the flat span of x that some rows of windows, at least one, cover."""
        rows, row_size = self.rows, self.columns.size * self.channels
        (first_plane, first), (last_plane, last) = (divmod(window_rows[end], rows.windows) for end in (0, -1))
        top, bottom = max(0, first * rows.stride - rows.padding), last * rows.stride - rows.padding + rows.width
        start, stop = first_plane * rows.size + top, last_plane * rows.size + min(bottom, rows.size)
        return range(start * row_size, stop * row_size)


class Improper(NamedTuple):
    """How many indices were dropped, and the flat position in argmax of the first."""

    dropped: int = 0
    first: int = 0
