"""Which entry a record is about. Every format and `grow` ask here, and the answer is the first of these that holds:

1. Its stamp is that of a state which the entry has had.
2. Its source knows the entry by the record's id. A file is the source with whose ids most of its records agree.
3. It says what the entry says or once said, but for a capital, a full stop, or a part that one of them lacks.

No two records of a file are about one entry.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import count, pairwise
from pathlib import PurePath

from lexarbor.lexicon.forms import folded, loose_text
from lexarbor.lexicon.incoming import Incoming, Record
from lexarbor.lexicon.languages import SIDE_BY_SIDE, apparent_language, primary
from lexarbor.lexicon.likeness import VERBATIM, Likeness, content, forms_of, has_meaning, likenesses
from lexarbor.lexicon.provenance import is_stamp_of
from lexarbor.lexicon.report import Outcome
from lexarbor.lexicon.sense import Sense, content_id
from lexarbor.lexicon.sources import OWN, Source, Sources
from lexarbor.lexicon.store import Change


class Agreement(IntEnum):
    NONE = -1
    A_WORD = 0
    PARTLY = 1
    """The words, or the definition, or there is nothing to compare."""
    WHOLLY = 2


@dataclass(slots=True)
class Match:
    record: Record
    id: str = ""
    """That of its entry, old or new."""
    old: Sense | None = None
    base: Sense | None = None
    """The state of the entry from which the record was exported."""
    by_content: bool = False


class Identity:
    """The `matches` of a file's records, and the `source` that the file is. Rows that clash fail in `outcome`."""

    def __init__(self, lexicon: Sources, file: Incoming, outcome: Outcome) -> None:
        self.lexicon, self.file, self.outcome = lexicon, file, outcome
        self.stored: dict[str, Sense] = {}
        self._histories: dict[str, list[Change]] = {}
        self._claimed: set[str] = set()
        self.matches = [Match(record) for record in self._distinct(file.records)]
        ids = {id for match in self.matches for id in (match.record.sense.id, match.record.entry) if id}
        self._named = {source: Ids(names) for source, names in lexicon.named(ids).items()}
        self._load(entry for names in self._named.values() for entry in names.exact.values())
        self._by_stamp()
        votes = {source: self._vote(source) for source in self._named}
        self.source, self.numbered = self._source(votes)
        self.own_ids = votes[OWN] > 0 or not (votes[OWN] or any(record.exported for record in file.records))
        """Whether an id that the file does not define can be taken for an entry's."""
        self.known = lexicon.names(self.source.name)
        # A glossary's rows may have been numbered afresh, so the very same text outranks an id that half agrees.
        self._by_id(certain=True)
        self._by_content(VERBATIM, past=False)
        self._by_id(certain=False)
        self._by_content(likenesses(self.source.name), past=True)
        self._refuse_clashes()
        self._name_new()

    def versions(self, id: str, undone: bool = True) -> list[Sense]:
        """An entry's states, the present one first. Without `undone`, those that an undone run made are left out."""
        if id not in self._histories:
            self._load_histories([id])
        lives: list[list[Sense]] = [[]]
        for maker, change in pairwise([None, *self._histories[id]]):
            if not change or not change.before:
                lives.append([])
            elif undone or not (maker and maker.undone):
                lives[-1].append(change.before)
        found = [self.stored[id], *reversed(lives.pop())]
        # An entry that an undo removed may have come back from an export, or its id may now be another's.
        for life in reversed(lives) if undone else ():
            if any(agreement(found[-1], state) == Agreement.WHOLLY for state in life):
                found += reversed(life)
        return found

    def knows(self, id: str) -> bool:
        if id not in self.stored:
            self._load([id])
        return id in self.stored

    def _load(self, ids: Iterable[str]) -> None:
        self.stored |= self.lexicon.many({id for id in ids if id not in self.stored})

    def _load_histories(self, ids: Iterable[str]) -> None:
        self._load(ids := {id for id in ids if id not in self._histories})
        found = self.lexicon.histories(ids, removed=True)
        self._histories |= {id: found[id] for id in ids}

    def _open(self) -> list[Match]:
        return [match for match in self.matches if not match.old]

    def _claim(self, match: Match, id: str) -> None:
        match.id, match.old = id, self.stored[id]
        self._claimed.add(id)

    def _distinct(self, records: list[Record]) -> Iterator[Record]:
        seen: dict[Hashable, Record] = {}
        for record in records:
            sense = record.sense
            if (
                first := seen.setdefault(sense.id or (content(sense), record.values.get("language")), record)
            ) is record:
                yield record
            elif (first.sense.kdml, content(first.sense)) == (sense.kdml, content(sense)):
                self.outcome.repeated += 1
            else:
                cause = f"line {first.row.line} gives other content for the same {'id' if sense.id else 'sense'}"
                self.outcome.fail(record.row.error(cause), kept=False)

    def _by_stamp(self) -> None:
        for match in self.matches:
            record = match.record
            if record.stamp and (id := self._named[OWN].get(record.entry)) and id not in self._claimed:
                if is_stamp_of(record.stamp, self.stored[id]):
                    match.base = self.stored[id]
                else:
                    match.base = next((v for v in self.versions(id) if is_stamp_of(record.stamp, v)), None)
                if match.base:
                    self._claim(match, id)

    def _entry(self, source: str, record: Record) -> str | None:
        return self._named[source].get(record.entry or record.sense.id if source == OWN else record.sense.id)

    def _agreement(self, record: Record, id: str) -> Agreement:
        found = agreement(record.sense, self.stored[id])
        if found == Agreement.WHOLLY or self.stored[id].revision == 1:
            return found
        return max(agreement(record.sense, version) for version in self.versions(id))

    def _vote(self, source: str) -> int:
        """How many more of the ids that the file shares with a source mean the same there than do not."""
        votes = 0
        for match in self.matches:
            if id := self._entry(source, match.record):
                found = Agreement.WHOLLY if match.id == id else self._agreement(match.record, id)
                if source == OWN and _only_corrects(match.record):
                    found = max(found, Agreement.PARTLY)
                # Another lexicon may have the same id for another sense of the same word.
                votes += min(found, 1) * (found != Agreement.PARTLY or not match.record.stamp)
        return votes

    def _source(self, votes: Mapping[str, int]) -> tuple[Source, list[str]]:
        """The source that the file is, which may be new, and those whose ids it uses."""
        given, sources = self.file.source, self.lexicon.sources()
        alike = [source for source in sources if self._may_be(source, votes.get(source.name))]
        found = max(alike, key=lambda source: (votes.get(source.name, 0), source.name == given.name), default=None)
        numbered = [found.name] if found and found.name in self._named else []
        if votes[OWN] > 0 and not (self.file.content and numbered):
            numbered.insert(0 if votes[OWN] > votes.get(found.name if found else OWN, 0) else len(numbered), OWN)
        if found:
            return replace(given, name=found.name, file=found.file), numbered
        taken = {source.name for source in sources}
        names = (f"{given.name} ({number})" if number > 1 else given.name or "rows" for number in count(1))
        return replace(given, name=next(name for name in names if name not in taken)), numbered

    def _may_be(self, source: Source, votes: int | None) -> bool:
        """`votes` is None if they share no id."""
        given = self.file.source
        if not source.file:
            return self.file.content is None and (
                bool(votes and votes > 0) or (source.name == given.name and not votes)
            )
        if source.format != given.format or votes is None:
            return False
        # Vocabularies borrow each other's concepts, and one may be published in parts that share a title.
        titled = bool(source.title) and source.title == given.title
        size = len(self.lexicon.names(source.name, made_up=False))
        if titled and votes >= 0:
            return 2 * len(self._named[source.name].exact) >= min(size, len(self.matches))
        return 2 * votes > (max(size, len(self.matches)) if source.title or given.title else size)

    def _by_id(self, certain: bool) -> None:
        """An id is `certain` if it is a vocabulary's own or an export's, or if the text wholly agrees."""
        sources = self.numbered
        made_up = self.lexicon.names(self.source.name, made_up=True) if self.source.file else {}
        borrowing = [OWN] * bool(self.file.content and OWN not in sources)
        for source in sources + borrowing:
            for match in self._open():
                record = match.record
                if not (id := self._entry(source, record)) or id in self._claimed:
                    continue
                if record.sense.revision and not record.stamp and source == OWN:
                    match.base = next((v for v in self.versions(id) if v.revision == record.sense.revision), None)
                own = self.source.file and source != OWN and record.sense.id not in made_up
                needed = Agreement.A_WORD if source in sources else Agreement.PARTLY + bool(record.stamp)
                sure = match.base or own or record.extends
                if sure or self._agreement(record, id) >= (Agreement.WHOLLY if certain else needed):
                    self._claim(match, id)

    def _by_content(self, ways: list[Likeness], past: bool) -> None:
        """With `past`, an entry's earlier states count too."""
        if not (waiting := [match for match in self._open() if match.record.sense.words]):
            return
        ids = self.lexicon.ever_spelled({form for m in waiting for form in forms_of(m.record.sense)})
        self._load(ids := ids - self._claimed)
        if past:
            self._load_histories(ids)
        entries = [id for id in self.stored if id in ids]
        states = [self.stored[id] for id in entries] + [v for id in entries if past for v in self.versions(id)[1:]]
        for way in ways:
            self._by_likeness(way, [match for match in waiting if not match.old], states)

    def _by_likeness(self, way: Likeness, matches: list[Match], states: list[Sense]) -> None:
        index = defaultdict(list)
        for state in states if matches else ():
            if state.words and state.id not in self._claimed and way.takes(self.stored[state.id]):
                for key in way.of_state(state):
                    index[key].append(state)
        if way.alone and index:
            rows = Counter(key for match in matches for key in way.of_record(match.record.sense))
            for key in [key for key, found in index.items() if rows[key] > 1 or len({s.id for s in found}) > 1]:
                del index[key]
        for match in matches if index else ():
            alike = (state for key in way.of_record(match.record.sense) for state in index.get(key, ()))
            if found := next((s for s in alike if s.id not in self._claimed and self._fits(match.record, s)), None):
                self._claim(match, found.id)
                match.by_content = True

    def _fits(self, record: Record, state: Sense) -> bool:
        given, entry = record.sense, self.stored[state.id]
        if not (given.definition and state.definition):
            # A concept's bare label is no proof that it means what a defined entry or another concept does.
            if self.file.content and (state.definition or entry.status == "imported"):
                return False
            if self._other_language(record, state):
                return False
        return given.may_be(state)

    def _other_language(self, record: Record, state: Sense) -> bool:
        """French "pain" is not the English word. A row may yet correct the tag of an entry that is only a word."""
        languages = {primary(tag) for tag in (record.values.get("language"), state.language) if tag}
        if len(languages) < 2 or languages == SIDE_BY_SIDE:
            return False
        completes = has_meaning(record.sense) and state.language == apparent_language("", state.words)
        return has_meaning(state) or not (completes or self.stored[state.id].source == self.source.name)

    def _refuse_clashes(self) -> None:
        def clashes(match: Match) -> bool:
            record = match.record
            id = next(filter(None, (self._entry(source, record) for source in self.numbered)), None)
            if match.old or not id or id in self._claimed or self.file.content or record.stamp:
                return False
            cause = f"the lexicon has id {record.sense.id} for {self.stored[id].word!r}; give this row another id"
            self.outcome.fail(record.row.error(cause), kept=False)
            return True

        self.matches = [match for match in self.matches if not clashes(match)]

    def _name_new(self) -> None:
        """A new entry has its record's id, after the source's name if another entry has that."""
        new = self._open()
        wanted = [m.record.entry or m.record.sense.id or content_id(m.record.sense) for m in new]
        taken = set(self.lexicon.revisions(wanted))
        for match, id in zip(new, wanted, strict=True):
            if id in taken:
                stem = f"{PurePath(self.source.name).stem}:{id}" if match.record.sense.id else id
                others = ("_".join(stem.split()) + f"-{number}" * (number > 1) for number in count(1))
                id = next(other for other in others if other not in taken and other not in self.lexicon)
            taken.add(id)
            match.id = id


