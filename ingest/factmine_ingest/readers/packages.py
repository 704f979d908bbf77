"""Open an Office file's container safely."""

import io
import zipfile
from pathlib import Path
from typing import IO

from factmine_ingest import limits
from factmine_ingest.gaps import locked, too_large

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


def unlocked(path: Path, password: str | None) -> io.BytesIO:
    """Return the file's content, decrypted if it is encrypted."""
    content = io.BytesIO(path.read_bytes())
    if not content.getvalue().startswith(_COMPOUND_FILE):
        return content
    import msoffcrypto
    from msoffcrypto.exceptions import DecryptionError, InvalidKeyError

    file = msoffcrypto.OfficeFile(content)
    if not file.is_encrypted():
        return content
    plain = io.BytesIO()
    try:
        # Excel encrypts a workbook that is only write-protected with this fixed password.
        file.load_key(password=password or "VelvetSweatshop")
        file.decrypt(plain)
    except (DecryptionError, InvalidKeyError) as error:
        raise locked(password) from error
    return plain


def check_unpacked_size(content: IO[bytes]) -> None:
    """Check the declared sizes, since `zipfile` yields no more of a member than it declares."""
    with zipfile.ZipFile(content) as package:
        size = sum(member.file_size for member in package.infolist())
    if size > limits.UNPACKED_BYTES:
        raise too_large(f"{limits.UNPACKED_BYTES // limits.MEGABYTE} MB unpacked")


def open_package(path: Path, password: str | None) -> io.BytesIO:
    content = unlocked(path, password)
    check_unpacked_size(content)
    content.seek(0)
    return content
