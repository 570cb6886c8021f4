from factwell import Schema
from factwell.labelled import LabelledDocument
from factwell.training.corpus import HELD_OUT, split
from factwell.training.inline_labels import read_written


def test_the_held_out_documents_do_not_depend_on_order():
    documents = [LabelledDocument(str(number), "", (), ()) for number in range(1000)]
    reader, held_out = split(documents)
    assert len(held_out) == HELD_OUT and set(held_out).isdisjoint(reader)
    assert split(reversed(documents))[1] == held_out


def test_written_labels_fit_their_text_and_the_schema():
    schema, documents = Schema.builtin(), list(read_written())
    assert {fact.relation for document in documents for fact in document.facts} == set(schema.names)
    for document in documents:
        types = {entity.id: entity.type for entity in document.entities}
        for fact in document.facts:
            assert schema[fact.relation].allows(types[fact.subject.entity], types.get(fact.object.entity))
            assert all(document.text[slice(*end.span)] == end.text for end in (fact.subject, fact.object))
