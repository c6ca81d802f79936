"""The mkdocs hook that mkdocs.yml names."""

import re
import shutil
from collections.abc import Callable
from functools import cache
from html import unescape
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import CombinedEvent, event_priority
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url

from ascendviz.bundles import bundle
from ascendviz.core.errors import CaseError
from ascendviz.core.operator import Operator
from ascendviz.core.text import LANGUAGES, Text, speaking
from ascendviz.operators.names import other_names, warning
from ascendviz.operators.registry import entry_of
from ascendviz.site import lessons, live, search
from ascendviz.site.docs import examples, markers, profile_drop
from ascendviz.site.docs.operator_pages import default_pages, framework_sections
from ascendviz.site.docs.places import framework_path, frameworks, listed_operators, page_path
from ascendviz.site.publish import maths

# A section of the navigation, and its generated pages as {path under docs: Markdown} for a language.
# A file of the same path in docs/ is used instead.
GENERATED: dict[str, Callable[[str], dict[str, str]]] = {
    "Operators": default_pages,
    "Course": lessons.lesson_pages,
}

_SITE = Path(markers.__file__).parent.parent
_STYLES = ("assets/op_list.css", "assets/scrolling.css", "assets/search.css", "docs/docs.css", "cells/cells.css")
_SCRIPT = "assets/site.js"
_BEFORE_I18N, _AFTER_I18N = 0, -200
_ALTERNATE = re.compile(r'<link rel="alternate" [^>]*hreflang[^>]*>')

_PICTURE = re.compile(r'<section class="av-(?:explorer|picture)\b.*?</section>', re.DOTALL)
_PICTURE_PLACE = re.compile(r'<section data-picture="(\d+)"></section>')

# What was lifted out of each page before Markdown saw it, and what the search will index.
_formulas: dict[str, list[maths.Formula]] = {}
_pictures: dict[str, list[str]] = {}
_searched: dict[str, dict[str, search.Entry]] = {}


@cache
def _generated(section: str, lang: str) -> dict[str, str]:
    with speaking(lang):
        return GENERATED[section](lang)


def _sources() -> dict[str, str]:
    """Name each generated page as its file would be named: add.md, add.zh.md."""
    return {
        path if lang == "en" else path.removesuffix(".md") + f".{lang}.md": markdown
        for section in GENERATED
        for lang in LANGUAGES
        for path, markdown in _generated(section, lang).items()
    }


def _in_english(source: str) -> str:
    return source.partition(".")[0] + ".md"


@cache
def _operators_by_page() -> dict[str, Operator]:
    return {page_path(operator): operator for operator in listed_operators()}


@cache
def _frameworks_by_page() -> dict[str, str]:
    return {framework_path(name): name for name in frameworks()}


def _operator_of(source: str) -> Operator | None:
    return _operators_by_page().get(_in_english(source)) if source.endswith(".md") else None


def _language(config: MkDocsConfig) -> str:
    return config.plugins["i18n"].current_language  # type: ignore[attr-defined]


def on_config(config: MkDocsConfig) -> None:
    """Runs once for each language, on the same `config`."""
    config.theme.static_templates.discard("404.html")  # its links work only at the root of a host
    config.extra_css = [*live.EXTRA_CSS, *map(_asset, _STYLES)]
    config.extra_javascript = [*live.EXTRA_JAVASCRIPT, _SCRIPT]
    sections = {title: pages for entry in config.nav or () for title, pages in entry.items()}
    sections["Course"] += [path for path in _generated("Course", "en") if path not in sections["Course"]]
    # A framework's operators are listed on its page, so that the navigation stays short.
    own = {"Other operators": [page_path(operator) for operator in listed_operators() if not operator.framework]}
    generated = [*map(framework_path, frameworks()), own]
    sections["Operators"] += [item for item in generated if item not in sections["Operators"]]
    listed = [path for pages in sections.values() for path in ([pages] if isinstance(pages, str) else pages)]
    written = {path.name for path in Path(config.docs_dir).glob("*.md") if path.suffixes == [".md"]}
    sections["Manual"] += sorted(path for path in written if path not in listed)


def on_pre_build(config: MkDocsConfig) -> None:
    """Only now is the language known."""
    _searched[_language(config)] = {}
    hints = (Text("Dark theme", "深色主题"), Text("Light theme", "浅色主题"))
    with speaking(_language(config)):
        config.mdx_configs["toc"]["permalink_title"] = str(Text("Permanent link", "本节的链接"))
        for palette, hint in zip(config.theme["palette"], hints, strict=True):
            palette["toggle"]["name"] = str(hint)


