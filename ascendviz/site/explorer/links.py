"""Share links. People keep them, so a version that has been published must open for ever.

Version 1 is the address's fragment: `v=1&view=tiles&core=3&case=...`. `case` is a case file's JSON, compressed with
zlib, in URL-safe base64. It comes last and has a checksum, so a link that was cut short cannot pass for another case.
The page adds `step`, `pin`, `typed` and `at` (address.js). A reader ignores the fields that it does not know.
"""

import json
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Mapping
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode

from ascendviz.core.case import Case
from ascendviz.core.errors import CaseError, quoted
from ascendviz.core.text import Text
from ascendviz.operators.short_form import as_case
from ascendviz.scenes.controls import control_text

VERSION = "1"
LONGEST_LINK = 8_000
_LARGEST_CASE_BYTES = 65_536
_PLAIN_OPTIONS = ("core", "element", "zoom")


class Shared(NamedTuple):
    case: Case
    view: str
    options: Mapping[str, Any]
    keeps_chip: bool  # the reader chose the chip, so a typed shape stays on it


def packed(case: Case) -> str:
    document = json.dumps(case.to_dict(), separators=(",", ":"))
    return urlsafe_b64encode(zlib.compress(document.encode(), 9)).decode().rstrip("=")


def write(case: Case, view: str, options: Mapping[str, Any], *, keeps_chip: bool = False) -> str:
    chosen = {name: control_text(options[name]) for name in _PLAIN_OPTIONS if options.get(name) is not None}
    if options.get("model"):
        chosen["model"] = json.dumps(options["model"])
    if keeps_chip:
        chosen["chip"] = "chosen"
    return urlencode({"v": VERSION, "view": view, **chosen, "case": packed(case)})


def read(link: str) -> Shared:
    if len(link) > LONGEST_LINK:
        raise _too_large()
    fields = dict(parse_qsl(link, keep_blank_values=True))
    if (version := fields.get("v")) != VERSION:
        message = Text(
            f"The link's version is {quoted(version)}, and this site reads version {VERSION}.",
            f"链接的版本是 {quoted(version)}，而本站只能读取版本 {VERSION}。",
        )
        raise CaseError("link", message)
    options: dict[str, Any] = {name: fields[name] for name in _PLAIN_OPTIONS if name in fields}
    try:
        document, view = _unpacked(fields["case"]), fields["view"]
        options["model"] = json.loads(fields.get("model", "null"))
    except CaseError:
        raise
    except (KeyError, ValueError, RecursionError, zlib.error):
        message = Text(
            "The link is damaged or was cut short; copy the whole of it again.",
            "链接已损坏或被截断，请重新复制完整的链接。",
        )
        raise CaseError("link", message) from None
    return Shared(as_case(Case.from_dict(document)), view, options, fields.get("chip") == "chosen")


def _unpacked(text: str) -> Any:
    stream = zlib.decompressobj()
    document = stream.decompress(urlsafe_b64decode(text + "=="), _LARGEST_CASE_BYTES)
    if len(document) == _LARGEST_CASE_BYTES:
        raise _too_large()
    if not stream.eof:
        raise ValueError("no checksum")
    return json.loads(document)


def _too_large() -> CaseError:
    message = Text(
        f"The link is too large: it may have {LONGEST_LINK:,} characters, and its case {_LARGEST_CASE_BYTES:,} bytes.",
        f"链接过大：最多 {LONGEST_LINK:,} 个字符，其中的用例最多 {_LARGEST_CASE_BYTES:,} 字节。",
    )
    return CaseError("link", message)
