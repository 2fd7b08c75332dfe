"""Routes that read and review the lexicon. Ids go in the query, since they may hold any character."""

from itertools import pairwise
from typing import Annotated, Any

from fastapi import APIRouter, Query

from lexarbor import __version__
from lexarbor.errors import UsageError
from lexarbor.lexicon import Run, Sense, add_entry
from lexarbor.lexicon.queries import Order
from lexarbor.lexicon.review import Part
from lexarbor.text import simplified
from lexarbor.web.schemas import (
    MAX_BATCH,
    Alike,
    ChangeOut,
    Confident,
    Edit,
    EntryDetail,
    EntryOut,
    Near,
    NewEntry,
    OutcomeOut,
    Past,
    Problem,
    Reviewer,
    Revision,
    Undo,
)
from lexarbor.web.workspace import Workspace

Limit = Annotated[int, Query(ge=1, le=MAX_BATCH)]
Offset = Annotated[int, Query(ge=0, lt=2**31)]
Number = Annotated[int, Query(ge=1, lt=2**31)]
Word = Annotated[str, Query(min_length=1, max_length=2000)]
Filter = Annotated[str, Query(max_length=2000)]
Score = Annotated[float | None, Query(ge=0, le=1)]

_CHANGED: dict[int | str, Any] = {409: {"model": Problem, "description": "Someone else changed the entry."}}
_BUSY: dict[int | str, Any] = {409: {"model": Problem, "description": "A glossary is being grown."}}


