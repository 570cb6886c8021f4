import bz2
import csv
import gzip
import io
import lzma

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factwell import decoding
from factwell.errors import InputError
from factwell.tables import read_json_lines, read_lines, read_table, read_text, scan_json_lines, scan_table

COLUMNS = ["subject", "object"]


@pytest.fixture
def save(tmp_path):
    def save(data):
        path = tmp_path / "table.csv"
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return path

    return save


def pairs(path, **options):
    return [(row["subject"], row["object"]) for row in read_table(path, COLUMNS, **options)]


@pytest.mark.parametrize(
    "table",
    [
        'subject,object\nZoë,"Lyon, France"\n',
        "sep=;\r\nSUBJECT;Object\r\nZoë;Lyon, France\r\n",
        "Who lives where, 2024\t\n\t\n Subject \tvalue\nZoë \tLyon, France\n\t\n\n",
        ",object,note,subject,\r" + ',"Lyon, France",x,Zoë,\r',
        'subject, object\nZoë, "Lyon, France"\nsubject, object\n',
        "subject|object\nZoë|Lyon, France",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_table_reads_the_same_however_it_was_saved(save, table, encoding):
    assert pairs(save(table.encode(encoding)), synonyms={"object": ["value"]}) == [("Zoë", "Lyon, France")]


CELL = st.text(' ,;|\t"\n\raé', max_size=8).map(lambda text: f"x{text}")


@given(st.lists(st.tuples(CELL, CELL), max_size=5), st.sampled_from(",;\t|"))
def test_what_a_csv_writer_writes_is_read_back(tmp_path_factory, rows, separator):
    output = io.StringIO()
    csv.writer(output, delimiter=separator).writerows([COLUMNS, *rows])
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(output.getvalue().encode())
    assert pairs(path, verbatim=COLUMNS) == rows


def test_a_row_has_its_first_line_and_its_other_columns(save):
    first, second = read_table(save('Title\nsubject,object,Note\n"a\nb",c,hi\n\nd,e\n'), COLUMNS, ["score"])
    assert (first.line, first.others, first.get("score")) == (3, {"Note": "hi"}, None)
    assert (second.line, second.others) == (6, {"Note": ""})


def test_a_headerless_file_is_read_by_position_with_its_bare_quotes(save):
    path = save('"Red" Tom Reed\tAuthor, maps\t7\nAda "Pipes\tEngineer\n')
    rows = list(read_table(path, COLUMNS, ["score"], headerless=True))
    assert [list(row.cells.values()) for row in rows] == [
        ['"Red" Tom Reed', "Author, maps", "7"],
        ['Ada "Pipes', "Engineer", ""],
    ]
    assert pairs(save("object,subject\nLyon,Ada\n"), headerless=True) == [("Ada", "Lyon")]


def test_a_lone_column_is_not_cut_at_its_commas(save):
    assert [row["text"] for row in read_table(save('text\nAda, of Lyon; 55\n"Tom, too"\n'), ["text"])] == [
        "Ada, of Lyon; 55",
        "Tom, too",
    ]


def test_a_bad_row_costs_only_its_line(save):
    items = list(scan_table(save('subject,object\na,"open\nb,c\nd,e,f\ng\nh,"i"\n'), COLUMNS))
    assert [(item.line, isinstance(item, InputError)) for item in items] == [
        *((2, True), (3, False), (4, True), (5, True), (6, False))
    ]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("name,city\nAda,Lyon\n", "columns needed: subject, object"),
        ("subject,object,Object\na,b,c\n", "line 1: two columns are called"),
        ("subject,object\na,b,c\n", "line 2: expected 2 cells but found 3"),
    ],
)
def test_faults_are_named(save, table, message):
    with pytest.raises(InputError, match=message):
        pairs(save(table))


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ('\ufeff{"a": 1}\r\n\r\n{"a": 2}', [1, 3]),
        ('[{"a": 1}, {"a": 2}]', [1, 1]),
        ('\n[\n {"a": 1},\n\n {\n "a": 2}\n]', [3, 5]),
        ('{\n "a": 1\n}\n{\n "a": 2\n}', [1, 4]),
    ],
)
def test_json_objects_come_with_their_lines(save, text, lines):
    assert list(read_json_lines(save(text))) == list(zip(lines, [{"a": 1}, {"a": 2}], strict=True))


def test_bad_deep_and_long_json_lines_cost_only_themselves(save, monkeypatch):
    monkeypatch.setattr(decoding, "MAX_LINE_CHARACTERS", 200_000)
    *faults, good = scan_json_lines(save("\n".join(["{oops", "7", "[" * 100_000, "x" * 500_000, "{}"])))
    assert [fault.line for fault in faults] == [1, 2, 3, 4]
    assert "characters long" in faults[3].cause
    assert good == (5, {})


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress])
def test_compression_is_known_by_content_and_damage_is_named(save, compress):
    packed = compress("Zoë\r\n".encode("utf-16"))
    assert read_text(save(packed)) == "Zoë\r\n"
    with pytest.raises(InputError, match="damaged or cut short"):
        read_text(save(packed[:-6]))


def test_a_bomb_is_refused(save):
    with pytest.raises(InputError, match="expands over 200 times"):
        read_text(save(gzip.compress(b"a" * 2**20) * 100))


def test_a_late_accent_or_a_stray_byte_spoils_nothing_else(save):
    path = save(b"plain\n" * 20_000 + "Zoë’s\n".encode("cp1252") + "Łódź".encode())
    assert [line for _, line in read_lines(path)][-2:] == read_text(path).split("\n")[-2:] == ["Zoë’s", "Łódź"]
