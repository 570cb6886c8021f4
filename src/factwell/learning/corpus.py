"""Read documents once, on every core, and keep what learning needs of them on disk."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain, islice
from typing import Self

from factwell.building.workers import Workers
from factwell.reading.learnt.describing import Vectors, vectors_of
from factwell.reading.learnt.pairs import Context, Pair, find_pairs
from factwell.reading.reader import Reader
from factwell.records import Document
from factwell.schema import Schema

_DOCUMENTS_A_TASK = 16


@dataclass(frozen=True, slots=True)
class Sketch:
    """A document's candidate pairs, before it is known which of them will be learnt from."""

    context: Context
    pairs: list[Pair]
    vectors: Vectors | None = None


class Corpus:
    """Sketches in a nameless temporary file, to be gone through more than once. Copies of a document count once."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 - closed on exit
        self._offsets: dict[str, int] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._file.close()

    def add(self, sketch: Sketch) -> None:
        self._offsets[sketch.context.reading.fingerprint] = self._file.seek(0, 2)
        pickle.dump(sketch, self._file)

    def __len__(self) -> int:
        return len(self._offsets)

    def __iter__(self) -> Iterator[Sketch]:
        """In an order that depends only on the documents' content."""
        for _, offset in sorted(self._offsets.items()):
            self._file.seek(offset)
            yield pickle.load(self._file)


@cache
def shipped_reader() -> Reader:
    return Reader()


def sketch(document: Document, schema: Schema, with_vectors: bool) -> Sketch:
    analysis = shipped_reader().analyse(document)
    pairs = find_pairs(context := Context.of(analysis), schema, across=with_vectors)
    return Sketch(
        context, pairs, vectors_of(analysis.encoding, analysis.reading, pairs) if with_vectors and pairs else None
    )


def sketch_all(documents: Iterable[Document], schema: Schema, with_vectors: bool, workers: Workers) -> Iterator[Sketch]:
    remaining = iter(documents)
    tasks = iter(lambda: list(islice(remaining, _DOCUMENTS_A_TASK)), [])
    first = list(islice(tasks, 2))
    for sketches in workers.map(partial(_sketches, schema, with_vectors), chain(first, tasks), small=len(first) < 2):
        yield from sketches


def _sketches(schema: Schema, with_vectors: bool, documents: list[Document]) -> list[Sketch]:
    return [sketch(document, schema, with_vectors) for document in documents]
