"""Plain text."""

import re
from collections.abc import Iterator
from pathlib import Path

from factwell.documents.contract import Content, Options
from factwell.documents.prose import compose, dated, ends_sentence, paragraphs_of, read_prose
from factwell.errors import InputError

_RULE = re.compile(r"^[ \t]*([-=~*_#])\1{2,}[ \t]*$", re.MULTILINE)


def read(path: Path, options: Options) -> Iterator[Content | InputError]:
    paragraphs = paragraphs_of(_RULE.sub("", read_prose(path, options)))
    title = paragraphs[0] if len(paragraphs) > 1 and _is_title(paragraphs[0]) else None
    yield from dated(path, compose(paragraphs, title), options)


def _is_title(paragraph: str) -> bool:
    return (
        len(paragraph) <= 120 and "\n" not in paragraph and not ends_sentence(paragraph) and paragraph[-1] not in ",:"
    )
