"""`check_tiling`: try a tiling function on many awkward shapes, and show the smallest that fails."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from math import prod
from typing import Any

from ascendviz.core.errors import must_be
from ascendviz.core.platform import Platform
from ascendviz.core.text import Text, speaking
from ascendviz.learn.answer import Shape, TilingFunction
from ascendviz.learn.arguments import MAX_RANK, check_signature, integer_within, known_shape
from ascendviz.learn.huge import try_huge_shapes
from ascendviz.learn.report import Report, report_of
from ascendviz.learn.rules import Buffers, Rules, Unit
from ascendviz.learn.search import Search
from ascendviz.learn.shapes import awkward_shapes

MAX_SHAPES = 100_000
# Few cores make small pictures; the UB sizes are real, since tilings hold some of UB back.
DEFAULT_CHIPS = ({"cores": 4}, {"cores": 7}, "Ascend910B1", "Ascend950PR_9589", {"cores": 1})


def check_tiling(
    function: TilingFunction,
    /,
    *,
    dtype: Any = "float16",
    buffers: Buffers = 1,
    rank: int = 1,
    shapes: Iterable[int | Sequence[int]] | None = None,
    chip: Any = None,
    aligned: bool = True,
    padded: bool = False,
    balanced: bool = False,
    unit: Unit = "vector",
    barrier: bool = True,
    lang: str | None = None,
) -> Report:
    """Look for gaps, overlaps, overruns, misalignment, UB overflow, too many cores and imbalance.

    `function(shape, chip)` returns a list of tiles for each core. A tile is a `range` of flat elements, or a tuple
    with one range for each axis. `chip` has `cores` and `ub_bytes`.

    `buffers` is the number of tile-sized buffers in UB, or a function from a tile's shape and the tensor's to a list
    of `extend.Buffer`. `rank` is that of the shapes tried, unless you give `shapes`.
    `chip` is a name, a dict with "cores" and "ub_bytes", or a list of those. `aligned=False` allows copies of any
    length; `padded=True` lets the last tile fill its 32-byte block; `balanced=True` makes imbalance a fault.
    `unit="cube"` counts cube cores. `barrier=False` says that no core waits for another, so that blocks may queue.

    >>> def halves(shape, chip):
    ...     half = shape[0] // 2
    ...     return [[range(0, half)], [range(half, 2 * half)]]
    >>> print(check_tiling(halves, shapes=[96, 97], chip={"cores": 2}).faults[0].message)
    Element 96 has no core.
    """
    with speaking(lang):
        check_signature(function, ("shape", "chip"))
        switches = {"barrier": barrier, "aligned": aligned, "padded": padded, "balanced": balanced}
        rules = Rules.read(dtype, buffers, unit, **switches)
        search = Search(function, rules, has_own_shapes=shapes is not None)
        own, rank = None if shapes is None else _shapes(shapes), integer_within("rank", rank, 1, MAX_RANK)
        for platform in (chips := _chips(chip)):
            search.run(own or awkward_shapes(rank, platform, rules), platform)
        return report_of(search, None if own or search.faults else try_huge_shapes(search, rank, chips))


def _chips(chip: Any) -> list[Platform]:
    described = DEFAULT_CHIPS if chip is None else chip if isinstance(chip, list | tuple) else [chip]
    if not described:
        raise must_be("chip", chip, Text("at least one chip", "至少一种芯片"))
    return [Platform.of(each) for each in described]


def _shapes(shapes: Any) -> list[Shape]:
    """A tuple of numbers could be one shape or several lengths, so it is refused."""
    is_unclear = isinstance(shapes, tuple) and all(isinstance(each, int) for each in shapes)
    is_list = isinstance(shapes, Iterable) and not isinstance(shapes, str | Mapping) and not is_unclear
    read = [known_shape("shapes", each) for each in islice(shapes, MAX_SHAPES + 1)] if is_list else []
    if not 0 < len(read) <= MAX_SHAPES:
        example = "[100, (4, 9)]"
        rule = Text(
            f"a list of 1 to {MAX_SHAPES:,} shapes, such as {example}",
            f"含 1 到 {MAX_SHAPES:,} 个形状的列表，例如 {example}",
        )
        raise must_be("shapes", shapes, rule)
    return sorted(read, key=prod)
