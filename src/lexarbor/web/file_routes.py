"""Routes that take and give files. An upload is the request's whole body, and `name` tells its format."""

import json
import tempfile
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Depends, Query, Request, Response

from lexarbor.lexicon import export_lexicon
from lexarbor.lexicon.exporting import by_weight, usual_suffix
from lexarbor.lexicon.formats import EXTENSIONS
from lexarbor.lexicon.importing import import_records
from lexarbor.lexicon.incoming import TABLE
from lexarbor.lexicon.languages import clean_tag
from lexarbor.web.schemas import EntryOut, OutcomeOut, Preview, Reviewer
from lexarbor.web.uploads import Upload, faults, logged_warnings
from lexarbor.web.workspace import Workspace

Tag = Annotated[str, Query(max_length=50, description="The language of texts that state none, such as de.")]
_BODY = {"requestBody": {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}}


async def _upload(
    request: Request,
    name: Annotated[str, Query(max_length=200, examples=["glossary.csv"])] = "",
    encoding: str | None = None,
    column: Annotated[
        tuple[str, ...], Query(description="NAME=HEADER: the header that a column has in the file. May be repeated.")
    ] = (),
    mend: Annotated[
        tuple[str, ...],
        Query(description='{"place": ..., "cells": {...}}: other cells for the row of a fault. May be repeated.'),
    ] = (),
) -> Upload:
    return Upload(name, await request.body(), encoding, column, mend)


File = Annotated[Upload, Depends(_upload)]


def file_routes(workspace: Workspace) -> APIRouter:
    router = APIRouter(tags=["files"])

    @router.post("/preview", openapi_extra=_BODY)
    def preview(file: File) -> Preview:
        """A table's headers and first rows, for choosing its columns and encoding."""
        return file.preview()

    @router.post("/grow", status_code=202, openapi_extra=_BODY)
    def grow(
        file: File,
        refresh: bool = False,
        complete: bool = False,
        language: Tag = "",
        dry_run: bool = False,
        reviewer: Reviewer = "",
    ) -> dict[str, Any]:
        """Start growing the lexicon from a glossary. With no file, predict what its entries lack."""
        with logged_warnings() as notes:
            rows = file.glossary(definitions=not workspace.senses) if file.name or file.body else None
        options = {"refresh": refresh, "complete": complete, "language": clean_tag(language), "dry_run": dry_run}
        return vars(workspace.start_growing(file.name, rows, reviewer, **options)) | {"notes": file.named(notes)}

    @router.get("/grow")
    def growth(id: str = "") -> dict[str, Any]:
        """How far the glossary with this job's `id`, or else the latest, has got; and the newest entries."""
        job = dict(vars(workspace.job(id)))
        return job | {"newest": list(map(EntryOut.of, workspace.lexicon().find(order="newest", limit=12)))}

    @router.post("/import", openapi_extra=_BODY)
    def import_(file: File, language: Tag = "", dry_run: bool = False, reviewer: Reviewer = "") -> dict[str, Any]:
        """Merge a corrected export, a vocabulary, HowNet's records or a table into the lexicon."""
        with logged_warnings() as notes:
            incoming = file.incoming(clean_tag(language))
            outcome = import_records(workspace.signed(reviewer, create=not dry_run), incoming, dry_run=dry_run)
        mendable = file.table() if outcome.errors and incoming.source.format == TABLE else []
        found = faults(outcome, mendable)
        return dict(OutcomeOut.of(outcome, found)) | {"notes": file.named(notes)}

    @router.get("/export", response_class=Response)
    def export(
        format: Annotated[str, Query(description=", ".join(EXTENSIONS), pattern="^[a-z]{1,9}$")],
        reviewed: bool = False,
        trees: bool = False,
        source: Annotated[str | None, Query(max_length=300)] = None,
    ) -> Response:
        """The lexicon as a file. The header `Lexarbor-Left-Out` counts what it could not hold, in JSON."""
        lexicon = workspace.lexicon()
        name = workspace.path.stem + usual_suffix(lexicon, format, source)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / name
            done = export_lexicon(lexicon, path, format, reviewed=reviewed, trees=trees, source=source)
            headers = {
                "content-disposition": f"attachment; filename*=UTF-8''{quote(name)}",
                "lexarbor-left-out": json.dumps({kind[:200]: count for kind, count in by_weight(done.left_out)}),
            }
            return Response(path.read_bytes(), headers=headers, media_type="application/octet-stream")

    return router
