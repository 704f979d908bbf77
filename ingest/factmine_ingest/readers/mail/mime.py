"""EML and MHT files."""

import base64
import codecs
import io
import mimetypes
import re
from dataclasses import replace
from email import errors, policy
from email.message import EmailMessage
from email.parser import BytesParser
from itertools import count
from pathlib import Path
from typing import cast
from urllib.parse import unquote

from factmine_ingest import limits
from factmine_ingest.containers.members import parts_of, too_many
from factmine_ingest.gaps import DamagedError, Gap, damaged, too_large
from factmine_ingest.readers.mail.message import HEADERS, LINKED, Mail, MailBody, picture_kind

_CUT_SHORT = Gap("is cut short, so text or attachments may be missing", "get a complete copy")
_BROKEN_PARTS = (errors.CloseBoundaryNotFoundDefect, errors.MultipartInvariantViolationDefect)
_BROKEN_CONTENT = (errors.InvalidBase64LengthDefect, errors.InvalidBase64PaddingDefect)
_HEADER_CHARACTERS = 20_000
"""The time to parse a header grows with the square of its length."""


def parse_mime(path: Path, *, is_page: bool) -> Mail:
    """Parse a message. For a saved page, skip the exporter's headers and attach only pictures."""
    message = _parsed(path)
    if not any(name in message for name in (*HEADERS, "Content-Type")):
        raise DamagedError("it has no mail headers")
    mail = Mail()
    for name in () if is_page else HEADERS:
        mail.headers[name] = ", ".join(map(str, message.get_all(name, ())))
    _take(message, mail, is_page=is_page)
    if any(isinstance(flaw, _BROKEN_PARTS) for part in message.walk() for flaw in part.defects):
        mail.gaps.append(_CUT_SHORT)
    return mail


def _parsed(path: Path) -> EmailMessage:
    parts = count(1)

    class MimePart(EmailMessage):
        """A part that stops the parser at a limit, before it has built everything."""

        depth = 0

        def attach(self, payload: object) -> None:
            cast(MimePart, payload).depth = self.depth + 1
            if self.depth >= limits.NESTING:
                raise too_large(f"{limits.NESTING} nested parts")
            if next(parts) > limits.MEMBERS:
                raise too_many()
            super().attach(cast(MimePart, payload))

        def set_raw(self, name: str, value: str) -> None:
            super().set_raw(name, value[:_HEADER_CHARACTERS])

    # An attached message is written out again, and must keep its headers as they were.
    rules = policy.default.clone(refold_source="none")
    content = path.read_bytes()
    if max(content.count(b"\n"), content.count(b"\r")) > limits.MAIL_LINES:
        raise too_large(f"{limits.MAIL_LINES:,} lines for a mail")
    with io.BytesIO(content.removeprefix(codecs.BOM_UTF8).lstrip()) as file:
        return BytesParser(MimePart, policy=rules).parse(file)


def _take(part: EmailMessage, mail: Mail, *, is_page: bool) -> None:
    kind = part.get_content_type()
    if kind == "multipart/alternative" and part.is_multipart():
        _take_richest(part, mail, is_page=is_page)
    elif part.get_content_maintype() == "multipart" and part.is_multipart():
        # The second part of a signed message is its signature.
        for inner in _inner(part)[: 1 if kind == "multipart/signed" else None]:
            _take(inner, mail, is_page=is_page)
    elif kind in ("text/plain", "text/html") and _is_body(part, is_page=is_page):
        content = _content(part)
        if isinstance(content, Gap):
            mail.gaps.append(content)
        else:
            mail.bodies.append(_body(part, content))
    else:
        _attach(part, mail, is_page=is_page)


def _inner(part: EmailMessage) -> list[EmailMessage]:
    return cast(list[EmailMessage], part.get_payload())


def _take_richest(part: EmailMessage, mail: Mail, *, is_page: bool) -> None:
    """Take one version of the body, and the attachments of all. HTML keeps tables and strikes."""
    versions = []
    for inner in _inner(part):
        _take(inner, version := Mail(attachments=mail.attachments, gaps=mail.gaps), is_page=is_page)
        versions.append([body for body in version.bodies if body.has_words])
    mail.bodies += max(
        versions, key=lambda bodies: (any(b.is_html for b in bodies), bool(bodies)), default=[]
    )


def _is_body(part: EmailMessage, *, is_page: bool) -> bool:
    if is_page:
        return part.get_content_subtype() == "html"
    return not part.is_attachment() and not part.get_filename()


def _body(part: EmailMessage, content: bytes) -> MailBody:
    is_html = part.get_content_subtype() == "html"
    body = MailBody.of(content, part.get_content_charset(), is_html=is_html)
    if str(part.get_param("format", "")).lower() == "flowed":
        # RFC 3676: a line that ends in a space goes on in the next of the same quoting depth.
        space = "" if str(part.get_param("delsp", "")).lower() == "yes" else " "
        return replace(body, text=_unflowed(body.text, space))
    return body


def _unflowed(text: str, space: str) -> str:
    pieces, open_depth = [], None
    for line in text.split("\n"):
        words = line.lstrip(">")
        depth, words = len(line) - len(words), words.removeprefix(" ")
        if depth != open_depth:
            # A space before ">" says that the line is no quotation.
            pieces.append("\n " if not depth and words.startswith(">") else "\n" + ">" * depth)
        open_depth = depth if words.endswith(" ") and words != "-- " else None
        pieces.append(words if open_depth is None else words[:-1] + space)
    return "".join(pieces)


def _attach(part: EmailMessage, mail: Mail, *, is_page: bool) -> None:
    content, name = _content(part), part.get_filename()
    is_shown = not part.is_attachment() and ("Content-ID" in part or "Content-Location" in part)
    picture = picture_kind(content) if isinstance(content, bytes) and is_shown else None
    if picture[1] if picture else is_page and not part.is_attachment():
        return
    place = parts_of(unquote(str(part.get("Content-Location", ""))).partition("?")[0])
    name = (parts_of(name or "") or place or ["attachment"])[-1]
    if not re.search(r"\.\w+$", name):
        name += picture[0] if picture else _suffix_of(part)
    mail.attachments.append((name, content))


def _suffix_of(part: EmailMessage) -> str:
    if part.get_content_maintype() == "message":
        return ".eml" if part.get_content_subtype() in ("rfc822", "global") else ".txt"
    # Python's own table, since the machine's would make evidence paths differ between machines.
    suffix = mimetypes.MimeTypes().guess_extension(part.get_content_type())
    return "" if suffix in (None, ".bin") else str(suffix)


def _content(part: EmailMessage) -> bytes | Gap:
    if part.get_content_type() == "message/external-body":
        return LINKED
    if part.is_multipart():
        content = b"".join(inner.as_bytes() for inner in _inner(part))
        # The standard forbids encoding an attached message, so the parser has not decoded it.
        is_encoded = str(part.get("Content-Transfer-Encoding", "")).strip().lower() == "base64"
        return base64.b64decode(content + b"==") if is_encoded else content
    content = cast(bytes, part.get_payload(decode=True))
    if any(isinstance(flaw, _BROKEN_CONTENT) for flaw in part.defects):
        return damaged(ValueError("its base64 is incomplete"))
    return content
