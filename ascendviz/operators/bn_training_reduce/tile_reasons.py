"""Why a reduction gets its slabs, chunks and cores."""

from collections.abc import Iterator

from ascendviz.core.arithmetic import ceil_div
from ascendviz.core.platform import Platform
from ascendviz.core.record import Decision
from ascendviz.core.text import Text, counted, joined
from ascendviz.operators.bn_training_reduce.rules import Reduction
from ascendviz.operators.bn_training_reduce.schedule import ChunkSchedule, SlabSchedule
from ascendviz.operators.bn_training_reduce.search import (
    CACHE_BYTES,
    MAX_WIDENED_SLAB,
    SUM_BYTES,
    TileSize,
    cores_needed,
    widest_slab,
)

_SLAB_QUESTION = Text("How many channels make a slab?", "一个通道段取多少个通道？")
_CORES_QUESTION = Text("How many cores work?", "用多少个核？")
NO_WORK = Decision(
    "cores",
    _CORES_QUESTION,
    "blockDim = 1",
    Text("One core is launched, and does nothing.", "启动一个核，但它什么也不做。"),
)


def _line(english: str, chinese: str, formula: str) -> Text:
    return Text(f"{english} {formula}", f"{chinese} {formula}")


def _lines(*lines: Text | str) -> Text:
    return joined("\n", lines)


def _slabs(channels: int, slab: int) -> Text:
    slabs, slab = ceil_div(channels, slab), min(slab, channels)
    if tail := channels % slab:
        return Text(
            f"{slabs:,} slabs of {slab:,} channels; the last has {tail:,}.",
            f"{slabs:,} 个通道段，每段 {slab:,} 个通道；最后一段 {tail:,} 个。",
        )
    return Text(
        f"{counted(slabs, 'slab')} of {counted(slab, 'channel')}.", f"{slabs:,} 个通道段，每段 {slab:,} 个通道。"
    )


def general_tile(
    failed: tuple[TileSize, ...], narrow: TileSize, size: TileSize, platform: Platform
) -> Iterator[Decision]:
    yield _slab(failed, narrow, platform)
    yield _chunk(narrow, platform.ub_bytes)
    if size.chunks == 1 and narrow.slabs > 1:
        yield _widening(narrow, size, platform.ub_bytes)
    yield _fit(size, platform.ub_bytes)


def why_not(size: TileSize, ub_bytes: int) -> Text:
    """Say why a try failed."""
    fault, x = size.fault(ub_bytes), size.x
    if fault == "buffers":
        excess = f"{size.total_bytes:,} B > {ub_bytes:,} B"
        return Text(f"the buffers need {excess}", f"缓冲区需要 {excess}")
    if fault == "tree":
        excess = f"{size.tree_bytes:,} B > {CACHE_BYTES:,} B"
        return Text(f"the summation tree needs {excess}", f"求和树需要 {excess}")
    least = 1 if not x.is_tail_r else size.padded_columns if size.cut == "rows" else x.block
    room = max(size.room, 0)
    return Text(
        f"a lane has room for {counted(room, 'element')} and needs {least:,}",
        f"每个通道只放得下 {room:,} 个元素，至少需要 {least:,} 个",
    )


def _slab(failed: tuple[TileSize, ...], size: TileSize, platform: Platform) -> Decision:
    x = size.x
    halved = f" / {2 ** len(failed)}" if failed else ""
    lines = [_line("limit", "上限", f"t = 256 B / {x.element_bytes} B{halved} = {size.width}")]
    if x.is_tail_r:
        formula = f"a = min(t, ⌈C / cores⌉) = min({size.width}, ⌈{x.channels:,} / {platform.cores}⌉) = {size.slab}"
    else:
        formula = f"a = min(t, C) = min({size.width}, {x.channels:,}) = {size.slab}"
    lines.append(_line("slab", "通道段", formula))
    outcome = _slabs(x.channels, size.slab)
    if size.lanes > size.slab:
        outcome += Text(f" A slab is padded to {size.lanes} lanes.", f"每段填充到 {size.lanes} 列。")
    if failed:
        outcome += Text(f" With t = {failed[-1].width}, ", f"t = {failed[-1].width} 时，")
        outcome += why_not(failed[-1], platform.ub_bytes) + Text(".", "。")
    return Decision("tile", _SLAB_QUESTION, _lines(*lines), outcome)


