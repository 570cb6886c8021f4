"""Who may ask: this machine's browser or the token's holder, and never another site through either."""

import hashlib
import ipaddress
import secrets
from urllib.parse import urlencode, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LARGEST_BODY = 1 << 20
_READING = ("GET", "HEAD")
_HEADERS = {
    "content-security-policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}


class Guard:
    def __init__(self, app: ASGIApp, token: str | None, read_only: bool) -> None:
        self._app, self._token, self._read_only = app, token, read_only
        # Cookies ignore ports, so two servers on one host need two names.
        self._cookie = f"factwell-{_digest(f'name {token}')[:8]}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers["cache-control"] = "no-cache" if scope["path"].startswith("/static/") else "no-store"
            await send(message)

        await (self._intercept(Request(scope)) or self._app)(scope, receive, send_with_headers)

    def _intercept(self, request: Request) -> Response | None:
        headers, host = request.headers, request.headers.get("host", "")
        # A site whose name is made to resolve to 127.0.0.1 still sends that name. It can't know a token, though.
        if not self._token and not _is_loopback(host):
            return _refusal(request, 403, "This server answers only as localhost. To use another name, give --token.")
        foreign = "origin" in headers and headers["origin"].partition("://")[2].lower() != host.lower()
        embedded = headers.get("sec-fetch-site") in ("cross-site", "same-site") and (
            request.method not in _READING or headers.get("sec-fetch-dest") != "document"
        )
        if foreign or embedded:
            return _refusal(request, 403, "Other sites may not use this server.")
        if self._token and (challenge := self._authenticate(request, self._token)):
            return challenge
        if request.method in _READING:
            return None
        if self._read_only:
            return _refusal(request, 403, "This server is read-only.")
        length = headers.get("content-length", "0")
        if "transfer-encoding" in headers or not length.isdecimal() or len(length) > 9 or int(length) > LARGEST_BODY:
            return _refusal(request, 413, f"A request must state its length, of at most {LARGEST_BODY:,} bytes.")
        return None

    def _authenticate(self, request: Request, token: str) -> Response | None:
        proof = _digest(token)
        if request.method in _READING and secrets.compare_digest(_digest(request.query_params.get("token", "")), proof):
            # The token leaves the address bar, and so the history and any link that is copied.
            others = urlencode([item for item in request.query_params.multi_items() if item[0] != "token"])
            path = "/" + request.scope["path"].lstrip("/\\")
            response = RedirectResponse(f"{path}?{others}" if others else path, 303)
            response.set_cookie(self._cookie, proof, httponly=True, samesite="lax")
            return response
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        given = _digest(bearer) if scheme.lower() == "bearer" else request.cookies.get(self._cookie, "")
        if secrets.compare_digest(given.encode(errors="replace"), proof.encode()):
            return None
        refusal = _refusal(request, 401, "This server needs its token. Open the link that `factwell serve` printed.")
        refusal.headers["www-authenticate"] = "Bearer"
        return refusal


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def _is_loopback(host: str) -> bool:
    try:
        address = urlsplit(f"//{host}")
        name = address.hostname or ""
        return (
            address.netloc == host
            and "@" not in host
            and (name == "localhost" or ipaddress.ip_address(name).is_loopback)
        )
    except ValueError:
        return False


def _refusal(request: Request, status: int, message: str) -> Response:
    if request.scope["path"].startswith("/api/"):
        return JSONResponse({"error": message}, status)
    return PlainTextResponse(message, status)
