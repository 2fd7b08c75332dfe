"""Bringing a vocabulary and getting it back: what is kept, what moves, and what it costs.

    LEXARBOR_DATA=DIR python benchmarks/lexicon_vocabularies.py FOLDER [kept] [added[=SIZE]] [large[=SIZE]] [scale[=SIZE]]

`kept` reads DIR/taxonomies/published, and checks exports with rdflib and fastobo. Times are CPU seconds of whole
commands on one thread.
"""

import lzma
import os
import random
import shutil
import sys
from collections import Counter
from pathlib import Path

from lexicon_speed import ONE_THREAD, imported, run

from lexarbor.cli.common import print_table
from lexarbor.lexicon import Lexicon, export_lexicon, grow, import_file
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

        document = fastobo.load(str(path))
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


def kept(folder):
    rows = []
    terms = [Row(row_of(synset), "new", 1) for synset in random.Random(0).sample(nouns(20_000), NEW)]
    for packed in sorted((Path(os.environ["LEXARBOR_DATA"]) / "taxonomies" / "published").glob("*.xz")):
        (source := folder / packed.stem).write_bytes(lzma.decompress(packed.read_bytes()))
        import_file(lexicon := Lexicon(None), packed)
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


def large(folder, size=100_000):
    """The first ten have the model read the whole lexicon; the next ten are the usual case."""
    path, rows = shutil.copy(imported(folder, size), folder / "large.db"), []
    for turn in ("first", "next"):
        terms = ({"word": f"{turn} {s.words[0]}", "definition": s.definition} for s in nouns(5000)[-NEW:])
        write_rows(more := folder / "more.jsonl", terms)
        rows.append((f"the {turn} ten", *run("grow", "-i", more, "-o", path, *ONE_THREAD)))
    print_table((f"added to {size:,} entries", "seconds", "MB"), rows, digits=1)


def scale(folder, size=100_000):
    rows = []
    for format in VOCABULARIES:
        for count in (size // 10, size):
            source, path = folder / f"scale{EXTENSIONS[format]}", folder / "scale.db"
            ids = {synset.id: f"wn-{synset.id}" for synset in nouns(count)}
            concepts = [
                Concept(
                    ids[s.id],
                    {"en": tuple(s.words)},
                    {"en": s.definition},
                    tuple(ids[p] for p in s.hypernyms if p in ids),
                )
                for s in nouns(count)
            ]
            header = Header("wn", "en", "" if format in ("lmf", "obo") else "https://example.org/wn/")
            source.write_bytes(vocabulary_format(format).write(concepts, header, source.suffix))
            path.unlink(missing_ok=True)
            reading = run("lexicon", "import", path, "-i", source)
            with Lexicon(path) as lexicon:  # with no change, an export is the file itself
                lexicon.update(lexicon.find(limit=1)[0].id, definition="a new definition")
            rows.append(
                (format, count, *reading, *run("lexicon", "export", path, "-o", folder / f"out{source.suffix}"))
            )
    print_table(("format", "concepts", "import, s", "MB", "export, s", "MB"), rows, digits=1)


if __name__ == "__main__":
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    parts = {part.__name__: part for part in (kept, added, large, scale)}
    (home := Path(sys.argv[1])).mkdir(parents=True, exist_ok=True)
    for chosen in sys.argv[2:] or parts:
        name, *sizes = chosen.split("=")
        parts[name](home, *map(int, sizes))
