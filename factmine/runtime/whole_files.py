"""Write files safely."""

import os
import secrets
from collections.abc import Iterable
from itertools import count, filterfalse
from pathlib import Path


class InUseError(PermissionError):
    """Windows replaces no file that a program such as Excel has open."""

    def __init__(self, path: Path, spare: Path) -> None:
        super().__init__(f"{path}: is open in another program, or read-only")
        self.spare = spare


def write_whole(
    path: Path, content: bytes | Iterable[bytes], *, private: bool = False, spare: bool = False
) -> None:
    """Write a file completely or not at all. With `spare`, one in use gets a copy beside it."""
    draft = path.with_name(f".factmine-{secrets.token_hex(8)}")
    try:
        with open(
            draft, "xb", opener=lambda p, flags: os.open(p, flags, 0o600 if private else 0o666)
        ) as file:
            file.writelines([content] if isinstance(content, bytes) else content)
        try:
            draft.replace(path)
        except PermissionError as error:
            if not spare:
                raise
            names = (path.with_stem(f"{path.stem} ({number})") for number in count(2))
            raise InUseError(path, draft.rename(next(filterfalse(Path.exists, names)))) from error
    finally:
        draft.unlink(missing_ok=True)
