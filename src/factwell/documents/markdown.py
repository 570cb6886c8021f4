"""Markdown, with the title and date of its front matter. Fenced code is left out."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

import yaml
from markdown_it import MarkdownIt

from factwell.documents.contract import Content, Options
from factwell.documents.hyphens import Hyphens
from factwell.documents.markup import html_paragraphs, parse_html, text_of
from factwell.documents.prose import compose, dated, read_prose
from factwell.errors import InputError

_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(.{0,20000}?)\n(?:\1|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_FIELD = re.compile(r"^([\w-]+)[ \t]*[:=][ \t]+(.*)", re.MULTILINE)
_NOTE_MARK = re.compile(r"\[\^[\w-]{1,40}\]:?")
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|\n]{1,200}\|)?([^\[\]|\n]{1,200})\]\]")
_MAX_NESTING = 40
_TOO_DEEP = re.compile(rf"^(?:[ \t]*+(?:>|[-*+] |\d{{1,9}}[.)] )){{{_MAX_NESTING + 1}}}", re.MULTILINE)


def read(path: Path, options: Options) -> Iterator[Content | InputError]:
    fields, source = _split_front_matter(read_prose(path, options))
    if _TOO_DEEP.search(source):
        raise InputError(path, f"its lists or quotations are nested past the limit of {_MAX_NESTING}")
    source = _WIKI_LINK.sub(r"\1", _NOTE_MARK.sub("", source))
    # The parser drops what lies deeper than its own limit, and counts a list as two levels.
    renderer = MarkdownIt("commonmark", {"maxNesting": 2 * _MAX_NESTING + 10}).enable(["table", "strikethrough"])
    tokens = [token for token in renderer.parse(source) if token.type != "fence"]
    root = parse_html(path, Hyphens(source).rejoin(renderer.renderer.render(tokens, renderer.options, {})))
    paragraphs = html_paragraphs(root)
    heading = root.find(".//h1")
    title = fields.get("title") or (text_of(heading) if heading is not None else None)
    if not fields.get("title") and title not in paragraphs[:5]:  # A later heading names a section, not the whole.
        title = None
    yield from dated(path, compose(paragraphs, title), options, fields.get("date"))


def _split_front_matter(source: str) -> tuple[dict[str, str], str]:
    match = _FRONT_MATTER.match(source)
    if match is None or not re.search(r"^[\w-]+[ \t]*[:=]", match[2], re.MULTILINE):
        return {}, source
    try:
        fields = tomllib.loads(match[2]) if match[1] == "+++" else yaml.load(match[2], yaml.BaseLoader)
    except (yaml.YAMLError, tomllib.TOMLDecodeError, RecursionError):
        # People write `title: Lyon: a history`, which isn't YAML but is clear.
        fields = {key: value.strip().strip("\"'") for key, value in _FIELD.findall(match[2])}
    if not isinstance(fields, dict):
        return {}, source
    scalars = {key.lower(): str(value) for key, value in fields.items() if not isinstance(value, list | dict)}
    return scalars, source[match.end() :]
