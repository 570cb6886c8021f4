import textwrap
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from factwell import Document, ModelError, Schema
from factwell.reading.antecedents import Anaphor, antecedent_pairs
from factwell.reading.network import network_with
from factwell.reading.pieces import LONGEST_SENTENCE, split_pieces
from factwell.reading.reader import Reader
from factwell.reading.spellings import two_people
from factwell.reading.windows import split_windows
from factwell.records import Span

PROFILE = (
    "Zoë Marchetti is the chief executive of Halden Instruments, a company based in Turin. "
    "She was born in Genoa on 4 May 1971 and studied at Corvane University."
)
RELEASED_READERS = [
    "f16dca5b4ef126afb6d3f4fc6f68c2b0ea0a4713c9ec50317c7114ec707d44d7",
    "d2654a77898f3eb0f8002e65f4998ea334dcdb3e4530dd0cfde6d200839809f0",
]


@pytest.fixture(scope="module")
def reader():
    return Reader()


def stated(reader, text, date=None):
    reading = reader.read(Document("d", text, date=date))

    def name(end):
        return end.value or unicodedata.normalize("NFC", reading.referents[end.referent].name)

    return {(name(c.subject), c.relation, name(c.object)) for c in reading.claims if c.score >= 0.5}


def test_it_knows_every_builtin_relation(reader):
    assert {relation.name for relation in reader.relations} == set(Schema.builtin().names)


def test_names_pronouns_and_values(reader):
    assert stated(reader, PROFILE) >= {
        ("Halden Instruments", "leader", "Zoë Marchetti"),
        ("Halden Instruments", "headquarters", "Turin"),
        ("Zoë Marchetti", "place_of_birth", "Genoa"),
        ("Zoë Marchetti", "date_of_birth", "1971-05-04"),
        ("Zoë Marchetti", "school", "Corvane University"),
    }


@pytest.mark.parametrize(
    "variant",
    ["\ufeff" + PROFILE, "\r\n".join(textwrap.wrap(PROFILE, 30)), unicodedata.normalize("NFD", PROFILE)],
)
def test_how_text_is_saved_changes_no_claim(reader, variant):
    assert stated(reader, variant) == stated(reader, PROFILE)


def test_a_weekday_needs_the_documents_date(reader):
    text = "The painter Ivo Lantern died on Monday in Ghent."
    assert ("Ivo Lantern", "date_of_death", "2009-05-04") in stated(reader, text, "2009-05-06")
    assert ("Ivo Lantern", "date_of_death", "Monday") in stated(reader, text)


def test_names_carry_across_windows(reader):
    filler = "The harbour was busy again during the quarter, and traffic should hold through the winter. " * 60
    found = stated(
        reader, f"Edda Lorne is the director of the port. {filler} Lorne was born in Bergen. She lives in Oslo."
    )
    assert found >= {("Edda Lorne", "place_of_birth", "Bergen"), ("Edda Lorne", "residence", "Oslo")}


@settings(max_examples=25)
@given(
    st.lists(
        st.sampled_from([PROFILE[:60], "[SEP]", "🎉", "é\u0301", "\u200b", "北京", "\n", ". ", " ", "-"]), max_size=12
    )
)
def test_offsets_are_true_for_any_text(reader, parts):
    text = "".join(parts)
    for claim in reader.read(Document("d", text)).claims:
        assert text[slice(*claim.sentence)] == claim.quote
        for end in (claim.subject, claim.object):
            assert text[end.start : end.end] == end.text
        later = max(claim.subject, claim.object, key=lambda end: end.start)
        assert claim.sentence.start <= later.start < later.end <= claim.sentence.end


def test_windows_hold_every_sentence_once_even_without_full_stops(reader):
    sentences = split_pieces("Title\n\n" + "Ada Vole and " * 2000, reader.network.tokenizer)
    assert max(map(len, sentences)) <= LONGEST_SENTENCE
    windows = list(split_windows(sentences))
    assert max(len(window.pieces) for window in windows) <= 512
    assert sum((w.pieces.sentences >= w.first_sentence).sum() for w in windows) == sum(map(len, sentences))


def test_a_long_list_of_names_has_few_candidates_each():
    names = [Anaphor((f"given{number}", "smith"), number, True) for number in range(2000)]
    assert len(antecedent_pairs(names)[0]) < 40 * len(names)


