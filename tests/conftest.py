"""Real browsers. A test runs in Chromium; one marked `in_both_browsers` (tests/browsers.py) runs in Firefox too."""

import pytest

from ascendviz.operators import registry
from tests import browsers


@pytest.fixture(scope="session")
def playwright():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="session")
def chromium(playwright):
    with playwright.chromium.launch(executable_path=browsers.path_of("chromium")) as launched:
        yield launched


@pytest.fixture(scope="session")
def firefox(playwright):
    # This channel drives an ordinary Firefox, over WebDriver BiDi.
    with playwright.firefox.launch(channel="moz-firefox", executable_path=browsers.path_of("firefox")) as launched:
        yield launched


@pytest.fixture(scope="session")
def browser(request):
    return request.getfixturevalue(getattr(request, "param", "chromium"))


@pytest.fixture
def page(browser):
    """A page that fails its test on a script error or a request beyond this machine."""
    with browser.new_context(viewport={"width": 1280, "height": 1000}) as context:
        context.set_default_timeout(60_000)
        faults = []

        def refuse(route):
            faults.append(f"request to {route.request.url}")
            route.abort()

        context.route(browsers.is_outside, refuse)
        tab = context.new_page()
        tab.on("pageerror", lambda error: faults.append(str(error)))
        yield tab
    assert not [fault for fault in faults if not browsers.is_cut_off_request(fault)]


@pytest.fixture
def own_operators():
    """Forget the operators that a test registers."""
    yield
    registry._registered.clear()
    registry._found.cache_clear()
