"""TTK's ways of comparing a result with its reference, applied one block at a time."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import inf, sqrt
from typing import Any, NamedTuple

import numpy as np

from ascendviz.compiled.flat import native
from ascendviz.core.errors import unknown_name
from ascendviz.core.harness import Tolerance
from ascendviz.core.text import Text, counted
from ascendviz.operators.arrays import numpy_dtype

METHODS = ("stat_rel_err", "mix_tolerance", "close", "cosine", "binary")
ALIASES = {"mixed": "mix_tolerance", "isclose": "close", "bin": "binary", "binary_equal": "binary"}
_MOST_COSINE_DISTANCE = 0.01
_MOST_ULPS = 32
_COMPLEX = ("complex64", "complex128")


class _Figures(NamedTuple):
    threshold: float  # stat_rel_err's t
    rtol: float  # mix_tolerance's, as are the next two
    atol: float
    floor: float  # of its cap on the largest error
    close: float  # both rtol and ptol


_FLOAT32 = _Figures(2**-13, 2**-10, 2**-16, 0.01, 1e-4)
_FIGURES = {
    "float16": _Figures(2**-10, 2**-9, 2**-9, 0.1, 1e-3),
    "bfloat16": _Figures(2**-7, 2**-6, 2**-6, 1, 1e-3),
    "float32": _FLOAT32,
    "float64": _FLOAT32,
}


def method_for(asked: Any, dtype: str, default: str) -> str:
    """Integers are always compared by `binary`, and complex numbers by `close` unless by that."""
    name = None if asked is None else str(asked).strip().lower().replace("-", "_")
    name = ALIASES.get(name or "", name)
    if name not in (None, *METHODS):
        raise unknown_name("method", Text("method", "比对方法"), asked, METHODS)
    name = name or default
    if name == "binary" or dtype not in (*_FIGURES, *_COMPLEX):
        return "binary"
    return "close" if dtype in _COMPLEX else name


def is_comparable(method: str, actual: np.dtype, golden: np.dtype) -> bool:
    """Under `binary`, only integers and bools may differ in dtype."""
    return method != "binary" or actual.name == golden.name or (actual.kind in "biu" and golden.kind in "biu")


class _Marks(NamedTuple):
    """For each element of a block."""

    outside: np.ndarray  # the method's tolerance
    severe: np.ndarray  # enough on its own to fail the first two methods


@dataclass
class Tally:
    """One output's running totals under one method."""

    method: str
    dtype: str
    tolerance: Tolerance
    size: int = 0
    finite: int = 0  # pairs
    odd: int = 0  # pairs with a NaN or an infinity that the other side lacks; for cosine, with any
    outside: int = 0
    severe: int = 0
    total_error: float = 0
    largest_error: float = 0
    worst_golden: float = 0  # the magnitude of the reference at the first pair with the largest error
    products: tuple[float, ...] = (0, 0, 0)  # a·g, a·a, g·g

    @property
    def _figures(self) -> _Figures:
        return _FIGURES.get(self.dtype, _FLOAT32)

    @property
    def _close(self) -> tuple[float, ...]:
        defaults = (self._figures.close, self._figures.close, 1e-8)
        return tuple(usual if given is None else given for given, usual in zip(self.tolerance, defaults, strict=True))

    @property
    def _most_cosine_distance(self) -> float:
        return _MOST_COSINE_DISTANCE if self.tolerance.rtol is None else self.tolerance.rtol

    @property
    def _cap(self) -> float:
        """The most that mix_tolerance allows any one error to be."""
        return max(self._figures.floor, _MOST_ULPS * _ulp(self.worst_golden, numpy_dtype(self.dtype)))

    def add(self, actual: np.ndarray, expected: np.ndarray) -> bool:
        """Count in a flat block, and say whether it may hold mismatches."""
        if self.method != "cosine" and actual.dtype == expected.dtype and not _differing(actual, expected).any():
            self.size += actual.size
            self.finite += 0 if self.method == "binary" else int(np.count_nonzero(np.isfinite(actual)))
            return False
        marks = self._measure(actual, expected, counts=True)
        outside, severe = (int(np.count_nonzero(mask)) for mask in marks)
        self.size, self.outside, self.severe = self.size + actual.size, self.outside + outside, self.severe + severe
        return outside + severe > 0

    def mismatches(self, actual: np.ndarray, expected: np.ndarray) -> np.ndarray:
        """Mark the elements of a flat block that `wrong` counts; call it after every block has been added."""
        marks = self._measure(actual, expected, counts=False)
        return marks.severe if self._blames_severe else marks.outside | marks.severe

    @property
    def _blames_severe(self) -> bool:
        return self.method == "stat_rel_err" and self.severe > 0

    def wrong(self, suspects: Iterable[tuple[np.ndarray, np.ndarray]]) -> int:
        """Count the wrong elements, given the blocks that `add` suspected.

        stat_rel_err and cosine have no rule for one element, so they blame none unless the whole fails.
        """
        if self.method in ("stat_rel_err", "cosine") and self.passed:
            return 0
        if self.method == "mix_tolerance" and self.largest_error > self._cap:  # The cap is known only now.
            return sum(int(np.count_nonzero(self.mismatches(*pair))) for pair in suspects)
        return self.severe if self._blames_severe else self.outside

    @property
    def passed(self) -> bool:
        if self.method == "stat_rel_err":
            return not self.severe and self._mean_error < self._figures.threshold
        if self.method == "mix_tolerance":
            return not self.odd and 100 * self.outside <= self.size and self.largest_error <= self._cap
        if self.method == "close":
            return not self.outside or self.outside / self.size <= self._close[1]
        if self.method == "cosine":
            return not self.odd and self._cosine_distance <= self._most_cosine_distance
        return not self.outside

    @property
    def _mean_error(self) -> float:
        return self.total_error / max(1, self.finite)

    @property
    def _cosine_distance(self) -> float:
        both, actual, expected = self.products
        return max(1 - both / sqrt(actual * expected), 0) if actual * expected else float(actual != expected)

    def _measure(self, actual: np.ndarray, expected: np.ndarray, *, counts: bool) -> _Marks:
        if self.method == "binary":
            differs = _differing(actual, expected)
            return _Marks(differs, differs)
        wide = np.result_type(*(np.float32 if side.itemsize <= 4 else side.dtype for side in (actual, expected)))
        a, g = actual.astype(wide), expected.astype(wide)
        is_finite = np.isfinite(a) & np.isfinite(g)
        is_odd = ~is_finite
        if is_odd.any():
            if self.method == "mix_tolerance":  # A wider golden may be finite where the output rightly overflows.
                g[np.isinf(a)] = g[np.isinf(a)].astype(numpy_dtype(self.dtype))
            if self.method != "cosine":
                is_odd &= (a != g) & ~(np.isnan(a) & np.isnan(g))
            a[~is_finite] = g[~is_finite] = 0
        error, outside, severe = self._errors(np.abs(a - g), np.abs(g), self._figures.floor if counts else self._cap)
        if counts:
            self.finite += int(np.count_nonzero(is_finite))
            self.odd += int(np.count_nonzero(is_odd))
            self.total_error += float(error.sum(dtype=np.float64))
            if float(error[worst := error.argmax()]) > self.largest_error:
                self.largest_error, self.worst_golden = float(error[worst]), float(abs(g[worst]))
            if self.method == "cosine":
                a, g = a.astype(np.float64), g.astype(np.float64)
                self.products = tuple(map(float, np.add(self.products, (a @ g, a @ a, g @ g))))
        return _Marks(outside | is_odd, severe | is_odd)

    def _errors(
        self, distance: np.ndarray, magnitude: np.ndarray, cap: float
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        figures = self._figures
        if self.method == "stat_rel_err":
            error = distance / (magnitude + 1e-7)
            return error, error >= figures.threshold, error >= 10 * figures.threshold
        if self.method == "mix_tolerance":
            return distance, distance > figures.atol + figures.rtol * magnitude, distance > np.float64(cap)
        rtol, _, atol = self._close
        outside = distance > atol + rtol * magnitude
        return distance, outside, outside

    def working(self) -> Text:
        """Give the method's rule with this output's numbers in it."""
        if self.method == "binary":
            return Text("the bytes must be the same", "要求逐字节相同")
        if self.odd and self.method == "cosine":
            return Text(
                f"NaN or infinity in {counted(self.odd, 'pair')}, and cosine allows none",
                f"有 {self.odd:,} 对数值含 NaN 或无穷，而 cosine 不允许出现",
            )
        rule = self._rule()
        if self.odd:
            odd = Text(
                f"{counted(self.odd, 'NaN or infinite value')} unmatched; otherwise ",
                f"{self.odd:,} 个 NaN 或无穷值不匹配；其余元素：",
            )
            return odd + rule
        return rule

    def _rule(self) -> Text:
        figures, largest = self._figures, f"{self.largest_error:.3g}"
        if self.method == "stat_rel_err":
            mean, t, ten_t = (f"{n:.3g}" for n in (self._mean_error, figures.threshold, 10 * figures.threshold))
            return Text(
                f"mean relative error {mean} (must be < {t}), largest {largest} (must be < {ten_t})",
                f"平均相对误差 {mean}（须 < {t}），最大 {largest}（须 < {ten_t}）",
            )
        if self.method == "mix_tolerance":
            share = f"{100 * (self.outside - self.odd) / max(1, self.size):.3g}%"
            bounds = f"rtol {figures.rtol:.3g}, atol {figures.atol:.3g}"
            return Text(
                f"{share} outside {bounds} (at most 1%), largest error {largest} (at most {self._cap:g})",
                f"{share} 超出 {bounds}（至多 1%），最大误差 {largest}（至多 {self._cap:g}）",
            )
        rtol, ptol, atol = self._close
        bounds = f"rtol {rtol:g}, atol {atol:g}"
        if self.method == "close":
            share, most = f"{100 * (self.outside - self.odd) / max(1, self.size):.3g}%", f"{100 * ptol:g}%"
            return Text(
                f"{share} outside {bounds} (at most {most} in all)", f"{share} 超出 {bounds}（合计至多 {most}）"
            )
        distance = f"1 − cos = {self._cosine_distance:.3g}"
        return Text(
            f"{distance} (at most {self._most_cosine_distance:g}); if it fails, wrong means outside {bounds}",
            f"{distance}（至多 {self._most_cosine_distance:g}）；未通过时，超出 {bounds} 的元素算作错误",
        )


def _ulp(magnitude: float, dtype: np.dtype) -> float:
    """Return the gap above a number in this dtype; for the largest, the gap below, and 0 if the number overflows.

    >>> _ulp(700_000, np.dtype("float32")), _ulp(65_504, np.dtype("float16")), _ulp(70_000, np.dtype("float16"))
    (0.0625, 32.0, 0)
    """
    with np.errstate(all="ignore"):
        rounded = np.array([magnitude]).astype(dtype)
        value, above, below = (
            float(side[0]) for side in (rounded, *(np.nextafter(rounded, np.array([end], dtype)) for end in (inf, 0)))
        )
    return 0 if value == inf else above - value if above < inf else value - below


def _differing(actual: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """Compare integers by value, and the rest by their bits in the dtype of `actual`. Any NaN matches any other."""
    if actual.dtype.kind in "biu":
        return actual != expected
    a, g = (np.ascontiguousarray(side, native(actual.dtype)) for side in (actual, expected))
    bits = f"{'u' if a.itemsize <= 8 else 'V'}{a.itemsize}"
    differs = a.view(bits) != g.view(bits)
    return differs & ~(np.isnan(a) & np.isnan(g)) if differs.any() else differs
