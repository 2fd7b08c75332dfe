"""Random concepts, for the tests of each vocabulary format."""

from dataclasses import replace

from hypothesis import strategies as st

from lexarbor.lexicon.formats.vocabulary import Concept

RDF_TEXT = st.text(st.characters(exclude_categories=["Cs", "Cc", "Cn"]) | st.sampled_from("\n\r\t\"'\\<&"), max_size=8)
RDF_TEXT = RDF_TEXT.map(str.strip).filter(bool)
_WORD = st.sampled_from(["dog", "hound", "animal"]) | RDF_TEXT.map(lambda text: " ".join(text.split()))


def concept(id, ids, *, tag, label, text, keys, value=None, fewest_labels=0, pos=("",), ili=("",)):
    """`ids` may be its parents. `value` is for the tree and for the provenance under `keys`, if not `text`."""
    value = text if value is None else value
    words = st.lists(label, min_size=1, max_size=3, unique=True).map(tuple)
    return st.builds(
        Concept,
        id=id,
        labels=st.dictionaries(tag, words, min_size=fewest_labels),
        definitions=st.dictionaries(tag, text),
        parents=st.lists(st.sampled_from(ids), max_size=3, unique=True).map(tuple),
        pos=st.sampled_from(pos),
        kdml=st.just("") | value,
        deprecated=st.booleans(),
        ili=st.sampled_from(ili),
        provenance=st.dictionaries(st.sampled_from(keys), value),
    )


def some_concepts(ids, **fields):
    return st.lists(concept(st.sampled_from(ids), ids, **fields), max_size=4, unique_by=lambda found: found.id)


def rdf_concepts(ids):
    """One for each id, with a label, since a class that has none is read with its IRI's words."""
    tag, keys = st.sampled_from(["en", "de", "zh-Hans"]), ["status", "parent score", "_x20_", "注"]
    fields = {"tag": tag, "label": _WORD, "text": RDF_TEXT, "keys": keys, "fewest_labels": 1}
    return st.tuples(*(concept(st.just(id), ids, **fields) for id in ids))


def unordered(found):
    """A graph has no order of parents or synonyms, and spacing alone is no edit."""
    return {
        one.id: replace(
            one,
            labels={tag: (words[0], set(words)) for tag, words in one.labels.items()},
            definitions={tag: text.split() for tag, text in one.definitions.items()},
            parents=set(one.parents),
        )
        for one in found
    }
