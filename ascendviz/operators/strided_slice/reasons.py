"""The words for what fusion and the splits did, with this case's numbers."""

from collections.abc import Iterator, Sequence
from math import prod

from ascendviz.core.arithmetic import ceil_div
from ascendviz.core.platform import Platform
from ascendviz.core.record import Decision
from ascendviz.core.text import Text, counted, joined
from ascendviz.operators.strided_slice.choice import TINY_BYTES, at_most
from ascendviz.operators.strided_slice.fusion import Axis, Fused, Stage
from ascendviz.operators.strided_slice.rules import Selection
from ascendviz.operators.strided_slice.splits import (
    CORE_BYTES,
    SHORT_ROW_BYTES,
    UB_RESERVE,
    Misfit,
    Split,
    TileSplit,
    is_staged,
    most_depth,
)

_PASSES = {
    "unfold": (
        Text("Unfold the last step", "展开末轴步长"),
        Text(
            "The step divides the axis, so the picks are one column of a matrix.",
            "步长能整除轴长，所取元素正好是一个矩阵的一列。",
        ),
    ),
    "forward": (
        Text("Merge forward runs", "合并正向连续的轴"),
        Text(
            "An axis taken whole joins the one before it, if that has step 1.",
            "整轴取用的轴并入前一个步长为 1 的轴。",
        ),
    ),
    "backward": (
        Text("Merge backward runs", "合并反向连续的轴"),
        Text(
            "Axes of size 1 go, and a wholly reversed axis joins the one before it, if that has step -1.",
            "去掉大小为 1 的轴；整轴反向的轴并入前一个步长为 -1 的轴。",
        ),
    ),
}
_SHORTER_STEP = Text("An axis with a single pick needs no long step.", "只取一个下标的轴不需要大步长。")
_WHICH_TILE = Text("Which axis do tiles cut?", "分块切在哪个轴上？")


def shape_reasons(selection: Selection, axes: tuple[Axis, ...], stages: Sequence[Stage]) -> Iterator[Decision]:
    yield Decision(
        "shape",
        Text("Which slice is asked for?", "要取的是哪个切片？"),
        f"y = x{selection.text}",
        Text(f"y has shape {list(selection.shape)}.", f"y 的形状为 {list(selection.shape)}。"),
    )
    if 0 in selection.shape:
        return
    for name, after in stages:
        if after != axes:
            question, outcome = _PASSES[name]
            working = f"{_axes_text(axes)}\n≡ {_axes_text(after)}"
            yield Decision("shape", question, working, outcome if len(after) != len(axes) else _SHORTER_STEP)
        axes = after
    rank, counts = len(axes), " × ".join(f"{axis.picks:,}" for axis in axes)
    yield Decision(
        "shape",
        Text("Which axes does the tiling work on?", "切分在哪些轴上进行？"),
        _axes_text(axes),
        Text(
            f"{rank} fused {'axis' if rank == 1 else 'axes'}, picking {counts}. A row is the last axis.",
            f"合轴后有 {rank} 个轴，共取 {counts} 个元素。“行”指最后一个轴。",
        ),
    )


def thread_reasons(fused: Fused, threads: int, cores: int) -> Iterator[Decision]:
    runs = ceil_div(fused.elements, threads)
    yield Decision(
        "tile",
        Text("How many threads does a core run?", "每个核运行多少线程？"),
        Text(f"fused axes = {fused.rank} → {threads:,} threads", f"合轴后 {fused.rank} 个轴 → {threads:,} 个线程"),
        Text(
            f"A tile is up to {threads:,} consecutive elements of y, one for each thread.",
            f"一个分块是 y 中至多 {threads:,} 个连续元素，每个线程一个。",
        ),
    )
    yield Decision(
        "cores",
        Text("Which core gets which tile?", "哪个核处理哪个分块？"),
        Text("tiles", "分块数") + f" = ⌈{fused.elements:,} / {threads:,}⌉ = {runs:,}",
        Text(
            f"Every core is launched, and tile t goes to core t mod {cores}: work for {min(runs, cores)} of {cores}.",
            f"所有核都会启动，第 t 个分块交给核 t mod {cores}：{cores} 个核中 {min(runs, cores)} 个有任务。",
        ),
    )


def empty_reason(block_dim: int) -> Decision:
    outcome = (
        Text("Every core is launched and returns at once.", "所有核启动后立即返回。")
        if block_dim
        else Text("x is empty, so aclnn returns without launching a kernel.", "x 为空，aclnn 直接返回，不启动 kernel。")
    )
    return Decision("cores", Text("How many cores start?", "启动多少个核？"), f"blockDim = {block_dim}", outcome)


