"""Dependency parses of single sentences, as plain records. Offsets count from the start of the sentence."""

import re
from bisect import bisect_right
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from threading import Lock
from typing import TYPE_CHECKING, NamedTuple

from factwell.errors import ModelError
from factwell.reading.syntax_model import locate

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

_REMEMBERED_SENTENCES = 4096
_BATCH = 64
_MOST_STRINGS = 400_000
"""spaCy keeps every word that it meets, so the pipeline is loaded afresh at this many."""
_WORD = re.compile(r"\S+")

_recent: "OrderedDict[str, Parse]" = OrderedDict()
_lock = Lock()


class Token(NamedTuple):
    start: int
    end: int
    text: str
    lemma: str
    """In lower case."""
    pos: str
    """The universal part of speech: NOUN, VERB..."""
    tag: str
    """The Penn Treebank tag: NNS, VBD..."""
    dep: str
    head: int
    """The index of its head; its own index for the root."""


@dataclass(frozen=True, slots=True)
class Parse:
    tokens: tuple[Token, ...]
    children: tuple[tuple[int, ...], ...]

    def within(self, start: int, end: int) -> range:
        """The indices of the tokens that overlap these characters; empty outside the sentence."""
        first = bisect_right(self.tokens, start, key=lambda token: token.end)
        return range(first, bisect_right(self.tokens, end - 1, key=lambda token: token.start))

    def head(self, start: int, end: int) -> int | None:
        """The token among these characters that is nearest the root; None outside the sentence."""
        return min(
            self.within(start, end),
            key=lambda index: (self.tokens[index].pos == "PUNCT", len(self.ancestry(index)), -index),
            default=None,
        )

    def ancestry(self, index: int) -> list[int]:
        """A token, its head, and so on to the root."""
        line = [index]
        while (head := self.tokens[line[-1]].head) != line[-1]:
            line.append(head)
        return line

    def path(self, source: int, target: int) -> list[int]:
        """The tokens from one to the other through the tree, both included."""
        up, down = self.ancestry(source), self.ancestry(target)
        while len(up) > 1 and len(down) > 1 and up[-2] == down[-2]:
            up.pop()
            down.pop()
        return up + down[-2::-1] if up[-1] == down[-1] else up + down[::-1]

    def pattern(self, source: int, target: int) -> tuple[str, ...]:
        """The path as arcs and the lemmas between them: `<nsubj`, `work`, `>prep`, `for`, `>pobj`."""
        path, steps = self.path(source, target), []
        for here, there in pairwise(path):
            rising = self.tokens[here].head == there
            steps += [f"<{self.tokens[here].dep}" if rising else f">{self.tokens[there].dep}", self.tokens[there].lemma]
        return tuple(steps[:-1])


def parse(sentences: Sequence[str]) -> list[Parse]:
    """Parse each sentence as one tree, however it is wrapped. Recent sentences aren't parsed again."""
    with _lock:
        parses = {sentence: _recent[sentence] for sentence in sentences if sentence in _recent}
        if new := [sentence for sentence in dict.fromkeys(sentences) if sentence not in parses]:
            if len(_pipeline().vocab.strings) > _MOST_STRINGS:
                _pipeline.cache_clear()
            docs = _pipeline().pipe(map(_tokenise, new), batch_size=_BATCH)
            parses.update((sentence, _record(sentence, doc)) for sentence, doc in zip(new, docs, strict=True))
        for sentence, parsed in parses.items():
            _recent[sentence] = parsed
            _recent.move_to_end(sentence)
        while len(_recent) > max(_REMEMBERED_SENTENCES, len(parses)):
            _recent.popitem(last=False)
    return [parses[sentence] for sentence in sentences]


@cache
def _pipeline() -> "Language":
    import spacy
    from thinc.api import use_ops

    folder = locate()
    try:
        with use_ops("numpy", use_blis=False):  # NumPy's own BLAS parses about a third faster
            return spacy.load(folder, exclude=["ner", "senter"])
    except (OSError, ValueError) as error:
        raise ModelError(f"spaCy's English pipeline is damaged. Delete {folder} to have it fetched again.") from error


def _tokenise(sentence: str) -> "Doc":
    # One character for one, so that offsets hold. spaCy can't encode a lone surrogate.
    text = " ".join(_WORD.findall(sentence)).encode(errors="replace").decode().replace("’", "'")
    if text.isupper() and len(text.lower()) == len(text):
        text = text.lower()  # the tagger takes any word in capitals for a name
    doc = _pipeline().make_doc(text)
    for token in doc:
        token.is_sent_start = token.i == 0
    return doc


def _record(sentence: str, doc: "Doc") -> Parse:
    words = _WORD.finditer(sentence)
    tokens: list[Token] = []
    children: list[list[int]] = [[] for _ in doc]
    start = word_end = 0
    for token in doc:
        if start >= word_end:
            start, word_end = next(words).span()
        end, head = start + len(token), token.head.i
        tokens.append(
            Token(start, end, sentence[start:end], token.lemma_.lower(), token.pos_, token.tag_, token.dep_, head)
        )
        if head != token.i:
            children[head].append(token.i)
        start = end
    return Parse(tuple(tokens), tuple(map(tuple, children)))
