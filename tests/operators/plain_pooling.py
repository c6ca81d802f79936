"""Max pooling in plain loops, as an independent answer, and random cases to ask it about."""

from dataclasses import dataclass
from itertools import product

import ml_dtypes
import numpy as np

FLOATS = (np.float32, np.float16, ml_dtypes.bfloat16)


def assert_same_bits(actual, expected):
    assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype)
    bits = f"u{actual.itemsize}"
    np.testing.assert_array_equal(actual.view(bits), expected.view(bits))


def awkward_floats(rng, shape, dtype):
    """Noise, ties, or ties mixed with every special value."""
    generator, limits = np.random.default_rng(rng.getrandbits(32)), ml_dtypes.finfo(dtype)
    kind = rng.choice(["noise", "noise", "ties", "few", "many"])
    values = generator.standard_normal(shape) * 100 if kind == "noise" else generator.integers(-2, 3, shape) * 1.0
    specials = [np.nan, -np.nan, np.inf, -np.inf, -np.inf, -0.0, limits.min, limits.max, limits.smallest_subnormal]
    is_special = generator.random(shape) < {"few": 0.02, "many": 0.7}.get(kind, 0)
    return np.where(is_special, generator.choice(np.array(specials, float), shape), values).astype(dtype)


@dataclass
class Pooling:
    sizes: dict
    ksize: tuple
    strides: tuple
    padding: str
    data_format: str

    @classmethod
    def random(cls, rng):
        layout, padding = rng.choice(["NHWC", "NCHW"]), rng.choice(["SAME", "VALID"])
        channels = rng.choice([1, 2, 3, 5, 8, 12, 16, 17, 40, 260] if layout == "NHWC" else [1, 3])
        longest = 3 if channels > 40 else 6 if channels > 8 else rng.choice([6, 40]) if channels > 1 else 70
        sizes = {"N": rng.randint(1, 2), "H": rng.randint(1, 6), "W": rng.randint(1, longest), "C": channels}
        ksize = [rng.choice([1, 2, 2, 3, 3, 4, 5, 9]) for _ in "HW"]
        if padding == "VALID":
            ksize = [min(window, sizes[axis]) for window, axis in zip(ksize, "HW", strict=True)]
        return cls(sizes, tuple(ksize), tuple(rng.choice([1, 2, 2, 3, 7]) for _ in "HW"), padding, layout)

    @property
    def keywords(self):
        return {name: getattr(self, name) for name in ("ksize", "strides", "padding", "data_format")}

    def index(self, *nhwc):
        return tuple(nhwc["NHWC".index(axis)] for axis in self.data_format)

    @property
    def shape(self):
        return tuple(self.sizes[axis] for axis in self.data_format)

    @property
    def pooled_shape(self):
        return self.index(self.sizes["N"], len(self.spans(0)), len(self.spans(1)), self.sizes["C"])

    def spans(self, axis):
        size, window, stride = self.sizes["HW"[axis]], self.ksize[axis], self.strides[axis]
        count = -(-size // stride) if self.padding == "SAME" else (size - window) // stride + 1
        pad = max(0, (count - 1) * stride + window - size) // 2
        return [range(max(0, i * stride - pad), min(size, i * stride - pad + window)) for i in range(count)]

    def windows(self):
        """Yield each window's index and its cells by code, in row-major order."""
        images, height, width, channels = self.sizes.values()
        for n, (i, rows), (j, columns), c in product(
            range(images), enumerate(self.spans(0)), enumerate(self.spans(1)), range(channels)
        ):
            is_nhwc = self.data_format == "NHWC"
            cells = {
                (h * width + w) * channels + c if is_nhwc else (c * height + h) * width + w: (
                    (n, h, w, c) if is_nhwc else (n, c, h, w)
                )
                for h, w in product(rows, columns)
            }
            yield self.index(n, i, j, c), cells

    def forward(self, x, nan_prop=False):
        y, argmax, wide = np.empty(self.pooled_shape), np.empty(self.pooled_shape, np.int64), x.astype(float)
        lowest = float(ml_dtypes.finfo(x.dtype).min)
        for window, cells in self.windows():
            best, winner = lowest, -1
            for code, cell in cells.items():
                if (not wide.item(cell) <= best) if nan_prop else wide.item(cell) > best:
                    best, winner = wide.item(cell), code
            y[window], argmax[window] = best if best == best else np.nan, winner
        return y.astype(x.dtype), argmax

    def winners(self, x):
        """Search as MaxPoolGrad does."""
        argmax, wide = np.empty(self.pooled_shape, np.int64), x.astype(float)
        for window, cells in self.windows():
            best, argmax[window] = -np.inf, next(iter(cells))
            for code, cell in cells.items():
                if (value := wide.item(cell)) > best or value != value:
                    best, argmax[window] = value, code
        return argmax

    def backward(self, grad, argmax):
        """Return y and the positions of the improper indices."""
        sums, wide, improper = np.zeros(self.shape, np.float32), grad.astype(np.float32), []
        with np.errstate(all="ignore"):
            for window, cells in self.windows():
                if argmax.item(window) in cells:
                    sums[cells[argmax.item(window)]] += wide[window]
                else:
                    improper.append(window)
            return np.where(np.isnan(sums), np.float32("nan"), sums).astype(grad.dtype), sorted(improper)
