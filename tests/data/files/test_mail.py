import io
from email.message import EmailMessage

import pytest

from tomds.data.files import File, read_files

NOTICE = "The move is on 18 October. Deliveries stop for two days."


def mail(body, sender="Zoë <zoe@example.org>", **options):
    message = EmailMessage()
    message["From"], message["Subject"], message["Date"] = sender, "Déménagement", "Tue, 01 Oct 2024 23:00:00 -0700"
    message.set_content(body, **options)
    return message


def texts(*messages):
    files = [File(f"{number}.eml", io.BytesIO(bytes(message))) for number, message in enumerate(messages)]
    return [document.text.split("\n\n", 1)[1].strip() for document in read_files(files).documents]


@pytest.mark.parametrize("options", [{"cte": "base64"}, {"cte": "quoted-printable", "charset": "iso-8859-2"}])
def test_a_message_is_decoded_under_its_sender_date_and_subject(documents, options):
    [document] = documents("no suffix", bytes(mail("Meet at Łęgów.", **options)))
    assert document.text == "From: Zoë <zoe@example.org>\nDate: 2024-10-01\nSubject: Déménagement\n\nMeet at Łęgów.\n"
    assert (document.title, document.date) == ("Déménagement", "2024-10-01")


def test_a_mailbox_has_a_document_for_each_message(documents):
    separator = b"From zoe@example.org Tue Oct  1 09:00:00 2024\n"
    first, second = documents("a.mbox", separator + bytes(mail(">From now on, no.")) + separator + bytes(mail(NOTICE)))
    assert first.text.endswith("\nFrom now on, no.\n") and second.place(0, 1) == "a.mbox, message 2"


@pytest.mark.parametrize(
    "quotation",
    [
        "On Tuesday, Zoë wrote:\n> The move is on 18 October. Deliveries\n> stop for two days.",
        f"-----Original Message-----\nFrom: Zoë\nSent: Tuesday\nSubject: Move\n\n{NOTICE}",
    ],
)
def test_a_quotation_is_counted_once(quotation):
    reply = mail(f"Agreed.\n\n{quotation}")
    assert texts(reply, mail(NOTICE)) == ["Agreed.", NOTICE]
    first, second = texts(reply, reply)
    assert "> The move is" in first and "Zoë" in first and second == "Agreed."


def test_a_quoted_question_stays_above_its_answer():
    assert texts(mail("Is Friday free?"), mail("> Is Friday free?\nNo."))[1] == "> Is Friday free?\n\nNo."


def test_html_is_read_where_plain_text_would_lose_a_correction():
    message = mail("The fee is 500 800.")
    message.add_alternative("<p>The fee is <s>500</s> 800.</p><blockquote>How much?</blockquote>", subtype="html")
    assert texts(message) == ["The fee is 800.\n\n> How much?"]


def test_attachments_are_read_or_named(documents, caplog):
    message = mail("See the plan.")
    message.add_attachment(NOTICE, filename="plan.txt")
    message.add_attachment(b"\0", "application", "zip", filename="photos.zip")
    body, plan = documents("a.eml", bytes(message))
    assert NOTICE not in body.text and plan.place(0, 1) == "a.eml, attachment plan.txt, line 1"
    assert "skipped the attachment photos.zip" in caplog.text
