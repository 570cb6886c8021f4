"""The pages. They are whole without scripts, which add instant search, the picture and judging."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request
from fastapi.responses import RedirectResponse, Response

from factwell.connections import MOST_STEPS
from factwell.errors import FactwellError
from factwell.facts import PROFESSION
from factwell.interchange.exports import FORMATS
from factwell.web import api
from factwell.web.records import Page
from factwell.web.rendering import entity_url, render
from factwell.web.requests import KINDS, FactQuery, Kind, Offset, Words, progress, reading
from factwell.web.views import documents, entities
from factwell.web.views.facts import FactViews

router = APIRouter(include_in_schema=False)
_ROWS, _CARDS, _PAIRS, _LEADING, _CHAINS = 50, 20, 8, 8, 5


def _page(request: Request, views: FactViews, template: str, **context: Any) -> Response:
    return render(request, template, progress=progress(request, views.base), **context)


@router.api_route("/", methods=["GET", "HEAD"])
def overview(request: Request) -> Response:
    with reading(request) as views:
        leading = {kind: entities.best_known(views, types, _LEADING) for kind, types in KINDS.items()}
        judged = len(views.store.judgements.ids())
        return _page(request, views, "overview", summary=views.base.status(), leading=leading, judged=judged)


@router.get("/search")
def search(request: Request, q: Words = "") -> Response:
    with reading(request) as views:
        named = documents.listing(views, None, q.strip(), _LEADING, 0) if q.strip() else None
        return _page(request, views, "search", q=q, hits=entities.search(views, q, _ROWS), documents=named)


@router.get("/entities")
def entity_list(request: Request, kind: Kind = "people", offset: Offset = 0) -> Response:
    with reading(request) as views:
        page = entities.best_known(views, KINDS[kind], 60, offset)
        return _page(request, views, "entities", kind=kind, kinds=KINDS, page=page)


@router.api_route("/entities/{id}", methods=["GET", "HEAD"])
def entity(request: Request, id: str) -> Response:
    with reading(request) as views:
        found = views.base.entity(id)
        if found.id != id:
            # Not permanent: undoing a merge brings the id back.
            return RedirectResponse(entity_url(found.id), 307)
        return _page(request, views, "entity", profile=entities.profile(views, found))


@router.get("/entities/{id}/split")
def split(request: Request, id: str, offset: Offset = 0) -> Response:
    with reading(request) as views:
        found = views.base.entity(id)
        return _page(request, views, "split", entity=found, page=documents.namings(views, found, 200, offset))


@router.get("/entities/{id}/compare")
def compare(request: Request, id: str, other: Words = "", other_id: Words = "") -> Response:
    with reading(request) as views:
        found = views.base.entity(id)
        if other_id and (second := views.base.entity(other_id)) != found:
            return _page(request, views, "compare", entity=found, pair=entities.pair(views, found, second))
        hits = [hit for hit in entities.search(views, other or found.name, _CARDS) if hit.id != found.id]
        return _page(request, views, "compare", entity=found, pair=None, other=other, hits=hits)


@router.get("/facts")
def facts(request: Request, query: Annotated[FactQuery, Depends()], offset: Offset = 0) -> Response:
    with reading(request) as views:
        page = views.table(query.filter(views), query.order, _ROWS, offset)
        about = views.base.entity(query.entity) if query.entity else None
        relations = sorted([*views.schema.names, PROFESSION])
        return _page(request, views, "facts", page=page, query=query, about=about, relations=relations, formats=FORMATS)


@router.get("/facts/{id}")
def fact(request: Request, id: str, offset: Offset = 0) -> Response:
    with reading(request) as views:
        found = views.one(id, _ROWS, offset)
        page = Page(found.evidence, found.quotes, offset, _ROWS)
        return _page(request, views, "fact", fact=found, page=page, rivals=views.rivals(found))


@router.get("/documents")
def document_list(request: Request, q: Words = "", entity: Words = "", offset: Offset = 0) -> Response:
    with reading(request) as views:
        about = views.base.entity(entity) if entity else None
        page = documents.listing(views, about.id if about else None, q.strip(), _ROWS, offset)
        return _page(request, views, "documents", page=page, q=q, about=about)


@router.get("/document")
def document(request: Request, id: str, at: Offset = 0, to: Offset = 0, fact: Words = "") -> Response:
    with reading(request) as views:
        return _page(request, views, "document", document=documents.part(views, id, at, fact), focus=(at, to), by=fact)


@router.get("/connect")
def connect(
    request: Request,
    first: Words = "",
    second: Words = "",
    first_id: Words = "",
    second_id: Words = "",
    steps: Annotated[int, Query(ge=1, le=MOST_STEPS)] = 4,
) -> Response:
    with reading(request) as views:
        one, other = entities.picked(views, first_id, first), entities.picked(views, second_id, second)
        chains, problem = None, None
        try:
            if (one or first.strip()) and (other or second.strip()):
                chains = views.chains(one or first, other or second, _CHAINS, steps)
        except FactwellError as error:
            problem = str(error)
        ends = {"first": (one, first), "second": (other, second)}
        return _page(request, views, "connect", ends=ends, chains=chains, problem=problem, steps=steps, most=MOST_STEPS)


@router.get("/review")
def review(request: Request, relation: Words = "", entity: Words = "", offset: Offset = 0) -> Response:
    with reading(request) as views:
        about = views.base.entity(entity) if entity else None
        page = views.doubts(relation, about.id if about else None, _CARDS, offset)
        relations = sorted(views.schema.names)
        return _page(request, views, "review", page=page, relation=relation, relations=relations, about=about)


@router.get("/review/namesakes")
def namesakes(request: Request, offset: Offset = 0) -> Response:
    with reading(request) as views:
        return _page(request, views, "namesakes", page=entities.pairs(views, _PAIRS, offset))


@router.get("/review/judgements")
def judgements(request: Request, offset: Offset = 0) -> Response:
    with reading(request) as views:
        return _page(request, views, "judgements", page=api.judgements(request, _ROWS, offset))


@router.get("/api")
def api_index(request: Request) -> Response:
    with reading(request) as views:
        return _page(request, views, "api", paths=request.app.openapi()["paths"])
