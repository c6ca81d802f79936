"""From a file's bytes to text, and from a user's text to what is safe to show."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

# Control characters, those that reorder a line, and those that XML or UTF-8 cannot hold.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def encoding_of(content: bytes) -> str:
    """Tell UTF-8, UTF-16 with its mark, and GBK apart. `content` may be only the start of a file."""
    from bs4.dammit import EncodingDetector, UnicodeDammit  # A case that comes from no file need not wait for this.

    _, marked = EncodingDetector.strip_byte_order_mark(content)
    return marked or UnicodeDammit(content, user_encodings=["utf-8", "gb18030"]).original_encoding or "utf-8"


def decoded(content: bytes) -> str:
    return content.decode(encoding_of(content), "replace").removeprefix("\ufeff")


def printable(text: object) -> str:
    r"""Spell out whatever would steer a terminal or break a picture. The result is one line.

    >>> print(printable("切片\x1b[2J\n"))
    切片\x1b[2J\n
    """
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], str(text))


def printable_lines(text: object) -> str:
    """As `printable`, for a report whose line breaks are meant."""
    return "\n".join(map(printable, str(text).split("\n")))


def aligned(rows: Sequence[Sequence[str]], *, left: int) -> Iterator[str]:
    """Set rows in columns. The first `left` columns are flush left, and the others flush right."""
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        gaps = [" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)]
        yield "  ".join(cell + gaps[n] if n < left else gaps[n] + cell for n, cell in enumerate(row))


def _width(text: str) -> int:
    """A Chinese character takes two columns of a terminal."""
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)
