import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from factwell.errors import ModelError
from factwell.reading import syntax, syntax_model

SENTENCE = "The chief executive of Brightwater Systems, Ada Vole, was born in Lyon."


def shape(parsed):
    return [token[2:] for token in parsed.tokens]


def test_wrapping_changes_only_the_offsets():
    plain, wrapped = syntax.parse([SENTENCE, "  " + SENTENCE.replace(" ", "\r\n")])
    assert shape(plain) == shape(wrapped)


def test_a_sentence_is_parsed_once_and_alike_in_any_batch():
    alone = syntax.parse([SENTENCE])[0]
    assert syntax.parse(["She left.", SENTENCE])[1] is alone
    assert shape(syntax.parse(["He stayed. " * 30, SENTENCE + " "])[1]) == shape(alone)


def test_the_path_between_two_heads():
    parsed = syntax.parse(["Ada Vole works for Brightwater Systems."])[0]
    assert parsed.pattern(parsed.head(0, 8), parsed.head(19, 38)) == ("<nsubj", "work", ">prep", "for", ">pobj")
    assert parsed.head(-9, -1) is None
    assert parsed.head(50, 55) is None


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.text(st.sampled_from("aA İß.’'-\r\n\u00a0\x1c\u200b🎉\ud800"), max_size=30))
def test_tokens_cover_the_text_and_form_one_tree(text):
    parsed = syntax.parse([text])[0]
    assert "".join(text[token.start : token.end] for token in parsed.tokens) == "".join(text.split())
    assert len({parsed.ancestry(index)[-1] for index in range(len(parsed.tokens))}) <= 1


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("FACTWELL_CACHE", str(tmp_path))
    monkeypatch.setattr(syntax_model.importlib.util, "find_spec", lambda name: None)
    return tmp_path


def test_offline_the_error_says_what_to_install(empty_cache, monkeypatch):
    async def refuse(client, url):
        raise RuntimeError("no route")

    monkeypatch.setattr("rattler.package_streaming.download_bytes", refuse)
    with pytest.raises(ModelError, match="spacy download en_core_web_sm"):
        syntax_model.locate()


def test_a_download_with_another_checksum_is_not_unpacked(empty_cache, monkeypatch):
    monkeypatch.setattr(syntax_model, "_download", lambda: b"something else")
    with pytest.raises(ModelError, match="checksum"):
        syntax_model.locate()
    assert not [path for path in empty_cache.iterdir() if path.is_dir()]
