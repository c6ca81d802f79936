import contextlib
import io
from types import SimpleNamespace
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup

from ascendviz.cli import main
from ascendviz.commands import site as command
from ascendviz.site.explorer import assets
from ascendviz.site.publish.explorers import entry_for
from tests.site.reader import search_results, serving
from tests.site.repository import RICH, SECRET, faulty, row, small, snapshot, with_bars, write

pytestmark = pytest.mark.xdist_group("publish")  # one worker builds the site

SOURCE_URL = "https://example.org/ops-demo/blob/master"


def build(root, folder, *options, pyodide="none"):
    with contextlib.redirect_stderr(io.StringIO()) as errors, pytest.MonkeyPatch.context() as patch:
        patch.setenv("ASCENDVIZ_PYODIDE", pyodide)
        patch.setattr(assets, "MOST_FRAMES", 1)  # drawing them all would be most of the build
        status = main(["site", str(root), "-o", str(folder), *options])
    return status, errors.getvalue()


def document_at(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


def article(path):
    return document_at(path).select_one("article")


def links(path):
    return {link.text: unquote(link.get("href")) for link in article(path).select("a[href]")}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    parent = tmp_path_factory.mktemp("publish")
    root = faulty(parent)
    before = snapshot(root)
    status, errors = build(root, parent / "site")
    assert status == 0
    assert snapshot(root) == before
    return SimpleNamespace(root=root, folder=parent / "site", errors=errors)


@pytest.fixture(scope="module")
def address(site):
    with serving(site.folder.parent) as host:
        yield f"{host}site"


@pytest.fixture
def tiny(tmp_path):
    files = {
        "shape/a/README.md": RICH,
        "shape/a/examples/run.cpp": "",
        "shape/a/docs/aclnnRipple&aclnnInplaceRipple.md": "",
    }
    return small(tmp_path / "ops-tiny", [row("shape/a", "✗✗✓✓")], files)


def test_no_link_is_dead(site):
    pages = {path: document_at(path) for path in site.folder.rglob("*.html")}
    assert len(pages) == 2 + 16 + 5  # the list and the audit, the operators, the linked files
    for path, document in pages.items():
        for element in document.select("[href], [src]"):
            url = urlsplit(element.get("href") or element.get("src"))
            if url.scheme:
                assert element.name == "a" or url.scheme == "data"
                continue
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            assert target.is_file() and target.is_relative_to(site.folder), (path, url)
            assert not url.fragment or pages[target].find(id=unquote(url.fragment)) is not None, (path, url)


def test_links_lead_to_pages_and_linked_files(site):
    found = links(site.folder / "signal/ripple/index.html")
    assert found == {
        "样例": "../../files/signal/ripple/examples/run.cpp.html",
        "接口": "../../files/signal/ripple/docs/aclnnRipple&aclnnInplaceRipple.md.html#原型",
        "邻居": "../echo/index.html#功能说明",
        "目录": "../echo/index.html",
        "旧章节": "../echo/index.html",
        "官网": "https://example.org/a",
    }
    assert "#include <vector>" in article(site.folder / "signal/ripple" / found["样例"]).text


def test_a_source_url_takes_the_links_to_sources(tiny, tmp_path):
    assert build(tiny, tmp_path / "site", "--source-url", SOURCE_URL + "/", "--lang", "zh")[0] == 0
    found = links(tmp_path / "site/shape/a/index.html")
    assert found["样例"] == f"{SOURCE_URL}/shape/a/examples/run.cpp"
    assert found["接口"] == f"{SOURCE_URL}/shape/a/docs/aclnnRipple&aclnnInplaceRipple.md#原型"
    assert "失效" not in found
    assert not (tmp_path / "site/files").exists()
    assert f"{SOURCE_URL}/docs/zh/op_list.md?plain=1#L10" in links(tmp_path / "site/audit.html").values()
    assert "调用方式" in article(tmp_path / "site/index.html").text


def test_malformed_readmes_are_reported_and_still_have_pages(site):
    audit = article(site.folder / "audit.html").text
    for words in (
        "garbled/README.md is not UTF-8",
        "2 <tr> but 1 </tr>",
        "unclosed/README.md:1",
        "$$ has no partner",
        "layout.md:3: Faulty formula",
    ):
        assert words in site.errors
        assert words.partition(": ")[0] in audit
    assert "16/16" in site.errors
    assert "尾声" in article(site.folder / "signal/unclosed/index.html").select_one("h2").text
    assert "no README.md" in article(site.folder / "shape/strided_slice/index.html").text


def test_the_audit_page_lists_findings_with_rows_to_paste(site):
    audit = article(site.folder / "audit.html")
    assert len(audit.select("h2")) == 12 + 1
    assert '<a href="../../shape/unlisted/README.md">' in audit.select("pre")[1].text


def test_nothing_comes_from_outside_the_checkout(site):
    assert not [path for path in site.folder.rglob("*") if path.is_file() and SECRET.encode() in path.read_bytes()]
    assert not (site.folder / "signal/elsewhere").exists()


def test_only_its_own_folder_is_replaced(tiny, tmp_path):
    mine = write(tmp_path / "mine", {"index.html": "mine"})
    for folder, words in ((mine, "is not empty"), (mine / "index.html", "not a folder"), (tmp_path, "the checkout")):
        status, errors = build(tiny, folder)
        assert (status, words in errors) == (2, True)
    assert [path.read_text() for path in mine.iterdir()] == ["mine"]

    folder = write(tmp_path / "pages", {".git/HEAD": "mine", "CNAME": "mine"})
    assert build(tiny, folder)[0] == 0
    added = {"robots.txt": "mine", "shape/a/notes.txt": "mine", "shape/b/index.html": "mine"}
    write(folder, added)
    (tiny / "shape/a").rename(tiny / "shape/b")
    status, errors = build(tiny, folder)
    assert (status, "holds shape/b/index.html" in errors) == (2, True)
    (tiny / "shape/b").rename(tiny / "shape/c")
    assert build(tiny, folder)[0] == 0
    assert {(folder / name).read_text() for name in (".git/HEAD", "CNAME", *added)} == {"mine"}
    assert [path.name for path in (folder / "shape/a").iterdir()] == ["notes.txt"]
    assert not (folder / "files/shape/a").exists()

    before = snapshot(folder)
    assert build(write(tiny, {"docs/zh/op_list.md": "no table"}), folder)[0] == 2
    assert snapshot(folder) == before


def test_a_site_of_release_0_1_is_replaced_and_keeps_what_was_added(tiny, tmp_path):
    note = "`ascendviz site` made this folder, and replaces it on each run.\n"
    folder = write(tmp_path / "site", {".ascendviz-site": note, "index.html": "old", "robots.txt": "mine"})
    assert build(tiny, folder)[0] == 0
    assert (links(folder / "index.html")["a"], (folder / "robots.txt").read_text()) == ("shape/a/index.html", "mine")


def test_a_list_with_bars_and_no_flags(tmp_path):
    assert build(with_bars(tmp_path / "ops-bars"), tmp_path / "site")[0] == 0
    home = article(tmp_path / "site/index.html")
    assert [cell.text for cell in home.select("table th")] == ["Operator", "Category", "Unit", "Description"]
    assert links(tmp_path / "site/index.html")["a"] == "shape/a/index.html"
    assert home.select_one("td strong").text == "先通信"


def test_unusable_calls_make_no_folder(tiny, tmp_path, monkeypatch):
    folder = tmp_path / "site"
    assert "Looked for docs/zh/op_list.md" in build(tiny / "shape", folder)[1]
    assert "https://" in build(tiny, folder, "--source-url", "javascript:alert(1)")[1]
    monkeypatch.setattr(command, "find_spec", lambda name: None)
    status, errors = build(tiny, folder)
    assert (status, ".[docs]" in errors) == (2, True)
    assert not folder.exists()


@pytest.mark.browser
def test_the_list_filters_and_sorts(page, address):
    def shown():
        return page.locator(".av-op-table tbody tr:visible td:first-child").all_inner_texts()

    page.goto(f"{address}/index.html")
    assert len(shown()) == 16
    page.select_option("[name=mode]", "op_api")
    assert shown() == ["ripple", "wrong_flags"]
    page.select_option("[name=category]", "signal")
    page.reload()
    assert (shown(), page.inner_text(".av-op-list output")) == (["ripple"], "1 of 16")

    page.goto(f"{address}/index.html?product=Atlas+A2")
    assert shown() == ["echo"]
    page.select_option("[name=product]", "")
    page.fill("[name=text]", "WrongU")
    assert shown() == ["wrong_unit"]
    page.fill("[name=text]", "")
    page.click(".av-op-table th button")
    assert shown() == sorted(shown())
    page.click(".av-op-table th button")
    assert shown()[0] == "wrong_unit"


@pytest.mark.browser
def test_search(page, address):
    page.goto(f"{address}/signal/echo/index.html?q=回声")
    assert search_results(page) == ["echo"]
    for query, folders in {
        "WrongUnit": ["wrong_unit"],
        "aclnnInplaceRipple": ["ripple"],
        "twice": ["twice", "wide"],  # its name comes before a page that says the word more often
        "加上波纹": ["ripple"],
        "矩阵乘": ["moved"],  # other pages have its characters, and one has them around a comma
        "矩阵 乘法": ["moved", "renamed"],
        "rippl": ["ripple"],
        "ripplez": [],
        "window.ran": ["sly"],
    }.items():
        assert search_results(page, query) == folders, query
    assert page.evaluate("window.ran") is None


@pytest.mark.browser
def test_a_checkouts_scripts_do_not_run(page, address):
    for path in ("signal/sly/index.html", "files/signal/sly/page.html.html", "index.html", "audit.html"):
        page.goto(f"{address}/{path}")
        assert page.evaluate("window.ran") is None
        active = "script, iframe, svg, [onclick], [onerror], [href^=javascript], [id^=__]:not(pre)"
        assert page.locator("article").locator(active).count() == 0


def test_only_known_operators_get_an_explorer(site):
    pages = [path for path in site.folder.rglob("*.html") if article(path).select(".av-explorer, script")]
    assert pages == [site.folder / "shape/strided_slice/index.html"]
    assert "cannot be edited" in site.errors


def test_add_in_a_checkout_is_canns_own():
    assert [entry_for(folder).name for folder in ("math/add", "moved/add")] == ["math/add", "math/add"]
    assert entry_for("activation/silu") is None  # PyTorch's name is no folder's


def test_a_frameworks_operator_gets_its_explorer_and_pytorchs_name(tmp_path):
    root = small(tmp_path / "ops-tiny", [row("shape/swish")], {"shape/swish/README.md": RICH})
    assert build(root, tmp_path / "site")[0] == 0
    assert "av.show('Swish'" in article(tmp_path / "site/shape/swish/index.html").select_one(".av-code").text
    (listed,) = article(tmp_path / "site/index.html").select("tr[data-names]")
    assert "torchsilu" in listed["data-names"].split() and '"live": ["yes"]' in listed["data-tags"]


def test_a_missing_runtime_names_the_way_out(tmp_path):
    root = small(tmp_path / "ops-tiny", [], {"shape/strided_slice/README.md": RICH})
    status, errors = build(root, tmp_path / "site", pyodide=str(tmp_path / "absent.tgz"))
    assert (status, "Set ASCENDVIZ_PYODIDE" in errors) == (2, True)


@pytest.mark.browser
def test_the_explorer_starts(page, address):
    page.goto(f"{address}/shape/strided_slice/index.html")
    page.locator(".av-explorer .av-status", has_text="built without Python").wait_for()
    assert page.locator(".av-explorer .av-holder svg").first.is_visible()
