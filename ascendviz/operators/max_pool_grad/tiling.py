"""MaxPoolGrad's plan on Ascend 950."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod

from ascendviz.core.arithmetic import INT32_MAX, SYSTEM_WORKSPACE_BYTES, ceil_div
from ascendviz.core.boxes import Box, flat_boxes, volume
from ascendviz.core.case import Case
from ascendviz.core.dtypes import ELEMENT_BYTES
from ascendviz.core.plan import Gist, Plan
from ascendviz.core.record import Buffer, Decision, KeyField, Phase, Template
from ascendviz.core.text import Text, as_text
from ascendviz.core.tiles import Region, regions
from ascendviz.operators.max_pool_grad import quirks, rules
from ascendviz.operators.max_pool_grad.footprint import Footprint
from ascendviz.operators.max_pool_grad.templates import SIMT, TEMPLATES, choose_template, lacks_room
from ascendviz.operators.max_pool_grad.vector_tile import choose_tile, record_cost
from ascendviz.operators.pooling import reporting
from ascendviz.operators.pooling.geometry import Geometry
from ascendviz.operators.pooling.schedules import Grid, GridSchedule, ThreadSchedule
from ascendviz.operators.pooling.search import Extents, QuietSearch, Search

THREADS = 256

_TILE_AXES = Text("planes × rows × columns, of N·C planes in all", "平面 × 行 × 列，共 N·C 个平面")
_FOUND_AGAIN = Text(
    "A window on a tile's edge is loaded, and its winner found, by each tile that it touches.",
    "位于分块边界的窗口，会被它涉及的每个分块各读一次、各找一次最大值位置。",
)


@dataclass(frozen=True)
class PlaneSchedule(GridSchedule):
    """The vector kernels fuse N and C into planes, so one tile may be several boxes of y."""

    loads_each_window: bool  # as big_kernel does; small_kernel loads their whole patch at once

    def on_tensor(self, box: Box) -> list[Box]:
        planes, *within = box
        return [(*part, *within) for part in flat_boxes((self.geometry.images, self.geometry.channels), planes)]

    def on_grid(self, element: tuple[int, ...]) -> tuple[int, ...]:
        image, channel, row, column = element
        return image * self.geometry.channels + channel, row, column

    def fetch(self, boxes: list[Box]) -> tuple[tuple[Region, ...], int]:
        windows = self.windows(boxes)
        patches = [] if quirks.copies_grad(self.geometry) else list(map(self.geometry.patch, windows))
        cells = map(self.geometry.visits, windows, patches) if self.loads_each_window else map(volume, patches)
        requested = (sum(cells) + sum(map(volume, windows))) * self.value_bytes
        return regions("x1", patches) + regions("grad", windows), requested


@dataclass(frozen=True)
class TwoPhaseSchedule(ThreadSchedule):
    """A tile is one round of the second phase. It depends on x1 through the winners that the first has stored."""

    def fetch(self, boxes: list[Box]) -> tuple[tuple[Region, ...], int]:
        windows = self.windows(boxes)
        patches = list(dict.fromkeys(map(self.geometry.patch, windows)))
        return regions("x1", patches) + regions("grad", windows), self.gather_bytes(boxes)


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
    _, _, is_checked, grid = _cut(case, footprint, QuietSearch)
    return Gist(template.name, template.keys[is_checked], grid.block_dim)


def _template_of(case: Case) -> tuple[Footprint, Template, Sequence[Decision]]:
    footprint = Footprint(rules.validate(case), ELEMENT_BYTES[case.inputs["x1"].dtype])
    return footprint, *choose_template(footprint, case.platform.ub_bytes - reporting.SCRATCH_RESERVE)


def _cut(case: Case, footprint: Footprint, kind: type[Search]) -> tuple[Search, Extents, bool, Grid]:
    geometry, cores, ub_bytes = footprint.geometry, case.platform.cores, case.platform.ub_bytes
    whole = Extents(geometry.images * geometry.channels, geometry.rows.size, geometry.columns.size, 1)
    search = kind(geometry, whole, cores, ub_bytes - reporting.SCRATCH_RESERVE, footprint.cost, rank=3)
    extents, is_checked = choose_tile(search, footprint)
    return search, extents, is_checked, Grid(whole[:3], extents[:3], cores)


def _vector_plan(case: Case, footprint: Footprint, template: Template, decisions: tuple[Decision, ...]) -> Plan:
    geometry, ub_bytes = footprint.geometry, case.platform.ub_bytes
    search, extents, is_checked, grid = _cut(case, footprint, Search)
    record_cost(search, footprint, extents)
    schedule = PlaneSchedule(geometry, footprint.value_bytes, 4, grid, footprint.is_big)
    stored_key, checked_key = template.keys

    remarks = [*reporting.grid_findings(geometry, grid, _FOUND_AGAIN)]
    if (padded := footprint.padded(extents.columns)) > (columns := grid.clipped[-1]):
        remarks.append(reporting.padding_finding(Text("each row", "每一行"), columns, padded))
    remarks += (*quirks.value_quirks(case), *quirks.vector_quirks(footprint, extents, ub_bytes))
    if is_checked:
        remarks.append(reporting.stale_key_finding(checked_key, stored_key))

    closing = {"tilingKey": stored_key, "isPad": int(geometry.overhangs)}
    return Plan(
        case=case,
        outputs=rules.infer(case),
        kernel=template,
        key_fields=_key_fields(template, geometry, is_checked),
        block_dim=grid.block_dim,
        workspace_bytes=SYSTEM_WORKSPACE_BYTES,
        tiling_data=_tiling_data(geometry, grid, footprint.sizes(extents)) | closing,
        schedule=schedule,
        decisions=(
            *decisions,
            reporting.budget_decision(ub_bytes, _TILE_AXES),
            *search.decisions,
            reporting.grid_decision(grid),
        ),
        buffers=footprint.buffers(extents, schedule.full_tile),
        remarks=tuple(remarks),
    )


def _index_bytes(geometry: Geometry) -> int:
    return 8 if geometry.rows.size * geometry.columns.size > INT32_MAX else 4


def _key_fields(template: Template, geometry: Geometry, is_checked: bool) -> tuple[KeyField, ...]:
    """Each template parameter is stored as its value's place in the declared list, shifted to its own bits."""
    is_narrow = _index_bytes(geometry) == 4
    indices = "int32, H·W ≤ 2³¹ − 1" if is_narrow else "int64, H·W > 2³¹ − 1"
    check = (
        Text("off: simt needs none", "关：simt 不需要")
        if template is SIMT
        else reporting.range_check_meaning(is_checked)
    )
    return (
        KeyField("KERNEL_MODE", TEMPLATES.index(template), as_text(template.name)),
        KeyField("FORMAT", 16 * (geometry.layout == "NHWC"), as_text(geometry.layout)),
        KeyField("INDICES_DTYPE", 256 * is_narrow, as_text(indices)),
        KeyField("IS_CHECK_RANGE", 512 * is_checked, check),
    )