def lexicon_routes(workspace: Workspace) -> APIRouter:
    router, lexicon = APIRouter(tags=["lexicon"]), workspace.lexicon

    def listed(senses: list[Sense]) -> list[EntryOut]:
        children = (lexicon().holder(senses[0]) if senses else lexicon()).child_counts([sense.id for sense in senses])
        return [EntryOut.of(sense, children.get(sense.id, 0)) for sense in senses]

    def detail(sense: Sense) -> EntryDetail:
        parents = [lexicon()[id] for id in sense.parents]
        history = lexicon().history(sense.id)
        states = [*(change.before for change in history), sense]
        return EntryDetail(
            entry=listed([sense])[0],
            parents=listed(parents),
            synonym=EntryOut.of(other) if (other := lexicon().likely_synonym(sense)) else None,
            paths=[listed([*lexicon().ancestors(above.id), above]) for above in parents if above.status != "rejected"],
            history=[
                Past(
                    time=change.time,
                    action=change.action,
                    run=change.run,
                    reviewer=change.reviewer,
                    before=EntryOut.of(change.before) if change.before else None,
                    fields=difference.fields,
                )
                for change, difference in zip(history, lexicon().described(list(pairwise(states))), strict=True)
            ],
        )

    @router.get("/info")
    def info() -> dict[str, Any]:
        """The version, the lexicon's name, and how many entries have each status."""
        return {
            "version": __version__,
            "lexicon": workspace.path.name,
            "counts": lexicon().counts(),
            "model": workspace.predictor.name,
            "senses": bool(workspace.senses),
        }

    @router.get("/entries")
    def find(
        text: Filter = "",
        sememe: Filter = "",
        role: Filter = "",
        head: Filter = "",
        subtree: Filter = "",
        under: Filter = "",
        status: Filter = "",
        order: Order = "added",
        limit: Limit = 100,
        offset: Offset = 0,
    ) -> list[EntryOut]:
        """The entries that meet every condition. The review queue is `status=predicted&order=confidence`."""
        found = lexicon().find(
            text=text, sememe=sememe, role=role, head=head, subtree=subtree, under=under, status=status,
            order=order, limit=limit, offset=offset,
        )  # fmt: skip
        return listed(found)

    @router.post("/entries", status_code=201)
    def add(body: NewEntry, reviewer: Reviewer = "") -> EntryDetail:
        """Add one entry. That is a run, whose number is in its history."""
        return detail(add_entry(workspace.signed(reviewer, create=True), **body.model_dump()))

    @router.get("/queue")
    def queue(part: Part = "tree", limit: Limit = 100, after: Filter = "", score: Score = None) -> list[EntryOut]:
        """The trees, parents, proposed classes or likely synonyms that wait for review, least sure first.

        For the next page, give the last one's id as `after`, and the confidence or parent score that it had.
        """
        return list(map(EntryOut.of, lexicon().doubtful(part, limit, after, score)))

    @router.get("/queue/confident")
    def confident(confidence: Annotated[float, Query(ge=0, le=1)]) -> dict[str, int]:
        """How many waiting entries have at least this confidence."""
        return {"entries": lexicon().count_confident(confidence)}

    @router.post("/queue/accept", responses=_BUSY)
    def accept_confident(body: Confident, reviewer: Reviewer = "") -> Run:
        """Accept them all, as one run whose action is `bulk`."""
        signed = workspace.signed(reviewer)
        with workspace.idle():
            return signed.accept_confident(body.confidence, expected=body.expected)

    @router.get("/entry")
    def entry(id: str) -> EntryDetail:
        """One entry with its ancestors and history."""
        return detail(lexicon()[id])

    @router.patch("/entry", responses=_CHANGED)
    def edit(id: str, body: Edit, reviewer: Reviewer = "") -> EntryDetail:
        """Accept, reject, correct or move an entry. The change is on disk when the reply is sent."""
        return detail(workspace.signed(reviewer).update(id, **body.changes()))

    @router.post("/entry/undo", responses=_CHANGED)
    def undo(id: str, body: Undo, reviewer: Reviewer = "") -> EntryDetail:
        """Take back the latest decision on an entry."""
        if body.revision is None and body.decision is None:
            raise UsageError("give the revision that was read, or the decision to take back")
        return detail(workspace.signed(reviewer).undo(id, **body.model_dump()))

    @router.post("/entry/restore", responses=_CHANGED)
    def restore(id: str, body: Revision, reviewer: Reviewer = "") -> EntryDetail:
        """Give a rejected entry the status that it had before."""
        return detail(workspace.signed(reviewer).restore(id, revision=body.revision))

    @router.post("/entry/join", responses=_CHANGED)
    def join(id: str, body: Revision, reviewer: Reviewer = "") -> Run:
        """Give an entry's words and children to its likely synonym, and reject it, as one run."""
        signed = workspace.signed(reviewer)
        with workspace.idle():
            return signed.join(id, revision=body.revision)

    @router.post("/entry/apart", responses=_CHANGED)
    def keep_apart(id: str, body: Revision, reviewer: Reviewer = "") -> EntryDetail:
        """Say that an entry's likely synonym is another concept."""
        return detail(workspace.signed(reviewer).keep_apart(id, revision=body.revision))

    @router.get("/runs")
    def runs() -> list[Run]:
        """The imports, grows, additions and bulk decisions that changed something, oldest first."""
        return lexicon().runs()

    @router.get("/run")
    def run(number: Number, limit: Limit = 100, offset: Offset = 0) -> list[ChangeOut]:
        """What an import or grow changed, entry by entry and field by field."""
        return list(map(ChangeOut.of, lexicon().differences(number)[offset : offset + limit]))

    @router.post("/run/undo", responses=_BUSY)
    def undo_run(number: Number, reviewer: Reviewer = "") -> OutcomeOut:
        """Take back the latest run, which must have this number. People's later decisions stay."""
        signed = workspace.signed(reviewer)
        with workspace.idle():
            return OutcomeOut.of(signed.undo_run(number))

    @router.get("/children")
    def children(id: str | None = None, limit: Limit = 100, offset: Offset = 0) -> list[EntryOut]:
        """The entries directly below one; with no id, the roots."""
        return listed(lexicon().children(id, limit, offset))

    @router.get("/lookup")
    def lookup(word: Word, pos: Filter = "") -> list[EntryOut]:
        """A word's senses, inflected or not. They are the lexicon's own, or else bundled, or a guess with no id."""
        return listed(lexicon().lookup(word, pos))

    @router.get("/nearest")
    def nearest(word: Word, count: Limit = 10, pos: Filter = "") -> list[Near]:
        """The entries most like a word, an id or a KDML tree."""
        found = lexicon().nearest(word, count, pos)
        return [Near(entry=EntryOut.of(near.sense), similarity=near.similarity) for near in found]

    @router.get("/similarity", response_model_exclude_defaults=True)
    def similarity(word1: Word, word2: Word) -> Alike:
        """How alike two words are, from 0 to 1."""
        origins = {word: lexicon().origin(word) for word in (word1, word2)}
        guessed, bundled = ([word for word in origins if origins[word] == kind] for kind in ("guessed", "bundled"))
        return Alike(similarity=lexicon().similarity(word1, word2), guessed=guessed, bundled=bundled)

    @router.get("/simplified")
    def in_simplified(text: Word) -> dict[str, str]:
        """A text in the Chinese script that sememes are named in."""
        return {"text": simplified(text)}

    @router.get("/related")
    def related(sememe: Word) -> list[dict[str, Any]]:
        """The roles that link a sememe with others in the lexicon's trees."""
        links = lexicon().links(sememe).most_common(MAX_BATCH)
        return [{"from": one, "relation": role, "to": other, "entries": count} for (one, role, other), count in links]

    return router
