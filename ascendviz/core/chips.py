"""The chips, their families, and the names that people call them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ascendviz.core.errors import unknown_name, warn
from ascendviz.core.parsing import typed
from ascendviz.core.text import Text

DEFAULT_CHIP = "Ascend950PR_9589"


@dataclass(frozen=True)
class Family:
    """Chips that run the same tiling code, and differ in their number of cores."""

    name: str
    title: Text
    memories: Mapping[str, int] = field(hash=False)  # bytes on each core
    ub_kept: int = 0  # bytes of UB that CANN's platform layer never reports to a tiling
    register_bytes: int = 256  # what one vector instruction handles
    workspace_bytes: int = 16 * 2**20  # the system's own, which most tilings ask for


_ATLAS_MEMORIES = {"UB": 196_608, "L1": 524_288, "L0A": 65_536, "L0B": 65_536, "L0C": 131_072, "BT": 1024}

ASCEND_950 = Family(
    "950",
    Text("Ascend 950", "Ascend 950"),
    {"UB": 253_952, "L1": 524_288, "L0A": 65_536, "L0B": 65_536, "L0C": 262_144, "BT": 4096},
)
ATLAS_A3 = Family("A3", Text("Atlas A3", "Atlas A3"), _ATLAS_MEMORIES, ub_kept=256)
ATLAS_A2 = Family("A2", Text("Atlas A2", "Atlas A2"), _ATLAS_MEMORIES, ub_kept=256)
ASCEND_310P = Family("310P", Text("Ascend 310P", "Ascend 310P"), {"UB": 262_144})
ASCEND_910 = Family("910", Text("first-generation Ascend 910", "第一代 Ascend 910"), {"UB": 262_144})
FAMILIES = (ASCEND_950, ATLAS_A3, ATLAS_A2, ASCEND_310P, ASCEND_910)


class Chip(NamedTuple):
    family: Family
    cores: int  # those that run vector kernels
    cube_cores: int


# A family, the start of its names, and their ends by (vector cores, cube cores).
_VARIANTS: tuple[tuple[Family, str, dict[tuple[int, int], str]], ...] = (
    (
        ASCEND_950,
        "950PR_",
        {(8, 4): "950z", (56, 28): "9579 957b 957bx 957c 957d", (64, 32): "9589 958b", (72, 36): "9599"},
    ),
    (
        ASCEND_950,
        "950DT_",
        {
            (16, 8): "950x 950y",
            (56, 28): "9571 9572 9573 9574 9575 9576 9577 9578",
            (64, 32): "9581 9581x 9582 9582x 9583 9584 9585 9586 9587 9588",
            (72, 36): "9591 9592 95A1 95A2 9595 9596",
        },
    ),
    (ATLAS_A3, "910_", {(40, 20): "9362 9363 9372", (48, 24): "9381 9382 9391 9392"}),
    (ATLAS_A2, "910B", {(40, 20): "3 4 4-1", (48, 24): "1 2 2C"}),
    (ASCEND_310P, "310P", {(7, 8): "3 5 7", (8, 10): "1"}),
    (ASCEND_910, "910", {(30, 30): "B ProB", (32, 32): "A PremiumA ProA"}),
)
CHIPS = {
    f"Ascend{prefix}{variant}": Chip(family, *cores)
    for family, prefix, variants in _VARIANTS
    for cores, names in variants.items()
    for variant in names.split()
}
# A family's name does not fix the number of cores, so each stands for one variant.
FAMILY_NAMES = {
    DEFAULT_CHIP: ("950", "950PR", "910_95", "A5"),
    "Ascend950DT_9581": ("950DT",),
    "Ascend910_9391": ("A3", "910C", "910_93"),
    "Ascend910B1": ("A2",),
    "Ascend310P3": ("310P",),
    "Ascend910A": ("910",),
}

AMBIGUOUS_CHIP = "Ascend910B"
AMBIGUITY = Text(
    "Ascend910B is the first-generation 910, with 30 cores. For an Atlas A2, name its variant: "
    "910B1, 910B2, 910B3 or 910B4.",
    "Ascend910B 是第一代 910，有 30 个核。如果指 Atlas A2，请写明型号：910B1、910B2、910B3 或 910B4。",
)


def _key(name: Any) -> str:
    letters = typed(str(name)).lower().translate(str.maketrans("", "", " _-"))
    return letters.removeprefix("ascend").removeprefix("atlas").removeprefix("昇腾")


_BY_KEY = {_key(name): chip for chip in CHIPS for name in (chip, *FAMILY_NAMES.get(chip, ()))}


def chip_name(name: Any) -> str:
    """Return the full name of the chip that is meant.

    >>> chip_name("910b3"), chip_name("Atlas A2"), chip_name(950)
    ('Ascend910B3', 'Ascend910B1', 'Ascend950PR_9589')
    """
    if (chip := _BY_KEY.get(key := _key(name))) is None:
        variants = [chip for chip in CHIPS if _key(chip).startswith(key)]
        raise unknown_name("platform", Text("chip", "芯片"), name, variants or CHIPS)
    if chip == AMBIGUOUS_CHIP:
        warn(AMBIGUITY)
    return chip
