from factwell import Document
from factwell.reading.encoding import Encoding
from factwell.records import Argument, Claim, Reading, Referent, Span
from factwell.validation import OutsideClaim


def test_a_claim_across_sentences_is_weighed_against_rival_relations_like_any_other(base, monkeypatch):
    document = Document("a", "Norvik makes maps. Founded in 1999.")
    name, year, sentences = Span(0, 6), Span(30, 34), (Span(0, 18), Span(19, 35))
    ends = Argument(*name, "Norvik", 0), Argument(*year, "1999", value="1999")
    claim = Claim("reader", "date_founded", *ends, sentences[1], "Founded in 1999.", 0.9)
    referents = (Referent("ORG", ("Norvik",), (name,)),)
    base.store.documents.put([document])
    base.store.readings.put([Reading("a", document.fingerprint, None, sentences, referents, (claim,))], "by hand")
    asked, relate = [], Encoding.relate
    monkeypatch.setattr(Encoding, "relate", lambda self, pairs: asked.extend(pairs) or relate(self, pairs))
    (verdict,) = base.validate([OutsideClaim("Norvik", "date_founded", "1999")])
    assert asked == [(name, year), (year, name)]
    assert verdict.accepted and verdict.evidence[0].quote == "Founded in 1999."
