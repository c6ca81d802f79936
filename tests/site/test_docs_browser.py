"""The built site, served under a sub-path by a host that knows few file types, and read in real browsers."""

import json
import random
import re
from html.parser import HTMLParser
from itertools import cycle
from math import prod
from urllib.parse import unquote, urljoin, urlsplit

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

import ascendviz as av
from ascendviz.core.text import as_text
from ascendviz.operators.names import search
from ascendviz.operators.registry import lookup, operators
from ascendviz.site import live
from ascendviz.site.docs.places import page_path
from ascendviz.site.explorer import links
from tests import vectors
from tests.browsers import in_both_browsers
from tests.player import smallest_text
from tests.site.reader import PATIENCE, SUB_PATH, reading, search_results
from tests.site.test_docs import DOCS, VERSION_1_LINK

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("docs")]

SECTIONS = {
    "": ["Product support", "Function", "Parameters", "Constraints", "How to call", "Live examples"],
    "zh/": ["产品支持情况", "功能说明", "参数说明", "约束说明", "调用说明", "在线示例"],
}


@pytest.fixture
def tab(browser):
    with reading(browser) as (tab, _):
        yield tab


@pytest.fixture(scope="module")
def started(chromium, runtime, site):
    with reading(chromium, python=True, permissions=["clipboard-read", "clipboard-write"]) as (tab, faults):
        tab.goto(site + "playground/")
        tab.wait_for_selector("[data-python]:not([data-python=loading])")
        expect(tab.locator(".av-status")).to_contain_text("Python is ready")
        yield tab, faults


@pytest.fixture
def playground(started):
    """One playground for all tests, since Python takes seconds to start."""
    tab, faults = started
    yield tab
    found = faults.copy()
    faults.clear()
    assert not found


def settle(tab):
    tab.wait_for_selector('.av-explorer[aria-busy="false"]')


def enter(tab, **settings):
    for name, text in settings.items():
        control = tab.locator(f'.av-form [name="{name}"]')
        if not control.is_visible():
            tab.click(".av-more summary")
        if control.evaluate("control => control.tagName") == "SELECT":
            control.select_option(text)
        else:
            control.fill(text)
            control.press("Enter")
        settle(tab)


def click(tab, selector):
    tab.click(selector)
    settle(tab)


def follow(tab, link):
    tab.evaluate("link => new Promise(done => { onhashchange = () => done(); location.hash = link; })", link)
    settle(tab)


def verdict(*case, **keywords):
    plan = av.plan(*case, **keywords)
    return f"{plan.template} · tiling key {plan.tiling_key} · blockDim {plan.block_dim}"


def pages(folder):
    return sorted(path.parent.relative_to(folder).as_posix() + "/" for path in folder.rglob("index.html"))


def html_of(folder, page, *, with_explorer=False):
    """Drawings and explorers are most of a page, and hold no links."""
    left_out = r"<svg\b.*?</svg>" + r'|<section class="av-explorer\b.*?</section>' * (not with_explorer)
    return re.sub(left_out, "", (folder / page / "index.html").read_text("utf-8"), flags=re.DOTALL)


def soup(folder, page, *, with_explorer=False):
    return BeautifulSoup(html_of(folder, page, with_explorer=with_explorer), "html.parser")


def article(folder, page):
    return BeautifulSoup(re.search(r"<article\b.*</article>", html_of(folder, page), re.DOTALL)[0], "html.parser")


def start_tags(folder, page):
    """Return each tag's name and attributes, which takes a fraction of the time of a tree."""
    parser, tags = HTMLParser(), []
    parser.handle_starttag = lambda name, attributes: tags.append((name, dict(attributes)))
    parser.feed(html_of(folder, page))
    return tags


def kinds_of_page(folder):
    """Every page, in the two languages by turns. Of those that are made from one pattern, the first stands for all."""
    made = [page_path(op) for op in operators() if not (DOCS / page_path(op)).exists()]
    alike = {path.removesuffix(".md") + "/" for path in made[1:]}
    english = [page for page in pages(folder) if not page.startswith("zh/") and page not in alike]
    return [prefix + page for prefix, page in zip(cycle(SECTIONS), english, strict=False)]


