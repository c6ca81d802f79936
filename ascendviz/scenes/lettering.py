"""How wide text is, near enough to lay it out without a font."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

_WIDE = "\u2e80-\ud7ff\uff00-\uffef"
# Each Chinese character may end a line, but closing punctuation stays with the one before it.
_WORD = re.compile(rf"[（“]?(?:[{_WIDE}]|[^\s{_WIDE}]{{1,40}})[，。；：？！、）”]*\s*|\s+")
_NARROW = set("iljtfrI.,:;'|!()[] ·")
_BROAD = set("mwMW→←…%")


@lru_cache(maxsize=8192)  # each layout of a picture measures the same words again
def text_width(text: str, size: float = 12, *, mono: bool = False) -> float:
    """Estimate the width in pixels, erring on the wide side."""
    return size * sum(map(_mono_ems if mono else _ems, text))


@cache
def _ems(character: str) -> float:
    if character >= "\u2e80":
        return 1.0
    if character in _NARROW:
        return 0.33
    return 0.88 if character in _BROAD else 0.68 if character.isupper() else 0.58


@cache
def _mono_ems(character: str) -> float:
    return 1.0 if character >= "\u2e80" else 0.61


def wrap(text: str, width: float, size: float = 12, *, mono: bool = False) -> list[str]:
    """Break English or Chinese into lines.

    >>> wrap("one two three", 50)
    ['one two', 'three']
    """
    return list(_wrapped(text, width, size, mono))


@lru_cache(maxsize=2048)  # most sentences are the same after an edit
def _wrapped(text: str, width: float, size: float, mono: bool) -> tuple[str, ...]:
    lines = []
    for paragraph in text.splitlines():
        line, used = "", 0.0
        for word in _pieces(paragraph, width, size, mono):
            if line and used + text_width(word.rstrip(), size, mono=mono) > width:
                lines.append(line.rstrip())
                line, used = "", 0.0
            line += word
            used += text_width(word, size, mono=mono)
        lines.append(line.rstrip())
    return tuple(lines)


def _pieces(paragraph: str, width: float, size: float, mono: bool) -> Iterator[str]:
    """Yield the words. A name that is wider than a line may break after an underscore."""
    for word in _WORD.findall(paragraph):
        if "_" in word and text_width(word.rstrip(), size, mono=mono) > width:
            yield from re.split("(?<=_)", word)
        else:
            yield word


def first_that_fits(choices: Iterable[str], width: float, size: float = 12) -> str:
    """Return the first wording that fits, or nothing."""
    return next((choice for choice in choices if text_width(choice, size) <= width), "")


def shape_text(shape: Iterable[int]) -> str:
    return str(tuple(shape))


def number_text(number: float) -> str:
    """Write a number in few digits.

    >>> number_text(12345.0), number_text(-0.25678), number_text(1.5e-7), number_text(float("-inf"))
    ('12,345', '-0.257', '1.5e-07', '-∞')
    """
    text = f"{number:,.0f}" if 1000 <= abs(number) < 1e7 else f"{number:.3g}"
    return text.replace("inf", "∞").replace("nan", "NaN")
