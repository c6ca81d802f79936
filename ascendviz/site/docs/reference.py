"""The reference page's tables and entries, read from the code itself.

Docstrings and the commands' help are English. reference.zh.toml has their Chinese, by the name of what they describe.
"""

import argparse
import inspect
import re
import tomllib
from collections.abc import Iterator
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

from ascendviz.core.chips import CHIPS, FAMILY_NAMES, Chip
from ascendviz.core.text import Text, language
from ascendviz.operators.registry import operators
from ascendviz.scenes.controls import controls_of
from ascendviz.site.docs.operator_tables import code, plain, table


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
    return "\n\n".join([_words("av.ops", module.__doc__), *_entries("av.ops", module)])


def commands() -> str:
    """Each command's arguments. The settings, which several commands share, are given once."""
    summaries = import_module("ascendviz.cli").COMMANDS
    return "\n\n".join([*(part for name in summaries for part in _command(name, summaries[name])), *_settings()])


def _command(name: str, summary: str) -> Iterator[str]:
    title = f"ascendviz {name}"
    parser = argparse.ArgumentParser(title, add_help=False)
    import_module(f"ascendviz.commands.{name}").configure(parser)
    own = [action for group in parser._action_groups if group.title != "settings" for action in group._group_actions]
    usage = [_spelling(action) for action in own if action.required or not action.option_strings]
    usage += [f"[{Text('settings', '用例参数')}]"] * (len(own) < len(parser._actions))
    yield f"### {title}"
    yield f"```{{ .text .av-wrapped }}\n{title} {' '.join(usage)} [{Text('options', '选项')}]\n```"
    yield _words(title, f"{summary[0].upper()}{summary[1:]}.")
    rows = ([code(_spelling(action)), _argument_words(title, action)] for action in own)
    yield table([Text("Argument", "参数"), Text("Meaning", "含义")], rows, "cards av-arguments")
    if parser.epilog and parser.formatter_class is argparse.HelpFormatter:  # a preformatted one has a page of its own
        yield _words(f"{title} epilog", parser.epilog)


def _spelling(action: argparse.Action) -> str:
    value = str(action.metavar or action.dest.upper()) + " ..." * (action.nargs in ("+", "*"))
    if not action.option_strings:
        return value if action.required else f"[{value}]"
    return action.option_strings[0] + f" {value}" * (action.nargs != 0)


def _argument_words(command: str, action: argparse.Action) -> str:
    name = action.option_strings[-1] if action.option_strings else str(action.metavar or action.dest)
    key = f"{command} {name}" if f"{command} {name}" in _chinese() else name
    choices = " ".join(code(str(choice)) for choice in action.choices or ())
    return f"{choices} {plain(_translated(key, action.help))}".strip()


def _settings() -> Iterator[str]:
    labels: dict[str, dict[str, None]] = {}
    for operator in operators():
        for setting in () if operator.framework else controls_of(operator):
            labels.setdefault(setting.name, {})[str(setting.label)] = None
    rows = ([code("--" + name.replace("_", "-")), plain(" · ".join(words))] for name, words in labels.items())
    yield f"### {Text('Settings', '用例参数')}"
    yield str(
        Text(
            "These are the keywords of the short form. With a file, they change each of its cases. "
            "For an operator of a framework, ask for its own: `ascendviz plan Gelu --help`.",
            "即简写形式的各个关键字。与文件一起使用时，它们会修改其中的每个用例。"
            "框架算子的关键字可以这样查看：`ascendviz plan Gelu --help`。",
        )
    )
    yield table([Text("Option", "选项"), Text("Meaning", "含义")], rows, "cards av-arguments")


@cache
def _chinese() -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_name("reference.zh.toml").read_text("utf-8"))


def _translated(name: str, english: str | None) -> str:
    """A Chinese page leaves out what is not translated yet, and a test names it."""
    if not english or language() == "en":
        return english or ""
    return _chinese().get(name, "")


def _words(name: str, english: str | None) -> str:
    return _as_markdown(_translated(name, english and english.strip()))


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
        yield _words(f"{prefix}.{name}", words)
        if example:
            example = re.sub(r"(?<![.\w])\w+(?=\()", lambda call: as_called.get(call[0], call[0]), example)
            yield f"```pycon\n{prompt}{example}\n```"
        if inspect.isclass(thing):
            yield "\n".join(_members(f"{prefix}.{name}", thing))


def _members(title: str, kind: type) -> Iterator[str]:
    def is_listed(name: str) -> bool:
        return not name.startswith("_") and name not in getattr(kind, "_INTERNAL", ())

    if fields := list(filter(is_listed, getattr(kind, "__dataclass_fields__", ()))):
        yield f"- {Text('Fields: ', '字段：')}" + ", ".join(f"`{name}`" for name in fields)
    for name, member in vars(kind).items():
        is_value = isinstance(member, property | cached_property)
        if is_listed(name) and (is_value or inspect.isroutine(member)):
            call = name if is_value else name + _signature(getattr(kind, name))
            summary = _words(f"{title}.{name}", " ".join((member.__doc__ or "").split(">>>")[0].split()))
            yield f"- `{call}`" + f"{Text(': ', '：')}{summary}" * bool(summary)


def _signature(function: Any) -> str:
    """Without the annotations, which would bury the names."""
    given = inspect.signature(function).parameters.values()
    bare = [parameter.replace(annotation=parameter.empty) for parameter in given if parameter.name != "self"]
    return str(inspect.Signature(bare))


def _as_markdown(words: str) -> str:
    """Docstrings use backticks and no other markup."""
    return re.sub(r"(`[^`]*`)|([*\[<])", lambda match: match[1] or f"&#{ord(match[2])};", words)
