"""PDF: words with their places, then margins out, columns in order, and lines joined into paragraphs."""

import threading
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pypdfium2 as pdfium

from factwell.decoding import read_bytes
from factwell.documents import ocr
from factwell.documents.contract import MAX_DOCUMENT_CHARACTERS, Content, Options
from factwell.documents.layout import Box, lay_out
from factwell.documents.pdf.words import is_scan, picture, text_boxes
from factwell.documents.prose import dated
from factwell.errors import InputError

MAX_PAGES = 10_000

_PDFIUM = threading.Lock()  # The library isn't thread-safe, even across documents.


def read(path: Path, options: Options) -> Iterator[Content | InputError]:
    with _PDFIUM:
        pages, unread = _read_pages(path, options)
    for cause, numbers in unread.items():
        listed = ", ".join(map(str, numbers[:10])) + (f" and {len(numbers) - 10} more" if len(numbers) > 10 else "")
        where = "" if len(numbers) == len(pages) else f"{'pages' if len(numbers) > 1 else 'page'} {listed}: "
        yield InputError(path, where + cause)
    content = lay_out(pages)
    if content.text or not unread:
        yield from dated(path, content, options)


def _read_pages(path: Path, options: Options) -> tuple[list[list[Box]], dict[str, list[int]]]:
    """Each page's text, and the numbers of those that couldn't be read, by cause."""
    try:
        document = pdfium.PdfDocument(read_bytes(path))
    except pdfium.PdfiumError as error:
        if "password" in str(error).lower() or "security" in str(error).lower():
            raise InputError(path, "it is encrypted; save a copy without the password") from error
        raise InputError(path, "it is damaged, or not a PDF") from error
    pages: list[list[Box]] = []
    unread: dict[str, list[int]] = {}
    size = 0
    with closing(document):
        if len(document) > MAX_PAGES:
            raise InputError(path, f"it has more pages than the limit of {MAX_PAGES:,}; split it")
        for index in range(len(document)):
            boxes = []
            try:
                with closing(document[index]) as page:
                    boxes = text_boxes(path, page)
                    if is_scan(page, boxes):
                        ocr.require(path, options)
                        boxes = ocr.recognise(path, *picture(page))[0] or boxes
            except pdfium.PdfiumError:
                unread.setdefault("it is damaged", []).append(index + 1)
            except InputError as error:
                unread.setdefault(error.cause, []).append(index + 1)
            pages.append(boxes)
            if (size := size + sum(len(box.text) for box in boxes)) > MAX_DOCUMENT_CHARACTERS:
                raise InputError(
                    path, f"the text is over the limit of {MAX_DOCUMENT_CHARACTERS:,} characters; split it"
                )
    return pages, unread
