"""How well and how fast referents are linked, beside the baseline of joining equal names.

    python benchmarks/linking.py --data DATA                    # on the labelled entities and facts
    python benchmarks/linking.py --data DATA --kb labelled.kb   # on what the reader made of the same texts
    python benchmarks/linking.py --time --kb news.kb            # CPU time alone, on any knowledge base

Train and dev are linked together. An appearance is a labelled person or organisation in one document's facts.
Precision is the share of its entity's other appearances that are truly it, and recall the share of its true other
appearances that its entity holds, each averaged over the appearances that have any.
"""

import argparse
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from factwell.linking import link
from factwell.linking.nodes import READER
from factwell.records import Argument, Claim, Reading, Referent, Span
from factwell.schema import Schema, values
from factwell.schema.names import fold
from factwell.store import Store
from factwell.tables import read_json_lines

Labelled = dict[str, Any]
Ids = dict[str, tuple[str, ...]]


def labelled(data: Path) -> list[Labelled]:
    return [row for part in ("train", "dev") for _, row in read_json_lines(data / "labelled" / f"{part}.jsonl.gz")]


def gold_reading(document: Labelled, schema: Schema) -> Reading:
    """What a faultless reader would give. Identities are left out."""
    indices = {entity["id"]: index for index, entity in enumerate(document["entities"])}
    referents = tuple(
        Referent(e["type"], tuple(sorted(e["names"], key=len, reverse=True)), tuple(Span(*m) for m in e["mentions"]))
        for e in document["entities"]
    )
    sentences = tuple(Span(*sentence) for sentence in document["sentences"])

    def argument(end: dict[str, Any], value_type: str | None) -> Argument:
        value = values.normalise(value_type, end["text"], document["date"]) if value_type else None
        return Argument(end["start"], end["end"], end["text"], indices.get(end["entity"]), value)

    claims = []
    for fact in document["facts"]:
        ends = argument(fact["subject"], None), argument(fact["object"], schema[fact["relation"]].value)
        claims.append(Claim(READER, fact["relation"], *ends, sentences[fact["sentence"]], "", 1.0))
    return Reading(document["id"], document["id"], document["date"], sentences, referents, tuple(claims))


def stored_readings(path: Path) -> list[Reading]:
    """Under their documents' ids: the store knows a reading by its fingerprint."""
    store = Store(path)
    readings = {reading.fingerprint: reading for reading in store.readings}
    return [replace(readings[heading.fingerprint], document=heading.id) for heading in store.documents.headings()]


def appearances(documents: list[Labelled], readings: list[Reading], ids: Ids) -> Iterator[tuple[str, str, str, str]]:
    """Type, document, true identity and given id."""
    by_id = {document["id"]: document for document in documents}
    for reading in readings:
        known = {fold(name): entity for entity in by_id[reading.document]["entities"] for name in entity["names"]}
        believed = (claim for claim in reading.claims if claim.source == READER and claim.score >= 0.3)
        claimed = {end.referent for claim in believed for end in (claim.subject, claim.object)}
        for index, referent in enumerate(reading.referents):
            if index in claimed and (entity := known.get(fold(referent.name))):
                yield entity["type"], reading.document, entity["identity"], ids[reading.document][index]


def accuracy(pairs: list[tuple[str, str]]) -> tuple[float, float, float]:
    both, true, given = Counter(pairs), Counter(t for t, _ in pairs), Counter(g for _, g in pairs)
    precisions = [(both[t, g] - 1) / (given[g] - 1) for t, g in pairs if given[g] > 1]
    recalls = [(both[t, g] - 1) / (true[t] - 1) for t, g in pairs if true[t] > 1]
    precision, recall = (sum(shares) / max(len(shares), 1) for shares in (precisions, recalls))
    return precision, recall, 2 * precision * recall / (precision + recall or 1)


def report(method: str, documents: list[Labelled], readings: list[Reading], ids: Ids) -> None:
    given = {(kind, document, true): own for kind, document, true, own in appearances(documents, readings, ids)}
    for wanted in ("PER", "ORG"):
        scores = accuracy([(true, own) for (kind, _, true), own in given.items() if kind == wanted])
        print("{:12} {}  P {:.3f}  R {:.3f}  F1 {:.3f}".format(method, wanted, *scores))


def equal_names(readings: list[Reading]) -> Ids:
    return {r.document: tuple(f"{ref.type} {fold(ref.name)}" for ref in r.referents) for r in readings}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, help="the folder that holds labelled/")
    parser.add_argument("--kb", type=Path, help="a knowledge base whose readings to link")
    parser.add_argument("--time", action="store_true", help="measure time alone, so that no labels are needed")
    options = parser.parse_args()
    if not (options.kb if options.time else options.data):
        parser.error("give --data, or --time with --kb")
    schema = Schema.builtin()
    documents = [] if options.time else labelled(options.data)
    readings = stored_readings(options.kb) if options.kb else [gold_reading(d, schema) for d in documents]
    print(f"{len(readings):,} documents, {sum(len(reading.referents) for reading in readings):,} referents")
    for method, run in (
        ("factwell", lambda: link(readings, schema).ids),
        ("equal names", lambda: equal_names(readings)),
    ):
        start = time.process_time()
        ids = run()
        seconds = time.process_time() - start
        print(
            f"{method:12} {len({own for found in ids.values() for own in found}):,} entities in {seconds:.2f} s of CPU"
        )
        if documents:
            report(method, documents, readings, ids)


if __name__ == "__main__":
    main()
