from hypothesis import given
from hypothesis import strategies as st

from factwell.judgements import Mark
from factwell.judging.relocation import find_again, relocate
from factwell.records import Span

WORDS = st.lists(st.sampled_from(["Reed", "met", "Tom", "in", "Lyon.", "(a+b)", "\n"]), max_size=30).map(" ".join)


@given(WORDS, WORDS, WORDS, WORDS)
def test_words_with_unchanged_surroundings_are_found_among_their_repeats(before, after, opening, closing):
    old = f"first {before} Tom Reed {after} last"
    start = len(f"first {before} ")
    shift = len(opening) + 1
    assert find_again(Span(start, start + 8), old, f"{opening} {old} {closing}") == (start + shift, start + shift + 8)


def test_part_of_a_longer_word_is_not_the_name():
    assert find_again(Span(0, 4), "Reed sang.", "Reeder sang.") is None


def test_another_document_under_the_same_id_takes_no_marks():
    marks = [Mark(0, "name", "old", 0, 8)]
    old = "Tom Reed draws maps of the rivers under streets."
    assert list(relocate(marks, old, "Tom Reed keeps goal for Puddlewick Rovers.", "new")) == []
    assert list(relocate(marks, old, f"Dr {old}", "new")) == [Mark(0, "name", "new", 3, 11)]
