"""Where the windows of a 2-D pooling lie, and how an index names a pixel."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import prod
from typing import Any, Self, TypeVar

from ascendviz.core.arithmetic import ceil_div, extent, piece, ravel, unravel
from ascendviz.core.boxes import Box
from ascendviz.core.tiles import Axes

LAYOUTS = ("NHWC", "NCHW")
PADDINGS = ("VALID", "SAME")

Item = TypeVar("Item")


def arranged(layout: str, image: Item, row: Item, column: Item, channel: Item) -> tuple[Item, ...]:
    """Put one item for each axis in the layout's order."""
    return (image, row, column, channel) if layout == "NHWC" else (image, channel, row, column)


def as_nhwc(layout: str, items: Sequence[Item]) -> tuple[Item, Item, Item, Item]:
    """Undo `arranged`."""
    first, second, third, fourth = items
    return (first, second, third, fourth) if layout == "NHWC" else (first, third, fourth, second)


@dataclass(frozen=True)
class WindowAxis:
    """The rows or the columns of an image, with `count` windows along them. `pad` is the leading padding.

    A window has `window` taps, `dilation` apart. It touches every position of its span, tap or not.
    """

    size: int
    window: int
    stride: int
    pad: int
    count: int
    dilation: int = 1

    @classmethod
    def of(cls, size: int, window: int, stride: int, padding: str) -> Self:
        """Place the windows. A VALID window larger than the image gives a count of 0 or less, as in C.

        >>> WindowAxis.of(7, 3, 2, "SAME")
        WindowAxis(size=7, window=3, stride=2, pad=1, count=4, dilation=1)
        >>> [WindowAxis.of(2, window, 2, "VALID").count for window in (2, 3, 5, 6)]
        [1, 0, 0, -1]
        """
        if padding == "SAME":
            count = ceil_div(size, stride)
            return cls(size, window, stride, max(0, (count - 1) * stride + window - size) // 2, count)
        room = size - window + stride
        return cls(size, window, stride, 0, room // stride if room >= 0 else ceil_div(room, stride))

    @classmethod
    def padded(cls, size: int, window: int, stride: int, pad: int, dilation: int, ceil_mode: bool) -> Self:
        """Place the windows as PyTorch does, with `pad` at both ends. The last may overhang, but starts in the image.

        >>> [WindowAxis.padded(size, 2, 2, 1, 1, ceil_mode=True).count for size in (4, 5, 6)]
        [3, 3, 4]
        """
        room = size + 2 * pad - dilation * (window - 1) - 1
        count = (ceil_div(room, stride) if ceil_mode else room // stride) + 1
        starts_outside = ceil_mode and (count - 1) * stride >= size + pad
        return cls(size, window, stride, pad, count - starts_outside, dilation)

    @property
    def span(self) -> int:
        return self.dilation * (self.window - 1) + 1

    @property
    def spacing(self) -> int:
        """Windows this far apart cannot overlap. Like CANN's tiling, this leaves dilation out."""
        return ceil_div(self.window, self.stride)

    @property
    def overhangs(self) -> bool:
        """CANN's isPad: there is padding, or the undilated windows, laid out together, are longer than the image."""
        return self.pad > 0 or (self.count - 1) * self.stride + self.window > self.size

    def reach(self, index: int) -> range:
        """Return the positions under one window, padding included."""
        start = index * self.stride - self.pad
        return range(start, start + self.span)

    def taps(self, index: int, among: range | None = None) -> range:
        """Return the positions of the image that one window reads, or those of them that are `among` some.

        >>> list(WindowAxis.padded(7, 3, 1, 1, 2, False).taps(0))
        [1, 3]
        """
        reach, among = self.reach(index), range(self.size) if among is None else among
        first = max(reach.start, among.start + (reach.start - among.start) % self.dilation)
        return range(first, min(reach.stop, among.stop), self.dilation)

    def patch(self, windows: range) -> range:
        """Return the positions of the image from the first of some windows to the last."""
        if not windows:
            return range(0)
        return range(max(0, self.reach(windows.start).start), min(self.size, self.reach(windows.stop - 1).stop))

    def covered(self, index: int) -> range:
        """Return the positions of the image under one window."""
        return self.patch(range(index, index + 1))

    def windows(self, positions: range) -> range:
        """Return the windows that touch some positions; none in a gap between windows.

        >>> WindowAxis.of(112, 3, 2, "SAME").windows(range(4, 6))
        range(1, 3)
        """
        first = max(0, (positions.start + self.pad - self.span) // self.stride + 1)
        return range(first, max(first, min(self.count, (positions.stop - 1 + self.pad) // self.stride + 1)))

    def most_windows(self, length: int) -> int:
        """Return how many windows can touch `length` positions, wherever those lie, without dilation."""
        return ceil_div(length + self.window - 1, self.stride)

    def fullest(self, length: int) -> int:
        """Cut the axis every `length` positions, and return the most windows that touch one piece."""
        pieces = ceil_div(self.size, length)
        # Up to the first piece that no padding clips, counts only grow; from the last such piece on, they only fall.
        first = min(pieces - 1, max(0, ceil_div(self.span - self.stride - self.pad, length)))
        last = max(0, min(self.size, self.count * self.stride - self.pad) // length - 1)
        ends = {first - 1, first, last, last + 1}
        most = max(extent(self.windows(piece(end, length, self.size))) for end in ends if 0 <= end < pieces)
        if first < last:
            # The pieces between have one of two neighbouring counts, so the mean, rounded up, is the larger.
            between, start = last - first + 1, first * length + self.pad
            after = _floor_sum(between, start + length - 1, length, self.stride)
            most = max(most, ceil_div(after - _floor_sum(between, start - self.span, length, self.stride), between))
        return most

    def visits(self, windows: range, positions: range) -> int:
        """Count the pairs of a window and a position under it. Each window must touch `positions`."""
        count = extent(windows)
        before = positions.start - self.reach(windows.start).start
        after = self.reach(windows.stop - 1).stop - positions.stop
        return count * self.span - sum(_falling_sum(cut, self.stride, count) for cut in (before, after))

    def loads(self, length: int) -> int:
        """Cut the axis every `length` positions, and count each window once for each piece that it touches.

        >>> WindowAxis.of(7, 3, 2, "SAME").loads(2)
        7
        """
        clipped_first = min(self.count, ceil_div(self.pad, self.stride))
        firsts = _floor_sum(self.count - clipped_first, self.reach(clipped_first).start, self.stride, length)
        inside = min(self.count, max(0, (self.size + self.pad - self.span) // self.stride + 1))
        lasts = _floor_sum(inside, self.reach(0).stop - 1, self.stride, length)
        return self.count + lasts + (self.count - inside) * ((self.size - 1) // length) - firsts


@dataclass(frozen=True)
class Geometry:
    """A batch of images and the windows on each."""

    layout: str
    images: int
    channels: int
    rows: WindowAxis
    columns: WindowAxis
    padding: str = ""  # how the windows were placed, for people to read
    in_plane: bool = False  # an index is h·W + w, as in PyTorch, and leaves the channel out
    ceil_mode: bool = False

    @classmethod
    def of(cls, shape: Sequence[int], attrs: Mapping[str, Any]) -> Self:
        """Read a checked shape and the attributes as they are stored."""
        layout, padding = attrs["data_format"], attrs["padding"]
        images, height, width, channels = as_nhwc(layout, shape)
        window, stride = as_nhwc(layout, attrs["ksize"]), as_nhwc(layout, attrs["strides"])
        down = WindowAxis.of(height, window[1], stride[1], padding)
        return cls(layout, images, channels, down, WindowAxis.of(width, window[2], stride[2], padding), padding)

    @property
    def shape(self) -> tuple[int, ...]:
        """Of the forward input, and of its gradient."""
        return arranged(self.layout, self.images, self.rows.size, self.columns.size, self.channels)

    @property
    def pooled_shape(self) -> tuple[int, ...]:
        """Of the forward output: one element for each window."""
        return arranged(self.layout, self.images, self.rows.count, self.columns.count, self.channels)

    @property
    def plane_size(self) -> int:
        return self.rows.size * self.columns.size

    @property
    def window_cells(self) -> int:
        return self.rows.window * self.columns.window

    @property
    def window_text(self) -> str:
        return f"{self.rows.window} × {self.columns.window}"

    @property
    def stride_text(self) -> str:
        return f"{self.rows.stride} × {self.columns.stride}"

    @property
    def is_dilated(self) -> bool:
        return self.rows.span > self.rows.window or self.columns.span > self.columns.window

    @property
    def undilated(self) -> Self:
        """The same number of windows, each with its taps side by side."""
        if self.rows.dilation == self.columns.dilation == 1:
            return self
        return replace(self, rows=replace(self.rows, dilation=1), columns=replace(self.columns, dilation=1))

    @property
    def is_identity(self) -> bool:
        """Whether every pixel is a window of its own."""
        return self.window_cells == self.rows.stride == self.columns.stride == 1

    @property
    def overlaps(self) -> bool:
        return self.rows.spacing > 1 or self.columns.spacing > 1

    @property
    def overhangs(self) -> bool:
        return self.rows.overhangs or self.columns.overhangs

    def axes(self, tensor: str, *, pooled: bool = False) -> Axes:
        names = arranged(self.layout, "N", *(("Ho", "Wo") if pooled else ("H", "W")), "C")
        plane = (self.layout.index("H"), self.layout.index("W"))
        return Axes(tensor, self.pooled_shape if pooled else self.shape, names, plane)

    def all_axes(self, images: Sequence[str], pooled: Sequence[str]) -> list[Axes]:
        return [self.axes(tensor, pooled=tensor in pooled) for tensor in (*images, *pooled)]

    def windows(self, box: Box) -> Box:
        """Return the windows that touch a box of the images. The result may be empty."""
        images, rows, columns, channels = as_nhwc(self.layout, box)
        return arranged(self.layout, images, self.rows.windows(rows), self.columns.windows(columns), channels)

    def patch(self, windows: Box) -> Box:
        """Return the box of the images that some windows span."""
        images, rows, columns, channels = as_nhwc(self.layout, windows)
        return arranged(self.layout, images, self.rows.patch(rows), self.columns.patch(columns), channels)

    def visits(self, windows: Box, box: Box) -> int:
        """Count the pairs of a window and an element of `box` under it. Each window must touch the box."""
        _, window_rows, window_columns, _ = as_nhwc(self.layout, windows)
        images, rows, columns, channels = as_nhwc(self.layout, box)
        in_plane = self.rows.visits(window_rows, rows) * self.columns.visits(window_columns, columns)
        return extent(images) * extent(channels) * in_plane

    def counted(self, items: Sequence[Item]) -> tuple[Item, ...]:
        """Of one item for each axis, keep those of the axes that an index counts through."""
        return as_nhwc(self.layout, items)[1:3] if self.in_plane else tuple(items[1:])

    def encode(self, row: int, column: int, channel: int) -> int:
        """Return the argmax value of an element: its flat offset inside its own image, or its own plane."""
        return ravel(self.counted(arranged(self.layout, 0, row, column, channel)), self.counted(self.shape))

    def decode(self, code: float, own_channel: int = 0) -> tuple[int, int, int] | None:
        """Return the (row, column, channel) that an argmax value names, or None if that is outside the image."""
        if not 0 <= code < prod(self.counted(self.shape)) or code % 1:
            return None
        if self.in_plane:
            return *divmod(int(code), self.columns.size), own_channel
        return as_nhwc(self.layout, unravel(int(code), self.shape))[1:]

    def target(self, window: Sequence[int], code: float) -> tuple[int, int] | None:
        """Return the (row, column) that a window's index names, or None unless it is one of that window's taps."""
        _, window_row, window_column, own_channel = as_nhwc(self.layout, window)
        if (named := self.decode(code, own_channel)) is None:
            return None
        row, column, channel = named
        is_proper = row in self.rows.taps(window_row) and column in self.columns.taps(window_column)
        return (row, column) if is_proper and channel == own_channel else None


def _falling_sum(first: int, step: int, most: int) -> int:
    """Add up the positive terms of first, first − step, …, taking at most `most`."""
    terms = min(most, max(0, ceil_div(first, step)))
    return terms * first - step * terms * (terms - 1) // 2


def _floor_sum(terms: int, start: int, step: int, divisor: int) -> int:
    """Add up (start + i·step) // divisor for i below `terms`, in as few rounds as Euclid's algorithm."""
    total = 0
    while terms:
        total += start // divisor * terms + step // divisor * terms * (terms - 1) // 2
        start, step = start % divisor, step % divisor
        terms, start = divmod(start + step * terms, divisor)
        step, divisor = divisor, step
    return total