def shown(tab):
    parts = ".av-head, .av-caption, .av-count, .av-marks, .av-readout, .av-code, .av-verdict"
    return tab.locator(".av-explorer").locator(parts).all_text_contents(), tab.inner_html(".av-explorer .av-lit")


def pin_a_cell(tab):
    tab.focus(".av-explorer .av-player")
    for key in ("Shift+ArrowRight", "Shift+ArrowRight", "Shift+ArrowDown"):
        tab.keyboard.press(key)


def switch_language(tab, lang):
    tab.hover(".md-select button")
    tab.click(f'a[hreflang="{lang}"]')
    tab.wait_for_selector(f'html[lang="{lang}"] :is(.av-explorer[data-python], .av-op-list form:visible)')


def test_no_link_is_dead_or_leaves_the_sub_path(folder):
    base = f"http://127.0.0.1/{SUB_PATH}"
    documents = {urljoin(base, page): start_tags(folder, page) for page in pages(folder)}
    anchors = {url: {"", *(tag.get("id") for _, tag in tags)} for url, tags in documents.items()}
    for url, tags in documents.items():
        for name, link in {(name, tag.get("href") or tag.get("src") or "") for name, tag in tags}:
            target, _, anchor = urljoin(url, link).partition("#")
            if target.startswith("data:") or (name == "a" and not target.startswith("http://127.0.0.1")):
                continue
            assert target.startswith(base), (url, target)
            if target in anchors:
                assert unquote(anchor) in anchors[target], (url, target, anchor)
            else:
                assert (folder / unquote(target.removeprefix(base))).is_file(), (url, target)


def test_every_page_opens_cleanly_and_fits_a_phone(browser, folder, site):
    with reading(browser, viewport={"width": 375, "height": 800}, color_scheme="dark") as (tab, faults):
        for page in kinds_of_page(folder):
            tab.goto(site + page)
            assert tab.evaluate("document.documentElement.scrollWidth") <= 375, page
            assert smallest_text(tab) >= 11, page
            assert tab.locator(".av-player:not(.av-ready)").count() == 0, page
            assert tab.get_attribute("html", "lang") == ("zh" if page.startswith("zh/") else "en")
            assert not faults, page


@pytest.mark.parametrize("prefix", SECTIONS)
def test_each_operator_has_the_sections_and_tables_of_its_definition(folder, prefix):
    common = {
        name: [code.get_text() for code in soup(folder, f"{prefix}frameworks/{name}").select(".av-quirks code")]
        for name in {operator.framework for operator in operators()} - {None}
    }
    for operator in operators():
        page = article(folder, f"{prefix}{operator.listing.category}/{operator.folder}")
        headings = [heading.get_text().removesuffix("¶") for heading in page.select("article h2")]
        assert headings[:6] == SECTIONS[prefix]
        is_written = (DOCS / page_path(operator)).exists()
        assert not is_written or (len(headings) == 10 and page.select('math[display="block"]')), operator.name

        def first_column(kind, page=page):
            return [code.get_text() for code in page.select(f".av-{kind} td:first-child > code")]

        parameters = (*operator.inputs, *operator.attributes, *operator.outputs)
        assert first_column("parameters") == [parameter.name for parameter in parameters]
        assert first_column("templates") + first_column("keys") == [template.name for template in operator.templates]
        quoted = {code.get_text() for code in page.select("article code")}
        assert quoted >= {*operator.counterparts.torch, *operator.counterparts.aclnn}
        assert bool(page.select(".av-difference")) == bool(operator.counterparts.difference)
        quirks = first_column("quirks")
        if operator.framework:
            assert page.select_one(".av-formula").get_text() == getattr(as_text(operator.formula), prefix[:2] or "en")
            quirks += [name for name in common[operator.framework] if name in quoted]
        assert sorted(quirks) == sorted(quirk.name for quirk in operator.quirks), operator.name


def test_the_navigation_leaves_a_frameworks_operators_to_its_page(folder):
    page = soup(folder, "frameworks/elementwise")
    assert "Relu" not in page.select_one(".md-nav--primary").get_text()
    listed = {link.get_text() for link in page.select("#operators ~ p a")}
    assert listed == {operator.name for operator in operators() if operator.framework == "elementwise"}


