"""Find the words that make a sentence an obligation, a recommendation or a permission."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from factmine_extract.text.languages import WORDS, Language, Modality, ModalWords, languages

_STRENGTH = {
    Modality.MANDATORY: 2,
    Modality.PROHIBITED: 2,
    Modality.RECOMMENDED: 1,
    Modality.OPTIONAL: 0,
}
_OPENING_QUOTES, _CLOSING_QUOTES = "\"'“‘«„", "\"'”’»“"
_NEGATIVE_SUBJECT = re.compile(
    rf"(?:^|[,;:] ){WORDS.pattern('text.negative_subjects')} [^,;:]*$", re.IGNORECASE
)
_NOUN = re.compile(rf"\b{WORDS.pattern('text.modals_as_nouns')}$")


@dataclass(frozen=True, slots=True)
class Modal:
    modality: Modality
    start: int
    end: int
    weak: bool
    capitals: bool

    @property
    def binds(self) -> bool:
        return _STRENGTH[self.modality] == 2 and not self.weak


@lru_cache(maxsize=2**14)
def find_modals(text: str, language: Language) -> Sequence[Modal]:
    """Find the modals that are used, not merely mentioned.

    If this language gives none, the others are tried, since a short sentence may be in any."""
    if modals := modals_in(text, language):
        return modals
    for other in languages():
        if other is not language and (used := [m for m in modals_in(text, other) if m.binds]):
            return tuple(used)
    return ()


def modals_in(text: str, language: Language) -> Sequence[Modal]:
    """Find the modals of this language alone."""
    return _used(text, language.modals)


def find_undertakings(text: str, language: Language) -> Sequence[Modal]:
    """Find the future tense and the like, which bind in a contract and elsewhere only foretell."""
    return _used(text, language.undertakings)


def strongest(modals: Sequence[Modal]) -> Modal | None:
    """Return the first of the strongest modals, which gives a compound sentence its modality."""
    return max(modals, key=lambda m: (not m.weak, _STRENGTH[m.modality]), default=None)


@lru_cache(maxsize=2**16)  # Finding records, proposing and the gate each ask of the same sentence.
def _used(text: str, words: ModalWords) -> tuple[Modal, ...]:
    if not words.may_be_in(text):
        return ()
    found = (_modal(match, words) for match in words.pattern.finditer(text))
    return tuple(modal for modal in found if not _is_mentioned(modal, text))


def _modal(match: re.Match[str], words: ModalWords) -> Modal:
    assert match.lastgroup is not None
    modality, weak = words.meanings[int(match.lastgroup[1:])]
    is_verb = " " not in match[0] and modality is not Modality.RECOMMENDED
    if is_verb and _NEGATIVE_SUBJECT.search(
        match.string, max(match.start() - 200, 0), match.start()
    ):
        modality = Modality.PROHIBITED  # As in "No part shall ...".
    capitals = any(word.isupper() for word in match[0].split())
    return Modal(modality, match.start(), match.end(), weak and not capitals, capitals)


def _is_mentioned(modal: Modal, text: str) -> bool:
    before, after = text[modal.start - 1 : modal.start], text[modal.end : modal.end + 6]
    quoted = bool(before) and before in _OPENING_QUOTES and any(q in after for q in _CLOSING_QUOTES)
    compound = before in ("-", "_", "/") or after.startswith(("-", "_"))
    return quoted or compound or bool(_NOUN.search(text, max(modal.start - 3, 0), modal.end))
