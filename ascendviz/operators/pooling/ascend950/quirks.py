"""What is surprising in the host code that the pooling gradients share, and which cases meet it."""

from collections.abc import Iterator, Mapping

from ascendviz.core.arithmetic import unravel
from ascendviz.core.case import Case
from ascendviz.core.deals import Runs, Turns
from ascendviz.core.record import Finding, Quirk
from ascendviz.core.text import Text, counted
from ascendviz.operators.pooling.ascend950.search import Candidate, Extents, TileSearch
from ascendviz.operators.pooling.geometry import Geometry

_SHARED = {
    "stale_tiling_key": Text(
        "The tilingKey field of the tiling data is filled before the tile is chosen, so it lacks the range-check "
        "part of the real key. No kernel reads it.",
        "tiling data 中的 tilingKey 字段在选定分块之前就已填写，因此缺少真实 key 中的越界检查部分。"
        "kernel 不读取该字段。",
    ),
    "tiles_not_cores": Text(
        "The search stops once there are as many tiles as cores, but the tiles are then dealt in equal runs: "
        "65 tiles keep only 33 of 64 cores busy.",
        "分块数达到核数时搜索就停止，但随后分块按等长的连续段分配：65 个分块只能让 64 个核中的 33 个工作。",
    ),
}
# Of the two operators that read argmax.
MEASURED_WITH_ARGMAX = {
    "simt_launches_all_cores": Text(
        "simt launches every core, however few elements there are.", "无论元素多么少，simt 都会启动全部核。"
    ),
    "needless_channel_cut": Text(
        "A free cut that reaches one pixel goes on to cut the channels down to one register, even if the tile was "
        "already good.",
        "自由切分一旦切到单个像素，就会继续把通道切到一个寄存器的大小，即使分块已经合适。",
    ),
    "unclipped_tile": Text(
        "A tile is not clipped to the image, so a stride larger than the image wastes UB.",
        "分块不会按图像大小截断，因此步长大于图像时会浪费 UB。",
    ),
}
READ_WITH_ARGMAX = {
    "linear_search": Text(
        "The free cut tries its candidates one by one, so its host time can grow with H + W.",
        "自由切分逐个尝试候选分块，host 侧耗时可能随 H + W 增长。",
    ),
}
_LONG_SEARCH = 100_000  # candidates; fewer are not worth a line

SIMT_FATE = Text(" Key {key} drops those gradients.", "key {key} 会丢弃这些梯度。")
CHECKED_FATE = Text(
    " Key {key} drops such a gradient or adds it to the wrong element.",
    "key {key} 会丢弃这样的梯度，或把它加到错误的元素上。",
)
UNCHECKED_FATE = Text(
    " Key {key} has no range check: it adds such a gradient to the wrong element, or writes outside its buffer.",
    "key {key} 不做越界检查：会把这样的梯度加到错误的元素上，或写出缓冲区。",
)


class Quirks(dict[str, Quirk]):
    """One operator's quirks by name, with the shared ones. Some were seen by running CANN's code, others only read."""

    def __init__(self, measured: Mapping[str, Text], read: Mapping[str, Text]) -> None:
        super().__init__({name: Quirk(name, text, "measured") for name, text in {**measured, **_SHARED}.items()})
        self.update({name: Quirk(name, text, "read") for name, text in read.items()})

    def finding(self, name: str, message: Text | None = None, /, **facts: object) -> Finding:
        return Finding.of(self[name], message or self[name].description, **facts)


_QUIRKS = Quirks(MEASURED_WITH_ARGMAX, READ_WITH_ARGMAX)


def idle_core_quirks(deal: Runs, cores: int) -> Iterator[Finding]:
    if deal.busy < cores <= deal.grid.count:
        tiles, each = deal.grid.count, deal.count(0)
        message = Text(
            f"{tiles:,} tiles count as enough for {cores} cores, but runs of {each} use only {deal.busy} of them.",
            f"{tiles:,} 个分块被认为足够 {cores} 个核使用，但每核连续取 {each} 个后，只用到 {deal.busy} 个核。",
        )
        yield _QUIRKS.finding("tiles_not_cores", message)


