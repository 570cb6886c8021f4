"""Scans saved as pictures."""

from collections.abc import Iterator
from pathlib import Path

from factwell.decoding import read_bytes
from factwell.documents import ocr
from factwell.documents.contract import Content, Options
from factwell.documents.layout import lay_out
from factwell.documents.prose import dated
from factwell.errors import InputError

_MAGIC = (b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff", b"II*\0", b"MM\0*")


def read(path: Path, options: Options) -> Iterator[Content | InputError]:
    data = read_bytes(path)
    # Tesseract takes what isn't a picture for a list of other files to open.
    if not data.startswith(_MAGIC) or len(data) < 64:
        raise InputError(path, "it is not a PNG, JPEG or TIFF picture")
    ocr.require(path, options)
    yield from dated(path, lay_out(ocr.recognise(path, data)), options)
