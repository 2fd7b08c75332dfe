"""Who may ask, and how much."""

import secrets
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY = 2_000_000
MAX_UPLOAD = 50_000_000
UPLOADS = ("/api/grow", "/api/import", "/api/preview")

_POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
_SWAGGER_POLICY = f"{_POLICY}; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'"


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


class Guard:
    """With no token, only loopback names are answered, so that no web page can reach the server through its own.

    With one, the server may have any name, and the API needs the token. A foreign Origin is refused either way.
    """

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self.app, self.token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        limit, received = MAX_UPLOAD if scope["path"] in UPLOADS else MAX_BODY, 0
        too_large = HTTPException(413, f"the request is larger than {limit // 1_000_000} MB")

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            if (received := received + len(message.get("body", b""))) > limit:
                raise too_large
            return message

        async def protected(message: Message) -> None:
            if message["type"] == "http.response.start":
                policy = _SWAGGER_POLICY if scope["path"] == "/docs" else _POLICY
                message["headers"] = [
                    *message["headers"],
                    (b"content-security-policy", policy.encode("ascii")),
                    (b"x-content-type-options", b"nosniff"),
                    (b"cache-control", b"no-cache"),
                ]
            await send(message)

        headers = Headers(scope=scope)
        refusal = self._refusal(scope["path"], headers)
        if not refusal and (length := headers.get("content-length", "")).isdecimal() and float(length) > limit:
            refusal = too_large
        answer = JSONResponse({"detail": refusal.detail}, refusal.status_code, refusal.headers) if refusal else self.app
        await answer(scope, counted, protected)

    def _refusal(self, path: str, headers: Headers) -> HTTPException | None:
        host, origin, api = headers.get("host", "").lower(), headers.get("origin"), path.startswith("/api/")
        if not self.token and not is_loopback(_hostname(host)):
            return HTTPException(403, "this server answers only to localhost; start it with --token to use other names")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            return HTTPException(403, "requests from other sites are refused")
        if api and headers.get("sec-fetch-site") in ("cross-site", "same-site"):  # a link or image sends no Origin
            return HTTPException(403, "requests from other sites are refused")
        given = headers.get("authorization", "").encode("latin-1")
        if api and self.token and not secrets.compare_digest(given, f"Bearer {self.token}".encode()):
            return HTTPException(401, "send the token as `Authorization: Bearer TOKEN`", {"WWW-Authenticate": "Bearer"})
        return None


def _hostname(host: str) -> str:
    try:
        return "" if "@" in host or "/" in host else urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""
