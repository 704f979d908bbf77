"""Whether a sentence says that its words are so, or only denies, supposes or reports them."""

import re
from functools import cache

from factmine_extract.text.clauses import clause_end
from factmine_extract.text.languages import Language
from factmine_extract.text.negation import is_negated


def is_asserted(text: str, position: int, language: Language) -> bool:
    """Whether the text asserts the word at this position."""
    if position == 0:
        return True
    return not is_negated(text, position, language) and not any(
        start <= position < end for start, end in unvouched_clauses(text, language)
    )


def unvouched_clauses(text: str, language: Language) -> list[tuple[int, int]]:
    """Find the clauses after "if", and after "that" unless the verb before it vouches for them."""
    vouches = language.lists.phrases("text.vouching_verbs")
    clauses = [
        (that.end(), clause_end(text, that.end(), language))
        for that in _complement(language).finditer(text)
        if not vouches.search(text, max(that.start() - 30, 0), that.start())
    ]
    for word in language.lists.phrases("text.suppositions").finditer(text):
        comma = text.find(", ", word.end())
        end = clause_end(text, word.end(), language)
        clauses.append((word.end(), min(comma, end) if comma > 0 else end))
    return clauses


@cache
def _complement(language: Language) -> re.Pattern[str]:
    lists = language.lists
    subject = rf"(?i:{lists.pattern('text.clause_openers')})\b|[A-Z]"
    return re.compile(rf"\b{lists.pattern('text.complementisers')} (?={subject})")
