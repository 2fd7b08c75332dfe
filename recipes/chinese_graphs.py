"""The Chinese is-a graphs: WordNet under Chinese names with CC-CEDICT's words, HowNet's nouns, and HN7."""

import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from heapq import nlargest
from pathlib import Path

from lexarbor.corpora import dictionaries, taxonomies
from lexarbor.corpora.heldout import HeldOut, Leakage
from lexarbor.corpora.omw import omw
from lexarbor.corpora.wordnet import senses_by_frequency
from lexarbor.corpora.wordnet import wordnet as read_wordnet
from lexarbor.hierarchy.terms import Term, gloss, spelling
from lexarbor.hierarchy.training.concepts import Concept, Concepts, is_taxon
from recipes.english_graph import class_words, usual_sense

CLASSES = tomllib.loads(Path(__file__).with_name("chinese_classes.toml").read_text(encoding="utf-8"))

_CROSS_REFERENCE = re.compile(r"CL:|see |also |surname |used in|.*(?:variant of|\bpr\. )|abbr\. ")
_CHINESE_ASIDE = re.compile(r" ?[^\x00-\u024f][^ ,()\[]*(?:\[.*?\])?|\[.*?\]")
_WORD = re.compile("[\u4e00-\u9fff·]{1,12}")
_LIFE = re.compile(r"\((?:c\. ?)?-?\d{2,4}(?: BC)?-")
_NAME = re.compile(
    r"\b(?!(?:County|District|Township|City|Town|University|River|Mountains?|Islands?|Lake|Dynasty|Province|Airport|Temple|Party|Company|Bank|Sea|War|Festival|Park|Museum|Prefecture|Emperor|King)\b)[A-Z][\w'’-]*"
)


@dataclass
class Chinese:
    graphs: list[Concepts]
    """WordNet's, HowNet's and HN7's, which are not joined."""
    readings: dict[str, list[Term]]
    """English texts that say what each word means."""
    people: list[str]


def _dictionary(data: Path | None) -> Iterator[tuple[str, bool, list[str]]]:
    """CC-CEDICT: a word, whether it is a name, and its first translations."""
    for word, is_name, glosses in dictionaries.cedict(data):
        parts = (part.strip() for text in glosses for part in text.split(";"))
        senses = [
            sense for part in parts if not _CROSS_REFERENCE.match(part) and (sense := _CHINESE_ASIDE.sub("", part))
        ]
        if senses and _WORD.fullmatch(word):
            yield spelling(word), is_name, [sense.strip() for sense in senses[:4]]


def _named_sense(key: str, senses: dict[str, list[str]]) -> str:
    word, _, number = key.rpartition(" ")
    return senses[word][int(number) - 1] if number.isdigit() else usual_sense(key, senses)


def _name_classes(text: str, senses: dict[str, list[str]]) -> list[str]:
    """ "Deng Tuo (1912-1966), sociologist and journalist" gives sociologist, journalist, person."""
    plain = _NAME.sub("", re.sub(r"\([^()]*\d[^()]*\)", "", text)).lower()
    phrases = [re.sub(r"^\W*(?:one of |the |an? )*", "", part) for part in re.split("[,()]", plain)]
    found = [
        word for part in phrases[:3] if not re.match(r"(?:in|of|by)\b", part) for word in class_words(part, senses)
    ]
    lived = bool(_LIFE.search(text)) and not re.search(
        "(?i)dynast|war|period|era|kingdom|reign name|rebell|movement", text.split("(")[0]
    )
    return found[:2] + ["person"] * lived


