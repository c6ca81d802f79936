"""LLVM instructions that convert vectors of float16 or bfloat16 bits to and from float32.

numba has no 16-bit floats on the CPU, so kernels see float16 as uint16 and bfloat16 as int16.
"""

from typing import Any

from llvmlite import ir
from numba import types

from ascendviz.compiled import LANES
from ascendviz.compiled.jit import x86_has

_SHORTS, _WORDS = ir.VectorType(ir.IntType(16), LANES), ir.VectorType(ir.IntType(32), LANES)
_HALVES, _FLOATS = ir.VectorType(ir.HalfType(), LANES), ir.VectorType(ir.FloatType(), LANES)
_FLOAT16, _BFLOAT16 = types.uint16, types.int16

_REBIAS = (127 - 15) << 23  # from float16's exponent to float32's
_SMALLEST_NORMAL = _REBIAS + (1 << 23)  # float16's, as float32 bits
_INFINITY = 0x7F800000


def is_half(element: Any) -> bool:
    return element in (_FLOAT16, _BFLOAT16)


def widened(context: Any, builder: Any, bits: Any, element: Any) -> Any:
    if element == _BFLOAT16:
        return builder.bitcast(builder.shl(builder.zext(bits, _WORDS), _words(16)), _FLOATS)
    if _converts_float16(context):
        return builder.fpext(builder.bitcast(bits, _HALVES), _FLOATS)
    return _float16_widened_by_hand(builder, bits)


def narrowed(context: Any, builder: Any, floats: Any, element: Any) -> Any:
    """Round to nearest, ties to even. A NaN must not have its payload in the bits that are dropped."""
    if element == _BFLOAT16:
        return builder.trunc(_rounded_shift(builder, builder.bitcast(floats, _WORDS), 16), _SHORTS)
    if _converts_float16(context):
        return builder.bitcast(builder.fptrunc(floats, _HALVES), _SHORTS)
    return _float16_narrowed_by_hand(builder, floats)


def _converts_float16(context: Any) -> bool:
    """Without these instructions, LLVM would call library functions that numba does not link."""
    return context.codegen().magic_tuple()[0].startswith(("aarch64", "arm64")) or x86_has(context, "f16c")


def _words(number: int) -> Any:
    return ir.Constant(_WORDS, [number] * LANES)


def _rounded_shift(builder: Any, words: Any, dropped: int) -> Any:
    is_odd = builder.and_(builder.lshr(words, _words(dropped)), _words(1))
    nudged = builder.add(builder.add(words, _words((1 << (dropped - 1)) - 1)), is_odd)
    return builder.lshr(nudged, _words(dropped))


def _float16_widened_by_hand(builder: Any, bits: Any) -> Any:
    words = builder.zext(bits, _WORDS)
    magnitude = builder.and_(words, _words(0x7FFF))
    shifted = builder.shl(magnitude, _words(13))
    subnormal = builder.fmul(builder.sitofp(magnitude, _FLOATS), ir.Constant(_FLOATS, [2.0**-24] * LANES))
    result = builder.add(shifted, _words(_REBIAS))
    for relation, bound, special in (
        ("<", 0x0400, builder.bitcast(subnormal, _WORDS)),
        (">=", 0x7C00, builder.or_(shifted, _words(_INFINITY))),
    ):
        result = builder.select(builder.icmp_signed(relation, magnitude, _words(bound)), special, result)
    sign = builder.shl(builder.xor(words, magnitude), _words(16))
    return builder.bitcast(builder.or_(result, sign), _FLOATS)


def _float16_narrowed_by_hand(builder: Any, floats: Any) -> Any:
    words = builder.bitcast(floats, _WORDS)
    magnitude = builder.and_(words, _words(0x7FFFFFFF))
    # The last bit of 0.5 is worth 2^-24, as is a subnormal float16's, so the addition does the rounding.
    half = ir.Constant(_FLOATS, [0.5] * LANES)
    aligned = builder.bitcast(builder.fadd(builder.bitcast(magnitude, _FLOATS), half), _WORDS)
    result = _rounded_shift(builder, builder.sub(magnitude, _words(_REBIAS)), 13)
    for relation, bound, special in (
        ("<", _SMALLEST_NORMAL, builder.sub(aligned, builder.bitcast(half, _WORDS))),
        (">=", _REBIAS + (31 << 23), _words(0x7C00)),
        (">", _INFINITY, _words(0x7E00)),
    ):
        result = builder.select(builder.icmp_signed(relation, magnitude, _words(bound)), special, result)
    sign = builder.lshr(builder.xor(words, magnitude), _words(16))
    return builder.trunc(builder.or_(result, sign), _SHORTS)
