"""All that is known about the people to be scored: graphs, abstracts, other texts and a knowledge base's facts."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Self

from factwell.errors import FactwellError, InputError, NotFoundError
from factwell.facts import Entity, Fact
from factwell.ranking.derivation import PROFESSION
from factwell.ranking.graph import Graph
from factwell.ranking.graph_files import Triple
from factwell.ranking.names import words_of
from factwell.ranking.pertinence import Activity, Pertinence
from factwell.ranking.texts import index_abstracts, read_abstracts, read_texts
from factwell.tables import open_bytes

Paths = str | Path | Iterable[str | Path]

_DOCUMENTS = "make a knowledge base of documents with `factwell build`, and give that with --kb"
_NOT_TEXT = {
    b"SQLite format 3\0": "it is a database; give a knowledge base with --kb",
    b"%PDF-": f"it is a PDF; {_DOCUMENTS}",
    b"PK\x03\x04": f"it is a zip or an Office file; save a table as CSV, or {_DOCUMENTS}",
}


class RankingEvidence:
    """Evidence for one type-like relation. Use it in a `with` block: its graph lives in a temporary folder."""

    def __init__(
        self,
        relation: str,
        graphs: Paths = (),
        abstracts: Paths = (),
        texts: Paths = (),
        facts: Iterable[Fact] = (),
        predicates: Sequence[str] = (),
    ) -> None:
        """`predicates` are the graphs' own names for the relation, where they aren't the usual ones."""
        if not all(name.strip() for name in (relation, *predicates)):
            raise FactwellError("The name of a relation or predicate can't be empty.")
        self.relation, self.predicates = relation, tuple(predicates)
        accepted = [fact for fact in facts if fact.accepted]
        graph_files, abstract_files, self._text_files = map(_checked, (graphs, abstracts, texts))
        # They are streamed later, but a bad one should fail before the graphs load. A pipe can be read only once.
        for path in self._text_files:
            if not path.is_fifo():
                next(read_texts(path), None)
        self._quotes = sorted({evidence.quote for fact in accepted for evidence in fact.evidence})
        self.abstracts = index_abstracts(_accounts(accepted))
        self.abstracts |= index_abstracts(chain.from_iterable(map(read_abstracts, abstract_files)))
        self.abstracts = dict(sorted(self.abstracts.items()))
        self.graph = Graph(relation, graph_files, _triples(accepted, relation), predicates)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.graph.close()

    @property
    def kinds(self) -> list[str]:
        """Which kinds of evidence there are."""
        present = {"graph": self.graph.size, "abstracts": self.abstracts, "texts": self._text_files or self._quotes}
        return [kind for kind, given in present.items() if given]

    @property
    def notes(self) -> list[str]:
        """What the user should know about how the files were read."""
        notes = list(self.graph.notes)
        if self.graph.size and not self.graph.objects:
            notes.append(f"No triple has the predicate {self.relation!r}. Give the graph's own name with --predicate.")
        if not self.kinds:
            notes.append("There is no evidence to go on. Give --graph, --abstracts, --texts or --kb.")
        return notes

    @cached_property
    def pertinence(self) -> Pertinence:
        return Pertinence(self.graph)

    @cached_property
    def abstract_words(self) -> dict[str, list[str]]:
        return {name: list(map(sys.intern, words_of(text))) for name, text in self.abstracts.items()}

    def activities(self, name: str, k: int = 5, by: str = "combined") -> list[Activity]:
        """The `k` predicates that best mark the people who have this object: by popularity, focus or both."""
        (number,) = self.graph.object_numbers([name])
        if number < 0:
            close = get_close_matches(name, self.graph.object_names)
            hint = f" Did you mean {' or '.join(map(repr, close))}?" if close else ""
            raise NotFoundError(f"Nobody in the graphs has the {self.relation} {name!r}.{hint}")
        return self.pertinence.top(number, k, by)

    def texts(self) -> Iterator[str]:
        return chain(self._quotes, *map(read_texts, self._text_files))


def _checked(given: Paths) -> list[Path]:
    """Any bytes pass for lines of text, so what is plainly something else is refused here."""
    paths = [Path(given)] if isinstance(given, str | Path) else list(map(Path, given))
    for path in paths:
        if path.is_dir():
            raise InputError(path, f"it is a folder; name its files, or {_DOCUMENTS}")
        if path.is_file():
            with open_bytes(path) as stream:
                head = stream.read(16)
            if cause := next((cause for magic, cause in _NOT_TEXT.items() if head.startswith(magic)), None):
                raise InputError(path, cause)
    return paths


def _triples(facts: Iterable[Fact], relation: str) -> Iterator[Triple]:
    """A title is one of a person's professions too, where those are what is ranked."""
    for fact in facts:
        predicate = PROFESSION if (fact.relation, relation) == ("title", PROFESSION) else fact.relation
        yield fact.subject.name, predicate, fact.object.name if isinstance(fact.object, Entity) else fact.object.value


def _accounts(facts: Iterable[Fact]) -> Iterator[tuple[str, str]]:
    """For want of an abstract: the sentences that state facts about a subject, those early in a document first."""
    sentences: dict[str, set[tuple[int, str]]] = defaultdict(set)
    for fact in facts:
        sentences[fact.subject.name].update((evidence.start, evidence.quote) for evidence in fact.evidence)
    for name, found in sentences.items():
        yield name, " ".join(dict.fromkeys(quote for _, quote in sorted(found)))
