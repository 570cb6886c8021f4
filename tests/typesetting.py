"""Typeset paragraphs as a report or a journal would, to see whether they can be read back."""

import io
import re
from dataclasses import dataclass

from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

FONT, SIZE, LEADING, MARGIN = "Times-Roman", 10, 12, 60
# Roughly where a typesetter would break: after a hyphen, or before a syllable.
BREAK = re.compile(r"(?<=\w-)(?=\w)|(?<=[a-z][aeiounrs])(?=[bcdfglmnprstv][aeiou][a-z])")


@dataclass(frozen=True)
class Style:
    columns: int = 1
    gutter: float = 14
    justified: bool = True
    indented: bool = True
    """Otherwise a space parts the paragraphs."""
    drawn: str = "by column"
    """Or "by row", or "backwards"."""
    footnotes: bool = False
    margins: bool = True
    rotated: bool = False
    width: float = 595
    height: float = 420


STYLES = {
    "one column, ragged": Style(justified=False, indented=False),
    "two columns": Style(columns=2),
    "two columns, footnotes": Style(columns=2, footnotes=True),
    "two columns, drawn row by row": Style(columns=2, drawn="by row", gutter=10),
    "two columns, right one drawn first": Style(columns=2, drawn="backwards", justified=False, indented=False),
    "two columns, page on its side": Style(columns=2, rotated=True),
    "three columns": Style(columns=3),
}


def _width(text):
    return stringWidth(text, FONT, SIZE)


def _wrap(paragraph, width, indent):
    """Each line as its indent, its text and whether it is full."""
    line = ""
    for word in paragraph.split():
        if line and indent + _width(f"{line} {word}") > width:
            cuts = [cut.start() for cut in BREAK.finditer(word)]
            if cuts := [cut for cut in cuts if indent + _width(f"{line} {word[:cut]}-") <= width]:
                line, word = f"{line} {word[: cuts[-1]].removesuffix('-')}-", word[cuts[-1] :]
            yield indent, line, True
            line, indent = "", 0
        line = f"{line} {word}".strip()
    yield indent, line, False


def typeset(title, paragraphs, style):
    """A PDF with a title across its columns, headers that alternate, and numbered footers."""
    width = (style.width - 2 * MARGIN - (style.columns - 1) * style.gutter) / style.columns
    lines = []
    for paragraph in paragraphs:
        lines += [*_wrap(paragraph, width, 15 * style.indented), *([] if style.indented else [(0, "", False)])]
    output = io.BytesIO()
    canvas = Canvas(output, (style.width, style.height), invariant=True)
    page = 0
    while any(text for _, text, _ in lines):
        page += 1
        top = style.height - MARGIN - (30 if page == 1 else 0)
        rows = int((top - MARGIN - 25 * style.footnotes) / LEADING)
        placed = [(*divmod(number, rows), *line) for number, line in enumerate(lines[: rows * style.columns])]
        lines = lines[rows * style.columns :]
        orders = {
            "by column": lambda at: at[:2],
            "by row": lambda at: at[1::-1],
            "backwards": lambda at: (-at[0], at[1]),
        }
        _dress(canvas, title, page, style)
        for column, row, indent, text, full in sorted(placed, key=orders[style.drawn]):
            pen = canvas.beginText(MARGIN + column * (width + style.gutter) + indent, top - row * LEADING)
            pen.setFont(FONT, SIZE)
            pen.setWordSpace((width - indent - _width(text)) / max(text.count(" "), 1) * (full and style.justified))
            pen.textOut(text)
            pen.setWordSpace(0)
            canvas.drawText(pen)
        canvas.showPage()
    canvas.save()
    return output.getvalue()


def _dress(canvas, title, page, style):
    if style.rotated:
        canvas.setPageSize((style.height, style.width))
        canvas.translate(style.height, 0)
        canvas.rotate(90)
    canvas.setFont("Helvetica", 8)
    if style.margins:
        canvas.drawString(MARGIN, style.height - 30, "The Make-Believe Quarterly" if page % 2 else "Volume 7, Spring")
        canvas.drawRightString(style.width - MARGIN, style.height - 30, str(page + 40))
        canvas.drawCentredString(style.width / 2, 25, f"Printed for members only - sheet {page}")
    if style.footnotes:
        canvas.drawString(MARGIN, MARGIN, f"See appendix {chr(65 + page % 26) * 2} for the sources.")
    if page == 1:
        canvas.setFont("Helvetica-Bold", 15)
        canvas.drawCentredString(style.width / 2, style.height - MARGIN, title)