def _chunk(size: TileSize, ub_bytes: int) -> Decision:
    x, lanes = size.x, size.lanes
    room = f"m = ⌊({ub_bytes:,} − {CACHE_BYTES:,} − {SUM_BYTES}·{lanes}) / ({x.slot_bytes}·{lanes})⌋ = {size.room:,}"
    if size.cut == "within_rows":
        factor = _line("chunk", "归约段", f"= ⌊m / {x.block}⌋·{x.block} = {size.factor:,}")
        outcome = Text(
            f"A row of {x.row_length:,} does not fit, so it is cut every {size.factor:,}: "
            f"{size.chunks:,} chunks in all.",
            f"一行 {x.row_length:,} 个元素放不下，每 {size.factor:,} 个切一段：共 {size.chunks:,} 个归约段。",
        )
    else:
        fitting = f"⌊m / {size.padded_columns:,}⌋" if x.is_tail_r else "m"
        factor = _line("rows", "行数", f"= min({fitting}, P = {x.rows:,}) = {size.chunk_rows:,}")
        if size.cut == "everything":
            factor = _line("row", "行长", f"Q = {x.row_length:,} ≤ m")
        outcome = _whole_rows(size)
    return Decision(
        "tile",
        Text("How much of a channel makes a chunk?", "一个归约段取多少个元素？"),
        _lines(
            _line("element cost", "每元素开销", f"= 2·{x.element_bytes} + 2·{SUM_BYTES} = {x.slot_bytes} B"),
            _line("room", "容量", room),
            factor,
        ),
        outcome,
    )


def _whole_rows(size: TileSize) -> Text:
    if size.chunks == 1:
        return Text("A whole channel fits: 1 chunk.", "整个通道都放得下：只有 1 个归约段。")
    rows = size.chunk_rows
    needed = (rows + 1) * size.padded_columns
    return Text(
        f"{size.chunks:,} chunks of {counted(rows, 'row')}; "
        f"{rows + 1:,} rows need room for {needed:,} elements, but {size.room:,} fit.",
        f"{size.chunks:,} 个归约段，每段 {rows:,} 行；"
        f"{rows + 1:,} 行要占 {needed:,} 个元素，只放得下 {size.room:,} 个。",
    )


def _widening(narrow: TileSize, size: TileSize, ub_bytes: int) -> Decision:
    x = size.x
    fitting = f"= ⌊{ub_bytes - CACHE_BYTES:,} / ({x.slot_bytes}·{size.padded_chunk:,} + {SUM_BYTES})⌋"
    widest = f"= min({size.lanes_that_fit(ub_bytes):,}, C = {x.channels:,}, {MAX_WIDENED_SLAB:,})"
    lines = [
        _line("channels that fit", "放得下的通道数", f"{fitting} = {size.lanes_that_fit(ub_bytes):,}"),
        _line("widest", "最大宽度", f"{widest} = {widest_slab(size, ub_bytes):,}"),
    ]
    if size.slab == narrow.slab:
        outcome = Text("The slab stays as it is.", "通道段保持不变。")
    else:
        outcome = Text("Widened: ", "加宽为 ") + _slabs(x.channels, size.slab)
    if not x.is_tail_r and size.slab < widest_slab(size, ub_bytes):
        outcome += Text(f" Widths round down to a multiple of {x.block}.", f"宽度向下取整到 {x.block} 的倍数。")
    question = Text("With one chunk, is there room for more channels?", "只有一个归约段，是否还能放下更多通道？")
    return Decision("tile", question, _lines(*lines), outcome, size.slab > narrow.slab)


