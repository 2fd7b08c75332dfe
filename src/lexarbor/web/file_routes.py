"""Routes that take and give files. An upload is the request's whole body, and `name` tells its format."""

import json
import logging
import re
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Annotated, Any, TypeVar
from urllib.parse import quote

from fastapi import APIRouter, Query, Request, Response
from starlette.concurrency import run_in_threadpool

from lexarbor.errors import DataError, LexarborError, UsageError
from lexarbor.lexicon import export_lexicon
from lexarbor.lexicon.exporting import by_weight, usual_suffix
from lexarbor.lexicon.formats import EXTENSIONS, read_file
from lexarbor.lexicon.growing import read_glossary
from lexarbor.lexicon.importing import import_records
from lexarbor.lexicon.languages import clean_tag
from lexarbor.records import InputFile
from lexarbor.records.files import named_headers
from lexarbor.web.schemas import EntryOut, OutcomeOut
from lexarbor.web.workspace import Workspace

Name = Annotated[str, Query(max_length=200, examples=["glossary.csv"])]
Tag = Annotated[str, Query(max_length=50, description="The language of texts that state none, such as de.")]
Read = TypeVar("Read")
Column = Annotated[
    tuple[str, ...], Query(description="NAME=HEADER: the header that a column has in the file. May be repeated.")
]
_BODY = {"requestBody": {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}}


def file_routes(workspace: Workspace) -> APIRouter:
    router = APIRouter(tags=["files"])

    def job() -> dict[str, Any]:
        latest = workspace.job
        return vars(latest) | {"outcome": latest.outcome and OutcomeOut.of(latest.outcome)}

    @router.post("/grow", status_code=202, openapi_extra=_BODY)
    async def grow(
        request: Request,
        name: Name = "",
        encoding: str | None = None,
        column: Column = (),
        refresh: bool = False,
        language: Tag = "",
        dry_run: bool = False,
    ) -> dict[str, Any]:
        """Start growing the lexicon from a glossary. With no file, predict what its entries lack."""
        body, rows, notes = await request.body(), None, list[str]()
        options = {"refresh": refresh, "language": clean_tag(language), "dry_run": dry_run}
        if name or body:
            read = partial(read_glossary, definitions=not workspace.senses, name=name)
            rows, notes = await run_in_threadpool(_uploaded, name, body, encoding, column, read)
        await run_in_threadpool(partial(workspace.start_growing, name, rows, **options))
        return job() | {"notes": notes}

    @router.get("/grow")
    def growth() -> dict[str, Any]:
        """How far the latest glossary has got, and the newest entries."""
        return job() | {"newest": list(map(EntryOut.of, workspace.lexicon().find(order="newest", limit=12)))}

    @router.post("/import", openapi_extra=_BODY)
    async def import_(
        request: Request,
        name: Name,
        encoding: str | None = None,
        column: Column = (),
        language: Tag = "",
        dry_run: bool = False,
    ) -> dict[str, Any]:
        """Merge a corrected export, a vocabulary, HowNet's records or a table into the lexicon."""
        read = partial(read_file, language=language, name=name)
        file, notes = await run_in_threadpool(_uploaded, name, await request.body(), encoding, column, read)

        def merge() -> dict[str, Any]:
            with _warnings() as later:
                outcome = import_records(workspace.lexicon(create=not dry_run), file, dry_run=dry_run)
            return dict(OutcomeOut.of(outcome)) | {"notes": notes + [x for x in later if x not in outcome.messages]}

        return await run_in_threadpool(merge)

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


def _uploaded(
    name: str, body: bytes, encoding: str | None, columns: Sequence[str], read: Callable[[InputFile], Read]
) -> tuple[Read, list[str]]:
    """What an upload says, and the reader's warnings. Both name the user's file, not the server's copy."""
    suffix = re.search(r"\.[A-Za-z]{2,6}$", name)
    if not suffix or suffix[0].lower() in (".gz", ".xz"):
        raise UsageError("name must be that of an uncompressed file, such as glossary.csv, which tells its format")
    headers = named_headers(columns)
    with tempfile.TemporaryDirectory() as folder, _warnings() as notes:
        (path := Path(folder) / f"upload{suffix[0]}").write_bytes(body)
        try:
            found = read(InputFile(path, encoding, headers))
        except LexarborError as error:
            raise DataError(str(error).replace(str(path), name)) from None
    return found, [note.replace(str(path), name) for note in notes]


@contextmanager
def _warnings() -> Iterator[list[str]]:
    """What lexarbor logs in this thread while the block runs."""
    notes, thread, log = list[str](), threading.get_ident(), logging.getLogger("lexarbor")

    class Collector(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if record.thread == thread:
                notes.append(record.getMessage())

    log.addHandler(collector := Collector(logging.WARNING))
    try:
        yield notes
    finally:
        log.removeHandler(collector)
