"""The decisions, findings and tiling data that both pooling gradients report in the same way."""

from collections.abc import Iterator, Sequence

from ascendviz.core.arithmetic import extent
from ascendviz.core.record import Buffer, Decision, Finding, Quirk
from ascendviz.core.text import Text, counted
from ascendviz.operators.pooling.geometry import Geometry, WindowAxis
from ascendviz.operators.pooling.schedules import Grid, ThreadSchedule

SCRATCH_RESERVE = 1024  # bytes of UB that the search leaves alone

STALE_KEY = Quirk(
    "stale_tiling_key",
    Text(
        "The tilingKey field of the tiling data is filled before the tile is chosen, so it lacks the range-check "
        "part of the real key. No kernel reads it.",
        "tiling data 中的 tilingKey 字段在选定分块之前就已填写，因此缺少真实 key 中的越界检查部分。"
        "kernel 不读取该字段。",
    ),
    "measured",
)
TILES_NOT_CORES = Quirk(
    "tiles_not_cores",
    Text(
        "The search stops once there are as many tiles as cores, but the tiles are then dealt in equal runs: "
        "65 tiles keep only 33 of 64 cores busy.",
        "分块数达到核数时搜索就停止，但随后分块按等长的连续段分配：65 个分块只能让 64 个核中的 33 个工作。",
    ),
    "measured",
)


def windows_decision(geometry: Geometry, padding: str) -> Decision:
    def working(name: str, side: str, axis: WindowAxis) -> Text | str:
        if padding == "SAME":
            return f"{name}o = ⌈{name} / s{side}⌉ = ⌈{axis.size} / {axis.stride}⌉ = {axis.count}"
        numbers = f"({axis.size} − {axis.window} + {axis.stride}) ÷ {axis.stride}"
        line = f"{name}o = ({name} − k{side} + s{side}) ÷ s{side} = {numbers} = {axis.count}"
        is_whole = (axis.size - axis.window) % axis.stride == 0
        return line if is_whole else line + Text(", fraction dropped", "（舍去小数）")

    rows, columns = geometry.rows, geometry.columns
    window, stride = f"kh × kw = {rows.window} × {columns.window}", f"sh × sw = {rows.stride} × {columns.stride}"
    lines = Text(f"window {window}, stride {stride}, {padding}\n", f"窗口 {window}，步长 {stride}，{padding}\n")
    lines += working("H", "h", rows) + Text("\n", "\n") + working("W", "w", columns)
    return Decision("shape", Text("Where are the windows?", "窗口如何排布？"), lines, _windows_outcome(rows, columns))


def _windows_outcome(rows: WindowAxis, columns: WindowAxis) -> Text:
    counts, size = f"{rows.count} × {columns.count}", f"{rows.size} × {columns.size}"
    if not rows.count * columns.count:
        return Text(
            f"No window fits a {size} plane, so grad is empty.", f"{size} 的平面放不下一个窗口，因此 grad 为空。"
        )
    outcome = Text(f"{counts} windows on each {size} plane.", f"每个 {size} 的平面上有 {counts} 个窗口。")
    if any(axis.spacing > 1 and axis.count > 1 for axis in (rows, columns)):
        outcome += Text(" They overlap.", "窗口相互重叠。")
    if rows.pad or columns.pad:
        outcome += Text(
            f" Padding: {rows.pad} above, {columns.pad} on the left.",
            f"上方填充 {rows.pad} 格，左侧填充 {columns.pad} 格。",
        )
    return outcome


def budget_decision(ub_bytes: int, axes: Text) -> Decision:
    working = f"{ub_bytes:,} − {SCRATCH_RESERVE:,} = {ub_bytes - SCRATCH_RESERVE:,} B"
    return Decision(
        "tile",
        Text("What makes a tile good?", "怎样的分块才合适？"),
        Text(f"usable UB = {working}", f"可用 UB = {working}"),
        Text(
            f"A tile is a box of y, {axes.en}. It is good if its buffers fit and there is a tile for every core.",
            f"分块是 y 中的一块（{axes.zh}）。缓冲区放得下，且分块数不少于核数，才算合适。",
        ),
    )


def grid_decision(grid: Grid) -> Decision:
    cuts = " · ".join(f"⌈{size} / {length}⌉" for size, length in zip(grid.sizes, grid.lengths, strict=True))
    tiles, each, used = grid.tiles, grid.per_core, grid.block_dim
    share = f"⌈{tiles:,} / {grid.cores}⌉ = {each:,}\nblockDim = ⌈{tiles:,} / {each:,}⌉ = {used}"
    outcome = Text(
        f"{used} cores each take a run of {counted(each, 'tile')}.", f"{used} 个核各取连续的 {each:,} 个分块。"
    )
    if used == 1:
        outcome = Text("One core does it all.", "由一个核全部完成。")
    if (last := extent(grid.run(used - 1))) < each:
        outcome += Text(f" The last gets only {last:,}.", f"最后一个核只有 {last:,} 个。")
    return Decision(
        "cores",
        Text("How are the tiles dealt?", "分块如何分给各核？"),
        Text(f"tiles = {cuts} = {tiles:,}\nper core = {share}", f"分块数 = {cuts} = {tiles:,}\n每核 = {share}"),
        outcome,
    )


