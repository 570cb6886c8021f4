import re

from factwell.interchange.known_facts import Known, KnownFact
from factwell.learning.alignment import Aligner
from factwell.learning.bags import LARGEST_BAG, collect
from factwell.learning.corpus import Sketch
from factwell.reading.learnt.pairs import Context, find_pairs
from factwell.reading.sentences import split_sentences
from factwell.records import Argument, Document, Reading, Referent, Span
from factwell.schema import Schema

SCHEMA = Schema.builtin()


def context(text, *entities):
    """Each entity is a type, then its names and pronouns."""
    referents, mentions = [], []
    for number, (kind, *words) in enumerate(entities):
        found = list(re.finditer(rf"\b(?:{'|'.join(words)})\b", text))
        named = tuple(Span(*match.span()) for match in found if match[0] != "She")
        referents.append(Referent(kind, tuple(word for word in words if word != "She"), named))
        mentions += [Argument(*match.span(), match[0], number) for match in found]
    reading = Reading("a", text, None, tuple(split_sentences(text)), tuple(referents), ())
    return Context(Document("a", text), reading, sorted(mentions, key=lambda mention: mention.start), ())


def fact(subject, relation, filler):
    return KnownFact(Known(subject, tuple(subject.split("|"))), relation, Known(filler, tuple(filler.split("|"))))


ADA = context(
    "Ada Marie Vole, a Dane, was born on 2 March 1968. She leads Tarn Inc. in Lyon. Norvik paid for it.",
    ("PER", "Ada Marie Vole", "She"),
    ("COUNTRY", "Dane"),
    ("ORG", "Tarn Inc"),
    ("CITY", "Lyon"),
    ("ORG", "Norvik"),
)


def aligned(*facts, across=False):
    pairs = find_pairs(ADA, SCHEMA, across)
    matches = Aligner(facts, SCHEMA).align(ADA, pairs)
    return {(p.subject.text, f.relation, p.object.text) for p, m in zip(pairs, matches, strict=True) for f in m.facts}


def test_facts_find_sentences_through_aliases_demonyms_pronouns_and_vaguer_dates():
    assert aligned(
        fact("Ada Vole", "nationality", "Kingdom of Denmark"),
        fact("ADA VOLE", "date_of_birth", "1968"),
        fact("Ada Vole", "date_of_death", "1969"),
        fact("Tarn Software|Tarn", "leader", "Ada Vole"),
        fact("Tarn", "headquarters", "Lyon, France"),
        fact("Tom Vole", "employer", "Tarn"),
    ) == {
        ("Ada Marie Vole", "nationality", "Dane"),
        ("Ada Marie Vole", "date_of_birth", "2 March 1968"),
        ("Tarn Inc", "leader", "She"),
        ("Tarn Inc", "headquarters", "Lyon"),
    }


def test_the_main_subject_reaches_other_sentences_only_on_request():
    known = fact("Ada Vole", "employer", "Norvik")
    assert aligned(known) == set()
    assert aligned(known, across=True) == {("She", "employer", "Norvik")}


def test_what_a_fact_implies_is_no_negative():
    pairs = find_pairs(ADA, SCHEMA, False)
    matches = Aligner([fact("Tarn", "leader", "Ada Vole")], SCHEMA).align(ADA, pairs)
    implied = [(p.subject.text, p.object.text) for p, match in zip(pairs, matches, strict=True) if match.implied]
    assert implied == [("She", "Tarn Inc")]


def test_a_large_bag_is_sampled_and_the_rest_are_negative():
    long = context(
        "Ada Vole joined Tarn. " * 400 + "Ada Vole sued Norvik.",
        ("PER", "Ada Vole"),
        ("ORG", "Tarn"),
        ("ORG", "Norvik"),
    )
    schema = Schema([SCHEMA["employer"]])
    aligner = Aligner([fact("Ada Vole", "employer", "Tarn")], schema)
    bags = collect([Sketch(long, find_pairs(long, schema, False))], aligner, "multir").bags
    sizes = dict(zip(bags.labels[:, 0].tolist(), bags.sizes.tolist(), strict=True))
    assert sizes[False] == 1 and LARGEST_BAG / 2 < sizes[True] < 2 * LARGEST_BAG


def test_an_ambiguous_known_date_is_reported():
    facts = [fact("Ada Vole", "date_of_birth", date) for date in ("02/03/1968", "24899", "25/03/1968")]
    assert Aligner(facts, SCHEMA).unreadable == facts[:2]
