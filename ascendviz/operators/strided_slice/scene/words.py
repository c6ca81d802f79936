"""The captions and formulas of the data view."""

from collections.abc import Sequence

from ascendviz.core.arithmetic import INT32_MAX, INT64_MAX, extent
from ascendviz.core.text import Text, joined
from ascendviz.operators.strided_slice.request import DECIDING_MASKS, MASKS, Entry, Request
from ascendviz.operators.strided_slice.rules import Pairing, Selection, limits, wrapped

Words = tuple[Text, Text | str]  # a caption and its formula

_EXTREMES = {INT32_MAX: "2³¹−1", -INT32_MAX - 1: "−2³¹", INT64_MAX: "2⁶³−1", -INT64_MAX - 1: "−2⁶³"}
_SEMICOLON = Text(";  ", "；")
_COMMA, _SPACE = Text(", ", "、"), Text(" ", "")
_RANGES = {  # by whether the entry uses its begin and its end
    (True, True): Text("Entry {n} is a range, and no mask touches it.", "第 {n} 项是区间，不受任何掩码影响。"),
    (False, True): Text(
        "Entry {n} is a range; begin_mask strikes out begin[{n}], so it starts at the edge.",
        "第 {n} 项是区间；begin_mask 划掉了 begin[{n}]，因此从边缘开始。",
    ),
    (True, False): Text(
        "Entry {n} is a range; end_mask strikes out end[{n}], so it runs to the edge.",
        "第 {n} 项是区间；end_mask 划掉了 end[{n}]，因此一直取到边缘。",
    ),
    (False, False): Text(
        "Entry {n} is a range; begin_mask and end_mask strike out begin[{n}] and end[{n}], so it runs from edge to "
        "edge.",
        "第 {n} 项是区间；begin_mask 和 end_mask 划掉了 begin[{n}] 和 end[{n}]，因此从一端取到另一端。",
    ),
}
_OTHER_KINDS = {
    "ellipsis": Text(
        "ellipsis_mask makes entry {n} '...', the axes that no other entry takes.",
        "ellipsis_mask 使第 {n} 项成为 '...'，即其他项未用到的轴。",
    ),
    "new_axis": Text(
        "new_axis_mask makes entry {n} None, a new axis of size 1.",
        "new_axis_mask 使第 {n} 项成为 None，即大小为 1 的新轴。",
    ),
    "integer": Text(
        "shrink_axis_mask makes entry {n} the single index begin[{n}].",
        "shrink_axis_mask 使第 {n} 项成为单个下标 begin[{n}]。",
    ),
}
_OVERRULES = Text("This overrules its bit in {masks}.", "它在 {masks} 中的位因此无效。")


def rounded(number: float, digits: int = 7) -> str:
    """Round a value so that it fits a cell.

    >>> rounded(-12), rounded(2**63 - 1), rounded(123456789), rounded(0.256789)
    ('-12', '2⁶³−1', '1.23e8', '0.257')
    """
    if abs(number) < 10**digits and number == int(number):
        return str(int(number))
    return _EXTREMES.get(number) or f"{number:.3g}".replace("e+0", "e").replace("e+", "e")  # type: ignore[call-overload]


def shortened(number: int, most: int) -> str:
    """Write a bound or a size in at most `most` characters: exactly, or with its middle visibly left out.

    >>> shortened(2**31 - 1, 10), shortened(2**31 - 1, 8), shortened(123456789, 8)
    ('2147483647', '2³¹−1', '1234…789')
    """
    digits = str(number)
    if len(digits) <= most:
        return digits
    return _EXTREMES.get(number) or f"{digits[: most // 2]}…{digits[-((most - 1) // 2) :]}"


def index_text(tensor: str, index: Sequence[int]) -> str:
    return f"{tensor}[{', '.join(map(str, index)) or '()'}]"


def picks_text(span: range) -> str:
    """List a range's indices, or its first two and its last."""
    return ", ".join(map(str, span if extent(span) <= 4 else (span[0], span[1], "…", span[-1])))


