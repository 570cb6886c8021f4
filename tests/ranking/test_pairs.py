import pytest

from factwell.errors import InputError
from factwell.ranking.pairs import Pair, read_labels, read_pairs
from factwell.ranking.texts import MAX_WINDOWS, MentionFinder, read_abstracts, read_texts

LABELS = [Pair("Ada Vole, Jr.", "Poet", 7), Pair('"Red" Tom', "Actor", 0)]


@pytest.mark.parametrize(
    "text",
    [
        'Ada Vole, Jr.\tPoet\t7\n"Red" Tom\tActor\t0\n',
        '\ufeffAda Vole, Jr.;Poet;7,0\r\n\r\n"""Red"" Tom";Actor;0,0\r\n',
        'Our labels\nScore,Person,Profession\n7,"Ada Vole, Jr.",Poet\n0.0,"""Red"" Tom",Actor\n',
    ],
)
def test_labels_as_people_save_them(tmp_path, text):
    (path := tmp_path / "profession.train").write_text(text, encoding="utf-8")
    assert read_labels(path) == LABELS
    assert read_pairs(path) == [Pair(label.subject, label.object) for label in LABELS]


@pytest.mark.parametrize("row", ["Tom\tActor\t8", "Tom\tActor\t2.5", "Tom\tActor", "Tom\tActor\tnan", "\tActor\t1"])
def test_a_bad_row_is_named(tmp_path, row):
    (path := tmp_path / "bad.train").write_text(f"Ada\tPoet\t7\n{row}\n")
    with pytest.raises(InputError, match="line 2"):
        read_labels(path)


def test_abstracts_come_from_rdf_too(tmp_path):
    (path := tmp_path / "abstracts.nt").write_text(
        '<http://dbpedia.org/resource/Ada_Vole> <http://dbpedia.org/ontology/abstract> "A poet."@en .\n'
    )
    assert list(read_abstracts(path)) == [("Ada Vole", "A poet.")]


def test_an_abstract_without_a_name_is_refused(tmp_path):
    (path := tmp_path / "abstracts.jsonl").write_text('{"id": "a", "text": "b"}\n{"text": "c"}\n')
    with pytest.raises(InputError, match='line 2: expected text under "id"'):
        list(read_abstracts(path))


def test_the_contests_links_name_their_target(tmp_path):
    (path := tmp_path / "wiki-sentences").write_text("Then [Ada_Vole_(poet)|she] wrote .\n")
    assert [text.strip() for text in read_texts(path)] == ["Then Ada_Vole wrote ."]


def test_the_sample_of_many_mentions_does_not_depend_on_their_order():
    texts = [["ada", "vole", str(number)] for number in range(3 * MAX_WINDOWS)]
    samples = []
    for order in (texts, texts[::-1]):
        finder = MentionFinder(["Ada Vole"])
        for words in order:
            finder.scan(words)
        samples.append(finder.windows(0))
    assert samples[0] == samples[1]
    assert len(samples[0]) == MAX_WINDOWS


@pytest.mark.parametrize(
    "text", ["genre,Person,score\nRock,Ada,7\n", "Band;Genre;Relevance\nAda;Rock;7\n", "Ada\tRock\t7\n"]
)
def test_a_header_may_call_the_object_by_its_relation(tmp_path, text):
    (path := tmp_path / "labels.csv").write_text(text)
    assert read_labels(path, "genre") == [Pair("Ada", "Rock", 7)]
    assert read_pairs(path, "genre") == [Pair("Ada", "Rock")]


def test_triples_are_not_taken_for_pairs(tmp_path):
    (path := tmp_path / "triples.tsv").write_text("Ada\tgenre\tRock\n")
    with pytest.raises(InputError, match=r"line 1: .* add the header"):
        read_pairs(path, "genre")
    path.write_text("subject\tpredicate\tobject\nAda\tgenre\tRock\n")
    assert read_pairs(path, "genre") == [Pair("Ada", "Rock")]
