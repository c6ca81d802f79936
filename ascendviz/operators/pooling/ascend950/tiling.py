"""The steps that the pooling gradients' tilings share. Every template splits y, so no two cores add to one element."""

from collections.abc import Iterator, Sequence
from math import prod

from ascendviz.core.access import Access, Follows, Visit
from ascendviz.core.arithmetic import ceil_div
from ascendviz.core.boxes import Box, flat_boxes, point, volume
from ascendviz.core.deals import Runs, Turns
from ascendviz.core.grid import Grid
from ascendviz.core.record import Buffer, Finding
from ascendviz.core.text import Text
from ascendviz.core.trace import Question, Trace
from ascendviz.operators.pooling.ascend950 import quirks, words
from ascendviz.operators.pooling.ascend950.search import Extents, TileSearch
from ascendviz.operators.pooling.geometry import Geometry


def has_disjoint_windows(geometry: Geometry) -> bool:
    return geometry.rows.spacing < geometry.rows.count or geometry.columns.spacing < geometry.columns.count


def deal_boxes(trace: Trace, cores: int, geometry: Geometry, tile: Extents) -> Runs:
    """Deal tiles of y. In NHWC they are numbered with N slowest, then C, H and W, which is not memory order."""
    images, rows, columns, channels = zip(Extents.of(geometry), tile, strict=True)
    if geometry.layout == "NHWC":
        return _deal_runs(trace, cores, image=images, channel=channels, row=rows, column=columns)
    return _deal_runs(trace, cores, plane=images, row=rows, column=columns)


def _deal_runs(trace: Trace, cores: int, **axes: tuple[int, int]) -> Runs:
    """Deal tiles in equal runs. Each axis has its size and a tile's length, which may exceed it."""
    deal = Runs(Grid(**{name: (size, min(size, length)) for name, (size, length) in axes.items()}), cores)
    lengths = [length for _, length in axes.values()]
    trace.note(words.RUNS, grid=deal.grid, lengths=lengths, cores=cores, each=deal.split.length, busy=deal.busy)
    return deal


def deal_turns(trace: Trace, launch: Question, geometry: Geometry, threads: int, cores: int, **facts: int) -> Turns:
    """SIMT: give each thread one element of y in each round."""
    deal = Turns(Grid(element=(prod(geometry.shape), threads)), cores)
    trace.note(words.ROUND, elements=deal.grid.sizes[0], threads=threads, tiles=deal.grid.count)
    trace.note(launch, cores=cores, tiles=deal.grid.count, **facts)
    return deal


def windows_over(geometry: Geometry) -> Follows:
    """Map y to a tensor that has one element for each window. Neighbouring boxes may share a few windows."""
    return Follows(lambda boxes: _windows(geometry, boxes), lambda window: [geometry.patch(point(window))])


def patches_under(geometry: Geometry) -> Follows:
    """Map y to the parts of the forward input that its windows span."""

    def patches(boxes: list[Box]) -> list[Box]:
        return list(dict.fromkeys(map(geometry.patch, _windows(geometry, boxes))))

    return Follows(patches, lambda element: patches([point(element)]))


def _windows(geometry: Geometry, boxes: list[Box]) -> list[Box]:
    return [windows for windows in dict.fromkeys(map(geometry.windows, boxes)) if all(windows)]


def gather_accesses(geometry: Geometry, reads: Sequence[str], index_bytes: int, value_bytes: int) -> list[Access]:
    """SIMT reads an index for each window over each element, and a gradient for each window that may match.

    A gradient is read only where its index matches, which depends on the values, so its traffic is an upper bound.
    Indices that a first phase has found count as the traffic of the forward input.
    """

    def pairs(visit: Visit) -> Iterator[tuple[Box, Box]]:
        boxes = flat_boxes(geometry.shape, visit.block[0])
        return ((windows, box) for box in boxes if all(windows := geometry.windows(box)))

    def indices(visit: Visit) -> int:
        return index_bytes * sum(geometry.visits(*pair) for pair in pairs(visit))

    def gradients(visit: Visit) -> int:
        return value_bytes * sum(volume(windows) for windows, _ in pairs(visit))

    maps = {name: (windows_over if name in ("grad", "argmax") else patches_under)(geometry) for name in reads}
    loads = [Access(name, maps[name], traffic=gradients if name == "grad" else indices) for name in reads]
    return [*loads, Access("y", ("element",))]


