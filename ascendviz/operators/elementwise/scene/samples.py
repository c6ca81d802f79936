"""The few elements that the picture follows, and the curve that they lie on. Both come from the operator's function."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from ascendviz.core.case import Case
from ascendviz.core.dtypes import FLOATS
from ascendviz.operators.elementwise.domains import SPECIALS, derived, domain_of
from ascendviz.operators.elementwise.graphs import Graph
from ascendviz.operators.frameworks.maths import Maths, converted, value_at
from ascendviz.operators.frameworks.table import Member

# Places in the domain: spread out, unordered as real data is, and exact in any float.
_PLACES = (26 / 32, 11 / 32, 19 / 32, 2 / 32, 30 / 32, 15 / 32)
_GRADIENTS = (1, 2, -1, 2, -2, 1)
_CURVE_POINTS, _WHOLE_POINTS = 192, 32
FOLLOWED = len(_PLACES)


class Element(NamedTuple):
    flat: int
    inputs: dict[str, float]
    result: float
    x: float  # the input along which the curve is drawn
    height: float  # of the curve there


@dataclass(frozen=True)
class Function:
    """An operator as a function of one input. The gradient, if it has one, is held at 1."""

    member: Member
    case: Case
    graph: Graph

    @property
    def argument(self) -> str:
        return self.member.own.get("curve_of", self.member.inputs[0])

    @property
    def read(self) -> list[str]:
        unread = self.member.own.get("unread_inputs", ())
        return [name for name in self.member.tensor_inputs if name in self.case.inputs and name not in unread]

    @property
    def held(self) -> list[str]:
        return [name for name in self.read if name != self.argument and name in self.member.inputs]

    @property
    def is_continuous(self) -> bool:
        return self.graph.dtype in FLOATS

    def element(self, flat: int) -> Element:
        """Take the case's own values where it has them, and else make some up."""
        maths = Maths(self.graph.dtype, self.graph.out_dtype)
        given = {name: tensor.value[flat] for name, tensor in self.case.inputs.items() if tensor.value}
        given = {name: converted(value, maths.dtype) for name, value in given.items()}
        inputs = {name: converted(self._sample(name, flat % FOLLOWED), maths.dtype) for name in self.read} | given
        inputs |= derived(self.member, maths, inputs) | given
        x = inputs[self.argument]
        return Element(flat, inputs, self._value(maths, inputs), x, self._height(maths, x))

    def curve(self, elements: list[Element]) -> list[tuple[float, float]]:
        """Return points across the domain, widened to hold the elements. Floats are drawn before rounding."""
        ends = (*domain_of(self.member, self.case, self.argument), *(e.x for e in elements if math.isfinite(e.x)))
        low, high, graph = min(ends), max(ends), self.graph
        if self.is_continuous:
            maths = Maths("float32", "float32" if graph.out_dtype in FLOATS else graph.out_dtype)
            places = [low + (high - low) * number / _CURVE_POINTS for number in range(_CURVE_POINTS + 1)]
        else:
            maths, low, high = Maths(graph.dtype, graph.out_dtype), int(low), int(high)
            places = sorted({low + (high - low) * number // _WHOLE_POINTS for number in range(_WHOLE_POINTS + 1)})
            places = [converted(x, graph.dtype) for x in places]
        return [(x, self._height(maths, x)) for x in places]

    def _sample(self, name: str, place: int) -> float:
        if name != self.argument:
            return _GRADIENTS[place]
        if self.member.own.get("tests_specials") and place % 2:
            return SPECIALS[place // 2]
        low, high = domain_of(self.member, self.case, name)
        number = low + (high - low) * _PLACES[place]
        return number if self.is_continuous else round(number)

    def _height(self, maths: Maths, x: float) -> float:
        return self._value(maths, dict.fromkeys(self.held, 1) | {self.argument: x})

    def _value(self, maths: Maths, inputs: dict[str, float]) -> float:
        return value_at(self.member, maths, inputs, self.case.attrs)
