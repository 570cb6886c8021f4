"""What is the same for every format: ids, limits, the language check, and faults turned into Problems."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from factwell.decoding import guessed_words, open_bytes
from factwell.documents.contract import MAX_DOCUMENT_CHARACTERS, Content, Options
from factwell.documents.dates import DateError, parse_date
from factwell.documents.files import document_id
from factwell.documents.formats import format_of
from factwell.documents.language import is_foreign
from factwell.errors import InputError
from factwell.records import Document, Problem

_SURROGATE = re.compile("[\ud800-\udfff]")
_DECLARATION = re.compile(rb"(?i)(?:charset|encoding)\s*=\s*[\"']?(?!utf|us-ascii)\w")
_GUESSES_SHOWN = 3


def storable(text: str) -> str:
    """Replace what UTF-8 and SQLite can't hold, one character for one, so that offsets stay true."""
    text = text.replace("\0", " ")
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def load(path: str | Path, options: Options | None = None) -> Iterator[Document | Problem]:
    """Stream the documents of one file, and a Problem for whatever in it can't be used. No file makes this raise."""
    options = options or Options()
    return documents_of(Path(path), contents(Path(path), options), options)


def documents_of(path: Path, items: Iterable[Content | InputError], options: Options) -> Iterator[Document | Problem]:
    origin = document_id(path)
    first_lines: dict[str, int | None] = {}
    silent = True
    for item in items:
        silent = False
        if isinstance(item, InputError):
            yield Problem(origin, storable(item.cause), item.line)
            continue
        document = _document(item, origin)
        if document.id in first_lines:
            yield Problem(origin, f"the id {document.id!r} is already on line {first_lines[document.id]}", item.line)
        elif cause := _refusal(document.text, options):
            yield Problem(origin, storable(f"attachment {item.part}: {cause}") if item.part else cause, item.line)
        else:
            first_lines[document.id] = item.line
            yield document
    if silent:
        yield Problem(origin, "it holds no documents")


def admit(document: Document, options: Options) -> Iterator[Document | Problem]:
    """Hold a document made in Python to the same rules as one from a file, but for its language."""
    name = storable(str(document.id))
    if document.id is None or not name.strip():
        yield Problem(repr(document.id), "a document needs an id")
    elif not isinstance(document.text, str):
        yield Problem(name, f"its text must be a string, not {type(document.text).__name__}")
    elif cause := _refusal(document.text, replace(options, check_language=False)):
        yield Problem(name, cause)
    else:
        try:
            date = parse_date(str(document.date), options.day_first)
        except DateError as error:
            date = None
            yield Problem(name, storable(f"read without a date: {error}"))
        title = storable(document.title) if isinstance(document.title, str) else None
        yield Document(
            name, storable(document.text), title, date, storable(str(document.origin)), tuple(document.pages)
        )


def guesses(path: Path) -> list[str]:
    """Words by which a person can tell whether Windows-1252 was the right guess for a file. Empty if none was made."""
    with suppress(InputError, OSError):
        module = format_of(path).module
        with open_bytes(path) as stream:
            is_declared = module in ("html", "mail") and _DECLARATION.search(stream.read(2**16))
        if not is_declared and module not in ("pdf", "image", "docx"):
            return guessed_words(path, _GUESSES_SHOWN)
    return []


def contents(path: Path, options: Options) -> Iterator[Content | InputError]:
    """All that a file's format yields, ending with the error that stopped it, if one did."""
    try:
        if path.exists() and not path.is_file():
            raise InputError(path, "not a regular file")
        yield from format_of(path).read(path, options)
    except InputError as error:
        yield error
    except Exception as error:  # Parsers of other people's files fail in every way, and one file must not end a build.
        yield InputError(path, f"can't be read ({type(error).__name__}: {str(error)[:200]})")


def _document(content: Content, origin: str) -> Document:
    place = origin + (f":{content.line}" if content.line else "") + (f"#{content.part}" if content.part else "")
    title = storable(content.title) if content.title else None
    return Document(storable(content.id or place), storable(content.text), title, content.date, origin, content.pages)


def _refusal(text: str, options: Options) -> str | None:
    if len(text) > MAX_DOCUMENT_CHARACTERS:
        return f"the text is over the limit of {MAX_DOCUMENT_CHARACTERS:,} characters; split it"
    if not text or text.isspace():
        return "it has no text"
    if options.check_language and is_foreign(text):
        return "it is not in English"
    return None
