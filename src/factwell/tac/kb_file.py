"""A knowledge base as a Cold Start KB file."""

import re
from collections.abc import Iterator

from factwell.knowledge_base import KnowledgeBase
from factwell.tac.assertions import all_assertions
from factwell.tac.corpus import Corpus
from factwell.tac.provenance import format_provenance
from factwell.tac.relations import TAC_TYPES
from factwell.tac.responses import check_run_id, format_confidence


def kb_lines(kb: KnowledgeBase, run_id: str = "factwell") -> Iterator[str]:
    """The file's lines, with their line ends: the run id, each document's mentions, then the slots."""
    check_run_id(run_id)
    with kb.store.database.snapshot():
        corpus = Corpus(kb)
        yield f"{run_id}\n"
        nodes: dict[str, str] = {}
        for heading in kb.store.documents.headings():
            if (source := corpus.source(heading.id)) is None:
                continue
            for entity, spans in source.mentions.items():
                if (canonical := source.canonical.get(entity)) is None:
                    continue
                if entity not in nodes:
                    nodes[entity] = f":e{len(nodes) + 1}_" + re.sub(r"\W", "_", entity, flags=re.ASCII)
                    yield _line(nodes[entity], "type", TAC_TYPES[corpus.entity(entity).type])
                for text, passage in map(source.named, spans):
                    yield _line(nodes[entity], "mention", _string(text), str(passage), "1.0")
                yield _line(nodes[entity], "canonical_mention", _string(canonical.text), str(canonical.passage), "1.0")
        for a in all_assertions(corpus):
            filler = nodes[a.object.id] if a.object else _string(a.filler.text)
            yield _line(
                nodes[a.subject.id], a.slot, filler, format_provenance(a.provenance), format_confidence(a.confidence)
            )


def _line(*cells: str) -> str:
    return "\t".join(cells) + "\n"


def _string(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
