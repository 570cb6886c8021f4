"""Running headers, footers and page numbers."""

import itertools
import re
from collections.abc import Iterator

from factwell.documents.layout.boxes import Box, rows_of
from factwell.documents.prose import ends_sentence

_PAGE_NUMBER = re.compile(
    r"[-–—\[(|\s]*(?:(?:[Pp]age|PAGE|p\.)\s*)?(?:\d{1,3}|(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3}))(?:\s*(?:of|/)\s*\d+)?[-–—\])|\s]*"
)
_MAX_ROWS = 3
_NEARBY_PAGES = 4
_APART_EMS = 1.7
_WELL_CLEAR_EMS = 2.8


def strip_margins(pages: list[list[Box]], body_size: float) -> list[list[Box]]:
    """Drop rows that stand apart at the top or bottom of a page and recur in that place, or that number it."""
    margins = [list(_margins(page, body_size)) for page in pages]
    stripped = []
    for number, page in enumerate(pages):
        around = margins[max(0, number - _NEARBY_PAGES) : number] + margins[number + 1 : number + 1 + _NEARBY_PAGES]
        nearby = [row for rows in around for row in rows]
        dropped = {id(box) for row in margins[number] if _is_furniture(row, nearby, number + 1) for box in row}
        # An overfull page leaves no gap above its number.
        last = max(page, key=lambda box: box.baseline, default=None)
        if last and last.text == str(number + 1) and any(abs(row[0].baseline - last.baseline) < 1 for row in nearby):
            dropped.add(id(last))
        stripped.append([box for box in page if id(box) not in dropped])
    return stripped


def _margins(page: list[Box], body_size: float) -> Iterator[list[Box]]:
    rows = rows_of(box for box in page if not box.turned)
    for inward in (rows, rows[::-1]):
        gaps = [abs(row[0].baseline - inner[0].baseline) for row, inner in itertools.pairwise(inward)]
        apart = [depth for depth, gap in enumerate(gaps[:_MAX_ROWS], 1) if gap > _APART_EMS * body_size]
        # Beyond the first gap lies the body, unless only the page's number was outside it.
        depth = apart[1] if len(apart) > 1 and _PAGE_NUMBER.fullmatch(_text(inward[0])) else apart[0] if apart else 0
        outer = inward[: depth or len(rows) == 1]
        # A paragraph may recur too, as in form letters, so a sentence in the body's type must stand well clear.
        clear = depth and gaps[depth - 1] > _WELL_CLEAR_EMS * body_size
        if not clear and any(row[0].size > 0.95 * body_size and ends_sentence(_text(row)) for row in outer):
            outer = [row for row in outer if _PAGE_NUMBER.fullmatch(_text(row))]
        yield from (row for row in outer if row[0].size < 1.3 * body_size)


def _text(row: list[Box]) -> str:
    return " ".join(box.text for box in row)


def _is_furniture(row: list[Box], nearby: list[list[Box]], page: int) -> bool:
    text = _text(row)
    if _PAGE_NUMBER.fullmatch(text):
        return True
    level = [other for other in nearby if abs(other[0].baseline - row[0].baseline) < row[0].size]
    if any(_repeats(text, _text(other)) for other in level):
        return True
    # A header that names its section changes from page to page, but keeps the page's number at one end.
    numbers = _end_numbers(row)
    steps = (abs(number - other) for number in numbers for each in level for other in _end_numbers(each))
    return len(row) > 1 and (page in numbers or any(0 < step <= _NEARBY_PAGES for step in steps))


def _end_numbers(row: list[Box]) -> list[int]:
    """Numbers that stand far from the rest of their row, unlike that of a note or a section."""
    if len(row) < 2:
        return []
    ends = [(row[0], row[1].left - row[0].right), (row[-1], row[-1].left - row[-2].right)]
    matches = (
        re.fullmatch(r"(?i)(?:page )?(\d{1,4})(?: of \d+)?", box.text) for box, gap in ends if gap > 4 * box.size
    )
    return [int(match[1]) for match in matches if match]


def _repeats(text: str, other: str) -> bool:
    """The same words, with at most one number that differs, as that of a page would."""
    if re.sub(r"[\d\s]+", "", text) != re.sub(r"[\d\s]+", "", other):
        return False
    numbers, others = (sorted(map(int, re.findall(r"\d{1,9}", each))) for each in (text, other))
    changed = set(numbers) ^ set(others)
    return len(changed) < 2 or (len(changed) == 2 and max(changed) - min(changed) <= _NEARBY_PAGES)
