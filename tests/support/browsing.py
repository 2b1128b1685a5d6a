"""Chromium for the tests and benchmarks of pages: `VISDIAR_TEST_BROWSER`, or else from PATH."""

import os
import shutil
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

NAMES = "chromium", "chromium-browser", "google-chrome"
BROWSER = os.environ.get("VISDIAR_TEST_BROWSER") or next(filter(None, map(shutil.which, NAMES)), "")
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=BROWSER, args=QUIET)
        yield browser
        browser.close()


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def served(folder):
    """The folder behind Python's own web server, on loopback. Yields its address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@contextmanager
def visiting(browser, place, width=1280, address="", **options):
    """The page at a path or URL. It must log no error, open no dialog and ask no other server."""
    url = place if isinstance(place, str) else place.resolve().as_uri()
    allowed = "file:", "data:", "blob:", "/".join(url.split("/")[:3]) + "/"
    page = browser.new_page(viewport={"width": width, "height": 900}, **options)
    faults = []
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", faults.append)
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda r: r.url.startswith(allowed) or faults.append(r.url))
    try:
        page.goto(url + address)
        yield page
    finally:
        page.close()
    assert not faults, faults
