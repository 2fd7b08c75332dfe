"""Importing a file into a lexicon."""

import logging
from pathlib import Path

from lexarbor.lexicon.core import Lexicon
from lexarbor.lexicon.formats import read_file
from lexarbor.lexicon.incoming import Incoming
from lexarbor.lexicon.merge import Merge, check_needs
from lexarbor.lexicon.report import Outcome
from lexarbor.lexicon.sense import Sense
from lexarbor.lexicon.store import Run
from lexarbor.records import StrPath

log = logging.getLogger(__name__)


def import_file(
    lexicon: Lexicon | StrPath,
    path: StrPath,
    format: str | None = None,
    *,
    encoding: str | None = None,
    wordnet: StrPath | None = None,
    language: str = "",
    dry_run: bool = False,
) -> Outcome:
    """Merge a file into a lexicon, which is made if need be: a vocabulary, HowNet's records, BabelSememe or a table.

    `language` is that of texts which state none; of a vocabulary's several, it is the one to work in. A row with an
    error changes nothing and is counted; the others are saved together. With `dry_run`, none is.
    """
    file = read_file(path, format, encoding, language=language, wordnet=wordnet)
    if isinstance(lexicon, Lexicon):
        return import_records(lexicon, file, dry_run=dry_run)
    if not Path(lexicon).exists():
        check_needs(file, ())
    with Lexicon(lexicon, create=True, scratch=dry_run) as opened:
        return import_records(opened, file, dry_run=dry_run)


def import_records(lexicon: Lexicon, file: Incoming, *, dry_run: bool = False) -> Outcome:
    outcome = Outcome(file.rows)
    if dry_run:
        changes = Merge(lexicon, file, outcome).redrafted()
    else:
        changes = merge_file(lexicon, file, run := Run("import", file.source.name), outcome)
        outcome.run = run.number
    outcome.changes = lexicon.described(changes)
    lacking = (new.status == "predicted" and not (new.kdml or new.error) for _, new in changes)
    if (waiting := sum(map(bool, lacking))) and not dry_run:
        log.info("entries with no tree yet: %d. `lexarbor grow --output %s` predicts them", waiting, lexicon.path)
    return outcome


def merge_file(lexicon: Lexicon, file: Incoming, run: Run, outcome: Outcome) -> list[tuple[Sense | None, Sense]]:
    with lexicon.transaction():
        merge = Merge(lexicon, file, outcome)
        lexicon.save(changes := merge.redrafted(), run)
        merge.remember(merge.new, run)
    return changes