def wordnet_in_chinese(data: Path | None, allowed: Concepts, held_out: HeldOut) -> Chinese:
    """Only the synsets in `allowed` get edges. The others lend their definitions, unless they are held out."""
    wordnet, senses = read_wordnet(data), senses_by_frequency(data, "nv")
    listed: dict[str, list[str]] = defaultdict(list)
    for entry in omw("zh", data):
        for word in filter(_WORD.fullmatch, entry.words if entry.pos == "n" and entry.id in wordnet else ()):
            listed[spelling(word)].append(entry.id)
    adjectives = {spelling(word) for synset in wordnet.values() if synset.pos in "ar" for word in synset.words}
    votes: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    leaves: dict[str, Concept] = {}
    readings: dict[str, list[Term]] = defaultdict(list)
    people = []
    for word, proper, texts in _dictionary(data):
        classes = _name_classes(max(texts[:2], key=len), senses) if proper else []
        for place, text in enumerate(texts):
            plain = gloss("\0", text.split(",")[0] if proper else text)
            nouns = [
                key
                for key in senses.get(plain, [])
                if key.endswith("-n") and wordnet[key].words[0][0].isupper() >= proper
            ]
            for rank, key in enumerate(nouns if not classes and (plain not in adjectives or word in listed) else []):
                votes[word][key] += 1 / (1 + rank) / (1 + place / 2)
            if (
                not (proper or nouns or place or re.match(r"to |.*\b(?:sb|sth|one's)\b", text))
                and 1 < len(plain.split()) < 7
            ):
                classes = [name for name in class_words(plain, senses) if len(senses[name]) < 5]
        parents = [usual_sense(name, senses) for name in classes]
        parents = [_named_sense("idiom 4", senses)] if "(idiom)" in " ".join(texts) else parents
        people += [word] * ("person" in classes)
        if parents and len(word) > 1:
            leaves[f"cedict:{word}"] = Concept((word,), "", list(dict.fromkeys(parents)))
        if word not in listed and (parents or not votes.get(word)) and (len(word) > 1 or proper):
            name, _, rest = texts[0].partition(", ")
            readings[word].append(Term(spelling(name).removeprefix("to "), gloss("\0", rest or ", ".join(texts[1:2]))))

    merit: dict[str, dict[str, float]] = defaultdict(dict)  # of each word as a synset's name
    for word in dict.fromkeys([*listed, *votes]):
        keys = [key for key in listed.get(word, []) if key in votes.get(word, ())] or listed.get(word, [])
        keys = sorted(keys, key=lambda key: -votes[word][key])[:3] or nlargest(
            1, votes[word], key=votes[word].__getitem__
        )
        for rank, key in enumerate(keys):
            merit[key][word] = votes[word][key] + 2 * (word in listed) - rank - (len(word) == 1)
    named = {_named_sense(name, senses): words for name, words in CLASSES["names"].items()}
    for key, words in named.items():
        merit[key] = {word: 9.0 - rank for rank, word in enumerate(words.split())}
    nodes = {key: Concept((), "", node.parents) for key, node in allowed.nodes.items() if key.endswith("-n")}
    for key, scores in merit.items():
        name = spelling(wordnet[key].words[0])
        for word in scores if key not in held_out.synsets else ():
            readings[word].append(Term(name, wordnet[key].definition))
        # WordNet's top ("abstraction") has no everyday names, and it files genera as groups, not as living things.
        if key in nodes and (key in named or (len(allowed.ancestors(key)) > 3 and not is_taxon(allowed.nodes[key]))):
            nodes[key].words = tuple(sorted(scores, key=lambda word: -scores[word]))
    for key, leaf in leaves.items():
        if parents := [parent for parent in leaf.parents if parent in nodes]:
            nodes[key] = Concept(leaf.words, "", parents)
    graph = Concepts(nodes).without({key for key, node in nodes.items() if not node.words})
    graph = graph.without({key for key in graph.children[""] if not graph.children[key]})
    return Chinese([graph], dict(readings), people)


def hownet(data: Path | None) -> Concepts:
    """HowNet's nouns under the classes of `chinese_classes.toml`.

    Its file merges the sememes of a word's senses and does not mark the head. A word's last character settles it:
    that must be a common ending among the words that could be of the class.
    """
    nodes: dict[str, Concept] = {}
    plain: dict[str, str] = {}
    narrow: list[tuple[set[str], str]] = []
    above: list[str] = []
    for line in CLASSES["hownet"].strip().splitlines():
        names, _, rules = line.partition("=")
        above[(len(line) - len(line.lstrip())) // 2 :] = [key := f"class:{names.split()[0]}"]
        nodes[key] = Concept(tuple(names.split()), "", above[-2:-1])
        plain |= {rule: key for rule in rules.split() if "+" not in rule}
        narrow += [(set(rule.split("+")), key) for rule in rules.split() if "+" in rule]
    classes, taken = Concepts(dict(nodes)), {word for node in nodes.values() for word in node.words}
    entries = ((entry.words[0], entry.sememes) for entry in dictionaries.hownet(data))
    words = {word: sememes for word, sememes in entries if len(word) > 1 and _WORD.fullmatch(word)}
    options = {
        word: sorted({plain[sememe] for sememe in sememes if sememe in plain}) for word, sememes in words.items()
    }
    endings, evidence = Counter(word[-1] for word in words), Counter[tuple[str, str]]()
    for word, keys in options.items():
        evidence.update({(word[-1], key): 1 / len(keys) for key in keys})
    for word, keys in options.items():
        key = max(keys, key=lambda key: evidence[word[-1], key], default="")
        sure = len(keys) == 1 and (len(words[word]) == 1 or "专" in words[word])
        if key and word not in taken and (sure or evidence[word[-1], key] > 0.2 * endings[word[-1]]):
            finer = [sub for rule, sub in narrow if rule <= words[word] and key in classes.ancestors(sub)]
            nodes[f"hownet:{word}"] = Concept((spelling(word),), "", finer or [key])
    return Concepts(nodes)


def hn7(data: Path | None) -> Concepts:
    entries = taxonomies.taxonomy(taxonomies.CHINESE_TRAIN, data)
    return Concepts(
        {
            e.id: Concept(tuple(map(spelling, e.words)), re.sub("^.{1,3}词，", "", e.definition), list(e.parents))
            for e in entries
        }
    )


def _without_pairs(graph: Concepts, leakage: Leakage) -> Concepts:
    """A word that an evaluation pair puts under one of its ancestors is taken out."""
    for key, node in graph.nodes.items():
        node.language = "zh"
        if leakage.partners.keys() & node.words:
            above = {word for ancestor in graph.ancestors(key) for word in graph.nodes[ancestor].words}
            node.words = tuple(word for word in node.words if above.isdisjoint(leakage.partners.get(word, ())))
    return graph.without({key for key, node in graph.nodes.items() if not node.words})


def chinese(data: Path | None, allowed: Concepts, held_out: HeldOut) -> Chinese:
    found = wordnet_in_chinese(data, allowed, held_out)
    found.graphs = [_without_pairs(graph, held_out.edges) for graph in (*found.graphs, hownet(data), hn7(data))]
    return found
