"""The files behind a site's explorers: script, styles, and the frames that need no Python."""

import json
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs

from ascendviz.bundles import bundle
from ascendviz.core.operator import Operator
from ascendviz.operators.viewing import views_of
from ascendviz.render import player
from ascendviz.site.explorer import frames, links
from ascendviz.site.explorer.form import preset_cases, preset_links

# For each language, shared evenly among the operators, so that a site's size and build time do not grow with them.
MOST_FRAMES = 350
_KEY_LENGTH = 16  # characters from the end of a link, where its checksum is


def write_front_end(folder: Path, operators: Sequence[Operator], langs: Iterable[str], *, has_runtime: bool) -> None:
    share = max(1, MOST_FRAMES // max(1, len(operators)))
    drawn = [link for operator in operators for link in _worth_drawing(operator, has_runtime)[:share]]
    for lang in langs:
        for number, link in enumerate(drawn):
            _write(folder / "frames" / lang / f"{number}.js", _frame_script(link, lang))
    settings = {
        "hasRuntime": has_runtime,
        "longestLink": links.LONGEST_LINK,
        "drawn": [f"{parse_qs(link)['view'][0]} {link[-_KEY_LENGTH:]}" for link in drawn],
        "keyLength": _KEY_LENGTH,
    }
    _write(folder / "explorer.js", f"globalThis.ascendvizSettings={compact(settings)};\n{bundle('explorer')}")
    _write(folder / "explorer.css", player.stylesheet() + Path(__file__).with_name("explorer.css").read_text("utf-8"))


def _worth_drawing(operator: Operator, has_runtime: bool) -> list[str]:
    """List the links that a reader is likeliest to open before Python has loaded, the likeliest first."""
    first, *others = (
        [links.write(case, view, {}) for view in views_of(operator)] for case in preset_cases(operator.name).values()
    )
    opening = list(preset_links(operator.name).values())
    if has_runtime and operator.framework:  # there are a hundred, and Python is there within seconds
        return opening[:1]
    rest = [] if has_runtime else [link for views in others for link in views]
    return list(dict.fromkeys([opening[0], *first, *opening, *rest]))


@cache  # `mkdocs serve` builds again after every edit of a page
def _frame_script(link: str, lang: str) -> str:
    frame = frames.reply({"link": link, "lang": lang})
    return f"document.currentScript.data={compact(frame | {'link': link})}"  # a refusal has no link of its own


def compact(data: Any) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
