"""What the animation is about: one output of one case, with numbers where they are few."""

import operator
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, reduce
from math import prod

from ascendviz.core.arithmetic import ravel, unravel
from ascendviz.core.boxes import box_text, point
from ascendviz.core.case import Case
from ascendviz.core.dtypes import FLOATS
from ascendviz.operators.frameworks.maths import Maths, converted, function_of
from ascendviz.operators.reduce.functions import Steps
from ascendviz.operators.reduce.rules import Reduction, infer
from ascendviz.operators.reduce.samples import sampling_of

MAX_REDUCED = 4096  # elements of an output; more are drawn without their result


class Example:
    """An element of x is named by its output's number and its position among that output's elements."""

    def __init__(self, case: Case, x: Reduction, element: tuple[int, ...]) -> None:
        self.x, self.element, self.tensor = x, element, case.inputs["x"]
        self.y = infer(x.member, case)["y"]
        self.kept_axes = [axis for axis in range(len(x.shape)) if axis not in x.axes]
        self.output, self.position = self.place_of(element)
        self.has_results = x.reduced <= MAX_REDUCED
        maths = Maths(self.tensor.dtype, self.y.dtype)
        self.steps: Steps = function_of(x.member)(maths, x.reduced)
        joins = {"sum": operator.add, "prod": operator.mul, "max": maths.maximum, "min": maths.minimum}
        self._join: Callable[[float, float], float] = joins[x.combine]
        self._sampling = sampling_of(x, self.tensor.dtype)
        self._terms: dict[int, list[float]] = {}

    def place_of(self, element: Sequence[int]) -> tuple[int, int]:
        output, position = (
            ravel([element[axis] for axis in axes], [self.x.shape[axis] for axis in axes])
            for axes in (self.kept_axes, self.x.axes)
        )
        return output, position

    def name_of(self, output: int) -> str:
        return box_text("y", point(unravel(output, self.y.shape))) if self.y.shape else "y"

    def _offset(self, number: int, axes: Sequence[int]) -> int:
        index = unravel(number, [self.x.shape[axis] for axis in axes])
        return sum(place * prod(self.x.shape[axis + 1 :]) for place, axis in zip(index, axes, strict=True))

    @cached_property
    def _offsets(self) -> list[int]:
        return [self._offset(position, self.x.axes) for position in range(self.x.reduced)]

    def value(self, output: int, position: int) -> float:
        """Return the case's own value, or else a sample that depends only on the element's place."""
        if self.tensor.value is not None:
            flat = self._offset(output, self.kept_axes) + self._offset(position, self.x.axes)
            return converted(self.tensor.value[flat], self.tensor.dtype)
        (low, high, rare, is_decisive), count = self._sampling, self.x.reduced
        mixed = pow(output * count + position + 11, 5, 1_000_003)
        if rare and (mixed // 100 + position) % (count + 2) < 2 - is_decisive:
            value = rare[mixed % len(rare)]
        else:
            value = max(low, 0) + mixed % (high + 1 - max(low, 0))  # with no minus signs, sums are easy to check
        if self.tensor.dtype == "bool":
            return bool(value if rare else value % 2)
        return float(value) if self.tensor.dtype in FLOATS else value

    def partial(self, output: int, stretches: Iterable[range]) -> float:
        """Reduce some stretches of an output's elements, in the type that the kernel does."""
        if output not in self._terms:
            self._terms[output] = list(map(self.steps.before, self._values(output)))
        terms = self._terms[output]
        total = reduce(self._join, (term for span in stretches for term in terms[span.start : span.stop]))
        return converted(total, "float32" if self.y.dtype in FLOATS else self.y.dtype)

    def _values(self, output: int) -> Iterable[float]:
        if (values := self.tensor.value) is None:
            return (self.value(output, position) for position in range(self.x.reduced))
        start = self._offset(output, self.kept_axes)
        return (converted(values[start + offset], self.tensor.dtype) for offset in self._offsets)

    def result(self, output: int) -> float:
        return converted(self.steps.after(self.partial(output, [range(self.x.reduced)])), self.y.dtype)
