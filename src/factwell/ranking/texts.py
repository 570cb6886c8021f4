"""Abstracts about people and objects, and other texts that name the people."""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from factwell.errors import InputError
from factwell.interchange.graphs import Triple, is_graph, local_name, read_graph
from factwell.ranking.names import name_key, split_qualifier, words_of
from factwell.tables import fold_header, plain_suffix, read_json_lines, read_lines, read_table

ABSTRACT_CHARACTERS = 3000
"""Of a longer text, only the opening is an abstract."""
WINDOW_WORDS = 20
MAX_WINDOWS = 1000
"""For each person. More add little."""

_NAME_KEYS = ("id", "name", "title", "subject", "entity")
_TEXT_KEYS = ("text", "abstract", "description")
_ABSTRACT_PREDICATES = ("abstract", "comment", "description")
_WIKI_LINK = re.compile(r"\[([^\[\]|]{1,200})\|[^\[\]]{0,200}\]")


@dataclass(frozen=True, slots=True, order=True)
class Window:
    """The words on each side of a name."""

    before: tuple[str, ...]
    after: tuple[str, ...]


def read_abstracts(path: str | Path) -> Iterator[tuple[str, str]]:
    """Each name with its text, from JSON Lines, a table, or RDF such as DBpedia's abstracts."""
    if is_graph(path):
        for item in read_graph(path):
            if isinstance(item, Triple) and item.is_literal and local_name(item.predicate) in _ABSTRACT_PREDICATES:
                yield local_name(item.subject) or item.subject, item.object
    elif plain_suffix(path) in (".csv", ".tsv"):
        synonyms = {"id": _NAME_KEYS, "text": _TEXT_KEYS}
        for row in read_table(path, ["id", "text"], synonyms=synonyms, headerless=True):
            yield row["id"], row["text"]
    else:
        for line, record in read_json_lines(path):
            yield _field(path, line, record, _NAME_KEYS), _field(path, line, record, _TEXT_KEYS)


def read_texts(path: str | Path) -> Iterator[str]:
    """Each text of JSON Lines or a table, or each line of any other file. `[Ada_Vole|she]` is read as `Ada Vole`."""
    suffix = plain_suffix(path)
    if suffix in (".jsonl", ".json", ".ndjson"):
        return (_field(path, line, record, _TEXT_KEYS) for line, record in read_json_lines(path))
    if suffix in (".csv", ".tsv"):
        return (row["text"] for row in read_table(path, ["text"], synonyms={"text": _TEXT_KEYS}))
    return (_WIKI_LINK.sub(lambda link: split_qualifier(link[1])[0], line) for _, line in read_lines(path))


def index_abstracts(abstracts: Iterable[tuple[str, str]]) -> dict[str, str]:
    """By `name_key`, sorted. Of two for one name the longer is kept, so the order of files doesn't matter."""
    found: dict[str, str] = {}
    for name, text in abstracts:
        if (key := name_key(name)) and text.strip():
            found[key] = max(found.get(key, ""), text[:ABSTRACT_CHARACTERS], key=lambda text: (len(text), text))
    return dict(sorted(found.items()))


class MentionFinder:
    """Gathers the words round each full name of some people. A name with a qualifier is sought without it."""

    def __init__(self, names: Sequence[str]) -> None:
        self._people: dict[tuple[str, ...], list[int]] = defaultdict(list)
        self._lengths: dict[str, set[int]] = defaultdict(set)
        self._windows: list[set[Window]] = [set() for _ in names]
        for number, name in enumerate(names):
            bare, qualifier = split_qualifier(name)
            words = tuple(words_of(bare))
            # "Sade (singer)" needs its qualifier because the one word names something else too.
            if len(words) > bool(qualifier):
                self._people[words].append(number)
                self._lengths[words[0]].add(len(words))

    def scan(self, words: Sequence[str], about: int = -1) -> None:
        """`about` is the person whose own abstract this is, which doesn't count as a mention."""
        for start in [place for place, word in enumerate(words) if word in self._lengths]:
            for end in (start + length for length in self._lengths[words[start]] if start + length <= len(words)):
                for person in self._people.get(tuple(words[start:end]), ()):
                    if person != about:
                        before, after = words[max(start - WINDOW_WORDS, 0) : start], words[end : end + WINDOW_WORDS]
                        self._windows[person].add(Window(tuple(before), tuple(after)))
                        if len(self._windows[person]) > 2 * MAX_WINDOWS:
                            self._windows[person] = set(self.windows(person))

    def windows(self, person: int) -> list[Window]:
        """The distinct windows, or a sample of them that doesn't depend on the order of the texts."""
        return sorted(self._windows[person], key=_shuffled)[:MAX_WINDOWS]


def _shuffled(window: Window) -> tuple[int, Window]:
    return zlib.crc32(" ".join(window.before + window.after).encode()), window


def _field(path: str | Path, line: int, record: dict[str, object], keys: Sequence[str]) -> str:
    folded = {fold_header(key): value for key, value in record.items()}
    for key in keys:
        if isinstance(value := folded.get(key), str | int):
            return str(value).encode(errors="replace").decode()  # JSON can hold half of a surrogate pair
    if keys is _TEXT_KEYS and any(folded.get(key, "") is None for key in keys):
        return ""
    raise InputError(path, f'expected text under "{keys[0]}"', line)
