"""Routes that take and give files. An upload is the request's whole body, and `name` tells its format."""

import re
import tempfile
from collections.abc import Callable
from dataclasses import asdict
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
from lexarbor.records import Row
from lexarbor.web.schemas import EntryOut
from lexarbor.web.workspace import Workspace

Name = Annotated[str, Query(max_length=200, examples=["glossary.csv"])]
_BODY = {"requestBody": {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}}


def file_routes(workspace: Workspace) -> APIRouter:
    router = APIRouter(tags=["files"])

    @router.post("/grow", status_code=202, openapi_extra=_BODY)
    async def grow(
        request: Request, name: Name = "", encoding: str | None = None, refresh: bool = False
    ) -> dict[str, Any]:
        """Start growing the lexicon from a glossary. With no file, predict what its entries lack."""
        body, rows = await request.body(), None
        if name or body:
            rows = await run_in_threadpool(
                _uploaded, name, body, lambda path: read_glossary(path, encoding, not workspace.senses)
            )
        await run_in_threadpool(workspace.start_growing, name, rows, refresh)
        return asdict(workspace.job)

    @router.get("/grow")
    def growth() -> dict[str, Any]:
        """How far the latest glossary has got, and the newest entries."""
        job = asdict(workspace.job)
        return job | {"newest": list(map(EntryOut.of, workspace.lexicon().find(order="newest", limit=12)))}

    @router.post("/import", openapi_extra=_BODY)
    async def import_(request: Request, name: Name, encoding: str | None = None) -> dict[str, Any]:
        """Merge a corrected export, HowNet's records, WN-LMF, SKOS or a table into the lexicon."""
        body = await request.body()
        rows = await run_in_threadpool(_uploaded, name, body, lambda path: read_entries(path, None, encoding))
        return asdict(await run_in_threadpool(lambda: import_rows(workspace.lexicon(create=True), rows)))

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


def _uploaded(name: str, body: bytes, read: Callable[[Path], list[Row]]) -> list[Row]:
    """The rows of an upload, which name the user's file in their errors, not the server's copy."""
    suffix = re.search(r"\.[A-Za-z]{2,6}$", name)
    if not suffix or suffix[0].lower() in (".gz", ".xz"):
        raise UsageError("name must be that of an uncompressed file, such as glossary.csv, which tells its format")
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / f"upload{suffix[0]}").write_bytes(body)
        try:
            rows = read(path)
        except LexarborError as error:
            raise DataError(str(error).replace(str(path), name)) from None
    for row in rows:
        row.file = row.file.replace(str(path), name)
    return rows