@pytest.mark.parametrize(
    ("page", "output"),
    [
        ("pooling/max_pool_grad_with_argmax", "simt, key 801"),
        ("pooling/max_pool_grad_with_argmax", "Dropped 12 improper indices"),
        ("conversion/strided_slice", "[..., 0:, :1]"),
        ("conversion/strided_slice", "[[2., 3.], [4., 5.]]"),
        ("zh/norm/bn_training_reduce", "[240. 480. 720.] [ 240. 960. 2160.]"),
    ],
)
def test_the_upstream_samples_show_their_output(folder, page, output):
    assert output in " ".join(" ".join(block.get_text() for block in soup(folder, page).select(".av-output")).split())


def test_the_reference_covers_every_public_name(folder):
    from ascendviz.cli import COMMANDS

    headings = {heading.get_text().removesuffix("¶") for heading in soup(folder, "reference").select("article h3")}
    names = {f"av.{name}" for name in av.__all__} - {"av.ops", "av.learn"} | {f"av.ops.{n}" for n in av.ops.__all__}
    assert headings >= names | {f"ascendviz {name}" for name in COMMANDS}


def test_search_gives_no_solution_away(tab, folder, site):
    solution = "entry.start is None"
    assert solution in (folder / "course/07_slices/index.html").read_text(encoding="utf-8")
    tab.goto(site + "limits/")
    assert not search_results(tab, solution)
    assert search_results(tab, "bits number entries")  # what follows a solution is still found


@pytest.mark.parametrize("page", ["reference", "playground", "op_list", "pooling/max_pool_grad", "math/exp"])
def test_a_chinese_page_has_no_english_sentence(folder, page):
    document = soup(folder, f"zh/{page}", with_explorer=True)
    for code in document.select("code, pre, script, style, math, .md-footer-meta"):
        code.decompose()
    labels = [tag.get(name, "") for tag in document.select("*") for name in ("title", "aria-label", "placeholder")]
    words = [*document.stripped_strings, *labels]
    assert not [text for text in words if re.search(r"\b[A-Za-z]+ [a-z]+ [a-z]+\b|Permanent|theme", text)]


def test_op_list_sorts_filters_and_links(tab, site):
    tab.goto(site + "op_list/")
    names = tab.locator(".av-op-table tbody tr:visible td:nth-child(2) a")
    tab.click("th:nth-child(2)", position={"x": 3, "y": 3})  # beside the words
    listed = names.all_text_contents()
    assert sorted(lookup(name).name for name in listed) == sorted(operator.name for operator in operators())
    without_digits = [name for name in listed if not re.search(r"[\d/]", name)]  # numbers are sorted by their value
    assert without_digits == sorted(without_digits)
    expect(tab.locator("tr:has(.av-badge) a")).to_have_text(["add"])
    tab.select_option("[name=mode]", "op_api")
    expect(names).to_have_text([name for name in listed if lookup(name).listing.op_api])
    tab.select_option("[name=family]", "A2")
    expect(names).to_have_text(["rms_norm", "swi_glu"])
    tab.select_option("[name=family]", "950")
    tab.select_option("[name=framework]", "elementwise")
    tab.select_option("[name=category]", "activation")
    tab.fill(".av-op-list input", "F.silu")
    expect(names).to_have_text(["swish", "swish_grad"])
    switch_language(tab, "zh")
    chosen = [tab.input_value(f"[name={name}]") for name in ("family", "framework", "category", "text")]
    assert chosen == ["950", "elementwise", "activation", "F.silu"]
    expect(names).to_have_text(["swish", "swish_grad"])
    tab.select_option("[name=framework]", "none")
    tab.select_option("[name=category]", "")
    tab.fill(".av-op-list input", "StridedSlice")
    switch_language(tab, "en")
    expect(names).to_have_text(["strided_slice"])
    assert (tab.input_value("[name=mode]"), tab.get_attribute("th:nth-child(2)", "aria-sort")) == (
        "op_api",
        "ascending",
    )
    names.click()
    tab.wait_for_url(site + "conversion/strided_slice/")


