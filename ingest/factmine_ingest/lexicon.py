"""A word list, for the few decisions that a document's own words cannot settle."""

from collections.abc import Container
from functools import cache


@cache
def english_words() -> Container[str]:
    """Lower-case words. Loading takes a fifth of a second, so ask only when in doubt."""
    from spellchecker import SpellChecker

    return SpellChecker(language="en").word_frequency.dictionary
