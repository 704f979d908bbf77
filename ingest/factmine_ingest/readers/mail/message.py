"""A message, whichever format it was saved in."""

import io
import re
from dataclasses import dataclass, field
from functools import cached_property

import webencodings

from factmine_ingest.gaps import Gap
from factmine_ingest.locators import Paragraph
from factmine_ingest.readers.decoding import decode
from factmine_ingest.readers.html.parsing import parse_page
from factmine_ingest.readers.html.walking import write_tree

HEADERS = ("Subject", "From", "To", "Cc", "Bcc", "Date")
LINKED = Gap("is only linked to, and is not fetched", "save the file beside the mail")
_LOGO_PIXELS = 200
"""A picture in the body that is no longer than this holds a logo or an icon."""


@dataclass(frozen=True)
class MailBody:
    text: str
    is_html: bool
    is_guess: bool = False

    @classmethod
    def of(cls, content: bytes, charset: str | None, *, is_html: bool) -> "MailBody":
        """Decode a body as a browser does: the charset "iso-8859-1" means Windows' code page."""
        if charset and charset != "us-ascii" and webencodings.lookup(charset):
            text, _ = webencodings.decode(content, charset)
            is_guess = "\ufffd" in text
        else:
            text, is_guess = decode(content)
        return cls(re.sub(r"\r\n?", "\n", text), is_html, is_guess)

    @cached_property
    def has_words(self) -> bool:
        if not self.is_html:
            return bool(self.text.strip())
        return write_tree(parse_page(self.text), lambda _: Paragraph(1)).has_text()


@dataclass(slots=True)
class Mail:
    headers: dict[str, str] = field(default_factory=dict)
    bodies: list[MailBody] = field(default_factory=list)
    attachments: list[tuple[str, bytes | Gap]] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)


def picture_kind(content: bytes) -> tuple[str, bool] | None:
    """Return a picture's suffix, and whether it is so small that it is only counted as left out."""
    from PIL import Image

    try:
        with Image.open(
            io.BytesIO(content), formats=("PNG", "JPEG", "GIF", "BMP", "WEBP")
        ) as image:
            return f".{image.format}".lower(), max(image.size) <= _LOGO_PIXELS
    except (OSError, ValueError, Image.DecompressionBombError):
        return None