@pytest.mark.parametrize(
    ("prefix", "queries"),
    [
        (
            "",
            {
                "max_pool_grad": "MaxPoolGrad",
                "aclnnSlice": "StridedSlice",
                "F.leaky_relu": "LeakyRelu",
                "torch.mean": "ReduceMean",
                "silu": "Swish",
                "aclnnGeluGetWorkspaceSize": "Gelu",
                "nn.GELU": "GeluV2",
                "ellipsis_mask": "StridedSlice",
            },
        ),
        ("zh/", {"MaxPoolGrad": "MaxPoolGrad", "切片": "StridedSlice", "批归一化": "BNTrainingReduce"}),
    ],
    ids=["en", "zh"],
)
@in_both_browsers
def test_search_finds_the_operator_first_in_the_readers_language(tab, site, prefix, queries):
    tab.goto(site + prefix + "limits/")
    for query, title in queries.items():
        assert search_results(tab, query)[0] == title
        targets = tab.locator(".md-search-result a").evaluate_all("links => links.map(link => link.href)")
        assert all(target.startswith(site) and ("/zh/" in target) == bool(prefix) for target in targets)
    tab.keyboard.press("Enter")
    tab.wait_for_url(lambda url: url.partition("#")[0] == targets[0].partition("#")[0])


def test_search_warns_of_a_look_alike(tab, site):
    tab.goto(site + "zh/limits/")
    assert search_results(tab, "F.gelu")[:2] == ["GeluV2", "Gelu"]
    expect(tab.locator(".md-search-result .av-difference").first).to_contain_text("GeluV2")


def test_the_site_is_small_and_a_page_loads_only_what_it_needs(browser, folder, site, runtime):
    assert sum(path.stat().st_size for path in folder.rglob("*")) < 150e6
    with reading(browser, python=True) as (tab, _):
        asked = []
        tab.context.on("request", lambda request: asked.append(request.url))
        tab.goto(site + "op_list/")
        assert not [url for url in asked if re.search("pyodide|frames/|search/|[.]zip", url)]
        tab.goto(site + "activation/relu/")
        enter(tab, x="4096, 129")
        assert tab.inner_text(".av-verdict") == verdict("Relu", x=(4096, 129), dtype="float16")
    parts = {part for url in asked for part in re.findall(r"operators\.(\w+)\.zip", url)}
    assert parts == {"frameworks", "elementwise"}


def test_the_first_picture_needs_no_script(browser, site):
    with reading(browser, java_script_enabled=False) as (tab, _):
        tab.goto(site + "pooling/max_pool_grad/")
        expect(tab.locator(".av-explorer svg.av-marks")).to_be_visible()
        assert tab.locator(".av-explorer svg.av-marks text").count() > 20


@in_both_browsers
def test_the_address_keeps_the_picture_its_step_and_its_pin(tab, site):
    """All of it before Python has loaded."""
    tab.goto(site + "pooling/max_pool_grad/")
    click(tab, '[data-view="tiles"]')
    tab.click(".av-explorer .av-back")
    pin_a_cell(tab)
    tab.mouse.move(0, 0)
    picture, step = shown(tab), tab.text_content(".av-explorer .av-count")
    assert picture[1]

    def comes_back():
        settle(tab)
        assert shown(tab) == picture

    tab.reload()
    comes_back()
    tab.click('.md-nav--secondary a[href$="#constraints"]:visible')
    tab.wait_for_function("location.hash.includes('at=constraints&case=')")
    tab.reload()
    comes_back()
    expect(tab.locator("#constraints")).to_be_in_viewport()
    if tab.context.browser.browser_type.name == "chromium":  # Playwright loses a page that Firefox has kept alive
        tab.goto(site + "limits/")
        tab.go_back()
        comes_back()
    tab.click(".av-explorer .av-next")
    tab.evaluate("new Promise(done => { onhashchange = () => done(); history.back(); })")
    comes_back()
    switch_language(tab, "zh")
    settle(tab)
    assert (tab.text_content(".av-explorer .av-count"), tab.get_attribute(".av-explorer .av-player", "lang")) == (
        step,
        "zh",
    )
    assert tab.locator(".av-explorer .av-pointed").count() == 1


