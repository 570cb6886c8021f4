"""Templates, and the filters by which they write links, numbers and marked-up text. All else is escaped."""

from collections.abc import Iterator
from datetime import date
from itertools import pairwise
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from factwell.facts import TYPE_NAMES, Value
from factwell.interchange.exports.flat import plain
from factwell.validation import ACCEPTANCE
from factwell.web.records import Citation, DocumentRecord, Ref

_LONGEST_QUOTE, _MARGIN = 320, 110


def render(request: Request, template: str, status: int = 200, **context: Any) -> HTMLResponse:
    def link(path: str = "", **changes: object) -> str:
        """This page's address, or another with its query, with some of that changed."""
        return url(path or quote(request.scope["path"]), **(dict(request.query_params) | changes))

    state = request.app.state
    shared = {"link": link, "path": request.scope["path"], "name": state.path.name, "read_only": state.read_only}
    page = _TEMPLATES.get_template(f"{template}.html").render(shared | context)
    return HTMLResponse(page.encode(errors="replace"), status)


def warm_up() -> None:
    for name in _TEMPLATES.list_templates():
        _TEMPLATES.get_template(name)


def url(path: str, /, **query: object) -> str:
    given = {key: value for key, value in query.items() if value}
    return f"{path}?{urlencode(given, errors='replace')}" if given else path


def entity_url(entity_id: str) -> str:
    return f"/entities/{quote(entity_id, safe='')}"


def percent(confidence: float) -> str:
    """Only a person's word is 100%."""
    return f"{min(confidence, 0.99) if confidence < 1 else 1:.0%}"


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def day(iso: str) -> str:
    try:
        parsed = date.fromisoformat(f"{iso}-01" if len(iso) == 7 else iso[:10])
    except ValueError:
        return iso
    return iso if "W" in iso else f"{'' if len(iso) == 7 else f'{parsed.day} '}{parsed:%b} {parsed.year}"


def words(end: Ref | Value) -> str:
    return end.name if isinstance(end, Ref) else day(end.value) if end.precision in ("day", "month") else end.value


def marked_quote(citation: Citation, whole: bool = False) -> Markup:
    """With its two mentions marked. A long one is cut down to their surroundings."""
    text, shift = citation.quote, citation.start
    spans = sorted((m.start - shift, m.end - shift) for m in (citation.subject, citation.object))
    spans = [(start, end) for start, end in spans if start >= 0 and end <= len(text)]
    first, last = 0, len(text)
    if spans and not whole and len(text) > _LONGEST_QUOTE:
        first = text.rfind(" ", 0, max(spans[0][0] - _MARGIN, 0)) + 1
        last = text.find(" ", max(end for _, end in spans) + _MARGIN) % (len(text) + 1)
    parts, done = ["… "] if first else [], first
    for start, end in spans:
        if end > (start := max(start, done)):
            parts += plain(text[done:start]), Markup("<mark>%s</mark>") % plain(text[start:end])
            done = end
    return Markup().join([*parts, plain(text[done:last]), " …" if last < len(text) else ""])


class Run(NamedTuple):
    text: str
    entity: Ref | None
    is_value: bool


class Passage(NamedTuple):
    start: int
    runs: list[Run]
    cited: bool
    focused: bool
    page: int | None
    """The page that begins here."""


def passages(document: DocumentRecord, focus: tuple[int, int]) -> Iterator[Passage]:
    """The text, cut where evidence and pages begin and end. Of nested mentions the outer one is shown."""
    start, end = document.start, document.start + len(document.text)
    focused = [focus] if focus[0] < focus[1] else []
    pages = {offset: number for number, offset in enumerate(document.pages, 1) if number > 1}
    cuts = {start, end, *pages, *(cut for span in (*document.cited, *focused) for cut in span)}
    entities = {entity.id: entity for entity in document.entities}
    mentions, cited = document.mentions[::-1], document.cited[::-1]

    def text(left: int, right: int) -> str:
        return plain(document.text[left - start : right - start])

    for left, right in pairwise(sorted(cut for cut in cuts if start <= cut <= end)):
        runs, done = [], left
        while mentions and mentions[-1].start < right:
            mention = mentions.pop()
            if mention.start >= done:
                runs.append(Run(text(done, mention.start), None, False))
                done = min(mention.end, right)
                runs.append(Run(text(mention.start, done), entities.get(mention.entity or ""), not mention.entity))
        while cited and cited[-1][1] <= left:
            cited.pop()
        runs.append(Run(text(done, right), None, False))
        is_cited = bool(cited) and cited[-1][0] <= left
        yield Passage(left, runs, is_cited, bool(focused) and focus[0] <= left < focus[1], pages.get(left))


_TEMPLATES = Environment(
    loader=PackageLoader("factwell.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.globals.update(url=url, passages=passages, acceptance=ACCEPTANCE)
_TEMPLATES.tests["entity"] = lambda end: isinstance(end, Ref)
_TEMPLATES.filters.update(
    entity_url=entity_url,
    percent=percent,
    count=count,
    day=day,
    words=words,
    marked_quote=marked_quote,
    number="{:,}".format,
    spaced=lambda name: name.replace("_", " "),
    type_name=TYPE_NAMES.__getitem__,
)
