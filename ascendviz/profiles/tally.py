"""Adds up a table's rows by layer. It is fed piece by piece, and keeps no row."""

import codecs
import io
from array import array
from collections import Counter
from collections.abc import Callable, Sequence
from math import inf
from operator import add, itemgetter
from sys import intern
from typing import NamedTuple

from ascendviz.core.errors import CaseError, UnusableError, must_be
from ascendviz.core.text import Text
from ascendviz.profiles.header import HEADER_WITHIN, TENSOR_COLUMNS, Header, cells_of, header_in
from ascendviz.profiles.tensors import UNKNOWN, TensorCells

MOST_BYTES = 2 * 10**9
MOST_LAYERS = 150_000
MOST_PROBLEMS = 20  # further ones are only counted
PIECE_BYTES = 2**20
COMMUNICATION = "COMMUNICATION"
CORE_UNITS = {"AI_VECTOR_CORE": "vector", "MIX_AIV": "vector", "AI_CORE": "cube", "MIX_AIC": "cube"}
_LONGEST_LINE = 100_000
_MOST_COUNTED = 1000  # calls of a layer whose counters are averaged
_SAMPLES_PER_LAYER = 3
_MOST_REMEMBERED = 20_000  # spellings of cells, so that they are not read again
_LONGEST_MICROSECONDS = 1e12  # a start time that has slipped into the duration's column is larger
_ABSENT = -1  # the place of a column that the table lacks; each row gets an empty cell there

_NO_HEADER = Text(
    "{name} is not a table of kernels: no header in its first {lines} lines names Name, Type and Duration(us). "
    "Give kernel_details.csv or op_summary_*.csv, saved as CSV, or the folder that holds it.",
    "{name} 不是 kernel 明细表：前 {lines} 行中没有包含 Name、Type 和 Duration(us) 的表头。"
    "请给出以 CSV 格式保存的 kernel_details.csv 或 op_summary_*.csv，或其所在的目录。",
)
_SHORTER = Text(" Profile fewer steps, or give one slice.", "请减少采集的 step 数，或只给出一个分片。")
_TOO_LARGE = Text("{name} has {size} bytes, and the limit is 2 GB.", "{name} 有 {size} 字节，而上限为 2 GB。")
_TOO_VARIED = Text(
    "{name} has over {most} distinct layers, which is the limit.", "{name} 中不同的层超过了上限 {most} 个。"
)
_LONG_LINE = Text("The line has over {most} characters.", "该行超过 {most} 个字符。")
_CELL_COUNT = Text(
    "The row has {cells:#cell} and the header {width}.", "该行有 {cells} 个单元格，而表头有 {width} 列。"
)
_NAMELESS = Text("The row has neither a name nor a type.", "该行既没有名称，也没有类型。")


class Problem(NamedTuple):
    file: str
    line: int
    message: Text


class Key(NamedTuple):
    """What the rows of one layer agree in."""

    label: str  # the kernel's name where it has no type, as at level 0
    type: str
    kind: str
    inputs: TensorCells
    outputs: TensorCells


class Dispatch(NamedTuple):
    """What may differ between the calls of a layer."""

    blocks: int  # 0 if not recorded
    mix_blocks: int
    uses_hf32: bool
    is_static: bool


class Sums:
    __slots__ = ("calls", "counted", "name", "ratios", "times")

    def __init__(self, name: str) -> None:
        self.name, self.calls = name, 0
        self.times: dict[Dispatch, float] = {}
        self.counted = 0  # calls whose counters can be trusted
        self.ratios: Sequence[float] = ()  # their sum, for each of the tally's pipes

    def add(self, dispatch: Dispatch, duration: float) -> None:
        self.calls += 1
        self.times[dispatch] = self.times.get(dispatch, 0.0) + duration


def check_size(name: str, size: int) -> None:
    if size > MOST_BYTES:
        raise UnusableError("file", _TOO_LARGE.format(name=name, size=size) + _SHORTER)