def sums_buffer(size: int, elements: int, value_bytes: int, stage: Text | None = None) -> Buffer:
    return Buffer(
        "output", size, 2, words.NARROWED_SUMS if value_bytes < 4 else words.SUMS, 4 * elements, stage, "输出"
    )


def constants_buffer(size: int) -> Buffer:
    return Buffer("constants", size, 1, words.DIVISION_CONSTANTS, name_zh="常数")


def cut_findings(search: TileSearch, tile: Extents, deal: Runs, shared_window: Text) -> Iterator[Finding]:
    """Report halo re-reads, and cores that the deal leaves idle. `shared_window` says what becomes of one."""
    geometry = search.geometry
    windows = prod(geometry.pooled_shape)
    loads = geometry.images * geometry.channels * geometry.rows.loads(tile.rows) * geometry.columns.loads(tile.columns)
    if loads > windows:
        numbers = words.HALO.format(loads=loads, windows=windows, extra=(loads - windows) / windows)
        yield Finding("halo", shared_window + numbers)
    yield from quirks.idle_core_quirks(deal, search.cores)


def padding_findings(unit: Text, used: int, padded: int) -> Iterator[Finding]:
    if padded > used:
        yield Finding(
            "padding", words.PADDING.format(unit=unit, used=used, padded=padded, share=(padded - used) / padded)
        )


def _window_fields(geometry: Geometry, names: Sequence[str]) -> dict[str, int]:
    rows, columns = geometry.rows, geometry.columns
    sizes = dict(zip(names, (rows.window, columns.window, rows.stride, columns.stride), strict=True))
    return sizes | {"padH": rows.pad, "padW": columns.pad, "dilationH": rows.dilation, "dilationW": columns.dilation}


def cut_tiling_data(geometry: Geometry, tile: Extents, deal: Runs, buffers: dict[str, int]) -> dict[str, int]:
    """Return the fields that open the struct of every kernel whose tiles are boxes of y."""
    rows, columns, is_nhwc = geometry.rows, geometry.columns, geometry.layout == "NHWC"
    data = {"hArgmax": rows.count, "wArgmax": columns.count} | ({"cOutput": geometry.channels} if is_nhwc else {})
    data |= {"hOutput": rows.size, "wOutput": columns.size}
    data |= _window_fields(geometry, ("hKernel", "wKernel", "hStride", "wStride"))
    axes = ("nOutput", "hOutput", "wOutput", "cOutput") if is_nhwc else ("highAxis", "hOutput", "wOutput")
    for axis, size, length in zip(axes, Extents.of(geometry), tile, strict=False):
        data |= {f"{axis}Inner": length, f"{axis}Tail": (size - 1) % length + 1, f"{axis}Outer": ceil_div(size, length)}
    data |= {"normalCoreProcessNum": deal.count(0), "tailCoreProcessNum": deal.count(deal.busy - 1)}
    return data | {"usedCoreNum": deal.busy} | {f"{name}BufferSize": size for name, size in buffers.items()}


def vector_tiling_data(geometry: Geometry, tile: Extents, deal: Runs, buffers: dict[str, int]) -> dict[str, int]:
    """Return the struct of either layout's vector kernels, up to the fields that each operator adds."""
    spacings = {"hProBatchSize": geometry.rows.spacing, "wProBatchSize": geometry.columns.spacing}
    return cut_tiling_data(geometry, tile, deal, buffers) | spacings


def simt_tiling_data(geometry: Geometry) -> dict[str, int]:
    rows, columns = geometry.rows, geometry.columns
    data = {"nDim": geometry.images, "cDim": geometry.channels, "hInDim": rows.size, "wInDim": columns.size}
    data |= {"hOutDim": rows.count, "wOutDim": columns.count}
    return (
        data
        | _window_fields(geometry, ("kSizeH", "kSizeW", "stridesH", "stridesW"))
        | {"ceilMode": int(geometry.ceil_mode)}
    )
