"""Where the clauses of a sentence end."""

import re
from functools import cache

from factmine_extract.text.languages import Language


def clause_end(text: str, start: int, language: Language) -> int:
    """Return where a clause ends, erring late: a comma alone may only part a list's items."""
    found = _clause_break(language).search(text, start)
    return found.start() if found else len(text)


@cache
def _clause_break(language: Language) -> re.Pattern[str]:
    lists = language.lists
    return re.compile(
        rf"[;\t]|[.!?](?:\s|$)|\b{lists.pattern('text.contrasts')}\b"
        rf"|, {lists.pattern('text.joiners')} (?={lists.pattern('text.clause_openers')}\b)",
        re.IGNORECASE,
    )
