"""The application, and running it."""

import logging
import mimetypes
import re
import secrets
import socket
import webbrowser
from pathlib import Path

import uvicorn
from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline
from starlette.requests import ClientDisconnect

from lexarbor import __version__
from lexarbor.errors import LexarborError, UsageError
from lexarbor.lexicon import ConflictError, NotFoundError, StorageError
from lexarbor.web.file_routes import file_routes
from lexarbor.web.guard import Guard, is_loopback
from lexarbor.web.lexicon_routes import lexicon_routes
from lexarbor.web.model_routes import model_routes
from lexarbor.web.schemas import Problem
from lexarbor.web.workspace import BusyError, Workspace

MOST_CONNECTIONS = 256
_STATUSES = {NotFoundError: 404, ConflictError: 409, BusyError: 409, StorageError: 507}

log = logging.getLogger(__name__)


def create_app(workspace: Workspace, token: str | None = None) -> FastAPI:
    """The API under /api, its documentation at /docs, and the workbench at /."""
    app: FastAPI = FastAPIOffline(redoc_url=None, title="lexarbor", version=__version__)
    app.add_middleware(Guard, token=token)
    documented = [Depends(HTTPBearer(auto_error=False))] if token else []  # Guard does the checking
    for routes in (model_routes, lexicon_routes, file_routes):
        app.include_router(
            routes(workspace),
            prefix="/api",
            dependencies=[*documented, Depends(_check_parameters)],
            responses={422: {"model": Problem, "description": "Bad input."}},
        )
    mimetypes.add_type("text/javascript", ".js")  # the Windows registry may say text/plain
    app.mount("/", StaticFiles(directory=Path(__file__).parent / "static", html=True))

    @app.exception_handler(LexarborError)
    async def refused(_: Request, error: LexarborError) -> JSONResponse:
        return JSONResponse({"detail": str(error)}, _STATUSES.get(type(error), 422))

    @app.exception_handler(OSError)
    async def failed(_: Request, error: OSError) -> JSONResponse:
        return JSONResponse({"detail": error.strerror or str(error)}, 507)

    @app.exception_handler(ClientDisconnect)
    async def cut_off(*_: object) -> JSONResponse:
        return JSONResponse({"detail": "the upload was cut off, and none of it was read"}, 400)

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> JSONResponse:
        faults = (f"{'.'.join(map(str, fault['loc'][-4:]))}: {fault['msg']}" for fault in error.errors()[:5])
        return JSONResponse({"detail": "; ".join(faults).encode("utf-8", "replace").decode("utf-8")}, 422)

    return app


async def _check_parameters(request: Request) -> None:
    """A misspelt parameter is an error, as a misspelt field is."""
    path = request.scope["path"].removeprefix(request.scope.get("root_path", ""))
    operation = request.app.openapi()["paths"][path][request.method.lower()]
    known = [parameter["name"] for parameter in operation.get("parameters", ())]
    if unknown := [name for name in request.query_params if name not in known]:
        raise UsageError(f"no parameter is named {unknown[0]!r}; this route takes {', '.join(known) or 'none'}")


def serve(
    workspace: Workspace, host: str = "127.0.0.1", port: int = 8000, token: str | None = None, browser: bool = False
) -> None:
    """Serve until interrupted. Off loopback a token is needed, and one is made if none is given. Port 0 is any."""
    if token and not re.fullmatch(r"[\w.~-]{16,}", token, re.ASCII):
        raise UsageError("a token has at least 16 letters, digits, or any of . _ ~ -")
    token = token or (None if is_loopback(host) else secrets.token_urlsafe(24))
    config = uvicorn.Config(
        create_app(workspace, token),
        log_level="warning",
        access_log=False,
        ws="none",
        proxy_headers=False,
        limit_concurrency=MOST_CONNECTIONS,
        timeout_graceful_shutdown=5,
    )
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise UsageError(f"cannot listen on {host}, port {port} ({error.strerror}); choose another --port") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    name = socket.gethostname() if host in ("0.0.0.0", "::", "") else f"[{host}]" if ":" in host else host
    address = f"http://{name}:{listener.getsockname()[1]}/" + (f"#token={token}" if token else "")
    log.info("serving %s at %s (Ctrl-C stops it)", workspace.path, address)
    if browser:
        webbrowser.open(address)
    with listener:
        uvicorn.Server(config).run([listener])
