"""Find where a sentence's main clause begins, and whom it is about."""

import re
from functools import lru_cache

from factmine_extract.text.languages import Language

_RUN_IN_TITLE = re.compile(r"(?:[^\s:.;]+ ){0,9}?[^\s:.;]+(?::| [–—-]) (?=\S)")
_COMMA = re.compile(r", (?=\S)")
_ASIDE = re.compile(r" ?\([^()]*\)")
_LONGEST_OPENING = 400
_LONGEST_NAME = 6
"""The most words in a subject."""


def main_clause_starts(text: str, language: Language) -> list[int]:
    """Return where a main clause may begin: at 0, after a title, or after an opening's commas."""
    starts = [0]
    if title := _RUN_IN_TITLE.match(text):
        starts.append(title.end())
    if language.lists.phrases("grammar.fronted").match(text, starts[-1]):
        stop = text.find(". ", starts[-1])
        end = min(stop if stop > 0 else len(text), _LONGEST_OPENING)
        starts += (comma.end() for comma in _COMMA.finditer(text, starts[-1], end))
    return starts


@lru_cache(maxsize=2**12)
def subject_before(opening: str, language: Language) -> str | None:
    """Return the subject of the verb that follows these opening words, or None if in doubt."""
    lists = language.lists
    opening = _ASIDE.sub("", opening).strip(" ,")
    starts = main_clause_starts(opening, language)
    if len(starts) > 1 and not lists.phrases("grammar.fronted").match(opening):
        starts = starts[1:]
    clauses = [opening[start:] for start in starts]
    if lists.phrases("grammar.fronted").match(clauses[0]):
        clauses = [c for c in clauses[1:] if not lists.phrases("grammar.fronted").match(c)]
        # The commas may part a list, of which the subject is then only the end.
        is_list = len(clauses) > 1 and (
            clauses[-1][:1].isupper() or lists.phrases("text.joiners").search(clauses[-1])
        )
        if is_list and not lists.phrases("grammar.determiners").match(clauses[-1]):
            return None
        clauses = clauses[-1:]
    if not clauses or lists.phrases("grammar.second_clause").search(clauses[0]):
        return None
    return _name_at(clauses[0], language)


def _name_at(text: str, language: Language) -> str | None:
    """Return the noun phrase that opens a text, without its article and what narrows it."""
    lists = language.lists
    if determiner := lists.regex("grammar.before_name").match(text):
        text = text[determiner.end() :]
    name = lists.regex("grammar.after_name", re.NOFLAG).split(text, maxsplit=1)[0].strip(" ,")
    words = name.split()
    if not 0 < len(words) <= _LONGEST_NAME or not name[0].isalpha():
        return None
    return None if words[0].lower() in lists.words("grammar.no_names") else name