def key_quirks(key: int, field: int) -> Iterator[Finding]:
    if key != field:
        message = Text(
            f"The tiling key is {key}, but the tilingKey field says {field}: it is filled too early. "
            "No kernel reads it.",
            f"tiling key 是 {key}，tilingKey 字段却是 {field}：它填写得太早。kernel 不读取该字段。",
        )
        yield _QUIRKS.finding("stale_tiling_key", message)


def search_quirks(search: TileSearch, tile: Extents, is_checked: bool) -> Iterator[Finding]:
    whole = search.whole
    pixel = Extents(1, 1, 1, whole.channels)
    if is_checked and tile[:3] == pixel[:3] and tile != pixel and search.is_good(pixel):
        made, enough = search.tiles(tile), search.tiles(pixel)
        message = Text(
            f"The channels are cut from {whole.channels} to {tile.channels}, making {made:,} tiles, although "
            f"{enough:,} tiles of {Candidate(search, pixel).name} would do.",
            f"通道从 {whole.channels} 切到 {tile.channels}，得到 {made:,} 个分块；"
            f"其实 {enough:,} 个 {Candidate(search, pixel).name} 的分块就已合适。",
        )
        yield _QUIRKS.finding("needless_channel_cut", message)
    if wasted := search.cost(tile) - search.cost(Extents(*map(min, tile, whole))):
        sized, image = f"{tile.rows} × {tile.columns}", f"{whole.rows} × {whole.columns}"
        message = Text(
            f"The buffers are sized for {sized} pixels, but the image is {image}: {wasted:,} B of UB go unused.",
            f"缓冲区按 {sized} 个像素分配，而图像只有 {image}：浪费了 {wasted:,} B 的 UB。",
        )
        yield _QUIRKS.finding("unclipped_tile", message)
    if (passed := search.candidates_passed) >= _LONG_SEARCH:
        message = Text(
            f"CANN's host code walks through {passed:,} candidates, one by one, to reach this tile.",
            f"CANN 的 host 代码要逐个尝试 {passed:,} 个候选才得到这个分块。",
        )
        yield _QUIRKS.finding("linear_search", message)


def launch_quirks(deal: Turns) -> Iterator[Finding]:
    elements, cores = deal.grid.sizes[0], deal.cores
    if (needed := deal.grid.count) < cores:
        message = Text(
            f"simt launches all {cores} cores for {counted(elements, 'element')}, which {needed} can handle.",
            f"simt 为 {elements:,} 个元素启动了全部 {cores} 个核，其实 {needed} 个就够。",
        )
        yield _QUIRKS.finding("simt_launches_all_cores", message)


def improper_index_quirks(own: Quirks, case: Case, geometry: Geometry, key: int, fate: Text) -> Iterator[Finding]:
    """Report given indices that name no tap of their window. `fate` says what the kernel does with one."""
    codes, shape = case.inputs["argmax"].value or (), geometry.pooled_shape
    improper = [flat for flat, code in enumerate(codes) if geometry.target(unravel(flat, shape), code) is None]
    if improper:
        first = f"argmax{list(unravel(improper[0], shape))} = {codes[improper[0]]}"
        message = Text(
            "argmax has {count:#value} outside the right window or channel, first {first}.",
            "argmax 中有 {count} 个值不在各自的窗口或通道内，第一个是 {first}。",
        )
        if geometry.in_plane:
            message = Text(
                "argmax has {count:#value} outside the taps of the right window, first {first}.",
                "argmax 中有 {count} 个值不在各自窗口的采样点上，第一个是 {first}。",
            )
        yield own.finding("improper_indices", message + fate, count=len(improper), first=first, key=key)
