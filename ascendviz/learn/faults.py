"""What can be wrong with one tiling of one shape."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from math import prod

from ascendviz.core.arithmetic import BLOCK_BYTES, ceil_div, extent, round_up
from ascendviz.core.boxes import Box, box_text, clip, corner, subtract, volume, whole
from ascendviz.core.dtypes import ELEMENT_BYTES
from ascendviz.core.platform import Platform
from ascendviz.core.text import Text, counted
from ascendviz.learn.answer import Answer, Shape
from ascendviz.learn.cover import first_miscovered

# In the order in which one case's faults are told.
KINDS = {
    "error": Text("error", "异常"),
    "wrong_type": Text("wrong type", "类型不对"),
    "endless": Text("no end", "没有尽头"),
    "too_many_cores": Text("too many cores", "核数过多"),
    "overrun": Text("overrun", "越界"),
    "gap": Text("gap", "遗漏"),
    "overlap": Text("overlap", "重叠"),
    "misaligned": Text("misaligned", "未对齐"),
    "ub_overflow": Text("UB overflow", "UB 溢出"),
    "imbalance": Text("imbalance", "负载不均"),
}


@dataclass(frozen=True)
class Rules:
    """What a tiling must keep to, beyond covering its tensor. `check_tiling` describes the fields."""

    dtype: str
    buffers: int
    aligned: bool = True
    padded: bool = False
    balanced: bool = False

    @property
    def element_bytes(self) -> int:
        return ELEMENT_BYTES[self.dtype]

    @property
    def block(self) -> int:
        """Elements in 32 bytes."""
        return BLOCK_BYTES // self.element_bytes

    def room(self, chip: Platform) -> int:
        """Return the elements of the longest flat tile that fits."""
        return chip.ub_bytes // (max(1, self.buffers) * BLOCK_BYTES) * self.block


@dataclass(frozen=True)
class Fault:
    """One thing that is wrong, and the call that shows it."""

    kind: str
    shape: Shape
    chip: Platform
    message: Text
    place: Box | None = field(default=None, repr=False)  # to mark in the picture
    answer: Answer | None = field(default=None, repr=False)

    @property
    def label(self) -> Text:
        return KINDS[self.kind]

    def __str__(self) -> str:
        return f"[{self.label}] {case_text(self.shape, self.chip)}{Text(': ', '：')}{self.message}"


@dataclass(frozen=True)
class Balance:
    """The busiest core's elements, and the fewest that any tiling could leave it."""

    shape: Shape
    chip: Platform
    core: int
    load: int
    least: int

    @property
    def ratio(self) -> float:
        return self.load / self.least if self.load else 1.0

    def describe(self) -> Text:
        return Text(
            f"core {self.core} has {counted(self.load, 'element')}, where no core needs more than {self.least:,}",
            f"核 {self.core} 有 {self.load:,} 个元素，而每个核本可以不超过 {self.least:,} 个",
        )


def case_text(shape: Shape, chip: Platform) -> Text:
    return Text(f"shape {shape} on ", f"形状 {shape}，") + chip.describe()


def faults_of(answer: Answer, shape: Shape, chip: Platform, rules: Rules) -> list[Fault]:
    """Return the first fault of each kind."""
    tiles = list(answer.tiles())
    found = [
        *_too_many_cores(answer, chip),
        *_overrun(answer, tiles, rules),
        *_miscovered(answer, tiles),
        *_misaligned(answer, tiles, rules),
        *_overflow(answer, tiles, chip, rules),
    ]
    if rules.balanced and not found and (balance := balance_of(answer, shape, chip, rules)).ratio > 1:
        found.append(
            ("imbalance", Text("The busiest is too busy: ", "最忙的核太忙：") + balance.describe() + _STOP, None)
        )
    return [Fault(kind, shape, chip, message, place, answer) for kind, message, place in found]


def balance_of(answer: Answer, shape: Shape, chip: Platform, rules: Rules) -> Balance:
    size, unit = prod(shape), rules.block if rules.aligned else 1
    loads = [sum(map(volume, boxes)) for boxes in answer.cores] or [0]
    least = ceil_div(ceil_div(size, unit), chip.cores) * unit
    load = min(size, max(loads))
    return Balance(shape, chip, loads.index(max(loads)), load, min(least, load))


_STOP = Text(".", "。")
_Tiles = list[tuple[int, int, Box]]
_Found = Iterator[tuple[str, Text, Box | None]]


def _name(core: int, index: int, box: Box) -> Text:
    return Text(
        f"core {core}, tile {index:,} ({box_text('y', box)})", f"核 {core} 的分块 {index:,}（{box_text('y', box)}）"
    )


