"""Find the files behind the paths that a user names."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from factmine_ingest.gaps import Gap, inaccessible

_SYSTEM_NAMES = frozenset({"thumbs.db", "desktop.ini", "__macosx", "$recycle.bin", "icon\r"})
_HIDDEN_PREFIXES = (".", "~$")


class Source(Struct, frozen=True):
    path: Path
    relative: Path
    """Below the folder that was named, or the bare name of a file named directly."""
    gap: Gap | None = None
    """Set if it is already clear that the file cannot be read."""

    @property
    def name(self) -> str:
        """The path as the user gave it, with any undecodable bytes spelled out."""
        return os.fsencode(self.path.as_posix()).decode(errors="backslashreplace")


def discover(paths: Sequence[Path], excluding: Path | None = None) -> list[Source]:
    """Each file once, in name order. Lock files and hidden system files are passed over."""
    seen = {excluding.resolve()} - {path.resolve() for path in paths} if excluding else set()
    found: list[Source] = []
    for path in paths:
        found += _walk(path, Path() if path.is_dir() else Path(path.name), seen)
    return found


def _walk(path: Path, relative: Path, seen: set[Path]) -> Iterator[Source]:
    real = Path(os.path.realpath(path))
    if real in seen or real.is_symlink():  # Only a loop resolves to a link.
        return
    seen.add(real)
    try:
        if real.is_dir():
            # Links last, so that a file is named by its own path where it has one.
            for child in sorted(path.iterdir(), key=lambda c: (c.is_symlink(), c.name)):
                name = child.name.lower()
                if not name.startswith(_HIDDEN_PREFIXES) and name not in _SYSTEM_NAMES:
                    yield from _walk(child, relative / child.name, seen)
        elif real.is_file():
            yield Source(path, relative)
        elif real.exists():
            yield Source(path, relative, Gap("is not a regular file", "save its content to a file"))
        else:
            yield Source(path, relative, Gap("is a link to nothing", "mend or remove the link"))
    except OSError as error:
        yield Source(path, relative, inaccessible(error))
