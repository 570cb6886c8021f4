import io
import zipfile

import docx
from document_samples import as_docx, only_document, only_problem, saved

NAMESPACES = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:mc="urn:mc"'


def word_file(body, prologue="", **parts):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("_rels/.rels", zipfile.ZipFile(io.BytesIO(as_docx("", []))).read("_rels/.rels"))
        archive.writestr(
            "word/document.xml", f"{prologue}<w:document {NAMESPACES}><w:body>{body}</w:body></w:document>"
        )
        for name, xml in parts.items():
            archive.writestr(f"word/{name}.xml", f"<w:{name} {NAMESPACES}>{xml}</w:{name}>")
    return output.getvalue()


def run(text):
    return f"<w:r><w:t>{text}</w:t></w:r>"


def test_tables_keep_their_place_and_headers_are_left_out(tmp_path):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Confidential"
    document.add_paragraph("Before.")
    table = document.add_table(2, 2)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "Board"
    table.cell(1, 0).text, table.cell(1, 1).text = "Ada Vole", "Chief executive"
    document.add_paragraph("After.")
    text = only_document(tmp_path / "a.docx", saved(document)).text
    assert text == "Before.\n\nBoard\n\nAda Vole, Chief executive\n\nAfter."


def test_tracked_changes_are_accepted_and_boxes_and_notes_are_read_once(tmp_path):
    box = f"<w:txbxContent><w:p>{run('Boxed.')}</w:p></w:txbxContent>"
    body = (
        f"<w:sdt><w:sdtContent><w:p>{run('Ada lives in ')}<w:del><w:r><w:delText>Paris</w:delText></w:r></w:del>"
        f"<w:ins>{run('Lyon')}</w:ins><w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r>{run('.')}"
        f"<w:r><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></w:r></w:p></w:sdtContent></w:sdt>"
    )
    data = word_file(body, footnotes=f"<w:footnote><w:p>{run('A note.')}</w:p></w:footnote>")
    assert only_document(tmp_path / "a.docx", data).text == "Ada lives in Lyon.\n\nBoxed.\n\nA note."


def test_encryption_bombs_and_entities_are_refused(tmp_path):
    path = tmp_path / "a.docx"
    assert "encrypted" in only_problem(path, b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500))
    assert "past the limit" in only_problem(path, word_file(" " * 40 * 2**20))
    entities = '<!DOCTYPE d [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]>'
    assert "entities" in only_problem(path, word_file(f"<w:p>{run('&b;')}</w:p>", entities))
