"""The cases that every elementwise operator gets. The table holds each operator's own."""

from collections.abc import Iterator

from ascendviz.core.settings import Preset, Settings
from ascendviz.core.text import Text
from ascendviz.operators.frameworks.building import settings_for, usual_row
from ascendviz.operators.frameworks.table import Member

_SMALL = (200, 1000)  # on four cores with a real UB, a few tiles each and a tail
_VARIANT = Text("The {variant} variant", "{variant} 变体")


def presets(member: Member) -> Iterator[Preset]:
    usual = usual_row(member)
    small = settings_for(member, usual, _SMALL) | {"cores": 4}
    yield Preset("curve", Text("The function, on 4 cores", "函数曲线（4 个核）"), small, "data")
    activations = settings_for(member, usual, (8, 512, 1024))
    yield Preset(
        "activations", Text("A batch of activations, on the whole chip", "一批激活值（整颗芯片）"), activations
    )
    for variant in [name for name in member.variants if name != usual.variant]:
        row = next(row for row in member.graphs if row.variant == variant)
        yield Preset(
            variant, _VARIANT.format(variant=variant), settings_for(member, row, _SMALL) | {"cores": 4}, "data"
        )


def probes(member: Member) -> Iterator[Settings]:
    """The key does not depend on the shape, so one small case reaches each."""
    return (settings_for(member, row, (1000,)) for row in member.graphs)
