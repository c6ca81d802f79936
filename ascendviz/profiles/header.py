"""The cells of a profiler's table, and its columns under the names that torch_npu and msprof have given them."""

import csv
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

HEADER_WITHIN = 100  # lines
TENSOR_COLUMNS = tuple(f"{side}{what}" for side in ("input", "output") for what in ("shapes", "datatypes", "formats"))
_SEPARATORS = ",;\t|"
_LONGEST_REMEMBERED = 2000  # characters
_SYNONYMS = {
    "opname": "name",
    "optype": "type",
    "tasktype": "acceleratorcore",
    "taskstarttimeus": "starttimeus",
    "taskdurationus": "durationus",
    "blocknum": "blockdim",
    "mixblocknum": "mixblockdim",
}
_RATIO = re.compile(r"(ai[cv])?(mte[123]|vec|mac|scalar|fixpipe)ratio")


class Header(NamedTuple):
    separator: str
    width: int
    places: Mapping[str, int]  # by the column's letters and digits alone, in torch_npu's first spelling
    is_msprof: bool

    @property
    def pipes(self) -> dict[str, int]:
        """The place of each pipe's ratio, by a name such as "aiv_mte2"."""
        matches = ((_RATIO.fullmatch(name), place) for name, place in self.places.items())
        return {"_".join(filter(None, match.groups())): place for match, place in matches if match}


def cells_of(line: str, separator: str) -> list[str]:
    """Split one line. Only the shapes are quoted, and they recur, so the slow CSV reader seldom has to run.

    >>> cells_of('a,"1,2",b,"3",c', ",")
    ['a', '1,2', 'b', '3', 'c']
    """
    if (first := line.find('"')) < 0:
        return line.split(separator)
    start, end = line.rfind(separator, 0, first) + 1, line.find(separator, line.rfind('"'))
    if not start or end < 0 or end - start > _LONGEST_REMEMBERED:
        return _parsed(line, separator)
    return [
        *line[: start - 1].split(separator),
        *_remembered(line[start:end], separator),
        *line[end + 1 :].split(separator),
    ]


def _parsed(text: str, separator: str) -> list[str]:
    return next(csv.reader((text,), delimiter=separator, skipinitialspace=True))


_remembered = lru_cache(4096)(_parsed)


def header_in(line: str) -> Header | None:
    """Read a line that names a kernel's name, type and duration.

    >>> header_in("Op Name;OP Type;Task Duration(us)")[:3]
    (';', 3, {'name': 0, 'type': 1, 'durationus': 2})
    """
    for separator in _SEPARATORS if len(line) < csv.field_size_limit() else "":
        cells = _parsed(line, separator)
        letters = [re.sub(r"[^a-z0-9]", "", re.sub("[µμ]", "u", cell.lower())) for cell in cells]
        names = [_SYNONYMS.get(name, name) for name in letters]
        if {"name", "type", "durationus"} <= set(names):
            places = {name: names.index(name) for name in names if name}
            return Header(separator, max(places.values()) + 1, places, "opname" in letters)
    return None
