"""Streamed CSV, TSV and JSON Lines as people and spreadsheets save them, with line numbers.

The `read_` functions raise InputError at the first bad line; the `scan_` ones yield it and go on.
"""

import csv
import json
import re
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

from factwell.decoding import MAX_LINE_CHARACTERS, open_bytes, plain_suffix, read_lines, read_text, scan_lines
from factwell.errors import InputError

__all__ = [
    "Row",
    "fold_header",
    "open_bytes",
    "plain_suffix",
    "read_json_lines",
    "read_lines",
    "read_table",
    "read_text",
    "scan_json_lines",
    "scan_table",
]

HEADER_LINES = 50
"""How far down the header may be."""
_SEPARATORS = "\t,;|"
_NO_SEPARATOR = "\x1f"
_MAX_RUNAWAY_QUOTES = 20
_DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)

_Line = tuple[int, str | InputError]
_Item = TypeVar("_Item")


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    """The line on which it starts."""
    cells: Mapping[str, str]
    """The columns asked for that the file has, by the names asked for."""
    others: Mapping[str, str] = field(default_factory=dict)
    """The remaining columns, by their own headers."""

    def __getitem__(self, column: str) -> str:
        return self.cells[column]

    def get(self, column: str) -> str | None:
        """The cell, or None if it is empty or the file has no such column."""
        return self.cells.get(column) or None


@dataclass(frozen=True, slots=True)
class _Layout:
    separator: str
    header_line: int
    headers: list[str]
    columns: dict[str, int]


def fold_header(header: str) -> str:
    """One spelling for `Document ID`, `document_id` and `documentId`."""
    return re.sub(r"[\W_]+", "", header.casefold())


def read_table(
    path: str | Path,
    required: Sequence[str],
    optional: Sequence[str] = (),
    *,
    synonyms: Mapping[str, Sequence[str]] | None = None,
    headerless: bool = False,
    verbatim: Collection[str] = (),
) -> Iterator[Row]:
    """Stream the rows of a delimited file, passing over empty ones and whatever is above the header.

    `synonyms` gives other headers for a column, best first. With `headerless`, a file may lack a header, and its
    columns are then `required` and `optional` in order. Cells are stripped, except in the `verbatim` columns.
    """
    return _raising(scan_table(path, required, optional, synonyms=synonyms, headerless=headerless, verbatim=verbatim))


def scan_table(
    path: str | Path,
    required: Sequence[str],
    optional: Sequence[str] = (),
    *,
    synonyms: Mapping[str, Sequence[str]] | None = None,
    headerless: bool = False,
    verbatim: Collection[str] = (),
    legacy: str | None = None,
) -> Iterator[Row | InputError]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
    lines = scan_lines(path, legacy)
    head = list(islice(lines, HEADER_LINES))
    separators = _SEPARATORS
    if head and (declared := _DECLARED_SEPARATOR.fullmatch(str(head[0][1]))):
        separators, head = declared[1], head[1:]
    if len(head) < HEADER_LINES - 1 and not any(str(line).strip(separators + ' "\r\n') for _, line in head):
        return
    names = {name: [name, *(synonyms or {}).get(name, ())] for name in (*required, *optional)}
    layout = _find_header(path, head, separators, names, required)
    if layout is None and headerless:
        layout = _assume_header(path, head, separators, list(names), len(required))
    if layout is None:
        wanted = ", ".join(" or ".join(names[name]) for name in required)
        raise InputError(path, f"no header in the first {HEADER_LINES} lines has the columns needed: {wanted}")

    width, columns = len(layout.headers), layout.columns
    needed = max((columns[name] for name in required), default=0) + 1
    others = {header: i for i, header in enumerate(layout.headers) if header and i not in columns.values()}
    body = (line for line in chain(head, lines) if line[0] > layout.header_line)
    for number, cells in _split(path, body, layout.separator):
        if isinstance(cells, InputError):
            yield cells
            continue
        stripped = [cell.strip() for cell in cells]
        if layout.header_line and stripped == layout.headers:  # Files joined end to end repeat it.
            continue
        if len(cells) < needed or any(stripped[width:]):
            cure = "put quotes round a cell that holds the separator" if len(cells) > width else "fill in the rest"
            expected = width if layout.header_line or len(cells) > width else needed
            yield InputError(path, f"expected {expected} cells but found {len(cells)}; {cure}", number)
            continue
        padding = [""] * (width - len(cells))
        cells, stripped = cells + padding, stripped + padding
        yield Row(
            number,
            {name: (cells if name in verbatim else stripped)[i] for name, i in columns.items()},
            {header: stripped[i] for header, i in others.items()},
        )


