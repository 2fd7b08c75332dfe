"""Routes that take and give files. An upload is the request's whole body, and `name` tells its format."""

import logging
import re
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Query, Request, Response
from starlette.concurrency import run_in_threadpool

from lexarbor.errors import DataError, LexarborError, UsageError
from lexarbor.lexicon import export_lexicon
from lexarbor.lexicon.formats import EXTENSIONS, read_entries
from lexarbor.lexicon.growing import read_glossary
from lexarbor.lexicon.merge import import_rows
from lexarbor.records import InputFile, Row
from lexarbor.records.files import named_headers
from lexarbor.web.schemas import EntryOut
from lexarbor.web.workspace import Workspace

Name = Annotated[str, Query(max_length=200, examples=["glossary.csv"])]
Column = Annotated[
    tuple[str, ...], Query(description="NAME=HEADER: the header that a column has in the file. May be repeated.")
]
_BODY = {"requestBody": {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}}


def file_routes(workspace: Workspace) -> APIRouter:
    router = APIRouter(tags=["files"])

    @router.post("/grow", status_code=202, openapi_extra=_BODY)
    async def grow(
        request: Request, name: Name = "", encoding: str | None = None, column: Column = (), refresh: bool = False
    ) -> dict[str, Any]:
        """Start growing the lexicon from a glossary. With no file, predict what its entries lack."""
        body, rows, notes = await request.body(), None, list[str]()
        if name or body:
            read = partial(read_glossary, definitions=not workspace.senses)
            rows, notes = await run_in_threadpool(_uploaded, name, body, encoding, column, read)
        await run_in_threadpool(workspace.start_growing, name, rows, refresh)
        return asdict(workspace.job) | {"notes": notes}

    @router.get("/grow")
    def growth() -> dict[str, Any]:
        """How far the latest glossary has got, and the newest entries."""
        job = asdict(workspace.job)
        return job | {"newest": list(map(EntryOut.of, workspace.lexicon().find(order="newest", limit=12)))}

    @router.post("/import", openapi_extra=_BODY)
    async def import_(request: Request, name: Name, encoding: str | None = None, column: Column = ()) -> dict[str, Any]:
        """Merge a corrected export, HowNet's records, WN-LMF, SKOS or a table into the lexicon."""
        rows, notes = await run_in_threadpool(_uploaded, name, await request.body(), encoding, column, read_entries)
        outcome = await run_in_threadpool(lambda: import_rows(workspace.lexicon(create=True), rows))
        return asdict(outcome) | {"notes": notes}

    @router.get("/export", response_class=Response)
    def export(
        format: Annotated[str, Query(description=", ".join(EXTENSIONS), pattern="^[a-z]{1,9}$")], reviewed: bool = False
    ) -> Response:
        """The lexicon as a file."""
        name = workspace.path.stem + EXTENSIONS.get(format, "")
        with tempfile.TemporaryDirectory() as folder:
            export_lexicon(workspace.lexicon(), path := Path(folder) / name, format, reviewed=reviewed)
            saved_as = {"content-disposition": f"attachment; filename*=UTF-8''{quote(name)}"}
            return Response(path.read_bytes(), headers=saved_as, media_type="application/octet-stream")

    return router


def _uploaded(
    name: str, body: bytes, encoding: str | None, columns: Sequence[str], read: Callable[[InputFile], list[Row]]
) -> tuple[list[Row], list[str]]:
    """The rows of an upload, and the reader's warnings. Both name the user's file, not the server's copy."""
    suffix = re.search(r"\.[A-Za-z]{2,6}$", name)
    if not suffix or suffix[0].lower() in (".gz", ".xz"):
        raise UsageError("name must be that of an uncompressed file, such as glossary.csv, which tells its format")
    headers = named_headers(columns)
    with tempfile.TemporaryDirectory() as folder, _warnings() as notes:
        (path := Path(folder) / f"upload{suffix[0]}").write_bytes(body)
        try:
            rows = read(InputFile(path, encoding, headers))
        except LexarborError as error:
            raise DataError(str(error).replace(str(path), name)) from None
    for row in rows:
        row.file = row.file.replace(str(path), name)
    return rows, [note.replace(str(path), name) for note in notes]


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
