"""One row a fact, safe to open in a spreadsheet."""

import codecs
import csv
import re
from collections.abc import Iterable
from typing import BinaryIO

from factwell.facts import Fact
from factwell.interchange.exports.flat import Row, row_of
from factwell.schema import Schema

_LONGEST_CELL = 32_000
"""Excel holds 32,767 characters, and spills the rest into new rows."""
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")
# Where the list separator is a semicolon, a spreadsheet starts a cell after each one, and after each line break.
# A dash there is mostly a bullet, so it is guarded only where a function call or a DDE link follows.
_INNER_FORMULA = re.compile(r'([;\t\r\n][ "]*)(?=[=＝]|[+\-@＋－＠][^;\t\r\n]*?(?:\w\(|\|))')


def write(facts: Iterable[Fact], schema: Schema, stream: BinaryIO) -> None:
    # Without the byte order mark, Excel garbles every accent.
    table = csv.writer(codecs.getwriter("utf-8-sig")(stream))
    table.writerow(Row._fields)
    table.writerows([inert(cell) if isinstance(cell, str) else cell for cell in row_of(fact)] for fact in facts)


def inert(cell: str) -> str:
    """An apostrophe makes a spreadsheet show what it would otherwise run."""
    cell = _INNER_FORMULA.sub(r"\1'", cell[:_LONGEST_CELL] + ("…" if len(cell) > _LONGEST_CELL else ""))
    return f"'{cell}" if _FORMULA.match(cell) else cell
