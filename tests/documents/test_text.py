import textwrap

import pytest
from document_samples import loaded, only_document, only_problem
from hypothesis import given
from hypothesis import strategies as st

from factwell.documents.prose import paragraphs_of

SENTENCE = (
    "Ada Vole, the Danish-born co-founder of Lyon-based Brightwater, met vice-president Jean-Luc Orr in mid-2004."
)


@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        ("an engi-\nneer", "an engineer"),
        ("an ENGI-\nNEER", "an ENGINEER"),
        ("the organi-\n  sation", "the organisation"),
        ("at Bright-\nwater", "at Brightwater"),
        ("Mc-\nDonald", "McDonald"),
        ("Ostr\u00ad\nand", "Ostrand"),
        ("a thous-\nand", "a thousand"),
        ("state-of-\nthe-art", "state-of-the-art"),
        ("in 1990-\n1995", "in 1990-1995"),
        ("pre-\nand post-war", "pre-\nand post-war"),
        ("a dash -\nthen", "a dash -\nthen"),
        ("Bright-water and Bright-\nwater", "Bright-water and Bright-water"),
    ],
)
def test_a_broken_word_is_made_whole(broken, whole):
    assert paragraphs_of(broken) == [whole]


@given(st.integers(15, 90), st.sampled_from(["\n", "\r\n", "\r"]))
def test_wrapping_changes_no_word(width, line_end):
    (paragraph,) = paragraphs_of(line_end.join(textwrap.wrap(SENTENCE, width)))
    assert paragraph.split() == SENTENCE.split()


def test_what_is_invisible_is_dropped_and_what_looks_alike_is_made_alike(tmp_path):
    text = "\x1b[32mZoe\u0308\x1b[0m\u00a0is the \ufb01rst\u200b chief.\0"
    for name in ("a.txt", "a.md"):
        assert only_document(tmp_path / name, text).text == "Zoë is the first chief."


def test_an_ambiguous_dateline_is_reported_and_the_text_is_kept(tmp_path):
    text = "Minutes\n=======\nDate: 01/02/2024\n\nAda Vole spoke."
    (document,), (problem,) = loaded(tmp_path / "a.txt", text)
    assert (document.title, document.date) == ("Minutes", None)
    assert "'01/02/2024' may have the day or the month first" in problem.cause
    assert only_document(tmp_path / "a.txt", text, day_first=True).date == "2024-02-01"


def test_blank_and_oversized_texts_are_refused(tmp_path):
    assert only_problem(tmp_path / "a.txt", " \n\n") == "it has no text"
    assert "limit of 32 MB" in only_problem(tmp_path / "a.txt", b"a" * (33 * 2**20))


def test_markdown_loses_its_markup(tmp_path):
    source = textwrap.dedent("""\
        # People

        **Ada Vole**[^1] is an engi-
        neer at [Brightwater](https://brightwater.example) &amp; lives in [[Lyon (city)|Lyon]]. ![photo](a.png)

        ```python
        print("code")
        ```

        - one
        - two <!-- a comment -->

        | Name | Role |
        |---|---|
        | Tom Reed | Author |
        """)
    assert only_document(tmp_path / "a.md", source).text.split("\n\n") == [
        "People",
        "Ada Vole is an engineer at Brightwater & lives in Lyon.",
        *("one", "two", "Name, Role", "Tom Reed, Author"),
    ]


@pytest.mark.parametrize(
    "front",
    [
        '---\ntitle: "Lyon: a life"\ndate: 2021-05-04\ntags: [a, b]\n---',
        "---\r\nTitle: Lyon: a life\r\nDate: 4 May 2021\r\n---",
        '+++\ntitle = "Lyon: a life"\ndate = 2021-05-04T10:00:00Z\n+++',
    ],
)
def test_front_matter_gives_the_title_and_date(tmp_path, front):
    document = only_document(tmp_path / "a.md", f"{front}\n# Lyon: a life\nAda lives there.")
    assert (document.title, document.date) == ("Lyon: a life", "2021-05-04")
    assert document.text == "Lyon: a life\n\nAda lives there."


def test_deep_markdown_is_read_or_refused_but_not_lost(tmp_path):
    assert only_document(tmp_path / "a.md", "- " * 40 + "Ada").text == "Ada"
    assert "nested past the limit" in only_problem(tmp_path / "a.md", "> " * 500 + "Ada")