class Ids:
    """Entries by id, also when a spreadsheet has dropped or kept the leading zeros."""

    def __init__(self, exact: Mapping[str, str]) -> None:
        self.exact = exact
        self._numbers: dict[str, set[str]] = defaultdict(set)
        for key, entry in exact.items():
            if key.isdecimal():
                self._numbers[key.lstrip("0")].add(entry)

    def get(self, key: str) -> str | None:
        if key in self.exact or not key.isdecimal():
            return self.exact.get(key)
        found = self._numbers.get(key.lstrip("0"), ())
        return next(iter(found)) if len(found) == 1 else None


def _only_corrects(record: Record) -> bool:
    """A row that has a revision but no place for a definition was written for this lexicon, not exported by another."""
    return bool(record.sense.revision) and not record.stamp and "definition" not in record.values


def agreement(given: Sense, stored: Sense) -> Agreement:
    """How far a record and an entry that have one id are the same thing."""
    if given.words and (given.words, given.definition) == (stored.words, stored.definition):
        return Agreement.WHOLLY
    ours, theirs = ({folded(word).rstrip(".。") for word in sense.words} for sense in (given, stored))
    defined = has_meaning(given) and has_meaning(stored)
    same_meaning = defined and loose_text(given.definition) == loose_text(stored.definition)
    shared = not ours.isdisjoint(theirs)
    if shared and (same_meaning or (not defined and given.kdml and given.kdml == stored.kdml)):
        return Agreement.WHOLLY
    if same_meaning or ours <= theirs or theirs <= ours:
        return Agreement.PARTLY
    other_tree = not defined and given.kdml and stored.kdml  # HowNet's 打 "buy" and 打 "hit"
    return Agreement.A_WORD if shared and not other_tree else Agreement.NONE
