"""Add's decisions, in the guide's own names."""

from collections.abc import Iterator

from ascendviz.core.case import Case
from ascendviz.core.record import Decision, Finding
from ascendviz.core.text import Text, counted
from ascendviz.operators.add.schedule import BlockSchedule


def decisions(case: Case, schedule: BlockSchedule, buffer_count: int) -> tuple[Decision, ...]:
    return (
        _blocks(schedule),
        _divides_among_cores(schedule),
        _divides_into_tiles(schedule),
        _tile_length(case, schedule, buffer_count),
        _shares(schedule),
    )


def _blocks(schedule: BlockSchedule) -> Decision:
    align, blocks = schedule.align_num, schedule.blocks
    return Decision(
        "shape",
        Text("How many 32-byte blocks are there?", "共有多少个 32 字节的数据块？"),
        f"alignNum = 32 / {schedule.element_bytes} = {align}\n"
        f"blocks = ⌈{schedule.total_length:,} / {align}⌉ = {blocks:,}",
        Text(
            f"{counted(blocks, 'block')}; the shape plays no other part. This is a teaching operator: it follows the "
            "current Ascend C guide, not CANN's own Add.",
            f"{blocks:,} 个数据块，形状不再起作用。这是教学算子：遵循现行 Ascend C 指南，而非 CANN 自带的 Add。",
        ),
    )


def _divides_among_cores(schedule: BlockSchedule) -> Decision:
    former = schedule.former_num
    uneven = Text(
        f"{counted(former, 'core')} at the front {'takes' if former == 1 else 'take'} one block more.",
        f"前 {former:,} 个核各多处理一个数据块。",
    )
    return Decision(
        "template",
        Text("Do the blocks divide evenly among the cores?", "数据块能被各核均分吗？"),
        f"formerNum = {schedule.blocks:,} mod {schedule.cores} = {former}",
        uneven if former else Text("All shares are equal.", "各核份额相同。"),
        not former,
        ("even", "tail_block") if former else ("tail_core", "tail_block_and_core"),
    )


def _divides_into_tiles(schedule: BlockSchedule) -> Decision:
    base, length = schedule.base_length, schedule.main_tile_length
    whole, ragged = ("tail_core", "tail_block_and_core") if schedule.former_num else ("even", "tail_block")
    last = base % length
    short = Text(f"It ends in a tile of {counted(last, 'element')}.", f"最后是一个 {last:,} 个元素的尾块。")
    share = Text("the smaller share", "较小的份额") if schedule.former_num else Text("a share", "每核的份额")
    return Decision(
        "template",
        Text("Is ", "") + share + Text(" a whole number of tiles?", "是整数个分块吗？"),
        f"baseLength = ⌊{schedule.blocks:,} / {schedule.cores}⌋ × {schedule.align_num} = {base:,}\n"
        f"baseLength mod mainTileLength = {base:,} mod {length:,} = {last:,}",
        short if last else Text("Nothing is left over.", "没有剩余。"),
        not last,
        (whole if last else ragged,),
    )


def _tile_length(case: Case, schedule: BlockSchedule, buffer_count: int) -> Decision:
    length, ub_bytes = schedule.main_tile_length, case.platform.ub_bytes

    def need(elements: int) -> str:
        size = schedule.element_bytes
        return f"{buffer_count} × {elements:,} × {size} B = {buffer_count * elements * size:,} B"

    working = f"{need(length)} ≤ {ub_bytes:,} B"
    if case.attrs["tile_length"]:
        why = Text("as tile_length asks", "由 tile_length 指定")
    else:
        why = Text("the most whole blocks that fit", "是放得下的最多整块数据")
        working += f"\n{need(length + schedule.align_num)} > {ub_bytes:,} B"
    return Decision(
        "tile",
        Text(f"How long is a tile, with {buffer_count} buffers in UB?", f"UB 中有 {buffer_count} 个缓冲区，分块多长？"),
        working,
        Text(f"mainTileLength = {length:,}, {why.en}.", f"mainTileLength = {length:,}，{why.zh}。"),
    )


def _shares(schedule: BlockSchedule) -> Decision:
    cores, former, length = schedule.cores, schedule.former_num, schedule.main_tile_length

    def cut(name: str, share: int) -> str:
        return f"{name} = {share:,} = {share // length:,} × {length:,} + {share % length:,}"

    base, longer = schedule.base_length, schedule.former_length
    if former:
        working = f"{cut('formerLength', longer)}\n{cut('tailLength', base)}"
        outcome = Text(
            f"{longer:,} elements for {counted(former, 'former core')}, and {base:,} for "
            f"{counted(cores - former, 'tail core')}.",
            f"{former:,} 个整核各 {longer:,} 个元素，{cores - former:,} 个尾核各 {base:,} 个。",
        )
    else:
        working = cut("blockLength", base)
        outcome = Text(f"{base:,} elements for every core.", f"每个核 {base:,} 个元素。")
    return Decision("cores", Text("What does each core get?", "每个核分到多少？"), working, outcome)


def overrun(schedule: BlockSchedule) -> Iterator[Finding]:
    total, aligned = schedule.total_length, schedule.blocks * schedule.align_num
    if extra := aligned - total:
        core = min(schedule.blocks, schedule.cores) - 1
        yield Finding(
            "padding",
            Text(
                f"The guide rounds {total:,} elements up to {aligned:,}, so core {core} copies {extra} past the end "
                "of each tensor. Allocate that much more, or make the last copy with DataCopyPad.",
                f"指南把 {total:,} 个元素向上对齐到 {aligned:,}，因此核 {core} 会越过每个张量的末尾多搬运 {extra} 个。"
                "请多分配这部分内存，或用 DataCopyPad 完成最后一次搬运。",
            ),
        )
