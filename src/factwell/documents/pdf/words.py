"""One PDF page to boxes of text, or to a picture if it is a scan."""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from factwell.documents.layout import Box, gather
from factwell.errors import InputError

MAX_PAGE_CHARACTERS = 200_000

_SCAN_DPI = 300
_MAX_SCAN_PIXELS = 36_000_000
_LINE_END_HYPHEN = "\x02"
# Digits come apart from letters, so that a raised note mark can be told from the word that carries it.
_PIECE = re.compile(r"\d+|[^\s\d\x02\0]+\x02?|\x02")
_ACCENTS = {"´": "\u0301", "¨": "\u0308", "ˆ": "\u0302", "˜": "\u0303", "ˇ": "\u030c", "˚": "\u030a", "`": "\u0300"}
_LOOSE_ACCENT = re.compile(r"(?<=[^\W\d])([´¨`])([aeiouı])|([ˆ˜ˇ˚])([^\W\d])|^([´¨])([AEIOU])")


def text_boxes(path: Path, page: pdfium.PdfPage) -> list[Box]:
    """The page's text in the order in which it is drawn, turned so that most of it is upright."""
    words = _words(path, page)
    weight: Counter[int] = Counter()
    for angle, word in words:
        weight[angle] += len(word.text)
    boxes: list[Box] = []
    for angle, _ in weight.most_common():
        if boxes and angle % 90:  # A watermark.
            continue
        found = gather([word for turn, word in words if turn == angle])
        boxes += [replace(box, turned=bool(boxes), text=_compose_accents(box.text)) for box in found]
    return boxes


def _words(path: Path, page: pdfium.PdfPage) -> list[tuple[int, Box]]:
    text_page = page.get_textpage()
    handle, count = text_page.raw, text_page.count_chars()
    if count > MAX_PAGE_CHARACTERS:
        raise InputError(path, f"a page has more characters than the limit of {MAX_PAGE_CHARACTERS:,}")
    # One at a time, because the text of the whole page leaves out characters that the indexes count.
    text = "".join(chr(min(raw.FPDFText_GetUnicode(handle, index), 0x10FFFF)) for index in range(count))
    words: list[tuple[int, Box]] = []
    for piece in _PIECE.finditer(text):
        whole = _place(handle, text, *piece.span())
        # PDFium sometimes puts nothing between the end of one line and the start of the next.
        places = [whole] if whole else [_place(handle, text, at, at + 1) for at in range(*piece.span())]
        words += filter(None, places)
    return words


def _place(handle: object, text: str, start: int, end: int) -> tuple[int, Box] | None:
    """The angle and upright box of some characters, or None if they are not on one line."""
    x, y, matrix, last = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX(), raw.FS_RECTF()
    raw.FPDFText_GetCharOrigin(handle, start, x, y)
    raw.FPDFText_GetMatrix(handle, start, matrix)
    raw.FPDFText_GetLooseCharBox(handle, end - 1, last)
    size = abs(raw.FPDFText_GetFontSize(handle, start)) * math.hypot(matrix.c, matrix.d)
    if size < 2:  # Bitmap fonts keep their scale to themselves.
        size = max(abs(last.top - last.bottom), 2)
    if not math.isfinite(x.value + y.value + last.left + last.right + last.top + last.bottom + size + matrix.a):
        return None
    # Text recognised from a scan leans a little either way.
    angle = round(math.degrees(math.atan2(matrix.b, matrix.a)) / 15) * 15 % 360
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    left, baseline = x.value * cos + y.value * sin, x.value * sin - y.value * cos
    right = max(last.left * cos, last.right * cos) + max(last.top * sin, last.bottom * sin)
    middle = ((last.left + last.right) * sin - (last.top + last.bottom) * cos) / 2
    if end - start > 1 and (right < left or not -1.2 * size < middle - baseline < 0.5 * size):
        return None
    spaced = " " * text[start - 1 : start].isspace() + text[start:end].replace(_LINE_END_HYPHEN, "-")
    return angle, Box(spaced, left, max(left, right), baseline, size)


def _compose_accents(text: str) -> str:
    """TeX draws an accent and then its letter."""

    def compose(match: re.Match[str]) -> str:
        accent, letter = filter(None, match.groups())
        return unicodedata.normalize("NFC", letter.replace("ı", "i") + _ACCENTS[accent])

    return _LOOSE_ACCENT.sub(compose, text)


def is_scan(page: pdfium.PdfPage, boxes: list[Box]) -> bool:
    """Mostly picture, with no more text than a stamp; or with its letters drawn as outlines."""
    if sum(len(box.text) for box in boxes) > 100:
        return False
    width, height = page.get_size()
    covered = 0.0
    for image in page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE]):
        left, bottom, right, top = image.get_bounds()
        covered += (right - left) * (top - bottom)
    if boxes:
        return covered > 0.7 * width * height
    return covered > 0 or raw.FPDFPage_CountObjects(page.raw) > 100


def picture(page: pdfium.PdfPage) -> tuple[bytes, int]:
    """The page as a grey PGM image, and its dots an inch."""
    width, height = page.get_size()
    scale = min(_SCAN_DPI / 72, math.sqrt(_MAX_SCAN_PIXELS / max(width * height, 1)))
    pixels = page.render(scale=scale, grayscale=True).to_numpy()
    return b"P5 %d %d 255\n" % (pixels.shape[1], pixels.shape[0]) + pixels.tobytes(), round(scale * 72)
