"""The order in which a page is read."""

from bisect import bisect
from collections import Counter
from itertools import pairwise
from statistics import median

from factwell.documents.layout.boxes import Box, body_size, line_of, rows_of

_MAX_DEPTH = 5
_CANDIDATES = 6
_NARROWEST_EMS = 7


def columns_of(page: list[Box]) -> list[list[Box]]:
    """The page's columns in reading order, each as its lines. What spans several columns is one of its own."""
    columns = _cut([box for box in page if not box.turned], _MAX_DEPTH)
    lines = [[line_of(row) for row in rows_of(column)] for column in columns if column]
    return lines + [[box] for box in page if box.turned]


def _cut(boxes: list[Box], depth: int) -> list[list[Box]]:
    """Cut at the gutter that parts the most text, then look for more gutters in each piece."""
    if depth == 0 or len(boxes) < 4:
        return [boxes]
    em, leftmost = body_size(boxes), min(box.left for box in boxes)
    starts: dict[int, float] = {}
    weight: Counter[int] = Counter()
    for box in boxes:
        if box.left > leftmost + _NARROWEST_EMS * em:
            place = round(box.left / em)
            starts[place] = min(starts.get(place, box.left), box.left)
            weight[place] += len(box.text)
    cuts = (_cut_at(boxes, starts[place] - 0.3 * em, em) for place, _ in weight.most_common(_CANDIDATES))
    parted, pieces = max(cuts, key=lambda cut: cut[0], default=(0, []))
    return [column for piece in pieces for column in _cut(piece, depth - 1)] if parted else [boxes]


def _cut_at(boxes: list[Box], gutter: float, em: float) -> tuple[int, list[list[Box]]]:
    """How many boxes lie in columns on either side of this gutter, and the pieces that the page then falls into."""
    tops: list[float] = []
    crossed: list[bool] = []
    for row in rows_of(boxes):
        # A line that overflows its column has the next column's line beside it.
        crosses = any(box.left < gutter < box.right for box in row) and not any(
            0 <= box.left - gutter < em for box in row
        )
        if not crossed or crosses != crossed[-1]:
            tops.append(min(box.baseline for box in row))
            crossed.append(crosses)
    bands: list[list[Box]] = [[] for _ in tops]
    for box in boxes:
        bands[bisect(tops, box.baseline) - 1].append(box)

    parted = 0
    pieces: list[list[Box]] = [[]]
    for band, crosses in zip(bands, crossed, strict=True):
        above, band = (band, []) if crosses else _split_off_above(band, gutter, em)
        pieces[-1] += above
        for section in _sections(band, gutter):
            left, right = [box for box in section if box.left < gutter], [box for box in section if box.left >= gutter]
            if _are_columns(left, right, _drawn_by_column(section, gutter), em):
                pieces += [left, right, []]
                parted += len(section)
            else:
                pieces[-1] += section
    return parted, pieces


def _drawn_by_column(band: list[Box], gutter: float) -> bool:
    on_left = [box.left < gutter for box in band]
    switches = sum(side != next_side for side, next_side in pairwise(on_left))
    return switches <= max(1, min(sum(on_left), len(band) - sum(on_left)) // 2)


def _sections(band: list[Box], gutter: float) -> list[list[Box]]:
    """Columns start afresh under a heading too short to cross the gutter. Only the order of drawing shows it."""
    if not band or not _drawn_by_column(band, gutter):
        return [band]
    sections, bottom = [band[:1]], band[0].baseline
    for last, box in pairwise(band):
        if box.left < gutter <= last.left and box.baseline > bottom + box.size:
            sections.append([])
        sections[-1].append(box)
        bottom = max(bottom, box.baseline)
    return sections


def _split_off_above(band: list[Box], gutter: float, em: float) -> tuple[list[Box], list[Box]]:
    """A row that stands clear above both columns, such as a header or a line of authors, belongs to neither."""
    rows = rows_of(band)
    if len(rows) > 2 and rows[0][-1].left >= gutter and rows[1][0].baseline - rows[0][0].baseline > 2.5 * em:
        return rows[0], [box for box in band if box.baseline > max(top.baseline for top in rows[0])]
    return [], band


def _are_columns(left: list[Box], right: list[Box], drawn_apart: bool, em: float) -> bool:
    """Prose on both sides, or on one if the sides were drawn one after the other. Otherwise it is a table."""
    if not left or not right:
        return False
    prose = [_is_prose(side, em) for side in (left, right)]
    rows = rows_of(left)
    last_line_alone = prose[0] and len(rows) > 2 and len(right) == 1 and right[0].baseline < rows[0][0].baseline + em
    return all(prose) or (any(prose) and drawn_apart) or last_line_alone


def _is_prose(side: list[Box], em: float) -> bool:
    """Lines of several words, most of which run on into the next."""
    lines = [line_of(row) for row in rows_of(side)]
    if len(lines) < 2 or median(line.width for line in lines) < _NARROWEST_EMS * em:
        return False
    running_on = sum(line.text[:1].islower() for line in lines[1:])
    return median(line.text.count(" ") for line in lines) >= 2 and running_on * 4 >= len(lines) - 1
