"""Small inputs of the kinds that break extractors, each built alone."""

import json
from pathlib import Path

import pytest

from factwell import Document, Entity

CASES = [json.loads(line) for line in (Path(__file__).parent / "data" / "hard_cases.jsonl").read_bytes().splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_hard_case(base, case):
    base.build([Document(str(number), text) for number, text in enumerate(case["texts"])])
    facts = list(base.facts())
    triples = [(str(fact.subject), fact.relation, str(fact.object)) for fact in facts]
    triples += [triple[::-1] for triple in triples if base.schema[triple[1]].symmetric]

    def is_stated(pattern):
        return any(
            all(p == "*" or p.lower() in t.lower() for p, t in zip(pattern, triple, strict=True)) for triple in triples
        )

    assert [pattern for pattern in case["expect"] if not is_stated(pattern)] == []
    assert [pattern for pattern in case["forbid"] if is_stated(pattern)] == []
    entities = {end for fact in facts for end in (fact.subject, fact.object) if isinstance(end, Entity)}
    assert {word: sum(word in entity.name for entity in entities) for word in case["entities"]} == case["entities"]