def test_a_reload_right_after_scrubbing_returns_to_the_last_step(tab, site):
    tab.goto(site + "pooling/max_pool_grad_with_argmax/")
    tab.locator(".av-explorer .av-scrub").evaluate(
        """(scrub) => {
            for (let value = 0; value < 20; value++) Object.assign(scrub, { value }).dispatchEvent(new Event("input"));
            setTimeout(() => location.reload());
            window.isOld = true;
        }"""
    )
    tab.wait_for_function("!window.isOld")
    settle(tab)
    expect(tab.locator(".av-explorer .av-count")).to_contain_text("20 /")


def test_the_picker_finds_operators_as_python_does(tab, site):
    tab.goto(site + "playground/")
    box, options = tab.locator('[name="operator"]'), tab.locator("[role=option]:visible b")
    box.click()
    expect(options).to_have_count(len(operators()))
    for word in ("silu", "aclnnGelu", "torch.mean", "F.gelu", "ｍａｘ_pool", "Conv2D"):
        box.fill(word)
        found, expected = options.all_text_contents(), [entry.name for entry in search(word, allow_typos=False)]
        assert (found[:1], sorted(found)) == (expected[:1], sorted(expected)), word
    box.press("Escape")
    expect(box).to_have_value(operators()[0].name)
    box.fill("gelu")
    expect(tab.locator("[role=option]").first).to_contain_text("tanh form")
    box.fill("silu")
    box.press("Enter")
    expect(tab.locator(".av-code")).to_contain_text("'Swish'")
    expect(box).to_be_focused()
    box.fill("slice")
    options.first.click()
    expect(tab.locator(".av-code")).to_contain_text("'StridedSlice'")


@pytest.mark.parametrize("prefix", SECTIONS)
def test_the_picture_comes_first_on_a_laptop(tab, site, prefix):
    tab.set_viewport_size({"width": 1280, "height": 800})
    tab.goto(site + prefix)
    opener = tab.locator(".av-player").first
    expect(opener).to_be_in_viewport(ratio=0.999)
    expect(opener.locator(".av-count")).not_to_have_text(opener.locator(".av-count").text_content())
    tab.goto(f"{site}{prefix}playground/")
    for part in (".av-controls", ".av-tabs", ".av-share", ".av-player"):
        expect(tab.locator(part)).to_be_in_viewport(ratio=0.999)
    expect(tab.locator('[name="ub_bytes"]')).to_be_hidden()


def test_a_link_that_waits_for_python_hides_the_old_case_and_is_not_lost(tab, site, runtime):
    tab.goto(f"{site}pooling/max_pool_grad/#{VERSION_1_LINK}")
    expect(tab.locator(".av-status")).to_contain_text("will draw this case")
    for stale in (".av-setting", ".av-picker", ".av-verdict", ".av-holder", ".av-code"):
        expect(tab.locator(stale).first).to_have_css("opacity", "0.15")
    tab.click('.md-nav--secondary a[href$="#constraints"]:visible')
    switch_language(tab, "zh")
    assert urlsplit(tab.url).fragment == VERSION_1_LINK


@in_both_browsers
def test_what_is_typed_while_python_loads_lasts_and_can_be_shared(browser, site, runtime):
    with reading(browser) as (tab, _):
        tab.goto(site + "pooling/max_pool_grad/")
        tab.locator('[name="x"]').select_text()
        tab.keyboard.type("1,64,28,28\n")
        expect(tab.locator(".av-status")).to_contain_text("Your change will follow")
        tab.context.unroute("**/live/worker.js")
        switch_language(tab, "zh")
        settle(tab)
        case = av.case("MaxPoolGrad", **lookup("MaxPoolGrad").presets[0].settings)
        assert links.read(urlsplit(tab.url).fragment).case.inputs == av.case(case, x=(1, 64, 28, 28)).inputs
        assert "typed=" not in tab.url
        tab.click(".av-share")
        expect(tab.locator(".av-address")).to_have_value(tab.url)


def test_a_button_in_the_text_opens_its_example(playground, site):
    with reading(playground.context.browser) as (tab, _):
        tab.goto(site + "norm/bn_training_reduce/")
        tab.click('tr:has(code:text-is("small_r")) .av-try')
        expect(tab.locator(".av-explorer")).to_be_in_viewport()
        follow(playground, urlsplit(tab.url).fragment)
    assert playground.text_content(".av-verdict").startswith("small_r")


