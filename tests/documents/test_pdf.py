import io
import re
import shutil
from bisect import bisect_right

import pypdfium2
import pytest
from document_samples import loaded, only_document, only_problem
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import BalancedColumns, PageBreak, Paragraph, SimpleDocTemplate, Table
from typesetting import STYLES, Style, typeset

SENTENCES = [
    "Ada Vole, the Danish-born engineer who founded Brightwater Systems in Lyon, inspected reservoir {n} on Monday.",
    "Her colleagues considered the measurements remarkable, although nobody understood them immediately.",
    "Dr. Idris Quill, a professor at the Marlowick Institute, published an independent explanation afterwards.",
    "The municipal government promised to replace every damaged connection before the following winter.",
]
PARAGRAPHS = [" ".join((SENTENCES * 2)[n % 4 : n % 4 + 2 + n % 3]).format(n=n) for n in range(30)]
BODY = ParagraphStyle("body", fontName="Times-Roman", fontSize=11, leading=14, spaceAfter=8)

needs_tesseract = pytest.mark.skipif(shutil.which("tesseract") is None, reason="Tesseract is not installed")


def flowed(*parts, **options):
    output = io.BytesIO()
    SimpleDocTemplate(output, **options).build(
        [Paragraph(part, BODY) if isinstance(part, str) else part for part in parts]
    )
    return output.getvalue()


def drawn(draw):
    output = io.BytesIO()
    canvas = Canvas(output, (595, 420))
    draw(canvas)
    canvas.save()
    return output.getvalue()


def photograph(pdf):
    return pypdfium2.PdfDocument(pdf)[0].render(scale=3, grayscale=True).to_pil()


@pytest.mark.parametrize("style", STYLES)
def test_every_sentence_comes_back_whole_and_in_order(tmp_path, style):
    document = only_document(tmp_path / "a.pdf", typeset("The reservoirs", PARAGRAPHS, STYLES[style]))
    body, notes = re.subn(r"See appendix \w+ for the sources\.", "", document.text)
    assert len(document.pages) > 2
    assert body.split() == " ".join(["The reservoirs", *PARAGRAPHS]).split()
    assert not re.search(r"[^.]\n\n", body.removeprefix("The reservoirs\n\n").replace("\n\n\n\n", "\n\n"))
    assert sum(paragraph in document.text for paragraph in PARAGRAPHS) >= len(PARAGRAPHS) - 1
    assert notes == len(document.pages) * STYLES[style].footnotes


def test_offsets_give_pages_past_blank_ones(tmp_path):
    data = flowed("Ada Vole lives in Lyon.", PageBreak(), PageBreak(), "Tom Reed draws maps.")
    document = only_document(tmp_path / "a.pdf", data)
    assert [bisect_right(document.pages, document.text.index(name)) for name in ("Ada", "Lyon", "Tom")] == [1, 1, 3]


def test_a_page_begins_with_the_first_words_printed_on_it(tmp_path):
    data = typeset("The reservoirs", PARAGRAPHS, Style(columns=2))
    document = only_document(tmp_path / "a.pdf", data)
    for start, page in zip(document.pages, pypdfium2.PdfDocument(data), strict=True):
        printed = page.get_textpage().get_text_range()
        assert re.search(r"sheet \d+\s+" + re.escape(document.text[start : start + 12]), printed)


def test_a_table_is_read_by_rows_and_note_marks_are_dropped(tmp_path):
    rows = [
        ["Name", "Role"],
        ["Ada Vole", "Chief executive"],
        ["Idris Quill", "Chief scientist"],
        ["Tom Reed", "Guest"],
    ]
    data = flowed("Ada Vole<super>1</super> founded it in 2004.<super>23</super> It grew.", Table(rows, colWidths=150))
    paragraphs = only_document(tmp_path / "a.pdf", data).text.split("\n\n")
    assert paragraphs == ["Ada Vole founded it in 2004. It grew.", *map(", ".join, rows)]


def test_pages_that_begin_alike_keep_their_first_lines(tmp_path):
    people = ["Ada Vole", "Tom Reed", "Idris Quill"]
    pages = [[f"{name} was born in Lyon.", f"{name} works for Brightwater.", PageBreak()] for name in people]
    text = only_document(tmp_path / "a.pdf", flowed(*(part for page in pages for part in page))).text
    assert text.count("was born in Lyon.") == text.count("works for Brightwater.") == 3


