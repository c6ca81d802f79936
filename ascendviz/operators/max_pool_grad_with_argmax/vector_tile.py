"""What a tile of the three NHWC templates costs in UB, and which tile they take."""

from dataclasses import dataclass
from math import prod

from ascendviz.core.arithmetic import BLOCK_BYTES, REGISTER_BYTES, largest, round_up
from ascendviz.core.record import Buffer
from ascendviz.core.text import Text
from ascendviz.operators.pooling.geometry import Geometry
from ascendviz.operators.pooling.reporting import SCRATCH_RESERVE, sums_buffer
from ascendviz.operators.pooling.search import (
    CLEAN_CUT_OUTCOMES,
    CLEAN_CUTS,
    FREE_CUT,
    RANGE_CHECKED,
    Extents,
    Search,
    half_in_units,
)

_GRADIENTS = Text("the gradients of the windows that touch the tile", "与分块相交的各窗口的梯度")
_INDICES = Text("the indices of those windows", "这些窗口的索引")
_HELPER = Buffer(
    "helper",
    SCRATCH_RESERVE,
    1,
    Text("lane patterns for merging windows", "合并窗口所用的 lane 排布"),
    name_zh="辅助区",
)


@dataclass(frozen=True)
class Footprint:
    geometry: Geometry
    value_bytes: int
    index_bytes: int

    @property
    def lanes(self) -> int:
        return REGISTER_BYTES // self.index_bytes

    def padded(self, channels: int) -> int:
        return round_up(channels, BLOCK_BYTES // self.value_bytes)

    def halo(self, tile: Extents) -> int:
        return self.geometry.rows.most_windows(tile.rows) * self.geometry.columns.most_windows(tile.columns)

    def sizes(self, tile: Extents) -> tuple[int, int, int]:
        """Return the bytes of one output, one grad and one argmax buffer."""
        depth = tile.images * self.padded(tile.channels)
        windows = depth * self.halo(tile)
        sums = 4 * depth * tile.rows * tile.columns
        return sums, windows * self.value_bytes + REGISTER_BYTES, windows * self.index_bytes + REGISTER_BYTES

    def cost(self, tile: Extents) -> int:
        return 2 * sum(self.sizes(tile))

    def buffers(self, tile: Extents, clipped: Extents) -> tuple[Buffer, ...]:
        output, grad, argmax = self.sizes(tile)
        in_plane = self.geometry.rows.fullest(tile.rows) * self.geometry.columns.fullest(tile.columns)
        windows = clipped.images * clipped.channels * in_plane
        return (
            sums_buffer(output, prod(clipped), self.value_bytes),
            Buffer("grad", grad, 2, _GRADIENTS, windows * self.value_bytes),
            Buffer("argmax", argmax, 2, _INDICES, windows * self.index_bytes),
            _HELPER,
        )


def is_plain(geometry: Geometry) -> bool:
    """Whether no window crosses a cut at whole strides. Padding at the bottom or right does not count."""
    return not (geometry.rows.pad or geometry.columns.pad or geometry.overlaps)


def choose_tile(search: Search, footprint: Footprint) -> tuple[Extents, bool]:
    """Return the tile, and whether it came from the free cut and so needs the range check."""
    tile = search.whole_images(Text("Can a tile hold whole images?", "分块能否取整张图像？"))
    if tile is None and _cuts_cleanly(search):
        tile = search.whole_strides() or _channel_slices(search, footprint.lanes // 2)
    is_checked = tile is None
    tile = tile or _free_cut(search, footprint.lanes)
    return tile, is_checked


def _cuts_cleanly(search: Search) -> bool:
    rows, columns = search.geometry.rows, search.geometry.columns
    window, stride = f"{rows.window} × {columns.window}", f"{rows.stride} × {columns.stride}"
    working = Text(
        f"needs window ≤ stride and no leading padding\nwindow {window}, stride {stride}, "
        f"padding {rows.pad} and {columns.pad}",
        f"要求窗口 ≤ 步长，且起始端没有填充\n窗口 {window}，步长 {stride}，填充 {rows.pad} 和 {columns.pad}",
    )
    answer = is_plain(search.geometry)
    search.record(CLEAN_CUTS, [working], CLEAN_CUT_OUTCOMES[answer], answer)
    return answer


def _channel_slices(search: Search, unit: int) -> Extents | None:
    down, across = search.geometry.rows.stride, search.geometry.columns.stride
    return search.grow(
        Text("Can a tile be a slice of one window's channels?", "分块能否取单个窗口的一段通道？"),
        lambda count: Extents(1, down, across, count * unit),
        half_in_units(search.whole.channels, unit),
        [Text(f"channels are cut in units of L / 2 = {unit}", f"通道以 L / 2 = {unit} 为单位切分")],
    )


def _free_cut(search: Search, lanes: int) -> Extents:
    geometry = search.geometry
    start = search.whole._replace(images=1)
    if is_plain(geometry):
        start = Extents(1, geometry.rows.stride, geometry.columns.stride, min(geometry.channels, lanes // 2))
    tile, turned_down = search.shrink(start, search.is_good)
    lines = [search.verdict(tried) for tried in (turned_down, tile) if tried]
    if tile.rows == tile.columns == 1 and geometry.channels > lanes:
        outcome = Text("The cut is down to one pixel.", "已经切到单个像素。")
        search.record(FREE_CUT, lines, outcome + RANGE_CHECKED)
        return _cut_channels(search, tile, lanes)
    none_good = "" if search.is_good(tile) else Text("None is, so take the last. ", "都不合适，只能取最后一个。")
    search.record(FREE_CUT, lines, none_good + search.take(tile) + RANGE_CHECKED)
    return tile


def _cut_channels(search: Search, pixel: Extents, lanes: int) -> Extents:
    def registers(count: int) -> Extents:
        return Extents(1, 1, 1, count * lanes)

    channels = search.whole.channels
    lines: list[Text | str] = [f"C = {channels} > L = {lanes}"]
    if search.fits(pixel):
        count = 1
        lines.append(
            Text("the pixel fits, and CANN then always takes L channels", "该像素放得下，此时 CANN 总是取 L 个通道")
        )
    else:
        most = half_in_units(channels, lanes)
        count = largest(1, most, lambda count: search.fits(registers(count))) or 1
        lines.append(
            Text(
                f"the most multiples of L that fit, up to {most}: {count}·{lanes} = {count * lanes}",
                f"取放得下的 L 的最大倍数（至多 {most} 倍）：{count}·{lanes} = {count * lanes}",
            )
        )
        if count < most:
            lines.append(search.verdict(registers(count + 1)))
    question = Text("How many of that pixel's channels does a tile take?", "一个分块取该像素的多少个通道？")
    search.record(question, lines, search.take(registers(count)))
    return registers(count)


def record_cost(search: Search, footprint: Footprint, tile: Extents) -> None:
    output, grad, argmax = footprint.sizes(tile)
    rows, columns, channels = search.geometry.rows, search.geometry.columns, footprint.padded(tile.channels)
    halo = f"{rows.most_windows(tile.rows)}·{columns.most_windows(tile.columns)}"
    windows = f"{tile.images}·{halo}·{channels} + {REGISTER_BYTES}"
    lines: list[Text | str] = [
        Text(
            f"halo: at most {halo} windows; channels in whole 32 B blocks: {channels}",
            f"重叠区：至多 {halo} 个窗口；通道按 32 B 对齐：{channels}",
        ),
        f"output = 4·{tile.images}·{tile.rows}·{tile.columns}·{channels} = {output:,} B",
        f"grad = {footprint.value_bytes}·{windows} = {grad:,} B",
        f"argmax = {footprint.index_bytes}·{windows} = {argmax:,} B",
    ]
    cost, budget = footprint.cost(tile), search.budget
    outcome = Text(f"Two of each: {cost:,} of {budget:,} B.", f"各两份：共 {cost:,} B，可用 {budget:,} B。")
    search.record(Text("What does that tile need in UB?", "该分块占用多少 UB？"), lines, outcome)
