"""A framework's table: its operators, with the figures that were measured by compiling CANN's own code."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

from ascendviz.core.operator import Counterparts
from ascendviz.core.text import Text

FAMILIES = ("950",)
PLAIN = "plain"


class Row(NamedTuple):
    """One compiled graph of an operator."""

    variant: str
    dtypes: tuple[str, ...]  # one for each of `Member.tensor_inputs`
    out_dtype: str
    figures: Mapping[str, int]  # the other columns, by name


@dataclass(frozen=True, kw_only=True, eq=False)
class Member:
    """An operator of a framework. In the table, words are [English, Chinese], and "common" holds for every entry."""

    framework: str
    name: str
    ir_name: str = ""  # where it is not the name
    repo: str
    folder: str  # in CANN, such as "activation/gelu"
    summary: Text
    formula: Text
    inputs: list[str]
    optional_inputs: list[str] = field(default_factory=list)
    list_inputs: Mapping[str, list[str]] = field(default_factory=dict)  # the dtypes of inputs such as axes
    output: str
    attrs: Mapping[str, Any]  # the defaults, whose types are the attributes'; None is a required float
    choices: Mapping[str, list[str]] = field(default_factory=dict)  # of string attributes
    about: Mapping[str, Text] = field(default_factory=dict)  # inputs and attributes that need words of their own
    counterparts: Counterparts  # from "torch", "aclnn" and "difference"
    op_list: Mapping[str, Any] | None  # None: it has no row there
    products: list[str] | None  # None: its README has no table
    example: Mapping[str, Any] = field(default_factory=dict)  # attributes for the presets that every member gets
    # The settings that select each variant but the default. An optional input is given as true.
    variants: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    domain: Mapping[str, list[float]] = field(default_factory=dict)  # the lowest and highest sample of some inputs
    presets: list[dict[str, Any]] = field(default_factory=list)  # its own, with the fields of `Preset`
    rows: list[list[Any]]  # as in the table; `graphs` gives them by name
    columns: list[str]
    own: Mapping[str, Any]  # every other field, which only its framework reads

    @property
    def category(self) -> str:
        return self.folder.partition("/")[0]

    @property
    def function_name(self) -> str:
        return self.folder.rpartition("/")[2]

    @cached_property
    def tensor_inputs(self) -> tuple[str, ...]:
        return tuple(name for name in (*self.inputs, *self.optional_inputs) if name not in self.list_inputs)

    @cached_property
    def graphs(self) -> tuple[Row, ...]:
        return tuple(self._named(dict(zip(self.columns, cells, strict=True))) for cells in self.rows)

    def _named(self, cells: dict[str, Any]) -> Row:
        dtype = cells.pop("dtype")
        dtypes = (dtype,) * len(self.tensor_inputs) if isinstance(dtype, str) else tuple(dtype)
        return Row(cells.pop("variant", PLAIN), dtypes, cells.pop("out_dtype"), cells)

    def dtypes_of(self, name: str) -> tuple[str, ...]:
        """Return the dtypes that an input has in any row."""
        place = self.tensor_inputs.index(name)
        return tuple(dict.fromkeys(row.dtypes[place] for row in self.graphs))

    def __repr__(self) -> str:
        return f"<Member {self.name} of {self.framework}>"


def words(written: str | list[str]) -> Text:
    return Text(written, written) if isinstance(written, str) else Text(*written)


@cache
def members(framework: str) -> tuple[Member, ...]:
    """Read a framework's table.

    >>> members("elementwise")[0].dtypes_of("x")[:3]
    ('float16', 'bfloat16', 'float32')
    """
    return tuple(_members(framework, json.loads(Path(__file__).with_name(f"{framework}.json").read_bytes())))


def _members(framework: str, table: dict[str, Any]) -> Iterator[Member]:
    common, shared = table["common"], {item.name for item in fields(Member)}
    for written in table["operators"]:
        entry = {**common, **written, "framework": framework, "columns": table["columns"]}
        about = common.get("about", {}) | written.get("about", {})
        entry["about"] = {name: words(text) for name, text in about.items()}
        entry["summary"], entry["formula"] = words(entry["summary"]), words(entry["formula"])
        difference = words(entry.pop("difference")) if "difference" in entry else None
        entry["counterparts"] = Counterparts(tuple(entry.pop("torch")), tuple(entry.pop("aclnn")), difference)
        own = {name: entry.pop(name) for name in entry.keys() - shared}
        yield Member(**entry, own=own)
