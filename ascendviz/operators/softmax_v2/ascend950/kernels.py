"""What each kernel is told, and what it allocates."""

from collections.abc import Iterator

from ascendviz.core.arithmetic import BLOCK_BYTES, ceil_div, round_up
from ascendviz.core.record import Buffer
from ascendviz.operators.softmax_v2.ascend950 import words
from ascendviz.operators.softmax_v2.ascend950.cut import LANES, TREE_BYTES, Cut, fold, partial_sum_bytes, tree_levels

_GROUP = 8  # the layers of a strip that ara_full_load adds at a time


def _tail(total: int, length: int) -> int:
    return (total - 1) % length + 1


def _ar_small_r(cut: Cut) -> dict[str, int]:
    return {
        "totalA0Len": cut.layer.a,
        "totalRLen": cut.layer.r,
        "totalTiles": cut.units,
        "tilesPerCore": cut.per_core,
        "tileA0Len": cut.height,
        "tileA0Tail": _tail(cut.layer.a, cut.height),
        "rTileBase": BLOCK_BYTES // cut.layer.y_bytes,
        "rAligned": cut.padded,
    }


def _ar_full_load(cut: Cut) -> dict[str, int]:
    return {
        "a": cut.layer.a,
        "r": cut.layer.r,
        "rAligned": cut.padded,
        "ubFactor": cut.height,
        "aBlockFactor": cut.per_core,
        "rLoopCount": ceil_div(cut.padded, LANES),
        "binaryTmpSize": cut.height * partial_sum_bytes(cut.layer.r),
    }


def _ar_recompute(cut: Cut) -> dict[str, int]:
    return {
        "a": cut.layer.a,
        "r": cut.layer.r,
        "ubFactor": cut.chunk,
        "ubFactorTail": cut.layer.r % cut.chunk,
        "aBlockFactor": cut.per_core,
        "aLoopCountCeil": cut.chunks,
        "basicBlockLoop": fold(cut.chunks),
        "mainFoldCount": cut.layer.r // cut.chunk - fold(cut.chunks),
    }


def _strips(cut: Cut, outer: dict[str, int]) -> dict[str, int]:
    totals = {"totalRLen": cut.layer.r, "totalA0Len": cut.layer.q, "totalTiles": cut.units}
    cores = {"tilesPerCore": cut.per_core, "usedCoreNums": cut.busy}
    return totals | cores | outer | {"tileA0Len": cut.strip, "tileA0Tail": _tail(cut.layer.q, cut.strip)}


def _ara_full_load(cut: Cut) -> dict[str, int]:
    """The last 19 fields script the sum: the layers from `kept` on are added onto the first ones, in groups."""
    a, length, width, kept = cut.layer.a, cut.layer.r, cut.strip, fold(cut.layer.r)
    groups, paired = kept // _GROUP, ceil_div(length - kept, _GROUP)
    last, (rounds, odd_round) = _GROUP * (paired - 1), divmod(groups.bit_length() - 1, 2)
    script = {
        "binaryAddK": rounds,
        "binaryAddLast": odd_round,
        "binaryAddInnerLoop": groups,
        "remainderLoopCount": paired,
        "quotientLoopCount": groups - paired,
        "remainderTailCount": length - kept - last,
        "remainderOffset": kept * width,
        "baseLineOffset": _GROUP * width,
        "validNumInXUb": length * width,
        "quotientTailOffset": last * width,
        "remainderTailOffset": (kept + last) * width,
        **{f"remainderTailOffset{i}": min(kept + last + i, length) * width for i in range(_GROUP)},
    }
    outer = {"a1Outer": a, "tileA1Len": 1, "tileA1Tail": a, "a0Outer": cut.strips}
    return {"totalA1Len": a, **_strips(cut, outer), **(script if length > _GROUP else dict.fromkeys(script, 0))}


def _ara_recompute(cut: Cut) -> dict[str, int]:
    length = cut.layer.r
    return _strips(cut, {"tileA0Outer": cut.strips}) | {
        "binAddRFactor": cut.chunk,
        "binAddRLoop": length // cut.chunk,
        "binAddRTotalLoop": cut.chunks,
        "binAddRTail": _tail(length, cut.chunk),
        "binAddBasicBlockLoop": fold(cut.chunks),
        "binAddMainFoldCount": length // cut.chunk - fold(cut.chunks),
        "binAddCacheBufferCount": tree_levels(length),
        "binAddResultCacheID": tree_levels(length) - 1,
    }


STRUCTS = {
    "ar_small_r": _ar_small_r,
    "ar_full_load": _ar_full_load,
    "ar_recompute": _ar_recompute,
    "ara_full_load": _ara_full_load,
    "ara_recompute": _ara_recompute,
}


def buffers(template: str, cut: Cut, x_name: str, y_name: str) -> Iterator[Buffer]:
    layer, lines = cut.layer, cut.strip or cut.height
    room = lines * (cut.padded or cut.chunk or layer.r)
    filled = min(cut.height, layer.a) * min(cut.strip or 1, layer.q) * min(cut.chunk or layer.r, layer.r)
    # A strip's output buffer is sized for float32, because the sum borrows it.
    x_size, y_size = (round_up(room * size, BLOCK_BYTES) for size in (layer.x_bytes, 4 if cut.strip else layer.y_bytes))
    yield Buffer(x_name, x_size, 3 if template == "ar_recompute" else 2, words.HOLDS_X, filled * layer.x_bytes)
    yield Buffer(y_name, y_size, 2, words.HOLDS_Y, filled * layer.y_bytes)
    floats = {
        "ar_small_r": {"work": 2 * room, "sums": lines},
        "ar_full_load": {"work": room, "partial sums": lines * partial_sum_bytes(layer.r) // 4},
        "ar_recompute": {"work": room, "maxima": 1, "sums": 1, "tree": TREE_BYTES // 4},
        "ara_full_load": {"work": room + lines, "sums": lines},
        "ara_recompute": {"maxima": lines, "sums": lines, "tree": tree_levels(layer.r) * lines}
        | {"leaf sums": lines, "scratch": 8 * lines},
    }
    for name, count in floats[template].items():
        if count:
            name_zh, holds = words.BUFFERS[name]
            yield Buffer(name, round_up(4 * count, BLOCK_BYTES), 1, holds, name_zh=name_zh)
