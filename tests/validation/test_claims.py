import gzip
import json

import pytest

from factwell.errors import InputError
from factwell.validation.outside.claims import OutsideClaim, read_claims

CLAIM = OutsideClaim("Zoë Vole", "born", "1968", source="llm", confidence=0.85)
RECORD = {"subject": "Zoë Vole", "relation": "born", "object": 1968, "confidence": 0.85}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("llm.jsonl", json.dumps(RECORD).encode()),
        ("llm.jsonl.gz", gzip.compress(json.dumps(RECORD).encode())),
        ("llm.txt", json.dumps([RECORD], indent=2).encode("utf-16")),
        ("llm.json", json.dumps({"triples": [RECORD]}, indent=2).encode()),
        (
            "llm.json",
            json.dumps({"Head": {"name": "Zoë Vole"}, "predicate": "born", "tail": "1968", "score": "85%"}).encode(),
        ),
        ("llm.json", f"```json\n{json.dumps([RECORD], indent=2)}\n```\n".encode()),
        ("llm.txt", f"Here they are:\n\n```json\n{json.dumps([RECORD])}\n```\nAnything else?".encode()),
        ("llm.json", json.dumps({"entities": ["Zoë Vole"], "triples": [RECORD]}).encode()),
        ("llm.json", json.dumps({"source": "Zoë Vole", "relation": "born", "target": 1968, "score": 0.85}).encode()),
        (
            "llm.md",
            "| Subject | Relation | Object | Score |\n|---|:--|---|---|\n| Zoë Vole | born | 1968 | 0.85 |".encode(),
        ),
        ("llm.csv", "subject,relation,object,confidence\nZoë Vole,born,1968.0,0.85\n".encode()),
        ("llm.csv", "subject,relation,object,confidence\nZoë Vole,born,1968,0.85\n".encode()),
        (
            "llm.csv",
            "Our triples\r\n\r\nSubject;Predicate;Object;Confidence\r\nZoë Vole;born;1968;0,85\r\n".encode("utf-8-sig"),
        ),
    ],
)
def test_a_claim_reads_alike_however_it_is_saved(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert list(read_claims(tmp_path / name)) == [CLAIM]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"object": None}, "no object"),
        ({"object": ["a", "b"]}, "one piece of text"),
        ({"subject": "a" * 2000}, "longer than"),
        ({"confidence": "high"}, "isn't a number"),
    ],
)
def test_a_bad_claim_is_refused_by_line(tmp_path, change, cause):
    path = tmp_path / "claims.jsonl"
    path.write_text(f"{json.dumps(RECORD)}\n{json.dumps(RECORD | change)}\n")
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        list(read_claims(path))


def test_assessments_must_say_whether_a_claim_is_correct(tmp_path):
    path = tmp_path / "assessed.csv"
    path.write_text("subject,relation,object,correct\na,b,c,Yes\na,b,d,0\na,b,e,maybe\n")
    assert [claim.correct for claim in read_claims(path)] == [True, False, None]
    with pytest.raises(InputError, match="line 4"):
        list(read_claims(path, assessed=True))
