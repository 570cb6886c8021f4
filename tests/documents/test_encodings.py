import json

import pytest

from factwell import FactwellError
from factwell.documents import Options, load
from factwell.documents.loading import guesses

FORMS = {
    "txt": "{}",
    "md": "{}",
    "csv": "id,text\n1,{}\n",
    "jsonl": '{{"text": "{}"}}',
    "html": "<html><p>{}</p></html>",
    "eml": "From: ada@example.org\n\n{}",
    "sgml": '<DOC id="a">{}</DOC>',
}


@pytest.mark.parametrize("suffix", FORMS)
@pytest.mark.parametrize(("encoding", "name"), [("mac-roman", "Muñoz"), ("Windows-1250", "Čermáková"), ("gbk", "王")])
def test_a_legacy_encoding_is_read_when_named_and_pointed_out_when_not(tmp_path, suffix, encoding, name):
    path, text = tmp_path / f"note.{suffix}", f"Eva {name} lives in Lyon."
    for written in ("utf-8", encoding):
        path.write_text(FORMS[suffix].format(text), encoding=written)
        (document,) = load(path, Options(encoding=encoding))
        assert document.text.strip() == text
        assert guesses(path) == ([] if written == "utf-8" else [name.encode(encoding).decode("cp1252")])


def test_a_declared_encoding_is_no_guess_and_outranks_the_option(tmp_path):
    path = tmp_path / "page.html"
    path.write_text('<html><meta charset="iso-8859-1"><p>Eva Muñoz is here.</p></html>', encoding="latin-1")
    assert [document.text for document in load(path, Options(encoding="mac-roman"))] == ["Eva Muñoz is here."]
    assert guesses(path) == []


@pytest.mark.parametrize("name", ["klingon", "", "utf-16", "base64", "idna", "a\0"])
def test_an_unfit_encoding_is_refused(name):
    with pytest.raises(FactwellError, match="isn't a legacy encoding"):
        Options(encoding=name)


def test_a_build_shows_its_guess_and_remembers_the_cure(run, base, tmp_path):
    path = tmp_path / "note.txt"
    path.write_text("Eva Muñoz lives in Lyon.", encoding="mac-roman")
    messages = run("build", tmp_path, "--kb", base.path)[2]
    assert "note.txt: Mu\u2013oz" in messages and "--encoding" in messages
    for arguments in ([path, "--encoding", "mac-roman"], [tmp_path]):
        assert "--encoding" not in run("build", *arguments, "--kb", base.path)[2]
        assert json.loads(run("ask", "Munoz", "--json", "--kb", base.path)[1])[0]["name"] == "Eva Muñoz"
