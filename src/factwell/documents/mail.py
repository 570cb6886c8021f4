"""E-mail: one message, or an mbox of many. Each attachment is a document of its own."""

import email
import email.policy
import io
import mimetypes
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from email.message import EmailMessage
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import Any

from factwell.decoding import decode, decode_declared, open_bytes, read_bytes
from factwell.documents.contract import Content, Options
from factwell.documents.dates import DateError, parse_date
from factwell.documents.formats import format_of
from factwell.documents.loading import contents
from factwell.documents.markup import html_paragraphs, parse_html
from factwell.documents.prose import compose, one_line, paragraphs_of, plain_lines
from factwell.errors import InputError

MAX_MESSAGE_BYTES = 128 * 2**20
MAX_NESTING = 8
MAX_PARTS = 1000
MAX_HEADER_CHARACTERS = 4000

_ENVELOPE = re.compile(rb"From \S+ .{0,40}\d\d?:\d\d.{0,30}\s*\Z")
_QUOTE_MARKS = re.compile(r"(?:> ?)*")
_SIGNATURES = {"application/pgp-signature", "application/pkcs7-signature", "application/x-pkcs7-signature"}
_ENCRYPTED = {"multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime"}


class _ShortHeaders(email.policy.EmailPolicy):
    """The header parser takes quadratic time, and no header that we use is long."""

    def header_fetch_parse(self, name: str, value: str) -> Any:
        return super().header_fetch_parse(name, value[:MAX_HEADER_CHARACTERS])


def read(path: Path, options: Options, depth: int = 0) -> Iterator[Content | InputError]:
    for line, data in split_mailbox(path) if is_mailbox(path) else [(None, read_bytes(path, MAX_MESSAGE_BYTES))]:
        yield from read_one(path, line, data, options, depth)


def is_mailbox(path: Path) -> bool:
    with open_bytes(path) as stream:
        return stream.read(8).removeprefix(b"\xef\xbb\xbf").startswith(b"From ")


def read_one(
    path: Path, line: int | None, data: bytes, options: Options, depth: int = 0
) -> Iterator[Content | InputError]:
    """One message, which starts at this line of a mailbox."""
    try:
        if len(data) > MAX_MESSAGE_BYTES:
            raise InputError(path, f"the message is larger than the limit of {MAX_MESSAGE_BYTES >> 20} MB")
        for item in _read_message(path, _parse(data), options, depth):
            yield InputError(path, item.cause, line) if isinstance(item, InputError) else replace(item, line=line)
    except InputError as error:
        yield InputError(path, error.cause, line)
    except RecursionError:
        yield InputError(path, "the message's parts are nested too deeply", line)
    except Exception as error:  # A malformed header can raise almost anything, and costs only its message.
        yield InputError(path, f"the message can't be read ({type(error).__name__}: {str(error)[:200]})", line)


def split_mailbox(path: Path) -> Iterator[tuple[int | None, bytes]]:
    """Streamed, unlike the standard library's mbox, which can't read a compressed file or give a line."""
    start, message = 1, bytearray()
    with open_bytes(path) as stream:
        lines = io.TextIOWrapper(stream, "latin-1", newline="")  # Knows every line end, and keeps every byte.
        for number, line in enumerate(iter(lambda: lines.readline(MAX_MESSAGE_BYTES).encode("latin-1"), b""), 1):
            if number > 1 and len(line) <= MAX_HEADER_CHARACTERS and _ENVELOPE.match(line):
                yield start, bytes(message)
                start, message = number, bytearray()
            elif number > 1 and len(message) <= MAX_MESSAGE_BYTES:
                message += line[1:] if line.startswith(b">") and line.lstrip(b">").startswith(b"From ") else line
    yield start, bytes(message)


def _parse(data: bytes) -> EmailMessage:
    if data.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")):  # Saved again by an editor.
        data = decode(data).encode()
    policy: Any = _ShortHeaders()
    return email.message_from_bytes(data.lstrip(), policy=policy)


