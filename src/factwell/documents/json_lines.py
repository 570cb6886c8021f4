"""JSON Lines: `text`, and optionally `id`, `title` and `date`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from factwell.documents.contract import Content, Options
from factwell.documents.rows import TEXT_NAMES, with_dates
from factwell.errors import InputError
from factwell.tables import fold_header, scan_json_lines

_TEXT_KEYS = [fold_header(name) for name in TEXT_NAMES]


def read(path: Path, options: Options) -> Iterator[Content | InputError]:
    return with_dates(path, lambda: _records(path, options), options)


def _records(path: Path, options: Options) -> Iterator[Content | InputError]:
    # Data that isn't documents, such as an export left in the folder, is one problem and not one a line.
    textless: list[int] = []
    for item in scan_json_lines(path, options.encoding):
        if isinstance(item, InputError):
            yield item
            continue
        line, record = item
        fields = {fold_header(key): value for key, value in record.items() if key[:1] != "_"} | record
        text = next((fields[key] for key in _TEXT_KEYS if key in fields), None)
        if text is None:
            textless.append(line)
            continue
        yield from _missing_text(path, textless)
        textless.clear()
        yield _content(path, line, text, fields)
    yield from _missing_text(path, textless)


def _missing_text(path: Path, lines: list[int]) -> Iterator[InputError]:
    if lines:
        others = f", nor have the next {len(lines) - 1:,} records" if len(lines) > 1 else ""
        yield InputError(path, f'it has no "text"{others}', lines[0])


def _content(path: Path, line: int, text: Any, fields: dict[str, Any]) -> Content | InputError:
    if not isinstance(text, str):
        return InputError(path, '"text" must be a string', line)
    if isinstance(fields.get("id"), list | dict | bool):
        return InputError(path, '"id" must be a string or a number', line)
    title = None if isinstance(fields.get("title"), list | dict) else _scalar(fields.get("title"))
    return Content(text, title, _scalar(fields.get("date")), _scalar(fields.get("id")), line)


def _scalar(value: Any) -> str | None:
    """Data frames write whole numbers as 7.0, and gaps as NaN."""
    if value is None or value != value:
        return None
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip() or None
