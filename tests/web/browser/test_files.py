import shutil
import threading
from pathlib import Path

import pytest

from lexarbor.lexicon import Lexicon, export_lexicon, grow

expect = pytest.importorskip("playwright.sync_api").expect

LIBREOFFICE = Path(__file__).parents[2] / "records" / "libreoffice"


def upload(tab, route, files):
    listed = [{"name": name, "mimeType": "", "buffer": content} for name, content in files.items()]
    tab.page.locator(f"input[name={route}]").set_input_files(listed)
    return tab.page.locator(".status", has_text=next(iter(files)))


def glossary(*words):
    return ("word,definition\n" + "".join(f"{word},a kind of {word} that people keep\n" for word in words)).encode()


@pytest.fixture
def gate(monkeypatch):
    """A grow waits after it has saved its first entry, until the gate is opened."""
    opened = threading.Event()

    def gated(*arguments, progress, **options):
        def wait(stage, done, total):
            progress(stage, done, total)
            if done:
                opened.wait()

        return grow(*arguments, progress=wait, **options)

    monkeypatch.setattr("lexarbor.lexicon.growing.FIRST_CHUNK", 1)
    monkeypatch.setattr("lexarbor.web.workspace.grow", gated)
    yield opened
    opened.set()


def test_columns_and_encoding_are_chosen_for_one_file_only(visit, lexicon):
    tab = visit("#grow")
    card = upload(tab, "grow", {"gbk.csv": "名称,说明文字\n医生,给病人治病的人\n".encode("gb18030")})
    expect(card).to_contain_text("Choose the file's encoding")
    expect(card).not_to_contain_text("--")
    card.get_by_label("Text encoding").select_option("gb18030")
    expect(card.get_by_role("cell")).to_have_text(["医生", "给病人治病的人"])
    card.locator("[name=word]").select_option("名称")
    card.locator("[name=definition]").select_option("说明文字")
    card.get_by_role("button", name="Continue").click()
    expect(card).to_contain_text("1 added")
    expect(upload(tab, "grow", {"utf8.csv": glossary("café")})).to_contain_text("1 added")
    assert lexicon.entry("医生").definition == "给病人治病的人" and lexicon.entry("café").words == ("café",)


def test_an_import_is_shown_then_applied_then_undone(visit, lexicon, tmp_path):
    export_lexicon(lexicon, sheet := tmp_path / "sheet.csv")
    tab = visit("#grow")
    sheet.write_bytes(sheet.read_bytes().replace(b"a human being", b"a living human"))
    tab.page.locator("input[name=import]").set_input_files(sheet)
    card = tab.page.locator(".stack .status")
    expect(card.locator("details")).to_contain_text("a human being → a living human")
    assert lexicon["person"].definition == "a human being"
    sheet.write_bytes(sheet.read_bytes().replace(b"a living human", b"a later change, never shown"))
    tab.button("Apply").click()
    expect(card).to_contain_text("0 added, 1 updated")
    assert lexicon["person"].definition == "a living human"
    tab.page.reload()
    tab.button("Undo").click()
    tab.dialog.get_by_role("button", name="Undo").click()
    tab.says("Undone: 1 updated")
    assert lexicon["person"].definition == "a human being"


def test_a_sheet_that_libreoffice_saved_is_imported(visit, lexicon):
    tab = visit("#grow")
    card = upload(tab, "import", {"stray.ods": (LIBREOFFICE / "stray.ods").read_bytes()})
    expect(card).to_contain_text("cells outside the table are skipped")
    tab.button("Apply").click()
    expect(card).to_contain_text("6 added")
    assert len(lexicon) == 12


def test_bad_rows_are_listed_in_order_and_mended(visit, lexicon):
    rows = b"word,pos,definition,parent_words\ndog,n,a pet,nobody\ncat,thing,a feline,\nhen,n,a bird,\n"
    tab = visit("#grow")
    card = upload(tab, "import", {"a.csv": rows})
    faults = card.locator(".faults li")
    expect(faults.locator("b")).to_have_text(["dog", "cat"])
    faults.first.get_by_label("Parents").fill("person")
    faults.last.get_by_label("Part of speech").fill("n")
    tab.button("Read again with these corrections").click()
    expect(card).to_contain_text("would add 3 and update 0; 0 with errors")
    tab.button("Apply").click()
    expect(card).to_contain_text("3 added")
    assert lexicon.entry("dog").parents == ("person",) and lexicon.entry("cat").pos == "n"


def test_files_take_turns_and_progress_survives_a_failed_poll(visit, lexicon, gate):
    tab = visit("#grow")
    first = upload(tab, "grow", {"a.csv": glossary("dog", "cat")})
    expect(first).to_contain_text("1 / 2")
    files = tab.page.evaluate_handle(
        """(texts) => {
            const dropped = new DataTransfer();
            for (const [name, text] of Object.entries(texts)) dropped.items.add(new File([text], name));
            return dropped;
        }""",
        {"b.csv": glossary("hen").decode(), "c.csv": glossary("goat").decode()},
    )
    tab.page.locator(".drop").first.dispatch_event("drop", {"dataTransfer": files})
    expect(tab.page.get_by_text("Waiting its turn")).to_have_count(2)
    tab.page.route("**/api/grow?id=*", lambda route: route.abort())
    expect(first).to_contain_text("Trying again")
    tab.page.unroute("**/api/grow?id=*")
    gate.set()
    expect(tab.page.locator(".stack .status")).to_contain_text(["2 added", "1 added", "1 added"])
    assert [run.file for run in lexicon.runs()] == ["a.csv", "b.csv", "c.csv"]


def test_an_interrupted_grow_says_how_much_is_missing(visit, site, lexicon, gate, tmp_path):
    tab = visit("#grow")
    card = upload(tab, "grow", {"a.csv": glossary("dog", "cat", "hen")})
    expect(card).to_contain_text("1 / 3")
    site.serve(saved := shutil.copy(lexicon.path, tmp_path / "saved.db"))  # the file, as a killed server leaves it
    expect(card).to_contain_text("2 of 3 entries are missing")
    gate.set()
    tab.button("Finish").click()
    expect(card).to_contain_text("2 added")
    with Lexicon(saved) as finished:
        assert len(finished) == 9


def test_an_export_says_what_it_left_out(visit):
    tab = visit("#grow", locale="zh-CN")
    with tab.page.expect_download():
        tab.button("HowNet").click()
    expect(tab.page.locator(".exported")).to_contain_text("5上位词关系")
