"""Text in English and Chinese, and the choice between them."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import lru_cache
from string import Formatter
from typing import Any

LANGUAGES = ("en", "zh")

_default = "zh" if os.environ.get("ASCENDVIZ_LANG", "").lower().startswith("zh") else "en"
_override: ContextVar[str | None] = ContextVar("language", default=None)


@dataclass(frozen=True, slots=True)
class Text:
    """One message in both languages; `str()` gives it in the current one.

    >>> with speaking("zh"):
    ...     str(Text("core 3", "核 3"))
    '核 3'
    """

    en: str
    zh: str

    def __str__(self) -> str:
        return self.zh if language() == "zh" else self.en

    def __add__(self, other: "Text | str") -> "Text":
        if isinstance(other, Text):
            return Text(self.en + other.en, self.zh + other.zh)
        return Text(self.en + other, self.zh + other)

    def __radd__(self, other: str) -> "Text":
        return Text(other + self.en, other + self.zh)

    def format(self, **facts: Any) -> "Text":
        """Fill in a sentence. Whole numbers get commas, a `Text` gives its own language, and "#tile" counts tiles.

        "{fits:≤|>}" gives the first choice if the fact is true, and else the second.

        >>> Text("{n:#tile} of {size} B", "{n} 个 {size} B 的分块").format(n=1, size=4096).en
        '1 tile of 4,096 B'
        """
        return Text(_filled(self.en, facts, "en"), _filled(self.zh, facts, "zh"))


@lru_cache(maxsize=1024)
def _parsed(sentence: str) -> list[tuple[str, str | None, str | None, str | None]]:
    return list(Formatter().parse(sentence))


def _filled(sentence: str, facts: dict[str, Any], lang: str) -> str:
    pieces = []
    for words, name, spec, conversion in _parsed(sentence):
        pieces.append(words)
        if name is not None:
            value = facts[name] if name in facts else Formatter().get_field(name, (), facts)[0]
            value = Formatter().convert_field(value, conversion) if conversion else value
            pieces.append(_written(value, _filled(spec, facts, lang) if spec else "", lang))
    return "".join(pieces)


def _written(value: Any, spec: str, lang: str) -> str:
    if isinstance(value, Text):
        return getattr(value, lang)
    if "|" in spec:
        return spec.split("|")[not value]
    if spec.startswith("#"):
        return counted(value, spec[1:])
    return format(value, spec or ("," if type(value) is int else ""))


def as_text(words: Text | str) -> Text:
    """Treat a plain string, such as a formula, as the same in both languages."""
    return words if isinstance(words, Text) else Text(words, words)


def accept_strings(record: object, *fields: str) -> None:
    """Let these fields of a frozen dataclass be given in one language, as users' own operators do."""
    for name in fields:
        object.__setattr__(record, name, as_text(getattr(record, name)))


def joined(separator: Text | str, parts: Iterable[Text | str]) -> Text:
    between, texts = as_text(separator), [as_text(part) for part in parts]
    return Text(between.en.join([text.en for text in texts]), between.zh.join([text.zh for text in texts]))


def sentence_start(words: Text) -> Text:
    return Text(words.en[:1].upper() + words.en[1:], words.zh)


def counted(number: int, noun: str) -> str:
    """Write an English count with its plural.

    >>> counted(1, "tile"), counted(1792, "tile")
    ('1 tile', '1,792 tiles')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def language() -> str:
    return _override.get() or _default


def set_language(lang: str) -> None:
    """Choose "en" or "zh" for explanations, captions, controls and messages."""
    global _default
    _default = _checked(lang)


@contextmanager
def speaking(lang: str | None) -> Iterator[None]:
    """Use `lang` inside the block; None keeps the current language."""
    token = _override.set(language() if lang is None else _checked(lang))
    try:
        yield
    finally:
        _override.reset(token)


def _checked(lang: str) -> str:
    from ascendviz.core.errors import one_of  # errors are themselves Text

    return one_of("lang", str(lang).lower().replace("_", "-").split("-")[0], LANGUAGES)
