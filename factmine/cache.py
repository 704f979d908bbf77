"""A disposable store of conversions and model replies. Losing it, or any part, only costs time."""

import os
import zlib
from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import platformdirs

from factmine.files import write_whole


def cache_folder() -> Path:
    return Path(os.environ.get("FACTMINE_CACHE") or platformdirs.user_cache_dir("factmine"))


class Cache:
    """With no folder, it keeps nothing."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder

    def get(self, key: Sequence[str]) -> bytes | None:
        if self._folder is None:
            return None
        try:
            # zlib's checksum is what catches an entry that the disk has damaged.
            return zlib.decompress((self._folder / _name(key)).read_bytes())
        except (OSError, zlib.error):
            return None

    def put(self, key: Sequence[str], content: bytes) -> None:
        if self._folder is None:
            return
        with suppress(OSError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_whole(self._folder / _name(key), zlib.compress(content, 1), private=True)


def _name(key: Sequence[str]) -> str:
    return sha256(ascii(tuple(key)).encode()).hexdigest()