def _find_header(
    path: str | Path, head: list[_Line], separators: str, names: Mapping[str, Sequence[str]], required: Sequence[str]
) -> _Layout | None:
    """The line and separator that give the most of the wanted columns."""
    found = []
    for separator in separators:
        for line in head:
            for number, cells in _split(path, [line], separator):
                if isinstance(cells, InputError):
                    continue
                folded = [fold_header(cell) for cell in cells]
                columns: dict[str, int] = {}
                for name, spellings in names.items():
                    places = (folded.index(word) for word in map(fold_header, spellings) if word in folded)
                    if (place := next((i for i in places if i not in columns.values()), None)) is not None:
                        columns[name] = place
                if columns and all(name in columns for name in required):
                    headers = [cell.strip() for cell in cells]
                    found.append(_Layout(separator if len(cells) > 1 else _NO_SEPARATOR, number, headers, columns))
    best = max(found, key=lambda layout: (len(layout.columns), -layout.header_line, len(layout.headers)), default=None)
    if best is not None:
        folded = [fold_header(header) for header in best.headers]
        for place in best.columns.values():
            if folded.count(folded[place]) > 1:
                raise InputError(path, f"two columns are called {best.headers[place]!r}; rename one", best.header_line)
    return best


def _assume_header(path: str | Path, head: list[_Line], separators: str, names: list[str], needed: int) -> _Layout:
    """The separator that cuts the most lines into enough cells; a tab wins a tie."""
    fits: Counter[str] = Counter(dict.fromkeys(separators, 0))
    for separator in separators:
        for _, cells in _split(path, head, separator):
            fits[separator] += isinstance(cells, list) and len(cells) >= max(needed, 2)
    separator = fits.most_common(1)[0][0] if len(names) > 1 else _NO_SEPARATOR
    return _Layout(separator, 0, names, {name: i for i, name in enumerate(names)})


def _split(path: str | Path, lines: Iterable[_Line], separator: str) -> Iterator[tuple[int, list[str] | InputError]]:
    """Cut lines into rows that aren't empty. A stray quote costs its own line, not those that it swallows."""
    source = iter(lines)
    again: deque[_Line] = deque()
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        while item := again.popleft() if again else next(source, None):
            number, line = item
            if isinstance(line, InputError):
                raise line
            taken.append((number, line))
            yield line

    runaways = 0
    while True:
        try:
            for cells in csv.reader(feed(), delimiter=separator, strict=True, skipinitialspace=separator in ",;|"):
                if any(cell.strip() for cell in cells):
                    yield taken[0][0], cells
                taken.clear()
            return
        except InputError as error:
            if error.line is None:
                raise
            yield error.line, error
        except csv.Error:
            number, line = taken[0]
            fault = InputError(path, 'a quote is unclosed or misplaced; inside quotes, write one as ""', number)
            runaways += len(taken) > HEADER_LINES
            if runaways > _MAX_RUNAWAY_QUOTES:  # Going back each time would take quadratic time.
                raise fault from None
            again.extendleft(reversed(taken[1:]))
            # Programs write tab-separated files with no quoting, so a cell may well begin with a quote.
            yield number, line.rstrip("\r\n").split(separator) if separator in ("\t", _NO_SEPARATOR) else fault
        taken.clear()


def read_json_lines(path: str | Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """Stream each object with its line number. One array of objects, or indented objects, will also do."""
    return _raising(scan_json_lines(path))


def scan_json_lines(path: str | Path, legacy: str | None = None) -> Iterator[tuple[int, dict[str, Any]] | InputError]:
    lines = (
        line for line in scan_lines(path, legacy) if isinstance(line[1], InputError) or line[1].strip(" \t\r\n\x1a")
    )
    first = next(lines, None)
    if first is None:
        return
    opening = str(first[1]).strip()
    if opening == "{" or re.match(r"\[\s*(\{|\]|$)", opening):
        yield from _scan_json(path, chain([first], lines))
        return
    for number, line in chain([first], lines):
        if isinstance(line, InputError):
            yield line
            continue
        try:
            yield _json_object(path, number, json.loads(line.strip().removesuffix(","), strict=False))
        except (ValueError, RecursionError) as error:
            yield _json_fault(path, number, error)


def _scan_json(path: str | Path, lines: Iterable[_Line]) -> Iterator[tuple[int, dict[str, Any]] | InputError]:
    """Objects that don't keep to a line each, which means holding the whole text."""
    parts, size, last = [], 0, 0
    for number, line in lines:
        if isinstance(line, InputError) or (size := size + len(line)) > 4 * MAX_LINE_CHARACTERS:
            raise InputError(path, "it is too large to read as one JSON value; write one object a line", number)
        parts += ["\n" * (number - last - 1), line.rstrip("\r\n"), "\n"]
        last = number
    text, between, decoder = "".join(parts), re.compile(r"[\s,\[\]]*"), json.JSONDecoder(strict=False)
    number, counted, end = 1, 0, 0
    while (gap := between.match(text, end)) and (start := gap.end()) < len(text):
        number, counted = number + text.count("\n", counted, start), start
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise _json_fault(path, getattr(error, "lineno", number), error) from None
        yield _json_object(path, number, value)


def _json_object(path: str | Path, number: int, value: Any) -> tuple[int, dict[str, Any]] | InputError:
    return (number, value) if isinstance(value, dict) else InputError(path, "expected a JSON object: {…}", number)


def _json_fault(path: str | Path, number: int, error: Exception) -> InputError:
    if isinstance(error, json.JSONDecodeError):
        return InputError(path, f"not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}", number)
    return InputError(path, "the JSON is nested too deeply or holds too long a number", number)


def _raising(items: Iterable[_Item | InputError]) -> Iterator[_Item]:
    for item in items:
        if isinstance(item, InputError):
            raise item
        yield item
