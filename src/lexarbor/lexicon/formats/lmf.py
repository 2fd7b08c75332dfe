"""WN-LMF 1.1, the Global WordNet Association's XML. An entry is a synset; its tree is in `dc:description`."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, TextIO
from xml.etree import ElementTree
from xml.sax.saxutils import escape, quoteattr

from lexarbor.errors import DataError
from lexarbor.lexicon.sense import STATUSES, Sense
from lexarbor.records import Row
from lexarbor.text import has_han

DC = "https://globalwordnet.github.io/schemas/dc/"

_HEAD = f"""<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="{DC}">
"""
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_NOT_ID = re.compile("[^A-Za-z0-9.\\-\u4e00-\u9fa5]")


def write(file: TextIO, senses: Sequence[Sense], name: str, licence: str = "") -> None:
    prefix = re.sub(r"^(?![A-Za-z])", "x", _xml_id(name))
    synset = {sense.id: f"{prefix}-s-{_xml_id(sense.id)}" for sense in senses}
    lemmas, children = defaultdict(list), defaultdict(list)
    for sense in senses:
        for word in sense.words:
            lemmas[word, sense.pos or "u"].append(sense)
        for parent in sense.parents:
            children[parent].append(sense.id)
    members: dict[tuple[str, str], str] = {}
    chinese = 2 * sum(has_han(word) for word, _ in lemmas) > len(lemmas)

    file.write(_HEAD)
    about = {"label": name, "language": "cmn" if chinese else "en", "email": "", "license": licence, "version": "1.0"}
    file.write(f"  <Lexicon id={quoteattr(prefix)}{''.join(f' {key}={_quoted(about[key])}' for key in about)}>\n")
    for number, ((word, pos), found) in enumerate(lemmas.items(), 1):
        file.write(f'    <LexicalEntry id="{prefix}-w{number}">\n')
        file.write(f'      <Lemma writtenForm={_quoted(word)} partOfSpeech="{pos}"/>\n')
        for index, sense in enumerate(found, 1):
            members[sense.id, word] = f"{prefix}-w{number}-{index}"
            file.write(f'      <Sense id="{members[sense.id, word]}" synset="{synset[sense.id]}"/>\n')
        file.write("    </LexicalEntry>\n")
    for sense in senses:
        attributes = _attributes({
            "partOfSpeech": sense.pos or "u", "members": " ".join(members[sense.id, word] for word in sense.words),
            "dc:identifier": sense.id, "dc:description": sense.kdml, "dc:creator": sense.model,
            "status": sense.status, "confidenceScore": sense.confidence,
        })  # fmt: skip
        file.write(f'    <Synset id="{synset[sense.id]}" ili=""{attributes}>\n')
        if sense.definition:
            file.write(f"      <Definition>{escape(_NOT_XML.sub(' ', sense.definition))}</Definition>\n")
        for parent in sense.parents:
            score = _attributes({"confidenceScore": sense.parent_score})
            file.write(f'      <SynsetRelation relType="hypernym" target="{synset[parent]}"{score}/>\n')
        for child in children[sense.id]:
            file.write(f'      <SynsetRelation relType="hyponym" target="{synset[child]}"/>\n')
        file.write("    </Synset>\n")
    file.write("  </Lexicon>\n</LexicalResource>\n")


def _xml_id(text: str) -> str:
    return _NOT_ID.sub(lambda match: f"_{ord(match[0]):x}_", text)


def _quoted(value: object) -> str:
    return quoteattr(_NOT_XML.sub(" ", str(value)))


def _attributes(values: dict[str, Any]) -> str:
    return "".join(f" {name}={_quoted(value)}" for name, value in values.items() if value not in ("", None))


def read(lines: Iterator[str], file: str) -> Iterator[Row]:
    words: dict[str, dict[str, str]] = defaultdict(dict)  # synset → sense → word
    above: dict[str, dict[str, str]] = defaultdict(dict)  # synset → parent → score
    synsets: list[tuple[int, dict[str, str], str]] = []
    for line, element in _elements(lines, file):
        if element.tag == "LexicalEntry" and (lemma := element.find("Lemma")) is not None:
            for sense in element.iterfind("Sense"):
                words[sense.get("synset", "")][sense.get("id", "")] = lemma.get("writtenForm", "")
        elif element.tag == "Synset":
            own = element.get("id", "")
            attributes = {name.rpartition("}")[2]: value for name, value in element.items()}
            synsets.append((line, {**attributes, "id": own}, element.findtext("Definition", "")))
            for link in element.iterfind("SynsetRelation"):
                kind, target = link.get("relType", "").removeprefix("instance_"), link.get("target", "")
                if kind == "hypernym":
                    above[own][target] = link.get("confidenceScore", "")
                elif kind == "hyponym":
                    above[target].setdefault(own, "")
    if not synsets:
        raise DataError(f"{file}: no Synset element; is it WN-LMF?")

    identifiers = Counter(synset.get("identifier") for _, synset, _ in synsets)
    ids = {
        synset["id"]: synset["identifier"] if identifiers[synset.get("identifier", "")] == 1 else synset["id"]
        for _, synset, _ in synsets
    }
    for line, synset, definition in synsets:
        found, links = words[synset["id"]], above[synset["id"]]
        listed = [found.pop(member) for member in synset.get("members", "").split() if member in found]
        values = {
            "id": ids[synset["id"]],
            "word": listed + list(found.values()),
            "pos": pos if (pos := synset.get("partOfSpeech", "")) in ("n", "v", "a", "s", "r") else "",
            "definition": definition,
            "kdml": tree if (tree := synset.get("description", "")).startswith("{") else "",
            "status": status if (status := synset.get("status")) in STATUSES else "",
            "confidence": synset.get("confidenceScore", "") if tree else "",
            "model": synset.get("creator", "") if tree else "",
            "parents": [ids[parent] for parent in links if parent in ids],
            "parent_score": next(iter(links.values()), ""),
        }
        yield Row(values, file, line)


def _elements(lines: Iterator[str], file: str) -> Iterator[tuple[int, ElementTree.Element]]:
    """Each entry and synset with the line where it ends. It is cleared afterwards, to keep memory down."""
    parser: Any = ElementTree.XMLPullParser()
    try:
        for number, line in enumerate(lines, 1):
            if "<!ENTITY" in line:
                raise DataError(f"{file}, line {number}: declares an XML entity, which WN-LMF does not use")
            parser.feed(line)
            for _, element in parser.read_events():
                if element.tag in ("LexicalEntry", "Synset"):
                    yield number, element
                    element.clear()
        parser.close()
    except ElementTree.ParseError as error:
        raise DataError(f"{file}: not well-formed XML ({error})") from None
