"""The commands as functions from files to files."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cache, partial
from typing import Any

from lexarbor.errors import DataError
from lexarbor.hierarchy.attaching import Placement, Taxonomy
from lexarbor.hierarchy.building import Hierarchy, build
from lexarbor.hierarchy.completing import missing
from lexarbor.hierarchy.discovering import discover
from lexarbor.hierarchy.drawing import as_svg, check_svg_name, lines_of
from lexarbor.hierarchy.graph import parents_of
from lexarbor.hierarchy.languages import in_language
from lexarbor.hierarchy.loading import load
from lexarbor.hierarchy.protocol import IS_A, Discovery, Scorer, TermPair
from lexarbor.hierarchy.scoring import score
from lexarbor.hierarchy.tables import Definitions, Edges, read_groups, term_of
from lexarbor.hierarchy.terms import Term, around_errors
from lexarbor.hierarchy.thesaurus import LABELS, Thesaurus
from lexarbor.models import model_for_workers
from lexarbor.records import Result, Row, StrPath, Summary, atomic_text, process_rows, read_rows, row_writer

DIGITS, NAMED = 4, 20
PAIR_COLUMNS = ("hyponym_definition", "hypernym_definition", "language")

Progress = Callable[[int], object] | None
log = logging.getLogger(__name__)


def _pair(row: Row) -> TermPair:
    return term_of(row, "hyponym", "hyponym_definition"), term_of(row, "hypernym", "hypernym_definition")


def _pair_scoring(
    model: str | None, threads: int | None, base: bool, thesaurus: Thesaurus | None, language: str
) -> Callable[[list[TermPair]], list[Result]]:
    scorer = load(model, threads, base)

    def answer(pairs: list[TermPair]) -> list[Result]:
        results: list[Result] = []
        listed = score(pairs, scorer=thesaurus) if thesaurus else [None] * len(pairs)
        for value, certain in zip(score(pairs, language=language, scorer=scorer), listed, strict=True):
            if certain:
                results.append({"score": 1.0, "is_a": True})
            elif value is None:
                results.append(DataError("this model has no vector for one of the two terms"))
            elif isinstance(value, DataError):
                results.append(value)
            else:
                value = round(value, DIGITS)
                results.append({"score": value, "is_a": value >= IS_A})
        return results

    return answer


def score_file(
    input: StrPath,
    output: StrPath,
    *,
    language: str = "",
    model: str | None = None,
    base: bool = True,
    thesaurus: Thesaurus | None = None,
    threads: int | None = None,
    encoding: str | None = None,
    also_reads: Sequence[StrPath | None] = (),
    scheduler: str | None = None,
    progress: Progress = None,
) -> Summary:
    """Add `score` and `is_a` to rows of `hyponym` and `hypernym`."""
    return process_rows(
        input,
        output,
        _pair,
        partial(_pair_scoring, model_for_workers(model) if scheduler else model, threads, base, thesaurus, language),
        adds=["score", "is_a"],
        required=["hyponym", "hypernym"],
        optional=PAIR_COLUMNS,
        encoding=encoding,
        also_reads=also_reads,
        scheduler=scheduler,
        chunk_rows=8192,
        progress=progress,
    )


def read_lists(
    input: StrPath, encoding: str | None, language: str, scorer: Scorer, summary: Summary
) -> tuple[dict[str, set[Term]], list[tuple[Row, str]]]:
    """Each group's terms, with their languages, and the error of each row that gives none."""
    listed: dict[str, list[tuple[Row, Term]]] = defaultdict(list)
    by_id: dict[tuple[str, str], Term] = {}
    failed = []
    for row in read_rows(input, ["term"], ["id", "definition", "group", "language"], encoding=encoding):
        summary.rows += 1
        try:
            term, group = term_of(row, "term", "definition", "id"), row.text("group")
            if term.id and by_id.setdefault((group, term.id), term) != term:
                raise DataError(f"the id {term.id} is also that of another term, {by_id[group, term.id].name!r}")
            listed[group].append((row, term))
        except DataError as error:
            failed.append((row, summary.fail(row.error(error))))
    if not summary.rows:
        raise DataError(f"{input}: has no terms")
    groups = {}
    for group, rows in sorted(listed.items()):
        rows.sort(key=lambda item: (item[1], not item[1].language, item[1].language))  # their order changes nothing
        found = scorer.identify(in_language([term for _, term in rows], language))
        for (row, _), item in zip(rows, found, strict=True):
            if isinstance(item, DataError):
                failed.append((row, summary.fail(row.error(item))))
        if terms := {item for item in found if not isinstance(item, DataError)}:
            # A bare repeat of a defined term is no second sense.
            groups[group] = terms - {Term(term.name) for term in terms if term.definition and not term.id}
    return groups, failed


