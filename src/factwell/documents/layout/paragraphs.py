"""Lines to paragraphs, carried over from column to column and page to page."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise

from factwell.documents.contract import Content
from factwell.documents.hyphens import Hyphens
from factwell.documents.layout.boxes import Box
from factwell.documents.prose import clean, ends_sentence

_BULLET = re.compile(r"[•◦▪■●‣·\uf0a7\uf0b7]\s*")
_ITEM = re.compile(r"(?:[-–*]|\(?\d{1,2}[.)]|\(?[a-z]\)|\[\d+\])\s")
_UNFINISHED = re.compile(r"(?:[,\u00ad]|\w-|\b(?:a|an|and|as|at|by|for|from|in|of|on|or|the|to|with))\Z")
_NEIGHBOURS = 3
_HEADING_POINTS = 13
_MAX_INTERRUPTIONS = 8


@dataclass(frozen=True, slots=True)
class _Line:
    box: Box
    page: int
    column: int
    width: float
    """That of its column."""
    room: float
    """The unused width at its end."""
    indent: float
    justified: bool
    """Its neighbours end level with each other, so a line that falls short of them was ended on purpose."""


def join_lines(pages: list[list[list[Box]]], body_size: float) -> Content:
    """Join the lines of each column of each page."""
    lines: list[_Line] = []
    for page, columns in enumerate(pages):
        for column in columns:
            lines += _measure(column, page, len(lines))
    paragraphs = _carry_over(_paragraphs(lines, _leading(lines)))
    title = _title(paragraphs, body_size)
    if title is not None:
        paragraphs.insert(0, paragraphs.pop(title))

    hyphens = Hyphens("\n".join(line.box.text for line in lines))
    pieces: list[str] = []
    starts: list[int] = []
    offset = 0
    for paragraph in paragraphs:
        for line, after in zip(paragraph, [*paragraph[1:], None], strict=True):
            text = _BULLET.sub("", line.box.text, count=1) if _BULLET.match(line.box.text) else line.box.text
            closed = hyphens.close(text, after.box.text, " ") if after else text + "\n\n"
            starts += [offset] * (line.page + 1 - len(starts))
            if piece := clean(closed):
                pieces.append(piece + closed[len(closed.rstrip(" ")) :] if after else piece + "\n\n")
                offset += len(pieces[-1])
    text = "".join(pieces).rstrip()
    starts = [min(start, len(text)) for start in starts] + [len(text)] * (len(pages) - len(starts))
    return Content(text, None if title is None else text.partition("\n\n")[0], pages=tuple(starts))


def _measure(column: list[Box], page: int, number: int) -> list[_Line]:
    """Each line against its neighbours, since a quotation or an abstract has margins of its own."""
    lines = []
    for index, box in enumerate(column):
        near = column[max(0, index - _NEIGHBOURS) : index + _NEIGHBOURS + 1]
        room, indent = max(each.right for each in near) - box.right, box.left - min(each.left for each in near)
        justified = sum(abs(each.right - box.right - room) < 0.05 * box.size for each in near) > _NEIGHBOURS
        if clean(_BULLET.sub("", box.text)):
            lines.append(
                _Line(
                    replace(box, text=box.text.strip()),
                    page,
                    number,
                    indent + box.width + room,
                    room,
                    indent,
                    justified,
                )
            )
    return lines


def _leading(lines: list[_Line]) -> float:
    """The usual distance in ems between two lines of a sentence."""
    steps = Counter(
        round((after.box.baseline - line.box.baseline) / line.box.size, 1)
        for line, after in pairwise(lines)
        if line.column == after.column and after.box.text[0].islower()
    )
    return min(max(steps.most_common(1)[0][0], 1.1), 3.0) if steps else 1.3


def _same_type(line: _Line, other: _Line) -> bool:
    return abs(line.box.size - other.box.size) <= 0.08 * line.box.size and line.box.turned == other.box.turned


def _paragraphs(lines: list[_Line], leading: float) -> list[list[_Line]]:
    """The paragraphs within each column."""
    paragraphs = [lines[:1]] if lines else []
    for line, after in pairwise(lines):
        step = (after.box.baseline - line.box.baseline) / max(line.box.size, after.box.size)
        mid_sentence = after.box.text[0].islower() and not ends_sentence(line.box.text)
        # A name in smaller type, or a tall formula, changes the look of a line but doesn't end its sentence.
        alike = _same_type(line, after) or (mid_sentence and abs(line.box.size / after.box.size - 1) < 0.25)
        close = step < leading * (1.6 if mid_sentence else 1.25)
        if line.column == after.column and alike and close and _runs_on(line, after):
            paragraphs[-1].append(after)
        else:
            paragraphs.append([after])
    return paragraphs


def _runs_on(line: _Line, after: _Line) -> bool:
    text, following, em = line.box.text, after.box.text, line.box.size
    finished = ends_sentence(text) or text.endswith((":", ";"))
    if _BULLET.match(following) or (finished and _ITEM.match(following)):
        return False
    if _UNFINISHED.search(text[-8:]):
        return True
    if line.box.tabular or after.box.tabular:
        return False
    if following[0].islower() and not finished:
        return True
    if line.justified and line.room > em and em < _HEADING_POINTS:
        return False
    next_word = after.box.width * (len(following.split()[0]) + 1) / len(following)
    had_room = line.room > next_word + em
    if finished:
        return not had_room and after.indent < (line.indent if line.column == after.column else 0) + 0.7 * em
    centred = line.indent > em and abs(line.box.left + line.box.right - after.box.left - after.box.right) < 2 * em
    if had_room and line.room > 0.35 * line.box.width and not (centred and em > _HEADING_POINTS):
        return False
    return line.width > 10 * em  # In a column of short lines, such as an address, even the longest has ended.


def _carry_over(paragraphs: list[list[_Line]]) -> list[list[_Line]]:
    """Finish the paragraphs that a column's end cut off, past any footnotes, captions and headers in between."""
    done: list[list[_Line]] = []
    for paragraph in paragraphs:
        first = paragraph[0]
        back = 1
        while back <= min(len(done), _MAX_INTERRUPTIONS) and _interrupts(done[-back][-1], first):
            back += 1
        if back > len(done) or not _continues(done[-back], first, interrupted=back > 1):
            done.append(paragraph)
            continue
        cut_off, *between = done[-back:]
        # A footnote goes before the paragraph that it interrupted if that keeps it on its own page.
        before = [each for each in between if each[0].page == cut_off[0].page]
        cut_off += paragraph
        done[-back:] = [*before, cut_off, *between[len(before) :]]
    return done


def _interrupts(line: _Line, resumed: _Line) -> bool:
    return (line.box.turned and not resumed.box.turned) or line.box.size < 0.92 * resumed.box.size


def _continues(paragraph: list[_Line], after: _Line, interrupted: bool) -> bool:
    line = paragraph[-1]
    if line.column == after.column or not _same_type(line, after) or after.page > line.page + 2 or after.box.turned:
        return False
    if ends_sentence(line.box.text) and ((interrupted and not line.justified) or len(paragraph) == 1):
        return False
    # A sentence that ran over the lines before and hasn't ended goes on, however ragged its last line.
    ragged = len(paragraph) > 1 and not line.justified and not ends_sentence(line.box.text)
    return _runs_on(replace(line, room=0) if ragged else line, after)


def _title(paragraphs: list[list[_Line]], body_size: float) -> int | None:
    """Which of the first page's opening paragraphs is in the largest type, if that is larger than the body's."""
    opening = [paragraph for paragraph in paragraphs[:4] if paragraph[-1].page == paragraphs[0][0].page]
    sizes = [each[0].box.size if len(each) <= 4 and len(each[0].box.text) > 2 else 0 for each in opening]
    return sizes.index(max(sizes)) if sizes and max(sizes) > 1.15 * body_size else None
