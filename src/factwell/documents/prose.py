"""What formats of one document a file share: clean paragraphs, the title first, and the stated date."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from factwell.decoding import read_text
from factwell.documents.contract import MAX_MARKUP_BYTES, Content, Options
from factwell.documents.dates import DateError, dateline, parse_date
from factwell.documents.hyphens import Hyphens
from factwell.errors import InputError

_LINE_END = re.compile("\r\n|[\r\v\f\x85\u2028]")
_PARAGRAPH_END = re.compile(r"\n\s*\n|\u2029")
_SPACES = re.compile(r"[^\S\n]+")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]{0,20}m")
_INVISIBLE = re.compile("[\x01-\x08\x0e-\x1b\x7f\u00ad\u200b\u2060\ufeff\ufffe]")
_CONTROL = re.compile("[\0-\x08\x0e-\x19\x1c-\x1f]")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_SENTENCE_END = re.compile(r"""[.!?…]["'”’)\]]*\Z""")


def clean(text: str) -> str:
    """One spelling for what looks the same: accents composed, ligatures undone, spaces plain."""
    text = _SPACES.sub(" ", _INVISIBLE.sub("", text.replace("\0", " "))).strip()
    if text.isascii():
        return text
    text = _LIGATURE.sub(lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)
    return unicodedata.normalize("NFC", text).replace("\u2010", "-").replace("\u2011", "-")


def one_line(text: str) -> str:
    return " ".join(clean(text).split())


def ends_sentence(text: str) -> bool:
    return _SENTENCE_END.search(text[-8:]) is not None


def plain_lines(text: str) -> str:
    """One kind of line end and of space, and no terminal colours."""
    return _LINE_END.sub("\n", _COLOUR_CODE.sub("", text)).replace("\0", " ").replace("\u00a0", " ")


def unless_binary(path: Path, text: str) -> str:
    sample = text[:8192]
    if len(_CONTROL.findall(sample)) > max(4, len(sample) // 25):
        raise InputError(path, "it holds binary data, not text")
    return text


def read_prose(path: Path, options: Options) -> str:
    return plain_lines(unless_binary(path, read_text(path, MAX_MARKUP_BYTES, options.encoding)))


def paragraphs_of(text: str) -> list[str]:
    """Plain text cut at its blank lines, with words that were broken across lines made whole."""
    text = plain_lines(text)
    hyphens = Hyphens(text)
    return [paragraph for block in _PARAGRAPH_END.split(text) if (paragraph := clean(hyphens.rejoin(block)))]


def row_paragraphs(cells: Sequence[Sequence[str]]) -> list[str]:
    """A table's row, given each cell's paragraphs: one line if it holds data, but apart if it lays out prose."""
    paragraphs = [paragraph for cell in cells for paragraph in cell]
    if any(len(cell) > 1 for cell in cells) or any(len(paragraph) > 200 for paragraph in paragraphs):
        return paragraphs
    return [", ".join(paragraphs)] if paragraphs else []


def compose(paragraphs: Iterable[str], title: str | None = None) -> Content:
    """Join paragraphs under their title, which is not repeated if it is among the first of them."""
    body, title = [paragraph for paragraph in paragraphs if paragraph], one_line(title or "")
    if title:
        repeat = next((i for i, paragraph in enumerate(body[:5]) if one_line(paragraph) == title), len(body))
        body = [title, *body[:repeat], *body[repeat + 1 :]]
    return Content("\n\n".join(body), title or None)


def dated(path: Path, content: Content, options: Options, stated: str | None = None) -> Iterator[Content | InputError]:
    """The content with the date that its metadata or its dateline states. A doubtful one is reported and left out."""
    try:
        date = parse_date(stated or "", options.day_first) or dateline(content.text, options.day_first)
    except DateError as error:
        date = None
        yield InputError(path, f"read without a date: {error}", content.line)
    yield replace(content, date=date)
