"""Moving lanes between flat arrays and compiled code. Nothing here checks bounds unless it says so."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from ascendviz.compiled import LANES, halves
from ascendviz.compiled.jit import inlined, intrinsic
from ascendviz.compiled.lanes import Lanes, as_lanes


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
def as_stored(_: Any, array: Any, lanes: Any) -> Any:
    """Convert lanes to the array's own type, rounding to 16-bit floats if it holds them."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        value = as_lanes(context, builder, arguments[1], lanes, _seen_as(array).element)
        return halves.narrowed(context, builder, value, array.dtype) if halves.is_half(array.dtype) else value

    return Lanes(array.dtype)(array, lanes), emit


@intrinsic
def store_bits(_: Any, array: Any, offset: Any, lanes: Any) -> Any:
    """Write the bytes of any lanes from array[offset] on. There must be room."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        address, value = _address(context, builder, array, *arguments[:2]), arguments[2]
        builder.store(value, builder.bitcast(address, value.type.as_pointer()), align=1)
        return context.get_dummy_value()

    return types.none(array, types.int64, lanes), emit


@inlined
def store(array: Any, offset: int, lanes: Any) -> None:
    """Write array[offset : offset + LANES], which must exist."""
    store_bits(array, offset, as_stored(array, lanes))


@intrinsic
def prefetch(_: Any, array: Any, offset: Any) -> Any:
    """Start fetching array[offset] into the cache. It need not exist."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        address, word = (
            builder.bitcast(_address(context, builder, array, *arguments), cgutils.voidptr_t),
            ir.IntType(32),
        )
        signature = ir.FunctionType(ir.VoidType(), [address.type, word, word, word])
        function = builder.module.declare_intrinsic("llvm.prefetch", [address.type], signature)
        builder.call(function, [address, word(0), word(2), word(1)])  # to read, soon, as data
        return context.get_dummy_value()

    return types.none(array, types.int64), emit
