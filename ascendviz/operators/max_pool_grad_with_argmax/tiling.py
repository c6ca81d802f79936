"""MaxPoolGradWithArgmax's plan on Ascend 950."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod

from ascendviz.core.arithmetic import INT32_MAX, SYSTEM_WORKSPACE_BYTES
from ascendviz.core.boxes import Box, volume
from ascendviz.core.case import Case
from ascendviz.core.dtypes import ELEMENT_BYTES
from ascendviz.core.plan import Gist, Plan
from ascendviz.core.record import Buffer, Decision, KeyField, Phase, Template
from ascendviz.core.text import Text
from ascendviz.core.tiles import Region, regions
from ascendviz.operators.max_pool_grad_with_argmax import quirks, rules
from ascendviz.operators.max_pool_grad_with_argmax.templates import SIMT, choose_template
from ascendviz.operators.max_pool_grad_with_argmax.vector_tile import Footprint, choose_tile, record_cost
from ascendviz.operators.pooling import reporting
from ascendviz.operators.pooling.geometry import Geometry
from ascendviz.operators.pooling.schedules import Grid, GridSchedule, ThreadSchedule
from ascendviz.operators.pooling.search import Extents, QuietSearch, Search

THREADS = 1024

_TILE_AXES = Text("images × rows × columns × channels", "图像 × 行 × 列 × 通道")
_LOADED_AGAIN = Text(
    "A window on a tile's edge is loaded by each tile that it touches, from both grad and argmax.",
    "位于分块边界的窗口，其 grad 和 argmax 会被它涉及的每个分块各读一次。",
)
_DROPS = Text("drops those gradients", "会丢弃这些梯度")
_FATES = {
    True: Text("drops such a gradient or adds it to the wrong element", "会丢弃这样的梯度，或把它加到错误的元素上"),
    False: Text(
        "has no range check: it adds such a gradient to the wrong element, or writes outside its buffer",
        "不做越界检查：会把这样的梯度加到错误的元素上，或写出缓冲区",
    ),
}


@dataclass(frozen=True)
class ScatterSchedule(GridSchedule):
    """The NHWC templates number their tiles with N slowest, then C, H and W. That is not memory order."""

    def on_tensor(self, box: Box) -> list[Box]:
        images, channels, rows, columns = box
        return [(images, rows, columns, channels)]

    def on_grid(self, element: tuple[int, ...]) -> tuple[int, ...]:
        image, row, column, channel = element
        return image, channel, row, column

    def fetch(self, boxes: list[Box]) -> tuple[tuple[Region, ...], int]:
        windows = self.windows(boxes)
        return _both_inputs(windows), sum(map(volume, windows)) * (self.value_bytes + self.index_bytes)


@dataclass(frozen=True)
class GatherSchedule(ThreadSchedule):
    def fetch(self, boxes: list[Box]) -> tuple[tuple[Region, ...], int]:
        return _both_inputs(self.windows(boxes)), self.gather_bytes(boxes)


def _both_inputs(windows: list[Box]) -> tuple[Region, ...]:
    return regions("grad", windows) + regions("argmax", windows)


def tile(case: Case) -> Plan:
    footprint, template, choices = _template_of(case)
    decisions = (reporting.windows_decision(footprint.geometry, case.attrs["padding"]), *choices)
    if template is SIMT:
        return _simt_plan(case, footprint, decisions)
    return _vector_plan(case, footprint, template, decisions)


def gist(case: Case) -> Gist:
    footprint, template, choices = _template_of(case)
    if template is SIMT:
        return Gist.of(_simt_plan(case, footprint, tuple(choices)))
    search, _, is_checked, grid = _cut(case, footprint, QuietSearch)
    return Gist(template.name, template.keys[0] + _image_width(search.whole).adds + is_checked, grid.block_dim)


def _template_of(case: Case) -> tuple[Footprint, Template, Sequence[Decision]]:
    geometry = rules.validate_for_tiling(case)
    footprint = Footprint(geometry, *(ELEMENT_BYTES[case.inputs[name].dtype] for name in ("x", "argmax")))
    return footprint, *choose_template(footprint, case.platform.ub_bytes - reporting.SCRATCH_RESERVE)


def _cut(case: Case, footprint: Footprint, kind: type[Search]) -> tuple[Search, Extents, bool, Grid]:
    cores, whole = case.platform.cores, Extents(*footprint.geometry.shape)
    budget = case.platform.ub_bytes - reporting.SCRATCH_RESERVE
    search = kind(footprint.geometry, whole, cores, budget, footprint.cost, rank=4)
    extents, is_checked = choose_tile(search, footprint)
    return search, extents, is_checked, Grid(_in_tile_order(whole), _in_tile_order(extents), cores)


def _image_width(whole: Extents) -> KeyField:
    return _width_field(10, "H·W·C", prod(whole[1:]))


def _vector_plan(case: Case, footprint: Footprint, template: Template, decisions: tuple[Decision, ...]) -> Plan:
    geometry, ub_bytes = footprint.geometry, case.platform.ub_bytes
    search, extents, is_checked, grid = _cut(case, footprint, Search)
    record_cost(search, footprint, extents)
    width = _image_width(search.whole)
    stored_key = template.keys[0] + width.adds
    key = stored_key + is_checked

    remarks = [*reporting.grid_findings(geometry, grid, _LOADED_AGAIN)]
    if (padded := footprint.padded(extents.channels)) > extents.channels:
        remarks.append(reporting.padding_finding(Text("each pixel", "每个像素的通道"), extents.channels, padded))
    remarks += quirks.index_quirks(case, geometry, key, _FATES[is_checked])
    remarks += quirks.search_quirks(search, extents, is_checked)
    if width.adds:
        remarks += quirks.wide_kernel_quirks(key, footprint.index_bytes, is_checked)
    if is_checked:
        remarks.append(reporting.stale_key_finding(key, stored_key))

    return Plan(
        case=case,
        outputs=rules.infer(case),
        kernel=template,
        key_fields=(
            KeyField("template", template.keys[0], Text(template.name, template.name)),
            width,
            KeyField("range check", int(is_checked), reporting.range_check_meaning(is_checked)),
        ),
        block_dim=grid.block_dim,
        workspace_bytes=SYSTEM_WORKSPACE_BYTES,
        tiling_data=_tiling_data(geometry, grid, footprint.sizes(extents)) | {"tilingKey": stored_key},
        schedule=ScatterSchedule(geometry, footprint.value_bytes, footprint.index_bytes, grid),
        decisions=(
            *decisions,
            reporting.budget_decision(ub_bytes, _TILE_AXES),
            *search.decisions,
            reporting.grid_decision(grid),
        ),
        buffers=footprint.buffers(extents, Extents(*map(min, extents, search.whole))),
        remarks=tuple(remarks),
    )


def _in_tile_order(extents: Extents) -> tuple[int, ...]:
    return extents.images, extents.channels, extents.rows, extents.columns


def _width_field(adds_if_wide: int, name: str, count: int) -> KeyField:
    is_wide = count > INT32_MAX
    bits, working = 64 if is_wide else 32, f"{name} = {count:,} {'>' if is_wide else '≤'} 2³¹ − 1"
    return KeyField("index width", adds_if_wide * is_wide, Text(f"{bits} bits: {working}", f"{bits} 位：{working}"))


def _tiling_data(geometry: Geometry, grid: Grid, sizes: tuple[int, int, int]) -> dict[str, int]:
    return {
        "hArgmax": geometry.rows.count,
        "wArgmax": geometry.columns.count,
        "cOutput": geometry.channels,
        "hOutput": geometry.rows.size,
        "wOutput": geometry.columns.size,
        **reporting.window_fields(geometry),
        **grid.axis_fields("nOutput", 0),
        **grid.axis_fields("hOutput", 2),
        **grid.axis_fields("wOutput", 3),
        **grid.axis_fields("cOutput", 1),
        **grid.core_fields(),
        **dict(zip(("outputBufferSize", "gradBufferSize", "argmaxBufferSize"), sizes, strict=True)),
        **reporting.spacing_fields(geometry),
    }


def _simt_plan(case: Case, footprint: Footprint, decisions: tuple[Decision, ...]) -> Plan:
    geometry, cores = footprint.geometry, case.platform.cores
    schedule = GatherSchedule(geometry, footprint.value_bytes, footprint.index_bytes, cores, THREADS)
    width = _width_field(2, "N·H·W·C", schedule.elements)
    key_fields = (
        KeyField("template", 800, Text(SIMT.name, SIMT.name)),
        KeyField("layout", 2 if geometry.layout == "NHWC" else 1, Text(geometry.layout, geometry.layout)),
        width,
    )
    constants_bytes = 64 if width.adds else 32
    launch = Text(f"blockDim = all {cores} cores, whatever the size", f"blockDim = 全部 {cores} 个核，与数据大小无关")
    gather = Text(
        "Each thread reads the indices of the windows over its element, adds the gradients whose index names it, "
        "and writes the sum. Cores never wait for each other.",
        "每个线程读取覆盖其元素的各窗口的索引，累加索引指向该元素的梯度，再写出结果。各核互不等待。",
    )
    return Plan(
        case=case,
        outputs=rules.infer(case),
        kernel=SIMT,
        key_fields=key_fields,
        block_dim=cores,
        workspace_bytes=SYSTEM_WORKSPACE_BYTES,
        tiling_data=reporting.simt_tiling_data(geometry),
        schedule=schedule,
        decisions=(*decisions, *reporting.thread_decisions(schedule, launch)),
        buffers=(
            Buffer("tiling data", 256, 1, Text("a copy of the tiling data", "tiling data 的副本")),
            Buffer("constants", constants_bytes, 1, reporting.DIVISION_CONSTANTS, name_zh="常数"),
        ),
        phases=(Phase(Text("Gather", "收集梯度"), gather, range(min(cores, schedule.tiles))),),
        remarks=(
            *quirks.index_quirks(case, geometry, sum(field.adds for field in key_fields), _DROPS),
            *quirks.simt_quirks(schedule, constants_bytes),
        ),
    )
