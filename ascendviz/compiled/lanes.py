"""Sixteen numbers as one value in compiled code: a plain LLVM vector, which LLVM fits to the CPU at hand.

Lanes take `+ - * % & | << >> < <= > >= == !=`. A scalar on the right stands for sixteen copies of itself, cut to the
lanes' type. Integers wrap round, and `%` and `>>` take them as unsigned.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from ascendviz.compiled import LANES
from ascendviz.compiled.jit import intrinsic, x86_has

Vector = Any  # how compiled functions annotate lanes


class Lanes(types.Type):
    def __init__(self, element: Any) -> None:
        self.element = element
        super().__init__(name=f"Lanes({element})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, ir.VectorType(manager.lookup(lanes.element).get_value_type(), LANES))


def _numbers(numbers: range) -> Any:
    return ir.VectorType(ir.IntType(32), len(numbers))(list(numbers))


def as_lanes(context: Any, builder: Any, value: Any, given: Any, element: Any) -> Any:
    """Convert lanes to another element type, or repeat a scalar."""
    vector = context.get_value_type(Lanes(element))
    if not isinstance(given, Lanes):
        scalar = context.cast(builder, value, given, element)
        first = builder.insert_element(vector(ir.Undefined), scalar, ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))
    if given.element == element:
        return value
    if isinstance(element, types.Float):
        return builder.fpext(value, vector)
    return (builder.sext if element.bitwidth > given.element.bitwidth else builder.trunc)(value, vector)


def _define(function: Callable[..., Any], emit: Callable[..., Any], *, gives_mask: bool = False) -> None:
    @type_callable(function)
    def typing(_: Any) -> Any:
        def result(left: Any, right: Any) -> Any:
            return None if not isinstance(left, Lanes) else Lanes(types.boolean) if gives_mask else left

        return result

    def lowering(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        element = signature.args[0].element
        right = as_lanes(context, builder, arguments[1], signature.args[1], element)
        return emit(builder, isinstance(element, types.Float), arguments[0], right)

    for right_type in (Lanes, types.Number, types.Boolean):
        lower_builtin(function, Lanes, right_type)(lowering)


def _arithmetic(name: str) -> Callable[..., Any]:
    return lambda builder, is_float, left, right: getattr(builder, "f" * is_float + name)(left, right)


def _comparison(relation: str) -> Callable[..., Any]:
    def emit(builder: Any, is_float: bool, left: Any, right: Any) -> Any:
        floats = builder.fcmp_unordered if relation == "!=" else builder.fcmp_ordered
        return (floats if is_float else builder.icmp_signed)(relation, left, right)

    return emit


def is_below(lanes: Any, stop: Any) -> Any:
    """Test 0 <= lanes < stop in one comparison; stop must not be negative."""
    raise NotImplementedError("only compiled code has lanes")


def reduced_by(lanes: Any, step: Any) -> Any:
    """Subtract `step` from the lanes that are at least that, as unsigned numbers."""
    raise NotImplementedError("only compiled code has lanes")


def _reduced(builder: Any, _: bool, left: Any, right: Any) -> Any:
    difference = builder.sub(left, right)
    return builder.select(builder.icmp_unsigned("<", difference, left), difference, left)


_define(reduced_by, _reduced)
for _name in ("add", "sub", "mul", "and_", "or_"):
    _define(getattr(operator, _name), _arithmetic(_name))
_define(operator.mod, _arithmetic("urem"))
_define(operator.lshift, _arithmetic("shl"))
_define(operator.rshift, _arithmetic("lshr"))
for _name, _relation in {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!="}.items():
    _define(getattr(operator, _name), _comparison(_relation), gives_mask=True)
_define(is_below, lambda builder, _, left, right: builder.icmp_unsigned("<", left, right), gives_mask=True)


@intrinsic
def like(_: Any, model: Any, value: Any) -> Any:
    """Give a scalar, or other lanes, the type of `model`."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return as_lanes(context, builder, arguments[1], value, model.element)

    return model(model, value), emit


