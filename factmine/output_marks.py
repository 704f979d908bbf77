"""The mark with which each output file ends, and how an output is known among the inputs.

The mark holds a digest of the rest of the file, so any machine can tell whether it was changed.
"""

import hashlib
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from enum import Enum
from pathlib import Path
from typing import IO

NAME = "factmine-output"
HIGHLIGHTED = ".highlighted.pdf"
_DIGITS = 16
_END = 16_384
"""How many bytes at each end of a file are looked at."""
_LONGEST_PART = 32 * 2**20
_MARK = re.compile(rb"factmine-(?:output|copy) ([0-9a-f]{%d})" % _DIGITS)


class Output(Enum):
    RESULT = NAME
    COPY = "factmine-copy"
    """A source in another form: converted, drawn or highlighted."""


def marked(pieces: Iterable[bytes], format: str, kind: Output = Output.RESULT) -> Iterator[bytes]:
    """Yield the pieces with a mark added. The last piece must hold the end of the file's syntax."""
    digest, last = hashlib.sha256(), b""
    for piece in filter(None, pieces):
        digest.update(_as_hashed(last))
        yield last
        last = piece
    before, after = _around_mark(last, format, len(kind.value) + 1 + _DIGITS)
    before += f"{kind.value} ".encode()
    digest.update(_as_hashed(before + after))
    yield before + digest.hexdigest()[:_DIGITS].encode() + after


def _around_mark(end: bytes, format: str, length: int) -> tuple[bytes, bytes]:
    """Return what goes before and after the mark, so that readers of the format ignore it."""
    match format:
        case "json" | "jsonl":
            body = end.rstrip().removesuffix(b"}").rstrip()
            return body + b', "mark": "', b'"' + end[len(body) :]
        case "csv":  # The last cell that is filled tells the coverage.
            body = end.rstrip(b",\n").removesuffix(b'"')
            return body + b" | ", end[len(body) :]
        case "xlsx" | "docx":  # An archive ends with the length of its comment.
            return end[:-2] + length.to_bytes(2, "little"), b""
        case "markdown" | "html" | "reqif":
            return end + b"\n<!-- ", b" -->\n"
        case "yaml":
            return end + b"# ", b"\n"
        case _:  # For PDF this is a comment, and PNG is read no further than its last chunk.
            return end + b"\n% ", b"\n"


def _as_hashed(content: bytes) -> bytes:
    """Drop carriage returns, because Git on Windows changes line endings."""
    return content.replace(b"\r", b"")


def is_untouched(path: Path) -> bool:
    """Whether factmine wrote the file, and nobody has changed it."""
    with path.open("rb") as file:
        end = _end_of(file)
        marks = list(_MARK.finditer(end))
        if not marks:
            return False
        left, digest = file.tell() - len(end), hashlib.sha256()
        file.seek(0)
        while piece := file.read(min(left, 2**20)):
            digest.update(_as_hashed(piece))
            left -= len(piece)
    start, stop = marks[-1].span(1)
    digest.update(_as_hashed(end[:start] + end[stop:]))
    return digest.hexdigest()[:_DIGITS].encode() == marks[-1][1]


# An output that was piped, saved again by another program, or written by an earlier release has no
# mark, and is known by its form. A document that only quotes an output must match none of these.
_SUMMARY = rb"Coverage (?:complete|partial, with no gaps|INCOMPLETE, [\d,]+ gaps?)\. [\d,]+ files?"
_OWN_LINE = re.compile(
    rb"^(?:<!--|[%#]) (factmine-(?:output|copy)) [0-9a-f]{16}(?: -->)?\r?$", re.M
)
_STARTS = re.compile(
    rb'\{\s*"format_version": ?1,\s*"(?:job|columns|passages|documents|files)":'
    rb"|(?:\xef\xbb\xbf)?[^\n]*[,;\t]Row id[,;\t]Seal\b"
    rb"|<!doctype html>.{,600}<title>factmine</title>"
    rb"|<\?xml[^>]*>\s*<REQ-IF\b.*<SOURCE-TOOL-ID>factmine<",
    re.DOTALL,
)
_ENDS = re.compile(
    rb'\n(?:\{"kind": "coverage", "gaps": [^\n]*'
    rb'|coverage[,;]"?%s[^\n]*'
    rb"|%s[^\n]*(?:\n[^\n]*\.\r?)?(?:\s*\n(?:Gap: |  )[^\n]*)*)\s*\Z" % (_SUMMARY, _SUMMARY)
)
_CLOSING_PARAGRAPHS = re.compile(rb">%s[^<]*<(?:[^<>]*>(?:Gap: [^<]*)?<)*+[^<>]*>\s*\Z" % _SUMMARY)
_CELLS = re.compile(r"xl/(?:sharedStrings|worksheets/[^/]+)\.xml")


def output_in(path: Path) -> Output | None:
    """Return which kind of output a file is, even if it was edited since, or None if it is none.

    A file that cannot be opened is left for its reader to explain."""
    try:
        with path.open("rb") as file:
            start = file.read(_END)
            if start.startswith(b"PK\x03\x04"):
                return Output.RESULT if _is_office_output(file) else None
            end = _end_of(file)
            # A PDF that is annotated grows at its end.
            is_copy = path.name.endswith(HIGHLIGHTED) and b"(factmine)" in path.read_bytes()
    except OSError:
        return None
    if b"factmine-" in end and (mark := _OWN_LINE.search(end)):
        return Output(mark[1].decode())
    if is_copy:
        return Output.COPY
    is_result = _STARTS.match(start) or (b"overage" in end and _ENDS.search(b"\n" + end))
    return Output.RESULT if is_result else None


def _end_of(file: IO[bytes]) -> bytes:
    file.seek(max(file.seek(0, 2) - _END, 0))
    return file.read(_END)


def _is_office_output(file: IO[bytes]) -> bool:
    """Word and Excel drop the archive's comment when they save, but keep its keywords."""
    try:
        with zipfile.ZipFile(file) as package:
            names = set(package.namelist())

            def part(name: str, length: int) -> bytes:
                if name not in names:
                    return b""
                with package.open(name) as content:
                    return content.read(length)

            cells = (part(name, _END) for name in names if _CELLS.fullmatch(name))
            return (
                re.search(rb"keywords>[^<]*" + NAME.encode(), part("docProps/core.xml", _END))
                or any(b">Row id<" in xml and b">Seal<" in xml for xml in cells)
                or _CLOSING_PARAGRAPHS.search(part("word/document.xml", _LONGEST_PART)[-_END:])
            ) not in (None, False)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        return False
