"""The entries and senses that give synsets their words."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import count

from lexarbor.lexicon.formats.ids import continue_ids
from lexarbor.lexicon.formats.lmf.elements import Element
from lexarbor.lexicon.formats.lmf.layout import Draft
from lexarbor.lexicon.formats.lmf.metadata import xml_name
from lexarbor.lexicon.formats.lmf.reading import LANGUAGE_TAG, Entry, Lexicon, Member
from lexarbor.lexicon.languages import UNDETERMINED

RESPELLING = 0.6
"""Labels that share this much of their letters are spellings of one word; the cutoff of difflib's close matches."""

_REFERENCE = re.compile(rb"""\s(?:target|sourceSense|senses)\s*=\s*["']([^"']*)""")
_ADJECTIVES = {"a": "s", "s": "a"}  # a satellite's lemma is an adjective, whichever letter it has

Label = tuple[str, str]


@dataclass(slots=True, eq=False)
class Word:
    """A synset's member. The ids of new ones are known once all have been asked for."""

    entry: Entry
    sense: str = ""
    element: Element | None = None


class Words:
    def __init__(self, draft: Draft, taken: Collection[str]) -> None:
        self.draft, self.document = draft, draft.document
        self._ids = {*self.document.ids, *taken}
        self._entries = {_key(entry): entry for entry in reversed(self.document.entries)}
        self._new_entries: dict[Entry, Element] = {}
        self._new_words: list[tuple[Word, str]] = []
        self._reused: set[Entry] = set()
        self._left: set[Entry] = set()
        self._gone: set[str] = set()

    def give(self, synset: str, lexicon: Lexicon, labels: list[Label], pos: str, new_pos: bool) -> list[Word]:
        """Make `labels` the words of a synset, and return its members in their order."""
        present: dict[Label, list[Member]] = defaultdict(list)
        for member in self.document.members.get(synset, ()):
            present[member.entry.label].append(member)
        order, words = list(present), []
        for index, label in enumerate(labels):
            # A like label in the place of one that is gone corrects it: the sense keeps its id, examples and relations.
            was = order[index] if label not in present and index < len(order) else label
            if was != label and (was[0] != label[0] or was in labels or not _alike(was[1], label[1])):
                was = label
            for member in (members := present.pop(was, [])):
                if was != label or (new_pos and pos not in (member.entry.pos, _ADJECTIVES.get(member.entry.pos))):
                    form = member.entry.form if was == label else label[1]
                    words.append(self._move(member, synset, (label[0], form), pos))
                else:
                    words.append(Word(member.entry, member.sense))
            if not members:
                words.append(Word(self._entry(lexicon, label, pos)))
                self._new_words.append((words[-1], synset))
        for (_, text), members in present.items():
            for member in members:
                if text:
                    self._take_out(member, synset)
                    self._gone.add(member.sense)
                else:  # its lemma is in another file
                    words.append(Word(member.entry, member.sense))
        return words

    def _element(self, entry: Entry) -> Element:
        return self._new_entries.get(entry) or self.draft.open(entry.start, entry.end)

    def _find(self, lexicon: Lexicon, label: Label, pos: str) -> Entry | None:
        entry = self._entries.get((lexicon, *label, pos))
        return entry or self._entries.get((lexicon, *label, _ADJECTIVES.get(pos, pos)))

    def _entry(self, lexicon: Lexicon, label: Label, pos: str) -> Entry:
        if entry := self._find(lexicon, label, pos):
            self._reused.add(entry)
            return entry
        place = lexicon.entries_end + len(self._new_entries)  # for its order among the others
        entry = self._entries[lexicon, *label, pos] = Entry("", lexicon, place, place, label[1], pos, label[0])
        lemma = self.draft.make("Lemma", {"writtenForm": entry.form, "partOfSpeech": pos})
        if entry.language != lexicon.language:
            lemma.children.append(self.draft.make("Tag", {"category": LANGUAGE_TAG}, entry.language or UNDETERMINED))
        self._new_entries[entry] = self.draft.add(lexicon.entries_end, self.draft.make("LexicalEntry", {}))
        self.draft.insert(self._new_entries[entry], lemma)
        return entry

    def _take_out(self, member: Member, synset: str) -> Element:
        element = self._element(member.entry)
        sense = next(s for s in element.find("Sense") if (s.get("id"), s.get("synset")) == (member.sense, synset))
        element.remove([sense])
        self._left.add(member.entry)
        return sense

    def _move(self, member: Member, synset: str, label: Label, pos: str) -> Word:
        entry, element = member.entry, self._element(member.entry)
        lemmas = element.find("Lemma")
        shared = len(element.find("Sense")) > 1 or entry in self._reused
        if lemmas and not shared and not self._find(entry.lexicon, label, pos):
            lemmas[0].set("writtenForm", label[1])
            if _ADJECTIVES.get(pos) != entry.pos:
                lemmas[0].set("partOfSpeech", pos)
            self._entries.pop(_key(entry), None)
            self._entries[entry.lexicon, *label, pos] = entry
            return Word(entry, member.sense)
        word = Word(self._entry(entry.lexicon, label, pos), member.sense, self._take_out(member, synset))
        self._new_words.append((word, synset))
        return word

    def finish(self) -> None:
        """Name and place what is new, and take out what led only to words that are gone."""
        for lexicon in self.document.lexicons:
            entries = [entry for entry in self._new_entries if entry.lexicon is lexicon]
            for entry, id in zip(entries, self._entry_ids(lexicon, entries), strict=True):
                entry.id = self._unused(id)
                self._new_entries[entry].set("id", entry.id)
            words = [word for word, _ in self._new_words if word.entry.lexicon is lexicon and not word.element]
            for word, id in zip(words, self._sense_ids(lexicon, words), strict=True):
                word.sense = self._unused(id)
            if entries:  # the empty entry that only kept a lexicon valid has done its job
                self._left.update(entry for entry in self.document.entries if entry.id == f"{lexicon.id}-empty")
        for word, synset in self._new_words:
            sense = word.element or self.draft.make("Sense", {"id": word.sense, "synset": synset})
            self.draft.insert(self._element(word.entry), sense)

        remaining = Counter(entry.lexicon for entry in (*self.document.entries, *self._new_entries))
        for entry in sorted(self._left, key=lambda entry: entry.start):
            element = self._element(entry)
            if element.tag == "LexicalEntry" and not element.find("Sense") and remaining[entry.lexicon] > 1:
                self.draft.removed.add(element)
                remaining[entry.lexicon] -= 1
        if self._gone:
            for element in set(self.draft.holding(_REFERENCE, self._gone)):
                self._forget(element)
            for word, _ in self._new_words:
                if word.element:
                    self._forget(word.element)

    def _forget(self, element: Element) -> None:
        if element.get("sourceSense") in self._gone:
            element.set("sourceSense", None)
        if not self._gone.isdisjoint(senses := element.get("senses").split()):
            element.set("senses", " ".join(sense for sense in senses if sense not in self._gone) or None)
        # A frame that lists no senses would hold for all of its entry's.
        element.remove(
            child
            for child in element.children
            if child.get("target") in self._gone
            or (child.get("senses") and self._gone.issuperset(child.get("senses").split()))
        )
        for child in element.children:
            self._forget(child)

    def _entry_ids(self, lexicon: Lexicon, entries: list[Entry]) -> list[str]:
        if not entries:
            return []
        own = [entry for entry in self.document.entries if entry.lexicon is lexicon and entry.form]
        if not own:
            return [f"{lexicon.id}-w{number}" for number in range(1, len(entries) + 1)]
        with_pos = 2 * sum(entry.id.endswith(f"-{entry.pos}") for entry in own) > len(own)
        stems = {entry.id.removesuffix(f"-{entry.pos}" if with_pos else ""): entry.form for entry in own}
        forms = dict.fromkeys(entry.form for entry in entries)
        if not with_pos:
            return list(map(legal_id, continue_ids(stems, [entry.form for entry in entries], (), f"{lexicon.id}-")))
        # The noun and the verb of one word share their stem.
        known = {form: stem for stem, form in reversed(stems.items()) if form in forms and not stem[-1:].isdigit()}
        others = [form for form in forms if form not in known]
        known |= zip(others, map(legal_id, continue_ids(stems, others, (), f"{lexicon.id}-")), strict=True)
        return [f"{known[entry.form]}-{entry.pos}" for entry in entries]

    def _sense_ids(self, lexicon: Lexicon, words: list[Word]) -> list[str]:
        """Where senses are simply numbered, the numbers go on. Otherwise a sense is numbered within its entry."""
        senses = [m.sense for members in self.document.members.values() for m in members if m.entry.lexicon is lexicon]
        numbered = re.compile(rf"(?:{re.escape(lexicon.id)}-)?[a-z]?[0-9]+")
        if words and 2 * len(plain := list(filter(numbered.fullmatch, senses))) > len(senses):
            return continue_ids(dict.fromkeys(plain, ""), [""] * len(words), self._ids)
        numbers: dict[Entry, Iterator[int]] = defaultdict(lambda: count(1))
        return [
            next(id for number in numbers[word.entry] if (id := f"{word.entry.id}-{number}") not in self._ids)
            for word in words
        ]

    def _unused(self, stem: str) -> str:
        id, number = stem, 1
        while id in self._ids:
            id = f"{stem}-{(number := number + 1)}"
        self._ids.add(id)
        return id


def legal_id(id: str) -> str:
    return "_".join(map(xml_name, id.split("_")))


def _alike(old: str, new: str) -> bool:
    return SequenceMatcher(None, old.casefold(), new.casefold()).ratio() >= RESPELLING


def _key(entry: Entry) -> tuple[Lexicon, str, str, str]:
    return entry.lexicon, entry.language, entry.form, entry.pos
