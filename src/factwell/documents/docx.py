"""Word files, as they read with tracked changes accepted: body, tables, text boxes and notes.

The XML is read directly, since python-docx leaves out inserted text, content controls and notes.
"""

import io
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from factwell.decoding import expands_too_far, read_bytes
from factwell.documents.contract import MAX_MARKUP_BYTES, Content, Options
from factwell.documents.markup import Element
from factwell.documents.prose import compose, dated, paragraphs_of, row_paragraphs
from factwell.errors import InputError

_OLE_MAGIC = b"\xd0\xcf\x11\xe0"
_MAX_XML_BYTES = 2 * MAX_MARKUP_BYTES
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_UNSEEN = {"del", "moveFrom", "Fallback", "pPr", "rPr", "rt"}


def read(path: Path, options: Options) -> Iterator[Content | InputError]:
    data = read_bytes(path)
    if data.startswith(_OLE_MAGIC):
        raise InputError(path, "it is encrypted, or in the old .doc format; save it as DOCX without a password")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            links = _part(path, archive, "_rels/.rels")
            main = [link.get("Target", "") for link in links if link.get("Type", "").endswith("/officeDocument")]
            body = _part(path, archive, main[0].lstrip("/"))
            names = [name for name in ("word/footnotes.xml", "word/endnotes.xml") if name in archive.namelist()]
            notes = [_part(path, archive, name) for name in names]
    except (zipfile.BadZipFile, zlib.error, EOFError, LookupError, etree.XMLSyntaxError) as error:
        raise InputError(path, f"it is damaged, or not a Word file ({error})") from error
    if _name(body) != "document":
        raise InputError(path, "it is an Office file, but not a Word document")
    paragraphs = [paragraph for part in (body, *notes) for paragraph in _blocks(part)]
    if not paragraphs and body.find(".//{*}drawing") is not None:
        raise InputError(path, "it has only pictures; to have scans read, save it as PDF")
    yield from dated(path, compose(paragraphs, _title(body)), options)


def _part(path: Path, archive: zipfile.ZipFile, name: str) -> Element:
    entry = archive.getinfo(name)
    if entry.file_size > _MAX_XML_BYTES or expands_too_far(entry.compress_size, entry.file_size):
        raise InputError(path, f"its XML expands to {entry.file_size >> 20:,} MB, which is past the limit")
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    with archive.open(entry) as stream:
        root = etree.fromstring(stream.read(_MAX_XML_BYTES), parser)
    if root.getroottree().docinfo.doctype:
        raise InputError(path, "its XML declares entities, which no Word file does")
    return root


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _value(element: Element | None) -> str | None:
    """A property's value, which is "true" where it is only named."""
    return None if element is None else next(iter(element.attrib.values()), "true")


def _title(body: Element) -> str | None:
    for number, paragraph in zip(range(5), filter(_blocks_of_paragraph, body.iter("{*}p")), strict=False):
        style = _value(paragraph.find("{*}pPr/{*}pStyle"))
        if style == "Title" or (style == "Heading1" and number == 0):
            return _blocks_of_paragraph(paragraph)[0]
    return None


def _blocks(parent: Element) -> list[str]:
    paragraphs = []
    for child in parent:
        if (name := _name(child)) == "p":
            paragraphs += _blocks_of_paragraph(child)
        elif name == "tr":
            cells = child.xpath("*[local-name()!='trPr']")
            paragraphs += row_paragraphs([_blocks(cell) for cell in cells])
        elif name not in _UNSEEN:
            paragraphs += _blocks(child)
    return paragraphs


def _blocks_of_paragraph(paragraph: Element) -> list[str]:
    """Its own text, then that of the text boxes anchored in it."""
    pieces, boxes = [], []
    walk = etree.iterwalk(paragraph, events=("start",))
    for _, element in walk:
        name = _name(element)
        if name in _UNSEEN or (name == "r" and _value(element.find("{*}rPr/{*}vanish")) in ("true", "1", "on")):
            walk.skip_subtree()
        elif name == "txbxContent":
            boxes += _blocks(element)
            walk.skip_subtree()
        else:
            pieces.append((element.text or "") if name == "t" else _CHARACTERS.get(name, ""))
    return paragraphs_of("".join(pieces)) + boxes
