"""The application: routes, errors and the guard around them."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from factwell.errors import FactwellError, NotFoundError, StoreError
from factwell.schema import Schema, places
from factwell.web import api, pages, rendering
from factwell.web.guard import Guard
from factwell.web.updating import Updater


def create_app(path: str | Path, *, token: str | None = None, read_only: bool = False) -> FastAPI:
    """Without a token, it answers only requests that are addressed to loopback."""
    app = FastAPI(
        title="factwell",
        version=version("factwell"),
        summary='A knowledge base of cited facts. An error is {"error": "its cause"}.',
        openapi_url="/api/openapi.json",
        # FastAPI's own viewers load from other hosts.
        docs_url=None,
        redoc_url=None,
        lifespan=_warmed_up,
    )
    app.state.path, app.state.read_only = Path(path).absolute(), read_only
    app.state.updater = Updater(app.state.path)
    app.include_router(api.router)
    app.include_router(pages.router)
    app.mount("/static", StaticFiles(packages=[("factwell.web", "static")]))
    for kind in (FactwellError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _explain)
    app.add_middleware(Guard, token=token, read_only=read_only)
    return app


@asynccontextmanager
async def _warmed_up(app: FastAPI) -> AsyncIterator[None]:
    """Load now what the first search, page and verdict would otherwise wait for."""
    rendering.warm_up()
    Schema.builtin()
    places.country_of("Danish")
    for module in ("rapidfuzz", "filelock", "factwell.building.settling"):
        import_module(module)
    yield


def _explain(request: Request, error: Exception) -> Response:
    headers = None
    if isinstance(error, RequestValidationError):
        status, message = 422, "; ".join(f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors()[:5])
        if request.method == "POST" and "json" not in request.headers.get("content-type", ""):
            message = "Send JSON, with the header Content-Type: application/json."
    elif isinstance(error, HTTPException):
        status, message = error.status_code, "There is no such page." if error.status_code == 404 else error.detail
        headers = error.headers
    else:
        status = 404 if isinstance(error, NotFoundError) else 503 if isinstance(error, StoreError) else 400
        message = str(error)
    if request.scope["path"].startswith("/api/"):
        return JSONResponse({"error": message.encode(errors="replace").decode()}, status, headers)
    guess = request.path_params.get("id", "") if request.scope["path"].startswith("/entities/") else ""
    return rendering.render(request, "error", status, code=status, message=message, guess=guess, progress=None)
