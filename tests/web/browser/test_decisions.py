"""Nothing is saved that nobody decided."""

import pytest

expect = pytest.importorskip("playwright.sync_api").expect

TOO_SOON = "before the page was ready"


def test_the_focus_stays_through_a_redraw_and_arrows_move_in_the_hierarchy(visit, decisions):
    tab = visit("#browse?id=person").shows("person")
    twist = tab.page.locator(".twist[aria-label=artist]")
    twist.focus()
    for expanded in ("true", "false"):
        tab.press("Enter")
        expect(twist).to_have_attribute("aria-expanded", expanded)
        expect(twist).to_be_focused()
    tab.press("ArrowRight")
    expect(twist).to_have_attribute("aria-expanded", "true")
    tab.press("ArrowDown")
    tab.shows("doctor")
    tab.press("ArrowLeft", "ArrowLeft")
    expect(twist).to_have_attribute("aria-expanded", "false")
    assert decisions() == []

    tab.button("Reject").focus()
    tab.press("Enter", "Enter")
    expect(tab.status).to_have_text("rejected")
    expect(tab.button("Reject")).to_be_focused()
    tab.button("Undo").focus()
    tab.press("Enter", "Enter")
    tab.says("Nothing to undo")
    expect(tab.button("Undo")).to_be_focused()
    assert decisions() == [("reject", "doctor"), ("undo", "doctor")]


def test_the_cursor_stays_in_the_search_box(visit, decisions):
    tab = visit("#browse").shows("person")
    box = tab.page.get_by_role("searchbox")
    tab.press("/", *"saxez", "Enter")
    expect(tab.page.get_by_text("Nothing matches.")).to_be_visible()
    tab.press("Control+a", *"sax", "Enter")
    tab.shows("saxophone")
    tab.press(*"ax")
    expect(box).to_have_value("saxax")
    assert decisions() == []


def test_a_double_click_is_one_decision(visit, decisions):
    tab = visit("#review").shows("teacher")
    tab.button("Accept").click()
    tab.shows("doctor")
    tab.button("Accept").hover()
    tab.page.mouse.down(click_count=2)  # the second half of the double click, on the next entry's button
    tab.page.mouse.up(click_count=2)
    tab.press("j")
    tab.shows("saxophone")
    assert decisions() == [("accept", "teacher")]


def test_an_alternative_that_has_not_arrived_is_waited_for(visit, lexicon):
    tab = visit("#review").shows("teacher")
    old, held = lexicon["doctor"].kdml, tab.hold("POST", "predict")
    tab.press("a")
    tab.shows("doctor")
    tab.press("1", "a")
    held.release()
    tab.shows("saxophone")
    assert lexicon["doctor"].status == "edited" and lexicon["doctor"].kdml != old


def test_keys_behind_one_that_came_too_soon_are_stopped(visit, decisions):
    tab = visit("#review").shows("teacher")
    tab.type_without_a_pause()
    held = tab.hold("GET", "entry")
    tab.press("a")
    held.wait()
    tab.press("1")
    held.release()
    tab.shows("doctor")
    tab.press("a")
    tab.says(TOO_SOON)
    tab.press("Escape", "j")
    tab.shows("saxophone")
    assert decisions() == [("accept", "teacher")]


@pytest.mark.parametrize("first, then", [("x", "x"), ("a", "1"), ("j", "a")])
def test_a_key_does_not_reach_an_entry_that_was_not_on_the_screen(visit, decisions, first, then):
    tab = visit("#review").shows("teacher")
    expect(tab.page.locator(".row")).to_have_count(6)
    held = tab.hold("GET", "queue")
    tab.press(first, then)
    held.release()
    tab.shows("doctor").says(TOO_SOON)
    assert [id for _, id in decisions()] == ["teacher"] * (first != "j")


def test_typing_for_a_dialog_is_never_taken_for_commands(visit, lexicon, decisions):
    tab = visit("#review").shows("teacher")
    tab.type_without_a_pause()
    held = tab.hold("PATCH", "entry")
    tab.press("ArrowRight", "c", "e", *"doc")
    held.release()
    expect(tab.button("Confirm parents")).to_have_count(0)
    tab.press(*"tor", "Enter")
    tab.says(TOO_SOON)
    tab.press("Escape", "j")
    tab.shows("doctor")
    assert decisions() == [("move", "teacher")] and lexicon["teacher"].tree.size == 2


@pytest.mark.parametrize("view", ["review", "browse"])
def test_a_key_after_a_click_does_not_act_on_the_previous_entry(visit, decisions, view):
    tab = visit(f"#{view}?id=person").shows("person")
    held = tab.hold("GET", "entry")
    tab.page.locator(".row", has_text="saxophone").click()
    tab.press("x")
    held.release()
    tab.shows("saxophone").says(TOO_SOON)
    assert decisions() == []


