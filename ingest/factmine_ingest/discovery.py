"""Find the files behind the paths that a user names."""

import os
import stat
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from factmine_ingest.gaps import Gap, inaccessible

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_SYSTEM_NAMES = frozenset({"thumbs.db", "desktop.ini", "__macosx", "$recycle.bin", "icon\r"})
_HIDDEN_PREFIXES = (".", "~$")
_Rules = tuple[tuple[Path, "GitIgnoreSpec"], ...]


class Source(Struct, frozen=True):
    name: str
    """The path or URL as the user gave it, with any undecodable bytes spelled out."""
    path: Path
    relative: Path
    """Below the folder that was named, or the bare name of a file named directly."""
    gap: Gap | None = None
    """Set if it is already clear that the file cannot be read."""
    remote: str | None = None
    """For a URL, what its store says of its version. `path` then only has its name."""

    @classmethod
    def of(cls, path: Path) -> "Source":
        return cls(_spelled(path), path, Path(path.name))


class Discovery:
    """Each file once, in name order. Lock files and hidden system files are passed over."""

    def __init__(self, excluding: Sequence[Path] = (), root: Path | None = None) -> None:
        """With a `root`, names are relative to it, and nothing outside it is found."""
        self.ignored: list[str] = []
        """What a .gitignore keeps out; a folder counts as one."""
        self._excluded = set(map(os.path.realpath, excluding))
        self._root = root
        self._seen: set[str] = set()

    def find(self, paths: Sequence[Path]) -> list[Source]:
        self._seen = self._excluded - {os.path.realpath(path) for path in paths}
        found: list[Source] = []
        for path in paths:
            relative = Path() if path.is_dir() else Path(path.name)
            found += self._walk(path, os.path.realpath(path), relative, ())
        return found

    def _walk(self, path: Path, real: str, relative: Path, rules: _Rules) -> Iterator[Source]:
        name = self._name(path)
        if self._root and not Path(real).is_relative_to(self._root):
            yield Source(name, path, relative, Gap("links outside the root", "copy it inside"))
            return
        if real in self._seen:
            return
        self._seen.add(real)
        try:
            mode = os.lstat(real).st_mode
            if stat.S_ISDIR(mode):
                yield from self._children(path, real, relative, rules)
            elif stat.S_ISREG(mode):
                yield Source(name, path, relative)
            elif not stat.S_ISLNK(mode):  # Only a loop resolves to a link.
                yield Source(
                    name, path, relative, Gap("is not a regular file", "save its content to a file")
                )
        except FileNotFoundError:
            yield Source(
                name, path, relative, Gap("is a link to nothing", "mend or remove the link")
            )
        except OSError as error:
            yield Source(name, path, relative, inaccessible(error))

    def _children(self, folder: Path, real: str, relative: Path, rules: _Rules) -> Iterator[Source]:
        # Links last, so that a file is named by its own path where it has one.
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: (entry.is_symlink(), entry.name))
        if any(e.name == ".gitignore" and e.is_file(follow_symlinks=False) for e in entries):
            from pathspec import GitIgnoreSpec

            lines = (folder / ".gitignore").read_text("utf-8-sig", "replace").splitlines()
            rules = ((folder, GitIgnoreSpec.from_lines(lines)), *rules)
        for entry in entries:
            if is_passed_over(entry.name):
                continue
            child = folder / entry.name
            if rules and _is_ignored(child, entry.is_dir(follow_symlinks=False), rules):
                self.ignored.append(self._name(child))
            else:
                target = (
                    os.path.realpath(child)
                    if entry.is_symlink()
                    else f"{real.rstrip(os.sep)}{os.sep}{entry.name}"
                )
                yield from self._walk(child, target, relative / entry.name, rules)

    def _name(self, path: Path) -> str:
        return _spelled(path.relative_to(self._root) if self._root else path)


def is_passed_over(name: str) -> bool:
    return name.startswith(_HIDDEN_PREFIXES) or name.lower() in _SYSTEM_NAMES


def _is_ignored(path: Path, is_folder: bool, rules: _Rules) -> bool:
    """The nearest .gitignore that speaks of it decides."""
    for folder, spec in rules:
        verdict = spec.check_file(path.relative_to(folder).as_posix() + "/" * is_folder).include
        if verdict is not None:
            return verdict
    return False


def _spelled(path: Path) -> str:
    return os.fsencode(path.as_posix()).decode(errors="backslashreplace")
