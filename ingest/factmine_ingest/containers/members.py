"""Write a container's members to a folder, under names that are safe and distinct."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from factmine_ingest import limits
from factmine_ingest.debug_log import log
from factmine_ingest.file_names import fit_for_disk
from factmine_ingest.gaps import Gap, UnreadableError, damaged, too_large

_UNFIT = r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\u2028-\u202e\u2066-\u2069]|!$"
_NAME_BYTES = 200
"""Disks allow 255, and an export adds its own suffix."""
_MOST_FOLDERS = 16


class PastLimitError(UnreadableError):
    """An error that refuses the outermost container, with all that is in it."""


def too_many() -> PastLimitError:
    return PastLimitError(too_large(f"{limits.MEMBERS:,} members").gap)


class Allowance(Struct, frozen=True):
    """What may still be unpacked of one file, however deeply its members are nested."""

    size: int
    count: int

    @classmethod
    def of(cls, path: Path) -> "Allowance":
        size = max(limits.UNPACKED_AT_ANY_RATIO, limits.PACKING_RATIO * path.stat().st_size)
        return cls(min(size, limits.UNPACKED_BYTES), limits.MEMBERS)


class Member(Struct, frozen=True):
    name: str
    path: Path
    gap: Gap | None = None
    hidden: str = ""


class Unpacker:
    def __init__(self, folder: Path, allowance: Allowance) -> None:
        self.members: list[Member] = []
        self._folder = folder
        self._size, self._count = allowance.size, allowance.count
        self._taken: dict[str, int] = {}

    @property
    def left(self) -> Allowance:
        return Allowance(self._size, self._count)

    def expect(self, count: int, size: int) -> None:
        """Refuse at once what is declared to be too much."""
        if count > self._count:
            raise too_many()
        if size > self._size:
            most = f"{limits.UNPACKED_BYTES // limits.MEGABYTE} MB unpacked"
            raise PastLimitError(too_large(f"{most}, or {limits.PACKING_RATIO} times its size").gap)

    def add(self, name: str, content: Iterable[bytes] | Gap) -> None:
        """Write a member piece by piece. If reading its content fails, the member is a gap."""
        self.expect(1, 0)
        self._count -= 1
        name = self._unique(_fit(name))
        # The container has no say in the folder, and so cannot name a place outside it.
        folder = self._folder / str(len(self.members))
        path = folder / fit_for_disk(name.rpartition("/")[2])
        gap = content if isinstance(content, Gap) else self._write(path, content)
        self.members.append(Member(name, path, gap))

    def pass_over(self, parts: list[str], *, is_folder: bool) -> None:
        """List a hidden file or folder, once."""
        if (name := _fit("/".join(parts))).casefold() not in self._taken:
            kind = "hidden folders" if is_folder else "hidden files"
            self.members.append(Member(self._unique(name), Path(os.devnull), hidden=kind))

    def _write(self, path: Path, content: Iterable[bytes]) -> Gap | None:
        try:
            path.parent.mkdir(parents=True)
            with path.open("xb") as file:
                for piece in content:
                    self.expect(0, len(piece))
                    self._size -= file.write(piece)
        except PastLimitError:
            raise
        except UnreadableError as error:
            return error.gap
        # Decompressors raise every kind of exception, and each must cost only its member.
        except Exception as error:
            log(f"unpacking {path.name} failed", trace=error)
            if isinstance(error, OSError) and error.errno:
                return Gap(f"cannot be unpacked ({error.strerror})", "check the temporary folder")
            return damaged(error)
        return None

    def _unique(self, name: str) -> str:
        """Make a name unique, even on a disk that ignores case, to which `convert` may write."""
        stem, suffix = os.path.splitext(name)  # noqa: PTH122
        key, unique = name.casefold(), name
        while unique.casefold() in self._taken:
            self._taken[key] += 1
            unique = f"{stem} ({self._taken[key]}){suffix}"
        self._taken[unique.casefold()] = 1
        return unique


def parts_of(name: str) -> list[str]:
    """Split a path into its parts, dropping any drive, root or step upwards."""
    parts = re.split(r"[/\\]", re.sub(r"^[A-Za-z]:[/\\]", "", name))
    return [part.strip() for part in parts if part.strip(". ")]


def _fit(name: str) -> str:
    parts = (_shortened(re.sub(_UNFIT, "_", part)) for part in parts_of(name)[-_MOST_FOLDERS:])
    return "/".join(parts) or "unnamed"


def _shortened(part: str) -> str:
    if len(part.encode()) <= _NAME_BYTES:
        return part
    return part.encode()[: _NAME_BYTES - 50].decode(errors="ignore") + "…" + part[-10:]
