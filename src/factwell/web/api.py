"""The JSON API."""

import tempfile
from dataclasses import dataclass, field
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Path, Query, Request
from fastapi.responses import StreamingResponse
from pydantic import Field
from starlette.background import BackgroundTask

from factwell.building import reviewing
from factwell.connections import MOST_CHAINS, MOST_STEPS
from factwell.errors import FactwellError
from factwell.interchange.exports import FORMATS, format_named
from factwell.judgements import Judgement
from factwell.knowledge_base import KnowledgeBase, Summary
from factwell.web import records
from factwell.web.records import Page
from factwell.web.requests import KINDS, FactQuery, Kind, Limit, Offset, Words, progress, reading
from factwell.web.views import documents, entities

router = APIRouter(prefix="/api", responses={"default": {"model": records.Refusal, "description": "An error"}})
Facts = Annotated[FactQuery, Depends()]
Id = Annotated[str, Field(max_length=10_000)]
JudgementId = Annotated[int, Path(ge=1, le=1 << 62)]


@dataclass
class NewJudgement:
    """`accept` and `reject` take `fact`; `merge` and `keep_apart`, two `entities`; `split`, one and `documents`."""

    kind: Literal["accept", "reject", "merge", "keep_apart", "split"]
    fact: Id = ""
    entities: list[Id] = field(default_factory=list)
    documents: list[Id] = field(default_factory=list)


@router.get("/status", summary="Count documents, entities and facts")
def status(request: Request) -> Summary:
    with reading(request) as views:
        return views.base.status()


@router.get("/progress", summary="Say whether the facts reflect every document and judgement")
def get_progress(request: Request) -> records.Progress:
    with reading(request) as views:
        return progress(request, views.base)


@router.get("/search", summary="Find entities by name, as it is typed")
def search(request: Request, q: Words, limit: Limit = 8) -> list[records.Hit]:
    with reading(request) as views:
        return entities.search(views, q, limit)


@router.get("/entities", summary="List entities, the best known first")
def list_entities(request: Request, kind: Kind = "people", limit: Limit = 50, offset: Offset = 0) -> Page[records.Hit]:
    with reading(request) as views:
        return entities.best_known(views, KINDS[kind], limit, offset)


@router.get("/entities/{id}", summary="Get an entity with its leading facts of each relation")
def entity(request: Request, id: str) -> records.Profile:
    with reading(request) as views:
        return entities.profile(views, views.base.entity(id))


@router.get("/entities/{id}/neighbourhood", summary="Get some of an entity's neighbours, and the facts among them")
def neighbourhood(
    request: Request,
    id: str,
    limit: Limit = 12,
    shown: Annotated[list[str] | None, Query(max_length=200, description="Ids that you already have.")] = None,
) -> records.Neighbourhood:
    with reading(request) as views:
        return entities.neighbourhood(views, views.base.entity(id), limit, set(shown or ()))


@router.get("/facts", summary="Filter and page through facts")
def facts(request: Request, query: Facts, limit: Limit = 50, offset: Offset = 0) -> Page[records.FactRecord]:
    with reading(request) as views:
        return views.table(query.filter(views), query.order, limit, offset)


@router.get("/facts/{id}", summary="Get a fact with its reasons, and page through its evidence")
def fact(request: Request, id: str, limit: Limit = 100, offset: Offset = 0) -> records.FactRecord:
    with reading(request) as views:
        return views.one(id, limit, offset)


@router.get("/export", summary="Download the filtered facts in any export format", response_class=StreamingResponse)
def export(request: Request, query: Facts, format: Words = "csv") -> StreamingResponse:
    chosen = FORMATS[format_named(format)]
    # Written in full first, so that a failure is an error and not a short file.
    file = tempfile.TemporaryFile()  # noqa: SIM115
    with reading(request) as views:
        ids = views.store.browsing.fact_ids(query.filter(views), query.order)
        views.base.export(file, format, views.load(ids))
    headers = {
        "content-disposition": f'attachment; filename="facts{chosen.suffix}"',
        "content-length": str(file.tell()),
    }
    file.seek(0)
    chunks = iter(lambda: file.read(1 << 18), b"")
    return StreamingResponse(chunks, 200, headers, chosen.media_type, BackgroundTask(file.close))


@router.get("/documents", summary="List documents, the newest first")
def list_documents(
    request: Request, q: Words = "", entity: Words = "", limit: Limit = 50, offset: Offset = 0
) -> Page[records.DocumentRef]:
    with reading(request) as views:
        return documents.listing(views, views.base.entity(entity).id if entity else None, q, limit, offset)


@router.get("/document", summary="Get the part of a document that holds an offset, with its mentions and facts")
def document(request: Request, id: str, at: Offset = 0) -> records.DocumentRecord:
    with reading(request) as views:
        return documents.part(views, id, at)


@router.get("/connections", summary="Find the best chains of facts between two names or ids")
def connections(
    request: Request,
    first: Words,
    second: Words,
    limit: Annotated[int, Query(ge=1, le=MOST_CHAINS)] = 3,
    steps: Annotated[int, Query(ge=1, le=MOST_STEPS)] = 4,
) -> list[records.ChainRecord]:
    with reading(request) as views:
        return views.chains(first, second, limit, steps)


@router.get("/review/facts", summary="List unjudged facts, the most doubtful first")
def doubts(
    request: Request, relation: Words = "", entity: Words = "", limit: Limit = 20, offset: Offset = 0
) -> Page[records.Doubt]:
    with reading(request) as views:
        return views.doubts(relation, views.base.entity(entity).id if entity else None, limit, offset)


@router.get("/review/namesakes", summary="List pairs of entities that may be one")
def namesakes(request: Request, limit: Limit = 10, offset: Offset = 0) -> Page[records.Pair]:
    with reading(request) as views:
        return entities.pairs(views, limit, offset)


@router.get("/judgements", summary="List judgements, the newest first")
def judgements(request: Request, limit: Limit = 50, offset: Offset = 0) -> Page[Judgement]:
    with reading(request) as views:
        ids = views.store.judgements.ids()
        return Page(list(map(views.base.judgement, ids[offset : offset + limit])), len(ids), offset, limit)


@router.post("/judgements", summary="Accept or reject a fact; merge, keep apart or split entities", status_code=201)
def judge(request: Request, new: NewJudgement) -> Judgement:
    """In a large knowledge base, a judgement on entities is `pending` until `/api/progress` says `complete`."""
    with KnowledgeBase(request.app.state.path) as base:
        if new.kind in ("accept", "reject"):
            return base.accept(new.fact) if new.kind == "accept" else base.reject(new.fact)
        if len(new.entities) != (wanted := 1 if new.kind == "split" else 2):
            raise FactwellError(f"To {new.kind.replace('_', ' ')}, give {wanted} in `entities`.")
        if new.kind == "split":
            judgement = reviewing.split(base.store, new.entities[0], new.documents)
        else:
            first, second = new.entities
            judgement = reviewing.judge_pair(base.store, first, second, "merge" if new.kind == "merge" else "separate")
        request.app.state.updater.update(base)
        return base.judgement(judgement)


@router.delete("/judgements/{id}", summary="Undo a judgement", status_code=204)
def undo(request: Request, id: JudgementId) -> None:
    with KnowledgeBase(request.app.state.path) as base:
        if reviewing.undo(base.store, id):
            request.app.state.updater.update(base)
