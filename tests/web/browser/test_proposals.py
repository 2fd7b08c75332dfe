from dataclasses import replace


def mark(lexicon, id, **extra):
    lexicon.save([(lexicon[id], replace(lexicon[id], extra=extra))], "grow")


def test_synonyms_are_joined_or_kept_apart_in_their_queue(lexicon, visit):
    mark(lexicon, "singer", likely_synonym="artist", likely_synonym_score=0.6)
    mark(lexicon, "doctor", likely_synonym="teacher", likely_synonym_score=0.7)
    tab = visit("#review?part=synonyms").shows("singer")
    tab.expect(tab.page.locator(".editor")).to_contain_text("Likely the same as artist — a person who makes art")
    tab.press("=")
    tab.shows("doctor")
    assert (lexicon["artist"].words, lexicon["singer"].status) == (("artist", "singer"), "rejected")
    tab.press("i")
    tab.expect(tab.page.locator(".empty")).to_contain_text("No likely synonym waits.")
    assert (lexicon["doctor"].extra, lexicon["teacher"].words) == ({}, ("teacher",))
    tab.press("u")
    tab.shows("doctor").press("u")
    tab.shows("singer")
    assert lexicon["artist"].words == ("artist",)


def test_proposed_classes_have_a_queue_and_a_mark(lexicon, visit):
    mark(lexicon, "person", proposed=True)
    tab = visit("#review?part=classes").shows("person")
    tab.expect(tab.page.locator(".editor .title").first).to_contain_text("Proposed class")
    tab.press("a")
    tab.expect(tab.page.locator(".empty")).to_contain_text("No proposed class waits.")
