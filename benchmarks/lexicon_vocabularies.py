"""Bringing a vocabulary and getting it back: what is kept, what moves, and what it costs.

    LEXARBOR_DATA=DIR python benchmarks/lexicon_vocabularies.py FOLDER [kept[=FILE]] [placed] [added] [large] [scale]

`kept` reads DIR/taxonomies/published, and checks exports with rdflib and fastobo. The last three take
a size, as in `added=500` or `scale=20000=obo`. Times are CPU seconds of whole commands on one thread.
"""

import lzma
import os
import random
import sys
from collections import Counter
from pathlib import Path
from unittest.mock import patch

from lexicon_speed import ONE_THREAD, run

from lexarbor.cli.common import print_table
from lexarbor.lexicon import Lexicon, export_lexicon, grow, import_file, placing
from lexarbor.lexicon.formats import EXTENSIONS, VOCABULARIES, vocabulary_format
from lexarbor.lexicon.formats.vocabulary import Concept, Header
from lexarbor.records import Row, write_rows
from lexarbor.sememes.corpora import wordnet

NEW = 10


def row_of(synset):
    return {"word": list(synset.words), "definition": synset.definition}


def nouns(size):
    """The top of WordNet's nouns, breadth first, so that every entry's parent is there."""
    synsets, children = wordnet(), {}
    for synset in synsets.values():
        for parent in synset.hypernyms[:1]:
            children.setdefault(parent, []).append(synset)
    found = [synset for synset in synsets.values() if not synset.hypernyms and synset.pos == "n"]
    for synset in found:
        found += children.get(synset.id, [])
    return (found + [synset for synset in synsets.values() if synset.pos != "n"])[:size]


def statements(path):
    """A file's statements by an independent reader, with blank nodes named by what they say."""
    if path.suffix == ".obo":
        import fastobo

        try:
            document = fastobo.load(str(path))
        except SyntaxError:  # as some are published
            print(f"fastobo refuses {path.name}, so its frames' lines are compared")
            frames = [frame.strip().splitlines() for frame in path.read_text(encoding="utf-8").split("\n[")]
            return Counter((frame[1], line) for frame in frames for line in frame[1:] if line)
        clauses = [("header", str(clause)) for clause in document.header]
        return Counter(clauses + [(str(frame.id), str(clause)) for frame in document for clause in frame])
    import rdflib

    graph = rdflib.Graph().parse(path, format="turtle" if path.suffix == ".ttl" else "xml")
    names = {}

    def name(term):
        if isinstance(term, rdflib.BNode) and term not in names:
            names[term] = "cycle"
            names[term] = hash(
                frozenset((predicate, name(value)) for predicate, value in graph.predicate_objects(term))
            )
        return names.get(term, term)

    return Counter(tuple(map(name, triple)) for triple in graph)


def kept(folder, pattern="*"):
    rows = []
    terms = [Row(row_of(synset), "new", 1) for synset in random.Random(0).sample(nouns(20_000), NEW)]
    for packed in sorted((Path(os.environ["LEXARBOR_DATA"]) / "taxonomies" / "published").glob(f"{pattern}.xz")):
        (source := folder / packed.stem).write_bytes(lzma.decompress(packed.read_bytes()))
        import_file(lexicon := Lexicon(None, base=False), packed)
        outcome = grow(lexicon, terms, threads=1)
        export_lexicon(lexicon, out := folder / f"out{source.suffix}")
        before, after = statements(source), statements(out)
        old, new = (Counter(path.read_bytes().splitlines()) for path in (source, out))
        again = import_file(lexicon, out)
        counts = (len(lexicon) - outcome.added, before.total(), 100 * (before & after).total() / before.total())
        rows.append(
            (source.name, *counts, outcome.updated, (old - new).total(), (new - old).total(), len(again.changes))
        )
    header = (
        "file",
        "concepts",
        "statements",
        "% kept",
        "moved",
        "lines changed",
        "lines added",
        "changes on re-import",
    )
    print_table(header, rows, digits=1)


