"""CSV and TSV: a `text` column, and optionally `id`, `title` and `date`."""

from collections.abc import Iterator
from pathlib import Path

from factwell.documents.contract import Content, Options
from factwell.documents.rows import TEXT_NAMES, with_dates
from factwell.errors import InputError
from factwell.tables import scan_table

_SYNONYMS = {
    "text": (*TEXT_NAMES[1:], "article"),
    "id": ("document id", "doc id", "article id"),
    "title": ("headline",),
    "date": ("published", "date published", "published at", "publication date", "publish date", "pub date"),
}


def read(path: Path, options: Options) -> Iterator[Content | InputError]:
    return with_dates(path, lambda: _records(path, options), options)


def _records(path: Path, options: Options) -> Iterator[Content | InputError]:
    optional = ["id", "title", "date"]
    for row in scan_table(path, ["text"], optional, synonyms=_SYNONYMS, verbatim=["text"], legacy=options.encoding):
        if isinstance(row, InputError):
            yield row
        else:
            yield Content(row["text"], row.get("title"), row.get("date"), row.get("id"), row.line)
