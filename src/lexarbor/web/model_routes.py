"""Routes that ask the models and need no lexicon."""

from typing import Any

from fastapi import APIRouter
from starlette.concurrency import run_in_threadpool

from lexarbor.errors import DataError, UsageError
from lexarbor.sememes.api import only
from lexarbor.web.batcher import Batcher
from lexarbor.web.schemas import (
    Definitions,
    Hypernyms,
    OneDefinition,
    Pairs,
    Predicted,
    PredictedRow,
    PredictedSense,
    ProposedClass,
    ScoredPair,
    Terms,
    Texts,
)
from lexarbor.web.workspace import Workspace


def model_routes(workspace: Workspace) -> APIRouter:
    router, predictor = APIRouter(tags=["models"]), workspace.predictor
    batched = Batcher(predictor.predict)

    @router.post("/predict")
    async def predict(body: OneDefinition) -> Predicted:
        """The sememe tree of one definition, in English or Chinese."""
        if body.top == 1 and not body.explain:
            return Predicted.of(only(await batched([body.entry()])))
        return Predicted.of(only(await run_in_threadpool(predictor.predict, [body.entry()], body.top, body.explain)))

    @router.post("/predict/batch", response_model_exclude_none=True)
    async def predict_batch(body: Definitions) -> list[PredictedRow]:
        """A result for each definition, in order. One that cannot be read has an `error`."""
        return [
            PredictedRow(error=str(result))
            if isinstance(result, DataError)
            else PredictedRow(
                kdml=result.kdml, confidence=result.confidence, senses=PredictedSense.all_of(result) or None
            )
            for result in await batched([entry.entry() for entry in body.entries])
        ]

    @router.post("/hierarchy/score")
    def score_pairs(body: Pairs) -> list[ScoredPair]:
        """For each pair, the probability that the hyponym is a kind of the hypernym."""
        from lexarbor import hierarchy
        from lexarbor.hierarchy.terms import Term

        pairs = [
            (
                Term(p.hyponym, p.hyponym_definition, language=p.language),
                Term(p.hypernym, p.hypernym_definition, language=p.language),
            )
            for p in body.pairs
        ]
        scores = hierarchy.score(pairs, scorer=workspace.scorer)
        for score in scores:
            if isinstance(score, DataError):
                raise score
        return [ScoredPair(score=score, is_a=None if score is None else score >= 0.5) for score in scores]

    @router.post("/hierarchy/discover", response_model_exclude_none=True)
    def discover_hypernyms(body: Terms) -> list[Hypernyms]:
        """Each term's hypernyms and its path to the top. One that cannot be read has an `error`."""
        from lexarbor.hierarchy import Term, discover

        terms = [Term(t.term, t.definition, language=t.language) for t in body.terms]
        return [
            Hypernyms(error=str(found))
            if isinstance(found, DataError)
            else Hypernyms(hypernyms=found.hypernyms, scores=found.scores, path=found.path, paths=found.paths)
            for found in discover(terms, scorer=workspace.scorer)
        ]

    @router.post("/hierarchy/missing")
    def missing_classes(body: Terms) -> list[ProposedClass]:
        """The classes that a list of terms lacks, the best first."""
        from lexarbor.hierarchy import Term, missing

        terms = workspace.scorer.identify([Term(t.term, t.definition, language=t.language) for t in body.terms])
        for term in terms:
            if isinstance(term, DataError):
                raise term
        return [
            ProposedClass(
                term=found.term.name,
                definition=found.term.definition,
                score=found.score,
                children=[child.name for child in found.children],
            )
            for found in missing(terms, scorer=workspace.scorer)
        ]

    @router.get("/vocabulary")
    def vocabulary() -> dict[str, list[str]]:
        """The labels and roles of the model and of people's trees, for completion."""
        labels, roles = workspace.lexicon().vocabulary()
        return {
            "labels": list(dict.fromkeys(predictor.labels + labels)),
            "roles": sorted({*predictor.roles, *roles}),
        }

    @router.get("/senses")
    def discovered_senses(word: str) -> list[dict[str, Any]]:
        """The senses that the model given to `--senses` found for a word; none without one."""
        return [
            {
                "tag": sense.tag,
                "count": sense.count,
                "translations": [translation.word for translation in sense.translations],
                "neighbours": [neighbour.word for neighbour in sense.neighbours],
                "examples": [example._asdict() for example in sense.examples],
            }
            for sense in (workspace.senses.senses(word) if workspace.senses else ())
        ]

    @router.post("/senses/tag")
    def tag(body: Texts) -> list[dict[str, Any]]:
        """The tokens of each text, and each token's sense."""
        if not workspace.senses:
            raise UsageError("start the server with --senses DIR")
        return [tagged._asdict() for tagged in workspace.senses.tag(body.texts)]

    return router
