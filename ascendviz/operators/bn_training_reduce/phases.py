"""What the cores do in turn, and where they wait for each other."""

from ascendviz.core.arithmetic import ceil_div
from ascendviz.core.record import Phase
from ascendviz.core.text import Text, counted
from ascendviz.operators.bn_training_reduce.rules import OUTPUTS
from ascendviz.operators.bn_training_reduce.schedule import ChunkSchedule
from ascendviz.operators.bn_training_reduce.search import TileSize, merge_piece

EMPTY_A = (
    Phase(Text("Return", "返回"), Text("The one launched core returns at once.", "唯一启动的核立即返回。"), range(1)),
)
_ZERO = Phase(
    Text("Zero the outputs", "输出清零"),
    Text("Core 0 zeroes both outputs, since the others will add into them.", "核 0 把两个输出清零，供各核随后累加。"),
    range(1),
    barrier_after=True,
)
_PASSES = {"sum": Text("Add up x", "对 x 求和"), "square_sum": Text("Add up x²", "对 x² 求和")}


def general(size: TileSize, schedule: ChunkSchedule, block_dim: int, is_ordered: bool) -> tuple[Phase, ...]:
    groups, launched = schedule.groups, range(block_dim)
    has_idle = schedule.busy_cores(block_dim) < block_dim
    readers = frozenset(filter(schedule.run_of, launched)) if has_idle else launched
    phases = [_ZERO] if groups > 1 and not is_ordered else []
    for output in OUTPUTS:
        phases.append(Phase(_PASSES[output], _pass_detail(output, groups, is_ordered), readers, groups > 1))
        if is_ordered:
            phases.append(_merge(output, size, groups, block_dim))
    return tuple(phases)


def _pass_detail(output: str, groups: int, is_ordered: bool) -> Text:
    reads = Text("Each core reads its tiles", "各核读取自己的分块")
    if output != OUTPUTS[0]:
        reads = Text("Each core reads the same tiles again", "各核再次读取同样的分块")
    if is_ordered:
        return reads + Text(" and writes its partial sums to the workspace.", "，把部分和写入 workspace。")
    if groups > 1:
        return reads + Text(f" and adds its partial sums into {output} atomically.", f"，把部分和原子累加到 {output}。")
    return reads + Text(f" and writes its channels of {output}.", f"，写出 {output} 中属于自己的通道。")


def _merge(output: str, size: TileSize, groups: int, block_dim: int) -> Phase:
    name = Text(f"Merge {output}", f"合并 {output}")
    if not (width := merge_piece(size, groups)):
        skipped = Text("The merge is skipped: not one column fits its buffer.", "合并被跳过：缓冲区连一列都放不下。")
        return Phase(name, skipped, range(0), barrier_after=True)
    detail = Text(
        f"The {groups} rows of partial sums are added in a fixed order, {counted(width, 'channel')} at a time.",
        f"按固定顺序把 {groups} 行部分和相加，每次 {width:,} 个通道。",
    )
    return Phase(name, detail, range(min(ceil_div(size.x.channels, width), block_dim)), barrier_after=True)


def small_r(row_length: int, block_dim: int) -> tuple[Phase, ...]:
    cores = range(block_dim)
    load = Text(
        f"A slab is loaded as [{row_length}, 64], so that each row holds 64 channels.",
        f"通道段按 [{row_length}, 64] 搬入，每行正好是 64 个通道。",
    )
    add = Text("The rows are added one by one, and so are their squares.", "逐行累加，同时累加各行的平方。")
    store = Text(
        "The slab's sum and square_sum are written; then the next slab starts.",
        "写出该通道段的 sum 和 square_sum，再开始下一个通道段。",
    )
    return (
        Phase(Text("Load transposed", "转置搬入"), load, cores),
        Phase(Text("Add the rows", "逐行相加"), add, cores),
        Phase(Text("Store both outputs", "写出两个输出"), store, cores),
    )


def empty_r(block_dim: int) -> tuple[Phase, ...]:
    return tuple(
        Phase(
            Text(f"Zero {output}", f"{output} 清零"),
            Text(f"Each core writes zeros over its slabs of {output}.", f"各核把 {output} 中自己的通道段写为零。"),
            range(block_dim),
        )
        for output in OUTPUTS
    )
