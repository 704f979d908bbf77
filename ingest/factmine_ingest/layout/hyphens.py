"""Undo hyphenation at line ends, keeping the hyphens of compounds, ranges and part numbers."""

import re
from collections.abc import Callable
from functools import cached_property

from factmine_ingest.languages import WORDS
from factmine_ingest.lexicon import english_words

_BROKEN = re.compile(r"([^\W\d_]+)[-‐‑]$")
_WORD = re.compile(r"[^\W\d_]+")
_FIGURE_END, _THOUSANDS = re.compile(r"(?:^|[^\d.,])\d{1,3}$"), re.compile(r"\d{3}(?!\d)")
_CODE = re.compile(r"[A-Z]+[-_.]?\d")
_HELD_OVER = WORDS.words("layout.after_open_hyphen")


class LineJoiner:
    """Joins lines by the document's own spelling first, and by a word list only after that."""

    def __init__(self, whole_text: Callable[[], str]) -> None:
        self._whole_text = whole_text

    def ending(self, line: str, following: str) -> str:
        """Return the line as it should be written before the following one, with any space."""
        if line.endswith("\xad"):
            return line[:-1]
        if _THOUSANDS.match(following) and _FIGURE_END.search(line):
            return line + "\n"  # With a space, 240 over 360 would read as one number.
        if len(line) < 2 or line[-1] not in "-‐‑–—/" or line[-2] == " ":
            return line + " "
        head, tail = _BROKEN.search(line), _WORD.match(following)
        if head is None or tail is None or _CODE.match(following):
            return line
        if tail[0] in _HELD_OVER and not self._knows(head[1] + tail[0]):
            return line + " "  # As in "short- and long-term".
        return line[:-1] if self._is_one_word(head[1], tail[0]) else line

    def _is_one_word(self, head: str, tail: str) -> bool:
        if tail[0].isupper() != head[-1].isupper() or len(head) < 2:
            return False
        head, tail = head.lower(), tail.lower()
        if (head, tail) in self._compounds:
            return False
        return self._knows(head + tail) or not (self._is_word(head) and self._is_word(tail))

    def _knows(self, word: str) -> bool:
        return word.lower() in self._words or word.lower() in english_words()

    def _is_word(self, part: str) -> bool:
        return part in english_words() or (len(part) > 2 and part in self._words)

    @cached_property
    def _unbroken_text(self) -> str:
        return re.sub(r"[-‐‑\xad]\n\S*", "\0", self._whole_text().lower())

    @cached_property
    def _words(self) -> frozenset[str]:
        tokens = {token for token in self._unbroken_text.split() if "\0" not in token}
        return frozenset(_WORD.findall(" ".join(tokens)))

    @cached_property
    def _compounds(self) -> frozenset[tuple[str, str]]:
        tokens = " ".join({token for token in self._unbroken_text.split() if "-" in token})
        return frozenset(re.findall(r"([^\W\d_]+)-(?=([^\W\d_]+))", tokens))
