"""Take rejected claims out of a checked draft. The draft's file may be far away by now."""

from collections.abc import Sequence

from factmine.exports.drafts import as_placeholder, cited_claims
from factmine.review.recounting import in_place_of
from factmine_facts.outcomes import Fact


def without_claims(markdown: str, facts: Sequence[Fact], rejected: Sequence[Fact]) -> str:
    gone = set(map(id, rejected))
    parts, position = [], 0
    for start, end, fact in cited_claims(markdown, facts):
        if id(fact) in gone:
            parts += [markdown[position:start], as_placeholder(in_place_of(fact))]
            position = end
    return "".join(parts) + markdown[position:]
