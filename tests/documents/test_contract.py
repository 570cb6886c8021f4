"""The checks that every format passes. A new format adds a line to SAMPLES."""

import gzip
import random
from pathlib import Path

import document_samples as samples
import pytest
from document_samples import loaded, only_document, only_problem

from factwell.documents import load
from factwell.documents.formats import FORMATS

SAMPLES = {
    ".txt": samples.as_text,
    ".md": samples.as_markdown,
    ".html": samples.as_html,
    ".pdf": samples.as_pdf,
    ".docx": samples.as_docx,
    ".eml": samples.as_mail,
    ".mbox": samples.as_mailbox,
    ".jsonl": samples.as_json_lines,
    ".csv": samples.as_csv,
}
# Pictures need Tesseract, and TAC files keep their markup: each has tests of its own.
CHECKED_ELSEWHERE = {"image", "tac_markup"}
TITLE = "Brightwater’s new chief"
PARAGRAPHS = [
    "Ada Vole, an engineer, lives in Lyon with her husband, Tom Reed.",
    "She hired Zoë Müller of R&D in 2004.",
]
FRENCH = [
    "Ada Vole est une ingénieure danoise qui habite à Lyon avec son mari depuis plusieurs années.",
    "Elle dirige une entreprise dont les capteurs trouvent chaque semaine des fuites dans les réseaux.",
]

every_format = pytest.mark.parametrize("suffix", SAMPLES)


def sample(suffix):
    return SAMPLES[suffix](TITLE, PARAGRAPHS)


def test_every_format_has_a_sample():
    assert {each.module for each in FORMATS if not SAMPLES.keys() & set(each.suffixes)} <= CHECKED_ELSEWHERE


@every_format
def test_the_text_is_the_title_and_the_paragraphs(tmp_path, suffix):
    path = tmp_path / f"a{suffix}"
    document = only_document(path, sample(suffix))
    assert (document.title, document.text) == (TITLE, "\n\n".join([TITLE, *PARAGRAPHS]))
    assert document.origin == str(path.resolve())
    assert document.id.startswith(document.origin)


@every_format
def test_compression_and_the_case_of_the_name_change_nothing(tmp_path, suffix):
    packed = only_document(tmp_path / f"A{suffix.upper()}.GZ", gzip.compress(sample(suffix)))
    assert packed.text == only_document(tmp_path / f"b{suffix}", sample(suffix)).text


@pytest.mark.parametrize("suffix", [".txt", ".md", ".html", ".jsonl", ".csv"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_the_encoding_changes_nothing(tmp_path, suffix, encoding):
    document = only_document(tmp_path / f"a{suffix}", sample(suffix).decode().encode(encoding))
    assert document.text == "\n\n".join([TITLE, *PARAGRAPHS])


@every_format
def test_a_date_is_never_the_file_s(tmp_path, suffix):
    stated = "2021-05-04" if suffix in (".eml", ".mbox") else None
    assert only_document(tmp_path / f"a{suffix}", sample(suffix)).date == stated


@every_format
def test_another_language_is_refused_unless_asked_for(tmp_path, suffix):
    path, data = tmp_path / f"a{suffix}", SAMPLES[suffix]("Portrait", FRENCH)
    assert only_problem(path, data) == "it is not in English"
    assert FRENCH[0] in only_document(path, data, check_language=False).text


@every_format
def test_empty_missing_and_binary_files_are_problems(tmp_path, suffix):
    path = tmp_path / f"a{suffix}"
    assert "No such file" in next(load(path)).cause
    assert only_problem(path, b"") == "the file is empty"
    if suffix != ".jsonl":  # There, each line is a problem of its own.
        assert only_problem(path, random.Random(0).randbytes(3000))


@every_format
def test_a_damaged_file_is_never_silent_and_never_surprises_its_parser(tmp_path, suffix):
    data, chance = sample(suffix), random.Random(1)
    for _ in range(15):
        at = chance.randrange(1, len(data))
        damaged = chance.choice([data[:at], data[:at] + chance.randbytes(4) + data[at + 4 :]])
        documents, problems = loaded(tmp_path / f"a{suffix}", damaged)
        assert documents or problems
        assert not [problem for problem in problems if "can't be read (" in problem.cause]
        assert all(b"\0" not in document.text.encode() for document in documents)


@pytest.mark.parametrize("suffix", [".pdf", ".eml", ".mbox"])
def test_a_file_with_no_suffix_is_known_by_how_it_begins(tmp_path, suffix):
    assert only_document(tmp_path / "1620171000", sample(suffix)).title == TITLE


def test_an_unsupported_format_says_what_to_do(tmp_path):
    assert only_problem(tmp_path / "a.xlsx", b"PK\3\4") == ".xlsx files are not supported; save it as CSV"


def test_the_examples_load_with_their_dates():
    documents = [item for path in (Path(__file__).parents[2] / "examples").iterdir() for item in load(path)]
    assert len(documents) >= 12
    assert all(len(document.date) == 10 for document in documents)
