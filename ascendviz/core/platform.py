"""Chips, as far as tiling sees them: a count of vector cores and the size of each one's UB."""

from dataclasses import dataclass
from typing import Any, Self

from ascendviz.core.errors import must_be, unknown_name
from ascendviz.core.parsing import integer, mapping
from ascendviz.core.text import Text

DEFAULT_CHIP = "Ascend950PR_9589"
MAX_CORES = 65_536
MAX_UB_BYTES = 2**40

# Name prefix, UB bytes, and the variants by their number of cores that run vector kernels.
_FAMILIES: tuple[tuple[str, int, dict[int, str]], ...] = (
    ("950PR_", 253_952, {8: "950z", 56: "9579 957b 957bx 957c 957d", 64: "9589 958b", 72: "9599"}),
    (
        "950DT_",
        253_952,
        {
            16: "950x 950y",
            56: "9571 9572 9573 9574 9575 9576 9577 9578",
            64: "9581 9581x 9582 9582x 9583 9584 9585 9586 9587 9588",
            72: "9591 9592 95A1 95A2 9595 9596",
        },
    ),
    ("910_", 196_608, {40: "9362 9363 9372", 48: "9381 9382 9391 9392"}),
    ("910B", 196_608, {40: "3 4 4-1", 48: "1 2 2C"}),
    ("310P", 262_144, {7: "3 5 7", 8: "1"}),
    ("910", 262_144, {30: "B ProB", 32: "A PremiumA ProA"}),
)
CHIPS = {
    f"Ascend{prefix}{variant}": (cores, ub_bytes)
    for prefix, ub_bytes, variants in _FAMILIES
    for cores, names in variants.items()
    for variant in names.split()
}
_BY_LOWER_NAME = {name.lower(): name for name in CHIPS}


@dataclass(frozen=True)
class Platform:
    """A core count and a UB size. `chip` is the name they came from, if any."""

    cores: int = CHIPS[DEFAULT_CHIP][0]
    ub_bytes: int = CHIPS[DEFAULT_CHIP][1]
    chip: str | None = None

    def __post_init__(self) -> None:
        for name, most in (("cores", MAX_CORES), ("ub_bytes", MAX_UB_BYTES)):
            number = integer(name, getattr(self, name))
            if not 1 <= number <= most:
                raise must_be(name, number, Text(f"from 1 to {most:,}", f" 1 到 {most:,} 之间的数"))
            object.__setattr__(self, name, number)

    @classmethod
    def of(cls, description: Any = None) -> Self:
        """Read a chip name, or a mapping with any of `chip`, `cores` and `ub_bytes`.

        >>> Platform.of("950PR_9579").cores, Platform.of({"cores": 4}).ub_bytes
        (56, 253952)
        """
        if isinstance(description, cls):
            return description
        if description is None or isinstance(description, str):
            description = {"chip": DEFAULT_CHIP if description is None else description}
        given = mapping("platform", description, ("chip", "cores", "ub_bytes"))
        chip = None if given.get("chip") is None else _chip_name(given["chip"])
        cores, ub_bytes = CHIPS[chip or DEFAULT_CHIP]
        return cls(given.get("cores", cores), given.get("ub_bytes", ub_bytes), chip)

    def to_json(self) -> str | dict[str, Any]:
        numbers = {"cores": self.cores, "ub_bytes": self.ub_bytes}
        if self.chip is None:
            return numbers
        return self.chip if CHIPS.get(self.chip) == (self.cores, self.ub_bytes) else {"chip": self.chip, **numbers}

    @property
    def is_950(self) -> bool:
        """Bare numbers count as a 950 of that size."""
        return self.chip is None or self.chip.startswith("Ascend950")

    def describe(self) -> Text:
        cores = f"{self.cores} core{'s' * (self.cores > 1)}"
        numbers = Text(f"{cores}, UB {self.ub_bytes:,} B", f"{self.cores} 核，UB {self.ub_bytes:,} B")
        return numbers if self.chip is None else f"{self.chip} · " + numbers


def _chip_name(name: Any) -> str:
    key = "ascend" + str(name).lower().replace(" ", "").removeprefix("ascend")
    if key in _BY_LOWER_NAME:
        return _BY_LOWER_NAME[key]
    variants = [chip for lower, chip in _BY_LOWER_NAME.items() if lower.startswith(key)]
    raise unknown_name("platform", Text("chip", "芯片"), name, variants or CHIPS)
