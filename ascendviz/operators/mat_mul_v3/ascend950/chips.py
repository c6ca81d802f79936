"""What the tiling knows of each Ascend 950: its memories and their speeds."""

from typing import NamedTuple

from ascendviz.core.chips import ASCEND_950, CHIPS, DEFAULT_CHIP
from ascendviz.core.errors import CaseError
from ascendviz.core.platform import Platform
from ascendviz.core.text import Text

TOY_CHIP = "Ascend950PR_950z"
L1, L0C, UB = (ASCEND_950.memories[name] for name in ("L1", "L0C", "UB"))
HALF_L0 = ASCEND_950.memories["L0A"] // 2  # L0A and L0B are always double-buffered
SUM_BYTES = 4  # sums are float32
L0C_SUMS = L0C // SUM_BYTES
L2_RATE = 100


class CubeChip(NamedTuple):
    name: str
    cores: int  # cube cores; each is paired with two vector cores
    megahertz: int
    l2_bytes: int
    ddr_rate: int


# The ends of the chips' names, by their MiB of L2 and their ddr_rate.
_MEMORIES = {
    (16, 4): "950z",
    (32, 19): "950x",
    (32, 14): "950y",
    (128, 31): "9579 9589 9599",
    (112, 27): "957b 957bx 957c 958b",
    (96, 23): "957d",
    (128, 80): "9571 9572 9581 9581x 9582 9582x 9591 9592 95A1 95A2",
    (112, 70): "9573 9574 9583 9584",
    (128, 61): "9575 9576 9585 9586 9595 9596",
    (112, 54): "9577 9578 9587 9588",
}
CUBE_CHIPS = {
    name: CubeChip(name, chip.cube_cores, 1800 if chip.cube_cores == 36 else 1650, mebibytes * 2**20, ddr_rate)
    for name, chip in CHIPS.items()
    for (mebibytes, ddr_rate), variants in _MEMORIES.items()
    if chip.family is ASCEND_950 and name.partition("_")[2] in variants.split()
}

_OTHER_FAMILY = Text(
    "{chip} runs other MatMulV3 tiling code, which ascendviz does not have.",
    "{chip} 使用另一套 MatMulV3 切分代码，ascendviz 没有这套切分。",
)
_ALTERED = Text(
    "MatMulV3 cannot take {field}={value}: its tiling also depends on a real chip's clock, L2 and memory speed.",
    "MatMulV3 不接受 {field}={value}：它的切分还取决于真实芯片的频率、L2 和内存速度。",
)
_WHAT_WORKS = Text(
    " Name an Ascend 950 as the chip: {toy} has 4 cube cores, for small examples, and {usual} has 32. All: {names}.",
    "请用 chip 指定一款 Ascend 950：{toy} 有 4 个 Cube 核，适合小例子；{usual} 有 32 个。全部型号：{names}。",
).format(toy=TOY_CHIP, usual=DEFAULT_CHIP, names=", ".join(name.removeprefix("Ascend") for name in CUBE_CHIPS))


def cube_chip(platform: Platform) -> CubeChip:
    if (chip := CUBE_CHIPS.get(platform.chip or DEFAULT_CHIP)) is None:
        raise CaseError("platform", _OTHER_FAMILY.format(chip=platform.chip) + _WHAT_WORKS)
    if platform.is_altered:
        field = "ub_bytes" if platform.cores == 2 * chip.cores else "cores"
        raise CaseError(field, _ALTERED.format(field=field, value=str(getattr(platform, field))) + _WHAT_WORKS)
    return chip
