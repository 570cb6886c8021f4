"""Small files in each document format, made as their usual programs make them."""

import csv
import io
import json
from email.message import EmailMessage
from html import escape

import docx
from typesetting import Style, typeset

from factwell.documents import Options, load
from factwell.records import Document, Problem


def loaded(path, data, **options):
    """Save a file and load it: its documents, and the causes of its problems."""
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    items = list(load(path, Options(**options)))
    return [item for item in items if isinstance(item, Document)], [item for item in items if isinstance(item, Problem)]


def only_document(path, data, **options):
    documents, problems = loaded(path, data, **options)
    assert (len(documents), problems) == (1, [])
    return documents[0]


def only_problem(path, data, **options):
    documents, problems = loaded(path, data, **options)
    assert (documents, len(problems)) == ([], 1)
    return problems[0].cause


def saved(word_document):
    output = io.BytesIO()
    word_document.save(output)
    return output.getvalue()


def message(subject, body, date="Tue, 4 May 2021 23:30:00 -0700", subtype="plain"):
    mail = EmailMessage()
    mail["From"], mail["Subject"], mail["Date"] = "ada@brightwater.example", subject, date
    mail.set_content(body, subtype=subtype)
    return mail


def as_text(title, paragraphs):
    return "\n\n".join([title, *paragraphs]).encode()


def as_markdown(title, paragraphs):
    return b"# " + as_text(title, paragraphs)


def as_html(title, paragraphs):
    return (f"<title>{escape(title)}</title>" + "".join(f"<p>{escape(each)}</p>" for each in paragraphs)).encode()


def as_pdf(title, paragraphs):
    return typeset(title, paragraphs, Style(indented=False, margins=False))


def as_docx(title, paragraphs):
    document = docx.Document()
    document.add_heading(title, 0)
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    return saved(document)


def as_mail(title, paragraphs):
    return bytes(message(title, "\n\n".join(paragraphs)))


def as_mailbox(title, paragraphs):
    return b"From ada@brightwater.example Tue May  4 23:30:00 2021\n" + as_mail(title, paragraphs)


def as_json_lines(title, paragraphs):
    return json.dumps({"title": title, "text": as_text(title, paragraphs).decode()}).encode()


def as_csv(title, paragraphs):
    output = io.StringIO()
    csv.writer(output).writerows([["title", "text"], [title, as_text(title, paragraphs).decode()]])
    return output.getvalue().encode()
