"""Which of an operator's graphs its attributes select. A graph with fewer steps needs fewer buffers."""

import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from ascendviz.core.arithmetic import float32
from ascendviz.core.case import Case
from ascendviz.core.dtypes import FLOATS
from ascendviz.core.errors import must_be
from ascendviz.core.text import Text
from ascendviz.operators.elementwise.functions import FLOAT32_DIGITS, FLOAT64_DIGITS, INT32_DIGITS, INT32_MIN
from ascendviz.operators.frameworks.maths import as_held
from ascendviz.operators.frameworks.table import PLAIN, Member

Attrs = Mapping[str, Any]

_EPSILON = 2.0**-23
_SMALLEST_EXP_BASE = float32(1e-6)
# By the digits dropped: if odd, the largest magnitude that does not overflow; if even, the result for −2³¹.
_ROUND_LIMITS = {1: 2147483645, 3: 2147483499, 5: 2147450000, 7: 2145000000}
_ROUND_LIMITS |= {2: -2147483600, 4: -2147480000, 6: -2147000000, 8: -2100000000}


class Variant(NamedTuple):
    name: str
    reason: Text | None = None  # None: the operator has only one
    scalars: tuple[float, ...] = ()  # the constants that go to the kernel in scalarData


_NO_CONSTANTS = Text(
    "The base is e, scale is 1 and shift is 0, near enough, so their steps are dropped.",
    "底数为 e、scale 为 1、shift 为 0（在容差之内），相应的步骤被省去。",
)
_CONSTANTS = Text("base, scale or shift needs steps of its own.", "base、scale 或 shift 需要额外的计算步骤。")
_REASONS = {
    "minus_one": Text("scale is −1, which has a graph of its own.", "scale 为 −1，有专门的计算图。"),
    "zero": Text("scale is 0, so the result is x/2.", "scale 为 0，结果就是 x/2。"),
    "general": Text("scale is neither 0 nor −1.", "scale 既不是 0 也不是 −1。"),
    "erf": Text("The exact form needs the error function.", "精确形式需要误差函数。"),
    "tanh": Text("The tanh form has the steps of Gelu.", "tanh 形式的步骤与 Gelu 相同。"),
    "with_tanhx": Text("tanhx is given, so it is loaded and not computed.", "给出了 tanhx，直接搬入而不重新计算。"),
    PLAIN: Text("tanhx is not given, so it is computed from x.", "未给出 tanhx，需要由 x 计算。"),
    "whole": Text("Rounding to a whole number is one step.", "舍入到整数只需一步。"),
    "fraction": Text("It multiplies by a power of ten, rounds and divides.", "先乘以 10 的幂，舍入后再除回。"),
    "tens": Text("It divides by a power of ten, rounds and multiplies.", "先除以 10 的幂，舍入后再乘回。"),
    "nan": Text(
        "No float32 holds that power of ten, so every result is NaN.", "float32 存不下这个 10 的幂，结果全为 NaN。"
    ),
    "int_copy": Text("An integer has no decimals to lose, so it is copied.", "整数没有小数可舍，直接复制。"),
    "int_odd": Text("Dropping 1, 3, 5 or 7 digits can overflow int32.", "舍去 1、3、5 或 7 位时可能超出 int32。"),
    "int_even": Text("Dropping 2, 4, 6 or 8 digits always fits int32.", "舍去 2、4、6 或 8 位时结果总在 int32 之内。"),
    "int_nine": Text("Dropping 9 digits leaves only five possible results.", "舍去 9 位后只有五种可能的结果。"),
    "int_const": Text("Every digit is dropped, so the result is a constant.", "所有数位都被舍去，结果是常数。"),
}


def variant_of(member: Member, case: Case) -> Variant:
    attrs = as_held(case.attrs)
    if rule := _RULES.get(member.name):
        return rule(case, attrs)
    return Variant(PLAIN, scalars=tuple(attrs.values()))


def _named(name: str, *scalars: float) -> Variant:
    return Variant(name, _REASONS[name], scalars)


def _swish(case: Case, attrs: Attrs) -> Variant:
    scale = attrs["scale"]
    return _named("minus_one" if abs(scale + 1) <= _EPSILON else "zero" if abs(scale) <= _EPSILON else "general", scale)


def _exp(case: Case, attrs: Attrs) -> Variant:
    def is_near(value: float, target: float) -> bool:
        return abs(value - target) <= _EPSILON * max(abs(value), 1)

    if is_near(base := attrs["base"], -1):
        factor = 1.0
    elif base > _SMALLEST_EXP_BASE:
        factor = float32(math.log(base))
    else:
        raise must_be("base", case.attrs["base"], Text("above 1e-6; or −1, for e", "大于 1e-6 的数；或为 −1，表示 e"))
    return _with_constants(attrs, factor, is_near(attrs["scale"], 1) and attrs["shift"] == 0)


def _log(case: Case, attrs: Attrs) -> Variant:
    def is_near(value: float, target: float) -> bool:
        return abs(value - target) < 100 * _EPSILON * max(abs(value), 1)

    if is_near(base := attrs["base"], -1):
        factor = 1.0
    elif base > 0 and not is_near(base, 1):
        factor = float32(1 / float32(math.log(base)))
    else:
        rule = Text("positive and not within 1.2e-5 of 1; or −1, for e", "与 1 相差超过 1.2e-5 的正数；或为 −1，表示 e")
        raise must_be("base", case.attrs["base"], rule)
    return _with_constants(attrs, factor, is_near(attrs["scale"], 1) and is_near(attrs["shift"], 0))


def _with_constants(attrs: Attrs, factor: float, keeps_x: bool) -> Variant:
    scalars = attrs["scale"], attrs["shift"], factor
    if keeps_x and abs(factor - 1) < _EPSILON:
        return Variant(PLAIN, _NO_CONSTANTS, scalars)
    return Variant("general", _CONSTANTS, scalars)


def _round(case: Case, attrs: Attrs) -> Variant:
    decimals = attrs["decimals"]
    digits = abs(decimals)
    if case.inputs["x"].dtype in FLOATS:
        if digits > FLOAT32_DIGITS:
            return _named("nan")
        return _named("fraction" if decimals > 0 else "tens", float32(10**digits)) if digits else _named("whole")
    if decimals >= 0:
        return _named("int_copy")
    if digits > INT32_DIGITS:
        return _named("int_const", INT32_MIN if digits > FLOAT64_DIGITS else 0)
    if digits == INT32_DIGITS:
        return _named("int_nine")
    return _named("int_odd" if digits % 2 else "int_even", 10**digits, _ROUND_LIMITS[digits])


_RULES: dict[str, Callable[[Case, Attrs], Variant]] = {
    "Exp": _exp,
    "GeluV2": lambda case, attrs: _named("tanh" if attrs["approximate"] == "tanh" else "erf"),
    "Log": _log,
    "MishGrad": lambda case, attrs: _named("with_tanhx" if "tanhx" in case.inputs else PLAIN),
    "Round": _round,
    "Swish": _swish,
}
