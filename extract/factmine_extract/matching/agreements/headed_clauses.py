"""What stands under a heading, also a run-in one: "9.1 Governing Law. This Agreement ..."."""

import re
from dataclasses import dataclass

from factmine_extract.matching.agreements.agreement_parts import AgreementParts
from factmine_extract.matching.agreements.defined_terms import Words, words_in
from factmine_extract.text.languages import WORDS
from factmine_ingest.document import Span

_HEADING = re.compile(
    r"(?:(?:[A-Za-z]+ )?[\dIVX]+(?:\.\d+)*\.?[\s|]+)?(?:\(\w{1,4}\)[\s|]*)?"
    r"([A-Z][^.:\n\d“\"]{2,90}?)(?:[.:]\s+|[.:]?$)"
)
_BETWEEN_MATTERS = re.compile(rf"[;,/]| {WORDS.pattern('agreements.and')} ", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class HeadedClause:
    matters: tuple[Words, ...]
    """The whole heading, and each of the things that it lists."""
    text: Span


def find_clauses(parts: AgreementParts) -> list[HeadedClause]:
    clauses = []
    for block in parts.blocks:
        found = _HEADING.match(parts.text, block.span.start, block.span.end)
        if not found or found.end() >= parts.body.end - 1:
            continue
        words = found[1].split()
        if len(words) < 4 or all(word[0].isupper() for word in words if len(word) > 4):
            matters = (found[1], *_BETWEEN_MATTERS.split(found[1]))
            end = parts.paragraph_end(found.end() + 2)
            if found.end() < end:
                clauses.append(HeadedClause(tuple(map(words_in, matters)), Span(found.end(), end)))
    return clauses
