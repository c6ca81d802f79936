"""What a case runs on: a chip, perhaps with another number of cores or another size of UB."""

from dataclasses import dataclass
from typing import Any, Self

from ascendviz.core.chips import CHIPS, DEFAULT_CHIP, Chip, Family, chip_name
from ascendviz.core.errors import must_be
from ascendviz.core.parsing import integer, mapping
from ascendviz.core.text import Text, counted

MAX_CORES = 65_536
MAX_UB_BYTES = 2**40
CORE = Text("core", "核")
CORE_KINDS = {"cube": Text("cube core", "Cube 核"), "vector": Text("vector core", "Vector 核")}


@dataclass(frozen=True, init=False)
class Platform:
    """A number of vector cores and a UB size, which default to those of `chip`. Without a chip, it is a 950.

    >>> Platform(chip="910B3")
    Platform(cores=40, ub_bytes=196608, chip='Ascend910B3')
    """

    cores: int
    ub_bytes: int
    chip: str | None

    _INTERNAL = ("is_altered", "reported_ub_bytes")  # left out of the reference, so they may change

    def __init__(self, cores: int | None = None, ub_bytes: int | None = None, chip: str | None = None) -> None:
        object.__setattr__(self, "chip", None if chip is None else chip_name(chip))
        for name, given, own, most in (
            ("cores", cores, self._model.cores, MAX_CORES),
            ("ub_bytes", ub_bytes, self.family.memories["UB"], MAX_UB_BYTES),
        ):
            number = own if given is None else integer(name, given)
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
        if description is None or isinstance(description, str | int):
            return cls(chip=DEFAULT_CHIP if description is None else str(description))
        return cls(**mapping("platform", description, ("chip", "cores", "ub_bytes")))

    def to_json(self) -> str | dict[str, Any]:
        numbers = {"cores": self.cores, "ub_bytes": self.ub_bytes}
        if self.chip is None:
            return numbers
        return {"chip": self.chip, **numbers} if self.is_altered else self.chip

    @property
    def _model(self) -> Chip:
        return CHIPS[self.chip or DEFAULT_CHIP]

    @property
    def family(self) -> Family:
        return self._model.family

    @property
    def is_altered(self) -> bool:
        """Its numbers are not those of its chip or, without one, of the default chip."""
        return (self.cores, self.ub_bytes) != (self._model.cores, self.family.memories["UB"])

    @property
    def is_950(self) -> bool:
        """Bare numbers count as a 950 of that size."""
        return self.family.name == "950"

    @property
    def cube_cores(self) -> int:
        """The chip's own, scaled with `cores` where that is overridden."""
        return max(1, self._model.cube_cores * self.cores // self._model.cores)

    @property
    def memories(self) -> dict[str, int]:
        """The bytes of each memory on one core: UB and, where they are known, L1, L0A, L0B, L0C and BT."""
        return {**self.family.memories, "UB": self.ub_bytes}

    @property
    def reported_ub_bytes(self) -> int:
        """The size of UB as tiling code is told it."""
        return self.ub_bytes - self.family.ub_kept

    def describe(self, *, with_cube: bool = False) -> Text:
        name = f"{self.chip} · " if self.chip else ""
        if with_cube:
            both = Text("{cube:#cube core}, {vector:#vector core}", "{cube} 个 Cube 核，{vector} 个 Vector 核")
            return name + both.format(cube=self.cube_cores, vector=self.cores)
        ub = f"UB {self.ub_bytes:,} B"
        return Text(f"{name}{counted(self.cores, 'core')}, {ub}", f"{name}{self.cores} 核，{ub}")


def count_of_cores(number: int, noun: Text) -> Text:
    """Count cores of some kind.

    >>> count_of_cores(4, CORE).zh, count_of_cores(4, CORE_KINDS["cube"]).zh, count_of_cores(1, CORE).en
    ('4 个核', '4 个 Cube 核', '1 core')
    """
    return Text(counted(number, noun.en), f"{number:,} 个{' ' * noun.zh[0].isascii()}{noun.zh}")
