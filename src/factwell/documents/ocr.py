"""Scans to boxes of text, through Tesseract."""

import os
import shutil
import subprocess
from pathlib import Path
from statistics import mean, median

from factwell.documents.contract import Options
from factwell.documents.layout import Box
from factwell.errors import InputError

TIMEOUT_SECONDS = 300
_LEAST_CONFIDENCE = 40
_WORD_LEVEL = "5"


def require(path: Path, options: Options) -> None:
    if not options.ocr:
        raise InputError(path, "it is a scan, and reading scans is turned off")
    if shutil.which("tesseract") is None:
        raise InputError(path, "it is a scan; install Tesseract to have it read")


def recognise(path: Path, image: bytes, dpi: int | None = None) -> list[list[Box]]:
    """The lines on each page of an image, measured in points if its resolution is given."""
    command = ["tesseract", "stdin", "stdout", "-l", "eng", *(["--dpi", str(dpi)] if dpi else []), "tsv"]
    environment = {**os.environ, "OMP_THREAD_LIMIT": "1"}  # Each core already has a worker.
    try:
        result = subprocess.run(command, input=image, capture_output=True, timeout=TIMEOUT_SECONDS, env=environment)
    except subprocess.TimeoutExpired:
        raise InputError(path, f"Tesseract did not read the scan within {TIMEOUT_SECONDS} seconds") from None
    if result.returncode:
        said = " ".join(result.stderr.decode(errors="replace").split())[:200]
        raise InputError(path, f"Tesseract could not read the scan: {said}")

    pages: dict[str, dict[tuple[str, ...], list[list[str]]]] = {}
    for row in result.stdout.decode(errors="replace").splitlines()[1:]:
        level, page, block, paragraph, line, _, *word = row.split("\t")
        lines = pages.setdefault(page, {})
        if level == _WORD_LEVEL and word[-1].strip():
            lines.setdefault((block, paragraph, line), []).append(word)
    scale = 72 / dpi if dpi else 1
    return [_boxes(list(lines.values()), scale) for lines in pages.values()] or [[]]


def _boxes(lines: list[list[list[str]]], scale: float) -> list[Box]:
    """One box a line. Each word is its left, top, width, height, confidence and text."""
    lines = [line for line in lines if mean(float(word[4]) for word in line) >= _LEAST_CONFIDENCE]
    heights = [max(int(word[3]) for word in line) for line in lines]
    usual = median(heights or [0])
    boxes = []
    for line, height in zip(lines, heights, strict=True):
        left, right = int(line[0][0]), int(line[-1][0]) + int(line[-1][2])
        baseline = median(int(word[1]) + int(word[3]) for word in line)
        # Ink is as tall as the letters that happen to be in the line, so only a marked difference is another size.
        size = max(height if height > 1.3 * usual else usual, 1)
        text = " ".join(word[5] for word in line)
        boxes.append(Box(text, left * scale, right * scale, baseline * scale, size * scale))
    return boxes
