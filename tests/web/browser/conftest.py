"""One browser, and one server in this process. Tests wait for what the page shows and hold replies; none sleeps."""

import re
import shutil
import socket
import threading
from urllib.parse import urlsplit

import pytest

from lexarbor import sememes
from lexarbor.lexicon import Lexicon, Sense

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
PATIENCE = 60_000  # ms, for a busy machine


@pytest.fixture(scope="package")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not CHROMIUM:
        pytest.skip("needs Chromium on PATH")
    playwright.expect.set_options(timeout=PATIENCE)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=QUIET)


class Site:
    """Serves whichever lexicon it was last given, as a restarted `lexarbor serve` would."""

    def __init__(self):
        self.predictor = sememes.load(threads=1)

    def serve(self, path, token=None):
        from lexarbor.web import Workspace, create_app

        workspace = Workspace(path, threads=1)
        workspace.predictor = workspace.lexicon().predictor = self.predictor  # which is loaded once
        self.app = create_app(workspace, token)

    async def __call__(self, scope, receive, send):
        await self.app(scope, receive, send)


@pytest.fixture(scope="package")
def site():
    uvicorn, site = pytest.importorskip("uvicorn"), Site()
    server = uvicorn.Server(uvicorn.Config(site, log_level="error", lifespan="off", ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        site.address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        (thread := threading.Thread(target=server.run, args=([listener],), daemon=True)).start()
        yield site
        server.should_exit = server.force_exit = True
        thread.join()


@pytest.fixture
def lexicon(tmp_path):
    """The queue is teacher, doctor, saxophone, singer, person, artist. The singer has two parents."""

    def draft(word, definition, kdml, confidence, *parents, score=0.9):
        by_model = {"tree_by": "model", "model": "m", "parents_by": "model", "parent_score": score if parents else 0}
        return Sense(word, (word,), "n", definition, kdml, confidence, parents=parents, **by_model)

    senses = [
        draft("teacher", "a person who teaches at a school", "{fish|鱼:modifier={big|大}}", 0.1, "person"),
        draft("doctor", "a person who treats the sick", "{fish|鱼:modifier={small|小}}", 0.2, "artist", score=0.3),
        draft("saxophone", "a wind instrument of brass", "{fish|鱼}", 0.3),
        draft("singer", "a person who sings", "{human|人}", 0.4, "artist", "person", score=0.6),
        draft("person", "a human being", "{human|人}", 0.8),
        draft("artist", "a person who makes art", "{human|人}", 0.9, "person"),
    ]
    with Lexicon(tmp_path / "terms.db", create=True) as made:
        made.save([(None, sense) for sense in senses], "grow")
        yield made


class Held:
    """Requests that reach the server only when the test lets them."""

    def __init__(self, page, method, route):
        self.page, self.routes, self.holding = page, [], True

        def hold(found):
            if self.holding and found.request.method == method:
                self.routes.append(found)
            else:
                found.fallback()

        page.route(lambda url: urlsplit(url).path == f"/api/{route}", hold)

    def wait(self):
        while not self.routes:
            self.page.evaluate("new Promise(requestAnimationFrame)")

    def release(self):
        self.holding = False
        while self.routes:
            self.routes.pop(0).fallback()


class Tab:
    """A page, and the parts of it that many tests use."""

    def __init__(self, page):
        from playwright.sync_api import expect

        self.page, self.expect = page, expect
        self.title, self.kdml = page.locator(".editor h1"), page.locator(".editor code.kdml")
        self.status, self.toast = page.locator(".editor .title .badge"), page.locator("#toast")
        self.dialog = page.get_by_role("dialog").last

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def shows(self, word):
        self.expect(self.title).to_have_text(word)
        self.expect(self.page.locator(".editor[aria-busy=true]")).to_have_count(0)
        return self

    def says(self, text):
        self.expect(self.toast).to_contain_text(text)

    def button(self, name):
        return self.page.get_by_role("button", name=re.compile(rf"^{name}( \S)?$"))

    def go(self, name):
        self.page.locator("nav").get_by_role("link", name=name).click()

    def choose(self, text, title):
        """Answer the picker with this title, and wait until it has gone."""
        box = self.page.get_by_role("combobox", name=title)
        box.press_sequentially(text)
        self.press("Enter")
        self.expect(box).to_have_count(0)

    def hold(self, method, route):
        return Held(self.page, method, route)

    def type_without_a_pause(self):
        """However slow this machine is, the page's clock says that keys follow each other at once."""
        self.page.evaluate("() => { const now = Date.now(); Date.now = () => now; }")


@pytest.fixture
def visit(browser, site, lexicon):
    """Open a tab on `lexicon`. The test fails on any script error, alert, or request to another address."""
    faults, contexts = [], {}
    site.serve(lexicon.path)

    def open_(hash="", locale="en", width=1280, address=None):
        address = address or site.address + hash
        if (locale, width) not in contexts:
            contexts[locale, width] = browser.new_context(locale=locale, viewport={"width": width, "height": 720})
        page, origin = contexts[locale, width].new_page(), address.partition("#")[0]
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: faults.append(dialog))
        page.on("request", lambda request: origin in request.url or faults.append(request.url))
        page.goto(address)
        return Tab(page)

    yield open_
    for context in contexts.values():
        context.close()
    assert faults == []


@pytest.fixture
def decisions(lexicon):
    """What people have done, as a list of (action, id) for each entry in turn."""
    return lambda: [(c.action, s.id) for s in lexicon for c in lexicon.history(s.id) if c.action != "grow"]
