"""The English is-a graph: WordNet, with an encyclopaedia's titles under the classes that their first sentences name."""

import re
import zlib

from lexarbor.corpora.heldout import Leakage
from lexarbor.hierarchy.terms import gloss, spelling
from lexarbor.hierarchy.training.concepts import Concept, Concepts
from lexarbor.wordnet import Synset

_ARTICLE = re.compile(r'<doc [^>]*title="([^"]+)">\n.*\n\n(.+)')
_CLASS = re.compile(
    r"\b(?:is|was|are|were) (?:an?|the|one of the) (?:\w+ )?(?:(?:type|kind|sort|form|species|genus|family|breed|"
    r"branch|variety|group|style|piece)s? of )|\b(?:is|was|are|were) (?:an?|the|one of the) "
)
_PHRASE_END = re.compile(
    r"[.;:]| (?:in|of|that|which|who|from|for|by|with|on|at|to|about|where|when|as|near|between|is|was|it|he|she|"
    r"best|known|made|used|found|based|born|called|written|set|held|located|released|directed|created|starring)\b"
)
_VAGUE = frozenset({"name", "word", "term", "part", "member", "one", "way", "list", "first", "second", "type", "kind"})
# Where an encyclopaedia's usual sense of a class word is not WordNet's first.
_USUAL_SENSE = {
    "band": "08249960-n",
    "village": "08672738-n",
    "commune": "08541609-n",
    "department": "08548733-n",
    "program": "06568978-n",
    "game": "00456199-n",
    "plant": "00017222-n",
    "element": "14622893-n",
    "canton": "08540016-n",
    "series": "06621447-n",
    "club": "08227214-n",
}


def class_words(phrase: str, senses: dict[str, list[str]]) -> list[str]:
    """The nouns that head a phrase: "french singer and film actor in ..." gives singer, film actor."""
    found = []
    for part in re.split(r",| and | or ", _PHRASE_END.split(phrase, maxsplit=1)[0]):
        words = part.split()
        endings = [" ".join(words[-size:]) for size in (3, 2, 1)]
        forms = [form for ending in endings for form in (ending.removesuffix("s"), ending)]
        found += [form for form in forms if len(form) > 2 and senses.get(form, ["v"])[0].endswith("n")][:1]
    # Before the last part, a word in a list may be an adjective that is also a noun ("large, red bird").
    people = [word for word in found[:-1] if word.endswith(("er", "or", "ist", "ian", "ess", "poet", "man"))]
    return [word for word in dict.fromkeys(people + found[-1:]) if word not in _VAGUE]


def usual_sense(word: str, senses: dict[str, list[str]]) -> str:
    return _USUAL_SENSE.get(word) or senses[word][0]


def encyclopaedia(text: str, senses: dict[str, list[str]]) -> dict[str, Concept]:
    """Articles that WordNet lacks, under the classes that their first sentences name."""
    found = {}
    for title, paragraph in _ARTICLE.findall(text):
        name = spelling(re.sub(r" \(.*|, .*", "", title))
        opening = gloss("\0", paragraph[:400])
        match = _CLASS.search(opening, 0, 100)
        if not match or name in senses or name.startswith("list of") or not re.match("[a-z]", name):
            continue
        if classes := class_words(opening[match.end() :], senses):
            definition = opening[match.start() :].split(" ", 1)[1].split(". ")[0]
            parents = list(dict.fromkeys(usual_sense(word, senses) for word in classes))
            found[f"wiki:{title}"] = Concept((name,), definition, parents, tuple(classes))
    return found


def english(wordnet: dict[str, Synset], senses: dict[str, list[str]], articles: str, leakage: Leakage) -> Concepts:
    """WordNet's nouns and verbs with Simple English Wikipedia's names, less every sense of an evaluation term."""
    nodes = {
        key: Concept(words := tuple(map(spelling, synset.words)), gloss(words[0], synset.definition), synset.hypernyms)
        for key, synset in wordnet.items()
        if synset.pos in "nv"
    }
    nodes |= encyclopaedia(articles, senses)
    for node in nodes.values():
        node.classes = tuple(word for word in node.classes if word not in leakage.terms)
    return Concepts(nodes).without({key for key, node in nodes.items() if leakage.terms.intersection(node.words)})


def unseen(concepts: Concepts) -> tuple[list[str], set[str]]:
    """The roots of whole subtrees, and all nodes, that the encoder is not shown.

    The rankers learn from these how far to trust the encoder on terms that are new to it.
    """
    roots, hidden = [], set()
    for key in concepts.nodes:
        draw = zlib.crc32(key.encode()) % 100
        if not concepts.children[key]:
            hidden.update([key] * (draw < 7))
        elif key.endswith("-n") and draw < 40 and len(concepts.ancestors(key)) > 3:
            below = [node for node in concepts.subtree(key) if node.endswith("-n")]
            depth = max(concepts.ancestors(node).get(key, 0) for node in below)
            if (10 < len(below) <= 50 and depth == 3) or (50 < len(below) <= 400 and depth > 2 and draw < 4):
                roots.append(key)
                hidden.update(below)
    return roots, hidden
