"""What a reader does on a built site."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer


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


def search_results(tab, query=None):
    """Enter text as an input method does, with no key events, and return the titles that are found."""
    if query is not None:
        tab.locator(".md-search__input").select_text()
        tab.keyboard.insert_text(query)
    tab.wait_for_selector('.md-search[aria-busy="false"]', state="attached")
    return [title.partition(" › ")[0] for title in tab.locator(".md-search-result h1").all_text_contents()]