def test_a_build_without_the_runtime_keeps_its_presets_even_on_disk(tab, tmp_path, monkeypatch):
    monkeypatch.setenv("ASCENDVIZ_PYODIDE", "none")
    live.write_assets(tmp_path, langs=["en"], ops=["Add"])
    head = '<meta charset="utf-8">' + "".join(f'<script src="{path}"></script>' for path in live.EXTRA_JAVASCRIPT)
    (tmp_path / "add.html").write_text(head + live.explorer_html("Add", lang="en"), "utf-8")
    tab.goto((tmp_path / "add.html").as_uri())
    expect(tab.locator(".av-status")).to_contain_text("built without Python")
    expect(tab.locator('[name="x"]')).to_be_disabled()
    enter(tab, preset="tail_core")
    expected = verdict("Add", x=144, dtype="float32", cores=4, ub_bytes=384)
    assert tab.text_content(".av-verdict") == f"{expected} · toy chip: 4 cores, UB 384 B"


def test_a_runtime_that_does_not_load_is_reported(browser, site, runtime):
    with reading(browser, python=True) as (tab, _):
        tab.context.route("**/*.wasm", lambda route: route.fulfill(body="not WebAssembly"))
        tab.goto(site + "math/add/")
        expect(tab.locator(".av-status")).to_contain_text("could not be loaded", timeout=PATIENCE)
        tab.click(".av-explorer .av-play")
        expect(tab.locator(".av-explorer .av-count")).to_contain_text("2 /")


def test_an_edit_gives_the_tiling_key_that_python_gives(playground):
    enter(playground, operator="max_pool_grad_with_argmax", preset="resnet_stem")
    click(playground, '[data-view="tiles"]')
    case, seen = links.read(urlsplit(playground.url).fragment).case, set()
    for edit in ({"x": "8，60，60，3"}, {"dtype": "float32"}, {"chip": "Ascend950PR_9579"}, {"data_format": "NCHW"}):
        enter(playground, **edit)
        case = av.case(case, **edit)
        assert playground.text_content(".av-verdict") == verdict(case)
        assert f"tiling key {av.plan(case).tiling_key}" in playground.text_content(".av-head")
        expect(playground.locator('.av-explained[aria-busy="false"]')).to_contain_text(av.plan(case).kernel.idea.en)
        seen.add(av.plan(case).tiling_key)
    assert len(seen) > 1


def test_a_typed_shape_leaves_the_toy_chip(playground):
    enter(playground, operator="MaxPoolGrad", preset="overlap_and_tie")
    expect(playground.locator(".av-head b")).to_contain_text("toy chip")
    enter(playground, x="1,64,28,28")
    assert playground.text_content(".av-verdict").endswith("tiling key 256 · blockDim 64")


def test_a_mask_switch_rewrites_the_index(playground):
    enter(playground, operator="strided_slice", x="6, 8", index="[1:4, 2:7]")
    for key in ("x", "Backspace"):
        playground.press('[name="index"]', key)
    click(playground, '[data-mask="begin_mask"][data-bit="1"]')
    assert playground.input_value('[name="index"]') == "[1:4, :7]"
    assert playground.input_value('[name="begin_mask"]') == "2"
    enter(playground, index="[1:4, 2:")
    click(playground, '[data-mask="end_mask"][data-bit="0"]')
    assert playground.input_value('[name="index"]') == "[1:4, 2:"
    expect(playground.locator(".av-problem")).to_contain_text("lacks the bracket ']'")
    enter(playground, preset="masks")


def test_quick_edits_all_count_and_a_bad_one_keeps_the_picture(playground):
    enter(playground, operator="bn_training_reduce", preset="resnet")
    playground.evaluate(
        """() => {
            for (const [name, value] of [["x", "9, 300, 20, 20"], ["cores", "5"], ["dtype", "bfloat16"]]) {
                const control = Object.assign(document.querySelector(`.av-form [name=${name}]`), { value });
                for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, { bubbles: true }));
            }
        }"""
    )
    settle(playground)
    expected = av.case("BNTrainingReduce", x=(9, 300, 20, 20), cores=5, dtype="bfloat16")
    assert links.read(urlsplit(playground.url).fragment).case == expected
    enter(playground, x="<b>9</b>")
    expect(playground.locator(".av-problem")).to_contain_text("<b>9</b>")
    assert playground.get_attribute('[name="x"]', "aria-invalid") == "true"
    assert playground.text_content(".av-verdict") == f"{verdict(expected)} · toy chip: 5 cores, UB 253,952 B"
    enter(playground, x="9, 300, 20, 21")
    expect(playground.locator(".av-problem")).to_be_hidden()


