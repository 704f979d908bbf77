"""Choose a Tesseract language from a first reading."""

from collections import Counter
from collections.abc import Sequence

from factmine_ingest.ocr.picture import Word

# Short words that survive being read with another language's model.
_COMMON_WORDS = {
    "eng": "the of and to is for with that shall be this",
    "spa": "el la los las del que por con una para su debe",
    "deu": "der die das und ist nicht mit von den zu muss ein",
    "fra": "le les des du et est une pour dans doit sur pas",
    "ita": "il di che della per non sono gli deve dei",
    "por": "do da dos das uma com em ao deve os",
    "nld": "het een van niet op voor zijn moet worden",
    "swe": "och att som av inte ska med till ett",
    "pol": "nie jest oraz lub przez na musi dla",
}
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
    """The installed language whose common words these mostly are, if any stands out."""
    counts = Counter(word.text.lower() for word in words)
    votes = {
        language: sum(counts[word] for word in common.split())
        for language, common in _COMMON_WORDS.items()
    }
    best = max(votes, key=votes.__getitem__)
    return best if votes[best] >= 3 and best in installed else None


def languages_for(script: str | None, installed: Sequence[str]) -> str:
    """As Tesseract takes them; empty if none is installed."""
    return "+".join(name for name in _SCRIPTS.get(script or "", "").split() if name in installed)
