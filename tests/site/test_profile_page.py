"""A reader drops a profiler's table onto the site."""

import pytest
from playwright.sync_api import expect

import ascendviz as av
from tests.profiles.tables import row, text_of
from tests.site.reader import PATIENCE, reading

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("docs")]

ROWS = [
    row("<b>Custom</b>", "8", "8", 90),
    row("SwiGlu", "2,512", "2,256", 30, 2),
    row("Gelu", "8", "8", "slow"),
    row("hcom_allReduce_", us=500, kind="COMMUNICATION"),
]


def drop(tab, text):
    tab.evaluate(
        """text => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([text], "run.csv"));
            document.querySelector(".av-drop").dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
        }""",
        text,
    )


def test_a_dropped_table_gives_the_same_and_stays_in_the_browser(chromium, runtime, site, tmp_path):
    (tmp_path / "run.csv").write_text(text_of(ROWS), "utf-8")
    with reading(chromium, python=True) as (tab, _):
        requests = []
        tab.context.on("request", lambda request: requests.append((request.method, "?" in request.url)))
        tab.goto(site + "profiles/")
        drop(tab, "a,b\n1,2\n")
        expect(tab.locator(".av-reading")).to_contain_text("not a table of kernels", timeout=PATIENCE)
        drop(tab, text_of(ROWS))
        expect(tab.locator(".av-plot")).to_contain_text("<b>Custom</b>", timeout=PATIENCE)
        expect(tab.locator(".av-remarks")).to_contain_text("run.csv, line 4")
        tab.locator(".av-filter").fill("2x512")
        tab.locator("tr[data-rank]:visible").click()
        expect(tab.locator(".av-opened .av-code")).to_contain_text("'SwiGlu', x=(2, 512)", timeout=PATIENCE)
        for suffix in ("csv", "html"):
            with tab.expect_download() as download:
                tab.locator(f"[data-save={suffix}]").click()
            download.value.save_as(tmp_path / f"saved.{suffix}")
        assert set(requests) == {("GET", False)}
        own = av.profile(tmp_path / "run.csv").save(tmp_path / "own.csv")
        assert (tmp_path / "saved.csv").read_bytes() == own.read_bytes()
        tab.locator(".av-chip").select_option("Ascend910B1")
        expect(tab.locator("tr[data-rank]").last).to_contain_text("2 / 48 vector")

        tab.goto((tmp_path / "saved.html").as_uri())
        expect(tab.locator(".av-plot")).to_contain_text("2 / 40 vector")
        tab.locator("tr[data-rank]").last.press("Enter")
        expect(tab.locator(".av-ready")).to_contain_text("SwiGlu")
