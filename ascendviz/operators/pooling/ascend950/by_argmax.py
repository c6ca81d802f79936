"""The kernels that the two gradients with an argmax input share: the vector scatter, and the SIMT gather."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from ascendviz.core.access import Access, Visit
from ascendviz.core.boxes import volume
from ascendviz.core.record import Finding, Phase, Template
from ascendviz.core.text import Text
from ascendviz.core.tiling import Choice
from ascendviz.core.trace import Trace
from ascendviz.operators.pooling.ascend950 import nhwc_words, quirks, words
from ascendviz.operators.pooling.ascend950 import tiling as pooling
from ascendviz.operators.pooling.ascend950.nhwc import Footprint
from ascendviz.operators.pooling.ascend950.search import Extents, TileSearch
from ascendviz.operators.pooling.geometry import Geometry

THREADS = 1024


def box_accesses(geometry: Geometry, footprint: Footprint, loaded: Callable[[Visit], int] | None) -> Iterator[Access]:
    """A tile needs the windows that touch it. `loaded` counts those that it loads, where that is another number."""

    def traffic(width: int) -> Callable[[Visit], int] | None:
        return None if loaded is None else lambda visit: width * loaded(visit)

    yield Access("grad", pooling.windows_over(geometry), traffic=traffic(footprint.value_bytes))
    yield Access("argmax", pooling.windows_over(geometry), traffic=traffic(footprint.index_bytes))
    yield Access(
        "y", ("image", "row", "column", "channel") if geometry.layout == "NHWC" else ("plane", "row", "column")
    )


@dataclass
class Scatter:
    """A vector template with its tile. The search's geometry is the one that the kernel goes by."""

    template: Template
    geometry: Geometry
    search: TileSearch
    footprint: Footprint
    tile: Extents
    is_checked: bool
    is_wide: bool  # it decodes indices in 64 bits

    @property
    def stored_key(self) -> int:
        return self.template.keys[0] + 10 * self.is_wide

    @property
    def key(self) -> int:
        return self.stored_key + self.is_checked

    @property
    def fate(self) -> Text:
        """What becomes of an improper index."""
        return quirks.CHECKED_FATE if self.is_checked else quirks.UNCHECKED_FATE

    def choice(self, width: Callable[[], Text], own_findings: Callable[[], Iterable[Finding]]) -> Choice:
        """Deal the tiles. `width` gives the reason for `is_wide`."""
        geometry, search, footprint, tile = self.geometry, self.search, self.footprint, self.tile
        deal, is_nhwc = pooling.deal_boxes(search.trace, search.cores, geometry, tile), geometry.layout == "NHWC"

        def undilated_halo(visit: Visit) -> int:
            images, channels, rows, columns = visit.block
            return volume(search.geometry.windows((images, rows, columns, channels)))

        def tiling_data() -> dict[str, int]:
            data = pooling.vector_tiling_data(geometry, tile, deal, footprint.stored_sizes(tile))
            return data | {"tilingKey": self.stored_key} | ({} if is_nhwc else {"isPad": int(geometry.overhangs)})

        def findings() -> Iterator[Finding]:
            yield from pooling.cut_findings(search, tile, deal, nhwc_words.SHARED_WINDOW)
            if is_nhwc:
                yield from pooling.padding_findings(
                    nhwc_words.EACH_PIXEL, tile.channels, footprint.padded(tile.channels)
                )
            else:
                yield from pooling.padding_findings(
                    words.EACH_ROW, deal.grid.lengths[-1], footprint.padded(tile.columns)
                )
            yield from own_findings()
            yield from quirks.search_quirks(search, tile, self.is_checked)
            yield from quirks.key_quirks(self.key, self.stored_key)

        return Choice(
            template=self.template,
            key=self.key,
            deal=deal,
            accesses=lambda: box_accesses(geometry, footprint, None if search.geometry is geometry else undilated_halo),
            tiling_data=tiling_data,
            buffers=lambda: footprint.buffers(tile),
            key_fields=lambda: words.vector_key_fields(self.template, self.is_wide, width(), self.is_checked),
            findings=findings,
        )


def gather(
    trace: Trace, cores: int, footprint: Footprint, template: Template, key: int, own: Callable[[], Iterable[Finding]]
) -> Choice:
    """Launch SIMT on every core. The caller adds the buffers and the parts of the key; `own` gives its findings."""
    geometry, widths = footprint.geometry, (footprint.index_bytes, footprint.value_bytes)
    deal = pooling.deal_turns(trace, words.LAUNCH_ALL, geometry, THREADS, cores)
    return Choice(
        template=template,
        key=key,
        deal=deal,
        accesses=lambda: pooling.gather_accesses(geometry, ("grad", "argmax"), *widths),
        block_dim=cores,
        tiling_data=lambda: pooling.simt_tiling_data(geometry),
        phases=lambda: [Phase(words.GATHER, words.GATHERING, range(deal.busy))],
        findings=lambda: (*quirks.launch_quirks(deal), *own()),
    )