def _edge_rows(group: str, hierarchy: Hierarchy) -> Iterator[dict[str, Any]]:
    alike = parents_of(pair for x, y, _ in hierarchy.synonyms for pair in ((x, y.name), (y, x.name)))
    lone = [(term, None, None) for term in hierarchy.unplaced]
    for child, parent, value in [*((e.child, e.parent, round(e.score, DIGITS)) for e in hierarchy.edges), *lone]:
        row: dict[str, Any] = {"score": value, "group": group, "same_as": alike.get(child)}
        for side, term in (("child", child), ("parent", parent)):
            row |= {
                side: term and term.name,
                f"{side}_id": term and term.id,
                f"{side}_definition": term and term.definition,
            }
        yield row


def build_file(
    input: StrPath,
    output: StrPath,
    *,
    tree: bool = False,
    language: str = "",
    svg: StrPath | None = None,
    model: str | None = None,
    base: bool = True,
    thesaurus: Thesaurus | None = None,
    threads: int | None = None,
    encoding: str | None = None,
    also_reads: Sequence[StrPath | None] = (),
    progress: Progress = None,
) -> tuple[dict[str, Hierarchy], Summary]:
    """Write a row for each direct edge, and one with an empty `parent` for each term that is in none."""
    scorer, summary, inputs = load(model, threads, base), Summary(), [input, *also_reads]
    groups, failed = read_lists(input, encoding, language, scorer, summary)
    check_svg_name(svg)
    columns = ["child", "parent", "score"]
    columns += ["child_id", "parent_id"] * any(term.id for terms in groups.values() for term in terms)
    columns += ["group"] * any(groups)
    # Where no id tells two senses of a term apart, their definitions do.
    if any(len({(term.name, term.id) for term in terms}) < len(terms) for terms in groups.values()):
        columns += ["child_definition", "parent_definition"]
    built = {}
    with ExitStack() as stack:
        picture = stack.enter_context(atomic_text(svg, inputs)) if svg else None
        write = stack.enter_context(row_writer(output, columns, inputs=inputs))
        for group, terms in groups.items():
            built[group] = build(terms, tree=tree, scorer=scorer, thesaurus=thesaurus and thesaurus.within(group))
            for row in _edge_rows(group, built[group]):
                write({column: row[column] for column in (*columns, *["same_as"] * bool(row["same_as"]))})
            if progress:
                progress(len(terms))
        for source, error in failed:
            cells = {"child": "term", "child_id": "id", "group": "group"}
            write({column: source.values.get(cells.get(column, "")) for column in columns} | {"error": error})
        if picture:
            picture.write(as_svg(lines_of(built)))
    if lone := [term.name for hierarchy in built.values() for term in hierarchy.unplaced]:
        log.info("in no edge, and listed with an empty parent: %s", _some(lone))
    if alike := [f"{x.name} = {y.name}" for hierarchy in built.values() for x, y, _ in hierarchy.synonyms]:
        log.info("likely synonyms, which no edge joins: %s", _some(alike))
    return built, summary


def _some(names: list[str]) -> str:
    return ", ".join(names[:NAMED]) + f" and {len(names) - NAMED:,} more" * (len(names) > NAMED)


def missing_file(
    input: StrPath,
    output: StrPath,
    *,
    count: int | None = None,
    language: str = "",
    model: str | None = None,
    base: bool = True,
    threads: int | None = None,
    encoding: str | None = None,
) -> Summary:
    """Write a row for each class that the terms lack, at most `count` a group."""
    scorer, summary = load(model, threads, base), Summary()
    groups, _ = read_lists(input, encoding, language, scorer, summary)
    columns = ["term", "score", "children", "definition", *["group"] * any(groups)]
    with row_writer(output, columns, inputs=[input]) as write:
        for group, terms in groups.items():
            for found in missing(terms, scorer=scorer)[:count]:
                children = [child.name for child in found.children]
                cells = (found.term.name, round(found.score, DIGITS), children, found.term.definition, group)
                write(dict(zip(columns, cells, strict=False)))
    return summary


def _discovering(
    language: str, model: str | None, threads: int | None, base: bool
) -> Callable[[list[Term]], list[Result]]:
    scorer = load(model, threads, base)

    def cells(found: Discovery) -> dict[str, Any]:
        return {"hypernyms": found.hypernyms, "scores": [round(x, DIGITS) for x in found.scores], "path": found.path}

    return lambda terms: around_errors(discover(terms, language=language, scorer=scorer), lambda x: list(map(cells, x)))


def discover_file(
    input: StrPath,
    output: StrPath,
    *,
    language: str = "",
    model: str | None = None,
    base: bool = True,
    threads: int | None = None,
    encoding: str | None = None,
    scheduler: str | None = None,
    progress: Progress = None,
) -> Summary:
    """Add `hypernyms`, `scores` and `path` to rows of `term`."""
    return process_rows(
        input,
        output,
        lambda row: term_of(row, "term", "definition"),
        partial(_discovering, language, model_for_workers(model) if scheduler else model, threads, base),
        adds=["hypernyms", "scores", "path"],
        required=["term"],
        optional=["definition", "language"],
        encoding=encoding,
        scheduler=scheduler,
        progress=progress,
    )


def read_definitions(path: StrPath | None, encoding: str | None = None) -> Definitions:
    rows = read_rows(path, ["term", "definition"], ["id", "group"], encoding=encoding) if path else ()
    return Definitions(rows)