def _asset(source: str) -> str:
    return f"assets/{Path(source).name}"


@event_priority(_BEFORE_I18N)
def _announce_pages(files: Files, config: MkDocsConfig) -> None:
    """i18n takes only files that seem to lie in docs/, and it drops their content."""
    for path in _sources():
        if path not in files.src_uris:
            files.append(File(path, config.docs_dir, config.site_dir, config.use_directory_urls))


@event_priority(_AFTER_I18N)
def _fill_pages(files: Files, config: MkDocsConfig) -> None:
    for path, markdown in _sources().items():
        if path in files.src_uris and not Path(config.docs_dir, path).exists():
            files.src_uris[path].content_string = markdown
    for path, file in files.src_uris.items():
        if (operator := _operator_of(path)) and operator.framework:
            file.inclusion = InclusionLevel.NOT_IN_NAV


on_files = CombinedEvent(_announce_pages, _fill_pages)


def on_page_markdown(markdown: str, page: Page, config: MkDocsConfig, files: Files) -> str:
    def address(path: str) -> str:
        target = files.get_file_from_path(path)
        assert target is not None, path
        return target.url_relative_to(page.file)

    source = page.file.src_uri
    markdown, _formulas[source] = maths.lift(markdown)
    with speaking(_language(config)):
        if framework := _frameworks_by_page().get(_in_english(source)):
            markdown += framework_sections(framework)
        markdown = markers.expand(examples.run_all(markdown, source), source, address)
    # Markdown would spend most of the build on reading through the pictures.
    pictures = _pictures[source] = []

    def lifted(picture: re.Match[str]) -> str:
        pictures.append(picture[0])
        return f'<section data-picture="{len(pictures) - 1}"></section>'

    return _PICTURE.sub(lifted, markdown)


def on_page_content(html: str, page: Page, config: MkDocsConfig, files: Files) -> str:
    formulas, pictures = _formulas.pop(page.file.src_uri), _pictures.pop(page.file.src_uri)
    html = maths.PLACEHOLDER.sub(lambda match: formulas[int(match[1])].mathml(), html)
    with speaking(_language(config)):
        _searched[_language(config)][page.url] = _search_entry(page, html)
    return _PICTURE_PLACE.sub(lambda match: pictures[int(match[1])], html)


def _search_entry(page: Page, html: str) -> search.Entry:
    """A page lists its other names under `names` in its front matter; an operator's has its definition's too."""
    names = [str(name) for name in page.meta.get("names", ())]
    operator = _operator_of(page.file.src_uri)
    if operator is None:
        return search.Entry(page.url, unescape(str(page.title)), html, names)
    entry = entry_of(operator.name)
    names += other_names(entry)
    return search.Entry(page.url, operator.name, html, names, str(operator.summary), str(warning(entry) or ""))


@event_priority(_AFTER_I18N)
def on_page_context(context: Any, page: Page, config: MkDocsConfig, nav: Any) -> None:
    """On the home page, i18n links the languages from the root of the host, which is wrong under a sub-path."""
    for alternate in config.extra.alternate:  # type: ignore[attr-defined]
        alternate["link"] = page.file.alternates[alternate["lang"]].url  # type: ignore[attr-defined]


def on_post_page(output: str, page: Page, config: MkDocsConfig) -> str:
    output = _ALTERNATE.sub("", output)  # for each of these links, the theme would ask for a sitemap that is not there
    with speaking(_language(config)):
        return search.with_box(output, get_relative_url("./", page.url))


def on_post_build(config: MkDocsConfig) -> None:
    with speaking(_language(config)):
        search.write_index(Path(config.site_dir), _searched[_language(config)].values())
    if _language(config) != "en":  # the languages share one set of assets
        return
    for asset in (*_STYLES, "docs/logo.svg"):
        shutil.copyfile(_SITE / asset, Path(config.site_dir, _asset(asset)))
    Path(config.site_dir, _SCRIPT).write_text(bundle("site"), "utf-8")
    profile_drop.write_script(Path(config.site_dir))
    try:
        live.write_assets(Path(config.site_dir))
    except CaseError as error:
        raise PluginError(str(error)) from error
    lessons.write_assets(Path(config.site_dir))