class Tally:
    """Call `begin`, `feed` and `end` for each file of one table, and then `finish`."""

    def __init__(self) -> None:
        self.files: list[str] = []
        self.layers: dict[Key, Sums] = {}
        self.pipes: tuple[str, ...] = ()
        self.columns: set[str] = set()
        self.places: set[tuple[str, ...]] = set()  # (device, step)
        self.problems: list[Problem] = []
        self.bad_rows = self.repeats = 0
        self.clocks: list[float] = []  # in MHz, from vector kernels' counters
        self.cube_clocks: list[float] = []  # the clock times the cube cores, from cube kernels' counters
        self._keys: dict[tuple[str, ...], Key] = {}
        self._dispatches: dict[tuple[str, ...], Dispatch] = {}
        self._collectives: Counter[int] = Counter()
        self._on_vector_cores: list[tuple[int, Key, Dispatch, float]] = []

    def begin(self, name: str, encoding: str) -> None:
        self.files.append(name)
        self._decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)("replace"), True)
        self._header: Header | None = None
        self._line, self._rest = 0, ""

    def feed(self, piece: bytes) -> None:
        *lines, rest = (self._rest + self._decoder.decode(piece)).split("\n")
        self._rest = rest[: _LONGEST_LINE + 1]
        self._read(lines)
        if self._header is None and len(rest) > _LONGEST_LINE:
            raise self._no_header()

    def end(self) -> None:
        self._read((self._rest + self._decoder.decode(b"", True)).split("\n"))
        if self._header is None:
            raise self._no_header()

    def finish(self) -> None:
        """Count communication on vector cores, unless the collective's own row already has."""
        for moment, key, dispatch, duration in self._on_vector_cores:
            if self._collectives[moment]:
                self._collectives[moment] -= 1
                self.repeats += 1
            else:
                (self.layers.get(key) or self._new_layer(key, key.label or "AivKernel")).add(dispatch, duration)
        self._keys, self._collectives, self._on_vector_cores = {}, Counter(), []

    def _no_header(self) -> UnusableError:
        return UnusableError("file", _NO_HEADER.format(name=self.files[-1], lines=HEADER_WITHIN))

    def _read(self, lines: list[str]) -> None:
        """Each line is parsed alone, so that a stray quote spoils no other."""
        for line in lines:
            self._line += 1
            if self._header is None:
                self._seek_header(line)
                continue
            try:
                self._add(line, self._header)
            except UnusableError:
                raise
            except CaseError as error:
                self._reject(line, error.message)

    def _seek_header(self, line: str) -> None:
        if header := header_in(line):
            self._adopt(header)
        elif self._line >= HEADER_WITHIN:
            raise self._no_header()

    def _adopt(self, header: Header) -> None:
        def getter(*names: str) -> Callable[[list[str]], tuple[str, ...]]:
            return itemgetter(*(header.places.get(name, _ABSENT) for name in names))

        self._header = header
        self.columns.update(header.places)
        self.pipes = self.pipes or tuple(header.pipes)
        self._has_decimal_commas = header.separator != ","
        self._basics = getter("name", "durationus")
        self._identity = getter("type", "acceleratorcore", *TENSOR_COLUMNS)
        self._dispatch = getter("blockdim", "mixblockdim", "hf32eligible", "opstate")
        self._place, self._moment = getter("deviceid", "stepid"), getter("deviceid", "starttimeus")
        self._clock = getter("aivtotalcycles", "aivtimeus", "aictotalcycles", "cubeutilization")
        self._counters = getter("aicoretimeus", "aivtimeus", *(f"{pipe.replace('_', '')}ratio" for pipe in self.pipes))

    def _reject(self, line: str, message: Text) -> None:
        if not line.strip(' \t,;|"'):
            return
        if "uration" in line.lower() and (header := header_in(line)):  # tables that were joined repeat it
            self._adopt(header)
            return
        self.bad_rows += 1
        if len(self.problems) < MOST_PROBLEMS:
            self.problems.append(Problem(self.files[-1], self._line, message))

    def _add(self, line: str, header: Header) -> None:
        if len(line) > _LONGEST_LINE:
            raise CaseError("row", _LONG_LINE.format(most=_LONGEST_LINE))
        cells = cells_of(line, header.separator)
        if len(cells) != header.width and (len(cells) < header.width or "".join(cells[header.width :]).strip()):
            raise CaseError("row", _CELL_COUNT.format(cells=len(cells), width=header.width))
        cells.append("")
        name, written = self._basics(cells)
        if not 0 <= (duration := self._number(written)) < _LONGEST_MICROSECONDS:
            raise must_be("Duration(us)", written.strip(), Text("a time in microseconds", "以微秒计的时间"))
        dispatch = self._dispatches.get(spelled := self._dispatch(cells)) or self._new_dispatch(spelled)
        key = self._key(name, self._identity(cells))
        if len(self.places) < MOST_LAYERS:
            self.places.add(self._place(cells))
        if key.kind == COMMUNICATION:
            device, start = self._moment(cells)
            moment = hash((device.strip(), start.strip(), key.type, duration))
            if name.strip().endswith("AivKernel"):
                self._on_vector_cores.append((moment, key, dispatch, duration))
                return
            self._collectives[moment] += 1
        sums = self.layers.get(key) or self._new_layer(key, name)
        sums.add(dispatch, duration)
        if sums.counted < _MOST_COUNTED and key.kind in CORE_UNITS:
            self._add_counters(sums, cells, dispatch.blocks, duration)

    def _number(self, cell: str) -> float:
        """Return -inf for what is no number. Where commas do not part the cells, they may be decimal points."""
        try:
            return float(cell.replace(",", ".") if self._has_decimal_commas else cell)
        except ValueError:
            return -inf

    def _new_dispatch(self, cells: tuple[str, ...]) -> Dispatch:
        blocks, mix_blocks, hf32, state = (cell.strip().upper() for cell in cells)
        counts = [0.0 if cell in ("", UNKNOWN) else self._number(cell) for cell in (blocks, mix_blocks)]
        for column, cell, count in zip(("Block Dim", "Mix Block Dim"), cells, counts, strict=False):
            if not (0 <= count < 2**32 and count.is_integer()):
                raise must_be(column, cell.strip(), Text("a whole number", "整数"))
        dispatch = Dispatch(int(counts[0]), int(counts[1]), hf32 == "YES", state == "STATIC")
        if len(self._dispatches) < _MOST_REMEMBERED:
            self._dispatches[cells] = dispatch
        return dispatch

    def _key(self, name: str, cells: tuple[str, ...]) -> Key:
        if not (key := self._keys.get(cells)):
            if len(self._keys) >= _MOST_REMEMBERED:
                self._keys.clear()
            key = self._keys[cells] = _key_of(*cells)
        if key.type:
            return key
        if not (label := name.strip()):
            raise CaseError("row", _NAMELESS)
        return Key(label, *key[1:])

    def _new_layer(self, key: Key, name: str) -> Sums:
        if len(self.layers) >= MOST_LAYERS:
            raise UnusableError("file", _TOO_VARIED.format(name=self.files[-1], most=MOST_LAYERS) + _SHORTER)
        sums = self.layers[key] = Sums(intern(name.strip()))
        return sums

    def _add_counters(self, sums: Sums, cells: list[str], blocks: int, duration: float) -> None:
        """Counters can be wildly wrong, and then they claim more time than the kernel took."""
        try:
            cube_time, vector_time, *ratios = map(float, self._counters(cells))
        except ValueError:
            cube_time, vector_time, *ratios = (max(0.0, self._number(cell)) for cell in self._counters(cells))
        if not (cube_time <= duration >= vector_time):
            return
        if 0 < sum(ratios) <= len(ratios):
            sums.ratios = array("d", map(add, sums.ratios, ratios) if sums.counted else ratios)
            sums.counted += 1
        if sums.calls <= _SAMPLES_PER_LAYER:
            vector_cycles, vector_time, cube_cycles, utilization = map(self._number, self._clock(cells))
            if min(vector_cycles, vector_time, blocks) > 0 >= cube_cycles:
                self.clocks.append(vector_cycles / vector_time / blocks)
            if min(cube_cycles, utilization, duration) > 0:
                self.cube_clocks.append(100 * cube_cycles / utilization / duration)


def _key_of(kernel_type: str, kind: str, *tensors: str) -> Key:
    kernel_type, kind = ("" if cell.strip().upper() == UNKNOWN else cell.strip() for cell in (kernel_type, kind))
    is_communication = kind.upper() in (COMMUNICATION, "HCCL") or (not kind and kernel_type.lower().startswith("hcom"))
    sides = TensorCells.of(kernel_type, *tensors[:3]), TensorCells.of(kernel_type, *tensors[3:])
    return Key("", intern(kernel_type), COMMUNICATION if is_communication else intern(kind.upper()), *sides)
