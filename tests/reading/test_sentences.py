import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factwell.reading.sentences import split_sentences


def sentences(text):
    return [" ".join(text[start:end].split()) for start, end in split_sentences(text)]


@pytest.mark.parametrize(
    "expected",
    [
        ["Dr. Miriam K. Voss joined Tarn Inc. in Jan. 2004.", "She left in 2009."],
        ["He moved to the U.S.", "The firm stayed."],
        ["U.S. Sen. Carl Imber spoke.", '"Is it so?" he asked.', "Nobody knew."],
        ["J. A. Quill works at Zap! Media.", "It is small."],
        ["She was born in Graz.[3]", "Her father was a judge."],
    ],
)
def test_abbreviations_and_quotes(expected):
    assert sentences(" ".join(expected)) == expected


def test_headings_and_list_items_stand_alone():
    text = "Staff news\nAda Vole joined the board of Brightwater Systems, where she will stay.\n- Tom Reed\n- Ida Quill"
    assert sentences(text) == text.splitlines()


@given(st.integers(12, 100), st.sampled_from(["\n", "\r\n", "\r", "\r\r\n"]))
def test_wrapping_changes_no_sentence(width, newline):
    text = (
        "The chief executive of Lindqvist Marine, Paula Ortega, was born in Valencia on 4 May 1971. She met "
        "Prof. Ian Rook in Leeds. Together they founded Rook Ortega Shipping Limited, a broker based in Hull."
    )
    assert sentences(newline.join(textwrap.wrap(text, width))) == sentences(text)


@given(st.integers(20, 80))
def test_a_wrapped_number_or_long_address_breaks_no_sentence(width):
    text = (
        f"Paula Ortega, who runs https://example.org/{'x' * 140} with Ian Rook of Rook Ortega Shipping Limited and "
        "Lindqvist Marine Holdings, died on April 19. The firm has had no leader since May 2. Ian Rook is 61. He stays."
    )
    assert sentences("\n".join(textwrap.wrap(text, width, break_long_words=False))) == sentences(text)


def test_numbered_items_stand_alone():
    text = "Present\n1. Ada Vole\n2. Tom Reed"
    assert sentences(text) == text.splitlines()


@given(st.text(alphabet='aA1.!? \n\r\f"”-•', max_size=60))
def test_sentences_cover_all_but_white_space_in_order(text):
    found = [text[start:end] for start, end in split_sentences(text)]
    assert all(sentence and sentence == sentence.strip() for sentence in found)
    assert "".join("".join(found).split()) == "".join(text.split())
