"""Routes that read and review the lexicon. Ids go in the query, since they may hold any character."""

from typing import Annotated, Any

from fastapi import APIRouter, Query

from lexarbor import __version__
from lexarbor.lexicon import Run, Sense
from lexarbor.lexicon.queries import Order
from lexarbor.web.schemas import MAX_BATCH, ChangeOut, Edit, EntryDetail, EntryOut, Near, OutcomeOut, Past, Revision
from lexarbor.web.workspace import Workspace

Limit = Annotated[int, Query(ge=1, le=MAX_BATCH)]
Offset = Annotated[int, Query(ge=0, lt=2**31)]
Number = Annotated[int, Query(ge=1, lt=2**31)]
Word = Annotated[str, Query(min_length=1, max_length=2000)]
Filter = Annotated[str, Query(max_length=2000)]


def lexicon_routes(workspace: Workspace) -> APIRouter:
    router, lexicon = APIRouter(tags=["lexicon"]), workspace.lexicon

    def listed(senses: list[Sense]) -> list[EntryOut]:
        children = lexicon().child_counts([sense.id for sense in senses])
        return [EntryOut.of(sense, children.get(sense.id, 0)) for sense in senses]

    def detail(sense: Sense) -> EntryDetail:
        parents = [lexicon()[id] for id in sense.parents]
        return EntryDetail(
            entry=listed([sense])[0],
            paths=[listed([*lexicon().ancestors(above.id), above]) for above in parents if above.status != "rejected"],
            history=[
                Past(
                    time=change.time,
                    action=change.action,
                    run=change.run,
                    reviewer=change.reviewer,
                    before=EntryOut.of(change.before) if change.before else None,
                )
                for change in lexicon().history(sense.id)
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

    @router.get("/entry")
    def entry(id: str) -> EntryDetail:
        """One entry with its ancestors and history."""
        return detail(lexicon()[id])

    @router.patch("/entry", responses={409: {"description": "Someone else changed the entry; nothing was saved."}})
    def edit(id: str, body: Edit) -> EntryDetail:
        """Accept, reject, correct or move an entry. The change is on disk when the reply is sent."""
        return detail(lexicon().update(id, **body.changes()))

    @router.post("/entry/undo")
    def undo(id: str, body: Revision) -> EntryDetail:
        """Take back the latest decision on an entry."""
        return detail(lexicon().undo(id, revision=body.revision))

    @router.get("/runs")
    def runs() -> list[Run]:
        """The imports and grows that changed something, oldest first."""
        return lexicon().runs()

    @router.get("/run")
    def run(number: Number, limit: Limit = 100, offset: Offset = 0) -> list[ChangeOut]:
        """What an import or grow changed, entry by entry and field by field."""
        return list(map(ChangeOut.of, lexicon().differences(number)[offset : offset + limit]))

    @router.post("/run/undo", responses={409: {"description": "A glossary is being grown."}})
    def undo_run(number: Number) -> OutcomeOut:
        """Take back the latest import or grow, which must have this number. People's later decisions stay."""
        return OutcomeOut.of(workspace.undo_run(number))

    @router.get("/children")
    def children(id: str | None = None, limit: Limit = 100, offset: Offset = 0) -> list[EntryOut]:
        """The entries directly below one; with no id, the roots."""
        return listed(lexicon().children(id, limit, offset))

    @router.get("/lookup")
    def lookup(word: Word, pos: Filter = "") -> list[EntryOut]:
        """A word's senses, inflected or not. An unknown word gets a prediction with an empty id."""
        return listed(lexicon().lookup(word, pos))

    @router.get("/nearest")
    def nearest(word: Word, count: Limit = 10, pos: Filter = "") -> list[Near]:
        """The entries most like a word, an id or a KDML tree."""
        found = lexicon().nearest(word, count, pos)
        return [Near(entry=EntryOut.of(near.sense), similarity=near.similarity) for near in found]

    @router.get("/similarity")
    def similarity(word1: Word, word2: Word) -> dict[str, float]:
        """How alike two words are, from 0 to 1."""
        return {"similarity": lexicon().similarity(word1, word2)}

    @router.get("/related")
    def related(sememe: Word) -> list[dict[str, Any]]:
        """The roles that link a sememe with others in the lexicon's trees."""
        links = lexicon().links(sememe).most_common(MAX_BATCH)
        return [{"from": one, "relation": role, "to": other, "entries": count} for (one, role, other), count in links]

    return router
