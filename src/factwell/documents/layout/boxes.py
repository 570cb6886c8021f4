"""Runs of text with their places. Distances are judged in ems, the size of the type."""

import itertools
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

_GUTTER_EMS = 0.8
_CELL_GAP_EMS = 2.5


@dataclass(frozen=True, slots=True)
class Box:
    text: str
    left: float
    right: float
    baseline: float
    """Grows down the page."""
    size: float
    turned: bool = False
    """At an angle to the rest of its page."""
    tabular: bool = False
    """A row of cells, not a line of prose."""

    @property
    def width(self) -> float:
        return self.right - self.left


def body_size(boxes: Iterable[Box]) -> float:
    weight: Counter[float] = Counter()
    for box in boxes:
        weight[round(box.size, 1)] += len(box.text)
    return max(weight.most_common(1)[0][0], 1) if weight else 1


def gather(words: list[Box]) -> list[Box]:
    """Join words drawn one after another along a line, up to any gap that could be a gutter.

    A word's text begins with a space if one comes before it.
    """
    runs: list[list[Box]] = []
    after_mark = False
    for word in words:
        last = runs[-1][-1] if runs else None
        if last is None:
            runs.append([word])
            continue
        gap, rise, em = word.left - last.right, last.baseline - word.baseline, max(last.size, word.size)
        if abs(gap) < 0.3 * em and _is_note_mark(word, last):
            runs[-1][-1], after_mark = replace(last, right=word.right), True
            continue
        if len(runs[-1]) == 1 and abs(gap) < 0.5 * em and _is_note_mark(last, word):
            runs[-1] = [replace(word, left=last.left)]
        elif len(runs[-1]) == 1 and _is_drop_capital(last, word):
            runs[-1] = [replace(word, text=last.text + word.text.lstrip(), left=last.left)]
        elif abs(rise) < 0.5 * em and -em < gap < _GUTTER_EMS * em:
            touching = gap < 0.1 * em and (after_mark or abs(rise) > 0.1 * em)
            runs[-1].append(replace(word, text=word.text.lstrip()) if touching else word)
        else:
            runs.append([word])
        after_mark = False
    return [_span(run, "".join(word.text for word in run).strip()) for run in runs]


def _is_note_mark(mark: Box, word: Box) -> bool:
    """A small raised number, which would otherwise become part of the name or year beside it."""
    raised = mark.size < 0.85 * word.size and 0.2 < (word.baseline - mark.baseline) / word.size < 0.7
    return raised and not mark.text.strip(" 0123456789,*∗†‡")


def _is_drop_capital(letter: Box, word: Box) -> bool:
    alone = len(letter.text.strip()) == 1 and letter.text.isupper() and letter.size > 1.8 * word.size
    return alone and abs(word.left - letter.right) < word.size and 0 <= letter.baseline - word.baseline < letter.size


def _span(boxes: list[Box], text: str) -> Box:
    longest = max(boxes, key=lambda box: len(box.text))
    return Box(text, boxes[0].left, max(box.right for box in boxes), longest.baseline, longest.size)


def rows_of(boxes: Iterable[Box]) -> list[list[Box]]:
    """Boxes that share a baseline, from the top down and from left to right."""
    rows: list[list[Box]] = []
    for box in sorted(boxes, key=lambda box: box.baseline):
        if rows and box.baseline - rows[-1][0].baseline < 0.5 * min(box.size, rows[-1][0].size) + 1:
            rows[-1].append(box)
        else:
            rows.append([box])
    return [sorted(row, key=lambda box: box.left) for row in rows]


def line_of(row: list[Box]) -> Box:
    """A row as one line. Justified type stretches all its spaces alike, which tells it from a table's cells."""
    gaps = [(after.left - box.right) / box.size for box, after in itertools.pairwise(row)]
    stretched = len(gaps) > 1 and max(gaps) - min(gaps) < 0.3 and not any(" " in box.text for box in row)
    parts = [row[0].text]
    for box, after, gap in zip(row, row[1:], gaps, strict=False):
        is_label = len(box.text) <= 4 and not box.text.isalpha() and box is row[0]
        between_cells = gap > _CELL_GAP_EMS and not (stretched or is_label or box.text[-1:] in ".,:;")
        parts += [", " if between_cells else " " if abs(gap) > 0.12 else "", after.text]
    return replace(_span(row, "".join(parts)), tabular=", " in parts)