@intrinsic
def like_or_negative(_: Any, model: Any, integers: Any) -> Any:
    """Give integers the type of `model`. Those that are negative or do not fit come out negative."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        value, bits = arguments[1], model.element.bitwidth
        if integers.element.bitwidth <= bits:
            return as_lanes(context, builder, value, integers, model.element)
        # Shuffles, as shifts would make LLVM compare in 64 bits. Every CPU that numba supports is little-endian.
        words = builder.bitcast(value, ir.VectorType(ir.IntType(bits), 2 * LANES))
        low, high = (builder.shuffle_vector(words, words, _numbers(range(n, 2 * LANES, 2))) for n in (0, 1))
        return builder.or_(low, builder.sext(builder.icmp_signed("!=", high, low.type(None)), low.type))

    return model(model, integers), emit


@intrinsic
def filled(_: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return as_lanes(context, builder, arguments[0], value, value)

    return Lanes(value)(value), emit


@intrinsic
def where(_: Any, mask: Any, chosen: Any, other: Any) -> Any:
    """Pick lane by lane; one of the two choices may be a scalar."""
    result = chosen if isinstance(chosen, Lanes) else other

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        choices = [as_lanes(context, builder, arguments[i], signature.args[i], result.element) for i in (1, 2)]
        return builder.select(arguments[0], *choices)

    return result(mask, chosen, other), emit


@intrinsic
def as_bits(_: Any, mask: Any) -> Any:
    """Pack a mask into an integer, lane 0 lowest."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.zext(builder.bitcast(arguments[0], ir.IntType(LANES)), ir.IntType(64))

    return types.int64(mask), emit


@intrinsic
def paired(_: Any, lanes: Any, sides: Any) -> Any:
    """Pair each lane with a zero, in an integer twice as wide. In memory, it comes first at side 0 and second at 1."""
    bits = lanes.element.bitwidth
    pair = types.Integer.from_bitwidth(2 * bits)

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        values = builder.bitcast(arguments[0], ir.VectorType(ir.IntType(bits), LANES))
        wide = context.get_value_type(Lanes(pair))
        side = builder.and_(as_lanes(context, builder, arguments[1], sides, pair), wide([1] * LANES))
        return builder.shl(builder.zext(values, wide), builder.mul(side, wide([bits] * LANES)))

    return Lanes(pair)(lanes, sides), emit


@intrinsic
def picked(_: Any, lanes: Any, sources: Any) -> Any:
    """Return lanes[sources], where every source is from 0 to LANES - 1."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        values, places = arguments
        if lanes.element.bitwidth == sources.element.bitwidth == 32 and x86_has(context, "avx2"):
            return builder.bitcast(_picked_by_avx2(builder, builder.bitcast(values, places.type), places), values.type)
        result = values
        for lane in map(ir.IntType(32), range(LANES)):
            value = builder.extract_element(values, builder.extract_element(places, lane))
            result = builder.insert_element(result, value, lane)
        return result

    return lanes(lanes, sources), emit


def _picked_by_avx2(builder: Any, values: Any, places: Any) -> Any:
    """LLVM would go through memory; vpermd does half the lanes at a time."""
    half = ir.VectorType(ir.IntType(32), LANES // 2)
    permute = cgutils.get_or_insert_function(builder.module, ir.FunctionType(half, [half, half]), "llvm.x86.avx2.permd")

    def split(whole: Any) -> list[Any]:
        return [builder.shuffle_vector(whole, whole, _numbers(range(n, n + half.count))) for n in (0, half.count)]

    def from_half(source: Any) -> Any:
        parts = [builder.call(permute, [source, part]) for part in split(places)]
        return builder.shuffle_vector(*parts, _numbers(range(LANES)))

    is_low = builder.icmp_signed("<", places, places.type([half.count] * LANES))
    return builder.select(is_low, *map(from_half, split(values)))
