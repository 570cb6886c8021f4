"""Plain text."""

import re
from collections.abc import Iterator
from pathlib import Path

from factwell.decoding import read_text
from factwell.documents.contract import MAX_MARKUP_BYTES, Content, Options
from factwell.documents.prose import compose, dated, ends_sentence, paragraphs_of, unix_lines
from factwell.errors import InputError

_CONTROL = re.compile("[\0-\x08\x0e-\x19\x1c-\x1f]")
_RULE = re.compile(r"^[ \t]*([-=~*_#])\1{2,}[ \t]*$", re.MULTILINE)


def read(path: Path, options: Options) -> Iterator[Content | InputError]:
    paragraphs = paragraphs_of(_RULE.sub("", unix_lines(read_prose(path))))
    title = paragraphs[0] if len(paragraphs) > 1 and _is_title(paragraphs[0]) else None
    yield from dated(path, compose(paragraphs, title), options)


def read_prose(path: Path) -> str:
    """The text of a file, unless it is binary data under a text file's name."""
    text = read_text(path, MAX_MARKUP_BYTES)
    sample = text[:8192]
    if len(_CONTROL.findall(sample)) > max(4, len(sample) // 25):
        raise InputError(path, "it holds binary data, not text")
    return text


def _is_title(paragraph: str) -> bool:
    return (
        len(paragraph) <= 120 and "\n" not in paragraph and not ends_sentence(paragraph) and paragraph[-1] not in ",:"
    )
