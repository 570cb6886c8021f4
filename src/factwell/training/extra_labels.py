"""Read `extra_labels.jsonl.gz`: model-made labels for documents or their openings, as offsets alone.

A line is {"file", "id", "end", "checksum", "entities": [[type, [[start, end], …]], …], "facts": [[relation,
subject, object], …]}. The end of a fact is [entity number or null, start, end].
"""

import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from factwell.errors import InputError
from factwell.labelled import LabelledDocument, LabelledEnd, LabelledEntity, LabelledFact
from factwell.records import Span
from factwell.tables import read_json_lines

LABELS = Path(__file__).parent / "extra_labels.jsonl.gz"


def read_extra(data: Path, labels: Path = LABELS) -> Iterator[LabelledDocument]:
    """Join the labels with their texts, which are in files under `data`."""
    wanted = {(record["file"], record["id"]): record for _, record in read_json_lines(labels)}
    for file in sorted({file for file, _ in wanted}):
        for line, document in read_json_lines(data / file):
            if record := wanted.get((file, document["id"])):
                text = document["text"][: record["end"]]
                if zlib.crc32(text.encode()) != record["checksum"]:
                    raise InputError(data / file, "this isn't the text that was labelled", line)
                yield _document(text, record)


def _document(text: str, record: dict[str, Any]) -> LabelledDocument:
    def end(entity: int | None, start: int, stop: int) -> LabelledEnd:
        return LabelledEnd(None if entity is None else str(entity), text[start:stop], Span(start, stop))

    entities = tuple(
        LabelledEntity(str(number), kind, tuple({text[a:b]: None for a, b in spans}), tuple(Span(*s) for s in spans))
        for number, (kind, spans) in enumerate(record["entities"])
    )
    facts = tuple(LabelledFact(relation, end(*subject), end(*filler)) for relation, subject, filler in record["facts"])
    return LabelledDocument(record["id"], text, entities, facts)
