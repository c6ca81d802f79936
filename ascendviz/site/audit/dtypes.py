"""The dtypes of an operator's inputs and outputs, by its *_def.cpp and by its README."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from ascendviz.site.audit.tables import grid, html_tables

_ALIASES = {
    "FLOAT32": "FLOAT",
    "FP32": "FLOAT",
    "FP16": "FLOAT16",
    "FLOAT_16": "FLOAT16",
    "BFLOAT16": "BF16",
    "FLOAT64": "DOUBLE",
}
_IGNORED = re.compile(r"QU?INT\d+|STRING\w*|MAX|UNDEFINED")  # the last two mark an absent input
_WORD = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_CPP_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*")|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
_TENSOR = re.compile(r'\b(Input|Output)\s*\(\s*"(\w+)"\s*\)([^;]*)')
_DTYPE_LIST = re.compile(r"\bDataType(?:List)?\s*\(([^)]*)")
_CONSTANT = re.compile(r"\b(\w+)\s*(?:\[\w*\]\s*)?(?:=(?!=)|(?=\{[^;{}()]*\}\s*;))([^;]*);")
_MACRO = re.compile(r"#\s*define\s+(\w+)(.*)")
_ROLES = {"Input": "输入", "Output": "输出"}


@dataclass(frozen=True)
class Gap:
    """Dtypes that the definition gives a tensor and the README does not."""

    tensor: str
    missing: tuple[str, ...]
    line: int


@dataclass(frozen=True)
class _Parameter:
    name: str
    role: str
    dtypes: str
    line: int


def gaps(definition: str, readme: str) -> Iterator[Gap]:
    """Compare the two. A README may list more, for AI CPU or aclnn, so only what it lacks counts."""
    parameters = _parameters(readme)
    missing: dict[_Parameter, set[str]] = defaultdict(set)
    for (role, name), dtypes in declared(definition).items():
        rows = [row for row in parameters if row.name == name]
        rows = [row for row in rows if _ROLES[role] in row.role] or rows  # in-place tensors have two rows
        cells = " ".join(row.dtypes for row in rows)
        listed = normalised(_WORD.findall(cells))
        if listed and not re.search("同|一致", cells) and dtypes - listed:
            missing[rows[0]] |= dtypes - listed
    for row, dtypes in missing.items():
        yield Gap(row.name, tuple(sorted(dtypes)), row.line)


def normalised(names: list[str]) -> set[str]:
    """Give each dtype one spelling.

    >>> sorted(normalised(["DT_FLOAT", "fp32", "BFloat16", "QINT8"]))
    ['BF16', 'FLOAT']
    """
    plain = (name.upper().removeprefix("DT_") for name in names)
    return {_ALIASES.get(name, name) for name in plain if not _IGNORED.fullmatch(name)}


def declared(definition: str) -> dict[tuple[str, str], set[str]]:
    """Unite the dtype lists of each ("Input" or "Output", name), over every chip's configuration."""
    source = re.sub(r"\\\r?\n", " ", _CPP_COMMENT.sub(lambda match: match[1] or " ", definition))
    source = re.sub(r"\b\w+\.size\(\)", "0", source)  # a list that lends its length lends no dtypes
    constants: dict[str, list[str]] = defaultdict(list)
    for name, value in _CONSTANT.findall(source) + _MACRO.findall(source):
        constants[name] += _WORD.findall(value)
    tensors: dict[tuple[str, str], set[str]] = defaultdict(set)
    for role, name, calls in _TENSOR.findall(source):
        for argument in _DTYPE_LIST.findall(calls):
            tensors[role, name] |= _followed(argument, constants)
    return tensors


def _followed(argument: str, constants: dict[str, list[str]]) -> set[str]:
    # In `generator.GetSequence("xTypes")` the generator knows every list; only the argument says which.
    pending, seen = _WORD.findall(argument), set()
    if chosen := re.search(r'"(\w+)"', argument):
        pending = [chosen[1]]
    while pending:
        if (word := pending.pop()) not in seen:
            seen.add(word)
            pending += constants.get(word, [])
    return normalised([word for word in seen if word.startswith("DT_") and word not in constants])


def _parameters(readme: str) -> list[_Parameter]:
    for table in html_tables(readme):
        header, *rows = grid(table) or [[]]
        name, role, dtypes = (_column(header, title) for title in ("参数", "输入", "数据类型"))
        if name is None:
            continue
        if dtypes is None:
            return []
        return [
            _Parameter(_name(row[name]), "" if role is None else row[role], row[dtypes], line.number)
            for row, line in zip(rows, table[1:], strict=True)
        ]
    return []


def _column(header: list[str], title: str) -> int | None:
    return next((index for index, cell in enumerate(header) if title in cell), None)


def _name(cell: str) -> str:
    """Drop a remark such as "(output)"."""
    return re.split(r"[(（]", cell)[0].strip(" `")
