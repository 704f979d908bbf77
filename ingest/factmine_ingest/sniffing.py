"""Tell a file's format from its content, where that is certain."""

import re
from pathlib import Path

from factmine_ingest.gaps import UnreadableError

_HEAD_BYTES = 8192
_SIGNATURES = {
    ".pdf": rb"(?:\xef\xbb\xbf)?\s*%PDF-\d\.\d\s*[\r\n%]",
    ".png": rb"\x89PNG\r\n",
    ".jpg": rb"\xff\xd8\xff",
    ".tif": rb"II\*\x00|MM\x00\*",
    ".gif": rb"GIF8[79]a.{0,800}\x00",
    ".bmp": rb"BM.{4}\x00{4}.{4}[\x0c\x28\x38\x6c\x7c]\x00{3}",
    ".webp": rb"RIFF.{4}WEBP",
    ".heic": rb".{4}ftyphei[cx]",
    ".rtf": rb"\{\\rtf1",
    ".zip": rb"PK\x03\x04",
    ".ole": rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
}
_SIGNED = [(suffix, re.compile(pattern, re.DOTALL)) for suffix, pattern in _SIGNATURES.items()]
_MAIN_PARTS = {
    "word/document.xml": ".docx",
    "xl/workbook.xml": ".xlsx",
    "ppt/presentation.xml": ".pptx",
}
_MEDIA_TYPES = {
    b"application/vnd.oasis.opendocument.text": ".odt",
    b"application/vnd.oasis.opendocument.spreadsheet": ".ods",
    b"application/vnd.oasis.opendocument.presentation": ".odp",
    b"application/epub+zip": ".epub",
}
MAIN_STREAMS = {
    "WordDocument": ".doc",
    "Workbook": ".xls",
    "PowerPoint Document": ".ppt",
    "__properties_version1.0": ".msg",
}
_PROGRAMS = {"Word.Document": ".doc", "Excel.Sheet": ".xls"}
_PROGRAM = re.compile(r"<\?mso-application\s+progid=.([\w.]+)")
_PROLOG = re.compile(
    r"(?:\s|<\?[^>]*>|<!--.*?-->)*+<(?:!DOCTYPE\s+)?(?:\w+:)?([\w-]+)", re.S | re.I
)
_HTML_ROOTS = ("html", "head", "body", "meta", "style", "table", "div")
_HEADERS = re.compile(r"(?:[\w-]+:.*\n(?:[ \t].*\n)*+)++")
_CONTROLS = re.compile(r"[\x00-\x06\x0e-\x19\x1c-\x1f]")


def sniffed_suffix(path: Path) -> str | None:
    """Return the suffix: ".zip" for an archive that is no package, ".txt" for unknown text."""
    with path.open("rb", buffering=0) as file:
        head = file.read(_HEAD_BYTES)
    suffix = next((suffix for suffix, pattern in _SIGNED if pattern.match(head)), None)
    if suffix not in (".zip", ".ole"):
        return suffix or _text_suffix(head)
    try:
        return _zipped_suffix(path) if suffix == ".zip" else _compound_suffix(path)
    except UnreadableError:
        return suffix  # Unpacking it will name the limit.
    # A damaged directory raises every kind of exception, and the file's reader will report it.
    except Exception:
        return None


def _text_suffix(head: bytes) -> str | None:
    is_wide = head.startswith((b"\xff\xfe", b"\xfe\xff"))
    # Only ASCII is looked at, so the code page does not matter.
    text = head.decode("utf-16" if is_wide else "utf-8-sig", "replace").replace("\r", "")
    if not text or "\0" in text or len(_CONTROLS.findall(text)) > len(text) / 200:
        return None
    # A key must never be quoted, nor sent to a model. The others are programs, and a mailbox.
    if "PRIVATE KEY" in text or text.startswith(("-----BEGIN ", "%!PS", "#!")):
        return None
    if text.startswith("From ") and _mail_suffix(text.partition("\n")[2]):
        return None
    return _markup_suffix(text) or _mail_suffix(text) or ".txt"


def _markup_suffix(text: str) -> str | None:
    if (root := _PROLOG.match(text)) is None:
        return None
    if program := _PROGRAM.search(root[0]):
        return _PROGRAMS.get(program[1], ".xml")
    if root[1] == "REQ-IF":
        return ".reqif"
    is_declared = text.lstrip().startswith("<?xml")
    if root[1].lower() in (_HTML_ROOTS[:1] if is_declared else _HTML_ROOTS):
        return ".html"
    return ".xml" if is_declared else None


def _mail_suffix(text: str) -> str | None:
    if (headers := _HEADERS.match(text.lstrip())) is None:
        return None
    names = {line.partition(":")[0].lower() for line in headers[0].split("\n")}
    if not names & {"mime-version", "message-id"}:
        return None
    is_page = "multipart/related" in headers[0].lower() or "content-location" in names
    return ".mht" if is_page and "to" not in names else ".eml"


def _zipped_suffix(path: Path) -> str | None:
    from factmine_ingest.containers.archive import open_archive, open_member

    with open_archive(path) as archive:
        names = set(archive.namelist())
        if "[Content_Types].xml" in names:
            return next((suffix for part, suffix in _MAIN_PARTS.items() if part in names), None)
        if "mimetype" in names:
            with open_member(archive, archive.getinfo("mimetype")) as member:
                return _MEDIA_TYPES.get(member.read(100).strip())
    return None if names & {"META-INF/MANIFEST.MF", *_MAIN_PARTS} else ".zip"


def _compound_suffix(path: Path) -> str | None:
    from olefile import OleFileIO

    with path.open("rb") as file, OleFileIO(file) as storage:
        return next((suffix for name, suffix in MAIN_STREAMS.items() if storage.exists(name)), None)
