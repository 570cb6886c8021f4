import pytest
from hypothesis import given
from hypothesis import strategies as st

from factwell.facts import Evidence, Mention
from factwell.schema import values
from factwell.tac.citations import justification, tac_date


@pytest.mark.parametrize(
    ("stored", "expected"),
    [
        ("1968-03-02", "1968-03-02"),
        ("1968-03", "1968-03-XX"),
        ("1968", "1968-XX-XX"),
        ("196X", "196X-XX-XX"),
        ("1968-W10", "1968-03-XX"),
        ("1968-W09", "1968-XX-XX"),
        ("2 March", "XXXX-03-02"),
        ("Monday", None),
        ("last year", None),
        ("long ago", None),
    ],
)
def test_dates(stored, expected):
    assert tac_date(values.as_value("date", stored)) == expected


gaps = st.integers(0, 90).map(lambda words: " word" * words + " ")


@given(gaps, gaps, gaps, st.booleans())
def test_provenance_holds_both_mentions_in_whole_words_within_the_limit(before, between, after, swapped):
    sentence = f"So{before}Ada{between}Tom{after}end."
    text = f"First. {sentence} Last."
    ends = [Mention(text.index(name), text.index(name) + 3, name) for name in ("Ada", "Tom")]
    spans = justification(text, Evidence("D", 7, 7 + len(sentence), sentence, *(ends[::-1] if swapped else ends), 1))
    cited = [text[start:end] for start, end in spans]
    assert all(len(passage) <= 150 and passage == passage.strip() for passage in cited)
    assert {"Ada", "Tom"} <= set(" ".join(cited).split()) <= set(sentence.split())
    assert cited == [sentence] or len(sentence) > 150
