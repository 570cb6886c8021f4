import json

from document_samples import loaded, only_document, only_problem
from hypothesis import given
from hypothesis import strategies as st


@given(st.text(st.characters(exclude_categories=()) | st.sampled_from("\0\ud800\r\n\u2028"), max_size=30))
def test_text_keeps_every_offset_and_can_be_stored(tmp_path_factory, text):
    line = json.dumps({"text": f"Ada {text}", "title": "A title"})
    given_text = json.loads(line)["text"]
    document = only_document(tmp_path_factory.getbasetemp() / "any.jsonl", line, check_language=False)
    assert b"\0" not in document.text.encode()
    for ours, theirs in zip(document.text, given_text, strict=True):
        assert ours == theirs or theirs == "\0" or "\ud800" <= theirs <= "\udfff"


def test_a_cell_s_text_is_kept_exactly(tmp_path):
    assert only_document(tmp_path / "a.csv", 'id,text\r\n1," engi-\r\nneer "\r\n').text == " engi-\r\nneer "


def test_a_bad_line_costs_only_that_line(tmp_path):
    lines = [
        '{"id": 7.0, "text": "One."}',
        '{"text": "cut sho',
        "",
        '{"Text": "Two.", "url": "x"}',
        '{"id": "7", "text": "Again."}',
        '{"text": 5}',
        '{"text": " "}',
        '{"title": "No text"}',
        '{"id": "last", "body": "Three."}',
    ]
    documents, problems = loaded(tmp_path / "a.jsonl", "\n".join(lines))
    assert [document.id for document in documents] == ["7", f"{documents[0].origin}:4", "last"]
    assert [problem.line for problem in problems] == [2, 5, 6, 7, 8]
    assert problems[1].cause == "the id '7' is already on line 1"


def test_data_that_is_not_documents_is_one_problem(tmp_path):
    assert only_problem(tmp_path / "facts.jsonl", '{"subject": "Ada"}\n' * 50).endswith("the next 49 records")
    assert "columns needed: text" in only_problem(tmp_path / "facts.csv", "subject,object\nAda,Lyon\n")


def test_a_later_row_settles_an_earlier_date(tmp_path):
    documents, problems = loaded(tmp_path / "a.csv", "Published;Body\n01/02/2024;One.\n25/02/2024;Two.\n")
    assert ([document.date for document in documents], problems) == (["2024-02-01", "2024-02-25"], [])


def test_dates_that_nothing_settles_are_reported_once(tmp_path):
    table = "date,text\n01/02/2024,One.\n03/04/2024,Two.\n"
    documents, (problem,) = loaded(tmp_path / "a.csv", table)
    assert [document.date for document in documents] == [None, None]
    assert (problem.line, problem.cause.partition(":")[0]) == (2, "read without a date, as were 1 more")
    documents, _ = loaded(tmp_path / "a.csv", table, day_first=False)
    assert [document.date for document in documents] == ["2024-01-02", "2024-03-04"]
