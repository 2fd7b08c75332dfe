"""The few settings that are tuned on validation data: how votes are weighed, and how confidence is calibrated."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import product

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from lexarbor.sememes.choice import Candidate, Chooser, Proposal, Vote
from lexarbor.sememes.engine import Engine, Job
from lexarbor.sememes.entries import Entry, Example
from lexarbor.sememes.known import FEATURES, RELATIONS, Evidence
from lexarbor.sememes.metrics import strict
from lexarbor.sememes.predictor import index_known, readable_jobs
from lexarbor.sememes.tree import Tree
from lexarbor.wordnet import Synset

log = logging.getLogger(__name__)

Case = tuple[Proposal, Candidate, Evidence | None]
"""A validation row: what the network proposed, the gold tree, and the known trees near it."""

# A user's entries may follow conventions of their own, so disagreeing with the model must not count against them.
_NOT_FOR_USERS = ["agreement", "log agreement", "kinship", *RELATIONS]


def tune(
    engine: Engine,
    valid: Sequence[Example],
    train: Sequence[Example],
    wordnet: Mapping[str, Synset] | None,
    nonsense: Sequence[Entry] = (),
) -> dict[str, Chooser]:
    """Choosers for each way of predicting. Evidence weights are tuned only with a wordnet, and else kept.

    Confidence is also calibrated on the words alone, and on `nonsense`, for which any tree is wrong.
    """
    valid = [
        Example(replace(example.entry, id=example.entry.id or str(i)), example.tree) for i, example in enumerate(valid)
    ]
    entries = [example.entry for example in valid]
    gold = [Candidate.of(example.tree, engine.vocabulary) for example in valid]

    def propose(entries: Sequence[Entry]) -> list[Proposal]:
        return engine.run(readable_jobs(engine, entries), engine.propose)

    bare = [Entry(entry.definition or entry.word, id=entry.id) for entry in entries]
    views = [(entries, propose(entries)), (bare, propose(bare))]
    cases: list[Case] = [(p, g, None) for _, proposals in views for p, g in zip(proposals, gold, strict=True)]
    model = _best_mixture(engine, cases)
    listed = [(Entry.of_word(e.words[0]), g) for e, g in zip(entries, gold, strict=True) if e.words][::2]
    listed += [(entry, Candidate.of(Tree("nothing"), engine.vocabulary)) for entry in nonsense]
    choosers = engine.choosers | {"model": _calibrated("model", model, cases + _readable_cases(engine, listed))}

    fixed = [
        (replace(e, sememes=tuple(g.tree.labels)), g) for view, _ in views for e, g in zip(view, gold, strict=True)
    ]
    cases = _readable_cases(engine, fixed)
    choosers["fixed"] = _calibrated("fixed", _best_mixture(engine, cases), cases)

    wanted = wordnet and engine.settings["decoder"]["classifiers"]
    seen, unseen = (index_known(engine, examples if wanted else (), None, None) for examples in (train, valid))
    if not (wordnet and seen and unseen):
        return choosers | {
            name: replace(choosers["model"], evidence=choosers[name].evidence) for name in ("known", "wordnet")
        }

    def with_evidence(known, entries: Sequence[Entry], proposals: Sequence[Proposal]) -> list[Case]:  # type: ignore[no-untyped-def]
        found = [known.evidence(entries[i : i + 256], proposals[i : i + 256], True) for i in range(0, len(gold), 256)]
        return list(zip(proposals, gold, (evidence for chunk in found for evidence in chunk), strict=True))

    # Users' entries are new to the model, as validation rows are to each other; or they are its training set.
    cases = [case for known in (seen, unseen) for view in views for case in with_evidence(known, *view)]
    choosers["known"] = _calibrated("known", _weigh_evidence(model, cases, _NOT_FOR_USERS), cases)
    cases = with_evidence(seen.within(wordnet), *views[0])
    choosers["wordnet"] = _calibrated("wordnet", _weigh_evidence(model, cases, []), cases)
    return choosers


def _readable_cases(engine: Engine, rows: Sequence[tuple[Entry, Candidate]]) -> list[Case]:
    jobs = zip(engine.prepare([entry for entry, _ in rows]), rows, strict=True)
    ready = [(job, gold) for job, (_, gold) in jobs if isinstance(job, Job)]
    proposals = engine.run([job for job, _ in ready], engine.propose)
    return [(proposal, gold, None) for proposal, (_, gold) in zip(proposals, ready, strict=True)]


def _outcomes(chooser: Chooser, cases: Sequence[Case]) -> tuple[np.ndarray, np.ndarray]:
    """The confidence features and the Strict-F1 of each chosen tree."""
    features, scores = [], []
    for proposal, gold, evidence in cases:
        votes: list[Vote] = evidence.votes(chooser.evidence) if evidence else []
        tree, row = chooser.rank(proposal, votes)[0]
        features.append(row)
        scores.append(strict(tree, gold.tree))
    return np.array(features), np.array(scores)


def _best(choosers: Sequence[Chooser], cases: Sequence[Case]) -> Chooser:
    return max(choosers, key=lambda chooser: _outcomes(chooser, cases)[1].mean())


def _best_mixture(engine: Engine, cases: Sequence[Case]) -> Chooser:
    if not engine.settings["decoder"]["classifiers"]:
        return engine.choosers["model"]
    best = _best([Chooser(1.0, *setting) for setting in product((0.0, 0.4, 0.6), (0.0, 0.3, 0.6))], cases)
    named = [case for case in cases if case[0].named]
    return _best([replace(best, name_weight=weight) for weight in (0.0, 0.3, 0.6, 1.5, 3.0)], named) if named else best


def _calibrated(name: str, chooser: Chooser, cases: Sequence[Case]) -> Chooser:
    """Logistic regression with Strict-F1 as a soft target."""
    features, scores = _outcomes(chooser, cases)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits = features @ weights
        return (np.logaddexp(0, logits) - scores * logits).sum(), features.T @ (expit(logits) - scores)

    log.info("validation Strict-F1, %s: %.1f", name, 100 * scores.mean())
    return replace(chooser, calibration=_fit(loss, features.shape[1], 0.5))


def _weigh_evidence(model: Chooser, cases: Sequence[Case], unused: Sequence[str]) -> Chooser:
    """Weights under which the mixture of the model and the known trees gives the gold trees the most credit."""

    def credit(candidate: Candidate, gold: Candidate) -> float:
        return 0.02 + candidate.strict(gold) ** 2

    found = [(proposal, gold, evidence) for proposal, gold, evidence in cases if evidence]
    beams = [np.array([(np.exp(log_p), credit(c, gold)) for c, log_p in p.beam]) for p, gold, _ in found]
    by_model = np.array([np.average(beam[:, 1], weights=beam[:, 0] + 1e-30) for beam in beams])
    case = np.repeat(np.arange(len(found)), [len(evidence.candidates) for _, _, evidence in found])
    credits = np.array([credit(candidate, gold) for _, gold, evidence in found for candidate in evidence.candidates])
    features = np.concatenate([evidence.features for _, _, evidence in found]) * [x not in unused for x in FEATURES]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        votes = np.exp((features @ weights).clip(max=30))
        earned, total = (
            by_model + np.bincount(case, votes * credits, len(found)),
            1 + np.bincount(case, votes, len(found)),
        )
        return np.log(total / earned).sum(), features.T @ (votes * (1 / total[case] - credits / earned[case]))

    weights = dict(zip(FEATURES, _fit(loss, len(FEATURES), 0.5), strict=True))
    shifted = [weights | {"bias": round(weights["bias"] + shift, 4)} for shift in (-1, 0, 1)]
    return _best([replace(model, evidence={k: v for k, v in each.items() if v}) for each in shifted], cases)


def _fit(loss: Callable[[np.ndarray], tuple[float, np.ndarray]], size: int, ridge: float) -> list[float]:
    def penalised(weights: np.ndarray) -> tuple[float, np.ndarray]:
        value, gradient = loss(weights)
        return value + ridge * weights @ weights / 2, gradient + ridge * weights

    return [round(weight, 4) for weight in minimize(penalised, np.zeros(size), jac=True, method="L-BFGS-B").x.tolist()]
