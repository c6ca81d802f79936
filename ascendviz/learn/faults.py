"""What can be wrong with one tiling of one shape."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from math import prod

from ascendviz.core.arithmetic import BLOCK_BYTES, ceil_div, extent, ravel, round_up
from ascendviz.core.boxes import Box, box_text, clip, contains, corner, subtract, volume, whole
from ascendviz.core.platform import Platform, count_of_cores
from ascendviz.core.text import Text, counted
from ascendviz.learn.answer import Answer, Shape, contiguous_run
from ascendviz.learn.buffers import Need, needs
from ascendviz.learn.cover import first_miscovered
from ascendviz.learn.rules import Rules

# In the order in which one case's faults are told.
KINDS = {
    "error": Text("error", "异常"),
    "wrong_type": Text("wrong type", "类型不对"),
    "endless": Text("no end", "没有尽头"),
    "too_many_tiles": Text("too many tiles", "分块过多"),
    "launch_limit": Text("launch limit", "启动上限"),
    "too_many_cores": Text("too many cores", "核数过多"),
    "overrun": Text("overrun", "越界"),
    "gap": Text("gap", "遗漏"),
    "overlap": Text("overlap", "重叠"),
    "misaligned": Text("misaligned", "未对齐"),
    "ub_overflow": Text("UB overflow", "UB 溢出"),
    "memory_overflow": Text("memory overflow", "存储溢出"),
    "imbalance": Text("imbalance", "负载不均"),
}
_LOST_TAIL = Text(
    " The tail is lost: what is left over after the full tiles needs a shorter tile of its own.",
    "尾块丢了：完整分块之后剩下的元素，还需要一个较短的分块。",
)
_DOUBLED = Text(
    " Half of them would fit. With double buffering, each tensor has two buffers: are both counted?",
    "只算一半就放得下。双缓冲时每个张量有两个缓冲区，是否都算上了？",
)


@dataclass(frozen=True)
class Fault:
    """One thing that is wrong, and the call that shows it."""

    kind: str
    shape: Shape
    chip: Platform
    message: Text
    place: Box | None = field(default=None, repr=False)  # to mark in the picture
    answer: Answer | None = field(default=None, repr=False)
    need: Need | None = field(default=None, repr=False)  # of the tile whose buffers overflow

    @property
    def label(self) -> Text:
        return KINDS[self.kind]

    @property
    def is_lost_tail(self) -> bool:
        """The gap follows a full tile, and ends either its axis or a share of several tiles."""
        if self.kind != "gap" or not (answer := self.answer) or not (gap := self.place):
            return False
        full = max((volume(box) for _, _, box in answer.tiles()), default=0)
        for axis, span in enumerate(gap):
            before = (*corner(gap)[:axis], span.start - 1, *corner(gap)[axis + 1 :])
            for core, index, box in answer.tiles():
                if contains(box, before) and volume(box) == full:
                    ends_share = 0 < index == len(answer.cores[core]) - 1 and extent(span) < extent(box[axis])
                    if ends_share or span.stop == answer.shape[axis]:
                        return True
        return False

    @property
    def headline(self) -> Text:
        """The message, and the usual cause where the fault looks like it."""
        if self.is_lost_tail:
            return self.message + _LOST_TAIL
        if self.need and self.need.is_double and all(buffer.copies % 2 == 0 for buffer in self.need.buffers):
            return self.message + _DOUBLED
        return self.message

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


def case_text(shape: Shape, chip: Platform, rules: Rules | None = None) -> Text:
    return Text(f"shape {shape} on ", f"形状 {shape}，") + (rules.describe(chip) if rules else chip.describe())


def rounds_text(blocks: int, chip: Platform, rules: Rules) -> Text:
    """Say how more blocks than cores are run."""
    cores = rules.cores(chip)
    rounds, last, named = ceil_div(blocks, cores), (blocks - 1) % cores + 1, count_of_cores(cores, rules.core_noun)
    return Text(
        f"{blocks:,} blocks queue on {named.en} and run in {rounds:,} rounds; the last round uses {last:,} of them.",
        f"{blocks:,} 个 block 在 {named.zh}上排队，分 {rounds:,} 轮运行；最后一轮用到其中 {last:,} 个核。",
    )


def faults_of(answer: Answer, shape: Shape, chip: Platform, rules: Rules) -> list[Fault]:
    """Return the first fault of each kind."""
    tiles = list(answer.tiles())
    found = [
        *_too_many_cores(answer, chip, rules),
        *_overrun(answer, tiles, rules),
        *_miscovered(answer, tiles),
        *_misaligned(answer, tiles, rules),
    ]
    faults = [Fault(kind, shape, chip, message, place, answer) for kind, message, place in found]
    if need := next((need for need in needs(answer, shape, chip, rules) if need.bytes > need.capacity), None):
        kind = "ub_overflow" if need.memory == "UB" else "memory_overflow"
        faults.append(Fault(kind, shape, chip, _overflow(need), need.tile[2], answer, need))
    if rules.balanced and not faults and (balance := balance_of(answer, shape, chip, rules)).ratio > 1:
        message = Text("The busiest is too busy: ", "最忙的核太忙：") + balance.describe() + _STOP
        faults.append(Fault("imbalance", shape, chip, message, None, answer))
    return faults


def balance_of(answer: Answer, shape: Shape, chip: Platform, rules: Rules) -> Balance:
    size, unit = prod(shape), rules.block if rules.aligned else 1
    loads = [sum(map(volume, boxes)) for boxes in answer.queued(rules.cores(chip))] or [0]
    least = ceil_div(ceil_div(size, unit), rules.cores(chip)) * unit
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


def _too_many_cores(answer: Answer, chip: Platform, rules: Rules) -> _Found:
    if rules.barrier and (used := len(answer.cores)) > (cores := rules.cores(chip)):
        named = count_of_cores(cores, rules.core_noun)
        message = Text(
            f"The tiling launches {used:,} blocks, but the chip has {named.en}. The extra blocks queue, so a kernel "
            "with a barrier such as SyncAll hangs. If yours has none, pass barrier=False.",
            f"切分启动了 {used:,} 个 block，但芯片只有 {named.zh}。多出的 block 要排队，"
            "带有 SyncAll 等核间同步的 kernel 会因此卡死。如果没有核间同步，请传入 barrier=False。",
        )
        yield "too_many_cores", message, next((box for core, _, box in answer.tiles() if core >= cores), None)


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


def _misaligned(answer: Answer, tiles: _Tiles, rules: Rules) -> _Found:
    """Only a copy that ends where the tensor does has no neighbour to spoil."""
    shape = answer.shape
    for core, index, box in tiles if rules.aligned else ():
        axis, run = contiguous_run(box, shape)
        if (spoiled := -run % rules.block) and ravel(corner(box), shape) + run < prod(shape):
            name, size = _name(core, index, box), run * rules.element_bytes
            victims = Text(counted(spoiled, "neighbour"), f" {spoiled} 个相邻元素")
            if box[axis].stop == shape[axis]:
                victims += Text(", from the start of the next row", "（从下一行的开头算起）")
            message = Text(
                f"A copy of {size:,} B in {name.en} is no multiple of 32 B. DataCopy would write "
                f"{round_up(size, BLOCK_BYTES):,} B and spoil {victims.en}; only a copy that ends the tensor may be "
                "ragged.",
                f"{name.zh}一次搬运 {size:,} B，不是 32 B 的倍数。DataCopy 会写出 {round_up(size, BLOCK_BYTES):,} B，"
                f"破坏{victims.zh}；只有到达张量末尾的那次搬运可以不对齐。",
            )
            yield "misaligned", message, box
            return


def _overflow(need: Need) -> Text:
    name, memory = _name(*need.tile), need.memory
    message = Text(
        f"The buffers of {name.en} need {need.sums}, but {memory} has {need.capacity:,} B.",
        f"{name.zh}的缓冲区需要 {need.sums}，而 {memory} 只有 {need.capacity:,} B。",
    )
    if need.data_bytes <= need.capacity:
        message += Text(
            f" ({memory} is used in whole 32-byte blocks; the data alone are {need.data_bytes:,} B.)",
            f"（{memory} 按完整的 32 字节数据块使用；数据本身只有 {need.data_bytes:,} B。）",
        )
    return message
