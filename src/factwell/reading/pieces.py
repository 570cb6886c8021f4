"""Text as the encoder sees it: word pieces, gathered into windows, and the spans that might be mentions."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from factwell.reading.sentences import split_paragraphs
from factwell.records import Span

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]

CLS, SEP, MASK = 101, 102, 103
LONGEST_SENTENCE = 192
LONGEST_PHRASE = 8
LONGEST_SPAN = 24
# The encoder takes these for unknown words, and so for parts of names.
_PICTOGRAPH = re.compile("[\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff\ufe0f\ufffc]")


class Case(IntEnum):
    """The encoder's vocabulary is uncased, so each piece carries the case of its word."""

    SYMBOL = 0
    LOWER = 1
    CAPITAL = 2
    UPPER = 3
    DIGIT = 4


class Gap(IntEnum):
    """What comes before a piece."""

    INSIDE_WORD = 0
    NOTHING = 1
    SPACE = 2
    SENTENCE = 3
    PARAGRAPH = 4


@dataclass(frozen=True, slots=True)
class Pieces:
    """A run of word pieces, one array for each of their properties."""

    ids: Ints
    cases: Ints
    gaps: Ints
    starts: Ints
    ends: Ints
    sentences: Ints
    """The number of each piece's sentence in the document; -1 for the markers around a window."""

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def span(self) -> Span:
        return Span(int(self.starts[0]), int(self.ends[-1]))

    @property
    def shapes(self) -> Ints:
        return self.cases * len(Gap) + self.gaps

    def columns(self) -> Ints:
        return np.stack([self.ids, self.cases, self.gaps, self.starts, self.ends, self.sentences])


def split_pieces(text: str, tokenizer: Tokenizer) -> list[Pieces]:
    """Give the pieces of each sentence. One that never ends is cut into several."""
    sentences: list[Pieces] = []
    for paragraph in split_paragraphs(text):
        for index, span in enumerate(paragraph):
            rows = list(_rows(text, span, tokenizer))
            for part in _cut(rows):
                columns = np.array([(*row, len(sentences)) for row in part], dtype=np.int64).T
                columns[2, 0] = Gap.SENTENCE if index else Gap.PARAGRAPH
                sentences.append(Pieces(*columns))
    return sentences


def _rows(text: str, sentence: Span, tokenizer: Tokenizer) -> Iterator[tuple[int, ...]]:
    written = _PICTOGRAPH.sub(" ", text[sentence.start : sentence.end])
    encoding = tokenizer.encode(written, add_special_tokens=False)
    is_ascii = written.isascii()
    previous_word, previous_end, case = None, 0, Case.SYMBOL
    for piece, word, (start, end) in zip(encoding.ids, encoding.word_ids, encoding.offsets, strict=True):
        if word == previous_word:
            gap = Gap.INSIDE_WORD
        else:
            case = _case(written[start : start + 2])
            wrapped_at_hyphen = written[previous_end - 1] == "-" and written[previous_end] in "\r\n"
            gap = Gap.NOTHING if start == previous_end or wrapped_at_hyphen else Gap.SPACE
        while not is_ascii and end < len(written) and unicodedata.combining(written[end]):
            end += 1
        previous_word, previous_end = word, end
        yield piece, case, gap, sentence.start + start, sentence.start + end


def _case(opening: str) -> Case:
    if opening[0].isupper():
        return Case.UPPER if opening[1:].isupper() else Case.CAPITAL
    return Case.LOWER if opening[0].isalpha() else Case.DIGIT if opening[0].isdigit() else Case.SYMBOL


def _cut(rows: list[tuple[int, ...]]) -> Iterator[list[tuple[int, ...]]]:
    start = 0
    while len(rows) - start > LONGEST_SENTENCE:
        near_limit = range(start + LONGEST_SENTENCE, start + LONGEST_SENTENCE // 2, -1)
        # Best after punctuation, else between words.
        end = max(near_limit, key=lambda i: (rows[i][2] == Gap.SPACE, rows[i - 1][1] == Case.SYMBOL))
        yield rows[start:end]
        start = end
    if rows:
        yield rows[start:]


def join_window(sentences: Sequence[Pieces]) -> Pieces:
    opening, closing = (np.array([[piece], [0], [Gap.SPACE], [-1], [-1], [-1]], np.int64) for piece in (CLS, SEP))
    return Pieces(*np.concatenate([opening, *(sentence.columns() for sentence in sentences), closing], axis=1))


def candidate_spans(window: Pieces, first_sentence: int = 0) -> Ints:
    """Give the first and last piece of each run of whole words that might be a mention."""
    is_word = window.cases != Case.SYMBOL
    opens = np.flatnonzero(is_word & (window.gaps != Gap.INSIDE_WORD) & (window.sentences >= first_sentence))
    closes = np.append(window.gaps[1:] != Gap.INSIDE_WORD, False) & (is_word | (window.gaps == Gap.NOTHING))
    first = np.repeat(opens, LONGEST_SPAN)
    last = first + np.tile(np.arange(LONGEST_SPAN), len(opens))
    first, last = first[last < len(window)], last[last < len(window)]
    spaces = np.cumsum(window.gaps >= Gap.SPACE)
    lower_case = np.cumsum((window.cases == Case.LOWER) & (window.gaps == Gap.SPACE))
    name_like = (window.cases[first] != Case.LOWER) & (lower_case[last] - lower_case[first] <= 3)
    name_like &= window.cases[last] != Case.LOWER
    may_be_long = name_like | (spaces[last] - spaces[first] <= 1)
    keep = closes[last] & (window.sentences[first] == window.sentences[last])
    keep &= (last - first < LONGEST_PHRASE) | may_be_long
    return np.stack([first[keep], last[keep]], axis=1)
