import pytest

expect = pytest.importorskip("playwright.sync_api").expect


@pytest.fixture
def tabs(visit):
    return visit("#review").shows("teacher"), visit("#review").shows("teacher")


def reword(tab, definition):
    tab.press("w")
    tab.dialog.get_by_label("Definition").fill(definition)
    tab.press("Enter")


def take_an_alternative(one, other):
    one.press("1")
    expect(one.status).to_have_text("edited")
    other.page.reload()
    expect(other.status).to_have_text("edited")


def test_undo_never_takes_back_another_tabs_change(tabs, lexicon):
    one, two = tabs
    take_an_alternative(one, two)
    reword(two, "one who instructs")
    expect(two.page.locator(".definition")).to_have_text("one who instructs")
    for message in ("Not undone: someone else", "Nothing to undo"):
        one.press("Escape", "u")
        one.says(message)
    expect(one.page.locator(".definition")).to_have_text("one who instructs")
    assert lexicon["teacher"].definition == "one who instructs"


def test_accepting_an_edited_entry_that_was_rejected_meanwhile_is_a_conflict(tabs, lexicon):
    one, two = tabs
    take_an_alternative(one, two)
    two.press("x")
    two.shows("doctor")
    one.press("a")
    one.says("Someone else changed teacher")
    expect(one.status).to_have_text("rejected")
    assert lexicon["teacher"].status == "rejected"


def test_a_conflict_in_a_dialog_shows_both_versions_and_needs_a_choice(tabs, lexicon):
    one, two = tabs
    one.press("w")
    one.dialog.get_by_label("Definition").fill("my wording")
    reword(two, "their wording")
    expect(two.page.locator(".definition")).to_have_text("their wording")
    for _ in range(2):  # neither a second Enter nor saving again overrides it
        one.page.get_by_role("button", name="Save", exact=True).click()
        expect(one.dialog.locator(".differs")).to_have_text(["their wording", "my wording"])
        one.press("Enter", "Escape")
        expect(one.page.get_by_role("dialog")).to_have_count(1)
        assert lexicon["teacher"].definition == "their wording"
    one.page.get_by_role("button", name="Save", exact=True).click()
    one.button("Save mine over it").click()
    expect(one.page.get_by_role("dialog")).to_have_count(0)
    assert lexicon["teacher"].definition == "my wording"


def test_entries_that_another_tab_decided_are_skipped(tabs, lexicon):
    one, two = tabs
    expect(one.page.locator(".row")).to_have_count(6)
    two.press("j")
    two.shows("doctor").press("x")
    two.shows("saxophone")
    one.press("a")
    one.shows("saxophone")
    lexicon.accept("singer")
    one.press("j")
    one.shows("person")


def test_the_history_has_every_field_and_the_reviewers_name(visit, lexicon):
    tab = visit("#browse?id=teacher").shows("teacher")
    tab.button("Your name").click()
    tab.dialog.get_by_role("textbox").fill("小林")
    tab.press("Enter")
    expect(tab.button("小林")).to_be_visible()
    tab.press("w")
    tab.dialog.get_by_label("Words").fill("teacher, tutor")
    tab.dialog.get_by_label("Definition").fill("one who instructs")
    tab.press("Enter")
    tab.shows("teacher, tutor").page.get_by_text("History and details").click()
    change = tab.page.locator(".history li").first
    for text in ("小林", "teacher → teacher, tutor", "at a school → one who instructs", "{big|大}} → "):
        expect(change).to_contain_text(text)
    assert lexicon.history("teacher")[-1].reviewer == "小林"
