import pytest
from document_samples import loaded, only_document
from hypothesis import given
from hypothesis import strategies as st
from tac_samples import FORUM, FORUM_ID, NEWSWIRE, NEWSWIRE_ID

from factwell.reading.sentences import split_sentences
from factwell.schema.names import tidy


def sentences(document):
    return [tidy(document.text[start:end]) for start, end in split_sentences(document.text)]


@pytest.mark.parametrize("name", ["a.xml", "a.sgm", "a.txt", "NYT_ENG_20130102.0001"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_offsets_are_those_of_the_raw_markup(tmp_path, name, line_end):
    raw = NEWSWIRE.replace("Tom Reed", "Tom Réed").replace("\n", line_end)
    document = only_document(tmp_path / name, f'<?xml version="1.0"?>\n{raw}'.encode())
    assert (document.id, document.date, document.title) == (NEWSWIRE_ID, "2013-01-02", "New chief for sensor maker")
    assert [document.text.index(word) for word in ("Tom Réed", "Lyon")] == [raw.index("Tom Réed"), raw.index("Lyon")]
    assert sentences(document)[:3] == [
        "New chief for sensor maker",
        "Ada Vole is the chief executive of Brightwater Systems.",
        "Ada Vole was born on 2 March 1968.",
    ]


def test_a_thread_keeps_its_authors_and_loses_its_quotations(tmp_path):
    raw = FORUM.replace("</quote>", "<quote>Inner.</quote> Outer.</quote>")
    document = only_document(tmp_path / "a.xml", raw.encode())
    assert (document.id, document.date, document.title) == (FORUM_ID, "2015-01-02", "Maps & their makers")
    assert document.text.index("vole99") == raw.index("vole99")
    assert sentences(document)[:3] == ["Maps & their makers", "vole99", "Tom Reed is married to Ada Vole."]


def test_an_unclosed_quotation_ends_with_its_post(tmp_path):
    raw = '<doc id="a"><post><quote>Lost.</post><post>Kept.</post></doc>'
    assert sentences(only_document(tmp_path / "a.xml", raw.encode())) == ["Kept."]


def test_links_and_entities_part_neither_sentences_nor_names(tmp_path):
    raw = (
        '<doc id="a">Ren&#233; of AT&amp;T met <a href="https://example.org/a">Ada</a> on &quot;Monday.&quot; So.</doc>'
    )
    document = only_document(tmp_path / "a.xml", raw.encode())
    assert [" ".join(s.replace('"', " ").split()) for s in sentences(document)] == [
        "René of AT&T met Ada on Monday.",
        "So.",
    ]


def test_older_layouts_give_their_id_and_date(tmp_path):
    raw = (
        '<DOC id="NYT_ENG_20100304.0007" type="story" >\n<TEXT>One.</TEXT>\n</DOC>\n'
        "<DOC>\n<DOCID> eng-NG-31-1-2 </DOCID>\n<DATETIME> 2008-05-06T01:02:03 </DATETIME>\n"
        '<QUOTE PREVIOUSPOST="\nEarlier.\n">\nTwo.</DOC>'
    )
    documents, problems = loaded(tmp_path / "many", raw.encode())
    assert not problems
    assert [(d.id, d.date, sentences(d)) for d in documents] == [
        ("NYT_ENG_20100304.0007", "2010-03-04", ["One."]),
        ("eng-NG-31-1-2", "2008-05-06", ["Two."]),
    ]


def test_what_is_not_read_is_reported_by_line(tmp_path):
    raw = '<DOC id="a">Open.\n<DOC id="b">Whole.</DOC>\nStray.\n<DOC>Nameless.</DOC>\n<DOC id="c">Cut'
    documents, problems = loaded(tmp_path / "a.sgm", raw.encode())
    assert [document.id for document in documents] == ["b"]
    assert [problem.line for problem in problems] == [1, 3, 4, 5]


PIECES = [
    "<P>",
    "</P>",
    "<a href='x'>",
    "<img/>",
    "&amp;",
    "&#233;",
    "&nope;",
    "<!-- x -->",
    " < ",
    "\n",
    "é",
    "a",
    " ",
]


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_no_markup_moves_what_follows_it(tmp_path_factory, markup):
    raw = f'<doc id="a">{markup} Ada Vole</doc>'
    document = only_document(tmp_path_factory.getbasetemp() / "moved.xml", raw.encode(), check_language=False)
    assert (len(document.text), document.text.index("Ada Vole")) == (len(raw), raw.index("Ada Vole"))