def test_a_paragraph_that_opens_every_page_is_not_a_header(tmp_path):
    pages = [["Ada Vole leads Brightwater Systems.", f"Invite {name}.", PageBreak()] for name in ("Tom", "Idris")]
    assert only_document(tmp_path / "a.pdf", flowed(*pages[0], *pages[1])).text.count("Ada Vole leads") == 2


def test_columns_start_afresh_under_a_short_heading(tmp_path):
    first, second = ([Paragraph(each, BODY) for each in part] for part in (PARAGRAPHS[:3], PARAGRAPHS[3:6]))
    data = flowed(PARAGRAPHS[7], BalancedColumns(first), "Part two", BalancedColumns(second), PARAGRAPHS[8])
    expected = [PARAGRAPHS[7], *PARAGRAPHS[:3], "Part two", *PARAGRAPHS[3:6], PARAGRAPHS[8]]
    assert only_document(tmp_path / "a.pdf", data).text.split() == " ".join(expected).split()


def test_a_ragged_sentence_runs_on_into_a_column_of_one_line(tmp_path):
    def draw(canvas):
        canvas.drawString(60, 300, "Ada Vole was born in Aarhus, and")
        canvas.drawString(300, 300, "Systems in Lyon.")
        canvas.drawString(60, 286, "she is now the chief executive")
        canvas.drawString(60, 272, "of Brightwater")
        canvas.drawString(60, 30, "1")

    assert only_document(tmp_path / "a.pdf", drawn(draw)).text.endswith("executive of Brightwater Systems in Lyon.")


def test_a_watermark_is_dropped_and_a_drop_capital_rejoined(tmp_path):
    def draw(canvas):
        canvas.setFont("Times-Roman", 30)
        canvas.drawString(60, 288, "B")
        canvas.setFont("Times-Roman", 10)
        canvas.drawString(81, 300, "rightwater Systems was founded in Lyon by")
        canvas.drawString(81, 288, "Ada Vole.")
        canvas.rotate(45)
        canvas.drawString(250, 140, "DRAFT")

    assert only_document(tmp_path / "a.pdf", drawn(draw)).text == "Brightwater Systems was founded in Lyon by Ada Vole."


def test_encrypted_damaged_and_blank_files_say_so(tmp_path):
    path = tmp_path / "a.pdf"
    assert "encrypted" in only_problem(path, flowed("Secret.", encrypt="password"))
    assert "damaged" in only_problem(path, b"%PDF-1.4 and no more")
    assert only_problem(path, drawn(Canvas.showPage)) == "it has no text"


@pytest.fixture(scope="module")
def half_scanned():
    def draw(canvas):
        canvas.drawString(60, 300, "Tom Reed draws maps.")
        canvas.showPage()
        page = photograph(typeset("The reservoirs", PARAGRAPHS[:9], Style(columns=2, gutter=20)))
        canvas.drawImage(ImageReader(page), 0, 0, 595, 420)

    return drawn(draw)


def test_without_tesseract_a_scanned_page_is_named_and_the_rest_is_read(tmp_path, monkeypatch, half_scanned):
    monkeypatch.setenv("PATH", str(tmp_path))
    (document,), (problem,) = loaded(tmp_path / "a.pdf", half_scanned)
    assert document.text == "Tom Reed draws maps."
    assert problem.cause == "page 2: it is a scan; install Tesseract to have it read"


@needs_tesseract
def test_a_scan_in_two_columns_is_read(tmp_path, half_scanned):
    document = only_document(tmp_path / "a.pdf", half_scanned)
    assert sum(paragraph in document.text[document.pages[1] :] for paragraph in PARAGRAPHS[:6]) >= 5


@needs_tesseract
def test_a_picture_is_read(tmp_path):
    output = io.BytesIO()
    photograph(flowed("Ada Vole lives in Lyon with her husband.")).save(output, "PNG")
    assert only_document(tmp_path / "a.png", output.getvalue()).text == "Ada Vole lives in Lyon with her husband."


def test_a_list_of_files_is_not_handed_to_tesseract(tmp_path):
    assert "not a PNG" in only_problem(tmp_path / "a.png", f"{tmp_path / 'other.png'}\n" * 5)
