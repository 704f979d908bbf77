"""A message's headers and body as a document, and its attachments as members."""

import re
from functools import partial
from itertools import groupby
from pathlib import Path

import quotequail
from msgspec.structs import replace

from factmine_ingest import limits
from factmine_ingest.builder import Builder, renumbered
from factmine_ingest.containers.members import Unpacker
from factmine_ingest.document import Caveat, Document, Kind
from factmine_ingest.formats import suffix_of
from factmine_ingest.gaps import ATTACHMENTS, Gap, too_large
from factmine_ingest.locators import Locator, Paragraph, Unit
from factmine_ingest.read_options import ReadOptions
from factmine_ingest.readers.html.parsing import Element, parse_page
from factmine_ingest.readers.html.walking import write_tree
from factmine_ingest.readers.mail.message import Mail
from factmine_ingest.readers.text import add_text

_QUOTE_MARKS = re.compile(r"(?:> ?)*")
_LONGEST_HEADER = 300
_QUOTED = "it is quoted from an earlier message"
_OUTLOOK_RULE = re.compile(r"border-top:\s*solid #(?:E1E1E1|B5C4DF)", re.I)
"""Outlook draws this over the message that is answered."""


def read(path: Path, options: ReadOptions) -> Document:
    mail, writer = _parse(path), _MailWriter()
    for name, value in mail.headers.items():
        if value.strip():
            writer.builder.add(Kind.PARAGRAPH, [(f"{name}: {value}", writer.next_place())])
            writer.body_start += 1
    for body in mail.bodies:
        (writer.add_html if body.is_html else writer.add_plain)(body.text)
    writer.builder.gaps += mail.gaps
    writer.builder.left_out[ATTACHMENTS] += len(mail.attachments)
    return writer.finish(
        is_guess=any(body.is_guess for body in mail.bodies),
        is_html=bool(mail.headers) and any(body.is_html for body in mail.bodies),
    )


def unpack(path: Path, password: str | None, into: Unpacker) -> None:
    for name, content in _parse(path).attachments:
        into.add(name, content if isinstance(content, Gap) else [content])


def _parse(path: Path) -> Mail:
    if path.stat().st_size > limits.MAIL_BYTES:
        raise too_large(f"{limits.MAIL_BYTES // limits.MEGABYTE} MB for a mail")
    if (suffix := suffix_of(path)) == ".msg":
        from factmine_ingest.readers.mail.outlook import parse_outlook

        return parse_outlook(path)
    from factmine_ingest.readers.mail.mime import parse_mime

    return parse_mime(path, is_page=suffix != ".eml" or path.suffix.lower() == ".doc")


class _MailWriter:
    """A writer that counts paragraphs, since an encoded body's lines are not the file's."""

    def __init__(self) -> None:
        self.builder = Builder()
        self.body_start = 0
        """The number of the first block under the headers."""
        self._count = 0
        self._quoted: set[int] = set()
        self._is_below_reply = False

    def next_place(self, *, is_quoted: bool = False) -> Locator:
        self._count += 1
        if is_quoted:
            self._quoted.add(self._count)
        return Paragraph(self._count)

    def add_html(self, markup: str) -> None:
        write_tree(parse_page(markup), self._place_of, self.builder)

    def add_plain(self, text: str) -> None:
        # Find the earlier message first: joining lines into paragraphs would merge its headers.
        start = _start_of_earlier(text)
        for part, is_earlier in ((text[:start], False), (text[start:], True)):
            for depth, lines in groupby(part.split("\n"), _quoting_depth):
                bare = "\n".join(_QUOTE_MARKS.sub("", line, 1) if depth else line for line in lines)
                place = partial(self.next_place, is_quoted=is_earlier or depth > 0)
                add_text(self.builder, bare, place)

    def finish(self, *, is_guess: bool, is_html: bool) -> Document:
        document = self.builder.finish(Unit.PARAGRAPH, 0, is_encoding_guessed=is_guess)
        body = document.blocks[self.body_start :]
        start = body[0].span.start if body else 0
        earlier = (
            start + _start_of_earlier(document.text[start:]) if is_html else len(document.text)
        )
        quoted = [
            Caveat(block.span, _QUOTED, False)
            for block in document.blocks
            if block.span.end > earlier
            or any(place.number in self._quoted for place in document.locate(block.span))
        ]
        caveats = tuple(sorted([*document.caveats, *quoted], key=lambda caveat: caveat.span))
        return renumbered(replace(document, caveats=caveats))

    def _place_of(self, element: Element) -> Locator:
        if element.get("id") == "divRplyFwdMsg" or _OUTLOOK_RULE.search(element.get("style", "")):
            self._is_below_reply = True
        is_cited = any(
            outer.get("type") == "cite" or "gmail_quote" in outer.get("class", "")
            for outer in (element, *element.iterancestors())
        )
        return self.next_place(is_quoted=is_cited or self._is_below_reply)


def _start_of_earlier(text: str) -> int:
    """Return where an earlier message without quote marks begins, or else the text's length."""
    # quotequail's patterns are slow on long lines, and no header is long.
    lines = text.split("\n")
    unwrapped = quotequail.unwrap("\n".join(line[:_LONGEST_HEADER] for line in lines))
    if not unwrapped or not unwrapped.keys() & {"from", "date"} or "text_bottom" in unwrapped:
        return len(text)
    above = unwrapped.get("text_top", "")
    blank = next((n for n, line in enumerate(lines) if line.strip()), 0)
    count = blank + above.count("\n") + 1 if above else 0
    return min(sum(len(line) + 1 for line in lines[:count]), len(text))


def _quoting_depth(line: str) -> int:
    """A line such as ">= 40 bar" or ">40 bar" is no quotation."""
    marks = line[: len(line) - len(line.lstrip("> "))]
    is_bound = re.match(r">[=\d]", line)
    return 0 if is_bound or not line.startswith(">") else marks.count(">")