def test_a_share_link_reopens_the_same_view(browser, playground):
    enter(playground, operator="max_pool_grad", preset="shared_halos", x="2, 3, 9, 11")
    click(playground, '[data-view="tiles"]')
    playground.select_option(".av-core", "2")
    settle(playground)
    playground.click(".av-back")
    pin_a_cell(playground)
    playground.click(".av-share")
    expect(playground.locator(".av-status")).to_have_text("Link copied")
    with reading(browser, python=True) as (colleague, _):
        downloads = []
        colleague.context.on("request", lambda request: downloads.append(request.url.rpartition("/")[2]))
        colleague.goto(playground.evaluate("navigator.clipboard.readText()"))
        settle(colleague)
        assert "x=(2, 3, 9, 11)" in colleague.text_content(".av-code")
        assert colleague.input_value(".av-core") == "2"
        assert shown(colleague) == shown(playground)
        assert "ascendviz.operators.max_pool_grad.zip" in downloads
        assert not [name for name in downloads if "strided_slice" in name]


def test_link_copied_lasts_only_while_the_link_is_true(playground):
    enter(playground, operator="bn_training_reduce", preset="tree_and_merge")
    click(playground, '[data-view="data"]')
    for change in (
        lambda: playground.click(".av-back"),
        lambda: pin_a_cell(playground),
        lambda: click(playground, '[data-view="ub"]'),
        lambda: enter(playground, x="oops"),
    ):
        playground.click(".av-share")
        expect(playground.locator(".av-status")).to_have_text("Link copied")
        change()
        expect(playground.locator(".av-status")).to_contain_text("Python is ready")
        expect(playground.locator(".av-address")).to_be_hidden()
    expect(playground.locator(".av-share")).to_be_disabled()


def test_another_operator_and_back_keeps_what_was_typed(playground):
    enter(playground, operator="strided_slice", preset="masks", x="7, 9")
    picture = shown(playground)
    enter(playground, index="[1:4, 2:")
    enter(playground, operator="Add")
    enter(playground, operator="strided_slice")
    assert (shown(playground), playground.input_value('[name="index"]')) == (picture, "[1:4, 2:")
    assert playground.get_attribute('[name="index"]', "aria-invalid") == "true"
    enter(playground, preset="masks")
    expect(playground.locator(".av-problem")).to_be_hidden()


def test_finding_an_element_of_any_tensor_and_then_another(playground):
    enter(playground, operator="bn_training_reduce", preset="resnet", data_format="NCDHW", x="8,32,16,28,28")
    enter(playground, dtype="float16")
    click(playground, '[data-view="tiles"]')
    for element, words in (("sum[0]", "cores 0 and 1"), ("sum[17]", "cores 34 and 35")):
        playground.fill(".av-find", element)
        playground.keyboard.press("Enter")
        settle(playground)
        assert words in " ".join(playground.locator(".av-caption, .av-readout").all_text_contents())
    assert "sum[0]" not in " ".join(playground.locator(".av-caption, .av-readout, .av-code").all_text_contents())
    assert links.read(urlsplit(playground.url).fragment).options["element"] == "sum[17]"
    playground.fill(".av-find", "sum[32]")
    playground.keyboard.press("Enter")
    expect(playground.locator(".av-problem")).to_contain_text("sum[32]")


def test_a_click_on_a_core_opens_it(playground):
    follow(playground, links.write(av.case("BNTrainingReduce", x=(32, 64, 56, 56)), "tiles", {}))
    playground.locator(".av-stage").scroll_into_view_if_needed()
    centre = playground.evaluate(
        """() => {
            const { pointer } = document.querySelector(".av-holder").player;
            const [x, y, width, height] = pointer.placed(pointer.spots.findLast((s) => s.opens?.core === "5").areas[0]);
            const point = new DOMPoint(x + width / 2, y + height / 2).matrixTransform(pointer.svg.getScreenCTM());
            return [point.x, point.y];
        }"""
    )
    playground.mouse.click(*centre)
    settle(playground)
    assert playground.input_value(".av-core") == "5"


