"""How soon the workbench shows what a key asks for, on 100,000 entries.

    LEXARBOR_DATA=DIR python benchmarks/workbench_speed.py FOLDER

FOLDER keeps the lexicon: WordNet's synsets and hypernyms, all unreviewed, with trees drawn at random from BabelSememe's
train split and random scores. A time runs from the key to the first frame with the result, on the page's own clock.
Needs Playwright, and Chromium on PATH.
"""

import random
import shutil
import sys
from pathlib import Path
from statistics import median

from lexicon_speed import server, synsets
from playwright.sync_api import sync_playwright

from lexarbor.cli.common import print_table
from lexarbor.lexicon import Lexicon, Sense
from lexarbor.sememes.corpora import babelsememe

SIZE, TIMES = 100_000, 20
WATCH = """(selector) => {
    const text = () => document.querySelector(selector)?.textContent;
    const before = text();
    window.shown = new Promise((resolve) => addEventListener("keydown", ({ timeStamp }) => {
        const observer = new MutationObserver(() => {
            if (text() === before) return;
            observer.disconnect();
            requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp)));
        });
        observer.observe(document.body, { childList: true, subtree: true });
    }, { once: true, capture: true }));
}"""


def make(path):
    rng, chosen = random.Random(0), {synset.id: synset for synset in synsets()[:SIZE]}
    trees = [example.tree.kdml for example in babelsememe("train")]

    def entry(s):
        tree = {"kdml": rng.choice(trees), "confidence": rng.random(), "tree_by": "model"}
        place = {"parents": tuple(filter(chosen.get, s.hypernyms)), "parent_score": rng.random(), "parents_by": "model"}
        return Sense(s.id, tuple(s.words), s.pos, s.definition, language="en", **tree, **place)

    with Lexicon(path, create=True) as lexicon:
        lexicon.save([(None, entry(synset)) for synset in chosen.values()], "grow")


def timed(page, key, selector):
    page.wait_for_timeout(500)  # as a reader would; alternatives and nearest entries arrive meanwhile
    page.evaluate(WATCH, selector)
    page.keyboard.press(key)
    return page.evaluate("window.shown")


def searched(page, word):
    # With no input event, so that the search starts at Enter, and not after the pause in typing.
    page.get_by_role("searchbox").evaluate("(box, word) => { box.value = word; box.focus(); }", word)
    return timed(page, "Enter", ".list")


def measure(page, address):
    def visit(view):
        page.goto(f"{address}#{view}")
        page.wait_for_selector(".choice", timeout=120_000)

    def keys(key, selector):
        return [timed(page, key, selector) for _ in range(TIMES)]

    visit("review")
    yield "the next entry in the queue", keys("j", ".editor .definition")
    yield "accept, and the next entry", keys("a", ".editor .definition")
    saves = []
    for _ in range(TIMES):
        timed(page, "j", ".editor .definition")
        page.wait_for_selector(".choice")
        saves.append(timed(page, "1", "code.kdml"))
    yield "save an alternative", saves
    visit("review?part=parents")
    yield "confirm a parent, and the next entry", keys("c", ".editor .definition")
    visit("browse")
    yield "the next entry in the hierarchy", keys("j", ".editor .definition")
    words = ["a", "the", "teachers", "ran", *(synset.words[0] for synset in synsets()[: TIMES - 4])]
    yield "search", [searched(page, word) for word in words]


if __name__ == "__main__":
    (folder := Path(sys.argv[1])).mkdir(parents=True, exist_ok=True)
    if not (made := folder / "workbench.db").exists():
        make(made)
    with server(shutil.copy(made, folder / "worked.db")) as (address, _), sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"]).new_page()
        rows = [(name, median(times), max(times)) for name, times in measure(page, address)]
    print_table((f"{SIZE:,} entries, ms", "median", f"slowest of {TIMES}"), rows, digits=0)
