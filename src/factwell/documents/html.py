"""Web pages: the main text, with the title and date that the page states."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from lxml import etree

from factwell.decoding import decode_declared, read_bytes
from factwell.documents.contract import MAX_MARKUP_BYTES, Content, Options
from factwell.documents.markup import Element, html_paragraphs, parse_html, text_of
from factwell.documents.prose import compose, dated, one_line, unless_binary
from factwell.errors import InputError

_CHARSET = re.compile(rb"""<(?:meta|\?xml)[^>]{0,200}?(?:charset|encoding)\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_LINKED_DATE = re.compile(r'"datePublished"\s*:\s*"([^"]+)"')
_DATE_NAMES = (
    *("article:published_time", "datepublished", "citation_publication_date", "dcterms.issued", "dc.date.issued"),
    *("pubdate", "publishdate", "publish-date", "dcterms.date", "dc.date", "date"),
)
_FURNITURE_TAGS = {"nav", "aside", "footer", "dialog", "noscript"}
_FURNITURE_ROLES = {"navigation", "banner", "contentinfo", "complementary", "search", "dialog"}
_FURNITURE_NAME = re.compile(
    r"(?:(?:site|main|top|page)[-_]?)?(?:nav|navbar|navigation|menu|sidebar|footer|breadcrumbs?|comments|related|share)"
    r"|cookie[-\w]*|ads?|advert\w*|navbox|mw-editsection",
    re.IGNORECASE,
)
# Trafilatura weighs blocks against each other, which needs text to weigh, and takes over linear time on huge pages.
_WEIGHED_CHARACTERS = range(1_000, 300_000)
_WEIGHED_ELEMENTS = 20_000


def read(path: Path, options: Options) -> Iterator[Content | InputError]:
    data = read_bytes(path, MAX_MARKUP_BYTES)
    declared = _CHARSET.search(data[:4096])
    source = decode_declared(data, declared[1].decode() if declared else None, options.encoding)
    root = parse_html(path, unless_binary(path, source))
    metadata = {
        (meta.get("property") or meta.get("name") or meta.get("itemprop") or "").lower(): meta.get("content", "")
        for meta in root.iter("meta")
    }
    stated = _stated_date(root, metadata)
    whole = html_paragraphs(root)
    _strip_furniture(root)
    paragraphs = _main_text(root) or whole
    if not paragraphs:
        raise InputError(path, "it has no text; if scripts fill the page, save it from a browser")
    yield from dated(path, compose(paragraphs, _title(root, metadata)), options, stated or _article_time(root))


def _title(root: Element, metadata: dict[str, str]) -> str:
    stated = one_line(metadata.get("og:title") or root.findtext(".//title") or "")
    headings = [heading for element in root.findall(".//h1")[:10] if (heading := text_of(element))]
    # <title> tends to be the headline with the site's name added.
    return max((heading for heading in headings if heading in stated), key=len, default="") or [*headings, stated][0]


def _stated_date(root: Element, metadata: dict[str, str]) -> str | None:
    scripts = (script.text or "" for script in root.iter("script") if script.get("type") == "application/ld+json")
    dates = [
        *(metadata.get(name) for name in _DATE_NAMES),
        *(match[1] for script in scripts if (match := _LINKED_DATE.search(script))),
        *(
            element.get("datetime") or element.get("content") or text_of(element)
            for element in root.xpath("(//*[@itemprop='datePublished' or @pubdate])[1]")
        ),
    ]
    return next(filter(None, dates), None)


def _article_time(root: Element) -> str | None:
    """A <time> in a header or a byline; one inside a sentence dates an event, not the page."""
    for time in root.findall(".//time[@datetime]")[:3]:
        around = text_of(time.getparent())
        if re.match(r"\d{4}-\d\d-\d\d", time.get("datetime")) and (
            time.getparent().tag not in ("p", "li", "td") or (len(around) < 100 and not around.endswith("."))
        ):
            return time.get("datetime")
    return None


def _strip_furniture(root: Element) -> None:
    """Remove what the page itself marks as menus, banners and the like."""
    holds_content = {above for element in islice(root.iter("main", "h1"), 20) for above in element.iterancestors()}
    for element in _outermost(root, lambda element: _is_furniture(element) and element not in holds_content):
        element.clear(keep_tail=True)


def _is_furniture(element: Element) -> bool:
    names = [*element.get("class", "").split(), element.get("id", "")]
    marked = element.tag in _FURNITURE_TAGS or element.get("role") in _FURNITURE_ROLES
    return element.tag not in ("html", "body") and (marked or any(map(_FURNITURE_NAME.fullmatch, names)))


def _outermost(root: Element, wanted: Callable[[Element], bool]) -> list[Element]:
    walk, found = etree.iterwalk(root, events=("start",)), []
    for _, element in walk:
        if wanted(element):
            found.append(element)
            walk.skip_subtree()
    return found


def _main_text(root: Element) -> list[str]:
    everything = html_paragraphs(root)
    size = _size(everything)
    for region in ("main", "article"):
        regions = _outermost(root, partial(_is_region, region))
        if len(regions) == 1 and _size(marked := html_paragraphs(regions[0])) * 3 > size:
            return marked
    if size in _WEIGHED_CHARACTERS and sum(1 for _ in root.iter()) < _WEIGHED_ELEMENTS and _has_many_links(root, size):
        import trafilatura

        found = trafilatura.extract(
            etree.tostring(root, method="html", encoding="unicode"),
            output_format="xml",
            include_comments=False,
            favor_recall=True,
        )
        if found and _size(weighed := html_paragraphs(etree.fromstring(found))) * 3 > size:
            return weighed
    return everything


def _is_region(name: str, element: Element) -> bool:
    return name in (element.tag, element.get("role"))


def _has_many_links(root: Element, size: int) -> bool:
    """Without them there are no menus to find, and all that extraction could do is lose text."""
    return sum(len(text_of(link)) for link in _outermost(root, lambda each: "href" in each.attrib)) * 50 > size


def _size(paragraphs: list[str]) -> int:
    return sum(map(len, paragraphs))
