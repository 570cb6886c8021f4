"""What JSON Lines and CSV share: one document a record, with its text exactly as given."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from factwell.documents.contract import Content, Options
from factwell.documents.dates import AmbiguousDateError, DateError, column_order, parse_date
from factwell.errors import InputError

TEXT_NAMES = ("text", "body", "content", "contents", "full text", "body text", "article text")


def with_dates(
    path: Path, records: Callable[[], Iterator[Content | InputError]], options: Options
) -> Iterator[Content | InputError]:
    """Turn each record's date from how it is written to ISO. Those that can't be are reported once for the file."""

    @cache
    def day_first() -> bool | None:
        return column_order(item.date for item in records() if isinstance(item, Content) and item.date)

    def iso(stated: str) -> str | None:
        try:
            return parse_date(stated, options.day_first)
        except AmbiguousDateError:
            return parse_date(stated, day_first())

    first_fault, faults = None, 0
    for item in records():
        if isinstance(item, Content) and item.date is not None:
            try:
                item = replace(item, date=iso(item.date))
            except DateError as error:
                first_fault, faults = first_fault or (error, item.line), faults + 1
                item = replace(item, date=None)
        yield item
    if first_fault:
        others = f", as were {faults - 1:,} more" if faults > 1 else ""
        yield InputError(path, f"read without a date{others}: {first_fault[0]}", first_fault[1])
