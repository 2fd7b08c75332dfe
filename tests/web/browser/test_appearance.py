"""Chinese, small screens, and accessibility."""

import pytest

from lexarbor.lexicon import Sense

expect = pytest.importorskip("playwright.sync_api").expect

WIDE = "{human|人:" + "modifier={InstitutePlace|场所:" * 5 + "agent={~}" + "}" * 6
OVERFLOWING = """[...document.querySelectorAll("html, main, section, nav, .trees, .choice .grow")]
    .filter((element) => element.scrollWidth > element.clientWidth + 1).map((element) => element.outerHTML)"""


def test_the_chinese_page_is_chinese_and_takes_what_a_chinese_keyboard_types(visit, lexicon):
    tab = visit("#browse?id=teacher", locale="zh-CN").shows("teacher")
    expect(tab.page.locator(".role")).to_have_text("修饰")
    tab.press("t")
    tab.dialog.get_by_label("KDML").fill("{human|人:")
    tab.press("Enter")
    expect(tab.dialog.get_by_role("alert")).to_have_text("KDML 第 10 个字符有误：应为 角色或 '{'，却是 结尾")
    tab.dialog.get_by_label("KDML").fill("｛human｜人：｛doctor|醫治：agent＝｛～｝｝，belong＝“China|中国”｝")
    tab.press("Enter")
    expect(tab.kdml).to_have_text('{human|人:{doctor|医治:agent={~}},belong="China|中国"}')
    expect(tab.page.get_by_role("dialog")).to_have_count(0)
    tab.press("e")
    tab.choose("醫治", "改义原")
    expect(tab.kdml).to_contain_text("{doctor|医治:{doctor|医治")
    tab.press("ArrowRight", "ArrowRight", "r")
    tab.choose("受事", "角色")
    expect(tab.kdml).to_contain_text("patient={~}")

    tab.page.get_by_label("搜索方式").select_option("status")
    tab.page.get_by_label("状态").select_option(label="已修改")
    expect(tab.page.locator(".hit b")).to_have_text(["teacher"])


def test_dates_follow_the_pages_language(visit):
    tab = visit("#browse").shows("person")
    tab.button("中文").click()
    expect(tab.page.locator("time")).to_contain_text("年")


@pytest.mark.parametrize("locale", ["en", "zh-CN"])
def test_nothing_runs_off_a_small_screen(visit, lexicon, locale):
    lexicon.save([(None, Sense("wide", ("wide",), "n", "a place where children learn", WIDE, 0.0))], "grow")
    tab = visit("#review", locale, width=400).shows("wide")
    expect(tab.page.locator(".choice mark").first).to_be_attached()  # what sets an alternative apart
    expect(tab.page.locator(".trees.outline")).to_be_visible()
    assert tab.page.evaluate(OVERFLOWING) == []
    expect(tab.page.locator("nav a").last).to_be_in_viewport(ratio=0.99)
    tab.press(*["ArrowRight"] * 6)
    expect(tab.page.locator(".node[aria-current]")).to_have_text("~")
    expect(tab.page.locator(".node[aria-current]")).to_be_in_viewport(ratio=0.9)
    tab.page.locator("summary").scroll_into_view_if_needed()
    tab.press("a")
    expect(tab.shows("teacher").title).to_be_in_viewport()


def test_a_click_outside_a_dialog_keeps_the_typing(visit):
    tab = visit("#review").shows("teacher")
    tab.press("t")
    tab.dialog.get_by_label("KDML").fill("{hum")
    tab.page.mouse.click(5, 5)
    tab.press(*"an")
    expect(tab.dialog.get_by_label("KDML")).to_have_value("{human")


def test_confidence_and_support_have_captions_and_function_words_are_no_support(visit):
    page = visit("#predict").page
    tree = {"head": "human|人", "role": None, "children": []}
    reply = {"kdml": "{human|人}", "confidence": 0.5, "tree": tree, "support": [["A", "person"]], "alternatives": []}
    page.route("**/api/predict*", lambda route: route.fulfill(json=reply))
    page.get_by_label("Definition").fill("A person")
    expect(page.locator(".node small")).to_have_text("person")
    expect(page.locator(".canvas")).to_contain_text("Confidence0.50")
    expect(page.locator(".caption")).to_contain_text("words of the definition that support it")


@pytest.mark.parametrize("locale, width, scheme", [("en", 1280, "light"), ("zh-CN", 400, "dark")])
def test_axe_finds_nothing_serious(visit, locale, width, scheme):
    axe = pytest.importorskip("axe_playwright_python.sync_playwright").Axe()
    tab, serious = visit("#review", locale, width), []
    page = tab.page
    page.emulate_media(color_scheme=scheme)

    def check(ready):
        expect(page.locator(ready).first).to_be_attached()
        for found in axe.run(page).response["violations"]:
            if found["impact"] in ("serious", "critical"):
                serious.append((ready, found["id"], [node["html"][:100] for node in found["nodes"][:3]]))

    page.locator("summary").click()
    check(".choice")
    for key, ready in (("e", "[role=option]"), ("w", "dialog form")):
        tab.press(key)
        check(ready)
        tab.press("Escape")
    for view, ready in (("browse", ".rows li"), ("words?word=teacher&other=x-rayist", ".guess")):
        page.evaluate("hash => location.hash = hash", view)
        check(ready)
    page.evaluate("location.hash = 'predict'")
    page.locator("textarea").fill("a young dog")
    check(".stack .canvas")
    page.evaluate("location.hash = 'grow'")
    for route, rows in (("grow", b"a,b\nc,d\n"), ("import", b"word,pos\ndog,n\ncat,thing\n")):
        page.locator(f"input[name={route}]").set_input_files({"name": "a.csv", "mimeType": "", "buffer": rows})
    expect(page.locator("table")).to_be_visible()
    check(".faults")
    assert serious == []
