"""`check_tiling`: try a tiling function on many awkward shapes, and show the smallest that fails."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from math import prod
from typing import Any

from ascendviz.core.arithmetic import INT64_MAX
from ascendviz.core.errors import must_be
from ascendviz.core.parsing import boolean, integers
from ascendviz.core.platform import Platform
from ascendviz.core.text import Text, speaking
from ascendviz.learn.answer import Shape, TilingFunction
from ascendviz.learn.arguments import check_signature, integer_within, known_dtype
from ascendviz.learn.faults import Rules
from ascendviz.learn.report import Report, report_of
from ascendviz.learn.search import Search
from ascendviz.learn.shapes import awkward_shapes

MAX_RANK, MAX_BUFFERS, MAX_SHAPES = 8, 1024, 100_000
# Few cores make small pictures; the UB sizes are real, since tilings hold some of UB back.
DEFAULT_CHIPS = ({"cores": 4}, {"cores": 7}, "Ascend910B1", "Ascend950PR_9589", {"cores": 1})


def check_tiling(
    function: TilingFunction,
    /,
    *,
    dtype: Any = "float16",
    buffers: int = 1,
    rank: int = 1,
    shapes: Iterable[int | Sequence[int]] | None = None,
    chip: Any = None,
    aligned: bool = True,
    padded: bool = False,
    balanced: bool = False,
    lang: str | None = None,
) -> Report:
    """Look for gaps, overlaps, overruns, misalignment, UB overflow, too many cores and imbalance.

    `function(shape, chip)` returns a list of tiles for each core. A tile is a `range` of flat elements, or a tuple
    with one range for each axis. `chip` has `cores` and `ub_bytes`.

    `buffers` is the number of tile-sized buffers in UB. `rank` is that of the shapes tried, unless you give `shapes`.
    `chip` is a name, a dict with "cores" and "ub_bytes", or a list of those. `aligned=False` allows copies of any
    length; `padded=True` lets the last tile fill its 32-byte block; `balanced=True` makes imbalance a fault.

    >>> def halves(shape, chip):
    ...     half = shape[0] // 2
    ...     return [[range(0, half)], [range(half, 2 * half)]]
    >>> print(check_tiling(halves, shapes=[96, 97], chip={"cores": 2}).faults[0].message)
    Element 96 has no core.
    """
    with speaking(lang):
        check_signature(function, ("shape", "chip"))
        rules = Rules(
            known_dtype(dtype),
            integer_within("buffers", buffers, 0, MAX_BUFFERS),
            boolean("aligned", aligned),
            boolean("padded", padded),
            boolean("balanced", balanced),
        )
        search = Search(function, rules, has_own_shapes=shapes is not None)
        own, rank = None if shapes is None else _shapes(shapes), integer_within("rank", rank, 1, MAX_RANK)
        for platform in _chips(chip):
            search.run(own or awkward_shapes(rank, platform, rules), platform)
        return report_of(search)


def _chips(chip: Any) -> list[Platform]:
    described = DEFAULT_CHIPS if chip is None else chip if isinstance(chip, list | tuple) else [chip]
    if not described:
        raise must_be("chip", chip, Text("at least one chip", "至少一种芯片"))
    return [Platform.of(each) for each in described]


def _shapes(shapes: Any) -> list[Shape]:
    """A tuple of numbers could be one shape or several lengths, so it is refused."""
    is_unclear = isinstance(shapes, tuple) and all(isinstance(each, int) for each in shapes)
    is_list = isinstance(shapes, Iterable) and not isinstance(shapes, str | Mapping) and not is_unclear
    read = [integers("shapes", each) for each in islice(shapes, MAX_SHAPES + 1)] if is_list else []
    if not 0 < len(read) <= MAX_SHAPES:
        example = "[100, (4, 9)]"
        rule = Text(
            f"a list of 1 to {MAX_SHAPES:,} shapes, such as {example}",
            f"含 1 到 {MAX_SHAPES:,} 个形状的列表，例如 {example}",
        )
        raise must_be("shapes", shapes, rule)
    for shape in read:
        if len(shape) > MAX_RANK or min(shape, default=0) < 0 or prod(shape) > INT64_MAX:
            rule = Text(
                f"at most {MAX_RANK} sizes, none negative, with under 2^63 elements",
                f"至多 {MAX_RANK} 个非负的尺寸，且元素数小于 2^63",
            )
            raise must_be("shapes", shape, rule, subject="shape")
    return sorted(read, key=prod)
