import mailbox
import time

from document_samples import as_pdf, loaded, message, only_document, only_problem

from factwell.documents.mail import split_mailbox


def test_an_html_body_is_read_and_outranks_a_stub(tmp_path):
    body = "<style>p {}</style><p>Ada Vole lives in <b>Lyon</b>.</p>"
    both = message("News", "View this message in a browser.")
    both.add_alternative(body, subtype="html")
    for mail in (message("News", body, subtype="html"), both):
        assert only_document(tmp_path / "a.eml", bytes(mail)).text == "News\n\nAda Vole lives in Lyon."


def test_quote_marks_do_not_cut_sentences(tmp_path):
    mail = message("Re: news", "Yes.\n> Ada Vole lives\n> in Lyon.\n>> Where?\n")
    text = only_document(tmp_path / "a.eml", bytes(mail)).text
    assert text == "Re: news\n\nYes.\n\nAda Vole lives\nin Lyon.\n\nWhere?"


def test_attachments_are_read_or_reported(tmp_path):
    mail = message("Papers", "See these.")
    report = as_pdf("Report", ["Ada Vole lives in Lyon."])
    mail.add_attachment(report, "application", "pdf", filename="report.pdf")
    mail.add_attachment(report, "application", "pdf", filename="report.pdf")
    mail.add_attachment("Tom Reed draws maps.", filename="../../notes.txt")
    mail.add_attachment(b"PK", "application", "zip", filename="more.zip")
    mail.add_attachment(b"logo", "image", "png", disposition="inline", cid="<logo>")
    mail.add_attachment(message("Earlier", "Idris Quill left.", "1 Jun 2020 10:00 +0000"))
    documents, (problem,) = loaded(tmp_path / "a.eml", bytes(mail))
    assert [(document.id.partition("a.eml")[2], document.date) for document in documents] == [
        ("", "2021-05-04"),
        ("#report.pdf", None),
        ("#report.pdf (2)", None),
        ("#../../notes.txt", None),
        ("#part.eml", "2020-06-01"),
    ]
    assert (documents[1].text, documents[1].pages) == ("Report\n\nAda Vole lives in Lyon.", (0,))
    assert problem.cause == "attachment more.zip: .zip files are not supported; unpack it first"


def test_a_bad_message_in_a_mailbox_costs_only_itself(tmp_path):
    box = mailbox.mbox(tmp_path / "made")
    box.add(message("One", "From Lyon she went to Porto."))
    box.add(message("Two", "-----BEGIN PGP MESSAGE-----\nabc"))
    box.add("Subject: Three\nDate: whenever\n\nTom Reed stayed.")
    box.close()
    data = (tmp_path / "made").read_bytes()
    documents, (encrypted, undated) = loaded(tmp_path / "a.mbox", data)
    assert [document.text for document in documents] == [
        "One\n\nFrom Lyon she went to Porto.",
        "Three\n\nTom Reed stayed.",
    ]
    assert "encrypted" in encrypted.cause
    assert loaded(tmp_path / "a.mbox", data.replace(b"\n", b"\r"))[0] == documents
    assert data.splitlines()[encrypted.line - 1].startswith(b"From ")
    assert "without a date" in undated.cause
    assert documents[1].id.endswith(f"a.mbox:{undated.line}")


def test_messages_nest_only_so_far(tmp_path):
    mail = message("Innermost", "Hello.")
    for _ in range(12):
        inner, mail = mail, message("Forward", "See this.")
        mail.add_attachment(inner)
    documents, (problem,) = loaded(tmp_path / "a.eml", bytes(mail))
    assert len(documents) == 9
    assert "past the limit of 8" in problem.cause


def test_a_long_header_is_cut_and_deep_parts_are_refused(tmp_path):
    long = "Subject: Hi\nContent-Type: text/plain" + "; a=b" * 50_000 + "\n\nAda."
    assert only_document(tmp_path / "a.eml", long).text == "Hi\n\nAda."
    deep = "".join(f"Content-Type: multipart/mixed; boundary=b{n}\n\n--b{n}\n" for n in range(2000))
    assert "nested too deeply" in only_problem(tmp_path / "a.eml", deep)


def test_text_under_a_mail_s_name_is_refused(tmp_path):
    assert "no e-mail headers" in only_problem(tmp_path / "a.eml", "Ada Vole lives in Lyon.")


def test_a_huge_line_that_starts_like_an_envelope_does_not_hold_up_splitting(tmp_path):
    """A mailbox is split in the build's own process, which has no time limit."""
    envelope = b"From ada@example.org " + b"10:00 " * 7
    (tmp_path / "a.mbox").write_bytes(envelope + b"\n" + envelope + b" " * 10_000_000 + b"x\n")
    started = time.process_time()
    assert len(list(split_mailbox(tmp_path / "a.mbox"))) == 1
    assert time.process_time() - started < 2
