"""What is worth knowing about one slice: waste, and the upstream quirks that it hits."""

from collections.abc import Iterator, Sequence
from math import prod

from ascendviz.core.arithmetic import extent
from ascendviz.core.case import Case
from ascendviz.core.record import Buffer, Finding
from ascendviz.core.text import Text, counted
from ascendviz.operators.strided_slice.ascend950 import quirks
from ascendviz.operators.strided_slice.ascend950.fusion import UINT32_MAX, Fused, axes_of, fuse, has_phantom
from ascendviz.operators.strided_slice.ascend950.splits import REARRANGING, Splits
from ascendviz.operators.strided_slice.rules import Selection


def of_request(case: Case, selection: Selection, fused: Fused) -> Iterator[Finding]:
    bounds, steps = case.inputs["begin"].shape[0], len(selection.entries)
    if bounds > steps:
        message = Text(
            f"begin and end have length {bounds}, strides only {steps}. A graph ignores the surplus; aclnn and "
            "TensorFlow reject it.",
            f"begin 和 end 的长度为 {bounds}，strides 只有 {steps}。图模式忽略多余部分；aclnn 和 TensorFlow 会拒绝。",
        )
        yield Finding.of(quirks.UNCHECKED_LENGTHS, message)
    yield from _run_time_indices(selection)
    if 0 in selection.shape:
        if case.api == "graph" or 0 not in selection.sizes:  # else aclnn launches nothing
            yield from _empty_ranges(selection, fused)
    elif not selection.has_run_time_bounds:
        yield from _step_that_blocks_fusion(selection, fused)


def of_threads(fused: Fused, threads: int, cores: int, is_big: bool) -> Iterator[Finding]:
    last = fused.last
    highest = max(last.begin, last.begin + last.gaps * last.step)
    if fused.rank == 1 and highest > UINT32_MAX:
        message = Text(
            f"The slice reaches x's flat index {highest:,}, but with one fused axis key 201 indexes in 32 bits, and "
            f"reads element {highest & UINT32_MAX:,} instead.",
            f"切片用到 x 的一维下标 {highest:,}，但合轴后只有一个轴时 key 201 使用 32 位下标，"
            f"实际读到的是元素 {highest & UINT32_MAX:,}。",
        )
        yield Finding.of(quirks.NARROW_INDEX, message)
    if not is_big and fused.elements + cores * threads > UINT32_MAX:
        reach = f"{fused.elements:,} + {cores} × {threads:,} ≥ 2³²"
        message = Text(
            f"{reach}, so the 32-bit loop counter of key 200 wraps.", f"{reach}，key 200 的 32 位循环计数器会回绕。"
        )
        yield Finding.of(quirks.NARROW_COUNTER, message)


def of_splits(splits: Splits, buffers: Sequence[Buffer], ub_bytes: int) -> Iterator[Finding]:
    if splits.method == "gather":
        yield from _gaps(splits)
    yield from _padding(splits)
    if splits.method in REARRANGING:
        yield from _wide_reversal(splits)
    needed = sum(buffer.bytes * buffer.copies for buffer in buffers)
    tile_bytes = splits.full_tile * splits.fused.element_bytes
    if needed > ub_bytes:
        message = Text(
            f"The buffers take {needed:,} B, more than the {ub_bytes:,} B of UB; the tiling does not notice.",
            f"缓冲区共需 {needed:,} B，超过了 UB 的 {ub_bytes:,} B；切分代码不会察觉。",
        )
        yield Finding.of(quirks.ODD_UB, message)
    elif tile_bytes > buffers[0].bytes:
        message = Text(
            f"The tile takes {tile_bytes:,} B, more than its buffer's {buffers[0].bytes:,} B; a tiny y is not checked.",
            f"分块需要 {tile_bytes:,} B，超过了缓冲区的 {buffers[0].bytes:,} B；y 很小时不做这项检查。",
        )
        yield Finding("quirk", message, "read", quirks.ODD_UB.name)


def _gaps(splits: Splits) -> Iterator[Finding]:
    fused, is_within_row = splits.fused, splits.tile.axis == splits.fused.rank - 1
    tiles = sum(map(splits.deal().count, range(splits.cores.used)))
    stretches = tiles if is_within_row else fused.elements // fused.last.picks
    if wasted := (fused.row_step - 1) * (fused.elements - stretches):
        loaded = fused.elements + wasted
        message = Text(
            f"The gather loads {loaded:,} elements to keep {fused.elements:,}: {wasted:,} ({wasted / loaded:.0%}) are "
            "gaps between the wanted ones.",
            f"gather 搬入 {loaded:,} 个元素，只保留 {fused.elements:,} 个："
            f"{wasted:,} 个（{wasted / loaded:.0%}）是间隔。",
        )
        yield Finding("padding", message)


