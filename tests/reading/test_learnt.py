import pytest

from factwell.reading import syntax
from factwell.reading.learnt import features, shipped_multir
from factwell.reading.learnt.pairs import Pair
from factwell.reading.learnt.sources import SHIPPED
from factwell.reading.learnt.spotting import spot
from factwell.reading.reader import Reader
from factwell.records import Argument, Document, Span


@pytest.mark.parametrize(
    ("kind", "values"),
    [
        ("date", ["2009-05-03", "1999", "2010-01-04"]),
        ("number", ["12500", "1999", "22", "1500000"]),
        ("website", ["tarn.example/about"]),
    ],
)
def test_spotting(kind, values):
    text = "On 3 May 2009, 12,500 of them (since 1999) won twenty-two and 1.5 million, tarn.example/about said Monday."
    found = spot(Document("a", text, date="2010-01-05"), Span(0, len(text)), kind)
    assert [value.value for value in found] == values


def test_only_the_full_features_have_conjunctions_and_paths():
    text = "Ada played for Lyon and Norvik."
    sentence = features.Sentence(syntax.parse([text])[0], 0)
    pair = Pair(Argument(0, 3, "Ada", 0), Argument(24, 30, "Norvik", 1), ("PER", "ORG"), 0)
    paper, full = set(features.paper_features(sentence, pair)), set(features.full_features(sentence, pair))
    assert {"between lemma: play for lyon and", "VERB word: played", "subject PER"} <= paper < full
    assert {"PER-ORG path: <nsubj play >prep for >pobj", "PER>ORG:  _ played for lyon and _ ."} <= full - paper
    assert features.wording(sentence, pair) == "SUBJECT played for OBJECT"


def test_the_shipped_model_gives_a_second_opinion():
    text = "Ada Vole (born 2 March 1968) is a Danish politician. She graduated from Yale University. It rained."
    analysis = Reader().analyse(Document("a", text))
    claims = shipped_multir().claims(analysis)
    assert {(c.relation, c.subject, c.object) for c in claims} <= {
        (c.relation, c.subject, c.object) for c in analysis.reading.claims
    }
    believed = {(claim.relation, claim.object.value or claim.object.text) for claim in claims if claim.score >= 0.5}
    assert believed >= {("date_of_birth", "1968-03-02"), ("nationality", "Danish"), ("school", "Yale University")}
    assert {claim.source for claim in claims} == {"multir"}
    assert SHIPPED.stat().st_size < 3 * 2**20
