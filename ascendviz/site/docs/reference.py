"""The reference page's tables and entries, read from the code itself."""

import inspect
import logging
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from functools import cache, cached_property
from importlib import import_module
from typing import Any

from ascendviz.core.chips import CHIPS, FAMILY_NAMES, Chip
from ascendviz.core.text import Text
from ascendviz.site.docs.operator_tables import plain, table

_log = logging.getLogger("mkdocs.ascendviz")


def chips() -> str:
    groups: dict[Chip, list[str]] = {}
    for name, chip in CHIPS.items():
        groups.setdefault(chip, []).append(name.removeprefix("Ascend"))
    rows = (
        [plain(family.title), str(cores), str(cube_cores), f"{family.memories['UB']:,}", plain(", ".join(names))]
        for (family, cores, cube_cores), names in groups.items()
    )
    headings = ("Family", "系列"), ("Vector cores", "Vector 核"), ("Cube cores", "Cube 核"), ("UB bytes", "UB 字节数")
    short = ([plain(", ".join(names)), chip] for chip, names in FAMILY_NAMES.items())
    return "\n\n".join(
        [
            table([*(Text(*heading) for heading in headings), Text("Chips", "芯片")], rows),
            table([Text("A family's name", "系列名称"), Text("Stands for", "代表的型号")], short),
        ]
    )


def python() -> str:
    return "\n\n".join(_entries("av", import_module("ascendviz")))


def ops() -> str:
    module = import_module("ascendviz.ops")
    return "\n\n".join([_as_markdown(module.__doc__ or ""), *_entries("av.ops", module)])


def commands() -> str:
    """Each command's help. The settings, which several commands share, are given once."""
    parts, shared = [], []
    for name in re.findall(r"^ {4}(\w+)\s", _help(), re.MULTILINE):
        usage, *sections = _help(name).strip().split("\n\n")
        text, heading, settings = "\n\n".join(sections).partition("\n\nsettings:")
        flags = re.findall(r"^  (--[\w-]+)", settings, re.MULTILINE)
        usage = " ".join(usage.split())
        for flag in flags:
            usage = re.sub(rf" \[{flag} \[?\w+\]?\]", " [settings]" if flag == flags[0] else "", usage)
        parts.append(f"### ascendviz {name}\n\n```{{ .text .av-wrapped }}\n{usage}\n\n{text}\n```")
        shared.append((heading + settings).strip())
    title = Text("Settings", "用例参数")
    return "\n\n".join([*parts, *(f"### {title}\n\n```text\n{text}\n```" for text in dict.fromkeys(shared) if text)])


@cache
def _help(*words: str) -> str:
    command = [sys.executable, "-m", "ascendviz", *words, "--help"]
    settings = os.environ | {"COLUMNS": "110", "NO_COLOR": "1", "ASCENDVIZ_LANG": "en", "PYTHONUTF8": "1"}
    done = subprocess.run(command, capture_output=True, encoding="utf-8", env=settings)
    if done.returncode:
        _log.warning("`ascendviz %s --help` failed: %s", " ".join(words), done.stderr)
    return done.stdout


def _entries(prefix: str, module: Any) -> Iterator[str]:
    public = {name: thing for name in module.__all__ if not inspect.ismodule(thing := getattr(module, name))}
    names = sorted(public, key=lambda name: (inspect.isclass(public[name]), name))
    # An example calls a function by the name that it has in its own module.
    as_called = {thing.__name__: f"{prefix}.{name}" for name, thing in public.items()}
    yield " · ".join(f"[{name}](#{prefix}.{name})" for name in names)
    for name in names:
        thing = public[name]
        yield f"### {prefix}.{name} {{ #{prefix}.{name} }}"
        if inspect.isfunction(thing):
            yield f"```{{ .python .av-wrapped }}\n{prefix}.{name}{_signature(thing)}\n```"
        words, prompt, example = (inspect.getdoc(thing) or "").partition(">>>")
        yield _as_markdown(words)
        if example:
            example = re.sub(r"(?<![.\w])\w+(?=\()", lambda call: as_called.get(call[0], call[0]), example)
            yield f"```pycon\n{prompt}{example}\n```"
        if inspect.isclass(thing):
            yield "\n".join(_members(thing))


def _members(kind: type) -> Iterator[str]:
    if fields := [name for name in getattr(kind, "__dataclass_fields__", ()) if not name.startswith("_")]:
        yield f"- {Text('Fields: ', '字段：')}" + ", ".join(f"`{name}`" for name in fields)
    for name, member in vars(kind).items():
        is_value = isinstance(member, property | cached_property)
        if not name.startswith("_") and (is_value or inspect.isroutine(member)):
            call = name if is_value else name + _signature(getattr(kind, name))
            summary = _as_markdown(" ".join((member.__doc__ or "").split(">>>")[0].split()))
            yield f"- `{call}`" + f": {summary}" * bool(summary)


def _signature(function: Any) -> str:
    """Without the annotations, which would bury the names."""
    given = inspect.signature(function).parameters.values()
    bare = [parameter.replace(annotation=parameter.empty) for parameter in given if parameter.name != "self"]
    return str(inspect.Signature(bare))


def _as_markdown(words: str) -> str:
    """Docstrings use backticks and no other markup."""
    return re.sub(r"(`[^`]*`)|([*\[<])", lambda match: match[1] or f"&#{ord(match[2])};", words)
