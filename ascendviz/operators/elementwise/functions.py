"""What each operator computes. `frameworks.maths` says how such a function is written and called."""

import math

from ascendviz.core.arithmetic import INT32_MAX, float32
from ascendviz.operators.frameworks.maths import Maths, Values

INT32_MIN = -INT32_MAX - 1
# The largest powers of ten that Round can hold in a float32, an int32 and a double.
FLOAT32_DIGITS, INT32_DIGITS, FLOAT64_DIGITS = 38, 9, 308
_FAST_GELU_SCALE = 1.702


def abs(m: Maths, x: Values) -> Values:
    return m.abs(x)


def abs_grad(m: Maths, y: Values, dy: Values) -> Values:
    return m.sign(y) * dy


def acos(m: Maths, x: Values) -> Values:
    return m.acos(x)


def adds(m: Maths, x: Values, value: float) -> Values:
    return m.to("float32", m.to("float32", x) + value)


def asin(m: Maths, x: Values) -> Values:
    return m.asin(x)


def atan(m: Maths, x: Values) -> Values:
    return m.atan(x)


def ceil(m: Maths, x: Values) -> Values:
    return m.ceil(x)


def cos(m: Maths, x: Values) -> Values:
    return m.cos(x)


def elu(m: Maths, x: Values, alpha: float, scale: float, input_scale: float) -> Values:
    return scale * m.where(x > 0, x, alpha * m.expm1(input_scale * x))


def elu_grad(m: Maths, grads: Values, activations: Values) -> Values:
    return m.where(activations < 0, grads * (activations + 1), grads)


def erf(m: Maths, x: Values) -> Values:
    return m.erf(x)


def exp(m: Maths, x: Values, base: float, scale: float, shift: float) -> Values:
    return m.exp((scale * x + shift) * _ln(base))


def _ln(base: float) -> float:
    return 1.0 if base < 0 else math.log(base)


def expm1(m: Maths, x: Values) -> Values:
    return m.expm1(x)


def fast_gelu(m: Maths, x: Values) -> Values:
    return swish(m, x, _FAST_GELU_SCALE)


def fast_gelu_grad(m: Maths, dy: Values, x: Values) -> Values:
    return swish_grad(m, dy, x, None, _FAST_GELU_SCALE)


def floor(m: Maths, x: Values) -> Values:
    return m.floor(x)


def gelu(m: Maths, x: Values) -> Values:
    return x * m.sigmoid(math.sqrt(8 / math.pi) * (x + 0.044715 * x * x * x))


def gelu_v2(m: Maths, x: Values, approximate: str) -> Values:
    # erfc(−u) is 1 + erf(u), without the cancellation for negative u.
    return gelu(m, x) if approximate == "tanh" else 0.5 * x * m.erfc(-x * math.sqrt(0.5))


def hardtanh_grad(m: Maths, result: Values, grad: Values, min_val: float, max_val: float) -> Values:
    return m.where((result <= min_val) | (result >= max_val), 0, grad)


def invert(m: Maths, x: Values) -> Values:
    return m.invert(x)


def is_finite(m: Maths, x: Values) -> Values:
    return m.isfinite(x)


def is_inf(m: Maths, x: Values) -> Values:
    return m.isinf(x)


def is_nan(m: Maths, x: Values) -> Values:
    return m.isnan(x)


def leaky_relu(m: Maths, x: Values, negative_slope: float) -> Values:
    return m.where(x > 0, x, negative_slope * x)


def log(m: Maths, x: Values, base: float, scale: float, shift: float) -> Values:
    return m.divide(m.log(scale * x + shift), _ln(base))


def log1p(m: Maths, x: Values) -> Values:
    return m.log1p(x)


def log_sigmoid(m: Maths, x: Values) -> Values:
    return -softplus(m, -x)


def logical_not(m: Maths, x: Values) -> Values:
    return m.logical_not(x)


def mish(m: Maths, x: Values) -> Values:
    return x * mish_tanh(m, x)