def test_any_two_spans_can_be_related(reader):
    analysis = reader.analyse(Document("d", PROFILE))
    she, genoa = (Span(PROFILE.index(word), PROFILE.index(word) + len(word)) for word in ("She", "Genoa"))
    scores, _ = analysis.encoding.relate([(she, genoa)])
    assert reader.relations[scores[0].argmax()].name == "place_of_birth"


def test_a_reader_of_another_format_is_refused(tmp_path):
    (tmp_path / "reader.json").write_text('{"format": 99}')
    with pytest.raises(ModelError, match="another version"):
        Reader(tmp_path)


def test_pronouns_agree_with_given_names(reader):
    text = "Maria Lopes is a surgeon. Her colleague, Peter Hahn, retired in May. He lives in Bonn. She lives in Porto."
    homes = {claim for claim in stated(reader, text) if claim[1] == "residence"}
    assert homes == {("Peter Hahn", "residence", "Bonn"), ("Maria Lopes", "residence", "Porto")}
    assert ("Maria Lopes", "residence", "Bonn") in stated(reader, "Maria Lopes is a surgeon. He lives in Bonn.")


def test_pictographs_change_no_claim(reader):
    assert stated(reader, "🚀" + PROFILE.replace(". ", ". ✅ ")) == stated(reader, PROFILE)


def test_relatives_and_subsidiaries_keep_their_own_names(reader):
    text = "Tarn Canada is a subsidiary of Tarn. Ruth Amsel runs it with her brother, David Amsel."
    names = {referent.names for referent in reader.read(Document("d", text)).referents}
    assert names == {("Tarn Canada",), ("Tarn",), ("Ruth Amsel",), ("David Amsel",)}


def test_a_sentence_without_a_subject_is_about_the_topic(reader):
    found = stated(reader, "Tessel Bakery is a family bakery in Leeds. Established in 1984.")
    assert ("Tessel Bakery", "date_founded", "1984") in found


def test_a_sentence_with_its_own_subject_is_not_about_the_topic(reader):
    found = stated(reader, "Tessel Bakery is a family bakery in Leeds. Pellam Mills was founded in York in 1959.")
    assert {subject for subject, relation, _ in found if relation == "date_founded"} == {"Pellam Mills"}


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ('Ivo Lantern, known as "The Old Man of Ghent", was a painter. Lantern died in 1931.', "Ivo Lantern"),
        ("Tarn Ltd (formerly North Pellam Mills Ltd) is based in York. Tarn was founded in 1959.", "Tarn Ltd"),
        ("Norvik Ltd, formerly Baxter Haulage, is based in Oslo. Baxter Haulage was founded in 1950.", "Norvik Ltd"),
    ],
)
def test_a_longer_nickname_or_former_name_is_not_the_name(reader, text, name):
    assert {subject for subject, _, _ in stated(reader, text)} == {name}


@pytest.mark.parametrize(
    ("first", "second", "two"),
    [
        ("kim won yong", "jung won yong", True),
        ("john paul amsel", "john mark amsel", True),
        ("john mark amsel", "john j amsel", True),
        ("john p amsel", "john paul amsel", False),
        ("paul amsel", "john paul amsel", False),
    ],
)
def test_a_shared_given_name_does_not_make_one_person(first, second, two):
    a, b = tuple(first.split()), tuple(second.split())
    assert two_people(a, b) == two_people(b, a) == two


@pytest.mark.parametrize("digest", RELEASED_READERS)
def test_a_released_reader_is_there_for_the_models_learnt_on_it(digest):
    assert network_with(digest)


def test_someone_who_has_been_he_is_not_then_she(reader):
    found = stated(reader, "Julian Prentiss is a judge. His wife works abroad. She was born in Lagos.")
    assert ("Julian Prentiss", "title", "judge") in found
    assert ("Julian Prentiss", "place_of_birth", "Lagos") not in found


def test_a_relatives_surname_does_not_hide_the_topic(reader):
    found = stated(reader, "Arthur Quennell, 80, died on Monday. Survivors include a son, Ian Quennell.")
    assert ("Ian Quennell", "parent", "Arthur Quennell") in found


def test_a_successor_does_not_take_her_predecessors_pronoun(reader):
    text = "Ada Vole runs Tarn. Its chairman died in May. Leonie Varga-Holt succeeded him. She is a Hungarian lawyer."
    assert {subject for subject, _, value in stated(reader, text) if value == "lawyer"} == {"Leonie Varga-Holt"}
