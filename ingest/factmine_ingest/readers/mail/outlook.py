"""Outlook's MSG files."""

import logging
import re
from contextlib import suppress
from datetime import UTC
from email.utils import format_datetime
from functools import cached_property
from pathlib import Path
from typing import cast

import extract_msg
from extract_msg.attachments import AttachmentBase
from extract_msg.encoding import lookupCodePage
from extract_msg.enums import AttachmentType, DeencapType, ErrorBehavior
from extract_msg.exceptions import ExMsgBaseException

from factmine_ingest.containers.members import parts_of
from factmine_ingest.gaps import Gap
from factmine_ingest.readers.mail.message import LINKED, Mail, MailBody, picture_kind

# These libraries' notes on what they tolerate would reach the user's terminal.
for _library in ("extract_msg", "RTFDE"):
    logging.getLogger(_library).setLevel(logging.CRITICAL)

_HTML_STREAM, _INTERNET_CODE_PAGE = "__substg1.0_10130102", "3FDE0003"
_HIGH_BYTES = re.compile(rb"(?:\\'[89a-f][0-9a-f])+", re.IGNORECASE)
_UNSAVED = Gap("is damaged, or an object that is no file", "save it from Outlook as a file")


class _OutlookItem(extract_msg.Message):
    @cached_property
    def rtfBody(self) -> bytes | None:  # noqa: N802
        rich = super().rtfBody
        return rich and _with_entities(rich)


def parse_outlook(path: Path) -> Mail:
    # Open any class of item as a `Message`: an invitation or a task has a body and files too.
    message = _OutlookItem(str(path), errorBehavior=ErrorBehavior.SUPPRESS_ALL)  # type: ignore[no-untyped-call]
    with message:
        sent = message.date
        headers = {
            "Subject": message.subject,
            "From": message.sender,
            "To": message.to,
            "Cc": message.cc,
            "Bcc": message.bcc,
            # The library gives it in this machine's time zone.
            "Date": format_datetime(sent.astimezone(UTC)) if sent else None,
        }
        mail = Mail({name: (value or "").strip("\0") for name, value in headers.items()})
        _add_body(message, mail)
        for attachment in message.attachments:
            _attach(cast(AttachmentBase, attachment), mail)
    return mail


def _add_body(message: extract_msg.Message, mail: Mail) -> None:
    if content := message.getStream(_HTML_STREAM):
        charset = None
        with suppress(ExMsgBaseException):
            charset = lookupCodePage(message.getPropertyVal(_INTERNET_CODE_PAGE, 0))
        body = MailBody.of(content.rstrip(b"\0"), charset, is_html=True)
    elif (rich := message.rtfBody) and b"\\from" not in rich[:200]:
        # Its plain text would keep what is struck out.
        mail.attachments.append(("body.rtf", rich))
        return
    else:
        # Outlook mostly keeps the HTML inside RTF, whose decoder returns UTF-8.
        inner = message.deencapsulateBody(rich, DeencapType.HTML) if rich else None
        body = MailBody(inner.decode(errors="replace") if isinstance(inner, bytes) else "", True)
    if not body.has_words:
        body = MailBody((message.body or "").replace("\r\n", "\n").strip("\0"), False)
    if body.has_words:
        mail.bodies.append(body)


def _with_entities(rich: bytes) -> bytes:
    """Write UTF-8 letters as entities, because the RTF decoder takes bytes one at a time."""

    def escaped(match: re.Match[bytes]) -> bytes:
        text = bytes.fromhex(match[0].replace(b"\\'", b"").decode()).decode(errors="replace")
        return text.encode("ascii", "xmlcharrefreplace")

    return (
        _HIGH_BYTES.sub(escaped, rich)
        if b"\\ansicpg65001" in rich[:200] and b"\\fromhtml" in rich[:200]
        else rich
    )


def _attach(attachment: AttachmentBase, mail: Mail) -> None:
    given = attachment.longFilename or attachment.shortFilename or attachment.displayName or ""
    name = (parts_of(given.strip("\0")) or ["attachment"])[-1]
    if attachment.type is AttachmentType.WEB:
        mail.attachments.append((name, LINKED))
    elif attachment.type not in (AttachmentType.DATA, AttachmentType.MSG):
        mail.attachments.append((name, _UNSAVED))
    elif isinstance(content := attachment.data, extract_msg.MSGFile):
        mail.attachments.append((name.removesuffix(".msg") + ".msg", content.exportBytes()))
    elif not isinstance(content, bytes):
        mail.attachments.append((name, _UNSAVED))
    elif not (attachment.cid and (picture := picture_kind(content)) and picture[1]):
        # All of a signed message lies in this one attachment, as MIME.
        is_signed = attachment.mimetype == "multipart/signed"
        mail.attachments.append(("signed.eml" if is_signed else name, content))
