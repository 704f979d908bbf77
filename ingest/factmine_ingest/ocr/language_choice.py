"""Choose a Tesseract language from a first reading."""

from collections import Counter
from collections.abc import Sequence

from factmine_ingest.languages import WORDS
from factmine_ingest.ocr.picture import Word

_SCRIPTS = {
    "Arabic": "ara fas",
    "Cyrillic": "rus ukr bul srp",
    "Devanagari": "hin mar",
    "Greek": "ell",
    "Han": "chi_sim chi_tra",
    "Hangul": "kor",
    "Hebrew": "heb",
    "Japanese": "jpn",
    "Korean": "kor",
    "Thai": "tha",
}


def first_language(installed: Sequence[str]) -> str:
    return installed[0] if installed and "eng" not in installed else "eng"


def language_of(words: list[Word], installed: Sequence[str]) -> str | None:
    """Return the installed language whose common words these mostly are, if any stands out."""
    counts = Counter(word.text.lower() for word in words)
    votes = {
        language: sum(counts[word] for word in common.split())
        for table in WORDS.entries("ocr.common_words")
        for language, common in table.items()
    }
    best = max(votes, key=votes.__getitem__)
    return best if votes[best] >= 3 and best in installed else None


def languages_for(script: str | None) -> list[str]:
    """Return Tesseract's languages for a script: none for Latin or for an unknown one."""
    return _SCRIPTS.get(script or "", "").split()
