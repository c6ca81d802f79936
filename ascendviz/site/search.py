"""A site's search: an index that Pagefind builds for one language, and the box that assets/search.js drives.

No word list cuts Chinese text the same way on every page. So each character is indexed as a word, and a Chinese query
is looked up as an exact phrase.
"""

import json
import re
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from importlib.resources import files
from pathlib import Path

from pagefind_bin import get_executable

from ascendviz.core.text import Text, language
from ascendviz.operators.names import folded

_TAG_OR_CHINESE = re.compile(r"<[^>]*>|([\u3000-\u9fff\uff00-\uffef])")
_LEFT_OUT = "[data-search-exclude], .headerlink, math"
_WORDS = {
    "prompt": Text("Type a name or a phrase.", "输入名称或词语。"),
    "none": Text("No page matches.", "没有符合条件的页面。"),
    "one": Text("1 page", "1 个页面"),
    "many": Text("{count} pages", "{count} 个页面"),
    "failed": Text("The search could not be loaded. Reload to try again.", "搜索加载失败，刷新页面可重试。"),
}


@dataclass(frozen=True)
class Entry:
    url: str  # from the top of the site
    title: str
    html: str  # elements marked data-search-exclude are left out
    names: Sequence[str] = ()  # other names that find this page first, such as torch.abs and aclnnAbs
    summary: str = ""  # what a result says when the page was found by a name
    warning: str = ""  # how it differs from what its other names suggest; such a page follows the others of a name


def write_index(site: Path, entries: Iterable[Entry]) -> None:
    """Write the current language's index into the built site."""
    folder = site / _index_folder()
    with tempfile.TemporaryDirectory() as pages:
        for number, entry in enumerate(entries):
            Path(pages, f"{number}.html").write_text(_indexed_page(entry), "utf-8")
        # English in either index, so that the English words of a Chinese page are stemmed too.
        options = ["--force-language", "en", "--exclude-selectors", _LEFT_OUT, "--silent"]
        subprocess.run([get_executable(), "--site", pages, "--output-path", folder, *options], check=True, cwd=pages)
    for unused in [*folder.glob("*-ui.*"), *folder.glob("*-highlight.js")]:
        unused.unlink()


def with_box(page: str, top: str) -> str:
    """Put the search box into the header of a finished mkdocs-material page. `top` leads to the top of the site."""
    label, close = Text("Search", "搜索"), Text("Close the search", "关闭搜索")
    words = escape(json.dumps({name: str(text) for name, text in _WORDS.items()}, ensure_ascii=False))
    lens, back = (
        files("material").joinpath(f"templates/.icons/material/{icon}.svg").read_text("utf-8")
        for icon in ("magnify", "arrow-left")
    )
    box = (
        f'<label class="md-header__button md-icon av-search" for="__search" title="{label}" hidden>{lens}</label>'
        f'<div class="md-search av-search" role="dialog" aria-label="{label}" data-top="{top}" '
        f'data-index="{_index_folder()}" data-words="{words}" hidden>'
        f'<label class="md-search__overlay" for="__search" aria-label="{close}"></label>'
        '<div class="md-search__inner" role="search"><form class="md-search__form">'
        f'<input type="text" class="md-search__input" aria-label="{label}" placeholder="{label}" '
        'autocapitalize="off" autocomplete="off" spellcheck="false">'
        f'<label class="md-search__icon md-icon" for="__search">{lens}{back}</label></form>'
        '<div class="md-search__output"><div class="md-search__scrollwrap"><div class="md-search-result">'
        f'<div class="md-search-result__meta" role="status">{_WORDS["prompt"]}</div>'
        '<ol class="md-search-result__list"></ol></div></div></div></div></div>'
    )
    return page.replace("</nav>", box + "</nav>", 1)


def _index_folder() -> str:
    return f"assets/search/{language()}/"


def _indexed_page(entry: Entry) -> str:
    own, others = folded(entry.title), {folded(name) for name in entry.names}
    facts = [
        *(("meta", name, value) for name, value in (("address", entry.url), ("label", entry.title))),
        ("meta", "summary", entry.summary),
        ("meta", "warning", entry.warning),
        ("sort", "length", str(len(own))),
        ("sort", "likeness", f"{int(bool(entry.warning))}.{len(own):03}"),
        ("filter", "title", own),
        *(("filter", "name", name) for name in sorted({own, *others})),
    ]
    head = "".join(
        f'<meta data-pagefind-{kind}="{name}[content]" content="{escape(value)}">'
        for kind, name, value in facts
        if value
    )
    text = _TAG_OR_CHINESE.sub(lambda match: f" {match[1]} " if match[1] else match[0], entry.html)
    return f"<html><head>{head}</head><body>{text}</body></html>"