def first_words(request: Request) -> Words:
    count = len(request.strides)
    if not count:
        return Text("The lists are empty, so no entry restricts x.", "列表为空，没有任何一项限制 x。"), ""
    caption = Text(
        f"The lists have {count} {'entry' if count == 1 else 'entries'}; bit j of each mask, counted from the right, "
        "speaks of entry j, not of axis j.",
        f"列表共有 {count} 项；每个掩码的第 j 位（从右数起）对应第 j 项，而不是第 j 个轴。",
    )
    masks = [
        f"{name} = {mask}" + (f" = 0b{mask:0{count}b}" if 0 < mask < 2**12 else "")
        for name in MASKS
        if (mask := request.masks[name])
    ]
    return caption, joined(_SEMICOLON, masks) if masks else Text("all five masks are 0", "五个掩码全为 0")


def entry_words(entry: Entry) -> Words:
    caption = _OTHER_KINDS.get(entry.kind) or _RANGES[entry.uses("begin"), entry.uses("end")]
    sentences = joined(_SPACE, [caption, *[_OVERRULES] * bool(entry.overruled)])
    values = f"begin {entry.begin}, end {entry.end}, stride {entry.stride}".replace("None", "?")
    return sentences.format(n=entry.number, masks=joined(_COMMA, entry.overruled)), f"{values}  →  {entry.text}"


def stray_words(request: Request) -> Words:
    count = len(request.strides)
    caption = Text(
        f"There is no entry {count}, so bits from {count} up mean nothing.",
        f"不存在第 {count} 项，因此第 {count} 位及更高的位没有意义。",
    )
    if request.stray_bits("new_axis_mask"):
        caption += Text(" They insert no axis.", "它们不会插入新轴。")
    kept = [
        f"{name} {request.masks[name]} → {request.masks[name] % 2**count}" for name in MASKS if request.stray_bits(name)
    ]
    return caption, joined(_SEMICOLON, kept)


def axis_words(selection: Selection, group: Sequence[Pairing], y_axis: int) -> Words:
    """Tell what one entry, or the lack of one, does to its axes. `y_axis` is the first axis that it would make."""
    entry, axis = group[0]
    if axis is None:
        caption = Text(
            f"None takes no axis of x, and gives y an axis d{y_axis} of size 1.",
            f"None 不占用 x 的轴，只为 y 增加大小为 1 的轴 d{y_axis}。",
        )
        return caption, f"y.shape[{y_axis}] = 1"
    if entry is None or entry.kind == "ellipsis":
        return _whole_axes(selection, group)
    size, span = selection.sizes[axis], selection.ranges[axis]
    if entry.kind == "integer":
        caption = Text(
            f"Axis d{axis} keeps only index {span.start}, and y drops the axis.",
            f"轴 d{axis} 只保留下标 {span.start}，y 中不再有这个轴。",
        )
        return caption, Text("index", "下标") + f" = {_wrapping(entry.begin or 0, size)}"
    count = extent(span)
    caption = Text(
        "On axis d{axis}, of size {size:d}, [{text}] picks {is_one:index|indices} {picks}.",
        "在大小为 {size:d} 的轴 d{axis} 上，[{text}] 取下标 {picks}。",
    )
    nothing = Text(
        "On axis d{axis}, of size {size:d}, [{text}] picks nothing, so y is empty.",
        "在大小为 {size:d} 的轴 d{axis} 上，[{text}] 取不到任何下标，因此 y 为空。",
    )
    facts = {"axis": axis, "size": size, "text": entry.text, "is_one": count == 1, "picks": picks_text(span)}
    steps = f"⌈({span.stop} − {_bracketed(span.start)}) / {_bracketed(span.step)}⌉"
    formulas = [
        _bound(entry, "begin", entry.begin, span.start, size),
        _bound(entry, "end", entry.end, span.stop, size),
        Text("count", "个数") + f" = {steps if count else f'max(0, {steps})'} = {count}",
    ]
    return (caption if count else nothing).format(**facts), joined(_SEMICOLON, formulas)


