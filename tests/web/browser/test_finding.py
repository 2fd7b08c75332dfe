import re

import pytest

from lexarbor.lexicon import Sense

expect = pytest.importorskip("playwright.sync_api").expect


def add(lexicon, senses):
    lexicon.save([(None, sense) for sense in senses], "grow")


def items(count, **fields):
    """With no definition, so that no time goes on alternatives."""
    return [Sense(f"item{n:03}", (f"item{n:03}",), kdml="{tool|用具}", **fields) for n in range(count)]


def test_search_finds_inflected_forms_and_either_chinese_script(visit, lexicon):
    rows = [("run", "to move fast"), ("医生", "医治病人的人"), ("护士", "协助医生的人"), ("藥師", "按醫生處方配藥的人")]
    add(lexicon, [Sense(word, (word,), definition=definition) for word, definition in rows])
    tab = visit("#browse").shows("person")
    doctors = ["医生", "护士", "藥師"]
    for text, words in (("teachers", ["teacher"]), ("醫生", doctors), ("ran", ["run"]), ("医生", doctors)):
        tab.page.get_by_role("searchbox").fill(text)
        expect(tab.page.locator(".hit b")).to_have_text(words)


def test_j_passes_an_entry_with_two_parents(visit):
    tab = visit("#browse").shows("person")
    for word in ("artist", "doctor", "singer"):
        tab.press("j")
        tab.shows(word)
    tab.press("j", "j")  # the singer again, under its other parent
    tab.shows("teacher").press("j")
    tab.shows("saxophone")


def test_j_goes_through_a_long_queue(visit, lexicon):
    add(lexicon, items(270, confidence=0.05))
    tab = visit("#review?id=item248").shows("item248")
    tab.press(*"j" * 4)
    tab.shows("item252").press("x")
    tab.shows("item253")
    tab.page.locator(".row", has_text="item269").click()
    tab.shows("item269").press("j")
    tab.shows("teacher")


def test_a_long_branch_and_a_long_search_go_on_and_keep_their_place(visit, lexicon):
    add(lexicon, items(210, parents=("saxophone",)))
    tab = visit("#browse?id=item199").shows("item199")
    current = tab.page.locator(".row[aria-current]")
    tab.press("j", "j")
    tab.shows("item201").press("a")
    expect(tab.status).to_have_text("accepted")
    tab.press("j")
    tab.shows("item202").press("x")
    expect(tab.status).to_have_text("rejected")
    tab.press("j")
    tab.shows("item203")
    expect(current).to_have_text("item203")
    expect(current).to_be_in_viewport()

    tab.page.get_by_role("searchbox").fill("item")
    expect(tab.page.locator(".hit")).to_have_count(200)
    tab.button("More").click()
    expect(tab.page.locator(".hit")).to_have_count(209)


def test_the_address_names_the_entry_that_is_shown(visit):
    tab = visit("#browse")

    def both(word):
        tab.shows(word)
        expect(tab.page).to_have_url(re.compile(f"id={word}$"))

    both("person")
    tab.page.locator(".row", has_text="teacher").click()
    both("teacher")
    tab.page.go_back()
    both("person")
    tab.press("a", "j")
    both("artist")
    tab.go("Review")
    both("teacher")
    tab.go("Browse")
    both("artist")
    tab.press("u")
    both("person")
    tab.page.goto(tab.page.url.replace("person", "nobody"))
    expect(tab.page.locator(".editor")).to_have_text("no entry has the id 'nobody'")


def test_with_a_token_a_link_opens_in_a_new_tab(visit, site, lexicon):
    site.serve(lexicon.path, token := "a-token-for-this-test")
    expect(visit("#browse").page.locator("main")).to_contain_text("with its token")
    visit(f"#token={token}").shows("teacher")
    visit("#browse?id=doctor").shows("doctor")


def test_a_comparison_with_an_unknown_word_is_marked_as_a_guess(visit):
    page = visit("#words?word=teacher&other=cryptominer").page
    expect(page.locator(".guess")).to_contain_text("no tree for cryptominer")
    page.get_by_label("Compare with").fill("doctors")
    expect(page.locator(".alike")).to_contain_text("doctors")
    expect(page.locator(".guess")).to_have_count(0)


def test_labels_are_shown_by_language(visit, lexicon):
    labels = {"en": ("dog",), "de": ("Hund", "Köter"), "not a tag": ("x",)}
    add(lexicon, [Sense("dog", ("dog",), language="en", labels=labels)])
    texts = visit("#browse?id=dog").page.locator(".languages > *")
    expect(texts).to_have_text(["English", "dog", "German", "Hund, Köter", "not a tag", "x"])


def test_any_words_hypernyms_are_drawn_up_to_the_top(visit):
    page = visit("#words?word=poodle").page
    nodes = page.locator(".hypernyms .node > span")
    expect(nodes.first).to_have_text("poodle")
    expect(nodes).to_contain_text(["poodle", "dog", "animal", "entity"])
    page.get_by_label("Word", exact=True).fill("<b>violin</b>")
    expect(nodes.first).to_have_text("<b>violin</b>")
    page.get_by_label("Word", exact=True).fill("")
    expect(page.locator(".hypernyms")).to_be_empty()