def split_reasons(split: Split, platform: Platform) -> Iterator[Decision]:
    if split.by_room is None:
        yield _tiny(split)
    else:
        yield _room(split, platform.ub_bytes)
        yield _cut(split, split.by_room)
    for dropped, misfit in enumerate(split.misfits, start=split.tile.axis - len(split.misfits)):
        yield _descriptor(misfit, dropped, split.fused)
    if split.by_room is None:
        outcome = Text("One core does it all.", "由一个核全部完成。")
        yield Decision("cores", Text("How many cores?", "使用多少个核？"), "blockDim = 1", outcome)
    else:
        yield _budget(split, platform.cores)
        yield _core_cut(split)


def _axes_text(axes: Sequence[Axis]) -> str:
    """Write the axes as NumPy would: x.reshape(4, 6)[:, 1:3]."""

    def index(axis: Axis) -> str:
        if axis.fetched is not None:
            return "?"
        step = "" if axis.step == 1 else f":{axis.step}"
        if axis.picks == axis.size:
            return f":{step}"
        return f"{axis.begin or ''}:{axis.end if axis.end >= 0 else ''}{step}"

    return f"x.reshape({', '.join(str(axis.size) for axis in axes)})[{', '.join(map(index, axes))}]"


def _tiny(split: Split) -> Decision:
    fused = split.fused
    size, rank = at_most(fused.total_bytes, TINY_BYTES, " B"), at_most(fused.rank, most_depth(split.family))
    return Decision(
        "tile",
        Text("Is y worth cutting?", "y 是否值得切分？"),
        Text(f"size of y = {size}\nfused axes = {rank}", f"y 的大小 = {size}\n合轴后的轴数 = {rank}"),
        Text("y is tiny, so it starts as a single tile.", "y 很小，先整个作为一个分块。"),
    )


def _room(split: Split, ub_bytes: int) -> Decision:
    room, width, usable = split.room, split.fused.element_bytes, ub_bytes - UB_RESERVE
    working = Text("usable UB", "可用 UB") + f" = {ub_bytes:,} − {UB_RESERVE:,} = {usable:,} B\n"
    if is_staged(split.family):
        loaded = abs(split.fused.last.step)
        formula = f"256 × max(1, min({usable:,} // (512 × ({loaded} + 1)), 256 // {loaded})) = {room.out_bytes:,} B"
        working += Text("output buffer", "输出缓冲区") + f" = {formula}\n"
        working += Text("room", "容量") + f" = {room.out_bytes:,} / {width} B = {room.elements:,}"
        outcome = Text(
            f"A tile holds up to {room.elements:,} elements of y: {loaded} B come in for each byte out, both sides "
            "are double-buffered, and the input must stay within 64 KiB.",
            f"一个分块最多容纳 y 的 {room.elements:,} 个元素：每输出 1 B 要搬入 {loaded} B，两侧都是双缓冲，"
            "且输入不能超过 64 KiB。",
        )
    else:
        working += Text("room", "容量") + f" = {usable:,} // (2 × {width} B) = {room.elements:,}"
        outcome = Text(
            f"With double buffering, a tile holds up to {counted(room.elements, 'element')}.",
            f"双缓冲下，一个分块最多容纳 {room.elements:,} 个元素。",
        )
    return Decision("tile", Text("How much fits in UB?", "UB 能放下多少？"), working, outcome)


def _cut(split: Split, by_room: TileSplit) -> Decision:
    fused, room, axis = split.fused, split.room, by_room.axis
    count, inner, factor = fused.counts[axis], room.footprints[axis + 1], by_room.factor
    padded = Text(" (padded)", "（含填充）") if inner != fused.y_steps[axis + 1] else ""
    lines = [Text(f"elements in one index of axis {axis}", f"轴 {axis} 的一个下标含元素") + f" = {inner:,}" + padded]
    if factor < count:
        lines.append(
            Text(
                f"{room.elements:,} // {inner:,} = {factor:,} fit; {factor + 1:,} need {(factor + 1) * inner:,}",
                f"可放 {room.elements:,} // {inner:,} = {factor:,} 个下标；"
                f"{factor + 1:,} 个需要 {(factor + 1) * inner:,}",
            )
            + f" > {room.elements:,}"
        )
    else:
        lines.append(Text("the whole axis fits: ", "整个轴都放得下：") + f"{count:,} × {inner:,} ≤ {room.elements:,}")
        if axis > split.cores.axis and factor * inner < room.elements and fused.rank - axis == most_depth(split.family):
            most = most_depth(split.family)
            lines.append(Text(f"a tile spans at most {most} axes", f"一个分块最多跨 {most} 个轴"))
    if axis == split.cores.axis and split.cores.factor < factor:
        factor = split.cores.factor
        lines.append(Text(f"but a core has only {factor:,}", f"但每个核只分到 {factor:,} 个下标"))
    run = min(factor, count)
    elements = run * fused.y_steps[axis + 1]
    outcome = Text(
        f"A tile takes {run:,} of axis {axis}'s {count:,} indices: {counted(elements, 'element')}",
        f"一个分块取轴 {axis} 上 {count:,} 个下标中的 {run:,} 个，共 {elements:,} 个元素",
    )
    fields = f"ubIndex {axis}, ubFactor {factor}"
    return Decision("tile", _WHICH_TILE, joined("\n", lines), outcome + Text(f" ({fields}).", f"（{fields}）。"))


