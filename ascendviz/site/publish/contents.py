"""Everything that goes on a repository's site, as pages of finished HTML."""

import posixpath
from collections import defaultdict
from dataclasses import dataclass
from html import escape

import turbohtml
from turbohtml import Element

from ascendviz.core.errors import CaseError
from ascendviz.core.text import Text
from ascendviz.operators.registry import is_known
from ascendviz.site.audit import report
from ascendviz.site.audit.checkout import OP_LIST, Checkout
from ascendviz.site.audit.findings import Finding
from ascendviz.site.audit.op_list import FLAGS, Row, read_rows, text_of
from ascendviz.site.audit.rules import audit
from ascendviz.site.publish import pages, products
from ascendviz.site.publish.document import Document, Problem, from_markdown, from_source
from ascendviz.site.publish.explorers import add_explorer
from ascendviz.site.publish.links import HOME, Linker, operator_page
from ascendviz.site.publish.progress import progress


@dataclass(frozen=True)
class Page:
    address: str
    title: str
    body: Element
    category: str | None = None  # only an operator's page has one


@dataclass(frozen=True)
class Contents:
    pages: list[Page]
    pictures: dict[str, bytes]
    problems: list[Problem]
    tally: Text

    @property
    def explored(self) -> list[str]:
        """The operators whose pages have an explorer."""
        return sorted({page.title for page in self.pages if page.category and is_known(page.title)})


def gather(checkout: Checkout, source_url: str | None) -> Contents:
    rows = read_rows(checkout)
    findings = audit(checkout, rows)
    linker = Linker(checkout, source_url)
    readmes = {
        folder: _read(f"{folder}/README.md", linker)
        for folder in progress(Text("Reading READMEs", "读取 README"), checkout.operators)
    }
    listing = _read(OP_LIST, linker)
    supported = {folder: products.supported(readme.body) for folder, readme in readmes.items()}
    site = [_home(listing, rows, supported, linker), *_operators(readmes, rows, findings, linker)]
    site += _linked_files(linker)
    problems = list(dict.fromkeys(fault for file in [listing, *readmes.values()] for fault in file.problems))
    tally = report.tally(findings, rows=len(rows), folders=len(checkout.operators))
    audit_body = turbohtml.parse_fragment(pages.audit_page(findings, problems, tally, linker))
    site.append(Page(pages.AUDIT, str(pages.AUDIT_TITLE), audit_body))
    linker.restore_fragments(
        {page.address: {element.attr("id") or "" for element in page.body.select("[id]")} for page in site}
    )
    return Contents(site, linker.pictures, problems, tally)


def _read(path: str, linker: Linker) -> Document:
    """Read a file for its page. What cannot be read is said on the page and stops nothing."""
    if not linker.checkout.is_file(path):  # the audit reports it
        absent = Text("This operator has no README.md.", "该算子没有 README.md。")
        return Document(path, turbohtml.parse_fragment(pages.notice(absent)))
    convert = from_markdown if path.lower().endswith(".md") else from_source
    try:
        document = convert(path, linker.checkout.read(path))
        linker.rewrite(document)
    except (CaseError, OSError, RecursionError) as error:
        reason = error.message if isinstance(error, CaseError) else Text("Unreadable: ", "无法读取：") + str(error)
        document = from_source(path, linker.checkout.skim(path))
        document.body.insert_adjacent_html("afterbegin", pages.notice(reason))
        document.problems.append(Problem(path, reason))
    return document


def _titled(document: Document, fallback: str) -> Element:
    """Return the page's main heading, adding one if the file does not open with it."""
    first = document.body.select_one("h1, h2")
    if first is None or first.tag != "h1" or not text_of(first):
        document.body.insert_adjacent_html("afterbegin", f'<h1 id="page.title">{escape(fallback)}</h1>')
    return document.body.select("h1")[0]


def _home(listing: Document, rows: list[Row], supported: dict[str, list[str]], linker: Linker) -> Page:
    """Keep the prose of op_list.md, and swap its table for one that filters."""
    heading = _titled(listing, str(pages.LIST_TITLE))
    tables = listing.body.select("table")
    for table in [table for table in tables if FLAGS[0] in table.text] or tables[:1]:
        table.extract()
    descriptions = [from_markdown(OP_LIST, f"<div>{' '.join(row.description_html.split())}</div>") for row in rows]
    for description in descriptions:
        linker.rewrite(description)
    cells = [description.body.inner_html for description in descriptions]
    listed = {row.folder for row in rows}
    if notes := [node for node in heading.next_siblings if isinstance(node, Element)]:
        about = f'<details class="note"><summary>{Text("About this list", "列表说明")}</summary></details>'
        heading.insert_adjacent_html("afterend", about)
        listing.body.select("h1 + details")[0].extend(note.extract() for note in notes)
    listing.body.insert_adjacent_html(
        "beforeend",
        pages.op_list(rows, cells, supported, linker)
        + pages.unlisted([folder for folder in linker.checkout.operators if folder not in listed]),
    )
    return Page(HOME, str(pages.LIST_TITLE), listing.body)


def _operators(readmes: dict[str, Document], rows: list[Row], findings: list[Finding], linker: Linker) -> list[Page]:
    first_rows = {row.folder: row for row in reversed(rows)}
    by_folder = defaultdict(list)
    for finding in findings:
        by_folder[finding.folder].append(finding)
    site = []
    for folder, readme in readmes.items():
        category, name = folder.split("/")
        summary = pages.operator_summary(folder, first_rows.get(folder), by_folder[folder], linker)
        _titled(readme, name).insert_adjacent_html("afterend", summary)
        if is_known(name):
            add_explorer(readme.body, name, operator_page(folder))
        site.append(Page(operator_page(folder), name, readme.body, category))
    return site


def _linked_files(linker: Linker) -> list[Page]:
    """Make a page for each linked file, and for the files that those link to."""
    site: list[Page] = []
    if not linker.pending:
        return site
    with progress(Text("Reading linked files", "读取链接的文件")) as bar:
        while linker.pending:
            bar.total = len(site) + len(linker.pending)
            path = linker.pending.popleft()
            document, name = _read(path, linker), posixpath.basename(path)
            where = f'<p class="av-facts"><code>{escape(path)}</code></p>'
            _titled(document, name).insert_adjacent_html("afterend", where)
            site.append(Page(linker.pages[path], name, document.body))
            bar.update()
    return site