def mish_tanh(m: Maths, x: Values) -> Values:
    return m.tanh(softplus(m, x))


def mish_grad(m: Maths, grad: Values, x: Values, tanhx: Values) -> Values:
    t = mish_tanh(m, x) if tanhx is None else tanhx
    return grad * (t + x * (1 - t * t) * m.sigmoid(x))


def muls(m: Maths, x: Values, value: float) -> Values:
    product = m.to("float32", m.to("float32", x) * value)
    if m.dtype != "int64":
        return product
    whole = m.trunc(product)  # int64 alone rounds, with halves going away from zero
    return whole + m.where(m.abs(product - whole) >= 0.5, m.sign(product), 0)


def neg(m: Maths, x: Values) -> Values:
    return -x


def reciprocal(m: Maths, x: Values) -> Values:
    return m.divide(1, x)


def relu(m: Maths, x: Values) -> Values:
    return m.maximum(x, 0)


def round(m: Maths, x: Values, decimals: int) -> Values:
    if m.is_integer:
        return x if decimals >= 0 else _round_integers(m, x, -decimals)
    if not -FLOAT32_DIGITS <= decimals <= FLOAT32_DIGITS:
        return m.full_like(x, math.nan)
    if decimals >= 0:
        power = float32(10**decimals)
        return m.rint(m.to("float32", x * power)) / power
    power = float32(10**-decimals)
    return m.rint(m.to("float32", x / power)) * power


def _round_integers(m: Maths, x: Values, digits: int) -> Values:
    if digits > INT32_DIGITS:
        return m.full_like(x, INT32_MIN if digits > FLOAT64_DIGITS else 0)
    wide, power = m.to("int64", x), 10**digits
    below = wide // power
    nearest = (below + (2 * (wide % power) + below % 2 > power)) * power  # an odd multiple loses a tie
    return m.where(m.abs(nearest) > INT32_MAX, INT32_MIN, nearest)


def rsqrt(m: Maths, x: Values) -> Values:
    return m.divide(1, m.sqrt(x))


def rsqrt_grad(m: Maths, y: Values, dy: Values) -> Values:
    if m.dtype == "int32":
        product = m.to("int32", dy * y)
        return -((product - m.fmod(product, 2)) // 2) * (y * y)
    if m.dtype == "int8":
        y, dy = m.to("float32", y), m.to("float32", dy)
        return m.to("float32", dy * y * -0.5 * (y * y))
    return m.narrowed(m.narrowed(dy * y) * -0.5) * m.narrowed(y * y)


def sigmoid(m: Maths, x: Values) -> Values:
    return m.sigmoid(x)


def sigmoid_grad(m: Maths, y: Values, dy: Values) -> Values:
    return dy * (1 - y) * y


def sign(m: Maths, x: Values) -> Values:
    return m.where(m.isnan(x), 0, m.sign(x))


def sin(m: Maths, x: Values) -> Values:
    return m.sin(x)


def softplus(m: Maths, x: Values) -> Values:
    return m.logaddexp(0, x)


def softsign(m: Maths, x: Values) -> Values:
    return m.divide(x, m.narrowed(1 + m.abs(x)))


def sqrt(m: Maths, x: Values) -> Values:
    return m.sqrt(x)


def sqrt_grad(m: Maths, y: Values, dy: Values) -> Values:
    return m.where(dy == 0, 0, m.divide(0.5 * dy, y))


def square(m: Maths, x: Values) -> Values:
    return x * x


def swish(m: Maths, x: Values, scale: float) -> Values:
    return x * m.sigmoid(scale * x)


def swish_grad(m: Maths, grad: Values, x: Values, y: Values, scale: float) -> Values:
    u = scale * x
    return grad * m.sigmoid(u) * (1 + u * m.sigmoid(-u))


def tanh(m: Maths, x: Values) -> Values:
    return m.tanh(x)


def trunc(m: Maths, input_x: Values) -> Values:
    return input_x if m.is_integer else m.trunc(input_x)