def _element(box: Box) -> str:
    return str(box[0].start if len(box) == 1 else corner(box))


def _too_many_cores(answer: Answer, chip: Platform) -> _Found:
    if (used := len(answer.cores)) > chip.cores:
        message = Text(
            f"The tiling uses {used:,} cores, but the chip has {chip.cores:,}.",
            f"切分用了 {used:,} 个核，但芯片只有 {chip.cores:,} 个。",
        )
        yield "too_many_cores", message, next((box for core, _, box in answer.tiles() if core >= chip.cores), None)


def _overrun(answer: Answer, tiles: _Tiles, rules: Rules) -> _Found:
    is_padded = rules.padded and len(answer.shape) == 1
    limits = (round_up(answer.shape[0], rules.block),) if is_padded else answer.shape
    for core, index, box in tiles:
        for span, limit in zip(box, limits, strict=True):
            if span.start < 0 or span.stop > limit:
                outside, name = subtract(box, whole(limits))[0], _name(core, index, box)
                message = Text(
                    f"Element {_element(outside)} is outside the tensor, but {name.en} writes it.",
                    f"元素 {_element(outside)} 在张量之外，{name.zh}却写到了它。",
                )
                yield "overrun", message, outside
                return


def _miscovered(answer: Answer, tiles: _Tiles) -> _Found:
    tensor = whole(answer.shape)
    inside = [(tile, part) for tile in tiles if (part := clip(tile[2], tensor))]
    if not (found := first_miscovered(answer.shape, [part for _, part in inside])):
        return
    place, numbers = found
    element, region = _element(place), box_text("y", place)
    if numbers:
        first, second = (_name(*inside[number][0]) for number in numbers[:2])
        message = Text(
            f"Element {element} is written twice: by {first.en} and by {second.en}.",
            f"元素 {element} 被写了两次：{first.zh}和{second.zh}。",
        )
        yield "overlap", message, place
    else:
        more = Text(f": no tile covers {region}", f"：没有分块覆盖 {region}") if volume(place) > 1 else ""
        yield "gap", Text(f"Element {element} has no core", f"元素 {element} 没有核处理") + more + _STOP, place


def _run(box: Box, shape: Shape) -> tuple[int, int]:
    """Return the innermost axis that a box cuts, and the elements in each of its contiguous runs."""
    axis, inner = len(box) - 1, 1
    while axis and box[axis] == range(shape[axis]):
        inner *= shape[axis]
        axis -= 1
    return axis, inner * extent(box[axis])


def _misaligned(answer: Answer, tiles: _Tiles, rules: Rules) -> _Found:
    for core, index, box in tiles if rules.aligned else ():
        axis, run = _run(box, answer.shape)
        if (spoiled := -run % rules.block) and box[axis].stop < answer.shape[axis]:
            name, size = _name(core, index, box), run * rules.element_bytes
            message = Text(
                f"A copy of {size:,} B in {name.en} is no multiple of 32 B. DataCopy would write "
                f"{round_up(size, BLOCK_BYTES):,} B and spoil {counted(spoiled, 'neighbour')}; only a tail at the "
                "tensor's edge may be ragged.",
                f"{name.zh}一次搬运 {size:,} B，不是 32 B 的倍数。DataCopy 会写出 {round_up(size, BLOCK_BYTES):,} B，"
                f"破坏 {spoiled} 个相邻元素；只有张量边缘的尾块可以不对齐。",
            )
            yield "misaligned", message, box
            return


def _overflow(answer: Answer, tiles: _Tiles, chip: Platform, rules: Rules) -> _Found:
    for core, index, box in tiles:
        _, run = _run(box, answer.shape)
        size = volume(box) // run * round_up(run * rules.element_bytes, BLOCK_BYTES)
        if (need := rules.buffers * size) > chip.ub_bytes:
            name, sums = _name(core, index, box), f"{rules.buffers} × {size:,} B = {need:,} B"
            message = Text(
                f"The buffers of {name.en} need {sums}, but UB has {chip.ub_bytes:,} B.",
                f"{name.zh}的缓冲区需要 {sums}，而 UB 只有 {chip.ub_bytes:,} B。",
            )
            if size > (data := volume(box) * rules.element_bytes):
                message += Text(
                    f" (UB is used in whole 32-byte blocks, so its {data:,} B of data take {size:,} B.)",
                    f"（UB 按完整的 32 字节数据块使用，所以 {data:,} B 的数据要占 {size:,} B。）",
                )
            yield "ub_overflow", message, box
            return
