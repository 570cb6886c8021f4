"""The table of formats, and which of them a file is in."""

import re
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from factwell.decoding import decode, open_bytes, plain_suffix
from factwell.documents.contract import Read
from factwell.errors import InputError


@dataclass(frozen=True, slots=True)
class Format:
    module: str
    """Its module in this package, imported only when a file needs it."""
    suffixes: tuple[str, ...]
    opening: str | None = None
    """A pattern for how such a file begins, which outranks the suffix."""

    @property
    def read(self) -> Read:
        return import_module(f"{__package__}.{self.module}").read


_MAIL_HEADER = r"(?:Return-Path|Received|Delivered-To|Message-I[Dd]|MIME-Version):"

FORMATS = (
    Format("text", (".txt", ".text", ".rst", "")),
    Format("markdown", (".md", ".markdown", ".mdown", ".mkd")),
    Format("html", (".html", ".htm", ".xhtml"), r"(?i)\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype\s+html|html[\s>])"),
    Format("pdf", (".pdf",), r"%PDF-\d"),
    Format("image", (".png", ".jpg", ".jpeg", ".tif", ".tiff")),
    Format("docx", (".docx", ".docm")),
    Format("mail", (".eml", ".mbox", ".mbx"), rf"(?:From .*\n)?(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?{_MAIL_HEADER}"),
    Format("json_lines", (".jsonl", ".ndjson", ".json")),
    Format("table", (".csv", ".tsv", ".tab")),
    Format("tac_markup", (".sgm", ".sgml"), r"(?i)\s*(?:<\?xml[^>]*>\s*)?<doc(?:\s(?:[^<>]*\s)?id\s*=|>\s*<docid>)"),
)

_SAVE_AS = {
    **dict.fromkeys((".doc", ".odt", ".rtf", ".pages"), "save it as DOCX or PDF"),
    **dict.fromkeys((".xls", ".xlsx", ".ods", ".numbers"), "save it as CSV"),
    **dict.fromkeys((".ppt", ".pptx", ".odp"), "save it as PDF"),
    **dict.fromkeys((".msg", ".pst", ".ost"), "export it as .eml or mbox"),
    **dict.fromkeys((".zip", ".tar", ".tgz", ".7z", ".rar"), "unpack it first"),
}


def format_of(path: Path) -> Format:
    with open_bytes(path) as stream:
        head = stream.read(4096)
    if not head:
        raise InputError(path, "the file is empty")
    opening, suffix = decode(head), plain_suffix(path)
    if not re.fullmatch(r"\.\d?[a-z][a-z0-9]*", suffix):  # "Letter to Dr. Vole" and "minutes.2021" have none.
        suffix = ""
    found = next((each for each in FORMATS if each.opening and re.match(each.opening, opening)), None)
    found = found or next((each for each in FORMATS if suffix in each.suffixes), None)
    if found is None:
        cure = _SAVE_AS.get(suffix, "if it is plain text, name it .txt")
        raise InputError(path, f"{suffix} files are not supported; {cure}")
    return found
