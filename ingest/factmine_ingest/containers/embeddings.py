"""Documents embedded in a Word, Excel or PowerPoint file."""

import io
import posixpath
import zipfile
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from lxml import etree
from olefile import OleFileIO

from factmine_ingest import limits
from factmine_ingest.containers.archive import content_of, open_archive, open_member
from factmine_ingest.containers.members import Unpacker, parts_of
from factmine_ingest.gaps import UnreadableError, damaged, too_large
from factmine_ingest.sniffing import MAIN_STREAMS

_WRAPPED = "\x01Ole10Native"


def unpack(path: Path, password: str | None, into: Unpacker) -> None:
    try:
        with open_archive(path) as package:
            parts = dict.fromkeys(_embedded_parts(package))
    except (UnreadableError, zipfile.BadZipFile, etree.XMLSyntaxError):
        return  # The file's reader reports it.
    with open_archive(path) as package:
        for entry in (entry for entry in package.infolist() if entry.filename in parts):
            name = posixpath.basename(entry.filename)
            if not name.endswith(".bin"):
                into.add(name, content_of(package, entry))
            elif entry.file_size > limits.MAIL_BYTES:
                most = f"{limits.MAIL_BYTES // limits.MEGABYTE} MB for an embedded object"
                into.add(name, too_large(most).gap)
            else:
                _add_object(name, content_of(package, entry), into)


def _embedded_parts(package: zipfile.ZipFile) -> Iterator[str]:
    parser = etree.XMLParser(resolve_entities=False)
    for entry in package.infolist():
        # The workbook behind a chart holds what is read as the chart's data.
        if not entry.filename.endswith(".rels") or "/charts/" in entry.filename:
            continue
        with open_member(package, entry) as part:
            content = part.read(limits.MEGABYTE * 4)
        base = posixpath.dirname(posixpath.dirname(entry.filename))
        for link in etree.fromstring(content, parser) if b"embeddings/" in content else ():
            if link.get("Type", "").endswith(("/package", "/oleObject")):
                target = posixpath.join(base, unquote(link.get("Target", "")))
                yield posixpath.normpath(target).lstrip("/")


def _add_object(name: str, pieces: Iterator[bytes], into: Unpacker) -> None:
    try:
        found = _document_in(name.removesuffix(".bin"), b"".join(pieces))
    # A damaged object raises every kind of exception, and must cost only itself.
    except Exception as error:
        into.add(name, damaged(error))
        return
    if found:
        into.add(found[0], [found[1]])


def _document_in(stem: str, content: bytes) -> tuple[str, bytes] | None:
    """Return the name and content of the file in an OLE object.

    An object that is no file, such as an equation, gives None. Its host counts it as left out.
    """
    with OleFileIO(io.BytesIO(content)) as storage:
        for stream, suffix in MAIN_STREAMS.items():
            if storage.exists(stream):
                return stem + suffix, content
        for stream in filter(storage.exists, ("CONTENTS", "Package", "package_stream")):
            inner = storage.openstream(stream).read()
            if inner.startswith((b"%PDF", b"PK")):
                return stem + (".pdf" if inner.startswith(b"%") else ""), inner
        if not storage.exists(_WRAPPED):
            return None
        wrapped = storage.openstream(_WRAPPED).read()
    if wrapped[4:6] != b"\2\0":
        return None  # Another program's own data, and no work of the Packager.
    from oletools.oleobj import OleNativeStream

    file = OleNativeStream(wrapped)
    return (parts_of(file.filename or "") or [stem])[-1], file.data or b""
