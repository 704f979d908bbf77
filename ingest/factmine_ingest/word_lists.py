"""Words kept as data, in `<package>/<language>/<topic>.toml`, and asked for as `topic.name`.

An entry is words between spaces, a table, a regular expression, or a list of alternative ones.
In an expression, `(?&name)` stands for another entry of the same topic.
"""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Any

_NOTHING = "(?!)"
_REFERENCE = re.compile(r"\(\?&(\w+)\)")


class WordLists:
    """An entry is that of every language together, unless a `language` is named.

    A language need not have every entry, but one must.
    """

    def __init__(self, package: str, language: str | None = None) -> None:
        self._package, self._language = package, language
        self._phrases: dict[str, re.Pattern[str]] = {}
        self._regexes: dict[tuple[str, re.RegexFlag], re.Pattern[str]] = {}
        self._words: dict[str, frozenset[str]] = {}

    def pattern(self, key: str) -> str:
        """Return an entry as a regular expression, to build into another."""
        topic = key.partition(".")[0]
        joined = "|".join(e if isinstance(e, str) else "|".join(e) for e in self.entries(key))
        whole = _REFERENCE.sub(lambda name: self.pattern(f"{topic}.{name[1]}"), joined)
        return f"(?:{whole or _NOTHING})"

    def regex(self, key: str, flags: re.RegexFlag = re.IGNORECASE) -> re.Pattern[str]:
        """Compile an entry. It matches inside a word unless the entry itself forbids that."""
        if (key, flags) not in self._regexes:
            self._regexes[key, flags] = re.compile(self.pattern(key), flags)
        return self._regexes[key, flags]

    def phrases(self, key: str) -> re.Pattern[str]:
        """Compile an entry to match whole words, in any letter case."""
        if key not in self._phrases:
            self._phrases[key] = re.compile(rf"(?<!\w){self.pattern(key)}(?!\w)", re.IGNORECASE)
        return self._phrases[key]

    def words(self, key: str) -> frozenset[str]:
        """Return the words of an entry that lists them between spaces."""
        if key not in self._words:
            self._words[key] = frozenset(" ".join(self.entries(key)).split())
        return self._words[key]

    def table(self, key: str) -> dict[str, Any]:
        """Merge the languages' tables. Where they share a key, English wins."""
        return {k: v for table in reversed(list(self.entries(key))) for k, v in table.items()}

    def entries(self, key: str) -> Iterator[Any]:
        """Return the entry as each language's file has it, English first."""
        topic, name = key.split(".", 1)
        held = {code: data[name] for code, data in _topic(self._package, topic) if name in data}
        if not held:
            raise KeyError(f"no language of {self._package} has {key}")
        return (entry for code, entry in held.items() if self._language in (None, code))


@cache
def language_codes(package: str) -> tuple[str, ...]:
    """Return the codes of a package's languages, English first."""
    folders = (item for item in files(package).iterdir() if item.is_dir())
    codes = (folder.name for folder in folders if folder.name.isalpha())
    return tuple(sorted(codes, key=lambda code: (code != "en", code)))


@cache
def _topic(package: str, topic: str) -> list[tuple[str, dict[str, Any]]]:
    paths = ((code, files(package) / code / f"{topic}.toml") for code in language_codes(package))
    return [(code, tomllib.loads(f.read_text("utf-8"))) for code, f in paths if f.is_file()]