def _descriptor(misfit: Misfit, dropped: int, fused: Fused) -> Decision:
    axis, unit = misfit.axis, "" if misfit.field == "count" else " B"
    subject = {
        "pitch": Text(f"distance in x between picks on axis {axis}", f"轴 {axis} 上相邻两次取数在 x 中的距离"),
        "plane": Text(f"UB taken by one index of axis {axis}", f"轴 {axis} 的一个下标占用的 UB"),
        "count": Text("ubFactor", "ubFactor"),
    }[misfit.field]
    fields = f"ubIndex {dropped + 1}, ubFactor {fused.counts[dropped + 1]}"
    return Decision(
        "tile",
        Text("Can one DMA descriptor describe that tile?", "一个 DMA 描述符能否描述该分块？"),
        subject + f" = {at_most(misfit.value, misfit.limit, unit)}",
        Text(f"The tile drops axis {dropped} ({fields}).", f"分块去掉轴 {dropped}（{fields}）。"),
        False,
    )


def _budget(split: Split, chip_cores: int) -> Decision:
    fused, cores = split.fused, split.cores
    formula = f"min({chip_cores}, ⌈{fused.total_bytes:,} B / {cores.least_bytes:,} B⌉) = {cores.budget}"
    working = Text("budget", "核数上限") + f" = {formula}"
    outcome = Text(
        f"Up to {counted(cores.budget, 'core')}, as each should get about {cores.least_bytes:,} B or more.",
        f"最多 {cores.budget} 个核，因为每个核应分到约 {cores.least_bytes:,} B 以上。",
    )
    if cores.keeps_rows:
        working += Text("\nspan of a row", "\n一行的跨度") + f" = {at_most(fused.span_bytes, SHORT_ROW_BYTES, ' B')}"
        outcome = Text(
            f"Short rows are not shared, so at most {counted(fused.counts[0], 'core')}: one for each row.",
            f"短行不拆给多个核，因此最多 {fused.counts[0]} 个核：每行一个。",
        )
    return Decision("cores", Text("How many cores are worth using?", "值得用多少个核？"), working, outcome)


def _core_cut(split: Split) -> Decision:
    counts, cores = split.fused.counts, split.cores
    axis, count, left = cores.axis, counts[cores.axis], cores.budget
    lines = []
    for outer, picks in enumerate(counts[:axis]):
        spread = Text(f"cores {left} ≥ 2 × length {picks}", f"核数 {left} ≥ 2 × 长度 {picks}")
        left //= picks
        lines.append(
            Text(
                f"axis {outer}: {spread.en}, so each index gets {left} cores",
                f"轴 {outer}：{spread.zh}，每个下标分到 {left} 个核",
            )
        )
    even = ceil_div(count, cores.budget_left)
    cut = Text(f"cores {cores.budget_left} < 2 × length {count:,}", f"核数 {cores.budget_left} < 2 × 长度 {count:,}")
    pieces = f"⌈{count:,} / {cores.budget_left}⌉ = {even:,}"
    lines.append(Text(f"axis {axis}: {cut.en}, so pieces of {pieces}", f"轴 {axis}：{cut.zh}，切成每段 {pieces}"))
    if cores.factor != even:
        lines.append(
            Text(
                f"a piece of a row should cover {CORE_BYTES:,} B: raised to {cores.factor:,}",
                f"一行中的一段应达到 {CORE_BYTES:,} B：提高到 {cores.factor:,}",
            )
        )
    groups = f"{prod(counts[:axis])} × " if axis else ""
    lines.append(Text("cores", "核数") + f" = {groups}⌈{count:,} / {cores.factor:,}⌉ = {split.used_cores}")
    tail = split.core_tail
    fields = f"blkIndex {axis}, blkFactor {cores.factor}"
    outcome = Text(
        f"{counted(split.used_cores, 'core')}, each with a piece of {cores.factor:,} along axis {axis}"
        + (f"; a last piece has {tail:,}" if tail else "")
        + f" ({fields}).",
        f"{split.used_cores} 个核，每核取轴 {axis} 的 {cores.factor:,} 个下标"
        + (f"；最后一段为 {tail:,} 个" if tail else "")
        + f"（{fields}）。",
    )
    return Decision("cores", Text("Which axis do the cores cut?", "各核切在哪个轴上？"), joined("\n", lines), outcome)
