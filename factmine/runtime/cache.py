"""A disposable store of conversions, findings and replies. Losing any of it only costs time."""

import os
import re
import zlib
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

import platformdirs

from factmine.runtime.whole_files import write_whole

INDEX_NAME = "factmine-index.sqlite"
_OURS = re.compile(rf"[0-9a-f]{{64}}\.factmine|{INDEX_NAME}(?:-journal)?|\.factmine-[0-9a-f]{{16}}")


def cache_folder() -> Path:
    return Path(os.environ.get("FACTMINE_CACHE") or platformdirs.user_cache_dir("factmine"))


class Cache:
    """With no folder, it keeps nothing. Each entry is a file, written whole or not at all."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        self._has_grown = False

    def get(self, key: Sequence[str]) -> bytes | None:
        if self.folder is None:
            return None
        try:
            # zlib's checksum is what catches an entry that the disk has damaged.
            with open(f"{self.folder}{os.sep}{_name(key)}", "rb", buffering=0) as file:  # noqa: PTH123
                return zlib.decompress(file.readall())
        except (OSError, zlib.error):
            return None

    def put(self, key: Sequence[str], content: bytes) -> bool:
        """Store an entry, and return whether that succeeded."""
        if self.folder is not None:
            with suppress(OSError):
                self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                write_whole(self.folder / _name(key), zlib.compress(content, 1), private=True)
                self._has_grown = True
                return True
        return False

    def entries(self) -> list[tuple[Path, os.stat_result]]:
        """List the entries, the least recently used first.

        Only what factmine wrote is listed, since the folder is the user's to choose."""
        entries = []
        is_all_ours = self.folder == platformdirs.user_cache_path("factmine")
        with suppress(OSError):
            for path in self.folder.iterdir() if self.folder else ():
                with suppress(OSError):
                    if _OURS.fullmatch(path.name) or (is_all_ours and path.is_file()):
                        entries.append((path, path.stat()))
        return sorted(entries, key=lambda entry: max(entry[1].st_atime, entry[1].st_mtime))

    def prune(self, megabytes: float) -> int:
        """Remove what was used longest ago, down to this size. Returns the bytes freed."""
        entries, freed = self.entries(), 0
        excess = sum(status.st_size for _, status in entries) - megabytes * 2**20
        for path, status in entries:
            if freed >= excess and megabytes:
                break
            with suppress(OSError):
                path.unlink()
                freed += status.st_size
        return freed

    def trim(self, megabytes: int) -> None:
        if self._has_grown:
            self.prune(megabytes)


@cache
def code_version(package: str, libraries: tuple[str, ...] = ()) -> str:
    """Return a digest of the code itself: unlike a version number, nobody can forget to raise
    it."""
    digest = sha256(" ".join(map(version, libraries)).encode())
    for file in sorted(Path(str(files(package))).rglob("*")):
        if file.suffix in (".py", ".toml", ".json"):
            digest.update(file.read_bytes())
    return digest.hexdigest()


def _name(key: Sequence[str]) -> str:
    return sha256(ascii(tuple(key)).encode()).hexdigest() + ".factmine"
