"""ZIP archives."""

import io
import stat
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, cast

from factmine_ingest import limits
from factmine_ingest.containers.members import Unpacker, parts_of, too_many
from factmine_ingest.discovery import is_hidden, is_passed_over
from factmine_ingest.gaps import Gap, UnreadableError, locked

_ENTRY_BYTES = 512
"""An ample size for the average entry of an archive's directory."""
_SIP_BYTES = 32
"""`zipfile` inflates all the bzip2 or LZMA that it reads at once: 50 bytes can give 45 MB."""
_ENCRYPTED, _NAMED_IN_UTF8 = 0x1, 0x800
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)
_AES = 99
_UNICODE_PATH = 0x7075
"""The extra field of APPNOTE 4.6.9."""
_CODE_PAGES = ("cp437", "cp866", "cp932", "gb18030")
_BY_HAND = "unpack the archive, and name the folder"


class _Rationed(io.BufferedReader):
    """A file that keeps `zipfile` from taking more into memory than a fair archive needs."""

    sip: int | None = None

    def read(self, size: int | None = -1, /) -> bytes:
        # Only the directory is asked for in so large a piece.
        if size and size > limits.MEMBERS * _ENTRY_BYTES:
            raise too_many()
        return super().read(min(size, self.sip) if size and self.sip else size)


@contextmanager
def open_archive(path: Path) -> Iterator[zipfile.ZipFile]:
    with _Rationed(io.FileIO(path)) as file, zipfile.ZipFile(file) as archive:
        yield archive


@contextmanager
def open_member(
    archive: zipfile.ZipFile, entry: zipfile.ZipInfo, password: bytes | None = None
) -> Iterator[IO[bytes]]:
    file = cast(_Rationed, archive.fp)
    with archive.open(entry, pwd=password) as member:
        file.sip = _SIP_BYTES if entry.compress_type > zipfile.ZIP_DEFLATED else None
        try:
            yield member
        finally:
            file.sip = None


def unpack(path: Path, password: str | None, into: Unpacker) -> None:
    with open_archive(path) as archive:
        files = []
        for name, entry in zip(_names(archive.infolist()), archive.infolist(), strict=True):
            parts = parts_of(name)
            skipped = next((n for n, part in enumerate(parts, 1) if is_passed_over(part)), 0)
            is_folder = name.endswith(("/", "\\"))
            if skipped and is_hidden(parts[skipped - 1]):
                into.pass_over(parts[:skipped], is_folder=is_folder or skipped < len(parts))
            elif not skipped and not is_folder:
                files.append((name, entry))
        into.expect(len(files), sum(entry.file_size for _, entry in files))
        for name, entry in sorted(files, key=lambda file: file[0].split("/")):
            into.add(name, _refusal(entry) or content_of(archive, entry, password))


def content_of(
    archive: zipfile.ZipFile, entry: zipfile.ZipInfo, password: str | None = None
) -> Iterator[bytes]:
    try:
        with open_member(archive, entry, password.encode() if password else None) as member:
            while piece := member.read(limits.MEGABYTE):
                yield piece
    # One wrong password in 256 passes the first check, and then looks like damage.
    except Exception as error:
        if entry.flag_bits & _ENCRYPTED and not isinstance(error, UnreadableError):
            raise locked(password) from error
        raise


def _refusal(entry: zipfile.ZipInfo) -> Gap | None:
    if stat.S_ISLNK(entry.external_attr >> 16):
        return Gap("is a link, and is not followed", "pack the file itself")
    if entry.compress_type == _AES:
        return Gap("needs a password, and AES encryption is not read", _BY_HAND)
    if entry.compress_type not in _METHODS:
        return Gap(f"is packed by a method that is not read ({entry.compress_type})", _BY_HAND)
    return None


def _names(entries: list[zipfile.ZipInfo]) -> list[str]:
    """Decode the names.

    Without the UTF-8 flag, they are in the code page of the packing machine.
    """
    names = [_stated_name(entry) for entry in entries]
    raw = [e.orig_filename.encode("cp437") for e, n in zip(entries, names, strict=True) if not n]
    encoding = "cp437"
    if not (joined := b"\n".join(raw)).isascii():
        import chardet

        encoding = chardet.detect(joined, include_encodings=_CODE_PAGES)["encoding"] or encoding
    guessed = (raw_name.decode(encoding, "replace") for raw_name in raw)
    return [name or next(guessed) for name in names]


def _stated_name(entry: zipfile.ZipInfo) -> str:
    if entry.flag_bits & _NAMED_IN_UTF8:
        return entry.filename or "unnamed"
    raw, extra = entry.orig_filename.encode("cp437"), entry.extra
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        field, extra = extra[4 : 4 + size], extra[4 + size :]
        if kind == _UNICODE_PATH and field[:5] == struct.pack("<BI", 1, zlib.crc32(raw)):
            raw = field[5:]
            break
    with suppress(UnicodeError):  # macOS and Info-ZIP write UTF-8 without saying so.
        return raw.decode()
    return ""
