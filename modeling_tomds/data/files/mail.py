"""Mail, with one document for each message."""

import email.policy
import re
from collections.abc import Iterator
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple

from tomds.data.files.document import FileText
from tomds.data.files.markup import one_line
from tomds.data.files.metadata import LONGEST_TITLE
from tomds.data.files.quotes import with_quote_marks
from tomds.data.files.scripts import settle_scripts
from tomds.data.files.text import decode
from tomds.data.files.web.tree import apply_styles, parse
from tomds.data.files.web.writer import blocks
from tomds.errors import TomdsError

_MBOX_SEPARATOR = re.compile(rb"^From \S+ .*\d:\d\d.*\n(?=[\w-]+:)", re.M)
_ESCAPED_FROM = re.compile(rb"^>(>*From )", re.M)
_LOST_IN_PLAIN_TEXT = re.compile(r"<(?:s|del|strike|sup|th)\b|line-through", re.I)
_PLAIN_STUB = 0.3  # of the HTML's text: "View this message in a browser"


class Attachment(NamedTuple):
    name: str
    data: bytes


def read_mail(file: str, data: bytes) -> Iterator[FileText | Attachment]:
    data = data.removeprefix(b"\xef\xbb\xbf").lstrip()
    is_mbox = _MBOX_SEPARATOR.match(data)
    messages = [_ESCAPED_FROM.sub(rb"\1", each) for each in _MBOX_SEPARATOR.split(data)[1:]] if is_mbox else [data]
    for number, raw in enumerate(messages, 1):
        message = email.message_from_bytes(raw, policy=email.policy.default)
        if not message.keys():
            raise TomdsError("is not a mail message: it has no headers")
        yield from _message(file, number, message)


def _message(file: str, number: int, message: Any) -> Iterator[FileText | Attachment]:
    date, subject = _date(message), _header(message, "Subject")
    headers = {"From": _header(message, "From"), "Date": date, "Subject": subject}
    opening = "".join(f"{name}: {value}\n" for name, value in headers.items() if value)
    for part in message.walk():
        if encoding := _header(part, "Content-Transfer-Encoding"):  # with a space after it, it would be ignored
            part.replace_header("Content-Transfer-Encoding", encoding)
    parts = list(_parts(message))
    body = "\n\n".join(_body(file, part) for part in parts if _is_body(part))
    yield FileText.join(file, "message", [(number, f"{opening}\n{with_quote_marks(body)}")], subject, date)
    for part in parts:
        if part.get_content_type() == "message/rfc822":
            yield from _message(file, number, part.get_payload(0))
        elif not _is_body(part) and part.get_filename() and part.get_content_maintype() != "image":
            yield Attachment(one_line(part.get_filename()), part.get_payload(decode=True) or b"")


def _parts(part: Any) -> Iterator[Any]:
    if part.get_content_maintype() == "multipart" and part.get_content_subtype() != "alternative":
        yield from (each for child in part.iter_parts() for each in _parts(child))
    else:
        yield part
        if part.get_content_subtype() == "alternative":
            yield from (each for each in part.walk() if each.get_filename() and not each.is_multipart())


def _is_body(part: Any) -> bool:
    is_text = part.get_content_type() in ("text/plain", "text/html", "multipart/alternative")
    return is_text and not part.is_attachment() and not part.get_filename()


def _body(file: str, part: Any) -> str:
    plain, html = (_decoded(file, part.get_body([kind])) for kind in ("plain", "html"))
    if not html:
        return plain
    apply_styles(root := parse(html))
    shown = "".join(text for _, text in settle_scripts(piece for block in blocks(root.body) for piece in block.pieces))
    return shown if len(plain.strip()) < _PLAIN_STUB * len(shown) or _LOST_IN_PLAIN_TEXT.search(html) else plain


def _decoded(file: str, part: Any) -> str:
    if part is None:
        return ""
    text = decode(file, part.get_payload(decode=True) or b"", None, declared=part.get_content_charset())
    return text.replace(" \n", "") if str(part.get_param("delsp")).lower() == "yes" else text


def _header(message: Any, name: str) -> str:
    # The parser of addresses fails on malformed ones, so each header is decoded as plain text.
    raw = next((value for key, value in message.raw_items() if key.lower() == name.lower()), "")
    return one_line(email.policy.default.header_factory("Subject", one_line(raw[:2000])))[:LONGEST_TITLE]


def _date(message: Any) -> str:
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(_header(message, "Date")).date().isoformat()
    return ""
