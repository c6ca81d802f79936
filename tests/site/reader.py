"""What a reader does on a built site."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from tests.browsers import is_outside

SUB_PATH = "some/where/"
PATIENCE = 60_000


class PlainHost(SimpleHTTPRequestHandler):
    """A host that knows few file types."""

    def guess_type(self, path):
        return "application/octet-stream" if path.endswith((".wasm", ".mjs")) else super().guess_type(path)

    def log_message(self, *_):
        pass


@contextmanager
def serving(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(PlainHost, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@contextmanager
def reading(browser, *, python=False, **options):
    """Give a tab and its faults. Python is slow to start, so unless it is asked for it stays loading for ever."""
    context = browser.new_context(**{"viewport": {"width": 1280, "height": 900}} | options)
    context.set_default_timeout(PATIENCE)
    faults = []

    def refuse(route):
        faults.append(f"request to {route.request.url}")
        route.abort()

    context.route(is_outside, refuse)
    if not python:
        context.route("**/live/worker.js", lambda route: route.fulfill(body="", content_type="text/javascript"))
    context.on("console", lambda message: message.type == "error" and faults.append(message.text))
    context.on("weberror", lambda error: faults.append(str(error.error)))
    context.on("response", lambda response: response.status >= 400 and faults.append(response.url))
    try:
        yield context.new_page(), faults
    finally:
        context.close()
    assert not faults


def search_results(tab, query=None):
    """Enter text as an input method does, with no key events, and return the titles that are found."""
    if query is not None:
        tab.locator(".md-search__input").select_text()
        tab.keyboard.insert_text(query)
    tab.wait_for_selector('.md-search[aria-busy="false"]', state="attached")
    return [title.partition(" › ")[0] for title in tab.locator(".md-search-result h1").all_text_contents()]
