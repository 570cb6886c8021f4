"""Bytes to text: compressed or not, in any common encoding, within stated limits."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from factwell.errors import FactwellError, InputError

MAX_FILE_BYTES = 256 * 2**20
"""For a file that is read whole. Streamed files have no limit."""
MAX_LINE_CHARACTERS = 16_000_000
MAX_EXPANSION = 200
"""Prose compresses about threefold and repetitive dumps thirtyfold; a bomb, a thousandfold."""
FREE_EXPANSION_BYTES = 32 * 2**20
COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz")

_SAMPLE_BYTES = 2**16
_OPENERS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\x00": lzma.open,
    **{b"BZh%d1AY&SY" % level: bz2.open for level in range(1, 10)},
}
_WIDE_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be"]
# Bytes that aren't UTF-8 are Windows-1252, as browsers assume for English, unless the user names a `legacy` encoding.
# Detectors often misread English with a few accents, and a stream's first accent may come late.
_LEGACY = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(128, 256)}
_ESCAPED = re.compile("[\udc80-\udcff]")


def plain_suffix(path: str | Path) -> str:
    """The suffix that names the format: `.csv` for `Notes.CSV.gz`."""
    name = Path(Path(path).name.lower())
    return name.with_suffix("").suffix if name.suffix in COMPRESSED_SUFFIXES else name.suffix


def expands_too_far(packed: int, unpacked: int) -> bool:
    return unpacked > max(FREE_EXPANSION_BYTES, packed * MAX_EXPANSION)


class _Unpacked(io.RawIOBase):
    """A decompressing stream that stops at a bomb and names the file when it is damaged."""

    def __init__(self, source: io.BufferedIOBase, path: Path) -> None:
        self._source, self._path, self._count = source, path, 0
        self._packed = path.stat().st_size if path.is_file() else None

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            size = self._source.readinto1(buffer)
        except (EOFError, OSError, zlib.error, lzma.LZMAError) as error:
            raise InputError(self._path, f"the compressed file is damaged or cut short ({error})") from error
        self._count += size
        if self._packed is not None and expands_too_far(self._packed, self._count):
            raise InputError(self._path, f"it expands over {MAX_EXPANSION} times; if you trust it, unpack it first")
        return size


@contextmanager
def open_bytes(path: str | Path) -> Iterator[io.BufferedReader]:
    """Open a file, decompressing gzip, bzip2 or xz by its content, whatever its name."""
    try:
        file: io.BufferedReader = io.BufferedReader(io.FileIO(path), _SAMPLE_BYTES)
    except OSError as error:
        raise InputError(path, f"can't be opened: {error.strerror}") from error
    with file:
        head = file.peek(16)
        opener = next((opener for magic, opener in _OPENERS.items() if head.startswith(magic)), None)
        if opener is None:
            yield file
        else:
            with opener(file) as source:
                yield io.BufferedReader(_Unpacked(source, Path(path)), _SAMPLE_BYTES)


def read_bytes(path: str | Path, limit: int = MAX_FILE_BYTES) -> bytes:
    with open_bytes(path) as stream:
        data = bytearray()
        while chunk := stream.read(2**20):
            data += chunk
            if len(data) > limit:
                raise InputError(path, f"it is larger than the limit of {limit / 2**20:g} MB; split it")
    return bytes(data)


def _wide_encoding(head: bytes) -> str | None:
    """UTF-16 or UTF-32, which alone put a zero byte beside each letter."""
    if head.count(0) * 8 <= len(head) and not head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return None
    from charset_normalizer import from_bytes

    # One of the two samples may end in the middle of a surrogate pair.
    for size in (4096, 4094):
        match = from_bytes(head[:size], cp_isolation=_WIDE_ENCODINGS, threshold=1.0).best()
        if match is not None:
            return match.encoding
    return None


def legacy_encoding(name: str) -> str:
    """The usual name of an encoding for what isn't Unicode."""
    with suppress(LookupError, ValueError):
        if b"Ada, 1\n".decode(name, "replace") == "Ada, 1\n" and b"\xff".decode(name, "replace"):
            return codecs.lookup(name).name
    raise FactwellError(
        f"{name!r} isn't a legacy encoding, such as windows-1250 or mac-roman. UTF-8, -16 and -32 needn't be named."
    )


def _finish(text: str, legacy: str | None) -> str:
    text = text.removeprefix("\ufeff")
    if text.isascii() or not _ESCAPED.search(text):
        return text
    return text.encode("utf-8", "surrogateescape").decode(legacy, "replace") if legacy else text.translate(_LEGACY)


def guessed_words(path: str | Path, most: int) -> list[str]:
    """The first words of a text file that aren't UTF-8, as Windows-1252 reads them."""
    words: dict[str, None] = {}
    with open_bytes(path) as stream:
        if _wide_encoding(stream.peek(_SAMPLE_BYTES)):
            return []
        text = io.TextIOWrapper(stream, "utf-8", "surrogateescape", newline="")
        while len(words) < most and (line := text.readline(MAX_LINE_CHARACTERS)):
            if not line.isascii() and _ESCAPED.search(line):
                found = (word for word in re.findall("[\\w\udc80-\udcff]{1,30}", line) if _ESCAPED.search(word))
                words.update(dict.fromkeys(word.translate(_LEGACY) for word in found))
    return list(words)[:most]


def decode(data: bytes, legacy: str | None = None) -> str:
    """The text of some bytes, without its byte-order mark. Line ends are left as they are."""
    wide = _wide_encoding(data[:_SAMPLE_BYTES])
    return _finish(data.decode(wide, "replace") if wide else data.decode("utf-8", "surrogateescape"), legacy)


def decode_declared(data: bytes, declared: str | None, legacy: str | None = None) -> str:
    """As `decode`, for a page or message that names its encoding. Valid UTF-8 outranks the name, often stale."""
    with suppress(LookupError, UnicodeError):
        name = codecs.lookup(declared or "utf-8").name
        usual = name in ("ascii", "iso8859-1") or name.startswith("utf") or _wide_encoding(data[:4096])
        if not usual and (data.isascii() or _ESCAPED.search(data.decode("utf-8", "surrogateescape"))):
            return data.decode(name, "replace")
        if name == "iso8859-1":
            return decode(data)
    return decode(data, legacy)


def read_text(path: str | Path, limit: int = MAX_FILE_BYTES, legacy: str | None = None) -> str:
    return decode(read_bytes(path, limit), legacy)


def scan_lines(path: str | Path, legacy: str | None = None) -> Iterator[tuple[int, str | InputError]]:
    """Stream numbered lines with their line ends. A line past the limit comes as an error in its place."""
    with open_bytes(path) as stream:
        wide = _wide_encoding(stream.peek(_SAMPLE_BYTES))
        text = io.TextIOWrapper(stream, wide or "utf-8", "replace" if wide else "surrogateescape", newline="")
        number = 0
        while line := text.readline(MAX_LINE_CHARACTERS):
            number += 1
            if len(line) == MAX_LINE_CHARACTERS and line[-1] not in "\r\n":
                yield number, InputError(path, f"the line is over {MAX_LINE_CHARACTERS:,} characters long", number)
                while line and line[-1] not in "\r\n":
                    line = text.readline(MAX_LINE_CHARACTERS)
            else:
                yield number, _finish(line, legacy)


def read_lines(path: str | Path) -> Iterator[tuple[int, str]]:
    """Stream numbered lines without their line ends."""
    for number, line in scan_lines(path):
        if isinstance(line, InputError):
            raise line
        yield number, line.rstrip("\r\n")