def copy_words(selection: Selection, source: Sequence[int], target: Sequence[int], value: str) -> Words:
    places = iter(target)
    terms = []
    for pairing in selection.pairings:
        place = next(places) if pairing.makes_axis else None
        if pairing.axis is not None:
            span = selection.ranges[pairing.axis]
            if place is None or (span.start, span.step) == (0, 1):
                terms.append(str(span[place or 0]))
            else:
                terms.append(f"{span.start} {'+' if span.step > 0 else '−'} {abs(span.step)}·{place}")
    read, written = index_text("x", source), index_text("y", target)
    worked = f"x[{', '.join(terms) or '()'}]"
    formula = " = ".join(dict.fromkeys([written, worked, read, value]))
    return Text(f"{read} is copied to {written}.", f"{read} 被拷贝到 {written}。"), formula


def last_words(selection: Selection, picked: int, total: int) -> Words:
    formula = f"x{selection.text}.shape = {selection.shape}"
    if not picked:
        return Text("Nothing is picked: y is empty.", "没有取到任何元素：y 为空。"), formula
    caption = Text(
        "y is a copy of {picked} of x's {total} elements; matching cells carry the same number.",
        "y 拷贝了 x 的 {total} 个元素中的 {picked} 个；对应的格子标有相同的数字。",
    )
    everything = Text(
        "y is a copy of all of x; matching cells carry the same number.",
        "y 拷贝了 x 的全部元素；对应的格子标有相同的数字。",
    )
    return everything if picked == total else caption.format(picked=picked, total=total), formula


def bit_words(entry: Entry, mask: str) -> Text:
    if mask not in entry.bits:
        line = Text("bit {n} of {mask} = 0", "{mask} 的第 {n} 位 = 0")
    elif mask in entry.overruled:
        line = Text("bit {n} of {mask} = 1, overruled by {winner}", "{mask} 的第 {n} 位 = 1，被 {winner} 覆盖")
    else:
        line = Text("bit {n} of {mask} = 1: the entry is {text}", "{mask} 的第 {n} 位 = 1：该项为 {text}")
    return line.format(n=entry.number, mask=mask, winner=DECIDING_MASKS.get(entry.kind), text=entry.text)


def _whole_axes(selection: Selection, group: Sequence[Pairing]) -> Words:
    names = joined(_COMMA, [f"d{pairing.axis}" for pairing in group])
    rank, count = len(selection.sizes), len(group)
    caption = (
        Text(f"'...' stands for {names.en}, taken whole.", f"'...' 代表 {names.zh}，整轴取用。")
        if group[0].entry
        else Text(
            f"No entry is left for {names.en}, so {'it is' if count == 1 else 'they are'} taken whole.",
            f"没有哪一项对应 {names.zh}，因此整轴取用。",
        )
    )
    return caption, Text(
        f"whole axes = rank {rank} − {rank - count} indexed = {count}",
        f"整轴取用的轴数 = 维数 {rank} − 已索引 {rank - count} = {count}",
    )


def _bound(entry: Entry, name: str, given: int | None, resolved: int, size: int) -> Text | str:
    if given is None or not entry.uses(name):
        if name == "end" and entry.stride < 0:
            return Text("end = -1 (masked, so through index 0)", "end = -1（被掩码，取到下标 0 为止）")
        return Text(f"{name} = {resolved} (masked)", f"{name} = {resolved}（被掩码）")
    working = f"{name} = {_wrapping(given, size)}"
    if wrapped(given, size) == resolved:
        return working
    low, high = limits(size, entry.stride)
    return working + Text(f" → {resolved} (clamped to {low}…{high})", f" → {resolved}（截断到 {low}…{high}）")


def _wrapping(bound: int, size: int) -> str:
    return f"{bound} + {size} = {bound + size}" if bound < 0 else str(bound)


def _bracketed(number: int) -> str:
    return f"({number})" if number < 0 else str(number)
