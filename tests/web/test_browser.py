import re
import shutil
from pathlib import Path

import pytest

import lexarbor
from lexarbor.lexicon import Lexicon

playwright = pytest.importorskip("playwright.sync_api")
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on PATH")
expect = playwright.expect
expect.set_options(timeout=30_000)
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def visit(browser, server):
    """Open the workbench. The test fails on any script error, alert, or request to another address."""
    faults, contexts = [], []

    def open_(*args, locale="en"):
        _, address = server(*args)
        contexts.append(context := browser.new_context(locale=locale))
        page, origin = context.new_page(), address.partition("#")[0]
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: faults.append(dialog))
        page.on("request", lambda request: origin in request.url or faults.append(request.url))
        page.goto(address)
        return page

    yield open_
    for context in contexts:
        context.close()
    assert faults == []


def choose(page, key, text):
    page.keyboard.press(key)
    page.get_by_role("combobox").last.press_sequentially(text)
    page.keyboard.press("Enter")


def test_the_queue_is_worked_from_the_keyboard(visit, path):
    page, lexicon = visit(path), Lexicon(path)
    title, kdml = page.locator("h1"), page.locator("code.kdml")
    expect(title).to_have_text("teacher")
    best = page.locator(".choice").first.get_attribute("title")
    page.keyboard.press("1")
    expect(kdml).to_have_text(best)
    page.keyboard.press("u")
    expect(kdml).to_have_text("{fish|鱼}")

    choose(page, "e", "human")
    expect(kdml).to_have_text("{human|人}")
    choose(page, "n", "教")
    page.get_by_role("combobox", name="Role").press_sequentially("domain")
    page.keyboard.press("Enter")
    expect(kdml).to_have_text("{human|人:domain={teach|教}}")
    choose(page, "r", "RelateTo")
    expect(kdml).to_have_text("{human|人:RelateTo={teach|教}}")
    page.keyboard.press("d")
    expect(kdml).to_have_text("{human|人}")
    page.keyboard.press("t")
    page.locator("textarea").fill("{human|人:")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("bad KDML at character 10")
    page.keyboard.press("Escape")
    choose(page, "m", "pers")
    expect(page.locator(".path")).to_have_text("person › teacher")

    page.keyboard.press("Enter")
    expect(title).to_have_text("<img src=x onerror=alert(1)>")
    expect(page.locator("main img")).to_have_count(0)
    page.keyboard.type("xaa")  # faster than the server answers
    expect(page.get_by_text("Every entry has been reviewed.")).to_be_visible()
    assert [sense.status for sense in lexicon] == ["edited", "rejected", "accepted", "accepted"]
    page.keyboard.press("u")
    expect(title).to_have_text("person")
    assert (lexicon["person"].status, lexicon["a/b?"].parents) == ("predicted", ("person",))

    lexicon.update("person", definition="a colleague's wording")
    page.keyboard.press("x")
    expect(page.get_by_role("status")).to_contain_text("Someone else changed this entry")
    expect(page.locator(".definition")).to_have_text("a colleague's wording")
    assert (lexicon["person"].status, lexicon["person"].text_by) == ("predicted", "person")


def test_a_glossary_is_uploaded_browsed_and_exported_in_chinese_with_a_token(visit, tmp_path):
    page = visit("--token", "a-token-for-this-test", locale="zh-CN")
    page.get_by_label("释义").fill("a person who teaches at a school")
    expect(page.locator(".node.root").first).to_contain_text("人human")
    assert "token" not in page.url

    page.get_by_role("link", name="扩充").click()
    rows = "word,definition\nanimal,a living creature\ndog,an animal that barks\npuppy,a young dog\n"
    page.locator("input[name=grow]").set_input_files({"name": "a.csv", "mimeType": "", "buffer": rows.encode()})
    expect(page.locator(".status")).to_contain_text("新增 3 条")
    with page.expect_download() as download:
        page.get_by_role("button", name="SKOS", exact=True).click()
    assert download.value.suggested_filename == "lexicon.ttl"
    assert download.value.path().read_text(encoding="utf-8").count("skos:broader") == 2

    page.locator("nav").get_by_role("link", name="浏览").click()
    expect(page.locator("h1")).to_have_text("animal")
    page.keyboard.type("/pup")
    page.keyboard.press("Enter")
    expect(page.locator(".path")).to_have_text("animal › dog › puppy")
    page.get_by_role("link", name="查词").click()
    page.get_by_placeholder("输入词语").fill("puppies")
    expect(page.locator(".definition")).to_have_text("a young dog")

    page.get_by_role("link", name="API").click()
    expect(page.get_by_text("/api/predict/batch")).to_be_visible()


def test_every_message_has_a_chinese_version():
    scripts = {
        p.name: p.read_text(encoding="utf-8") for p in (Path(lexarbor.__file__).parent / "web/static").glob("*.js")
    }
    translated = {a or b for a, b in re.findall(r'^  (?:"(.+?)"|(\w+)):', scripts["text.js"], re.MULTILINE)}
    used = {text for script in scripts.values() for text in re.findall(r'\bt\(\s*"([^"]+)"', script)}
    assert len(used) > 50 and used <= translated
