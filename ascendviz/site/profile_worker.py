"""Answers profiles/js/drop.js, in the reader's browser."""

import codecs
import json
from html import escape
from typing import Any

from ascendviz.core.errors import CaseError
from ascendviz.core.platform import Platform
from ascendviz.core.text import speaking
from ascendviz.profiles import listing, page
from ascendviz.profiles.layers import Layer
from ascendviz.profiles.ranking import Ranking
from ascendviz.profiles.tally import Tally, check_size
from ascendviz.site.explorer import links


class _Session:
    def reply(self, asked: dict[str, Any], piece: bytes) -> str:
        match asked["action"]:
            case "start":
                self._name, self._tally = ", ".join(asked["names"]), Tally()
                check_size(self._name, asked["size"])
            case "feed":
                if asked["isFirst"]:
                    is_wide = piece.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
                    self._tally.begin(asked["name"], "utf-16" if is_wide else "utf-8")
                self._tally.feed(piece)
                if asked["isLast"]:
                    self._tally.end()
            case "report":
                self._ranking = Ranking.of(
                    self._name, self._tally, Platform.of(asked["chip"]) if asked["chip"] else None
                )
                return page.report(self._ranking, _link)
            case "html":
                return page.document(self._ranking)
            case "csv":
                return listing.as_csv(self._ranking)
        return ""


_session = _Session()


def _link(layer: Layer) -> str:
    return f'<i data-link="{escape(links.write(layer.case, "tiles", {}, keeps_chip=True))}"></i>' if layer.case else ""


def answer(request: str, piece: bytes | memoryview = b"") -> str:
    asked = json.loads(request)
    with speaking(asked["lang"]):
        try:
            return json.dumps({"text": _session.reply(asked, bytes(piece))})
        except CaseError as error:
            return json.dumps({"problem": str(error)})