def _fit(size: TileSize, ub_bytes: int) -> Decision:
    terms = f"2·{size.input_bytes:,} + 2·{size.work_bytes:,} + {CACHE_BYTES:,} + {size.output_bytes:,}"
    return Decision(
        "tile",
        Text("How full is UB?", "UB 用了多少？"),
        _lines(
            Text("2·input + 2·work + cache + output", "2·输入 + 2·工作区 + 缓存 + 输出"),
            f"= {terms} = {size.total_bytes:,} B",
        ),
        Text(
            f"A tile of {size.slab:,} × {size.chunk:,} elements leaves {ub_bytes - size.total_bytes:,} B free.",
            f"分块为 {size.slab:,} × {size.chunk:,} 个元素，剩余 {ub_bytes - size.total_bytes:,} B。",
        ),
    )


def general_cores(size: TileSize, schedule: ChunkSchedule, is_ordered: bool) -> Iterator[Decision]:
    if (groups := schedule.groups) == 1:
        yield dealt(schedule)
        return
    cores, slabs, tiles = schedule.cores, size.slabs, size.slabs * size.chunks
    most, needed = ceil_div(tiles, cores), cores_needed(size, cores)
    outcome = Text(
        f"blockDim = {slabs}·{groups} = {slabs * groups}; a core takes up to {counted(schedule.run_length, 'chunk')}.",
        f"blockDim = {slabs}·{groups} = {slabs * groups}；每个核最多 {schedule.run_length:,} 个归约段。",
    )
    if is_ordered:
        workspace = f"{SUM_BYTES}·{groups}·{size.x.channels:,} = {SUM_BYTES * groups * size.x.channels:,} B"
        outcome += Text(f" Their partial sums take {workspace} of workspace.", f"部分和占用 workspace {workspace}。")
    yield Decision(
        "cores",
        Text("How many cores share a slab?", "一个通道段由几个核分担？"),
        _lines(
            _line("tiles per core", "每核分块数", f"≥ ⌈{slabs}·{size.chunks:,} / {cores}⌉ = {most:,}"),
            _line("cores enough for that", "为此所需核数", f"= ⌈{tiles:,} / {most:,}⌉ = {needed}"),
            _line("cores per slab", "每段核数", f"= min(⌈{needed} / {slabs}⌉, ⌊{cores} / {slabs}⌋) = {groups}"),
        ),
        outcome,
    )


def dealt(schedule: SlabSchedule) -> Decision:
    slabs, cores = schedule.slabs, schedule.cores
    each, extra = divmod(slabs, cores)
    if each and extra:
        outcome = Text(
            f"{counted(extra, 'core')} with {each + 1:,} slabs, then {cores - extra} with {each:,}.",
            f"前 {extra} 个核各 {each + 1:,} 个通道段，其余 {cores - extra} 个核各 {each:,} 个。",
        )
    else:
        outcome = Text(
            f"Each working core takes {counted(each or 1, 'slab')}.", f"每个工作的核负责 {each or 1:,} 个通道段。"
        )
    formula = f"= min({slabs:,}, {cores}) = {min(slabs, cores)}"
    working = Text(f"blockDim = min(slabs, cores) {formula}", f"blockDim = min(通道段数, 核数) {formula}")
    return Decision("cores", _CORES_QUESTION, working, outcome)


def small_r_tile(x: Reduction) -> Decision:
    slabs = ceil_div(x.channels, 64)
    return Decision(
        "tile",
        _SLAB_QUESTION,
        _lines(
            _line("one register", "一个寄存器", "= 256 B / 4 B = 64 float32"),
            _line("slabs", "通道段数", f"= ⌈{x.channels:,} / 64⌉ = {slabs:,}"),
        ),
        _slabs(x.channels, 64),
    )


def zeros_tile(limits: tuple[int, int, int, int]) -> Decision:
    """`limits` are a core's share, the cap on a tile, what UB holds, and the channels."""
    slab = min(limits)
    return Decision(
        "tile",
        _SLAB_QUESTION,
        _lines(
            "a = min(max(1024, ⌈C / cores⌉), 16384, ⌊UB / 4⌋, C)",
            f"= min({', '.join(map(str, limits))}) = {slab:,}",
        ),
        _slabs(limits[-1], slab) + Text(" The aim is 4 to 64 KiB of zeros in each.", "目标是每段 4 到 64 KiB 的零。"),
    )
