"""TAC KBP newswire and forum threads. Markup is blanked, not removed, so offsets are those of the raw document."""

import html
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from pathlib import Path

from factwell.decoding import read_text
from factwell.documents.contract import Content, Options
from factwell.errors import InputError

_DOCUMENT_TAG = re.compile(r"<(/?)doc(?:\s[^<>]*)?>", re.IGNORECASE)
_TAG = re.compile(r"<(/?)([A-Za-z][\w-]*)(?=[\s/>])[^<>]*>|<[!?][^<>]*>")
_ENTITY = re.compile(r"&(?:[A-Za-z]{2,8}|#\d{1,7}|#[xX][\dA-Fa-f]{1,6});")
_ID = re.compile(r"""\A<doc[^<>]*?\sid\s*=\s*["']?([^\s"'<>]+)|<docid>\s*([^\s<>]+)""", re.IGNORECASE)
_AUTHOR = re.compile(r'\sauthor="([^"]*)"')
_HEADLINE = re.compile(r"<headline>([^<]*)", re.IGNORECASE)
_STATED_DATE = re.compile(r'(?:<date_?time>|<postdate>|\sdatetime=")\s*(\d{4})-?(\d\d)-?(\d\d)', re.IGNORECASE)
_DATE_IN_ID = re.compile(r"_(\d{4})(\d\d)(\d\d)(?=[._]|\Z)")

_INLINE = frozenset({"a", "b", "i", "u", "em", "strong", "img", "span", "font"})
_METADATA = frozenset({"docid", "doctype", "date_time", "datetime", "postdate", "keyword"})
_JOINER = "\u2060"
"""Takes up an offset, but doesn't part a word."""


def read(path: Path, options: Options) -> Iterator[Content | InputError]:
    text = read_text(path, legacy=options.encoding)
    line, counted, opened = 1, 0, False
    for tag in _DOCUMENT_TAG.finditer(text):
        if opened and tag[1]:
            yield _content(path, text[counted : tag.end()], line)
        elif opened:
            yield InputError(path, "this <DOC> has no </DOC>", line)
        elif stray := _stray_text(path, text[counted : tag.start()], line):
            yield stray
        position = tag.end() if tag[1] else tag.start()
        line, counted, opened = line + text.count("\n", counted, position), position, not tag[1]
    if opened:
        yield InputError(path, "this <DOC> has no </DOC>; the file may be cut short", line)
    elif stray := _stray_text(path, text[counted:], line):
        yield stray


def _stray_text(path: Path, between: str, line: int) -> InputError | None:
    word = re.search(r"\w", _TAG.sub(lambda tag: " " * len(tag[0]), between))
    return word and InputError(path, "this text is outside any <DOC>", line + between.count("\n", 0, word.start()))


def _content(path: Path, raw: str, line: int) -> Content | InputError:
    if not (found := _ID.search(raw)):
        return InputError(path, 'this <DOC> has no id="…"', line)
    document_id, headline = found[1] or found[2], _HEADLINE.search(raw)
    title = " ".join(html.unescape(headline[1]).split()) if headline else None
    return Content(_ENTITY.sub(_character, _blank_tags(raw)), title or None, _date(raw, document_id), document_id, line)


def _date(raw: str, document_id: str) -> str | None:
    """For a thread, that of its first post."""
    for found in filter(None, (_STATED_DATE.search(raw), _DATE_IN_ID.search(document_id))):
        with suppress(ValueError):
            return date(*map(int, found.groups())).isoformat()
    return None


def _blank_tags(raw: str) -> str:
    """Quotations of other posts go too: TAC doesn't assess them, and they would be a second witness."""
    pieces, position, quotes, hidden = [], 0, 0, False
    for tag in _TAG.finditer(raw):
        between, name, closing = raw[position : tag.start()], tag[2] or "", bool(tag[1])
        pieces.append(_gap(len(between)) if quotes or hidden else between)
        position, hidden = tag.end(), name.lower() in _METADATA and not closing
        # A newsgroup's <QUOTE> holds its text in an attribute, and is never closed.
        if name == "quote" and not tag[0].endswith("/>"):
            quotes = max(quotes - 1, 0) if closing else quotes + 1
        elif name == "post":
            quotes = 0
        if name.lower() in _INLINE:
            # A long run of nothing but spaces would be read as the gap between two columns.
            pieces.append(" " * (len(tag[0]) - 1) + "\t")
        elif name == "post" and (author := _AUTHOR.search(tag[0])):
            pieces += [_gap(author.start(1)), author[1], _gap(len(tag[0]) - author.end(1))]
        else:
            pieces.append(_gap(len(tag[0])))
    return "".join(pieces) + raw[position:]


def _gap(length: int) -> str:
    """A paragraph break."""
    return "\n\n".rjust(length)[:length]


def _character(entity: re.Match[str]) -> str:
    """`&amp;` as `&`, padded on the side where the padding does no harm."""
    character = html.unescape(entity[0])
    if len(character) != 1:
        return entity[0]
    text, padding = entity.string, len(entity[0]) - 1
    before, after = text[max(entity.start() - 1, 0) : entity.start()], text[entity.end() : entity.end() + 1]
    if before.isalnum() and (after.isalnum() or character.isalnum()):
        return _JOINER * padding + character
    if character.isalnum():
        return character + _JOINER * padding
    return " " * padding + character if before.isspace() else character + " " * padding
