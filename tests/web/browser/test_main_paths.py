"""Whole sessions. One of them runs `lexarbor serve` itself."""

import pytest

from lexarbor.lexicon import Lexicon

expect = pytest.importorskip("playwright.sync_api").expect


def test_the_queue_is_worked_from_the_keyboard(visit, site, path):
    site.serve(path)
    tab, lexicon = visit().shows("teacher"), Lexicon(path)
    page, kdml = tab.page, tab.kdml
    best = page.locator(".choice").first.get_attribute("title")
    tab.press("1")
    expect(kdml).to_have_text(best)
    tab.press("u")
    expect(kdml).to_have_text("{fish|鱼}")

    tab.press("e")
    tab.choose("human", "Change sememe")
    expect(kdml).to_have_text("{human|人}")
    tab.press("n")
    tab.choose("教", "Add child")
    tab.choose("domain", "Role")
    expect(kdml).to_have_text("{human|人:domain={teach|教}}")
    tab.press("r")
    tab.choose("RelateTo", "Role")
    expect(kdml).to_have_text("{human|人:RelateTo={teach|教}}")
    tab.press("d")
    expect(kdml).to_have_text("{human|人}")
    tab.press("t")
    page.locator("textarea").fill("{human|人:")
    tab.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("bad KDML at character 10")
    tab.press("Escape", "m")
    tab.choose("pers", "Move teacher under")
    expect(page.locator(".path")).to_have_text("person › teacher")

    tab.press("a")
    tab.shows("<img src=x onerror=alert(1)>")
    expect(page.locator("main img")).to_have_count(0)
    tab.press("x")
    tab.shows("school, 学校").press("a")
    tab.shows("person").press("a")
    expect(page.get_by_text("Every entry has been reviewed.")).to_be_visible()
    assert [sense.status for sense in lexicon] == ["edited", "rejected", "accepted", "accepted"]
    tab.press("u")
    tab.shows("person")
    assert (lexicon["person"].status, lexicon["a/b?"].parents) == ("predicted", ("person",))

    lexicon.update("person", definition="a colleague's wording")
    tab.press("x")
    tab.says("Someone else changed person")
    expect(page.locator(".definition")).to_have_text("a colleague's wording")
    assert (lexicon["person"].status, lexicon["person"].text_by) == ("predicted", "person")


def test_a_glossary_is_uploaded_browsed_and_exported_in_chinese_with_a_token(visit, server):
    tab = visit(address=server("--token", "a-token-for-this-test")[1], locale="zh-CN")
    page = tab.page
    page.get_by_label("释义").fill("a person who teaches at a school")
    expect(page.locator(".node.root").first).to_be_visible()
    assert "token" not in page.url

    tab.go("扩充")
    rows = "word,definition\nanimal,a living creature\ndog,an animal that barks\npuppy,a young dog\n"
    page.locator("input[name=grow]").set_input_files({"name": "a.csv", "mimeType": "", "buffer": rows.encode()})
    expect(page.locator(".stack .status")).to_contain_text("新增 3 条")
    with page.expect_download() as download:
        tab.button("SKOS").click()
    assert download.value.suggested_filename == "lexicon.ttl"
    assert download.value.path().read_text(encoding="utf-8").count("skos:prefLabel") == 3

    tab.go("浏览")
    expect(tab.title).to_be_visible()
    tab.press("/", *"pup", "Enter")
    tab.shows("puppy").go("查词")
    page.get_by_placeholder("输入词语").fill("puppies")
    expect(page.locator(".definition")).to_have_text("a young dog")

    page.get_by_role("link", name="API").click()
    expect(page.get_by_text("/api/predict/batch")).to_be_visible()
