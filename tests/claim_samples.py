"""Readings made by hand, for testing validation without the reader."""

from factwell.facts import Entity
from factwell.linking import Linking
from factwell.reading.wording import describe
from factwell.records import Argument, Claim, Document, Reading, Referent, Span
from factwell.schema import Schema, values

TYPES = {
    **dict.fromkeys(("Ada Vole", "Tom Reed", "Ben Sato"), "PER"),
    **dict.fromkeys(("Norvik", "Brightwater"), "ORG"),
    **dict.fromkeys(("Lyon", "Dayton", "Toledo"), "CITY"),
    **dict.fromkeys(("Ohio", "Greene County"), "STATE"),
    **dict.fromkeys(("France", "Denmark"), "COUNTRY"),
}


def reading(*sentences, source="reader", date=None, schema=None):
    """Each sentence is its text, then claims of the form (subject, relation, object, score)."""
    schema = schema or Schema.builtin()
    text = " ".join(sentence[0] for sentence in sentences)
    names = [name for name in TYPES if name in text]
    spans, claims, start = [], [], 0

    def argument(words, value_type=None):
        at = text.index(words, start)
        if value_type:
            return Argument(at, at + len(words), words, value=values.normalise(value_type, words, date))
        return Argument(at, at + len(words), words, names.index(words))

    for quote, *stated in sentences:
        spans.append(Span(start, start + len(quote)))
        for subject, relation, filler, score in stated:
            ends = argument(subject), argument(filler, schema[relation].value)
            claims.append(Claim(source, relation, *ends, spans[-1], quote, score))
        start += len(quote) + 1
    referents = tuple(
        Referent(
            TYPES[name], (name,), tuple(Span(i, i + len(name)) for i in range(len(text)) if text.startswith(name, i))
        )
        for name in names
    )
    fingerprint = Document("", text, date=date).fingerprint
    return Reading(fingerprint, fingerprint, date, tuple(spans), referents, tuple(describe(claims)))


def linked(readings):
    """Each name is one entity, and its own id."""
    ids = {reading.document: tuple(referent.name for referent in reading.referents) for reading in readings}
    return Linking({name: Entity(name, name, kind) for name, kind in sorted(TYPES.items())}, ids)