def placed(folder, size=2000):
    """Whether it helps to arrange new terms with their neighbours after `attach` has placed each alone."""
    synsets, rng, children = {synset.id: synset for synset in nouns(size)}, random.Random(0), {}
    for synset in list(synsets.values())[1:]:
        children.setdefault(synset.hypernyms[0], []).append(synset.id)

    def rows(ids):
        return [Row({"id": id, **row_of(synsets[id])}, "terms", 1) for id in synsets if id in ids]

    def right(sense):
        return any(parent.removeprefix("wn:") in synsets[sense.id].hypernyms for parent in sense.parents)

    # A vocabulary gets twenty small families at once: a parent and its children.
    heads = rng.sample([id for id, below in children.items() if len(below) <= 4 and not children.keys() & below], 20)
    families = {*heads, *(id for head in heads for id in children[head])}
    concepts = [
        Concept(f"wn:{s.id}", {"en": s.words}, {"en": s.definition}, tuple(f"wn:{id}" for id in s.hypernyms[:1]))
        for s in synsets.values()
        if s.id not in families
    ]
    (source := folder / "nouns.obo").write_bytes(vocabulary_format("obo").write(concepts, Header("wn"), ".obo"))
    import_file(vocabulary := Lexicon(None, base=False), source)
    # A grown lexicon gets ten terms at a time, about half of which are the parents of old entries.
    late = sorted({*rng.sample(sorted(children.keys() & synsets), 50), *rng.sample(sorted(synsets), 50)})
    rng.shuffle(late)
    grow(grown := Lexicon(None, base=False), rows(synsets.keys() - late), threads=1)
    tens = [late[start : start + NEW] for start in range(0, len(late), NEW)]

    table = []
    for name, lexicon, batches in (("a vocabulary", vocabulary, [families]), ("a grown lexicon", grown, tens)):
        for method, least in (("attach alone", 2), ("grow", placing.TO_NEW_PARENT)):
            with patch.object(placing, "TO_NEW_PARENT", least), lexicon.copy() as copy:
                changes = [change for ids in batches for change in grow(copy, rows(ids), threads=1).changes]
            added, moved = ([c for c in changes if bool(c.before) == old] for old in (False, True))
            counts = (sum(right(c.after) for c in added), len(moved), sum(right(c.after) for c in moved))
            table.append((name, method, len(added), *counts, sum(right(c.before) for c in moved)))
    print_table(("added to", "by", "terms", "right parent", "old ones moved", "now right", "were right"), table)


def added(folder, size=3200):
    synsets = random.Random(0).sample(nouns(size + NEW), size + NEW)
    write_rows(first := folder / "first.jsonl", map(row_of, synsets[NEW:]))
    write_rows(more := folder / "more.jsonl", map(row_of, synsets[:NEW]))
    (path := folder / "added.db").unlink(missing_ok=True)
    times = [run("grow", "-i", glossary, "-o", path, *ONE_THREAD)[0] for glossary in (first, more)]
    changes = (lexicon := Lexicon(path)).differences(lexicon.runs()[-1].number)
    new = {change.entry.id for change in changes if not change.before}
    moves = Counter(new.issuperset(change.after.parents or [""]) for change in changes if change.before)
    row = (size, *times, times[1] / times[0], moves[True], moves[False])
    print_table(("entries", "first grow, s", "ten more, s", "ratio", "moved under a new one", "moved otherwise"), [row])


def vocabulary_file(folder, format, size):
    ids = {synset.id: f"wn-{synset.id}" for synset in nouns(size)}
    concepts = [
        Concept(ids[s.id], {"en": s.words}, {"en": s.definition}, tuple(ids[p] for p in s.hypernyms if p in ids))
        for s in nouns(size)
    ]
    header = Header("wn", "en", "" if format in ("lmf", "obo") else "https://example.org/wn/")
    source = folder / f"wordnet{EXTENSIONS[format]}"
    source.write_bytes(vocabulary_format(format).write(concepts, header, source.suffix))
    (folder / "wordnet.db").unlink(missing_ok=True)
    return source, folder / "wordnet.db"


def large(folder, size=100_000):
    """The first ten have the model read the whole vocabulary; the next ten are the usual case."""
    (source, path), rows = vocabulary_file(folder, "obo", size), []
    import_file(path, source)
    for turn in ("first", "next"):
        terms = ({"word": f"{turn} {s.words[0]}", "definition": s.definition} for s in nouns(5000)[-NEW:])
        write_rows(more := folder / "more.jsonl", terms)
        rows.append((f"the {turn} ten", *run("grow", "-i", more, "-o", path, *ONE_THREAD), path.stat().st_size / 1e6))
    print_table((f"added to {size:,} entries", "seconds", "MB", "file, MB"), rows, digits=1)


def scale(folder, size=100_000, only=None):
    rows = []
    for format in [only] if only else VOCABULARIES:
        for count in (size // 10, size):
            source, path = vocabulary_file(folder, format, count)
            reading = run("lexicon", "import", path, "-i", source)
            with Lexicon(path) as lexicon:  # with no change, an export is the file itself
                lexicon.update(lexicon.find(limit=1)[0].id, definition="a new definition")
            writing = run("lexicon", "export", path, "-o", folder / f"out{source.suffix}")
            rows.append((format, count, *reading, *writing))
    print_table(("format", "concepts", "import, s", "MB", "export, s", "MB"), rows, digits=1)


if __name__ == "__main__":
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    parts = {part.__name__: part for part in (kept, placed, added, large, scale)}
    (home := Path(sys.argv[1])).mkdir(parents=True, exist_ok=True)
    for chosen in sys.argv[2:] or parts:
        name, *sizes = chosen.split("=")
        parts[name](home, *(int(size) if size.isdecimal() else size for size in sizes))