def _tiling_data(geometry: Geometry, grid: Grid, sizes: tuple[int, ...]) -> dict[str, int]:
    buffers = ("inputBufferSize", "outputBufferSize", "gradBufferSize", "argmaxBufferSize")
    return {
        "hArgmax": geometry.rows.count,
        "wArgmax": geometry.columns.count,
        "hOutput": geometry.rows.size,
        "wOutput": geometry.columns.size,
        **reporting.window_fields(geometry),
        **grid.axis_fields("highAxis", 0),
        **grid.axis_fields("hOutput", 1),
        **grid.axis_fields("wOutput", 2),
        **grid.core_fields(),
        **dict(zip(buffers, sizes, strict=True)),
        **reporting.spacing_fields(geometry),
    }


def _simt_plan(case: Case, footprint: Footprint, decisions: tuple[Decision, ...]) -> Plan:
    geometry, platform, index_bytes = footprint.geometry, case.platform, _index_bytes(footprint.geometry)
    tiles, windows = ceil_div(prod(geometry.shape), THREADS), prod(geometry.pooled_shape)
    block_dim = min(platform.cores, tiles)
    schedule = TwoPhaseSchedule(geometry, footprint.value_bytes, index_bytes, block_dim, THREADS)
    workspace = SYSTEM_WORKSPACE_BYTES + windows * index_bytes
    where_winners_go = Decision(
        "cores",
        Text("Where do the winners wait between the two phases?", "两个阶段之间，最大值位置存放在哪里？"),
        f"workspace = {SYSTEM_WORKSPACE_BYTES:,} + {windows:,}·{index_bytes} = {workspace:,} B",
        Text(
            "In the workspace, one for each window, after the system's share.",
            "在 workspace 中，每个窗口一个，位于系统保留部分之后。",
        ),
    )
    launch = f"blockDim = min({platform.cores}, {tiles:,}) = {block_dim}"
    return Plan(
        case=case,
        outputs=rules.infer(case),
        kernel=SIMT,
        key_fields=_key_fields(SIMT, geometry, False),
        block_dim=block_dim,
        workspace_bytes=workspace,
        tiling_data=reporting.simt_tiling_data(geometry),
        schedule=schedule,
        decisions=(*decisions, *reporting.thread_decisions(schedule, launch), where_winners_go),
        buffers=(Buffer("constants", 10 * index_bytes, 1, reporting.DIVISION_CONSTANTS, name_zh="常数"),),
        phases=_phases(range(block_dim), windows),
        remarks=(
            *quirks.value_quirks(case),
            *quirks.simt_quirks(schedule, footprint, platform.ub_bytes, lacks_room(decisions[-1])),
        ),
    )


def _phases(cores: range, windows: int) -> tuple[Phase, ...]:
    find = Text(
        f"Every core finds the winner of every window ({windows:,} in all), one for each thread at a time, "
        "and writes it to the workspace.",
        f"每个核都找出所有窗口（共 {windows:,} 个）的最大值位置，每个线程每次一个，并写入 workspace。",
    )
    gather = Text(
        "Each thread reads the winners of the windows over its element of y, and adds the gradients that it won.",
        "每个线程读取覆盖其 y 元素的各窗口的最大值位置，累加属于该元素的梯度。",
    )
    return (
        Phase(Text("Find winners", "找最大值位置"), find, cores, barrier_after=True),
        Phase(Text("Gather", "收集梯度"), gather, cores),
    )
