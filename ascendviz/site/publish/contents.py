"""Everything that goes on a repository's site, as pages of finished HTML."""

import posixpath
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from html import escape

from bs4 import Tag

from ascendviz.core.errors import CaseError
from ascendviz.core.text import Text
from ascendviz.operators.names import other_names, warning
from ascendviz.site.audit import report
from ascendviz.site.audit.checkout import Checkout
from ascendviz.site.audit.findings import Finding
from ascendviz.site.audit.op_list import Row, is_listing, read_rows
from ascendviz.site.audit.rules import audit
from ascendviz.site.audit.tables import attribute, text_of
from ascendviz.site.publish import pages, products
from ascendviz.site.publish.document import Document, Problem, from_markdown, from_source
from ascendviz.site.publish.explorers import add_explorer, entry_for
from ascendviz.site.publish.links import HOME, Linker, operator_page
from ascendviz.site.publish.progress import progress
from ascendviz.site.publish.tree import parsed


@dataclass(frozen=True)
class Page:
    address: str
    title: str
    body: Tag
    category: str | None = None  # only an operator's page has one
    names: tuple[str, ...] = ()  # others that find it in a search
    summary: str = ""
    warning: str = ""  # how it differs from what those names suggest
    explored: str | None = None  # the operator of its explorer


@dataclass(frozen=True)
class Contents:
    pages: list[Page]
    pictures: dict[str, bytes]
    problems: list[Problem]
    tally: Text

    @property
    def explored(self) -> list[str]:
        """The operators whose pages have an explorer."""
        return sorted({page.explored for page in self.pages if page.explored})


def gather(checkout: Checkout, source_url: str | None) -> Contents:
    rows = read_rows(checkout)
    findings = audit(checkout, rows)
    linker = Linker(checkout, source_url)
    readmes = {
        folder: _read(f"{folder}/README.md", linker)
        for folder in progress(Text("Reading READMEs", "读取 README"), checkout.operators)
    }
    listing = _read(checkout.op_list, linker)
    supported = {folder: products.supported(readme.body) for folder, readme in readmes.items()}
    site = [_home(listing, rows, supported, linker), *_operators(readmes, rows, findings, linker)]
    linked = _linked_files(linker)
    site += [Page(linker.pages[file.path], posixpath.basename(file.path), file.body) for file in linked]
    problems = list(dict.fromkeys(fault for file in [listing, *readmes.values(), *linked] for fault in file.problems))
    tally = report.tally(findings, rows=len(rows), folders=len(checkout.operators))
    audit_body = parsed(pages.audit_page(findings, problems, tally, linker))
    site.append(Page(pages.AUDIT, str(pages.AUDIT_TITLE), audit_body))
    linker.restore_fragments(
        {page.address: {attribute(element, "id") for element in page.body.find_all(id=True)} for page in site}
    )
    return Contents(site, linker.pictures, problems, tally)


def _read(path: str, linker: Linker) -> Document:
    """Read a file for its page. What cannot be read is said on the page and stops nothing."""
    if not linker.checkout.is_file(path):  # the audit reports it
        absent = Text("This operator has no README.md.", "该算子没有 README.md。")
        return Document(path, parsed(pages.notice(absent)))
    convert = from_markdown if path.lower().endswith(".md") else from_source
    try:
        document = convert(path, linker.checkout.read(path))
        linker.rewrite(document)
    except (CaseError, OSError, RecursionError) as error:
        reason = error.message if isinstance(error, CaseError) else Text("Unreadable: ", "无法读取：") + str(error)
        document = from_source(path, linker.checkout.skim(path))
        document.body.insert(0, parsed(pages.notice(reason)))
        document.problems.append(Problem(path, reason))
    return document


def _titled(document: Document, fallback: str) -> Tag:
    """Return the page's main heading, adding one if the file does not open with it."""
    first = document.body.find(["h1", "h2"])
    if first is None or first.name != "h1" or not text_of(first):
        document.body.insert(0, parsed(f'<h1 id="page.title">{escape(fallback)}</h1>'))
    return document.body.find_all("h1")[0]


def _home(listing: Document, rows: list[Row], supported: dict[str, list[str]], linker: Linker) -> Page:
    """Keep the prose of op_list.md, and swap its table for one that filters."""
    heading = _titled(listing, str(pages.LIST_TITLE))
    tables = listing.body.find_all("table")
    for table in [table for table in tables if is_listing(list(map(text_of, table.find_all("th"))))] or tables[:1]:
        table.extract()
    descriptions = [from_markdown(listing.path, f"<div>{' '.join(row.description_html.split())}</div>") for row in rows]
    for description in descriptions:
        linker.rewrite(description)
    cells = [description.body.decode() for description in descriptions]
    listed = {row.folder for row in rows}
    if notes := [node for node in heading.next_siblings if isinstance(node, Tag)]:
        about = f'<details class="note"><summary>{Text("About this list", "列表说明")}</summary></details>'
        details = parsed(about).find_all("details")[0]
        details.extend(notes)
        heading.insert_after(details)
    unlisted = [folder for folder in linker.checkout.operators if folder not in listed]
    listing.body.append(parsed(pages.op_list(rows, cells, supported, linker) + pages.unlisted(unlisted)))
    return Page(HOME, str(pages.LIST_TITLE), listing.body)


def _operators(readmes: dict[str, Document], rows: list[Row], findings: list[Finding], linker: Linker) -> list[Page]:
    first_rows = {row.folder: row for row in reversed(rows)}
    by_folder = defaultdict(list)
    for finding in findings:
        by_folder[finding.folder].append(finding)
    site = []
    for folder, readme in readmes.items():
        category, name = folder.split("/")
        row = first_rows.get(folder)
        summary = pages.operator_summary(folder, row, by_folder[folder], linker)
        heading = _titled(readme, name)
        heading.insert_after(parsed(summary))
        names = (text_of(heading), *_aclnn_names(linker.checkout, folder))
        description = row.cells.get("description", "") if row else ""
        page = Page(operator_page(folder), name, readme.body, category, names, description)
        if entry := entry_for(folder):
            add_explorer(readme.body, entry.name, page.address)
            caution = str(warning(entry) or "")
            page = replace(page, names=(*names, *other_names(entry)), warning=caution, explored=entry.name)
        site.append(page)
    return site


def _aclnn_names(checkout: Checkout, folder: str) -> list[str]:
    """Each function has its page in docs/, and some share one: aclnnAdd&aclnnInplaceAdd.md."""
    return re.findall(r"aclnn\w+", " ".join(checkout.files(f"{folder}/docs")), re.ASCII)


def _linked_files(linker: Linker) -> list[Document]:
    """Read each linked file, and the files that those link to."""
    documents: list[Document] = []
    if not linker.pending:
        return documents
    with progress(Text("Reading linked files", "读取链接的文件")) as bar:
        while linker.pending:
            bar.total = len(documents) + len(linker.pending)
            path = linker.pending.popleft()
            document = _read(path, linker)
            where = f'<p class="av-facts"><code>{escape(path)}</code></p>'
            _titled(document, posixpath.basename(path)).insert_after(parsed(where))
            documents.append(document)
            bar.update()
    return documents