def _padding(splits: Splits) -> Iterator[Finding]:
    fused, pads_rows = splits.fused, splits.method in REARRANGING
    if (axis := fused.rank - (1 if pads_rows else 2)) <= splits.tile.axis:
        return
    data, padded = (sizes[axis] * fused.element_bytes for sizes in (fused.y_steps, splits.capacity.footprints))
    if padded > data:
        message = Text(
            "Each {unit} of {data} B is padded to {padded} B in UB, a multiple of 32: {share:.1%} of a tile is "
            "padding.",
            "每个{unit} {data} B，在 UB 中按 32 B 对齐填充到 {padded} B：分块的 {share:.1%} 是填充。",
        )
        unit = Text("row", "数据行") if pads_rows else Text("plane", "平面")
        yield Finding("padding", message.format(unit=unit, data=data, padded=padded, share=(padded - data) / padded))


def _wide_reversal(splits: Splits) -> Iterator[Finding]:
    fused = splits.fused
    for axis, length in splits.reversed_axes():
        if (length - 1) * (pitch := fused.pitch(axis) * fused.element_bytes) > UINT32_MAX:
            span = f"({length:,} − 1) × {pitch:,} B ≥ 2³² B"
            message = Text(
                f"A tile's reversed axis {axis} spans {span}. The kernel steps back in 32 bits, "
                "and reads the wrong rows.",
                f"分块中反向的轴 {axis} 跨度为 {span}。kernel 用 32 位计算回退量，会读错行。",
            )
            yield Finding.of(quirks.NARROW_STEP_BACK, message)
            return


def _empty_ranges(selection: Selection, fused: Fused) -> Iterator[Finding]:
    empty = [(axis, span) for axis, span in enumerate(selection.ranges) if not span]
    if all(has_phantom(span) for _, span in empty):
        axis, span = empty[0]
        text, stored = f"{span.start}:{span.stop}:{span.step}", prod(extent(s) or 1 for s in selection.ranges)
        message = Text(
            f"The range {text} on axis {axis} is empty, but CANN's tiling counts one element in it, and stores "
            f"{counted(stored, 'element')} past the end of the empty y. This plan shows what should happen: nothing.",
            f"轴 {axis} 上的区间 {text} 是空的，但 CANN 的切分代码把它算作 1 个元素，"
            f"会向空的 y 之外写入 {stored:,} 个元素。"
            "此处给出的是应有的结果：什么都不做。",
        )
        yield Finding.of(quirks.PHANTOM_ELEMENT, message)
    if any(axis.begin < 0 for axis in fused.axes):
        message = Text(
            "An empty reversed range leaves begin = -1 in the tiling data. The kernel takes that for 'fetch at run "
            "time' and reads in front of the begin tensor, to no effect.",
            "空的反向区间在 tiling data 中留下 begin = -1。kernel 把它当作“运行时再取”，"
            "会读到 begin 张量之前，但没有后果。",
        )
        yield Finding.of(quirks.NEGATIVE_BEGIN, message)


def _run_time_indices(selection: Selection) -> Iterator[Finding]:
    for axis, entry in selection.fetched.items():
        message = Text(
            f"The index on axis {axis} arrives at run time: the kernel fetches begin[{axis}], wraps it and clamps it. "
            "Tiles are shown as if it were 0.",
            f"轴 {axis} 的下标在运行时才给出：kernel 读取 begin[{axis}]，负数回绕后截断到轴内。此处按下标 0 显示分块。",
        )
        if entry.number != axis:
            message += Text(
                f" That is the wrong element: the index is in begin[{entry.number}].",
                f"这取错了元素：下标其实在 begin[{entry.number}]。",
            )
        yield Finding.of(quirks.NEGATIVE_BEGIN, message)


def _step_that_blocks_fusion(selection: Selection, fused: Fused) -> Iterator[Finding]:
    axes = axes_of(selection)
    singles = [
        place for place, axis in enumerate(axes) if axis.picks == 1 and min(axis.step, axis.end - axis.begin) > 1
    ]
    if not singles:
        return
    plain = tuple(axis._replace(end=axis.begin + 1, step=1) if p in singles else axis for p, axis in enumerate(axes))
    if (rank := len(fuse(plain)[-1][1])) < fused.rank:
        begin, end, step = axes[singles[0]][1:4]
        message = Text(
            f"{begin}:{end}:{step} on axis {singles[0]} picks one index, yet keeps a step that blocks fusion. With "
            f"plain ranges such as {begin}:{begin + 1}, the same slice fuses to rank {rank} instead of {fused.rank}.",
            f"轴 {singles[0]} 上的 {begin}:{end}:{step} 只取一个下标，却保留了步长，阻止了合轴。"
            f"改写成 {begin}:{begin + 1} 这样的区间，同一切片可合为 {rank} 个轴，而不是 {fused.rank} 个。",
        )
        yield Finding.of(quirks.KEPT_STEP, message)
