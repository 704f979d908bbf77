"""Find the files behind the paths that a user names."""

import os
import re
import stat
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from factmine_ingest.gaps import Gap, inaccessible

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_SYSTEM_NAMES = frozenset({"thumbs.db", "desktop.ini", "__macosx", "$recycle.bin", "icon\r"})
_HIDDEN_PREFIXES = (".", "~$")
_BOOKKEEPING = re.compile(
    r"\.(git|hg|svn|gitignore|gitkeep|ds_store|localized|_.*|~lock\..*)", re.IGNORECASE
)
"""Hidden names that hold nobody's text, and so need not be counted as left out."""
TASK_FILE = re.compile(r"factmine-((task|reply|page)-[0-9a-f]{16}\.(md|json|png)|batch-\d+\.md)")
"""The files that a run exchanges with the calling agent.

They repeat documents, and are not read.
"""
_Rules = tuple[tuple[Path, "GitIgnoreSpec"], ...]


class Source(Struct, frozen=True):
    name: str
    """The path or URL as the user gave it, with any undecodable bytes spelled out."""
    path: Path
    relative: str
    """The path below the folder that was named, or the bare name of a file named directly."""
    gap: Gap | None = None
    """Set if it is already clear that the file cannot be read."""
    remote: str | None = None
    """For a URL, what its store says of its version. `path` then only has its name."""
    hidden: str = ""
    """The kind of a member that is only listed, such as "hidden files"."""

    @classmethod
    def of(cls, path: Path) -> "Source":
        return cls(_spelled(path.as_posix()), path, path.name)


class Discovery:
    """Finds each file once, in name order, passing over lock files and hidden system files."""

    def __init__(self, excluding: Sequence[Path] = (), root: Path | None = None) -> None:
        """With a `root`, names are relative to it, and nothing outside it is found."""
        self.ignored: list[str] = []
        """What a .gitignore keeps out; a folder counts as one."""
        self.hidden: dict[str, tuple[str, str]] = {}
        """By real path, the name and the kind of what is hidden; a folder counts as one."""
        self.left_aside: set[str] = set()
        """The real paths of what is excluded and lay inside the input."""
        self._excluded = set(map(os.path.realpath, excluding))
        self._root = root
        self._seen: set[str] = set()

    def find(self, paths: Sequence[Path]) -> list[Source]:
        self._seen = self._excluded - {os.path.realpath(path) for path in paths}
        sources: list[Source] = []
        for path in paths:
            name = (path.relative_to(self._root) if self._root else path).as_posix()
            top = Source(_spelled(name), path, "" if path.is_dir() else path.name)
            sources += self._walk(top, os.path.realpath(path), ())
        # What was named as well, or is excluded, was not passed over for being hidden.
        self.hidden = {real: what for real, what in self.hidden.items() if real not in self._seen}
        return sources

    def _walk(self, source: Source, real: str, rules: _Rules) -> Iterator[Source]:
        if self._root and not Path(real).is_relative_to(self._root):
            yield replace(source, gap=Gap("links outside the root", "copy it inside"))
            return
        if real in self._seen:
            self.left_aside |= {real} & self._excluded
            return
        self._seen.add(real)
        try:
            mode = os.lstat(real).st_mode
            if stat.S_ISDIR(mode):
                yield from self._children(source, real, rules)
            elif stat.S_ISREG(mode):
                yield source
            elif not stat.S_ISLNK(mode):  # Only a loop resolves to a link.
                yield replace(
                    source, gap=Gap("is not a regular file", "save its content to a file")
                )
        except FileNotFoundError:
            yield replace(source, gap=Gap("is a link to nothing", "mend or remove the link"))
        except OSError as error:
            yield replace(source, gap=inaccessible(error))

    def _children(self, folder: Source, real: str, rules: _Rules) -> Iterator[Source]:
        # Links last, so that a file is named by its own path where it has one.
        with os.scandir(real) as listing:
            entries = sorted(listing, key=lambda entry: (entry.is_symlink(), entry.name))
        if any(e.name == ".gitignore" and e.is_file(follow_symlinks=False) for e in entries):
            from pathspec import GitIgnoreSpec

            lines = (folder.path / ".gitignore").read_text("utf-8-sig", "replace").splitlines()
            rules = ((folder.path, GitIgnoreSpec.from_lines(lines)), *rules)
        prefix = "" if folder.name == "." else folder.name.rstrip("/") + "/"
        for entry in entries:
            if is_hidden(entry.name):
                kind = "hidden folders" if entry.is_dir(follow_symlinks=False) else "hidden files"
                self.hidden[entry.path] = prefix + _spelled(entry.name), kind
        for entry in (entry for entry in entries if not is_passed_over(entry.name)):
            relative = f"{folder.relative}/{entry.name}".lstrip("/")
            child = Source(prefix + _spelled(entry.name), folder.path / entry.name, relative)
            if rules and _is_ignored(child.path, entry.is_dir(follow_symlinks=False), rules):
                self.ignored.append(child.name)
            else:
                target = os.path.realpath(entry.path) if entry.is_symlink() else entry.path
                yield from self._walk(child, target, rules)


def is_hidden(name: str) -> bool:
    """Tell whether a name is passed over, and listed as hidden."""
    return name.startswith(".") and not _BOOKKEEPING.fullmatch(name)


def is_passed_over(name: str) -> bool:
    is_system = name.startswith(_HIDDEN_PREFIXES) or name.lower() in _SYSTEM_NAMES
    return is_system or TASK_FILE.fullmatch(name) is not None


def _is_ignored(path: Path, is_folder: bool, rules: _Rules) -> bool:
    """Let the nearest .gitignore with a matching rule decide."""
    for folder, spec in rules:
        relative = path.relative_to(folder).as_posix()
        verdict = spec.check_file(f"{relative}/" if is_folder else relative).include
        if verdict is not None:
            return verdict
    return False


def _spelled(name: str) -> str:
    return name if name.isascii() else os.fsencode(name).decode(errors="backslashreplace")


def unspelled(name: str) -> str:
    """Return the name on disk, where `name` spells out bytes that cannot be decoded."""
    return re.sub(r"\\x([89a-f][0-9a-f])", lambda byte: chr(0xDC00 + int(byte[1], 16)), name)
