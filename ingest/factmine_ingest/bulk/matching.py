"""Find lines in linear time, whatever the pattern."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

import stringzilla

from factmine_ingest.bulk.line_file import LineFile, count_feeds


class PatternError(ValueError):
    pass


@lru_cache(maxsize=256)
def compile_regex(pattern: str, *, any_case: bool = False, literal: bool = False) -> Any:
    """Compile for RE2, over UTF-8 bytes. It has no lookaround and no backreferences."""
    import re2

    options = re2.Options()
    options.case_sensitive, options.literal = not any_case, literal
    options.log_errors, options.never_nl = False, True
    try:
        return re2.compile((pattern if literal else f"(?m){pattern}").encode(), options)
    except re2.error as error:
        cause = error.args[0].decode(errors="replace")
        raise PatternError(f"{pattern!r} is no RE2 pattern ({cause}); mend it") from error


@dataclass(frozen=True, slots=True)
class Pattern:
    text: str
    kind: Literal["words", "literal", "regex"] = "words"
    """`words` finds lines that hold every word, in any order and any case."""

    def matches(self, data: bytes) -> Iterator[tuple[int, int, int]]:
        """Yield the offsets of each matching line's start, of the match, and of the line's end."""
        words = sorted(self.text.split(), key=len, reverse=True) if self.kind == "words" else []
        others = [compile_regex(word, any_case=True, literal=True) for word in words]
        regex = compile_regex(self.text) if self.kind == "regex" else others and others.pop(0)
        needle, position = self.text.encode(), 0
        while position < len(data):
            if regex:
                match = regex.search(data, position)
                at = match.start() if match else -1
            else:
                at = stringzilla.find(data, needle, position)
            if not 0 <= at < len(data):
                return
            start, end = data.rfind(b"\n", 0, at) + 1, data.find(b"\n", at)
            end = len(data) if end < 0 else end
            if all(other.search(data, start, end) for other in others):
                yield start, at, end
            position = end + 1

    def lines(self, file: LineFile) -> Iterator[tuple[int, bytes, int]]:
        """Yield each matching line's number, its bytes, and the offset of the match in them."""
        for window in file.windows():
            number, counted = window.first, 0
            for start, at, end in self.matches(window.data):
                number, counted = number + count_feeds(window.data, counted, start), start
                yield number, window.data[start:end], at - start
