"""The files whose text an agent has seen."""

import posixpath
import re
from collections import defaultdict, deque
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import lru_cache

from factmine_extract.text.languages import WORDS

_ATTACHED = WORDS.regex("transcripts.attached")
_SHOWN = re.compile(
    r"^(?:\+\+\+ b/(\S+)|==> (.+) <==|((?:\w:)?[^\s:]+):(?=.)|([^\s:]+)\n\d+[:-])", re.MULTILINE
)
"""A file's name beside its lines, as diff, head, grep and ripgrep print it."""
_SHORTEST_QUOTE = 20
_RECENT_TEXTS = 50
_INSTRUCTIONS = ("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "MEMORY.md")
"""Files that are put into the prompt, which a transcript may leave out."""


class KnownFiles:
    def __init__(self) -> None:
        self._by_name: defaultdict[str, set[str]] = defaultdict(set)
        self._globs: set[str] = set()
        self._texts: deque[str] = deque(maxlen=_RECENT_TEXTS)
        self.add(_INSTRUCTIONS)

    def add(self, paths: Iterable[str]) -> None:
        for path in map(_normal, paths):
            if "*" not in path:
                self._by_name[path.rpartition("/")[2]].add(path)
            elif path.strip("/*."):
                self._globs.add(f"*{path}")

    def discard(self, paths: Iterable[str]) -> None:
        for path in map(_normal, paths):
            self._by_name[path.rpartition("/")[2]].discard(path)

    def add_message(self, text: str) -> None:
        self._texts.append(text)
        self.add("".join(groups).rstrip(".") for groups in _ATTACHED.findall(text))

    def add_output(self, text: str, *, names_files: bool) -> None:
        self._texts.append(text)
        if names_files:
            self.add({"".join(groups) for groups in _SHOWN.findall(text)})

    def has(self, path: str) -> bool:
        """The working directory is not followed, so a path matches any that it ends with."""
        path = _normal(path)
        alike = self._by_name.get(path.rpartition("/")[2], ())
        return any(path.endswith(known) or known.endswith(path) for known in alike) or any(
            fnmatchcase(path, glob) for glob in self._globs
        )

    def has_shown(self, passage: str) -> bool:
        return len(passage) >= _SHORTEST_QUOTE and any(passage in text for text in self._texts)


@lru_cache(maxsize=1024)
def _normal(path: str) -> str:
    path = posixpath.normpath(path.strip().replace("\\", "/"))
    return "/" + re.sub(r"^(?:\.\./|~/|\$\w+/|\w:|/)+", "", path)