def test_keys_that_compose_chinese_are_the_input_methods(visit, lexicon, decisions):
    tab = visit("#review").shows("teacher")
    method = tab.page.context.new_cdp_session(tab.page)

    def compose(letters, characters):
        method.send("Input.imeSetComposition", {"text": letters, "selectionStart": 1, "selectionEnd": 1})
        method.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229})
        method.send("Input.insertText", {"text": characters})
        # Safari sends that Enter once the composition has ended.
        method.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229})

    method.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "a", "windowsVirtualKeyCode": 229})
    tab.press("e")
    compose("ren", "人")
    expect(tab.dialog.get_by_role("option").first).to_have_text("human人")
    assert decisions() == []
    tab.press("Enter")
    expect(tab.kdml).to_contain_text("{human|人:")
    tab.press("w")
    tab.dialog.get_by_label("Definition").fill("")
    compose("jiaoshi", "教师")
    tab.page.keyboard.insert_text("，教书的人")
    tab.press("Enter")
    expect(tab.page.locator(".definition")).to_have_text("教师，教书的人")
    assert decisions() == [("edit", "teacher")] * 2


def test_parents_are_changed_one_by_one(visit, lexicon):
    tab = visit("#review?id=singer").shows("singer")
    paths = tab.page.locator(".path")
    tab.press("m")
    tab.choose("artist", "Which parent")
    tab.choose("teacher", "Move singer under")
    expect(paths).to_have_text(["person › teacher › singer", "person › singer"])
    tab.press("p")
    tab.choose("saxophone", "Also put singer under")
    expect(paths).to_have_count(3)
    tab.button("Remove the parent person").click()
    expect(paths).to_have_count(2)
    assert lexicon["singer"].parents == ("teacher", "saxophone")


def test_what_is_no_tree_is_refused(visit, decisions):
    tab = visit("#review").shows("teacher")
    tab.press("t")
    for text, reason in (("", "cannot be empty"), ("{~}", "must be a sememe")):
        tab.dialog.get_by_label("KDML").fill(text)
        tab.press("Enter")
        expect(tab.dialog.get_by_role("alert")).to_contain_text(reason)
    tab.press("Escape", "e")
    tab.choose("~", "Change sememe")
    tab.says("must be a sememe")
    assert decisions() == []


def test_a_rejection_is_restored_and_undo_survives_a_reload(visit, lexicon):
    tab = visit("#browse?id=teacher").shows("teacher")
    tab.press("x")
    expect(tab.status).to_have_text("rejected")
    tab.page.reload()
    expect(tab.status).to_have_text("rejected")
    expect(tab.button("Accept")).to_have_count(0)
    tab.button("Restore").click()
    expect(tab.status).to_have_text("predicted")
    assert lexicon["teacher"].tree_by == "model"
    for status in ("rejected", "predicted"):
        tab.page.reload()
        tab.shows("teacher").press("u")
        expect(tab.status).to_have_text(status)


def test_doubtful_parents_are_reviewed_apart_from_trees(visit, lexicon):
    tab = visit("#review").shows("teacher")
    tab.page.get_by_label("What to review").select_option("parents")
    tab.shows("doctor").press("c")
    tab.shows("singer")
    assert (lexicon["doctor"].parents_by, lexicon["doctor"].status) == ("person", "predicted")


def test_accepting_by_confidence_is_one_recorded_step(visit, lexicon, decisions):
    tab = visit("#review").shows("teacher")
    tab.button("Accept by confidence…").click()
    tab.dialog.get_by_role("spinbutton").fill("0.8")
    expect(tab.dialog).to_contain_text("accepts 2 entries")
    tab.press("Enter")
    tab.says("Accepted 2 entries")
    assert decisions() == [("bulk", "person"), ("bulk", "artist")]
    expect(tab.page.locator(".row")).to_have_count(4)
    tab.shows("teacher").press("u")
    expect(tab.page.locator(".row")).to_have_count(6)
    assert {(sense.status, sense.tree_by) for sense in lexicon} == {("predicted", "model")}


def test_a_predicted_alternative_is_kept_as_an_entry(visit, lexicon):
    tab = visit("#predict")
    tab.page.get_by_label("Definition").fill("a young dog")
    card = tab.page.locator(".stack .canvas").first
    kdml = card.locator("code").text_content()
    card.get_by_role("button").click()
    tab.dialog.get_by_label("Words").fill("puppy")
    tab.press("Enter")
    card.get_by_role("link", name="puppy").click()
    tab.shows("puppy")
    assert [(s.kdml, s.status, s.definition) for s in lexicon.senses("puppy")] == [(kdml, "accepted", "a young dog")]
    tab.press("u")
    tab.shows("person")
    assert not lexicon.senses("puppy")