def thread_decisions(schedule: ThreadSchedule, block_dim: Text | str) -> tuple[Decision, Decision]:
    elements, threads, cores = schedule.elements, schedule.threads, schedule.cores
    working = f"⌈{elements:,} / {threads}⌉ = {schedule.tiles:,}"
    return (
        Decision(
            "tile",
            Text("What does a core do in one round?", "一个核每轮做什么？"),
            Text(f"tiles = ⌈elements / threads⌉ = {working}", f"分块数 = ⌈元素数 / 线程数⌉ = {working}"),
            Text(
                f"A tile is {threads} consecutive elements of y, one for each thread.",
                f"一个分块是 y 中连续的 {threads} 个元素，每个线程一个。",
            ),
        ),
        Decision(
            "cores",
            Text("How are the tiles dealt?", "分块如何分给各核？"),
            block_dim,
            Text(f"In turn: tile t goes to core t mod {cores}.", f"轮流分配：第 t 个分块归核 t mod {cores}。"),
        ),
    )


def grid_findings(geometry: Geometry, grid: Grid, again: Text) -> Iterator[Finding]:
    """Report halo re-reads, and cores left idle by the dealing. `again` says what happens to a shared window."""
    rows, columns = geometry.rows, geometry.columns
    planes = geometry.images * geometry.channels
    windows = planes * rows.count * columns.count
    loads = planes * rows.loads(grid.lengths[-2]) * columns.loads(grid.lengths[-1])
    if loads > windows:
        extra = f"{(loads - windows) / windows:,.1%}"
        numbers = Text(
            f" The tiles load {loads:,} elements of grad, {extra} more than the {windows:,} that it has.",
            f"grad 共 {windows:,} 个元素，各分块合计读取 {loads:,} 个（多 {extra}）。",
        )
        yield Finding("halo", again + numbers)
    if grid.block_dim < grid.cores <= grid.tiles:
        message = Text(
            f"{grid.tiles:,} tiles count as enough for {grid.cores} cores, but runs of {grid.per_core} "
            f"use only {grid.block_dim} of them.",
            f"{grid.tiles:,} 个分块被认为足够 {grid.cores} 个核使用，但每核连续取 {grid.per_core} 个后，"
            f"只用到 {grid.block_dim} 个核。",
        )
        yield Finding.of(TILES_NOT_CORES, message)


def stale_key_finding(key: int, field: int) -> Finding:
    message = Text(
        f"The tiling key is {key}, but the tilingKey field says {field}: it is filled too early. No kernel reads it.",
        f"tiling key 是 {key}，tilingKey 字段却是 {field}：它填写得太早。kernel 不读取该字段。",
    )
    return Finding.of(STALE_KEY, message)


def padding_finding(what: Text, used: int, padded: int) -> Finding:
    share = f"{(padded - used) / padded:.1%}"
    message = Text(
        f"UB pads {what.en} from {used:,} to {padded:,} elements, so {share} of the output buffer is padding.",
        f"UB 中{what.zh}从 {used:,} 个元素填充到 {padded:,} 个，输出缓冲区有 {share} 是填充。",
    )
    return Finding("padding", message)


def window_fields(
    geometry: Geometry, names: Sequence[str] = ("hKernel", "wKernel", "hStride", "wStride")
) -> dict[str, int]:
    rows, columns = geometry.rows, geometry.columns
    sizes = dict(zip(names, (rows.window, columns.window, rows.stride, columns.stride), strict=True))
    return sizes | {"padH": rows.pad, "padW": columns.pad, "dilationH": 1, "dilationW": 1}


def spacing_fields(geometry: Geometry) -> dict[str, int]:
    return {"hProBatchSize": geometry.rows.spacing, "wProBatchSize": geometry.columns.spacing}


def simt_tiling_data(geometry: Geometry) -> dict[str, int]:
    return {
        "nDim": geometry.images,
        "cDim": geometry.channels,
        "hInDim": geometry.rows.size,
        "wInDim": geometry.columns.size,
        "hOutDim": geometry.rows.count,
        "wOutDim": geometry.columns.count,
        **window_fields(geometry, ("kSizeH", "kSizeW", "stridesH", "stridesW")),
        "ceilMode": 0,
    }


def sums_buffer(size: int, elements: int, value_bytes: int, stage: Text | None = None) -> Buffer:
    holds = Text("the tile of y, added up in float32", "y 的分块，以 float32 累加")
    if value_bytes < 4:
        holds += Text(", then narrowed in place", "，最后原地转换为 y 的类型")
    return Buffer("output", size, 2, holds, 4 * elements, stage, "输出")


DIVISION_CONSTANTS = Text("constants for fast division", "快速除法所用的常数")
NO_LANES = Text(
    "SIMT threads read and write GM themselves, so there are no separate load and store stages to overlap.",
    "SIMT 线程直接读写 GM，没有可以相互重叠的搬入、搬出阶段。",
)


def range_check_meaning(is_checked: bool) -> Text:
    if is_checked:
        return Text("on: a free cut, so a winner may lie outside its tile", "开：自由切分，最大值位置可能在分块之外")
    return Text("off: no window crosses a tile's edge", "关：没有窗口跨越分块边界")
