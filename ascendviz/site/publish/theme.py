"""Puts finished pages into the mkdocs-material theme. No text of the repository passes through mkdocs's own
Markdown or configuration, which trust their input."""

import io
import json
import tempfile
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote

from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import BasePlugin
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page as ThemePage
from mkdocs.structure.toc import AnchorLink, TableOfContents
from mkdocs.utils import get_relative_url

from ascendviz.bundles import bundle
from ascendviz.core.text import Text, language
from ascendviz.site import search
from ascendviz.site.audit.tables import attribute, text_of
from ascendviz.site.publish.contents import Contents, Page
from ascendviz.site.publish.links import HOME
from ascendviz.site.publish.pages import AUDIT, AUDIT_TITLE, LIST_TITLE
from ascendviz.site.publish.progress import progress

_ASSETS = Path(__file__).parent.parent / "assets"
_STYLES = ("op_list.css", "repository.css", "scrolling.css", "search.css")
_SCRIPT = "assets/site.js"


def write(contents: Contents, folder: Path, *, name: str) -> None:
    with (
        tempfile.TemporaryDirectory() as no_docs,
        progress(Text("Writing pages", "生成页面"), total=len(contents.pages)) as bar,
    ):
        settings = io.StringIO(json.dumps(_settings(name)))
        config = load_config(settings, docs_dir=no_docs, site_dir=str(folder))
        config.nav = _navigation(contents.pages)
        config.theme.static_templates.discard("404.html")  # its links work only at the root of a host
        config.plugins["repository"] = _Plugin(contents, bar)
        build(config)
    search.write_index(
        folder,
        (
            search.Entry(quote(page.address), page.title, page.body.decode(), page.names, page.summary, page.warning)
            for page in contents.pages
            if page.category
        ),
    )


def _settings(name: str) -> dict[str, Any]:
    def palette(scheme: str, system: str, icon: str, hint: Text) -> dict[str, Any]:
        toggle = {"icon": f"material/{icon}", "name": str(hint)}
        return {"scheme": scheme, "media": f"(prefers-color-scheme: {system})", "toggle": toggle}

    return {
        "site_name": escape(name),  # the theme escapes nothing
        "use_directory_urls": False,  # so that the pages also open straight from disk
        "theme": {
            "name": "material",
            "language": language(),
            "font": False,
            "features": ["navigation.tabs", "navigation.prune", "navigation.top", "content.code.copy"],
            "palette": [
                palette("default", "light", "weather-night", Text("Dark theme", "深色主题")),
                palette("slate", "dark", "weather-sunny", Text("Light theme", "浅色主题")),
            ],
        },
        "plugins": [],
        "extra_css": [f"assets/{file}" for file in _STYLES],
        "extra_javascript": [_SCRIPT],
    }


def _source(address: str) -> str:
    return address.removesuffix(".html") + ".md"


def _navigation(pages: list[Page]) -> list[Any]:
    categories: dict[str, list[dict[str, str]]] = {}
    for page in pages:
        if page.category:
            categories.setdefault(page.category, []).append({escape(page.title): _source(page.address)})
    operators = [{category: categories[category]} for category in sorted(categories)]
    return [
        {str(LIST_TITLE): _source(HOME)},
        *([{str(Text("Operators", "算子文档")): operators}] if operators else []),
        {str(AUDIT_TITLE): _source(AUDIT)},
    ]


class _Plugin(BasePlugin):
    def __init__(self, contents: Contents, bar: Any) -> None:
        self._contents, self._bar = contents, bar
        self._pages = {_source(page.address): page for page in contents.pages}

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        assets = {f"assets/{file}": (_ASSETS / file).read_bytes() for file in _STYLES}
        assets[_SCRIPT] = bundle("site").encode()
        for address, content in (assets | self._contents.pictures).items():
            files.append(File.generated(config, address, content=content, inclusion=InclusionLevel.INCLUDED))
        for source, page in self._pages.items():
            file = File.generated(config, source, content="", inclusion=InclusionLevel.NOT_IN_NAV)
            file.dest_uri = page.address
            files.append(file)
        return files

    def on_page_content(self, html: str, /, *, page: ThemePage, config: MkDocsConfig, files: Files) -> str:
        ours = self._pages[page.file.src_uri]
        meta: dict[str, Any] = {"title": escape(ours.title)}
        if ours.address == HOME:
            meta |= {"hide": ["navigation", "toc"]}
        elif ours.category is None:
            meta |= {"hide": ["navigation"]}
        page.meta, page.title = meta, escape(ours.title)
        page.toc = _table_of_contents(ours)
        return ours.body.decode()

    def on_post_page(self, output: str, /, *, page: ThemePage, config: MkDocsConfig) -> str:
        self._bar.update()
        return search.with_box(output, get_relative_url("./", page.url))


def _table_of_contents(page: Page) -> TableOfContents:
    sections: list[AnchorLink] = []
    for heading in page.body.find_all(["h2", "h3"], id=True):
        entry = AnchorLink(escape(text_of(heading)), attribute(heading, "id"), int(heading.name[1]))
        nested = sections and sections[-1].level < entry.level
        (sections[-1].children if nested else sections).append(entry)
    return TableOfContents(sections)
