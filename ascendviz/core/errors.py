"""The errors that bad input raises."""

import reprlib
import sys
import traceback
import warnings
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any

from ascendviz.core.text import Text, as_text

_shortened = reprlib.Repr()
_shortened.maxstring = _shortened.maxother = 60
_shortened.maxlist = _shortened.maxtuple = 12


class CaseError(ValueError):
    """Bad input. `field` names the input or attribute at fault."""

    def __init__(self, field: str, message: Text | str) -> None:
        super().__init__(field, message)
        self.field = field
        self.message = as_text(message)

    def __str__(self) -> str:
        return str(self.message)


class UnusableError(CaseError):
    """A file, folder or call that cannot be used at all. The command line exits with 2."""

    @classmethod
    def of(cls, error: CaseError) -> "UnusableError":
        return cls(error.field, error.message)


def warn(message: Text) -> None:
    """Warn at the user's own line, however many of this package's calls lie between."""
    modules = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(sys._getframe()))
    level = next((level for level, name in enumerate(modules, 1) if not name.startswith("ascendviz.")), 1)
    warnings.warn(str(message), stacklevel=level)


def quoted(value: Any) -> str:
    """Repeat a user's value in a message, cut short if it is long."""
    return _shortened.repr(value)


def unknown_name(field: str, kind: Text, name: Any, known: Iterable[str], hint: Text | None = None) -> CaseError:
    """Report a name that is not among `known`. Without a `hint`, suggest the nearest."""
    names = {option.lower(): option for option in known}
    message = Text(f"Unknown {kind.en} {quoted(name)}.", f"未知的{kind.zh} {quoted(name)}。")
    if hint:
        message += Text(" ", "") + hint
    for match in () if hint else get_close_matches(str(name)[:100].lower(), names, n=1, cutoff=0.6):
        message += Text(f" Did you mean {names[match]!r}?", f"是否想用 {names[match]!r}？")
    if listing := ", ".join(names.values()):
        message += Text(f" Known: {listing}.", f"可用：{listing}。")
    return CaseError(field, message)


def missing(op: str, name: str) -> CaseError:
    return CaseError(name, Text(f"{op} needs {name}.", f"{op} 缺少 {name}。"))


def must_be(field: str, value: Any, rule: Text, *, subject: str | None = None) -> CaseError:
    """Report a value and the rule it breaks.

    >>> str(must_be("cores", 0, Text("at least 1", "不小于 1 的数")))
    'cores is 0; it must be at least 1.'
    """
    name, shown = subject or field, quoted(value)
    return CaseError(field, Text(f"{name} is {shown}; it must be {rule.en}.", f"{name} 为 {shown}；应为{rule.zh}。"))


def one_of(field: str, value: Any, choices: Iterable[str], *, subject: str | None = None) -> str:
    """Return `value` if it is among `choices`, else raise."""
    options = tuple(choices)
    if not isinstance(value, str) or value not in options:
        rule = Text(f"one of {', '.join(options)}", f" {'、'.join(options)} 之一")
        raise must_be(field, value, rule, subject=subject)
    return value