def test_the_outline_stays_on_the_bad_value_and_no_box_clips_its_text(playground):
    enter(playground, operator="strided_slice", preset="masks", x="4, 4, 4, 4", index="[::-1, :, ::2, :]")
    assert playground.input_value('[name="strides"]') == "-1, 1, 2, 1"
    enter(playground, x="1024, 128, 112, 112", index="[1000:-1000:-1, 100:120, ::2, 10:100]")
    boxes = playground.locator(".av-form input")
    assert not boxes.evaluate_all("all => all.filter(box => box.scrollWidth > box.clientWidth).map(box => box.name)")
    enter(playground, index="[1:2", dtype="int32")
    expect(playground.locator('[aria-invalid="true"]')).to_have_attribute("name", "index")
    enter(playground, preset="masks")


def test_old_broken_and_oversized_links(playground):
    follow(playground, VERSION_1_LINK)
    assert (playground.input_value(".av-core"), playground.text_content(".av-count")[:3]) == ("3", "2 /")
    picture = verdict("StridedSlice", x=(4096, 129), dtype="float16", index="[:, ::2]", chip="Ascend950PR_9579")
    markup = "<img src=x>"
    in_a_name = links.write(av.Case(markup, {}), "tiles", {})
    in_a_setting = links.write(av.case("BNTrainingReduce", x=(2, 3), data_format=markup), "data", {})
    for link, words in [
        (VERSION_1_LINK[:-9], "cut short"),
        (VERSION_1_LINK + "A" * 100_000, "too large"),
        (VERSION_1_LINK.replace("v=1", "v=7"), "version"),
        ("nonsense", "could not be opened"),
        (in_a_name, markup),
        (in_a_setting, markup),
    ]:
        follow(playground, link)
        expect(playground.locator(".av-problem")).to_contain_text(words)
        assert playground.text_content(".av-verdict") == picture
    assert playground.locator(".av-explorer img").count() == 0


def is_huge(vector):
    return any(prod(tensor.get("shape", [0])) > 2**32 for tensor in vector["inputs"].values())


IN_PYODIDE = """
import json, sys
import ascendviz as av
from ascendviz.site.explorer import frames, links

def outcome(vector):
    try:
        plan = av.plan(av.Case.from_dict(vector))
    except av.CaseError as error:
        return {"error": error.field}
    return plan.to_dict()

def picture(vector, view):
    link = links.write(av.case(vector), view, {})
    return json.loads(frames.answer(json.dumps({"link": link, "lang": "en"}))).get("verdict")

def run(request):
    planned, drawn = json.loads(request)
    return json.dumps([sys.maxsize, [outcome(vector) for vector in planned], [picture(*pair) for pair in drawn]])
"""


@pytest.mark.parametrize("name", vectors.names("tiling"))
def test_tiling_vectors_inside_pyodide(playground, name):
    rng, known = random.Random(name), vectors.load("tiling", name)
    huge = [vector for vector in known if is_huge(vector) and "error" not in vector["expect"]]
    assert huge
    sample = rng.sample(known, 60) + rng.sample(huge, min(len(huge), 15))
    drawn = [(vector, view) for vector in sample[-2:] for view in ("tiles", "why", "ub", "pipeline")]
    worker = next(worker for worker in playground.workers if worker.url.endswith("live/worker.js"))
    script = "([program, request]) => pyodide.runPython(program + 'run')(request)"
    request = json.dumps([sample, drawn])
    word, outcomes, pictures = json.loads(worker.evaluate(script, [IN_PYODIDE, request]))
    assert word == 2**31 - 1
    here = {}
    exec(IN_PYODIDE, here)
    assert [outcomes, pictures] == json.loads(here["run"](request))[1:]
    for vector, outcome in zip(sample, outcomes, strict=True):
        expected = vector["expect"]
        for key in ["error"] if "error" in expected else ["template", "tiling_key", "block_dim", "tiling_data"]:
            assert outcome.get(key) == expected[key], (vector["name"], key)
