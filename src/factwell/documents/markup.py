"""HTML to paragraphs, for web pages, e-mail and the HTML that Markdown becomes."""

import re
from itertools import islice
from pathlib import Path
from typing import TypeAlias

from lxml import etree

from factwell.documents.prose import one_line, row_paragraphs
from factwell.errors import InputError

Element: TypeAlias = etree._Element

_UNSEEN = {
    *("script", "style", "template", "title", "svg", "math", "canvas", "iframe", "object"),
    *("button", "select", "textarea", "rt", "del", "s", "strike"),
}
_INLINE = {
    *("a", "abbr", "acronym", "b", "bdi", "bdo", "big", "cite", "code", "data", "dfn", "em", "font", "i", "img", "ins"),
    *("kbd", "label", "mark", "nobr", "q", "ruby", "samp", "small", "span", "strong", "sub", "sup", "time", "tt", "u"),
    *("var", "wbr", "hi", "ref"),
}
# The second name of each is Trafilatura's.
_ROWS, _CELLS, _BREAKS = ("tr", "row"), ("td", "th", "cell"), ("br", "lb")
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_NOTE_MARK = re.compile(r"\[[\w ]{1,20}\]")
_EARLY_END = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
_BREAK = "\0"


def parse_html(path: Path, source: str) -> Element:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # Browsers show what follows </html>, but the parser would drop it.
    source = _EARLY_END.sub("", source).replace("\0", " ")
    root = etree.fromstring(source.encode("utf-8", "replace"), parser) if source.strip() else None
    if any("depth" in entry.message for entry in parser.error_log.filter_from_fatals()):
        raise InputError(path, "its tags are nested past the limit of 2,048")
    return etree.Element("html") if root is None else root


def text_of(element: Element) -> str:
    return " ".join(html_paragraphs(element))


def html_paragraphs(root: Element) -> list[str]:
    """What a browser shows, one paragraph a block and one a table row."""
    pending: list[str] = []
    open_cells: list[list[str]] = [[]]
    open_rows: list[list[list[str]]] = []

    def flush() -> None:
        if pending:
            open_cells[-1] += _split_at_breaks("".join(pending))
            pending.clear()

    walk = etree.iterwalk(root, events=("start", "end"))
    skipped = None
    for event, element in walk:
        tag = element.tag
        if event == "start" and element is not root and _is_unseen(element):
            walk.skip_subtree()
            skipped = element
            continue
        if element is not skipped and tag not in _BREAKS and not _is_inline(tag):
            flush()
        if event == "start":
            if tag in _ROWS:
                open_rows.append([])
            elif tag in _CELLS and open_rows:
                open_cells.append([])
            text = element.text or ""
            pending.append(_BREAK if tag in _BREAKS else re.sub(r"\n\s*\n", _BREAK * 2, text) if tag == "pre" else text)
            continue
        if element is not skipped and tag in _ROWS:
            open_cells[-1] += row_paragraphs(open_rows.pop())
        elif element is not skipped and tag in _CELLS and open_rows:
            open_rows[-1].append(open_cells.pop())
        if element is not root and element.tail:
            pending.append(element.tail)
    flush()
    return open_cells[0]


def _is_inline(tag: str) -> bool:
    return tag in _INLINE or ":" in tag  # Word wraps places and dates in tags such as st1:City.


def _is_unseen(element: Element) -> bool:
    if element.tag == "sup":  # A note's mark would otherwise become part of the name before it.
        mark = "".join(islice(element.itertext(), 8)).strip()
        return _NOTE_MARK.fullmatch(mark) is not None or (mark.isdigit() and element.find(".//a") is not None)
    if element.tag in ("html", "body"):  # Some pages hide themselves until their scripts have run.
        return False
    return element.tag in _UNSEEN or element.get("hidden") is not None or bool(_HIDDEN.search(element.get("style", "")))


def _split_at_breaks(text: str) -> list[str]:
    """One <br> ends a line and two end a paragraph."""
    lines = "\n".join(one_line(line) for line in text.split(_BREAK))
    return [paragraph.strip() for paragraph in lines.split("\n\n") if paragraph.strip()]
