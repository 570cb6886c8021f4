"""Rejoining words that were broken at the end of a line: engi-neer loses its hyphen, Lyon-based keeps it."""

import itertools
import re
from collections import Counter
from functools import cached_property

from factwell.documents.language import english_words

_LAST = re.compile(r"(?<![^\W_])([^\W_]+)([-\u2010\u00ad])\Z")
_FIRST = re.compile(r"[^\W_]+")
_WHOLE_WORD = re.compile(r"[^\W_]+(?:-[^\W_]+)*")
_PREFIXES = {"anti", "co", "ex", "multi", "neo", "non", "post", "pre", "pro", "re", "semi", "vice"}
_LONGEST_WORD = 60


class Hyphens:
    """Decides by how this text spells the word elsewhere, and failing that by a dictionary."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _spellings(self) -> Counter[str]:
        return Counter(_WHOLE_WORD.findall(self._text.lower()))

    def close(self, line: str, following: str, space: str) -> str:
        """`line` as it must end for `following` to come straight after it; `space` parts two whole words."""
        last, first = _LAST.search(line[-_LONGEST_WORD:]), _FIRST.match(following)
        if last is None or first is None:
            return line + space
        left, right = last[1], first[0]
        in_compound = line[: -len(last[0])].endswith("-") or following[first.end() :].startswith("-")
        if last[2] == "\u00ad" or self._is_one_word(left, right, in_compound):
            return line[:-1]
        return line + space if right in ("and", "or") else line  # "pre- and post-war"

    def _is_one_word(self, left: str, right: str, in_compound: bool) -> bool:
        if not (left + right).isalpha() or min(len(left), len(right)) < 2:
            return False
        head, tail = left.lower(), right.lower()
        solid, hyphenated = self._spellings[head + tail], self._spellings[f"{head}-{tail}"]
        if solid != hyphenated:
            return solid > hyphenated
        if right[0].isupper() and not (left + right).isupper():
            return left in ("Mc", "Mac")
        words = english_words()
        if head + tail in words:
            return True
        if in_compound and head in words and tail in words:  # state-of-the-art
            return False
        if right in ("and", "or") or left.isupper() != right.isupper():
            return False
        if len(tail) < 3 or tail not in words:
            return True
        if head in _PREFIXES:
            return False
        if left[0].isupper():  # Bright-water is a name, and Lyon-based is not.
            return not (tail.endswith(("ed", "born", "speaking")) or tail in ("general", "elect", "era", "style"))
        return head not in words

    def rejoin(self, paragraph: str, space: str = "\n") -> str:
        lines = [line.strip() for line in paragraph.split("\n")]
        closed = (self.close(line, following, space) for line, following in itertools.pairwise(lines))
        return "".join(closed) + lines[-1]
