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

from ascendviz.core.platform import CHIPS
from ascendviz.core.text import Text
from ascendviz.site.docs.operator_tables import plain, table

_log = logging.getLogger("mkdocs.ascendviz")


def chips() -> str:
    names: dict[tuple[str, int, int], list[str]] = {}
    for name, (cores, ub_bytes) in CHIPS.items():
        names.setdefault((name[: len("Ascend950")], cores, ub_bytes), []).append(name.removeprefix("Ascend"))
    rows = (
        [str(cores), f"{ub_bytes:,}", plain(", ".join(group))] for (_, cores, ub_bytes), group in sorted(names.items())
    )
    return table([Text("Cores", "核数"), Text("UB bytes", "UB 字节数"), Text("Chips", "芯片")], rows)


def python() -> str:
    return "\n\n".join(_entries("av", import_module("ascendviz")))


def ops() -> str:
    module = import_module("ascendviz.ops")
    return "\n\n".join([_prose(module), *_entries("av.ops", module)])


def commands() -> str:
    names = re.findall(r"^ {4}(\w+)\s", _help(), re.MULTILINE)
    return "\n\n".join(f"### ascendviz {name}\n\n```text\n{_help(name)}```" for name in names)


@cache
def _help(*words: str) -> str:
    command = [sys.executable, "-m", "ascendviz", *words, "--help"]
    settings = os.environ | {"COLUMNS": "110", "NO_COLOR": "1", "ASCENDVIZ_LANG": "en", "PYTHONUTF8": "1"}
    done = subprocess.run(command, capture_output=True, encoding="utf-8", env=settings)
    if done.returncode:
        _log.warning("`ascendviz %s --help` failed: %s", " ".join(words), done.stderr)
    return done.stdout


def _entries(prefix: str, module: Any) -> Iterator[str]:
    public = {name: getattr(module, name) for name in module.__all__}
    for name in sorted(public, key=lambda name: (inspect.isclass(public[name]), name)):
        thing = public[name]
        if inspect.ismodule(thing):
            continue
        yield f"### {prefix}.{name}"
        if inspect.isfunction(thing):
            yield f"```python\n{prefix}.{name}{_signature(thing)}\n```"
        yield _prose(thing)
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


def _prose(thing: Any) -> str:
    words, prompt, example = (inspect.getdoc(thing) or "").partition(">>>")
    return _as_markdown(words) + f"```pycon\n{prompt}{example}\n```" * bool(prompt)


def _as_markdown(words: str) -> str:
    """Docstrings use backticks and no other markup."""
    return re.sub(r"(`[^`]*`)|([*\[<])", lambda match: match[1] or f"&#{ord(match[2])};", words)