def read_taxonomy(path: StrPath, texts: Definitions, encoding: str | None = None) -> Edges:
    """All the groups of a taxonomy as one graph to learn from, in which no term of one group is a term of another."""
    edges, alone = [], []
    for group, part in read_groups(path, texts, encoding).items():
        apart = {term: replace(term, id=f"{group}\t{term.id}") if group else term for term in part.terms}
        edges += [(apart[child], apart[parent]) for child, parent in part.edges]
        alone += [apart[term] for term in part.alone]
    return Edges(edges, alone)


def read_labelled(path: StrPath, encoding: str | None = None) -> dict[TermPair, bool]:
    """Rows of `hyponym`, `hypernym` and `is_a`, as `score` writes them."""
    labelled: dict[TermPair, bool] = {}
    for row in read_rows(path, ["hyponym", "hypernym", "is_a"], PAIR_COLUMNS, encoding=encoding):
        if (label := LABELS.get(row.require("is_a").lower())) is None:
            raise row.error("is_a must be true or false (or 1 or 0, yes or no)")
        if labelled.setdefault(_pair(row), label) != label:
            raise row.error("an earlier row gives this pair the other label")
    return labelled


def _attaching(
    groups: dict[str, Edges], count: int, language: str, model: str | None, threads: int | None, base: bool
) -> Callable[[list[tuple[str, Term]]], list[Result]]:
    scorer = load(model, threads, base)
    taxonomy = cache(lambda group: Taxonomy(*groups[group], scorer, language=language))
    with_ids = any(term.id for part in groups.values() for term in part.terms)

    def answer(items: list[tuple[str, Term]]) -> list[Result]:
        results: dict[int, Result] = {}
        for group, rows in parents_of((group, row) for row, (group, _) in enumerate(items)).items():
            try:
                places = taxonomy(group).attach([items[row][1] for row in rows], count)
            except DataError as error:  # one group's language is no reason to lose the others
                if not group:
                    raise
                results |= dict.fromkeys(rows, error)
                continue
            for row, place in zip(rows, places, strict=True):
                results[row] = place if isinstance(place, DataError) else _placement_cells(place, with_ids)
        if lost := sum(isinstance(result, dict) and not result["parent"] for result in results.values()):
            log.info("nothing in the taxonomy fits %s of the terms: their parent is left empty", f"{lost:,}")
        return [results[row] for row in range(len(items))]

    return answer


def _placement_cells(place: Placement, with_ids: bool) -> dict[str, Any]:
    cells: dict[str, Any] = {"parent": place.parent and place.parent.name, "score": round(place.score, DIGITS)}
    cells["candidates"] = [candidate.name for candidate, _ in place.candidates]
    cells["candidate_scores"] = [round(chance, DIGITS) for _, chance in place.candidates]
    return cells | ({"parent_id": place.parent and place.parent.id} if with_ids else {})


def attach_file(
    input: StrPath,
    output: StrPath,
    taxonomy: StrPath,
    *,
    definitions: StrPath | None = None,
    count: int = 5,
    language: str = "",
    model: str | None = None,
    base: bool = True,
    threads: int | None = None,
    encoding: str | None = None,
    scheduler: str | None = None,
    groups: dict[str, Edges] | None = None,
    progress: Progress = None,
) -> Summary:
    """Add `parent`, `score`, `candidates` and `candidate_scores` to rows of `term`.

    A term with a `group` is placed in that group of the taxonomy, and one with none anywhere in it. `groups` is the
    taxonomy, if its file is no table and has been read already.
    """
    texts = read_definitions(definitions, encoding)
    groups = {name: part.defined(texts, name) for name, part in (groups or {}).items()}
    groups = groups or read_groups(taxonomy, texts, encoding)
    named = [group for group in groups if group]
    # Groups that contradict each other make no one taxonomy, which matters only to a term with no group.
    clash = None
    if named and "" not in groups:
        try:
            groups[""] = Edges.joined(groups.values())
        except DataError as error:
            clash = error

    def parse(row: Row) -> tuple[str, Term]:
        term, group = term_of(row, "term", "definition"), row.text("group")
        if named and group not in groups:
            listed = ", ".join(named[:10]) + ", ..." * (len(named) > 10)
            if group:
                raise DataError(f"{taxonomy} has no group {group!r} (it has {listed})")
            raise DataError(f"no group, and the groups of {taxonomy} ({listed}) cannot be taken as one: {clash}")
        return group if named else "", texts.given_to(term, group)

    return process_rows(
        input,
        output,
        parse,
        partial(_attaching, groups, count, language, model_for_workers(model) if scheduler else model, threads, base),
        adds=[
            "parent",
            "score",
            "candidates",
            "candidate_scores",
            *["parent_id"] * any(parent.id for part in groups.values() for _, parent in part.edges),
        ],
        required=["term"],
        optional=["definition", "group", "language"],
        encoding=encoding,
        also_reads=[taxonomy, definitions],
        scheduler=scheduler,
        progress=progress,
    )
