"""Calling a learner's function, which may raise, print a great deal, or never return."""

import os
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from pathlib import Path
from types import FrameType
from typing import Any, Literal

from ascendviz.core.errors import quoted
from ascendviz.core.text import Text

MOST_LINES = 3_000_000  # of Python in one call: about a second
_LONGEST_MESSAGE = 300


class Mistake(Exception):
    """A call that gave no answer that can be judged."""

    def __init__(
        self, kind: Literal["error", "wrong_type", "endless", "too_many_tiles", "launch_limit"], message: Text
    ) -> None:
        super().__init__(kind, message)
        self.kind, self.message = kind, message


class _Runaway(BaseException):
    """Not an Exception, so that the function's own `except` lets it through."""


@contextmanager
def guarded(function: Callable[..., Any]) -> Iterator[None]:
    """Turn whatever goes wrong in the block into a Mistake, and stop it after MOST_LINES lines."""
    lines = 0

    def count(frame: FrameType, event: str, argument: Any) -> Any:
        nonlocal lines
        lines += 1
        if lines > MOST_LINES:
            raise _Runaway
        return count

    debugger = sys.gettrace()
    sys.settrace(count)
    try:
        yield
    except _Runaway:
        message = Text(
            f"The function was still running after {MOST_LINES:,} lines of Python. Does every loop move forward?",
            f"函数执行了 {MOST_LINES:,} 行 Python 仍未结束。每个循环都在向前推进吗？",
        )
        raise Mistake("endless", message) from None
    except Mistake:
        raise
    except (Exception, SystemExit) as error:
        raise Mistake("error", _raised(function, error)) from None
    finally:
        sys.settrace(debugger)


@contextmanager
def silenced() -> Iterator[None]:
    with Path(os.devnull).open("w", encoding="utf-8") as nowhere, redirect_stdout(nowhere):
        yield


def replay(function: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
    """Make a failing call again, so that the function's own prints show for it alone."""
    with suppress(Mistake), guarded(function):
        function(*arguments)


def wrong_type(subject: Text, value: Any, wanted: Text) -> Mistake:
    try:
        shown = quoted(value)
    except ValueError:  # a number too long to print
        shown = type(value).__name__
    message = Text(f"{subject.en} {shown}; it should be {wanted.en}.", f"{subject.zh} {shown}；应为{wanted.zh}。")
    if value is None:
        message += Text(" Is a return statement missing?", "是否漏写了 return？")
    return Mistake("wrong_type", message)


def _raised(function: Callable[..., Any], error: BaseException) -> Text:
    what = traceback.format_exception_only(error)[-1].strip()[:_LONGEST_MESSAGE]
    message = Text(f"The function raised {what}", f"函数抛出了 {what}")
    own_file = getattr(getattr(function, "__code__", None), "co_filename", None)
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if frame.filename == own_file:
            source = (frame.line or frame.name)[:_LONGEST_MESSAGE]
            return message + Text(f" (line {frame.lineno}: {source})", f"（第 {frame.lineno} 行：{source}）")
    return message