def _read_message(
    path: Path, message: EmailMessage, options: Options, depth: int = 0
) -> Iterator[Content | InputError]:
    if depth > MAX_NESTING:
        raise InputError(path, f"messages are attached to messages past the limit of {MAX_NESTING}")
    if not any(header in message for header in ("from", "to", "subject", "date", "content-type")):
        raise InputError(path, "it has no e-mail headers; if it is plain text, name it .txt")
    parts = list(_leaves(message))
    if len(parts) > MAX_PARTS:
        raise InputError(path, f"the message has more parts than the limit of {MAX_PARTS:,}")
    paragraphs = [paragraph for part in parts if _is_body(part) for paragraph in _body_paragraphs(path, part, options)]
    if any(part.get_content_type() in _ENCRYPTED for part in parts) or any(
        paragraph.startswith("-----BEGIN PGP MESSAGE") for paragraph in paragraphs
    ):
        raise InputError(path, "the message is encrypted; save a decrypted copy")
    try:
        date = _date(message, options)
    except DateError as error:
        date = None
        yield InputError(path, f"read without a date: {error}")
    yield replace(compose(paragraphs, str(message.get("subject", ""))), date=date)

    used: Counter[str] = Counter()
    for part in filter(_is_attachment, parts):
        name = one_line(part.get_filename() or "") or "part" + (
            mimetypes.guess_extension(part.get_content_type()) or ""
        )
        used[name] += 1
        label = name if used[name] == 1 else f"{name} ({used[name]})"
        for item in _read_attachment(path, part, name, options, depth):
            if isinstance(item, InputError):
                yield InputError(path, f"attachment {label}{f', line {item.line}' if item.line else ''}: {item.cause}")
            else:
                inner = (f":{item.line}" if item.line else "") + (f"#{item.part}" if item.part else "")
                yield replace(item, id=None, part=label + inner)


def _date(message: EmailMessage, options: Options) -> str | None:
    """The sender's own day, against which "yesterday" in the message counts."""
    stated = next((str(value) for name, value in message.raw_items() if name.lower() == "date"), "")
    try:
        return parsedate_to_datetime(stated).date().isoformat()
    except ValueError:
        return parse_date(stated, options.day_first)


def _leaves(part: EmailMessage) -> Iterator[EmailMessage]:
    """The parts that a mail program shows or offers. Of alternatives, HTML wins: the plain one is often a stub."""
    kind = part.get_content_type()
    if not kind.startswith("multipart/") or kind in _ENCRYPTED or not part.is_multipart():
        yield part
        return
    children = [list(_leaves(child)) for child in part.iter_parts() if isinstance(child, EmailMessage)]
    if kind == "multipart/alternative":
        readable = [leaves for leaves in children if any(_is_body(leaf) and _payload(leaf).strip() for leaf in leaves)]
        children = readable[-1:] or children
    for leaves in children:
        yield from leaves


def _payload(part: EmailMessage) -> bytes:
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""


def _is_body(part: EmailMessage) -> bool:
    kind = part.get_content_type()
    lost_boundary = kind.startswith("multipart/") and not part.is_multipart()
    return (kind in ("text/plain", "text/html") or lost_boundary) and not part.is_attachment()


def _is_attachment(part: EmailMessage) -> bool:
    """Logos and signatures are part of a message's dress."""
    is_logo = part.get_content_maintype() == "image" and "content-id" in part and not part.is_attachment()
    return not (_is_body(part) or is_logo or part.get_content_type() in _SIGNATURES)


def _body_paragraphs(path: Path, part: EmailMessage, options: Options) -> list[str]:
    text = decode_declared(_payload(part), part.get_content_charset(), options.encoding)
    if part.get_content_type() == "text/html":
        return html_paragraphs(parse_html(path, text))
    lines, level = [], 0
    for line in plain_lines(text).split("\n"):
        bare = _QUOTE_MARKS.sub("", line, count=1)
        if level != (level := line.count(">", 0, len(line) - len(bare))):
            lines.append("")
        lines.append("" if bare.strip() == "--" else bare)
    text = "\n".join(lines)
    if str(part.get_param("delsp", "")).lower() == "yes":  # Such a line may end in the middle of a word.
        text = text.replace(" \n", "")
    return paragraphs_of(text)


def _read_attachment(
    path: Path, part: EmailMessage, name: str, options: Options, depth: int
) -> Iterator[Content | InputError]:
    try:
        if part.get_content_type() == "message/rfc822":
            yield from _read_message(path, part.get_content(), options, depth + 1)
            return
        with tempfile.TemporaryDirectory() as folder:
            # The sender chose the name, so only the letters of its suffixes reach the file system.
            copy = Path(folder, "attachment" + "".join(re.findall(r"\.[A-Za-z0-9]{1,10}(?=\.|\Z)", name)[-2:]))
            copy.write_bytes(_payload(part))
            if format_of(copy).module == "mail":
                yield from read(copy, options, depth + 1)
            else:
                yield from contents(copy, options)
    except InputError as error:
        yield error
