"""TAC's tab-separated files, which have no header and no quoting."""

import io
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from factwell.decoding import open_bytes, read_lines
from factwell.errors import InputError

MAX_LINE_CHARACTERS = 100_000

_Record = TypeVar("_Record")


def read_rows(path: str | Path, parse: Callable[[list[str]], _Record]) -> Iterator[_Record]:
    """Parse each line that is neither blank nor a comment. A ValueError gains the file and line."""
    for number, line in _lines(path):
        if len(line) > MAX_LINE_CHARACTERS:
            raise InputError(path, f"the line is over {MAX_LINE_CHARACTERS:,} characters long", number)
        line = line.removeprefix("\ufeff").rstrip("\r\n")
        if line.strip(" \t\x1a") and not line.lstrip().startswith("#"):
            try:
                yield parse(line.split("\t"))
            except ValueError as error:
                cure = "; TAC files have no quoting" if line.startswith('"') else ""
                raise InputError(path, f"{error}{cure}", number) from None


def _lines(path: str | Path) -> Iterator[tuple[int, str]]:
    with open_bytes(path) as stream:
        if b"\0" not in stream.peek(8)[:8]:
            # Real runs hold stray bytes. The scorers compare bytes, so those must survive a round trip.
            text = io.TextIOWrapper(stream, "utf-8", "surrogateescape")
            yield from enumerate(iter(lambda: text.readline(MAX_LINE_CHARACTERS + 1), ""), 1)
            return
    yield from read_lines(path)


def trimmed(cells: list[str]) -> list[str]:
    """Without the empty cells that a spreadsheet leaves at the end."""
    width = len(cells)
    while width and not cells[width - 1].strip():
        width -= 1
    return cells[:width]


def encode(text: str) -> bytes:
    """The bytes that some text was read from."""
    return text.encode("utf-8", "surrogateescape")
