"""Sixteen numbers as one value in compiled code: a plain LLVM vector, which LLVM fits to the CPU at hand.

Lanes take `+ - * & | << >> < <= > >= == !=`. A scalar on the right stands for sixteen copies of itself, cut to the
lanes' type. Integers wrap round, and `>>` shifts zeros in.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from ascendviz.operators.kernels import LANES, halves


class Lanes(types.Type):
    def __init__(self, element: Any) -> None:
        self.element = element
        super().__init__(name=f"Lanes({element})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, ir.VectorType(manager.lookup(lanes.element).get_value_type(), LANES))


def _as_lanes(context: Any, builder: Any, value: Any, given: Any, element: Any) -> Any:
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
        right = _as_lanes(context, builder, arguments[1], signature.args[1], element)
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


for _name in ("add", "sub", "mul", "and_", "or_"):
    _define(getattr(operator, _name), _arithmetic(_name))
_define(operator.lshift, _arithmetic("shl"))
_define(operator.rshift, _arithmetic("lshr"))
for _name, _relation in {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!="}.items():
    _define(getattr(operator, _name), _comparison(_relation), gives_mask=True)
_define(is_below, lambda builder, _, left, right: builder.icmp_unsigned("<", left, right), gives_mask=True)


@intrinsic
def like(_: Any, model: Any, value: Any) -> Any:
    """Give a scalar, or other lanes, the type of `model`."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return _as_lanes(context, builder, arguments[1], value, model.element)

    return model(model, value), emit


@intrinsic
def filled(_: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return _as_lanes(context, builder, arguments[0], value, value)

    return Lanes(value)(value), emit


@intrinsic
def where(_: Any, mask: Any, chosen: Any, other: Any) -> Any:
    """Pick lane by lane; one of the two choices may be a scalar."""
    result = chosen if isinstance(chosen, Lanes) else other

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        choices = [_as_lanes(context, builder, arguments[i], signature.args[i], result.element) for i in (1, 2)]
        return builder.select(arguments[0], *choices)

    return result(mask, chosen, other), emit


@intrinsic
def as_bits(_: Any, mask: Any) -> Any:
    """Pack a mask into an integer, lane 0 lowest."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.zext(builder.bitcast(arguments[0], ir.IntType(LANES)), ir.IntType(64))

    return types.int64(mask), emit


def _address(context: Any, builder: Any, array_type: Any, array: Any, offset: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [offset]), context.get_value_type(Lanes(array_type.dtype)).as_pointer())


def _seen_as(array: Any) -> Lanes:
    return Lanes(types.float32 if halves.is_half(array.dtype) else array.dtype)


@intrinsic
def load(_: Any, array: Any, offset: Any) -> Any:
    """Read array[offset : offset + LANES], which must exist. 16-bit floats arrive as float32."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        value = builder.load(_address(context, builder, array, *arguments), align=1)
        return halves.widened(context, builder, value, array.dtype) if halves.is_half(array.dtype) else value

    return _seen_as(array)(array, types.int64), emit


@intrinsic
def load_near_ends(_: Any, array: Any, offset: Any) -> Any:
    """Read like `load` at any offset; lanes beyond an end of the array, which must not be empty, repeat that end."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        source, start = context.make_array(array)(context, builder, arguments[0]), arguments[1]
        zero, last = start.type(0), builder.sub(source.nitems, start.type(1))
        is_inside = builder.and_(
            builder.icmp_signed(">=", start, zero),
            builder.icmp_signed("<=", start, builder.sub(source.nitems, start.type(LANES))),
        )
        with builder.if_else(is_inside, likely=True) as (inside, outside):
            with inside:
                whole = builder.load(_address(context, builder, array, *arguments), align=1)
                inside_block = builder.block
            with outside:
                pieced = _clamped_load(builder, source.data, start, last, whole.type)
                outside_block = builder.block
        value = builder.phi(whole.type)
        value.add_incoming(whole, inside_block)
        value.add_incoming(pieced, outside_block)
        return halves.widened(context, builder, value, array.dtype) if halves.is_half(array.dtype) else value

    return _seen_as(array)(array, types.int64), emit


def _clamped_load(builder: Any, data: Any, start: Any, last: Any, vector: Any) -> Any:
    slot = cgutils.alloca_once(builder, vector)
    elements = builder.bitcast(slot, data.type)
    with cgutils.for_range(builder, start.type(LANES)) as loop:
        index = builder.add(start, loop.index)
        index = builder.select(builder.icmp_signed("<", index, start.type(0)), start.type(0), index)
        index = builder.select(builder.icmp_signed(">", index, last), last, index)
        builder.store(builder.load(builder.gep(data, [index])), builder.gep(elements, [loop.index]))
    return builder.load(slot)


@intrinsic
def store(_: Any, array: Any, offset: Any, lanes: Any) -> Any:
    """Write array[offset : offset + LANES], which must exist, rounding to 16-bit floats if the array holds them."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        value = _as_lanes(context, builder, arguments[2], lanes, _seen_as(array).element)
        if halves.is_half(array.dtype):
            value = halves.narrowed(context, builder, value, array.dtype)
        builder.store(value, _address(context, builder, array, *arguments[:2]), align=1)
        return context.get_dummy_value()

    return types.none(array, types.int64, lanes), emit
