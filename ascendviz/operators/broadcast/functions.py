"""What each operator computes. `frameworks.maths` says how such a function is written and called.

Where the hardware decides what an integer divided by 0 is, the result here is NumPy's: 0.
"""

import math

from ascendviz.operators.frameworks.maths import Maths, Values

_GELU_SCALE, _GELU_CUBE = math.sqrt(8 / math.pi), 0.044715


def add(m: Maths, x1: Values, x2: Values) -> Values:
    return x1 + x2


def addcdiv(m: Maths, input_data: Values, x1: Values, x2: Values, value: Values) -> Values:
    return input_data + m.divide(x1, x2) * value


def addcmul(m: Maths, input_data: Values, x1: Values, x2: Values, value: Values) -> Values:
    return input_data + x1 * x2 * value


def axpy(m: Maths, x1: Values, x2: Values, alpha: float) -> Values:
    """Integers too are computed in float32."""
    return m.to("float32", m.to("float32", x1) + m.to("float32", alpha * m.to("float32", x2)))


def bitwise_and(m: Maths, x1: Values, x2: Values) -> Values:
    return x1 & x2


def bitwise_or(m: Maths, x1: Values, x2: Values) -> Values:
    return x1 | x2


def bitwise_xor(m: Maths, x1: Values, x2: Values) -> Values:
    return x1 ^ x2


def clip_by_value(m: Maths, x: Values, clip_value_min: Values, clip_value_max: Values) -> Values:
    return m.maximum(m.minimum(x, clip_value_max), clip_value_min)


def clip_by_value_v2(m: Maths, x: Values, clip_value_min: Values, clip_value_max: Values) -> Values:
    return m.minimum(m.maximum(x, clip_value_min), clip_value_max)


def div(m: Maths, x1: Values, x2: Values) -> Values:
    return m.floor_divide(x1, x2) if m.is_integer else m.divide(x1, x2)


def div_no_nan(m: Maths, x1: Values, x2: Values) -> Values:
    return m.where(x2 == 0, 0, real_div(m, x1, x2))


def equal(m: Maths, x1: Values, x2: Values) -> Values:
    return x1 == x2


def floor_div(m: Maths, x1: Values, x2: Values) -> Values:
    return m.floor_divide(x1, x2) if m.is_integer else m.floor(m.to("float32", m.divide(x1, x2)))


def floor_mod(m: Maths, x1: Values, x2: Values) -> Values:
    return m.remainder(x1, x2)


def gelu_grad(m: Maths, dy: Values, x: Values, y: Values) -> Values:
    cube = _GELU_CUBE * x * x * x
    gate = m.sigmoid(_GELU_SCALE * (x + cube))
    second = gate * (1 - gate) * _GELU_SCALE * (x + 3 * cube)
    return dy * (gate + m.where(m.isnan(second), 0, second))


def gelu_grad_v2(m: Maths, dy: Values, x: Values, approximate: str) -> Values:
    if approximate == "tanh":
        return gelu_grad(m, dy, x, None)
    # erfc(−u) is 1 + erf(u), without the cancellation for negative u.
    return dy * (0.5 * m.erfc(-x * math.sqrt(0.5)) + x * m.exp(-0.5 * x * x) / math.sqrt(2 * math.pi))


def greater(m: Maths, x1: Values, x2: Values) -> Values:
    return x1 > x2


def greater_equal(m: Maths, x1: Values, x2: Values) -> Values:
    return x1 >= x2


def leaky_relu_grad(m: Maths, gradients: Values, features: Values, negative_slope: float) -> Values:
    return m.where(features > 0, gradients, negative_slope * gradients)


def less(m: Maths, x1: Values, x2: Values) -> Values:
    return x1 < x2


def less_equal(m: Maths, x1: Values, x2: Values) -> Values:
    return x1 <= x2


def logical_and(m: Maths, x1: Values, x2: Values) -> Values:
    return (x1 != 0) & (x2 != 0)


def logical_or(m: Maths, x1: Values, x2: Values) -> Values:
    return (x1 != 0) | (x2 != 0)


def masked_fill(m: Maths, x: Values, mask: Values, value: Values) -> Values:
    return m.where(mask, value, x)


def maximum(m: Maths, x1: Values, x2: Values) -> Values:
    return m.maximum(x1, x2)


def minimum(m: Maths, x1: Values, x2: Values) -> Values:
    return m.minimum(x1, x2)


def mod(m: Maths, x1: Values, x2: Values) -> Values:
    if m.is_integer and m.dtype != "int64":  # a divisor of 0 gives all bits set
        return m.where(x2 == 0, m.invert(x2), m.fmod(x1, x2))
    return m.fmod(x1, x2)


def mul(m: Maths, x1: Values, x2: Values) -> Values:
    return x1 * x2


def not_equal(m: Maths, x1: Values, x2: Values) -> Values:
    return x1 != x2


def real_div(m: Maths, x1: Values, x2: Values) -> Values:
    return m.floor_divide(x1 - m.fmod(x1, x2), x2) if m.is_integer else m.divide(x1, x2)


def relu_grad(m: Maths, gradients: Values, features: Values) -> Values:
    return gradients * m.logical_not(features <= 0)


def select_v2(m: Maths, condition: Values, x1: Values, x2: Values) -> Values:
    return m.where(condition, x1, x2)


def squared_difference(m: Maths, x1: Values, x2: Values) -> Values:
    difference = x1 - x2
    return difference * difference


def sub(m: Maths, x1: Values, x2: Values) -> Values:
    return x1 ^ x2 if m.dtype == "bool" else x1 - x2
