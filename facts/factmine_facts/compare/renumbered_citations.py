"""A citation that was only renumbered, with its list of references, is no change."""

import re

from factmine_facts.gate.fingerprint import fingerprint
from factmine_ingest.document import Document

_CITATION = re.compile(r"\[(\d{1,3})\]")
References = tuple[tuple[str, str], ...]
"""Each number, with the fingerprint of the work that it stands for."""


def references_in(document: Document) -> References:
    text = document.text
    entries = ((b, _CITATION.match(text, b.span.start, b.span.end)) for b in document.blocks)
    return tuple((n[1], fingerprint(text[n.end() : block.span.end])) for block, n in entries if n)


def renumbered(text: str, old: References, new: References) -> str:
    """Give each citation in the text the number that the same work has now."""
    if not (old and "[" in text):
        return text
    works, numbers = dict(old), {work: number for number, work in new}
    return _CITATION.sub(lambda n: f"[{numbers.get(works.get(n[1], ''), n[1])}]", text)
