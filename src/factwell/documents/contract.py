"""What a format's module provides: `read(path, options)`, which yields Contents.

It yields an InputError for a part that it can't read and goes on, and raises one when the rest of the file is lost.
Ids, the language check and the size limit are the same for every format, and are left to `load`.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from factwell.decoding import legacy_encoding
from factwell.errors import InputError

MAX_DOCUMENT_CHARACTERS = 10_000_000
MAX_MARKUP_BYTES = 32 * 2**20
"""For text, Markdown, HTML and the XML inside a Word file."""


@dataclass(frozen=True, slots=True)
class Options:
    day_first: bool | None = None
    """Whether 01/02/2024 is in February. If None, the rest of its column settles it, or it is reported."""
    ocr: bool = True
    """Read scans with Tesseract, if it is installed."""
    check_language: bool = True
    encoding: str | None = None
    """That of text which isn't Unicode and declares none. If None, it is Windows-1252, and a build says so."""

    def __post_init__(self) -> None:
        if self.encoding is not None:
            object.__setattr__(self, "encoding", legacy_encoding(self.encoding))


@dataclass(frozen=True, slots=True)
class Content:
    """A document as its format knows it."""

    text: str
    title: str | None = None
    date: str | None = None
    id: str | None = None
    """Its own id, if it has one."""
    line: int | None = None
    """Where it starts, in a file of many documents."""
    part: str | None = None
    """The name of the attachment that holds it."""
    pages: tuple[int, ...] = ()


Read = Callable[[Path, Options], Iterator[Content | InputError]]
